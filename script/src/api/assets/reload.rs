//! Hot reload. Whatever reads files inside [`Host::watched`] depends on them, and is run again when one changes.
//! A change to a file that nothing claims restarts the game.

use std::collections::{BTreeMap, BTreeSet};

use sente_assets::{Reading, Watcher};
use sente_kernel::diagnostics::Severity;
use sente_kernel::nodes::{Cut, Sprite};
use sente_kernel::{Error, error};
use sente_profiling::zone;

use crate::bridge::{Call, Result, Value, atom};
use crate::host::{Api, Host, Moment, text};

type Reloader = fn(&mut Host, &str) -> Result<()>;

#[derive(Clone)]
enum Action {
    Native(Reloader),
    Script(Value),
}

/// Who reloads, and the path that it was given.
type ClaimKey = (String, String);

#[derive(Default)]
pub(super) struct Reloads {
    pub watcher: Watcher,
    pub is_on: bool,
    is_polling: bool,
    claims: BTreeMap<ClaimKey, (Action, BTreeSet<String>)>,
    pictures: BTreeSet<String>,
    pub unclaimed: BTreeSet<String>,
    /// Unclaimed files that have changed, while one of them is still faulty.
    pub stale: BTreeSet<String>,
    pub wants_restart: bool,
}

impl Reloads {
    pub fn restart_on(&mut self, reading: &Reading) {
        self.watcher.add(reading);
        self.unclaimed.insert(reading.path.clone());
    }
}

pub(super) fn install(api: &mut Api) -> Result<()> {
    api.host.reloads().is_on = api.host.launch.hot_reloads;
    api.at(Moment::FrameStart, |host| {
        host.file_readings();
        if !host.reloads().is_on {
            return Ok(());
        }
        if !std::mem::replace(&mut host.reloads().is_polling, true) {
            let files = host.world.assets.files.fork();
            host.reloads().watcher.start(files)?;
        }
        apply_changes(host).map(drop)
    });
    api.internal(&[
        ("watched", watched),
        ("unwatch", |host, call| {
            let key = claim_key(host, call)?;
            host.reloads().claims.remove(&key);
            Ok(Value::UNDEFINED)
        }),
        ("reloadFiles", reload_files),
        ("watchedFiles", |host, _| {
            host.file_readings();
            Value::array(host.reloads().watcher.paths().iter().map(|path| Value::string(path)))
        }),
        ("hotReload", |host, call| {
            let reloads = host.reloads();
            reloads.is_on = call[0].is_truthy_or(reloads.is_on);
            Ok(reloads.is_on.into())
        }),
    ])
}

fn claim_key(host: &Host, call: &Call) -> Result<ClaimKey> {
    let path = host.world.assets.files.resolve("", &text(&call[1], "the path")?)?;
    Ok((text(&call[0], "the kind")?.to_string(), path))
}

/// The kind, the path, what loads it, and what reloads it if that differs.
fn watched(host: &mut Host, call: &Call) -> Result {
    let action = Action::Script(if call[3].is_function() { call[3].clone() } else { call[2].clone() });
    host.claim(claim_key(host, call)?, action, |host| host.call(&call[2], &Value::UNDEFINED, &call.args[1..2]))
}

/// One file whether it has changed or not, or without a path all that have.
fn reload_files(host: &mut Host, call: &Call) -> Result {
    host.file_readings();
    let files = host.world.assets.files.fork();
    let watcher = &host.reloads().watcher;
    match call[0].as_text().map(|path| files.resolve("", &path)).transpose()? {
        Some(path) if watcher.paths().contains(&path) => watcher.touch(&files, path),
        Some(path) => {
            return Err(error!(MissingAsset, "the game has not read {path}, so there is nothing to reload").into());
        }
        None => watcher.poll(&files),
    }
    let (changed, has_failed) = apply_changes(host)?;
    host.value_from(&serde_json::json!({"changed": changed, "ok": !has_failed}))
}

impl Host {
    pub(super) fn reloads(&mut self) -> &mut Reloads {
        self.state()
    }

    /// Runs `load`, and from then on calls `reload` with `path` when that or any other file that it read has changed.
    /// `reload` must leave the old version in place if it fails.
    pub(crate) fn watched<T>(
        &mut self,
        path: &str,
        reload: Reloader,
        load: impl FnOnce(&mut Self) -> Result<T>,
    ) -> Result<T> {
        let path = self.world.assets.files.resolve("", path).unwrap_or_else(|_| path.to_owned());
        self.claim((format!("{reload:p}"), path), Action::Native(reload), load)
    }

    fn claim<T>(&mut self, key: ClaimKey, action: Action, load: impl FnOnce(&mut Self) -> Result<T>) -> Result<T> {
        let mark = self.world.assets.files.n_readings();
        let loaded = load(self);
        let files = &self.world.assets.files;
        let (pictures, mut own): (Vec<_>, Vec<_>) = files.take_readings(mark).into_iter().partition(|it| it.is_picture);
        files.add_readings(pictures);
        // It may have come from a cache, or from another thread.
        if own.is_empty() && !key.1.starts_with('<') && !self.reloads().claims.contains_key(&key) {
            own.push(Reading { path: key.1.clone(), stamp: self.world.assets.files.stamp(&key.1), is_picture: false });
        }
        let reloads = self.reloads();
        own.iter().for_each(|reading| reloads.watcher.add(reading));
        // What an earlier version read stays in: a load that fails has not reached all of its files.
        let mut sources = reloads.claims.remove(&key).map(|(_, sources)| sources).unwrap_or_default();
        sources.extend(own.into_iter().map(|reading| reading.path));
        reloads.claims.insert(key, (action, sources));
        loaded
    }

    /// Takes note of what was read outside any claim.
    pub(super) fn file_readings(&mut self) {
        for reading in self.world.assets.files.take_readings(0) {
            let reloads = self.reloads();
            if reading.is_picture {
                reloads.watcher.add(&reading);
                reloads.pictures.insert(reading.path);
            } else if reading.stamp.is_some() || super::restart::is_script(&reading.path) {
                reloads.restart_on(&reading);
            }
        }
    }

    /// Tells script, which shows a fault on the screen until `subject` has reloaded.
    pub(super) fn tell_of_reload(&mut self, subject: &str, fault: Option<&Error>) -> Result<()> {
        let args = [Value::string(subject)?, self.value_from(&fault)?];
        self.call_internal(atom!("reloaded"), &args).map(drop)
    }

    /// Gives whether it failed.
    pub(super) fn note_reload(&mut self, subject: &str, outcome: Result<()>) -> Result<bool> {
        let fault = outcome.err().map(|throw| self.explain(throw));
        let fault = fault.map(|fault| if fault.place.is_some() { fault } else { fault.at(subject, 0, 0) });
        self.tell_of_reload(subject, fault.as_ref())?;
        Ok(fault.map(|fault| self.log(Severity::Error, fault)).is_some())
    }
}

/// Gives the files that had changed, and whether any of them was refused.
fn apply_changes(host: &mut Host) -> Result<(Vec<String>, bool)> {
    let changed = host.reloads().watcher.take_changed();
    if changed.is_empty() {
        return Ok((changed, false));
    }
    let _zone = zone!("reload");
    let mut has_failed = false;
    for path in &changed {
        if host.reloads().pictures.contains(path) {
            let outcome = reload_picture(host, path);
            has_failed |= host.note_reload(path, outcome)?;
        }
    }
    let claims = host.reloads().claims.iter().filter(|(_, (_, sources))| changed.iter().any(|it| sources.contains(it)));
    for (key, action) in claims.map(|(key, (action, _))| (key.clone(), action.clone())).collect::<Vec<_>>() {
        let outcome = host.claim(key.clone(), action.clone(), |host| match &action {
            Action::Native(reload) => reload(host, &key.1),
            Action::Script(reload) => host.call(reload, &Value::UNDEFINED, &[Value::string(&key.1)?]).map(drop),
        });
        has_failed |= host.note_reload(&key.1, outcome)?;
    }
    fit_resized_pictures(host);
    let reloads = host.reloads();
    reloads.stale.extend(changed.iter().filter(|path| reloads.unclaimed.contains(*path)).cloned());
    has_failed |= !reloads.stale.is_empty() && !super::restart::request_if_sound(host)?;
    Ok((changed, has_failed))
}

fn reload_picture(host: &mut Host, path: &str) -> Result<()> {
    let assets = &mut host.world.assets;
    // A page changes only together with its atlas's frames.
    if assets.images.find(path).is_some_and(|id| assets.atlases.uses(id)) {
        return Ok(());
    }
    if !assets.images.reload(&assets.files, path)? {
        // It never loaded, so its nodes hold the placeholder's id.
        sente_assets::Image::read(&assets.files, path, assets.images.n_bytes_left())?;
        host.reloads().wants_restart = true;
    }
    Ok(())
}

/// A node that showed all of a picture goes on doing so. Whatever else has measured it needs a restart.
fn fit_resized_pictures(host: &mut Host) {
    for (image, size) in host.world.assets.images.take_resized() {
        let (nodes, images) = (&mut host.world.core.nodes, &host.world.assets.images);
        let is_cut =
            nodes.looks.sheets.values().iter().any(|it| matches!(it.cut, Cut::Grid(grid) if grid.image == image));
        for row in nodes.slots.in_order().to_vec() {
            if nodes.looks.sprite[row] == Some(Sprite { image, corner: [0; 2], size })
                && !nodes.looks.shown.contains(row)
            {
                nodes.show_sprite(row, images.sprite(image));
            }
        }
        let is_measured = is_cut || (images.is_pinned(image) && !host.world.assets.atlases.uses(image));
        host.reloads().wants_restart |= is_measured;
    }
}

//! Restarting the game when a script changes, and going back to the last good scripts if the new ones do not load.

use std::collections::{BTreeMap, BTreeSet};

use sente_assets::{Document, Files, Format, Reading};
use sente_kernel::diagnostics::Severity;
use sente_kernel::{Code, Error};

use serde_json::Value as Json;

use crate::bridge::{Result, Value, atom};
use crate::host::{Api, Host, Moment};

/// What one context leaves for the next.
#[derive(Clone, Default)]
pub struct Handover {
    /// Script's own part: the scene, and what the game keeps.
    kept: Json,
    modules: BTreeMap<String, String>,
    unclaimed: BTreeSet<String>,
    /// Why the files on the disk did not load.
    fault: Option<Error>,
}

#[derive(Default)]
struct Modules {
    texts: BTreeMap<String, String>,
    /// The texts are the last good ones, and stand in for the files.
    are_frozen: bool,
}

#[derive(Default)]
struct HasRestarted(bool);

pub(super) fn install(api: &mut Api) -> Result<()> {
    api.at(Moment::FrameStart, |host| match std::mem::take(&mut host.state::<HasRestarted>().0) {
        true => host.call_internal(atom!("resumeScene"), &[]).map(drop),
        false => Ok(()),
    });
    api.internal(&[
        ("restartGame", |host, _| {
            let reloads = host.reloads();
            reloads.stale.extend(reloads.unclaimed.iter().filter(|path| is_script(path)).cloned());
            Ok(request_if_sound(host)?.into())
        }),
        ("loggedErrors", |host, _| {
            let entries = host.diagnostics.entries().iter().filter(|entry| entry.severity == Severity::Error);
            let errors: Vec<_> = entries.map(|entry| entry.error.clone()).collect();
            host.value_from(&errors)
        }),
    ])
}

pub(super) fn is_script(path: &str) -> bool {
    [".js", ".mjs"].iter().any(|extension| path.to_lowercase().ends_with(extension))
}

/// A restart has the last good scripts to fall back on, and no last good data.
fn check_data(files: &Files, path: &str) -> sente_kernel::Result<()> {
    let mut document = Document::read(files, path)?;
    let errors = Format::of_file(path, &document.json).map(|format| document.check(format));
    errors.into_iter().flatten().next().map_or(Ok(()), Err)
}

/// Asks for a restart unless a changed file does not parse, or breaks its schema. Then the game runs on as it is.
pub(super) fn request_if_sound(host: &mut Host) -> Result<bool> {
    let mut is_sound = true;
    for path in host.reloads().stale.clone() {
        let files = &host.world.assets.files;
        let outcome = match path.to_lowercase().ends_with(".json") {
            // If it is still imported, the restart says so.
            _ if !files.exists(&path) => Ok(()),
            true => check_data(files, &path).map_err(Into::into),
            false if is_script(&path) => host.compile_afresh(&path),
            false => Ok(()),
        };
        is_sound &= !host.note_reload(&path, outcome)?;
    }
    host.reloads().wants_restart |= is_sound;
    Ok(is_sound)
}

impl Host {
    /// The text of one of the game's modules.
    pub(crate) fn module_text(&mut self, path: &str) -> sente_kernel::Result<String> {
        let modules = self.state::<Modules>();
        if let Some(text) = modules.texts.get(path).filter(|_| modules.are_frozen) {
            return Ok(text.clone());
        }
        let text = self.world.assets.files.read_text(path)?;
        self.state::<Modules>().texts.entry(path.to_owned()).or_insert_with(|| text.clone());
        Ok(text)
    }

    pub(crate) fn has_frozen_module(&mut self, path: &str) -> bool {
        let modules = self.state::<Modules>();
        modules.are_frozen && modules.texts.contains_key(path)
    }

    /// Parses a module as it is on the disk, and finds its imports. None of it runs.
    fn compile_afresh(&mut self, path: &str) -> Result<()> {
        let were_frozen = std::mem::take(&mut self.state::<Modules>().are_frozen);
        let compiled = self.compile_module(path).map(drop::<Value>);
        self.state::<Modules>().are_frozen = were_frozen;
        compiled.map_err(|throw| {
            // Asked for from script, it would pass for something that the script threw.
            let mut error = self.explain(throw);
            if error.code == Code::Exception {
                (error.code, error.stack) = (Code::Syntax, None);
            }
            error.into()
        })
    }

    pub fn check_script(&mut self, path: &str) -> sente_kernel::Result<()> {
        self.compile_afresh(path).map_err(|throw| self.explain(throw))
    }

    pub fn wants_restart(&mut self) -> bool {
        self.reloads().wants_restart
    }

    /// Call it before the game ends.
    pub fn hand_over(&mut self) -> Handover {
        self.file_readings();
        let kept = self.ask("handOver", &Json::Null).map_err(|error| self.log(Severity::Error, error));
        let (modules, unclaimed) = (self.state::<Modules>().texts.clone(), self.reloads().unclaimed.clone());
        Handover { kept: kept.unwrap_or_default(), modules, unclaimed, fault: None }
    }

    /// Makes the next context run the old scripts, since they failed to load in this one.
    pub fn fall_back(&mut self, handover: &mut Handover, fault: Error) {
        self.file_readings();
        handover.unclaimed.append(&mut self.reloads().unclaimed);
        handover.fault = Some(fault);
    }

    /// Call it before the game's entry module runs.
    pub fn take_over(&mut self, handover: &Handover) -> sente_kernel::Result<()> {
        self.ask("takeOver", &handover.kept)?;
        *self.state() = HasRestarted(true);
        let Some(fault) = &handover.fault else { return Ok(()) };
        *self.state() = Modules { texts: handover.modules.clone(), are_frozen: true };
        for path in handover.unclaimed.iter().cloned() {
            let reading = Reading { stamp: self.world.assets.files.stamp(&path), path, is_picture: false };
            self.reloads().restart_on(&reading);
        }
        let subject = fault.place.as_ref().map_or("the game", |place| &place.file);
        self.note_reload(subject, Err(fault.clone().into())).map(drop).map_err(|throw| self.explain(throw))
    }
}

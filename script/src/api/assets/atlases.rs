//! The native half of `$.atlas`, and sockets. An atlas's key is the game path of its file, or `<atlas NAME>` for data.

use std::fmt::Write;
use std::rc::Rc;

use rustc_hash::FxHashMap;
use sente_animation::clips::{ClipId, Looping, PlayerKind, Shelf};
use sente_assets::{AtlasFile, AtlasSource, Images, Reading, is_atlas_path};
use sente_kernel::nodes::{Cut, FrameId};
use sente_kernel::{Row, error};
use serde_json::{Value as Json, json};

use super::unloading;
use crate::api::animation::{Request, find_clip, play, settled};
use crate::bridge::{Call, Result, Value, atom};
use crate::host::{Api, Attribute, Host, number, text};

const MAX_REMEMBERED_PATHS: usize = 100_000;

#[derive(Clone, Default)]
struct Recipe {
    data: Option<Json>,
    image: Option<String>,
    drops_pivots: bool,
}

#[derive(Default)]
struct Atlases {
    recipes: FxHashMap<String, Recipe>,
    /// The list of all the frames of each.
    cuts: FxHashMap<String, Cut>,
    /// The key of each path as script spelled it. A failure is remembered, as an image's is.
    keys: FxHashMap<String, sente_kernel::Result<Rc<str>>>,
    clip_name: String,
}

pub(super) fn install(api: &mut Api) -> Result<()> {
    api.internal(&[
        ("loadAtlas", load),
        ("parseAtlas", |host, call| {
            let source = AtlasSource::Outline(host.json_from(&call[0], "the atlas")?);
            host.value_from(&AtlasFile::read(&host.world.assets.files, source, None, usize::MAX)?.outline())
        }),
        ("unloadAtlas", unload),
        ("describeAtlas", describe_atlas),
        ("describeFrame", describe_frame),
    ])?;
    api.methods(&[("socket", socket)])?;
    let get = |host: &mut Host, row| {
        host.world.core.nodes.looks.mounts.get(row).map_or(Ok(Value::NULL), |name| Value::string(name))
    };
    api.attribute("socket", Attribute { get: Some(get), set: mount });
    Ok(())
}

/// The path or the data, then the name for data, its image, and whether to drop the pivots. Gives the key.
fn load(host: &mut Host, call: &Call) -> Result {
    let mut recipe = Recipe { drops_pivots: call[3].is_truthy(), ..Recipe::default() };
    let key = match call[0].as_text() {
        Some(path) => host.world.assets.files.resolve("", &path)?,
        None => {
            recipe.data = Some(host.json_from(&call[0], "the atlas")?);
            recipe.image = call[2].as_text().map(|image| image.to_string());
            format!("<atlas {}>", &*text(&call[1], "the name")?)
        }
    };
    let old = host.state::<Atlases>().recipes.get(&key).map(|old| old.drops_pivots);
    if host.world.assets.atlases.get(&key).is_none() || recipe.data.is_some() || old != Some(recipe.drops_pivots) {
        host.state::<Atlases>().recipes.insert(key.clone(), recipe);
        open(host, &key)?;
    }
    let assets = &mut host.world.assets;
    assets.atlases.get(&key).into_iter().flat_map(|atlas| &atlas.images).for_each(|&id| assets.images.hurry(id));
    Value::string(&key)
}

fn read(host: &mut Host, key: &str, is_reload: bool) -> Result<AtlasFile> {
    let recipe = host.state::<Atlases>().recipes.entry(key.to_owned()).or_default().clone();
    let source = recipe.data.map_or(AtlasSource::File(key), |data| AtlasSource::Data(data, recipe.image.as_deref()));
    let assets = &host.world.assets;
    let (known, n_bytes_left) = match is_reload {
        true => (None, sente_assets::MAX_IMAGES_BYTES),
        false => (Some(&assets.images), assets.images.n_bytes_left()),
    };
    let mut file = AtlasFile::read(&assets.files, source, known, n_bytes_left)?;
    if recipe.drops_pivots {
        file.drop_pivots();
    }
    Ok(file)
}

fn open(host: &mut Host, key: &str) -> Result<()> {
    host.watched(key, reload, |host| read(host, key, false).and_then(|file| replace(host, key, file, false)))
}

/// Installs what another thread has read.
pub(super) fn adopt(host: &mut Host, key: &str, file: AtlasFile, readings: Vec<Reading>) -> Result<()> {
    host.state::<Atlases>().recipes.insert(key.to_owned(), Recipe::default());
    host.watched(key, reload, |host| {
        host.world.assets.files.add_readings(readings);
        replace(host, key, file, true)
    })
}

fn reload(host: &mut Host, key: &str) -> Result<()> {
    let Some(old_ids) = host.world.assets.atlases.get(key).map(|atlas| atlas.ids.clone()) else {
        // If it never loaded, whatever needed it has already gone without.
        host.reloads().wants_restart |= host.state::<Atlases>().recipes.contains_key(key);
        return Ok(());
    };
    let mut file = read(host, key, true)?;
    if !file.errors.is_empty() {
        return Err(file.errors.swap_remove(0).into());
    }
    replace(host, key, file, false)?;
    let frames = &host.world.core.nodes.looks.frames;
    let n_lost = old_ids.iter().filter(|&&id| frames.get(id).is_some_and(|record| record.index == u32::MAX)).count();
    if n_lost > 0 {
        host.warn(error!(UnknownName, "{key} has lost {n_lost} of its frames, whose ids now show the placeholder"));
    }
    Ok(())
}

fn replace(host: &mut Host, key: &str, mut file: AtlasFile, is_streamed: bool) -> Result<()> {
    let (errors, warnings) = (std::mem::take(&mut file.errors), std::mem::take(&mut file.warnings));
    let (assets, nodes) = (&mut host.world.assets, &mut host.world.core.nodes);
    let old_images = assets.atlases.get(key).map(|atlas| atlas.images.clone());
    assets.atlases.install(key, file, (&mut assets.images, &mut nodes.looks.frames), is_streamed)?;
    let cut = nodes.looks.frames.list(assets.atlases.get(key).map_or(&[], |atlas| &atlas.ids))?;
    errors.into_iter().for_each(|error| host.report(error));
    warnings.into_iter().for_each(|warning| host.warn(warning));

    let state = host.state::<Atlases>();
    state.keys.retain(|_, known| known.is_ok());
    let Some(Cut::List { start: old_start, .. }) = state.cuts.insert(key.to_owned(), cut) else { return Ok(()) };
    let nodes = &mut host.world.core.nodes;
    let mut resheeted = Vec::new();
    for (row, sheet) in nodes.looks.sheets.iter_mut() {
        if matches!(sheet.cut, Cut::List { start, .. } if start == old_start) {
            sheet.cut = cut;
            resheeted.push(row);
        }
    }
    for row in resheeted {
        let shown = nodes.looks.shown.get(row).and_then(|shown| nodes.looks.frames.get(shown.id));
        match shown.map(|record| record.index) {
            Some(u32::MAX) => nodes.show_frame(row, 0),
            _ => nodes.looks.shown.get(row).map(|shown| shown.id).map_or((), |id| nodes.show_id(row, id)),
        }
    }
    nodes.refresh_frames();
    old_images.into_iter().flatten().for_each(|id| unloading::doom(host, id));
    renew_clips(host, key)
}

/// Defines the tags' clips again, and moves the loops that are playing over to them.
fn renew_clips(host: &mut Host, key: &str) -> Result<()> {
    let (clips, prefix) = (&host.world.clips, format!("{key}#"));
    let players = [PlayerKind::Frames, PlayerKind::Node].into_iter().flat_map(|kind| clips.players_of(kind));
    let loops: Vec<_> = players
        .filter(|(_, player)| player.is_playing() && !player.is_paused)
        .filter_map(|(id, player)| Some((id, player.main()?)))
        .filter(|(_, playback)| playback.looping() != Looping::Once)
        .map(|(id, playback)| (id, clips.library[playback.clip].name.clone(), playback.speed(), playback.looping()))
        .filter(|(_, name, ..)| name.starts_with(&prefix))
        .collect();
    host.call_internal(atom!("atlasChanged"), &[Value::string(key)?])?;
    for (id, name, speed, looping) in loops {
        let Some(clip) = host.world.clips.library.find(Shelf::Frames, &name) else { continue };
        let request = Request { speed: Some(speed), looping: Some(looping), ..Request::new(clip) };
        settled(host, |host| play(host, id, Some(id.key), &request))?;
    }
    Ok(())
}

fn unload(host: &mut Host, call: &Call) -> Result {
    let key = text(&call[0], "the key")?;
    host.state::<Atlases>().recipes.remove(&*key);
    unloading::doom_atlas(host, &key);
    Ok(Value::UNDEFINED)
}

/// Whether script has loaded it again since it was unloaded.
pub(super) fn is_wanted(host: &mut Host, key: &str) -> bool {
    host.state::<Atlases>().recipes.contains_key(key)
}

fn describe_atlas(host: &mut Host, call: &Call) -> Result {
    let (assets, key) = (&host.world.assets, text(&call[0], "the key")?);
    let about = assets.atlases.get(&key).map(|atlas| {
        let size = assets.images.sprite(atlas.images.first().copied().unwrap_or(Images::PLACEHOLDER)).size;
        let (ids, names, durations) = (&atlas.ids, &atlas.names, &atlas.durations_ms);
        let (tags, slices) = (&atlas.tags, &atlas.slices);
        json!({"ids": ids, "names": names, "durations": durations, "tags": tags, "slices": slices, "size": size})
    });
    host.value_from(&about)
}

fn describe_frame(host: &mut Host, call: &Call) -> Result {
    let record = host.world.core.nodes.looks.frames.get(FrameId(number(&call[0], "the frame")? as u32));
    let about = record.map(|record| {
        let (frame, [w, h]) = (record.frame, record.frame.kept_size());
        let socket = |socket: &sente_kernel::nodes::Socket| {
            (socket.name.to_string(), json!({"x": socket.pos.x, "y": socket.pos.y, "angle": socket.angle}))
        };
        json!({
            "src": host.world.assets.images.path(frame.sprite.image),
            "x": frame.sprite.corner[0], "y": frame.sprite.corner[1], "w": w, "h": h,
            "rotated": frame.is_rotated, "offset": frame.offset, "size": frame.size, "pivot": frame.pivot,
            "sockets": record.sockets.iter().map(socket).collect::<serde_json::Map<_, _>>(),
        })
    });
    host.value_from(&about)
}

/// The frames of `hero.aseprite`, or the one frame of `ui.json#button`. None if the path names no atlas.
pub(crate) fn atlas_picture(host: &mut Host, spelled: &str) -> Option<sente_kernel::Result<(Cut, Option<FrameId>)>> {
    let mut splits = spelled.match_indices('#').map(|(at, _)| (&spelled[..at], Some(&spelled[at + 1..])));
    let is_atlas = |path: &str| is_atlas_path(path) || (path.starts_with("<atlas ") && path.ends_with('>'));
    let (path, frame) = splits.find(|(path, _)| is_atlas(path)).or(is_atlas(spelled).then_some((spelled, None)))?;
    Some(key_of(host, path).and_then(|key| {
        let cut = host.state::<Atlases>().cuts[&*key];
        let (atlas, frames) = (host.world.assets.atlases.get(&key), &host.world.core.nodes.looks.frames);
        let find = |name| atlas.and_then(|atlas| atlas.frame(name, frames));
        let frame = frame.map(|name| find(name).ok_or_else(|| error!(UnknownName, "{key} has no frame '{name}'")));
        Ok((cut, frame.transpose()?))
    }))
}

impl Host {
    /// For `sente check`: whether the frame of `ui.json#button` is there.
    pub fn check_frame(&mut self, spelled: &str) -> sente_kernel::Result<()> {
        atlas_picture(self, spelled).transpose().map(drop)
    }
}

fn key_of(host: &mut Host, path: &str) -> sente_kernel::Result<Rc<str>> {
    match host.state::<Atlases>().keys.get(path).cloned() {
        Some(Ok(key)) if host.world.assets.atlases.get(&key).is_none() => {}
        Some(known) => return known,
        None => {}
    }
    let opened = host.world.assets.files.resolve("", path).and_then(|key| {
        if host.world.assets.atlases.get(&key).is_none() {
            open(host, &key).map_err(|throw| host.explain(throw))?;
        }
        Ok(Rc::from(key))
    });
    let keys = &mut host.state::<Atlases>().keys;
    if keys.len() < MAX_REMEMBERED_PATHS {
        keys.insert(path.to_owned(), opened.clone());
    }
    opened
}

/// The clip of this name, or else of this tag in the atlas whose frame the node shows.
pub(crate) fn clip_for(host: &mut Host, row: Option<Row>, shelf: Shelf, name: &str) -> Result<ClipId> {
    if let Some(clip) = host.world.clips.library.find(shelf, name) {
        return Ok(clip);
    }
    let mut full_name = std::mem::take(&mut host.state::<Atlases>().clip_name);
    let shown = row.and_then(|row| host.world.core.nodes.looks.shown.get(row));
    let Some(atlas) = shown.and_then(|shown| host.world.assets.atlases.of_frame(shown.id)) else {
        return find_clip(host, shelf, name);
    };
    full_name.clear();
    let _ = write!(full_name, "{}#{name}", atlas.key);
    if host.world.clips.library.find(Shelf::Frames, &full_name).is_none() {
        let args = [Value::string(&atlas.key)?, Value::string(name)?];
        host.call_internal(atom!("defineTag"), &args)?;
    }
    let clip = find_clip(host, Shelf::Frames, &full_name);
    host.state::<Atlases>().clip_name = full_name;
    clip
}

fn socket(host: &mut Host, call: &Call) -> Result {
    let name = text(&call[0], "the socket's name")?;
    let first = host.first(call)?;
    let nodes = &host.world.core.nodes;
    let found = first.and_then(|row| Some(nodes.pose(row).to_world(nodes.socket(row, &name)?.0)));
    found.map_or(Ok(Value::NULL), Value::point)
}

fn mount(host: &mut Host, row: Row, name: &Value) -> Result<()> {
    if name.is_nullish() {
        host.world.core.nodes.looks.mounts.remove(row);
        return Ok(());
    }
    host.check_can_follow(row)?;
    host.world.core.nodes.looks.mounts.insert(row, (*text(name, "the socket's name")?).into());
    host.world.core.nodes.seat(row);
    Ok(())
}

//! Loading sounds: on first use, in the background, and again when a file changes.

use std::any::Any;
use std::sync::Arc;

use sente_assets::Files;
use sente_audio::{EXTENSIONS, Sound};

use crate::bridge::{Call, Result, Value};
use crate::host::{Api, Host, text};

pub(super) fn install(api: &mut Api) -> Result<()> {
    api.background_loader(&EXTENSIONS, decode, adopt);
    api.functions("sound", &[("duration", duration)])?;
    api.internal(&[
        ("loadSound", |host, call| {
            let sound = load(host, &text(&call[0], "the file")?)?;
            Value::string(&sound.path)
        }),
        ("unloadSound", |host, call| {
            let path = host.world.assets.files.resolve("", &text(&call[0], "the file")?)?;
            host.world.audio.sounds.unload(&path);
            Ok(Value::UNDEFINED)
        }),
    ])
}

fn decode(files: &Files, path: &str) -> sente_kernel::Result<Box<dyn Any + Send>> {
    Ok(Box::new(Sound::read(files, path)?))
}

fn adopt(host: &mut Host, path: &str, sound: Box<dyn Any + Send>) -> Result<()> {
    keep(host, path, Ok(*sound.downcast().expect("this is what `decode` made")));
    Ok(())
}

fn keep(host: &mut Host, path: &str, sound: sente_kernel::Result<Sound>) {
    if let Some(damage) = host.world.audio.sounds.insert(path, sound) {
        host.warn(damage);
    }
}

/// A file that has gone bad leaves the old sound in its place.
fn reload(host: &mut Host, path: &str) -> Result<()> {
    let sound = Sound::read(&host.world.assets.files, path)?;
    keep(host, path, Ok(sound));
    Ok(())
}

fn load(host: &mut Host, reference: &str) -> Result<Arc<Sound>> {
    if let Some(sound) = host.world.audio.sounds.get(reference) {
        return Ok(sound?);
    }
    let path = host.world.audio.sounds.path_of(&host.world.assets.files, reference)?;
    if host.world.audio.sounds.get(&path).is_none() {
        host.watched(&path, reload, |host| {
            keep(host, &path, Sound::read(&host.world.assets.files, &path));
            Ok(())
        })?;
    }
    Ok(host.world.audio.sounds.get(reference).expect("it was kept, or its failure was")?)
}

/// A file that cannot be played is logged, and the game goes on without it.
pub(super) fn sound_in(host: &mut Host, file: &Value) -> Result<Option<Arc<Sound>>> {
    let reference = text(file, "the file")?;
    Ok(load(host, &reference).map_or_else(
        |throw| {
            let error = host.explain(throw);
            host.report(error);
            None
        },
        Some,
    ))
}

fn duration(host: &mut Host, call: &Call) -> Result {
    Ok(sound_in(host, &call[0])?.map_or(0.0, |sound| sound.duration_s()).into())
}

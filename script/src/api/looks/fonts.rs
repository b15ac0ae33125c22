//! A game's own fonts, and the one that it gets by default.

use sente_gfx::{FontId, Fonts};
use sente_kernel::error;

use crate::bridge::{Call, Result, Value};
use crate::host::{Api, Host, describe, text};

const FOLDER: &str = "assets/fonts";
/// The first choices for the default, as their files' names start.
const FAVOURITES: [&str; 3] = ["opensans", "roboto", "notosans"];

pub(super) fn install(api: &mut Api) -> Result<()> {
    api.internal(&[("loadFont", load)])?;
    api.functions(
        "font",
        &[("use", use_font), ("list", |host, _| Value::array(host.world.stage.texts.fonts.names().map(Value::string)))],
    )?;
    api.script("font.js", include_str!("../../../js/font.js"));
    find_default(api.host);
    Ok(())
}

/// A favourite, or else any font with Cyrillic, and its regular face before the others.
fn find_default(host: &mut Host) {
    let mut found: Vec<_> = (host.world.assets.files.list(FOLDER).unwrap_or_default().into_iter())
        .filter_map(|file| {
            let lower = file.to_lowercase();
            let stem = [".ttf", ".otf", ".ttc"].iter().find_map(|ending| lower.strip_suffix(ending))?;
            let letters: String = stem.chars().filter(|letter| letter.is_alphanumeric()).collect();
            let rank = FAVOURITES.iter().position(|name| letters.starts_with(name)).unwrap_or(FAVOURITES.len());
            Some((rank, letters.replace("regular", "").len(), file))
        })
        .collect();
    found.sort();
    for (rank, _, file) in found {
        let (path, world) = (format!("{FOLDER}/{file}"), &mut host.world);
        let Ok(data) = world.assets.files.read(&path) else { continue };
        let name = file.rsplit_once('.').map_or(&*file, |(stem, _)| stem);
        if (rank < FAVOURITES.len() || Fonts::has_character(&data, 'Ж'))
            && let Ok(font) = world.stage.texts.add_font(&mut world.core.nodes, name, &path, data)
        {
            return world.stage.texts.set_default_font(&mut world.core.nodes, font);
        }
    }
}

/// Takes the name, the path, and the file that the path is written in, if any.
fn load(host: &mut Host, call: &Call) -> Result {
    let (name, path, world) = (text(&call[0], "a font's name")?, text(&call[1], "a font's path")?, &mut host.world);
    let loaded = world.assets.files.resolve(call[2].as_text().as_deref().unwrap_or(""), &path).and_then(|path| {
        world.stage.texts.add_font(&mut world.core.nodes, &name, &path, world.assets.files.read(&path)?)
    });
    Ok(loaded.map_err(|fault| host.report(fault)).is_ok().into())
}

/// None for null, and after logging it for a name that no font has, since its file may have failed.
pub(crate) fn font_named(host: &mut Host, name: &Value) -> Result<Option<FontId>> {
    if name.is_nullish() {
        return Ok(None);
    }
    let font = host.world.stage.texts.fonts.find(&text(name, "a font's name")?);
    if font.is_none() {
        host.report(error!(UnknownName, "there is no font {}; $.font.load(name, path) adds one", describe(name)));
    }
    Ok(font)
}

fn use_font(host: &mut Host, call: &Call) -> Result {
    if call.args.is_empty() {
        let fonts = &host.world.stage.texts.fonts;
        return Value::string(fonts.name(fonts.default));
    }
    let font = font_named(host, &call[0])?.unwrap_or(FontId::BUILT_IN);
    host.world.stage.texts.set_default_font(&mut host.world.core.nodes, font);
    call.chain()
}

//! The native half of clips: `.animate`, `.playClip` and players. `anim*.js` reads the formats and builds `$.anim`.

mod binding;
mod cues;
mod frames;
mod playing;
mod steering;

use sente_animation::clips::{Clip, ClipId, Picture, PlayerId, PlayerKind, Shelf};
use sente_kernel::nodes::Property;
use sente_kernel::{Row, error};

pub use self::cues::add_switch_job;
pub(crate) use self::cues::{cancel_attacks, settled};
pub(crate) use self::playing::{Request, owning_scope, play};
use crate::bridge::{Call, Result, Value};
use crate::host::{Api, Host, number, text};

pub(super) fn install(api: &mut Api) -> Result<()> {
    frames::install(api)?;
    playing::install(api)?;
    steering::install(api)?;
    cues::install(api)?;
    api.internal(&[
        ("defineClip", define),
        ("removeClip", |host, call| {
            host.world.clips.library.remove(shelf_of(&call[0])?, &text(&call[1], "the clip's name")?);
            Ok(Value::UNDEFINED)
        }),
        ("propertyNamed", |host, call| host.value_from(&Property::from_name(&text(&call[0], "a property")?))),
        ("pictureOf", picture),
        ("pathFrom", |host, call| {
            let (file, path) = (text(&call[0], "the file")?, text(&call[1], "the path")?);
            Value::string(&host.world.assets.files.resolve(&file, &path)?)
        }),
    ])?;
    api.script("curve.js", include_str!("../../../js/curve.js"));
    api.script("anim-source.js", include_str!("../../../js/anim-source.js"));
    api.script("anim-keys.js", include_str!("../../../js/anim-keys.js"));
    api.script("anim-tracks.js", include_str!("../../../js/anim-tracks.js"));
    api.script("anim-format.js", include_str!("../../../js/anim-format.js"));
    api.script("anim-runs.js", include_str!("../../../js/anim-runs.js"));
    api.script("anim-player.js", include_str!("../../../js/anim-player.js"));
    api.script("anim.js", include_str!("../../../js/anim.js"));
    Ok(())
}

fn shelf_of(index: &Value) -> Result<Shelf> {
    Ok(Shelf::ALL[number(index, "the registry")? as usize % Shelf::ALL.len()])
}

/// Takes what `anim-format.js` has checked and put in order.
fn define(host: &mut Host, call: &Call) -> Result {
    let clip: Clip = host.parse(&call[1], "the clip")?;
    Ok(host.world.clips.library.define(shelf_of(&call[0])?, clip)?.0.into())
}

/// A whole image, which script then cuts a frame from.
fn picture(host: &mut Host, call: &Call) -> Result {
    let image = super::looks::load(host, &call[0])?.unwrap_or(sente_assets::Images::PLACEHOLDER);
    host.value_from(&Picture::Sprite(host.world.assets.images.sprite(image)))
}

pub(crate) fn find_clip(host: &Host, shelf: Shelf, name: &str) -> Result<ClipId> {
    host.world.clips.library.find(shelf, name).ok_or_else(|| error!(UnknownName, "there is no clip '{name}'").into())
}

pub(crate) fn own_player(row: Row) -> PlayerId {
    PlayerId { kind: PlayerKind::Node, key: row }
}

/// Script names a player by its node, or by its number. None if the node is gone.
fn player_of(host: &Host, who: &Value) -> Option<PlayerId> {
    match who.as_f64() {
        Some(key) => Some(PlayerId { kind: PlayerKind::Named, key: Row(key as u32) }),
        None => host.world.core.nodes.slots.live_row(who.as_node()?).map(own_player),
    }
}

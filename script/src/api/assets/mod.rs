//! A game's files as script sees them: formats, atlases, resources, loading in the background, and reloading.

mod atlases;
mod decoding;
mod formats;
mod reload;
mod requests;
mod restart;
mod unloading;

pub(crate) use self::atlases::{atlas_picture, clip_for};
pub use self::restart::Handover;
use crate::bridge::{Result, Value, atom};
use crate::host::Api;

pub(super) fn install(api: &mut Api) -> Result<()> {
    // Other areas' scripts add to these, whichever runs first.
    for registry in [atom!("checkers"), atom!("resourceKinds")] {
        api.host.registry.internal.define(registry, Value::object([])?)?;
    }
    formats::install(api)?;
    atlases::install(api)?;
    requests::install(api)?;
    unloading::install(api)?;
    reload::install(api)?;
    restart::install(api)?;
    api.script("atlas.js", include_str!("../../../js/atlas.js"));
    api.script("resource-kinds.js", include_str!("../../../js/resource-kinds.js"));
    api.script("resource.js", include_str!("../../../js/resource.js"));
    api.script("reload.js", include_str!("../../../js/reload.js"));
    Ok(())
}

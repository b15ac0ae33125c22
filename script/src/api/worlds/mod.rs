//! What levels are built from: prefabs, rooms, layers, noise, grids, navigation and generation.

mod cells;
mod grids;
mod layers;
mod navigation;
mod navigators;
mod noise;
mod prefabs;
mod reach;

use crate::bridge::Result;
use crate::host::Api;

pub(super) fn install(api: &mut Api) -> Result<()> {
    noise::install(api)?;
    grids::install(api)?;
    navigation::install(api)?;
    navigators::install(api)?;
    reach::install(api)?;
    layers::install(api)?;
    prefabs::install(api)?;
    api.script("prefab-objects.js", include_str!("../../../js/prefab-objects.js"));
    api.script("room-format.js", include_str!("../../../js/room-format.js"));
    api.script("room-contents.js", include_str!("../../../js/room-contents.js"));
    api.script("rooms.js", include_str!("../../../js/rooms.js"));
    api.script("generate.js", include_str!("../../../js/generate.js"));
    Ok(())
}

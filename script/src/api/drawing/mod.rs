//! What script draws itself, and what it does to the picture as a whole: shaders, screen effects, render targets.

mod effects;
mod immediate;
mod renderers;
mod screen;
mod shaders;

pub(super) use self::shaders::shader_arguments;
use crate::bridge::Result;
use crate::host::Api;

pub(super) fn install(api: &mut Api) -> Result<()> {
    immediate::install(api)?;
    renderers::install(api)?;
    shaders::install(api)?;
    effects::install(api)?;
    screen::install(api)?;
    api.script("drawing.js", include_str!("../../../js/drawing.js"));
    api.script("post.js", include_str!("../../../js/post.js"));
    api.script("viewport.js", include_str!("../../../js/viewport.js"));
    Ok(())
}

//! One module for each area of `$`. Hot calls are native; the rest is JavaScript in `script/js`.

mod animation;
mod assets;
mod attributes;
mod behaviours;
mod camera;
mod classes;
mod collection;
mod combat;
mod drawing;
mod events;
mod frame;
mod fx;
mod health;
mod input;
mod lights;
mod looks;
mod machines;
mod math;
mod particles;
mod physics;
mod pointer;
mod pool;
mod processing;
mod random;
mod scopes;
mod sound;
mod storage;
mod testing;
mod tilemap;
mod time;
mod transform;
mod tree;
mod tweens;
mod ui;
mod virtual_input;
mod visibility;
mod window;
mod world;
mod worlds;

use sente_kernel::nodes::{Figure, Stats};
use sente_kernel::{Vec2, error};

pub use self::animation::add_switch_job;
pub use self::assets::Handover;
pub use self::window::{Cursor, WindowLink, WindowRequest};
use crate::bridge::{Call, Result};
use crate::host::{Api, Hook, Host, Tag};

pub(crate) fn install(api: &mut Api) -> Result<()> {
    api.script("internal.js", include_str!("../../js/internal.js"));
    api.tag(Tag { name: "rect", ..Tag::PLAIN });
    api.tag(Tag { name: "sprite", ..Tag::PLAIN });
    api.tag(Tag { name: "circle", figure: Figure::Circle, ..Tag::PLAIN });
    let one_hp = Stats { hp: 1.0, max_hp: 1.0, ..Stats::default() };
    api.tag(Tag { name: "pickup", size: Vec2::splat(20.0), stats: one_hp, ..Tag::PLAIN });

    frame::install(api)?;
    scopes::install(api)?;
    attributes::install(api)?;
    collection::install(api)?;
    classes::install(api)?;
    transform::install(api)?;
    tree::install(api)?;
    visibility::install(api)?;
    events::install(api)?;
    health::install(api)?;
    time::install(api)?;
    tweens::install(api)?;
    window::install(api)?;
    input::install(api)?;
    pointer::install(api)?;
    camera::install(api)?;
    random::install(api)?;
    math::install(api)?;
    pool::install(api)?;
    processing::install(api)?;
    world::install(api)?;
    looks::install(api)?;
    drawing::install(api)?;
    lights::install(api)?;
    particles::install(api)?;
    physics::install(api)?;
    combat::install(api)?;
    tilemap::install(api)?;
    storage::install(api)?;
    virtual_input::install(api)?;
    testing::install(api)?;
    behaviours::install(api)?;
    // After combat, so that a tick's hits are dealt before a handler of its markers can close a window.
    animation::install(api)?;
    machines::install(api)?;
    assets::install(api)?;
    fx::install(api)?;

    worlds::install(api)?;

    sound::install(api)?;

    ui::install(api)?;

    api.script("missing.js", include_str!("../../js/missing.js"));
    Ok(())
}

/// `$(…)`
pub(crate) fn dollar(host: &mut Host, call: &Call) -> Result {
    let Some(source) = call[0].as_text() else {
        if call[0].is_function() {
            host.add_hook(Hook::Ready, &call[0])?;
            return Ok(host.registry.dollar.clone());
        }
        let selection = host.selection(&call[0])?;
        return host.wrap_all(&selection);
    };
    if !source.trim_start().starts_with('<') {
        return host.with_matches(&source, Host::wrap_all);
    }
    let row = host.create(tag_name(&source)?, &call[1])?;
    host.wrap(row)
}

/// Of `name`, `<name>`, `<name/>` or `<name></name>`.
fn tag_name(source: &str) -> Result<&str> {
    let source = source.trim();
    let name = match source.strip_prefix('<') {
        Some(rest) => rest.split_once('>').map_or("", |(name, _)| name.trim_end_matches('/').trim()),
        None => source,
    };
    if name.is_empty() || !name.chars().all(|c| c.is_alphanumeric() || "._-".contains(c)) {
        return Err(error!(
            BadSelector,
            "'{source}' is not a tag such as '<rect>'; attributes go in an object after it"
        )
        .into());
    }
    Ok(name)
}

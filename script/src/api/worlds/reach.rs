//! The native half of `$.nav.reach`: reads who jumps, and gives the platforms and the moves between them.

use sente_action::controller::{DEFAULT_JUMP_PX_S, DEFAULT_SPEED_PX_S, Tuning};
use sente_action::reach::{Jumper, Link, Reach};
use sente_kernel::{Vec2, error};

use super::cells::Cells;
use crate::api::physics::controls_from;
use crate::bridge::{Call, Result, Value, atom};
use crate::host::{Api, Host, coordinate, coordinate_or};

const DEFAULT_MARGIN_PX: f32 = 2.0;

pub(super) fn install(api: &mut Api) -> Result<()> {
    api.internal(&[("reach", reach)])?;
    api.script("reach.js", include_str!("../../../js/reach.js"));
    Ok(())
}

/// What the options do not say comes from the node `like`, and else is as for a new `<player>`.
fn jumper_from(host: &mut Host, options: &Value) -> Result<Jumper> {
    let like = host.get(options, atom!("like"))?;
    let player = host.tag_named("player");
    let (mut size_px, mut speed_px_s, mut jump_px_s) = (player.size, player.stats.speed as f32, DEFAULT_JUMP_PX_S);
    let mut tuning = Tuning::default();
    if !like.is_undefined() {
        let row = host.live_target_row(&like)?;
        let attrs = host.objects.of(row).attrs.clone();
        jump_px_s = coordinate_or(&host.get(&attrs, atom!("jumpForce"))?, "jumpForce", jump_px_s)?;
        let (world, nodes) = (&host.world, &host.world.core.nodes);
        size_px = world.physics.colliders.get(row).and_then(|body| body.hitbox).unwrap_or(nodes.size[row]);
        speed_px_s = Some(nodes.stats[row].speed as f32).filter(|&speed| speed != 0.0).unwrap_or(DEFAULT_SPEED_PX_S);
        tuning = world.action.controllers.get(row).map_or(tuning, |controller| controller.tuning);
    }
    let controls = host.get(options, atom!("controls"))?;
    if !controls.is_undefined() {
        tuning = controls_from(host, &controls)?.unwrap_or_default().0;
    }
    let gravity_px_s2 = host.world.physics.gravity().px_s2.y;
    let mut read = |key, name, default| coordinate_or(&host.get(options, key)?, name, default);
    Ok(Jumper {
        size_px: Vec2::new(read(atom!("w"), "w", size_px.x)?, read(atom!("h"), "h", size_px.y)?),
        speed_px_s: read(atom!("speed"), "speed", speed_px_s)?,
        jump_px_s: tuning.jump_px_s.unwrap_or(jump_px_s),
        gravity_px_s2: read(atom!("gravity"), "gravity", gravity_px_s2)?,
        tuning,
        margin_px: read(atom!("margin"), "margin", DEFAULT_MARGIN_PX)?.abs(),
    })
}

/// `(grid, options)`. `reach.js` names the numbers of each platform and link.
fn reach(host: &mut Host, call: &Call) -> Result {
    let (floors, jumper) = (Cells::of(host, &call[0])?.floors(host, &call[1])?, jumper_from(host, &call[1])?);
    let cell_px = coordinate(&host.get(&call[0], atom!("cell"))?, "the grid's cell")?;
    if cell_px.min(jumper.size_px.min_element()) <= 0.0 {
        return Err(error!(BadNumber, "the size of a cell and of the body must be more than 0").into());
    }
    let Reach { body, platforms, links } = Reach::new(&floors, cell_px, &jumper, &host.jobs)?;
    let platforms: Vec<i32> = platforms.iter().flat_map(|it| [it.first.x, it.first.y, it.n_cells]).collect();
    let numbers = |&Link { from, to, from_x_px, to_x_px, n_ticks, by }: &Link| {
        let ticks = [by.n_presses, by.press_tick, by.ticks_between_presses, by.release_tick, by.drops.into(), n_ticks];
        let places = [from as f64, to as f64, from_x_px.into(), to_x_px.into(), by.direction.into()];
        places.into_iter().chain(by.steer_ticks.into_iter().chain(ticks).map(f64::from))
    };
    let Tuning { accel_px_s2, decel_px_s2, .. } = jumper.tuning;
    let rates = [accel_px_s2, decel_px_s2].into_iter().filter(|&rate| rate > 0.0);
    Value::object([
        (atom!("platforms"), Value::from_elements(&platforms)?),
        (atom!("links"), Value::from_elements(&links.iter().flat_map(numbers).collect::<Vec<_>>())?),
        (atom!("cols"), body.x.into()),
        (atom!("h"), jumper.size_px.y.into()),
        (atom!("speed"), jumper.speed_px_s.into()),
        (atom!("braking"), rates.fold(1e9, f32::min).into()),
    ])
}

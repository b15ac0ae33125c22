//! `.controls()`: its options, and the attributes that it reads and writes.

use sente_action::controller::{Bindings, DEFAULT_JUMP_PX_S, Inheritance, Mode, Tuning};
use sente_kernel::input::{N_PADS, Player, Scheme};
use sente_kernel::{Row, error};

use super::bodies::read;
use super::senses::slope;
use crate::api::behaviours::options::{Given, for_options};
use crate::bridge::{Call, Result, Value, atom};
use crate::host::{Api, Attribute, Host, Moment, coordinate_or, text};

const DEFAULT_JUMP_CUT: f32 = 0.35;
/// Steps, snaps and nudges are jumps in position, and larger ones would pass for teleports.
const MAX_NUDGE_PX: f32 = 256.0;
const SCHEMES: [(&str, Scheme); 3] = [("wasd", Scheme::Wasd), ("arrows", Scheme::Arrows), ("both", Scheme::Both)];
const MODES: [(&str, Mode); 2] = [("platform", Mode::Platform), ("topdown", Mode::TopDown)];

/// None takes the controls away.
type Controls = Option<(Tuning, Option<Bindings>)>;

pub(super) fn install(api: &mut Api) -> Result<()> {
    api.methods(&[("controls", controls)])?;
    let set = |host: &mut Host, row, value: &Value| {
        controls_from(host, value).and_then(|controls| set(host, row, controls, value))
    };
    api.attribute("controls", Attribute { get: None, set });
    api.at(Moment::BeforeTickJobs, |host| for_players(host, read_jump_force));
    api.at(Moment::AfterTickJobs, |host| for_players(host, write_ground));
    super::steering::install(api)
}

/// The options whose defaults depend on others.
#[derive(Default)]
struct Loose {
    jump: Option<Vec<String>>,
    up: Option<Vec<String>>,
    air_accel_px_s2: Option<f32>,
    snap_px: Option<f32>,
    fall_scale: Option<f32>,
    never_drops: bool,
    is_deaf: bool,
    has_no_pad: bool,
}

pub(crate) fn controls_from(host: &mut Host, given: &Value) -> Result<Controls> {
    if !given.is_truthy_or(true) {
        return Ok(None);
    }
    let (mut tuning, mut loose) = (Tuning::default(), Loose::default());
    let mut bindings = Bindings { scheme: Scheme::Both, player: Player::Any, jump: vec![], fire: vec![], drop: vec![] };
    tuning.set_max_slope(90.0);
    if given.is_string() {
        bindings.scheme = Given { name: "axis", value: given }.choice(&SCHEMES)?;
    } else {
        for_options(host, given, "controls", |host, given| {
            Ok(read_tuning(&given, &mut tuning, &mut loose)? || read_binding(host, &given, &mut bindings, &mut loose)?)
        })?;
    }
    tuning.air_accel_px_s2 = loose.air_accel_px_s2.unwrap_or(tuning.accel_px_s2);
    tuning.gait.snap_px = loose.snap_px.unwrap_or(tuning.gait.step_px);
    tuning.gait.gravity_scales[1] = loose.fall_scale.unwrap_or(tuning.gait.gravity_scales[0]);
    if loose.never_drops {
        tuning.drop_ticks = 0;
    }
    if loose.has_no_pad {
        bindings.player = Player::NoPad;
    }
    let names = |names: &[&str]| names.iter().map(|&name| name.to_owned()).collect::<Vec<_>>();
    bindings.jump = loose.jump.unwrap_or_else(|| names(&["space", "gamepad.a", "jump"]));
    bindings.jump.extend(loose.up.unwrap_or_else(|| names(&["w"])));
    Ok(Some((tuning, (!loose.is_deaf).then_some(bindings))))
}

fn read_tuning(given: &Given, tuning: &mut Tuning, loose: &mut Loose) -> Result<bool> {
    let nudge_px = || match given.amount()? {
        px @ ..=MAX_NUDGE_PX => Ok(px),
        px => Err(crate::bridge::Throw::from(error!(Limit, "{} is at most {MAX_NUDGE_PX}, not {px}", given.name))),
    };
    match given.name {
        "mode" => tuning.mode = given.choice(&MODES)?,
        "accel" => tuning.accel_px_s2 = given.amount()?,
        "decel" => tuning.decel_px_s2 = given.amount()?,
        "airAccel" => loose.air_accel_px_s2 = given.some_amount()?,
        "flip" => tuning.flips = given.is_on(),
        "maxSlope" => tuning.set_max_slope(given.some_amount()?.unwrap_or(90.0)),
        "stepHeight" => tuning.gait.step_px = nudge_px()?,
        "snap" => loose.snap_px = Some(nudge_px()?),
        "cornerCorrection" => tuning.gait.corner_px = nudge_px()?,
        "gravityScale" => tuning.gait.gravity_scales[0] = given.some_amount()?.unwrap_or(1.0),
        "fallGravityScale" => loose.fall_scale = given.some_amount()?,
        "maxFall" => tuning.gait.max_fall_px_s = given.limit()?,
        "inheritVelocity" if given.value.is_string() => {
            tuning.inheritance = given.choice(&[("up", Inheritance::Upward)])?
        }
        "inheritVelocity" => tuning.inheritance = if given.is_on() { Inheritance::All } else { Inheritance::Nothing },
        "jumpForce" => tuning.jump_px_s = given.some_amount()?,
        "coyote" => tuning.coyote_ticks = given.ticks()?,
        "jumpBuffer" => tuning.buffer_ticks = given.ticks()?,
        "airJump" => tuning.n_air_jumps = given.count()?,
        "jumpCut" if !given.is_on() => tuning.jump_cut = 1.0,
        "jumpCut" if given.value.as_bool().is_some() => tuning.jump_cut = DEFAULT_JUMP_CUT,
        "jumpCut" => tuning.jump_cut = given.number()?.clamp(0.0, 1.0),
        "dropThrough" => loose.never_drops = !given.is_on(),
        "dropTime" => tuning.drop_ticks = given.ticks()?,
        _ => return Ok(false),
    }
    Ok(true)
}

fn read_binding(host: &mut Host, given: &Given, bindings: &mut Bindings, loose: &mut Loose) -> Result<bool> {
    match given.name {
        "axis" | "player" if given.value.is_nullish() => {}
        "axis" => bindings.scheme = given.choice(&SCHEMES)?,
        "player" => match given.amount()? {
            slot if slot.fract() == 0.0 && slot < N_PADS as f32 => bindings.player = Player::Pad(slot as u8),
            slot => return Err(error!(BadNumber, "player is a slot from 0 to {}, not {slot}", N_PADS - 1).into()),
        },
        "input" => loose.is_deaf = !given.is_on(),
        "gamepad" => loose.has_no_pad = !given.is_on(),
        "jump" => loose.jump = Some(names_from(host, given.value)?),
        "up" => loose.up = Some(names_from(host, given.value)?),
        "fire" => bindings.fire = names_from(host, given.value)?,
        "drop" => bindings.drop = names_from(host, given.value)?,
        _ => return Ok(false),
    }
    Ok(true)
}

fn names_from(host: &mut Host, names: &Value) -> Result<Vec<String>> {
    if !names.is_truthy() {
        return Ok(Vec::new());
    }
    host.check_input_names(names)?;
    let names = if names.is_array() { host.items(names)? } else { vec![names.clone()] };
    names.iter().map(|name| Ok(text(name, "a key or action")?.to_string())).collect()
}

fn set(host: &mut Host, row: Row, controls: Controls, given: &Value) -> Result<()> {
    host.remember(row, "controls", given);
    let world = &mut host.world;
    if world.core.nodes.slots.is_live(row) {
        world.action.controllers.set(&mut world.physics.colliders, &mut world.core.nodes, row, controls);
    }
    Ok(())
}

fn controls(host: &mut Host, call: &Call) -> Result {
    let controls = controls_from(host, &call[0])?;
    host.write_each(call, |host, row| set(host, row, controls.clone(), &call[0]))
}

/// Script may add or remove players meanwhile.
fn for_players(host: &mut Host, visit: fn(&mut Host, Row) -> Result<()>) -> Result<()> {
    for index in 0..host.world.action.controllers.players().len() {
        if let Some(&row) = host.world.action.controllers.players().get(index) {
            visit(host, row)?;
        }
    }
    Ok(())
}

pub(crate) fn read_jump_force(host: &mut Host, row: Row) -> Result<()> {
    let attrs = host.objects.of(row).attrs.clone();
    let speed_px_s = coordinate_or(&host.get(&attrs, atom!("jumpForce"))?, "jumpForce", DEFAULT_JUMP_PX_S)?;
    if let Some(controller) = host.world.action.controllers.get_mut(row) {
        controller.node_jump_px_s = Some(speed_px_s);
    }
    Ok(())
}

fn write_ground(host: &mut Host, row: Row) -> Result<()> {
    let (attrs, normal) = (host.attrs(row)?, read(host, row, |body| body.footing().map(|footing| footing.normal)));
    attrs.define(atom!("on_ground"), normal.is_some().into())?;
    attrs.define(atom!("on_slope"), normal.map_or(0.0, slope).into())
}

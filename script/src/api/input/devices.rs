//! Gamepads and touch.

use std::hash::BuildHasher;

use rustc_hash::FxBuildHasher;
use sente_kernel::error;
use sente_kernel::input::{Device, Event, MAX_TOUCH_CONTROLS, PadInfo, Rumble, TouchControl, TouchKind};

use super::events::finger_payload;
use super::reading::pad_slot;
use crate::bridge::{Call, Result, Value, atom};
use crate::host::{Api, Host, coordinate, number, text};

/// What force-feedback drivers can count to.
const MAX_RUMBLE_MS: f64 = 60_000.0;

pub(super) fn install(api: &mut Api) -> Result<()> {
    api.functions(
        "input",
        &[
            ("device", |host, _| Value::string(device_name(host.world.core.input.device()))),
            ("touches", |host, _| Value::array(host.world.core.input.fingers().iter().map(finger_payload))),
            ("swapPads", swap_pads),
            ("unplug", |host, call| feed(host, call, Event::PadDisconnected { slot: pad_slot(&call[0])? })),
        ],
    )?;
    api.internal(&[
        ("padInfo", pad_info),
        ("lastPad", last_pad),
        ("rumblePad", rumble),
        ("plugPad", plug),
        ("tiltPad", tilt),
        ("addTouchControl", add_touch_control),
        ("moveTouchControl", move_touch_control),
        ("removeTouchControl", remove_touch_control),
        ("touchState", touch_state),
    ])
}

pub(super) fn device_name(device: Device) -> &'static str {
    match device {
        Device::Keyboard => "keyboard",
        Device::Pad(_) => "gamepad",
        Device::Touch => "touch",
    }
}

fn feed(host: &mut Host, call: &Call, event: Event) -> Result {
    host.feed_input(event);
    call.chain()
}

fn swap_pads(host: &mut Host, call: &Call) -> Result {
    host.world.core.input.swap_pads([pad_slot(&call[0])?, pad_slot(&call[1])?]);
    call.chain()
}

/// Null for an empty slot.
fn pad_info(host: &mut Host, call: &Call) -> Result {
    let Some(info) = host.world.core.input.pad(pad_slot(&call[0])?) else { return Ok(Value::NULL) };
    Value::object([(atom!("style"), Value::string(info.style.name())?), (atom!("canRumble"), info.can_rumble.into())])
}

fn last_pad(host: &mut Host, _: &Call) -> Result {
    Ok(if let Device::Pad(slot) = host.world.core.input.device() { u32::from(slot).into() } else { Value::NULL })
}

fn rumble(host: &mut Host, call: &Call) -> Result {
    let strength = |value, what| coordinate(value, what).map(|strength| strength.clamp(0.0, 1.0));
    let (weak, strong) = (strength(&call[1], "weak")?, strength(&call[2], "strong")?);
    let duration_ms = number(&call[3], "the duration")?.clamp(0.0, MAX_RUMBLE_MS) as u32;
    Ok(host.world.core.input.rumble(pad_slot(&call[0])?, Rumble { weak, strong, duration_ms }).into())
}

fn plug(host: &mut Host, call: &Call) -> Result {
    let id = FxBuildHasher.hash_one(&*text(&call[0], "the pad's id")?);
    let info = PadInfo { id, model: id, style: host.parse(&call[1], "the style")?, can_rumble: call[2].is_truthy() };
    feed(host, call, Event::PadConnected(info))
}

fn tilt(host: &mut Host, call: &Call) -> Result {
    let (slot, axis) = (pad_slot(&call[0])?, number(&call[1], "the axis")? as u8);
    feed(host, call, Event::PadAxis { slot, axis, value: coordinate(&call[2], "the tilt")? })
}

/// With a radius it is a stick.
fn add_touch_control(host: &mut Host, call: &Call) -> Result {
    let area_px = host.rectangle(&call[0])?;
    let names = host.items(&call[1])?;
    let names = names.iter().map(|name| Ok(Box::from(&*text(name, "an action")?))).collect::<Result<_>>()?;
    let kind = match call[2].is_undefined() {
        true => TouchKind::Button,
        false => {
            TouchKind::Stick { radius_px: coordinate(&call[2], "the radius")?.max(1.0), floats: call[3].is_truthy() }
        }
    };
    let index = host.world.core.input.add_touch_control(TouchControl { kind, area_px, names });
    Ok(index.ok_or_else(|| error!(Limit, "there cannot be more than {MAX_TOUCH_CONTROLS} touch controls"))?.into())
}

fn control_in(call: &Call) -> Result<usize> {
    Ok(number(&call[0], "the control")? as usize)
}

fn move_touch_control(host: &mut Host, call: &Call) -> Result {
    let area_px = host.rectangle(&call[1])?;
    host.world.core.input.move_touch_control(control_in(call)?, area_px);
    Ok(Value::UNDEFINED)
}

fn remove_touch_control(host: &mut Host, call: &Call) -> Result {
    host.world.core.input.remove_touch_control(control_in(call)?);
    Ok(Value::UNDEFINED)
}

fn touch_state(host: &mut Host, call: &Call) -> Result {
    let Some((center, tilt)) = host.world.core.input.touch_state(control_in(call)?) else { return Ok(Value::NULL) };
    Value::object([(atom!("center"), Value::point(center)?), (atom!("tilt"), Value::point(tilt)?)])
}

//! The payloads of `$.input.on`.

use sente_kernel::input::{Device, Finger, Happening, Key, Keys, TouchPhase};

use super::devices::device_name;
use super::mouse_px;
use crate::bridge::{Result, Value, atom};
use crate::host::Host;

pub(super) fn finger_payload(finger: &Finger) -> Result {
    Value::object([
        (atom!("id"), finger.id.into()),
        (atom!("x"), finger.pos_px.x.into()),
        (atom!("y"), finger.pos_px.y.into()),
        (atom!("startX"), finger.start_px.x.into()),
        (atom!("startY"), finger.start_px.y.into()),
    ])
}

fn key_payload(host: &Host, key: Key, is_down: bool) -> Result<(&'static str, Value)> {
    let pressed = (atom!("pressed"), is_down.into());
    if let Some((slot, _)) = key.on_pad() {
        let fields = [(atom!("index"), u32::from(slot).into()), (atom!("button"), Value::string(key.name())?), pressed];
        return Ok(("gamepad", Value::object(fields)?));
    }
    if let Some(button) = key.mouse_button() {
        let (x, y) = mouse_px(host).into();
        let fields =
            [(atom!("button"), Value::string(button)?), (atom!("x"), x.into()), (atom!("y"), y.into()), pressed];
        return Ok(("mouse", Value::object(fields)?));
    }
    let is_held = |name| host.world.core.input.held().intersects(Keys::named(name)).into();
    let fields = [
        (atom!("key"), Value::string(key.name())?),
        (atom!("code"), Value::string(key.code())?),
        pressed,
        (atom!("shift"), is_held("shift")),
        (atom!("ctrl"), is_held("ctrl")),
        (atom!("alt"), is_held("alt")),
    ];
    Ok(("key", Value::object(fields)?))
}

fn payload(host: &Host, happening: Happening) -> Result<(&'static str, Value)> {
    Ok(match happening {
        Happening::Key { key, is_down } => key_payload(host, key, is_down)?,
        Happening::Wheel(lines) => ("wheel", Value::point(lines)?),
        Happening::Pad { slot, is_connected } => {
            let name = if is_connected { "gamepadOn" } else { "gamepadOff" };
            (name, Value::object([(atom!("index"), u32::from(slot).into())])?)
        }
        Happening::Touch(finger, phase) => {
            let phase = match phase {
                TouchPhase::Start => "start",
                TouchPhase::Move => "move",
                TouchPhase::End => "end",
            };
            let payload = finger_payload(&finger)?;
            payload.define(atom!("phase"), Value::string(phase)?)?;
            ("touch", payload)
        }
        Happening::Device(device) => {
            let index = if let Device::Pad(slot) = device { u32::from(slot).into() } else { Value::NULL };
            let fields = [(atom!("device"), Value::string(device_name(device))?), (atom!("index"), index)];
            ("device", Value::object(fields)?)
        }
    })
}

pub(super) fn announce(host: &mut Host) -> Result<()> {
    for index in 0..host.world.core.input.happenings().len() {
        let (name, payload) = payload(host, host.world.core.input.happenings()[index])?;
        host.call_internal(atom!("announceInput"), &[Value::string(name)?, payload])?;
    }
    Ok(())
}

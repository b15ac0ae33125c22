//! Input from tests and agents. It waits for the next step or frame, and is then fed as real input is.

use sente_kernel::input::{Event, Key, N_PADS, PAD_AXES, PAD_BUTTONS, PadInfo};
use sente_kernel::{Vec2, error};

use crate::bridge::{Call, Result, Value};
use crate::host::{Api, Host, coordinate, describe, number, text};

const MAX_QUEUED: usize = 1 << 20;

#[derive(Default)]
struct Queue {
    events: Vec<Event>,
    /// The releases of the taps in `events`.
    taps: Vec<Event>,
    /// The releases of taps that have been fed.
    releases: Vec<Event>,
}

pub(super) fn install(api: &mut Api) -> Result<()> {
    api.internal(&[
        ("keyName", |_, call| Value::string(key(&call[0])?.name())),
        ("giveKey", give_key),
        ("giveMouseMove", |host, call| give(host, Event::MouseMove(pair(call)?))),
        ("giveWheel", |host, call| give(host, Event::Wheel(pair(call)?))),
        ("giveText", give_text),
        ("giveFocus", |host, call| give(host, if call[0].is_truthy() { Event::FocusGained } else { Event::FocusLost })),
        ("giveTouch", |host, call| give(host, Event::Touch { finger: finger(&call[2])?, pos_px: pair(call)? })),
        ("giveTouchEnd", |host, call| give(host, Event::TouchEnd { finger: finger(&call[0])? })),
        ("giveTouchCancel", |host, _| give(host, Event::TouchCancel)),
        ("givePadButton", give_pad_button),
        ("givePadAxis", give_pad_axis),
        ("givePadConnection", give_pad_connection),
        ("virtualMouse", virtual_mouse),
    ])?;
    api.script("virtual-input.js", include_str!("../../js/virtual-input.js"));
    Ok(())
}

impl Host {
    /// Call before a frame, and before each step.
    pub fn feed_virtual_input(&mut self) {
        let queue = self.state::<Queue>();
        queue.releases.append(&mut queue.taps);
        for event in std::mem::take(&mut queue.events) {
            self.world.core.input.feed(event);
        }
    }

    pub(crate) fn release_taps(&mut self) {
        let Queue { events, releases, .. } = self.state::<Queue>();
        events.splice(..0, releases.drain(..));
    }
}

fn give(host: &mut Host, event: Event) -> Result {
    let events = &mut host.state::<Queue>().events;
    if events.len() == MAX_QUEUED {
        return Err(error!(Limit, "more than {MAX_QUEUED} input events wait for one frame").into());
    }
    events.push(event);
    Ok(Value::UNDEFINED)
}

/// `action` is `down`, `up` or `tap`.
fn give_button(host: &mut Host, action: &Value, event: impl Fn(bool) -> Event) -> Result {
    let action = text(action, "the action")?;
    give(host, event(&*action != "up"))?;
    if &*action == "tap" {
        host.state::<Queue>().taps.push(event(false));
    }
    Ok(Value::UNDEFINED)
}

fn key(name: &Value) -> Result<Key> {
    Key::from_name(&text(name, "the key")?)
        .ok_or_else(|| error!(UnknownName, "there is no key called {}", describe(name)).into())
}

fn pair(call: &Call) -> Result<Vec2> {
    Ok(Vec2::new(coordinate(&call[0], "x")?, coordinate(&call[1], "y")?))
}

fn give_key(host: &mut Host, call: &Call) -> Result {
    let key = key(&call[0])?;
    give_button(host, &call[1], |is_down| Event::Key { key, is_down })
}

fn give_text(host: &mut Host, call: &Call) -> Result {
    text(&call[0], "the text")?.chars().try_for_each(|character| give(host, Event::Text(character)).map(drop))?;
    Ok(Value::UNDEFINED)
}

fn index_below(value: &Value, n: usize) -> Option<usize> {
    value.as_f64().filter(|index| (0.0..n as f64).contains(index) && index.fract() == 0.0).map(|index| index as usize)
}

fn finger(value: &Value) -> Result<u64> {
    let finger = index_below(value, u32::MAX as usize).map(|finger| finger as u64);
    finger
        .ok_or_else(|| error!(BadArgument, "the finger must be a whole number from 0, not {}", describe(value)).into())
}

fn slot(value: &Value) -> Result<u8> {
    let slot = index_below(value, N_PADS.into()).map(|slot| slot as u8);
    slot.ok_or_else(|| error!(BadArgument, "the slot must be from 0 to {}, not {}", N_PADS - 1, describe(value)).into())
}

/// By its index or its name.
fn pad_part(value: &Value, names: &[&str]) -> Result<u8> {
    let named = value.as_text().and_then(|name| names.iter().position(|known| known.eq_ignore_ascii_case(&name)));
    let index = named.or(index_below(value, names.len())).map(|index| index as u8);
    index.ok_or_else(|| error!(UnknownName, "{} is not one of {}", describe(value), names.join(", ")).into())
}

fn give_pad_button(host: &mut Host, call: &Call) -> Result {
    let (slot, button) = (slot(&call[0])?, pad_part(&call[1], &PAD_BUTTONS)?);
    give_button(host, &call[2], |is_down| Event::PadButton { slot, button, is_down })
}

fn give_pad_axis(host: &mut Host, call: &Call) -> Result {
    let (slot, axis) = (slot(&call[0])?, pad_part(&call[1], &PAD_AXES)?);
    give(host, Event::PadAxis { slot, axis, value: number(&call[2], "the value")?.clamp(-1.0, 1.0) as f32 })
}

fn give_pad_connection(host: &mut Host, call: &Call) -> Result {
    let slot = slot(&call[0])?;
    match call[1].is_truthy() {
        true => give(host, Event::PadConnected(PadInfo::virtual_in(slot))),
        false => give(host, Event::PadDisconnected { slot }),
    }
}

/// Where the pointer will be once the queue is fed.
fn virtual_mouse(host: &mut Host, _: &Call) -> Result {
    let moved_to = |event: &Event| if let Event::MouseMove(to) = event { Some(*to) } else { None };
    let queued = host.state::<Queue>().events.iter().rev().find_map(moved_to);
    Value::point(queued.or(host.world.core.input.mouse_px()).unwrap_or_default())
}

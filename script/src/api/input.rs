//! `$.input`: keys, actions and the mouse.

use sente_kernel::input::{Changes, Event, Input, Key, Keys, Reader, Scheme};
use sente_kernel::{Vec2, error};

use crate::bridge::{Call, Result, Value, atom};
use crate::host::{Api, Host, Moment, describe, text};

/// Virtual input from a frame hook, which waits for the next frame as real input does.
#[derive(Default)]
struct Queued(Vec<Event>);

pub(super) fn install(api: &mut Api) -> Result<()> {
    api.functions(
        "input",
        &[
            ("down", |host, call| test(host, &call[0], |input, _, keys| input.is_down(keys))),
            ("pressed", |host, call| test(host, &call[0], Input::was_pressed)),
            ("released", |host, call| test(host, &call[0], Input::was_released)),
            ("axis", axis),
            ("vec", |host, call| Value::point(host.world.core.input.direction(scheme(&call[0])?))),
            ("mouse", |host, _| Value::point(mouse_px(host))),
            ("mouseWorld", |host, _| Value::point(host.view().to_world(mouse_px(host)))),
            ("mouseDelta", |host, _| Value::point(changes(host).mouse_delta)),
            ("wheel", |host, _| Value::point(changes(host).wheel)),
            ("text", |host, _| Value::string(&changes(host).text)),
            ("hold", hold),
            ("moveMouse", move_mouse),
        ],
    )?;
    api.internal(&[("bind", bind)])?;
    api.at(Moment::FrameStart, feed_queued);
    api.at(Moment::BeforeUpdate, announce);
    api.script("input.js", include_str!("../../js/input.js"));
    Ok(())
}

fn changes(host: &Host) -> &Changes {
    host.world.core.input.changes(host.reader)
}

fn mouse_px(host: &Host) -> Vec2 {
    host.world.core.input.mouse_px().unwrap_or_default()
}

fn scheme(name: &Value) -> Result<Scheme> {
    match name.as_text().as_deref() {
        None if name.is_nullish() => Ok(Scheme::Wasd),
        Some("wasd") => Ok(Scheme::Wasd),
        Some("arrows") => Ok(Scheme::Arrows),
        Some("both") => Ok(Scheme::Both),
        _ => Err(error!(BadArgument, "the scheme must be 'wasd', 'arrows' or 'both', not {}", describe(name)).into()),
    }
}

impl Host {
    /// The keys of a name or an array of names. An unknown name gives a warning and no keys.
    pub(crate) fn keys(&mut self, names: &Value) -> Result<Keys> {
        self.keys_by(names, |input, name| input.keys(name))
    }

    fn keys_by(&mut self, names: &Value, look_up: fn(&Input, &str) -> Option<Keys>) -> Result<Keys> {
        let keys_of = |host: &mut Self, name: &Value| {
            let name = text(name, "a key or action")?;
            let keys = look_up(&host.world.core.input, &name);
            // Games list pad buttons beside keys. With no pad they are simply never down.
            if keys.is_none() && !name.starts_with("gamepad.") {
                host.warn(error!(UnknownName, "'{name}' is neither a key nor a bound action"));
            }
            Ok(keys.unwrap_or_default())
        };
        if !names.is_array() {
            return keys_of(self, names);
        }
        (0..self.len_of(names)?).try_fold(Keys::default(), |keys, index| {
            let name = self.get_by(names, index.into())?;
            Ok(keys | keys_of(self, &name)?)
        })
    }
}

fn test(host: &mut Host, names: &Value, test: fn(&Input, Reader, Keys) -> bool) -> Result {
    let keys = host.keys(names)?;
    Ok(test(&host.world.core.input, host.reader, keys).into())
}

fn axis(host: &mut Host, call: &Call) -> Result {
    let (negative, positive) = (host.keys(&call[0])?, host.keys(&call[1])?);
    Ok(host.world.core.input.axis(negative, positive).into())
}

/// The names are always of keys, so an action can be bound to the key whose name it shares.
fn bind(host: &mut Host, call: &Call) -> Result {
    let physical = |_: &Input, name: &str| Some(Keys::named(name)).filter(|&keys| keys != Keys::default());
    let keys = if call[1].is_nullish() { None } else { Some(host.keys_by(&call[1], physical)?) };
    host.world.core.input.bind(&text(&call[0], "the action")?, keys);
    Ok(Value::UNDEFINED)
}

fn feed(host: &mut Host, event: Event) {
    match host.reader {
        Reader::Tick => host.world.core.input.feed(event),
        Reader::Frame => host.state::<Queued>().0.push(event),
    }
}

fn hold(host: &mut Host, call: &Call) -> Result {
    if let Some(key) = host.keys(&call[0])?.iter().next() {
        feed(host, Event::Key { key, is_down: call[1].is_truthy_or(true) });
    }
    call.chain()
}

fn move_mouse(host: &mut Host, call: &Call) -> Result {
    let to = host.xy(call)?;
    feed(host, Event::MouseMove(to));
    call.chain()
}

fn feed_queued(host: &mut Host) -> Result<()> {
    let mut queued = std::mem::take(&mut host.state::<Queued>().0);
    queued.drain(..).for_each(|event| host.world.core.input.feed(event));
    host.state::<Queued>().0 = queued;
    Ok(())
}

fn key_payload(host: &Host, key: Key, is_down: bool) -> Result<(&'static str, Value)> {
    let (input, pressed) = (&host.world.core.input, (atom!("pressed"), is_down.into()));
    if let Some(button) = key.mouse_button() {
        let (x, y) = mouse_px(host).into();
        let fields =
            [(atom!("button"), Value::string(button)?), (atom!("x"), x.into()), (atom!("y"), y.into()), pressed];
        return Ok(("mouse", Value::object(fields)?));
    }
    let is_held = |name| input.is_down(Keys::named(name)).into();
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

/// For `$.input.on`.
fn announce(host: &mut Host) -> Result<()> {
    for index in 0..host.world.core.input.events().len() {
        let (name, payload) = match host.world.core.input.events()[index] {
            Event::Key { key, is_down } => key_payload(host, key, is_down)?,
            Event::Wheel(lines) => ("wheel", Value::point(lines)?),
            _ => continue,
        };
        host.call_internal(atom!("announceInput"), &[Value::string(name)?, payload])?;
    }
    Ok(())
}

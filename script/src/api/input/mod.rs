//! `$.input`: actions, contexts, devices and virtual input.

mod devices;
mod events;
mod reading;

use sente_kernel::clock::{ticks_from_ms, whole_ticks};
use sente_kernel::input::{Changes, Claim, ContextId, Event, Keys, Reader};
use sente_kernel::{Vec2, error};

use crate::bridge::{Call, Result, Value, atom};
use crate::host::{Api, Host, Moment, coordinate, coordinate_or, number, text};

const MAX_CONTEXTS: usize = 256;

/// Virtual input from a frame hook, which waits for the next frame as real input does.
#[derive(Default)]
struct Queued(Vec<Event>);

/// Whether a rebinding waits for a key.
#[derive(Default)]
struct IsCapturing(bool);

pub(super) fn install(api: &mut Api) -> Result<()> {
    api.functions(
        "input",
        &[
            ("mouse", |host, _| Value::point(mouse_px(host))),
            ("mouseWorld", |host, _| Value::point(host.world_under(mouse_px(host)))),
            ("mouseDelta", |host, _| Value::point(changes(host).mouse_delta)),
            ("wheel", |host, _| Value::point(changes(host).wheel)),
            ("text", |host, _| Value::string(&changes(host).text)),
            ("hold", hold),
            ("moveMouse", move_mouse),
            ("contexts", |host, _| Value::array(host.world.core.input.context_names().map(Value::string))),
            ("deadzone", deadzone),
            ("threshold", threshold),
            ("repeat", repeat),
        ],
    )?;
    api.internal(&[
        ("bindAction", bind),
        ("unbindAction", unbind),
        ("openContext", open_context),
        ("closeContext", close_context),
        ("takeCaptured", take_captured),
        ("describeKey", describe_key),
        ("sharesKey", |_, call| Ok(named(&call[0])?.intersects(named(&call[1])?).into())),
    ])?;
    reading::install(api)?;
    devices::install(api)?;
    api.at(Moment::FrameStart, feed_queued);
    api.at(Moment::BeforeBeatJobs, step);
    api.at(Moment::BeforeUpdate, events::announce);
    api.script("input.js", include_str!("../../../js/input.js"));
    api.script("input-bindings.js", include_str!("../../../js/input-bindings.js"));
    api.script("input-devices.js", include_str!("../../../js/input-devices.js"));
    Ok(())
}

impl Host {
    /// At once on the tick, and otherwise in the next frame.
    pub(crate) fn feed_input(&mut self, event: Event) {
        match self.reader {
            Reader::Tick => self.world.core.input.feed(event),
            Reader::Frame => self.state::<Queued>().0.push(event),
        }
    }
}

fn changes(host: &Host) -> &Changes {
    host.world.core.input.changes(host.reader)
}

fn mouse_px(host: &Host) -> Vec2 {
    host.world.core.input.mouse_px().unwrap_or_default()
}

fn named(name: &Value) -> Result<Keys> {
    Ok(Keys::named(&text(name, "a key")?))
}

/// The names are always of keys, so an action can be bound to the key whose name it shares.
fn bind(host: &mut Host, call: &Call) -> Result {
    let (action, context) = (text(&call[0], "the action")?, text(&call[2], "the context")?);
    let mut keys = Keys::NONE;
    for name in host.items(&call[1])? {
        if named(&name)?.is_empty() {
            host.warn(error!(UnknownName, "there is no key called '{}'", &*text(&name, "a key")?));
        }
        keys |= named(&name)?;
    }
    host.world.core.input.bind(&action, keys, &context);
    Ok(Value::UNDEFINED)
}

fn unbind(host: &mut Host, call: &Call) -> Result {
    host.world.core.input.unbind(&text(&call[0], "the action")?);
    Ok(Value::UNDEFINED)
}

fn context_id(id: &Value) -> Result<ContextId> {
    Ok(ContextId(number(id, "the context")? as u32))
}

fn open_context(host: &mut Host, call: &Call) -> Result {
    let (name, priority) = (text(&call[0], "the context's name")?, number(&call[1], "the priority")?);
    let claim = host.parse(&call[2], "the claim")?;
    if host.world.core.input.context_names().count() > MAX_CONTEXTS {
        return Err(
            error!(Limit, "more than {MAX_CONTEXTS} input contexts are open; release those that are over").into()
        );
    }
    host.state::<IsCapturing>().0 |= claim == Claim::Capture;
    Ok(host.world.core.input.open_context(&name, priority, claim).0.into())
}

fn close_context(host: &mut Host, call: &Call) -> Result {
    host.world.core.input.close_context(context_id(&call[0])?);
    Ok(Value::UNDEFINED)
}

fn take_captured(host: &mut Host, call: &Call) -> Result {
    Value::array(host.world.core.input.take_captured(context_id(&call[0])?).iter().map(|key| match key.on_pad() {
        Some((slot, _)) => Value::string(&format!("gamepad{slot}.{}", key.name())),
        None => Value::string(key.name()),
    }))
}

/// Null for an unknown name.
fn describe_key(_: &mut Host, call: &Call) -> Result {
    let Some(key) = named(&call[0])?.iter().next() else { return Ok(Value::NULL) };
    let device = if key.on_pad().is_some() { "gamepad" } else { "keyboard" };
    Value::object([(atom!("device"), Value::string(device)?), (atom!("name"), Value::string(key.name())?)])
}

fn share(value: &Value, what: &str) -> Result<f32> {
    match coordinate(value, what)? {
        share @ 0.0..=1.0 => Ok(share),
        share => Err(error!(BadNumber, "{what} must be from 0 to 1, not {share}").into()),
    }
}

fn deadzone(host: &mut Host, call: &Call) -> Result {
    let mut tuning = host.world.core.input.tuning();
    if call.args.is_empty() {
        return Ok(tuning.deadzone.into());
    }
    tuning.deadzone = share(&call[0], "the dead zone")?;
    host.world.core.input.tune(tuning);
    call.chain()
}

fn threshold(host: &mut Host, call: &Call) -> Result {
    let mut tuning = host.world.core.input.tuning();
    if call.args.is_empty() {
        return Ok(tuning.threshold.into());
    }
    tuning.threshold = share(&call[0], "the threshold")?;
    if !call[1].is_nullish() {
        tuning.hysteresis = share(&call[1], "the hysteresis")?;
    }
    host.world.core.input.tune(tuning);
    call.chain()
}

fn repeat(host: &mut Host, call: &Call) -> Result {
    let beats = |ms: f32| whole_ticks(ticks_from_ms(ms.into())).max(1) as u32;
    let mut tuning = host.world.core.input.tuning();
    tuning.repeat_delay_beats = beats(coordinate_or(&call[0], "the delay", 400.0)?);
    tuning.repeat_every_beats = beats(coordinate_or(&call[1], "the interval", 100.0)?);
    host.world.core.input.tune(tuning);
    call.chain()
}

fn hold(host: &mut Host, call: &Call) -> Result {
    if let Some(key) = (host.keys(&call[0])? - Keys::TOUCH).iter().next() {
        host.feed_input(Event::Key { key, is_down: call[1].is_truthy_or(true) });
    }
    call.chain()
}

fn move_mouse(host: &mut Host, call: &Call) -> Result {
    let to = host.xy(call)?;
    host.feed_input(Event::MouseMove(to));
    call.chain()
}

fn feed_queued(host: &mut Host) -> Result<()> {
    let mut queued = std::mem::take(&mut host.state::<Queued>().0);
    queued.drain(..).for_each(|event| host.world.core.input.feed(event));
    host.state::<Queued>().0 = queued;
    Ok(())
}

fn step(host: &mut Host) -> Result<()> {
    host.world.core.input.step_repeats();
    if std::mem::take(&mut host.state::<IsCapturing>().0) {
        let goes_on = host.call_internal(atom!("stepCapture"), &[])?.is_truthy();
        host.state::<IsCapturing>().0 |= goes_on;
    }
    Ok(())
}

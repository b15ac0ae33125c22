//! Frame hooks, the console, diagnostics, and what the game may know of its run.

use sente_kernel::{Code, Error};

use crate::bridge::{Call, Result, Value, atom};
use crate::host::{Api, Hook, Host, Stream, text};

pub(super) fn install(api: &mut Api) -> Result<()> {
    api.functions(
        "",
        &[
            ("ready", |host, call| add(host, call, Hook::Ready)),
            ("update", |host, call| add(host, call, Hook::Update)),
            ("render", |host, call| add(host, call, Hook::Render)),
            ("exit", |host, call| add(host, call, Hook::Exit)),
            ("quit", quit),
        ],
    )?;
    api.functions("diag", &[("list", |host, _| host.value_from(&host.diagnostics.entries().to_vec()))])?;
    api.functions("diag", &[("dropped", |host, _| Ok(host.diagnostics.n_dropped().into())), ("heap", heap)])?;
    api.internal(&[("print", print), ("warn", warn), ("run", run)])?;

    let launch = &api.host.launch;
    let start_scene = launch.start_scene.as_deref().map_or(Ok(Value::NULL), Value::string)?;
    let agent = Value::object([(atom!("headless"), launch.is_headless.into()), (atom!("seed"), launch.seed.into())])?;
    let dollar = api.namespace("")?;
    dollar.define(atom!("startScene"), start_scene)?;
    dollar.define(atom!("agent"), agent)?;
    api.script("console.js", include_str!("../../js/console.js"));
    api.script("dollar.js", include_str!("../../js/dollar.js"));
    Ok(())
}

fn add(host: &mut Host, call: &Call, hook: Hook) -> Result {
    host.add_owned_hook(hook, &call[0], &call[1])?;
    Ok(host.registry.dollar.clone())
}

fn heap(host: &mut Host, _: &Call) -> Result {
    Value::object([(atom!("size"), host.context.heap_bytes().into()), (atom!("live"), host.live_heap_bytes().into())])
}

fn quit(host: &mut Host, _: &Call) -> Result {
    host.wants_to_quit = true;
    Ok(Value::UNDEFINED)
}

fn print(host: &mut Host, call: &Call) -> Result {
    (host.launch.print)(if call[1].is_truthy() { Stream::Err } else { Stream::Out }, &text(&call[0], "the line")?);
    Ok(Value::UNDEFINED)
}

fn warn(host: &mut Host, call: &Call) -> Result {
    let code = Code::from_name(&text(&call[0], "the code")?).unwrap_or(Code::BadArgument);
    host.warn(Error::new(code, &*text(&call[1], "the message")?));
    Ok(Value::UNDEFINED)
}

/// Calls a function of the game's as a callback: what it throws is logged.
fn run(host: &mut Host, call: &Call) -> Result {
    Ok(host.run(&call[0], &Value::UNDEFINED, call.args.get(1..).unwrap_or_default()).unwrap_or_default())
}

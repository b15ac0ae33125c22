//! What `$.test`, `$.agent` and `$.debug` need of native code.

use sente_profiling::Counts;

use crate::bridge::{Call, Result, Value, atom};
use crate::host::{Api, Driver, Host};

pub(super) fn install(api: &mut Api) -> Result<()> {
    api.functions("test", &[("hash", hash), ("heap", heap)])?;
    api.internal(&[("watchSteps", watch_steps), ("tell", tell), ("explain", explain), ("load", load)])?;
    api.namespace("agent")?.define(atom!("active"), api.host.launch.is_agent.into())?;
    api.script("test-checks.js", include_str!("../../js/test-checks.js"));
    api.script("test-waits.js", include_str!("../../js/test-waits.js"));
    api.script("test-cases.js", include_str!("../../js/test-cases.js"));
    api.script("agent.js", include_str!("../../js/agent.js"));
    api.script("debug.js", include_str!("../../js/debug.js"));
    Ok(())
}

fn hash(host: &mut Host, _: &Call) -> Result {
    Value::string(&format!("{:016x}", sente_persist::state_hash(&host.world.state())))
}

fn heap(host: &mut Host, _: &Call) -> Result {
    host.context.collect_garbage();
    Ok(host.context.heap_bytes().into())
}

fn load(host: &mut Host, _: &Call) -> Result {
    let &mut Driver { counts, cpu_ns, .. } = host.state();
    let (nodes, bodies) = (host.world.core.nodes.slots.n_live(), host.world.physics.n_bodies());
    let load = host.value_from(&Counts { nodes, bodies, ..counts })?;
    load.define(atom!("frame_ms"), (cpu_ns as f64 / 1e6).into())?;
    Ok(load)
}

fn watch_steps(host: &mut Host, call: &Call) -> Result {
    host.state::<Driver>().watcher = call[0].clone();
    Ok(Value::UNDEFINED)
}

fn tell(host: &mut Host, call: &Call) -> Result {
    let message = host.json_from(&call[0], "the message")?;
    host.state::<Driver>().messages.push(message);
    Ok(Value::UNDEFINED)
}

/// What a function throws, as the log would show it.
fn explain(host: &mut Host, call: &Call) -> Result {
    match host.call(&call[0], &Value::UNDEFINED, &[]) {
        Ok(_) => Ok(Value::NULL),
        Err(throw) => Value::string(&host.explain(throw).to_string()),
    }
}

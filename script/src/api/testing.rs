//! What `$.test` and the agent protocol need of native code.

use crate::bridge::{Call, Result, Value};
use crate::host::{Api, Driver, Host};

pub(super) fn install(api: &mut Api) -> Result<()> {
    api.functions("test", &[("hash", hash), ("heap", heap)])?;
    api.internal(&[("watchSteps", watch_steps), ("tell", tell), ("explain", explain)])?;
    api.script("test-checks.js", include_str!("../../js/test-checks.js"));
    api.script("test-waits.js", include_str!("../../js/test-waits.js"));
    api.script("test-cases.js", include_str!("../../js/test-cases.js"));
    Ok(())
}

fn hash(host: &mut Host, _: &Call) -> Result {
    Value::string(&format!("{:016x}", sente_persist::state_hash(&host.world.state())))
}

fn heap(host: &mut Host, _: &Call) -> Result {
    host.context.collect_garbage();
    Ok(host.context.heap_bytes().into())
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

//! The native half of `$.pool`: parking a node and bringing it back.

use crate::bridge::{Call, Result, Value};
use crate::host::{Api, Host};

pub(super) fn install(api: &mut Api) -> Result<()> {
    api.internal(&[
        ("park", park),
        ("revive", revive),
        ("deliveringTick", |host, _| Ok(if host.is_delivering { host.world.core.clock.tick() } else { 0 }.into())),
        ("removalCount", |host, _| Ok(host.objects.n_removals.into())),
    ])?;
    api.script("pool.js", include_str!("../../js/pool.js"));
    Ok(())
}

fn park(host: &mut Host, call: &Call) -> Result {
    if let Some(row) = call[0].as_node().and_then(|id| host.world.core.nodes.slots.live_row(id)) {
        host.park(row)?;
    }
    Ok(Value::UNDEFINED)
}

fn revive(host: &mut Host, call: &Call) -> Result {
    let row = host.target_row(&call[0])?;
    host.revive(row, &call[1])?;
    host.wrap(row)
}

//! The native half of `$.pool`: parking a node and bringing it back.

use crate::bridge::{Call, Result, Value};
use crate::host::{Api, Host};

pub(super) fn install(api: &mut Api) -> Result<()> {
    api.internal(&[
        ("park", park),
        ("revive", revive),
        ("deliveringTick", |host, _| Ok(if host.is_delivering { host.world.core.clock.tick() } else { 0 }.into())),
        ("markPooled", mark_pooled),
        ("takeRemovedFromPools", take_removed),
    ])?;
    api.script("pool.js", include_str!("../../js/pool.js"));
    Ok(())
}

impl Host {
    /// Ends a node's stay, unless it has ended: it goes back to its pool if it has one.
    pub(super) fn release_or_remove(&mut self, node: sente_kernel::nodes::Owner) -> Result<()> {
        if self.world.core.nodes.slots.holds(node) {
            let raw = self.raw_node(self.world.core.nodes.slots.id(node.row))?;
            let is_released = self.call_internal(crate::bridge::atom!("releaseIfPooled"), &[raw])?.is_truthy();
            if !is_released && self.world.core.nodes.slots.holds(node) {
                self.remove(node.row)?;
            }
        }
        Ok(())
    }
}

fn mark_pooled(host: &mut Host, call: &Call) -> Result {
    let row = host.target_row(&call[0])?;
    host.objects.of(row).is_pooled = true;
    Ok(Value::UNDEFINED)
}

/// Undefined if there are none.
fn take_removed(host: &mut Host, _: &Call) -> Result {
    let removed = &mut host.objects.removed_from_pools;
    if removed.is_empty() { Ok(Value::UNDEFINED) } else { Value::array(removed.drain(..).map(Ok)) }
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

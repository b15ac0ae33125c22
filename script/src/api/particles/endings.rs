//! What happens when an emitter has finished, or its parent is removed.

use sente_kernel::Row;
use sente_kernel::nodes::{End, Keep};

use crate::bridge::{Result, Value};
use crate::host::{Event, Host};

pub(super) fn announce(host: &mut Host) -> Result<()> {
    let mut index = 0;
    while let Some(&node) = host.world.stage.particles.finished.get(index) {
        index += 1;
        if host.world.core.nodes.slots.holds(node) {
            host.emit(Event::on(node.row, "finished"), |_| Value::object([]))?;
        }
        // A handler may have started it again.
        let emitter = host.world.stage.particles.get(node.row);
        if emitter.is_some_and(|emitter| emitter.schedule().removes_itself && emitter.is_idle()) {
            host.release_or_remove(node)?;
        }
    }
    host.world.stage.particles.finished.clear();
    Ok(())
}

impl Host {
    /// Call before the descendants of `root` are removed. Those emitters that are to finish leave the tree.
    #[inline]
    pub(crate) fn spare_emitters_under(&mut self, root: Row) {
        let (nodes, particles) = (&mut self.world.core.nodes, &mut self.world.stage.particles);
        if nodes.tree.first_child(root).is_none() {
            return;
        }
        let outlives = |&row: &Row| particles.get(row).is_some_and(|emitter| emitter.schedule().outlives_parent);
        let spared: smallvec::SmallVec<[Row; 8]> = nodes.tree.subtree(root).skip(1).filter(outlives).collect();
        for row in spared {
            nodes.set_parent(row, None, End::Last, Keep::World).expect("leaving the tree is never refused");
            particles.get_mut(row).into_iter().for_each(|emitter| emitter.wind_down());
        }
    }
}

//! Making, removing, parking and freeing nodes, across every store that knows of them.

use sente_kernel::events::Channel;
use sente_kernel::nodes::Life;
use sente_kernel::{Row, error};

use super::{Event, Host, Tag};
use crate::bridge::{Result, Value, atom};

#[derive(Default)]
pub(super) struct Lifecycle {
    /// How many of the removed nodes the last contact pass knew to be gone.
    n_removed_before_pass: usize,
    /// No contact pass has seen a newer node.
    last_uid_in_pass: u64,
    due: Vec<Row>,
}

impl Host {
    /// An unknown tag is a plain one.
    pub(crate) fn tag_named(&self, name: &str) -> &Tag {
        self.registry.tags.get(name).unwrap_or(&Tag::PLAIN)
    }

    /// Makes a node, as `$('<name>', attributes)` does. If an attribute is refused, no node is left behind.
    pub(crate) fn create(&mut self, name: &str, attributes: &Value) -> Result<Row> {
        if name.starts_with("ui.") {
            return Err(error!(Unsupported, "<{name}> is not in this version of Sente").into());
        }
        if !(attributes.is_nullish() || attributes.is_object()) {
            return Err(error!(BadArgument, "attributes must be an object, not {}", super::describe(attributes)).into());
        }
        if !self.registry.tags.contains_key(name) && self.registry.renderers.iter().all(|(tag, _)| **tag != *name) {
            self.warn(error!(UnknownName, "<{name}> is not a known tag, so this is a plain node"));
        }
        let (tag, nodes) = (*self.tag_named(name), &mut self.world.core.nodes);
        let symbol = nodes.names.symbols.intern(name)?;
        let row = nodes.spawn(&tag.blueprint(symbol))?;
        self.in_scope_of(attributes, |host| host.set_up(row, &tag, attributes)).inspect_err(|_| self.take_out(row))?;
        Ok(row)
    }

    fn set_up(&mut self, row: Row, tag: &Tag, attributes: &Value) -> Result<()> {
        self.objects.begin_stay(row, self.world.core.clock.tick());
        self.adopt(row);
        tag.create.map_or(Ok(()), |create| create(self, row, attributes))?;
        self.for_entries(attributes, |host, key, value| match key.as_text() {
            Some(name) if !tag.own_keys.contains(&&*name) => host.set_common_attribute(row, &name, key, &value),
            _ => Ok(()),
        })
    }

    fn take_out(&mut self, root: Row) {
        let first = self.world.core.nodes.slots.removed().len();
        self.world.core.nodes.remove(root);
        for &row in &self.world.core.nodes.slots.removed()[first..] {
            self.world.physics.remove_node(row);
            self.world.action.remove_node(row);
            self.objects.note_removal(row, self.callbacks.run_id);
        }
    }

    /// Removes the node and its descendants at once, then tells each. Gives how many there were.
    pub(crate) fn remove(&mut self, root: Row) -> Result<usize> {
        let first = self.world.core.nodes.slots.removed().len();
        self.spare_emitters_under(root);
        self.take_out(root);
        let end = self.world.core.nodes.slots.removed().len();
        for index in first..end {
            let row = self.world.core.nodes.slots.removed()[index];
            self.close_scope_of_node(row)?;
            self.emit(Event::on(row, "remove"), |host| Value::object([(atom!("self"), host.wrap(row)?)]))?;
        }
        Ok(end - first)
    }

    /// A template has no children, so they go.
    pub(crate) fn park(&mut self, row: Row) -> Result<()> {
        self.spare_emitters_under(row);
        self.world.core.nodes.park(row);
        self.world.physics.remove_node(row);
        self.world.action.remove_node(row);
        self.close_scope_of_node(row)?;
        while let Some(child) = self.world.core.nodes.tree.first_child(row).filter(|_| self.is_parked(row)) {
            self.remove(child)?;
        }
        Ok(())
    }

    fn is_parked(&self, row: Row) -> bool {
        self.world.core.nodes.slots.life(row) == Life::Parked
    }

    /// Brings a parked node back as if it were new, but for its handlers and its parent.
    pub(crate) fn revive(&mut self, row: Row, attributes: &Value) -> Result<()> {
        if !self.is_parked(row) {
            return Ok(());
        }
        let names = &self.world.core.nodes.names;
        let (tag, symbol) = (*self.tag_named(names.tag_name(row)), names.tag(row));
        self.forget(row);
        self.world.core.nodes.revive(row, &tag.blueprint(symbol));
        self.in_scope_of(attributes, |host| host.set_up(row, &tag, attributes)).inspect_err(|_| self.take_out(row))
    }

    fn forget(&mut self, row: Row) {
        self.world.forget(row);
        for index in 0..self.registry.node_hooks.len() {
            self.registry.node_hooks[index](self, row);
        }
    }

    /// Replaces the native state. What script held for a node, timer or tween stays if the new state has that same one.
    pub fn restore(&mut self, state: crate::State) {
        let slots = &self.world.core.nodes.slots;
        let strangers: Vec<Row> = slots.in_order().iter().copied().filter(|&row| !state.holds(slots, row)).collect();
        strangers.into_iter().for_each(|row| self.let_go(row));
        self.world.restore(state, |callback| self.callbacks.release(callback));
        self.lifecycle.n_removed_before_pass = 0;
        self.lifecycle.last_uid_in_pass = self.world.core.nodes.slots.last_uid();
    }

    fn let_go(&mut self, row: Row) {
        self.forget(row);
        self.subscriptions.drop_where(Channel::Node(row), None, |callback| {
            self.callbacks.release(callback);
            true
        });
        self.bury(row);
    }

    /// The tick's jobs are about to run.
    pub(super) fn note_contact_pass(&mut self) {
        let slots = &self.world.core.nodes.slots;
        (self.lifecycle.n_removed_before_pass, self.lifecycle.last_uid_in_pass) =
            (slots.removed().len(), slots.last_uid());
    }

    /// Frees the removed nodes that no event can still name: those that a contact pass has missed, or has never seen.
    pub(super) fn free_removed_nodes(&mut self) {
        let (slots, lifecycle) = (&self.world.core.nodes.slots, &mut self.lifecycle);
        let mut due = std::mem::take(&mut lifecycle.due);
        let (missed, later) = slots.removed().split_at(std::mem::take(&mut lifecycle.n_removed_before_pass));
        due.extend(missed);
        if self.world.core.clock.speed() == 0.0 {
            due.extend(later.iter().filter(|&&row| slots.uid(row) > lifecycle.last_uid_in_pass));
        }
        due.iter().for_each(|&row| self.let_go(row));
        self.world.core.nodes.free(&due);
        due.clear();
        self.lifecycle.due = due;
    }
}

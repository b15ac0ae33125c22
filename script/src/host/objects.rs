//! The JavaScript face of nodes: wrappers, raw nodes and their free attributes.
//!
//! A node's state has one home, the columns. These objects hold only ids, and are made on first use.

use sente_kernel::input::Reader;
use sente_kernel::nodes::{Life, Motion};
use sente_kernel::scopes::ScopeId;
use sente_kernel::{NodeId, Row, Symbol, error};

use super::{Host, describe};
use crate::bridge::{Call, Class, Result, Value, atom};

/// The nodes of a wrapper.
#[derive(Clone)]
pub(crate) enum Selection {
    One(NodeId),
    /// An object that holds them.
    Many(Value),
}

impl Selection {
    /// Of a wrapper or a raw node.
    #[inline]
    pub fn of(value: &Value) -> Option<Self> {
        value.as_node().map(Self::One).or_else(|| value.held_many().map(|_| Self::Many(value.clone())))
    }

    pub fn from_ids(ids: &[NodeId]) -> Result<Self> {
        if let [id] = ids { Ok(Self::One(*id)) } else { Value::holding_many(&Value::NULL, ids).map(Self::Many) }
    }

    /// Of the receiver of a method.
    #[inline]
    pub fn this(call: &Call) -> Result<Self> {
        Self::of(call.this).ok_or_else(|| error!(BadArgument, "called on {}, not on nodes", describe(call.this)).into())
    }
}

impl std::ops::Deref for Selection {
    type Target = [NodeId];

    #[inline]
    fn deref(&self) -> &[NodeId] {
        match self {
            Self::One(id) => std::slice::from_ref(id),
            Self::Many(holder) => holder.held_many().unwrap_or_default(),
        }
    }
}

#[derive(Default)]
pub(crate) struct NodeObjects {
    wrapper: Value,
    raw: Value,
    /// `undefined` until the first write.
    pub attrs: Value,
    pub data: Value,

    pub is_pooled: bool,
    /// What `n_stays` became when it was made, or last came out of a pool.
    pub stay: u64,
    /// The ambient scope when that happened.
    pub(super) made_in: ScopeId,
    pub(super) owner: ScopeId,
    /// The scope that it closes, if it has one.
    pub(super) own_scope: ScopeId,
    /// The run of the callback that removed it.
    pub(super) removed_by: u64,
    /// The generation, uid and tag of the row's last tenant, for naming it in an error.
    grave: (u32, u64, Symbol),
}

#[derive(Default)]
pub(crate) struct Objects {
    by_row: Vec<NodeObjects>,
    /// The low bits of the tick in which each stay began. They are apart, since moving a crowd reads them all.
    born_ticks: Vec<u32>,
    empty: Value,
    /// The raw nodes of pools that were removed, until script asks for them.
    pub removed_from_pools: Vec<Value>,
    pub n_stays: u64,
}

impl Objects {
    #[inline]
    pub fn of(&mut self, row: Row) -> &mut NodeObjects {
        if self.by_row.len() <= row.index() {
            self.by_row.resize_with(row.index() + 1, NodeObjects::default);
        }
        &mut self.by_row[row.index()]
    }

    pub(super) fn note_removal(&mut self, row: Row, run_id: u64) {
        let objects = self.of(row);
        objects.removed_by = run_id;
        let raw = objects.is_pooled.then(|| objects.raw.clone());
        self.removed_from_pools.extend(raw);
    }

    /// The scope that removes the node.
    pub fn owner(&self, row: Row) -> ScopeId {
        self.by_row.get(row.index()).map_or(ScopeId::GAME, |objects| objects.owner)
    }

    pub(super) fn begin_stay(&mut self, row: Row, tick: u64) {
        self.n_stays += 1;
        self.of(row).stay = self.n_stays;
        let objects = self.of(row);
        (objects.attrs, objects.data) = (Value::UNDEFINED, Value::UNDEFINED);
        self.born_ticks.resize(self.by_row.len(), 0);
        self.born_ticks[row.index()] = tick as u32;
    }

    /// What [`Host::motion`] gives, for a loop that holds the world.
    #[inline]
    pub fn motions(&self, reader: Reader, tick: u64) -> impl Fn(Row) -> Motion + Copy {
        let (born_ticks, is_tick) = (self.born_ticks.as_slice(), reader == Reader::Tick);
        move |row| match is_tick && born_ticks.get(row.index()) != Some(&(tick as u32)) {
            true => Motion::Glide,
            false => Motion::Teleport,
        }
    }
}

fn cached(slot: &mut Value, make: impl FnOnce() -> Result) -> Result {
    if slot.is_undefined() {
        *slot = make()?;
    }
    Ok(slot.clone())
}

impl Host {
    /// The wrapper of one node. It is the same object every time, so this allocates nothing after the first.
    #[inline]
    pub(crate) fn wrap(&mut self, row: Row) -> Result {
        let id = self.world.core.nodes.slots.id(row);
        cached(&mut self.objects.of(row).wrapper, || {
            Value::holding_one(Class::One, &self.registry.wrapper_prototype, id)
        })
    }

    /// None gives the empty wrapper.
    pub(crate) fn wrap_some(&mut self, row: Option<Row>) -> Result {
        match row {
            Some(row) => self.wrap(row),
            None => cached(&mut self.objects.empty, || Value::holding_many(&self.registry.wrapper_prototype, &[])),
        }
    }

    pub(crate) fn wrap_all(&mut self, ids: &[NodeId]) -> Result {
        match *ids {
            [] => self.wrap_some(None),
            [id] if self.world.core.nodes.slots.row(id).is_some() => self.wrap(id.row),
            _ => Self::new_wrapper(&self.registry.wrapper_prototype, ids),
        }
    }

    pub(crate) fn new_wrapper(prototype: &Value, ids: &[NodeId]) -> Result {
        match *ids {
            [id] => Value::holding_one(Class::One, prototype, id),
            _ => Value::holding_many(prototype, ids),
        }
    }

    pub(crate) fn raw_node(&mut self, id: NodeId) -> Result {
        let make = || Value::holding_one(Class::Node, &self.registry.node_prototype, id);
        match self.world.core.nodes.slots.row(id) {
            Some(row) => cached(&mut self.objects.of(row).raw, make),
            None => make(),
        }
    }

    /// `node.attrs`
    pub(crate) fn attrs(&mut self, row: Row) -> Result {
        cached(&mut self.objects.of(row).attrs, || Value::object([]))
    }

    pub(crate) fn data(&mut self, row: Row) -> Result {
        cached(&mut self.objects.of(row).data, || Value::object_of(&Value::NULL, []))
    }

    /// A field that the game put on the raw node itself.
    pub(crate) fn own_field(&mut self, row: Row, key: Value) -> Result {
        let raw = self.objects.of(row).raw.clone();
        self.get_by(&raw, key)
    }

    /// How a change of pose should show. Only a tick leaves a pose to glide from, and a new node has none.
    #[inline]
    pub(crate) fn motion(&mut self, row: Row) -> Motion {
        self.objects.motions(self.reader, self.world.core.clock.tick())(row)
    }

    /// The body of a setter: runs `write` on each live node, and gives `this`.
    ///
    /// If none is left that is an error, unless another callback removed it just now, which this one could not know.
    #[inline]
    pub(crate) fn write_each(&mut self, call: &Call, mut write: impl FnMut(&mut Self, Row) -> Result<()>) -> Result {
        let selection = Selection::this(call)?;
        let mut has_written = false;
        for &id in selection.iter() {
            if let Some(row) = self.world.core.nodes.slots.live_row(id) {
                write(self, row)?;
                has_written = true;
            }
        }
        if !has_written {
            self.complain_of_write(&selection);
        }
        call.chain()
    }

    #[cold]
    fn complain_of_write(&mut self, selection: &[NodeId]) {
        let (slots, objects, run_id) = (&self.world.core.nodes.slots, &mut self.objects, self.callbacks.run_id);
        let mut is_excused = |row| slots.life(row) == Life::Parked || objects.of(row).removed_by != run_id;
        if !selection.iter().any(|&id| slots.row(id).is_some_and(&mut is_excused)) {
            self.report_stale(selection);
        }
    }

    /// The row that a getter reads: the first that is not freed. If all are, that is an error, and gives None.
    #[inline]
    pub(crate) fn first(&mut self, call: &Call) -> Result<Option<Row>> {
        let selection = Selection::this(call)?;
        let row = self.first_quietly(&selection);
        if row.is_none() {
            self.report_stale(&selection);
        }
        Ok(row)
    }

    /// For the getters that tell whether a node is still there.
    #[inline]
    pub(crate) fn first_quietly(&self, selection: &[NodeId]) -> Option<Row> {
        selection.iter().find_map(|&id| self.world.core.nodes.slots.row(id))
    }

    /// The body of a getter: `read` on the first node, or `T`'s default on an empty wrapper.
    #[inline]
    pub(crate) fn read_first<T: Default>(&mut self, call: &Call, read: impl FnOnce(&mut Self, Row) -> T) -> Result<T> {
        Ok(self.first(call)?.map(|row| read(self, row)).unwrap_or_default())
    }

    #[cold]
    fn report_stale(&mut self, selection: &[NodeId]) {
        if let Some(&id) = selection.first() {
            let error = self.stale_error(id);
            self.report(error);
        }
    }

    pub(crate) fn stale_error(&mut self, id: NodeId) -> sente_kernel::Error {
        let nodes = &self.world.core.nodes;
        let known = match (nodes.slots.row(id), self.objects.of(id.row).grave) {
            (Some(row), _) => Some((nodes.slots.uid(row), nodes.names.tag(row))),
            (None, (generation, uid, tag)) => (generation == id.generation).then_some((uid, tag)),
        };
        let name = |(uid, tag)| format!("<{}> with uid {uid}", nodes.names.symbols.name(tag));
        let name = known.map_or_else(|| "this node".to_owned(), name);
        error!(StaleNode, "{name} was removed; check .exists() before you use it")
    }

    /// Lets go of a row's objects. A raw node that the game still holds keeps what identified it.
    pub(super) fn bury(&mut self, row: Row) {
        let nodes = &self.world.core.nodes;
        let grave = (nodes.slots.id(row).generation, nodes.slots.uid(row), nodes.names.tag(row));
        let NodeObjects { raw, attrs, .. } =
            std::mem::replace(self.objects.of(row), NodeObjects { grave, ..NodeObjects::default() });
        let engrave = || {
            raw.define(atom!("uid"), grave.1.into())?;
            raw.define(atom!("tag"), Value::string(nodes.names.tag_name(row))?)?;
            raw.define(atom!("id"), nodes.names.id(row).map_or(Ok(Value::NULL), Value::string)?)?;
            raw.define(atom!("attrs"), if attrs.is_undefined() { Value::object([])? } else { attrs })
        };
        // It fails only if the game froze the node.
        if raw.is_object() && engrave().is_err() {
            self.take_exception();
        }
    }
}

//! Who owns what. A scope lists the nodes, callbacks and inner scopes that end when it closes.
//!
//! Ids are never reused, so an id that is not in the table is a closed scope. Like subscriptions, scopes belong to the
//! running script and are not in a snapshot.

use rustc_hash::FxHashMap;

use crate::events::Callback;
use crate::limits::{MAX_DEPTH, MAX_SCOPES};
use crate::{NodeId, Result, error};

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct ScopeId(pub u64);

impl ScopeId {
    /// Lasts as long as the game, so it lists nothing.
    pub const GAME: Self = Self(0);
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Claim {
    Everything,
    /// Leaves its nodes to the scope around it, as a pattern leaves its shots.
    AllButNodes,
    /// What a scene switch has always ended. Global handlers, machines and flows outlast it.
    Transient,
}

/// A list whose entries may end on their own. It is pruned whenever it has doubled, so it stays within twice the live ones.
pub struct Holdings<T> {
    items: Vec<T>,
    prune_at_len: usize,
}

impl<T> Default for Holdings<T> {
    fn default() -> Self {
        Self { items: Vec::new(), prune_at_len: 0 }
    }
}

impl<T: Copy> Holdings<T> {
    pub fn add(&mut self, item: T, mut is_held: impl FnMut(T) -> bool) {
        if self.items.len() >= self.prune_at_len {
            self.items.retain(|&item| is_held(item));
            self.prune_at_len = 2 * self.items.len() + 16;
        }
        self.items.push(item);
    }

    /// Oldest first.
    pub fn items(&self) -> &[T] {
        &self.items
    }

    pub fn take(&mut self) -> Vec<T> {
        std::mem::take(&mut self.items)
    }
}

pub struct Scope {
    pub parent: ScopeId,
    pub claim: Claim,
    pub is_closing: bool,
    depth: usize,
    pub inner: Holdings<ScopeId>,
    /// Each with the number of its stay, because a pool brings a node back under the same id.
    pub nodes: Holdings<(NodeId, u64)>,
    pub callbacks: Holdings<Callback>,
}

#[derive(Default)]
pub struct Scopes {
    table: FxHashMap<ScopeId, Scope>,
    last_id: u64,
}

impl Scopes {
    /// The parent must be open.
    pub fn open(&mut self, parent: ScopeId, claim: Claim) -> Result<ScopeId> {
        let depth = self.get(parent).map_or(1, |parent| parent.depth + 1);
        if depth > MAX_DEPTH || self.table.len() == MAX_SCOPES {
            return Err(error!(Limit, "more than {MAX_SCOPES} scopes, or {MAX_DEPTH} inside one another"));
        }
        self.last_id += 1;
        let id = ScopeId(self.last_id);
        let (inner, nodes, callbacks) = Default::default();
        self.table.insert(id, Scope { parent, claim, is_closing: false, depth, inner, nodes, callbacks });
        if let Some(mut siblings) = self.get_mut(parent).map(|parent| std::mem::take(&mut parent.inner)) {
            siblings.add(id, |sibling| self.table.contains_key(&sibling));
            self.table.entry(parent).and_modify(|parent| parent.inner = siblings);
        }
        Ok(id)
    }

    #[inline]
    pub fn get(&self, id: ScopeId) -> Option<&Scope> {
        if id == ScopeId::GAME { None } else { self.table.get(&id) }
    }

    #[inline]
    pub fn get_mut(&mut self, id: ScopeId) -> Option<&mut Scope> {
        if id == ScopeId::GAME { None } else { self.table.get_mut(&id) }
    }

    #[inline]
    pub fn is_open(&self, id: ScopeId) -> bool {
        id == ScopeId::GAME || self.get(id).is_some_and(|scope| !scope.is_closing)
    }

    /// Whether what it owns stays through a scene switch, because somebody else will close it.
    pub fn is_explicit(&self, id: ScopeId) -> bool {
        self.get(id).is_some_and(|scope| scope.claim != Claim::Transient)
    }

    /// The scope that owns a node made in this one.
    #[inline]
    pub fn owner_of_nodes(&self, mut id: ScopeId) -> ScopeId {
        while let Some(scope) = self.get(id).filter(|scope| scope.claim == Claim::AllButNodes) {
            id = scope.parent;
        }
        id
    }

    pub fn remove(&mut self, id: ScopeId) -> Option<Scope> {
        self.table.remove(&id)
    }

    pub fn len(&self) -> usize {
        self.table.len()
    }

    pub fn is_empty(&self) -> bool {
        self.table.is_empty()
    }
}

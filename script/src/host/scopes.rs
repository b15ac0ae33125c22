//! The ambient scope, which owns what script makes, and the closing of scopes.
//!
//! A callback runs in the scope that it was made in. Once that has closed, the current scene's stands in for it.

use sente_kernel::events::Callback;
use sente_kernel::scopes::{Claim, ScopeId};
use sente_kernel::{NodeId, Nodes, Row, error};

use super::{Host, Role, describe};
use crate::bridge::{Result, Value, atom};

pub(crate) const PERSISTENT_CLASS: &str = "scene-persistent";

fn is_persistent(nodes: &Nodes, row: Row) -> bool {
    std::iter::once(row).chain(nodes.tree.ancestors(row)).any(|row| nodes.names.has_class(row, PERSISTENT_CLASS))
}

impl Host {
    /// The scope that a scope object or id names. It must be open.
    pub(crate) fn open_scope(&mut self, scope: &Value) -> Result<ScopeId> {
        let id = if scope.is_object() { self.get(scope, atom!("scopeId"))? } else { scope.clone() };
        let id = id.as_f64().ok_or_else(|| error!(BadArgument, "expected a scope, not {}", describe(scope)))?;
        match ScopeId(id as u64) {
            id if self.callbacks.scopes.is_open(id) => Ok(id),
            _ => Err(error!(ClosedScope, "this scope has closed, and takes nothing new").into()),
        }
    }

    /// Runs `body` in the scope that `options.scope` names, or in the ambient one if it names none.
    #[inline]
    pub(crate) fn in_scope_of<T>(&mut self, options: &Value, body: impl FnOnce(&mut Self) -> Result<T>) -> Result<T> {
        let scope = if options.is_object() { self.get(options, atom!("scope"))? } else { Value::UNDEFINED };
        if scope.is_nullish() {
            return body(self);
        }
        let scope = self.open_scope(&scope)?;
        self.in_scope(scope, body)
    }

    #[inline]
    pub(crate) fn in_scope<T>(&mut self, scope: ScopeId, body: impl FnOnce(&mut Self) -> T) -> T {
        let outer = std::mem::replace(&mut self.callbacks.ambient, scope);
        let result = body(self);
        self.callbacks.ambient = outer;
        result
    }

    /// The owner of a global handler, machine or flow that is made now. In a scene that is not scoped these outlast
    /// the scene, but a line of its `enter` replaces what it made on an earlier visit.
    pub(crate) fn lasting_scope(&mut self) -> Result<ScopeId> {
        let scope = self.callbacks.scope();
        if scope == ScopeId::GAME || self.callbacks.scopes.is_explicit(scope) {
            return Ok(scope);
        }
        Ok(ScopeId(self.call_internal(atom!("scopeOfCaller"), &[])?.as_f64().unwrap_or(0.0) as u64))
    }

    /// Holds a global handler.
    pub(crate) fn hold_lasting(&mut self, function: &Value) -> Result<Callback> {
        let owner = self.lasting_scope()?;
        self.callbacks.hold_in(function, self.callbacks.scope(), owner)
    }

    /// Holds a function that serves one node. If this scope made the node, the function lasts as long as the node does.
    #[inline]
    pub(crate) fn hold_for_node(&mut self, row: Row, function: &Value) -> Result<Callback> {
        if !self.is_made_here(row) {
            return self.callbacks.hold(function);
        }
        self.callbacks.hold_in(function, self.objects.of(row).owner, ScopeId::GAME)
    }

    #[inline]
    pub(crate) fn is_made_here(&mut self, row: Row) -> bool {
        self.objects.of(row).made_in == self.callbacks.scope()
    }

    /// A new or revived node joins the ambient scope.
    #[inline]
    pub(super) fn adopt(&mut self, row: Row) {
        let scope = self.callbacks.scope();
        let owner = self.callbacks.scopes.owner_of_nodes(scope);
        let (slots, objects) = (&self.world.core.nodes.slots, &mut self.objects);
        (objects.of(row).made_in, objects.of(row).owner) = (scope, owner);
        if let Some(owner) = self.callbacks.scopes.get_mut(owner).filter(|owner| owner.claim == Claim::Everything) {
            let stay = (slots.id(row), objects.of(row).stay);
            owner.nodes.add(stay, |(id, stay)| slots.live_row(id).is_some_and(|row| objects.of(row).stay == stay));
        }
    }

    /// The live nodes that a scope itself owns.
    pub(crate) fn nodes_of(&mut self, scope: ScopeId) -> Vec<NodeId> {
        let (slots, objects) = (&self.world.core.nodes.slots, &mut self.objects);
        let stays = self.callbacks.scopes.get(scope).map_or(&[][..], |scope| scope.nodes.items()).iter();
        let is_held =
            |&&(id, stay): &&(NodeId, u64)| slots.live_row(id).is_some_and(|row| objects.of(row).stay == stay);
        stays.filter(is_held).map(|&(id, _)| id).collect()
    }

    /// The scope that closes when the node is removed or released.
    pub(crate) fn scope_of_node(&mut self, row: Row) -> Result<ScopeId> {
        let known = self.objects.of(row).own_scope;
        if known == ScopeId::GAME || !self.callbacks.scopes.is_open(known) {
            self.objects.of(row).own_scope = self.callbacks.scopes.open(ScopeId::GAME, Claim::Everything)?;
        }
        Ok(self.objects.of(row).own_scope)
    }

    #[inline]
    pub(super) fn close_scope_of_node(&mut self, row: Row) -> Result<()> {
        match std::mem::take(&mut self.objects.of(row).own_scope) {
            ScopeId::GAME => Ok(()),
            scope => self.close_scope(scope),
        }
    }

    /// Ends the inner scopes, then callbacks, newest first, then nodes.
    pub(crate) fn close_scope(&mut self, id: ScopeId) -> Result<()> {
        let Some(scope) = self.callbacks.scopes.get_mut(id).filter(|scope| !scope.is_closing) else { return Ok(()) };
        scope.is_closing = true;
        let (inner, callbacks) = (scope.inner.take(), scope.callbacks.take());
        let closed_inner = inner.into_iter().rev().try_for_each(|inner| self.close_scope(inner));
        for callback in callbacks.into_iter().rev() {
            if self.callbacks.get(callback).is_some_and(|entry| entry.role == Role::Disposer) {
                self.run_callback(callback, &Value::UNDEFINED, &[]);
            }
            self.callbacks.revoke(callback);
        }
        let mut owned = self.nodes_of(id);
        owned.retain(|id| !is_persistent(&self.world.core.nodes, id.row));
        let removed = self.remove_all(&owned);
        self.callbacks.scopes.remove(id);
        self.world.audio.stop_where(0, |sound| sound.play.scope == id);
        closed_inner.and(removed.map(drop))
    }

    /// Also before tweens step, so that none moves after its scope has closed.
    pub(crate) fn drop_revoked_tweens(&mut self) {
        let callbacks = &mut self.callbacks;
        if callbacks.has_revoked {
            self.world
                .tweens
                .discard_where(|it| it.listener != Callback::default() && callbacks.get(it.listener).is_none());
        }
    }

    /// Takes revoked callbacks off the lists that still name them. One pass serves all the scopes that have closed.
    pub(crate) fn drop_revoked(&mut self) {
        self.drop_revoked_tweens();
        if !std::mem::take(&mut self.callbacks.has_revoked) {
            return;
        }
        let callbacks = &mut self.callbacks;
        let mut is_gone = |callback| callback != Callback::default() && callbacks.get(callback).is_none();
        for timers in self.world.core.all_timers() {
            timers.cancel_where(|callback, _| is_gone(callback));
        }
        self.subscriptions.drop_all_where(&mut is_gone);
    }
}

//! Running the game's functions: an error in one is logged and the game goes on, and none can run for ever.

use std::collections::VecDeque;
use std::time::{Duration, Instant};

use sente_kernel::diagnostics::Severity;
use sente_kernel::events::Callback;
use sente_kernel::scopes::{ScopeId, Scopes};
use sente_kernel::{Code, error};
use sente_profiling::Zone;

use super::{Host, Stream, describe};
use crate::bridge::{Result, Throw, Value};

const CALLBACK_LIMIT: Duration = Duration::from_secs(4);
/// Loading may generate a world.
const LOADING_LIMIT: Duration = Duration::from_secs(10);
/// The first callback that never returns is dropped. Its twins would each hang the game again, so the next ends it.
const MAX_TIMEOUTS: u32 = 2;
const MAX_UNPLACED: usize = 1000;

#[derive(Default)]
pub(crate) struct Watchdog {
    /// Set by the first poll of a run, so that a short callback never reads the clock.
    since: Option<Instant>,
    has_fired: bool,
    n_timeouts: u32,
    n_calls: u32,
    pub(super) is_loading: bool,
}

impl Watchdog {
    pub fn must_stop(&mut self) -> bool {
        self.has_fired |= self.since.get_or_insert_with(Instant::now).elapsed() > self.limit();
        self.has_fired
    }

    /// QuickJS polls once in thousands of operations, which is too seldom for a loop of slow native calls.
    #[inline]
    pub fn must_stop_before_call(&mut self) -> bool {
        self.n_calls = self.n_calls.wrapping_add(1);
        self.n_calls.is_multiple_of(32) && self.must_stop()
    }

    pub fn has_fired(&self) -> bool {
        self.has_fired
    }

    pub(super) fn forgive(&mut self) {
        self.n_timeouts = 0;
    }

    fn limit(&self) -> Duration {
        if self.is_loading { LOADING_LIMIT } else { CALLBACK_LIMIT }
    }

    pub fn limit_s(&self) -> u64 {
        self.limit().as_secs()
    }
}

#[derive(Clone, Copy, Default, PartialEq)]
pub(crate) enum Role {
    #[default]
    Plain,
    /// A timer that is given the tick and its length.
    TickHook,
    /// A timer of the built-in scripts, which only they cancel.
    Internal,
    /// Runs when its owner closes.
    Disposer,
}

#[derive(Default)]
pub(crate) struct Entry {
    pub function: Value,
    pub role: Role,
    /// The ambient scope while it runs.
    pub scope: ScopeId,
    /// For hooks that run again and again.
    pub zone: Option<&'static Zone>,
    generation: u32,
}

/// The functions behind [`Callback`] ids.
#[derive(Default)]
pub(crate) struct Callbacks {
    entries: Vec<Entry>,
    free: Vec<u32>,
    pub scopes: Scopes,
    /// It may have closed. [`Callbacks::scope`] allows for that.
    pub(super) ambient: ScopeId,
    pub scene_scope: ScopeId,
    pub(super) has_revoked: bool,
    /// How many callbacks are running, one inside another.
    depth: u32,
    /// Tells one run of a callback from every other.
    pub run_id: u64,
    last_run_id: u64,
    /// Errors that have no place yet, and the function that each came from. They are logged from the outermost callback,
    /// where there is stack to spare for looking.
    unplaced: Vec<(sente_kernel::Error, Value)>,
    /// A promise's resolving function and its value. A job carries no scope, so each is called when no other job is
    /// left, and all the jobs that follow from it run in its scope.
    pub resumptions: VecDeque<(ScopeId, Value, Value)>,
}

impl Callbacks {
    /// The open scope that owns what is made now.
    #[inline]
    pub fn scope(&self) -> ScopeId {
        [self.ambient, self.scene_scope].into_iter().find(|&scope| self.scopes.is_open(scope)).unwrap_or_default()
    }

    /// Until it is released, or until the ambient scope closes, if the game opened that itself.
    #[inline]
    pub fn hold(&mut self, function: &Value) -> Result<Callback> {
        let scope = self.scope();
        self.hold_in(function, scope, if self.scopes.is_explicit(scope) { scope } else { ScopeId::GAME })
    }

    /// It runs in `scope`, and is revoked when `owner` closes.
    pub fn hold_in(&mut self, function: &Value, scope: ScopeId, owner: ScopeId) -> Result<Callback> {
        if !function.is_function() {
            return Err(error!(BadArgument, "expected a function, not {}", describe(function)).into());
        }
        let slot = self.free.pop().unwrap_or_else(|| {
            self.entries.push(Entry { generation: 1, ..Entry::default() });
            self.entries.len() as u32 - 1
        });
        let entry = &mut self.entries[slot as usize];
        (entry.function, entry.scope) = (function.clone(), scope);
        let callback = Callback { slot, generation: entry.generation };
        if let Some(owner) = self.scopes.get_mut(owner) {
            owner.callbacks.add(callback, |held| self.entries[held.slot as usize].generation == held.generation);
        }
        Ok(callback)
    }

    /// Releases a callback that a timer or a list of handlers may still name.
    pub fn revoke(&mut self, callback: Callback) {
        self.has_revoked |= self.get(callback).is_some_and(|entry| entry.role != Role::Disposer);
        self.release(callback);
    }

    pub fn n_held(&self) -> usize {
        self.entries.len() - self.free.len()
    }

    #[inline]
    pub fn get(&mut self, callback: Callback) -> Option<&mut Entry> {
        self.entries.get_mut(callback.slot as usize).filter(|entry| entry.generation == callback.generation)
    }

    pub fn release(&mut self, callback: Callback) {
        if let Some(entry) = self.get(callback) {
            *entry = Entry { generation: entry.generation.wrapping_add(1).max(1), ..Entry::default() };
            self.free.push(callback.slot);
        }
    }

    #[inline]
    fn begin_run(&mut self) -> u64 {
        self.depth += 1;
        self.last_run_id += 1;
        std::mem::replace(&mut self.run_id, self.last_run_id)
    }
}

impl Host {
    /// Gives a function that runs every frame or tick a zone, named after where it is written.
    pub(crate) fn profile_as(&mut self, kind: &str, callback: Callback, function: &Value) {
        let zone = self.place_of(function).map(|place| Zone::named(&format!("{kind} {place}")));
        if let Some(entry) = self.callbacks.get(callback) {
            entry.zone = zone;
        }
    }

    /// Runs `body` as one run of script, and explains what it throws. Call [`settle`](Self::settle) after it.
    #[inline]
    pub(super) fn guarded<T>(&mut self, body: impl FnOnce(&mut Self) -> Result<T>) -> sente_kernel::Result<T> {
        let outer_run_id = self.callbacks.begin_run();
        let result = body(self).map_err(|throw| self.explain(throw));
        (self.callbacks.run_id, self.callbacks.depth) = (outer_run_id, self.callbacks.depth - 1);
        result
    }

    /// Calls one of the game's functions. What it throws is logged, and gives None.
    #[inline]
    pub(crate) fn run(&mut self, function: &Value, this: &Value, args: &[Value]) -> Option<Value> {
        self.run_as(Callback::default(), function, this, args)
    }

    /// The same by id. A callback that was released meanwhile is skipped.
    #[inline]
    pub(crate) fn run_callback(&mut self, callback: Callback, this: &Value, args: &[Value]) -> Option<Value> {
        let entry = self.callbacks.get(callback)?;
        let (function, scope) = (entry.function.clone(), entry.scope);
        self.in_scope(scope, |host| host.run_as(callback, &function, this, args))
    }

    #[inline]
    fn run_as(&mut self, callback: Callback, function: &Value, this: &Value, args: &[Value]) -> Option<Value> {
        if self.watchdog.has_fired {
            return None;
        }
        let result = self.guarded(|host| host.call(function, this, args));
        let result = result.map_err(|error| self.log_failure(callback, function, error)).ok();
        self.settle_after(function);
        result
    }

    #[cold]
    fn log_failure(&mut self, callback: Callback, function: &Value, error: sente_kernel::Error) {
        if error.code == Code::Timeout {
            self.callbacks.revoke(callback);
        }
        self.log_from(function, error);
    }

    fn log_from(&mut self, function: &Value, error: sente_kernel::Error) {
        match error.place {
            Some(_) => self.log(Severity::Error, error),
            None if self.callbacks.unplaced.len() < MAX_UNPLACED => {
                self.callbacks.unplaced.push((error, function.clone()))
            }
            None => {}
        }
    }

    /// Runs native code that may call script, and logs what it throws.
    pub(super) fn run_native(&mut self, body: fn(&mut Self) -> Result<()>) {
        if let Err(throw) = body(self) {
            let error = self.explain(throw);
            self.log(Severity::Error, error);
        }
        self.settle();
    }

    /// Once the outermost callback has returned, runs the promise jobs that it left. They share its time limit.
    #[inline]
    pub(super) fn settle(&mut self) {
        self.settle_after(&Value::UNDEFINED);
    }

    #[inline]
    fn settle_after(&mut self, function: &Value) {
        if self.callbacks.depth > 0 {
            return;
        }
        let ambient = self.callbacks.ambient;
        while !self.watchdog.has_fired {
            self.callbacks.begin_run();
            let outcome = self.run_next_job().or_else(|| self.resume_next());
            let failure = outcome.map(|outcome| outcome.err().map(|throw: Throw| self.explain(throw)));
            self.callbacks.depth -= 1;
            match failure {
                Some(Some(error)) => self.log_from(function, error),
                Some(None) => {}
                None => break,
            }
        }
        self.callbacks.ambient = ambient;
        self.report_rejections();
        while let Some((mut error, from)) = self.callbacks.unplaced.pop() {
            error.place = self.place_of(&from).or_else(|| self.place_of(function));
            self.log(Severity::Error, error);
        }
        if self.watchdog.has_fired {
            return self.recover_from_timeout();
        }
        self.watchdog.since = None;
    }

    #[inline]
    fn resume_next(&mut self) -> Option<Result<()>> {
        let (scope, resolve, value) = self.callbacks.resumptions.pop_front()?;
        self.callbacks.ambient = scope;
        Some(self.call(&resolve, &Value::UNDEFINED, &[value]).map(drop))
    }

    #[cold]
    fn recover_from_timeout(&mut self) {
        self.watchdog.n_timeouts += 1;
        if self.watchdog.n_timeouts < MAX_TIMEOUTS {
            (self.watchdog.has_fired, self.watchdog.since) = (false, None);
        } else if !std::mem::replace(&mut self.wants_to_quit, true) {
            // The watchdog stays fired, so no more script runs.
            (self.launch.print)(Stream::Err, "the game was stopped, because its script hung again");
        }
    }
}

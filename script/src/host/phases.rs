//! Script's part in each phase of a frame. The frame loop calls these in order.

use sente_kernel::clock::{Domain, TICK_S};
use sente_kernel::events::Callback;
use sente_kernel::input::Reader;
use sente_kernel::nodes::{Owner, Processing};
use sente_profiling::{Timed, Zone, zone};

use super::{Host, Moment, Role};
use crate::bridge::{Result, Value, atom};

#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Hook {
    Ready,
    Update,
    Render,
    Exit,
}

#[derive(Default)]
pub(super) struct Hooks([Vec<(Callback, Option<Owner>)>; 4]);

/// Keeps one zone open over a run of callbacks from one line, as a crowd's are, to spare two clock readings for each.
#[derive(Default)]
struct OpenZone(Option<(&'static Zone, Timed)>);

impl OpenZone {
    #[inline]
    fn switch_to(&mut self, zone: Option<&'static Zone>) {
        if self.0.as_ref().map(|(open, _)| std::ptr::from_ref(*open)) != zone.map(std::ptr::from_ref) {
            self.0 = None;
            self.0 = zone.map(|zone| (zone, zone.enter()));
        }
    }
}

impl Host {
    pub(crate) fn add_hook(&mut self, hook: Hook, function: &Value) -> Result<()> {
        self.add_owned_hook(hook, function, &Value::UNDEFINED)
    }

    /// `options` may name a node and a scope.
    pub(crate) fn add_owned_hook(&mut self, hook: Hook, function: &Value, options: &Value) -> Result<()> {
        let owner = self.owner_in(options)?;
        let callback = self.in_scope_of(options, |host| match owner {
            Some(owner) => host.hold_for_node(owner.row, function),
            None => host.hold_lasting(function),
        })?;
        match hook {
            Hook::Update => self.profile_as("update", callback, function),
            Hook::Render => self.profile_as("render", callback, function),
            Hook::Ready | Hook::Exit => {}
        }
        self.hooks.0[hook as usize].push((callback, owner));
        Ok(())
    }

    /// The live node that `options.node` names.
    pub(crate) fn owner_in(&mut self, options: &Value) -> Result<Option<Owner>> {
        let node = self.get(options, atom!("node"))?;
        let row = if node.is_undefined() { None } else { Some(self.live_target_row(&node)?) };
        Ok(row.map(|row| self.world.core.nodes.slots.owner(row)))
    }

    pub(crate) fn n_hooks(&mut self) -> usize {
        self.hooks.0.iter().flatten().filter(|&&(callback, _)| self.callbacks.get(callback).is_some()).count()
    }

    /// A hook that one of these adds to the same list waits for the next frame.
    fn run_hooks(&mut self, hook: Hook) {
        let dollar = self.registry.dollar.clone();
        let args = [self.world.core.clock.frame.dt_s.into(), dollar];
        let runs_once = matches!(hook, Hook::Ready | Hook::Exit);
        let mut zone = OpenZone::default();
        for index in 0..self.hooks.0[hook as usize].len() {
            let ((callback, owner), nodes) = (self.hooks.0[hook as usize][index], &self.world.core.nodes);
            let is_orphan = owner.is_some_and(|owner| !nodes.slots.holds(owner));
            if !is_orphan && owner.is_none_or(|owner| nodes.processes(owner.row, Processing::UPDATE)) {
                zone.switch_to(self.callbacks.get(callback).and_then(|entry| entry.zone));
                self.run_callback(callback, &Value::UNDEFINED, &args[usize::from(runs_once)..]);
            }
            if runs_once || is_orphan {
                self.callbacks.release(callback);
            }
        }
        self.hooks.0[hook as usize].retain(|&(callback, _)| self.callbacks.get(callback).is_some());
    }

    /// In the order they were made.
    #[inline]
    fn fire_timers(&mut self, domain: Domain) {
        let step = self.world.core.clock.steps(domain);
        let args = [step.into(), TICK_S.into()];
        let mut firing = self.world.core.timers_of(domain).0.begin_firing();
        let mut zone = OpenZone::default();
        loop {
            let (timers, nodes) = self.world.core.timers_of(domain);
            let Some(callback) = timers.next_due(&mut firing, step, nodes) else { break };
            let Some(entry) = self.callbacks.get(callback) else { continue };
            zone.switch_to(entry.zone);
            let n_args = if entry.role == Role::TickHook { args.len() } else { 0 };
            self.run_callback(callback, &Value::UNDEFINED, &args[..n_args]);
        }
    }

    fn run_moment(&mut self, moment: Moment) {
        for index in 0..self.registry.hooks.len() {
            if let (when, hook) = self.registry.hooks[index]
                && when == moment
            {
                self.run_native(hook);
            }
        }
    }

    /// Runs the `$.ready` hooks of the first frame, which are part of loading.
    pub fn start(&mut self) {
        self.watchdog.is_loading = true;
        self.run_hooks(Hook::Ready);
        self.watchdog.is_loading = false;
        self.collect_garbage_afresh();
    }

    /// Input events, and `$.ready` hooks that came late.
    pub fn begin_frame(&mut self) {
        let _zone = zone!("input");
        if self.world.core.clock.frame.count > 1 {
            self.run_hooks(Hook::Ready);
        }
        self.run_moment(Moment::FrameStart);
    }

    /// Timers and tick hooks, in the order they were made.
    pub fn run_tick_logic(&mut self) {
        let _zone = zone!("script logic");
        self.reader = Reader::Tick;
        self.fire_timers(Domain::Simulation);
        self.run_moment(Moment::BeforeTickJobs);
        self.note_contact_pass();
        self.forget_places();
    }

    /// Delivers what the tick's jobs found, and ends the tick.
    pub fn finish_tick(&mut self) {
        let _zone = zone!("script events");
        self.is_delivering = true;
        self.run_moment(Moment::AfterTickJobs);
        self.is_delivering = false;
        self.world.core.input.consume(Reader::Tick);
        self.reader = Reader::Frame;
        self.free_removed_nodes();
    }

    fn is_paused(&self) -> bool {
        self.world.core.clock.is_paused() || self.world.core.clock.scale == 0.0
    }

    /// Script on the beat sees what it would on a tick, and nothing of the frame.
    pub fn begin_beat(&mut self) {
        self.reader = Reader::Tick;
        self.was_paused = self.is_paused();
        for domain in [Domain::Presentation, Domain::Ui] {
            if self.world.core.clock.runs(domain) {
                self.fire_timers(domain);
            }
        }
        self.run_moment(Moment::BeforeBeatJobs);
        self.forget_places();
    }

    pub fn finish_beat(&mut self) {
        self.run_moment(Moment::AfterBeatJobs);
        self.reader = Reader::Frame;
        self.drop_revoked();
        let core = &mut self.world.core;
        for domain in Domain::ALL {
            let (timers, nodes) = core.timers_of(domain);
            timers.sweep(&nodes.slots, |callback| self.callbacks.release(callback));
        }
        if self.was_paused || self.is_paused() {
            // A press in a pause, even the one that ends it, is not meant for the game. One in a hit-stop is, and is kept.
            self.world.core.input.consume(Reader::Tick);
            self.free_removed_nodes();
        }
    }

    /// `$.update`, then `$.render`.
    pub fn run_frame_hooks(&mut self) {
        let _zone = zone!("script frame");
        self.run_moment(Moment::BeforeUpdate);
        self.run_hooks(Hook::Update);
        self.run_hooks(Hook::Render);
        self.run_moment(Moment::BeforeDrawing);
    }

    pub fn run_exit_hooks(&mut self) {
        self.run_hooks(Hook::Exit);
    }
}

//! Script's part in each phase of a frame. The frame loop calls these in order.

use sente_kernel::clock::TICK_S;
use sente_kernel::events::Callback;
use sente_kernel::input::Reader;
use sente_profiling::{Timed, Zone, zone};

use super::{Arguments, Host, Moment};
use crate::bridge::{Result, Value};

#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Hook {
    Ready,
    Update,
    Render,
    Exit,
}

#[derive(Default)]
pub(super) struct Hooks([Vec<Callback>; 4]);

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
        let callback = match hook {
            Hook::Update => self.hold_hook("update", function)?,
            Hook::Render => self.hold_hook("render", function)?,
            Hook::Ready | Hook::Exit => self.callbacks.hold(function)?,
        };
        self.hooks.0[hook as usize].push(callback);
        Ok(())
    }

    /// A hook that one of these adds to the same list waits for the next frame.
    fn run_hooks(&mut self, hook: Hook) {
        let dollar = self.registry.dollar.clone();
        let args = [self.world.core.clock.frame.dt_s.into(), dollar];
        let runs_once = matches!(hook, Hook::Ready | Hook::Exit);
        let n_hooks = self.hooks.0[hook as usize].len();
        let mut zone = OpenZone::default();
        for index in 0..n_hooks {
            let callback = self.hooks.0[hook as usize][index];
            zone.switch_to(self.callbacks.get(callback).and_then(|entry| entry.zone));
            self.run_callback(callback, &Value::UNDEFINED, &args[usize::from(runs_once)..]);
        }
        if runs_once {
            self.hooks.0[hook as usize].drain(..n_hooks).for_each(|callback| self.callbacks.release(callback));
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
        let tick = self.world.core.clock.tick();
        let args = [tick.into(), TICK_S.into()];
        let mut firing = self.world.core.timers.begin_firing();
        let mut zone = OpenZone::default();
        while let Some(callback) = self.world.core.timers.next_due(&mut firing, tick, &self.world.core.nodes.slots) {
            let Some(entry) = self.callbacks.get(callback) else { continue };
            zone.switch_to(entry.zone);
            let n_args = if entry.arguments == Arguments::TickAndStep { args.len() } else { 0 };
            self.run_callback(callback, &Value::UNDEFINED, &args[..n_args]);
        }
        drop(zone);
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

    /// Script on the beat sees what it would on a tick, and nothing of the frame.
    pub fn begin_beat(&mut self) {
        self.reader = Reader::Tick;
        self.run_moment(Moment::BeforeBeatJobs);
        self.forget_places();
    }

    pub fn finish_beat(&mut self) {
        self.run_moment(Moment::AfterBeatJobs);
        self.reader = Reader::Frame;
        let core = &mut self.world.core;
        core.timers.sweep(&core.nodes.slots, |callback| self.callbacks.release(callback));
        if core.clock.paused || core.clock.scale == 0.0 {
            // A press in a pause menu is not meant for the game. One during a hit-stop is, and is kept.
            core.input.consume(Reader::Tick);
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

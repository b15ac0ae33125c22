//! How a program that drives the game, such as the test runner, talks to the built-in scripts: in JSON, between frames.

use sente_jobs::Jobs;
use sente_kernel::clock::Step;
use sente_kernel::input::Reader;
use sente_profiling::Counts;
use serde_json::Value as Json;

use super::{Host, Launch};
use crate::World;
use crate::bridge::{Atom, Value, atom};

#[derive(Default)]
pub(crate) struct Driver {
    /// Runs after each step and each frame, once something waits for one.
    pub watcher: Value,
    pub messages: Vec<Json>,
    /// Of the last frame.
    pub counts: Counts,
    pub cpu_ns: u64,
}

impl Host {
    /// Calls a function that a built-in script left on `internal`.
    pub fn ask(&mut self, name: &'static str, argument: &Json) -> sente_kernel::Result<Json> {
        let answer = self.guarded(|host| {
            let argument = host.value_from(argument)?;
            let answer = host.call_internal(Atom::new(name), &[argument])?;
            host.json_from(&answer, "the answer")
        });
        self.settle();
        answer
    }

    /// What the built-in scripts have told the driver since the last call.
    pub fn take_messages(&mut self) -> Vec<Json> {
        std::mem::take(&mut self.state::<Driver>().messages)
    }

    /// Starts again with a fresh context, on the same workers. After an error this host can only be dropped.
    pub fn restart(&mut self, world: World) -> sente_kernel::Result<()> {
        let old = &mut self.launch;
        let launch = Launch {
            start_scene: old.start_scene.clone(),
            title: old.title.clone(),
            data: old.data.clone(),
            print: std::mem::replace(&mut old.print, Box::new(|_, _| {})),
            ..*old
        };
        self.context.retire();
        *self = Self::new(world, std::mem::replace(&mut self.jobs, Jobs::serial()), launch)?;
        Ok(())
    }

    /// Whether script timed out so often that no more of it will run.
    pub fn is_hung(&self) -> bool {
        self.watchdog.has_fired()
    }

    /// Lets the next timeout count as the first.
    pub fn forgive_timeouts(&mut self) {
        self.watchdog.forgive();
    }

    /// For `$.debug.stats`.
    pub fn note_frame(&mut self, cpu_ns: u64, counts: Counts) {
        let driver = self.state::<Driver>();
        (driver.cpu_ns, driver.counts) = (cpu_ns, counts);
    }

    /// Runs the `$.exit` hooks, and then autosaves what they and the last frames changed.
    pub fn end_game(&mut self) {
        self.run_exit_hooks();
        self.run_native(|host| host.call_internal(atom!("autosave"), &[]).map(drop));
    }

    /// Script that wakes here sees a whole tick behind it, and the same at every frame rate.
    pub fn after_step(&mut self, step: Step) {
        if !self.launch.is_agent {
            self.release_taps();
        }
        self.reader = Reader::Tick;
        self.wake_watcher([false.into(), step.is_beat.into()]);
        self.reader = Reader::Frame;
    }

    pub fn after_frame(&mut self) {
        if self.launch.is_agent {
            self.release_taps();
        }
        self.wake_watcher([true.into(), false.into()]);
    }

    fn wake_watcher(&mut self, is_frame_and_is_beat: [Value; 2]) {
        let watcher = self.state::<Driver>().watcher.clone();
        if !watcher.is_undefined() {
            self.run(&watcher, &Value::UNDEFINED, &is_frame_and_is_beat);
        }
    }
}

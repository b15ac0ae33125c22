//! How a program that drives the game, such as the test runner, talks to the built-in scripts: in JSON, between frames.

use sente_kernel::clock::Step;
use sente_kernel::input::Reader;
use serde_json::Value as Json;

use super::Host;
use crate::bridge::{Atom, Value};

#[derive(Default)]
pub(crate) struct Driver {
    /// Runs after each step and each frame, once something waits for one.
    pub watcher: Value,
    pub messages: Vec<Json>,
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

//! One run of one case, on a thread and with a data folder of its own.

use std::collections::VecDeque;
use std::path::Path;
use std::sync::{Arc, Mutex};
use std::time::Instant;

use sente_kernel::diagnostics::Severity;
use sente_kernel::{Code, Result, error};
use serde::Deserialize;
use serde_json::Value as Json;

use super::case::{Case, Way};
use super::pictures::{self, Pictures};
use crate::{Backend, Engine, STACK_BYTES, Settings};

const MAX_PRINTED_LINES: usize = 200;

#[derive(Default)]
pub struct Outcome {
    pub failures: Vec<String>,
    /// The last lines only.
    pub printed: VecDeque<String>,
    pub n_checks: u64,
    /// What the case returned, as JSON.
    pub value: Option<String>,
}

impl Outcome {
    pub fn failed(reason: String) -> Self {
        Self { failures: vec![reason], ..Self::default() }
    }
}

#[derive(Deserialize)]
#[serde(tag = "kind", rename_all = "camelCase", rename_all_fields = "camelCase")]
enum Message {
    Failure { text: String },
    Expect { code: String, place: String },
    Picture { name: String, options: Json },
    Pixels { points: Json },
    End { n_checks: u64, value: Option<String> },
    Abort { text: String },
}

/// Loads the game and then a test file, and hands the engine to `body`. Gives None if that failed.
fn with_game<T: Send>(
    (game_dir, file): (&Path, &str),
    (way, backend): (&Way, Backend),
    body: impl FnOnce(&mut Engine, &mut Outcome) -> Result<T> + Send,
) -> (Option<T>, Outcome) {
    let mut outcome = Outcome::default();
    let printed = Arc::new(Mutex::new(VecDeque::new()));
    let play = || {
        let data = tempfile::tempdir().map_err(|cause| error!(System, "cannot make a data folder: {cause}"))?;
        let sink = printed.clone();
        let settings = Settings {
            start_scene: way.scene.clone(),
            size_px: way.size_px.map_or([None; 2], |size| size.map(Some)),
            seed: way.seed.unwrap_or(Settings::HEADLESS_SEED),
            n_workers: way.n_workers,
            backend,
            data_dir: Some(data.path().to_owned()),
            print: Box::new(move |_, line| {
                let mut lines = sink.lock().expect("nothing panics under this lock");
                if lines.len() == MAX_PRINTED_LINES {
                    lines.pop_front();
                }
                lines.push_back(line.to_owned());
            }),
            ..Settings::new(game_dir)
        };
        let mut engine = Engine::headless_and_empty(settings)?;
        engine.host.ask("testPrepare", &Json::Null)?;
        engine.load_game()?;
        engine.host.load(file)?;
        body(&mut engine, &mut outcome)
    };
    // A thread can host only one engine of several workers.
    let result = std::thread::scope(|scope| {
        let thread = std::thread::Builder::new().stack_size(STACK_BYTES).spawn_scoped(scope, play);
        let thread = thread.map_err(|cause| error!(System, "cannot start a thread: {cause}"))?;
        thread.join().unwrap_or_else(|_| Err(error!(System, "the engine crashed")))
    });
    outcome.printed = std::mem::take(&mut printed.lock().expect("nothing panics under this lock"));
    (result.map_err(|error| outcome.failures.push(error.to_string())).ok(), outcome)
}

/// The cases of a file, of which there is at least one.
pub fn list(game_dir: &Path, file: &str) -> Result<Vec<Case>, Outcome> {
    let (cases, outcome) = with_game((game_dir, file), (&Way::default(), Backend::None), |engine, _| {
        let listed = engine.host.ask("testList", &Json::Null).map_err(|error| error.at(file, 0, 0))?;
        let cases: Vec<Case> =
            serde_json::from_value(listed).map_err(|cause| error!(Test, "{cause}").at(file, 0, 0))?;
        if cases.is_empty() {
            return Err(error!(Test, "it adds no case; call $.test.case as it loads").at(file, 0, 0));
        }
        Ok(cases)
    });
    cases.ok_or(outcome)
}

/// A case runs without a GPU, and starts again with one if it turns out to look at a frame.
pub fn run(game_dir: &Path, file: &str, case: &Case, way: &Way, pictures: &mut Pictures) -> Outcome {
    let mut attempt = |backend| {
        with_game((game_dir, file), (way, backend), |engine, outcome| {
            let pictures = (backend == Backend::Auto).then_some(&mut *pictures);
            let (expected, questions) = Default::default();
            Run { engine, outcome, expected, questions, has_ended: false }.play(case, way, pictures)
        })
    };
    match attempt(if case.seems_to_look { Backend::Auto } else { Backend::None }) {
        (Some(Stop::NeedsGpu), _) => attempt(Backend::Auto).1,
        (_, outcome) => outcome,
    }
}

enum Stop {
    Done,
    NeedsGpu,
}

struct Run<'a> {
    engine: &'a mut Engine,
    outcome: &'a mut Outcome,
    /// Each code that the case expects, and where it said so.
    expected: Vec<(String, String)>,
    /// About the next frame to be drawn.
    questions: Vec<Message>,
    has_ended: bool,
}

impl Run<'_> {
    /// `pictures` is None without a GPU.
    fn play(mut self, case: &Case, way: &Way, mut pictures: Option<&mut Pictures>) -> Result<Stop> {
        self.engine.host.ask("testStart", &case.name.as_str().into())?;
        let mut n_errors_judged = 0;
        while !self.has_ended {
            if self.engine.host.wants_to_quit || self.engine.frames() >= way.max_frames {
                self.give_up(case);
                break;
            }
            self.engine.run_frame(1.0 / way.fps)?;
            self.engine.host.jobs.background().run_until(Instant::now());
            self.hear();
            if !self.questions.is_empty() && !self.has_ended {
                let Some(pictures) = &mut pictures else { return Ok(Stop::NeedsGpu) };
                self.answer(pictures)?;
            }
            // What the case asks from here on waits for the next frame.
            self.engine.host.after_frame();
            self.hear();
            let n_errors = self.engine.host.diagnostics.n_errors();
            if std::mem::replace(&mut n_errors_judged, n_errors) != n_errors && !self.unexpected_errors().is_empty() {
                break;
            }
        }
        if self.has_ended && !self.questions.is_empty() {
            self.outcome.failures.push(format!("{}: the case ended before its picture; await it", case.place));
        }
        self.engine.host.end_game();
        self.hear();
        self.judge_log();
        Ok(Stop::Done)
    }

    fn hear(&mut self) {
        for message in self.engine.host.take_messages() {
            match serde_json::from_value(message).unwrap_or_else(|cause| Message::Abort { text: cause.to_string() }) {
                Message::Failure { text } => self.outcome.failures.push(text),
                Message::Expect { code, place } => self.expected.push((code, place)),
                Message::End { n_checks, value } => {
                    (self.outcome.n_checks, self.outcome.value, self.has_ended) = (n_checks, value, true);
                }
                Message::Abort { text } => {
                    self.outcome.failures.push(text);
                    self.has_ended = true;
                }
                question => self.questions.push(question),
            }
        }
    }

    fn answer(&mut self, pictures: &mut Pictures) -> Result<()> {
        let frame = &self.engine.screenshot()?;
        for question in std::mem::take(&mut self.questions) {
            let answer = match question {
                Message::Picture { name, options } => pictures.check(&name, &options, frame).err().into(),
                Message::Pixels { points } => pictures::pixels(&points, frame).unwrap_or_else(Json::from),
                _ => Json::Null,
            };
            self.engine.host.ask("testAnswer", &answer)?;
        }
        Ok(())
    }

    fn give_up(&mut self, case: &Case) {
        let waiting_at = self.engine.host.ask("testWaitingAt", &Json::Null).unwrap_or_default();
        let place = waiting_at.as_str().filter(|place| !place.is_empty()).unwrap_or(&case.place);
        self.outcome.failures.push(match self.engine.host.wants_to_quit {
            true => format!("{place}: the game quit before the case ended"),
            false => format!("{place}: the case had not ended after {} frames", self.engine.frames()),
        });
    }

    fn unexpected_errors(&self) -> Vec<String> {
        let is_expected = |code: Code| self.expected.iter().any(|(name, _)| name == code.name());
        let logged = self.engine.host.diagnostics.entries().iter();
        let errors = logged.filter(|entry| entry.severity == Severity::Error && !is_expected(entry.error.code));
        errors.map(|entry| entry.error.to_string()).collect()
    }

    fn judge_log(&mut self) {
        let errors = self.unexpected_errors();
        self.outcome.failures.extend(errors);
        let logged = self.engine.host.diagnostics.entries();
        for (code, place) in self.expected.iter().filter(|_| self.has_ended) {
            if !logged.iter().any(|entry| entry.error.code.name() == code) {
                self.outcome.failures.push(format!("{place}: expected {code}, but it was never logged"));
            }
        }
    }
}

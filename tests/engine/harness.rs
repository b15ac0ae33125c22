//! Runs a game from a test. Scripts get the assertions in `asserts.js`, and an error that they log fails the test.

use std::cell::RefCell;
use std::path::Path;
use std::rc::Rc;

use sente::{Backend, Code, Engine, Settings, Stream};
use sente_kernel::clock::TICK_S;
use sente_kernel::diagnostics::Diagnostic;
use sente_kernel::input::{Event, Key};
use tempfile::TempDir;

/// Appended to `main.js`, so that its lines keep their numbers. Imports are hoisted.
const IMPORT_ASSERTS: &str = "\nimport './asserts.js';";

/// A game to be run: `Game::new(script).file(…).play(|game| …)`
pub struct Game {
    dir: TempDir,
    folder: Option<&'static Path>,
    scene: Option<&'static str>,
    is_quiet: bool,
    is_realtime: bool,
    backend: Backend,
    n_workers: usize,
    size_px: Option<[u32; 2]>,
}

pub struct Running {
    pub engine: Engine,
    printed: Rc<RefCell<Vec<String>>>,
    n_diagnostics_taken: usize,
}

/// Runs a script that needs no more than `await ticks(n)`. It passes if it reaches its end with no error or warning.
pub fn check(script: &str) {
    Game::new(script).check();
}

impl Game {
    pub fn new(script: &str) -> Self {
        let dir = TempDir::new().unwrap();
        Self {
            dir,
            folder: None,
            scene: None,
            is_quiet: false,
            is_realtime: false,
            backend: Backend::None,
            n_workers: 1,
            size_px: None,
        }
        .file("asserts.js", include_str!("asserts.js"))
        .file("main.js", format!("{script}\n;globalThis.hasEnded = true;{IMPORT_ASSERTS}"))
    }

    /// One of the repository's games, from the repository's root.
    pub fn in_folder(path: &'static str) -> Self {
        Self { folder: Some(Path::new(path)), ..Self::new("") }
    }

    pub fn file(self, name: &str, bytes: impl AsRef<[u8]>) -> Self {
        let path = self.dir.path().join(name);
        std::fs::create_dir_all(path.parent().unwrap()).unwrap();
        std::fs::write(path, bytes).unwrap();
        self
    }

    pub fn image(self, name: &str, width: u32, height: u32, pixel: impl Fn(u32, u32) -> [u8; 4]) -> Self {
        let mut png = std::io::Cursor::new(Vec::new());
        let image = image::RgbaImage::from_fn(width, height, |x, y| pixel(x, y).into());
        image.write_to(&mut png, image::ImageFormat::Png).unwrap();
        self.file(name, png.into_inner())
    }

    /// Draws real pictures, on a GPU or on lavapipe.
    pub fn with_gpu(self, width: u32, height: u32) -> Self {
        Self { backend: Backend::Auto, size_px: Some([width, height]), ..self }
    }

    pub fn scene(self, name: &'static str) -> Self {
        Self { scene: Some(name), ..self }
    }

    /// Prints no errors, for a test that causes thousands.
    pub fn quiet(self) -> Self {
        Self { is_quiet: true, ..self }
    }

    /// Frames do not wait for what loads in the background.
    pub fn realtime(self) -> Self {
        Self { is_realtime: true, ..self }
    }

    pub fn workers(self, n_workers: usize) -> Self {
        Self { n_workers, ..self }
    }

    pub fn dir(&self) -> &Path {
        self.folder.unwrap_or(self.dir.path())
    }

    /// Loads the game on a thread of its own. No frame has run yet when `body` gets it.
    pub fn try_play<T: Send>(&self, body: impl FnOnce(&mut Running) -> T + Send) -> sente::Result<T> {
        let run = || {
            let printed = Rc::<RefCell<Vec<String>>>::default();
            let (sink, is_quiet) = (printed.clone(), self.is_quiet);
            let settings = Settings {
                data_dir: Some(self.dir.path().join("data")),
                start_scene: self.scene.map(String::from),
                backend: self.backend,
                is_realtime: self.is_realtime,
                n_workers: self.n_workers,
                size_px: self.size_px.map_or([None; 2], |size| size.map(Some)),
                print: Box::new(move |stream, line| match stream {
                    Stream::Out => sink.borrow_mut().push(line.to_owned()),
                    Stream::Err if is_quiet => {}
                    Stream::Err => eprintln!("{line}"),
                }),
                ..Settings::new(self.dir())
            };
            let mut running = Running { engine: Engine::headless(settings)?, printed, n_diagnostics_taken: 0 };
            let result = body(&mut running);
            let unexpected: Vec<String> = running.take_diagnostics().iter().map(ToString::to_string).collect();
            assert!(unexpected.is_empty(), "{}", unexpected.join("\n"));
            Ok(result)
        };
        std::thread::scope(|scope| {
            let thread = std::thread::Builder::new().stack_size(sente::STACK_BYTES).spawn_scoped(scope, run);
            thread.unwrap().join().unwrap_or_else(|panic| std::panic::resume_unwind(panic))
        })
    }

    pub fn play<T: Send>(&self, body: impl FnOnce(&mut Running) -> T + Send) -> T {
        self.try_play(body).unwrap_or_else(|error| panic!("{error}"))
    }

    pub fn check(&self) {
        self.play(Running::run_to_end);
    }
}

impl Running {
    pub fn frames(&mut self, n_frames: u32) {
        self.frames_at(60.0, n_frames);
    }

    pub fn frames_at(&mut self, frames_per_s: f64, n_frames: u32) {
        (0..n_frames).for_each(|_| self.engine.frame(1.0 / frames_per_s).unwrap());
    }

    /// Runs one frame, and more until the top level of the script has ended.
    pub fn run_to_end(&mut self) {
        while self.engine.frames() == 0 || self.eval("globalThis.hasEnded") != true {
            let diagnostics = &self.engine.host.diagnostics.entries()[self.n_diagnostics_taken..];
            assert!(diagnostics.is_empty(), "{}", diagnostics[0]);
            assert!(self.engine.frames() < 30_000, "the script never reached its end");
            self.engine.frame(TICK_S).unwrap();
        }
    }

    /// The value of an expression, as JSON. It sees globals, and not the module's own variables.
    pub fn eval(&mut self, code: &str) -> serde_json::Value {
        self.engine.host.eval(code).unwrap_or_else(|error| panic!("{error}"))
    }

    pub fn number(&mut self, code: &str) -> f64 {
        self.eval(code).as_f64().unwrap_or_else(|| panic!("{code} is not a number"))
    }

    pub fn key(&mut self, name: &str, is_down: bool) {
        self.engine.feed(Event::Key { key: Key::from_name(name).unwrap(), is_down });
    }

    /// What `console.log` has printed.
    pub fn printed(&self) -> Vec<String> {
        self.printed.borrow().clone()
    }

    /// The errors and warnings since the last call. Those that a test does not take fail it.
    pub fn take_diagnostics(&mut self) -> Vec<Diagnostic> {
        let entries = self.engine.host.diagnostics.entries();
        entries[std::mem::replace(&mut self.n_diagnostics_taken, entries.len())..].to_vec()
    }

    /// Call after a restart, which begins the log anew.
    pub fn forget_diagnostics(&mut self) {
        self.n_diagnostics_taken = self.engine.host.diagnostics.entries().len();
    }

    /// The same, as each one's code and line.
    pub fn take_faults(&mut self) -> Vec<(Code, u32)> {
        let fault = |found: &Diagnostic| (found.error.code, found.error.place.as_ref().map_or(0, |place| place.line));
        self.take_diagnostics().iter().map(fault).collect()
    }

    /// The last frame. The game must have been made `with_gpu`.
    pub fn picture(&mut self) -> image::RgbaImage {
        self.engine.screenshot().unwrap()
    }
}

//! `sente check`: finds the faults in a game's files without running it. And `sente schema`.

mod literals;
mod names;
pub mod schema;

use std::collections::BTreeSet;
use std::io::Write;
use std::path::PathBuf;

use clap::Args;
use sente_assets::{Assets, AtlasFile, AtlasSource, Document, Files, Format, Image, MAX_IMAGES_BYTES, is_ldtk};
use sente_gfx::{Backend, Target};
use sente_kernel::diagnostics::{Diagnostics, Severity};
use sente_kernel::{Code, Error, Result, error};
use serde::Serialize;
use serde_json::json;

use crate::project::Project;
use crate::{Engine, Settings};

const IMAGES: &[&str] = &["png", "jpg", "jpeg", "webp", "gif", "bmp", "tga"];

#[derive(Args)]
pub struct Options {
    /// The game's folder
    dir: PathBuf,
    /// Print the faults as JSON
    #[arg(long)]
    json: bool,
    /// Fail on warnings too
    #[arg(long)]
    strict: bool,
}

#[derive(Serialize)]
struct Fault {
    severity: Severity,
    #[serde(flatten)]
    error: Error,
}

struct Checker {
    /// Has none of the game's script in it, and loads each file to see what happens.
    engine: Engine,
    files: Files,
    paths: Vec<String>,
    faults: Vec<Fault>,
}

fn extension(path: &str) -> String {
    let name = path.rsplit('/').next().unwrap_or(path);
    name.rsplit_once('.').map_or_else(String::new, |(_, extension)| extension.to_lowercase())
}

/// Gives whether the game passes.
pub fn run(options: Options) -> Result<bool> {
    let files = Files::new(&options.dir, None)?;
    let scratch = tempfile::tempdir().map_err(|cause| error!(System, "cannot make a temporary folder: {cause}"))?;
    let settings = Settings {
        data_dir: Some(scratch.path().into()),
        backend: Backend::None,
        n_workers: 1,
        print: Box::new(|_, _| {}),
        ..Settings::new(&options.dir)
    };
    let engine = Engine::empty(settings, files.clone(), Project::default(), Target::Offscreen(glam::UVec2::ONE))?;
    let mut checker = Checker { engine, files, paths: Vec::new(), faults: Vec::new() };
    checker.walk("");
    checker.check_all();

    let Checker { mut faults, paths, .. } = checker;
    let order = |fault: &Fault| fault.error.place.clone().map(|place| (place.file, place.line, place.column));
    faults.sort_by_key(order);
    let mut seen = BTreeSet::new();
    faults.retain(|fault| seen.insert((order(fault), fault.error.message.clone())));
    let n_errors = faults.iter().filter(|fault| fault.severity == Severity::Error).count();
    let n_warnings = faults.len() - n_errors;
    let line = |Fault { severity, error }: &Fault| {
        format!("{}: {error}\n", if *severity == Severity::Error { "error" } else { "warning" })
    };
    let report = match options.json {
        true => format!("{:#}", json!({"version": 1, "files": paths.len(), "faults": faults})),
        false => {
            let counts = [(paths.len(), "file"), (n_errors, "error"), (n_warnings, "warning")];
            let counts = counts.map(|(n, noun)| format!("{n} {noun}{}", if n == 1 { "" } else { "s" }));
            faults.iter().map(line).collect::<String>() + &counts.join(", ")
        }
    };
    // A closed pipe does not change the verdict.
    let _ = writeln!(std::io::stdout(), "{report}");
    Ok(n_errors == 0 && (n_warnings == 0 || !options.strict))
}

impl Checker {
    /// An error without a place is about `path` as a whole.
    fn add(&mut self, severity: Severity, path: &str, mut error: Error) {
        error.stack = None;
        let error = if error.place.is_some() { error } else { error.at(path, 0, 0) };
        self.faults.push(Fault { severity, error });
    }

    fn add_all(&mut self, path: &str, errors: Vec<Error>, warnings: Vec<Error>) {
        errors.into_iter().for_each(|error| self.add(Severity::Error, path, error));
        warnings.into_iter().for_each(|warning| self.add(Severity::Warning, path, warning));
    }

    fn check_all(&mut self) {
        let entry = Project::read(&self.files.fork()).unwrap_or_default().entry;
        let entry = self.files.resolve("", &entry).unwrap_or(entry);
        let mut imported = BTreeSet::new();
        self.check_file(&entry, Severity::Error, &mut imported);
        // Scripts go first, since data may name the prefabs that they register.
        let (scripts, others): (Vec<_>, Vec<_>) = self.paths.iter().cloned().partition(|path| is_script(path));
        for path in scripts.iter().chain(&others).filter(|&path| *path != entry) {
            // A script that the game does not import may be a tool's, written for something else.
            let is_the_games = imported.contains(path) || path.starts_with("tests/") || !is_script(path);
            self.check_file(path, if is_the_games { Severity::Error } else { Severity::Warning }, &mut imported);
        }
    }

    /// Adds the files that it led to to `read`.
    fn check_file(&mut self, path: &str, severity: Severity, read: &mut BTreeSet<String>) {
        let checked = match extension(path).as_str() {
            _ if is_script(path) => {
                self.check_literals(path, severity);
                self.engine.host.check_script(path).and_then(|()| self.engine.host.check_by_loading("script", path))
            }
            "json" => self.check_json(path),
            "aseprite" | "ase" => self.check_atlas(path),
            "tmx" | "tmj" | "ldtk" => self.check_map(path),
            other if IMAGES.contains(&other) => Image::read(&self.files, path, MAX_IMAGES_BYTES).map(drop),
            other => self.engine.host.check_by_loading(&format!(".{other}"), path),
        };
        checked.unwrap_or_else(|error| self.add(severity, path, error));
        let logged = std::mem::take::<Diagnostics>(&mut self.engine.host.diagnostics);
        logged.entries().iter().for_each(|entry| self.add(entry.severity, path, entry.error.clone()));

        let mut readings = self.files.take_readings(0);
        readings.extend(self.engine.host.world.assets.files.take_readings(0));
        for reading in readings.into_iter().filter(|reading| reading.stamp.is_some()) {
            // Only a disk that ignores case gets this far.
            if !self.is_listed(&reading.path)
                && let Err(error) = self.check_reference(&reading.path)
            {
                self.add(severity, path, error);
            }
            if severity == Severity::Error {
                read.insert(reading.path);
            }
        }
    }

    fn is_listed(&self, path: &str) -> bool {
        self.paths.binary_search_by(|listed| listed.as_str().cmp(path)).is_ok()
    }

    /// Whether a game path names a file on every system.
    fn check_reference(&self, path: &str) -> Result<()> {
        if self.is_listed(path) && self.files.exists(path) {
            return Ok(());
        }
        match self.files.other_case(path) {
            Some(other) => Err(error!(MissingAsset, "there is no {path}, but there is {other}: letter case matters")),
            None if self.files.exists(path) => Ok(()),
            None => Err(error!(MissingAsset, "there is no {path}")),
        }
    }

    /// The same for a reference in `from_file`, which may name a frame of an atlas too.
    fn check_target(&mut self, from_file: &str, reference: &str) -> Result<()> {
        let file = literals::without_frame(reference);
        let target = self.files.resolve(from_file, file)?;
        self.check_reference(&target)?;
        // An atlas that does not load has a fault of its own.
        let frame = (file != reference).then(|| self.engine.host.check_frame(&(target + &reference[file.len()..])));
        frame.and_then(Result::err).filter(|error| error.code == Code::UnknownName).map_or(Ok(()), Err)
    }

    fn check_json(&mut self, path: &str) -> Result<()> {
        let name = path.rsplit('/').next().unwrap_or(path);
        // These allow comments, and are no part of a game.
        if name.starts_with("tsconfig") || name.starts_with("jsconfig") {
            return Ok(());
        }
        let mut document = Document::read(&self.files, path)?;
        let has = |keys: [&str; 2]| keys.iter().all(|key| document.json.get(key).is_some());
        if has(["tiledversion", "layers"]) || has(["jsonVersion", "defs"]) {
            return self.check_map(path);
        }
        let Some(format) = Format::of_file(path, &document.json) else { return Ok(()) };
        let mut errors = document.check(format);
        for pointer in &document.references {
            let reference = document.json.pointer(pointer).and_then(|json| json.as_str()).unwrap_or_default();
            if reference.contains('.') {
                let checked = self.check_target(path, reference);
                errors.extend(checked.err().map(|error| document.placed(pointer, error)));
            }
        }
        let is_sound = errors.is_empty();
        self.add_all(path, errors, document.warnings);
        match format.name {
            _ if !is_sound => Ok(()),
            "atlas" => self.check_atlas(path),
            name => self.engine.host.check_by_loading(name, path),
        }
    }

    fn check_atlas(&mut self, path: &str) -> Result<()> {
        let atlas = AtlasFile::read(&self.files, AtlasSource::File(path), None, MAX_IMAGES_BYTES)?;
        self.add_all(path, atlas.errors, atlas.warnings);
        Ok(())
    }

    fn check_map(&mut self, path: &str) -> Result<()> {
        let mut assets = Assets::new(self.files.clone());
        let levels: Vec<_> = match is_ldtk(&self.files.read_text(path)?) {
            true => assets.check_ldtk(path)?,
            false => vec![assets.import_map(path, None).map(|map| [map.errors, map.warnings])],
        };
        for level in levels {
            let [errors, warnings] = level.unwrap_or_else(|error| [vec![error], Vec::new()]);
            self.add_all(path, errors, warnings);
        }
        Ok(())
    }

    fn check_literals(&mut self, path: &str, severity: Severity) {
        // A test names pictures that it has yet to take, and files that are missing on purpose.
        let Some(source) = self.files.read_text(path).ok().filter(|_| !path.starts_with("tests/")) else { return };
        for literal in literals::paths_in(&source) {
            let file = literals::without_frame(&literal.text);
            let Err(error) = self.check_target("", &literal.text) else { continue };
            let is_wrong_case = error.code == Code::MissingAsset && error.message.contains("letter case");
            let lacks_frame = error.code == Code::UnknownName && literal.must_exist;
            // Script may put a folder before it.
            let tail = format!("/{}", file.trim_start_matches("./"));
            if is_wrong_case
                || lacks_frame
                || (literal.must_exist && !self.paths.iter().any(|path| path.ends_with(&tail)))
            {
                self.add(severity, path, error.at(path, literal.line, literal.column));
            }
        }
    }
}

fn is_script(path: &str) -> bool {
    matches!(extension(path).as_str(), "js" | "mjs")
}

//! `sente test`: finds a game's cases, runs each in a fresh engine, and reports.

mod case;
mod pictures;
mod run;

use std::io::Write;
use std::path::{Path, PathBuf};

use sente_kernel::{Result, error};

use self::case::Case;
use self::pictures::Pictures;
use self::run::Outcome;

const FOLDER: &str = "tests";
const SUFFIX: &str = ".test.js";

#[derive(clap::Args)]
pub struct Options {
    /// The game's folder
    dir: PathBuf,
    /// Run only a file (`jump`), the cases with some words in their name, or both (`jump:over a gap`)
    filter: Option<String>,
    /// Write the reference pictures that are missing or differ
    #[arg(long)]
    update: bool,
    /// Show what passing cases print, too
    #[arg(long)]
    verbose: bool,
}

#[derive(Default)]
struct Tally {
    n_passed: usize,
    n_failed: usize,
}

/// A closed pipe must not stop the tests.
fn say(indent: usize, text: &str) {
    text.lines().for_each(|line| _ = writeln!(std::io::stdout(), "{:indent$}{line}", ""));
}

impl Tally {
    fn add(&mut self, label: &str, outcome: &Outcome, is_verbose: bool) {
        let has_passed = outcome.failures.is_empty();
        *(if has_passed { &mut self.n_passed } else { &mut self.n_failed }) += 1;
        say(0, &format!("{} {label}", if has_passed { "ok  " } else { "FAIL" }));
        outcome.failures.iter().for_each(|failure| say(5, failure));
        if is_verbose || !has_passed {
            outcome.printed.iter().flat_map(|text| text.lines()).for_each(|line| say(5, &format!("| {line}")));
        }
    }
}

/// The names of the test files, without their suffix.
fn find_stems(game_dir: &Path) -> Result<Vec<String>> {
    let folder = game_dir.join(FOLDER);
    let names = std::fs::read_dir(&folder).into_iter().flatten().flatten().map(|entry| entry.file_name());
    let mut stems: Vec<_> = names.filter_map(|name| Some(name.to_str()?.strip_suffix(SUFFIX)?.to_owned())).collect();
    // macOS leaves a `._` twin of each file on some disks, and editors keep hidden lock files.
    stems.retain(|stem| !stem.starts_with('.'));
    stems.sort();
    if stems.is_empty() {
        return Err(error!(Test, "there is no file called *{SUFFIX} in {}", folder.display()));
    }
    Ok(stems)
}

/// Keeps the file that the filter names, if it names one, and gives the words that remain.
fn narrow<'a>(stems: &mut Vec<String>, filter: &'a str) -> &'a str {
    let (file, words) = filter.split_once(':').unwrap_or((filter, ""));
    let stem = file.rsplit(['/', '\\']).next().unwrap_or(file).trim_end_matches(SUFFIX);
    if !stems.iter().any(|known| known == stem) {
        return filter;
    }
    *stems = vec![stem.to_owned()];
    words.trim()
}

/// Gives whether every case passed.
pub fn run(options: Options) -> Result<bool> {
    let mut stems = find_stems(&options.dir)?;
    let filter = options.filter.as_deref().unwrap_or_default();
    let words = narrow(&mut stems, filter).to_lowercase();
    let mut pictures = Pictures::new(options.dir.join(FOLDER), options.update);
    let mut tally = Tally::default();
    for stem in stems {
        let file = format!("{FOLDER}/{stem}{SUFFIX}");
        let cases = run::list(&options.dir, &file).unwrap_or_else(|outcome| {
            tally.add(&file, &outcome, options.verbose);
            Vec::new()
        });
        for case in cases.iter().filter(|case| case.name.to_lowercase().contains(&words)) {
            let outcome = run_every_way(&options.dir, &file, case, &mut pictures);
            tally.add(&format!("{stem}: {}", case.name), &outcome, options.verbose);
        }
    }
    if tally.n_passed + tally.n_failed == 0 {
        return Err(error!(Test, "no case matches '{filter}'"));
    }
    pictures.written().iter().for_each(|path| say(0, &format!("wrote {}", path.display())));
    say(0, &format!("\n{} passed, {} failed", tally.n_passed, tally.n_failed));
    Ok(tally.n_failed == 0)
}

/// Runs a case at each of its frame rates and worker counts, up to the first failure.
fn run_every_way(game_dir: &Path, file: &str, case: &Case, pictures: &mut Pictures) -> Outcome {
    let ways = match case.ways() {
        Ok(ways) => ways,
        Err(reason) => return Outcome::failed(format!("{}: {reason}", case.place)),
    };
    let mut first: Option<Outcome> = None;
    for way in &ways {
        let mut outcome = run::run(game_dir, file, case, way, pictures);
        let is_compared = ways.len() > 1 && outcome.value.is_some();
        if outcome.failures.is_empty() && outcome.n_checks == 0 && !is_compared {
            outcome.failures.push(format!("{}: the case made no check", case.place));
        }
        if let Some(first) = first.as_ref().filter(|first| outcome.failures.is_empty() && first.value != outcome.value)
        {
            let (expected, found) = excerpts(first.value.as_deref(), outcome.value.as_deref());
            outcome.failures.push(format!("{}: it returned {found}\nbut {expected} {}", case.place, ways[0]));
        }
        if !outcome.failures.is_empty() {
            if ways.len() > 1 {
                outcome.failures.insert(0, format!("{way}:"));
            }
            return outcome;
        }
        first.get_or_insert(outcome);
    }
    first.unwrap_or_default()
}

/// Two values that may be long, from shortly before where they part.
fn excerpts(a: Option<&str>, b: Option<&str>) -> (String, String) {
    let [a, b] = [a, b].map(|value| value.unwrap_or("undefined"));
    let start = a.chars().zip(b.chars()).take_while(|(a, b)| a == b).count().saturating_sub(80);
    let excerpt = |text: &str| {
        let (before, after) = (if start > 0 { "…" } else { "" }, text.chars().nth(start + 200).map_or("", |_| "…"));
        format!("{before}{}{after}", text.chars().skip(start).take(200).collect::<String>())
    };
    (excerpt(a), excerpt(b))
}

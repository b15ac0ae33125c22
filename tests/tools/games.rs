use std::path::PathBuf;
use std::process::Command;

use crate::{Ran, SENTE};

#[test]
fn the_acceptance_suite_and_every_example_pass_their_own_tests() {
    let examples = std::fs::read_dir("examples").unwrap().map(|entry| entry.unwrap().path());
    let games = examples.filter(|game| game.join("tests").is_dir()).chain([PathBuf::from("tests/acceptance")]);
    let failures: Vec<_> = games
        .map(|game| (Ran::of(Command::new(SENTE).arg("test").arg(&game)), game))
        .filter(|(ran, _)| ran.status != Some(0))
        .map(|(ran, game)| {
            let lines: Vec<_> =
                ran.out.lines().chain(ran.err.lines()).filter(|line| !line.starts_with("ok ")).collect();
            format!("{}\n{}", game.display(), lines.join("\n"))
        })
        .collect();
    assert!(failures.is_empty(), "{}", failures.join("\n\n"));
}

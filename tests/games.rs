//! Runs `sente test` on the acceptance suite and on every example that has tests.

use std::path::PathBuf;
use std::process::Command;

#[test]
fn every_game_passes_its_own_tests() {
    let examples = std::fs::read_dir("examples").unwrap().map(|entry| entry.unwrap().path());
    let games = examples.filter(|game| game.join("tests").is_dir()).chain([PathBuf::from("tests/acceptance")]);
    let fails = |game: &PathBuf| {
        let output = Command::new(env!("CARGO_BIN_EXE_sente")).arg("test").arg(game).output().unwrap();
        let [out, err] = [&output.stdout, &output.stderr].map(|bytes| String::from_utf8_lossy(bytes));
        println!("{}\n{out}{err}", game.display());
        !output.status.success()
    };
    assert_eq!(games.filter(fails).collect::<Vec<_>>(), [] as [PathBuf; 0]);
}

mod gtp;
mod matches;
mod sgf;

use std::path::Path;
use std::process::Command;

/// Runs `sente-go` in a folder. Gives whether it succeeded, its output and its errors.
fn run(folder: &Path, args: &[&str]) -> (bool, String, String) {
    let output = Command::new(env!("CARGO_BIN_EXE_sente-go")).current_dir(folder).args(args).output().unwrap();
    (output.status.success(), String::from_utf8(output.stdout).unwrap(), String::from_utf8(output.stderr).unwrap())
}

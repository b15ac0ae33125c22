//! `sente test`, `--agent` and saving, through the real binary.

mod agent;
mod checking;
mod games;
mod runner;
mod saving;
mod sound;

use std::path::{Path, PathBuf};
use std::process::Command;

use tempfile::TempDir;

const SENTE: &str = env!("CARGO_BIN_EXE_sente");

/// A temporary folder with a `game` in it, and a `home` that stands for the user's.
struct Place(TempDir);

struct Ran {
    status: Option<i32>,
    out: String,
    err: String,
}

impl Place {
    fn new(main: &str) -> Self {
        Self(TempDir::new().unwrap()).with("game/main.js", main)
    }

    fn with(self, path: &str, bytes: impl AsRef<[u8]>) -> Self {
        self.write(path, bytes);
        self
    }

    fn path(&self, path: impl AsRef<Path>) -> PathBuf {
        self.0.path().join(path)
    }

    fn write(&self, path: &str, bytes: impl AsRef<[u8]>) {
        std::fs::create_dir_all(self.path(path).parent().unwrap()).unwrap();
        std::fs::write(self.path(path), bytes).unwrap();
    }

    fn read(&self, path: &str) -> Vec<u8> {
        std::fs::read(self.path(path)).unwrap()
    }

    fn command(&self, program: &str) -> Command {
        let mut command = Command::new(program);
        let home = ["HOME", "XDG_DATA_HOME", "APPDATA"].map(|name| (name, self.path("home")));
        command.current_dir(self.0.path()).envs(home);
        command
    }

    /// The arguments are split at spaces.
    fn sente(&self, args: &str) -> Ran {
        Ran::of(self.command(SENTE).args(args.split(' ')))
    }
}

impl Ran {
    fn of(command: &mut Command) -> Self {
        let output = command.output().unwrap();
        let [out, err] = [output.stdout, output.stderr].map(|bytes| String::from_utf8(bytes).unwrap());
        Self { status: output.status.code(), out, err }
    }

    /// Checks the status, and that each piece is in one of the two streams.
    #[track_caller]
    fn shows(&self, status: i32, pieces: &[&str]) -> &Self {
        let all = format!("{}{}", self.out, self.err);
        assert_eq!(self.status, Some(status), "{all}");
        pieces.iter().for_each(|piece| assert!(all.contains(piece), "no {piece:?} in:\n{all}"));
        self
    }
}

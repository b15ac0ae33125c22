//! The `sente-go` command. Each subcommand is a module with `Args` and `run`.

mod sgf;

use std::io;
use std::process::ExitCode;

use clap::{Parser, Subcommand};

#[derive(Parser)]
#[command(version, about)]
struct Cli {
    #[command(subcommand)]
    command: Command,
}

#[derive(Subcommand)]
enum Command {
    /// Read and check SGF files
    Sgf(sgf::Args),
}

fn main() -> ExitCode {
    let outcome = match Cli::parse().command {
        Command::Sgf(args) => sgf::run(args),
    };
    outcome.unwrap_or_else(|error| {
        // A reader such as `head` has seen all that it wants.
        if error.downcast_ref::<io::Error>().is_some_and(|error| error.kind() == io::ErrorKind::BrokenPipe) {
            return ExitCode::SUCCESS;
        }
        eprintln!("error: {error:#}");
        ExitCode::FAILURE
    })
}

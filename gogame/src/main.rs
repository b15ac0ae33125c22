//! The `sente-go` command. Each subcommand is a module with `Args` and `run`.

mod bench;
mod gtp;
mod r#match;
mod player;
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
    /// Play through the Go Text Protocol, for Sabaki, GoGui, Lizzie and servers
    Gtp(gtp::Args),
    /// Play two GTP programs against each other
    Match(r#match::Args),
    /// Measure the speed of the playouts and the search
    Bench(bench::Args),
    /// Read and check SGF files
    Sgf(sgf::Args),
}

fn main() -> ExitCode {
    let outcome = match Cli::parse().command {
        Command::Gtp(args) => gtp::run(args),
        Command::Match(args) => r#match::run(args),
        Command::Bench(args) => bench::run(args),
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

//! `sente-go gtp`: the Go Text Protocol, version 2, on standard input and output.
//!
//! Invariant: every command gets exactly one response, in order, and one that fails changes nothing.

mod analysis;
mod clock;
mod commands;
mod rules;
mod setup;
mod thinking;
mod wire;

use std::io;
use std::process::ExitCode;
use std::time::{Duration, SystemTime};

use anyhow::Result;
use sente_go_bot::{Bot, Finish, Level, MAX_SIMULATIONS};
use sente_go_rules::{Board, Rng, Scoring};
use sente_jobs::Jobs;

use crate::player::SearchArgs;
use clock::Clock;
use rules::Rules;
use wire::Wire;

#[derive(clap::Args)]
pub struct Args {
    /// 1 to 3 play by rule of thumb; 4, 5 and 6 search for 300, 800 and 1,500 ms
    #[arg(long, default_value_t = 6, value_parser = clap::value_parser!(u8).range(1..=6))]
    level: u8,
    /// Search for this long, in place of the level's time
    #[arg(long, value_name = "N")]
    time_ms: Option<u32>,
    /// Search exactly this many times, whatever the clock says; with --seed, games repeat
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u32).range(1..=i64::from(MAX_SIMULATIONS)))]
    simulations: Option<u32>,
    #[command(flatten)]
    search: SearchArgs,
    /// [default: 0 with --simulations, else from the time of day]
    #[arg(long, value_name = "N")]
    seed: Option<u32>,
    /// chinese counts area and japanese territory [default: chinese, or what a loaded file says]
    #[arg(long)]
    rules: Option<Scoring>,
    /// Dead stones to capture before passing: none (agree), enough to win under any referee (safe), or all (clean)
    /// [default: safe, or agree after kgs-rules]
    #[arg(long, value_name = "agree|safe|clean", value_parser = finish)]
    finish: Option<Finish>,
    /// The answer to `name`. Lizzie shows score and ownership only for one that starts with KataGo
    #[arg(long, default_value = "Sente")]
    name: String,
    /// For loadsgf: the encoding of files whose CA property is missing or wrong
    #[arg(long, value_name = "NAME")]
    encoding: Option<String>,
}

fn finish(name: &str) -> Result<Finish, &'static str> {
    match name {
        "agree" => Ok(Finish::Agree),
        "safe" => Ok(Finish::Safe),
        "clean" => Ok(Finish::Clean),
        _ => Err("use agree, safe or clean"),
    }
}

struct Session {
    name: String,
    encoding: Option<String>,
    wire: Wire,
    bot: Bot,
    level: Level,
    n_simulations: Option<u32>,
    rng: Rng,
    board: Board,
    rules: Rules,
    clock: Clock,
}

pub fn run(args: Args) -> Result<ExitCode> {
    let level = match (Level::numbered(args.level).expect("clap checked the range"), args.time_ms) {
        (Level::Search(_), Some(time_ms)) => Level::Search(Duration::from_millis(time_ms.into())),
        (level, _) => level,
    };
    let time_of_day = || SystemTime::UNIX_EPOCH.elapsed().unwrap_or_default().as_micros() as u32;
    let jobs = Jobs::new(args.search.n_workers())?;
    let mut session = Session {
        bot: Bot::new(args.search.engine()?, &jobs),
        wire: Wire::open(io::stdin()),
        // A response must not hold a blank line.
        name: args.name.split_whitespace().collect::<Vec<_>>().join(" "),
        encoding: args.encoding,
        level,
        n_simulations: args.simulations,
        rng: Rng::new(args.seed.or(args.simulations.map(|_| 0)).unwrap_or_else(time_of_day)),
        board: Board::new(19)?,
        rules: Rules::new(args.rules, args.finish),
        clock: Clock::default(),
    };
    while let Some(command) = session.wire.next_command() {
        let outcome = session.execute(&command);
        session.wire.respond(outcome)?;
        if command.name == "quit" {
            break;
        }
    }
    Ok(ExitCode::SUCCESS)
}

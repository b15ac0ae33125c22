//! `sente-go match`: plays two GTP programs against each other.
//!
//! Invariant: games come in pairs with one opening and the colours swapped, so a lopsided opening favours neither.

mod game;
mod program;

use std::collections::HashSet;
use std::fs;
use std::io::{self, IsTerminal, Write};
use std::path::PathBuf;
use std::process::ExitCode;
use std::time::Duration;

use anyhow::{Context, Result};
use sente_go_rules::{Color, Game, Rng, Scoring, sgf};

use game::Player;
use program::Program;

#[derive(clap::Args)]
pub struct Args {
    /// The command line of one program, in quotes, such as "sente-go gtp --level 4"
    first: String,
    /// The command line of the other
    second: String,
    #[arg(long, value_name = "N", default_value_t = 10, value_parser = clap::value_parser!(u32).range(1..))]
    games: u32,
    #[arg(long, value_name = "N", default_value_t = 9)]
    size: u8,
    #[arg(long, default_value_t = 7.5, allow_negative_numbers = true)]
    komi: f32,
    /// How the referee counts; tell the programs the same on their own command lines
    #[arg(long, default_value = "chinese")]
    rules: Scoring,
    /// Random moves at the start of each pair of games
    #[arg(long, value_name = "N", default_value_t = 2)]
    opening_moves: u8,
    /// Chooses the openings
    #[arg(long, value_name = "N", default_value_t = 0)]
    seed: u32,
    /// Save each game in this folder
    #[arg(long, value_name = "DIR")]
    sgf: Option<PathBuf>,
    /// Give up on a program that takes longer than this over one command
    #[arg(long, value_name = "N", default_value_t = 120, value_parser = clap::value_parser!(u32).range(1..))]
    timeout_s: u32,
    /// Show what the programs write to standard error
    #[arg(long)]
    verbose: bool,
}

pub fn run(args: Args) -> Result<ExitCode> {
    let mut blank = Game::new(args.size)?;
    blank.set_komi(args.komi)?;
    blank.set_scoring(args.rules);
    if let Some(folder) = &args.sgf {
        fs::create_dir_all(folder).with_context(|| folder.display().to_string())?;
    }
    let start = |command_line| {
        let program = Program::start(command_line, Duration::from_secs(args.timeout_s.into()), args.verbose)?;
        anyhow::Ok(Player { program, move_times: Vec::new() })
    };
    let mut players = [start(&args.first)?, start(&args.second)?];
    if players[0].program.name == players[1].program.name {
        players.iter_mut().zip([" 1", " 2"]).for_each(|(player, suffix)| player.program.name += suffix);
    }
    let mut tally = Tally::default();
    let outcome = play_games(&args, &blank, &mut players, &mut tally);
    // The games that were finished still count when a program fails.
    if tally.n_games() > 0 {
        summarize(&players, &tally)?;
    }
    outcome.map(|()| ExitCode::SUCCESS)
}

fn play_games(args: &Args, blank: &Game, players: &mut [Player; 2], tally: &mut Tally) -> Result<()> {
    let (mut rng, mut opening, mut seen) = (Rng::new(args.seed), blank.clone(), HashSet::new());
    let show = |status: &str| {
        if io::stderr().is_terminal() {
            eprint!("\r{status:40}\r");
        }
    };
    for number in 1..=args.games {
        let [first, second] = players;
        let (first_color, seated) = if number % 2 == 1 {
            // A small board runs out of new openings, so the search for one is bounded.
            for _ in 0..100 {
                opening = blank.clone();
                game::add_opening(&mut opening, args.opening_moves, &mut rng);
                if seen.insert(opening.board().hash()) {
                    break;
                }
            }
            (Color::Black, [first, second])
        } else {
            (Color::White, [second, first])
        };
        let (mut game, label) = (opening.clone(), format!("game {number}/{}", args.games));
        let winner = game::play(&mut game, seated, |n_moves| show(&format!("{label}: move {n_moves}")));
        show("");
        match winner.context(label.clone())? {
            Some(color) if color == first_color => tally.n_wins += 1,
            Some(_) => tally.n_losses += 1,
            None => tally.n_draws += 1,
        }
        let [black, white] = Color::BOTH.map(|color| game.player(color));
        let (result, n_moves) = (game.result().unwrap_or_default(), game.main_moves().count());
        let remark = &game[game.current()].notes().comment;
        let (Tally { n_wins, n_losses, .. }, gap) = (&tally, if remark.is_empty() { "" } else { "; " });
        writeln!(
            io::stdout(),
            "{label}: {black} (B) against {white} (W), {result} in {n_moves} moves, now {n_wins}-{n_losses}{gap}{remark}"
        )?;
        if let Some(path) = args.sgf.as_ref().map(|folder| folder.join(format!("{number:04}.sgf"))) {
            fs::write(&path, sgf::write(&game)).with_context(|| path.display().to_string())?;
        }
    }
    Ok(())
}

fn summarize(players: &[Player; 2], tally: &Tally) -> io::Result<()> {
    let mut out = io::stdout().lock();
    let Tally { n_wins, n_losses, n_draws } = tally;
    let [rate, low, high] = tally.win_rate().map(|share| 100.0 * share);
    writeln!(
        out,
        "{} won {n_wins}, lost {n_losses} and drew {n_draws}: {rate:.1}% (95% interval {low:.1}% to {high:.1}%)",
        players[0].program.name
    )?;
    for Player { program, move_times } in players {
        let mean_ms = 1e3 * move_times.iter().sum::<Duration>().as_secs_f64() / move_times.len().max(1) as f64;
        let max_ms = 1e3 * move_times.iter().max().map_or(0.0, Duration::as_secs_f64);
        writeln!(out, "{}: {mean_ms:.1} ms a move, longest {max_ms:.1} ms, {} moves", program.name, move_times.len())?;
    }
    Ok(())
}

/// For the first program.
#[derive(Default)]
struct Tally {
    n_wins: u32,
    n_losses: u32,
    n_draws: u32,
}

impl Tally {
    fn n_games(&self) -> u32 {
        self.n_wins + self.n_losses + self.n_draws
    }

    /// The rate, and Wilson's 95% interval for it. A draw is half a win.
    fn win_rate(&self) -> [f64; 3] {
        let (n, z) = (f64::from(self.n_games()), 1.96);
        let rate = (f64::from(self.n_wins) + 0.5 * f64::from(self.n_draws)) / n;
        let middle = rate + z * z / (2.0 * n);
        let reach = z * (rate * (1.0 - rate) / n + z * z / (4.0 * n * n)).sqrt();
        let bound = |side: f64| ((middle + side * reach) / (1.0 + z * z / n)).clamp(0.0, 1.0);
        [rate, bound(-1.0), bound(1.0)]
    }
}

//! `sente-go-train label`: adds a teacher's answers to the shards of one board size.
//!
//! Invariant: each round of games is seeded by how full the shards are, so a later run goes on with new games.

use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::Instant;

use anyhow::{Context, Result, ensure};
use sente_go_bot::net::{Evaluator, Model, Network};
use sente_go_rules::{Board, Rng, sgf};
use sente_jobs::Jobs;
use walkdir::WalkDir;

use crate::games::Teacher;
use crate::shard::{Part, Shard, name};

const GAMES_PER_ROUND: usize = 64;
/// One game in this many.
const HELD_OUT_PERIOD: usize = 32;

#[derive(clap::Args)]
pub struct Args {
    /// The folder of shards
    #[arg(long, value_name = "DIR")]
    data: PathBuf,
    /// A KataGo network
    #[arg(long, value_name = "FILE")]
    teacher: PathBuf,
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u8).range(2..=19))]
    size: u8,
    /// Stop once the shards of this size hold this many
    #[arg(long, value_name = "N")]
    positions: usize,
    /// Stop after about this long
    #[arg(long, value_name = "N")]
    seconds: Option<u64>,
    /// A folder of SGF files of this size
    #[arg(long, value_name = "DIR")]
    sgf: Option<PathBuf>,
    /// How many games in 100 come from --sgf; the rest are self-play
    #[arg(long, value_name = "N", default_value_t = 50, requires = "sgf", value_parser = clap::value_parser!(u8).range(..=100))]
    sgf_percent: u8,
    #[arg(long, value_name = "N", default_value_t = 0)]
    seed: u32,
}

struct Played {
    part: Part,
    records: Vec<u8>,
    refusal: Option<anyhow::Error>,
}

pub fn run(args: &Args, jobs: &Jobs) -> Result<()> {
    let (start, network) = (Instant::now(), Arc::new(Network::new(Model::load(&args.teacher)?)?));
    let files = args.sgf.as_deref().map(sgf_files).transpose()?.unwrap_or_default();
    let open = |part| Shard::open_to_append(&args.data, args.size, part);
    let mut shards = [open(Part::Training)?, open(Part::HeldOut)?];
    let count = |shards: &[Shard; 2]| shards[0].n_samples + shards[1].n_samples;
    let (n_before, mut n_refused) = (count(&shards), 0);
    while count(&shards) < args.positions && args.seconds.is_none_or(|limit| start.elapsed().as_secs() < limit) {
        let mut seeds = crate::rng_for(args.seed, count(&shards));
        let mut games = [(); GAMES_PER_ROUND].map(|()| (Rng::new(seeds.next_u32()), None));
        jobs.for_chunks(&mut games, 1, |_, games| {
            games[0].1 = Some(play(args, &files, &mut Evaluator::new(network.clone()), games[0].0));
        });
        for Played { part, records, refusal } in games.into_iter().filter_map(|(_, played)| played) {
            shards[part as usize].append(&records)?;
            if let Some(error) = refusal {
                n_refused += 1;
                if n_refused <= 5 {
                    eprintln!("warning: {error:#}");
                }
            }
        }
    }
    let (n_new, [training, held_out]) = (count(&shards) - n_before, shards.map(|shard| shard.n_samples));
    println!(
        "{0}x{0}: {n_new} new positions in {1:.0} s; {training} for training and {held_out} held out; \
         self-play replaced {n_refused} unusable records",
        args.size,
        start.elapsed().as_secs_f32(),
    );
    Ok(())
}

fn sgf_files(dir: &Path) -> Result<Vec<PathBuf>> {
    let entries: Vec<_> = WalkDir::new(dir).sort_by_file_name().into_iter().collect::<Result<_, _>>()?;
    let is_sgf = |path: &PathBuf| path.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("sgf"));
    let files: Vec<_> = entries.into_iter().map(|entry| entry.into_path()).filter(is_sgf).collect();
    ensure!(!files.is_empty(), "{}: no .sgf files", name(dir));
    Ok(files)
}

fn play(args: &Args, files: &[PathBuf], evaluator: &mut Evaluator, mut rng: Rng) -> Played {
    let uses_record = !files.is_empty() && rng.below(100) < args.sgf_percent.into();
    // A file is held out by its place in the list, so that it never reaches both parts.
    let index = rng.below(if uses_record { files.len() } else { HELD_OUT_PERIOD });
    let part = if index % HELD_OUT_PERIOD == HELD_OUT_PERIOD - 1 { Part::HeldOut } else { Part::Training };
    let record =
        uses_record.then(|| last_board(&files[index], args.size, &mut rng).with_context(|| name(&files[index])));
    let (mut teacher, record) = (Teacher::new(evaluator, rng), record.transpose());
    match &record {
        Ok(Some(board)) => teacher.branch_off(board.clone()),
        _ => teacher.play_game(args.size),
    }
    Played { part, records: teacher.records, refusal: record.err() }
}

/// The end of the main line of one of the file's games.
fn last_board(path: &Path, size: u8, rng: &mut Rng) -> Result<Board> {
    let games = sgf::read(&std::fs::read(path)?)?;
    let game = &games[rng.below(games.len())];
    ensure!(game.size() == size, "the board is {0}x{0}", game.size());
    Ok(game.board_at(game.main_line().last().expect("a game has a root"))?)
}

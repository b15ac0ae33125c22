//! `sente-go sgf`: describes and checks SGF files.

use std::fs::File;
use std::io::{self, BufWriter, Read, Write};
use std::path::{Path, PathBuf};
use std::process::ExitCode;

use anyhow::{Context, Result, anyhow, ensure};
use sente_go_rules::limits::MAX_SGF_BYTES;
use sente_go_rules::{Action, Code, Color, Game, sgf};
use serde_json::json;
use walkdir::WalkDir;

#[derive(clap::Args)]
pub struct Args {
    #[command(subcommand)]
    command: Command,
    /// The encoding of files whose CA property is missing or wrong, such as gbk, shift_jis, euc-kr or latin1
    #[arg(long, global = true, value_name = "NAME")]
    encoding: Option<String>,
}

#[derive(clap::Subcommand)]
enum Command {
    /// Print one JSON object a game: size, komi, black, white, result and moves
    Info { file: PathBuf },
    /// Load, replay and round-trip every game, and list the files that fail
    Check {
        /// Files, and folders to search for .sgf files
        #[arg(required = true)]
        paths: Vec<PathBuf>,
    },
}

pub fn run(args: Args) -> Result<ExitCode> {
    match args.command {
        Command::Info { file } => info(&file, args.encoding.as_deref()),
        Command::Check { paths } => check(&paths, args.encoding.as_deref()),
    }
}

/// Every game of a file. Reads no further than the size limit, so a device or a huge file is refused at once.
pub fn load(path: &Path, encoding: Option<&str>) -> Result<Vec<Game>> {
    let mut bytes = Vec::with_capacity(8192);
    File::open(path)?.take(MAX_SGF_BYTES as u64 + 1).read_to_end(&mut bytes)?;
    let text = sgf::decode(&bytes, encoding).map_err(|error| match error.code {
        Code::Encoding => {
            anyhow!("{error}; name its encoding with --encoding, such as utf-8, gbk, shift_jis or latin1")
        }
        _ => error.into(),
    })?;
    Ok(sgf::parse(&text)?)
}

fn info(path: &Path, encoding: Option<&str>) -> Result<ExitCode> {
    let mut out = BufWriter::new(io::stdout().lock());
    for game in load(path, encoding).with_context(|| path.display().to_string())? {
        let line = json!({
            "size": game.size(),
            // Through its digits, since widening 6.4 would print 6.400000095367432.
            "komi": game.komi().to_string().parse::<f64>()?,
            "black": game.player(Color::Black),
            "white": game.player(Color::White),
            "result": game.result(),
            "moves": game.main_moves().filter(|mv| mv.action != Action::Resign).count(),
        });
        writeln!(out, "{line}")?;
    }
    out.flush()?;
    Ok(ExitCode::SUCCESS)
}

fn check(paths: &[PathBuf], encoding: Option<&str>) -> Result<ExitCode> {
    let mut out = io::stdout().lock();
    let (mut n_passed, mut n_failed) = (0, 0);
    let is_sgf = |path: &Path| path.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("sgf"));
    for entry in paths.iter().flat_map(|path| WalkDir::new(path).sort_by_file_name()) {
        let outcome = match entry {
            Ok(entry) if (entry.depth() > 0 && !is_sgf(entry.path())) || entry.path().is_dir() => continue,
            Ok(entry) => check_file(entry.path(), encoding).with_context(|| entry.path().display().to_string()),
            Err(error) => Err(anyhow!("{error}")),
        };
        match outcome {
            Ok(()) => n_passed += 1,
            Err(error) => {
                n_failed += 1;
                writeln!(out, "{error:#}")?;
            }
        }
    }
    writeln!(out, "{n_passed} passed, {n_failed} failed")?;
    ensure!(n_passed + n_failed > 0, "found no .sgf files");
    Ok(if n_failed == 0 { ExitCode::SUCCESS } else { ExitCode::FAILURE })
}

/// Loading replays every variation.
fn check_file(path: &Path, encoding: Option<&str>) -> Result<()> {
    for (number, game) in (1..).zip(load(path, encoding)?) {
        let again =
            sgf::parse(&sgf::write(&game)).with_context(|| format!("game {number} does not load once saved"))?;
        ensure!(again == [game], "game {number} changes when it is saved and loaded");
    }
    Ok(())
}

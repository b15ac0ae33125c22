//! The `sente` command line.

use std::ffi::OsString;
use std::path::PathBuf;
use std::process::ExitCode;
use std::time::Duration;

use clap::error::{ContextKind, ErrorKind};
use clap::{Args, Parser, Subcommand, ValueEnum, value_parser};
use sente_audio::{Output, WavFile};
use sente_gfx::Backend;
use sente_jobs::MAX_WORKERS;
use sente_kernel::{Result, error};
use sente_profiling::tracy;

use crate::project::MAX_WINDOW_SIDE_PX;
use crate::session::Session;
use crate::tools::agent::Agent;
use crate::{Settings, Stream, headless, tools, window};

const DEFAULT_SCREENSHOT_AT_S: f64 = 2.0;
const TRACY_PATIENCE: Duration = Duration::from_secs(10);

/// A 2D game engine. A game is a folder with a main.js.
#[derive(Parser)]
#[command(name = "sente", version, arg_required_else_help = true)]
#[command(after_help = "`sente --game DIR [OPTIONS]` runs a game as Russiano2D does.")]
struct Cli {
    #[command(subcommand)]
    command: Command,
}

#[derive(Subcommand)]
enum Command {
    /// Run a game
    Run {
        /// The game's folder
        dir: PathBuf,
        #[command(flatten)]
        options: Box<Options>,
    },
    /// Run a game's tests, which are DIR/tests/*.test.js
    Test(tools::test::Options),
    /// Find the faults in a game's files, without running it
    Check(tools::check::Options),
    /// Print or write the JSON Schemas of the data formats
    Schema(tools::check::schema::Options),
}

/// Runs a game as Russiano2D does: files are also looked for in the working directory.
#[derive(Parser)]
#[command(name = "sente", args_override_self = true)]
struct Russiano {
    /// The game's folder
    #[arg(long, value_name = "DIR", default_value = "game")]
    game: PathBuf,
    #[command(flatten)]
    options: Options,
}

#[derive(Clone, Copy, PartialEq, ValueEnum)]
enum Gpu {
    /// The best device, or a software one
    Auto,
    /// All of the CPU's work, and no picture
    None,
}

#[derive(Clone, Copy, PartialEq, ValueEnum)]
enum Speaker {
    /// The system's output, unless the run is headless
    Auto,
    /// All of the mixing, and no sound
    None,
}

#[derive(Args)]
struct Options {
    /// Open no window, and run frames back to back
    #[arg(long)]
    headless: bool,
    /// Take commands as JSON lines on standard input, and run frames only when told to
    #[arg(long)]
    agent: bool,
    /// Where the game keeps what it saves [default: its own folder among the user's data]
    #[arg(long, value_name = "DIR")]
    data: Option<PathBuf>,
    /// Exit after this many frames
    #[arg(long, value_name = "N", value_parser = value_parser!(u64).range(1..))]
    frames: Option<u64>,
    /// Exit after this many seconds' worth of frames
    #[arg(long, value_name = "S", value_parser = seconds)]
    seconds: Option<f64>,
    /// Seed the random numbers [default: 12345 headless, and a fresh one in a window]
    #[arg(long, value_name = "N")]
    seed: Option<u32>,
    /// Threads that do work, the main one included [default: one a core]
    #[arg(long, value_name = "N", value_parser = value_parser!(u16).range(1..=MAX_WORKERS as i64))]
    workers: Option<u16>,
    /// What each frame is worth, such as 0.02 or 1/144 [default: 1/60 headless, and real time in a window]
    #[arg(long, value_name = "SECONDS", value_parser = seconds)]
    fixed_dt: Option<f64>,
    /// Pace headless frames by the clock, and let them run on while files load
    #[arg(long, requires = "headless")]
    realtime: bool,
    /// The size of the view, such as 1920x1080
    #[arg(long, value_name = "WxH", value_parser = size, conflicts_with_all = ["width", "height"])]
    size: Option<[u32; 2]>,
    #[arg(long, hide = true, value_parser = side)]
    width: Option<u32>,
    #[arg(long, hide = true, value_parser = side)]
    height: Option<u32>,
    /// The window's title
    #[arg(long, allow_hyphen_values = true)]
    title: Option<String>,
    /// What the game reads as $.startScene
    #[arg(long, value_name = "NAME", allow_hyphen_values = true)]
    scene: Option<String>,
    /// What draws the frames
    #[arg(long, value_enum, default_value = "auto")]
    gpu: Gpu,
    /// What plays the sound
    #[arg(long, value_enum, default_value = "auto")]
    audio: Speaker,
    /// Write the sound to a WAV file instead of playing it
    #[arg(long, value_name = "FILE")]
    wav: Option<PathBuf>,
    /// Write a PNG of the last frame, or of the one at 2 s if the run has no end
    #[arg(long, value_name = "FILE")]
    screenshot: Option<PathBuf>,
    /// Take the screenshot at this time instead
    #[arg(long, value_name = "S", value_parser = seconds, requires = "screenshot")]
    screenshot_at: Option<f64>,
    /// Write timings, counts, errors and the state hash as JSON
    #[arg(long, value_name = "FILE")]
    report: Option<PathBuf>,
    /// Leave this many first frames out of the timings
    #[arg(long, value_name = "N", default_value_t = 0)]
    warmup: u64,
    /// Print a line of timings at the end
    #[arg(long)]
    stats: bool,
    /// Serve a Tracy profiler on localhost
    #[arg(long)]
    tracy: bool,
    /// Reload files when they change [default: in a window, unless --agent]
    #[arg(long, overrides_with = "no_hot_reload")]
    hot_reload: bool,
    /// Do not reload files when they change
    #[arg(long)]
    no_hot_reload: bool,
}

fn seconds(text: &str) -> Result<f64, String> {
    let (above, below) = text.split_once('/').unwrap_or((text, "1"));
    let parsed =
        above.trim().parse::<f64>().ok().zip(below.trim().parse::<f64>().ok()).map(|(above, below)| above / below);
    parsed
        .filter(|seconds| (1e-6..=1e9).contains(seconds))
        .ok_or_else(|| "expected seconds above 0, such as 0.5 or 1/60".into())
}

fn side(text: &str) -> Result<u32, String> {
    let side = text.trim().parse().ok().filter(|side| (1..=MAX_WINDOW_SIDE_PX).contains(side));
    side.ok_or_else(|| format!("expected pixels from 1 to {MAX_WINDOW_SIDE_PX}"))
}

fn size(text: &str) -> Result<[u32; 2], String> {
    let (width, height) = text.split_once(['x', 'X', '×']).ok_or("expected a size such as 1280x720")?;
    Ok([side(width)?, side(height)?])
}

/// In this form an argument that is not known is only a warning.
fn parse_russiano(mut args: Vec<OsString>) -> Russiano {
    loop {
        let error = match Russiano::try_parse_from(&args) {
            Ok(parsed) => return parsed,
            Err(error) => error,
        };
        let unknown = error.get(ContextKind::InvalidArg).filter(|_| error.kind() == ErrorKind::UnknownArgument);
        let is_unknown = |arg: &OsString| {
            unknown.is_some_and(|name| arg.to_string_lossy().split('=').next() == Some(&name.to_string()))
        };
        let Some(index) = args.iter().rposition(is_unknown).filter(|&index| index > 0) else { error.exit() };
        eprintln!("warning: {} is not an option of this version, and is ignored", args.remove(index).display());
    }
}

pub fn main(args: Vec<OsString>) -> ExitCode {
    let is_own_flag = |arg: &str| matches!(arg, "-h" | "--help" | "-V" | "--version");
    let is_russiano =
        args.get(1).and_then(|arg| arg.to_str()).is_some_and(|arg| arg.starts_with('-') && !is_own_flag(arg));
    let outcome = if is_russiano {
        let Russiano { game, options } = parse_russiano(args);
        run(Settings { second_root: std::env::current_dir().ok(), ..Settings::new(game) }, options)
    } else {
        match Cli::parse_from(args).command {
            Command::Run { dir, options } => run(Settings::new(dir), *options),
            Command::Test(options) => tools::test::run(options),
            Command::Check(options) => tools::check::run(options),
            Command::Schema(options) => tools::check::schema::run(options),
        }
    };
    match outcome.inspect_err(|error| eprintln!("error: {error}")) {
        Ok(true) => ExitCode::SUCCESS,
        _ => ExitCode::FAILURE,
    }
}

fn fresh_seed() -> Result<u32> {
    let seed = getrandom::u32().map_err(|cause| error!(System, "cannot draw a seed: {cause}"))?;
    eprintln!("seed {seed}");
    Ok(seed)
}

/// Gives whether the run counts as a success.
fn run(defaults: Settings, options: Options) -> Result<bool> {
    if options.gpu == Gpu::None && options.screenshot.is_some() {
        return Err(error!(BadArgument, "--gpu none draws no picture, so it cannot take a --screenshot"));
    }
    if options.frames.is_some_and(|n_frames| n_frames <= options.warmup) {
        return Err(error!(BadArgument, "--frames counts the --warmup too, so this would measure no frame"));
    }
    let sound = match &options.wav {
        Some(path) => Output::File(WavFile::create(path)?),
        None if options.headless || options.audio == Speaker::None => Output::Nowhere,
        None => Output::Device,
    };
    let mut settings = Settings {
        sound,
        data_dir: options.data,
        is_agent: options.agent,
        is_realtime: options.realtime || !(options.headless || options.agent),
        hot_reloads: options.hot_reload || !(options.no_hot_reload || options.headless || options.agent),
        title: options.title,
        start_scene: options.scene,
        size_px: options.size.map_or([options.width, options.height], |size| size.map(Some)),
        seed: options.seed.or(options.headless.then_some(Settings::HEADLESS_SEED)).map_or_else(fresh_seed, Ok)?,
        n_workers: options.workers.map_or(defaults.n_workers, usize::from),
        backend: if options.gpu == Gpu::None { Backend::None } else { Backend::Auto },
        is_measured: options.report.is_some() || options.stats || options.tracy,
        warmup_frames: options.warmup,
        ..defaults
    };
    if options.agent {
        // Standard output is the protocol's.
        let mut print = settings.print;
        settings.print = Box::new(move |_, line| print(Stream::Err, line));
    }
    let is_endless = options.frames.is_none() && options.seconds.is_none() && !options.agent;
    let screenshot_at_s =
        options.screenshot_at.or((is_endless && options.screenshot.is_some()).then_some(DEFAULT_SCREENSHOT_AT_S));
    let session = Session {
        n_frames: options.frames,
        // With nobody to close it, a run that was started for a picture ends with the picture.
        seconds: options.seconds.or(screenshot_at_s.filter(|_| is_endless && options.headless)),
        fixed_dt_s: options.fixed_dt,
        screenshot: options.screenshot,
        screenshot_at_s,
        report: options.report,
        prints_stats: options.stats,
        agent: options.agent.then(|| Agent::new(options.fixed_dt)).transpose()?,
    };

    if options.tracy {
        tracy::start();
        tracy::name_thread("worker 0");
        eprintln!("waiting up to {} s for a Tracy profiler on localhost", TRACY_PATIENCE.as_secs());
        tracy::wait_for_profiler(TRACY_PATIENCE);
    }
    let outcome = match options.headless {
        true => headless::run(settings, session, options.realtime),
        false => window::run(settings, session).map(|()| true),
    };
    // SAFETY: The engine is gone, and with it every job and zone.
    unsafe { tracy::finish() };
    outcome
}

//! The table of commands, and the short ones.

use anyhow::{Context, Result, anyhow, bail, ensure};
use sente_go_rules::limits::MAX_KOMI;
use sente_go_rules::{Action, Board, Color, Move, Point, Position};

use super::Session;
use super::analysis::Dialect;
use super::clock::Clock;
use super::wire::Command;

type Handler = fn(&mut Session, &Command) -> Result<String>;

pub const DONE: Result<String> = Ok(String::new());

const COMMANDS: &[(&str, Handler)] = &[
    ("protocol_version", |_, _| Ok("2".into())),
    ("name", |session, _| Ok(session.name.clone())),
    ("version", |_, _| Ok(env!("CARGO_PKG_VERSION").into())),
    ("known_command", |_, command| Ok(command.word(0, |name| Some(handler(name).is_some()))?.to_string())),
    ("list_commands", |_, _| Ok(COMMANDS.iter().map(|(name, _)| *name).collect::<Vec<_>>().join("\n"))),
    ("quit", |_, _| DONE),
    ("boardsize", Session::boardsize),
    ("clear_board", |session, _| session.start(Board::new(session.board.size())?)),
    ("komi", Session::set_komi),
    ("play", Session::play),
    ("undo", |session, _| session.board.undo().then(String::new).context("cannot undo")),
    ("fixed_handicap", Session::fixed_handicap),
    ("place_free_handicap", Session::place_free_handicap),
    ("set_free_handicap", Session::set_free_handicap),
    ("loadsgf", Session::loadsgf),
    ("showboard", |session, _| Ok(diagram(&session.board))),
    ("time_settings", Session::time_settings),
    ("time_left", Session::time_left),
    ("kgs-time_settings", Session::kgs_time_settings),
    ("kgs-rules", |session, command| session.rules.follow_kgs(&command.parsed::<String>(0)?).and(DONE)),
    ("kata-set-rules", Session::set_rules),
    ("genmove", Session::genmove),
    ("kgs-genmove_cleanup", Session::genmove_cleanup),
    ("reg_genmove", Session::reg_genmove),
    ("final_score", Session::final_score),
    ("final_status_list", Session::final_status_list),
    ("lz-analyze", |session, command| session.analyze(command, Dialect::Leela)),
    ("kata-analyze", |session, command| session.analyze(command, Dialect::Kata)),
    ("lz-genmove_analyze", |session, command| session.genmove_analyze(command, Dialect::Leela)),
    ("kata-genmove_analyze", |session, command| session.genmove_analyze(command, Dialect::Kata)),
    // Any command ends analysis; this is the one that clients send to do nothing else.
    ("stop", |_, _| DONE),
];

fn handler(name: &str) -> Option<Handler> {
    COMMANDS.iter().find(|(known, _)| *known == name).map(|(_, handler)| *handler)
}

impl Session {
    pub fn execute(&mut self, command: &Command) -> Result<String> {
        ensure!(!command.is_cut_short, "line too long");
        handler(&command.name).context("unknown command")?(self, command)
    }

    fn set_komi(&mut self, command: &Command) -> Result<String> {
        let komi: f32 = command.parsed(0)?;
        ensure!(komi.abs() <= MAX_KOMI, "komi is from -{MAX_KOMI} to {MAX_KOMI}");
        self.rules.komi = Some(komi);
        DONE
    }

    fn set_rules(&mut self, command: &Command) -> Result<String> {
        self.rules.scoring = command.words.join(" ").replace('-', " ").parse()?;
        DONE
    }

    /// Takes either colour at any time, and a repeat that the controller's rules allow, but never a suicide.
    fn play(&mut self, command: &Command) -> Result<String> {
        let color = command.word(0, Color::from_gtp)?;
        let mv = Move { color, action: command.word(1, |vertex| Action::from_gtp(vertex, self.board.size()))? };
        let mut trial = *self.board;
        trial.set_to_play(color);
        trial.play(mv).and_then(|_| self.board.play_recorded(mv)).map_err(|_| anyhow!("illegal move"))?;
        DONE
    }

    fn time_settings(&mut self, command: &Command) -> Result<String> {
        self.clock = Clock::new(command.word(0, length_s)?, command.word(1, length_s)?, command.parsed(2)?);
        DONE
    }

    fn kgs_time_settings(&mut self, command: &Command) -> Result<String> {
        let time_s = |index| command.word(index, length_s);
        self.clock = match command.parsed::<String>(0)?.to_ascii_lowercase().as_str() {
            "none" => Clock::default(),
            "absolute" => Clock::new(time_s(1)?, 0.0, 0),
            "canadian" => Clock::new(time_s(1)?, time_s(2)?, command.parsed(3)?),
            "byoyomi" => Clock::byo_yomi(time_s(1)?, time_s(2)?, command.parsed(3)?),
            _ => bail!("syntax error"),
        };
        DONE
    }

    fn time_left(&mut self, command: &Command) -> Result<String> {
        self.clock.set_left(command.word(0, Color::from_gtp)?, command.word(1, seconds)?, command.parsed(2)?);
        DONE
    }
}

fn seconds(word: &str) -> Option<f64> {
    word.parse().ok().filter(|time_s: &f64| time_s.is_finite())
}

fn length_s(word: &str) -> Option<f64> {
    seconds(word).filter(|time_s| *time_s >= 0.0)
}

pub fn vertices(points: impl Iterator<Item = Point>, size: u8) -> String {
    points.map(|point| point.to_gtp(size)).collect::<Vec<_>>().join(" ")
}

fn diagram(position: &Position) -> String {
    let size = position.size();
    let letters: String = (0..size).map(|x| format!(" {}", &Point::new(x, 0).to_gtp(size)[..1])).collect();
    let rows = position.to_string();
    let rows: String = (1..=size).rev().zip(rows.lines()).map(|(number, row)| format!("\n{number:2} {row}")).collect();
    let [black, white] = Color::BOTH.map(|color| position.captures(color));
    format!("\n  {letters}{rows}\nX has captured {black} and O {white}")
}

//! The table of commands, and those that need no search.

use std::path::Path;

use anyhow::{Context, Result, anyhow, bail, ensure};
use sente_go_rules::limits::MAX_KOMI;
use sente_go_rules::{
    Action, Board, Color, Move, NodeId, Point, PointSet, Position, fixed_handicap, max_fixed_handicap,
};

use super::Session;
use super::analysis::Dialect;
use super::clock::Clock;
use super::wire::Command;

type Handler = fn(&mut Session, &Command) -> Result<String>;

const DONE: Result<String> = Ok(String::new());

const COMMANDS: &[(&str, Handler)] = &[
    ("protocol_version", |_, _| Ok("2".into())),
    ("name", |_, _| Ok("Sente".into())),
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

    fn start(&mut self, board: Board) -> Result<String> {
        self.board = board;
        self.clock.restart();
        DONE
    }

    fn boardsize(&mut self, command: &Command) -> Result<String> {
        let size = u8::try_from(command.number::<i64>(0)?).ok();
        self.start(size.and_then(|size| Board::new(size).ok()).context("unacceptable size")?)
    }

    fn set_komi(&mut self, command: &Command) -> Result<String> {
        let komi: f32 = command.number(0)?;
        ensure!(komi.abs() <= MAX_KOMI, "komi is from -{MAX_KOMI} to {MAX_KOMI}");
        self.komi = Some(komi);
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

    fn fixed_handicap(&mut self, command: &Command) -> Result<String> {
        let n_stones = u8::try_from(command.number::<i64>(0)?).unwrap_or(0);
        self.place_handicap(&fixed_handicap(self.board.size(), n_stones).unwrap_or_default())
    }

    /// The star points first, and then each stone as far from the others and the edge as it can be.
    fn place_free_handicap(&mut self, command: &Command) -> Result<String> {
        let (size, n_stones) = (self.board.size(), command.number::<i64>(0)?);
        ensure!((2..i64::from(size).pow(2)).contains(&n_stones), "invalid number of stones");
        let n_fixed = n_stones.min(max_fixed_handicap(size).into()) as u8;
        let mut stones = fixed_handicap(size, n_fixed).unwrap_or_default();
        while stones.len() < n_stones as usize {
            let room = |point: &Point| {
                let squared = |dx: u8, dy: u8| u32::from(dx).pow(2) + u32::from(dy).pow(2);
                let line = 1 + point.x.min(point.y).min(size - 1 - point.x.max(point.y));
                let gaps = stones.iter().map(|stone| squared(stone.x.abs_diff(point.x), stone.y.abs_diff(point.y)));
                gaps.fold(squared(line, 0), u32::min)
            };
            stones.extend(PointSet::board(size).iter().max_by_key(room));
        }
        self.place_handicap(&stones)
    }

    fn set_free_handicap(&mut self, command: &Command) -> Result<String> {
        let size = self.board.size();
        let stones: Option<Vec<Point>> = command.words.iter().map(|vertex| Point::from_gtp(vertex, size)).collect();
        self.place_handicap(&stones.filter(|stones| stones.len() >= 2).context("bad vertex list")?)?;
        DONE
    }

    fn place_handicap(&mut self, stones: &[Point]) -> Result<String> {
        let size = self.board.size();
        ensure!(self.board.empty_points() == PointSet::board(size), "board not empty");
        ensure!(!stones.is_empty(), "invalid number of stones");
        self.board = Position::from_stones(size, stones, &[], Color::White).ok().context("bad vertex list")?.into();
        Ok(vertices(stones.iter().copied(), size))
    }

    /// Follows the main line of the first game, to just before the move with the given number.
    fn loadsgf(&mut self, command: &Command) -> Result<String> {
        let (path, move_number) = match &command.words[..] {
            [] => bail!("syntax error"),
            // GTP has no quoting, and paths have spaces.
            [path @ .., last] if !path.is_empty() && last.parse::<usize>().is_ok() => (path.join(" "), last.parse()?),
            path => (path.join(" "), usize::MAX),
        };
        let mut game = crate::sgf::load(Path::new(&path), None).context("cannot load file")?.swap_remove(0);
        let mut moves = game.main_line().filter_map(|id| Some((id, game[id].mv()?)));
        let next = moves.nth(move_number.saturating_sub(1));
        drop(moves);
        let end = next.map_or(game.main_line().last(), |(id, _)| Some(id));
        game.go_to(end.unwrap_or(NodeId::ROOT))?;
        let mut board = game.board().clone();
        if let Some((_, mv)) = next {
            board.undo();
            board.set_to_play(mv.color);
        }
        (self.komi, self.scoring) = (Some(game.komi()), self.fixed_scoring.unwrap_or(game.scoring()));
        self.start(board)?;
        Ok(if self.board.to_play() == Color::Black { "black" } else { "white" }.into())
    }

    fn time_settings(&mut self, command: &Command) -> Result<String> {
        let length_s = |index| command.word(index, |word| seconds(word).filter(|time_s| *time_s >= 0.0));
        self.clock = Clock::new(length_s(0)?, length_s(1)?, command.number(2)?);
        DONE
    }

    fn time_left(&mut self, command: &Command) -> Result<String> {
        self.clock.set_left(command.word(0, Color::from_gtp)?, command.word(1, seconds)?, command.number(2)?);
        DONE
    }
}

fn seconds(word: &str) -> Option<f64> {
    word.parse().ok().filter(|time_s: &f64| time_s.is_finite())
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

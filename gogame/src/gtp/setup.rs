//! The commands that start a game: an empty board, a handicap or a file.

use std::path::Path;

use anyhow::{Context, Result, bail, ensure};
use sente_go_rules::{Board, Color, NodeId, Point, PointSet, Position, fixed_handicap, max_fixed_handicap};

use super::Session;
use super::commands::{DONE, vertices};
use super::wire::Command;

impl Session {
    pub fn start(&mut self, board: Board) -> Result<String> {
        self.board = board;
        self.rules.n_handicap_stones = 0;
        self.clock.restart();
        DONE
    }

    pub fn boardsize(&mut self, command: &Command) -> Result<String> {
        let size = u8::try_from(command.parsed::<i64>(0)?).ok();
        self.start(size.and_then(|size| Board::new(size).ok()).context("unacceptable size")?)
    }

    pub fn fixed_handicap(&mut self, command: &Command) -> Result<String> {
        let n_stones = u8::try_from(command.parsed::<i64>(0)?).unwrap_or(0);
        self.place_handicap(&fixed_handicap(self.board.size(), n_stones).unwrap_or_default())
    }

    /// The star points first, and then each stone as far from the others and the edge as it can be.
    pub fn place_free_handicap(&mut self, command: &Command) -> Result<String> {
        let (size, n_stones) = (self.board.size(), command.parsed::<i64>(0)?);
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

    pub fn set_free_handicap(&mut self, command: &Command) -> Result<String> {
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
        self.rules.n_handicap_stones = stones.len();
        Ok(vertices(stones.iter().copied(), size))
    }

    /// Follows the main line of the first game, to just before the move with the given number.
    pub fn loadsgf(&mut self, command: &Command) -> Result<String> {
        let (path, move_number) = match &command.words[..] {
            [] => bail!("syntax error"),
            // GTP has no quoting, and paths have spaces.
            [path @ .., last] if !path.is_empty() && last.parse::<usize>().is_ok() => (path.join(" "), last.parse()?),
            path => (path.join(" "), usize::MAX),
        };
        let mut game =
            crate::sgf::load(Path::new(&path), self.encoding.as_deref()).context("cannot load file")?.swap_remove(0);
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
        (self.rules.komi, self.rules.scoring) = (Some(game.komi()), game.scoring());
        self.start(board)?;
        Ok(if self.board.to_play() == Color::Black { "black" } else { "white" }.into())
    }
}

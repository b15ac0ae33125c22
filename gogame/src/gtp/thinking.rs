//! The commands that ask the bot: moves, analysis and the final count.

use std::time::{Duration, Instant};

use anyhow::{Result, bail};
use sente_go_bot::{Budget, Finish, Level, Request, Thinking, simple_move};
use sente_go_rules::{Action, Color, Move, PointSet, Position, Scoring, default_komi};

use super::Session;
use super::analysis::{Dialect, Options};
use super::commands::vertices;
use super::wire::Command;

impl Session {
    /// GTP may ask either colour to move, also after two passes.
    fn request(&self, color: Color, budget: Budget, seed: u32) -> Request {
        let mut board = self.board.clone();
        board.set_to_play(color);
        let komi = self.komi.unwrap_or(default_komi(board.size()));
        // Play that goes on after two passes is a dispute, and captures settle it.
        let is_disputed =
            self.scoring == Scoring::Area && self.board.history().iter().chain([&*self.board]).any(Position::is_over);
        let finish = if is_disputed { Finish::Clean } else { self.finish };
        Request { scoring: self.scoring, seed, finish, ..Request::new(board, komi, budget) }
    }

    pub fn genmove(&mut self, command: &Command) -> Result<String> {
        self.make_move(command.word(0, Color::from_gtp)?, None)
    }

    pub fn genmove_cleanup(&mut self, command: &Command) -> Result<String> {
        let usual = std::mem::replace(&mut self.finish, Finish::Clean);
        let outcome = self.genmove(command);
        self.finish = usual;
        outcome
    }

    pub fn reg_genmove(&mut self, command: &Command) -> Result<String> {
        Ok(self.choose(command.word(0, Color::from_gtp)?, None)?.to_gtp(self.board.size()))
    }

    pub fn genmove_analyze(&mut self, command: &Command, dialect: Dialect) -> Result<String> {
        let options = Options::parse(&command.words, dialect)?;
        self.wire.start_stream()?;
        Ok(format!("play {}", self.make_move(options.color.unwrap_or(self.board.to_play()), Some(&options))?))
    }

    fn make_move(&mut self, color: Color, options: Option<&Options>) -> Result<String> {
        let start = Instant::now();
        let action = self.choose(color, options)?;
        if action != Action::Resign {
            self.board.play_recorded(Move { color, action })?;
        }
        self.clock.charge(color, start.elapsed());
        Ok(action.to_gtp(self.board.size()))
    }

    fn choose(&mut self, color: Color, options: Option<&Options>) -> Result<Action> {
        let seed = self.rng.next_u32();
        let mut request = self.request(color, Budget::UntilCancelled, seed);
        request.budget = match (self.level, self.n_simulations) {
            (Level::Simple(level), _) => return Ok(simple_move(&request.board, level, &mut self.rng)?.0),
            (_, Some(n_simulations)) => Budget::Simulations(n_simulations),
            (Level::Search(time), None) => Budget::Time(self.clock.time_for_move(&request.board).unwrap_or(time)),
        };
        let thinking = self.bot.think(request)?;
        let Some(options) = options else { return Ok(thinking.wait().action) };
        self.watch(&thinking, options, |_| false)?;
        Ok(thinking.cancel().action)
    }

    pub fn analyze(&mut self, command: &Command, dialect: Dialect) -> Result<String> {
        let options = Options::parse(&command.words, dialect)?;
        // A seed of its own, so that looking at a game does not change how it goes on.
        let request = self.request(options.color.unwrap_or(self.board.to_play()), Budget::UntilCancelled, 0);
        let thinking = self.bot.think(request)?;
        self.wire.start_stream()?;
        self.watch(&thinking, &options, |session| session.wire.is_interrupted(Duration::ZERO))?;
        // A search that has filled its memory is over, but the response lasts until the next command.
        while !self.wire.is_interrupted(options.interval.max(Duration::from_millis(100))) {
            self.show(&thinking, &options)?;
        }
        Ok(String::new())
    }

    /// Helps the search and shows it, until it is done or called off.
    fn watch(&mut self, thinking: &Thinking, options: &Options, is_called_off: fn(&mut Self) -> bool) -> Result<()> {
        let mut shown_at = Instant::now();
        while !thinking.is_done() {
            if is_called_off(self) {
                return Ok(());
            }
            thinking.help();
            if shown_at.elapsed() >= options.interval {
                self.show(thinking, options)?;
                shown_at = Instant::now();
            }
        }
        self.show(thinking, options)
    }

    fn show(&self, thinking: &Thinking, options: &Options) -> Result<()> {
        let report = thinking.report(options.detail);
        if !report.candidates.is_empty() {
            self.wire.stream(&options.line(&report, &self.board))?;
        }
        Ok(())
    }

    /// The request for the position as it stands, and its dead stones.
    fn judge(&mut self) -> (Request, PointSet) {
        let request = self.request(self.board.to_play(), Budget::UntilCancelled, 0);
        let dead = self.bot.dead_stones(&request);
        (request, dead)
    }

    pub fn final_score(&mut self, _: &Command) -> Result<String> {
        let (Request { board, scoring, komi, .. }, dead) = self.judge();
        Ok(board.score(scoring, komi, dead).to_string())
    }

    /// One chain a line.
    pub fn final_status_list(&mut self, command: &Command) -> Result<String> {
        let status = command.word(0, |word| Some(word.to_ascii_lowercase()))?;
        let (Request { board, .. }, dead) = self.judge();
        // Seki is where the two ways to count disagree about eyes.
        let [by_area, by_territory] =
            [Scoring::Area, Scoring::Territory].map(|scoring| board.score(scoring, 0.0, dead).neutral);
        let eyes = by_territory - by_area;
        let with_eyes: PointSet = board
            .groups()
            .map(|group| group.stones - dead)
            .filter(|stones| stones.adjacent().intersects(eyes))
            .collect();
        let shared = with_eyes.adjacent() & by_area;
        let without = board.groups().filter(|group| (group.liberties - shared).is_empty());
        let in_seki = with_eyes | (without.map(|group| group.stones).collect::<PointSet>() - dead);
        let wanted = match status.as_str() {
            "dead" => dead,
            "seki" => in_seki,
            "alive" => PointSet::board(board.size()) - dead - in_seki,
            _ => bail!("syntax error"),
        };
        let chains = board.groups().filter(|group| group.stones.intersects(wanted));
        Ok(chains.map(|group| vertices(group.stones.iter(), board.size())).collect::<Vec<_>>().join("\n"))
    }
}

//! The commands that ask the bot: moves, analysis and the final count.

use std::time::{Duration, Instant};

use anyhow::{Result, bail};
use sente_go_bot::{Budget, Finish, Level, Request, Thinking, simple_move};
use sente_go_rules::{Action, Color, Move, PointSet};

use super::Session;
use super::analysis::{Dialect, Options};
use super::commands::vertices;
use super::wire::Command;

impl Session {
    fn request(&self, color: Color) -> Request {
        self.rules.request(&self.board, color)
    }

    fn request_with(&self, options: &Options) -> Request {
        Request { avoid: options.avoid.clone(), ..self.request(options.color.unwrap_or(self.board.to_play())) }
    }

    pub fn genmove(&mut self, command: &Command) -> Result<String> {
        self.make_move(self.request(command.word(0, Color::from_gtp)?), None)
    }

    pub fn genmove_cleanup(&mut self, command: &Command) -> Result<String> {
        let request = self.request(command.word(0, Color::from_gtp)?);
        self.make_move(Request { finish: Finish::Clean, may_resign: false, ..request }, None)
    }

    pub fn reg_genmove(&mut self, command: &Command) -> Result<String> {
        Ok(self.choose(self.request(command.word(0, Color::from_gtp)?), None)?.to_gtp(self.board.size()))
    }

    pub fn genmove_analyze(&mut self, command: &Command, dialect: Dialect) -> Result<String> {
        let options = Options::parse(&command.words, dialect, self.board.size())?;
        self.wire.start_stream()?;
        Ok(format!("play {}", self.make_move(self.request_with(&options), Some(&options))?))
    }

    fn make_move(&mut self, request: Request, options: Option<&Options>) -> Result<String> {
        let (color, start) = (request.board.to_play(), Instant::now());
        let action = self.choose(request, options)?;
        if action != Action::Resign {
            self.board.play_recorded(Move { color, action })?;
        }
        self.clock.charge(color, start.elapsed());
        Ok(action.to_gtp(self.board.size()))
    }

    fn choose(&mut self, mut request: Request, options: Option<&Options>) -> Result<Action> {
        request.seed = self.rng.next_u32();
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
        let options = Options::parse(&command.words, dialect, self.board.size())?;
        // It draws no seed, so that looking at a game does not change how it goes on.
        let thinking = self.bot.think(self.request_with(&options))?;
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
        let request = self.request(self.board.to_play());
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
        let in_seki = board.seki_stones(dead);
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

//! How a game is counted and finished, as the options, the controller and loaded files have set it.

use anyhow::Result;
use sente_go_bot::{Budget, Finish, Request};
use sente_go_rules::{Board, Color, Position, Scoring, default_komi};

#[derive(Default)]
pub struct Rules {
    /// `None` until the controller or a file sets it.
    pub komi: Option<f32>,
    pub scoring: Scoring,
    pub n_handicap_stones: usize,
    /// From the options, which nothing overrides.
    fixed_scoring: Option<Scoring>,
    fixed_finish: Option<Finish>,
    finish: Finish,
    /// White gets a point for each handicap stone beyond this many.
    n_free_stones: Option<usize>,
}

impl Rules {
    pub fn new(fixed_scoring: Option<Scoring>, fixed_finish: Option<Finish>) -> Self {
        Self { fixed_scoring, fixed_finish, ..Self::default() }
    }

    /// KGS makes up for a handicap when it counts area, and asks for a clean-up if it needs one.
    pub fn follow_kgs(&mut self, name: &str) -> Result<()> {
        self.scoring = name.replace('_', " ").parse()?;
        self.finish = Finish::Agree;
        self.n_free_stones = ["chinese", "aga"].iter().position(|known| name.eq_ignore_ascii_case(known));
        Ok(())
    }

    /// GTP may ask either colour to move, also after two passes.
    pub fn request(&self, board: &Board, color: Color) -> Request {
        // Play that goes on after two passes is a dispute, which captures settle.
        let is_disputed = board.history().iter().chain([board.position()]).any(Position::is_over);
        let mut board = board.clone();
        board.set_to_play(color);
        let scoring = self.fixed_scoring.unwrap_or(self.scoring);
        let n_free = self.n_free_stones.filter(|_| scoring == Scoring::Area).unwrap_or(usize::MAX);
        let komi =
            self.komi.unwrap_or(default_komi(board.size())) + self.n_handicap_stones.saturating_sub(n_free) as f32;
        let finish = match scoring {
            Scoring::Area if is_disputed => Finish::Clean,
            _ => self.fixed_finish.unwrap_or(self.finish),
        };
        Request { scoring, finish, ..Request::new(board, komi, Budget::UntilCancelled) }
    }
}

//! Where positions come from: a teacher's games against itself, and short branches off recorded games.

use sente_go_bot::net::{Evaluator, Features, Symmetry};
use sente_go_rules::{Action, Board, Color, Game, Move, Point, Rng, Scoring, max_fixed_handicap};

use crate::sample::Sample;

const BRANCHES_PER_RECORD: usize = 10;
const MAX_BRANCH_POSITIONS: usize = 4;

pub struct Teacher<'a> {
    evaluator: &'a mut Evaluator,
    rng: Rng,
    scoring: Scoring,
    komi: f32,
    /// The komi that would have made the last position even.
    fair_komi: f32,
    /// The share of moves that are drawn evenly from the board.
    blunder_rate: f64,
    pub records: Vec<u8>,
}

impl<'a> Teacher<'a> {
    /// For one game.
    pub fn new(evaluator: &'a mut Evaluator, mut rng: Rng) -> Self {
        let scoring = if rng.below(4) == 0 { Scoring::Territory } else { Scoring::Area };
        let komi = [7.5, 7.5, 7.0, 6.5, 5.5, 0.5, rng.below(61) as f32 / 2.0 - 10.0][rng.below(7)];
        let blunder_rate = [0.0, 0.01, 0.02, 0.04, 0.15][rng.below(5)];
        Self { evaluator, rng, scoring, komi, fair_komi: komi, blunder_rate, records: Vec::new() }
    }

    pub fn play_game(&mut self, size: u8) {
        let max_handicap = usize::from(max_fixed_handicap(size).min(size / 2));
        let has_handicap = max_handicap >= 2 && self.rng.below(8) == 0;
        let game = match has_handicap {
            true => Game::with_handicap(size, 2 + self.rng.below(max_handicap - 1) as u8),
            false => Game::new(size),
        };
        let mut board = game.expect("the size and handicap are in range").board().clone();
        for _ in 0..self.rng.below(5) {
            let point = Point::from_index(self.rng.below(usize::from(size).pow(2)), size);
            // A refused move changes nothing.
            _ = board.play(Move::play(board.to_play(), point));
        }
        self.play_on(board, 2 * usize::from(size).pow(2));
    }

    /// `board` is the end of a record.
    pub fn branch_off(&mut self, mut board: Board) {
        let n_steps = board.history().len();
        let mut starts = [(); BRANCHES_PER_RECORD].map(|()| self.rng.below(n_steps + 1));
        starts.sort_unstable();
        for start in starts.into_iter().rev() {
            while board.history().len() > start {
                board.undo();
            }
            let n_positions = 1 + self.rng.below(MAX_BRANCH_POSITIONS);
            self.play_on(board.clone(), n_positions);
        }
    }

    fn play_on(&mut self, mut board: Board, max_positions: usize) {
        for _ in 0..max_positions {
            let sample = self.label(&board);
            let action = self.choose(&sample);
            if board.is_over() || board.play(Move { color: board.to_play(), action }).is_err() {
                break;
            }
        }
    }

    /// Half the positions get a komi near the fair one. Close games teach the most, and the board alone then does not
    /// tell who wins.
    fn label(&mut self, board: &Board) -> Sample {
        let (size, rng) = (f32::from(board.size()), &mut self.rng);
        let near_fair = self.fair_komi + (rng.unit() - rng.unit()) as f32 * size * 0.7;
        let komi = if rng.below(2) == 0 { self.komi } else { (2.0 * near_fair).round() / 2.0 };
        let symmetry = Symmetry(rng.below(8) as u8);
        let features = Features { symmetry, ..Features::new(board, komi, self.scoring) };
        let label = self.evaluator.evaluate(std::slice::from_ref(&features))[0].clone();
        let black_lead = if board.to_play() == Color::Black { label.lead } else { -label.lead };
        self.fair_komi = (komi + black_lead).clamp(-3.0 * size, 3.0 * size);
        let sample = Sample { features, label };
        sample.write(&mut self.records);
        sample
    }

    fn choose(&mut self, Sample { features, label }: &Sample) -> Action {
        let sharpness =
            if self.rng.unit() < self.blunder_rate { 0.0 } else { [0.5, 1.0, 1.0, 1.5, 1.5][self.rng.below(5)] };
        let actions = || features.playable.iter().map(Action::Play).chain([Action::Pass]);
        let weight = |action: Action| label.prior(action, features.size).powf(sharpness);
        let mut left = self.rng.unit() as f32 * actions().map(weight).sum::<f32>();
        let is_drawn = |&action: &Action| {
            left -= weight(action);
            left < 0.0
        };
        actions().find(is_drawn).unwrap_or(Action::Pass)
    }
}

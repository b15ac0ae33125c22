//! Levels 1 to 3: one move by rule of thumb, at once, with the reason for it. All chance comes from the caller's `Rng`.

use sente_go_rules::{Action, Board, Color, Move, Point, PointSet, Rng};

use crate::{GameOver, playable_points};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum SimpleLevel {
    One,
    Two,
    Three,
}

impl SimpleLevel {
    /// The chance that it sees an atari of its own stones, and separately one of the other side's.
    pub fn atari_probability(self) -> f64 {
        match self {
            Self::One => 0.3,
            Self::Two => 0.6,
            Self::Three => 0.9,
        }
    }
}

/// In order of priority.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Reason {
    SaveAtari,
    CaptureAtari,
    Nearby,
    Random,
    Pass,
}

impl Reason {
    /// A fixed key, for choosing a translation.
    pub fn name(self) -> &'static str {
        match self {
            Self::SaveAtari => "save-atari",
            Self::CaptureAtari => "capture-atari",
            Self::Nearby => "nearby",
            Self::Random => "random",
            Self::Pass => "pass",
        }
    }
}

/// It never resigns, and passes only when every playable point is its own eye.
pub fn simple_move(board: &Board, level: SimpleLevel, rng: &mut Rng) -> Result<(Action, Reason), GameOver> {
    if board.is_over() {
        return Err(GameOver);
    }
    let color = board.to_play();
    let foreign = PointSet::board(board.size()) - board.stones(color);
    let candidates = playable_points(board) & foreign.adjacent();
    let in_atari =
        |color: Color| board.groups().filter(move |group| group.color == color && group.liberties.len() == 1);
    let captures = in_atari(color.opponent()).map(|group| group.liberties).collect::<PointSet>() & candidates;
    let saves: PointSet = in_atari(color)
        .flat_map(|group| {
            ((group.liberties & candidates) | captures).iter().filter(move |&point| frees(board, point, group.stones))
        })
        .collect();
    for (points, reason) in [(saves, Reason::SaveAtari), (captures, Reason::CaptureAtari)] {
        if !points.is_empty() && rng.unit() < level.atari_probability() {
            return Ok((draw(points, |_| 1, rng).expect("there are points"), reason));
        }
    }
    let last = board.last_move().filter(|mv| mv.color != color).and_then(Move::point);
    let nearness = |a: Point, b: Point| 3usize.saturating_sub(a.x.abs_diff(b.x).max(a.y.abs_diff(b.y)).into());
    if let Some(action) = last.and_then(|last| draw(candidates, |point| nearness(point, last), rng)) {
        return Ok((action, Reason::Nearby));
    }
    Ok(draw(candidates, |_| 1, rng).map_or((Action::Pass, Reason::Pass), |action| (action, Reason::Random)))
}

/// Whether a move at `point` leaves `chain` more than one liberty.
fn frees(board: &Board, point: Point, chain: PointSet) -> bool {
    let after = board.after(Move::play(board.to_play(), point)).ok();
    after.and_then(|after| after.group_at(chain.first()?)).is_some_and(|group| group.liberties.len() > 1)
}

fn draw(points: PointSet, weight: impl Fn(Point) -> usize, rng: &mut Rng) -> Option<Action> {
    let (rank, mut sum) = (rng.below(points.iter().map(&weight).sum()), 0);
    points.iter().find_map(|point| {
        sum += weight(point);
        (sum > rank).then_some(Action::Play(point))
    })
}

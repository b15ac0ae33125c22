//! Suggests dead stones by playing the position out many times. A fixed seed makes the answer repeat.

use crate::seki::{is_false_eye, vital_points};
use crate::{Color, Group, Move, Point, PointSet, Position, Rng};

const N_PLAYOUTS: usize = 128;
/// A chain is dead when the other side ends up with its points more often than this.
const DEAD_SHARE: f32 = 0.6;

impl Position {
    /// The chains that cannot make two eyes inside the other side's area; stones in seki are alive. This is an estimate
    /// for finished games, which the players should be able to correct.
    pub fn suggest_dead_groups(&self) -> Vec<Group> {
        let mut rng = Rng::new(0);
        let mut tally: Vec<(Group, usize)> = self.groups().map(|group| (group, 0)).collect();
        for first in Color::BOTH.into_iter().cycle().take(N_PLAYOUTS) {
            let end = play_out(*self, first, &mut rng);
            let [black, white] = Color::BOTH.map(|color| end.stones(color));
            let owned = [(black, white), (white, black)]
                .map(|(own, theirs)| own | ((own.adjacent() & end.empty_points()) - theirs.adjacent()));
            for (group, n_lost) in &mut tally {
                *n_lost += (group.stones & owned[group.color.opponent() as usize]).len();
            }
        }
        tally.retain(|(group, n_lost)| *n_lost as f32 > DEAD_SHARE * (N_PLAYOUTS * group.stones.len()) as f32);
        tally.into_iter().map(|(group, _)| group).collect()
    }

    /// The stones of [`suggest_dead_groups`](Self::suggest_dead_groups), as [`score`](Self::score) takes them.
    pub fn suggest_dead_stones(&self) -> PointSet {
        self.suggest_dead_groups().iter().map(|group| group.stones).collect()
    }
}

fn play_out(mut position: Position, first: Color, rng: &mut Rng) -> Position {
    position.set_up(&crate::Setup { to_play: Some(first), ..Default::default() });
    let mut open: Vec<Point> = position.empty_points().iter().collect();
    // Several kos can go round for ever.
    for _ in 0..3 * usize::from(position.size()).pow(2) {
        let before = position;
        position = reply(&before, rng).or_else(|| any_move(&before, &mut open, rng)).unwrap_or(before);
        match position.last_move().filter(|_| position.to_play() != before.to_play()).and_then(Move::point) {
            Some(point) => {
                open.retain(|&other| other != point);
                open.extend((position.empty_points() - before.empty_points()).iter());
            }
            None if position.play(Move::pass(before.to_play())).is_err() => break,
            None => {}
        }
    }
    position
}

/// Answers the last move where it stands: takes a chain in atari, saves one, or else plays next to it.
fn reply(position: &Position, rng: &mut Rng) -> Option<Position> {
    let last = PointSet::of(position.last_move()?.point()?);
    let near = last.adjacent();
    let mut stones = last.iter().chain((near & position.stones(position.to_play())).iter());
    let urgent = stones.find_map(|stone| {
        let liberties = position.group_at(stone)?.liberties;
        sensible_move(position, liberties.first().filter(|_| liberties.len() == 1)?)
    });
    urgent.or_else(|| {
        let open = near & position.empty_points();
        let point = open.iter().nth(rng.below(open.len() + 1))?;
        sensible_move(position, point)
    })
}

fn any_move(position: &Position, open: &mut [Point], rng: &mut Rng) -> Option<Position> {
    (0..open.len()).find_map(|n_tried| {
        open.swap(n_tried, n_tried + rng.below(open.len() - n_tried));
        sensible_move(position, open[n_tried])
    })
}

/// Plays unless the move is illegal, fills an eye, or is a self-atari other than a sacrifice in a killing shape.
/// The last is what keeps a seki standing.
fn sensible_move(position: &Position, point: Point) -> Option<Position> {
    let color = position.to_play();
    let (board, own) = (PointSet::board(position.size()), position.stones(color));
    let is_enclosed = ((PointSet::of(point).adjacent() & board) - own).is_empty();
    if is_enclosed && !is_false_eye(point, position.stones(color.opponent()), board) {
        return None;
    }
    let mut next = *position;
    let captured = next.play(Move::play(color, point)).ok()?;
    let chain = next.group_at(point)?;
    let is_sacrifice = || !is_enclosed && vital_points(chain.stones).is_some();
    (!captured.is_empty() || chain.liberties.len() > 1 || is_sacrifice()).then_some(next)
}

//! Suggests dead stones by playing the position out many times. A fixed seed makes the answer repeat.

use crate::point_set::{CENTRE, spread};
use crate::seki::{is_false_eye, vital_points};
use crate::{Action, Color, Group, Move, Point, PointSet, Position, Rng, Setup};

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
    position.set_up(&Setup { to_play: Some(first), ..Setup::default() });
    let mut open: Vec<Point> = position.empty_points().iter().collect();
    // Several kos can go round for ever.
    for _ in 0..3 * usize::from(position.size()).pow(2) {
        let chosen = reply(&position, rng).or_else(|| any_point(&position, &mut open, rng));
        let mv = Move { color: position.to_play(), action: chosen.map_or(Action::Pass, Action::Play) };
        let Ok(captured) = position.play(mv) else { break };
        if let Some(index) = open.iter().position(|&point| Some(point) == chosen) {
            open.swap_remove(index);
        }
        open.extend(captured.iter());
    }
    position
}

/// Answers the last move where it stands: takes a chain in atari, saves one, or else plays next to it.
fn reply(position: &Position, rng: &mut Rng) -> Option<Point> {
    let last = position.last_move()?.point()?;
    let near = PointSet::of(last).adjacent();
    let capture = |group: Group| group.liberties.first().filter(|&point| is_sensible(position, point));
    let save = |group: Group| {
        let attackers = group.stones.adjacent() & position.stones(group.color.opponent());
        attackers.iter().filter_map(|stone| position.group_in_atari(stone)).chain([group]).find_map(capture)
    };
    let threatened = (near & position.stones(position.to_play())).iter();
    let urgent = || threatened.filter_map(|stone| position.group_in_atari(stone)).find_map(save);
    position.group_in_atari(last).and_then(capture).or_else(urgent).or_else(|| {
        let open = near & position.empty_points();
        open.iter().nth(rng.below(open.len() + 1)).filter(|&point| is_sensible(position, point))
    })
}

fn any_point(position: &Position, open: &mut [Point], rng: &mut Rng) -> Option<Point> {
    (0..open.len()).find_map(|n_tried| {
        open.swap(n_tried, n_tried + rng.below(open.len() - n_tried));
        Some(open[n_tried]).filter(|&point| is_sensible(position, point))
    })
}

/// Not illegal, not in an own eye, and not a self-atari other than a sacrifice in a killing shape. The last is what
/// keeps a seki standing.
fn is_sensible(position: &Position, point: Point) -> bool {
    let (color, size) = (position.to_play(), position.size());
    let others = PointSet::board_ref(size).window(point) & !position.stones(color).window(point);
    let is_enclosed = others & spread(CENTRE) == CENTRE;
    if is_enclosed && !is_false_eye(point, position.stones(color.opponent()), size) {
        return false;
    }
    let mut next = *position;
    let Ok(captured) = next.play(Move::play(color, point)) else { return false };
    !captured.is_empty()
        || next.group_in_atari(point).is_none_or(|chain| !is_enclosed && vital_points(chain.stones).is_some())
}

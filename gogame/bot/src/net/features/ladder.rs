//! Reads ladders: which chains with one or two liberties fall to a run of ataris.
//!
//! A ladder that depends on a ko does not count. Work is bounded, and a ladder that is not read to its end fails.

use sente_go_rules::{Color, Group, Move, Point, PointSet, Position, Setup};

/// A ladder across the largest board takes under 80 moves.
const MAX_MOVES_A_CHAIN: u32 = 400;
const MAX_MOVES_A_POSITION: u32 = 2000;

pub(super) struct Ladders<'a> {
    /// Chains in atari that cannot run, and chains with two liberties that fall if the attacker starts.
    pub caught: PointSet,
    /// The ataris with which the side to play starts a ladder that works.
    pub starts: PointSet,
    position: &'a Position,
    n_moves_left: u32,
}

pub(super) fn caught_stones(position: &Position) -> PointSet {
    let mut ladders = Ladders::new(position);
    position.groups().for_each(|group| ladders.read(&group));
    ladders.caught
}

/// The position after a move in or out of turn, if it is legal.
#[inline]
pub(super) fn after(position: &Position, color: Color, point: Point) -> Option<Position> {
    let mut next = *position;
    next.set_to_play(color);
    next.play(Move::play(color, point)).ok().map(|_| next)
}

impl<'a> Ladders<'a> {
    pub fn new(position: &'a Position) -> Self {
        Self { caught: PointSet::EMPTY, starts: PointSet::EMPTY, position, n_moves_left: MAX_MOVES_A_POSITION }
    }

    pub fn read(&mut self, group: &Group) {
        let allowance = self.n_moves_left.min(MAX_MOVES_A_CHAIN);
        let mut chase = Chase { prey: group.color, n_moves_left: allowance };
        // The prey may take any ko with its first move.
        let mut is_caught = |mut position: Position| {
            if position.ko().is_some() {
                position.set_up(&Setup::default());
            }
            !chase.escapes(&position, group.stones)
        };
        let is_caught = match group.liberties.len() {
            1 => is_caught(*self.position),
            2 => {
                let works = |&point: &Point| {
                    self.position.ko() != Some(point)
                        && after(self.position, group.color.opponent(), point).is_some_and(&mut is_caught)
                };
                let starts: PointSet = group.liberties.iter().filter(works).collect();
                if group.color != self.position.to_play() {
                    self.starts |= starts;
                }
                !starts.is_empty()
            }
            _ => false,
        };
        if is_caught {
            self.caught |= group.stones;
        }
        self.n_moves_left -= allowance - chase.n_moves_left;
    }
}

struct Chase {
    prey: Color,
    n_moves_left: u32,
}

impl Chase {
    /// With the prey to play.
    fn escapes(&mut self, position: &Position, chain: PointSet) -> bool {
        let liberties = chain.adjacent() & position.empty_points();
        if liberties.len() >= 2 || position.ko().is_some() || self.n_moves_left == 0 {
            return true;
        }
        self.n_moves_left -= 1;
        let mut works = |point| {
            after(position, self.prey, point)
                .is_some_and(|next| !self.falls(&next, chain.flood(next.stones(self.prey))))
        };
        liberties.iter().any(&mut works) || (captures_around(position, chain) - liberties).iter().any(works)
    }

    /// With the attacker to play.
    fn falls(&mut self, position: &Position, chain: PointSet) -> bool {
        let (hunter, empty) = (self.prey.opponent(), position.empty_points());
        let liberties = chain.adjacent() & empty;
        let mut points = liberties.iter();
        let (Some(first), Some(second)) = (points.next(), points.next()) else { return true };
        if points.next().is_some() {
            return false;
        }
        let room = [first, second].map(|point| (PointSet::of(point).adjacent() & empty).len());
        if room == [0, 0] && self.is_dead_by_double_ko(position, chain, [first, second]) {
            return true;
        }
        // Blocking the roomier side first finds a working ladder without a wrong turn.
        let ataris = if room[1] > room[0] { [second, first] } else { [first, second] };
        ataris.into_iter().any(|point| after(position, hunter, point).is_some_and(|next| !self.escapes(&next, chain)))
    }

    /// Both liberties are kos, and the prey gains nothing by filling one.
    fn is_dead_by_double_ko(&self, position: &Position, chain: PointSet, liberties: [Point; 2]) -> bool {
        let is_lost_ko = |point| {
            after(position, self.prey.opponent(), point).is_some_and(|next| next.ko().is_some())
                && after(position, self.prey, point)
                    .and_then(|next| next.group_at(point))
                    .is_none_or(|group| group.liberties.len() <= 2)
        };
        liberties.into_iter().all(is_lost_ko) && captures_around(position, chain).is_empty()
    }
}

/// The last liberties of the chains that touch `chain`.
fn captures_around(position: &Position, chain: PointSet) -> PointSet {
    let empty = position.empty_points();
    let black = position.stones(Color::Black);
    let enemies = if black.intersects(chain) { position.stones(Color::White) } else { black };
    let (mut unseen, mut captures) = (chain.adjacent() & enemies, PointSet::EMPTY);
    while let Some(stone) = unseen.first() {
        let mut part = PointSet::of(stone);
        loop {
            let around = part.adjacent();
            let more = (around & enemies) - part;
            if (around & empty).len() >= 2 {
                break;
            } else if more.is_empty() {
                captures |= around & empty;
                break;
            }
            part |= more;
        }
        unseen -= part;
    }
    captures
}

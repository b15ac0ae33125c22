//! What stops a mover, and when.

use glam::Vec2;

use super::LIP_PX;
use super::slide::Slide;
use crate::geometry::{Placed, Sweep, Toi};
use crate::queries::First;
use crate::scene::Piece;

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Leg {
    /// The mover's own motion from its start, which is compared with what the others mean to do.
    First,
    Later,
    /// Carried or pushed: other movers do not count.
    Shoved,
}

/// Whether a platform is ahead of a mover only because it has just gone right through it.
fn has_overtaken(piece: &Piece, shape: &Placed, normal: Vec2) -> bool {
    let travel = piece.body.map_or(Vec2::ZERO, |platform| platform.travel);
    travel.dot(normal) < 0.0 && shape.gap(&piece.placed.moved(-travel)).normal.dot(normal) < 0.0
}

impl<'a> Slide<'a, '_> {
    /// The first thing that stops a motion from `from`.
    #[inline]
    pub fn cast(&self, from: Vec2, delta: Vec2, leg: Leg) -> Option<(Toi, Piece<'a>)> {
        let (shape, mut first) = (self.body.form.at(from), First::default());
        self.around.visit(shape.bounds, delta, |corridor, piece| {
            if let Some(toi) =
                self.time_of_impact(&shape, delta, piece, leg).filter(|toi| piece.is_solid_towards(toi.normal))
            {
                first.offer(corridor, toi, piece);
            }
        });
        first.0
    }

    #[inline]
    fn time_of_impact(&self, shape: &Placed, delta: Vec2, piece: &Piece, leg: Leg) -> Option<Toi> {
        let sweep = |delta| shape.sweep(delta, &piece.placed, self.slop);
        let mover = piece.mover();
        let relative =
            mover.filter(|other| leg == Leg::First && other.intent != Vec2::ZERO).map(|other| delta - other.intent);
        if mover.is_some() && leg == Leg::Shoved {
            return None;
        } else if mover.is_some() && self.body.is_projectile() {
            return sweep(relative.unwrap_or(delta)).hit();
        }
        let standing = match sweep(delta) {
            Sweep::Miss => None,
            Sweep::Hit(toi) if leg == Leg::Shoved && has_overtaken(piece, shape, toi.normal) => None,
            Sweep::Hit(toi) => Some(toi),
            Sweep::Inside => {
                // It may not go deeper into a mover, nor through a one-way floor that it has walked onto a lip of.
                let gap = self.gap_from(shape, piece);
                let holds =
                    if piece.is_one_way() { self.footing.is_some() && gap.px > -LIP_PX } else { mover.is_some() };
                return (holds && delta.dot(gap.normal) < -1e-4).then_some(Toi {
                    t: 0.0,
                    deep_t: 0.0,
                    normal: gap.normal,
                });
            }
        };
        // Two that close in on each other both stop where they meet. One that flees may yet be stopped, so it counts
        // as standing.
        let meeting = relative.and_then(|relative| sweep(relative).hit()).filter(|toi| delta.dot(toi.normal) < 0.0);
        match (standing, meeting) {
            (Some(standing), Some(meeting)) if meeting.deep_t < standing.deep_t => Some(meeting),
            _ => standing.or(meeting),
        }
    }
}

//! Getting out of the way, and out of overlaps: those that a spawn, a teleport, an edit or a platform has made.

use glam::Vec2;
use sente_kernel::{Aabb, Row};

use super::slide::Slide;
use super::touches::Touches;
use crate::geometry::{Gap, Placed, Sweep};
use crate::scene::Piece;

/// Movers that overlap ease apart by at most this much a tick.
const EASE_PX: f32 = 2.0;
/// A mover that has no way out of tiles within this distance stays buried.
const MAX_ESCAPE_PX: f32 = 256.0;
const MAX_ESCAPE_STEPS: usize = 32;

/// Pushes that add up the same in any order: the strongest each way, on each axis.
#[derive(Default)]
struct Pushes {
    least: Vec2,
    most: Vec2,
}

impl Pushes {
    fn add(&mut self, push: Vec2) {
        (self.least, self.most) = (self.least.min(push), self.most.max(push));
    }

    fn total(&self) -> Vec2 {
        self.least + self.most
    }
}

fn is_wall(piece: &Piece) -> bool {
    piece.mover().is_none() && !piece.is_one_way()
}

fn is_still_wall(piece: &Piece) -> bool {
    is_wall(piece) && piece.body.is_none_or(|body| body.travel == Vec2::ZERO)
}

impl Slide<'_, '_> {
    /// Two movers get opposite normals from this, even when they are on the same spot.
    pub fn gap_from(&self, shape: &Placed, piece: &Piece) -> Gap {
        if piece.uid < self.body.uid || piece.mover().is_none() {
            return shape.gap(&piece.placed);
        }
        let gap = piece.placed.gap(shape);
        Gap { normal: -gap.normal, ..gap }
    }

    /// Gives false if the mover is buried.
    #[inline]
    pub fn leave_overlaps(&mut self, touches: &mut Touches) -> bool {
        let (shape, mut pushes, mut is_in_wall) = (self.shape(), Pushes::default(), false);
        self.around.visit(shape.bounds, Vec2::ZERO, |_, piece| {
            if let Some(platform) = piece.body.filter(|other| other.travel != Vec2::ZERO) {
                pushes.add(self.push_of_platform(piece, platform.travel, touches));
            }
            if piece.is_one_way() || !shape.overlaps(&piece.placed, self.slop) {
                return;
            }
            let Some(other) = piece.mover() else { return is_in_wall = true };
            let gap = self.gap_from(&shape, piece);
            self.touch(touches, piece, gap.normal, 0.0);
            let share = match gap.normal.dot(self.up) {
                // A shot that starts inside a mover, such as its shooter, flies on.
                _ if self.body.is_projectile() => 0.0,
                0.7.. => 1.0,
                ..=-0.7 if !other.is_weightless => 0.0,
                _ => other.mass_kg() / (self.body.mass_kg() + other.mass_kg()),
            };
            pushes.add(gap.normal * ((self.slop - gap.px) * share).min(EASE_PX));
        });
        self.shove(pushes.total());
        !is_in_wall || self.escape(touches)
    }

    /// What a platform's motion on this tick does to a mover that was in its way.
    fn push_of_platform(&self, piece: &Piece, travel: Vec2, touches: &mut Touches) -> Vec2 {
        // Relative to the platform, the mover has come by this to where it is.
        let delta = self.pos - self.body.pos - travel;
        let hit = self.shape().moved(-delta).sweep(delta, &piece.placed, self.slop).hit();
        let Some(toi) = hit.filter(|toi| toi.deep_t <= 1.0 && piece.is_solid_towards(toi.normal)) else {
            return Vec2::ZERO;
        };
        self.touch(touches, piece, toi.normal, toi.t);
        toi.normal * -delta.dot(toi.normal) * (1.0 - toi.t)
    }

    /// The wall that the mover would be deepest in at `pos`.
    fn deepest_at(&self, pos: Vec2, mut touches: Option<&mut Touches>) -> Option<(Gap, Row)> {
        let (shape, mut deepest) = (self.body.form.at(pos), None::<(Gap, Piece)>);
        self.around.visit(shape.bounds, Vec2::ZERO, |_, piece| {
            if is_wall(piece) && shape.overlaps(&piece.placed, self.slop) {
                let gap = shape.gap(&piece.placed);
                if deepest.is_none_or(|(other, of)| (gap.px, piece.uid) < (other.px, of.uid)) {
                    deepest = Some((gap, *piece));
                }
            }
        });
        let (gap, piece) = deepest?;
        touches.iter_mut().for_each(|touches| self.touch(touches, &piece, gap.normal, 0.0));
        Some((gap, piece.row))
    }

    /// Takes the shortest way out of the walls. The nearest face of one tile may only lead into the next, so straight
    /// ways out are tried as well. A mover that is only squeezed goes no farther than its own size.
    #[cold]
    fn escape(&mut self, touches: &mut Touches) -> bool {
        let (mut by_faces, mut best) = (Vec2::ZERO, None);
        let mut touches = Some(touches);
        for _ in 0..4 {
            match self.deepest_at(self.pos + by_faces, touches.take()) {
                Some((gap, row)) => {
                    by_faces -= gap.normal * gap.px;
                    // A shot that is fired inside a wall has struck it.
                    self.wall = self.wall.or(self.body.is_guided.then_some((row, gap.normal)));
                }
                None => {
                    best = Some(by_faces);
                    break;
                }
            }
        }
        let core =
            Placed { bounds: Aabb::around(self.shape().bounds.center(), Vec2::splat(2.0 * self.slop)), hull: None };
        let (mut is_in_wall, mut is_in_tiles) = (false, false);
        self.around.visit(core.bounds, Vec2::ZERO, |_, piece| {
            if is_still_wall(piece) && core.overlaps(&piece.placed, self.slop) {
                (is_in_wall, is_in_tiles) = (true, is_in_tiles || piece.body.is_none());
            }
        });
        let is_open =
            |way: &Vec2| !self.enters_wall(&core, *way, is_in_tiles) && (is_in_wall || !self.breaks_floor(*way));
        let farthest_px = if is_in_wall { MAX_ESCAPE_PX } else { self.shape().bounds.size().max_element() };
        best = best.filter(is_open);
        let up = self.up.normalize_or(Vec2::NEG_Y);
        for direction in [up, up.perp(), -up.perp(), -up] {
            let limit_px = best.map_or(farthest_px, |best| best.length() - self.slop);
            best = self.way_out(direction, limit_px).map(|px| direction * px).filter(is_open).or(best);
        }
        self.pos += best.unwrap_or_default();
        best.is_some()
    }

    /// Whether a way out takes the mover's middle into a wall that it is not in. Tiles that it is in count as one wall.
    fn enters_wall(&self, core: &Placed, way: Vec2, is_in_tiles: bool) -> bool {
        let mut enters = false;
        self.around.visit(core.bounds, way, |_, piece| {
            let is_barrier = is_still_wall(piece) && !(is_in_tiles && piece.body.is_none());
            enters |= is_barrier && core.sweep(way, &piece.placed, self.slop).hit().is_some();
        });
        enters
    }

    /// Whether a way out goes through a one-way floor.
    fn breaks_floor(&self, way: Vec2) -> bool {
        let (shape, mut breaks) = (self.shape(), false);
        self.around.visit(shape.bounds, way, |_, piece| {
            let hit = piece.is_one_way().then(|| shape.sweep(way, &piece.placed, self.slop).hit()).flatten();
            breaks |= hit.is_some_and(|toi| toi.deep_t < 1.0 && piece.is_solid_towards(toi.normal));
        });
        breaks
    }

    fn way_out(&self, direction: Vec2, limit_px: f32) -> Option<f32> {
        let mut gone_px = 0.0;
        for _ in 0..MAX_ESCAPE_STEPS {
            let (shape, left_px) = (self.body.form.at(self.pos + direction * gone_px), limit_px - gone_px);
            if left_px <= 0.0 {
                break;
            }
            let mut exit_px = None::<f32>;
            self.around.visit(shape.bounds, Vec2::ZERO, |corridor, piece| {
                if is_wall(piece) && shape.overlaps(&piece.placed, self.slop) {
                    let back = shape.moved(direction * left_px).sweep(-direction * left_px, &piece.placed, self.slop);
                    let px = if let Sweep::Hit(toi) = back { left_px * (1.0 - toi.t.max(0.0)) } else { f32::INFINITY };
                    exit_px = Some(exit_px.map_or(px, |farthest| farthest.max(px)));
                    if px.is_infinite() {
                        corridor.stop();
                    }
                }
            });
            let Some(exit_px) = exit_px else { return Some(gone_px) };
            gone_px += exit_px;
        }
        None
    }
}

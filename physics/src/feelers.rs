//! What a node feels around it: floors, ceilings and walls.

use glam::Vec2;
use sente_kernel::{Nodes, Row};

use crate::broad::{Corridor, Roles};
use crate::geometry::{Placed, Sweep, Toi, slop_at};
use crate::movers::LIP_PX;
use crate::queries::{First, cast_hit};
use crate::scene::Piece;
use crate::{Collider, Filter, Footing, Form, Hit, Scene, Shape};

/// The floor ahead of a walker is sounded at this spacing, or in this many soundings if that is wider.
const SOUNDING_PX: f32 = 4.0;
const MAX_SOUNDINGS: f32 = 32.0;

impl<'a> Scene<'a> {
    /// The surface that faces a node most squarely within `reach_px` of its shape, in a direction. `fraction` is of
    /// that reach. A one-way surface counts only if it would stop the node.
    pub fn support(&self, feeler: &Feeler, direction: Vec2, reach_px: f32) -> Option<Hit> {
        let (shape, delta, slop) = (feeler.form.at(feeler.pos), direction * reach_px.max(0.05), slop_at(feeler.pos));
        let mut first = First::default();
        self.visit(Corridor::new(shape.bounds, delta), feeler.filter.wants(Feeler::FELT), |_, piece| {
            let toi = match feeler.feels(piece).then(|| shape.sweep(delta, &piece.placed, slop)) {
                Some(Sweep::Hit(toi)) => toi,
                Some(Sweep::Inside) => match shape.gap(&piece.placed) {
                    gap if piece.is_one_way() && gap.px < -LIP_PX => return,
                    gap => Toi { t: 0.0, deep_t: 0.0, normal: gap.normal },
                },
                _ => return,
            };
            let passes = |body: &Collider| body.drops_through(piece) || body.vel_px_s.dot(piece.one_way) > 0.0;
            let is_open = piece.is_one_way() && self.colliders.get(feeler.row).is_some_and(passes);
            let squareness = -toi.normal.dot(direction);
            if squareness > 0.05 && piece.is_solid_towards(toi.normal) && !is_open {
                let rank = Toi { deep_t: toi.t.max(0.0) * 1e-3 - squareness, ..toi };
                first.offer(&mut Corridor::still(shape.bounds), rank, piece);
            }
        });
        first.0.map(|(toi, piece)| cast_hit(&shape, delta, toi, &piece))
    }

    /// Whether a ray from the node's centre meets a wall within `reach_px` of either side.
    pub fn is_by_wall(&self, feeler: &Feeler, reach_px: f32) -> bool {
        let (bounds, mut is_by_wall) = (feeler.form.bounds, false);
        for x in [bounds.min.x - reach_px, bounds.max.x + reach_px] {
            let on_hit = |_: &mut Corridor, toi: Toi, piece: &Piece| {
                is_by_wall |= toi.normal.y.abs() < Collider::DEFAULT_FLOOR_COS && piece.is_solid_towards(toi.normal);
            };
            self.trace(feeler.pos, Vec2::X * x, feeler.filter.wants(Feeler::FELT), |piece| feeler.feels(piece), on_hit);
        }
        is_by_wall
    }

    /// Enabled or not.
    #[inline]
    pub fn body(&self, row: Row) -> Option<&'a Collider> {
        self.colliders.get(row).filter(|body| body.declared_kind().is_some())
    }

    /// Whether a walker's floor ends within `ahead_px` of its toes, to the left if that is negative. A wall is no edge,
    /// nor is a slope or a step that it can walk down.
    #[inline]
    pub fn is_at_edge(&self, body: &Collider, ahead_px: f32) -> bool {
        let bounds = body.form.bounds;
        let toes_x = body.pos.x + ahead_px + if ahead_px < 0.0 { bounds.min.x } else { bounds.max.x };
        body.footing.is_some_and(|footing| {
            let [from, to] = footing.span_x;
            (if ahead_px < 0.0 { toes_x < from } else { toes_x > to }) && self.floor_ends(body, &footing, toes_x)
        })
    }

    /// Follows the ground from under the body, and looks for a drop that its slopes do not account for.
    fn floor_ends(&self, body: &Collider, footing: &Footing, toes_x: f32) -> bool {
        let steepness = |normal: Vec2| normal.x.abs() / normal.y.abs().max(0.05);
        let (mut ground_y, mut last_steepness) = (body.placed().bounds.max.y, steepness(footing.normal));
        let first_x = toes_x.max(footing.span_x[0]).min(footing.span_x[1]);
        let n_soundings = ((toes_x - first_x).abs() / SOUNDING_PX).ceil().clamp(1.0, MAX_SOUNDINGS);
        let stride_px = (toes_x - first_x) / n_soundings;
        let steepest = (1.0 - body.gait.floor_cos * body.gait.floor_cos).sqrt() / body.gait.floor_cos;
        let step_px = LIP_PX + body.gait.snap_px.max(LIP_PX) + 0.1;
        for index in 1..=n_soundings as u32 {
            let from = Vec2::new(first_x + stride_px * index as f32, ground_y - LIP_PX);
            let reach_px = step_px + stride_px.abs() * steepest;
            let Some(toi) = self.sound(body, from, reach_px) else { return true };
            if toi.normal == Vec2::ZERO {
                continue;
            }
            let (depth_px, here) = (toi.t * reach_px, steepness(toi.normal));
            if here > steepest || depth_px > step_px + stride_px.abs() * here.max(last_steepness) {
                return true;
            }
            (ground_y, last_steepness) = (from.y + depth_px, here);
        }
        false
    }

    /// The first ground below a point. It has no normal if the point is in it.
    fn sound(&self, body: &Collider, from: Vec2, reach_px: f32) -> Option<Toi> {
        let (point, delta, mut first) = (Placed::point(from), Vec2::Y * reach_px, First::default());
        self.visit(Corridor::new(point.bounds, delta), body.filter.wants(Feeler::FELT), |corridor, piece| {
            let is_solid = piece.uid != body.uid && !piece.is_sensor && body.filter.allows(piece.filter);
            match is_solid.then(|| point.sweep(delta, &piece.placed, 0.0)) {
                Some(Sweep::Hit(toi)) if piece.is_solid_towards(toi.normal) => first.offer(corridor, toi, piece),
                Some(Sweep::Inside) => first.offer(corridor, Toi { t: 0.0, deep_t: -1.0, normal: Vec2::ZERO }, piece),
                _ => {}
            }
        });
        first.0.map(|(toi, _)| toi)
    }

    /// Whether no wall that the node collides with lies between two points. Movers, one-way floors and the node that
    /// it looks at hide nothing.
    pub fn can_see(&self, row: Row, from: Vec2, seen: Row, to: Vec2) -> bool {
        let (filter, mut is_clear) = (self.colliders.get(row).map_or_else(Filter::default, |body| body.filter), true);
        let hides = |piece: &Piece| {
            !(piece.is_sensor || piece.is_one_way() || [row, seen].contains(&piece.row)) && filter.allows(piece.filter)
        };
        self.trace(from, to - from, filter.wants(Roles::OBSTACLE), hides, |corridor, _, _| {
            is_clear = false;
            corridor.stop();
        });
        is_clear
    }

    /// `spare` is filled and used if the node has no collider.
    pub fn feeler(&self, nodes: &Nodes, row: Row, spare: &'a mut Form) -> Feeler<'a> {
        let (form, filter) = match self.colliders.get(row) {
            Some(collider) => (&collider.form, collider.filter),
            None => {
                spare.set(&Shape::Box, nodes.size[row], nodes.pose(row).rotation);
                (&*spare, Filter::default())
            }
        };
        Feeler { row, pos: nodes.pos(row), form, filter }
    }
}

/// A node that feels for what is around it with its own shape and filter.
pub struct Feeler<'a> {
    row: Row,
    pub pos: Vec2,
    pub form: &'a Form,
    filter: Filter,
}

impl Feeler<'_> {
    const FELT: Roles = Roles::OBSTACLE.union(Roles::MOVER);

    fn feels(&self, piece: &Piece) -> bool {
        piece.row != self.row && !piece.is_sensor && self.filter.allows(piece.filter)
    }
}

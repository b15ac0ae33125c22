//! What a node feels around it: floors, ceilings and walls.

use glam::Vec2;
use sente_kernel::{Nodes, Row};

use crate::broad::{Corridor, Roles};
use crate::geometry::{Sweep, Toi, slop_at};
use crate::movers::LIP_PX;
use crate::queries::{First, cast_hit};
use crate::scene::Piece;
use crate::{Collider, Filter, Form, Hit, Scene, Shape};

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
            let passes = |body: &Collider| body.drop_ticks > 0 || body.vel_px_s.dot(piece.one_way) > 0.0;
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

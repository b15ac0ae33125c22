//! Tells the true surface of the terrain from the faces and corners that its pieces hide from each other.
//!
//! A body that slides from one tile or wall to the next meets the side of that piece. The solver would stop it there.

use glam::Vec2;
use rapier2d::prelude::Pose;

use super::hooks::Party;
use crate::broad::{Corridor, Roles};
use crate::geometry::{Placed, slop_at};
use crate::{Filter, Scene};

/// The sine of the largest angle between a normal and a face's that is only rounding.
const FACE_LEAN: f32 = 0.002;
/// A face is hidden at a contact if it is covered for this far each way.
const PROBE_PX: f32 = 1.0;
/// Pieces that miss each other by less than this are flush.
const FLUSH_PX: f32 = 0.05;

/// `contact` is on the piece, and `normal` looks out of it. `ahead` takes the mirror's pose of the piece to the scene's.
pub(super) fn is_buried_in_terrain(
    scene: Scene,
    piece: &Party,
    ahead: &Pose,
    filter: Filter,
    (contact, normal): (Vec2, Vec2),
) -> bool {
    let Some(shape) = piece.mirrored.shape().as_support_map() else { return false };
    let (pose, contact, normal) = (*ahead * *piece.mirrored.position(), *ahead * contact, ahead.rotation * normal);
    let (along, flush_px) = (normal.perp(), FLUSH_PX.max(2.0 * slop_at(contact)));
    let [from, to] = [-FACE_LEAN, FACE_LEAN].map(|lean| shape.support_point(&pose, normal + along * lean));
    let is_covered = |point: Vec2, reach_px: f32, test: &dyn Fn(&Placed) -> bool| {
        let (probe, mut is_covered) = (Placed::point(point), false);
        let corridor = Corridor::still(probe.bounds.grown(Vec2::splat(reach_px)));
        scene.visit(corridor, filter.wants(Roles::OBSTACLE), |_, other| {
            // A one-way piece hides something only from a body that is on top of it.
            let hides = !other.is_one_way() || other.placed.height_above(contact, other.one_way) < PROBE_PX;
            let is_solid = hides && !other.is_sensor && filter.allows(other.filter);
            is_covered |= is_solid && probe.gap(&other.placed).px <= reach_px && test(&other.placed);
        });
        is_covered
    };

    let length_px = (to - from).dot(along);
    if length_px < 4.0 * flush_px {
        // A corner is hidden if a piece that it touches stands out farther that way.
        return is_covered(from, flush_px, &|other| other.height_above(from, normal) > flush_px);
    }
    [-PROBE_PX, PROBE_PX].into_iter().all(|aside_px| {
        let at_px = ((contact - from).dot(along) + aside_px).clamp(2.0 * flush_px, length_px - 2.0 * flush_px);
        is_covered(from.lerp(to, at_px / length_px) + normal * 2.0 * flush_px, 0.0, &|_| true)
    })
}

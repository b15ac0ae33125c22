//! Finding particles. Each counts as a disc as wide as its size, at its place as of the last tick.

use glam::Vec2;
use sente_kernel::{Aabb, Pose};

use super::emitter::{Emitter, Particle, size_scale};
use super::quads::world_bounds;

/// Whatever lies within `margin_px` of a box. A point with a margin is a disc.
#[derive(Clone, Copy, Debug)]
pub struct Region {
    pub core: Aabb,
    pub margin_px: f32,
}

#[derive(Clone, Copy, Debug)]
pub struct RayHit {
    pub index: usize,
    pub particle: Particle,
    /// Of the way along the ray.
    pub fraction: f32,
}

impl Emitter {
    /// Every particle, or none if the whole emitter is clear of `area`.
    fn near(&self, pose: Pose, area: Aabb) -> impl Iterator<Item = (usize, Particle)> {
        let reach = Vec2::splat(self.swarm.recipe.max_size_px * size_scale(&pose) * 0.5 + 1.0);
        let is_near = world_bounds(&self.swarm.bounds, &self.space(&pose)).grown(reach).overlaps(&area);
        let n_candidates = if is_near { self.count() } else { 0 };
        (0..n_candidates).filter_map(move |index| Some((index, self.particle(index, &pose)?)))
    }

    /// The particles that touch the region, with their indices, oldest first. `pose` is the node's.
    pub fn touching(&self, pose: Pose, region: Region) -> impl Iterator<Item = (usize, Particle)> {
        self.near(pose, region.core.grown(Vec2::splat(region.margin_px))).filter(move |(_, particle)| {
            let reach = region.margin_px + particle.size_px * 0.5;
            region.core.distance_squared(particle.pos) <= reach * reach
        })
    }

    /// The first particle on the way from `from` to `to`.
    pub fn raycast(&self, pose: Pose, from: Vec2, to: Vec2) -> Option<RayHit> {
        let (direction, length) = (to - from).normalize_and_length();
        let hits = self.near(pose, Aabb::spanning(from, to)).filter_map(|(index, particle)| {
            let (offset, radius) = (particle.pos - from, particle.size_px * 0.5);
            if offset.length_squared() <= radius * radius {
                return Some(RayHit { index, particle, fraction: 0.0 });
            }
            // A miss takes the root of a negative number, and NaN is in no range.
            let aside = direction.perp_dot(offset);
            let distance = direction.dot(offset) - (radius * radius - aside * aside).sqrt();
            (0.0..length).contains(&distance).then(|| RayHit { index, particle, fraction: distance / length })
        });
        hits.min_by(|a, b| a.fraction.total_cmp(&b.fraction))
    }
}

//! The start of a tick: kinematic bodies move, sleepers wake, and each mover's wish is worked out and listed.

use glam::Vec2;
use sente_jobs::Jobs;
use sente_kernel::clock::TICKS_PER_S;
use sente_kernel::nodes::{Motion, Transforms, Tree};
use sente_kernel::tiles::TileMap;
use sente_kernel::{Aabb, Row, Store};

use super::runs::for_runs;
use super::slide::Slide;
use super::surroundings::Nearby;
use super::{Chunk, LIP_PX, MOVERS_PER_CHUNK, Movers, move_node, up_against};
use crate::broad::{Shelf, Traits};
use crate::colliders::{Colliders, limited, list};
use crate::scene::Scene;
use crate::tiles::Tiles;
use crate::{BodyKind, Collider, Footing, Gait};

/// Dividing by this keeps whole speeds whole: 180 px/s is exactly 3 px a tick.
pub(super) const RATE: f32 = TICKS_PER_S as f32;
/// A platform that script or a tween moves farther than this in one tick has been teleported, and carries nothing.
const MAX_GLIDE_PX: f32 = 32.0;
/// Movers in a taller stack than this are not carried by what the stack stands on.
const MAX_STACK: usize = 16;

fn glide(offset: Vec2) -> Vec2 {
    if offset.abs().max_element() <= MAX_GLIDE_PX { offset } else { Vec2::ZERO }
}

#[inline]
fn spin(body: &Collider, row: Row, transforms: &mut Transforms, tree: &Tree) {
    if body.spin_rad_s != 0.0 && (body.can_spin || body.kind == Some(BodyKind::Kinematic)) {
        let angle = sente_kernel::geometry::turned(transforms.stored_pose(row).angle, body.spin_rad_s / RATE);
        transforms.set_angle(tree, row, angle, Motion::Glide);
    }
}

impl Movers {
    /// Moves the platforms and wakes whatever they disturb. The colliders and tiles must be in sync.
    pub(crate) fn prepare(
        &mut self,
        colliders: &mut Colliders,
        (tiles, maps): (&Tiles, &Store<TileMap>),
        (transforms, tree): (&mut Transforms, &Tree),
        gravity: Vec2,
    ) {
        self.advance_platforms(colliders, transforms, tree);
        self.wake_sleepers(colliders, tiles, maps, up_against(gravity));
    }

    pub(crate) fn plan(
        &mut self,
        colliders: &mut Colliders,
        tiles: &Tiles,
        (transforms, tree): (&mut Transforms, &Tree),
        gravity: Vec2,
        jobs: &Jobs,
    ) {
        let up = up_against(gravity);
        colliders.active.list_into(&mut self.active);
        let n_chunks = self.active.len().div_ceil(MOVERS_PER_CHUNK);
        self.chunks.resize_with(n_chunks.max(self.chunks.len()), Chunk::default);
        let chunks = &mut self.chunks[..n_chunks];
        for_runs(&mut colliders.table, (&self.active, MOVERS_PER_CHUNK), chunks, jobs, |mut run, rows, chunk| {
            chunk.renew();
            for &row in rows {
                let body = run.get_mut(row);
                if !body.is_moving() {
                    continue;
                }
                chunk.awake.extend((!body.is_rigid).then_some(row));
                let carry = body.footing.map_or(Some(Vec2::ZERO), |footing| carry_of_map(&footing, tiles));
                match carry.filter(|_| !body.is_rigid && body.spin_rad_s == 0.0) {
                    Some(carry) => {
                        let (bounds, traits) = body.plan(carry, gravity, up);
                        chunk.planned.push((row, bounds, traits));
                    }
                    None => chunk.unplanned.push(row),
                }
            }
        });

        // A crowd's order in the broad phase shows, so it must not depend on where the chunks were cut.
        colliders.broad.clear(Shelf::Moving);
        for &(row, bounds, traits) in chunks.iter().flat_map(|chunk| &chunk.planned) {
            colliders.broad.list_planned(row, bounds, traits);
        }
        for &row in chunks.iter().flat_map(|chunk| &chunk.unplanned) {
            let body = colliders.table.get(row).expect("an active row has a collider");
            if body.is_rigid {
                list(&mut colliders.broad, row, body);
                continue;
            }
            let carry = carry(body, colliders, tiles, MAX_STACK);
            let body = colliders.table.get_mut(row).expect("it was there a line ago");
            let (bounds, traits) = body.plan(carry, gravity, up);
            spin(body, row, transforms, tree);
            colliders.broad.list_planned(row, bounds, traits);
        }
        colliders.settle();
    }

    /// Takes everything but the movers to where it will be at the end of the tick.
    fn advance_platforms(&mut self, colliders: &mut Colliders, transforms: &mut Transforms, tree: &Tree) {
        colliders.driven.list_into(&mut self.active);
        for &row in &self.active {
            let body = colliders.table.get_mut(row).expect("an active row has a collider");
            if body.is_dynamic() && !body.is_changed {
                continue;
            }
            let moved_by = body.settled_pos.map_or(Vec2::ZERO, |pos| body.pos - pos);
            if !body.is_dynamic() {
                let step = body.vel_px_s / RATE;
                body.travel = glide(moved_by) + step;
                if step != Vec2::ZERO {
                    body.pos = limited(body.pos + step);
                    move_node(transforms, tree, row, body.pos);
                }
                if body.travel != Vec2::ZERO {
                    list(&mut colliders.broad, row, body);
                }
                spin(body, row, transforms, tree);
            } else if moved_by != Vec2::ZERO {
                body.footing = None;
                if body.dropped_floor.take().is_some() {
                    body.drop_ticks = 0;
                }
            }
            if colliders.n_asleep > 0 && (body.is_changed || body.travel != Vec2::ZERO) {
                colliders.disturbed.extend(body.disturbs());
            }
        }
    }

    fn wake_sleepers(&mut self, colliders: &mut Colliders, tiles: &Tiles, maps: &Store<TileMap>, up: Vec2) {
        colliders.settle();
        while let Some(bounds) = colliders.disturbed.pop() {
            colliders.wake_within(bounds, &mut self.found);
        }
        if tiles.is_changed && colliders.n_asleep > 0 {
            // A restore looks like a change too, so only what the tiles now hold may decide who wakes.
            let scene = Scene { colliders, tiles, maps };
            let area = tiles.changed_area.grown(Vec2::splat(2.0 * LIP_PX + 1.0));
            let is_sleeper = |body: &Collider| {
                body.is_asleep && !body.is_frozen && !body.is_rigid && body.placed().bounds.overlaps(&area)
            };
            let sleepers = colliders.iter().filter(|(_, body)| is_sleeper(body)).map(|(row, _)| row);
            self.found.clear();
            self.found.extend(sleepers.filter(|&row| !Slide::new(scene, row, up, &mut Nearby::new()).rests_on_tiles()));
            self.found.iter().for_each(|&row| colliders.wake(row));
        }
    }
}

impl Collider {
    /// Gives its entry in the broad phase.
    #[inline(always)]
    fn plan(&mut self, carry: Vec2, gravity: Vec2, world_up: Vec2) -> (Aabb, Traits) {
        self.carry = carry;
        accelerate(self, gravity, world_up);
        let [from, to] = self.planned_offsets();
        (self.reach(from, to), self.traits())
    }
}

/// None if the floor is no map.
#[inline]
fn carry_of_map(footing: &Footing, tiles: &Tiles) -> Option<Vec2> {
    tiles.find(footing.row).filter(|map| map.uid == footing.uid).map(|map| glide(map.pos - footing.anchor))
}

/// How far what a mover stands on has gone since it last stood there.
fn carry(body: &Collider, colliders: &Colliders, tiles: &Tiles, depth: usize) -> Vec2 {
    let Some(footing @ Footing { row, uid, anchor, .. }) = body.footing.filter(|_| depth > 0) else {
        return Vec2::ZERO;
    };
    match colliders.body(row).filter(|floor| floor.uid == uid) {
        Some(floor) if floor.is_rigid => glide(floor.pos - anchor),
        Some(floor) if floor.is_moving() => glide(floor.pos - anchor) + carry(floor, colliders, tiles, depth - 1),
        Some(floor) if glide(floor.pos - floor.travel - anchor) == floor.pos - floor.travel - anchor => {
            floor.pos - anchor
        }
        Some(_) => Vec2::ZERO,
        None => carry_of_map(&footing, tiles).unwrap_or_default(),
    }
}

/// Applies gravity and friction, and sets the body's intent.
#[inline]
fn accelerate(body: &mut Collider, gravity: Vec2, world_up: Vec2) {
    let up = body.up(world_up);
    let mut vel = body.vel_px_s;
    if !(body.is_weightless || body.is_hovering) {
        let Gait { gravity_scales: [rising, falling], max_fall_px_s, .. } = body.gait;
        vel = limited(vel + gravity * if vel.dot(up) > 0.0 { rising } else { falling } / RATE);
        vel += up * (-vel.dot(up) - max_fall_px_s).max(0.0);
    }
    vel = Vec2::select(std::mem::take(&mut body.is_pinned).into(), Vec2::ZERO, vel);
    body.footing = body.footing.filter(|footing| vel.dot(up) <= 0.0 && footing.normal.dot(up) >= body.gait.floor_cos);
    let mut level = vel;
    if let Some(footing) = body.footing {
        let mut speed = vel.dot(up.perp());
        if body.steered_ticks == 0 {
            let braking = (footing.friction * body.friction).sqrt() * -gravity.dot(up) / RATE;
            speed -= speed.clamp(-braking, braking);
        }
        level = up.perp() * speed;
        vel = level + up * vel.dot(up);
    }
    body.steered_ticks = body.steered_ticks.saturating_sub(1);
    (body.vel_px_s, body.intent) = (vel, level / RATE);
}

//! The tiles in the mirror: square patches of cells, made when a rigid body comes near, with full tiles merged.

use std::collections::BTreeMap;

use glam::{IVec2, Vec2};
use rapier2d::prelude::{
    ColliderBuilder, ColliderHandle, PhysicsWorld, Pose, QueryFilter, RigidBodyBuilder, RigidBodyHandle,
};
use sente_kernel::tiles::{CHUNK_SIDE, Revision, TileMap};
use sente_kernel::{Aabb, Row};
use serde::{Deserialize, Serialize};

use super::guests::drive;
use super::hooks::{Owner, Tag};
use super::links::{shape_of, with_rules};
use super::{NEAR_PX, pose_of};
use crate::tiles::MapShapes;
use crate::{Filter, Scene};

const PATCH_CELLS: i32 = CHUNK_SIDE;
/// A body that spans more patches than this passes through the map.
const MAX_PATCHES_PER_BODY: i64 = 1024;

/// A layer, and a patch's row and column.
type PatchKey = (u32, i32, i32);

/// One convex piece of a patch, in world pixels from the map's origin.
#[derive(Clone, PartialEq, Serialize, Deserialize)]
struct Slab {
    bounds: Aabb,
    /// Empty for a box.
    outline: Vec<Vec2>,
    filter: Filter,
    is_one_way: bool,
}

#[derive(Default, Serialize, Deserialize)]
struct Patch {
    slabs: Vec<Slab>,
    colliders: Vec<ColliderHandle>,
    #[serde(skip)]
    is_needed: bool,
    /// Of what it was last compared with.
    #[serde(skip)]
    revisions: [Option<Revision>; 2],
}

#[derive(Serialize, Deserialize)]
struct Map {
    row: Row,
    uid: u64,
    body: RigidBodyHandle,
    origin: Vec2,
    bounds: Aabb,
    patches: BTreeMap<PatchKey, Patch>,
}

#[derive(Default, Serialize, Deserialize)]
pub(super) struct Terrain {
    /// Oldest first.
    maps: Vec<Map>,
    #[serde(skip)]
    slabs: Vec<Slab>,
}

impl Slab {
    /// Grows by a box that adjoins it with a whole side, along x or y.
    fn absorbs(&mut self, other: &Self, axis: usize) -> bool {
        let (a, b, across) = (self.bounds, other.bounds, 1 - axis);
        let fits = (a.min[across], a.max[across]) == (b.min[across], b.max[across])
            && (a.max[axis] == b.min[axis] || a.min[axis] == b.max[axis])
            && (self.filter, self.is_one_way) == (other.filter, other.is_one_way)
            && !(self.is_one_way && axis == 1)
            && self.outline.len() + other.outline.len() == 0;
        if fits {
            self.bounds = a.union(&b);
        }
        fits
    }

    fn collider(&self, row: Row) -> ColliderBuilder {
        let (center, half) = (self.bounds.center(), self.bounds.size() * 0.5);
        let outline: Vec<Vec2> = self.outline.iter().map(|&point| point - center).collect();
        let builder = match outline.is_empty() {
            true => ColliderBuilder::cuboid(half.x, half.y),
            false => ColliderBuilder::new(shape_of(&outline, 0.0)),
        };
        with_rules(
            builder.translation(center),
            Tag { row, filter: self.filter, owner: Owner::Tile, is_one_way: self.is_one_way },
        )
    }
}

fn map_of<'a>(scene: Scene<'a>, shapes: &MapShapes) -> &'a TileMap {
    scene.maps.get(shapes.row).expect("the tiles are in sync")
}

fn gather(scene: Scene, shapes: &MapShapes, (layer, y, x): PatchKey, slabs: &mut Vec<Slab>) {
    let map = map_of(scene, shapes);
    slabs.clear();
    shapes.visit_block(map, layer as usize, IVec2::new(x, y) * PATCH_CELLS, PATCH_CELLS, &mut |piece| {
        let outline = piece.placed.outline().map_or(Vec::new(), |(outline, _)| outline.to_vec());
        let slab = Slab { bounds: piece.placed.bounds, outline, filter: piece.filter, is_one_way: piece.is_one_way() };
        if !piece.is_sensor && !slabs.last_mut().is_some_and(|last| last.absorbs(&slab, 0)) {
            slabs.push(slab);
        }
    });
    let mut n_kept = 0;
    for index in 0..slabs.len() {
        let (kept, rest) = slabs.split_at_mut(index);
        if !kept[..n_kept].iter_mut().rev().take(PATCH_CELLS as usize).any(|slab| slab.absorbs(&rest[0], 1)) {
            slabs.swap(n_kept, index);
            n_kept += 1;
        }
    }
    slabs.truncate(n_kept);
}

fn for_patches_near(scene: Scene, shapes: &MapShapes, area: Aabb, mut visit: impl FnMut(PatchKey)) {
    for (layer, cells) in shapes.cells_near(map_of(scene, shapes), area) {
        let [first, last] = cells.map(|cell| cell.div_euclid(IVec2::splat(PATCH_CELLS)));
        if (last - first + 1).as_i64vec2().element_product() <= MAX_PATCHES_PER_BODY {
            (first.y..=last.y).for_each(|y| (first.x..=last.x).for_each(|x| visit((layer as u32, y, x))));
        }
    }
}

fn wake_within(world: &mut PhysicsWorld, area: Aabb) {
    let Aabb { min, max } = area.grown(Vec2::splat(NEAR_PX));
    let near = world.intersect_aabb_conservative(parry2d::bounding_volume::Aabb::new(min, max), QueryFilter::default());
    let mut sleepers: Vec<_> =
        near.filter_map(|(_, collider)| collider.parent()).filter(|&body| world.bodies[body].is_sleeping()).collect();
    sleepers.sort_unstable_by_key(|body| body.into_raw_parts());
    sleepers.into_iter().for_each(|body| world.wake_up(body, true));
}

impl Patch {
    fn fill(&mut self, world: &mut PhysicsWorld, (row, body): (Row, RigidBodyHandle), slabs: &[Slab]) {
        self.colliders.drain(..).for_each(|collider| _ = world.remove_collider(collider));
        self.colliders.extend(slabs.iter().map(|slab| world.insert_collider(slab.collider(row), Some(body))));
        slabs.clone_into(&mut self.slabs);
    }
}

impl Terrain {
    pub fn n_patches(&self) -> usize {
        self.maps.iter().map(|map| map.patches.len()).sum()
    }

    /// Takes in the maps that came, went or moved, and the cells that were edited.
    pub fn follow(&mut self, world: &mut PhysicsWorld, scene: Scene) {
        let tiles = scene.tiles;
        self.maps.retain(|map| {
            let is_live = tiles.find(map.row).is_some_and(|shapes| shapes.uid == map.uid);
            is_live || world.remove_body(map.body).is_none()
        });
        while let Some(shapes) = (self.maps.len() < tiles.maps.len())
            .then(|| tiles.maps.iter().filter(|shapes| self.maps.iter().all(|map| map.uid != shapes.uid)))
            .and_then(|new| new.min_by_key(|shapes| shapes.uid))
        {
            let &MapShapes { row, uid, origin, .. } = shapes;
            let body = world.insert_body(RigidBodyBuilder::fixed().translation(origin).user_data(row.0.into()));
            self.maps.push(Map { row, uid, body, origin, bounds: Aabb::EMPTY, patches: BTreeMap::new() });
        }

        for map in &mut self.maps {
            let shapes = tiles.find(map.row).expect("it was kept");
            let [from, to]: [Pose; 2] = [std::mem::replace(&mut map.origin, shapes.origin), shapes.origin]
                .map(|origin| pose_of(origin, sente_kernel::Rotation::IDENTITY));
            drive(world, map.body, from, to, 0.0);
            if std::mem::replace(&mut map.bounds, shapes.bounds) != shapes.bounds && shapes.bounds != Aabb::EMPTY {
                wake_within(world, shapes.bounds);
            }
            // A restore looks like a change too, so only what the cells now hold may decide.
            for (&key, patch) in map.patches.iter_mut().filter(|_| tiles.is_changed) {
                let revisions = shapes.revisions(map_of(scene, shapes), key.0 as usize, IVec2::new(key.2, key.1));
                if std::mem::replace(&mut patch.revisions, revisions) == revisions {
                    continue;
                }
                gather(scene, shapes, key, &mut self.slabs);
                if patch.slabs != self.slabs {
                    patch.fill(world, (map.row, map.body), &self.slabs);
                    if let Some(Aabb { min, max }) =
                        self.slabs.iter().map(|slab| slab.bounds).reduce(|a, b| a.union(&b))
                    {
                        wake_within(world, Aabb { min: min + map.origin, max: max + map.origin });
                    }
                }
            }
        }
    }

    /// Mirrors the tiles in an area.
    pub fn cover(&mut self, world: &mut PhysicsWorld, scene: Scene, area: Aabb) {
        for map in self.maps.iter_mut().filter(|map| map.bounds.overlaps(&area)) {
            let shapes = scene.tiles.find(map.row).expect("the terrain follows the tiles");
            for_patches_near(scene, shapes, area, |key| {
                map.patches.entry(key).or_insert_with(|| {
                    let mut patch = Patch::default();
                    gather(scene, shapes, key, &mut self.slabs);
                    patch.fill(world, (map.row, map.body), &self.slabs);
                    patch
                });
            });
        }
    }

    pub fn mark_needed(&mut self, scene: Scene, area: Aabb) {
        for map in self.maps.iter_mut().filter(|map| map.bounds.overlaps(&area)) {
            let shapes = scene.tiles.find(map.row).expect("the terrain follows the tiles");
            for_patches_near(scene, shapes, area, |key| {
                _ = map.patches.get_mut(&key).map(|patch| patch.is_needed = true)
            });
        }
    }

    /// Keeps the patches that were marked since the last call.
    pub fn drop_unneeded(&mut self, world: &mut PhysicsWorld) {
        for map in &mut self.maps {
            map.patches.retain(|_, patch| {
                if !patch.is_needed {
                    patch.fill(world, (map.row, map.body), &[]);
                }
                std::mem::take(&mut patch.is_needed)
            });
        }
    }
}

//! Colliders, queries, movers, rigid bodies and sensors, as jobs over the kernel's columns. Knows nothing of script.
//!
//! There is one collider table, one filter and one contact stream. Tiles collide straight from their maps.
//!
//! Invariant: results depend neither on the number of workers nor on the layout of any cache, so a restored world goes
//! on exactly as the saved one would have.

pub mod areas;
mod batches;
mod box_index;
mod broad;
mod collider;
mod colliders;
mod contacts;
mod feelers;
mod gait;
mod geometry;
mod movers;
mod queries;
mod rigid;
mod rows;
mod scene;
mod sensors;
mod sleep;
#[cfg(test)]
mod tests;
mod tiles;
pub mod zones;

use glam::Vec2;
use sente_jobs::{Graph, Has, Jobs, job};
use sente_kernel::{Core, Nodes, Row};
use serde::{Deserialize, Serialize};

pub use self::batches::{HIT_STRIDE, Probe};
pub use self::collider::{BodyKind, Collider, Filter, Footing};
pub use self::colliders::{Colliders, limited};
pub use self::contacts::{Contact, Contacts, Phase};
pub use self::feelers::Feeler;
pub use self::gait::{Arrival, Bumps, Gait};
pub use self::geometry::{Form, MAX_POLYGON_POINTS, Shape};
use self::movers::Movers;
pub use self::queries::{Hit, Search};
use self::rigid::Rigids;
pub use self::rigid::{JointKind, JointOptions, MAX_RIGID_BODIES, Motor, Stats};
pub use self::scene::Scene;
use self::tiles::Tiles;
pub use box_index::BoxIndex;

#[derive(Clone, Copy, Serialize, Deserialize)]
pub struct Gravity {
    pub px_s2: Vec2,
    pub is_paused: bool,
}

impl Default for Gravity {
    fn default() -> Self {
        Self { px_s2: Vec2::new(0.0, 2000.0), is_paused: false }
    }
}

impl Gravity {
    fn acting(self) -> Vec2 {
        if self.is_paused { Vec2::ZERO } else { self.px_s2 }
    }
}

#[derive(Default, Serialize, Deserialize)]
pub struct Physics {
    gravity: Gravity,
    pub colliders: Colliders,
    pub contacts: Contacts,
    rigids: Rigids,
    pub areas: areas::Areas,
    #[serde(skip)]
    tiles: Tiles,
    #[serde(skip)]
    movers: Movers,
}

impl Physics {
    pub fn n_bodies(&self) -> usize {
        self.colliders.n_bodies
    }

    /// Call at once when a node is removed or parked. The next contact pass ends its contacts.
    pub fn remove_node(&mut self, row: Row) {
        self.remove_from_solver(row);
        self.colliders.remove(row);
        self.areas.remove_node(row);
        self.contacts.zones.rules.remove(row);
        self.contacts.removed.insert(row);
    }

    /// Takes a node's body, or a map's tiles, out of the world or puts them back at rest. Their settings stay, their
    /// contacts end, and their joints wait.
    pub fn set_enabled(&mut self, row: Row, is_enabled: bool) {
        self.colliders.set_enabled(row, is_enabled);
    }

    pub fn gravity(&self) -> Gravity {
        self.gravity
    }

    pub fn set_gravity(&mut self, gravity: Gravity) {
        if std::mem::replace(&mut self.gravity, gravity).acting() != gravity.acting() {
            self.colliders.wake_all();
        }
    }

    #[inline]
    fn sync(&mut self, nodes: &mut Nodes, jobs: &Jobs) {
        self.colliders.sync(&mut nodes.transforms, &nodes.tree, &nodes.size, jobs);
    }

    /// The world for queries, with everything that the game has written so far.
    #[inline]
    pub fn scene<'a>(&'a mut self, core: &'a mut Core, jobs: &Jobs) -> (Scene<'a>, &'a Nodes) {
        self.sync(&mut core.nodes, jobs);
        self.colliders.settle();
        self.areas.sync(&mut self.colliders, &core.nodes.transforms);
        self.tiles.sync(&core.tilemaps, &core.nodes.transforms, &core.nodes.slots, &self.colliders);
        (Scene { colliders: &self.colliders, tiles: &self.tiles, maps: &core.tilemaps }, &core.nodes)
    }

    /// 0 for all but dynamic bodies.
    pub fn mass_kg(&mut self, nodes: &mut Nodes, jobs: &Jobs, row: Row) -> f32 {
        self.sync(nodes, jobs);
        self.colliders.get(row).filter(|body| body.is_dynamic()).map_or(0.0, Collider::mass_kg)
    }

    pub fn apply_impulse(&mut self, nodes: &mut Nodes, jobs: &Jobs, row: Row, kg_px_s: Vec2) {
        let mass_kg = self.mass_kg(nodes, jobs, row);
        if mass_kg > 0.0 {
            self.colliders.add_velocity(row, kg_px_s / mass_kg);
        }
    }

    pub fn is_asleep(&mut self, nodes: &mut Nodes, jobs: &Jobs, row: Row) -> bool {
        self.sync(nodes, jobs);
        self.colliders.get(row).is_some_and(|body| body.is_asleep)
    }

    /// Stops a body where it is, even in mid-air, until something wakes it.
    pub fn freeze(&mut self, nodes: &mut Nodes, jobs: &Jobs, row: Row) {
        self.sync(nodes, jobs);
        self.colliders.set_velocity(row, Vec2::ZERO);
        if let Some(body) = self.colliders.table.get_mut(row).filter(|body| body.is_rigid) {
            body.spin_rad_s = 0.0;
        }
        self.colliders.put_to_sleep(row, true);
    }
}

/// Kinematic bodies and movers.
pub fn add_mover_jobs<W: Has<Core> + Has<Physics> + 'static>(graph: &mut Graph<W>) {
    areas::add_solid_job(graph);
    job!(*graph, "move platforms", |jobs,
                                 movers: &mut Physics.movers,
                                 colliders: &mut Physics.colliders,
                                 tiles: &mut Physics.tiles,
                                 gravity: &Physics.gravity,
                                 transforms: &mut Core.nodes.transforms,
                                 tree: &Core.nodes.tree,
                                 sizes: &Core.nodes.size,
                                 slots: &Core.nodes.slots,
                                 maps: &Core.tilemaps| {
        colliders.sync(transforms, tree, sizes, jobs);
        tiles.sync(maps, transforms, slots, colliders);
        movers.prepare(colliders, (tiles, maps), (transforms, tree), gravity.acting());
    });
    job!(*graph, "rigid bodies", |_jobs,
                                  rigids: &mut Physics.rigids,
                                  colliders: &mut Physics.colliders,
                                  contacts: &mut Physics.contacts,
                                  tiles: &Physics.tiles,
                                  gravity: &Physics.gravity,
                                  transforms: &mut Core.nodes.transforms,
                                  tree: &Core.nodes.tree,
                                  maps: &Core.tilemaps| {
        rigids.step(colliders, (tiles, maps), (transforms, tree), gravity.acting(), &mut contacts.found);
    });
    job!(*graph, "plan movers", |jobs,
                                 movers: &mut Physics.movers,
                                 colliders: &mut Physics.colliders,
                                 tiles: &Physics.tiles,
                                 gravity: &Physics.gravity,
                                 transforms: &mut Core.nodes.transforms,
                                 tree: &Core.nodes.tree| {
        movers.plan(colliders, tiles, (transforms, tree), gravity.acting(), jobs);
    });
    job!(*graph, "slide movers", |jobs,
                                  movers: &mut Physics.movers,
                                  colliders: &Physics.colliders,
                                  tiles: &Physics.tiles,
                                  gravity: &Physics.gravity,
                                  maps: &Core.tilemaps| {
        movers.slide(Scene { colliders, tiles, maps }, gravity.acting(), jobs);
    });
    job!(*graph, "place movers", |jobs,
                                  movers: &mut Physics.movers,
                                  colliders: &mut Physics.colliders,
                                  contacts: &mut Physics.contacts,
                                  rigids: &Physics.rigids,
                                  gravity: &Physics.gravity,
                                  transforms: &mut Core.nodes.transforms,
                                  tree: &Core.nodes.tree| {
        movers.apply(colliders, (transforms, tree), &mut contacts.found, jobs);
        rigids.take_blows(colliders, &mut contacts.found, gravity.acting());
    });
}

/// Sensors and zones, then the contact events. Run after the mover jobs, once transforms have propagated.
pub fn add_contact_jobs<W: Has<Core> + Has<Physics> + 'static>(graph: &mut Graph<W>) {
    job!(*graph, "follow movers", |jobs,
                                   colliders: &mut Physics.colliders,
                                   tiles: &mut Physics.tiles,
                                   transforms: &mut Core.nodes.transforms,
                                   tree: &Core.nodes.tree,
                                   sizes: &Core.nodes.size,
                                   slots: &Core.nodes.slots,
                                   maps: &Core.tilemaps| {
        colliders.sync_followers(transforms, tree, sizes, jobs);
        let were_changed = std::mem::take(&mut tiles.is_changed);
        tiles.sync(maps, transforms, slots, colliders);
        if were_changed || tiles.is_changed {
            Contacts::recheck_tiles(colliders, tiles.maps.iter().any(|map| map.has_sensors));
        }
        colliders.settle();
    });
    areas::add_pass_job(graph);
    job!(*graph, "sensors", |jobs,
                             contacts: &mut Physics.contacts,
                             colliders: &Physics.colliders,
                             tiles: &Physics.tiles,
                             maps: &Core.tilemaps| {
        contacts.find_overlaps(Scene { colliders, tiles, maps }, jobs);
    });
    job!(*graph, "contacts", |_jobs, contacts: &mut Physics.contacts, colliders: &mut Physics.colliders| {
        contacts.merge(colliders);
    });
}

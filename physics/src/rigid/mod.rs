//! Rigid bodies: crates, piles and whatever hangs on a joint, solved by rapier.
//!
//! The collider table stays the one home of their state. Rapier holds a *mirror*: every rigid body, and only those
//! walls, walkers and tiles that are near one. A tick copies the game's changes in, steps, and copies the motion out,
//! all before the movers slide. So to a mover a rigid body is a platform that has already moved.
//!
//! Invariant: the mirror changes only within [`Rigids::step`], by comparing it with the table and in row order. What
//! a cache holds, or when script happened to ask, therefore cannot show.

mod blows;
mod guests;
mod hooks;
mod joints;
mod links;
mod motion;
mod seams;
mod solids;
mod terrain;
mod touches;

use glam::Vec2;
use rapier2d::prelude::{PhysicsWorld, Pose, RigidBodyHandle};
use sente_kernel::clock::TICKS_PER_S;
use sente_kernel::limits::MAX_MAGNITUDE;
use sente_kernel::nodes::{Transforms, Tree};
use sente_kernel::tiles::TileMap;
use sente_kernel::{Nodes, Result, Rotation, Row, Store, error};
use serde::{Deserialize, Serialize};

use self::hooks::Hooks;
pub use self::joints::{JointKind, JointOptions, Motor};
use self::joints::{Joints, MirroredJoints};
use self::links::{Arrivals, Link};
use self::motion::Move;
use self::solids::Solids;
use self::terrain::Terrain;
use crate::collider::PX_PER_M;
use crate::contacts::Pair;
use crate::geometry::Form;
use crate::movers::up_against;
use crate::rows::RowSet;
use crate::tiles::Tiles;
use crate::{BodyKind, Collider, Colliders, Physics, Scene};

pub const MAX_RIGID_BODIES: usize = 50_000;
const RATE: f32 = TICKS_PER_S as f32;
/// What is this near a rigid body at the start of a tick is in the mirror.
const NEAR_PX: f32 = 4.0;
/// The solver has a contact for shapes that are this near.
const TOUCH_PX: f32 = 0.5;

#[derive(Default, Serialize, Deserialize)]
pub struct Rigids {
    joints: Joints,
    /// None while there is no rigid body.
    mirror: Option<Box<Mirror>>,
}

#[derive(Serialize, Deserialize)]
struct Mirror {
    world: PhysicsWorld,
    links: Store<Link>,
    /// The linked rows that are not rigid.
    guests: RowSet,
    terrain: Terrain,
    solids: Solids,
    joints: MirroredJoints,
    /// Of nodes that were removed since the last tick.
    gone: Vec<RigidBodyHandle>,
    /// How many guests and patches of tiles there were when the unneeded ones were last dropped.
    n_after_tidying: usize,
    #[serde(skip)]
    scratch: Scratch,
}

#[derive(Default)]
struct Scratch {
    /// The rigid bodies that this tick simulates.
    awake: Vec<Row>,
    is_awake: RowSet,
    rows: Vec<Row>,
    wanted: RowSet,
    woken: Vec<Row>,
    arrivals: Arrivals,
    moves: Vec<Move>,
    form: Form,
}

fn pose_of(pos: Vec2, Rotation { cos, sin }: Rotation) -> Pose {
    Pose::from_parts(pos, rapier2d::math::Rotation { re: cos, im: sin })
}

impl Mirror {
    fn new() -> Box<Self> {
        let mut world = PhysicsWorld::new();
        let parameters = &mut world.integration_parameters;
        parameters.dt = 1.0 / RATE;
        parameters.length_unit = PX_PER_M;
        parameters.normalized_prediction_distance = TOUCH_PX / PX_PER_M;
        parameters.normalized_max_linear_velocity = MAX_MAGNITUDE as f32 / PX_PER_M;
        parameters.normalized_max_corrective_velocity = 6.0;
        parameters.warmstart_joints = true;
        // Rapier's own sweeps stop at the seams of a floor and at the underside of a one-way platform. See `motion`.
        parameters.max_ccd_substeps = 0;
        Box::new(Self {
            world,
            links: Store::default(),
            guests: RowSet::default(),
            terrain: Terrain::default(),
            solids: Solids::new(),
            joints: MirroredJoints::default(),
            gone: Vec::new(),
            n_after_tidying: 0,
            scratch: Scratch::default(),
        })
    }
}

impl Rigids {
    /// Moves the rigid bodies, and adds their contacts to `found`. Platforms must have moved, and movers not yet.
    pub(crate) fn step(
        &mut self,
        colliders: &mut Colliders,
        (tiles, maps): (&Tiles, &Store<TileMap>),
        (transforms, tree): (&mut Transforms, &Tree),
        gravity: Vec2,
        found: &mut Vec<Pair>,
    ) {
        if colliders.n_rigid == 0 {
            self.mirror = None;
            return;
        }
        let mirror = self.mirror.get_or_insert_with(Mirror::new);
        colliders.settle();
        let scene = Scene { colliders, tiles, maps };
        mirror.world.gravity = gravity;
        mirror.follow_rigid_bodies(scene.colliders);
        mirror.terrain.follow(&mut mirror.world, scene);
        mirror.follow_guests(scene);
        mirror.follow_solids(scene);
        mirror.follow_joints(&self.joints, scene.colliders);

        mirror.world.step_with_events(&Hooks { scene, up: up_against(gravity) }, &());

        mirror.list_awake();
        mirror.plan_moves(scene, &self.joints);
        mirror.note_touches(colliders, tiles, gravity, found);
        mirror.apply_moves(colliders, transforms, tree);
    }
}

/// What the solver holds, for diagnostics.
#[derive(Clone, Copy)]
pub struct Stats {
    pub bodies: usize,
    pub rigid: usize,
    pub asleep: usize,
    pub joints: usize,
    /// Shapes in the mirror: rigid bodies, and the walls, walkers and runs of tiles near them.
    pub solver_shapes: usize,
}

impl Physics {
    /// [`Colliders::edit`], for a change that may make the body rigid.
    #[inline]
    pub fn edit_body(&mut self, nodes: &mut Nodes, row: Row, edit: impl FnOnce(&mut Collider)) -> Result<()> {
        edit(self.colliders.edit(nodes, row));
        self.admit(row)
    }

    /// [`Colliders::set_kind`], which also ends the joints of a body that is taken away.
    pub fn set_body(&mut self, nodes: &mut Nodes, row: Row, kind: Option<BodyKind>) -> Result<()> {
        self.colliders.set_kind(nodes, row, kind);
        if kind.is_none() {
            self.rigids.joints.end_all_of(row, &mut self.colliders);
        }
        self.admit(row)
    }

    /// A body past the limit stays a mover, so that it is still solid.
    #[inline]
    fn admit(&mut self, row: Row) -> Result<()> {
        if !self.colliders.classify(row) || self.colliders.n_rigid <= MAX_RIGID_BODIES {
            return Ok(());
        }
        if let Some(body) = self.colliders.table.get_mut(row) {
            (body.is_prop, body.can_spin, body.restitution) = (false, false, 0.0);
        }
        self.colliders.classify(row);
        Err(too_many_bodies())
    }

    #[inline]
    pub(crate) fn remove_from_solver(&mut self, row: Row) {
        if self.colliders.get(row).is_some_and(|body| body.n_joints > 0) {
            self.rigids.joints.end_all_of(row, &mut self.colliders);
        }
        if let Some(mirror) = &mut self.rigids.mirror {
            mirror.gone.extend(mirror.links.remove(row).map(|link| link.body));
            mirror.guests.remove(row);
        }
    }

    pub fn stats(&self) -> Stats {
        Stats {
            bodies: self.n_bodies(),
            rigid: self.colliders.n_rigid,
            asleep: self.colliders.n_asleep,
            joints: self.n_joints(),
            solver_shapes: self.rigids.mirror.as_ref().map_or(0, |mirror| mirror.world.colliders.len()),
        }
    }
}

#[cold]
fn too_many_bodies() -> sente_kernel::Error {
    error!(Limit, "more than {MAX_RIGID_BODIES} rigid bodies; walls, tiles, characters and bullets do not count")
}

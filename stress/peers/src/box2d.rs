//! As much of Box2D as the scenes need, in pixels. Every `unsafe` call of the crate is here.
//!
//! Invariant: an id is used only with the world that made it, and no body is ever destroyed.

use boxdd_sys::ffi;
use glam::Vec2;

/// Box2D is tuned for metres.
const PX_PER_M: f32 = 32.0;
const UNTURNED: ffi::b2Rot = ffi::b2Rot { c: 1.0, s: 0.0 };

pub type Body = ffi::b2BodyId;

#[derive(Clone, Copy, Default, PartialEq)]
pub enum Kind {
    #[default]
    Static,
    Kinematic,
    /// Dynamic, with no rotation and no friction.
    Walker,
    Crate,
}

#[derive(Clone, Copy, Default)]
pub struct BoxDef {
    pub kind: Kind,
    pub center: Vec2,
    pub size: Vec2,
    pub layer: u64,
    pub mask: u64,
    pub is_sensor: bool,
    pub spin_rad_s: f32,
    /// Comes back in hits and events. 0 is the terrain's.
    pub tag: usize,
}

#[derive(Clone, Copy)]
pub struct Hit {
    pub tag: usize,
    pub normal: Vec2,
}

pub struct World {
    id: ffi::b2WorldId,
    ground: Body,
    has_sensors: bool,
}

fn metres(px: Vec2) -> ffi::b2Vec2 {
    ffi::b2Vec2 { x: px.x / PX_PER_M, y: px.y / PX_PER_M }
}

fn pixels(m: ffi::b2Vec2) -> Vec2 {
    Vec2::new(m.x, m.y) * PX_PER_M
}

/// # Safety
/// `first` points to `count` events, unless there are none.
unsafe fn events<'a, T>(first: *const T, count: i32) -> &'a [T] {
    // SAFETY: By the caller.
    if count == 0 { &[] } else { unsafe { std::slice::from_raw_parts(first, count as usize) } }
}

impl World {
    pub fn new(n_workers: usize, has_sensors: bool) -> Self {
        // SAFETY: Both definitions are Box2D's defaults. With no task callbacks it runs its own threads.
        unsafe {
            let (gravity, workers) = (metres(Vec2::new(0.0, 2000.0)), n_workers as i32);
            let id = ffi::b2CreateWorld(&ffi::b2WorldDef { gravity, workerCount: workers, ..ffi::b2DefaultWorldDef() });
            Self { id, ground: ffi::b2CreateBody(id, &ffi::b2DefaultBodyDef()), has_sensors }
        }
    }

    /// Static boxes share one body.
    pub fn add(&mut self, def: BoxDef) -> Body {
        // SAFETY: The world is live, and the definitions start from Box2D's defaults.
        unsafe {
            let mut body = ffi::b2DefaultBodyDef();
            let is_kinematic = def.kind == Kind::Kinematic;
            body.type_ = if is_kinematic { ffi::b2BodyType_b2_kinematicBody } else { ffi::b2BodyType_b2_dynamicBody };
            (body.position, body.angularVelocity, body.userData) = (metres(def.center), def.spin_rad_s, def.tag as _);
            body.motionLocks.angularZ = def.kind == Kind::Walker;
            let (body, offset) = match def.kind {
                Kind::Static => (self.ground, def.center),
                _ => (ffi::b2CreateBody(self.id, &body), Vec2::ZERO),
            };
            let mut shape = ffi::b2DefaultShapeDef();
            (shape.filter.categoryBits, shape.filter.maskBits, shape.userData) = (def.layer, def.mask, def.tag as _);
            (shape.isSensor, shape.enableSensorEvents) = (def.is_sensor, self.has_sensors);
            shape.material.friction = if def.kind == Kind::Walker { 0.0 } else { 0.3 };
            shape.updateBodyMass = def.kind != Kind::Static;
            let half = metres(def.size * 0.5);
            ffi::b2CreatePolygonShape(body, &shape, &ffi::b2MakeOffsetBox(half.x, half.y, metres(offset), UNTURNED));
            body
        }
    }

    /// Call once the terrain is in.
    pub fn optimise(&mut self) {
        // SAFETY: The world is live.
        unsafe { ffi::b2World_RebuildStaticTree(self.id) }
    }

    pub fn step(&mut self, n_substeps: i32) {
        // SAFETY: The world is live, and `&mut` keeps queries out.
        unsafe { ffi::b2World_Step(self.id, 1.0 / 60.0, n_substeps) }
    }

    pub fn n_awake(&self) -> usize {
        // SAFETY: The world is live.
        unsafe { ffi::b2World_GetAwakeBodyCount(self.id) as usize }
    }

    /// It skips shapes that hold its start. Several threads may call it at once.
    pub fn ray(&self, from: Vec2, delta: Vec2, layer: u64, mask: u64) -> Option<Hit> {
        let filter = ffi::b2QueryFilter { categoryBits: layer, maskBits: mask };
        // SAFETY: Queries only read, and no step runs while the world is borrowed.
        unsafe {
            let result = ffi::b2World_CastRayClosest(self.id, metres(from), metres(delta), filter);
            let normal = Vec2::new(result.normal.x, result.normal.y);
            result.hit.then(|| Hit { tag: ffi::b2Shape_GetUserData(result.shapeId) as usize, normal })
        }
    }

    pub fn velocity(&self, body: Body) -> Vec2 {
        // SAFETY: Bodies are never destroyed.
        pixels(unsafe { ffi::b2Body_GetLinearVelocity(body) })
    }

    pub fn set_velocity(&mut self, body: Body, px_s: Vec2) {
        // SAFETY: Bodies are never destroyed.
        unsafe { ffi::b2Body_SetLinearVelocity(body, metres(px_s)) }
    }

    pub fn teleport(&mut self, body: Body, pos: Vec2) {
        // SAFETY: Bodies are never destroyed.
        unsafe { ffi::b2Body_SetTransform(body, metres(pos), UNTURNED) }
    }

    /// Visits the tag and the position of each body that the last step moved.
    pub fn for_moves(&self, mut visit: impl FnMut(usize, Vec2)) {
        // SAFETY: The events last until the next step.
        let moves = unsafe {
            let found = ffi::b2World_GetBodyEvents(self.id);
            events(found.moveEvents, found.moveCount)
        };
        moves.iter().for_each(|event| visit(event.userData as usize, pixels(event.transform.p)));
    }

    /// Visits the tags of each sensor and of what entered it in the last step.
    pub fn for_entries(&self, mut visit: impl FnMut(usize, usize)) {
        // SAFETY: The events last until the next step, and shapes are never destroyed.
        unsafe {
            let found = ffi::b2World_GetSensorEvents(self.id);
            for event in events(found.beginEvents, found.beginCount) {
                let [sensor, visitor] =
                    [event.sensorShapeId, event.visitorShapeId].map(|id| ffi::b2Shape_GetUserData(id));
                visit(sensor as usize, visitor as usize);
            }
        }
    }
}

impl Drop for World {
    fn drop(&mut self) {
        // SAFETY: The world is live until here.
        unsafe { ffi::b2DestroyWorld(self.id) }
    }
}

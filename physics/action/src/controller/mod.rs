//! The character controller: turns what a node wishes into its velocity. Input, script and behaviours all wish alike.
//!
//! A tick reads input, then works out every controller's [`Order`] in parallel, then carries the orders out.
//!
//! Invariant: a velocity is relative to the floor. Physics carries the body along, so nothing here adds a platform's
//! motion until the body has left it.

mod bindings;
mod interruptions;
mod jumps;
mod steering;
mod tuning;

use glam::Vec2;
use sente_jobs::Jobs;
use sente_kernel::clock::TICK_S;
use sente_kernel::input::{Input, Reader};
use sente_kernel::nodes::{Motion, Processing};
use sente_kernel::{Nodes, Row, Store};
use sente_physics::{BodyKind, Collider, Colliders, Scene};
use serde::{Deserialize, Serialize};

pub use self::bindings::{Bindings, Buttons};
pub use self::interruptions::{Interruptions, Shove};
use self::jumps::Jumps;
use self::steering::Steering;
pub use self::tuning::{DEFAULT_JUMP_PX_S, Inheritance, Mode, Tuning};
use crate::behaviours::{Chase, Patrol, Walker};
use crate::{Event, Notice};

pub(crate) const DT_S: f32 = TICK_S as f32;
pub const DEFAULT_SPEED_PX_S: f32 = 150.0;
const CONTROLLERS_PER_CHUNK: usize = 1024;

/// What a controller has decided on this tick.
#[derive(Default)]
pub(crate) struct Order {
    vel_px_s: Option<Vec2>,
    drop_ticks: u32,
    /// The sign to give the node's scale in x, or 0.
    flip: f32,
    /// At most one from each of the chase, the patrol and the jump.
    pub notices: [Option<Notice>; 3],
}

#[derive(Default, Serialize, Deserialize)]
pub struct Controller {
    pub tuning: Tuning,
    /// Set by script, in units of the node's speed. It overrides behaviours and input.
    pub steer: Option<Vec2>,
    /// Set by navigation. It overrides the behaviours below.
    pub guide_px_s: Option<Vec2>,
    pub patrol: Option<Patrol>,
    pub chase: Option<Box<Chase>>,
    /// For tunings that name no jump speed.
    pub node_jump_px_s: Option<f32>,
    /// What script has asked for.
    pub is_jump_requested: bool,
    pub is_jump_held: bool,
    /// The game gave it controls, so it outlasts its behaviours.
    is_explicit: bool,
    /// Whether the body was weightless before top-down controls made it so.
    was_weightless: Option<bool>,
    steering: Steering,
    jumps: Jumps,
    #[serde(skip)]
    buttons: Option<Buttons>,
    #[serde(skip)]
    order: Option<Order>,
}

#[derive(Default, Serialize, Deserialize)]
pub struct Controllers {
    table: Store<Controller>,
    /// Of those that listen to a player.
    bindings: Store<Bindings>,
    pub interruptions: Interruptions,
}

/// What every controller sees of the world.
#[derive(Clone, Copy)]
pub(crate) struct View<'a> {
    pub scene: Scene<'a>,
    pub nodes: &'a Nodes,
    pub has_gravity: bool,
    pub tick: u64,
}

pub(crate) fn is_dead(nodes: &Nodes, row: Row) -> bool {
    nodes.stats[row].max_hp > 0.0 && nodes.stats[row].hp <= 0.0
}

impl Controllers {
    pub fn get(&self, row: Row) -> Option<&Controller> {
        self.table.get(row)
    }

    pub fn get_mut(&mut self, row: Row) -> Option<&mut Controller> {
        self.table.get_mut(row)
    }

    pub fn is_idle(&self) -> bool {
        self.table.is_empty() && self.interruptions.is_empty()
    }

    /// The nodes that listen to a player.
    pub fn players(&self) -> &[Row] {
        self.bindings.rows()
    }

    pub fn bindings(&self, row: Row) -> Option<&Bindings> {
        self.bindings.get(row)
    }

    /// The way that it last meant to go, of length 1.
    pub fn facing(&self, row: Row) -> Option<Vec2> {
        self.table.get(row).map(Controller::facing)
    }

    /// The controller of a live node, which gets a plain one if it has none.
    pub fn edit(&mut self, colliders: &mut Colliders, nodes: &mut Nodes, row: Row) -> &mut Controller {
        self.table.get_or_insert_with(row, || {
            colliders.edit(nodes, row).is_controlled = true;
            Controller::facing_as_drawn(nodes, row)
        })
    }

    /// Gives a live node controls, in place of any that it has. None takes them away and leaves its behaviours.
    pub fn set(
        &mut self,
        colliders: &mut Colliders,
        nodes: &mut Nodes,
        row: Row,
        controls: Option<(Tuning, Option<Bindings>)>,
    ) {
        let is_explicit = controls.is_some();
        let (tuning, bindings) = controls.unwrap_or_default();
        match bindings {
            Some(bindings) => self.bindings.insert(row, bindings),
            None => _ = self.bindings.remove(row),
        }
        let controller = self.edit(colliders, nodes, row);
        let body = colliders.edit(nodes, row);
        body.gait = tuning.gait;
        body.is_weightless = controller.was_weightless.take().unwrap_or(body.is_weightless);
        if tuning.mode == Mode::TopDown {
            controller.was_weightless = Some(std::mem::replace(&mut body.is_weightless, true));
        }
        controller.jumps = Jumps::new(&tuning);
        (controller.tuning, controller.is_explicit, controller.buttons) = (tuning, is_explicit, None);
        controller.steer = controller.steer.filter(|_| is_explicit);
        self.drop_if_unused(colliders, nodes, row);
    }

    /// Call after taking away something that drove a node. With nothing left, the node stops and is a plain body again.
    pub fn drop_if_unused(&mut self, colliders: &mut Colliders, nodes: &mut Nodes, row: Row) {
        let is_unused = |it: &Controller| {
            !it.is_explicit && it.steer.or(it.guide_px_s).is_none() && it.patrol.is_none() && it.chase.is_none()
        };
        if let Some(controller) = self.table.get_mut(row).filter(|controller| is_unused(controller)) {
            let body = colliders.edit(nodes, row);
            body.is_controlled = false;
            if let Some(vel_px_s) = controller.steering.halt(Some(body)) {
                colliders.set_velocity(row, vel_px_s);
            }
            self.table.remove(row);
        }
    }

    /// Takes over any node's velocity for a time. See [`Interruptions::knock`].
    pub fn knockback(&mut self, colliders: &mut Colliders, row: Row, vel_px_s: Vec2, duration_ms: f32) {
        self.interruptions.knock(colliders, row, vel_px_s, duration_ms);
    }

    pub(crate) fn remove_node(&mut self, row: Row) {
        self.table.remove(row);
        self.bindings.remove(row);
        self.interruptions.remove_node(row);
    }

    pub(crate) fn read_input(&mut self, input: &Input, nodes: &Nodes, events: &mut Vec<Event>) {
        for (row, bindings) in self.bindings.iter() {
            let buttons = bindings.read(input, Reader::Tick);
            self.table.get_mut(row).expect("a player has a controller").buttons = Some(buttons);
            let can_act = !is_dead(nodes, row) && nodes.processes(row, Processing::FIXED);
            if buttons.is_fire_pressed && can_act && !self.interruptions.is_suspended(row) {
                events.push(Event { node: nodes.slots.owner(row), notice: Notice::Fire });
            }
        }
    }

    pub(crate) fn decide(&mut self, view: View, jobs: &Jobs) {
        let ((rows, controllers), interruptions) = (self.table.split_mut(), &self.interruptions);
        jobs.for_chunks(controllers, CONTROLLERS_PER_CHUNK, |first, controllers| {
            for (controller, &row) in controllers.iter_mut().zip(&rows[first..]) {
                controller.decide(view, row, interruptions);
            }
        });
    }

    pub(crate) fn carry_out(&mut self, colliders: &mut Colliders, nodes: &mut Nodes, events: &mut Vec<Event>) {
        events.reserve(self.table.len());
        for (row, controller) in self.table.iter_mut() {
            let Some(order) = controller.order.take() else { continue };
            if let Some(vel_px_s) = order.vel_px_s {
                drive(colliders, nodes, row, vel_px_s);
            }
            if order.drop_ticks > 0 {
                colliders.drop_through(row, order.drop_ticks);
            }
            if order.flip != 0.0 {
                let scale = nodes.pose(row).scale;
                nodes.transforms.set_scale(&nodes.tree, row, scale.with_x(scale.x.copysign(order.flip)));
            }
            let node = nodes.slots.owner(row);
            events.extend(order.notices.into_iter().flatten().map(|notice| Event { node, notice }));
        }
    }
}

/// A node without a body is moved by a tick's worth.
fn drive(colliders: &mut Colliders, nodes: &mut Nodes, row: Row, vel_px_s: Vec2) {
    if colliders.get(row).is_some_and(|body| body.declared_kind().is_some()) {
        colliders.set_velocity(row, vel_px_s);
    } else if vel_px_s != Vec2::ZERO {
        nodes.set_pos(row, sente_physics::limited(nodes.pos(row) + vel_px_s * DT_S), Motion::Glide);
    }
}

impl Controller {
    fn facing_as_drawn(nodes: &Nodes, row: Row) -> Self {
        Self { steering: Steering::facing(Vec2::X * nodes.pose(row).scale.x.signum()), ..Self::default() }
    }

    pub fn facing(&self) -> Vec2 {
        self.steering.facing
    }

    pub fn n_air_jumps_left(&self) -> u32 {
        self.jumps.n_air_jumps_left
    }

    /// Whether both axes are steered.
    fn is_free(&self, view: View, body: Option<&Collider>) -> bool {
        let floats = |body: &Collider| body.is_weightless || !body.is_dynamic() || !view.has_gravity;
        body.is_none_or(|body| match self.tuning.mode {
            Mode::TopDown => true,
            Mode::Platform => false,
            Mode::Auto => self.guide_px_s.is_some() || (self.buttons.is_none() && floats(body)),
        })
    }

    #[inline]
    fn decide(&mut self, view: View, row: Row, interruptions: &Interruptions) {
        let (nodes, body, mut order) = (view.nodes, view.scene.body(row), Order::default());
        let mut buttons = self.buttons.unwrap_or_default();
        buttons.is_jump_pressed |= std::mem::take(&mut self.is_jump_requested);
        buttons.is_jump_held |= self.is_jump_held;
        let is_dead = is_dead(nodes, row);
        if is_dead
            || !nodes.processes(row, Processing::FIXED)
            || body.is_some_and(|body| matches!(body.kind(), None | Some(BodyKind::Static)))
        {
            // What dies in mid-jump finishes its arc.
            let falls = is_dead && !self.is_free(view, body);
            order.vel_px_s = self.steering.halt(body).filter(|_| !falls);
            (self.jumps, self.is_jump_held) = (Jumps::default(), false);
        } else if interruptions.holds(row) {
            self.steering.let_go();
            self.jumps.wait(&self.tuning, body, buttons.is_jump_pressed);
        } else {
            self.act(view, row, body, buttons, interruptions.shove_px_s(row), &mut order);
        }
        let is_empty = order.vel_px_s.is_none() && order.drop_ticks == 0 && order.flip == 0.0;
        if !is_empty || order.notices.iter().any(Option::is_some) {
            self.order = Some(order);
        }
    }

    #[inline]
    fn act(
        &mut self,
        view: View,
        row: Row,
        body: Option<&Collider>,
        mut buttons: Buttons,
        shove: Vec2,
        order: &mut Order,
    ) {
        let speed_px_s = match view.nodes.stats[row].speed {
            0.0 => DEFAULT_SPEED_PX_S,
            speed => speed as f32,
        };
        let (is_free, braking_px_s2) = (self.is_free(view, body), self.tuning.accel_px_s2);
        let walker = Walker { view, row, body, pos: view.nodes.pos(row), is_free, speed_px_s, braking_px_s2 };
        let [chase_notice, patrol_notice, jump_notice] = &mut order.notices;
        let (wish_px_s, flips) = if let Some(steer) = self.steer {
            buttons.wants_down = steer.y > 0.5;
            (steer * speed_px_s, self.tuning.flips)
        } else if let Some(guide_px_s) = self.guide_px_s {
            (guide_px_s, self.tuning.flips)
        } else if let Some(chase) = &mut self.chase
            && let Some(wish_px_s) = chase.wish(&walker, &mut buttons, chase_notice)
        {
            (wish_px_s, chase.flips)
        } else if let Some(patrol) = &mut self.patrol {
            (patrol.wish(&walker, patrol_notice), patrol.flips)
        } else {
            let stick = if self.tuning.mode == Mode::Platform { buttons.level_stick() } else { buttons.stick };
            (stick * speed_px_s, self.tuning.flips)
        };
        let wish_px_s = if is_free { wish_px_s } else { wish_px_s.with_y(0.0) };
        self.steering.face(wish_px_s);
        if flips && wish_px_s.x * view.nodes.transforms.scale(row).x < 0.0 {
            order.flip = wish_px_s.x;
        }

        let mut vel_px_s = self.steering.velocity(&self.tuning, body, is_free, wish_px_s, shove);
        if let Some(body) = body.filter(|body| !is_free && !body.is_weightless) {
            let jump_px_s = self.tuning.jump_px_s.or(self.node_jump_px_s).unwrap_or(DEFAULT_JUMP_PX_S);
            match self.jumps.step(&self.tuning, body, buttons, &mut vel_px_s.y) {
                Some(jumps::Move::Drop { n_ticks }) => order.drop_ticks = n_ticks,
                Some(jumps::Move::Jump { is_in_air }) => {
                    (vel_px_s.y, *jump_notice) = (-jump_px_s, Some(Notice::Jump { speed_px_s: jump_px_s, is_in_air }));
                }
                None => {}
            }
        }
        // Most walkers go on as they were, and then physics need not be told.
        let is_known = body.map_or(vel_px_s == Vec2::ZERO, |body| body.is_steered() && body.velocity() == vel_px_s);
        order.vel_px_s = (!is_known).then_some(vel_px_s);
    }
}

//! `.controls()`: steers a node from the keys, on the tick.

use glam::Vec2;
use sente_kernel::clock::{TICK_S, ticks_from_ms, whole_ticks};
use sente_kernel::input::{Input, Keys, Reader, Scheme};
use sente_kernel::nodes::Motion;
use sente_kernel::{Nodes, Row, Store};
use serde::{Deserialize, Serialize};

use crate::colliders::{Colliders, limited};
use crate::{BodyKind, Collider};

const DEFAULT_SPEED_PX_S: f64 = 150.0;
pub const DEFAULT_JUMP_PX_S: f32 = 640.0;
const DT_S: f32 = TICK_S as f32;
/// A sheer wall is never a floor, whatever the limit.
const MIN_FLOOR_COS: f32 = 0.05;

/// Keys or actions, looked up on every tick because actions can be rebound.
pub type KeyNames = Vec<String>;

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Controls {
    pub scheme: Scheme,
    pub jump: KeyNames,
    pub fire: KeyNames,
    /// Empty is the scheme's down key.
    pub drop: KeyNames,
    /// None is the node's own.
    pub jump_px_s: Option<f32>,
    pub coyote_ms: f32,
    pub jump_buffer_ms: f32,
    pub n_air_jumps: u32,
    /// What releasing the key multiplies a rising jump's speed by.
    pub jump_cut: f32,
    /// None never drops through a one-way floor.
    pub drop_ms: Option<f32>,
    /// 0 is instant, in all three.
    pub accel_px_s2: f32,
    pub decel_px_s2: f32,
    pub air_accel_px_s2: f32,
    pub max_slope_deg: f32,
}

impl Default for Controls {
    fn default() -> Self {
        Self {
            scheme: Scheme::Both,
            jump: vec!["space".into(), "w".into()],
            fire: Vec::new(),
            drop: Vec::new(),
            jump_px_s: None,
            coyote_ms: 0.0,
            jump_buffer_ms: 0.0,
            n_air_jumps: 0,
            jump_cut: 1.0,
            drop_ms: Some(250.0),
            accel_px_s2: 0.0,
            decel_px_s2: 0.0,
            air_accel_px_s2: 0.0,
            max_slope_deg: 90.0,
        }
    }
}

/// A velocity that is added to the steering and fades out, so that input does not erase a knock-back.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub struct Shove {
    pub vel_px_s: Vec2,
    pub duration_ms: f32,
    pub left_ms: f32,
}

#[derive(Serialize, Deserialize)]
pub struct Controller {
    pub controls: Controls,
    /// For controls that name no jump speed.
    pub node_jump_px_s: f32,
    coyote_ticks: u32,
    buffer_ticks: u32,
    n_air_jumps_left: u32,
    can_cut_jump: bool,
    /// What a shove added to the velocity on the last tick.
    shoved_px_s: Vec2,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Action {
    Jump { speed_px_s: f32 },
    Fire,
}

#[derive(Default, Serialize, Deserialize)]
pub struct Controllers {
    pub table: Store<Controller>,
    pub shoves: Store<Shove>,
    /// What the controlled nodes did on the last tick.
    #[serde(skip)]
    pub actions: Vec<(Row, Action)>,
}

pub fn ticks(ms: f32) -> u32 {
    whole_ticks(ticks_from_ms(ms.into())).min(u32::MAX.into()) as u32
}

impl Controllers {
    /// None takes the controls away.
    pub fn set(&mut self, colliders: &mut Colliders, nodes: &mut Nodes, row: Row, controls: Option<Controls>) {
        let collider = colliders.edit(nodes, row);
        collider.is_controlled = controls.is_some();
        let Some(controls) = controls else {
            collider.floor_cos = Collider::DEFAULT_FLOOR_COS;
            self.table.remove(row);
            return;
        };
        // A slope of exactly the limit is a floor.
        collider.floor_cos =
            (libm::cosf(controls.max_slope_deg.clamp(0.0, 90.0).to_radians()) - 1e-4).max(MIN_FLOOR_COS);
        let (n_air_jumps_left, shoved_px_s) = (controls.n_air_jumps, Vec2::ZERO);
        let controller = Controller {
            controls,
            node_jump_px_s: DEFAULT_JUMP_PX_S,
            coyote_ticks: 0,
            buffer_ticks: 0,
            n_air_jumps_left,
            can_cut_jump: false,
            shoved_px_s,
        };
        self.table.insert(row, controller);
        self.actions.reserve(2 * self.table.len());
    }

    pub(crate) fn step(&mut self, colliders: &mut Colliders, nodes: &mut Nodes, input: &Input) {
        self.actions.clear();
        for (row, controller) in self.table.iter_mut() {
            let stats = nodes.stats[row];
            if stats.max_hp > 0.0 && stats.hp <= 0.0 {
                continue;
            }
            let speed_px_s = if stats.speed == 0.0 { DEFAULT_SPEED_PX_S } else { stats.speed } as f32;
            let wish = input.direction(controller.controls.scheme) * speed_px_s;
            let shove =
                self.shoves.get(row).map_or(Vec2::ZERO, |shove| shove.vel_px_s * shove.left_ms / shove.duration_ms);
            match colliders.body(row).and_then(|body| body.kind) {
                None => {
                    let step = (wish + shove) * DT_S;
                    if step != Vec2::ZERO {
                        nodes.set_pos(row, limited(nodes.pos(row) + step), Motion::Glide);
                    }
                }
                Some(BodyKind::Static) => {}
                Some(_) => {
                    controller.steer(colliders, row, wish.x, shove);
                    let speed_px_s = controller.jump_px_s();
                    self.actions
                        .extend(controller.jump(colliders, row, input).then_some((row, Action::Jump { speed_px_s })));
                }
            }
            if input.was_pressed(Reader::Tick, keys(input, &controller.controls.fire)) {
                self.actions.push((row, Action::Fire));
            }
        }
        for index in (0..self.shoves.len()).rev() {
            let (rows, shoves) = self.shoves.split_mut();
            shoves[index].left_ms -= DT_S * 1000.0;
            if let (row, ..1e-3) = (rows[index], shoves[index].left_ms) {
                self.shoves.remove(row);
            }
        }
    }
}

fn keys(input: &Input, names: &KeyNames) -> Keys {
    names.iter().filter_map(|name| input.keys(name)).fold(Keys::default(), |all, keys| all | keys)
}

impl Controller {
    fn jump_px_s(&self) -> f32 {
        self.controls.jump_px_s.unwrap_or(self.node_jump_px_s)
    }

    fn steer(&mut self, colliders: &mut Colliders, row: Row, wish_px_s: f32, shove: Vec2) {
        let Some(body) = colliders.get(row) else { return };
        let Controls { accel_px_s2, decel_px_s2, air_accel_px_s2, .. } = self.controls;
        // A wall that has stopped the body has taken the shove with it.
        let own_px_s = if body.vel_px_s.x == 0.0 { 0.0 } else { body.vel_px_s.x - self.shoved_px_s.x };
        let rate_px_s2 = match body.footing.is_some() || body.is_weightless {
            false => air_accel_px_s2,
            true if wish_px_s == 0.0 && decel_px_s2 > 0.0 => decel_px_s2,
            true => accel_px_s2,
        };
        let most = if rate_px_s2 > 0.0 { rate_px_s2 * DT_S } else { f32::INFINITY };
        let x = if (wish_px_s - own_px_s).abs() <= most {
            wish_px_s
        } else {
            own_px_s + most.copysign(wish_px_s - own_px_s)
        };
        // Under gravity the vertical part is one kick, which gravity then wears off.
        let is_fresh = shove.y.abs() > self.shoved_px_s.y.abs() || shove.y * self.shoved_px_s.y < 0.0;
        let y = if body.is_weightless || is_fresh { shove.y } else { body.vel_px_s.y };
        self.shoved_px_s = shove;
        colliders.set_velocity(row, Vec2::new(x + shove.x, y));
    }

    /// Gives whether the body jumped.
    fn jump(&mut self, colliders: &mut Colliders, row: Row, input: &Input) -> bool {
        let Some(body) = colliders.table.get_mut(row).filter(|body| !body.is_weightless) else { return false };
        let (controls, jump_keys) = (&self.controls, keys(input, &self.controls.jump));
        let is_pressed = input.was_pressed(Reader::Tick, jump_keys);
        // Each count includes the present tick.
        self.buffer_ticks = match is_pressed {
            true => ticks(controls.jump_buffer_ms).saturating_add(1),
            false => self.buffer_ticks.saturating_sub(1),
        };
        self.coyote_ticks = self.coyote_ticks.saturating_sub(1);
        if body.footing.is_some() {
            (self.coyote_ticks, self.n_air_jumps_left) =
                (ticks(controls.coyote_ms).saturating_add(1), controls.n_air_jumps);
        }
        let drop_keys =
            if controls.drop.is_empty() { input.side(controls.scheme, 3) } else { keys(input, &controls.drop) };
        let can_drop = body.footing.is_some_and(|footing| footing.is_one_way) && input.is_down(drop_keys);
        if let Some(drop_ms) = controls.drop_ms.filter(|_| is_pressed && can_drop) {
            (body.drop_ticks, self.buffer_ticks, self.coyote_ticks) = (ticks(drop_ms), 0, 0);
            return false;
        }
        let is_from_floor = self.buffer_ticks > 0 && self.coyote_ticks > 0;
        let jumps = is_from_floor || (is_pressed && self.n_air_jumps_left > 0);
        if jumps {
            self.n_air_jumps_left -= u32::from(!is_from_floor);
            (self.buffer_ticks, self.coyote_ticks, self.can_cut_jump) = (0, 0, true);
            body.vel_px_s.y = -self.jump_px_s();
        } else if self.can_cut_jump && (body.vel_px_s.y >= 0.0 || !input.is_down(jump_keys)) {
            body.vel_px_s.y *= if body.vel_px_s.y < 0.0 { controls.jump_cut } else { 1.0 };
            self.can_cut_jump = false;
        }
        jumps
    }
}

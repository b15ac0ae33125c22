//! How a controller moves its node.

use sente_physics::Gait;
use serde::{Deserialize, Serialize};

pub const DEFAULT_JUMP_PX_S: f32 = 640.0;

#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub enum Mode {
    /// A player steers a body in x only. Script and behaviours steer both axes of whatever does not fall.
    #[default]
    Auto,
    Platform,
    /// Both axes, and no gravity.
    TopDown,
}

/// How much of a platform's velocity a body keeps when it leaves. It never keeps a downward one.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub enum Inheritance {
    Nothing,
    #[default]
    Upward,
    All,
}

#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub struct Tuning {
    pub mode: Mode,
    pub gait: Gait,
    /// 0 is instant, in all three.
    pub accel_px_s2: f32,
    pub decel_px_s2: f32,
    pub air_accel_px_s2: f32,
    pub inheritance: Inheritance,
    /// Whether the node is mirrored to face the way that it is steered.
    pub flips: bool,
    /// None is the node's own.
    pub jump_px_s: Option<f32>,
    pub coyote_ticks: u32,
    pub buffer_ticks: u32,
    pub n_air_jumps: u32,
    /// What letting go multiplies a rising jump's speed by.
    pub jump_cut: f32,
    /// 0 never drops through a one-way floor.
    pub drop_ticks: u32,
}

impl Default for Tuning {
    fn default() -> Self {
        Self {
            mode: Mode::Auto,
            gait: Gait::default(),
            accel_px_s2: 0.0,
            decel_px_s2: 0.0,
            air_accel_px_s2: 0.0,
            inheritance: Inheritance::Upward,
            flips: false,
            jump_px_s: None,
            coyote_ticks: 0,
            buffer_ticks: 0,
            n_air_jumps: 0,
            jump_cut: 1.0,
            drop_ticks: 15,
        }
    }
}

impl Tuning {
    /// A slope of exactly the limit is a floor, and a sheer wall never is.
    pub fn set_max_slope(&mut self, degrees: f32) {
        self.gait.floor_cos = (libm::cosf(degrees.clamp(0.0, 90.0).to_radians()) - 1e-4).max(0.05);
    }
}

//! When a press is a jump: coyote time, the buffer, air jumps, the cut, and dropping through a floor.

use sente_physics::Collider;
use serde::{Deserialize, Serialize};

use super::{Buttons, Tuning};

pub(super) enum Move {
    Jump { is_in_air: bool },
    Drop { n_ticks: u32 },
}

/// Each count of ticks includes the present one.
#[derive(Default, Serialize, Deserialize)]
pub(super) struct Jumps {
    coyote_ticks: u32,
    buffer_ticks: u32,
    pub n_air_jumps_left: u32,
    can_cut: bool,
}

impl Jumps {
    pub fn new(tuning: &Tuning) -> Self {
        Self { n_air_jumps_left: tuning.n_air_jumps, ..Self::default() }
    }

    #[inline]
    fn count(&mut self, tuning: &Tuning, body: Option<&Collider>, is_pressed: bool) {
        self.buffer_ticks =
            if is_pressed { tuning.buffer_ticks.saturating_add(1) } else { self.buffer_ticks.saturating_sub(1) };
        self.coyote_ticks = match body {
            Some(body) if body.footing().is_some() => {
                self.n_air_jumps_left = tuning.n_air_jumps;
                tuning.coyote_ticks.saturating_add(1)
            }
            // Coyote time is for walking off a floor, not for being thrown off it or dropping through.
            Some(body) if body.velocity().y >= 0.0 && body.drop_ticks == 0 => self.coyote_ticks.saturating_sub(1),
            _ => 0,
        };
    }

    /// A tick on which something else has the velocity. A press is kept for as long as the buffer says.
    pub fn wait(&mut self, tuning: &Tuning, body: Option<&Collider>, is_pressed: bool) {
        self.count(tuning, body, is_pressed);
        self.can_cut = false;
    }

    #[inline]
    pub fn step(&mut self, tuning: &Tuning, body: &Collider, buttons: Buttons, vy_px_s: &mut f32) -> Option<Move> {
        self.count(tuning, Some(body), buttons.is_jump_pressed);
        let is_from_floor = self.buffer_ticks > 0 && self.coyote_ticks > 0;
        if !(is_from_floor || (buttons.is_jump_pressed && self.n_air_jumps_left > 0)) {
            if self.can_cut && (*vy_px_s >= 0.0 || !buttons.is_jump_held) {
                *vy_px_s *= if *vy_px_s < 0.0 { tuning.jump_cut } else { 1.0 };
                self.can_cut = false;
            }
            return None;
        }
        (self.buffer_ticks, self.coyote_ticks) = (0, 0);
        if buttons.wants_down && tuning.drop_ticks > 0 && body.footing().is_some_and(|footing| footing.is_one_way) {
            return Some(Move::Drop { n_ticks: tuning.drop_ticks });
        }
        self.n_air_jumps_left -= u32::from(!is_from_floor);
        self.can_cut = true;
        Some(Move::Jump { is_in_air: !is_from_floor })
    }
}

//! Shakes, of a view or of a node. They change only the picture.

use glam::Vec2;
use serde::{Deserialize, Serialize};

use crate::clock::{Clock, Domain, TICKS_PER_S};
use crate::random::Rng;

/// A jitter that decays linearly to nothing.
#[derive(Clone, Copy, Default, Serialize, Deserialize)]
pub struct Shake {
    amplitude_px: f32,
    start_s: f64,
    duration_s: f64,
}

impl Shake {
    /// The stronger of this and what is left of the running one wins.
    pub fn start(&mut self, amplitude_px: f32, duration_s: f64, now_s: f64) {
        if amplitude_px >= self.amplitude_at(now_s) {
            *self = Self { amplitude_px, start_s: now_s, duration_s };
        }
    }

    pub fn amplitude_at(&self, now_s: f64) -> f32 {
        let elapsed_s = (now_s - self.start_s).max(0.0);
        if elapsed_s < self.duration_s { self.amplitude_px * (1.0 - elapsed_s / self.duration_s) as f32 } else { 0.0 }
    }

    /// A function of the time and `salt` alone, so it draws nothing from the game's generators.
    pub fn offset_at(&self, now_s: f64, salt: u32) -> Vec2 {
        let mut rng = Rng::new(((now_s * TICKS_PER_S) as u32).wrapping_mul(0x9e37_79b1) ^ salt);
        Vec2::new(rng.range(-1.0, 1.0) as f32, rng.range(-1.0, 1.0) as f32) * self.amplitude_at(now_s)
    }
}

/// A view's shake. It counts time from its own start, so one seed always gives one pattern.
#[derive(Clone, Copy, Default, Serialize, Deserialize)]
pub struct ViewShake {
    shake: Shake,
    domain: Domain,
    first_step: u64,
    seed: u32,
}

impl ViewShake {
    pub fn start(&mut self, amplitude_px: f32, duration_s: f64, seed: u32, domain: Domain, clock: &Clock) {
        if amplitude_px >= self.shake.amplitude_at(self.age_s(clock)) {
            let shake = Shake { amplitude_px, start_s: 0.0, duration_s };
            *self = Self { shake, domain, first_step: clock.steps(domain), seed };
        }
    }

    fn age_s(&self, clock: &Clock) -> f64 {
        clock.steps(self.domain).saturating_sub(self.first_step) as f64 / TICKS_PER_S
    }

    pub fn offset_px(&self, clock: &Clock) -> Vec2 {
        self.shake.offset_at(self.age_s(clock), self.seed.wrapping_mul(0x85eb_ca6b))
    }
}

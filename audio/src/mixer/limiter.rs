//! Keeps the mix within ±1 by turning it down, not by clipping it. It adds no delay, and leaves a quieter mix alone.

use super::{BLOCK, Stereo, peak};

/// 25 ms, so that the gain does not ride the waves of a low note.
const HOLD_FRAMES: u32 = 1200;
/// A factor of two in 0.2 s.
const RECOVERY_PER_FRAME: f32 = 1.000_072;

pub struct Limiter {
    gain: f32,
    n_held: u32,
}

impl Limiter {
    pub fn new() -> Self {
        Self { gain: 1.0, n_held: 0 }
    }

    #[inline(always)]
    pub fn process(&mut self, frames: &mut Stereo) {
        if self.gain == 1.0 && peak(frames) <= 1.0 {
            return;
        }
        for index in 0..BLOCK {
            self.n_held = self.n_held.saturating_sub(1);
            if self.n_held == 0 {
                self.gain = (self.gain * RECOVERY_PER_FRAME).min(1.0);
            }
            let level = frames[0][index].abs().max(frames[1][index].abs());
            if level * self.gain > 1.0 {
                (self.gain, self.n_held) = ((1.0 / level).max(1e-6), HOLD_FRAMES);
            }
            frames.iter_mut().for_each(|side| side[index] = (side[index] * self.gain).clamp(-1.0, 1.0));
        }
    }
}

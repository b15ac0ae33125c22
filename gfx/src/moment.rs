//! The instant that a frame shows, and everything that its jobs read to place a node there.

use glam::Vec2;
use sente_kernel::camera::View;
use sente_kernel::nodes::{Looks, Transforms};
use sente_kernel::{Color, Core, Nodes, Rotation, Row};

use crate::accents::Accented;
use crate::{Accents, Settings};

pub(crate) struct Moment<'a> {
    pub transforms: &'a Transforms,
    pub looks: &'a Looks,
    pub accents: &'a Accents,
    pub settings: &'a Settings,
    pub view: View,
    pub tick_blend: f32,
    pub beat_s: f64,
    pub game_s: f64,
    /// The shares of each flash and shake that the player has left on.
    flash_share: f32,
    shake_share: f32,
}

impl<'a> Moment<'a> {
    pub fn new(core: &'a Core, accents: &'a Accents, settings: &'a Settings) -> Self {
        let Core { nodes: Nodes { transforms, looks, .. }, clock, .. } = core;
        let (tick_blend, beat_s, game_s) = (clock.tick_blend(), clock.beat_s(), clock.game_s());
        Self {
            transforms,
            looks,
            accents,
            settings,
            view: settings.view(core),
            tick_blend,
            beat_s,
            game_s,
            flash_share: 1.0 - core.camera.flash_damping,
            shake_share: 1.0 - core.camera.shake_damping,
        }
    }

    #[inline]
    pub fn pos(&self, row: Row) -> Vec2 {
        let pos = self.transforms.drawn_pos(row, self.tick_blend);
        self.accents.planes.get(row).map_or(pos, |plane| pos + plane.offset(self.view.center))
    }

    #[inline]
    pub fn rotation(&self, row: Row) -> Rotation {
        self.transforms.drawn_rotation(row, self.tick_blend)
    }

    #[inline]
    pub fn color(&self, row: Row) -> Color {
        let (color, alpha) = (self.looks.color[row], self.looks.drawn_alpha(row));
        if alpha == 1.0 { color } else { color.faded(alpha) }
    }

    #[inline]
    pub fn accented(&self, row: Row) -> Accented {
        let full = self.accents.at(row, self.beat_s, self.looks.blend[row], self.settings.default_blend);
        let flash = full.flash.map(|flash| flash.faded(self.flash_share));
        Accented { offset_px: full.offset_px * self.shake_share, flash, ..full }
    }
}

/// Of a direction of any length. Within 1e-5 rad, and exact at right angles.
/// `libm`'s would cost more than all the rest of a sprite.
#[inline]
pub(crate) fn angle_of(Vec2 { x: cos, y: sin }: Vec2) -> f32 {
    use std::f32::consts::{FRAC_PI_2, PI};
    let is_steep = sin.abs() > cos.abs();
    let (rise, run) = if is_steep { (cos, sin) } else { (sin, cos) };
    let slope = rise.abs() / (run.abs() + f32::MIN_POSITIVE);
    let square = slope * slope;
    // Abramowitz and Stegun, 4.4.47.
    let series =
        0.999_866 + square * (-0.330_299_5 + square * (0.180_141 + square * (-0.085_133 + square * 0.020_835_1)));
    let in_quadrant = if is_steep { FRAC_PI_2 - slope * series } else { slope * series };
    if cos < 0.0 { PI - in_quadrant } else { in_quadrant }.copysign(sin)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_quick_angle_agrees_with_the_rotation() {
        for step in -3141..=3141 {
            let angle = step as f32 / 1000.0;
            assert!((angle_of(Vec2::from_angle(angle) * 0.3) - angle).abs() < 2e-5, "{angle}");
        }
    }
}

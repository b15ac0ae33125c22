//! What only some nodes add to their looks: a flash, a shake, a blend mode that overrides the default.
//!
//! Each is a function of the beat, so nothing steps them and pause does not hold them.

use glam::Vec2;
use sente_kernel::camera::Shake;
use sente_kernel::nodes::Blend;
use sente_kernel::{Color, Row, Store};
use serde::{Deserialize, Serialize};

#[derive(Clone, Copy, Serialize, Deserialize)]
struct Flash {
    color: Color,
    end_s: f64,
    duration_s: f64,
}

#[derive(Default, Serialize, Deserialize)]
struct Accent {
    flash: Option<Flash>,
    shake: Shake,
    has_own_blend: bool,
    surface: u16,
}

#[derive(Default, Serialize, Deserialize)]
pub struct Accents(Store<Accent>);

/// A node's accents at one instant.
#[derive(Clone, Copy)]
pub(crate) struct Accented {
    pub offset_px: Vec2,
    pub flash: Option<Color>,
    pub blend: Blend,
    /// For the quad's field of that name.
    #[allow(dead_code)]
    pub surface: u32,
}

impl Accents {
    /// Covers the picture with `color`, which fades over the second half of the time.
    pub fn flash(&mut self, row: Row, color: Color, duration_s: f64, now_s: f64) {
        self.of(row).flash = Some(Flash { color, end_s: now_s + duration_s, duration_s });
    }

    pub fn shake(&mut self, row: Row, amplitude_px: f32, duration_s: f64, now_s: f64) {
        self.of(row).shake.start(amplitude_px, duration_s, now_s);
    }

    /// Notes that the node's blend column holds the game's choice, even where that is `Alpha`.
    pub fn keep_blend(&mut self, row: Row) {
        self.of(row).has_own_blend = true;
    }

    /// The mode of a node whose column holds `own`.
    #[inline]
    pub fn blend(&self, row: Row, own: Blend, default: Blend) -> Blend {
        let is_own = own != Blend::Alpha || self.0.get(row).is_some_and(|accent| accent.has_own_blend);
        if is_own { own } else { default }
    }

    /// The node's entry in the table of surfaces, where 0 is the plain one.
    #[allow(dead_code)]
    pub(crate) fn surface(&self, row: Row) -> u16 {
        self.0.get(row).map_or(0, |accent| accent.surface)
    }

    #[allow(dead_code)]
    pub(crate) fn set_surface(&mut self, row: Row, index: u16) {
        self.of(row).surface = index;
    }

    fn of(&mut self, row: Row) -> &mut Accent {
        self.0.get_or_insert_with(row, Accent::default)
    }

    pub(crate) fn remove_node(&mut self, row: Row) {
        self.0.remove(row);
    }

    /// Whether [`at`](Self::at) has anything to add for this node.
    #[inline]
    pub(crate) fn has(&self, row: Row) -> bool {
        self.0.contains(row)
    }

    pub(crate) fn at(&self, row: Row, now_s: f64, own: Blend, default: Blend) -> Accented {
        let blend = self.blend(row, own, default);
        let Some(accent) = self.0.get(row) else {
            return Accented { offset_px: Vec2::ZERO, flash: None, blend, surface: 0 };
        };
        let flash = accent.flash.filter(|flash| now_s < flash.end_s);
        Accented {
            offset_px: accent.shake.offset_at(now_s, row.0.wrapping_add(1).wrapping_mul(0x85eb_ca6b)),
            flash: flash
                .map(|flash| flash.color.faded((2.0 * (flash.end_s - now_s) / flash.duration_s).min(1.0) as f32)),
            blend,
            surface: accent.surface.into(),
        }
    }
}

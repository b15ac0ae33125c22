//! What only some nodes add to their looks: a flash, a shake, a shader, slices, a blend mode of their own.
//!
//! Each is a function of the beat, so nothing steps them and pause does not hold them.

use glam::Vec2;
use sente_kernel::camera::Shake;
use sente_kernel::nodes::Blend;
use sente_kernel::{Color, Result, Row, Store, error};
use serde::{Deserialize, Serialize};

use crate::instance::SHADING_SHIFT;
use crate::shaders::{MAX_SHADED_NODES, Shading};
use crate::{Insets, Plane};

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
    insets: Option<Insets>,
}

#[derive(Default, Serialize, Deserialize)]
pub struct Accents {
    accents: Store<Accent>,
    /// A node's row in the shading table is one more than its index here.
    pub(crate) shadings: Store<Shading>,
    pub(crate) planes: Store<Plane>,
}

/// A node's accents at one instant.
#[derive(Clone, Copy)]
pub(crate) struct Accented {
    pub offset_px: Vec2,
    pub flash: Option<Color>,
    pub blend: Blend,
    /// For the quad's field of that name.
    pub surface: u32,
    pub is_sliced: bool,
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
        let is_own = own != Blend::Alpha || self.accents.get(row).is_some_and(|accent| accent.has_own_blend);
        if is_own { own } else { default }
    }

    /// The node's entry in the table of surfaces, where 0 is the plain one.
    pub(crate) fn surface(&self, row: Row) -> u16 {
        self.accents.get(row).map_or(0, |accent| accent.surface)
    }

    pub(crate) fn set_surface(&mut self, row: Row, index: u16) {
        self.of(row).surface = index;
    }

    pub fn insets(&self, row: Row) -> Option<Insets> {
        self.accents.get(row)?.insets
    }

    pub fn set_insets(&mut self, row: Row, insets: Option<Insets>) {
        self.of(row).insets = insets;
    }

    pub fn shading_mut(&mut self, row: Row) -> Option<&mut Shading> {
        self.shadings.get_mut(row)
    }

    pub fn set_shading(&mut self, row: Row, shading: Option<Shading>) -> Result<()> {
        match shading {
            None => _ = self.shadings.remove(row),
            Some(_) if self.shadings.len() == MAX_SHADED_NODES && !self.shadings.contains(row) => {
                return Err(error!(Limit, "no more than {MAX_SHADED_NODES} nodes can have a shader"));
            }
            Some(shading) => {
                self.of(row);
                self.shadings.insert(row, shading);
            }
        }
        Ok(())
    }

    pub fn plane(&self, row: Row) -> Plane {
        self.planes.get(row).copied().unwrap_or_default()
    }

    pub fn plane_mut(&mut self, row: Row) -> &mut Plane {
        self.of(row);
        self.planes.get_or_insert_with(row, Plane::default)
    }

    pub fn planes_mut(&mut self) -> impl Iterator<Item = (Row, &mut Plane)> {
        self.planes.iter_mut()
    }

    fn of(&mut self, row: Row) -> &mut Accent {
        self.accents.get_or_insert_with(row, Accent::default)
    }

    pub(crate) fn remove_node(&mut self, row: Row) {
        self.accents.remove(row);
        self.planes.remove(row);
        self.shadings.remove(row);
    }

    /// Whether [`at`](Self::at) has anything to add for this node.
    #[inline]
    pub(crate) fn has(&self, row: Row) -> bool {
        self.accents.contains(row)
    }

    #[inline]
    pub(crate) fn has_any(&self, mut rows: std::ops::Range<usize>) -> bool {
        !self.accents.is_empty() && rows.any(|row| self.has(Row(row as u32)))
    }

    pub(crate) fn at(&self, row: Row, now_s: f64, own: Blend, default: Blend) -> Accented {
        let blend = self.blend(row, own, default);
        let Some(accent) = self.accents.get(row) else {
            return Accented { offset_px: Vec2::ZERO, flash: None, blend, surface: 0, is_sliced: false };
        };
        let flash = accent.flash.filter(|flash| now_s < flash.end_s);
        Accented {
            offset_px: accent.shake.offset_at(now_s, row.0.wrapping_add(1).wrapping_mul(0x85eb_ca6b)),
            flash: flash
                .map(|flash| flash.color.faded((2.0 * (flash.end_s - now_s) / flash.duration_s).min(1.0) as f32)),
            blend,
            surface: u32::from(accent.surface)
                | self.shadings.index_of(row).map_or(0, |index| index as u32 + 1) << SHADING_SHIFT,
            is_sliced: accent.insets.is_some(),
        }
    }
}

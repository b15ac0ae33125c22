//! What hides the screen during a change of scene.

use glam::Vec2;
use sente_kernel::Color;
use serde::{Deserialize, Serialize};

use crate::Instance;

const CHECKER_COLUMNS: f32 = 16.0;
/// A very tall window gets taller squares.
const MAX_CHECKER_ROWS: f32 = 64.0;

#[derive(Clone, Copy, Default, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Transition {
    #[default]
    #[serde(alias = "none")]
    Fade,
    Wipe,
    Checker,
}

#[derive(Default, Serialize, Deserialize)]
pub struct Veil {
    pub transition: Transition,
    /// From 0, for nothing, to 1.
    pub cover: f32,
    /// In the screen's pixels, about its centre.
    #[serde(skip)]
    pub(crate) quads: Vec<Instance>,
}

impl Veil {
    pub(crate) fn fill(&mut self, size_px: Vec2) {
        let (cover, black) = (self.cover, Color::from_channels([0.0, 0.0, 0.0, 1.0]));
        self.quads.clear();
        match self.transition {
            _ if cover <= 0.0 => {}
            Transition::Wipe if cover < 1.0 => {
                let center = Vec2::new((cover - 1.0) * size_px.x * 0.5, 0.0);
                self.quads.push(Instance::rectangle(center, size_px * Vec2::new(cover, 1.0), black));
            }
            Transition::Checker if cover < 1.0 => {
                let n_rows = (size_px.y / size_px.x * CHECKER_COLUMNS).round().clamp(1.0, MAX_CHECKER_ROWS);
                let cell = size_px / Vec2::new(CHECKER_COLUMNS, n_rows);
                for (x, y) in (0..n_rows as u32).flat_map(|y| (0..CHECKER_COLUMNS as u32).map(move |x| (x, y))) {
                    // The squares of one colour grow first, and then those of the other.
                    let side = (2.0 * cover - ((x + y) % 2) as f32).clamp(0.0, 1.0);
                    let center = (Vec2::new(x as f32, y as f32) + 0.5) * cell - size_px * 0.5;
                    self.quads.push(Instance::rectangle(center, cell * side, black));
                }
            }
            _ => self.quads.push(Instance::rectangle(Vec2::ZERO, size_px + 2.0, black.faded(cover))),
        }
    }
}

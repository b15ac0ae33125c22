//! What a game chooses for the picture as a whole.

use glam::Vec2;
use sente_kernel::camera::View;
use sente_kernel::nodes::{Blend, Sprite};
use sente_kernel::{Color, Core};
use serde::{Deserialize, Serialize};

use crate::Resolution;

/// How images are sampled. `placement.wgsl` has the same values.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub enum Filter {
    Nearest = 0,
    Linear = 1,
    /// Square texels, blended only in the pixel where two meet.
    Sharp = 2,
}

/// How the view that is being drawn lies on the target.
#[derive(Default)]
pub(crate) struct Lens {
    /// From the camera's centre to the snapped one.
    pub shift: Vec2,
    /// Pixels of the picture to one of the view.
    pub pixel_ratio: f32,
    /// The same in the UI pass, which is never coarse.
    pub ui_pixel_ratio: f32,
}

/// What orders nodes. Ties always go by creation.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub enum Order {
    /// Layer, then depth.
    #[default]
    Depth,
    /// Layer, depth, then y.
    Y,
    /// [`Settings::ranks`], on each side of the lighting.
    Ranked,
}

/// A picture that repeats over the whole screen, behind everything.
#[derive(Clone, Copy, Serialize, Deserialize)]
pub struct Background {
    pub sprite: Sprite,
    /// 0 is fixed to the screen, and 1 moves with the world.
    pub parallax: f32,
    pub scale: f32,
    /// Of its top edge on the screen, before parallax.
    pub y_px: f32,
    pub tint: Color,
}

#[derive(Serialize, Deserialize)]
pub struct Settings {
    pub clear_color: Color,
    pub background: Option<Background>,
    pub order: Order,
    /// By row, from the game's own comparison. A row without one is drawn last.
    #[serde(skip)]
    pub ranks: Vec<u32>,
    /// For nodes that chose none.
    pub default_blend: Blend,
    pub filter: Filter,
    /// Whether quads and the view are drawn on whole pixels.
    pub snaps: bool,
    pub resolution: Option<Resolution>,
    /// By row, whether script draws the node. It may be shorter than the columns.
    #[serde(skip)]
    pub sketched_rows: Vec<bool>,
    #[serde(skip)]
    pub(crate) lens: Lens,
    /// Whether nodes outside the view are left out.
    pub culls: bool,
}

impl Settings {
    /// What this frame draws of the view that is being prepared.
    pub(crate) fn view(&self, core: &Core) -> View {
        let view = core.camera.drawn_view(&core.clock);
        View { center: view.center + self.lens.shift, ..view }
    }
}

impl Default for Settings {
    fn default() -> Self {
        Self {
            clear_color: Color::hex(0x141824),
            background: None,
            order: Order::Depth,
            ranks: Vec::new(),
            default_blend: Blend::Alpha,
            filter: Filter::Nearest,
            snaps: false,
            resolution: None,
            sketched_rows: Vec::new(),
            lens: Lens::default(),
            culls: true,
        }
    }
}

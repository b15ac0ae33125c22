//! What a game chooses for the picture as a whole.

use sente_kernel::Color;
use sente_kernel::nodes::{Blend, Sprite};
use serde::{Deserialize, Serialize};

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
    /// Whether images are filtered linearly.
    pub is_smooth: bool,
    /// Whether nodes outside the view are left out.
    pub culls: bool,
}

impl Default for Settings {
    fn default() -> Self {
        Self {
            clear_color: Color::hex(0x141824),
            background: None,
            order: Order::Depth,
            ranks: Vec::new(),
            default_blend: Blend::Alpha,
            is_smooth: false,
            culls: true,
        }
    }
}

//! What happens to the picture as a whole: fog, screen effects, grading, and the render target that takes it.
//!
//! None of it is gameplay state, so script may change it in any frame and hashes and saves do not notice.

use glam::UVec2;
use sente_kernel::clock::Clock;
use sente_kernel::nodes::ImageId;

use crate::shaders::Shading;

pub const MAX_SCREEN_EFFECTS: usize = 16;

pub struct ScreenEffect {
    pub id: u32,
    pub shading: Shading,
    /// Whether it comes after the UI pass, or else before the grading.
    pub covers_ui: bool,
}

/// The built-in `post` shader, on its way from one set of values to another.
pub struct Grading {
    pub from: Shading,
    pub to: Shading,
    /// In real time.
    pub start_s: f64,
    pub duration_s: f64,
}

impl Grading {
    pub fn now(&self, clock: &Clock) -> Shading {
        let progress = (clock.frame.real_s - self.start_s) / self.duration_s;
        if progress < 1.0 { self.from.towards(&self.to, progress as f32) } else { self.to }
    }
}

#[derive(Default)]
pub struct Post {
    /// Over the lit nodes of each view.
    pub fog: Option<Shading>,
    pub effects: Vec<ScreenEffect>,
    pub grading: Option<Grading>,
    /// An image with no file, and its size. It gets the world of each frame, and meanwhile the two above rest.
    pub render_target: Option<(ImageId, UVec2)>,
}

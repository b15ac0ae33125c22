//! Where documents go on the target, and how large their units are.

use glam::Vec2;

use crate::{Edges, Rect};

/// What a logical size does in a window of another shape.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub enum Aspect {
    /// All of the logical size fits, and the documents get the rest of the window too.
    #[default]
    Expand,
    /// The documents get exactly the logical size, in the middle.
    Keep,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Viewport {
    pub target_px: Vec2,
    /// Pixels of the target to one of the window.
    pub pixel_ratio: f32,
    /// In RCSS `px`. Without it, a `px` is a pixel of the window.
    pub logical_size: Option<Vec2>,
    pub aspect: Aspect,
    /// In RCSS `px`, from the window's edges.
    pub safe_margins: Edges,
    /// `px` to a `dp`.
    pub scale: f32,
}

impl Viewport {
    pub fn new(target_px: Vec2) -> Self {
        let (aspect, safe_margins) = Default::default();
        Self { target_px, pixel_ratio: 1.0, logical_size: None, aspect, safe_margins, scale: 1.0 }
    }

    /// Pixels of the target to one RCSS `px`.
    pub fn px(&self) -> f32 {
        self.logical_size.map_or(self.pixel_ratio, |size| (self.target_px / size).min_element())
    }

    /// The containing block of every document, on the target.
    pub fn area(&self) -> Rect {
        let (whole, px) = (Rect::new(Vec2::ZERO, self.target_px), self.px());
        let kept = self.logical_size.filter(|_| self.aspect == Aspect::Keep).map(|size| size * px);
        let kept = kept.map_or(whole, |size| Rect::new(0.5 * (self.target_px - size), size));
        let safe = whole.inset(Edges { start: self.safe_margins.start * px, end: self.safe_margins.end * px });
        kept.intersection(safe).inset(Edges::default()).snapped()
    }
}

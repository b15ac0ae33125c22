//! Parallax, repeats and tints over the whole view. They change where a node is drawn, and never its position.

use glam::Vec2;
use sente_kernel::camera::View;
use serde::{Deserialize, Serialize};

/// A node that moves farther than this at once has been put somewhere else, and is not drifting.
const MAX_DRIFT_PX: f32 = 32.0;

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Parallax {
    /// 0 is fixed to the screen, and 1 goes with the world.
    pub factor: Vec2,
    /// With the view centred here, the node is drawn where it is.
    pub anchor: Vec2,
    /// The game chose the anchor, so it stays.
    pub is_pinned: bool,
    /// It is not inherited.
    pub is_own: bool,
    /// None until the first look, so that setting a node up does not count as moving it.
    pub last_pos: Option<Vec2>,
}

#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize)]
pub struct Plane {
    pub parallax: Option<Parallax>,
    /// It is drawn again at this distance to the left and right, across the view. 0 is its width.
    pub period_px: Option<f32>,
    pub covers_view: bool,
}

#[derive(Clone, Copy)]
pub(crate) struct Repeats {
    pub period_px: f32,
    pub n_more: usize,
}

impl Plane {
    #[inline]
    pub(crate) fn offset(&self, view_center: Vec2) -> Vec2 {
        self.parallax.map_or(Vec2::ZERO, |parallax| (view_center - parallax.anchor) * (1.0 - parallax.factor))
    }

    /// A node that has been put somewhere shows there now.
    pub fn notice_pos(&mut self, pos: Vec2, view_center: Vec2) {
        if let Some(parallax) = self.parallax.as_mut().filter(|parallax| !parallax.is_pinned)
            && parallax.last_pos.replace(pos).is_some_and(|last| (pos - last).abs().max_element() > MAX_DRIFT_PX)
        {
            parallax.anchor = view_center;
        }
    }

    /// Moves a picture, which reaches this far from its centre, to where a view shows it or its leftmost copy.
    #[inline(never)]
    pub(crate) fn place(&self, view: &View, center: &mut Vec2, size: &mut Vec2, reach: Vec2) -> Option<Repeats> {
        let bounds = view.bounds();
        *center += self.offset(view.center);
        if self.covers_view {
            (*center, *size) = (view.center, bounds.size() * 2.0);
        }
        let period_px = self.period_px.map(|px| if px > 0.0 { px } else { size.x.abs() }).filter(|&px| px > 0.0)?;
        center.x += ((bounds.min.x - reach.x - center.x) / period_px).ceil() * period_px;
        Some(Repeats { period_px, n_more: ((bounds.max.x + reach.x - center.x) / period_px) as usize })
    }
}

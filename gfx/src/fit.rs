//! How the game's screen lies on the pixels of a target.

use glam::{UVec2, Vec2};
use sente_kernel::Aabb;
use serde::{Deserialize, Serialize};

use crate::{Post, Settings};

/// Whole pixels of a target, from `corner` up to `end`.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Area {
    pub corner: UVec2,
    pub end: UVec2,
}

impl Area {
    pub fn whole(size_px: UVec2) -> Self {
        Self { corner: UVec2::ZERO, end: size_px }
    }

    pub fn size(&self) -> UVec2 {
        self.end - self.corner
    }

    /// The pixels under `part` of a screen of `screen_px` that fills this area.
    pub(crate) fn under(&self, part: Aabb, screen_px: Vec2) -> Self {
        let ratio = self.size().as_vec2() / screen_px;
        let [corner, end] =
            [part.min, part.max].map(|at| self.corner + (at * ratio).round().as_uvec2().min(self.size()));
        Self { corner, end: end.max(corner) }
    }

    pub(crate) fn inside(&self, other: Self) -> Self {
        let [corner, end] = [self.corner, self.end].map(|at| at.clamp(other.corner, other.end));
        Self { corner, end }
    }
}

/// A screen that keeps its size whatever the window's.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Resolution {
    pub size_px: UVec2,
    /// Enlarged only by whole numbers.
    pub is_integer: bool,
    /// The world is drawn at this size, and then enlarged.
    pub is_coarse: bool,
}

/// Where a screen shows: all of the target, or with a fixed resolution as much of its middle as fits.
pub fn screen_area(resolution: Option<Resolution>, target_px: UVec2) -> Area {
    let Some(Resolution { size_px, is_integer, .. }) = resolution else { return Area::whole(target_px) };
    let scale = (target_px.as_dvec2() / size_px.as_dvec2()).min_element();
    let scale = if is_integer && scale >= 1.0 { scale.floor() } else { scale };
    let shown_px = (size_px.as_dvec2() * scale).round().as_uvec2().clamp(UVec2::ONE, target_px);
    let corner = (target_px - shown_px) / 2;
    Area { corner, end: corner + shown_px }
}

#[derive(Clone, Copy)]
pub(crate) struct Fit {
    pub area: Area,
    /// The pixels on which the world is drawn.
    pub picture_px: UVec2,
}

impl Fit {
    pub fn new(&Settings { resolution, .. }: &Settings, post: &Post, target_px: UVec2) -> Self {
        let render_target_px = post.render_target.map(|(_, size_px)| size_px);
        let area = screen_area(resolution, target_px);
        let coarse_px = resolution.filter(|resolution| resolution.is_coarse).map(|resolution| resolution.size_px);
        Self { area, picture_px: render_target_px.or(coarse_px).unwrap_or(area.size()) }
    }
}

#[cfg(test)]
mod tests {
    use sente_kernel::random::Rng;

    use super::*;

    #[test]
    fn a_fixed_screen_is_centred_and_as_large_as_it_may_be() {
        let mut rng = Rng::new(3);
        for _ in 0..2000 {
            let [size_px, target_px] = [400, 4000].map(|most| UVec2::from([0; 2].map(|_| 1 + rng.below(most) as u32)));
            let is_integer = rng.below(2) == 0;
            let area = screen_area(Some(Resolution { size_px, is_integer, is_coarse: false }), target_px);
            assert!((target_px - area.end - area.corner).max_element() <= 1 && area.size().min_element() > 0);
            match (target_px / size_px).min_element() {
                times @ 1.. if is_integer => assert_eq!(area.size(), size_px * times),
                _ => assert!(area.size().cmpeq(target_px).any()),
            }
        }
    }
}

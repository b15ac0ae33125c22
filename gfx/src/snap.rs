//! Pixel snapping, on the camera's side. Each quad is rounded to the grid in the vertex shader, and the view is here.
//!
//! Both round their place in the world, not on the screen, so all that stands still moves as one. Plain rounding would
//! make a followed node tremble, since it and the view cross pixels in different frames. So the view may be up to a
//! pixel off to hold that node steady, as long as it never steps against the camera's way.

use glam::{DVec2, Vec2};
use sente_kernel::Core;

/// Breaks the ties of half pixels. `quads.wgsl` has the same value.
pub(crate) const HALF_PX: f64 = 0.5 + 1.0 / 64.0;

/// Of the last frame, in pixels of the picture from the world's origin.
#[derive(Clone, Copy, Default)]
struct Axis {
    wanted: f64,
    snapped: f64,
    /// From the view's corner to the followed node's.
    to_subject: f64,
}

#[derive(Default)]
pub(crate) struct Snapper([Axis; 2]);

impl Axis {
    fn step(&mut self, wanted: f64, subject: Option<f64>) -> f64 {
        let travel = wanted - self.wanted;
        let is_fine = |place: &f64| {
            (place - wanted).abs() < 0.999 && (*place == self.snapped || (place - self.snapped) * travel > 0.0)
        };
        let nearest = (wanted + HALF_PX).floor();
        let steady = subject.map(|subject| subject - self.to_subject);
        let snapped = steady.into_iter().chain([nearest, self.snapped]).find(is_fine).unwrap_or(nearest);
        *self = Self { wanted, snapped, to_subject: subject.unwrap_or(0.0) - snapped };
        snapped
    }
}

impl Snapper {
    /// What to add to the centre of the view that is being drawn.
    pub fn shift(&mut self, core: &Core, pixel_ratio: Vec2) -> Vec2 {
        let (view, nodes) = (core.camera.drawn_view(&core.clock), &core.nodes);
        let scale = (pixel_ratio * view.zoom).as_dvec2();
        let to_px = |point: Vec2| view.rotation.inverse().apply(point).as_dvec2() * scale;
        let wanted = to_px(view.center) - (view.size_px * pixel_ratio).round().as_dvec2() * 0.5;
        let subject = core.camera.drawn_rig().target(nodes).map(|row| {
            let size = nodes.size[row] * nodes.transforms.scale(row);
            let center =
                nodes.transforms.drawn_pos(row, core.clock.tick_blend()) + (0.5 - nodes.looks.pivot[row]) * size;
            (to_px(center - size.abs() * 0.5) + HALF_PX).floor()
        });
        let snapped = DVec2::from([0, 1].map(|axis| self.0[axis].step(wanted[axis], subject.map(|at| at[axis]))));
        view.rotation.apply(((snapped - wanted) / scale).as_vec2())
    }
}

//! Nine-slice: a picture whose corners keep their size while its edges and middle stretch.

use glam::Vec2;
use sente_kernel::nodes::Trim;
use serde::{Deserialize, Serialize};

use crate::Instance;

/// From the left and top, and from the right and bottom. Up to 1 each is a share of the picture, and above that texels.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub struct Insets(pub [Vec2; 2]);

impl Insets {
    /// Cuts `whole`, which shows a sprite and is not trimmed yet. A texel of a corner is `scale` world pixels.
    pub(crate) fn cut(self, whole: Instance, trim: Option<Trim>, scale: Vec2, mut emit: impl FnMut(Instance)) {
        let trim = trim.unwrap_or(Trim { shift: Vec2::ZERO, scale: Vec2::ONE, is_rotated: false });
        let [x, y, width, height] = whole.source.map(f32::from);
        let kept = if trim.is_rotated { Vec2::new(height, width) } else { Vec2::new(width, height) };
        let frame = (kept / trim.scale).round();
        let kept_corner = ((trim.shift + 0.5) * frame - kept * 0.5).round();

        // Along one axis: each band's texels, from the kept part's corner, and its place as a share of the quad.
        let bands = |axis: usize| {
            let side = frame[axis];
            let texels = |inset: f32| (if inset <= 1.0 { inset * side } else { inset }).round().clamp(0.0, side);
            let near = texels(self.0[0][axis]);
            let far = texels(self.0[1][axis]).min(side - near);
            // A quad too small for its corners shrinks them.
            let texel = (scale[axis] / whole.size[axis]).abs().min(1.0 / (near + far).max(1.0));
            let (cuts, places) = ([0.0, near, side - far, side], [-0.5, near * texel - 0.5, 0.5 - far * texel, 0.5]);
            (0..3).filter_map(move |band| {
                let ends = [band, band + 1].map(|at| cuts[at].clamp(kept_corner[axis], kept_corner[axis] + kept[axis]));
                let stretch = (places[band + 1] - places[band]) / (cuts[band + 1] - cuts[band]);
                let place = ends.map(|end| places[band] + (end - cuts[band]) * stretch);
                (ends[0] < ends[1] && stretch > 0.0).then(|| (ends.map(|end| end - kept_corner[axis]), place))
            })
        };
        for ([top, bottom], ys) in bands(1) {
            for ([left, right], xs) in bands(0) {
                let source = match trim.is_rotated {
                    true => [x + kept.y - bottom, y + left, bottom - top, right - left],
                    false => [x + left, y + top, right - left, bottom - top],
                };
                let (min, max) = (Vec2::new(xs[0], ys[0]), Vec2::new(xs[1], ys[1]));
                let part = Instance { source: source.map(|texels| texels as u16), ..whole };
                emit(part.trimmed(Trim { shift: (min + max) * 0.5, scale: max - min, ..trim }));
            }
        }
    }
}

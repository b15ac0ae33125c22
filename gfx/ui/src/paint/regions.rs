//! The transformed planes and the clips of one painting.

use glam::{Mat3, Mat4, Vec2, Vec4Swizzles};

use super::list::DrawList;
use crate::Rect;

pub(super) struct Space {
    pub matrix: Mat4,
    inverse: Mat3,
    pub row: u32,
}

impl Space {
    pub fn to_local(&self, point: Vec2) -> Vec2 {
        let local = self.inverse * point.extend(1.0);
        local.truncate() / local.z
    }
}

pub(super) struct Clip {
    /// Already cut by the clips around it in the same space.
    rect: Rect,
    space: usize,
    /// The clip around it.
    pub outer: usize,
    /// The nearest clip around it that its rectangle does not account for.
    next: usize,
    is_rounded: bool,
    pub row: u32,
}

/// The first space and the first clip are the target's own.
#[derive(Default)]
pub(super) struct Regions {
    pub spaces: Vec<Space>,
    pub clips: Vec<Clip>,
}

impl Regions {
    pub fn clear(&mut self, target: Rect) {
        self.spaces.clear();
        self.spaces.push(Space { matrix: Mat4::IDENTITY, inverse: Mat3::IDENTITY, row: 0 });
        self.clips.clear();
        self.clips.push(Clip { rect: target, space: 0, outer: 0, next: 0, is_rounded: false, row: 0 });
    }

    /// None if the plane is seen edge on.
    pub fn add_space(&mut self, matrix: Mat4, list: &mut DrawList) -> Option<usize> {
        let flat = Mat3::from_cols(matrix.x_axis.xyw(), matrix.y_axis.xyw(), matrix.w_axis.xyw());
        let inverse = (flat.determinant().abs() > 1e-9).then(|| flat.inverse()).filter(Mat3::is_finite)?;
        let rows =
            [flat, inverse].into_iter().flat_map(|matrix| [0, 1, 2].map(|row| matrix.row(row).extend(0.0).to_array()));
        self.spaces.push(Space { matrix, inverse, row: list.add_rows(rows) });
        Some(self.spaces.len() - 1)
    }

    pub fn add_clip(
        &mut self,
        mut rect: Rect,
        radii: [f32; 4],
        space: usize,
        outer: usize,
        list: &mut DrawList,
    ) -> usize {
        let (around, is_rounded, mut next) = (&self.clips[outer], radii != [0.0; 4], outer);
        if around.space == space && !is_rounded {
            rect = rect.intersection(around.rect);
            next = if around.is_rounded { outer } else { around.next };
        }
        let row = list.table.len() as u32;
        let back = |other: u32| if other == 0 { 0.0 } else { (row - other) as f32 };
        list.add_rows([rect.to_array(), radii, [back(self.spaces[space].row), back(self.clips[next].row), 0.0, 0.0]]);
        self.clips.push(Clip { rect, space, outer, next, is_rounded, row });
        self.clips.len() - 1
    }

    /// Nothing outside it shows.
    pub fn view(&self, clip: usize, space: usize) -> Rect {
        Some(&self.clips[clip]).filter(|clip| clip.space == space).map_or(Rect::EVERYTHING, |clip| clip.rect)
    }

    pub fn lets_through(&self, clip: usize, point: Vec2) -> bool {
        let Clip { rect, space, next, .. } = self.clips[clip];
        clip == 0 || (rect.contains(self.spaces[space].to_local(point)) && self.lets_through(next, point))
    }
}

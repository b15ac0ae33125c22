//! Where cells lie: in squares, in diamonds, or in staggered rows. The conventions are Tiled's.
//!
//! A cell's *corner* is the top-left corner of the box around it, which is one tile large on every grid.

use glam::{IVec2, Mat2, Vec2};
use serde::{Deserialize, Serialize};

use super::{Outline, TileKind, TileMap};
use crate::Aabb;

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub enum Grid {
    Square,
    /// x runs down to the right, and y down to the left.
    Isometric {
        /// Of the top of cell (0, 0).
        top_x_px: f32,
    },
    /// Every other line of cells is shifted by half a cell.
    Staggered {
        /// 0 if the lines are columns, and 1 if they are rows.
        axis: usize,
        shifts_even: bool,
        /// The length of a hexagon's two sides that run along `axis`. 0 makes diamonds.
        side_px: f32,
    },
}

/// A cell's corner is `origin + axes * cell`, plus `shift` in a shifted line.
#[derive(Clone, Copy)]
pub struct Lattice {
    pub origin: Vec2,
    pub axes: Mat2,
    pub shift: Vec2,
}

impl Lattice {
    /// The box, in cells, around every cell whose corner is in `area`.
    pub fn to_cells(&self, area: Aabb) -> Aabb {
        let (min, max) = (area.min - self.shift - self.origin, area.max - self.origin);
        let inverse = self.axes.inverse();
        let corners = [min, max, min.with_x(max.x), max.with_x(min.x)].map(|corner| inverse * corner);
        Aabb::spanning(corners[0], corners[1]).union(&Aabb::spanning(corners[2], corners[3]))
    }
}

impl TileMap {
    #[inline]
    pub fn lattice(&self) -> Lattice {
        let half = self.tile_px / 2.0;
        let (origin, axes, shift) = match self.grid {
            Grid::Square => (Vec2::ZERO, Mat2::from_diagonal(self.tile_px), Vec2::ZERO),
            Grid::Isometric { top_x_px } => {
                (Vec2::X * (top_x_px - half.x), Mat2::from_cols(half, half.with_x(-half.x)), Vec2::ZERO)
            }
            Grid::Staggered { axis, side_px, .. } => {
                let mut step = self.tile_px;
                step[axis] = half[axis] + side_px / 2.0;
                (Vec2::ZERO, Mat2::from_diagonal(step), half * Vec2::AXES[1 - axis])
            }
        };
        Lattice { origin, axes, shift }
    }

    #[inline]
    fn is_shifted(&self, cell: IVec2) -> bool {
        matches!(self.grid, Grid::Staggered { axis, shifts_even, .. } if (cell[axis] & 1 == 0) == shifts_even)
    }

    /// In map pixels.
    #[inline]
    pub fn corner_px(&self, cell: IVec2) -> Vec2 {
        if self.grid == Grid::Square {
            return cell.as_vec2() * self.tile_px;
        }
        let Lattice { origin, axes, shift } = self.lattice();
        origin + axes * cell.as_vec2() + if self.is_shifted(cell) { shift } else { Vec2::ZERO }
    }

    /// The cell that holds a map pixel.
    pub fn cell_at(&self, px: Vec2) -> IVec2 {
        let (half, lattice) = (self.tile_px / 2.0, self.lattice());
        match self.grid {
            Grid::Square => (px / self.tile_px).floor().as_ivec2(),
            Grid::Isometric { top_x_px } => {
                let Vec2 { x, y } = (px - Vec2::X * top_x_px) / self.tile_px;
                Vec2::new(y + x, y - x).floor().as_ivec2()
            }
            Grid::Staggered { axis, side_px, .. } => {
                let (across, step) = (1 - axis, lattice.axes * Vec2::ONE);
                let in_line = |line: i32| {
                    let mut cell = IVec2::AXES[axis] * line;
                    cell[across] = ((px - self.corner_px(cell))[across] / step[across]).floor() as i32;
                    cell
                };
                // The slanted sides decide between a line and the one before it.
                let line = (px[axis] / step[axis]).floor() as i32;
                let from_tip = px - self.corner_px(in_line(line)) - half * Vec2::AXES[across];
                let slope = (half[axis] - side_px / 2.0) / half[across];
                in_line(if from_tip[axis] >= from_tip[across].abs() * slope { line } else { line.saturating_sub(1) })
            }
        }
    }

    /// A cell's own shape, clockwise, from its corner.
    pub fn cell_outline(&self) -> Outline {
        let (size, half) = (self.tile_px, self.tile_px / 2.0);
        let side = match self.grid {
            Grid::Square => return TileKind::rectangle(Vec2::ZERO, size),
            Grid::Isometric { .. } => Vec2::ZERO,
            Grid::Staggered { axis, side_px, .. } => Vec2::AXES[axis] * side_px / 2.0,
        };
        let (near, far) = (half - side, half + side);
        let xs = [near.x, far.x, size.x, size.x, far.x, near.x, 0.0, 0.0];
        let ys = [0.0, 0.0, near.y, far.y, size.y, size.y, far.y, near.y];
        let mut outline: Outline = xs.into_iter().zip(ys).map(Vec2::from).collect();
        outline.dedup();
        outline
    }

    /// The first and the one past the last of the cells that may reach into `area`, if each covers `reach` from its
    /// corner.
    pub fn cells_reaching(&self, area: Aabb, reach: Aabb) -> [IVec2; 2] {
        let cells = self.lattice().to_cells(Aabb { min: area.min - reach.max, max: area.max - reach.min });
        // The slack covers rounding.
        [(cells.min - 1e-3).ceil(), (cells.max + 1e-3).floor() + 1.0].map(|cell| cell.as_ivec2())
    }

    /// The box around a block of cells, in map pixels.
    pub fn box_around(&self, [first, end]: [IVec2; 2]) -> Aabb {
        if self.grid == Grid::Square || first.cmpge(end).any() {
            return Aabb::spanning(self.corner_px(first), self.corner_px(end));
        }
        let lines = [first, first + 1, end - 2, end - 1].map(|cell| cell.clamp(first, end - 1));
        let corners = lines.iter().flat_map(|column| lines.map(|row| self.corner_px(column.with_y(row.y))));
        corners.fold(Aabb::EMPTY, |bounds, min| bounds.union(&Aabb { min, max: min + self.tile_px }))
    }
}

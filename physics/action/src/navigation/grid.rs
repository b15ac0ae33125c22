//! A grid's place in the world, and what it is like for an agent of some size.

use glam::{DVec2, IVec2, Vec2};
use sente_kernel::Aabb;
use serde::{Deserialize, Serialize};

use super::field::Field;
use crate::terrain::{BitGrid, Regions};

/// How far an end of a path may be from an open cell.
const MAX_ESCAPE_CELLS: i32 = 8;
/// In cells. A line this near to a corner touches it.
const TOUCH: f64 = 1e-4;

#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub struct PathOptions {
    /// None is the grid's.
    pub radius_px: Option<f32>,
    /// Half the size of the body. It closes no gap, but short cuts leave this much room at corners.
    pub girth_px: f32,
    pub smooths: bool,
    pub allows_partial: bool,
    pub max_expansions: u32,
}

impl Default for PathOptions {
    fn default() -> Self {
        Self { radius_px: None, girth_px: 0.0, smooths: true, allows_partial: false, max_expansions: u32::MAX }
    }
}

/// The cells that an agent's centre may be in.
pub(super) struct Ground {
    /// How many cells every wall has grown by.
    pub inflation: i32,
    pub open: BitGrid,
    pub transposed: BitGrid,
    pub regions: Regions,
    pub is_diagonal: bool,
}

#[derive(Serialize, Deserialize)]
pub struct NavGrid {
    pub origin: Vec2,
    pub cell_px: f32,
    pub radius_px: f32,
    is_diagonal: bool,
    open: BitGrid,
    version: u32,
    /// One for each inflation that has been asked for since the last edit.
    #[serde(skip)]
    grounds: Vec<Ground>,
    #[serde(skip)]
    pub(super) field: Field,
}

/// The cells that a path runs between.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Ends {
    pub start: IVec2,
    pub goal: IVec2,
    /// The goal is only as near as can be.
    pub is_partial: bool,
}

impl NavGrid {
    pub fn new(origin: Vec2, cell_px: f32, size: IVec2, is_diagonal: bool) -> Self {
        let (open, grounds, field) = (BitGrid::open(size), Vec::new(), Field::default());
        Self { origin, cell_px, radius_px: 0.0, is_diagonal, open, version: 0, grounds, field }
    }

    /// Before inflation.
    pub fn cells(&self) -> &BitGrid {
        &self.open
    }

    pub fn edit(&mut self) -> &mut BitGrid {
        self.version = self.version.wrapping_add(1);
        self.grounds.clear();
        self.field.forget();
        &mut self.open
    }

    /// Grows with every edit.
    pub fn version(&self) -> u32 {
        self.version
    }

    #[inline]
    fn to_cells(&self, point: Vec2) -> DVec2 {
        (point.as_dvec2() - self.origin.as_dvec2()) / f64::from(self.cell_px)
    }

    #[inline]
    pub fn cell_at(&self, point: Vec2) -> IVec2 {
        self.to_cells(point).floor().as_ivec2()
    }

    #[inline]
    pub fn center_of(&self, cell: IVec2) -> Vec2 {
        self.origin + (cell.as_vec2() + 0.5) * self.cell_px
    }

    /// The first cell under a box, and the one past the last. The far edges do not count.
    pub fn cells_under(&self, bounds: Aabb) -> [IVec2; 2] {
        [(self.to_cells(bounds.min) + TOUCH).floor().as_ivec2(), (self.to_cells(bounds.max) - TOUCH).ceil().as_ivec2()]
    }

    pub(super) fn inflation(&self, options: &PathOptions) -> i32 {
        let n_cells = (options.radius_px.unwrap_or(self.radius_px) / self.cell_px - 0.5).ceil();
        (n_cells as i32).clamp(0, self.open.size().max_element())
    }

    /// Builds the ground for these options, unless it is there.
    pub(super) fn prepare(&mut self, options: &PathOptions) {
        let inflation = self.inflation(options);
        if self.grounds.iter().all(|ground| ground.inflation != inflation) {
            let open = if inflation == 0 { self.open.clone() } else { self.open.inflated(inflation) };
            let (transposed, regions) = (open.transposed(), Regions::new(&open, false));
            self.grounds.push(Ground { inflation, open, transposed, regions, is_diagonal: self.is_diagonal });
        }
    }

    #[inline]
    pub(super) fn ground(&self, options: &PathOptions) -> &Ground {
        let inflation = self.inflation(options);
        self.grounds.iter().find(|ground| ground.inflation == inflation).expect("the ground was prepared")
    }

    /// The cells that an agent's centre may be in.
    pub fn walkable(&mut self, options: &PathOptions) -> &BitGrid {
        self.prepare(options);
        &self.ground(options).open
    }

    pub fn has_line_of_sight(&mut self, from: Vec2, to: Vec2, options: &PathOptions) -> bool {
        self.prepare(options);
        self.is_clear(self.ground(options), from, to, options)
    }

    /// Whether the agent can go straight from one point to the other.
    #[inline]
    pub(super) fn is_clear(&self, ground: &Ground, from: Vec2, to: Vec2, options: &PathOptions) -> bool {
        // Inflation has covered whole cells of the radius. The rest is the line's thickness.
        let radius = options.radius_px.unwrap_or(self.radius_px).max(options.girth_px) / self.cell_px;
        let half = (f64::from(radius) - f64::from(ground.inflation) - 4.0 * TOUCH).clamp(0.0, 0.5 - 4.0 * TOUCH);
        let (from, to) = (self.to_cells(from), self.to_cells(to));
        match (to.x - from.x).abs() >= (to.y - from.y).abs() {
            true => is_swath_open(&ground.open, from, to, half),
            false => is_swath_open(&ground.transposed, DVec2::new(from.y, from.x), DVec2::new(to.y, to.x), half),
        }
    }

    /// None if there is no way. That takes no search: the two are in different regions.
    pub(super) fn ends(&self, from: Vec2, to: Vec2, options: &PathOptions) -> Option<Ends> {
        let (Ground { open, regions, .. }, wanted) = (self.ground(options), self.cell_at(to));
        let inside = |cell: IVec2| cell.clamp(IVec2::ZERO, open.size() - 1);
        let near = |cell: IVec2, reach: i32| match open.is_open(cell) {
            true => Some(cell),
            false if (inside(cell).as_i64vec2() - cell.as_i64vec2()).abs().max_element() > reach.into() => None,
            false => regions.nearest(inside(cell), reach, None),
        };
        let start = near(self.cell_at(from), MAX_ESCAPE_CELLS)?;
        let region = regions.label(start);
        // A goal that is only too near to a wall is still a goal.
        let goal = self.open.is_open(wanted).then(|| near(wanted, self.inflation(options))).flatten();
        match goal.filter(|&goal| regions.label(goal) == region) {
            Some(goal) => Some(Ends { start, goal, is_partial: false }),
            None if options.allows_partial => {
                let goal = regions.nearest(inside(wanted), open.size().max_element(), region)?;
                Some(Ends { start, goal, is_partial: true })
            }
            None => None,
        }
    }

    /// Turns the corners of a way through the cells into a path. With no `to`, it ends at the last corner.
    pub(super) fn lay(
        &self,
        from: Vec2,
        corners: &[IVec2],
        to: Option<Vec2>,
        options: &PathOptions,
        path: &mut Vec<Vec2>,
    ) {
        path.clear();
        path.push(from);
        let ground = self.ground(options);
        if !options.smooths {
            let steps = corners.windows(2).flat_map(|pair| {
                let (step, n_steps) = ((pair[1] - pair[0]).signum(), (pair[1] - pair[0]).abs().max_element());
                (1..=n_steps).map(move |n| pair[0] + step * n)
            });
            let first = corners.first().copied().filter(|&cell| cell != self.cell_at(from));
            let cells = first.into_iter().chain(steps).filter(|&cell| to.is_none_or(|to| cell != self.cell_at(to)));
            path.extend(cells.map(|cell| self.center_of(cell)).chain(to));
            return;
        }
        let mut points = corners.iter().map(|&cell| self.center_of(cell)).chain(to).peekable();
        while let Some(point) = points.next() {
            let last = path[path.len() - 1];
            if points.peek().is_none_or(|&next| point != last && !self.is_clear(ground, last, next, options)) {
                path.push(point);
            }
        }
    }
}

/// Whether a square that goes along a line, which is nearer level than upright, meets only open cells. All is in cells.
fn is_swath_open(open: &BitGrid, from: DVec2, to: DVec2, half: f64) -> bool {
    let (low, high) = (from.min(to), from.max(to));
    if low.min_element() < 0.0 || high.cmpge(open.size().as_dvec2()).any() {
        return false;
    }
    let (first, last) = ((low - half).as_ivec2(), (high + half).as_ivec2().min(open.size() - 1));
    let (run_per_row, reach) = ((to.x - from.x) / (to.y - from.y), half + TOUCH);
    (first.y..=last.y).all(|y| {
        let x_at = |y: f64| from.x + (y.clamp(low.y, high.y) - from.y) * run_per_row;
        let [a, b] =
            if high.y > low.y { [x_at(f64::from(y) - reach), x_at(f64::from(y + 1) + reach)] } else { [low.x, high.x] };
        let end = ((a.max(b) + reach) as i32).min(last.x) + 1;
        open.find(((a.min(b) - reach) as i32).max(first.x), end, y, false) == end
    })
}

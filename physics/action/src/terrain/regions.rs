//! The connected parts of a grid. They are kept by runs of cells, so wide open spaces cost next to nothing.

use std::ops::Range;

use glam::IVec2;

use super::BitGrid;

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Region {
    pub n_cells: u32,
    /// Its first cell, row by row.
    pub first: IVec2,
    /// The first cell of the box around it, and the one past the last.
    pub bounds: [IVec2; 2],
}

#[derive(Default)]
pub struct Regions {
    runs: Vec<Range<i32>>,
    /// Of each run. Regions count from 0, in the order of their first cells.
    labels: Vec<u32>,
    /// Where each row's runs begin, and where the last row's end.
    row_starts: Vec<usize>,
}

fn root(parents: &mut [u32], mut run: usize) -> usize {
    while parents[run] as usize != run {
        parents[run] = parents[parents[run] as usize];
        run = parents[run] as usize;
    }
    run
}

impl Regions {
    pub fn new(grid: &BitGrid, joins_corners: bool) -> Self {
        let (mut runs, mut parents, mut row_starts) = (Vec::<Range<i32>>::new(), Vec::new(), vec![0]);
        let reach = i32::from(joins_corners);
        for y in 0..grid.size().y {
            let (mut above, end_above) = (row_starts[(y as usize).saturating_sub(1)], runs.len());
            for run in grid.runs(y) {
                let own = runs.len();
                parents.push(own as u32);
                while above < end_above && runs[above].end + reach <= run.start {
                    above += 1;
                }
                for other in (above..end_above).take_while(|&other| runs[other].start < run.end + reach) {
                    let (a, b) = (root(&mut parents, other), root(&mut parents, own));
                    parents[a.max(b)] = a.min(b) as u32;
                }
                runs.push(run);
            }
            row_starts.push(runs.len());
        }
        // A parent comes before its child, so it has its label by then.
        let (mut labels, mut n_regions) = (parents, 0);
        for run in 0..labels.len() {
            let parent = labels[run] as usize;
            labels[run] = if parent == run { n_regions } else { labels[parent] };
            n_regions += u32::from(parent == run);
        }
        Self { runs, labels, row_starts }
    }

    /// The runs of a row, with their labels.
    pub fn row(&self, y: i32) -> impl Iterator<Item = (Range<i32>, u32)> {
        (self.row_starts[y as usize]..self.row_starts[y as usize + 1])
            .map(|run| (self.runs[run].clone(), self.labels[run]))
    }

    fn n_rows(&self) -> i32 {
        self.row_starts.len() as i32 - 1
    }

    /// None for a cell that is blocked or outside.
    pub fn label(&self, cell: IVec2) -> Option<u32> {
        let &[start, end, ..] = self.row_starts.get(usize::try_from(cell.y).ok()?..)? else { return None };
        let run = start + self.runs[start..end].partition_point(|run| run.end <= cell.x);
        (run < end && self.runs[run].start <= cell.x).then(|| self.labels[run])
    }

    /// The open cell that is nearest to a cell of the grid and within `reach`, of one region or of any.
    pub fn nearest(&self, cell: IVec2, reach: i32, label: Option<u32>) -> Option<IVec2> {
        let (mut best, mut least) = (None, i64::from(reach).pow(2) * 2 + 1);
        for rise in 0..=reach.min(self.n_rows()) {
            if i64::from(rise).pow(2) >= least {
                break;
            }
            for y in [cell.y - rise, cell.y + rise].into_iter().filter(|y| (0..self.n_rows()).contains(y)) {
                for (run, _) in self.row(y).filter(|&(_, own)| label.is_none_or(|label| label == own)) {
                    let found = IVec2::new(cell.x.clamp(run.start, run.end - 1), y);
                    let distance = (found - cell).as_i64vec2().length_squared();
                    if distance < least && (found.x - cell.x).abs() <= reach {
                        (best, least) = (Some(found), distance);
                    }
                }
            }
        }
        best
    }

    pub fn list(&self) -> Vec<Region> {
        let mut regions = Vec::new();
        for y in 0..self.n_rows() {
            for (run, label) in self.row(y) {
                let (first, end) = (IVec2::new(run.start, y), IVec2::new(run.end, y + 1));
                if label as usize == regions.len() {
                    regions.push(Region { n_cells: 0, first, bounds: [first, end] });
                }
                let region = &mut regions[label as usize];
                region.n_cells += run.len() as u32;
                region.bounds = [region.bounds[0].min(first), region.bounds[1].max(end)];
            }
        }
        regions
    }
}

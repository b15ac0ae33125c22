//! A uniform grid, built at once by counting sort.
//!
//! Shapes are split by size into tiers, each with cells that fit its largest shape, so a shape is listed once: in the
//! cell of its top-left corner. Rows of cells wrap around a table that grows with the number of shapes, however
//! far apart they are, and the cells of a row stay side by side in it.

use glam::{IVec2, Vec2};
use sente_kernel::{Aabb, Row};

use super::corridor::{cells_of, floor};
use super::{Corridor, Traits};

/// Tier `n` holds shapes under 16·4ⁿ px, and the last holds all the rest.
const N_TIERS: usize = 14;
const MIN_CELL_PX: f32 = 32.0;
/// A search that spans fewer cells than this is treated as its bounding box.
const MAX_SMALL_CELLS: f32 = 3.0;

#[derive(Clone, Copy)]
pub struct Entry {
    pub bounds: Aabb,
    pub traits: Traits,
    pub row: Row,
    /// The entry is stale once its row has another.
    pub stamp: u32,
}

#[derive(Clone, Copy)]
struct Tier {
    traits: Traits,
    bounds: Aabb,
    largest: Vec2,
    cells_per_px: f32,
    /// The first cell and the last.
    limits: Aabb,
    n_entries: u32,
    first_bucket: u32,
    bucket_mask: u32,
    /// In buckets, from one row of cells to the next.
    stride: u32,
    /// Whether every cell has a bucket to itself, counted from the first.
    is_dense: bool,
    first_cell: IVec2,
}

impl Tier {
    const EMPTY: Self = Self {
        traits: Traits::NONE,
        bounds: Aabb::EMPTY,
        largest: Vec2::ZERO,
        cells_per_px: 0.0,
        limits: Aabb::EMPTY,
        n_entries: 0,
        first_bucket: 0,
        bucket_mask: 0,
        stride: 0,
        is_dense: false,
        first_cell: IVec2::ZERO,
    };

    #[inline]
    fn index_for(size: Vec2) -> usize {
        let exponent = (size.max_element().to_bits() >> 23).saturating_sub(127 + 2);
        (exponent as usize / 2).min(N_TIERS - 1)
    }

    #[inline]
    fn cell(&self, point: Vec2) -> IVec2 {
        floor(point * self.cells_per_px)
    }

    /// Within the tier.
    #[inline]
    fn bucket(&self, x: i32, y: i32) -> u32 {
        let at = IVec2::new(x, y).wrapping_sub(self.first_cell).as_uvec2();
        at.y.wrapping_mul(self.stride).wrapping_add(at.x) & self.bucket_mask
    }
}

#[derive(Default)]
pub struct Grid {
    tiers: Vec<Tier>,
    /// Where each bucket's entries start, and one more for the end.
    starts: Vec<u32>,
    entries: Vec<Entry>,
}

impl Grid {
    pub fn entries(&self) -> &[Entry] {
        &self.entries
    }

    pub fn clear(&mut self) {
        self.tiers.clear();
        self.entries.clear();
    }

    /// Entries of one bucket keep their order. `buckets` is scratch.
    pub fn build(&mut self, entries: &[Entry], buckets: &mut Vec<u32>) {
        let mut tiers = [Tier::EMPTY; N_TIERS];
        for entry in entries {
            let tier = &mut tiers[Tier::index_for(entry.bounds.size())];
            tier.traits = tier.traits.union(entry.traits);
            tier.bounds = tier.bounds.union(&entry.bounds);
            tier.largest = tier.largest.max(entry.bounds.size());
            tier.n_entries += 1;
        }
        self.clear();
        self.tiers.reserve(N_TIERS);
        let mut n_buckets = 0;
        for (index, tier) in tiers.iter_mut().enumerate().filter(|(_, tier)| tier.n_entries > 0) {
            tier.cells_per_px = 1.0 / ((16u32 << (2 * index)) as f32).max(MIN_CELL_PX);
            tier.limits = Aabb { min: tier.cell(tier.bounds.min).as_vec2(), max: tier.cell(tier.bounds.max).as_vec2() };
            tier.first_bucket = n_buckets;
            let n_cells = tier.limits.size() + 1.0;
            let size = (n_cells.element_product() as u32).min(4 * tier.n_entries).next_power_of_two();
            // When every cell cannot have a bucket to itself, the golden ratio spreads the rows evenly.
            let (first, last) = (tier.cell(tier.bounds.min), tier.cell(tier.bounds.max));
            let is_exact = (tier.limits.min.as_ivec2(), tier.limits.max.as_ivec2()) == (first, last);
            (tier.first_cell, tier.is_dense) = (first, is_exact && n_cells.element_product() <= size as f32);
            tier.stride = if tier.is_dense { n_cells.x as u32 } else { (size as f32 * 0.618) as u32 | 1 };
            tier.bucket_mask = size - 1;
            n_buckets += tier.bucket_mask + 1;
            self.tiers.push(*tier);
        }

        // Counted two places on, so that the scatter below leaves each bucket's start in its own place.
        self.starts.clear();
        self.starts.reserve(8 * entries.len() + 2);
        self.starts.resize(n_buckets as usize + 2, 0);
        buckets.clear();
        buckets.extend(entries.iter().map(|entry| {
            let tier = &tiers[Tier::index_for(entry.bounds.size())];
            let cell = tier.cell(entry.bounds.min);
            let bucket = tier.first_bucket + tier.bucket(cell.x, cell.y);
            self.starts[bucket as usize + 2] += 1;
            bucket
        }));
        let mut total = 0;
        for start in &mut self.starts {
            total += *start;
            *start = total;
        }
        self.entries.extend_from_slice(entries);
        for (entry, &bucket) in entries.iter().zip(&*buckets) {
            let next = &mut self.starts[bucket as usize + 1];
            self.entries[*next as usize] = *entry;
            *next += 1;
        }
    }

    pub fn traits(&self) -> Traits {
        self.tiers.iter().fold(Traits::NONE, |all, tier| all.union(tier.traits))
    }

    /// Visits once each entry that the corridor may meet, in tiers that hold something wanted.
    #[inline]
    pub fn visit(&self, corridor: &mut Corridor, wanted: Traits, visit: &mut impl FnMut(&mut Corridor, &Entry)) {
        for tier in &self.tiers {
            if tier.traits.meets(wanted) && tier.bounds.overlaps(&corridor.bounds) {
                self.visit_tier(tier, corridor, visit);
            }
        }
    }

    /// Nearly every search is small, and its rows of cells are slices of the entries.
    #[inline]
    fn visit_tier(&self, tier: &Tier, corridor: &mut Corridor, visit: &mut impl FnMut(&mut Corridor, &Entry)) {
        let Aabb { min, max } = corridor.bounds;
        let cells = Aabb { min: (min - tier.largest) * tier.cells_per_px, max: max * tier.cells_per_px };
        if !(tier.is_dense && cells.size().max_element() < MAX_SMALL_CELLS) {
            return self.walk_tier(tier, corridor, visit);
        }
        let (first, last) = cells_of(cells, tier.limits);
        let n_cells = (last.x + 1 - first.x).max(0) as usize;
        for y in (first.y..last.y + 1).filter(|_| n_cells > 0) {
            let bucket = (tier.first_bucket + tier.bucket(first.x, y)) as usize;
            let (from, to) = (self.starts[bucket] as usize, self.starts[bucket + n_cells] as usize);
            for entry in &self.entries[from..to] {
                if entry.bounds.overlaps(&corridor.bounds) {
                    visit(corridor, entry);
                    if corridor.is_stopped() {
                        return;
                    }
                }
            }
        }
    }

    #[inline(never)]
    fn walk_tier(&self, tier: &Tier, corridor: &mut Corridor, visit: &mut impl FnMut(&mut Corridor, &Entry)) {
        let starts = &self.starts[tier.first_bucket as usize..][..tier.bucket_mask as usize + 2];
        let entries_of =
            |first: u32, end: u32| &self.entries[starts[first as usize] as usize..starts[end as usize] as usize];
        let corners = Aabb { min: corridor.start.min - tier.largest, max: corridor.start.max };
        let start = Aabb { min: corners.min * tier.cells_per_px, max: corners.max * tier.cells_per_px };
        let delta = corridor.delta * tier.cells_per_px;
        let n_cells = start.size() + 1.0;
        if n_cells.x * n_cells.y + delta.abs().element_sum() + 4.0 > tier.n_entries as f32 {
            for entry in entries_of(0, tier.bucket_mask + 1) {
                if entry.bounds.overlaps(&corridor.bounds) {
                    visit(corridor, entry);
                }
            }
            return;
        }
        corridor.for_runs(start, delta, tier.limits, |corridor, run, n_cells| {
            // A run that passes the end of the table goes on at its start.
            let (mut first, mut n_buckets) = (tier.bucket(run.x, run.y), n_cells.min(tier.bucket_mask + 1));
            while n_buckets > 0 {
                let end = (first + n_buckets).min(tier.bucket_mask + 1);
                for entry in entries_of(first, end) {
                    // Other rows of cells share these buckets.
                    let is_in_run = |cell: IVec2| cell.y == run.y && (cell.x.wrapping_sub(run.x) as u32) < n_cells;
                    if entry.bounds.overlaps(&corridor.bounds) && is_in_run(tier.cell(entry.bounds.min)) {
                        visit(corridor, entry);
                        if corridor.is_stopped() {
                            return;
                        }
                    }
                }
                (first, n_buckets) = (0, n_buckets - (end - first));
            }
        });
    }
}

//! The broad phase: which colliders may lie along a corridor.
//!
//! Invariant: a listed row has exactly one entry that is not stale. This is a cache whose layout depends on when
//! script happened to ask, so callers must not let the order of visits show. The one exception is [`Shelf::Moving`]
//! during a tick, which has just been rebuilt.

mod corridor;
mod grid;
mod volley;

use bitflags::bitflags;
use sente_kernel::{Aabb, Row};

pub use self::corridor::{Corridor, floor, swept};
use self::grid::{Entry, Grid};
use self::volley::Volley;

/// Up to this many changes are searched one by one.
const MAX_LOOSE: usize = 16;

bitflags! {
    #[derive(Clone, Copy, Debug, PartialEq)]
    pub struct Roles: u32 {
        /// Static or kinematic, and solid.
        const OBSTACLE = 1;
        /// A mover that is not a projectile.
        const WALKER = 1 << 1;
        const PROJECTILE = 1 << 2;
        const SENSOR = 1 << 3;
        const ZONE = 1 << 4;
        /// No body: only zones see it.
        const TRACKED = 1 << 5;
        const RIGID = 1 << 12;
        /// What a mover treats as one of its own kind.
        const MOVER = Self::WALKER.bits() | Self::RIGID.bits();
        const SOLID = Self::OBSTACLE.bits() | Self::MOVER.bits() | Self::PROJECTILE.bits();
        const BODY = Self::SOLID.bits() | Self::SENSOR.bits();
    }
}

/// What an entry or a whole tier offers, or what a search wants. It may let too much through, never too little.
#[derive(Clone, Copy, Debug)]
pub struct Traits {
    pub layer: u32,
    pub mask: u32,
    pub roles: Roles,
}

impl Traits {
    pub const NONE: Self = Self { layer: 0, mask: 0, roles: Roles::empty() };

    pub const fn any(roles: Roles) -> Self {
        Self { layer: !0, mask: !0, roles }
    }

    #[inline]
    pub fn union(self, other: Self) -> Self {
        Self { layer: self.layer | other.layer, mask: self.mask | other.mask, roles: self.roles | other.roles }
    }

    /// Wanting every bit also finds what has none.
    #[inline]
    pub fn meets(self, wanted: Self) -> bool {
        let has = |bits: u32, wanted: u32| (bits & wanted != 0) | (wanted == !0);
        self.roles.intersects(wanted.roles) & has(self.layer, wanted.mask) & has(self.mask, wanted.layer)
    }
}

#[derive(Clone, Copy, PartialEq)]
pub enum Shelf {
    /// Static, kinematic and sleeping colliders, which are listed again only when they change.
    Resting,
    /// Awake dynamic bodies, which are listed afresh on every tick.
    Moving,
}

/// Grids of growing capacity. Changes gather in `loose` and are then merged into the smallest grid that holds them
/// and all the grids below it, so a change costs a few sorts of itself however changes and searches alternate.
#[derive(Default)]
struct Index {
    loose: Vec<Entry>,
    grids: Vec<Grid>,
    traits: Traits,
}

impl Default for Traits {
    fn default() -> Self {
        Self::NONE
    }
}

impl Index {
    fn merge(&mut self, stamps: &[u32], n_listed: usize, buckets: &mut Vec<u32>) {
        let is_current = |entry: &Entry| stamps[entry.row.index()] == entry.stamp;
        let mut n_left: usize = self.grids.iter().map(|grid| grid.entries().len()).sum();
        let is_mostly_stale = n_left > 2 * n_listed + 256;
        self.loose.retain(is_current);
        for level in 0.. {
            if self.grids.len() == level {
                self.grids.push(Grid::default());
            }
            let grid = &mut self.grids[level];
            n_left -= grid.entries().len();
            self.loose.extend(grid.entries().iter().copied().filter(is_current));
            grid.clear();
            if self.loose.len() <= 256 << (3 * level) && !(is_mostly_stale && n_left > 0) {
                grid.build(&self.loose, buckets);
                break;
            }
        }
        self.loose.clear();
        self.traits = self.grids.iter().fold(Traits::NONE, |all, grid| all.union(grid.traits()));
    }
}

#[derive(Default)]
pub struct Broad {
    shelves: [Index; 2],
    /// A part of [`Shelf::Moving`].
    volley: Volley,
    stamps: Vec<u32>,
    buckets: Vec<u32>,
}

impl Broad {
    /// Replaces whatever entry the row had.
    #[inline]
    pub fn list(&mut self, shelf: Shelf, row: Row, bounds: Aabb, traits: Traits) {
        let entry = self.renew(row, bounds, traits);
        let index = &mut self.shelves[shelf as usize];
        index.traits = index.traits.union(traits);
        index.loose.push(entry);
    }

    /// The same, for filling [`Shelf::Moving`] between clearing it and the next search.
    #[inline]
    pub fn list_planned(&mut self, row: Row, bounds: Aabb, traits: Traits) {
        if traits.roles != Roles::PROJECTILE {
            return self.list(Shelf::Moving, row, bounds, traits);
        }
        let entry = self.renew(row, bounds, traits);
        self.volley.push(entry);
    }

    #[inline]
    fn renew(&mut self, row: Row, bounds: Aabb, traits: Traits) -> Entry {
        if self.stamps.len() <= row.index() {
            self.stamps.resize(row.index() + 1, 0);
        }
        self.unlist(row);
        Entry { bounds, traits, row, stamp: self.stamps[row.index()] }
    }

    #[inline]
    pub fn unlist(&mut self, row: Row) {
        if let Some(stamp) = self.stamps.get_mut(row.index()) {
            *stamp = stamp.wrapping_add(1);
        }
    }

    pub fn clear(&mut self, shelf: Shelf) {
        let index = &mut self.shelves[shelf as usize];
        index.loose.clear();
        index.grids.iter_mut().for_each(Grid::clear);
        index.traits = Traits::NONE;
        if shelf == Shelf::Moving {
            self.volley.clear();
        }
    }

    /// Call between changes and searches. At most `n_listed` rows are listed.
    #[inline]
    pub fn settle(&mut self, n_listed: usize) {
        for index in self.shelves.iter_mut().filter(|index| index.loose.len() > MAX_LOOSE) {
            index.merge(&self.stamps, n_listed, &mut self.buckets);
        }
    }

    pub fn may_hold(&self, roles: Roles) -> bool {
        self.shelves.iter().any(|index| index.traits.union(self.volley.traits).roles.intersects(roles))
    }

    #[inline]
    pub fn visit(
        &self,
        shelf: Shelf,
        corridor: &mut Corridor,
        wanted: Traits,
        mut visit: impl FnMut(&mut Corridor, Row),
    ) {
        let index = &self.shelves[shelf as usize];
        let has_shots = shelf == Shelf::Moving && self.volley.traits.meets(wanted);
        if !(has_shots || index.traits.meets(wanted)) {
            return;
        }
        let mut visit = |corridor: &mut Corridor, entry: &Entry| {
            if entry.traits.meets(wanted)
                && !corridor.passes_by(&entry.bounds)
                && self.stamps[entry.row.index()] == entry.stamp
            {
                visit(corridor, entry.row);
            }
        };
        for entry in &index.loose {
            if entry.bounds.overlaps(&corridor.bounds) {
                visit(corridor, entry);
            }
        }
        for grid in index.grids.iter().chain(has_shots.then(|| self.volley.grid())) {
            grid.visit(corridor, wanted, &mut visit);
        }
    }
}

//! One bit for each 8 px cell that a target covers. Most shots of a volley are near nothing, and a glance here costs
//! an eighth of a search of the grid.
//!
//! Invariant: a box that touches a marked one always passes. Cells far apart share a bit, so others may too.

use glam::Vec2;
use sente_kernel::Aabb;

use crate::broad::floor;

const CELLS_PER_PX: f32 = 1.0 / 8.0;
/// The rows of cells lie one after another on a ring of this many bits.
const N_BITS: u32 = 1 << 19;
const ROW_BITS: u32 = 1021;
const N_BYTES: usize = N_BITS as usize / 8;
/// A row of a box must fit one word, from any bit of its first byte.
const MAX_CELLS: u32 = 56;
/// Covers the slop of any position within `MAX_PX`.
const MARGIN_PX: f32 = 0.5;
const MAX_PX: f32 = 200_000.0;

#[derive(Default)]
pub(super) struct Sieve {
    /// The ring, and its first word again. Empty lets everything pass.
    bytes: Vec<u8>,
}

/// The byte and the bits from there on, for each row of a box's cells. None if it is too large or too far away.
#[inline]
fn rows_of(bounds: Aabb) -> Option<impl Iterator<Item = (usize, u64)>> {
    let (first, last) = (floor(bounds.min * CELLS_PER_PX), floor(bounds.max * CELLS_PER_PX));
    let span = last.wrapping_sub(first).as_uvec2();
    let is_near = bounds.min.abs().max(bounds.max.abs()).max_element() < MAX_PX;
    (is_near && span.max_element() < MAX_CELLS).then(|| {
        let (corner, bits) = ((first.y as u32).wrapping_mul(ROW_BITS).wrapping_add(first.x as u32), (2 << span.x) - 1);
        (0..span.y + 1)
            .map(move |y| corner.wrapping_add(y * ROW_BITS) % N_BITS)
            .map(move |at| (at as usize / 8, bits << (at % 8)))
    })
}

impl Sieve {
    #[inline]
    fn word(&self, at: usize) -> u64 {
        u64::from_le_bytes(self.bytes[at..at + 8].try_into().expect("eight bytes"))
    }

    #[inline]
    fn add(&mut self, at: usize, bits: u64) {
        let word = self.word(at) | bits;
        self.bytes[at..at + 8].copy_from_slice(&word.to_le_bytes());
    }

    /// Marks these boxes alone. With one that it cannot mark, it lets everything pass.
    pub fn fill(&mut self, boxes: impl Iterator<Item = Aabb>) {
        self.open();
        self.bytes.resize(N_BYTES + 8, 0);
        for bounds in boxes {
            let Some(rows) = rows_of(bounds.grown(Vec2::splat(MARGIN_PX))) else { return self.open() };
            rows.for_each(|(at, bits)| self.add(at, bits));
        }
        self.add(0, self.word(N_BYTES));
        self.add(N_BYTES, self.word(0));
    }

    /// Lets everything pass.
    pub fn open(&mut self) {
        self.bytes.clear();
        self.bytes.reserve(N_BYTES + 8);
    }

    #[inline]
    pub fn passes(&self, bounds: Aabb) -> bool {
        let finds = |found: u64, (at, bits): (usize, u64)| found | (self.word(at) & bits);
        self.bytes.is_empty() || rows_of(bounds).is_none_or(|rows| rows.fold(0, finds) != 0)
    }
}

#[cfg(test)]
mod tests {
    use sente_kernel::random::Rng;

    use super::*;

    #[test]
    fn what_touches_a_box_passes_and_little_else_does() {
        let (mut rng, mut sieve, mut n_strays) = (Rng::new(1), Sieve::default(), 0);
        let mut within = |low: f64, high: f64| Vec2::new(rng.range(low, high) as f32, rng.range(low, high) as f32);
        for round in 0..4000 {
            // The ring closes at the origin.
            let reach = if round % 2 == 0 { 100.0 } else { 3e5 };
            let target = Aabb::around(within(-reach, reach), within(0.0, 240.0));
            sieve.fill([target].into_iter());
            let inside = target.min + target.size() * within(-0.5, 1.5).clamp(Vec2::ZERO, Vec2::ONE);
            assert!(sieve.passes(Aabb::spanning(inside, inside + within(-300.0, 300.0))), "round {round}");
            assert!(sieve.passes(Aabb::spanning(inside, inside)), "round {round}");
            let is_on = !sieve.bytes.is_empty();
            n_strays += usize::from(is_on && sieve.passes(Aabb::around(within(-9e3, 9e3), Vec2::splat(4.0))));
        }
        assert!(n_strays < 40, "{n_strays}");
    }
}

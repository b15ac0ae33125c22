//! A stable sort of runs, whose cost follows the bits in which their keys differ.

use sente_kernel::Row;

/// Layer, depth and y, each mapped so that unsigned order is drawing order.
pub(crate) type Key = [u32; 3];

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Content {
    Quads {
        batch: u16,
        start: u16,
        len: u16,
    },
    Text(Row),
    Particles(Row),
    TileMap(Row),
    /// Drawn by script.
    Sketched(Row),
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct Run {
    pub key: Key,
    pub content: Content,
}

#[inline]
pub(crate) fn integer_key(value: i32) -> u32 {
    value.cast_unsigned() ^ 1 << 31
}

#[inline]
pub(crate) fn float_key(value: f32) -> u32 {
    // Adding zero turns −0 into 0, which must tie with it.
    let bits = (value + 0.0).to_bits();
    bits ^ ((bits.cast_signed() >> 31).cast_unsigned() | 1 << 31)
}

const DIGIT_BITS: u32 = 10;

pub(super) fn sort(runs: &mut Vec<Run>, spare: &mut Vec<Run>) {
    if runs.is_sorted_by_key(|run| run.key) {
        return;
    }
    let first = runs[0];
    let mut differences = [0; 3];
    for run in runs.iter() {
        (0..3).for_each(|word| differences[word] |= run.key[word] ^ first.key[word]);
    }
    spare.resize(runs.len(), first);
    for (word, mut unsorted) in differences.into_iter().enumerate().rev() {
        while unsorted != 0 {
            let shift = unsorted.trailing_zeros();
            let mask = (1 << DIGIT_BITS) - 1;
            sort_by_digit(runs, spare, |run| (run.key[word] >> shift & mask) as usize);
            std::mem::swap(runs, spare);
            unsorted &= !(mask << shift);
        }
    }
}

fn sort_by_digit(from: &[Run], to: &mut [Run], digit: impl Fn(&Run) -> usize) {
    let mut next = [0u32; 1 << DIGIT_BITS];
    from.iter().for_each(|run| next[digit(run)] += 1);
    next.iter_mut().fold(0, |start, count| start + std::mem::replace(count, start));
    for run in from {
        let at = &mut next[digit(run)];
        to[*at as usize] = *run;
        *at += 1;
    }
}

#[cfg(test)]
mod tests {
    use sente_kernel::random::Rng;

    use super::*;

    #[test]
    fn it_agrees_with_a_stable_sort_of_the_numbers() {
        let mut rng = Rng::new(7);
        for len in [0, 1, 2, 3, 50, 3000] {
            let depths = [-1e9, -2.5, -0.0, 0.0, 1e-9, 1.0, 7.0];
            let mut places: Vec<_> = (0..len)
                .map(|at| {
                    (rng.below(5) as i32 - 2, depths[rng.below(7)], rng.range(-9.0, 9.0).round() as f32 * 0.7, at)
                })
                .collect();
            let run = |&(layer, depth, y, at): &(i32, f32, f32, u32)| Run {
                key: [integer_key(layer), float_key(depth), float_key(y)],
                content: Content::Text(Row(at)),
            };
            let mut runs: Vec<_> = places.iter().map(run).collect();
            sort(&mut runs, &mut Vec::new());
            places.sort_by(|a, b| a.partial_cmp(b).unwrap());
            assert_eq!(runs, places.iter().map(run).collect::<Vec<_>>());
        }
    }
}

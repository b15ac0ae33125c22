//! Sets of points as bits, on which chains, liberties and regions are a few shifts.
//!
//! Invariant: only points of a 19×19 board are set. A row is 20 bits, so a shift by one leaves a row through a spare
//! bit and never enters the next.

use std::ops::{BitAnd, BitAndAssign, BitOr, BitOrAssign, Sub, SubAssign};
use std::{array, fmt, iter};

use crate::Point;
use crate::limits::MAX_SIZE;

const STRIDE: usize = MAX_SIZE as usize + 1;
const N_WORDS: usize = 6;
pub(crate) const N_BITS: usize = N_WORDS * 64;

/// Union is `|`, intersection `&` and difference `-`. Points iterate by rows from the top left.
#[derive(Clone, Copy, Default, PartialEq, Eq, Hash)]
pub struct PointSet([u64; N_WORDS]);

#[inline]
pub(crate) fn bit_of(point: Point) -> usize {
    usize::from(point.y) * STRIDE + usize::from(point.x)
}

/// A band of rows that fits in two registers, with the point that it is about at [`CENTRE`].
pub(crate) type Window = u128;
pub(crate) const CENTRE: Window = 1 << 64;

/// The members and the points next to them.
#[inline(always)]
pub(crate) fn spread(window: Window) -> Window {
    window | window << 1 | window >> 1 | window << STRIDE | window >> STRIDE
}

const BOARDS: [PointSet; STRIDE] = {
    let mut boards = [PointSet::EMPTY; STRIDE];
    let mut size = 0;
    while size < STRIDE {
        let mut index = 0;
        while index < size * size {
            let bit = index / size * STRIDE + index % size;
            boards[size].0[bit / 64] |= 1 << (bit % 64);
            index += 1;
        }
        size += 1;
    }
    boards
};

impl PointSet {
    pub const EMPTY: Self = Self([0; N_WORDS]);

    /// Every point of a board.
    #[inline]
    pub fn board(size: u8) -> Self {
        *Self::board_ref(size)
    }

    #[inline]
    pub(crate) fn board_ref(size: u8) -> &'static Self {
        static ALL: [PointSet; STRIDE] = BOARDS;
        &ALL[usize::from(size.min(MAX_SIZE))]
    }

    /// Empty for a point that is on no board.
    #[inline]
    pub fn of(point: Point) -> Self {
        let bit = bit_of(point);
        let mask = u64::from(point.is_on(MAX_SIZE)) << (bit % 64);
        Self(array::from_fn(|word| if word == bit / 64 { mask } else { 0 }))
    }

    /// Both corners included.
    pub(crate) fn rectangle(a: Point, b: Point) -> Self {
        let row = (2u128 << a.x.max(b.x)) - (1 << a.x.min(b.x));
        let mut words = [0; N_WORDS + 1];
        for y in a.y.min(b.y)..=a.y.max(b.y) {
            let bit = bit_of(Point::new(0, y));
            words[bit / 64] |= (row << (bit % 64)) as u64;
            words[bit / 64 + 1] |= (row << (bit % 64) >> 64) as u64;
        }
        Self(array::from_fn(|word| words[word]))
    }

    #[inline]
    pub fn contains(&self, point: Point) -> bool {
        let bit = bit_of(point);
        point.is_on(MAX_SIZE) && self.0[bit / 64] >> (bit % 64) & 1 != 0
    }

    #[inline]
    pub fn insert(&mut self, point: Point) {
        if point.is_on(MAX_SIZE) {
            self.0[bit_of(point) / 64] |= 1 << (bit_of(point) % 64);
        }
    }

    #[inline]
    pub fn remove(&mut self, point: Point) {
        *self -= Self::of(point);
    }

    #[inline]
    pub fn is_empty(&self) -> bool {
        self.0.iter().fold(0, |all, word| all | word) == 0
    }

    #[inline]
    pub fn len(&self) -> usize {
        self.0.iter().map(|word| word.count_ones() as usize).sum()
    }

    #[inline]
    pub fn intersects(self, other: Self) -> bool {
        !(self & other).is_empty()
    }

    #[inline]
    pub fn first(&self) -> Option<Point> {
        self.iter().next()
    }

    #[inline]
    pub fn iter(&self) -> impl Iterator<Item = Point> + use<> {
        let (words, mut word, mut rest) = (self.0, 0, self.0[0]);
        iter::from_fn(move || {
            while rest == 0 {
                word += 1;
                rest = *words.get(word)?;
            }
            let bit = word * 64 + rest.trailing_zeros() as usize;
            rest &= rest - 1;
            Some(Point::new((bit % STRIDE) as u8, (bit / STRIDE) as u8))
        })
    }

    /// The points next to a member, which may be members too. Intersect the result with the stones or empty points of
    /// a position, since it reaches past the edge of a board smaller than 19×19.
    #[inline(always)]
    pub fn adjacent(self) -> Self {
        Self(array::from_fn(|word| {
            let here = self.0[word];
            let before = if word > 0 { self.0[word - 1] } else { 0 };
            let after = if word + 1 < N_WORDS { self.0[word + 1] } else { 0 };
            let by = |bits: usize| here << bits | before >> (64 - bits) | here >> bits | after << (64 - bits);
            (by(1) | by(STRIDE)) & BOARDS[STRIDE - 1].0[word]
        }))
    }

    /// This set and every point that it reaches by steps through `within`.
    #[inline]
    pub fn flood(mut self, within: Self) -> Self {
        loop {
            let new = (self.adjacent() & within) - self;
            if new.is_empty() {
                return self;
            }
            self |= new;
        }
    }

    /// The members within about three rows of `centre`, which must be on a board.
    #[inline(always)]
    pub(crate) fn window(&self, centre: Point) -> Window {
        let (word, shift) = (bit_of(centre) / 64, bit_of(centre) % 64);
        let word_at = |word: usize| u128::from(*self.0.get(word).unwrap_or(&0));
        let half = |word: usize| ((word_at(word) | word_at(word.wrapping_add(1)) << 64) >> shift) as u64;
        Window::from(half(word.wrapping_sub(1))) | Window::from(half(word)) << 64
    }

    /// The connected parts.
    pub fn components(mut self) -> impl Iterator<Item = Self> {
        iter::from_fn(move || {
            let part = Self::of(self.first()?).flood(self);
            self -= part;
            Some(part)
        })
    }
}

macro_rules! operator {
    ($op:ident $method:ident, $assign_op:ident $assign_method:ident, $word:expr) => {
        impl $op for PointSet {
            type Output = Self;

            #[inline(always)]
            fn $method(self, other: Self) -> Self {
                Self(array::from_fn(|word| $word(self.0[word], other.0[word])))
            }
        }

        impl $assign_op for PointSet {
            #[inline(always)]
            fn $assign_method(&mut self, other: Self) {
                *self = self.$method(other);
            }
        }
    };
}

operator!(BitOr bitor, BitOrAssign bitor_assign, u64::bitor);
operator!(BitAnd bitand, BitAndAssign bitand_assign, u64::bitand);
operator!(Sub sub, SubAssign sub_assign, |a: u64, b: u64| a & !b);

impl FromIterator<Point> for PointSet {
    fn from_iter<I: IntoIterator<Item = Point>>(points: I) -> Self {
        points.into_iter().map(Self::of).collect()
    }
}

/// The union.
impl FromIterator<PointSet> for PointSet {
    fn from_iter<I: IntoIterator<Item = PointSet>>(sets: I) -> Self {
        sets.into_iter().fold(Self::EMPTY, Self::bitor)
    }
}

impl fmt::Debug for PointSet {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_set().entries(self.iter().map(|point| (point.x, point.y))).finish()
    }
}

//! One row of every board in a batch, as a vector: a lane is a board, and bit `x` of a lane is column `x`.

use fearless_simd::ExtractToken;
use fearless_simd::prelude::*;
use fearless_simd::{u8x32, u16x16, u32x8};
use sente_go_rules::limits::MAX_SIZE;

/// Blank rows above and below the board, so that looking at a neighbour needs no test for the edge.
pub const PAD: usize = 2;
pub const N_ROWS: usize = MAX_SIZE as usize + 2 * PAD;

/// A set of points on every board. Row `y` is at `y + PAD`.
pub type Plane<R> = [R; N_ROWS];

pub trait Row<S: Simd>: SimdInt<S> {
    /// Bytes of a lane that hold columns.
    const N_STRIPS: usize;

    fn all(simd: S, bits: u32) -> Self;
    fn from_noise(noise: u32x8<S>) -> Self;
    fn lane(&self, lane: usize) -> u32;
    fn set_lane(&mut self, lane: usize, bits: u32);
    /// The members in each byte of a lane, which is cheaper than those in the whole lane.
    fn count_by_byte(self) -> Self;

    #[inline(always)]
    fn zeros(self) -> Self::Mask {
        self.simd_eq(Self::all(self.token(), 0))
    }

    /// Every bit in the lanes that are zero, and none in the others.
    #[inline(always)]
    fn if_zero(self) -> Self {
        self.zeros().select(Self::all(self.token(), !0), Self::all(self.token(), 0))
    }

    #[inline(always)]
    fn without_lowest(self) -> Self {
        self & (self + Self::all(self.token(), !0))
    }

    /// The columns next to a member.
    #[inline(always)]
    fn sideways(self) -> Self {
        (self + self) | (self >> 1)
    }
}

macro_rules! row {
    ($vector:ident, $word:ty) => {
        impl<S: Simd> Row<S> for $vector<S> {
            const N_STRIPS: usize = if <$word>::BITS == 16 { 2 } else { 3 };

            #[inline(always)]
            fn all(simd: S, bits: u32) -> Self {
                Self::splat(simd, bits as $word)
            }

            #[inline(always)]
            fn from_noise(noise: u32x8<S>) -> Self {
                noise.bitcast()
            }

            #[inline(always)]
            fn lane(&self, lane: usize) -> u32 {
                self[lane].into()
            }

            #[inline(always)]
            fn set_lane(&mut self, lane: usize, bits: u32) {
                self[lane] = bits as $word;
            }

            #[inline(always)]
            fn count_by_byte(self) -> Self {
                self.bitcast::<u8x32<S>>().count_ones().bitcast()
            }
        }
    };
}

row!(u16x16, u16);
row!(u32x8, u32);

/// One point on every board, or none where `bit` is zero.
#[derive(Clone, Copy)]
pub struct Spot<R> {
    pub y: R,
    pub bit: R,
}

/// A set that is known to have no member, one or several, built row by row.
#[derive(Clone, Copy)]
pub struct Census<R> {
    pub columns: R,
    repeats: R,
}

impl<S: Simd, R: Row<S> + ExtractToken<S = S>> Census<R> {
    #[inline(always)]
    pub fn new(simd: S) -> Self {
        Self { columns: R::all(simd, 0), repeats: R::all(simd, 0) }
    }

    #[inline(always)]
    pub fn add(&mut self, row: R) {
        self.repeats |= self.columns & row;
        self.columns |= row;
    }

    /// The column of the only member, or zero.
    #[inline(always)]
    pub fn sole(self) -> R {
        self.columns & (self.repeats | self.columns.without_lowest()).if_zero()
    }
}

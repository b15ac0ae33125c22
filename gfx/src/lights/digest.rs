//! A hash of everything that a light's shadows follow from. While it stays the same, so do they.

use std::hash::{Hash, Hasher};

/// Every word is mixed in full, so digests may be summed: two occluders that move in opposite ways do not cancel.
#[derive(Clone, Copy, Default)]
pub(super) struct Digest(u64);

impl Digest {
    #[inline]
    pub fn and(mut self, value: impl Hash) -> Self {
        value.hash(&mut self);
        self
    }

    /// Of floats, by their bits.
    #[inline]
    pub fn and_bits(mut self, value: impl bytemuck::NoUninit) -> Self {
        self.write(bytemuck::bytes_of(&value));
        self
    }
}

impl Hasher for Digest {
    #[inline]
    fn write(&mut self, bytes: &[u8]) {
        for chunk in bytes.chunks(8) {
            let mut word = [0; 8];
            word[..chunk.len()].copy_from_slice(chunk);
            let mixed = (self.0 ^ u64::from_le_bytes(word)).wrapping_add(0x9e37_79b9_7f4a_7c15);
            let wide = u128::from(mixed) * u128::from(mixed ^ 0xe703_7ed1_a0b4_28db);
            self.0 = wide as u64 ^ (wide >> 64) as u64;
        }
    }

    #[inline]
    fn finish(&self) -> u64 {
        self.0
    }
}

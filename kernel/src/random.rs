//! Seeded random numbers and noise.

use fastnoise_lite::{FastNoiseLite, NoiseType};
use serde::{Deserialize, Serialize};

/// Mulberry32.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Rng {
    pub seed: u32,
    pub state: u32,
}

impl Rng {
    pub fn new(seed: u32) -> Self {
        let seed = if seed == 0 { 0x9e37_79b9 } else { seed };
        Self { seed, state: seed }
    }

    #[inline]
    pub fn next_u32(&mut self) -> u32 {
        self.state = self.state.wrapping_add(0x6d2b_79f5);
        let mut t = (self.state ^ self.state >> 15).wrapping_mul(self.state | 1);
        t ^= t.wrapping_add((t ^ t >> 7).wrapping_mul(t | 61));
        t ^ t >> 14
    }

    /// In `0..1`.
    #[inline]
    pub fn unit(&mut self) -> f64 {
        f64::from(self.next_u32()) / 4_294_967_296.0
    }

    #[inline]
    pub fn range(&mut self, low: f64, high: f64) -> f64 {
        low + (high - low) * self.unit()
    }

    /// In `0..n`.
    pub fn below(&mut self, n: usize) -> usize {
        (self.unit() * n as f64) as usize
    }

    /// A generator that shares nothing with this one but the seed.
    fn derived(&self, name: &str) -> Self {
        let mix = |seed: u32, byte: u8| Self::new(seed ^ u32::from(byte)).next_u32();
        Self::new(name.bytes().fold(mix(self.seed, 0), mix))
    }
}

/// The game's generator, and named ones whose draws do not disturb each other.
#[derive(Serialize, Deserialize)]
pub struct Streams(Vec<(String, Rng)>);

impl Streams {
    pub const MAIN: usize = 0;
    /// Behind `Math.random`.
    pub const MATH: usize = 1;

    pub fn new(seed: u32) -> Self {
        let mut streams = Self(vec![(String::new(), Rng::new(seed))]);
        streams.named("Math.random");
        streams
    }

    /// The index of the stream, which is made on first use.
    pub fn named(&mut self, name: &str) -> usize {
        self.0.iter().position(|(held, _)| held == name).unwrap_or_else(|| {
            self.0.push((name.to_owned(), self.0[Self::MAIN].1.derived(name)));
            self.0.len() - 1
        })
    }

    #[inline]
    pub fn get_mut(&mut self, index: usize) -> Option<&mut Rng> {
        self.0.get_mut(index).map(|(_, rng)| rng)
    }

    /// Seeding the main stream starts every named one afresh too.
    pub fn seed(&mut self, index: usize, seed: u32) {
        let rng = Rng::new(seed);
        for (at, (name, stream)) in self.0.iter_mut().enumerate() {
            if at == index {
                *stream = rng;
            } else if index == Self::MAIN {
                *stream = rng.derived(name);
            }
        }
    }

    pub fn iter(&self) -> impl Iterator<Item = (&str, Rng)> {
        self.0.iter().map(|(name, rng)| (name.as_str(), *rng))
    }
}

#[derive(Clone, Copy)]
pub enum Noise {
    Value,
    Simplex,
}

impl Noise {
    /// In `0..=1`, with features about one unit apart.
    pub fn sample(self, seed: u32, x: f64, y: f64) -> f64 {
        let mut noise = FastNoiseLite::with_seed(seed as i32);
        noise.set_frequency(Some(1.0));
        noise.set_noise_type(Some(match self {
            Self::Value => NoiseType::Value,
            Self::Simplex => NoiseType::OpenSimplex2,
        }));
        (f64::from(noise.get_noise_2d(x, y)) * 0.5 + 0.5).clamp(0.0, 1.0)
    }
}

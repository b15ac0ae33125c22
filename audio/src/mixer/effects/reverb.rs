//! A reverb: sixteen delay lines that feed each other through a Hadamard matrix, behind all-pass diffusers.

use super::spec::Values;
use super::{BLOCK, Block, Line, Stereo, flushed, glide};
use crate::RATE_HZ;

const N_LINES: usize = 16;
/// Primes, so that no two echoes keep falling together.
const LINE_FRAMES: [usize; N_LINES] =
    [743, 1811, 1039, 2579, 1289, 3119, 887, 2141, 1583, 2851, 967, 1973, 1163, 3371, 1427, 2357];
const DIFFUSER_FRAMES: [[usize; 3]; 2] = [[173, 283, 467], [191, 263, 499]];
const DIFFUSION: f32 = 0.62;
/// The longest that it can be silent with something still in it.
pub const MEMORY_FRAMES: usize = 4800;

pub struct Reverb {
    diffusers: [[Line; 3]; 2],
    lines: [Line; N_LINES],
    lows: [f32; N_LINES],
    /// What each line keeps of its sound on a lap, and the level of the output, for `room`.
    kept: [f32; N_LINES],
    level: f32,
    room: f32,
}

impl Reverb {
    pub fn new() -> Self {
        let (diffusers, lines) = (DIFFUSER_FRAMES.map(|side| side.map(Line::new)), LINE_FRAMES.map(Line::new));
        Self { diffusers, lines, lows: [0.0; N_LINES], kept: [0.0; N_LINES], level: 0.0, room: -1.0 }
    }

    /// A tail falls by 60 dB in 0.25 s at `room` 0, and takes twice as long for each 0.2 more.
    fn resize(&mut self, room: f32) {
        let tail_frames = 0.25 * libm::exp2f(5.0 * room) * RATE_HZ as f32;
        let kept = |frames: usize| libm::exp10f(-3.0 * frames as f32 / tail_frames);
        let usual = kept(1800);
        // A longer tail gathers more energy. Most of that is taken back, so that `send` means about the same.
        (self.kept, self.level, self.room) = (LINE_FRAMES.map(kept), libm::powf(1.0 - usual * usual, 0.35), room);
    }

    #[inline(always)]
    pub fn process(&mut self, frames: &mut Stereo, before: Values, values: Values) {
        let [send, room, damp, width, dry] = values;
        if room != self.room {
            self.resize(room);
        }
        let mut input = *frames;
        for (side, diffusers) in input.iter_mut().zip(&mut self.diffusers) {
            side.iter_mut().zip(glide(before[0], send)).for_each(|(sample, send)| *sample *= send);
            for diffuser in diffusers {
                let mut delayed = diffuser.read();
                for (sample, delayed) in side.iter_mut().zip(&mut delayed) {
                    let fed = flushed(*sample + *delayed * DIFFUSION);
                    (*sample, *delayed) = (*delayed - fed * DIFFUSION, fed);
                }
                diffuser.write(&delayed);
            }
        }

        let mut laps: [Block; N_LINES] = std::array::from_fn(|line| self.lines[line].read());
        let openness = 1.0 - 0.75 * damp;
        for index in 0..BLOCK {
            for ((lap, low), kept) in laps.iter_mut().zip(&mut self.lows).zip(self.kept) {
                *low = flushed(*low + (lap[index] - *low) * openness);
                lap[index] = *low * kept;
            }
        }
        for stride in [1, 2, 4, 8] {
            for group in laps.chunks_exact_mut(2 * stride) {
                let (firsts, seconds) = group.split_at_mut(stride);
                for (a, b) in firsts.as_flattened_mut().iter_mut().zip(seconds.as_flattened_mut()) {
                    (*a, *b) = (*a + *b, *a - *b);
                }
            }
        }

        // Two rows of the matrix are two different sums of all the lines.
        let (near, far) = (self.level * (0.5 + 0.5 * width), self.level * (0.5 - 0.5 * width));
        for (side, (own, other)) in frames.iter_mut().zip([(&laps[5], &laps[10]), (&laps[10], &laps[5])]) {
            for (index, dry) in glide(before[4], dry).enumerate() {
                side[index] = side[index] * dry + own[index] * near + other[index] * far;
            }
        }
        for (number, (line, lap)) in self.lines.iter_mut().zip(&mut laps).enumerate() {
            let sign = if number % 3 == 0 { -0.25 } else { 0.25 };
            lap.iter_mut().zip(&input[number % 2]).for_each(|(sample, new)| *sample = *sample * 0.25 + new * sign);
            line.write(lap);
        }
    }
}

//! A place in a sound. It counts *unrolled* frames, which go on rising through every lap of a loop.
//!
//! It is in whole 2⁻³²ths of a frame, so it comes to the same place however its way is divided.

use crate::RATE_HZ;

pub const ONE: u64 = 1 << 32;
/// Source frames for each frame of the mix.
pub const MAX_STEP: u64 = 16;

pub fn step_of(source_hz: f64, mix_hz: u32) -> u64 {
    ((source_hz / f64::from(mix_hz) * ONE as f64).round() as u64).clamp(1, MAX_STEP * ONE)
}

#[derive(Clone, Copy)]
pub struct Span {
    pub n_frames: u64,
    /// A start and an end, with at least a frame between.
    pub looped: Option<(u64, u64)>,
}

impl Span {
    /// The frame of the file that an unrolled one is.
    #[inline(always)]
    pub fn in_file(&self, frame: i64) -> i64 {
        match self.looped {
            Some((start, end)) if frame >= end as i64 => start as i64 + (frame - end as i64) % (end - start) as i64,
            _ => frame,
        }
    }

    /// Some unrolled frames as unbroken runs of the file's: where each starts, and its length.
    #[inline(always)]
    pub fn runs(self, first: i64, n: usize) -> impl Iterator<Item = (i64, usize)> {
        let mut n_done = 0;
        std::iter::from_fn(move || {
            let (start, n_left) = (self.in_file(first + n_done as i64), n - n_done);
            let len = self.looped.map_or(n_left, |(_, end)| n_left.min((end as i64 - start) as usize));
            n_done += len;
            (len > 0).then_some((start, len))
        })
    }
}

#[derive(Clone, Copy)]
pub struct Cursor {
    position: i128,
    pub step: u64,
    pub span: Span,
}

impl Cursor {
    pub fn new(span: Span, frame: i64, source_hz: f64) -> Self {
        Self { position: i128::from(span.in_file(frame)) << 32, step: step_of(source_hz, RATE_HZ), span }
    }

    pub fn frame(&self) -> i64 {
        (self.position >> 32) as i64
    }

    pub fn fraction(&self) -> u32 {
        self.position as u32
    }

    /// By frames of the mix.
    pub fn advance(&mut self, n_frames: i64) {
        self.position += i128::from(n_frames) * i128::from(self.step);
    }

    pub fn is_over(&self) -> bool {
        self.span.looped.is_none() && self.frame() >= self.span.n_frames as i64
    }

    pub fn frame_in_file(&self) -> f64 {
        self.span.in_file(self.frame()) as f64 + f64::from(self.fraction()) / ONE as f64
    }

    /// Frames of the mix until the next multiple of `grid` frames of the file, or its end if that is sooner.
    pub fn wait_for(&self, grid: Option<f64>) -> u64 {
        let Some(grid) = grid else { return 0 };
        let (here, end) = (self.frame_in_file(), self.span.looped.map_or(self.span.n_frames, |(_, end)| end));
        // Half a frame past a line is still on it.
        let line = (((here - 0.5) / grid).ceil() * grid).clamp(0.0, end as f64);
        ((line - here) * ONE as f64 / self.step as f64).round() as u64
    }
}

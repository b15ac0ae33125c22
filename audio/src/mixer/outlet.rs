//! Fills a device's buffers from the mixer: any length, rate, sample type and number of channels.

use cpal::{FromSample, Sample};
use fearless_simd::dispatch;

use super::{BLOCK, Kernel, MAX_WINDOW, Mixer, SILENCE, Stereo};

pub struct Outlet {
    n_channels: usize,
    kernel: &'static Kernel,
    step: u64,
    fraction: u32,
    /// Mixed, and still at the mix's rate. These never outgrow their capacity.
    mixed: [Vec<f32>; 2],
    ready: Stereo,
    n_given: usize,
}

impl Outlet {
    pub fn new(n_channels: usize, step: u64, kernel: &'static Kernel) -> Self {
        let mut mixed = [(); 2].map(|()| Vec::with_capacity(MAX_WINDOW + BLOCK));
        mixed.iter_mut().for_each(|side| side.resize(kernel.n_before(), 0.0));
        Self { n_channels, kernel, step, fraction: 0, mixed, ready: SILENCE, n_given: BLOCK }
    }

    pub fn fill<T: Sample + FromSample<f32>>(&mut self, mixer: &mut Mixer, buffer: &mut [T]) {
        for frame in buffer.chunks_mut(self.n_channels) {
            if self.n_given == BLOCK {
                self.refill(mixer);
            }
            // The resampler can overshoot what the limiter let through.
            let [left, right] = [0, 1].map(|side| self.ready[side][self.n_given].clamp(-1.0, 0.99997));
            self.n_given += 1;
            match frame {
                [first, second, others @ ..] => {
                    (*first, *second) = (T::from_sample(left), T::from_sample(right));
                    others.fill(T::EQUILIBRIUM);
                }
                only => only.fill(T::from_sample(0.5 * (left + right))),
            }
        }
    }

    fn refill(&mut self, mixer: &mut Mixer) {
        while self.mixed[0].len() < self.kernel.window_len(self.fraction, self.step) {
            mixer.render(&mut self.ready);
            self.mixed.iter_mut().zip(&self.ready).for_each(|(mixed, block)| mixed.extend_from_slice(block));
        }
        let (windows, pace) = (self.mixed.each_ref().map(Vec::as_slice), (self.fraction, self.step));
        dispatch!(mixer.simd, simd => self.kernel.resample(simd, pace, windows, &mut self.ready));
        let position = u64::from(self.fraction) + BLOCK as u64 * self.step;
        self.mixed.iter_mut().for_each(|mixed| _ = mixed.drain(..(position >> 32) as usize));
        (self.fraction, self.n_given) = (position as u32, 0);
    }
}

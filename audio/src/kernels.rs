//! The resampler's kernels: one for each quarter of an octave that a sound is sped up by, made on first use.

use std::sync::OnceLock;

use crate::mixer::{Kernel, MAX_STEP, ONE};

const BANDS_PER_OCTAVE: u32 = 4;
const N_BANDS: usize = (MAX_STEP.ilog2() * BANDS_PER_OCTAVE + 1) as usize;

/// Not for the mixer, because it can allocate and wait.
pub fn kernel_for(step: u64) -> &'static Kernel {
    static KERNELS: [OnceLock<Kernel>; N_BANDS] = [const { OnceLock::new() }; N_BANDS];
    let band = (libm::log2(step as f64 / ONE as f64) * f64::from(BANDS_PER_OCTAVE) - 1e-6).ceil().max(0.0);
    KERNELS[band as usize].get_or_init(|| Kernel::new(libm::exp2(band / f64::from(BANDS_PER_OCTAVE))))
}

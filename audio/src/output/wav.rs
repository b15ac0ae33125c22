//! The mix as a 16-bit stereo WAV file.

use std::fs::File;
use std::io::BufWriter;
use std::path::{Path, PathBuf};

use hound::{SampleFormat, WavSpec, WavWriter};
use sente_kernel::{Result, error};

use crate::RATE_HZ;

/// The format counts its bytes in 32 bits.
const MAX_HOURS: u32 = 6;

pub struct WavFile {
    path: PathBuf,
    /// After a failure nothing more is written.
    writer: Result<WavWriter<BufWriter<File>>>,
}

fn refusal(path: &Path, cause: impl std::fmt::Display) -> sente_kernel::Error {
    error!(System, "cannot write {}: {cause}", path.display())
}

impl WavFile {
    pub fn create(path: &Path) -> Result<Self> {
        path.parent().map_or(Ok(()), std::fs::create_dir_all).map_err(|cause| refusal(path, cause))?;
        let spec = WavSpec { channels: 2, sample_rate: RATE_HZ, bits_per_sample: 16, sample_format: SampleFormat::Int };
        let writer = WavWriter::create(path, spec).map_err(|cause| refusal(path, cause))?;
        Ok(Self { path: path.into(), writer: Ok(writer) })
    }

    pub(crate) fn write(&mut self, [left, right]: [&[f32]; 2]) {
        let Ok(writer) = &mut self.writer else { return };
        if writer.duration() >= MAX_HOURS * 3600 * RATE_HZ {
            self.writer = Err(error!(Limit, "{} holds only the first {MAX_HOURS} hours", self.path.display()));
            return;
        }
        let mut samples = left.iter().zip(right).flat_map(|(left, right)| [left, right]);
        if let Err(cause) = samples.try_for_each(|sample| writer.write_sample((sample * 32768.0).round() as i16)) {
            self.writer = Err(refusal(&self.path, cause));
        }
    }

    pub(crate) fn finish(self) -> Result<()> {
        self.writer?.finalize().map_err(|cause| refusal(&self.path, cause))
    }
}

//! A file of samples of one board size: a header, then records of one length. Samples are read as they are needed.
//!
//! Invariant: a shard only grows. A record that an interrupted run cut short is ignored, and the next one replaces it.

use std::fs::{self, File};
use std::io::{Read, Seek, SeekFrom, Write};
use std::path::{Path, PathBuf};
use std::sync::Mutex;

use anyhow::{Context, Result, ensure};

use crate::sample::Sample;

const HEADER: &[u8; 16] = b"sente-go shard 1";

/// Whole games go to one part or the other.
#[derive(Clone, Copy)]
pub enum Part {
    Training,
    HeldOut,
}

pub struct Shard {
    pub size: u8,
    pub n_samples: usize,
    path: PathBuf,
    file: Mutex<File>,
}

impl Shard {
    pub fn open(dir: &Path, size: u8, part: Part) -> Result<Self> {
        let path = Self::path(dir, size, part);
        File::open(&path).map_err(Into::into).and_then(|file| Self::new(file, &path, size)).with_context(|| name(&path))
    }

    /// Makes the shard if there is none, and keeps other writers out.
    pub fn open_to_append(dir: &Path, size: u8, part: Part) -> Result<Self> {
        let path = Self::path(dir, size, part);
        let open = || {
            fs::create_dir_all(dir)?;
            let mut file = File::options().read(true).write(true).create(true).truncate(false).open(&path)?;
            file.try_lock().context("another run is writing to it")?;
            if file.metadata()?.len() == 0 {
                file.write_all(HEADER)?;
                file.rewind()?;
            }
            Self::new(file, &path, size)
        };
        open().with_context(|| name(&path))
    }

    fn path(dir: &Path, size: u8, part: Part) -> PathBuf {
        dir.join(format!("{size}-{}.shard", ["training", "held-out"][part as usize]))
    }

    fn new(mut file: File, path: &Path, size: u8) -> Result<Self> {
        let mut header = [0; HEADER.len()];
        ensure!(file.read_exact(&mut header).is_ok() && header == *HEADER, "not a shard");
        let n_samples = (file.metadata()?.len() as usize - HEADER.len()) / Sample::n_bytes(size);
        Ok(Self { size, n_samples, path: path.into(), file: Mutex::new(file) })
    }

    fn at<T>(&self, index: usize, access: impl FnOnce(&mut File) -> std::io::Result<T>) -> Result<T> {
        let mut file = self.file.lock().expect("no holder panics");
        let offset = HEADER.len() + index * Sample::n_bytes(self.size);
        file.seek(SeekFrom::Start(offset as u64)).and_then(|_| access(&mut file)).with_context(|| name(&self.path))
    }

    pub fn append(&mut self, records: &[u8]) -> Result<()> {
        self.at(self.n_samples, |file| file.write_all(records))?;
        self.n_samples += records.len() / Sample::n_bytes(self.size);
        Ok(())
    }

    pub fn sample(&self, index: usize) -> Result<Sample> {
        let mut bytes = vec![0; Sample::n_bytes(self.size)];
        self.at(index, |file| file.read_exact(&mut bytes))?;
        Ok(Sample::read(&bytes, self.size))
    }
}

pub fn name(path: &Path) -> String {
    path.display().to_string()
}

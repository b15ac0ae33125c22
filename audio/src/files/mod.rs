//! Sound files, and the cache of them.

mod decode;
mod endings;
mod feeder;

use std::sync::{Arc, OnceLock};

use rustc_hash::FxHashMap;
use sente_assets::Files;
use sente_kernel::{Error, Result, error};
use symphonia::core::errors::Error as Fault;

use self::decode::Decoder;
pub(crate) use self::feeder::Feeder;
use crate::mixer::Planes;

/// Tried in this order for a path that names no file.
pub const EXTENSIONS: [&str; 4] = ["wav", "ogg", "mp3", "flac"];
/// A sound up to this long is decoded when it loads. A longer one is streamed.
const SHORT_S: f64 = 10.0;
const MAX_LENGTH_S: f64 = 4.0 * 3600.0;
const RATES_HZ: std::ops::RangeInclusive<u32> = 1000..=384_000;
const MAX_DECODED_BYTES: u64 = 256 << 20;
const MAX_LOADED_BYTES: usize = 2 << 30;

pub struct Sound {
    pub path: String,
    pub rate_hz: u32,
    pub n_frames: u64,
    /// One or two.
    pub n_planes: usize,
    bytes: Arc<[u8]>,
    decoded: OnceLock<Arc<Planes>>,
    /// It plays, but is not all there.
    damage: Option<Error>,
}

fn refusal(path: &str, bytes: &[u8], fault: &Fault) -> Error {
    let head = &bytes[..bytes.len().min(64)];
    let has = |mark: &[u8]| head.windows(mark.len()).any(|part| part == mark);
    let error = match fault {
        _ if bytes.is_empty() => error!(BadAsset, "the file is empty"),
        _ if has(b"git-lfs") => error!(BadAsset, "this is a Git LFS pointer, not the sound; run `git lfs pull`"),
        _ if has(b"OpusHead") => error!(Unsupported, "this is Opus; encode it as Ogg Vorbis"),
        Fault::Unsupported(why) => error!(Unsupported, "this is not WAV, Ogg Vorbis, FLAC or MP3 that plays ({why})"),
        Fault::IoError(_) => error!(BadAsset, "the file is cut short, or is not WAV, Ogg Vorbis, FLAC or MP3"),
        _ => error!(BadAsset, "the file is damaged ({fault})"),
    };
    error.at(path, 0, 0)
}

impl Sound {
    /// Any thread can call this. The contents decide the format, and `path` is for messages.
    pub fn open(path: &str, mut bytes: Vec<u8>) -> Result<Self> {
        let is_cut_short = endings::mend(&mut bytes);
        let bytes = Arc::from(bytes);
        let decoder = Decoder::open(&bytes).map_err(|fault| refusal(path, &bytes, &fault))?;
        let Decoder { rate_hz, n_planes, .. } = decoder;
        if !RATES_HZ.contains(&rate_hz) {
            return Err(error!(Unsupported, "its rate of {rate_hz} Hz is outside {RATES_HZ:?}").at(path, 0, 0));
        }
        let survey = decoder.survey();
        let (n_frames, length_s) = (survey.n_frames, survey.n_frames as f64 / f64::from(rate_hz));
        if n_frames == 0 {
            let empty = || error!(BadAsset, "there is no sound in the file").at(path, 0, 0);
            return Err(survey.fault.map_or_else(empty, |fault| refusal(path, &bytes, &fault)));
        }
        if length_s > MAX_LENGTH_S {
            return Err(error!(Limit, "it is longer than {} hours", MAX_LENGTH_S / 3600.0).at(path, 0, 0));
        }
        let damaged = |fault| error!(BadAsset, "only its first {length_s:.2} s can be read ({fault})").at(path, 0, 0);
        let damage = survey.fault.or(is_cut_short.then_some(Fault::DecodeError("it is cut short")));
        let damage = damage.map(damaged);
        let sound = Self { path: path.into(), rate_hz, n_frames, n_planes, bytes, decoded: OnceLock::new(), damage };
        if sound.is_short() {
            sound.decoded()?;
        }
        Ok(sound)
    }

    /// Reads the file, or failing that the first that the path and one of [`EXTENSIONS`] name.
    pub fn read(files: &Files, reference: &str) -> Result<Self> {
        let path = files.resolve("", reference)?;
        let completed = EXTENSIONS.iter().map(|extension| format!("{path}.{extension}"));
        let candidates: Vec<_> = std::iter::once(path.clone()).chain(completed).collect();
        if let Some(found) = candidates.iter().find(|candidate| files.exists(candidate)) {
            return Self::open(found, files.read(found)?);
        }
        let mut errors = candidates.iter().filter_map(|candidate| files.read(candidate).err());
        let hint = errors.find(|error| error.message.contains("letter case"));
        hint.map_or_else(|| Self::open(&path, files.read(&path)?), Err)
    }

    pub fn duration_s(&self) -> f64 {
        self.n_frames as f64 / f64::from(self.rate_hz)
    }

    pub(crate) fn is_short(&self) -> bool {
        self.duration_s() <= SHORT_S
    }

    fn decoder(&self) -> Decoder {
        Decoder::open(&self.bytes).expect("these bytes opened before")
    }

    fn decode(&self, first: u64, n_frames: u64) -> Planes {
        let mut planes: Planes = (0..self.n_planes).map(|_| Vec::with_capacity(n_frames as usize)).collect();
        self.decoder().read(first, n_frames as usize, &mut planes);
        planes
    }

    fn n_decoded_bytes(&self) -> u64 {
        self.n_frames * (self.n_planes * size_of::<f32>()) as u64
    }

    pub(crate) fn decoded(&self) -> Result<&Arc<Planes>> {
        if self.n_decoded_bytes() > MAX_DECODED_BYTES {
            return Err(error!(Limit, "{} is too long to play without streaming", self.path));
        }
        Ok(self.decoded.get_or_init(|| Arc::new(self.decode(0, self.n_frames))))
    }

    fn n_bytes(&self) -> usize {
        self.bytes.len() + self.decoded.get().map_or(0, |_| self.n_decoded_bytes() as usize)
    }
}

/// By game path. A failure is remembered too, so a missing sound does not reach the disk again.
#[derive(Default)]
pub struct Sounds {
    by_path: FxHashMap<String, Result<Arc<Sound>>>,
    /// The game path of each other way that one has been written.
    paths: FxHashMap<String, String>,
}

impl Sounds {
    /// This allocates nothing for a sound that loaded.
    pub fn get(&self, reference: &str) -> Option<Result<Arc<Sound>>> {
        self.by_path.get(self.paths.get(reference).map_or(reference, String::as_str)).cloned()
    }

    pub fn path_of(&mut self, files: &Files, reference: &str) -> Result<String> {
        let path = files.resolve("", reference)?;
        self.paths.insert(reference.into(), path.clone());
        Ok(path)
    }

    /// Gives a warning if the file is damaged. What is playing keeps the version that it started with.
    pub fn insert(&mut self, path: &str, sound: Result<Sound>) -> Option<Error> {
        let n_loaded = self.n_bytes();
        let sound = sound.and_then(|sound| match n_loaded + sound.n_bytes() {
            ..=MAX_LOADED_BYTES => Ok(Arc::new(sound)),
            _ => Err(error!(Limit, "{path} would take the loaded sounds past {} GiB", MAX_LOADED_BYTES >> 30)),
        });
        let damage = sound.as_ref().ok().and_then(|sound| sound.damage.clone());
        self.by_path.insert(path.into(), sound);
        damage
    }

    pub fn unload(&mut self, path: &str) {
        self.by_path.remove(path);
    }

    pub fn n_bytes(&self) -> usize {
        self.by_path.values().flatten().map(|sound| sound.n_bytes()).sum()
    }
}

//! Model files, in version 8 of KataGo's binary format: words of text, with arrays of little-endian `f32` after `@BIN@`.
//!
//! Invariant: whatever a file holds, reading it takes bounded time and memory, and gives a checked model or an error.

mod read;
mod write;

use std::fmt;
use std::fs::File;
use std::io::{self, BufRead, BufReader, Read};
use std::path::Path;

use flate2::bufread::MultiGzDecoder;

use super::Model;

const VERSION: usize = 8;
const ARRAY_MARK: &str = "@BIN@";
/// Both on disk and unpacked.
const MAX_BYTES: u64 = 64 << 20;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ModelCode {
    /// The file cannot be opened, read or unpacked.
    Read,
    /// It is not a model, or it is damaged.
    Format,
    /// It is a model of another version, or with other kinds of layers.
    Unsupported,
    Shape,
    Limit,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct ModelError {
    pub code: ModelCode,
    pub message: String,
}

impl ModelError {
    pub(super) fn new(code: ModelCode, message: impl Into<String>) -> Self {
        Self { code, message: message.into() }
    }
}

impl From<io::Error> for ModelError {
    fn from(error: io::Error) -> Self {
        Self::new(ModelCode::Read, error.to_string())
    }
}

impl fmt::Display for ModelError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let code = match self.code {
            ModelCode::Read => "E_MODEL_READ",
            ModelCode::Format => "E_MODEL_FORMAT",
            ModelCode::Unsupported => "E_MODEL_UNSUPPORTED",
            ModelCode::Shape => "E_MODEL_SHAPE",
            ModelCode::Limit => "E_LIMIT",
        };
        write!(f, "{code}: {}", self.message)
    }
}

impl std::error::Error for ModelError {}

impl Model {
    /// The network that ships with the bot. `docs/go-training.md` says how it was made.
    pub fn built_in() -> Self {
        Self::read(&include_bytes!("built-in.bin")[..]).expect("the built-in network is a valid model")
    }

    /// Reads a `.bin` or `.bin.gz` file. An error names the file.
    pub fn load(path: &Path) -> Result<Self, ModelError> {
        let model = File::open(path).map_err(ModelError::from).and_then(Self::read);
        model.map_err(|error| ModelError::new(error.code, format!("{}: {}", path.display(), error.message)))
    }

    /// Reads a model, compressed with gzip or not.
    pub fn read(source: impl Read) -> Result<Self, ModelError> {
        let mut source = BufReader::new(source.take(MAX_BYTES + 1));
        let mut bytes = Vec::new();
        let outcome = if source.fill_buf()?.starts_with(&[0x1f, 0x8b]) {
            MultiGzDecoder::new(&mut source).take(MAX_BYTES + 1).read_to_end(&mut bytes)
        } else {
            source.read_to_end(&mut bytes)
        };
        if bytes.len() as u64 > MAX_BYTES || source.get_ref().limit() == 0 {
            return Err(ModelError::new(ModelCode::Limit, format!("a model is at most {} MiB", MAX_BYTES >> 20)));
        }
        outcome?;
        let model = read::model(&bytes)?;
        model.check()?;
        Ok(model)
    }
}

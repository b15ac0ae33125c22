//! Hands screened files to the `tiled` crate, and keeps track of where it is reading, since its errors do not say.

use std::cell::RefCell;
use std::io::{self, Read};
use std::path::Path;
use std::rc::Rc;

use sente_kernel::{Error, Result, error};

use super::screen::Survey;
use crate::files::line_and_column;
use crate::{Files, MAX_FILE_BYTES};

/// A map opens a template, which opens a tileset, whose shapes may use templates: real chains end there.
const MAX_OPEN_FILES: usize = 8;
const MAX_FILES: usize = 10_000;

pub struct Source {
    pub path: String,
    pub text: String,
}

/// A place in a file, whose line is only counted for an error.
#[derive(Clone)]
pub struct Mark {
    pub source: Rc<Source>,
    pub offset: usize,
}

impl Mark {
    /// An error that has a place keeps it.
    pub fn place(&self, error: Error) -> Error {
        if error.place.is_some() {
            return error;
        }
        let (line, column) = line_and_column(&self.source.text, self.offset);
        error.at(&self.source.path, line, column)
    }
}

#[derive(Default)]
struct Progress {
    n_open: usize,
    last_tag: Option<Mark>,
}

/// Gives out one tag at a time, so the parser can never be further on than the tag that it fails at.
struct Feed {
    source: Rc<Source>,
    screened: Vec<u8>,
    offset: usize,
    progress: Rc<RefCell<Progress>>,
}

impl Read for Feed {
    fn read(&mut self, into: &mut [u8]) -> io::Result<usize> {
        let rest = &self.screened[self.offset..];
        let rest = &rest[..rest.len().min(into.len())];
        let piece = rest.split_inclusive(|&byte| byte == b'>').next().unwrap_or_default();
        if let Some(start) = piece.iter().position(|&byte| byte == b'<') {
            self.progress.borrow_mut().last_tag =
                Some(Mark { source: self.source.clone(), offset: self.offset + start });
        }
        into[..piece.len()].copy_from_slice(piece);
        self.offset += piece.len();
        Ok(piece.len())
    }
}

impl Drop for Feed {
    fn drop(&mut self) {
        self.progress.borrow_mut().n_open -= 1;
    }
}

struct Reader<'a> {
    files: &'a Files,
    survey: &'a mut Survey,
    progress: Rc<RefCell<Progress>>,
    n_files: usize,
    n_bytes: u64,
}

impl tiled::ResourceReader for Reader<'_> {
    type Resource = Feed;
    type Error = Error;

    fn read_from(&mut self, path: &Path) -> Result<Feed> {
        let path = self.files.resolve("", &path.to_string_lossy())?;
        if self.progress.borrow().n_open == MAX_OPEN_FILES {
            return Err(error!(Cycle, "{path} refers to itself, through templates or tilesets"));
        }
        // The XML reader would skip a second byte order mark without counting it, and shift every offset.
        let text = self.files.read_text(&path)?.trim_start_matches('\u{feff}').to_owned();
        let source = Rc::new(Source { path, text });
        self.n_files += 1;
        self.n_bytes += source.text.len() as u64;
        if self.n_files > MAX_FILES || self.n_bytes > MAX_FILE_BYTES {
            return Err(error!(Limit, "a map reads at most {MAX_FILES} files and {} MiB", MAX_FILE_BYTES >> 20));
        }
        let screened = self.survey.screen(self.files, &source)?;
        self.progress.borrow_mut().n_open += 1;
        Ok(Feed { source, screened, offset: 0, progress: self.progress.clone() })
    }
}

/// The map without its cells, and what the screening found.
pub fn parse(files: &Files, path: &str) -> Result<(tiled::Map, Survey)> {
    let (mut survey, progress) = (Survey::default(), Rc::<RefCell<Progress>>::default());
    let reader = Reader { files, survey: &mut survey, progress: progress.clone(), n_files: 0, n_bytes: 0 };
    let parsed = tiled::Loader::with_reader(reader).load_tmx_map(path);
    let map = parsed.map_err(|cause| {
        let error = match cause {
            tiled::Error::ResourceLoadingError { err, .. } => *err.downcast::<Error>().expect("the reader's own error"),
            cause => error!(BadAsset, "this is not what Tiled writes: {cause}"),
        };
        match &progress.borrow().last_tag {
            Some(mark) => mark.place(error),
            None => error,
        }
    })?;
    Ok((map, survey))
}

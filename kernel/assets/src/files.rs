//! The one way to read from the disk.
//!
//! Invariant: whatever is read is a regular file whose real path, after every symbolic link, lies inside a root.
//!
//! A *game path* is `/`-separated and relative to the game's folder. It is tried in that folder, then in the second
//! root, if there is one.

use std::fs;
use std::io::{ErrorKind, Read};
use std::path::{Component, Path, PathBuf};
use std::sync::{Arc, Mutex};

use sente_kernel::{Error, Result, error};
use serde::de::DeserializeOwned;

use crate::paths;
use crate::watch::{Reading, Stamp, locked};

pub const MAX_FILE_BYTES: u64 = 256 << 20;

#[derive(Clone, Debug)]
struct Root {
    real: PathBuf,
    /// As the user spelled it, perhaps through a link.
    given: PathBuf,
}

impl Root {
    fn open(folder: &Path) -> Result<Self> {
        let refuse = |cause: &dyn std::fmt::Display| error!(BadPath, "cannot open {}: {cause}", folder.display());
        let real = folder.canonicalize().map_err(|cause| refuse(&cause))?;
        if !real.is_dir() {
            return Err(refuse(&"it is not a folder"));
        }
        Ok(Self { real, given: std::path::absolute(folder).map_err(|cause| refuse(&cause))? })
    }

    fn strip<'a>(&self, path: &'a Path) -> Option<&'a Path> {
        path.strip_prefix(&self.real).or(path.strip_prefix(&self.given)).ok()
    }

    /// A game path has `..` only at its start, where it applies to a real path, so no link can bend it.
    fn join(&self, path: &str) -> PathBuf {
        let mut joined = self.real.clone();
        for component in Path::new(path).components() {
            if component == Component::ParentDir {
                joined.pop();
            } else {
                joined.push(component);
            }
        }
        joined
    }
}

#[derive(Clone, Debug)]
pub struct Files {
    /// The game's folder first.
    roots: Vec<Root>,
    /// What was read and nobody has yet taken note of. Clones share it.
    journal: Arc<Mutex<Vec<Reading>>>,
}

impl Files {
    pub fn new(game_dir: &Path, second_root: Option<&Path>) -> Result<Self> {
        let roots = std::iter::once(game_dir).chain(second_root).map(Root::open).collect::<Result<_>>()?;
        Ok(Self { roots, journal: Arc::default() })
    }

    /// The same folders with an empty journal, for another thread or another run.
    pub fn fork(&self) -> Self {
        Self { roots: self.roots.clone(), journal: Arc::default() }
    }

    /// A mark for [`take_readings`](Self::take_readings).
    pub fn n_readings(&self) -> usize {
        locked(&self.journal).len()
    }

    /// What was read since a mark, whether it was there or not.
    pub fn take_readings(&self, mark: usize) -> Vec<Reading> {
        let mut journal = locked(&self.journal);
        let mark = mark.min(journal.len());
        journal.drain(mark..).collect()
    }

    pub fn add_readings(&self, readings: impl IntoIterator<Item = Reading>) {
        locked(&self.journal).extend(readings);
    }

    pub(crate) fn note(&self, path: &str, is_picture: bool) {
        if let Ok(path) = self.resolve("", path) {
            self.add_readings([Reading { stamp: self.stamp(&path), path, is_picture }]);
        }
    }

    /// Of a game path.
    pub fn stamp(&self, path: &str) -> Stamp {
        let metadata = self.candidates(path).find_map(|candidate| candidate.metadata().ok())?;
        Some((metadata.len(), metadata.modified().ok()))
    }

    /// The real path of the game's folder.
    pub fn game_dir(&self) -> &Path {
        &self.roots[0].real
    }

    /// The game path of a reference in `from_file`, which is itself a game path, or `""` for a path from script.
    /// The file need not exist.
    pub fn resolve(&self, from_file: &str, reference: &str) -> Result<String> {
        if reference.is_empty() || reference.contains('\0') {
            return Err(error!(BadPath, "{reference:?} is not a path"));
        }
        let mut path = paths::join(from_file, reference);
        if let Some(inside) = self.roots[0].strip(Path::new(&path)) {
            return Ok(inside.to_string_lossy().replace('\\', "/"));
        }
        if paths::is_rooted(&path) {
            let in_game = path.trim_start_matches('/');
            // A disk path into the second root stays absolute, or a namesake in the game's folder would hide it.
            if self.holds(Path::new(&path)) && (paths::has_drive(&path) || !self.roots[0].join(in_game).exists()) {
                return Ok(path);
            }
            path = in_game.to_owned();
        }
        if paths::has_drive(&path) || self.candidates(&path).next().is_none() {
            return Err(outside(reference, "is"));
        }
        Ok(path)
    }

    /// Whether [`read`](Self::read) would find a file.
    pub fn exists(&self, path: &str) -> bool {
        self.locate(path).is_ok()
    }

    /// The names in a folder, from every root and in no order. None if no root has the folder. `""` is the game's own.
    pub fn list(&self, path: &str) -> Option<Vec<String>> {
        let path = self.resolve("", if path.is_empty() { "." } else { path }).ok()?;
        let folders = self.candidates(&path).filter_map(|folder| folder.canonicalize().ok());
        let listings = folders.filter(|real| self.holds(real)).filter_map(|real| fs::read_dir(real).ok());
        let mut listings = listings.peekable();
        listings.peek()?;
        Some(listings.flatten().filter_map(|entry| entry.ok()?.file_name().into_string().ok()).collect())
    }

    pub(crate) fn open(&self, path: &str) -> Result<fs::File> {
        fs::File::open(self.locate(path)?).map_err(|cause| error!(System, "cannot read {path}: {cause}"))
    }

    pub fn read(&self, path: &str) -> Result<Vec<u8>> {
        self.read_noting(path, false)
    }

    pub(crate) fn read_noting(&self, path: &str, is_picture: bool) -> Result<Vec<u8>> {
        self.note(path, is_picture);
        let refuse = |cause| error!(System, "cannot read {path}: {cause}");
        let file = self.open(path)?;
        let n_bytes = file.metadata().map_err(refuse)?.len();
        if n_bytes > MAX_FILE_BYTES {
            return Err(error!(Limit, "{path} is larger than the limit of {} MiB", MAX_FILE_BYTES >> 20));
        }
        let mut bytes = Vec::with_capacity(n_bytes as usize);
        file.take(n_bytes).read_to_end(&mut bytes).map_err(refuse)?;
        Ok(bytes)
    }

    /// UTF-8, or UTF-16 that starts with a byte order mark.
    pub fn read_text(&self, path: &str) -> Result<String> {
        let bytes = self.read(path)?;
        let (text, encoding, is_malformed) = encoding_rs::UTF_8.decode(&bytes);
        if is_malformed {
            let (line, column) = line_and_column(&text, text.find(char::REPLACEMENT_CHARACTER).unwrap_or(0));
            let error = error!(BadAsset, "this text is not valid {}; save the file as UTF-8", encoding.name());
            return Err(error.at(path, line, column));
        }
        Ok(text.into_owned())
    }

    pub fn read_json<T: DeserializeOwned>(&self, path: &str) -> Result<T> {
        crate::formats::parse_json(path, &self.read_text(path)?)
    }

    fn holds(&self, path: &Path) -> bool {
        self.roots.iter().any(|root| root.strip(path).is_some())
    }

    fn candidates(&self, path: &str) -> impl Iterator<Item = PathBuf> {
        self.roots.iter().map(move |root| root.join(path)).filter(|candidate| self.holds(candidate))
    }

    /// The real path of a regular file inside a root.
    fn locate(&self, reference: &str) -> Result<PathBuf> {
        let path = self.resolve("", reference)?;
        for candidate in self.candidates(&path) {
            return match candidate.canonicalize() {
                Ok(real) if !self.holds(&real) => Err(outside(&path, "is a link to a place")),
                Ok(real) if real.is_file() => Ok(real),
                Ok(_) => Err(error!(BadPath, "{reference} is a folder or a device, not a file")),
                Err(cause) if matches!(cause.kind(), ErrorKind::NotFound | ErrorKind::NotADirectory) => continue,
                Err(cause) => Err(error!(BadPath, "cannot open {path}: {cause}")),
            };
        }
        Err(match self.other_case(&path) {
            Some(other) => error!(MissingAsset, "there is no {path}, but there is {other}: letter case matters"),
            None => error!(MissingAsset, "there is no {path} in {}", self.game_dir().display()),
        })
    }

    /// How the disk spells a path whose case is wrong. On a disk that ignores case, this is the one way to notice.
    pub fn other_case(&self, path: &str) -> Option<String> {
        self.roots.iter().find_map(|root| self.in_other_case(root, path))
    }

    fn in_other_case(&self, root: &Root, path: &str) -> Option<String> {
        let mut spelled = Vec::new();
        for name in path.split('/') {
            let folder = root.join(&spelled.join("/")).canonicalize().ok().filter(|folder| self.holds(folder))?;
            let lowercase = name.to_lowercase();
            let names = fs::read_dir(folder).ok()?.filter_map(|entry| entry.ok()?.file_name().into_string().ok());
            spelled.push(
                names
                    .chain(["..".to_owned()])
                    .filter(|other| other.to_lowercase() == lowercase)
                    .min_by_key(|other| (other != name, other.clone()))?,
            );
        }
        Some(spelled.join("/")).filter(|spelled| spelled != path)
    }
}

fn outside(path: &str, is: &str) -> Error {
    error!(
        BadPath,
        "{path} {is} outside the game's folder; copy it in, or start the game with `sente --game DIR` from a folder \
         that holds both"
    )
}

/// Of a byte offset, both from 1. A line ends with `\n`.
pub(crate) fn line_and_column(text: &str, offset: usize) -> (u32, u32) {
    let before = &text[..text.floor_char_boundary(offset)];
    let line_start = before.rfind('\n').map_or(0, |end| end + 1);
    (before.matches('\n').count() as u32 + 1, before[line_start..].chars().count() as u32 + 1)
}

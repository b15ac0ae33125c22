//! The one folder that a game may write to.
//!
//! Invariants: nothing outside it is touched, since no path may climb or pass through a link; and a file in it is
//! always the whole of what one write gave, whenever the process or the disk fails.

mod names;

use std::fs;
use std::io::{self, ErrorKind, Write};
use std::path::{Path, PathBuf};
use std::time::Duration;

use atomic_write_file::AtomicWriteFile;
use etcetera::BaseStrategy;
use sente_kernel::{Result, error};

pub use self::names::unportable;
use crate::Files;

const MAX_FILE_BYTES: u64 = 64 << 20;
const MAX_TOTAL_BYTES: u64 = 1 << 30;
const MAX_ENTRIES: u64 = 10_000;
/// A younger temporary file may be another copy of the game's, still being written.
const ABANDONED_AFTER: Duration = Duration::from_secs(60);

#[derive(Clone, Copy, Default)]
struct Usage {
    n_bytes: u64,
    n_entries: u64,
}

#[derive(Clone)]
pub struct DataFolder {
    /// Made by the first write. None if the user has no home.
    root: Option<PathBuf>,
    /// Counted at the first write, and kept up from then on.
    usage: Option<Usage>,
}

/// Adds up a folder, and deletes what killed writes left in it.
fn survey(folder: &Path, usage: &mut Usage) {
    for entry in fs::read_dir(folder).into_iter().flatten().flatten() {
        let Ok(metadata) = entry.metadata() else { continue };
        let age = metadata.modified().ok().and_then(|time| time.elapsed().ok()).unwrap_or_default();
        let is_abandoned = age > ABANDONED_AFTER && entry.file_name().to_str().is_some_and(names::is_temporary);
        if is_abandoned && fs::remove_file(entry.path()).is_ok() {
            continue;
        }
        usage.n_entries += 1;
        match metadata.is_dir() {
            true => survey(&entry.path(), usage),
            false => usage.n_bytes += metadata.len(),
        }
    }
}

impl DataFolder {
    pub fn at(root: &Path) -> Self {
        Self { root: std::path::absolute(root).ok(), usage: None }
    }

    /// Among the user's data. A game with no id is known by the real path of its folder.
    pub fn of_game(id: Option<&str>, game_dir: &Path) -> Self {
        let (kind, name) = match id {
            Some(id) => ("games", names::folder_name(id, id.as_bytes())),
            None => {
                let label = game_dir.file_name().unwrap_or_default().to_string_lossy();
                ("unnamed", names::folder_name(&label, game_dir.as_os_str().as_encoded_bytes()))
            }
        };
        let home = etcetera::base_strategy::choose_native_strategy().ok();
        Self { root: home.map(|home| home.data_dir().join("sente").join(kind).join(name)), usage: None }
    }

    pub fn root(&self) -> Result<&Path> {
        self.root.as_deref().ok_or_else(|| error!(System, "this user has no home folder to keep data in; pass --data"))
    }

    /// A full path into this folder as a relative one. Any other path stays as it is.
    pub fn relative<'a>(&self, path: &'a str) -> &'a str {
        let inside = self.root.as_ref().and_then(|root| Path::new(path).strip_prefix(root).ok()?.to_str());
        inside.unwrap_or(path)
    }

    /// The plain form of a path, and where that is on the disk.
    pub fn locate(&self, path: &str) -> Result<(String, PathBuf)> {
        let plain = names::checked(self.relative(path))?;
        let mut place = self.root()?.to_owned();
        for name in plain.split('/').filter(|name| !name.is_empty()) {
            place.push(name);
            if place.is_symlink() {
                return Err(error!(BadPath, "cannot use {plain}: {name} is a link, and the data folder follows none"));
            }
        }
        Ok((plain, place))
    }

    /// The same, for anything but the folder itself.
    fn locate_entry(&self, path: &str) -> Result<(String, PathBuf)> {
        let located = self.locate(path)?;
        if located.0.is_empty() { Err(error!(BadPath, "{path:?} names no file")) } else { Ok(located) }
    }

    /// A reader of this folder, if it holds something at `path`, with the path's plain form.
    pub fn holding(&self, path: &str) -> Option<(Files, String)> {
        let plain = names::checked(self.relative(path)).ok()?;
        self.root.as_ref()?.join(&plain).symlink_metadata().ok()?;
        Some((Files::new(self.root.as_ref()?, None).ok()?, plain))
    }

    /// The names in a folder, in no order.
    pub fn list(&self, path: &str) -> Vec<String> {
        let entries = self.locate(path).ok().and_then(|(_, place)| fs::read_dir(place).ok()).into_iter().flatten();
        let names = entries.filter_map(|entry| entry.ok()?.file_name().into_string().ok());
        names.filter(|name| !names::is_temporary(name)).collect()
    }

    /// Makes the folders on the way. When it returns, the bytes are on the disk; if it fails, the old file still is.
    pub fn write(&mut self, path: &str, bytes: &[u8]) -> Result<()> {
        let (plain, place) = self.locate_entry(path)?;
        let refuse = |cause: io::Error| error!(System, "cannot write {}: {cause}", place.display());
        let old = place.symlink_metadata().ok();
        if old.as_ref().is_some_and(|old| !old.is_file()) {
            return Err(error!(BadPath, "cannot write {plain}: it is a folder or a device"));
        }
        // A rename would replace it without asking.
        if old.as_ref().is_some_and(|old| old.permissions().readonly()) {
            return Err(refuse(io::Error::other("the file is read-only")));
        }
        if bytes.len() as u64 > MAX_FILE_BYTES {
            return Err(error!(Limit, "cannot write {plain}: a file holds at most {} MiB", MAX_FILE_BYTES >> 20));
        }
        let n_new_entries = place.ancestors().take_while(|place| !place.exists()).count() as u64;
        let usage = self.make_room(old.map_or(0, |old| old.len()), bytes.len() as u64, n_new_entries)?;
        let write = || {
            place.parent().map_or(Ok(()), fs::create_dir_all)?;
            let mut file = AtomicWriteFile::open(&place)?;
            file.write_all(bytes)?;
            file.commit()
        };
        write().map_err(refuse)?;
        self.usage = Some(usage);
        Ok(())
    }

    /// The usage after a write, if that is within the limits. A write that takes no more room always is.
    fn make_room(&mut self, n_old_bytes: u64, n_new_bytes: u64, n_new_entries: u64) -> Result<Usage> {
        let after = |before: Usage| {
            let n_bytes = before.n_bytes.saturating_sub(n_old_bytes) + n_new_bytes;
            let n_entries = before.n_entries + n_new_entries;
            let fits = (n_new_bytes <= n_old_bytes || n_bytes <= MAX_TOTAL_BYTES)
                && (n_new_entries == 0 || n_entries <= MAX_ENTRIES);
            fits.then_some(Usage { n_bytes, n_entries })
        };
        if let Some(usage) = self.usage.and_then(after) {
            return Ok(usage);
        }
        // Removals are not counted as they happen, and the player may have made some too.
        let mut counted = Usage::default();
        survey(self.root()?, &mut counted);
        self.usage = Some(counted);
        let gib = MAX_TOTAL_BYTES >> 30;
        after(counted).ok_or_else(|| error!(Limit, "the data folder holds at most {gib} GiB and {MAX_ENTRIES} files"))
    }

    /// Removes a file or an empty folder, and gives whether there was one.
    pub fn remove(&self, path: &str) -> Result<bool> {
        let (_, place) = self.locate_entry(path)?;
        match if place.is_dir() { fs::remove_dir(&place) } else { fs::remove_file(&place) } {
            Ok(()) => Ok(true),
            Err(cause) if matches!(cause.kind(), ErrorKind::NotFound | ErrorKind::NotADirectory) => Ok(false),
            Err(cause) => Err(error!(System, "cannot remove {}: {cause}", place.display())),
        }
    }

    /// Renames a file to the first free one of `NAME.damaged`, `NAME.damaged-2`…, and gives that path.
    pub fn set_aside(&self, path: &str) -> Result<Option<PathBuf>> {
        let (_, place) = self.locate_entry(path)?;
        if !place.is_file() {
            return Ok(None);
        }
        let aside = (1..=MAX_ENTRIES)
            .map(|n| place.with_added_extension(if n == 1 { "damaged".into() } else { format!("damaged-{n}") }))
            .find(|aside| aside.symlink_metadata().is_err());
        let renamed = aside.ok_or(ErrorKind::AlreadyExists.into()).and_then(|to| fs::rename(&place, &to).map(|()| to));
        renamed.map(Some).map_err(|cause| error!(System, "cannot set {} aside: {cause}", place.display()))
    }
}

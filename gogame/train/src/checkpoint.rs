//! The optimiser's whole state in one file, and the export of a model.
//!
//! Invariant: a file is replaced in one step, so a run that is cut short leaves the last whole one.

use std::fs;
use std::io::{ErrorKind, Write};
use std::path::Path;

use anyhow::{Context, Result, ensure};
use sente_go_bot::net::Model;

use crate::learn::{Optimiser, n_weights};
use crate::shard::name;

const HEADER: &[u8] = b"sente-go checkpoint 1\n";

/// The header, the count of steps, then four model files of one length.
pub fn save(state: &Optimiser, path: &Path) -> Result<()> {
    let models = [&state.model, &state.average, &state.momentum, &state.squares].map(Model::to_bytes);
    replace(path, &[HEADER, &(state.n_steps as u64).to_le_bytes(), &models.concat()].concat())
}

/// `None` if there is no such file.
pub fn load(path: &Path) -> Result<Option<Optimiser>> {
    match fs::read(path) {
        Err(error) if error.kind() == ErrorKind::NotFound => Ok(None),
        bytes => bytes.map_err(Into::into).and_then(|bytes| parse(&bytes)).map(Some).with_context(|| name(path)),
    }
}

fn parse(bytes: &[u8]) -> Result<Optimiser> {
    let (n_steps, models) =
        bytes.strip_prefix(HEADER).and_then(<[u8]>::split_first_chunk).context("not a checkpoint")?;
    ensure!(models.len().is_multiple_of(4), "the checkpoint is cut short");
    let read = |index: usize| Model::read(&models[index * models.len() / 4..][..models.len() / 4]);
    let [model, average, momentum, squares] = [read(0)?, read(1)?, read(2)?, read(3)?];
    let has_one_shape = [&average, &momentum, &squares].iter().all(|other| n_weights(other) == n_weights(&model));
    ensure!(has_one_shape, "the checkpoint's parts differ in shape");
    Ok(Optimiser { model, average, momentum, squares, n_steps: u64::from_le_bytes(*n_steps) as usize })
}

pub fn replace(path: &Path, bytes: &[u8]) -> Result<()> {
    let write = || {
        let (temporary, dir) = (path.with_added_extension("new"), path.parent().context("not a file")?);
        fs::create_dir_all(dir)?;
        let mut file = fs::File::create(&temporary)?;
        file.write_all(bytes)?;
        file.sync_all()?;
        anyhow::Ok(fs::rename(temporary, path)?)
    };
    write().with_context(|| name(path))
}

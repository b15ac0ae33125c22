//! Draws batches from the shards, and measures a model on the held-out ones.
//!
//! Invariant: a step's batch depends only on the seed, the step's number and the shards.

use std::path::Path;

use anyhow::{Result, ensure};
use sente_go_bot::net::{Model, Symmetry};
use sente_go_rules::Rng;
use sente_jobs::Jobs;

use crate::learn::{self, Figures};
use crate::sample::Sample;
use crate::shard::{Part, Shard, name};

/// A *slice* is one worker's share of a batch: boards of one size, with about this many points together.
const SLICE_POINTS: usize = 1200;
const MAX_MEASURED: usize = 2000;

fn slice_length(size: u8) -> usize {
    (SLICE_POINTS / usize::from(size).pow(2)).min(64)
}

/// The shard of each slice.
pub struct Batches(Vec<Shard>);

impl Batches {
    pub fn open(dir: &Path, sizes: &[u8]) -> Result<Self> {
        let open = |&size: &u8| {
            let shard = Shard::open(dir, size, Part::Training)?;
            ensure!(shard.n_samples > 0, "{}: no {size}x{size} positions to train on", name(dir));
            Ok(shard)
        };
        sizes.iter().map(open).collect::<Result<_>>().map(Self)
    }

    /// The mean gradient over one batch, in which each board is turned at random.
    pub fn gradient(&self, model: &Model, mut seeds: Rng, jobs: &Jobs) -> Result<(Model, Figures)> {
        let mut slices: Vec<_> = self.0.iter().map(|_| (Rng::new(seeds.next_u32()), None)).collect();
        jobs.for_chunks(&mut slices, 1, |index, slices| {
            let (shard, (rng, result)) = (&self.0[index], &mut slices[0]);
            let samples =
                (0..slice_length(shard.size)).map(|_| turned(shard, rng.below(shard.n_samples), rng.below(8)));
            *result = Some(samples.collect::<Result<Vec<_>>>().map(|samples| learn::gradient(model, &samples)));
        });
        let mut slices: Vec<_> = slices.into_iter().filter_map(|(_, result)| result).collect::<Result<_>>()?;
        let figures: Figures = slices.iter().map(|(_, figures)| *figures).sum();
        let (mut mean, share) = (learn::zeros_like(model), figures.n_samples.recip() as f32);
        slices.iter_mut().for_each(|(gradient, _)| learn::blend(&mut mean, 1.0, gradient, share));
        Ok((mean, figures))
    }
}

fn turned(shard: &Shard, index: usize, symmetry: usize) -> Result<Sample> {
    let mut sample = shard.sample(index)?;
    sample.features.symmetry = Symmetry(symmetry as u8);
    Ok(sample)
}

/// On positions spread evenly through the shard.
pub fn measure(model: &Model, shard: &Shard, jobs: &Jobs) -> Result<Figures> {
    let (n_measured, length) = (shard.n_samples.min(MAX_MEASURED), slice_length(shard.size));
    let samples = (0..n_measured).map(|index| turned(shard, index * shard.n_samples / n_measured, index % 8));
    let samples: Vec<_> = samples.collect::<Result<_>>()?;
    let mut slices: Vec<_> = samples.chunks(length).map(|slice| (slice, Figures::default())).collect();
    jobs.for_chunks(&mut slices, 1, |_, slices| slices[0].1 = learn::measure(model, slices[0].0));
    Ok(slices.into_iter().map(|(_, figures)| figures).sum())
}

//! The options that choose an opponent, which `gtp` and `bench` share.

use std::path::PathBuf;
use std::thread;

use anyhow::{Result, bail};
use sente_go_bot::net::NetEngine;
use sente_go_bot::{Engine, Uct};
use sente_jobs::MAX_WORKERS;

#[derive(Clone, Copy, PartialEq, Eq, clap::ValueEnum)]
enum Search {
    /// Tree search guided by a network
    Net,
    /// Tree search over light playouts
    Uct,
}

#[derive(clap::Args)]
pub struct SearchArgs {
    /// Threads that search [default: one a core]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u16).range(1..=MAX_WORKERS as i64))]
    workers: Option<u16>,
    /// A KataGo network, such as b6c96 or b10c128, in place of the built-in one
    #[arg(long, value_name = "FILE")]
    model: Option<PathBuf>,
    #[arg(long, default_value = "net")]
    search: Search,
}

impl SearchArgs {
    pub fn n_workers(&self) -> usize {
        self.workers.map_or_else(|| thread::available_parallelism().map_or(1, usize::from), usize::from)
    }

    pub fn has_model_file(&self) -> bool {
        self.model.is_some()
    }

    pub fn engine(&self) -> Result<Box<dyn Engine>> {
        Ok(match (self.search, &self.model) {
            (Search::Net, None) => Box::new(NetEngine::built_in()),
            (Search::Net, Some(path)) => Box::new(NetEngine::load(path)?),
            (Search::Uct, None) => Box::new(Uct),
            (Search::Uct, Some(_)) => bail!("--search uct uses no model; leave out one of the two"),
        })
    }
}

//! Interned names, so that tags, classes and events compare as numbers.

use std::sync::Arc;

use rustc_hash::FxHashMap;
use serde::{Deserialize, Serialize};

use crate::limits::MAX_NAMES;
use crate::{Result, error};

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Symbol(pub u32);

impl Symbol {
    pub fn index(self) -> usize {
        self.0 as usize
    }
}

#[derive(Clone, Default, Serialize, Deserialize)]
#[serde(from = "Vec<Arc<str>>", into = "Vec<Arc<str>>")]
pub struct Symbols {
    names: Vec<Arc<str>>,
    by_name: FxHashMap<Arc<str>, Symbol>,
}

impl Symbols {
    pub fn intern(&mut self, name: &str) -> Result<Symbol> {
        if let Some(symbol) = self.find(name) {
            return Ok(symbol);
        }
        if self.names.len() == MAX_NAMES {
            return Err(error!(Limit, "more than {MAX_NAMES} different names"));
        }
        let (symbol, name) = (Symbol(self.names.len() as u32), Arc::<str>::from(name));
        self.names.push(name.clone());
        self.by_name.insert(name, symbol);
        Ok(symbol)
    }

    /// Reading never interns, so a query leaves the state as it was.
    #[inline]
    pub fn find(&self, name: &str) -> Option<Symbol> {
        self.by_name.get(name).copied()
    }

    #[inline]
    pub fn name(&self, symbol: Symbol) -> &str {
        &self.names[symbol.index()]
    }
}

impl From<Vec<Arc<str>>> for Symbols {
    fn from(names: Vec<Arc<str>>) -> Self {
        Self { by_name: names.iter().cloned().zip((0..).map(Symbol)).collect(), names }
    }
}

impl From<Symbols> for Vec<Arc<str>> {
    fn from(symbols: Symbols) -> Self {
        symbols.names
    }
}

//! The variables of every model, and what names mean at one place in a document.

use std::rc::Rc;

use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use crate::{Data, Name};

pub(crate) struct Variable {
    pub model: Name,
    pub name: Name,
    /// None until the game sets it.
    pub value: Option<Data>,
    /// That of all models when it last changed.
    pub revision: u64,
}

#[derive(Default)]
pub(crate) struct Models {
    indexes: FxHashMap<Name, FxHashMap<Name, usize>>,
    pub variables: Vec<Variable>,
    pub revision: u64,
}

impl Models {
    pub fn find(&self, model: &str, name: &str) -> Option<usize> {
        self.indexes.get(model)?.get(name).copied()
    }

    pub fn find_or_add(&mut self, model: &str, name: &str) -> usize {
        self.find(model, name).unwrap_or_else(|| {
            self.indexes.entry(model.into()).or_default().insert(name.into(), self.variables.len());
            self.variables.push(Variable { model: model.into(), name: name.into(), value: None, revision: 0 });
            self.variables.len() - 1
        })
    }

    pub fn read(&self, address: &Address) -> Data {
        let top = self.variables[address.variable].value.clone().unwrap_or_default();
        address.keys.iter().fold(top, |value, key| value.child(key))
    }

    /// Whether that changed it.
    pub fn write(&mut self, address: &Address, value: Data) -> bool {
        let variable = &mut self.variables[address.variable];
        let was_set = variable.value.is_some();
        let slot =
            address.keys.iter().try_fold(variable.value.get_or_insert_default(), |value, key| value.child_mut(key));
        let Some(slot) = slot.filter(|slot| **slot != value || !was_set) else { return false };
        self.revision += 1;
        (*slot, variable.revision) = (value, self.revision);
        true
    }
}

#[derive(Clone)]
pub(crate) struct Address {
    pub variable: usize,
    pub keys: SmallVec<[Data; 1]>,
}

pub(crate) enum Meaning {
    Address(Address),
    /// A loop's index.
    Constant(Data),
}

pub(crate) struct Scope {
    pub model: Name,
    pub names: SmallVec<[(Name, Meaning); 2]>,
    pub outer: Option<Rc<Scope>>,
}

impl Scope {
    pub fn meaning(&self, name: &str) -> Option<&Meaning> {
        let mut names =
            std::iter::successors(Some(self), |scope| scope.outer.as_deref()).flat_map(|scope| &scope.names);
        names.find(|known| known.0 == name).map(|known| &known.1)
    }

    pub fn with(self: &Rc<Self>, names: impl IntoIterator<Item = (Name, Meaning)>) -> Rc<Self> {
        Rc::new(Self { model: self.model.clone(), names: names.into_iter().collect(), outer: Some(self.clone()) })
    }
}

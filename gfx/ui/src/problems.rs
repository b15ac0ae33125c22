//! What is wrong with a document. The rest of it goes on working, and each problem is told once.

use std::cell::RefCell;

use rustc_hash::FxHashSet;

use crate::Name;

/// A document that has this many is not told of more.
const MAX_PROBLEMS: usize = 1000;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Fault {
    /// Markup, a selector, a value or an expression cannot be read.
    Syntax,
    /// A property, function or rule that this implementation lacks.
    Unsupported,
    /// A file cannot be read.
    File,
    /// A sprite, font, template or variable is not there.
    Missing,
    Limit,
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Place {
    pub file: Name,
    /// From 1. It is 0 where no one line is at fault.
    pub line: u32,
}

impl Place {
    pub(crate) fn problem(&self, fault: Fault, message: impl Into<String>) -> Problem {
        Problem { fault, place: self.clone(), message: message.into() }
    }

    /// A path in this file, from the game's root. One that starts with `/` or `@` stands alone.
    pub(crate) fn resolve(&self, path: &str) -> Name {
        let path = path.replace('\\', "/");
        let is_rooted = path.starts_with('/');
        let folder = self.file.rsplit_once('/').filter(|_| !path.starts_with(['/', '@'])).map_or("", |split| split.0);
        let mut names = Vec::new();
        for name in folder.split('/').chain(path.split('/')) {
            match name {
                "" | "." => {}
                ".." if names.last().is_some_and(|last| *last != "..") => names.truncate(names.len() - 1),
                ".." if is_rooted => {}
                name => names.push(name),
            }
        }
        names.join("/").into()
    }
}

#[derive(Clone, Debug, PartialEq)]
pub struct Problem {
    pub fault: Fault,
    pub place: Place,
    pub message: String,
}

#[derive(Default)]
pub(crate) struct Problems {
    told: RefCell<FxHashSet<(Name, String)>>,
    new: RefCell<Vec<Problem>>,
}

impl Problems {
    pub fn add(&self, problem: Problem) {
        let mut told = self.told.borrow_mut();
        if told.len() < MAX_PROBLEMS && told.insert((problem.place.file.clone(), problem.message.clone())) {
            self.new.borrow_mut().push(problem);
        }
    }

    pub fn report(&self, place: &Place, fault: Fault, message: impl Into<String>) {
        self.add(place.problem(fault, message));
    }

    pub fn take(&self) -> Vec<Problem> {
        self.new.take()
    }
}

//! A state machine as data. Script keeps the functions, and is called with the index of a state or a transition.

use std::sync::Arc;

use serde::{Deserialize, Serialize};
use smallvec::SmallVec;

use crate::clips::Looping;

pub type StateId = u16;

#[derive(Debug, Serialize, Deserialize)]
pub struct StateClip {
    pub name: Box<str>,
    pub looping: Option<Looping>,
    pub speed: Option<f64>,
    pub fade_ms: f64,
}

#[derive(Debug, Serialize, Deserialize)]
pub struct State {
    /// Dotted, from the root.
    pub name: Box<str>,
    pub parent: Option<StateId>,
    /// The child that entering it goes on to.
    pub initial: Option<StateId>,
    pub clip: Option<StateClip>,
    pub has_update: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub enum Trigger {
    /// An index into [`Chart::events`].
    Event(u16),
    AnyEvent,
    /// Its guard, on every step.
    Poll,
    /// Steps in the state.
    After(u64),
    /// The state's clip is over.
    Finished,
}

/// When a transition is allowed.
#[derive(Debug, Serialize, Deserialize)]
pub enum Span {
    /// The first and last step in the state.
    Steps(u64, u64),
    /// While this window of the node's clip is open.
    Window(Box<str>),
}

#[derive(Debug, Serialize, Deserialize)]
pub struct Transition {
    /// None is any state.
    pub from: Option<StateId>,
    /// None leaves the choice to its guard.
    pub to: Option<StateId>,
    pub trigger: Trigger,
    pub span: Option<Span>,
    pub has_guard: bool,
    pub has_action: bool,
    /// Whether it may lead to where the machine already is.
    pub reenters: bool,
    /// A clip that both states play goes on.
    pub keeps_clip: bool,
    pub fade_ms: Option<f64>,
}

#[derive(Debug, Serialize, Deserialize)]
pub struct Chart {
    /// What the game called it, which may be nothing.
    pub label: Box<str>,
    /// For messages.
    pub name: Box<str>,
    pub states: Vec<State>,
    /// In the order that they are tried.
    pub transitions: Vec<Transition>,
    pub events: Vec<Arc<str>>,
    pub initial: StateId,
    /// Where an error in one of its functions leads.
    pub on_error: Option<StateId>,
}

impl Chart {
    pub fn state(&self, id: StateId) -> &State {
        &self.states[usize::from(id)]
    }

    pub fn find_state(&self, name: &str) -> Option<StateId> {
        self.states.iter().position(|state| *state.name == *name).map(|index| index as StateId)
    }

    pub fn find_event(&self, name: &str) -> Option<u16> {
        self.events.iter().position(|event| **event == *name).map(|index| index as u16)
    }

    /// From the root, through `state`, to the leaf that entering it ends in.
    pub fn path_through(&self, state: StateId) -> SmallVec<[StateId; 8]> {
        let leaf = std::iter::successors(Some(state), |&id| self.state(id).initial).last();
        let mut path: SmallVec<_> = std::iter::successors(leaf, |&id| self.state(id).parent).collect();
        path.reverse();
        path
    }
}

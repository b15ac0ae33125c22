//! Contexts: a stack of listeners, each of which keeps some keys from those below it.
//!
//! Invariant: a press is an edge only in the contexts that could hear the key when it came. One that loses a held key
//! sees it released, and one that gains a held key never sees it pressed.

use super::{GAMEPLAY, Input, Key, Keys, Reader};

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct ContextId(pub u32);

/// What a context keeps from those below it, besides the keys of its own actions.
#[derive(Clone, Copy, Debug, PartialEq, serde::Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Claim {
    Actions,
    Keyboard,
    Everything,
    /// Everything, and it collects what is pressed.
    Capture,
}

#[derive(Clone, Copy, Default)]
pub(super) struct Edges {
    pub pressed: Keys,
    pub released: Keys,
    pub repeated: Keys,
}

pub(super) struct Context {
    id: ContextId,
    name: Box<str>,
    priority: f64,
    claim: Claim,
    /// Of its actions.
    bound: Keys,
    /// What no context above it keeps.
    audible: Keys,
    /// Held keys whose press belongs to another context.
    spent: Keys,
    captured: Keys,
    /// By reader.
    pub edges: [Edges; 2],
}

impl Context {
    fn new(id: ContextId, name: &str, priority: f64, claim: Claim, spent: Keys) -> Self {
        let (bound, captured, edges) = Default::default();
        Self { id, name: name.into(), priority, claim, bound, audible: Keys::ALL, spent, captured, edges }
    }

    #[inline]
    pub fn heard(&self) -> Keys {
        self.audible - self.spent
    }

    /// The keys that it acts on.
    fn used(&self) -> Keys {
        match self.claim {
            Claim::Actions | Claim::Everything => self.bound,
            Claim::Keyboard => self.bound | Keys::KEYBOARD,
            Claim::Capture => Keys::ALL,
        }
    }
}

pub(super) struct Contexts {
    /// From the top. Gameplay is always in it.
    stack: Vec<Context>,
    last_id: u32,
}

impl Default for Contexts {
    fn default() -> Self {
        Self { stack: vec![Context::new(ContextId(0), GAMEPLAY, 0.0, Claim::Actions, Keys::NONE)], last_id: 0 }
    }
}

impl Contexts {
    /// The highest of that name.
    #[inline]
    pub fn named(&self, name: &str) -> Option<&Context> {
        self.stack.iter().find(|context| *context.name == *name)
    }

    pub fn get(&self, id: ContextId) -> Option<&Context> {
        self.stack.iter().find(|context| context.id == id)
    }

    pub fn route(&mut self, key: Key, is_down: bool) {
        for context in &mut self.stack {
            let heard = context.heard() & key.into();
            context.spent = context.spent - key.into();
            for edges in &mut context.edges {
                *(if is_down { &mut edges.pressed } else { &mut edges.released }) |= heard;
            }
            if is_down && context.claim == Claim::Capture {
                context.captured |= heard - Keys::TOUCH;
            }
        }
    }

    pub fn repeat(&mut self, key: Key) {
        for context in &mut self.stack {
            let heard = context.heard() & key.into();
            context.edges.iter_mut().for_each(|edges| edges.repeated |= heard);
        }
    }

    pub fn consume(&mut self, reader: Reader) {
        self.stack.iter_mut().for_each(|context| context.edges[reader as usize] = Edges::default());
    }
}

impl Input {
    /// Among equal priorities the newest is on top. It hears nothing of what is held now.
    pub fn open_context(&mut self, name: &str, priority: f64, claim: Claim) -> ContextId {
        let Contexts { stack, last_id } = &mut self.contexts;
        *last_id = last_id.wrapping_add(1).max(1);
        let (id, index) = (ContextId(*last_id), stack.partition_point(|context| context.priority > priority));
        stack.insert(index, Context::new(id, name, priority, claim, self.held));
        self.restack();
        id
    }

    /// A held key that the context acted on stays silent until it is released.
    pub fn close_context(&mut self, id: ContextId) {
        let stack = &mut self.contexts.stack;
        let Some(index) = stack.iter().position(|context| context.id == id && id.0 != 0) else { return };
        let closed = stack.remove(index);
        let used = closed.used() & closed.heard() & self.held;
        stack[index..].iter_mut().for_each(|context| context.spent |= used);
        self.restack();
    }

    /// From the top.
    pub fn context_names(&self) -> impl Iterator<Item = &str> {
        self.contexts.stack.iter().map(|context| &*context.name)
    }

    /// What was pressed in a capturing context since the last call.
    pub fn take_captured(&mut self, id: ContextId) -> Keys {
        let context = self.contexts.stack.iter_mut().find(|context| context.id == id);
        context.map(|context| std::mem::take(&mut context.captured)).unwrap_or_default()
    }

    /// Works out what each context hears, after a change to the stack or to the bindings.
    pub(super) fn restack(&mut self) {
        let mut audible = Keys::ALL;
        for index in 0..self.contexts.stack.len() {
            let is_lowest = index + 1 == self.contexts.stack.len();
            let bound = if is_lowest { Keys::NONE } else { self.bound_in(&self.contexts.stack[index].name) };
            let context = &mut self.contexts.stack[index];
            let lost = (self.held & context.heard()) - audible;
            for edges in &mut context.edges {
                // A press that a reader has not come to is withdrawn, and so needs no release.
                edges.released = (edges.released | lost) - (edges.pressed - audible);
                (edges.pressed, edges.repeated) = (edges.pressed & audible, edges.repeated & audible);
            }
            (context.bound, context.audible) = (bound, audible);
            audible = if context.claim == Claim::Everything { Keys::NONE } else { audible - context.used() };
        }
    }
}

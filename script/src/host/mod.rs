//! The script host: the context, and everything that ties JavaScript values to native state.

mod callbacks;
mod convert;
mod driver;
mod errors;
mod events;
mod garbage;
mod imports;
mod json;
mod lifecycle;
mod loops;
mod nearby;
mod objects;
mod phases;
mod registry;
mod scopes;

use std::any::{Any, TypeId};

use rustc_hash::FxHashMap;
use sente_jobs::Jobs;
use sente_kernel::diagnostics::Diagnostics;
use sente_kernel::events::Subscriptions;
use sente_kernel::input::Reader;

pub(crate) use self::callbacks::Role;
pub(crate) use self::convert::{coordinate, coordinate_or, describe, number, number_or, text, unbounded};
pub(crate) use self::driver::Driver;
pub(crate) use self::errors::describe_error;
pub(crate) use self::events::{Event, OBSERVED, canonical_name};
pub(crate) use self::objects::Selection;
pub(crate) use self::phases::Hook;
pub(crate) use self::registry::{Api, Attribute, Moment, Tag};
pub(crate) use self::scopes::PERSISTENT_CLASS;
use crate::World;
use crate::bridge::{Context, NativeEntry};

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Stream {
    /// `console.log`
    Out,
    /// Warnings and errors.
    Err,
}

/// Takes one line of output.
pub type Printer = Box<dyn FnMut(Stream, &str)>;

/// What the program tells a game about its run.
pub struct Launch {
    pub is_headless: bool,
    /// Whether the agent protocol drives the run.
    pub is_agent: bool,
    /// Whether frames follow the clock. If not, they wait for what loads in the background.
    pub is_realtime: bool,
    /// Whether changed files reload by themselves.
    pub hot_reloads: bool,
    pub seed: u32,
    pub start_scene: Option<String>,
    pub title: String,
    pub data: sente_assets::DataFolder,
    pub print: Printer,
}

pub struct Host {
    pub world: World,
    pub jobs: Jobs,
    pub diagnostics: Diagnostics,
    pub launch: Launch,
    /// The game asked to end, or cannot go on.
    pub wants_to_quit: bool,
    /// Whether script is running on the tick or in a frame hook.
    pub(crate) reader: Reader,
    /// Whether the events of a tick's jobs are being delivered.
    pub(crate) is_delivering: bool,
    /// When the current beat began.
    was_paused: bool,
    pub(crate) natives: Vec<NativeEntry>,
    pub(crate) registry: registry::Registry,
    pub(crate) objects: objects::Objects,
    pub(crate) callbacks: callbacks::Callbacks,
    pub(crate) subscriptions: Subscriptions,
    pub(crate) watchdog: callbacks::Watchdog,
    pub(crate) spare: crate::selector::Spare,
    nearby: nearby::Nearby,
    hooks: phases::Hooks,
    rejections: errors::Rejections,
    garbage: garbage::Schedule,
    lifecycle: lifecycle::Lifecycle,
    states: FxHashMap<TypeId, Box<dyn Any>>,
    /// Last, so that it drops after every value.
    pub(crate) context: Context,
}

impl Host {
    /// The thread should have a stack of [`STACK_BYTES`](crate::STACK_BYTES), and no other host.
    pub fn new(world: World, jobs: Jobs, launch: Launch) -> sente_kernel::Result<Self> {
        let mut host = Self {
            context: Context::new()?,
            world,
            jobs,
            diagnostics: Diagnostics::default(),
            launch,
            wants_to_quit: false,
            reader: Reader::Frame,
            is_delivering: false,
            was_paused: false,
            natives: Vec::new(),
            registry: Default::default(),
            objects: Default::default(),
            callbacks: Default::default(),
            subscriptions: Default::default(),
            watchdog: Default::default(),
            spare: Default::default(),
            nearby: Default::default(),
            hooks: Default::default(),
            rejections: Default::default(),
            garbage: Default::default(),
            lifecycle: Default::default(),
            states: Default::default(),
        };
        host.plan_collection();
        Api::install(&mut host, crate::api::install).map_err(|throw| host.explain(throw))?;
        Ok(host)
    }

    /// Script-side state that one API module keeps for itself, made on first use.
    #[inline]
    pub(crate) fn state<T: Default + 'static>(&mut self) -> &mut T {
        let state = self.states.entry(TypeId::of::<T>()).or_insert_with(|| Box::new(T::default()));
        state.downcast_mut().expect("states are filed by type")
    }
}

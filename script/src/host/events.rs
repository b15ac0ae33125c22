//! Sending events: synchronous, in subscription order, first to the node and then to `$.on`.

use std::fmt::Write;

use sente_kernel::Row;
use sente_kernel::clock::TICK_S;
use sente_kernel::events::{Callback, Channel};
use sente_kernel::input::Reader;
use smallvec::SmallVec;

use super::Host;
use crate::bridge::{Result, Value, atom};

#[derive(Clone, Copy)]
pub(crate) struct Event<'a> {
    /// None for `$.emit`.
    pub row: Option<Row>,
    pub name: &'a str,
    /// Who caused it. None is the node itself.
    pub source: Option<Row>,
}

impl<'a> Event<'a> {
    pub fn on(row: Row, name: &'a str) -> Self {
        Self { row: Some(row), name, source: None }
    }

    pub fn from(self, source: Option<Row>) -> Self {
        Self { source, ..self }
    }
}

/// The global list that hears of every event before its handlers do.
pub(crate) const OBSERVED: &str = "<observed>";

pub(crate) fn canonical_name(name: &str) -> &str {
    match name {
        "collision" | "contact" => "collide",
        "separation" => "separate",
        _ => name,
    }
}

/// Each listener with the number of its list: `stop()` skips the rest of one list only.
type Listeners = SmallVec<[(u8, Callback); 16]>;

#[derive(Default)]
struct Scratch {
    name: String,
    prototype: Value,
}

impl Host {
    /// False means that nothing can hear this node, and is the cheap test for skipping its events.
    #[inline]
    pub(crate) fn may_hear(&self, row: Row) -> bool {
        self.subscriptions.has_global() || self.subscriptions.has_any(row)
    }

    fn listeners(&mut self, event: Event) -> Listeners {
        let mut listeners = Listeners::new();
        let mut scoped = std::mem::take(&mut self.state::<Scratch>().name);
        let subscriptions = &self.subscriptions;
        let mut gather = |list: u8, channel, name: &str| {
            let symbol = subscriptions.names.find(name).into_iter();
            listeners.extend(symbol.flat_map(|name| subscriptions.listeners(channel, name)).map(|id| (list, id)));
        };
        if subscriptions.has_global() {
            gather(5, Channel::Global, OBSERVED);
        }
        if let Some(row) = event.row {
            gather(0, Channel::Node(row), event.name);
        }
        if subscriptions.has_global() {
            gather(1, Channel::Global, event.name);
            if let Some(row) = event.row {
                let tag = self.world.core.nodes.names.tag_name(row);
                for (list, name) in [(2, format_args!("{}", event.name)), (3, format_args!("{tag}:{}", event.name))] {
                    scoped.clear();
                    write!(scoped, "entity:{name}").expect("a string takes any text");
                    gather(list, Channel::Global, &scoped);
                }
            }
            gather(4, Channel::Global, "*");
        }
        self.state::<Scratch>().name = scoped;
        listeners
    }

    /// `data` runs only if somebody listens. An error in a handler is logged, and the others still run.
    #[inline]
    pub(crate) fn emit(&mut self, event: Event, data: impl FnOnce(&mut Self) -> Result) -> Result<()> {
        if event.row.is_some_and(|row| !self.may_hear(row)) {
            return Ok(());
        }
        let listeners = self.listeners(event);
        if listeners.is_empty() {
            return Ok(());
        }
        let data = data(self)?;
        self.deliver(event, data, &listeners)
    }

    fn deliver(&mut self, event: Event, data: Value, listeners: &[(u8, Callback)]) -> Result<()> {
        if self.state::<Scratch>().prototype.is_undefined() {
            self.state::<Scratch>().prototype = self.get(&self.registry.internal.clone(), atom!("eventPrototype"))?;
        }
        let [this, source] =
            [event.row, event.source.or(event.row)].map(|row| row.map_or(Ok(Value::NULL), |row| self.wrap(row)));
        let (this, frame) = (this?, self.world.core.clock.frame);
        let fields = [
            (atom!("self"), this.clone()),
            (atom!("source"), source?),
            (atom!("name"), Value::string(event.name)?),
            (atom!("data"), data),
            (atom!("dt"), if self.reader == Reader::Tick { TICK_S } else { frame.dt_s }.into()),
            (atom!("frame"), frame.count.into()),
        ];
        let args = [Value::object_of(&self.state::<Scratch>().prototype, fields)?];
        let mut stopped_list = None;
        for (index, &(list, callback)) in listeners.iter().enumerate() {
            if stopped_list != Some(list) {
                self.run_callback(callback, &this, &args);
                if index + 1 < listeners.len() && self.get(&args[0], atom!("stopped"))?.is_truthy() {
                    stopped_list = Some(list);
                    args[0].define(atom!("stopped"), false.into())?;
                }
            }
        }
        Ok(())
    }
}

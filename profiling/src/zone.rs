//! Zones and the time that they gather during a frame.

use std::cell::Cell;
use std::collections::BTreeMap;
use std::sync::Mutex;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};
use std::time::Instant;

use crate::tracy::{Location, Span};

/// A named stretch of work. Zones with one name are one zone, and live as long as the process.
pub struct Zone {
    name: &'static str,
    location: Location,
    frame_ns: AtomicU64,
}

pub(crate) struct Registry {
    by_name: BTreeMap<&'static str, &'static Zone>,
    pub(crate) in_order: Vec<&'static Zone>,
}

pub(crate) static REGISTRY: Mutex<Registry> = Mutex::new(Registry { by_name: BTreeMap::new(), in_order: Vec::new() });

thread_local! {
    static CURRENT: Cell<Option<&'static Zone>> = const { Cell::new(None) };
}

impl Zone {
    /// Finds or makes the zone. This takes a lock: keep the result, or use [`zone!`](crate::zone).
    pub fn named(name: &str) -> &'static Zone {
        let mut registry = REGISTRY.lock().expect("nothing panics under this lock");
        if let Some(zone) = registry.by_name.get(name) {
            return zone;
        }
        let name: &'static str = String::from(name).leak();
        let zone = Box::leak(Box::new(Zone { name, location: Location::new(name), frame_ns: AtomicU64::new(0) }));
        registry.by_name.insert(name, zone);
        registry.in_order.push(zone);
        zone
    }

    /// The innermost zone that this thread is timing.
    pub fn current() -> Option<&'static Zone> {
        CURRENT.get()
    }

    pub fn name(&self) -> &'static str {
        self.name
    }

    /// Times the zone until the guard drops.
    #[inline]
    pub fn enter(&'static self) -> Timed {
        Timed { zone: self, outer: CURRENT.replace(Some(self)), _span: self.trace(), start: Instant::now() }
    }

    /// Shows this thread's share of a zone in Tracy. The thread that entered the zone reports its wall time.
    #[inline]
    pub fn trace(&'static self) -> Option<Span> {
        Span::begin(&self.location)
    }

    pub(crate) fn take_frame_ns(&self) -> u64 {
        self.frame_ns.swap(0, Relaxed)
    }
}

#[must_use = "the zone ends when this drops"]
pub struct Timed {
    zone: &'static Zone,
    outer: Option<&'static Zone>,
    start: Instant,
    _span: Option<Span>,
}

impl Timed {
    pub fn elapsed_ns(&self) -> u64 {
        self.start.elapsed().as_nanos() as u64
    }
}

impl Drop for Timed {
    #[inline]
    fn drop(&mut self) {
        self.zone.frame_ns.fetch_add(self.elapsed_ns(), Relaxed);
        CURRENT.set(self.outer);
    }
}

/// Times the rest of the block: `let _zone = zone!("submit");`
#[macro_export]
macro_rules! zone {
    ($name:expr) => {{
        static ZONE: ::std::sync::LazyLock<&$crate::Zone> = ::std::sync::LazyLock::new(|| $crate::Zone::named($name));
        ZONE.enter()
    }};
}

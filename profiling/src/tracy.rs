//! The Tracy client. It is off until [`start`], listens on localhost only and never broadcasts.

use std::ffi::CString;
use std::marker::PhantomData;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::{Duration, Instant};

use tracy_client::{Client, PlotName};
use tracy_client_sys as sys;

use crate::Counts;

static RUNNING: AtomicBool = AtomicBool::new(false);

/// Starts the client. It holds events until a profiler connects, so a late capture misses nothing.
pub fn start() {
    Client::start();
    RUNNING.store(true, Ordering::Release);
}

/// Waits for a profiler, so that a short run is not over before it connects. Gives whether one came.
pub fn wait_for_profiler(patience: Duration) -> bool {
    let start = Instant::now();
    while !Client::is_connected() && start.elapsed() < patience {
        std::thread::sleep(Duration::from_millis(10));
    }
    Client::is_connected()
}

/// Sends what is still queued to a connected profiler and stops the client.
///
/// # Safety
/// No thread may be inside a zone, and [`start`] must not be called again.
pub unsafe fn finish() {
    if RUNNING.swap(false, Ordering::AcqRel) {
        // SAFETY: The client was started, and with `RUNNING` clear nothing calls it again.
        unsafe { sys::___tracy_shutdown_profiler() }
    }
}

fn client() -> Option<Client> {
    RUNNING.load(Ordering::Acquire).then(Client::start)
}

pub fn name_thread(name: &str) {
    if let Some(client) = client() {
        client.set_thread_name(name);
    }
}

pub(crate) fn mark_frame(cpu_ms: f64, counts: &Counts) {
    let Some(client) = client() else { return };
    let plot = |name: PlotName, value: usize| client.plot(name, value as f64);
    client.plot(tracy_client::plot_name!("cpu_ms"), cpu_ms);
    plot(tracy_client::plot_name!("nodes"), counts.nodes);
    plot(tracy_client::plot_name!("particles"), counts.particles);
    plot(tracy_client::plot_name!("lights"), counts.lights);
    plot(tracy_client::plot_name!("shadow_segments"), counts.shadow_segments);
    plot(tracy_client::plot_name!("draw_calls"), counts.draw_calls);
    plot(tracy_client::plot_name!("script_heap_kb"), counts.script_heap_kb);
    client.frame_mark();
}

/// A source location with a name chosen at run time, which the safe client offers only by allocating per zone.
pub(crate) struct Location(sys::___tracy_source_location_data);

// SAFETY: The pointers are to leaked or static strings that nothing writes.
unsafe impl Send for Location {}
// SAFETY: As above.
unsafe impl Sync for Location {}

impl Location {
    pub(crate) fn new(name: &str) -> Self {
        let name = CString::new(name).unwrap_or_default().into_raw().cast_const();
        Self(sys::___tracy_source_location_data { name, function: name, file: c"sente".as_ptr(), line: 0, color: 0 })
    }
}

/// An open Tracy zone. It is not `Send`, because it must end on the thread where it began.
pub struct Span(sys::___tracy_c_zone_context, PhantomData<*const ()>);

impl Span {
    #[inline]
    pub(crate) fn begin(location: &'static Location) -> Option<Self> {
        // SAFETY: The client runs, and the location outlives it.
        let begin = || Self(unsafe { sys::___tracy_emit_zone_begin(&location.0, 1) }, PhantomData);
        RUNNING.load(Ordering::Acquire).then(begin)
    }
}

impl Drop for Span {
    #[inline]
    fn drop(&mut self) {
        // SAFETY: The context came from this thread's `begin`, and `finish` is not called inside a zone.
        unsafe { sys::___tracy_emit_zone_end(self.0) }
    }
}

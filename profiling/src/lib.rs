//! Named zones of time. The same zone feeds Tracy and the frame report, so the two cannot disagree.
//!
//! Zones are process-wide, as Tracy is: one process profiles one game.

mod recorder;
mod report;
pub mod tracy;
mod zone;

pub use recorder::{Recorder, ZoneTime};
pub use report::{Counts, Percentiles, Report, peak_rss_mb};
pub use zone::{Timed, Zone};

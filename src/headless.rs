//! Runs a game with no window.

use std::time::{Duration, Instant};

use sente_kernel::Result;
use sente_kernel::clock::TICK_S;

use crate::session::Session;
use crate::{Engine, Settings};

/// Frames run back to back, unless `is_realtime`. Gives whether the game had no errors.
pub fn run(settings: Settings, mut session: Session, is_realtime: bool) -> Result<bool> {
    let mut engine = Engine::headless(settings)?;
    let pace = if is_realtime { Duration::from_secs_f64(session.fixed_dt_s.unwrap_or(TICK_S)) } else { Duration::ZERO };
    let mut due = Instant::now();
    while !session.is_over(&engine) {
        // A late frame is not made up for with a rush of early ones.
        due = (due + pace).max(Instant::now());
        session.frame(&mut engine, TICK_S, due)?;
    }
    session.finish(&mut engine)?;
    Ok(engine.host.diagnostics.n_errors() == 0)
}

//! Which kinds of update a node gets. This is apart from whether it is visible, and from whether its body sleeps.

use serde::{Deserialize, Serialize};

bitflags::bitflags! {
    #[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
    pub struct Processing: u8 {
        /// Its frame hooks and state machines.
        const UPDATE = 1;
        /// Its tick hooks, controls and behaviours.
        const FIXED = 2;
        const ANIMATION = 4;
        const TIMERS = 8;
        const PHYSICS = 16;
    }
}

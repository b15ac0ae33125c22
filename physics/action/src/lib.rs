//! The rules of action games, as jobs over physics: the character controller, behaviours, navigation and hits.
//! Knows nothing of script.

pub mod behaviours;
pub mod controller;
mod events;
pub mod hits;
pub mod navigation;
pub mod reach;
mod steering_jobs;
pub mod terrain;

use sente_kernel::Row;
use sente_kernel::clock::{ticks_from_ms, whole_ticks};
use serde::{Deserialize, Serialize};

use self::behaviours::{Flights, Lifetimes};
use self::controller::Controllers;
pub use self::events::{Event, Expiry, Notice};
pub use self::steering_jobs::{add_arrival_jobs, add_steering_jobs};

#[derive(Default, Serialize, Deserialize)]
pub struct Action {
    pub hits: hits::Hits,
    pub controllers: Controllers,
    pub flights: Flights,
    pub lifetimes: Lifetimes,
    pub navigation: navigation::Navigation,
    /// What controllers and behaviours did on the last tick.
    #[serde(skip)]
    pub notices: Vec<Event>,
}

impl Action {
    /// Call at once when a node is removed or parked.
    pub fn remove_node(&mut self, row: Row) {
        self.controllers.remove_node(row);
        self.flights.remove_node(row);
        self.lifetimes.set(row, None);
        self.navigation.navigators.remove(row);
    }
}

pub fn ticks(ms: f32) -> u32 {
    whole_ticks(ticks_from_ms(ms.into())).min(u32::MAX.into()) as u32
}

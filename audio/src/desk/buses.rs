//! The buses' volumes, effects and routes. They have no names here.

use sente_kernel::{Result, error};

use super::Audio;
use crate::mixer::{Command, Effect, EffectChange, Fader};
use crate::{Bus, EffectSpec, Fade, MAX_BUSES};

#[derive(Clone)]
pub(super) struct Settings {
    volume: Fader,
    effect: EffectSpec,
    /// A route with a gain of 0 is still one, so that unmuting can never make a cycle.
    routes: Vec<(Bus, f32)>,
}

impl Default for Settings {
    fn default() -> Self {
        Self { volume: Fader::new(1.0), effect: EffectSpec::None, routes: Vec::new() }
    }
}

pub(super) fn change_to(current: &mut EffectSpec, effect: EffectSpec) -> EffectChange {
    match std::mem::replace(current, effect).can_become(&effect) {
        true => EffectChange::Tune(effect),
        false => EffectChange::Replace(Effect::new(effect)),
    }
}

/// Each bus before those that it feeds, and the master last. None if there is a cycle.
fn order(buses: &[Settings]) -> Option<[Bus; MAX_BUSES]> {
    let mut order = Vec::with_capacity(MAX_BUSES);
    let mut is_placed = [false; MAX_BUSES];
    while order.len() < MAX_BUSES {
        let is_ready = |bus: &Bus| buses[bus.index()].routes.iter().all(|(next, _)| is_placed[next.index()]);
        let bus = Bus::all().into_iter().filter(|bus| !is_placed[bus.index()]).find(is_ready)?;
        is_placed[bus.index()] = true;
        order.push(bus);
    }
    order.reverse();
    order.try_into().ok()
}

impl Audio {
    pub fn bus_volume(&self, bus: Bus) -> f32 {
        self.buses[bus.index()].volume.at(self.now)
    }

    pub fn fade_bus(&mut self, bus: Bus, fade: Fade) {
        self.buses[bus.index()].volume.go(self.now, 0, fade);
        self.send(Command::BusVolume(bus, fade));
    }

    pub fn set_bus_effect(&mut self, bus: Bus, effect: EffectSpec) {
        if self.buses[bus.index()].effect != effect {
            let change = change_to(&mut self.buses[bus.index()].effect, effect);
            self.send(Command::BusEffect(bus, change));
        }
    }

    /// Replaces all that a bus feeds. A cycle is refused, and changes nothing.
    pub fn set_routes(&mut self, from: Bus, routes: Vec<(Bus, f32)>) -> Result<()> {
        self.link();
        let old = self.buses[from.index()].routes.clone();
        if routes.iter().any(|(to, _)| old.iter().all(|(known, _)| known != to)) {
            // The old routes still fade out, so the order must suit them too.
            self.buses[from.index()].routes.extend(&routes);
            let Some(order) = order(&self.buses) else {
                self.buses[from.index()].routes = old;
                return Err(error!(Cycle, "a bus cannot feed itself, by its parents or its sends"));
            };
            self.send(Command::Order(order));
        }
        self.buses[from.index()].routes.clone_from(&routes);
        for to in Bus::all() {
            let [before, gain] = [&old, &routes]
                .map(|routes| routes.iter().filter(|(next, _)| *next == to).fold(0.0, |sum, (_, gain)| sum + gain));
            if gain != before {
                self.send(Command::Route { from, to, gain });
            }
        }
        Ok(())
    }
}

//! The jobs of controllers and behaviours.

use glam::Vec2;
use sente_jobs::{Graph, Has, job};
use sente_kernel::Core;
use sente_physics::Physics;

use crate::controller::View;
use crate::{Action, Event, Notice};

/// Behaviours and controls. Run just before the mover jobs.
pub fn add_steering_jobs<W: Has<Core> + Has<Physics> + Has<Action> + 'static>(graph: &mut Graph<W>) {
    job!(*graph, "behaviours", |jobs,
                                events: &mut Action.notices,
                                flights: &mut Action.flights,
                                lifetimes: &mut Action.lifetimes,
                                colliders: &mut Physics.colliders,
                                nodes: &mut Core.nodes| {
        events.clear();
        flights.steer(colliders, nodes, events, jobs);
        lifetimes.step(nodes, events);
    });
    job!(*graph, "navigation", |jobs,
                                navigation: &mut Action.navigation,
                                controllers: &mut Action.controllers,
                                nodes: &Core.nodes,
                                clock: &Core.clock| {
        navigation.step(controllers, nodes, clock.tick(), jobs);
    });
    job!(*graph, "controls", |jobs,
                              events: &mut Action.notices,
                              controllers: &mut Action.controllers,
                              physics: &mut Physics,
                              core: &mut Core| {
        if controllers.is_idle() {
            return;
        }
        let (has_gravity, tick) = (physics.gravity().px_s2 != Vec2::ZERO, core.clock.tick());
        controllers.interruptions.begin_tick(&mut physics.colliders, has_gravity);
        controllers.read_input(&core.input, &core.nodes, events);
        let (scene, nodes) = physics.scene(core, jobs);
        controllers.decide(View { scene, nodes, has_gravity, tick }, jobs);
        controllers.carry_out(&mut physics.colliders, &mut core.nodes, events);
        controllers.interruptions.end_tick(&mut physics.colliders, &mut core.nodes, has_gravity);
    });
}

/// Landings and strikes. Run just after the mover jobs.
pub fn add_arrival_jobs<W: Has<Core> + Has<Physics> + Has<Action> + 'static>(graph: &mut Graph<W>) {
    job!(*graph, "arrivals", |_jobs,
                              events: &mut Action.notices,
                              flights: &mut Action.flights,
                              physics: &mut Physics,
                              slots: &Core.nodes.slots| {
        for index in 0..physics.arrivals().len() {
            let arrival = physics.arrivals()[index];
            let notice = match arrival.is_landing {
                true => Some(Notice::Land { speed_px_s: arrival.vel_px_s.y.max(0.0), floor: slots.owner(arrival.other) }),
                false => flights.strike(&mut physics.colliders, &arrival),
            };
            events.extend(notice.map(|notice| Event { node: slots.owner(arrival.row), notice }));
        }
    });
}

//! The job graphs of a frame. Jobs whose columns conflict run in the order written here; the rest overlap.

use sente_animation::Tweens;
use sente_jobs::{Graph, job};
use sente_kernel::Core;
use sente_physics::Physics;
use sente_script::World;

pub struct Schedule {
    /// Before a tick's script logic.
    pub tick_start: Graph<World>,
    /// Between a tick's script logic and its events.
    pub tick: Graph<World>,
    pub beat: Graph<World>,
    /// After the frame hooks.
    pub presentation: Graph<World>,
}

/// It costs nothing when no pose has changed, so it runs wherever one may have.
fn add_transforms(graph: &mut Graph<World>) {
    job!(*graph, "transforms", |jobs, transforms: &mut Core.nodes.transforms, tree: &Core.nodes.tree| {
        transforms.propagate(tree, jobs);
    });
}

impl Schedule {
    pub fn new() -> Self {
        let [mut tick_start, mut tick, mut beat, mut presentation] = std::array::from_fn(|_| Graph::new());

        add_transforms(&mut tick_start);
        job!(tick_start, "remember poses", |_jobs, transforms: &mut Core.nodes.transforms| {
            transforms.remember_poses();
        });

        sente_animation::add_tick_jobs(&mut tick);
        sente_script::add_switch_job(&mut tick);
        job!(tick, "pin tweened bodies", |_jobs, placed: &Tweens.placed, colliders: &mut Physics.colliders| {
            placed.iter().for_each(|&(row, axis)| colliders.pin(row, axis));
        });
        add_transforms(&mut tick);
        sente_action::add_steering_jobs(&mut tick);
        sente_physics::add_mover_jobs(&mut tick);
        sente_action::add_arrival_jobs(&mut tick);
        add_transforms(&mut tick);
        sente_physics::add_contact_jobs(&mut tick);
        sente_action::hits::add_hit_jobs(&mut tick);
        sente_gfx::add_tick_jobs(&mut tick);

        add_transforms(&mut beat);
        job!(beat, "camera", |_jobs, camera: &mut Core.camera, nodes: &Core.nodes, clock: &Core.clock| {
            camera.step(nodes, clock);
        });
        sente_animation::add_beat_jobs(&mut beat);
        sente_gfx::fx::add_beat_jobs(&mut beat);
        job!(beat, "activation", |_jobs, activation: &mut Core.activation, nodes: &Core.nodes, camera: &Core.camera| {
            activation.step(nodes, camera);
        });

        add_transforms(&mut presentation);
        sente_gfx::add_frame_jobs(&mut presentation);

        Self { tick_start, tick, beat, presentation }
    }
}

//! Curves, tweens, clips and state machines. Once they are set up they run natively, and never call script: they
//! leave cues for it.

pub mod clips;
mod curve;
pub mod machines;
mod timeline;
mod tweens;

use sente_jobs::{Graph, Has, job};
use sente_kernel::Core;
use sente_kernel::clock::Domain;

pub use self::clips::Clips;
pub use self::curve::{Curve, Ease, Shape};
pub use self::machines::Machines;
pub use self::timeline::{Target, Timeline, Track};
pub use self::tweens::{Cue, CueKind, MAX_TIMELINES, Tweens};

pub fn add_tick_jobs<W: Has<Core> + Has<Tweens> + Has<Clips> + 'static>(graph: &mut Graph<W>) {
    job!(graph, "tweens", |_jobs, tweens: &mut Tweens, nodes: &mut Core.nodes, camera: &mut Core.camera| {
        tweens.step(|clock| clock == Domain::Simulation, nodes, camera);
    });
    job!(graph, "clips", |jobs, clips: &mut Clips, nodes: &mut Core.nodes| {
        clips.tick(jobs, nodes);
    });
}

pub fn add_beat_jobs<W: Has<Core> + Has<Tweens> + Has<Clips> + 'static>(graph: &mut Graph<W>) {
    job!(graph, "tweens", |_jobs, tweens: &mut Tweens, core: &mut Core| {
        let Core { nodes, camera, clock, .. } = core;
        tweens.step(|domain| domain != Domain::Simulation && clock.runs(domain), nodes, camera);
    });
    job!(graph, "clips", |jobs, clips: &mut Clips, nodes: &mut Core.nodes, clock: &Core.clock| {
        clips.beat(jobs, nodes, clock);
    });
}

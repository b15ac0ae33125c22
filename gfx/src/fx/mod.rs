//! Short-lived effects that are not nodes: trails, lightning, rings, attractors and flashes of the screen.
//!
//! Invariant: an effect's picture is a function of its age, so only trails and what follows a node need stepping.
//! Nothing here draws from the game's generators, and the player's settings change only the picture.

mod pen;
mod pictures;
mod trail;

use glam::Vec2;
use sente_jobs::{Graph, Has, job};
use sente_kernel::clock::{Clock, Domain};
use sente_kernel::nodes::Owner;
use sente_kernel::scopes::ScopeId;
use sente_kernel::{Color, Core, Nodes};
use serde::{Deserialize, Serialize};
use smallvec::SmallVec;

use self::pictures::Painter;
pub use self::trail::{MAX_POINTS, Trail};
use crate::Stage;
use crate::particles::{self, Field};

/// Past either of these, the oldest gives way.
pub const MAX_EFFECTS: usize = 2048;
pub const MAX_ATTRACTORS: usize = 32;

/// A point of the world, which may ride on a node.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub struct Anchor {
    /// As of the last step.
    pub pos: Vec2,
    /// With the point in its own space.
    pub node: Option<(Owner, Vec2)>,
}

impl Anchor {
    pub fn at(pos: Vec2) -> Self {
        Self { pos, node: None }
    }

    /// Gives whether the node has just gone. The anchor then stays where it was.
    fn follow(&mut self, nodes: &Nodes) -> bool {
        let is_lost = self.node.take_if(|(node, _)| !nodes.slots.holds(*node)).is_some();
        if let Some((node, offset)) = self.node {
            self.pos = nodes.pose(node.row).to_world(offset);
        }
        is_lost
    }
}

#[derive(Clone, Copy, Serialize, Deserialize)]
pub struct Bolt {
    pub to: Anchor,
    pub n_segments: u32,
    pub n_branches: u32,
    pub jitter_px: f32,
    pub glows: bool,
    pub seed: u32,
}

#[derive(Clone, Copy, Serialize, Deserialize)]
pub struct Pull {
    pub radius_px: f32,
    pub strength_px_s2: f32,
    pub swirl: f32,
    pub is_visible: bool,
}

#[derive(Serialize, Deserialize)]
pub enum Kind {
    Trail(Trail),
    /// From the tail to the head.
    Ribbon {
        points: Vec<Vec2>,
        is_smooth: bool,
    },
    Lightning(Bolt),
    Shockwave {
        radius_px: f32,
    },
    Pulse {
        radius_px: f32,
    },
    Attractor(Pull),
    Flash,
}

#[derive(Serialize, Deserialize)]
pub struct Effect {
    pub kind: Kind,
    pub anchor: Anchor,
    pub color: Color,
    pub width_px: f32,
    /// Of a trail, that of each of its points.
    pub life_ticks: f32,
    pub clock: Domain,
    pub first_step: u64,
    /// It ends when this closes.
    #[serde(skip)]
    pub scope: ScopeId,
}

impl Effect {
    fn age_ticks(&self, clock: &Clock) -> f32 {
        clock.steps(self.clock).saturating_sub(self.first_step) as f32
    }

    /// Gives whether it goes on.
    fn step(&mut self, clock: &Clock, nodes: &Nodes) -> bool {
        let is_lost = self.anchor.follow(nodes);
        match &mut self.kind {
            Kind::Trail(trail) => {
                let pos = trail.source(&self.anchor, nodes);
                return trail.step(pos, is_lost, clock.steps(self.clock), self.life_ticks);
            }
            Kind::Lightning(bolt) => _ = bolt.to.follow(nodes),
            _ => {}
        }
        self.age_ticks(clock) < self.life_ticks
    }
}

#[derive(Default, Serialize, Deserialize)]
pub struct Effects {
    /// By id, which is also oldest first.
    live: Vec<(u64, Effect)>,
    last_id: u64,
    /// How many have given way to newer ones.
    pub n_dropped: u64,
}

impl Effects {
    pub fn add(&mut self, effect: Effect) -> u64 {
        let pulls = |effect: &Effect| matches!(effect.kind, Kind::Attractor(_));
        let doomed = if pulls(&effect) && self.iter().filter(|effect| pulls(effect)).count() == MAX_ATTRACTORS {
            self.iter().position(pulls)
        } else {
            // A running trail is old by nature, and is missed more than a ring that has nearly faded.
            let is_brief = |effect: &Effect| !matches!(effect.kind, Kind::Trail(_) | Kind::Attractor(_));
            (self.live.len() == MAX_EFFECTS).then(|| self.iter().position(is_brief).unwrap_or(0))
        };
        if let Some(index) = doomed {
            self.live.remove(index);
            self.n_dropped += 1;
        }
        self.last_id += 1;
        self.live.reserve_exact(MAX_EFFECTS - self.live.len());
        self.live.push((self.last_id, effect));
        self.last_id
    }

    pub fn next_id(&self) -> u64 {
        self.last_id + 1
    }

    fn index_of(&self, id: u64) -> Option<usize> {
        self.live.binary_search_by_key(&id, |&(id, _)| id).ok()
    }

    pub fn get_mut(&mut self, id: u64) -> Option<&mut Effect> {
        self.index_of(id).map(|index| &mut self.live[index].1)
    }

    /// A trail fades out, and anything else goes at once.
    pub fn stop(&mut self, id: u64) {
        let Some(index) = self.index_of(id) else { return };
        match &mut self.live[index].1.kind {
            Kind::Trail(trail) => trail.is_stopped = true,
            _ => _ = self.live.remove(index),
        }
    }

    pub fn retain(&mut self, mut keeps: impl FnMut(&Effect) -> bool) {
        self.live.retain(|(_, effect)| keeps(effect));
    }

    pub fn iter(&self) -> impl Iterator<Item = &Effect> {
        self.live.iter().map(|(_, effect)| effect)
    }

    pub(crate) fn fields(&self) -> SmallVec<[Field; MAX_ATTRACTORS]> {
        let field_of = |effect: &Effect| {
            let Kind::Attractor(Pull { radius_px, strength_px_s2, swirl, .. }) = effect.kind else { return None };
            Some(Field { pos: effect.anchor.pos, radius_px, strength_px_s2, swirl })
        };
        self.iter().filter_map(field_of).collect()
    }
}

/// How far this frame is short of a clock's last step, in steps.
pub(crate) fn steps_behind(clock: &Clock, domain: Domain) -> f32 {
    match domain {
        Domain::Simulation => 1.0 - clock.tick_blend(),
        _ if clock.runs(domain) => 1.0 - clock.beat_blend(),
        _ => 0.0,
    }
}

fn add_step_jobs<W: Has<Core> + Has<Stage> + 'static>(
    graph: &mut Graph<W>,
    names: [&'static str; 2],
    runs: fn(&Clock, Domain) -> bool,
) {
    job!(graph, names[0], |_jobs, fx: &mut Stage.fx, nodes: &Core.nodes, clock: &Core.clock| {
        fx.live.retain_mut(|(_, effect)| !runs(clock, effect.clock) || effect.step(clock, nodes));
    });
    particles::add_step_job(graph, names[1], runs);
}

/// Steps the effects and the emitters that run on game time. The transforms must be settled.
pub fn add_tick_jobs<W: Has<Core> + Has<Stage> + 'static>(graph: &mut Graph<W>) {
    add_step_jobs(graph, ["effects", "particles"], |_, domain| domain == Domain::Simulation);
}

/// The same for those on the other clocks.
pub fn add_beat_jobs<W: Has<Core> + Has<Stage> + 'static>(graph: &mut Graph<W>) {
    let runs = |clock: &Clock, domain| domain != Domain::Simulation && clock.runs(domain);
    add_step_jobs(graph, ["real-time effects", "real-time particles"], runs);
}

pub(crate) fn add_frame_jobs<W: Has<Core> + Has<Stage> + 'static>(graph: &mut Graph<W>) {
    job!(graph, "effect quads", |_jobs,
                                 world: &mut Stage.overlays.fx,
                                 screen: &mut Stage.overlays.flash,
                                 fx: &Stage.fx,
                                 settings: &Stage.settings,
                                 core: &Core| {
        let mut painter = Painter::new(core, world, screen, settings.view(core).bounds(), fx.last_id > 0);
        fx.iter().for_each(|effect| painter.paint(effect));
    });
}

//! A timeline: tracks that each move one number over a span of its time.

use sente_kernel::camera::Camera;
use sente_kernel::clock::Domain;
use sente_kernel::events::Callback;
use sente_kernel::geometry::widen;
use sente_kernel::limits::MAX_MAGNITUDE;
use sente_kernel::nodes::{Motion, Owner, Property};
use sente_kernel::{Nodes, Row};
use serde::{Deserialize, Serialize};
use smallvec::SmallVec;

use crate::{CueKind, Curve};

/// Absorbs the rounding of summed steps.
const SLACK_S: f64 = 1e-7;
/// A loop that is much shorter than a step loses the rest of the step.
const MAX_LOOPS_PER_STEP: u32 = 64;

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub enum Target {
    Node(Owner, Property),
    CameraX,
    CameraY,
    CameraZoom,
    /// Script gets a cue on every step of the span.
    Script,
}

#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub struct Track {
    pub target: Target,
    pub start_s: f64,
    pub duration_s: f64,
    /// None starts from whatever the target holds then.
    pub from: Option<f64>,
    pub to: f64,
    /// `to` is added to the start.
    pub is_relative: bool,
    pub curve: Curve,
    state: State,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
enum State {
    Waiting,
    Running { from: f64, to: f64 },
    Done,
}

impl Track {
    pub fn new(target: Target, to: f64, duration_s: f64, curve: Curve) -> Self {
        Self { target, start_s: 0.0, duration_s, from: None, to, is_relative: false, curve, state: State::Waiting }
    }
}

#[derive(Clone, Serialize, Deserialize)]
pub struct Timeline {
    pub(crate) id: u64,
    tracks: SmallVec<[Track; 2]>,
    pub duration_s: f64,
    pub time_s: f64,
    /// None never ends.
    pub n_loops: Option<u32>,
    pub n_loops_done: u32,
    pub speed: f64,
    pub is_paused: bool,
    pub clock: Domain,
    /// A scope that the game opened made it, so a change of scene leaves it alone.
    pub outlives_scene: bool,
    /// The timeline is dropped when this stay ends.
    pub owner: Option<Owner>,
    pub(crate) is_dropped: bool,
    #[serde(skip)]
    pub listener: Callback,
    /// Where it was started, and so where code that awaits it goes on.
    #[serde(skip)]
    pub scope: sente_kernel::scopes::ScopeId,
}

/// What tracks write.
pub(crate) struct Puppets<'a> {
    pub nodes: &'a mut Nodes,
    pub camera: &'a mut Camera,
    pub placed: &'a mut Vec<(Row, usize)>,
}

impl Timeline {
    pub fn new(tracks: SmallVec<[Track; 2]>, duration_s: f64) -> Self {
        Self {
            id: 0,
            duration_s: tracks.iter().map(|track| track.start_s + track.duration_s).fold(duration_s, f64::max),
            tracks,
            time_s: 0.0,
            n_loops: Some(1),
            n_loops_done: 0,
            speed: 1.0,
            is_paused: false,
            clock: Domain::Simulation,
            outlives_scene: false,
            owner: None,
            scope: Default::default(),
            is_dropped: false,
            listener: Callback::default(),
        }
    }

    pub(crate) fn owner_row(&self) -> Option<Row> {
        self.owner.map(|owner| owner.row)
    }

    /// Gives whether it has finished.
    pub(crate) fn advance(&mut self, dt_s: f64, puppets: &mut Puppets, mut cue: impl FnMut(CueKind)) -> bool {
        self.time_s += dt_s * self.speed;
        for _ in 0..MAX_LOOPS_PER_STEP {
            self.sample(puppets, &mut cue);
            if self.time_s < self.duration_s - SLACK_S {
                return false;
            }
            self.n_loops_done = self.n_loops_done.saturating_add(1);
            if self.n_loops.is_some_and(|n_loops| self.n_loops_done >= n_loops) {
                return true;
            }
            cue(CueKind::Looped);
            self.tracks.iter_mut().for_each(|track| track.state = State::Waiting);
            self.time_s -= self.duration_s;
            if self.time_s < SLACK_S || self.duration_s < SLACK_S {
                break;
            }
        }
        self.time_s = 0.0;
        false
    }

    fn sample(&mut self, puppets: &mut Puppets, cue: &mut impl FnMut(CueKind)) {
        // Only ticks leave a pose for frames to interpolate from.
        let motion = if self.clock == Domain::Simulation { Motion::Glide } else { Motion::Teleport };
        for (index, track) in self.tracks.iter_mut().enumerate() {
            let elapsed_s = self.time_s - track.start_s;
            if elapsed_s < -SLACK_S || track.state == State::Done {
                continue;
            }
            let is_first = track.state == State::Waiting;
            let (from, to) = match track.state {
                State::Running { from, to } => (from, to),
                _ => {
                    let from = track.from.unwrap_or_else(|| puppets.read(track.target));
                    (from, if track.is_relative { from + track.to } else { track.to })
                }
            };
            let is_last = elapsed_s >= track.duration_s - SLACK_S;
            let t = if is_last { 1.0 } else { (elapsed_s / track.duration_s).max(0.0) };
            let eased = track.curve.at(t);
            track.state = if is_last { State::Done } else { State::Running { from, to } };
            match track.target {
                Target::Script => cue(CueKind::Sample { track: index as u32, t, eased, is_first }),
                target => puppets.write(target, if is_last { to } else { from + (to - from) * eased }, motion),
            }
        }
    }
}

impl Puppets<'_> {
    fn read(&self, target: Target) -> f64 {
        match target {
            Target::Node(owner, property) => self.nodes.get(owner.row, property),
            Target::CameraX => widen(self.camera.center().x),
            Target::CameraY => widen(self.camera.center().y),
            Target::CameraZoom => widen(self.camera.zoom()),
            Target::Script => 0.0,
        }
    }

    #[inline]
    fn write(&mut self, target: Target, value: f64, motion: Motion) {
        let narrow = value.clamp(-MAX_MAGNITUDE, MAX_MAGNITUDE) as f32;
        match target {
            Target::Node(owner, property) if self.nodes.slots.holds(owner) => {
                self.nodes.set(owner.row, property, property.clamp(value), motion);
                self.placed.extend(
                    [Property::X, Property::Y].iter().position(|&axis| axis == property).map(|axis| (owner.row, axis)),
                );
            }
            Target::CameraX => self.camera.set_center(self.camera.center().with_x(narrow), Motion::Glide),
            Target::CameraY => self.camera.set_center(self.camera.center().with_y(narrow), Motion::Glide),
            Target::CameraZoom => self.camera.set_zoom(narrow, Motion::Glide),
            Target::Node(..) | Target::Script => {}
        }
    }
}

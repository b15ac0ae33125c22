//! The one sampler behind every clip API, and the jobs that step it.

mod clip;
mod effects;
mod library;
mod markers;
mod mixing;
mod playback;
mod player;
#[cfg(test)]
mod tests;

use sente_jobs::{Disjoint, Jobs, Outputs};
use sente_kernel::clock::{Clock, Domain};
use sente_kernel::nodes::{Motion, Owner, Processing};
use sente_kernel::{Nodes, Result, Row, Store, error};
use serde::{Deserialize, Serialize};

pub use self::clip::{Binding, Clip, Keys, Looping, Picture, TIME_PER_STEP, ms_from_time, time_from_ms};
use self::effects::Effect;
pub use self::effects::{ClipCue, ClipCueKind, ShapeChange, Sink, Switch};
pub use self::library::{ClipId, Library, Shelf};
pub use self::markers::{JumpKind, Window};
pub use self::playback::{Bindings, Channel, Gate, Jump, MAX_SPEED, Playback, Status};
use self::player::{MAX_SLOTS, Pulse};
pub use self::player::{Player, PlayerId, PlayerKind};

const PLAYERS_PER_CHUNK: usize = 1024;

/// How a playback begins.
#[derive(Clone, Copy)]
pub struct Start {
    pub root: Option<Owner>,
    /// Of the cross-fade from what the slot holds.
    pub fade_steps: f64,
    pub jump: Option<Jump>,
    pub motion: Motion,
}

#[derive(Default, Serialize, Deserialize)]
pub struct Clips {
    pub library: Library,
    /// By [`PlayerKind`].
    players: [Store<Player>; 3],
    last_run: u64,
    /// False spares the beat a look at every player.
    may_play_on_beat: bool,
    /// Script takes these after each step, and after each call that it makes.
    #[serde(skip)]
    pub cues: Vec<ClipCue>,
    /// For physics and graphics, before the next contact pass.
    #[serde(skip)]
    pub switches: Vec<Switch>,
    #[serde(skip)]
    outputs: Outputs<Effect>,
    #[serde(skip)]
    effects: Vec<Effect>,
    /// Lists that ended playbacks have left, so that starting one allocates nothing.
    #[serde(skip)]
    spares: Vec<Bindings>,
}

impl Clips {
    #[inline]
    pub fn player(&self, id: PlayerId) -> Option<&Player> {
        self.players[id.kind as usize].get(id.key)
    }

    /// For changes that need no sampling.
    pub fn player_mut(&mut self, id: PlayerId) -> Option<(&mut Player, &Library)> {
        Some((self.players[id.kind as usize].get_mut(id.key)?, &self.library))
    }

    pub fn players_of(&self, kind: PlayerKind) -> impl Iterator<Item = (PlayerId, &Player)> {
        self.players[kind as usize].iter().map(move |(key, player)| (PlayerId { kind, key }, player))
    }

    /// Call after giving a playback a clock other than the simulation's.
    pub fn wake_beat(&mut self) {
        self.may_play_on_beat = true;
    }

    pub fn next_run(&mut self) -> u64 {
        self.last_run += 1;
        self.last_run
    }

    pub fn empty_bindings(&mut self) -> Bindings {
        let mut bindings = self.spares.pop().unwrap_or_default();
        bindings.channels.clear();
        bindings.gates.clear();
        bindings
    }

    /// Changes a player, and applies what that does at once. None if there is no such player.
    pub fn edit<T>(
        &mut self,
        nodes: &mut Nodes,
        id: PlayerId,
        motion: Motion,
        change: impl FnOnce(&mut Player, &mut Sink) -> T,
    ) -> Option<T> {
        let player = self.players[id.kind as usize].get_mut(id.key)?;
        let mut effects = std::mem::take(&mut self.effects);
        let root = player.root;
        let result =
            change(player, &mut Sink { library: &self.library, nodes, effects: &mut effects, player: id, root });
        effects.drain(..).for_each(|effect| self.apply(nodes, effect, motion));
        self.effects = effects;
        Some(result)
    }

    pub fn stop(&mut self, nodes: &mut Nodes, id: PlayerId, fade_steps: f64, is_chosen: impl Fn(&Playback) -> bool) {
        let spare = self.edit(nodes, id, Motion::Teleport, |player, sink| player.stop(fade_steps, sink, is_chosen));
        self.spares.extend(spare.flatten());
    }

    /// Replaces what the playback's slot holds.
    pub fn play(&mut self, nodes: &mut Nodes, id: PlayerId, playback: Playback, start: Start) -> Result<()> {
        if self.player(id).is_some_and(|player| player.root != start.root) {
            self.remove(nodes, id);
        }
        let player = self.players[id.kind as usize].get_or_insert_with(id.key, Player::default);
        player.root = start.root;
        let slot = playback.slot;
        if player.clips().filter(|other| other.slot != slot).count() >= MAX_SLOTS {
            return Err(error!(Limit, "a player has at most {MAX_SLOTS} slots"));
        }
        self.may_play_on_beat |= playback.clock != Domain::Simulation;
        self.stop(nodes, id, start.fade_steps, |other| other.slot == slot);
        self.edit(nodes, id, start.motion, |player, sink| player.start(playback, start.fade_steps, start.jump, sink));
        Ok(())
    }

    pub fn remove(&mut self, nodes: &mut Nodes, id: PlayerId) {
        self.stop(nodes, id, 0.0, |_| true);
        self.players[id.kind as usize].remove(id.key);
    }

    pub fn remove_node(&mut self, nodes: &mut Nodes, row: Row) {
        for kind in [PlayerKind::Frames, PlayerKind::Node] {
            self.remove(nodes, PlayerId { kind, key: row });
        }
    }

    /// Frees the replaced clips that nothing plays, and gives them. No cue may be waiting.
    pub fn sweep(&mut self) -> Vec<ClipId> {
        let playbacks = self.players.iter().flat_map(Store::values).flat_map(|player| &player.layers);
        self.library.sweep(playbacks.map(|playback| playback.clip))
    }

    #[inline]
    fn apply(&mut self, nodes: &mut Nodes, effect: Effect, motion: Motion) {
        match effect {
            Effect::Write(target, ..) | Effect::Show(target, _) if !nodes.slots.holds(target) => {}
            Effect::Write(target, binding, value) => effects::write(nodes, target.row, binding, value, motion),
            Effect::Show(target, Picture::Frame(frame)) => nodes.show_frame(target.row, frame),
            Effect::Show(target, Picture::Sprite(sprite)) => nodes.show_sprite(target.row, sprite),
            Effect::Switch(switch) => self.switches.push(switch),
            Effect::Cue(cue) => self.cues.push(cue),
            Effect::Orphaned(id) => self.remove(nodes, id),
        }
    }

    pub fn tick(&mut self, jobs: &Jobs, nodes: &mut Nodes) {
        self.step(jobs, nodes, Pulse([true, false, false]), Motion::Glide);
    }

    pub fn beat(&mut self, jobs: &Jobs, nodes: &mut Nodes, clock: &Clock) {
        if self.may_play_on_beat {
            // Only ticks leave a pose for frames to interpolate from.
            self.step(jobs, nodes, Pulse([false, clock.runs(Domain::Presentation), true]), Motion::Teleport);
            let mut playbacks = self.players.iter().flat_map(Store::values).flat_map(|player| &player.layers);
            self.may_play_on_beat = playbacks.any(|playback| playback.clock != Domain::Simulation);
        }
    }

    fn step(&mut self, jobs: &Jobs, nodes: &mut Nodes, pulse: Pulse, motion: Motion) {
        let mut outputs = std::mem::take(&mut self.outputs);
        for kind in PlayerKind::ALL {
            let (keys, players) = self.players[kind as usize].split_mut();
            let (players, library, world) = (Disjoint::new(players), &self.library, &*nodes);
            jobs.collect(keys.len(), PLAYERS_PER_CHUNK, &mut outputs, |range, effects| {
                // SAFETY: The ranges do not overlap, and each is handed out once.
                let chunk = unsafe { players.range_mut(range.clone()) };
                for (&key, player) in keys[range].iter().zip(chunk) {
                    let (id, root) = (PlayerId { kind, key }, player.root);
                    match root {
                        Some(root) if !world.slots.holds(root) => effects.push(Effect::Orphaned(id)),
                        Some(root) if !world.processes(root.row, Processing::ANIMATION) => {}
                        _ if player.is_paused => {}
                        _ => player.step(pulse, &mut Sink { library, nodes: world, effects, player: id, root }),
                    }
                }
            });
            outputs.iter().for_each(|&effect| self.apply(nodes, effect, motion));
        }
        self.outputs = outputs;
    }
}

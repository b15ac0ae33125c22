//! A player: the clips that play together from one root, one to a slot.

use sente_kernel::Row;
use sente_kernel::clock::Domain;
use sente_kernel::nodes::Owner;
use serde::{Deserialize, Serialize};
use smallvec::SmallVec;

use super::clip::Looping;
use super::effects::{ClipCueKind, ShapeChange, Sink, read};
use super::library::Library;
use super::mixing::sample_mix;
use super::playback::{Bindings, Jump, Playback, Status};

pub const MAX_SLOTS: usize = 16;
/// More cross-fades than this at once cut the oldest short.
const MAX_FADING: usize = 4;

/// In the order that they step, so that the later kind wins where two write one number.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum PlayerKind {
    /// Of `.animate`.
    Frames,
    /// A node's own.
    Node,
    Named,
}

impl PlayerKind {
    pub const ALL: [Self; 3] = [Self::Frames, Self::Node, Self::Named];
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct PlayerId {
    pub kind: PlayerKind,
    /// Its node, or the number that script gave a named player.
    pub key: Row,
}

#[derive(Default, Serialize, Deserialize)]
#[repr(C)]
pub struct Player {
    pub root: Option<Owner>,
    pub is_paused: bool,
    /// Oldest first.
    pub layers: SmallVec<[Playback; 1]>,
}

/// Which of the engine's steps this is.
#[derive(Clone, Copy)]
pub(super) struct Pulse(pub [bool; 3]);

impl Pulse {
    #[inline]
    fn moves(self, clock: Domain) -> bool {
        self.0[clock as usize]
    }
}

impl Player {
    /// Those that have not ended.
    pub fn clips(&self) -> impl DoubleEndedIterator<Item = &Playback> {
        self.layers.iter().filter(|playback| playback.status != Status::FadingOut)
    }

    pub fn clips_mut(&mut self) -> impl Iterator<Item = &mut Playback> {
        self.layers.iter_mut().filter(|playback| playback.status != Status::FadingOut)
    }

    pub fn run(&self, run: u64) -> Option<&Playback> {
        self.clips().find(|playback| playback.run == run)
    }

    /// The clip that getters describe: the heaviest of those that play, and the oldest of equals.
    pub fn main(&self) -> Option<&Playback> {
        let rank = |playback: &Playback| (playback.status == Status::Playing, playback.weight.to_bits());
        self.clips().rev().max_by_key(|playback| rank(playback))
    }

    pub fn is_playing(&self) -> bool {
        self.clips().any(|playback| playback.status == Status::Playing)
    }

    pub fn open_windows<'a>(&'a self, library: &'a Library) -> impl Iterator<Item = &'a str> {
        self.clips().flat_map(|playback| {
            let windows = library[playback.clip].windows.iter().enumerate();
            let open = windows.filter(|(index, _)| playback.open_windows() >> index & 1 == 1);
            open.filter_map(|(_, window)| window.name.as_deref())
        })
    }

    pub fn is_open(&self, library: &Library, window: &str) -> bool {
        self.open_windows(library).any(|name| name == window)
    }

    #[inline]
    pub(super) fn step(&mut self, pulse: Pulse, sink: &mut Sink) {
        if let [playback] = &mut self.layers[..]
            && playback.status == Status::Playing
            && pulse.moves(playback.clock)
            && playback.elapsed + playback.step < playback.quiet_until
        {
            playback.elapsed += playback.step;
            return;
        }
        self.step_fully(pulse, sink);
    }

    fn step_fully(&mut self, pulse: Pulse, sink: &mut Sink) {
        let mut has_moved = false;
        for playback in self.layers.iter_mut().filter(|playback| pulse.moves(playback.clock)) {
            playback.brief = 0;
            if playback.status != Status::Finished {
                playback.elapsed += playback.step;
                if playback.looping == Looping::Once {
                    playback.elapsed = playback.elapsed.min(sink.library[playback.clip].duration);
                }
                playback.advance_fade();
                has_moved = true;
            }
        }
        if has_moved {
            self.sample(sink);
            for playback in &mut self.layers {
                if playback.status == Status::Playing && pulse.moves(playback.clock) {
                    playback.catch_up(sink);
                    if playback.brief != 0 {
                        playback.quiet_until = 0;
                    }
                }
            }
            if self.layers.len() > 1 || self.layers[0].status == Status::FadingOut {
                self.layers.retain(|playback| playback.status != Status::FadingOut || playback.fade > 0.0);
            }
        }
    }

    /// Writes the pose of the present moment.
    pub fn sample(&mut self, sink: &mut Sink) {
        match &mut self.layers[..] {
            [only] if only.status == Status::Playing && only.fade == 1.0 && only.weight > 0.0 => {
                only.sample_alone(sink);
            }
            layers => sample_mix(layers, sink),
        }
    }

    /// Ends the clips that `is_chosen` picks. With `fade_steps` their poses fade out, and otherwise they are kept.
    pub fn stop(
        &mut self,
        fade_steps: f64,
        sink: &mut Sink,
        is_chosen: impl Fn(&Playback) -> bool,
    ) -> Option<Bindings> {
        let mut spare = None;
        let mut n_fading = self.layers.iter().filter(|playback| playback.status == Status::FadingOut).count();
        self.layers.retain(|playback| {
            let is_chosen = is_chosen(playback);
            let stays = match playback.status {
                Status::FadingOut if n_fading >= MAX_FADING || is_chosen && fade_steps == 0.0 => {
                    n_fading -= 1;
                    false
                }
                Status::FadingOut => true,
                _ if !is_chosen => true,
                Status::Playing => {
                    playback.resets &= fade_steps == 0.0;
                    playback.wind_up(ShapeChange::Off, sink);
                    sink.cue(playback, ClipCueKind::Ended { is_finished: false });
                    (playback.status, playback.fade_per_step) = (Status::FadingOut, -1.0 / fade_steps.max(1.0));
                    fade_steps > 0.0
                }
                Status::Finished => {
                    sink.cue(playback, ClipCueKind::Ended { is_finished: true });
                    false
                }
            };
            if !stays {
                spare = Some(std::mem::take(&mut playback.bindings));
            }
            stays
        });
        spare
    }

    /// The slot must be free. Writes the first pose, and fires the markers at 0 unless it starts with a jump.
    pub(super) fn start(&mut self, mut playback: Playback, fade_steps: f64, jump: Option<Jump>, sink: &mut Sink) {
        let clip = &sink.library[playback.clip];
        for channel in &mut playback.bindings.channels {
            let binding = clip.tracks[channel.track as usize].binding;
            channel.rest = channel.target.and_then(|target| read(sink.nodes, target.row, binding)).or(channel.rest);
        }
        let open = clip.windows_at(playback.looping, jump.map_or(0, |jump| jump.to));
        playback.bindings.gates.iter_mut().for_each(|gate| gate.begin(open >> gate.window & 1 == 1, sink));
        if fade_steps > 0.0 {
            (playback.fade, playback.fade_per_step) = (0.0, 1.0 / fade_steps.max(1.0));
        }
        if let Some(jump) = jump {
            playback.jump(jump, sink);
        }
        self.is_paused = false;
        self.layers.push(playback);
        self.sample(sink);
        if let (Some(playback), None) = (self.layers.last_mut(), jump) {
            playback.catch_up(sink);
        }
    }

    pub fn jump(&mut self, jump: Jump, slot: Option<u32>, sink: &mut Sink) {
        for playback in self.clips_mut().filter(|playback| slot.is_none_or(|slot| slot == playback.slot)) {
            playback.jump(jump, sink);
        }
        self.sample(sink);
    }

    /// Ends every clip, and puts back what each has moved.
    pub fn reset(&mut self, sink: &mut Sink) {
        // Newest first, so that the oldest, which saw the untouched pose, has the last word.
        for playback in self.layers.iter_mut().rev() {
            playback.resets = false;
            playback.reset_pose(sink);
        }
        self.stop(0.0, sink, |_| true);
    }
}

impl Playback {
    fn advance_fade(&mut self) {
        // A sum of equal steps may stop just short of either end.
        self.fade = match self.fade + self.fade_per_step {
            ..1e-9 => 0.0,
            0.999_999_999.. => 1.0,
            fade => fade,
        };
    }
}

//! The game's side of sound.
//!
//! Invariant: nothing here waits for the mixer, or asks it about a sound. Both work out where a sound is by the same
//! sums. Without a device the clock is the engine's beat, so every answer is the same in every run.

mod buses;
mod play;
mod playing;
mod voices;

use std::sync::atomic::Ordering::Relaxed;

use sente_kernel::{Aabb, Core, Result, Vec2};

pub use self::play::{Channel, Grid, Hold, Place, Play, Spot, Stealing, Tempo};
pub use self::playing::Playing;
use crate::mixer::{Command, DECLICK_FRAMES, VoiceChange};
use crate::output::device::Opener;
use crate::output::{Beat, Link, system};
use crate::{Bus, DeviceState, EffectSpec, FRAMES_PER_BEAT, MAX_BUSES, Output, Sounds};

pub const MAX_CHANNELS: usize = 1024;
/// A device's clock and the game's may be this far apart, which is more than a buffer and a frame.
const SLACK_FRAMES: i64 = 3200;

pub struct Audio {
    pub sounds: Sounds,
    /// At most [`MAX_CHANNELS`].
    pub n_channels: usize,
    pub stealing: Stealing,
    /// None listens from the camera.
    pub ear: Option<Spot>,
    /// The effect on [`Bus::ROOM`] where the listener is. The last that holds the listener counts.
    pub zones: Vec<(Aabb, EffectSpec)>,
    /// The same for everywhere else.
    pub outdoors: EffectSpec,
    pub n_stolen: u64,
    pub n_refused: u64,
    output: Output,
    /// Made on first use, so that a silent game starts no thread and opens no device.
    pub(crate) link: Option<Link>,
    linked_at: u64,
    now: u64,
    camera: Vec2,
    /// The least [`Hold`] that stopped a sound on the last beat.
    stoppage: Option<Hold>,
    n_started: u64,
    playing: Vec<Playing>,
    buses: Vec<buses::Settings>,
    beat: Box<Beat>,
}

impl Default for Audio {
    fn default() -> Self {
        Self::new(Output::Nowhere)
    }
}

impl Spot {
    /// Gives false on the first call after its node has gone.
    fn follow(&mut self, core: &Core) -> bool {
        let is_orphan = self.node.take_if(|node| !core.nodes.slots.holds(*node)).is_some();
        self.point = self.node.map_or(self.point, |node| core.nodes.pos(node.row));
        !is_orphan
    }
}

impl Audio {
    pub fn new(output: Output) -> Self {
        Self {
            sounds: Sounds::default(),
            n_channels: 128,
            stealing: Stealing::default(),
            ear: None,
            zones: Vec::new(),
            outdoors: EffectSpec::None,
            n_stolen: 0,
            n_refused: 0,
            output,
            link: None,
            linked_at: 0,
            now: 0,
            camera: Vec2::ZERO,
            stoppage: None,
            n_started: 0,
            playing: Vec::new(),
            buses: vec![buses::Settings::default(); MAX_BUSES],
            beat: Box::new([[0.0; FRAMES_PER_BEAT]; 2]),
        }
    }

    /// Silences this, and gives its output to whatever follows it.
    pub fn take_output(&mut self) -> Output {
        std::mem::take(self).output
    }

    /// Completes the WAV file, if there is one.
    pub fn finish(&mut self) -> Result<()> {
        match std::mem::take(&mut self.output) {
            Output::File(file) => file.finish(),
            Output::Nowhere | Output::Device => Ok(()),
        }
    }

    fn link(&mut self) -> &mut Link {
        if self.link.is_none() {
            self.connect(matches!(self.output, Output::Device).then(|| Box::new(system::open) as _));
        }
        self.link.as_mut().expect("it has just been made")
    }

    pub(crate) fn connect(&mut self, opener: Option<Opener>) {
        (self.link, self.linked_at) = (Some(Link::new(opener)), self.now);
        self.playing.reserve(2 * self.n_channels);
        let to_master = [Bus::ROOM, Bus::DRY_EFFECTS, Bus::DRY_MUSIC].map(|bus| (bus, Bus::MASTER));
        for (from, to) in to_master.into_iter().chain([(Bus::EFFECTS, Bus::ROOM), (Bus::MUSIC, Bus::ROOM)]) {
            self.set_routes(from, vec![(to, 1.0)]).expect("these make no cycle");
        }
    }

    fn send(&mut self, command: Command) {
        self.link().send(command);
    }

    /// Hands the mixer all that was asked of it since the last time.
    pub fn flush(&mut self) {
        self.link.iter_mut().for_each(Link::flush);
    }

    /// In frames of the mix. It never stops.
    pub fn now(&self) -> u64 {
        self.now
    }

    pub fn listener(&self) -> Vec2 {
        self.ear.map_or(self.camera, |ear| ear.point)
    }

    /// Finds where the listener is now.
    pub fn listen(&mut self, core: &Core) {
        self.camera = core.camera.center();
        self.ear.as_mut().map(|ear| ear.follow(core));
    }

    /// The index of the listener's zone.
    pub fn zone(&self) -> Option<usize> {
        self.zones.iter().rposition(|(area, _)| area.contains(self.listener()))
    }

    /// Ends one beat of the engine's clock.
    pub fn step(&mut self, core: &Core) {
        self.listen(core);
        self.set_bus_effect(Bus::ROOM, self.zone().map_or(self.outdoors, |zone| self.zones[zone].1));
        self.follow_game(core);
        let lead = self.device_lead();
        self.advance(if lead < -SLACK_FRAMES { 0 } else { FRAMES_PER_BEAT as u64 });
        self.catch_up();
        if let Some(link) = &mut self.link {
            link.flush();
            link.mix(&mut self.beat);
        }
        if let Output::File(file) = &mut self.output {
            file.write(self.beat.each_ref().map(|side| &side[..]));
        }
    }

    fn follow_game(&mut self, core: &Core) {
        let stoppage = match core.clock.is_paused() || core.clock.scale == 0.0 {
            true => Some(Hold::Pause),
            false => (core.clock.speed() == 0.0).then_some(Hold::HitStop),
        };
        let stopped_before = std::mem::replace(&mut self.stoppage, stoppage);
        let listener = self.listener();
        for index in (0..self.playing.len()).rev() {
            let one = &mut self.playing[index];
            let stops = |stoppage: Option<Hold>| stoppage.is_some_and(|least| one.play.hold >= least);
            one.is_held = stops(stoppage) && (one.is_held || !stops(stopped_before));
            let has_node = one.play.place.as_mut().is_none_or(|place| place.spot.follow(core));
            let (channel, is_endless) = (one.channel, one.play.looped_s.is_some());
            let sides = one.play.place.map_or(one.sides, |_| one.play.sides(listener));
            let has_moved = std::mem::replace(&mut one.sides, sides) != sides;
            let stands_still = one.is_standing_still();
            if std::mem::replace(&mut one.stands_still, stands_still) != stands_still {
                // The mixer plays on while it fades out.
                one.advance(if stands_still && one.levels.age > 0 { DECLICK_FRAMES.into() } else { 0 });
                self.send(Command::Voice(channel.0, VoiceChange::Hold(stands_still)));
            }
            if has_moved {
                let frames = FRAMES_PER_BEAT as u32;
                self.send(Command::Voice(channel.0, VoiceChange::Sides { gains: sides, frames }));
            }
            if is_endless && !has_node {
                self.stop_where(0, |other| other.channel == channel);
            }
        }
    }

    fn advance(&mut self, n_frames: u64) {
        self.now += n_frames;
        self.playing.retain_mut(|one| {
            one.advance(if one.stands_still { 0 } else { n_frames });
            !one.cursor.is_over() && !one.levels.has_ended()
        });
    }

    /// How far a device is ahead of this clock.
    fn device_lead(&self) -> i64 {
        let link = self.link.as_ref().filter(|link| link.device().is_some());
        link.map_or(0, |link| (self.linked_at + link.n_frames_mixed()) as i64 - self.now as i64)
    }

    /// Music plays on while the game is stalled, and this clock must know.
    fn catch_up(&mut self) {
        if let lead @ SLACK_FRAMES.. = self.device_lead() {
            self.advance(lead as u64);
        }
    }

    /// The left and right of the last beat. It is silent while a device has the mix.
    pub fn last_beat(&self) -> &[[f32; FRAMES_PER_BEAT]; 2] {
        &self.beat
    }

    pub fn has_device(&self) -> bool {
        matches!(self.output, Output::Device)
    }

    pub fn device_state(&self) -> DeviceState {
        self.link.as_ref().and_then(Link::device).map(|device| device.state()).unwrap_or_default()
    }

    pub fn device_fault(&self) -> String {
        self.link.as_ref().and_then(Link::device).map(|device| device.fault()).unwrap_or_default()
    }

    pub fn n_underruns(&self) -> u64 {
        self.link.as_ref().and_then(Link::device).map_or(0, |device| device.trouble.n_underruns.load(Relaxed))
    }

    /// In the mixer, with those that are fading out.
    pub fn n_voices(&self) -> usize {
        self.link.as_ref().map_or(0, Link::n_voices)
    }
}

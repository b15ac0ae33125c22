//! Starting, changing and stopping sounds. A change to a sound that has ended does nothing.

use std::sync::Arc;

use sente_kernel::{Result, error};
use smallvec::SmallVec;

use super::{Audio, Channel, Grid, Play, Playing, Stealing};
use crate::files::Feeder;
use crate::kernels::kernel_for;
use crate::mixer::step_of;
use crate::mixer::{Command, Cursor, DECLICK_FRAMES, Fader, Head, Level, Levels, Source, Span, Voice, VoiceChange};
use crate::{EffectSpec, Fade, RATE_HZ, Sound};

const MAX_LAYERS: usize = 16;
/// Of music and streams together.
const MAX_STREAMS: usize = 64;

fn span_of(sounds: &[Arc<Sound>], looped_s: Option<(f64, f64)>) -> Result<Span> {
    let Some(first) = sounds.first().filter(|_| sounds.len() <= MAX_LAYERS) else {
        return Err(error!(Limit, "stems need from 1 to {MAX_LAYERS} files"));
    };
    if let Some(other) = sounds.iter().find(|other| other.rate_hz != first.rate_hz) {
        let [a, b] = [first, other].map(|sound| format!("{} is at {} Hz", sound.path, sound.rate_hz));
        return Err(error!(BadAsset, "stems must have one sample rate, but {a} and {b}"));
    }
    let n_frames = sounds.iter().map(|sound| sound.n_frames).max().unwrap_or(0);
    let frame = |seconds: f64| ((seconds * f64::from(first.rate_hz)).round() as u64).min(n_frames);
    match looped_s.map(|(start_s, end_s)| (frame(start_s), frame(end_s))) {
        Some((start, end)) if start >= end => {
            Err(error!(BadArgument, "the loop is empty; {} lasts {:.3} s", first.path, first.duration_s()))
        }
        looped => Ok(Span { n_frames, looped }),
    }
}

fn cursor_at(span: Span, rate_hz: f64, position_s: f64, pitch: f64) -> Cursor {
    Cursor::new(span, (position_s.clamp(0.0, 1e9) * rate_hz).round() as i64, rate_hz * pitch)
}

impl Audio {
    /// Several sounds are stems, of which the first is heard. Gives None if there is no channel for it, or it is out
    /// of earshot and will not last until the listener comes.
    pub fn play(&mut self, sounds: &[Arc<Sound>], play: &Play) -> Result<Option<Channel>> {
        self.catch_up();
        let span = span_of(sounds, play.looped_s)?;
        let is_streamed = play.streams.unwrap_or(play.is_music || !sounds[0].is_short());
        let n_streams = || self.playing.iter().filter(|other| other.is_streamed || other.play.is_music).count();
        if (is_streamed || play.is_music) && n_streams() >= MAX_STREAMS {
            return Err(error!(Limit, "{MAX_STREAMS} pieces of music and streams are playing already"));
        }
        let leader = play.lead.and_then(|(channel, grid)| Some((self.get(channel)?, grid)));
        let lead = leader.map(|(it, grid)| it.grid_frames(grid).map(|grid| (it.channel.0, grid))).transpose()?;
        let delay = leader.map_or(0, |(leader, _)| leader.cursor.wait_for(lead.map(|(_, grid)| grid)));
        let sides = play.sides(self.listener());
        if (sides == [0.0; 2] && span.looped.is_none()) || !(play.is_music || self.make_room(&sounds[0], play)) {
            return Ok(None);
        }

        let mut cursor = cursor_at(span, sounds[0].rate_hz.into(), play.offset_s, play.pitch);
        let mut levels = Levels {
            age: 0,
            volume: Fader::new(play.volume),
            layers: (0..sounds.len()).map(|layer| Fader::new(if layer == 0 { 1.0 } else { 0.0 })).collect(),
            presence: Fader::new(1.0),
            ends_at: None,
        };
        let head = self.head(sounds, cursor, is_streamed)?;
        let voice = Voice::new(play.bus, head, kernel_for(cursor.step), levels.clone(), sides);
        let fade = play.fade_in.declicked(cursor.frame() > 0);
        levels.enter(&mut cursor, delay, fade);
        let channel = Channel(self.n_started);
        self.n_started += 1;
        self.send(Command::Start { id: channel.0, voice, fade, lead });
        self.playing.push(Playing {
            channel,
            sounds: sounds.iter().cloned().collect(),
            play: *play,
            effect: EffectSpec::None,
            is_paused: false,
            is_held: false,
            stands_still: false,
            sides,
            is_streamed,
            cursor,
            levels,
        });
        Ok(Some(channel))
    }

    fn head(&mut self, sounds: &[Arc<Sound>], cursor: Cursor, is_streamed: bool) -> Result<Head> {
        if !is_streamed {
            let layers = sounds.iter().map(|sound| sound.decoded().cloned()).collect::<Result<SmallVec<_>>>()?;
            return Ok(Head { cursor, source: Source::Memory(layers) });
        }
        let (feeder, stream) = Feeder::new(sounds, cursor.span, cursor.frame());
        self.link().add_feeder(feeder);
        Ok(Head { cursor, source: Source::Stream(Box::new(stream)) })
    }

    /// Steals a channel if it must. Gives whether there is one now.
    fn make_room(&mut self, sound: &Arc<Sound>, play: &Play) -> bool {
        let rivals = self.playing.iter().filter(|other| !other.play.is_music);
        let is_twin = |other: &&Playing| Arc::ptr_eq(&other.sounds[0], sound);
        let has_too_many_twins = play.limit < self.n_channels && rivals.clone().filter(is_twin).count() >= play.limit;
        if !has_too_many_twins && self.n_busy() < self.n_channels {
            return true;
        }
        let worth = |other: &Playing| match self.stealing {
            Stealing::Quietest => (other.play.priority, other.loudness()),
            Stealing::Oldest | Stealing::Lower => (other.play.priority, 0.0),
        };
        let candidates = rivals.filter(|other| !has_too_many_twins || is_twin(other));
        let least = candidates.reduce(|least, other| if worth(other) < worth(least) { other } else { least });
        let gives_way = |least: &&Playing| {
            least.play.priority < play.priority
                || (least.play.priority == play.priority && self.stealing != Stealing::Lower)
        };
        let Some(channel) = least.filter(gives_way).map(|least| least.channel) else {
            self.n_refused += 1;
            return false;
        };
        self.n_stolen += 1;
        self.stop_where(0, |other| other.channel == channel);
        true
    }

    /// Channels in use.
    pub fn n_busy(&self) -> usize {
        self.playing.iter().filter(|one| !one.play.is_music).count()
    }

    /// Oldest first.
    pub fn playing(&self) -> &[Playing] {
        &self.playing
    }

    fn index_of(&self, channel: Channel) -> Option<usize> {
        self.playing.binary_search_by_key(&channel, |one| one.channel).ok()
    }

    pub fn get(&self, channel: Channel) -> Option<&Playing> {
        self.index_of(channel).map(|index| &self.playing[index])
    }

    fn get_mut(&mut self, channel: Channel) -> Option<&mut Playing> {
        self.index_of(channel).map(|index| &mut self.playing[index])
    }

    fn change_level(&mut self, channel: Channel, level: Level, fade: Fade, on: Option<Grid>) -> Result<()> {
        let Some(index) = self.index_of(channel) else { return Ok(()) };
        let one = &mut self.playing[index];
        let grid = on.map(|grid| one.grid_frames(grid)).transpose()?;
        let delay = one.cursor.wait_for(grid);
        // The game sees a change without a fade at once. Only the mixer smooths it.
        one.levels.change(level, delay, fade, one.stands_still);
        if one.levels.has_ended() {
            self.playing.remove(index);
        }
        self.send(Command::Voice(channel.0, VoiceChange::Level { level, fade, grid }));
        Ok(())
    }

    pub fn fade_volume(&mut self, channel: Channel, fade: Fade, on: Option<Grid>) -> Result<()> {
        self.change_level(channel, Level::Volume, fade, on)
    }

    pub fn fade_layer(&mut self, channel: Channel, layer: usize, fade: Fade, on: Option<Grid>) -> Result<()> {
        if self.get(channel).is_some_and(|one| layer >= one.sounds.len()) {
            return Err(error!(BadArgument, "there is no layer {layer}"));
        }
        self.change_level(channel, Level::Layer(layer), fade, on)
    }

    /// The fade's `to` is 0.
    pub fn stop(&mut self, channel: Channel, fade: Fade, on: Option<Grid>) -> Result<()> {
        self.change_level(channel, Level::End, fade, on)
    }

    pub fn stop_where(&mut self, fade_frames: u32, is_chosen: impl Fn(&Playing) -> bool) {
        for index in (0..self.playing.len()).rev() {
            if is_chosen(&self.playing[index]) {
                let stopped = self.stop(self.playing[index].channel, Fade::linear(0.0, fade_frames), None);
                stopped.expect("only a grid can be wrong");
            }
        }
    }

    /// From now on it has no place.
    pub fn set_pan(&mut self, channel: Channel, pan: f32) {
        let listener = self.listener();
        let Some(one) = self.get_mut(channel) else { return };
        (one.play.pan, one.play.place) = (pan, None);
        one.sides = one.play.sides(listener);
        let change = VoiceChange::Sides { gains: one.sides, frames: DECLICK_FRAMES };
        self.send(Command::Voice(channel.0, change));
    }

    pub fn pan(&self, one: &Playing) -> f32 {
        one.play.gain_and_pan(self.listener()).1
    }

    pub fn set_pitch(&mut self, channel: Channel, pitch: f64) {
        let Some(one) = self.get_mut(channel) else { return };
        let step = step_of(one.rate_hz() * pitch, RATE_HZ);
        (one.play.pitch, one.cursor.step) = (pitch, step);
        self.send(Command::Voice(channel.0, VoiceChange::Pace { step, kernel: kernel_for(step) }));
    }

    pub fn set_paused(&mut self, channel: Channel, is_paused: bool) {
        if let Some(one) = self.get_mut(channel) {
            one.is_paused = is_paused;
        }
    }

    pub fn set_effect(&mut self, channel: Channel, effect: EffectSpec) {
        let Some(one) = self.get_mut(channel) else { return };
        let change = super::buses::change_to(&mut one.effect, effect);
        self.send(Command::Voice(channel.0, VoiceChange::Effect(change)));
    }

    /// Gives whether it was playing. Past the end, a loop wraps round and any other sound ends.
    pub fn seek(&mut self, channel: Channel, position_s: f64) -> Result<bool> {
        let Some(one) = self.get_mut(channel) else { return Ok(false) };
        one.cursor = cursor_at(one.cursor.span, one.rate_hz(), position_s, one.play.pitch);
        let (sounds, cursor, is_streamed) = (one.sounds.clone(), one.cursor, one.is_streamed);
        if cursor.is_over() {
            self.stop_where(0, |other| other.channel == channel);
        } else {
            let head = self.head(&sounds, cursor, is_streamed)?;
            self.send(Command::Voice(channel.0, VoiceChange::Seek(head)));
        }
        Ok(true)
    }
}

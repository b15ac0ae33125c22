//! Sampling a player's clips into one pose.

use sente_kernel::Row;
use smallvec::SmallVec;

use super::clip::{Binding, Mode, Time};
use super::effects::Sink;
use super::playback::{Playback, Status};

/// What one channel would write.
struct Share<'a> {
    /// Channels with the same key write the same number.
    key: (Option<Row>, u32, &'a str),
    layer: usize,
    channel: usize,
    value: f64,
    weight: f64,
}

impl Binding {
    fn rank(self) -> u32 {
        match self {
            Self::Visible => 0,
            Self::Frame | Self::Picture => 1,
            Self::Emitting => 2,
            Self::Value => 3,
            Self::Script => 4,
            Self::Color(channel) => 8 + u32::from(channel),
            Self::Property(property) => 512 + property as u32,
        }
    }
}

impl Playback {
    #[inline]
    fn offer(&mut self, index: usize, mode: Mode, value: f64, sink: &mut Sink) {
        let is_due = match (mode, self.bindings.channels[index].written) {
            (Mode::Change, Some(written)) => written != value,
            (Mode::Once, Some(_)) => false,
            _ => true,
        };
        if is_due {
            self.write(index, value, sink);
        }
    }

    /// Samples a clip that has its player to itself, and works out how long it can then be left alone.
    #[inline]
    pub(super) fn sample_alone(&mut self, sink: &mut Sink) {
        let clip = &sink.library[self.clip];
        let (time, is_backward) = clip.position(self.looping, self.elapsed);
        let next_marker = clip.markers.get(clip.markers.partition_point(|marker| marker.at <= time));
        let mut quiet_until: Time = next_marker.map_or(clip.duration, |marker| marker.at);
        for index in 0..self.bindings.channels.len() {
            let channel = &self.bindings.channels[index];
            let track = &clip.tracks[channel.track as usize];
            let (value, changes_at) = track.sample(time, clip.duration, channel.n_frames);
            quiet_until = quiet_until.min(if track.mode == Mode::Apply { 0 } else { changes_at });
            self.offer(index, track.mode, value, sink);
        }
        self.quiet_until = if is_backward { 0 } else { self.elapsed + quiet_until.saturating_sub(time) };
    }
}

/// Numbers are averaged by weight, and the heaviest clip decides what is discrete. Where a cross-fade leaves a number
/// partly uncovered, the value from before its clip makes up the rest.
pub(super) fn sample_mix(layers: &mut [Playback], sink: &mut Sink) {
    let library = sink.library;
    let mut shares = SmallVec::<[Share; 64]>::new();
    for (layer, playback) in layers.iter_mut().enumerate().filter(|(_, playback)| playback.status != Status::Finished) {
        playback.quiet_until = 0;
        let (clip, weight) = (&library[playback.clip], playback.weight * playback.fade);
        let time = playback.time(clip);
        shares.extend(playback.bindings.channels.iter().enumerate().map(|(index, channel)| {
            let track = &clip.tracks[channel.track as usize];
            let key = (channel.target.map(|target| target.row), track.binding.rank(), &*track.name);
            Share { key, layer, channel: index, value: track.sample(time, clip.duration, channel.n_frames).0, weight }
        }));
    }
    shares.sort_unstable_by_key(|share| (share.key, share.layer, share.channel));

    for group in shares.chunk_by(|a, b| a.key == b.key) {
        let Some(heaviest) = group.iter().max_by(|a, b| a.weight.total_cmp(&b.weight)) else { continue };
        let (mut sum, mut weight, mut cover) = (0.0, 0.0, 0.0);
        for share in group {
            (sum, weight) = (sum + share.value * share.weight, weight + share.weight);
            cover += layers[share.layer].fade;
            if !std::ptr::eq(share, heaviest) {
                layers[share.layer].bindings.channels[share.channel].written = None;
            }
        }
        let playback = &mut layers[heaviest.layer];
        let channel = playback.bindings.channels[heaviest.channel];
        let track = &library[playback.clip].tracks[channel.track as usize];
        let mixed = if track.is_discrete || weight == heaviest.weight { heaviest.value } else { sum / weight };
        let value = match channel.rest.filter(|_| cover < 1.0 - 1e-9) {
            Some(rest) if track.is_discrete && playback.status == Status::FadingOut && cover == 0.0 => rest,
            Some(rest) if !track.is_discrete => rest + (mixed - rest) * cover,
            _ => mixed,
        };
        if playback.weight > 0.0 {
            playback.offer(heaviest.channel, track.mode, value, sink);
        }
    }
}

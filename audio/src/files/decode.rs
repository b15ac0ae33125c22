//! A sound file as a run of mono or stereo frames.
//!
//! Invariant: a packet counts for exactly the length that its container gives it, even if it cannot be decoded. So a
//! file has the same frames at the same places whether it is measured, read whole, or entered in the middle.

use std::io::Cursor;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::Arc;

use symphonia::core::codecs::audio::well_known::CODEC_ID_MP3;
use symphonia::core::codecs::audio::{AudioDecoder, AudioDecoderOptions};
use symphonia::core::errors::{Error, Result};
use symphonia::core::formats::probe::Hint;
use symphonia::core::formats::{FormatReader, TrackType};
use symphonia::core::io::MediaSourceStream;
use symphonia::core::packet::Packet;

/// Decoding starts this far before a place, to fill the codec's overlap and bit reservoir.
const RUN_UP_FRAMES: u64 = 16_384;
/// A float file can hold anything, and one infinity would silence a reverb for good.
const MAX_SAMPLE: f32 = 16.0;

/// The demuxers and codecs trust some fields that a damaged file can get wrong.
fn guarded<T>(body: impl FnOnce() -> Result<T>) -> Result<T> {
    catch_unwind(AssertUnwindSafe(body)).unwrap_or(Err(Error::DecodeError("the decoder gave up")))
}

pub struct Decoder {
    format: Box<dyn FormatReader>,
    codec: Box<dyn AudioDecoder>,
    track_id: u32,
    pub rate_hz: u32,
    /// One or two.
    pub n_planes: usize,
    /// The last packet, which ends at `n_passed`.
    packet: Vec<Vec<f32>>,
    n_packet_frames: u64,
    n_passed: u64,
}

pub struct Survey {
    pub n_frames: u64,
    /// Why it could not be read to its end.
    pub fault: Option<Error>,
}

impl Decoder {
    pub fn open(bytes: &Arc<[u8]>) -> Result<Self> {
        guarded(|| {
            let source = MediaSourceStream::new(Box::new(Cursor::new(bytes.clone())), Default::default());
            let probe = symphonia::default::get_probe();
            let format = probe.probe(&Hint::new(), source, Default::default(), Default::default())?;
            let no_track = || Error::Unsupported("it has no sound in it");
            let track = format.default_track(TrackType::Audio).ok_or_else(no_track)?;
            let params = track.codec_params.as_ref().and_then(|params| params.audio()).ok_or_else(no_track)?;
            let codec = symphonia::default::get_codecs().make_audio_decoder(params, &AudioDecoderOptions::default())?;
            let n_planes = params.channels.as_ref().map_or(2, |channels| channels.count().clamp(1, 2));
            let (track_id, rate_hz) = (track.id, params.sample_rate.unwrap_or(0));
            Ok(Self { format, codec, track_id, rate_hz, n_planes, packet: Vec::new(), n_packet_frames: 0, n_passed: 0 })
        })
    }

    fn next_packet(&mut self) -> Result<Option<Packet>> {
        guarded(|| {
            loop {
                match self.format.next_packet()? {
                    Some(packet) if packet.track_id != self.track_id => {}
                    Some(mut packet) if self.codec.codec_params().codec == CODEC_ID_MP3 => {
                        // This demuxer alone counts the encoder's padding in a packet's length.
                        packet.dur = packet.dur.saturating_sub(packet.trim_start).saturating_sub(packet.trim_end);
                        return Ok(Some(packet));
                    }
                    packet => return Ok(packet),
                }
            }
        })
    }

    /// Counts the frames without decoding them. A header's count can be a guess, or be missing.
    pub fn survey(mut self) -> Survey {
        let mut n_frames = 0u64;
        loop {
            match self.next_packet() {
                Ok(Some(packet)) => n_frames = n_frames.saturating_add(packet.dur.get()),
                end => return Survey { n_frames, fault: end.err() },
            }
        }
    }

    /// The first frame that can still be read.
    pub fn earliest(&self) -> u64 {
        self.n_passed - self.n_packet_frames
    }

    /// Appends frames `first..first + n` to each plane. What the file lacks is silence.
    pub fn read(&mut self, first: u64, n: usize, planes: &mut [Vec<f32>]) {
        let (mut at, end) = (first, first + n as u64);
        while at < end {
            while at >= self.n_passed {
                self.take_packet(at);
            }
            let (skip, n_taken) = (at - self.earliest(), (end.min(self.n_passed) - at) as usize);
            for (index, plane) in planes.iter_mut().enumerate() {
                let decoded = self.packet.get(index).or(self.packet.first()).map_or(&[][..], Vec::as_slice);
                let rest = decoded.get(skip as usize..).unwrap_or_default();
                let len = plane.len() + n_taken;
                plane.extend(rest.iter().take(n_taken).map(|&sample| tamed(sample)));
                plane.resize(len, 0.0);
            }
            at += n_taken as u64;
        }
    }

    fn take_packet(&mut self, wanted: u64) {
        self.packet.iter_mut().for_each(Vec::clear);
        let packet = self.next_packet().ok().flatten();
        self.n_packet_frames = packet.as_ref().map_or(u64::MAX - self.n_passed, |packet| packet.dur.get());
        self.n_passed += self.n_packet_frames;
        if let Some(packet) = packet.filter(|_| self.n_passed.saturating_add(RUN_UP_FRAMES) > wanted) {
            let decode = || self.codec.decode(&packet).map(|frames| frames.copy_to_vecs_planar(&mut self.packet));
            if guarded(decode).is_ok() {
                fold_to_stereo(&mut self.packet);
            }
        }
    }
}

fn tamed(sample: f32) -> f32 {
    if sample.is_nan() { 0.0 } else { sample.clamp(-MAX_SAMPLE, MAX_SAMPLE) }
}

/// The planes come as left, right, centre, bass and then pairs. Four are two pairs, and under six have no bass.
fn fold_to_stereo(planes: &mut [Vec<f32>]) {
    let [left, right, others @ ..] = planes else { return };
    let (middle, pairs) = others.split_at(match others.len() {
        0 | 2 => 0,
        1 | 3 => 1,
        _ => 2,
    });
    for (side, plane) in [left, right].into_iter().enumerate() {
        for other in middle.iter().take(1).chain(pairs.iter().skip(side).step_by(2)) {
            plane.iter_mut().zip(other).for_each(|(sum, sample)| *sum += sample * std::f32::consts::FRAC_1_SQRT_2);
        }
    }
}

//! Decodes a stream ahead of the mixer. Loops are unrolled here, so the mixer sees one endless run of frames.

use std::sync::Arc;

use rtrb::{Producer, RingBuffer};

use super::{Decoder, Sound};
use crate::mixer::{CHUNK_FRAMES, Planes, Span, Stream};

/// Two thirds of a second at 48 kHz, and more than a beat at the highest pitch.
const N_CHUNKS_AHEAD: usize = 64;
/// A loop this short is decoded once. Finding its start again can cost more than playing it.
const MAX_KEPT_LOOP_FRAMES: u64 = 1 << 15;

struct Layer {
    sound: Arc<Sound>,
    decoder: Option<Decoder>,
    kept_loop: Option<Planes>,
    chunk: Planes,
}

impl Layer {
    fn append(&mut self, span: Span, first: u64, n: usize) {
        let is_kept = |&(start, end): &(u64, u64)| first >= start && end - start <= MAX_KEPT_LOOP_FRAMES;
        if let Some((start, end)) = span.looped.filter(is_kept) {
            let kept = self.kept_loop.get_or_insert_with(|| self.sound.decode(start, end - start));
            for (plane, kept) in self.chunk.iter_mut().zip(kept) {
                plane.extend_from_slice(&kept[(first - start) as usize..][..n]);
            }
            return;
        }
        self.decoder.take_if(|decoder| first < decoder.earliest());
        self.decoder.get_or_insert_with(|| self.sound.decoder()).read(first, n, &mut self.chunk);
    }
}

/// All layers go through one ring, so none can fall behind another.
pub struct Feeder {
    layers: Vec<Layer>,
    span: Span,
    next_frame: i64,
    ring: Producer<f32>,
}

impl Feeder {
    /// This decodes nothing yet.
    pub fn new(sounds: &[Arc<Sound>], span: Span, first_frame: i64) -> (Self, Stream) {
        let n_planes: usize = sounds.iter().map(|sound| sound.n_planes).sum();
        let (ring, consumer) = RingBuffer::new(N_CHUNKS_AHEAD * CHUNK_FRAMES * n_planes);
        let layer = |sound: &Arc<Sound>| {
            let chunk = vec![Vec::with_capacity(CHUNK_FRAMES); sound.n_planes];
            Layer { sound: sound.clone(), decoder: None, kept_loop: None, chunk }
        };
        let stream = Stream::new(consumer, sounds.iter().map(|sound| sound.n_planes), first_frame);
        (Self { layers: sounds.iter().map(layer).collect(), span, next_frame: first_frame, ring }, stream)
    }

    pub fn is_wanted(&self) -> bool {
        !self.ring.is_abandoned()
    }

    /// Fills the ring.
    pub fn feed(&mut self) {
        let n_samples = self.ring.buffer().capacity() / N_CHUNKS_AHEAD;
        while self.ring.slots() >= n_samples {
            for layer in &mut self.layers {
                layer.chunk.iter_mut().for_each(Vec::clear);
                for (first, n) in self.span.runs(self.next_frame, CHUNK_FRAMES) {
                    layer.append(self.span, first as u64, n);
                }
                // The mixer takes nothing until a whole chunk of every layer is there.
                for plane in &layer.chunk {
                    self.ring.push_entire_slice(plane).expect("there is room");
                }
            }
            self.next_frame += CHUNK_FRAMES as i64;
        }
    }
}

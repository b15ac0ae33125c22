//! The first layer. Its inputs are 0 or 1 and mostly 0, so each 1 stamps its weights onto the points around it.

use fearless_simd::{Level, Simd, dispatch};
use sente_go_rules::Point;

use super::lanes::{Floats, group_of, room};
use crate::net::features::ON_BOARD;
use crate::net::model::{LANES, MAX_CHANNELS, MAX_WIDTH};
use crate::net::{Features, Layer, Model, N_PLANES};

type Stamp = [[Floats; MAX_WIDTH]; MAX_WIDTH];

pub(super) struct Stem {
    /// Indexed `[group][plane]`.
    stamps: Vec<Stamp>,
    from_globals: Layer,
}

#[derive(Default)]
pub(super) struct Canvas {
    /// Each 1 of a position: its plane, and where its stamp starts in the frame.
    marks: Vec<(u16, u16)>,
    /// One group, with a margin for stamps at the edge.
    framed: Vec<Floats>,
    /// Every group as the board's own plane leaves it, for the last size seen.
    bare: Vec<Floats>,
}

impl Stem {
    pub fn new(model: &Model) -> Self {
        let layer = &model.from_planes;
        let mut stamps = vec![Stamp::default(); layer.n_out / LANES * N_PLANES];
        let last = MAX_WIDTH / 2 + layer.width / 2;
        for (index, stamp) in stamps.iter_mut().enumerate() {
            for tap in 0..layer.width * layer.width {
                let weights = layer.row(tap, index % N_PLANES).as_chunks().0[index / N_PLANES];
                stamp[last - tap / layer.width][last - tap % layer.width] = Floats(weights);
            }
        }
        Self { stamps, from_globals: model.from_globals.clone() }
    }

    pub fn n_groups(&self) -> usize {
        self.stamps.len() / N_PLANES
    }

    pub fn apply(&self, level: Level, features: &Features, canvas: &mut Canvas, image: &mut [Floats]) {
        let (size, Canvas { marks, framed, bare }) = (usize::from(features.size), canvas);
        let frame = size + MAX_WIDTH - 1;
        let start = |point: Point| usize::from(point.y) * frame + usize::from(point.x);
        marks.clear();
        marks.reserve(N_PLANES * size * size);
        for (plane, points) in features.planes.iter().enumerate().filter(|&(plane, _)| plane != ON_BOARD) {
            let turned = points.iter().map(|point| features.symmetry.apply(point, features.size));
            marks.extend(turned.map(|point| (plane as u16, start(point) as u16)));
        }
        let mut bias = [0.0; MAX_CHANNELS];
        self.from_globals.add_product(0, &features.globals, &mut bias);
        let is_new_size = bare.len() != self.n_groups() * frame * frame;
        if is_new_size {
            *bare = vec![Floats::default(); self.n_groups() * frame * frame];
        }
        let framed = room(framed, frame * frame);
        dispatch!(level, simd => for (group, bare) in bare.chunks_mut(frame * frame).enumerate() {
            let stamps = &self.stamps[group * N_PLANES..][..N_PLANES];
            if is_new_size {
                for point in features.planes[ON_BOARD].iter() {
                    press(simd, &stamps[ON_BOARD], &mut bare[start(point)..], frame);
                }
            }
            framed.copy_from_slice(bare);
            for &(plane, start) in &*marks {
                press(simd, &stamps[usize::from(plane)], &mut framed[start.into()..], frame);
            }
            let (bias, rows) = (group_of(simd, &bias, group), framed.chunks_exact(frame).skip(MAX_WIDTH / 2));
            for (points, row) in image[group * size * size..][..size * size].chunks_exact_mut(size).zip(rows) {
                for (point, sum) in points.iter_mut().zip(&row[MAX_WIDTH / 2..]) {
                    point.store(sum.load(simd) + bias);
                }
            }
        });
    }
}

#[inline(always)]
fn press<S: Simd>(simd: S, stamp: &Stamp, corner: &mut [Floats], frame: usize) {
    for (y, row) in stamp.iter().enumerate() {
        for (sum, weight) in corner[y * frame..][..MAX_WIDTH].iter_mut().zip(row) {
            sum.store(sum.load(simd) + weight.load(simd));
        }
    }
}

//! A short cut for crowds: neighbouring rows of upright, opaque sprites are placed and culled a vector at a time.
//! It gives the very quads that the general loop would.

use fearless_simd::f32x16;
use fearless_simd::prelude::*;
use glam::Vec2;
use sente_kernel::nodes::{Blend, Figure};
use sente_kernel::{Rotation, Row};

use super::nodes::{look_of, quad_of};
use super::shelves::{N_SHELVES, Shelves};
use crate::moment::Moment;

pub(super) const CROWD: usize = 16;

#[inline(always)]
fn part<T>(column: &[T], first: usize) -> &[T; CROWD] {
    column[first..].first_chunk().expect("the rows exist")
}

/// Never stops early, so that it compiles to vector code.
#[inline(always)]
fn all<T>(items: &[T; CROWD], test: impl Fn(usize, &T) -> bool) -> bool {
    (0..CROWD).fold(true, |holds, lane| holds & test(lane, &items[lane]))
}

#[inline(always)]
fn eight<S: Simd>(simd: S, column: &[Vec2], first: usize) -> f32x16<S> {
    f32x16::from_slice(simd, bytemuck::cast_slice(&column[first..first + 8]))
}

/// Whether the rows follow each other, and none needs more than a place and a picture.
#[inline(always)]
pub(super) fn is_crowd(moment: &Moment, rows: &[Row; CROWD]) -> bool {
    let (looks, first) = (moment.looks, rows[0].index());
    let (_, [from_rotations, to_rotations], _) = moment.transforms.drawn_columns();
    let is_upright = |_, turn: &Rotation| (turn.cos == 1.0) & (turn.sin.to_bits() == 0);
    all(rows, |lane, row| row.0 == rows[0].0 + lane as u32)
        && all(part(looks.drawn_alphas(), first), |_, &alpha| alpha == 1.0)
        && all(part(looks.figure.as_slice(), first), |_, figure| matches!(figure, Figure::Box | Figure::Circle))
        && all(part(looks.blend.as_slice(), first), |_, &blend| blend != Blend::Multiply)
        && all(part(to_rotations, first), is_upright)
        && all(part(from_rotations, first), is_upright)
        && !moment.accents.has_any(first..first + CROWD)
        && !moment.settings.sketched_rows.iter().skip(first).take(CROWD).any(|&is_sketched| is_sketched)
}

/// Adds the nodes of a crowd, up to one whose run is not open, and gives how many that was.
#[inline(always)]
pub(super) fn add<S: Simd>(
    simd: S,
    shelves: &mut Shelves,
    moment: &Moment,
    sizes: &[Vec2],
    view_reach: Vec2,
    first: usize,
) -> usize {
    let (looks, ([from_pos, to_pos], _, scales)) = (moment.looks, moment.transforms.drawn_columns());
    let (view_center, view_reach) = (eight(simd, &[moment.view.center; 8], 0), eight(simd, &[view_reach; 8], 0));
    let (mut centers, mut drawn_sizes, mut shown) = ([Vec2::ZERO; CROWD], [Vec2::ZERO; CROWD], 0);
    for half in [0, 8] {
        let (at, to) = (first + half, eight(simd, to_pos, first + half));
        let size = eight(simd, sizes, at) * eight(simd, scales, at);
        let to_center = (-eight(simd, looks.pivot.as_slice(), at) + 0.5) * size;
        let center = to + (eight(simd, from_pos, at) - to) * (1.0 - moment.tick_blend) + to_center;
        center.store_slice(bytemuck::cast_slice_mut(&mut centers[half..half + 8]));
        size.store_slice(bytemuck::cast_slice_mut(&mut drawn_sizes[half..half + 8]));
        shown |= (center - view_center).abs().simd_lt(view_reach + size.abs() * 0.5).to_bitmask() << (2 * half);
    }
    // A bit for x and one for y.
    let shown = shown & shown >> 1;
    let (layers, depths) = (part(looks.layer.as_slice(), first), part(looks.depth.as_slice(), first));
    let (sprites, figures) = (part(looks.sprite.as_slice(), first), part(looks.figure.as_slice(), first));
    let (colors, blends) = (part(looks.color.as_slice(), first), part(looks.blend.as_slice(), first));
    let (open, quads, has_trims) = (&mut shelves.open, shelves.quads.as_mut_slice(), !looks.trims.is_empty());
    for lane in 0..CROWD {
        if shown >> (2 * lane) & 1 == 0 {
            continue;
        }
        let shelf = &mut open[layers[lane] as usize % N_SHELVES];
        if shelf.look != look_of(layers[lane], depths[lane]) || shelf.pipeline != 0 {
            return lane;
        }
        let (end, quad) =
            (shelf.end, quad_of(sprites[lane], figures[lane], centers[lane], drawn_sizes[lane], colors[lane]));
        (quads[end], shelf.end) = (quad.blended(blends[lane]), end + 1);
        if has_trims
            && sprites[lane].is_some()
            && let Some(&trim) = looks.trims.get(Row((first + lane) as u32))
        {
            quads[end] = quads[end].trimmed(trim);
        }
    }
    CROWD
}

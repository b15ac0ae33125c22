//! The sizes of a table's columns, or of its rows. Content never widens a column.

use std::ops::Range;

use glam::Vec2;

use super::sizing::Measures;
use crate::css::properties::Property;
use crate::css::values::{Amount, Unit, Value};
use crate::style::Style;

#[derive(Clone, Copy)]
pub(super) struct Track {
    /// Of the cells' border boxes. None until it is known.
    pub size: Option<f32>,
    /// Its share of what the others leave, if it has no size.
    pub flex: Option<f32>,
    pub min: f32,
    pub max: f32,
    /// The margins, borders and paddings before and after the cells.
    pub spacing: Vec2,
    pub start: f32,
}

impl Default for Track {
    fn default() -> Self {
        Self { size: None, flex: None, min: 0.0, max: f32::MAX, spacing: Vec2::ZERO, start: 0.0 }
    }
}

/// What an element that spans tracks gives them.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Source {
    Group,
    Track,
    Cell,
}

pub(super) fn apply(tracks: &mut [Track], source: Source, style: &Style, axis: usize, table: Vec2) {
    let (measures, n_tracks) = (Measures::of(style, Some(table.x), Some(table.y)), tracks.len() as f32);
    let spacing =
        if source == Source::Cell { measures.margin } else { measures.margin + measures.border + measures.padding };
    tracks[0].spacing.x += spacing.start[axis];
    tracks[tracks.len() - 1].spacing.y += spacing.end[axis];
    let share = |side: f32| (side + if source == Source::Cell { measures.edges()[axis] } else { 0.0 }) / n_tracks;
    let flex = match *style.get([Property::Width, Property::Height][axis]) {
        Value::Amount(Amount(percent, Unit::Percent)) if percent >= 100.0 => Some(0.01 * percent / n_tracks),
        _ => None,
    };
    for track in tracks.iter_mut().filter(|track| source != Source::Group && track.size.is_none()) {
        if let Some(size) = measures.size[axis].filter(|_| flex.is_none()).map(share) {
            (track.size, track.flex, track.min, track.max) = (Some(size), None, size, size);
        } else {
            track.flex = track.flex.or(flex);
            track.min = track.min.max(if measures.min[axis] > 0.0 { share(measures.min[axis]) } else { 0.0 });
            track.max = track.max.min(share(measures.max[axis])).max(track.min);
        }
    }
}

/// Sizes the flexible tracks, shares out what is left of `room`, and places them all. Gives their whole length.
pub(super) fn resolve(tracks: &mut [Track], room: f32, gap: f32) -> f32 {
    let left = |tracks: &[Track]| {
        room + gap
            - tracks.iter().map(|track| track.size.unwrap_or(0.0) + track.spacing.element_sum() + gap).sum::<f32>()
    };
    // Tracks that meet a limit are fixed there, and the others start again.
    for is_last in [false, false, false, true] {
        let flex = |track: &Track| if track.size.is_none() { track.flex.unwrap_or(1.0) } else { 0.0 };
        let unit = left(tracks).max(0.0) / tracks.iter().map(flex).sum::<f32>().max(1.0);
        for track in tracks.iter_mut().filter(|track| track.size.is_none()) {
            let wanted = unit * flex(track);
            track.size = Some(wanted.min(track.max).max(track.min)).filter(|&size| is_last || size != wanted);
        }
    }
    let mut spare = left(tracks);
    if spare > 0.5 {
        let headroom = |track: &Track| track.max - track.size.unwrap_or(0.0);
        let mut tightest_first: Vec<_> = tracks.iter_mut().collect();
        tightest_first.sort_by(|a, b| headroom(a).total_cmp(&headroom(b)));
        for (n_after, track) in tightest_first.into_iter().rev().enumerate().rev() {
            let more = (spare / (n_after + 1) as f32).min(headroom(track)).max(0.0);
            (track.size, spare) = (track.size.map(|size| size + more), spare - more);
        }
    }
    let mut cursor = 0.0;
    for track in tracks {
        track.start = cursor + track.spacing.x;
        cursor = track.start + track.size.unwrap_or(0.0) + track.spacing.y + gap;
    }
    (cursor - gap).max(0.0)
}

/// Where the cells of these tracks start and end.
pub(super) fn extent(tracks: &[Track], span: &Range<usize>) -> Vec2 {
    let last = &tracks[span.end - 1];
    Vec2::new(tracks[span.start].start, last.start + last.size.unwrap_or(0.0))
}

//! A tag as the list of frames that it plays.

use sente_kernel::{Result, error};
use serde::{Deserialize, Serialize};

use super::{AtlasFile, MAX_ATLAS_FRAMES};

#[derive(Clone, Copy, Default, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Direction {
    #[default]
    Forward,
    Reverse,
    Pingpong,
    PingpongReverse,
}

impl Direction {
    /// As Aseprite numbers them.
    pub const ALL: [Self; 4] = [Self::Forward, Self::Reverse, Self::Pingpong, Self::PingpongReverse];
}

/// A tag as Aseprite keeps it.
pub struct Span {
    pub name: String,
    pub from: u32,
    pub to: u32,
    pub direction: Direction,
    /// 0 is for ever.
    pub n_passes: u32,
}

#[derive(Clone, Serialize)]
pub struct Tag {
    pub name: String,
    /// Indexes, in the order that they play: one whole cycle, or every pass of a tag that ends.
    pub frames: Vec<u32>,
    pub loops: bool,
    /// Of each frame, in place of their own.
    pub frame_ms: Option<f64>,
}

impl AtlasFile {
    pub(super) fn add_span(&mut self, first_frame: usize, span: &Span) -> Result<()> {
        let frames = (span.from..=span.to).map(|index| index + first_frame as u32).collect();
        self.add_tag(&span.name, frames, span.direction, span.n_passes).map(drop)
    }

    /// Of two tags of one name, script sees the later.
    pub(super) fn add_tag(
        &mut self,
        name: &str,
        mut pass: Vec<u32>,
        direction: Direction,
        n_passes: u32,
    ) -> Result<&mut Tag> {
        let len = pass.len().saturating_mul(n_passes.max(2) as usize);
        if len > MAX_ATLAS_FRAMES || self.n_tagged + len > 20 * MAX_ATLAS_FRAMES {
            return Err(error!(Limit, "the tag '{name}' takes the atlas past its limit of frames"));
        }
        self.n_tagged += len;
        if matches!(direction, Direction::Reverse | Direction::PingpongReverse) {
            pass.reverse();
        }
        let turns = matches!(direction, Direction::Pingpong | Direction::PingpongReverse) && pass.len() > 1;
        let mut frames = pass.clone();
        for _ in 1..if n_passes == 0 && turns { 2 } else { n_passes } {
            if turns {
                pass.reverse();
            }
            // The frame at a turn shows once.
            frames.extend(&pass[usize::from(turns)..]);
        }
        if n_passes == 0 && turns {
            frames.pop();
        }
        Ok(self.tags.push_mut(Tag { name: name.to_owned(), frames, loops: n_passes == 0, frame_ms: None }))
    }
}

//! The floats of a block formatting context, and the room that they leave.

use glam::Vec2;

use super::SLACK_PX;
use crate::Rect;
use crate::css::values::Keyword;

struct Float {
    /// With its margins.
    rect: Rect,
    is_right: bool,
    /// The lowest bottom of the left floats and of the right ones, up to this one.
    bottoms: Vec2,
}

#[derive(Default)]
pub(super) struct Floats {
    all: Vec<Float>,
    /// Those before this one belong to outer contexts.
    first: usize,
}

impl Floats {
    pub fn len(&self) -> usize {
        self.all.len()
    }

    /// Gives what `leave` needs.
    pub fn enter(&mut self) -> usize {
        std::mem::replace(&mut self.first, self.all.len())
    }

    pub fn leave(&mut self, outer_first: usize) {
        self.all.truncate(std::mem::replace(&mut self.first, outer_first));
    }

    fn bottoms(&self) -> Vec2 {
        self.all[self.first..].last().map_or(Vec2::MIN, |last| last.bottoms)
    }

    /// Of the floats that this value of `clear` names.
    pub fn bottom(&self, sides: Keyword) -> f32 {
        match sides {
            Keyword::Left => self.bottoms().x,
            Keyword::Right => self.bottoms().y,
            Keyword::Both => self.bottoms().max_element(),
            _ => f32::MIN,
        }
    }

    /// The highest band that is as tall as `band`, lies within its sides, and is `width` wide or clear of floats.
    pub fn find_room(&self, mut band: Rect, width: f32) -> Rect {
        loop {
            let (mut room, mut next_top) = (band, f32::MAX);
            let reaching =
                self.all[self.first..].iter().rev().take_while(|float| float.bottoms.max_element() > band.min.y);
            for float in reaching
                .filter(|float| float.rect.max.y > band.min.y + SLACK_PX && float.rect.min.y < band.max.y - SLACK_PX)
            {
                if float.is_right {
                    room.max.x = room.max.x.min(float.rect.min.x);
                } else {
                    room.min.x = room.min.x.max(float.rect.max.x);
                }
                next_top = next_top.min(float.rect.max.y);
            }
            if room == band || room.size().x + SLACK_PX >= width {
                return room;
            }
            band = Rect { min: band.min.with_y(next_top), max: band.max.with_y(next_top + band.size().y) };
        }
    }

    /// Where a float of `size` goes, between `sides` and no higher than `top`.
    pub fn find_place(&self, size: Vec2, is_right: bool, sides: Vec2, top: f32) -> Rect {
        let top = self.all[self.first..].last().map_or(top, |last| top.max(last.rect.min.y));
        let room = self.find_room(Rect { min: Vec2::new(sides.x, top), max: Vec2::new(sides.y, top + size.y) }, size.x);
        Rect::new(if is_right { room.min.with_x(room.max.x - size.x) } else { room.min }, size)
    }

    pub fn add(&mut self, rect: Rect, is_right: bool) {
        let mut bottoms = self.bottoms();
        bottoms[usize::from(is_right)] = bottoms[usize::from(is_right)].max(rect.max.y);
        self.all.push(Float { rect, is_right, bottoms });
    }
}

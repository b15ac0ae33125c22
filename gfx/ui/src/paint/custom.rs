//! What a game draws in an element itself. It takes the element's place, clip, transform and opacity.

use glam::{Mat4, Quat, Vec2, Vec3};

use super::Painter;
use super::list::{Paint, Quad};
use super::order::Entry;
use crate::tree::Element;
use crate::{Color, Document, ElementId, Name, Rect};

/// Lengths are in `dp`, from the corner of the content box.
#[derive(Clone, Debug, PartialEq)]
pub enum Shape {
    Box {
        rect: Rect,
        radius: f32,
        color: Color,
    },
    /// With round ends.
    Line {
        from: Vec2,
        to: Vec2,
        width: f32,
        color: Color,
    },
    Picture {
        rect: Rect,
        path: Name,
        color: Color,
    },
}

impl Document {
    /// The shapes stay until the next call.
    pub fn draw(&mut self, id: ElementId, shapes: &[Shape]) {
        if self.tree[id].drawing != shapes {
            shapes.clone_into(&mut self.tree[id].drawing);
            self.tree.mark_paint(id);
        }
    }
}

impl Painter<'_> {
    pub(super) fn drawing(&mut self, element: &Element) {
        if element.drawing.is_empty() {
            return;
        }
        let (area, dp) = (element.frame.content_box().moved(self.entry.corner).snapped(), self.units.dp);
        let mut entry = self.entry;
        entry.clip = self.regions.add_clip(area, [0.0; 4], entry.space, entry.clip, self.list);
        let (opacity, placed) = (element.style.opacity(), |rect: &Rect| Rect {
            min: area.min + rect.min * dp,
            max: area.min + rect.max * dp,
        });
        let rounded = |rect: Rect, radius: f32, color: Color| {
            Quad::new(
                Paint::Fill,
                rect,
                [radius.min(0.5 * rect.size().min_element()).max(0.0); 4],
                color.faded(opacity),
            )
        };
        for shape in &element.drawing {
            self.enter(entry);
            match *shape {
                Shape::Box { ref rect, radius, color } => self.push(rounded(placed(rect), radius * dp, color)),
                Shape::Picture { ref rect, ref path, color } => {
                    if let Some(image) = self.library.file(path, None, &element.place) {
                        self.push(Self::image(image, placed(rect), placed(rect), color.faded(opacity)));
                    }
                }
                Shape::Line { from, to, width, color } => {
                    let turn = Quat::from_axis_angle(Vec3::Z, (to - from).to_angle());
                    let matrix = self.regions.spaces[entry.space].matrix
                        * Mat4::from_rotation_translation(turn, (area.min + from * dp).extend(0.0));
                    let Some(space) = self.regions.add_space(matrix, self.list) else { continue };
                    self.enter(entry.in_space(space));
                    self.push(rounded(
                        Rect::new(Vec2::ZERO, Vec2::X * from.distance(to) * dp).grown(0.5 * width * dp),
                        f32::MAX,
                        color,
                    ));
                }
            }
        }
    }
}

impl Entry {
    fn in_space(mut self, space: usize) -> Self {
        self.space = space;
        self
    }
}

//! Pictures that fill, repeat or frame a box.

use glam::Vec2;

use super::Painter;
use super::list::{Paint, Quad};
use crate::css::decorators::{Art, Fit, Tile};
use crate::css::properties::Property;
use crate::css::values::{Amount, Unit};
use crate::geometry::snap;
use crate::shared::Image;
use crate::style::Style;
use crate::{Color, Rect};

/// Two ends shrink together until they fit.
fn ends_within(start: f32, end: f32, room: f32) -> [f32; 2] {
    [start, end].map(|side| if start + end > room { side * room / (start + end) } else { side })
}

impl Painter<'_> {
    /// Shows the part of an image that is in `rect` when the whole covers `whole`.
    pub(super) fn image(image: Image, rect: Rect, whole: Rect, tint: Color) -> Quad {
        let quad = Quad::new(Paint::Image, rect, whole.to_array(), tint);
        Quad { detail: image.source.to_array(), paint: quad.paint | image.picture << 8, ..quad }
    }

    fn stretch(&mut self, image: Image, min: Vec2, max: Vec2, tint: Color) {
        let rect = Rect { min, max }.snapped();
        self.push(Self::image(image, rect, rect, tint));
    }

    fn images<const N: usize>(&mut self, tiles: &[Tile]) -> Option<[Image; N]> {
        let images: smallvec::SmallVec<[Image; N]> = tiles.iter().filter_map(|tile| self.library.tile(tile)).collect();
        images.into_inner().ok()
    }

    pub(super) fn decorate(&mut self, art: &Art, (area, radii): (Rect, [f32; 4]), style: &Style) -> Option<()> {
        let tint = style.paint(Property::ImageColor);
        match art {
            Art::Image { tile, fit, align } => {
                let image = self.library.tile(tile).filter(|image| image.size.min_element() > 0.0)?;
                self.fitted(image, *fit, *align, area, tint);
            }
            &Art::Strip { axis, ref tiles } => {
                let images: [_; 3] = self.images(tiles)?;
                let length = |image: Image| image.size[axis] * area.size()[1 - axis] / image.size[1 - axis].max(1e-3);
                let [start, end] = ends_within(length(images[0]), length(images[2]), area.size()[axis]);
                let cuts = [area.min[axis], area.min[axis] + start, area.max[axis] - end, area.max[axis]];
                for (image, cuts) in images.into_iter().zip(cuts.windows(2)) {
                    let mut rect = area;
                    (rect.min[axis], rect.max[axis]) = (cuts[0], cuts[1]);
                    self.stretch(image, rect.min, rect.max, tint);
                }
            }
            Art::Box(tiles) => {
                let images = self.images(tiles)?;
                self.tiled_box(images, area, tint);
            }
            Art::NinePatch { outer, inner, edges } => {
                let (outer, inner) = (self.library.tile(outer)?, self.library.tile(inner)?);
                self.nine_patch(outer, inner.source, *edges, area, tint);
            }
            Art::Gradient(gradient) => self.gradient(gradient, area, radii, style.opacity()),
            Art::Text { text, color, align } => self.text_decorator(text, *color, *align, area, style),
        }
        Some(())
    }

    fn fitted(&mut self, image: Image, fit: Fit, align: [Amount; 2], area: Rect, tint: Color) {
        let (ratios, mut paint) = (area.size() / image.size, Paint::Image);
        let size = match fit {
            Fit::Fill => area.size(),
            Fit::Contain => image.size * ratios.min_element(),
            Fit::Cover => image.size * ratios.max_element(),
            Fit::ScaleNone => image.size,
            Fit::ScaleDown => image.size * ratios.min_element().min(1.0),
            Fit::Repeat(axes) => {
                paint = Paint::RepeatedImage;
                Vec2::select(axes, area.size(), image.size)
            }
        };
        let whole = Rect::new(area.min + self.units.point(align, area.size() - size), size).snapped();
        let quad = Self::image(
            image,
            whole.intersection(area),
            if paint == Paint::Image { whole } else { Rect::new(whole.min, image.size) },
            tint,
        );
        self.push(Quad { paint: paint as u32 | image.picture << 8, ..quad });
    }

    /// Each corner and edge has its own thickness, and the middle meets the edges.
    fn tiled_box(&mut self, images: [Image; 9], area: Rect, tint: Color) {
        let mut sizes = images.map(|image| image.size);
        for (start, end, axis, edges) in [(0, 2, 0, [3, 5]), (6, 8, 0, [3, 5]), (0, 6, 1, [1, 7]), (2, 8, 1, [1, 7])] {
            let fitted = ends_within(images[start].size[axis], images[end].size[axis], area.size()[axis]);
            for ((corner, edge), side) in [start, end].into_iter().zip(edges).zip(fitted) {
                sizes[corner][axis] = side;
                if images[corner].size[axis] == images[edge].size[axis] {
                    sizes[edge][axis] = sizes[edge][axis].min(side);
                }
            }
        }
        let (Rect { min, max }, [a, top, b, left, _, right, c, bottom, d], at) = (area, sizes, Vec2::new);
        let rects = [
            (min, min + a),
            (at(min.x + a.x, min.y), at(max.x - b.x, min.y + top.y)),
            (at(max.x - b.x, min.y), at(max.x, min.y + b.y)),
            (at(min.x, min.y + a.y), at(min.x + left.x, max.y - c.y)),
            (at(min.x + left.x, min.y + top.y), at(max.x - right.x, max.y - bottom.y)),
            (at(max.x - right.x, min.y + b.y), at(max.x, max.y - d.y)),
            (at(min.x, max.y - c.y), at(min.x + c.x, max.y)),
            (at(min.x + c.x, max.y - bottom.y), at(max.x - d.x, max.y)),
            (max - d, max),
        ];
        images.into_iter().zip(rects).for_each(|(image, (min, max))| self.stretch(image, min, max, tint));
    }

    fn nine_patch(&mut self, image: Image, inner: Rect, edges: Option<[Amount; 4]>, area: Rect, tint: Color) {
        let (outer, scale) = (image.source, image.size / image.source.size().abs().max(Vec2::ONE));
        let (start, end) = ((inner.min - outer.min).abs() * scale, (outer.max - inner.max).abs() * scale);
        let edge = |side: usize, natural: f32| match edges.map(|edges| edges[side]) {
            Some(Amount(factor, Unit::Number)) => factor * natural,
            amount => amount.map_or(natural, |amount| self.units.resolve(amount, natural)),
        };
        let [left, right] = ends_within(edge(3, start.x), edge(1, end.x), area.size().x);
        let [top, bottom] = ends_within(edge(0, start.y), edge(2, end.y), area.size().y);
        let cuts =
            [area.min, snap(area.min + Vec2::new(left, top)), snap(area.max - Vec2::new(right, bottom)), area.max];
        let texels = [outer.min, inner.min, inner.max, outer.max];
        for (column, row) in (0..9).map(|index| (index % 3, index / 3)) {
            let cell =
                |at: [Vec2; 4]| Rect { min: at[column].with_y(at[row].y), max: at[column + 1].with_y(at[row + 1].y) };
            self.stretch(Image { source: cell(texels), ..image }, cell(cuts).min, cell(cuts).max, tint);
        }
    }
}

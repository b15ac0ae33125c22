//! Makes an atlas of an Aseprite file: each frame is trimmed, equal ones are stored once, and the rest go on shelves.
//! The layout depends on nothing but the file, and its lighting maps share it.

use glam::UVec2;
use rustc_hash::FxHashMap;
use sente_kernel::Result;
use sente_kernel::nodes::{Frame, ImageId, Sprite};
use xxhash_rust::xxh3::Xxh3;

use super::{NamedFrame, Page, Picture, Reader};
use crate::Image;
use crate::aseprite::{Channel, File, Pixel};

/// Unless one frame is larger.
const PAGE_SIDE_PX: u32 = 2048;

struct Piece {
    size: UVec2,
    /// Of each channel that the file has.
    pixels: [Option<Vec<Pixel>>; 3],
    page: usize,
    corner: UVec2,
}

/// The corner and size of what is not clear. One clear pixel stays around it, for filtering to fade into.
fn kept_area(canvas: &[Pixel], size: UVec2) -> (UVec2, UVec2) {
    let (mut start, mut end) = (size, UVec2::ZERO);
    for (y, row) in (0..).zip(canvas.chunks(size.x as usize)) {
        let is_seen = |pixel: &Pixel| pixel[3] > 0;
        if let Some((first, last)) = row.iter().position(is_seen).zip(row.iter().rposition(is_seen)) {
            (start, end) = (start.min(UVec2::new(first as u32, y)), end.max(UVec2::new(last as u32, y) + 1));
        }
    }
    if end == UVec2::ZERO {
        return (UVec2::ZERO, UVec2::ONE);
    }
    let start = start.saturating_sub(UVec2::ONE);
    (start, (end + 1).min(size) - start)
}

fn rows(width: u32, corner: UVec2, size: UVec2) -> impl Iterator<Item = std::ops::Range<usize>> {
    (corner.y..corner.y + size.y).map(move |y| (y * width + corner.x) as usize).map(move |at| at..at + size.x as usize)
}

/// Gives each piece its place, and gives the size of each page.
fn shelve(pieces: &mut [Piece]) -> Vec<UVec2> {
    let area: u64 = pieces.iter().map(|piece| u64::from(piece.size.element_product())).sum();
    let width = (area.isqrt() as u32 * 5 / 4).min(PAGE_SIDE_PX);
    let mut tallest_first: Vec<_> = pieces.iter_mut().collect();
    tallest_first.sort_by_key(|piece| std::cmp::Reverse(piece.size.y));
    let (mut pages, mut pen) = (vec![UVec2::ZERO], UVec2::ZERO);
    for piece in tallest_first {
        if pen.x > 0 && pen.x + piece.size.x > width {
            pen = UVec2::new(0, pages[pages.len() - 1].y);
        }
        if pen.y > 0 && pen.y + piece.size.y > PAGE_SIDE_PX {
            pen = UVec2::ZERO;
            pages.push(UVec2::ZERO);
        }
        (piece.page, piece.corner) = (pages.len() - 1, pen);
        pages[piece.page] = pages[piece.page].max(pen + piece.size);
        pen.x += piece.size.x;
    }
    pages
}

impl Reader<'_> {
    pub(super) fn read_aseprite(&mut self, path: &str, file: &File) -> Result<()> {
        file.check_frames_fit()?;
        let (mut pieces, mut by_hash, mut shown) = (Vec::<Piece>::new(), FxHashMap::default(), Vec::new());
        for index in 0..file.frames.len() {
            let color = file.flatten(index, Channel::Color)?;
            let (offset, size) = kept_area(&color, file.size);
            let crop = |all: Vec<Pixel>| rows(file.size.x, offset, size).flat_map(|row| &all[row]).copied().collect();
            let map = |channel| file.has(channel).then(|| file.flatten(index, channel).map(crop)).transpose();
            let pixels: [Option<Vec<_>>; 3] = [Some(crop(color)), map(Channel::Normal)?, map(Channel::Emissive)?];
            let mut hash = Xxh3::new();
            pixels.iter().flatten().for_each(|pixels| hash.update(pixels.as_flattened()));
            let piece = *by_hash.entry((hash.digest128(), size)).or_insert(pieces.len());
            if piece == pieces.len() {
                pieces.push(Piece { size, pixels, page: 0, corner: UVec2::ZERO });
            }
            shown.push((piece, offset));
        }

        let (first_page, first_frame) = (self.atlas.pages.len(), self.atlas.frames.len());
        for (page, size) in shelve(&mut pieces).into_iter().enumerate() {
            let mut pictures = [None, None, None];
            for (channel, suffix) in ["", " normal", " emissive"].into_iter().enumerate() {
                if pieces[0].pixels[channel].is_some() {
                    self.make_room(path, size.element_product() as usize * 4)?;
                    let (name, pixels) = (format!("{path} (page {page}{suffix})"), paste(&pieces, page, channel, size));
                    pictures[channel] = Some(Picture { name, size: size.as_u16vec2().into(), pixels: Some(pixels) });
                }
            }
            self.atlas.pages.push(Page(pictures));
        }
        for (index, (piece, offset)) in shown.into_iter().enumerate() {
            let Piece { size, page, corner, .. } = pieces[piece];
            let [corner, size, whole] = [corner, size, file.size].map(|pair| pair.as_u16vec2().to_array());
            let sprite = Sprite { image: ImageId::PLACEHOLDER, corner, size };
            self.add_frame(NamedFrame {
                name: index.to_string(),
                page: first_page + page,
                frame: Frame { size: whole, offset: offset.as_ivec2().into(), ..sprite.into() },
                duration_ms: Some(file.frames[index].duration_ms.into()),
                sockets: Vec::new(),
            })?;
        }
        file.tags.iter().try_for_each(|span| self.atlas.add_span(first_frame, span))?;
        self.atlas.add_slices(first_frame, file.slices.clone())
    }
}

fn paste(pieces: &[Piece], page: usize, channel: usize, size: UVec2) -> Image {
    let mut canvas = vec![[0; 4]; size.element_product() as usize];
    for piece in pieces.iter().filter(|piece| piece.page == page) {
        let sources = piece.pixels[channel].iter().flat_map(|pixels| pixels.chunks(piece.size.x as usize));
        rows(size.x, piece.corner, piece.size)
            .zip(sources)
            .for_each(|(row, source)| canvas[row].copy_from_slice(source));
    }
    Image::new(size.x, size.y, canvas.into_flattened())
}

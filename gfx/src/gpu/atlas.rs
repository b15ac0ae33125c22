//! Every image, premultiplied and packed into the pages of one texture array, and the directory by which shaders find
//! them. The first page belongs to the glyphs.
//!
//! An image larger than a page is cut into parts that overlap by one texel, so that filtering crosses the cut.

use std::ops::Range;

use etagere::{AllocId, AtlasAllocator, size2};
use glam::UVec2;
use sente_assets::{Image, Images};
use sente_kernel::nodes::ImageId;
use sente_kernel::tiles::Revision;
use sente_kernel::{Result, error};
use smallvec::SmallVec;
use wgpu::{TextureFormat, TextureUsages};

use super::device::Gpu;
use super::staging::Staging;

/// `quads.wgsl` has the same three values.
pub(crate) const PAGE_SIDE_PX: u32 = 2048;
const PART_STRIDE_PX: u32 = PAGE_SIDE_PX - 1;
const DIRECTORY_WIDTH: u32 = 1024;
const MAX_PAGES: u32 = 256;
/// Premultiplied at a time: few enough to be in the cache still when they are copied on.
const STRIP_TEXELS: u32 = 64 << 10;

#[derive(Clone, Copy)]
struct Part {
    page: u32,
    corner: UVec2,
    allocation: AllocId,
}

struct Packed {
    revision: Revision,
    size: UVec2,
    /// From the top. A picture that loads in the background goes up over several frames.
    n_uploaded_rows: u32,
    /// Row by row. Empty if it is unloaded, or if there was no room.
    parts: SmallVec<[Part; 1]>,
}

pub(super) struct Atlas {
    pub pages: wgpu::Texture,
    pub directory: wgpu::Texture,
    pub staging: Option<Staging>,
    /// From the second page on.
    allocators: Vec<AtlasAllocator>,
    images: Vec<Packed>,
    revision: Option<Revision>,
    texels: Vec<[u8; 4]>,
}

impl Atlas {
    pub fn new(gpu: &Gpu) -> Self {
        let (pages, directory) = (pages(gpu, 2), directory(gpu, &[[0; 4]]));
        Self {
            pages,
            directory,
            staging: None,
            allocators: Vec::new(),
            images: Vec::new(),
            revision: None,
            // Written to now, so that no frame is the first to touch this memory.
            texels: vec![[1; 4]; STRIP_TEXELS as usize],
        }
    }

    pub fn is_current(&self, images: &Images) -> bool {
        self.revision == Some(images.revision())
    }

    /// Uploads what is new or changed, and may replace the textures. An image that finds no room shows the placeholder.
    pub fn update(&mut self, gpu: &Gpu, images: &Images) -> Result<()> {
        self.revision = Some(images.revision());
        let (mut result, mut has_moved) = (Ok(()), false);
        let ids = || (0..images.len()).map(|index| (index, ImageId(index as u32)));
        for (index, id) in ids() {
            let (image, is_loaded) = (images.get(id), !images.is_unloaded(id));
            let (revision, size) = (image.revision, size_of_image(image));
            let packed = Packed { revision, size, n_uploaded_rows: 0, parts: SmallVec::new() };
            match self.images.get_mut(index) {
                Some(old) if old.revision == revision => continue,
                // Keeping its place means that no number of reloads can fragment the pages.
                Some(old) if old.size == size && is_loaded && !old.parts.is_empty() => {
                    (old.revision, old.n_uploaded_rows) = (revision, 0);
                    continue;
                }
                Some(old) => {
                    let old = std::mem::replace(old, packed);
                    self.free(&old.parts);
                }
                None => self.images.push(packed),
            }
            has_moved = true;
            match if is_loaded { self.allocate(size) } else { Some(SmallVec::new()) } {
                Some(parts) => self.images[index].parts = parts,
                None => result = Err(error!(Limit, "there is no room on the GPU for {}", images.path(id))),
            }
        }
        if has_moved {
            self.grow_pages(gpu);
            self.directory = directory(gpu, &self.entries());
        }
        for (index, id) in ids() {
            let end = images.n_ready_rows(id);
            let start = std::mem::replace(&mut self.images[index].n_uploaded_rows, end);
            if start < end && !images.get(id).rgba.is_empty() {
                self.upload(gpu, id, images.get(id), start..end);
            }
        }
        self.staging.iter_mut().for_each(|staging| staging.submit(gpu));
        result
    }

    fn upload(&mut self, gpu: &Gpu, id: ImageId, image: &Image, rows: Range<u32>) {
        let (mut texels, mut staging) = (std::mem::take(&mut self.texels), self.staging.take());
        for (page, corner_in_page, corner, size) in self.parts(id) {
            let end = rows.end.min(corner.y + size.y);
            for top in (rows.start.max(corner.y)..end).step_by((STRIP_TEXELS / size.x) as usize) {
                let strip = UVec2::new(size.x, (STRIP_TEXELS / size.x).min(end - top));
                let sources = image.rgba.as_chunks().0.chunks(image.width as usize).skip(top as usize);
                texels.clear();
                for row in sources.take(strip.y as usize) {
                    texels.extend(row[corner.x as usize..][..size.x as usize].iter().map(premultiplied));
                }
                let to = corner_in_page + UVec2::new(0, top - corner.y);
                if !staging.as_mut().is_some_and(|staging| staging.write(gpu, self.place(page, to), strip, &texels)) {
                    self.write(gpu, page, to, strip, &texels);
                }
            }
        }
        (self.texels, self.staging) = (texels, staging);
    }

    /// Of each part of an image: its page, its corner in that page, its corner in the image, and its size.
    pub fn parts(&self, id: ImageId) -> impl Iterator<Item = (u32, UVec2, UVec2, UVec2)> {
        let parts =
            self.images.get(id.0 as usize).into_iter().flat_map(|image| image.parts.iter().zip(cuts(image.size)));
        parts.map(|(part, (corner, size))| (part.page, part.corner, corner, size))
    }

    fn place(&self, page: u32, corner: UVec2) -> wgpu::TexelCopyTextureInfo<'_> {
        let origin = wgpu::Origin3d { x: corner.x, y: corner.y, z: page };
        wgpu::TexelCopyTextureInfo { origin, ..self.pages.as_image_copy() }
    }

    pub fn write(&self, gpu: &Gpu, page: u32, corner: UVec2, size: UVec2, texels: &[[u8; 4]]) {
        gpu.queue.write_texture(
            self.place(page, corner),
            texels.as_flattened(),
            wgpu::TexelCopyBufferLayout { bytes_per_row: Some(size.x * 4), ..Default::default() },
            wgpu::Extent3d { width: size.x, height: size.y, depth_or_array_layers: 1 },
        );
    }

    fn allocate(&mut self, size: UVec2) -> Option<SmallVec<[Part; 1]>> {
        let mut parts = SmallVec::<[Part; 1]>::new();
        for (_, size) in cuts(size) {
            let Some(part) = self.allocate_part(size) else {
                self.free(&parts);
                return None;
            };
            parts.push(part);
        }
        Some(parts)
    }

    fn allocate_part(&mut self, size: UVec2) -> Option<Part> {
        (1..MAX_PAGES).find_map(|page| {
            if page as usize > self.allocators.len() {
                self.allocators.push(AtlasAllocator::new(size2(PAGE_SIDE_PX as i32, PAGE_SIDE_PX as i32)));
            }
            let found = self.allocators[page as usize - 1].allocate(size2(size.x as i32, size.y as i32))?;
            let corner = UVec2::new(found.rectangle.min.x as u32, found.rectangle.min.y as u32);
            Some(Part { page, corner, allocation: found.id })
        })
    }

    fn free(&mut self, parts: &[Part]) {
        parts.iter().for_each(|part| self.allocators[part.page as usize - 1].deallocate(part.allocation));
    }

    fn grow_pages(&mut self, gpu: &Gpu) {
        let (n_needed, n_held) = (self.allocators.len() as u32 + 1, self.pages.depth_or_array_layers());
        if n_needed > n_held {
            let larger = pages(gpu, n_needed.max(n_held + n_held / 2).min(MAX_PAGES));
            let mut encoder = gpu.device.create_command_encoder(&Default::default());
            encoder.copy_texture_to_texture(self.pages.as_image_copy(), larger.as_image_copy(), self.pages.size());
            gpu.queue.submit([encoder.finish()]);
            self.pages = larger;
        }
    }

    fn entries(&self) -> Vec<[u32; 4]> {
        let pair = |pair: UVec2| pair.x | pair.y << 16;
        let mut entries = vec![[0; 4]; self.images.len()];
        for (index, image) in self.images.iter().enumerate() {
            entries[index] = match image.parts.as_slice() {
                [] => entries[Images::PLACEHOLDER.0 as usize],
                [part] => [pair(part.corner), part.page, pair(image.size), 0],
                parts => {
                    let first_part = entries.len() as u32;
                    entries.extend(parts.iter().map(|part| [pair(part.corner), part.page, 0, 0]));
                    [0, 0, pair(image.size), first_part]
                }
            };
        }
        entries
    }
}

fn size_of_image(image: &Image) -> UVec2 {
    UVec2::new(image.width, image.height)
}

/// The corner and size of each part, row by row.
fn cuts(size: UVec2) -> impl Iterator<Item = (UVec2, UVec2)> {
    let starts = |side: u32| (0..side.max(2) - 1).step_by(PART_STRIDE_PX as usize);
    let corners = starts(size.y).flat_map(move |y| starts(size.x).map(move |x| UVec2::new(x, y)));
    corners.map(move |corner| (corner, (size - corner).min(UVec2::splat(PAGE_SIDE_PX))))
}

#[inline]
fn premultiplied(pixel: &[u8; 4]) -> [u8; 4] {
    // Rounds each channel × alpha / 255. Two at a time and without a division, so that the loop vectorizes.
    let pixel = u32::from_le_bytes(*pixel);
    let scaled = |pair: u32| {
        let product = (pair & 0x00ff_00ff) * (pixel >> 24) + 0x0080_0080;
        (product + (product >> 8 & 0x00ff_00ff)) >> 8 & 0x00ff_00ff
    };
    (scaled(pixel) | (scaled(pixel >> 8) & 0xff) << 8 | pixel & 0xff00_0000).to_le_bytes()
}

fn pages(gpu: &Gpu, n_pages: u32) -> wgpu::Texture {
    let usage = TextureUsages::TEXTURE_BINDING | TextureUsages::COPY_DST | TextureUsages::COPY_SRC;
    gpu.texture("atlas", [PAGE_SIDE_PX, PAGE_SIDE_PX, n_pages], TextureFormat::Rgba8Unorm, usage)
}

fn directory(gpu: &Gpu, entries: &[[u32; 4]]) -> wgpu::Texture {
    let n_rows = (entries.len() as u32).div_ceil(DIRECTORY_WIDTH);
    let usage = TextureUsages::TEXTURE_BINDING | TextureUsages::COPY_DST;
    let texture = gpu.texture("directory", [DIRECTORY_WIDTH, n_rows, 1], TextureFormat::Rgba32Uint, usage);
    let mut rows = entries.to_vec();
    rows.resize((DIRECTORY_WIDTH * n_rows) as usize, [0; 4]);
    let layout = wgpu::TexelCopyBufferLayout { bytes_per_row: Some(DIRECTORY_WIDTH * 16), ..Default::default() };
    gpu.queue.write_texture(texture.as_image_copy(), bytemuck::cast_slice(&rows), layout, texture.size());
    texture
}

#[cfg(test)]
mod tests {
    #[test]
    fn premultiplying_rounds_every_channel() {
        for (value, alpha) in (0..=255_u8).flat_map(|value| (0..=255_u8).map(move |alpha| (value, alpha))) {
            let scaled = |channel: u8| (f64::from(channel) * f64::from(alpha) / 255.0).round() as u8;
            let pixel = [value, !value, value ^ 0x55, alpha];
            assert_eq!(super::premultiplied(&pixel), [scaled(pixel[0]), scaled(pixel[1]), scaled(pixel[2]), alpha]);
        }
    }
}

//! Every image, premultiplied and packed into the pages of one texture array, and the directory by which shaders find
//! them. The first page belongs to the glyphs.
//!
//! An image larger than a page is cut into parts that overlap by one texel, so that filtering crosses the cut.

use etagere::{AllocId, AtlasAllocator, size2};
use glam::UVec2;
use sente_assets::{Image, Images};
use sente_kernel::nodes::ImageId;
use sente_kernel::tiles::Revision;
use sente_kernel::{Result, error};
use smallvec::SmallVec;
use wgpu::{TextureFormat, TextureUsages};

use super::device::Gpu;

/// `quads.wgsl` has the same three values.
pub(crate) const PAGE_SIDE_PX: u32 = 2048;
const PART_STRIDE_PX: u32 = PAGE_SIDE_PX - 1;
const DIRECTORY_WIDTH: u32 = 1024;
const MAX_PAGES: u32 = 256;

#[derive(Clone, Copy)]
struct Part {
    page: u32,
    corner: UVec2,
    allocation: AllocId,
}

struct Packed {
    revision: Revision,
    size: UVec2,
    /// Row by row. Empty if there was no room.
    parts: SmallVec<[Part; 1]>,
}

pub(super) struct Atlas {
    pub pages: wgpu::Texture,
    pub directory: wgpu::Texture,
    /// From the second page on.
    allocators: Vec<AtlasAllocator>,
    images: Vec<Packed>,
}

impl Atlas {
    pub fn new(gpu: &Gpu) -> Self {
        Self { pages: pages(gpu, 2), directory: directory(gpu, &[[0; 4]]), allocators: Vec::new(), images: Vec::new() }
    }

    pub fn is_current(&self, images: &Images) -> bool {
        let is_same = |(id, packed): (u32, &Packed)| images.get(ImageId(id)).revision == packed.revision;
        self.images.len() == images.len() && (0..).zip(&self.images).all(is_same)
    }

    /// Uploads what is new or changed, and replaces the textures. An image that finds no room shows the placeholder.
    pub fn update(&mut self, gpu: &Gpu, images: &Images) -> Result<()> {
        let mut result = Ok(());
        let mut changed = Vec::new();
        for (index, id) in (0..images.len()).map(|index| (index, ImageId(index as u32))) {
            let image = images.get(id);
            let packed = Packed { revision: image.revision, size: size_of_image(image), parts: SmallVec::new() };
            match self.images.get_mut(index) {
                Some(old) if old.revision == image.revision => continue,
                Some(old) => {
                    let old = std::mem::replace(old, packed);
                    self.free(&old.parts);
                }
                None => self.images.push(packed),
            }
            match self.allocate(size_of_image(image)) {
                Some(parts) => self.images[index].parts = parts,
                None => result = Err(error!(Limit, "there is no room on the GPU for {}", images.path(id))),
            }
            changed.push((index, image));
        }
        self.images.truncate(images.len());
        self.grow_pages(gpu);

        let mut texels = Vec::new();
        for (index, image) in changed {
            for (part, (corner, size)) in self.images[index].parts.iter().zip(cuts(size_of_image(image))) {
                let rows = image.rgba.as_chunks().0.chunks(image.width as usize).skip(corner.y as usize);
                texels.clear();
                for row in rows.take(size.y as usize) {
                    texels.extend(row[corner.x as usize..][..size.x as usize].iter().map(premultiplied));
                }
                self.write(gpu, part.page, part.corner, size, &texels);
            }
        }
        self.directory = directory(gpu, &self.entries());
        result
    }

    pub fn write(&self, gpu: &Gpu, page: u32, corner: UVec2, size: UVec2, texels: &[[u8; 4]]) {
        gpu.queue.write_texture(
            wgpu::TexelCopyTextureInfo {
                origin: wgpu::Origin3d { x: corner.x, y: corner.y, z: page },
                ..self.pages.as_image_copy()
            },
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
fn premultiplied(&[r, g, b, a]: &[u8; 4]) -> [u8; 4] {
    let scaled = |channel| ((u16::from(channel) * u16::from(a) + 127) / 255) as u8;
    [scaled(r), scaled(g), scaled(b), a]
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

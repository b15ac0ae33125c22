//! Draws a frame's visible layers over each other.

use std::borrow::Cow;

use glam::{IVec2, UVec2};
use sente_kernel::Result;

use super::blend::blend;
use super::chunks::damaged;
use super::{Cel, Channel, File, Layer, Pixel};

impl File<'_> {
    pub fn has(&self, channel: Channel) -> bool {
        self.layers.iter().any(|layer| layer.is_visible && layer.channel == channel)
    }

    /// Row by row, with straight alpha.
    pub fn flatten(&self, frame: usize, channel: Channel) -> Result<Vec<Pixel>> {
        self.flatten_group(frame, channel, None)
    }

    fn flatten_group(&self, frame: usize, channel: Channel, group: Option<usize>) -> Result<Vec<Pixel>> {
        self.spend(self.size.as_u64vec2().element_product() + self.layers.len() as u64)?;
        let mut canvas = vec![[0; 4]; self.size.element_product() as usize];
        let cels = &self.frames[frame].cels;
        let is_drawn = |&(index, layer): &(usize, &Layer)| {
            let has_content = match layer.is_group {
                true => self.composes_groups,
                false => layer.channel == channel && cels.contains_key(&index),
            };
            layer.is_visible && layer.group == group && has_content
        };
        let mut layers: Vec<_> = self.layers.iter().enumerate().filter(is_drawn).collect();
        layers.sort_by_key(|(index, _)| {
            let z_index = cels.get(index).map_or(0, |cel| isize::from(cel.z_index));
            (*index as isize + z_index, z_index)
        });
        for (index, layer) in layers {
            if layer.is_group {
                let above = self.flatten_group(frame, channel, Some(index))?;
                for (below, above) in canvas.iter_mut().zip(above) {
                    *below = blend(*below, above, layer.blend_mode, layer.opacity);
                }
            } else {
                self.draw(&mut canvas, layer, &cels[&index])?;
            }
        }
        Ok(canvas)
    }

    fn draw(&self, canvas: &mut [Pixel], layer: &Layer, cel: &Cel) -> Result<()> {
        let n_cells = cel.size.as_u64vec2().element_product();
        self.spend(n_cells)?;
        let len = n_cells as usize * if cel.tile_masks.is_some() { 4 } else { self.n_pixel_bytes };
        let bytes = match cel.is_compressed {
            true => Cow::Owned(self.inflate(cel.bytes, len)?),
            false => Cow::Borrowed(cel.bytes.get(..len).ok_or_else(|| damaged(self.path, "a cel ends too soon"))?),
        };
        let opacity = ((u32::from(layer.opacity) * u32::from(cel.opacity) + 127) / 255) as u8;
        let Some([id_mask, x_mask, y_mask, diagonal_mask]) = cel.tile_masks else {
            let pixel = |at: UVec2| self.pixel(&bytes, (at.y * cel.size.x + at.x) as usize, layer);
            return self.paint(canvas, cel.pos, cel.size, layer.blend_mode, opacity, pixel);
        };

        let tileset = self.tilesets.get(&layer.tileset).ok_or_else(|| damaged(self.path, "a layer has no tileset"))?;
        let (size, last) = (tileset.tile_size, tileset.tile_size.saturating_sub(UVec2::ONE));
        let pixel = |at: UVec2| {
            let cell = at / size;
            let tile = u32::from_le_bytes(bytes.as_chunks().0[(cell.y * cel.size.x + cell.x) as usize]);
            let at = at % size;
            let x = if tile & x_mask != 0 { last.x - at.x } else { at.x };
            let y = if tile & y_mask != 0 { last.y - at.y } else { at.y };
            let at = if tile & diagonal_mask != 0 { UVec2::new(y, x).min(last) } else { UVec2::new(x, y) };
            let row = (tile & id_mask) as usize * size.y as usize + at.y as usize;
            self.pixel(&tileset.bytes, row.saturating_mul(size.x as usize).saturating_add(at.x as usize), layer)
        };
        self.paint(canvas, cel.pos, (cel.size * size).min(UVec2::splat(1 << 30)), layer.blend_mode, opacity, pixel)
    }

    fn paint(
        &self,
        canvas: &mut [Pixel],
        pos: IVec2,
        size: UVec2,
        blend_mode: u16,
        opacity: u8,
        pixel: impl Fn(UVec2) -> Pixel,
    ) -> Result<()> {
        let (start, end) = (pos.max(IVec2::ZERO), (pos + size.as_ivec2()).min(self.size.as_ivec2()));
        self.spend((end - start).max(IVec2::ZERO).element_product() as u64 / 2)?;
        for y in start.y..end.y {
            for x in start.x..end.x {
                let below = &mut canvas[(y * self.size.x as i32 + x) as usize];
                *below = blend(*below, pixel((IVec2::new(x, y) - pos).as_uvec2()), blend_mode, opacity);
            }
        }
        Ok(())
    }

    /// Clear past the end, which is where an empty tile of the old kind points.
    #[inline]
    fn pixel(&self, bytes: &[u8], index: usize, layer: &Layer) -> Pixel {
        let start = index.saturating_mul(self.n_pixel_bytes);
        match bytes.get(start..start.saturating_add(self.n_pixel_bytes)) {
            Some(&[r, g, b, a]) => [r, g, b, a],
            Some(&[grey, a]) => [grey, grey, grey, a],
            Some(&[entry]) if entry != self.transparent_index || layer.is_background => {
                self.palette[usize::from(entry)]
            }
            _ => [0; 4],
        }
    }
}

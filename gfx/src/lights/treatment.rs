//! Which draws can do without the shader that lights each quad. Backdrops cover the most pixels, and often can.

use super::materials::{Exposure, Material};
use crate::batching::Pass;
use crate::instance::paint;
use crate::{Instance, Stage};

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Treatment {
    Plain,
    /// As drawn.
    Unlit,
    Other,
}

impl Treatment {
    pub fn of(material: Material) -> Self {
        let exposure = Exposure { is_lit: Some(false), ..Exposure::default() };
        match material {
            _ if material == Material::default() => Self::Plain,
            _ if material == (Material { exposure, ..Material::default() }) => Self::Unlit,
            _ => Self::Other,
        }
    }
}

impl Stage {
    /// The world's draws before this one are plain, and have the lighting laid over them at once. The rest come after.
    pub(crate) fn first_self_lit_draw(&self) -> usize {
        let mut draws = self.draw_list.draws_of(Pass::World);
        let end = draws.end;
        draws.find(|&draw| self.lights.is_per_surface() && !self.is_all(draw, Treatment::Plain)).unwrap_or(end)
    }

    pub(crate) fn is_unlit(&self, draw: usize) -> bool {
        self.is_all(draw, Treatment::Unlit)
    }

    fn is_all(&self, draw: usize, wanted: Treatment) -> bool {
        let (list, table, sources) = (&self.draw_list, &self.lights.surfaces.table, self.sources());
        let (draw, space) = (&list.draws[draw], &list.spaces[list.draws[draw].space]);
        let is_wanted = |quad: &Instance| {
            let image = if quad.paint & paint::KIND == paint::SPRITE { quad.paint & paint::IMAGE } else { 0 };
            let of_image = table.image_treatments.get(image as usize).copied().unwrap_or(Treatment::Plain);
            match usize::from((quad.surface | space.surface) as u16).checked_sub(1) {
                None => of_image == wanted,
                Some(entry) => of_image != Treatment::Other && table.surface_treatments.get(entry) == Some(&wanted),
            }
        };
        let first = list.pieces.partition_point(|piece| piece.end <= draw.quads.start);
        let mut pieces = list.pieces[first..].iter().take_while(|piece| piece.start < draw.quads.end);
        pieces.all(|piece| sources.all(piece, is_wanted))
    }
}

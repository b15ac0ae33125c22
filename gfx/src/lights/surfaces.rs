//! The materials of images and the surfaces of nodes, and the table in which the quad shader finds both.
//!
//! Nodes that look alike share an entry, and a quad carries its index. So no material ever ends a draw call.

use std::collections::BTreeMap;

use rustc_hash::FxHashMap;
use sente_assets::Images;
use sente_kernel::nodes::ImageId;
use sente_kernel::tiles::Revision;
use sente_kernel::{Result, Row, error};
use serde::{Deserialize, Serialize};

use super::materials::{Definition, Exposure, Material, MaterialChoice, Surface};
use super::treatment::Treatment;
use crate::Stage;

/// Different ones, on nodes at one time.
pub const MAX_SURFACES: usize = u16::MAX as usize;
pub const MAX_MATERIALS: usize = 65_536;

/// `surface.wgsl` has the same values and layout: an image takes three texels of the table, and a surface four.
mod flag {
    pub const HAS_MASK: u32 = 1;
    pub const HAS_LIT: u32 = 2;
    pub const HAS_COLOR: u32 = 4;
    pub const HAS_STRENGTH: u32 = 8;
    pub const UNLIT: u32 = 16;
    pub const GREEN_DOWN: u32 = 1 << 24;
    pub const IS_SET: u32 = 1 << 25;
}

#[derive(Serialize, Deserialize)]
struct Entry {
    surface: Surface,
    n_users: u32,
}

#[derive(Default)]
pub(super) struct Table {
    pub texels: Vec<[u32; 4]>,
    /// The texel of surface 1. Images come before.
    pub first_surface: u32,
    pub has_normals: bool,
    pub image_treatments: Vec<Treatment>,
    /// From surface 1, on an image that has no material.
    pub surface_treatments: Vec<Treatment>,
    /// Of the surfaces and the images that it was built from.
    pub source: Option<[Revision; 2]>,
    is_in_use: bool,
}

#[derive(Serialize, Deserialize)]
pub struct Surfaces {
    default_mask: u32,
    definitions: Vec<Definition>,
    by_name: BTreeMap<String, u32>,
    by_albedo: BTreeMap<String, u32>,
    /// From surface 1.
    entries: Vec<Entry>,
    free: Vec<u16>,
    #[serde(skip)]
    index_of: FxHashMap<Surface, u16>,
    #[serde(skip)]
    revision: Revision,
    #[serde(skip)]
    pub(super) table: Table,
}

impl Default for Surfaces {
    fn default() -> Self {
        Self {
            default_mask: u32::MAX,
            definitions: Vec::new(),
            by_name: BTreeMap::new(),
            by_albedo: BTreeMap::new(),
            entries: Vec::new(),
            free: Vec::new(),
            index_of: FxHashMap::default(),
            revision: Revision::default(),
            table: Table::default(),
        }
    }
}

impl Surfaces {
    /// Of whatever has no mask of its own, and of the clear colour.
    pub fn default_mask(&self) -> u32 {
        self.default_mask
    }

    pub fn set_default_mask(&mut self, mask: u32) {
        self.default_mask = mask;
    }

    pub fn definitions(&self) -> &[Definition] {
        &self.definitions
    }

    pub fn find(&self, name: &str) -> Option<u32> {
        self.by_name.get(name).copied()
    }

    /// Replaces the one of the same name, for the nodes that have it too.
    pub fn define(&mut self, definition: Definition) -> Result<()> {
        let index = self.find(&definition.name).unwrap_or(self.definitions.len() as u32);
        if index as usize == MAX_MATERIALS {
            return Err(error!(Limit, "there are already {MAX_MATERIALS} materials"));
        }
        let old_albedo = self.definitions.get(index as usize).and_then(|old| old.albedo.as_ref());
        if let Some(albedo) = old_albedo.filter(|&albedo| self.by_albedo.get(albedo) == Some(&index)) {
            self.by_albedo.remove(albedo);
        }
        self.by_name.insert(definition.name.clone(), index);
        self.by_albedo.extend(definition.albedo.clone().map(|albedo| (albedo, index)));
        match self.definitions.get_mut(index as usize) {
            Some(old) => *old = definition,
            None => self.definitions.push(definition),
        }
        self.revision = Revision::default();
        Ok(())
    }

    /// With the maps that its atlas names, where the definition has none.
    fn of_image(&self, images: &Images, image: ImageId) -> Material {
        let defined = self.by_albedo.get(images.path(image));
        let material = defined.map_or_else(Material::default, |&index| self.definitions[index as usize].material);
        let [normal, emissive] = images.companions(image);
        Material { normal: material.normal.or(normal), emissive: material.emissive.or(emissive), ..material }
    }

    /// None leaves it to the image.
    fn chosen(&self, choice: MaterialChoice) -> Option<Material> {
        match choice {
            MaterialChoice::OfImage => None,
            MaterialChoice::Defined(index) => self.definitions.get(index as usize).map(|it| it.material),
            MaterialChoice::Own(material) => Some(material),
        }
    }

    fn acquire(&mut self, surface: Surface) -> Result<u16> {
        if surface == Surface::default() {
            return Ok(0);
        }
        if self.index_of.is_empty() {
            let used = (1..=u16::MAX).zip(&self.entries).filter(|(_, entry)| entry.n_users > 0);
            self.index_of.extend(used.map(|(index, entry)| (entry.surface, index)));
        }
        if let Some(&index) = self.index_of.get(&surface) {
            self.entries[usize::from(index) - 1].n_users += 1;
            return Ok(index);
        }
        let entry = Entry { surface, n_users: 1 };
        let index = match self.free.pop() {
            Some(index) => {
                self.entries[usize::from(index) - 1] = entry;
                index
            }
            None if self.entries.len() < MAX_SURFACES => {
                self.entries.push(entry);
                self.entries.len() as u16
            }
            None => {
                return Err(error!(Limit, "nodes already have {MAX_SURFACES} different mixes of material and masks"));
            }
        };
        self.index_of.insert(surface, index);
        self.revision = Revision::default();
        Ok(index)
    }

    pub(crate) fn release(&mut self, index: u16) {
        let Some(entry) = index.checked_sub(1).map(|at| &mut self.entries[usize::from(at)]) else { return };
        entry.n_users -= 1;
        if entry.n_users == 0 {
            self.index_of.remove(&std::mem::take(&mut entry.surface));
            self.free.push(index);
            self.revision = Revision::default();
        }
    }

    /// Whether anything differs from the plain, as of the last [`refresh`](Self::refresh).
    #[inline]
    pub(super) fn is_in_use(&self) -> bool {
        self.table.is_in_use
    }

    /// The layers whose lights something may take.
    pub(super) fn received_layers(&self) -> u32 {
        if self.is_in_use() { u32::MAX } else { self.default_mask }
    }

    pub(super) fn refresh(&mut self, images: &Images) {
        let source = Some([self.revision, images.revision()]);
        if self.table.source == source {
            return;
        }
        let mut table = Table { source, has_normals: false, is_in_use: false, ..std::mem::take(&mut self.table) };
        table.texels.clear();
        table.image_treatments.clear();
        table.surface_treatments.clear();
        for material in (0..images.len() as u32).map(|id| self.of_image(images, ImageId(id))) {
            table.add(Some(material).filter(|material| *material != Material::default()));
            table.image_treatments.push(Treatment::of(material));
        }
        table.first_surface = table.texels.len() as u32;
        for Entry { surface, n_users } in &self.entries {
            table.add(self.chosen(surface.material));
            table.texels.push(texel_of(&surface.exposure));
            let own = Treatment::of(Material { exposure: surface.exposure, ..Material::default() });
            table.surface_treatments.push(if surface.material == MaterialChoice::OfImage {
                own
            } else {
                Treatment::Other
            });
            table.is_in_use |= *n_users > 0;
        }
        self.table = table;
    }
}

impl Table {
    fn add(&mut self, material: Option<Material>) {
        let Material { normal, is_green_down, emissive, tint, relief, shine, diffuse, ambient, glow, exposure } =
            material.unwrap_or_default();
        let [normal, emissive] = [normal, emissive].map(|map| map.map_or(0, |image| image.0));
        let flags = (flag::IS_SET * u32::from(material.is_some())) | (flag::GREEN_DOWN * u32::from(is_green_down));
        self.texels.extend([
            [normal | flags, emissive, u32::from_le_bytes(tint.0), glow.thousandths()],
            [relief, shine, diffuse, ambient].map(|amount| amount.thousandths()),
            texel_of(&exposure),
        ]);
        self.has_normals |= normal != 0;
        self.is_in_use |= material.is_some();
    }
}

fn texel_of(exposure: &Exposure) -> [u32; 4] {
    let Exposure { mask, is_lit, emission, emission_strength } = *exposure;
    let flags = [
        (flag::HAS_MASK, mask.is_some()),
        (flag::HAS_LIT, is_lit.is_some()),
        (flag::HAS_COLOR, emission.is_some()),
        (flag::HAS_STRENGTH, emission_strength.is_some()),
        (flag::UNLIT, is_lit == Some(false)),
    ];
    [
        flags.into_iter().map(|(flag, is_set)| flag * u32::from(is_set)).sum(),
        mask.unwrap_or(0),
        emission.map_or(u32::MAX, |color| u32::from_le_bytes(color.0)),
        emission_strength.map_or(0, |strength| strength.thousandths()),
    ]
}

impl Stage {
    pub fn surface(&self, row: Row) -> Surface {
        let index = usize::from(self.accents.surface(row)).checked_sub(1);
        index.map_or_else(Surface::default, |index| self.lights.surfaces.entries[index].surface)
    }

    /// What the node is drawn with. `dress` in `surface.wgsl` follows the same rules.
    pub fn material(&self, row: Row, images: &Images, image: Option<ImageId>) -> Material {
        let (surfaces, Surface { material, exposure: own }) = (&self.lights.surfaces, self.surface(row));
        let of_image = surfaces.of_image(images, image.unwrap_or(ImageId::PLACEHOLDER));
        let chosen = surfaces.chosen(material).unwrap_or(of_image);
        let exposure = Exposure {
            mask: own.mask.or(chosen.exposure.mask),
            is_lit: own.is_lit.or(chosen.exposure.is_lit),
            emission: own.emission.or(chosen.exposure.emission),
            emission_strength: own.emission_strength.or(chosen.exposure.emission_strength),
        };
        Material {
            normal: chosen.normal.or(of_image.normal),
            emissive: chosen.emissive.or(of_image.emissive),
            exposure,
            ..chosen
        }
    }

    pub fn set_surface(&mut self, row: Row, surface: Surface) -> Result<()> {
        let (old, new) = (self.accents.surface(row), self.lights.surfaces.acquire(surface)?);
        self.lights.surfaces.release(old);
        if old != new {
            self.accents.set_surface(row, new);
        }
        Ok(())
    }
}

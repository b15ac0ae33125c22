//! An object, seen together with its template.

use std::rc::Rc;

use glam::Vec2;
use sente_kernel::{Result, Rotation, error};

use super::Import;
use super::element::Element;
use super::properties::{self, Properties};
use super::shapes::{self, SHAPES, Shape};

const MAX_COPIED_BYTES: usize = 64 << 20;

pub struct Object<'a> {
    pub own: &'a Element,
    /// The root of the template's file.
    pub template: Option<Rc<Element>>,
}

impl Object<'_> {
    /// Its own element, then its template's.
    pub fn elements(&self) -> impl DoubleEndedIterator<Item = &Element> {
        [Some(self.own), self.template.as_ref().and_then(|template| template.child("object"))].into_iter().flatten()
    }

    /// The element that decides an attribute.
    pub fn with(&self, name: &str) -> &Element {
        self.elements().find(|element| element.get(name).is_some()).unwrap_or(self.own)
    }

    pub fn number(&self, name: &str, default: f32) -> Result<f32> {
        self.with(name).number(name, default)
    }

    pub fn shape_element(&self) -> Option<&Element> {
        self.elements().flat_map(|element| &element.children).find(|child| SHAPES.contains(&&*child.name))
    }

    pub fn shape(&self) -> Result<Shape> {
        Shape::read(self.shape_element(), Vec2::new(self.number("width", 0.0)?, self.number("height", 0.0)?))
    }

    pub fn pose(&self) -> Result<(Vec2, Rotation)> {
        Ok((self.own.pair(["x", "y"], 0.0)?, shapes::rotation(self.number("rotation", 0.0)?)))
    }

    pub fn properties(&self, mut inherited: Properties) -> Result<Properties> {
        for element in self.elements().rev() {
            inherited.extend(properties::of(element)?);
        }
        inherited.sort_keys();
        Ok(inherited)
    }
}

impl Import<'_> {
    pub(super) fn object<'a>(&mut self, own: &'a Element) -> Result<Object<'a>> {
        let Some(reference) = own.get("template") else { return Ok(Object { own, template: None }) };
        let path = self.resolve(own, reference)?;
        if !self.templates.contains_key(&path) {
            let template = self.open(path.clone(), "template")?;
            if let Some(nested) = template.child("object").filter(|object| object.get("template").is_some()) {
                return Err(nested.place(error!(Cycle, "a template cannot use a template")));
            }
            self.templates.insert(path.clone(), Rc::new(template));
        }
        let template = self.templates[&path].clone();
        self.count_copy(template.source.text.len())?;
        Ok(Object { own, template: Some(template) })
    }

    pub(super) fn count_copy(&mut self, n_bytes: usize) -> Result<()> {
        self.n_copied_bytes += n_bytes;
        if self.n_copied_bytes > MAX_COPIED_BYTES {
            let limit = MAX_COPIED_BYTES >> 20;
            return Err(error!(Limit, "a map's objects copy at most {limit} MiB from templates, tiles and layers"));
        }
        Ok(())
    }

    /// With its flags, in the map's numbering: a template has a numbering of its own. 0 if it is not a tile object.
    pub(super) fn gid(&mut self, object: &Object) -> Result<u32> {
        let gid = object.with("gid").whole::<u32>("gid")?;
        let template = object.template.as_ref().filter(|_| gid != 0 && object.own.get("gid").is_none());
        let Some(tileset) = template.and_then(|template| template.child("tileset")) else { return Ok(gid) };
        let path = self.resolve(tileset, tileset.get("source").unwrap_or_default())?;
        if !self.tilesets.first_gids.contains_key(&path) {
            self.add_tileset(tileset, self.tilesets.next_gid().max(self.map.kinds.len() as u32))?;
        }
        Ok(gid.wrapping_sub(tileset.whole("firstgid")?).wrapping_add(self.tilesets.first_gids[&path]))
    }
}

//! Object layers. Every object is data, and a tile object is also drawn: as a *decal*, a kind of tile of its own in the
//! cell that it stands on. So it is culled, sorted, animated and stamped as tiles are.

use glam::{IVec2, Vec2};
use sente_kernel::limits::MAX_MAGNITUDE;
use sente_kernel::tiles::{Cell, Grid, Outline, TileKind, TileLayer, block_around};
use sente_kernel::{Color, Result, Rotation, error};
use serde_json::json;

use super::element::Element;
use super::layers::{GID, Inherited};
use super::shapes::Shape;
use super::templates::Object;
use super::{Import, properties};
use crate::maps::{Decal, MapObject, MapPoint};

/// The decals of one object layer.
pub struct Decals {
    layer: TileLayer,
    /// In drawing order.
    pictures: Vec<Picture>,
}

struct Picture {
    object: usize,
    /// As the file gives it, which orders the layer from the top down.
    y: f32,
    at: IVec2,
    flips: Cell,
    kind: TileKind,
}

/// Takes an object's own points to map pixels.
#[derive(Clone, Copy)]
struct Frame {
    origin: Vec2,
    rotation: Rotation,
}

impl Frame {
    fn place(self, point: Vec2) -> Vec2 {
        self.origin + self.rotation.apply(point)
    }
}

fn as_points(outlines: Vec<Outline>) -> Vec<Vec<MapPoint>> {
    outlines.into_iter().map(|outline| outline.into_iter().map(MapPoint::from).collect()).collect()
}

impl Import<'_> {
    pub(super) fn add_objects(
        &mut self,
        group: &Element,
        own: Inherited,
        is_solid: Option<bool>,
        depth: f32,
    ) -> Result<()> {
        let mut pictures = Vec::new();
        for element in group.all("object") {
            let picture = self.add_object(element, group.label(), own, is_solid);
            pictures.extend(picture.map_err(|error| element.place(error))?);
        }
        if group.get("draworder") != Some("index") {
            pictures.sort_by(|a, b| a.y.total_cmp(&b.y));
        }
        if !pictures.is_empty() {
            self.decals.push(Decals { layer: own.layer(group.label(), self.map.room, depth)?, pictures });
        }
        Ok(())
    }

    /// On an isometric map, objects measure along the grid, with a tile's height to a cell.
    fn project(&self, offset: Vec2) -> Vec2 {
        match self.map.grid {
            Grid::Isometric { .. } => self.map.lattice().axes * (offset / self.map.tile_px.y),
            _ => offset,
        }
    }

    fn add_object(
        &mut self,
        element: &Element,
        layer: &str,
        own: Inherited,
        is_solid: Option<bool>,
    ) -> Result<Option<Picture>> {
        let object = self.object(element)?;
        let (gid, shape, (pos, rotation)) = (self.gid(&object)?, object.shape()?, object.pose()?);
        let tile = (gid & GID != 0).then(|| self.tilesets.get(gid & GID).cloned());
        let unknown = || error!(BadAsset, "an object has gid {}, which is in none of the map's tilesets", gid & GID);
        let tile = tile.map(|tile| tile.ok_or_else(unknown)).transpose()?;
        let notes = tile.as_ref().and_then(|_| self.map.kinds[(gid & GID) as usize].notes.clone()).unwrap_or_default();
        let class = object.elements().find_map(Element::class).or(tile.as_ref().map(|tile| &*tile.class));
        self.count_copy(layer.len() + notes.properties_json.len() + class.map_or(0, str::len))?;

        let properties = object.properties(serde_json::from_str(&notes.properties_json).unwrap_or_default())?;
        let is_solid = properties.get("solid").and_then(|flag| flag.as_bool()).or(is_solid) == Some(true);
        let is_shown = object.with("visible").flag("visible", true)?;
        let mut made = MapObject {
            id: element.whole::<u32>("id")?.into(),
            name: object.with("name").label().to_owned(),
            class: class.unwrap_or_default().to_owned(),
            layer: layer.to_owned(),
            shape: shape.name,
            rotation: object.number("rotation", 0.0)?.to_radians(),
            visible: is_shown && own.is_visible,
            tags: properties::tags(&properties).collect(),
            properties,
            ..MapObject::default()
        };
        let top_x_px = if let Grid::Isometric { top_x_px } = self.map.grid { top_x_px } else { 0.0 };
        let frame = Frame { origin: own.offset_px + Vec2::X * top_x_px + self.project(pos), rotation };
        let mut picture = None;
        if let Some(tile) = tile {
            let kind = self.stand_tile(&mut made, gid, shape.size, tile.anchor, frame, is_solid);
            let (center, tint) = (Vec2::new(made.cx, made.cy) - own.offset_px, object.number("opacity", 1.0)?);
            let kind = TileKind { tint: Color::WHITE.faded(tint.clamp(0.0, 1.0)), ..kind };
            picture = is_shown.then(|| self.decal(kind, gid, center, frame.origin.y)).transpose()?;
        } else {
            self.lay_shape(&mut made, &object, &shape, frame, is_solid)?;
        }
        self.objects.push(made);
        Ok(picture)
    }

    fn lay_shape(
        &self,
        made: &mut MapObject,
        object: &Object,
        shape: &Shape,
        frame: Frame,
        is_solid: bool,
    ) -> Result<()> {
        let is_slanted = matches!(self.map.grid, Grid::Isometric { .. }) && shape.name != "text";
        let place = |point| frame.place(if is_slanted { self.project(point) } else { point });
        made.put(place(shape.size / 2.0), shape.size, frame.rotation);
        let points = if is_slanted && shape.size != Vec2::ZERO { shape.ring() } else { shape.points.clone() };
        made.points = points.into_iter().map(|point| place(point).into()).collect();
        if is_solid {
            made.colliders = as_points(shape.outlines(place)?);
        }
        if let Some(text) = object.shape_element().filter(|_| shape.name == "text") {
            made.text = Some(text.text.replace("\r\n", "\n"));
            made.text_style = Some(json!({
                "size": text.number("pixelsize", 16.0)?,
                "color": text.color("color")?.unwrap_or(Color::hex(0)).to_string(),
                "align": text.get("halign").unwrap_or("left"),
                "verticalAlign": text.get("valign").unwrap_or("top"),
                "wrap": text.flag("wrap", false)?,
            }));
        }
        Ok(())
    }

    /// Places a tile object, and gives its picture at its size, with the offset from its centre.
    fn stand_tile(
        &self,
        made: &mut MapObject,
        gid: u32,
        size: Vec2,
        anchor: Vec2,
        frame: Frame,
        is_solid: bool,
    ) -> TileKind {
        let (kind, flips) = (&self.map.kinds[(gid & GID) as usize], Cell(gid & (Cell::FLIP_X | Cell::FLIP_Y)));
        let size = Vec2::select(size.cmpgt(Vec2::ZERO), size, kind.size_px);
        let scale = size / kind.size_px;
        made.put(frame.place((0.5 - anchor) * size), size, frame.rotation);
        (made.shape, made.tile) = ("tile", Some(gid & GID));
        (made.flip_x, made.flip_y) = (flips.has(Cell::FLIP_X), flips.has(Cell::FLIP_Y));
        if is_solid {
            let place =
                |&point| frame.place((flips.flip(point, kind.size_px) + kind.offset_px) * scale - anchor * size);
            made.colliders =
                as_points(kind.outlines.iter().map(|outline| outline.iter().map(place).collect()).collect());
        }
        let (frames, offset_px) = (kind.frames.clone(), frame.rotation.apply(kind.offset_px * scale));
        TileKind { frames, offset_px, angle: made.rotation, ..TileKind::blank(size) }
    }

    fn decal(&self, mut kind: TileKind, gid: u32, center: Vec2, y: f32) -> Result<Picture> {
        let center = center + kind.offset_px;
        if !center.abs().cmple(Vec2::splat(MAX_MAGNITUDE as f32)).all() {
            return Err(error!(Limit, "this object lies more than 1e9 px from the origin"));
        }
        let foot = center + Vec2::Y * (kind.size_px.y / 2.0 - 0.5);
        let (at, flips) = (self.map.cell_at(foot), Cell(gid & (Cell::FLIP_X | Cell::FLIP_Y)));
        kind.offset_px += center - self.map.corner_px(at) - kind.place(flips, kind.size_px / 2.0, self.map.tile_px);
        Ok(Picture { object: self.objects.len(), y, at, flips, kind })
    }

    /// They come after the tile layers, whose indexes then do not depend on the objects. Depth orders them.
    pub(super) fn add_decal_layers(&mut self) -> Result<()> {
        let n_tiles = self.map.kinds.len() as u32;
        self.map.layers.iter_mut().for_each(|layer| layer.n_kinds = n_tiles);
        for Decals { mut layer, pictures } in std::mem::take(&mut self.decals) {
            self.map.check_n_kinds(pictures.len() + 1)?;
            (layer.first_kind, layer.n_kinds) = (self.map.kinds.len() as u32, pictures.len() as u32 + 1);
            layer.is_scenery = true;
            self.map.kinds.push(TileKind::blank(self.map.tile_px));
            let room =
                pictures.iter().fold(self.map.room, |room, picture| block_around(room, [picture.at, picture.at + 1]));
            for (order, Picture { object, at, flips, kind, .. }) in (1..).zip(pictures) {
                let ply = layer.plies.iter().take_while(|ply| ply.get(at) != Cell::EMPTY).count();
                layer.set_picture(ply, at, flips.with_id(order), room)?;
                self.map.kinds.push(TileKind { order, ..kind });
                self.objects[object].decal = Some(Decal { layer: self.map.layers.len(), at, order });
            }
            self.map.layers.push(layer);
        }
        Ok(())
    }
}

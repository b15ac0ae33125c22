//! LDtk's projects. One level has its corner at the map's pixel (0, 0); a whole world keeps its own coordinates.

mod entities;
mod format;
mod kinds;
mod layers;
mod levels;

use glam::{DVec2, IVec2, Vec2};
use sente_kernel::limits::MAX_MAGNITUDE;
use sente_kernel::nodes::Sprite;
use sente_kernel::tiles::{Backdrop, MAX_LAYERS, TileMap, block_around};
use sente_kernel::{Color, Error, Result, error};
use serde::de::DeserializeOwned;
use serde_json::{Value as Json, json};

use self::format::{Definitions, Layer, Level, Project};
use super::pictures::Pictures;
use super::{ImportedMap, json_error, within};
use crate::{Assets, Files};

struct Import<'a> {
    pictures: Pictures<'a>,
    /// Of the project, which every path is relative to.
    path: &'a str,
    definitions: &'a Definitions,
    map: TileMap,
    warnings: Vec<Error>,
}

/// A level with its layers, in its place in the map.
struct Placed {
    level: Level,
    /// Of the file that has its layers.
    path: String,
    corner_px: IVec2,
    cells: [IVec2; 2],
}

impl Placed {
    /// From the bottom up.
    fn layers(&self) -> impl Iterator<Item = &Layer> {
        self.level.layer_instances.iter().flatten().rev()
    }
}

fn parse<T: DeserializeOwned>(path: &str, text: &str) -> Result<T> {
    serde_json::from_str(text).map_err(|cause| json_error(path, &cause))
}

fn parse_project(path: &str, text: &str) -> Result<Project> {
    let mut project: Project = parse(path, text)?;
    project.settle();
    Ok(project)
}

pub fn list_levels(path: &str, text: &str) -> Result<Json> {
    Ok(parse_project(path, text)?.worlds.iter().flat_map(|world| world.describe()).collect())
}

pub fn import(assets: &mut Assets, path: &str, text: &str, choice: Option<&str>) -> Result<ImportedMap> {
    if let Some((folder, _)) = path.rsplit_once('/').filter(|_| path.to_ascii_lowercase().ends_with(".ldtkl")) {
        // A level's file lies in a folder that is named after its project, and means nothing without it.
        let (level, project) = (parse::<Level>(path, text)?, format!("{folder}.ldtk"));
        let choice = if level.iid.is_empty() { &level.identifier } else { &level.iid };
        let text = assets.files.read_text(&project).map_err(|error| error.at(path, 0, 0))?;
        return import(assets, &project, &text, Some(choice));
    }
    let project = parse_project(path, text)?;
    convert(assets, path, project, choice.unwrap_or("0")).map_err(|error| in_project(error, path))
}

/// Every level of every world, each by itself. The project is parsed once.
pub fn import_each<T>(
    assets: &mut Assets,
    path: &str,
    text: &str,
    keep: fn(ImportedMap) -> T,
) -> Result<Vec<Result<T>>> {
    let Project { worlds, defs, .. } = parse_project(path, text)?;
    let import = |level| {
        let map = convert_levels(assets, path, &defs, vec![level], false);
        map.map(keep).map_err(|error| in_project(error, path))
    };
    Ok(worlds.into_iter().flat_map(|world| world.levels).map(import).collect())
}

fn in_project(error: Error, path: &str) -> Error {
    if error.place.is_some() { error } else { error.at(path, 0, 0) }
}

fn convert(assets: &mut Assets, path: &str, mut project: Project, choice: &str) -> Result<ImportedMap> {
    let (world, only) = project.choose(choice)?;
    let mut world = project.worlds.swap_remove(world);
    let mut described = world.describe();
    // Levels at other depths lie over the same ground.
    let depth = world.levels.iter().map(|level| level.world_depth).min_by_key(|depth| depth.unsigned_abs());
    let (levels, info) = match only {
        Some(index) => (vec![world.levels.swap_remove(index)], described.swap_remove(index)),
        None => {
            world.levels.retain(|level| Some(level.world_depth) == depth);
            described.retain(|level| level["depth"].as_i64() == depth.map(i64::from));
            (world.levels, json!({ "world": world.identifier, "levels": described, "properties": {} }))
        }
    };
    Ok(ImportedMap { info, ..convert_levels(assets, path, &project.defs, levels, only.is_none())? })
}

fn convert_levels(
    assets: &mut Assets,
    path: &str,
    definitions: &Definitions,
    levels: Vec<Level>,
    is_world: bool,
) -> Result<ImportedMap> {
    let open = |level| open_level(&assets.files, path, level, is_world);
    let mut levels = levels.into_iter().map(open).collect::<Result<Vec<_>>>()?;
    let map = lay_out(&mut levels)?;

    let mut import = Import { pictures: Pictures::new(assets), path, definitions, map, warnings: Vec::new() };
    import.add_layers(&levels)?;
    let mut objects = Vec::new();
    for level in &levels {
        import.add_background(level)?;
        for layer in level.layers() {
            let object = |entity| entities::object(entity, layer, level.corner_px.as_vec2(), &import.map);
            objects.extend(layer.entity_instances.iter().map(object));
        }
    }
    let Import { map, pictures, warnings, .. } = import;
    Ok(ImportedMap { frame: map.room, map, objects, info: Json::Null, errors: pictures.errors, warnings })
}

fn open_level(files: &Files, project: &str, level: Level, is_in_world: bool) -> Result<Placed> {
    let (corner_px, cells) = (if is_in_world { level.world_px() } else { IVec2::ZERO }, [IVec2::ZERO; 2]);
    let Some(reference) = level.external_rel_path.as_ref().filter(|_| level.layer_instances.is_none()) else {
        return Ok(Placed { level, path: project.to_owned(), corner_px, cells });
    };
    let path = files.resolve(project, reference)?;
    Ok(Placed { level: parse(&path, &files.read_text(&path)?)?, path, corner_px, cells })
}

fn is_tiles(layer: &&Layer) -> bool {
    layer.kind != "Entities"
}

fn greatest_common_divisor(a: u32, b: u32) -> u32 {
    if b == 0 { a } else { greatest_common_divisor(b, a % b) }
}

/// The map's cell is the largest that every layer's grid and every level's corner fit.
fn lay_out(levels: &mut [Placed]) -> Result<TileMap> {
    let grids = levels.iter().flat_map(Placed::layers).filter(is_tiles).map(|layer| u32::from(layer.grid_px.get()));
    let grid = grids.reduce(greatest_common_divisor).unwrap_or(16);
    let corners = levels.iter().flat_map(|level| level.corner_px.to_array()).map(i32::unsigned_abs);
    let side = corners.fold(grid, greatest_common_divisor);
    let mut map = TileMap::new(Vec2::splat(side as f32), [IVec2::ZERO; 2]);
    for level in levels {
        let (corner, size) = (level.corner_px.as_dvec2(), level.level.size_px().as_dvec2());
        let in_cells = |px: DVec2| {
            px.clamp(DVec2::splat(-MAX_MAGNITUDE - 1e5), DVec2::splat(MAX_MAGNITUDE + 1e5)) / f64::from(side)
        };
        level.cells = [corner, corner + size].map(|px| in_cells(px).ceil().as_ivec2());
        let checked = map.check_room(level.cells, level.layers().filter(is_tiles).count());
        checked.map_err(|error| within("level", &level.level.identifier, error))?;
        map.room = block_around(map.room, level.cells);
    }
    map.cells = map.room;
    map.parallax_origin_px = map.bounds_px().center();
    Ok(map)
}

impl Import<'_> {
    fn picture(&mut self, reference: &str, owner: &str) -> Result<Sprite> {
        let (path, project) = (self.pictures.assets.files.resolve(self.path, reference)?, self.path);
        Ok(self.pictures.load(&path, None, |error| within("the picture of", owner, error).at(project, 0, 0)))
    }

    /// Every level has the project's layers, so those of one name become one.
    fn add_layers(&mut self, levels: &[Placed]) -> Result<()> {
        let mut layers: Vec<Vec<(&Placed, &Layer)>> = Vec::new();
        for (level, layer) in levels.iter().flat_map(|level| level.layers().filter(is_tiles).map(move |it| (level, it)))
        {
            let is_same = |first: &Layer| (&first.name, &first.kind) == (&layer.name, &layer.kind);
            match layers.iter_mut().take(MAX_LAYERS).find(|parts| is_same(parts[0].1)) {
                Some(parts) => parts.push((level, layer)),
                None => layers.push(vec![(level, layer)]),
            }
        }
        if layers.len() > MAX_LAYERS {
            return Err(error!(Limit, "a map has at most {MAX_LAYERS} layers"));
        }
        self.map.check_room(self.map.room, layers.len())?;
        let has_int_grid = layers.iter().any(|parts| parts[0].1.is_int_grid());
        let has_art = layers.iter().any(|parts| parts[0].1.tileset_uid.is_some());
        layers.iter().try_for_each(|parts| {
            let is_scenery = has_int_grid && !parts[0].1.is_int_grid();
            self.add_layer(parts, is_scenery, has_art).map_err(|error| within("layer", &parts[0].1.name, error))
        })
    }

    fn add_background(&mut self, Placed { level, corner_px, .. }: &Placed) -> Result<()> {
        let (Some(reference), Some(background)) = (&level.bg_rel_path, &level.background) else { return Ok(()) };
        let (whole, [x, y, w, h]) = (self.picture(reference, &level.identifier)?, background.crop_rect);
        let limit = Vec2::from(whole.size.map(f32::from));
        let [from, to] =
            [Vec2::new(x, y), Vec2::new(x + w, y + h)].map(|at| at.round().clamp(Vec2::ZERO, limit).as_i64vec2());
        let sprite = self.pictures.cut(whole, from, to - from);
        let size = Vec2::new(w, h) * background.scale;
        if !size.abs().max(background.top_left_px.abs()).cmple(Vec2::splat(MAX_MAGNITUDE as f32)).all() {
            return Err(within("level", &level.identifier, error!(BadAsset, "its background lies past 1e9 px")));
        }
        self.map.backdrops.push(Backdrop {
            name: "background".into(),
            is_visible: true,
            sprite,
            offset_px: corner_px.as_vec2() + background.top_left_px,
            scale: size / Vec2::from(sprite.size.map(f32::from)),
            parallax: Vec2::ONE,
            repeats: [false; 2],
            tint: Color::WHITE,
            blend: None,
            depth: -1.0,
        });
        Ok(())
    }
}

//! A map's solid cells and shadows as boxes in the world. The engine needs none of these: they are for games.

use sente_kernel::tiles::{Cell, Grid, Outline, TileKind, TileLayer, TileMap};
use sente_kernel::{Aabb, IVec2, Vec2};

use super::{layers_of, placed};
use crate::bridge::{Call, Result, Value};
use crate::host::{Api, Host};

/// A cell's kind and the outlines of it that count.
type Pick = for<'a> fn(&'a TileMap, &TileLayer, Cell) -> Option<(&'a TileKind, &'a [Outline])>;

pub fn install(api: &mut Api) -> Result<()> {
    api.functions(
        "tilemap",
        &[
            ("rectsOf", |host, call| rects(host, call, solid)),
            ("occludersOf", |host, call| rects(host, call, TileMap::occluder)),
        ],
    )
}

fn solid<'a>(map: &'a TileMap, layer: &TileLayer, cell: Cell) -> Option<(&'a TileKind, &'a [Outline])> {
    map.solid_kind(layer, cell).map(|kind| (kind, &kind.outlines[..]))
}

fn bounds(map: &TileMap, kind: &TileKind, cell: Cell, outline: &Outline) -> Aabb {
    let points = outline.iter().map(|&point| kind.place(cell, point, map.tile_px));
    points.fold(Aabb::EMPTY, |bounds, at| bounds.union(&Aabb::spanning(at, at)))
}

/// Whole cells that collide alike merge right, then down. Gives boxes in the layer's pixels.
fn merged(map: &TileMap, layer: &TileLayer, pick: Pick) -> Vec<Aabb> {
    let whole = Aabb { min: Vec2::ZERO, max: map.tile_px };
    let kin = |at: IVec2| {
        let cell = layer.get(at);
        let (kind, outlines) = pick(map, layer, cell)?;
        let is_corner = |&point: &Vec2| (kind.place(cell, point, map.tile_px) - whole.center()).abs() == whole.center();
        let is_whole =
            map.grid == Grid::Square && matches!(outlines, [only] if only.len() == 4 && only.iter().all(is_corner));
        is_whole.then_some((kind.is_one_way, kind.is_sensor, kind.layer_bits, kind.mask, kind.group))
    };
    let [first, end] = layer.room();
    // For each column, the row at which the last block over it ends.
    let (mut covered_to, mut boxes) = (vec![i32::MIN; (end.x - first.x) as usize], Vec::new());
    for (at, cell) in layer.tiles() {
        let (covered, own) = (&mut covered_to[(at.x - first.x) as usize..], kin(at));
        let Some((kind, outlines)) = pick(map, layer, cell).filter(|_| covered[0] <= at.y) else { continue };
        let Some((is_one_way, ..)) = own else {
            let (corner, parts) = (map.corner_px(at), outlines.iter().map(|outline| bounds(map, kind, cell, outline)));
            boxes.extend(parts.map(|Aabb { min, max }| Aabb { min: corner + min, max: corner + max }));
            continue;
        };
        let width =
            (0..).zip(&*covered).take_while(|&(x, &to)| to <= at.y && kin(at + IVec2::X * x) == own).count() as i32;
        // Each row of one-way tiles is a floor of its own.
        let is_alike = |y: &i32| !is_one_way && (0..width).all(|x| kin(at + IVec2::new(x, *y)) == own);
        let height = 1 + (1..).take_while(is_alike).count() as i32;
        covered[..width as usize].fill(at.y + height);
        boxes.push(map.box_around([at, at + IVec2::new(width, height)]));
    }
    boxes
}

fn rects(host: &mut Host, call: &Call, pick: Pick) -> Result {
    let row = host.target_row(&call[0])?;
    let (layers, (placement, map)) = (layers_of(host, row, &call[1])?, placed(host, row)?);
    Value::array(map.layers[layers].iter().flat_map(|layer| {
        let in_world = move |px: Vec2| placement.to_world(px + layer.offset_px);
        merged(map, layer, pick)
            .into_iter()
            .map(move |Aabb { min, max }| Value::rect(Aabb::spanning(in_world(min), in_world(max))))
    }))
}

//! The native half of `$.nav`: grids and their paths. Each function takes a grid's id first.

use sente_action::navigation::{GridId, NavGrid, PathOptions};
use sente_action::terrain::{BitGrid, rectangles};
use sente_kernel::{Aabb, IVec2, Vec2, error};

use super::cells::{Cells, whole};
use crate::api::behaviours::options::{Given, for_options};
use crate::bridge::{Call, Result, Value, atom};
use crate::host::{Api, Host, coordinate, number};

pub(super) fn install(api: &mut Api) -> Result<()> {
    api.internal(&[
        ("navMake", make),
        ("navDrop", |host, call| Ok(host.world.action.navigation.grids.remove(&id_of(&call[0])?).is_some().into())),
        ("navVersion", |host, call| Ok(grid_of(host, &call[0])?.version().into())),
        ("navRadius", |host, call| {
            let grid = grid_of(host, &call[0])?;
            grid.radius_px = Given { name: "agentRadius", value: &call[1] }.amount()?;
            grid.edit();
            Ok(Value::UNDEFINED)
        }),
        ("navIsOpen", is_open),
        ("navFill", fill),
        ("navWalls", block_walls),
        ("navCells", |host, call| {
            let open = Cells::of(host, &call[1])?.floors(host, &call[2])?.safe;
            let grid = grid_of(host, &call[0])?;
            if open.size() != grid.cells().size() {
                return Err(error!(BadArgument, "the two grids differ in size").into());
            }
            *grid.edit() = open;
            Ok(Value::UNDEFINED)
        }),
        ("navPath", path),
        ("navSight", |host, call| {
            let (from, to, options) = (host.point(&call[1])?, host.point(&call[2])?, PathOptions::default());
            Ok(grid_of(host, &call[0])?.has_line_of_sight(from, to, &options).into())
        }),
        ("navRects", rects),
    ])?;
    api.script("nav.js", include_str!("../../../js/nav.js"));
    Ok(())
}

pub(super) fn id_of(id: &Value) -> Result<GridId> {
    Ok(GridId(number(id, "the grid")? as u32))
}

pub(super) fn grid_of<'a>(host: &'a mut Host, id: &Value) -> Result<&'a mut NavGrid> {
    let ended = || error!(ClosedScope, "this grid has ended, with its scope or by $.nav.clear()").into();
    host.world.action.navigation.grids.get_mut(&id_of(id)?).ok_or_else(ended)
}

/// `(x, y, cell, cols, rows, diagonal)`
fn make(host: &mut Host, call: &Call) -> Result {
    let (origin, cell_px) =
        (Vec2::new(coordinate(&call[0], "x")?, coordinate(&call[1], "y")?), coordinate(&call[2], "cell")?);
    let size = BitGrid::check_size(number(&call[3], "cols")?, number(&call[4], "rows")?)?;
    Ok(host.world.action.navigation.add_grid(NavGrid::new(origin, cell_px, size, call[5].is_truthy())).0.into())
}

fn cell_in(call: &Call, index: usize) -> Result<IVec2> {
    Ok(IVec2::new(whole(&call[index], "cx")?, whole(&call[index + 1], "cy")?))
}

/// `(id, cx, cy, isInflated)`
fn is_open(host: &mut Host, call: &Call) -> Result {
    let (cell, grid) = (cell_in(call, 1)?, grid_of(host, &call[0])?);
    Ok(if call[3].is_truthy() { grid.walkable(&PathOptions::default()) } else { grid.cells() }.is_open(cell).into())
}

/// `(id, cx, cy, w, h, isBlocked)`
fn fill(host: &mut Host, call: &Call) -> Result {
    let (first, size) = (cell_in(call, 1)?, cell_in(call, 3)?);
    grid_of(host, &call[0])?.edit().fill(first, first + size, !call[5].is_truthy());
    Ok(Value::UNDEFINED)
}

/// `(id, nodes, inset)`
fn block_walls(host: &mut Host, call: &Call) -> Result {
    let (selection, inset_px) = (host.selection(&call[1])?, coordinate(&call[2], "inset")?);
    grid_of(host, &call[0])?;
    let crate::World { core, physics, action, .. } = &mut host.world;
    let extra: Vec<_> = selection.iter().filter_map(|&id| core.nodes.slots.live_row(id)).collect();
    let (navigation, id) = (&mut action.navigation, id_of(&call[0])?);
    let is_wall = |row| !navigation.navigators.contains(row);
    if let Some(grid) = navigation.grids.get_mut(&id) {
        grid.block_walls((physics, core), &extra, is_wall, inset_px, &host.jobs);
    }
    Ok(Value::UNDEFINED)
}

/// Gives whether the option is one of a path.
pub(super) fn read_path_option(given: &Given, options: &mut PathOptions) -> Result<bool> {
    match given.name {
        "smooth" => options.smooths = given.is_on(),
        "allowPartial" => options.allows_partial = given.is_on(),
        "radius" | "agentRadius" => options.radius_px = given.some_amount()?,
        "maxIterations" => options.max_expansions = given.limit()? as u32,
        name => return Ok(matches!(name, "grid" | "mesh" | "heuristic")),
    }
    Ok(true)
}

pub(super) fn path_value(path: &[Vec2]) -> Result {
    if path.is_empty() { Ok(Value::NULL) } else { Value::array(path.iter().map(|&point| Value::point(point))) }
}

/// `(id, from, to, options)`
fn path(host: &mut Host, call: &Call) -> Result {
    let (from, to, mut options) = (host.point(&call[1])?, host.point(&call[2])?, PathOptions::default());
    for_options(host, &call[3], "path", |_, given| read_path_option(&given, &mut options))?;
    grid_of(host, &call[0])?;
    path_value(host.world.action.navigation.path(id_of(&call[0])?, from, to, &options))
}

fn rects(host: &mut Host, call: &Call) -> Result {
    let grid = grid_of(host, &call[0])?;
    let blocks = rectangles(grid.walkable(&PathOptions::default()));
    Value::array(blocks.into_iter().map(|block| {
        let [min, max] = block.map(|cell| grid.origin + cell.as_vec2() * grid.cell_px);
        let rect = Value::rect(Aabb { min, max })?;
        rect.define(atom!("cx"), block[0].x.into())?;
        rect.define(atom!("cy"), block[0].y.into())?;
        Ok(rect)
    }))
}

//! Whether something fits among a map's tiles, where it would, and which tiles it is on. All by their real shapes.

use sente_kernel::tiles::{Placement, TileMap};
use sente_kernel::{Aabb, IVec2, Row, Vec2, error};

use super::{layers_of, placed, queries};
use crate::bridge::{Atom, Call, Result, Value, atom};
use crate::host::{Api, Host, coordinate, coordinate_or};

/// A point still has a size, or it would fit in the seam between two tiles.
const MIN_HALF_PX: f32 = 0.01;
/// From the start to the farthest place that `sample` tries, along an axis.
const MAX_STEPS: f32 = 256.0;

/// A box with round corners, in the world.
#[derive(Clone, Copy, Default)]
struct Agent {
    half: Vec2,
    radius: f32,
}

type Agents = rustc_hash::FxHashMap<Row, Agent>;

pub fn install(api: &mut Api) -> Result<()> {
    api.on_forget(|host, row| _ = host.state::<Agents>().remove(&row));
    api.methods(&[
        ("agentSize", agent_size),
        ("agentRadius", agent_radius),
        ("fitsAt", fits_at),
        ("sample", sample),
        ("tilesUnder", tiles_under),
    ])
}

impl Agent {
    fn of(host: &mut Host, row: Row) -> Self {
        host.state::<Agents>().get(&row).copied().unwrap_or_default()
    }

    /// The map's own, unless the options give another.
    fn read(host: &mut Host, row: Row, options: &Value) -> Result<Self> {
        let mut side = |key| {
            let value = host.get(options, Atom::new(key))?;
            (!value.is_nullish()).then(|| coordinate(&value, key).map(f32::abs)).transpose()
        };
        if options.is_nullish() {
            return Ok(Self::of(host, row));
        }
        let (radius, half_w, half_h) = (side("radius")?, side("halfW")?, side("halfH")?);
        let (half_w, half_h) = (side("w")?.map(|w| w / 2.0).or(half_w), side("h")?.map(|h| h / 2.0).or(half_h));
        Ok(match (radius, half_w.or(half_h), half_h.or(half_w)) {
            (Some(radius), ..) => Self { half: Vec2::ZERO, radius },
            (_, Some(half_w), Some(half_h)) => Self { half: Vec2::new(half_w, half_h), radius: 0.0 },
            _ => Self::of(host, row),
        })
    }

    /// In map pixels. Under an uneven scale, a circle counts as the one around it.
    fn in_map(self, placement: Placement, center: Vec2) -> (Aabb, f32) {
        let scale = placement.scale.abs();
        let half =
            if self.radius > 0.0 { self.half / scale } else { (self.half / scale).max(Vec2::splat(MIN_HALF_PX)) };
        (Aabb::around(placement.to_map(center), half), self.radius / scale.min_element())
    }

    fn fits(self, map: &TileMap, placement: Placement, center: Vec2) -> bool {
        let (area, radius) = self.in_map(placement, center);
        !(area.size().is_finite() && map.blocks(area, radius))
    }
}

fn set_agent(host: &mut Host, call: &Call, agent: Agent) -> Result {
    host.write_each(call, |host, row| {
        placed(host, row)?;
        host.state::<Agents>().insert(row, agent);
        Ok(())
    })
}

fn agent_size(host: &mut Host, call: &Call) -> Result {
    if call.args.is_empty() {
        let agent = host.read_first(call, Agent::of)?;
        return Value::size((agent.half + agent.radius) * 2.0);
    }
    let width = coordinate(&call[0], "the width")?;
    let size = Vec2::new(width, coordinate_or(&call[1], "the height", width)?);
    set_agent(host, call, Agent { half: size.abs() / 2.0, radius: 0.0 })
}

fn agent_radius(host: &mut Host, call: &Call) -> Result {
    if call.args.is_empty() {
        let agent = host.read_first(call, Agent::of)?;
        return Ok((agent.half.max_element() + agent.radius).into());
    }
    set_agent(host, call, Agent { half: Vec2::ZERO, radius: coordinate(&call[0], "the radius")?.abs() })
}

fn point(call: &Call) -> Result<Vec2> {
    Ok(Vec2::new(coordinate(&call[0], "x")?, coordinate(&call[1], "y")?))
}

fn fits_at(host: &mut Host, call: &Call) -> Result {
    let Some(row) = host.first(call)? else { return Ok(true.into()) };
    let (agent, (placement, map)) = (Agent::read(host, row, &call[2])?, placed(host, row)?);
    Ok(agent.fits(map, placement, point(call)?).into())
}

/// Tries squares of places around the start, outwards, until none can be nearer than the best.
fn nearest(start: Vec2, lattice: Vec2, step: f32, max_distance: f32, fits: impl Fn(Vec2) -> bool) -> Option<Vec2> {
    let (mut best, mut best_distance) = (None, max_distance.next_up());
    for ring in (0..).take_while(|&ring| ring as f32 <= MAX_STEPS) {
        if (ring - 1) as f32 * step > best_distance {
            break;
        }
        let sides = (-ring..=ring).flat_map(|along| [[along, -ring], [along, ring], [-ring, along], [ring, along]]);
        for steps in sides.map(IVec2::from) {
            // No step along an axis keeps the start's own coordinate.
            let snapped = lattice + (steps - IVec2::from(steps.cmpgt(IVec2::ZERO))).as_vec2() * step;
            let place = Vec2::select(steps.cmpeq(IVec2::ZERO), start, snapped);
            if place.distance(start) < best_distance && fits(place) {
                (best, best_distance) = (Some(place), place.distance(start));
            }
        }
    }
    best
}

fn sample(host: &mut Host, call: &Call) -> Result {
    let (start, mut found) = (point(call)?, Some(point(call)?));
    if let Some(row) = host.first(call)? {
        let agent = Agent::read(host, row, &call[2])?;
        let max_distance = coordinate_or(&host.get(&call[2], atom!("maxDistance"))?, "maxDistance", 64.0)?;
        let step = coordinate_or(&host.get(&call[2], atom!("step"))?, "step", 1.0)?;
        if max_distance < 0.0 || step <= 0.0 {
            return Err(error!(BadNumber, "maxDistance must be 0 or more, and step above 0").into());
        }
        let (step, (placement, map)) = (step.max((max_distance / (MAX_STEPS - 1.0)).ceil()), placed(host, row)?);
        // The agent's sides land on whole steps from the map's origin, so it finds a gap of exactly its size.
        let anchor = placement.origin + agent.half + agent.radius;
        let lattice = anchor + ((start - anchor) / step).ceil() * step;
        found = nearest(start, lattice, step, max_distance, |place| agent.fits(map, placement, place));
    }
    let (place, result) = (found.unwrap_or(start), Value::point(found.unwrap_or(start))?);
    result.define(atom!("found"), found.is_some().into())?;
    result.define(atom!("distance"), place.distance(start).into())?;
    Ok(result)
}

/// A node's box, or a rect from its top-left corner, or a point.
fn area_of(host: &mut Host, target: &Value) -> Result<Aabb> {
    if target.is_string() || crate::host::Selection::of(target).is_some() {
        let row = host.target_row(target)?;
        return Ok(host.world.core.nodes.bounds(row));
    }
    let (corner, [w, h]) = (host.point(target)?, [atom!("w"), atom!("h")].map(|key| host.get(target, key)));
    Ok(Aabb::spanning(corner, corner + Vec2::new(coordinate_or(&w?, "w", 0.0)?, coordinate_or(&h?, "h", 0.0)?)))
}

fn tiles_under(host: &mut Host, call: &Call) -> Result {
    let Some(row) = host.first(call)? else { return Value::array([]) };
    let [tag, layer, margin] = [atom!("tag"), atom!("layer"), atom!("margin")].map(|key| host.get(&call[1], key));
    let area = area_of(host, &call[0])?.grown(Vec2::splat(coordinate_or(&margin?, "margin", 0.0)?));
    let (tag, layers) = (tag?.as_text(), layers_of(host, row, &layer?)?);
    let (placement, map) = placed(host, row)?;
    let (area, _) = Agent { half: area.size() / 2.0, radius: 0.0 }.in_map(placement, area.center());
    let mut found = Vec::new();
    for layer in layers.filter(|_| area.size().is_finite()) {
        let has_tag = |kind: &sente_kernel::tiles::TileKind| {
            tag.as_ref().is_none_or(|tag| kind.notes.iter().flat_map(|notes| &notes.tags).any(|own| *own == **tag))
        };
        let tiles = map.tiles_over(&map.layers[layer], area, 0.0).filter(|(_, _, kind)| has_tag(kind));
        found.extend(tiles.map(|(at, cell, kind)| (at, cell, layer, kind.notes.clone())));
    }
    Value::array(found.into_iter().map(|(at, cell, layer, notes)| {
        let tile = Value::object([
            (atom!("x"), at.x.into()),
            (atom!("y"), at.y.into()),
            (atom!("id"), cell.id().into()),
            (atom!("layer"), layer.into()),
            (atom!("solid"), cell.is_solid().into()),
        ])?;
        queries::add_notes(host, &tile, notes.as_deref()).map(|()| tile)
    }))
}

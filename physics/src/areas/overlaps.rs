//! What areas overlap: on the tick for the contact stream, and at any time for a query.

use glam::Vec2;
use sente_jobs::Jobs;
use sente_kernel::nodes::Transforms;
use sente_kernel::{Core, Nodes, Row};

use super::spots::Spot;
use super::{AreaId, Areas, Uses};
use crate::broad::{Broad, Corridor, Roles, Shelf, Traits};
use crate::contacts::{Pair, Part};
use crate::geometry::{Placed, slop_at};
use crate::movers::MAX_CROWD;
use crate::scene::{Piece, Scene};
use crate::sensors::visit_time;
use crate::{BodyKind, Physics};

const SEARCHES_PER_CHUNK: usize = 256;
/// Keeps the key of an area's contact apart from those of nodes, whose uids are far below it.
const FIRST_UID: u64 = 1 << 54;

/// The other party of an overlap.
struct Other<'a> {
    row: Row,
    area: AreaId,
    uid: u64,
    placed: Placed<'a>,
    travel: Vec2,
    is_tile: bool,
    is_on_projectile: bool,
}

impl Spot {
    fn traits(&self) -> Traits {
        Traits { layer: self.filter.layer, mask: self.filter.mask, roles: Roles::SENSOR }
    }
}

impl Areas {
    /// Visits the tiles, bodies and listed areas along a corridor that an area's filter allows. It leaves out the area's
    /// own node and owner, and the other areas of both.
    fn visit_others<'a>(
        &'a self,
        id: AreaId,
        (scene, nodes): (Scene<'a>, &Nodes),
        index: &Broad,
        corridor: Corridor,
        mut visit: impl FnMut(&mut Corridor, Other<'a>),
    ) {
        let (spot, owner) = (&self.cache.spots[id.index()], self[id].owner_row(nodes));
        let is_static = scene.collider(spot.row).kind == Some(BodyKind::Static);
        let mut visit_piece = |corridor: &mut Corridor, piece: &Piece<'a>| {
            let are_static = is_static && piece.body.is_some_and(|body| body.kind == Some(BodyKind::Static));
            if piece.row != spot.row && Some(piece.row) != owner && !are_static && spot.filter.allows(piece.filter) {
                let (travel, is_on_projectile) =
                    piece.body.map_or((Vec2::ZERO, false), |body| (body.travel, body.is_projectile()));
                let (Piece { row, uid, placed, .. }, is_tile) = (*piece, piece.body.is_none());
                visit(corridor, Other { row, area: AreaId::BODY, uid, placed, travel, is_tile, is_on_projectile });
            }
        };
        for map in scene.tiles.maps.iter().filter(|map| !is_static && spot.filter.allows(map.filter)) {
            scene.visit_map(map, &mut { corridor }, &mut visit_piece);
        }
        scene.visit_bodies(&mut { corridor }, spot.filter.wants(Roles::BODY), &mut visit_piece);
        index.visit(Shelf::Resting, &mut { corridor }, spot.filter.wants(Roles::SENSOR), |corridor, Row(slot)| {
            let (other, area) = (&self.cache.spots[slot as usize], &self[AreaId(slot)]);
            if other.row != spot.row && spot.filter.allows(other.filter) && area.owner_row(nodes) != owner {
                let (placed, travel) = (other.placed(&nodes.transforms), other.travel(&nodes.transforms));
                let (&Spot { row, is_on_projectile, .. }, uid) = (other, FIRST_UID + area.opening);
                let area = AreaId(slot);
                visit(corridor, Other { row, area, uid, placed, travel, is_tile: false, is_on_projectile });
            }
        });
    }

    pub(super) fn find_overlaps(&mut self, scene: Scene, nodes: &Nodes, found: &mut Vec<Pair>, jobs: &Jobs) {
        let cache = &mut self.cache;
        cache.reporting_index.clear(Shelf::Resting);
        for &slot in &cache.reporting {
            let spot = &cache.spots[slot.index()];
            cache.reporting_index.list(Shelf::Resting, slot, spot.reach(&nodes.transforms), spot.traits());
        }
        cache.reporting_index.settle(cache.reporting.len());
        let mut outputs = std::mem::take(&mut cache.pairs);
        jobs.collect(self.cache.reporting.len(), SEARCHES_PER_CHUNK, &mut outputs, |range, pairs| {
            pairs.reserve(SEARCHES_PER_CHUNK);
            self.cache.reporting[range].iter().for_each(|slot| self.sense(AreaId(slot.0), scene, nodes, pairs));
        });
        outputs.chunks().for_each(|pairs| found.extend_from_slice(pairs));
        self.cache.pairs = outputs;
    }

    fn sense(&self, id: AreaId, scene: Scene, nodes: &Nodes, pairs: &mut Vec<Pair>) {
        let (spot, uid) = (&self.cache.spots[id.index()], FIRST_UID + self[id].opening);
        if spot.uses.contains(Uses::SOLID) {
            return;
        }
        let (shape, travel) = (spot.placed(&nodes.transforms), spot.travel(&nodes.transforms));
        let corridor = Corridor::new(shape.moved(-travel).bounds, travel);
        let (slop, mut n_crowding) = (slop_at(shape.bounds.min), 0);
        let reports_stay = |row| scene.colliders.get(row).is_some_and(|node| node.reports_stay);
        self.visit_others(id, (scene, nodes), &self.cache.reporting_index, corridor, |corridor, other| {
            // Of two sensors the older finds the pair.
            let is_theirs = other.uid < uid && self.get(other.area).is_some_and(|it| !it.uses.contains(Uses::SOLID));
            let is_volley = spot.is_on_projectile && other.is_on_projectile;
            if is_theirs || (is_volley && n_crowding == MAX_CROWD) {
                return;
            }
            let Some((t, is_over)) = visit_time(&shape, travel - other.travel, &other.placed, slop) else { return };
            n_crowding += usize::from(is_volley);
            pairs.push(Pair {
                areas: [other.area, id],
                t,
                is_over,
                is_sensor: true,
                is_reported: true,
                reports_stay: reports_stay(spot.row) || reports_stay(other.row),
                ..Pair::new([other.row, spot.row], [other.uid, uid], Part::Area)
            });
            // A map is one party, so one tile that is overlapped now says it all.
            if other.is_tile && !is_over {
                corridor.stop();
            }
        });
    }

    pub(super) fn list_for_queries(&mut self, id: AreaId, transforms: &Transforms) {
        let (spot, index) = (&self.cache.spots[id.index()], &mut self.cache.index);
        match spot.is_open && self.table[id.index()].is_enabled() {
            true => index.list(Shelf::Resting, Row(id.0), spot.placed(transforms).bounds, spot.traits()),
            false => index.unlist(Row(id.0)),
        }
    }
}

impl Physics {
    /// Fills `found` with what an area overlaps now: by the age of the node, then its body before its areas.
    pub fn area_overlaps(&mut self, core: &mut Core, jobs: &Jobs, id: AreaId, found: &mut Vec<(Row, AreaId)>) {
        found.clear();
        if !self.areas[id].is_enabled() {
            return;
        }
        self.scene(core, jobs);
        let (areas, nodes) = (&mut self.areas, &core.nodes);
        if !std::mem::replace(&mut areas.cache.is_indexed, true) {
            areas.cache.index.clear(Shelf::Resting);
            (0..areas.table.len() as u32).for_each(|slot| areas.list_for_queries(AreaId(slot), &nodes.transforms));
        }
        areas.cache.index.settle(areas.table.len());

        let (areas, scene) = (&*areas, Scene { colliders: &self.colliders, tiles: &self.tiles, maps: &core.tilemaps });
        let shape = areas.cache.spots[id.index()].placed(&nodes.transforms);
        areas.visit_others(id, (scene, nodes), &areas.cache.index, Corridor::still(shape.bounds), |corridor, other| {
            if shape.overlaps(&other.placed, slop_at(shape.bounds.min)) {
                found.push((other.row, other.area));
                if other.is_tile {
                    corridor.stop();
                }
            }
        });
        let nth = |row, area| areas.of(row).iter().position(|&id| id == area);
        found.sort_unstable_by_key(|&(row, area)| (nodes.slots.uid(row), nth(row, area)));
        found.dedup();
    }
}

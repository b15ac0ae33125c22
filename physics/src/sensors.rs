//! The one overlap mechanism, behind both sensors and zones.
//!
//! Only active colliders search. A pair of two that are not is kept from the tick before. What went right through a
//! sensor within the tick is found by sweeping back along the way that it came.

use glam::Vec2;
use sente_jobs::{Jobs, Outputs};
use sente_kernel::Row;

use crate::broad::{Corridor, Roles, Shelf, Traits};
use crate::contacts::{Pair, Part};
use crate::geometry::{Placed, slop_at};
use crate::movers::MAX_CROWD;
use crate::scene::{Piece, Scene};
use crate::{BodyKind, Collider};

const SEARCHES_PER_CHUNK: usize = 512;

pub(crate) fn find_overlaps(scene: Scene, active: &[Row], found: &mut Outputs<Pair>, jobs: &Jobs) {
    let has_sensor_tiles = scene.tiles.maps.iter().any(|map| map.has_sensors);
    let has_any = has_sensor_tiles || scene.colliders.broad.may_hold(Roles::SENSOR | Roles::ZONE);
    jobs.collect(if has_any { active.len() } else { 0 }, SEARCHES_PER_CHUNK, found, |range, pairs| {
        pairs.reserve(SEARCHES_PER_CHUNK / 4);
        for &row in &active[range] {
            let collider = scene.collider(row);
            let mut search = Search { scene, row, collider, pairs };
            if collider.kind.is_some() {
                search.among_tiles(has_sensor_tiles);
                search.among_bodies();
            }
            search.among_zones();
        }
    });
}

struct Search<'a> {
    scene: Scene<'a>,
    row: Row,
    collider: &'a Collider,
    pairs: &'a mut Vec<Pair>,
}

/// When in the tick a shape that has come by `travel` entered the other, and whether it is out again.
pub(crate) fn visit_time(shape: &Placed, travel: Vec2, other: &Placed, slop: f32) -> Option<(f32, bool)> {
    let is_inside = shape.overlaps(other, slop);
    // The wider slop keeps rounding from making a second visit out of one that only just ended.
    let has_passed = || shape.sweep(-travel, other, 2.0 * slop).hit().is_some_and(|toi| toi.deep_t < 1.0);
    (is_inside || (travel != Vec2::ZERO && has_passed())).then(|| {
        let entry = shape.moved(-travel).sweep(travel, other, slop).hit();
        (entry.map_or(0.0, |toi| toi.t.max(0.0)), !is_inside)
    })
}

impl Search<'_> {
    fn corridor(&self) -> Corridor {
        let back = -self.collider.travel;
        Corridor::new(self.collider.reach(back, back), -back)
    }

    fn is_active(&self, row: Row) -> bool {
        self.scene.colliders.active.contains(row)
    }

    fn sense(&mut self, (row, collider): (Row, &Collider), piece: &Piece) -> bool {
        let shape = collider.placed();
        let is_static = |body: &Collider| body.kind == Some(BodyKind::Static);
        if !collider.filter.allows(piece.filter) || (is_static(collider) && piece.body.is_none_or(is_static)) {
            return false;
        }
        let travel = collider.travel - piece.body.map_or(Vec2::ZERO, |other| other.travel);
        let Some((t, is_over)) = visit_time(&shape, travel, &piece.placed, slop_at(collider.pos)) else { return false };
        self.pairs.push(Pair { t, is_over, ..Pair::sensed(row, collider, piece) });
        true
    }

    fn among_tiles(&mut self, has_sensor_tiles: bool) {
        let (scene, collider) = (self.scene, self.collider);
        if collider.is_sensor || has_sensor_tiles {
            for map in scene.tiles.maps.iter().filter(|map| collider.is_sensor || map.has_sensors) {
                scene.visit_map(map, &mut self.corridor(), &mut |corridor, piece| {
                    let is_sensed = (collider.is_sensor || piece.is_sensor) && self.sense((self.row, collider), piece);
                    // A map is one party, so one tile that is overlapped now says it all.
                    if is_sensed && self.pairs.last().is_some_and(|pair| !pair.is_over) {
                        corridor.stop();
                    }
                });
            }
        }
    }

    /// A sensor that is active finds its own pairs, and of two such the older does.
    fn among_bodies(&mut self) {
        let (scene, collider) = (self.scene, self.collider);
        let (roles, shelves) = match collider.is_sensor {
            true => (Roles::BODY, &[Shelf::Resting, Shelf::Moving][..]),
            false => (Roles::SENSOR, &[Shelf::Resting][..]),
        };
        let mut n_crowding = 0;
        for &shelf in shelves {
            scene.colliders.broad.visit(shelf, &mut self.corridor(), collider.filter.wants(roles), |_, row| {
                let other = scene.collider(row);
                let is_theirs =
                    other.is_sensor && self.is_active(row) && (!collider.is_sensor || other.uid <= collider.uid);
                let is_volley = collider.is_projectile() && other.is_projectile() && shelf == Shelf::Moving;
                if !(is_theirs || (is_volley && n_crowding == MAX_CROWD)) {
                    // The pair comes out the same whichever of the two searched: the visitor first.
                    let mut pair = [(self.row, collider), (row, other)];
                    pair.sort_unstable_by_key(|(_, body)| (body.is_sensor, !body.uid));
                    n_crowding += usize::from(self.sense(pair[0], &Piece::of(pair[1].0, pair[1].1)) && is_volley);
                }
            });
        }
    }

    fn among_zones(&mut self) {
        let (scene, collider) = (self.scene, self.collider);
        if !scene.colliders.broad.may_hold(Roles::ZONE) || collider.roles().is_empty() {
            return;
        }
        let wanted = Traits::any(if collider.is_zone { Roles::BODY | Roles::TRACKED } else { Roles::ZONE });
        scene.visit_bodies(&mut self.corridor(), wanted, &mut |_, piece| {
            let other = scene.collider(piece.row);
            if other.is_zone == collider.is_zone || (other.is_zone && self.is_active(piece.row)) {
                return;
            }
            let [zone, target] = match collider.is_zone {
                true => [(self.row, collider), (piece.row, other)],
                false => [(piece.row, other), (self.row, collider)],
            };
            let [zone_box, target_box] = [zone.1, target.1].map(|collider| Placed::from_box(collider.plain_box()));
            let travel = target.1.travel - zone.1.travel;
            if let Some((t, is_over)) = visit_time(&target_box, travel, &zone_box, slop_at(target.1.pos)) {
                self.pairs.push(Pair {
                    t,
                    is_over,
                    ..Pair::new([zone.0, target.0], [zone.1.uid, target.1.uid], Part::Zone)
                });
            }
        });
    }
}

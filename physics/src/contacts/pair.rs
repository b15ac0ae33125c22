//! One contact between two nodes.

use glam::Vec2;
use sente_kernel::Row;
use serde::{Deserialize, Serialize};

use crate::areas::AreaId;
use crate::scene::Piece;
use crate::{Collider, Colliders};

/// Two nodes can be in contact in several ways at once. A map's floor and its wall are separate contacts.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Part {
    Body,
    Floor,
    Ceiling,
    LeftWall,
    RightWall,
    Sensor,
    Zone,
    Area,
}

#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub(crate) struct Pair {
    /// The newer node's uid, then the older's with the part in its lowest byte.
    pub key: (u64, u64),
    /// The one that found the contact and the other; or a zone and its target.
    pub rows: [Row; 2],
    /// Which shape of each.
    pub areas: [AreaId; 2],
    pub point: Vec2,
    /// Towards the first row. Zero for an overlap.
    pub normal: Vec2,
    pub speed_px_s: f32,
    /// When in the tick it began.
    pub t: f32,
    pub is_sensor: bool,
    /// It began and ended within the tick.
    pub is_over: bool,
    pub is_between_movers: bool,
    pub is_reported: bool,
    pub reports_stay: bool,
}

impl Pair {
    #[inline]
    pub fn new(rows: [Row; 2], [a, b]: [u64; 2], part: Part) -> Self {
        Self {
            key: (a.max(b), a.min(b) << 8 | part as u64),
            rows,
            areas: [AreaId::BODY; 2],
            point: Vec2::ZERO,
            normal: Vec2::ZERO,
            speed_px_s: 0.0,
            t: 0.0,
            is_sensor: false,
            is_over: false,
            is_between_movers: false,
            is_reported: false,
            reports_stay: false,
        }
    }

    #[inline]
    fn between(row: Row, body: &Collider, piece: &Piece, part: Part) -> Self {
        Self {
            areas: [AreaId::BODY, piece.body.map_or(AreaId::BODY, |other| other.area)],
            is_sensor: body.is_sensor || piece.is_sensor,
            is_reported: body.wants_contacts() || piece.body.map_or(piece.is_sensor, Collider::wants_contacts),
            reports_stay: body.reports_stay || piece.body.is_some_and(|other| other.reports_stay),
            ..Self::new([row, piece.row], [body.uid, piece.uid], part)
        }
    }

    #[inline]
    pub fn solid(row: Row, body: &Collider, piece: &Piece, normal: Vec2) -> Self {
        let part = match normal.y {
            _ if piece.body.is_some() => Part::Body,
            ..=-0.5 => Part::Floor,
            0.5.. => Part::Ceiling,
            _ if normal.x > 0.0 => Part::LeftWall,
            _ => Part::RightWall,
        };
        Self { normal, is_between_movers: piece.mover().is_some(), ..Self::between(row, body, piece, part) }
    }

    pub fn sensed(row: Row, body: &Collider, piece: &Piece) -> Self {
        Self::between(row, body, piece, Part::Sensor)
    }

    pub fn is(&self, part: Part) -> bool {
        self.key.1 as u8 == part as u8
    }

    /// Whether nobody looked for this pair on this tick, so that its absence says nothing.
    pub fn was_left_alone(&self, colliders: &Colliders) -> bool {
        if self.is(Part::Area) {
            return false;
        } else if self.is(Part::Sensor) || self.is(Part::Zone) {
            return self.rows.iter().all(|&row| !colliders.active.contains(row));
        }
        let parties = self.rows.map(|row| colliders.get(row));
        parties.iter().flatten().all(|body| !body.was_simulated)
            && parties.iter().flatten().any(|body| body.is_dynamic())
    }
}

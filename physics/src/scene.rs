//! A read-only view of everything that collides, in which a tile and a body look alike.

use glam::Vec2;
use sente_kernel::tiles::TileMap;
use sente_kernel::{Row, Store};

use crate::broad::{Corridor, Shelf, Traits};
use crate::colliders::Colliders;
use crate::geometry::Placed;
use crate::tiles::{MapShapes, Tiles};
use crate::{Collider, Filter};

/// One convex shape of a body or of a map.
#[derive(Clone, Copy)]
pub(crate) struct Piece<'a> {
    pub placed: Placed<'a>,
    pub row: Row,
    pub uid: u64,
    pub filter: Filter,
    /// Where its only solid face looks, or zero.
    pub one_way: Vec2,
    pub is_sensor: bool,
    /// None for a tile.
    pub body: Option<&'a Collider>,
}

impl<'a> Piece<'a> {
    #[inline]
    pub fn of(row: Row, body: &'a Collider) -> Self {
        let one_way = body.one_way.map_or(Vec2::ZERO, |face| body.rotation().apply(face));
        let (uid, filter, is_sensor) = (body.uid, body.filter, body.is_sensor);
        Self { placed: body.placed(), row, uid, filter, one_way, is_sensor, body: Some(body) }
    }

    /// Stands for whichever tile of a map is at a point.
    pub fn of_map(map: &MapShapes, point: Vec2, filter: Filter) -> Self {
        let (placed, row, uid) = (Placed::point(point), map.row, map.uid);
        Self { placed, row, uid, filter, one_way: Vec2::ZERO, is_sensor: false, body: None }
    }

    #[inline]
    pub fn is_one_way(&self) -> bool {
        self.one_way != Vec2::ZERO
    }

    /// Whether a surface of this piece that looks this way stops anything.
    #[inline]
    pub fn is_solid_towards(&self, normal: Vec2) -> bool {
        !self.is_one_way() || normal.dot(self.one_way) > 0.5
    }

    #[inline]
    pub fn mover(&self) -> Option<&'a Collider> {
        self.body.filter(|body| body.is_dynamic())
    }
}

/// The world as the game has left it. Get one from [`Physics::scene`](crate::Physics::scene).
#[derive(Clone, Copy)]
pub struct Scene<'a> {
    pub(crate) colliders: &'a Colliders,
    pub(crate) tiles: &'a Tiles,
    pub(crate) maps: &'a Store<TileMap>,
}

impl<'a> Scene<'a> {
    #[inline]
    pub(crate) fn collider(&self, row: Row) -> &'a Collider {
        self.colliders.get(row).expect("a listed or active row has a collider")
    }

    #[inline]
    pub(crate) fn visit_map(
        &self,
        shapes: &'a MapShapes,
        corridor: &mut Corridor,
        visit: &mut impl FnMut(&mut Corridor, &Piece<'a>),
    ) {
        shapes.visit(self.maps.get(shapes.row).expect("the tiles are in sync"), corridor, visit);
    }

    #[inline]
    pub(crate) fn visit_tiles(&self, corridor: &mut Corridor, visit: &mut impl FnMut(&mut Corridor, &Piece<'a>)) {
        self.tiles.maps.iter().for_each(|shapes| self.visit_map(shapes, corridor, visit));
    }

    #[inline]
    pub(crate) fn visit_bodies(
        &self,
        corridor: &mut Corridor,
        wanted: Traits,
        visit: &mut impl FnMut(&mut Corridor, &Piece<'a>),
    ) {
        for shelf in [Shelf::Resting, Shelf::Moving] {
            self.colliders.broad.visit(shelf, corridor, wanted, |corridor, row| {
                visit(corridor, &Piece::of(row, self.collider(row)));
            });
        }
    }

    /// `wanted` only narrows the search: the visitor still has to test the filter.
    #[inline]
    pub(crate) fn visit(
        &self,
        mut corridor: Corridor,
        wanted: Traits,
        mut visit: impl FnMut(&mut Corridor, &Piece<'a>),
    ) {
        self.visit_tiles(&mut corridor, &mut visit);
        self.colliders.attached.visit_solids(&mut corridor, wanted, &mut visit);
        self.visit_bodies(&mut corridor, wanted, &mut visit);
    }
}

//! Judges a hero by its positions and by what it was asked to do. It shares no geometry with the engine: its own is
//! separating axes in `f64`, from the level's corner.

use glam::{DVec2, Vec2, dvec2};

use crate::level::{Level, Tile};

const SUNK_PX: f64 = 0.1;
/// The engine steps over lips of 1 px, so nothing smaller is judged.
const LIP_PX: f64 = 1.1;
const AHEAD_PX: f64 = 3.0;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Fault {
    Sank,
    Tunnelled,
    FellThrough,
    Stuck,
    Hung,
    CannotJump,
}

#[derive(Clone, Copy, Debug, Default)]
pub struct Rect {
    pub min: DVec2,
    pub max: DVec2,
}

impl Rect {
    pub fn around(center: DVec2, size: Vec2) -> Self {
        Self { min: center - size.as_dvec2() / 2.0, max: center + size.as_dvec2() / 2.0 }
    }

    fn center(self) -> DVec2 {
        (self.min + self.max) / 2.0
    }

    fn moved(self, x: f64, y: f64) -> Self {
        Self { min: self.min + dvec2(x, y), max: self.max + dvec2(x, y) }
    }

    pub fn grown(self, x: f64, y: f64) -> Self {
        Self { min: self.min - dvec2(x, y), max: self.max + dvec2(x, y) }
    }

    fn with(self, other: Self) -> Self {
        Self { min: self.min.min(other.min), max: self.max.max(other.max) }
    }

    pub fn overlaps(self, other: Self) -> bool {
        self.min.cmplt(other.max).all() && other.min.cmplt(self.max).all()
    }

    /// The cells that it touches, with their corners.
    fn tiles(self, level: &Level) -> impl Iterator<Item = (Tile, DVec2)> {
        let [first, last] = [self.min, self.max].map(cell_of);
        let cells = (first[1]..=last[1]).flat_map(move |y| (first[0]..=last[0]).map(move |x| (x, y)));
        cells
            .map(|(x, y)| (level.tile(x, y), dvec2(x.into(), y.into()) * 16.0))
            .filter(|(tile, _)| *tile != Tile::Empty)
    }

    /// Whether it reaches into a tile by more than a depth, on every axis that could part them.
    fn enters(self, (tile, corner): (Tile, DVec2), depth_px: f64) -> bool {
        let (outline, half) = (tile.outline(), (self.max - self.min) / 2.0);
        let point = |index: usize| corner + Vec2::from(outline[index % outline.len()]).as_dvec2() - self.center();
        let is_deep_on = |axis: DVec2| {
            let (heights, reach) =
                ((0..outline.len()).map(|index| point(index).dot(axis)), half.dot(axis.abs()) - depth_px);
            let [low, high] = heights.fold([f64::MAX, f64::MIN], |[low, high], it| [low.min(it), high.max(it)]);
            low < reach && high > -reach
        };
        let edges =
            (0..outline.len()).map(|index| point(index + 1) - point(index)).filter(|edge| edge.x * edge.y != 0.0);
        is_deep_on(DVec2::X) && is_deep_on(DVec2::Y) && edges.map(|edge| edge.perp().normalize()).all(is_deep_on)
    }

    fn walls(self, level: &Level, depth_px: f64) -> impl Iterator<Item = Tile> {
        self.tiles(level).filter(move |&it| it.0 != Tile::OneWay && self.enters(it, depth_px)).map(|(tile, _)| tile)
    }

    pub fn is_free(self, level: &Level) -> bool {
        self.walls(level, 0.0).next().is_none()
    }
}

fn cell_of(point: DVec2) -> [i32; 2] {
    (point / 16.0).floor().as_ivec2().to_array()
}

/// Whether a way that never turns back leads from one cell to the other without crossing rock.
fn is_reachable(level: &Level, [x, y]: [i32; 2], to: [i32; 2]) -> bool {
    let (dx, dy) = ((to[0] - x).signum(), (to[1] - y).signum());
    level.tile(x, y) != Tile::Full
        && ([x, y] == to
            || (dx != 0 && is_reachable(level, [x + dx, y], to))
            || (dy != 0 && is_reachable(level, [x, y + dy], to)))
}

/// What the hero was asked to do on a tick.
#[derive(Clone, Copy, Debug, Default)]
pub struct Asked {
    pub steer: Vec2,
    pub presses_jump: bool,
    /// A knockback or a shove had a say.
    pub is_thrown: bool,
}

/// A platform or the other hero, before and after the tick.
#[derive(Clone, Copy, Debug)]
pub struct Mover {
    pub was: Rect,
    pub is: Rect,
    pub is_platform: bool,
    pub is_one_way: bool,
}

#[derive(Default)]
pub struct Oracle {
    pub is_round: bool,
    pub step_px: f64,
    /// How long a press may wait for a floor, and how long a drop lasts.
    pub buffer_ticks: u32,
    pub drop_ticks: u32,
    pub hero: Rect,
    n_ticks_of_press: u32,
    /// For each drop that it may have begun: the height of its feet, the platforms under them, and the ticks left.
    drops: Vec<(f64, u32, u32)>,
    n_blocked_ticks: u32,
    n_level_ticks: u32,
    /// It may have kept the speed of what it rode, which can cancel its own.
    may_drift: bool,
}

impl Oracle {
    pub fn judge(&mut self, level: &Level, asked: Asked, now: Rect, movers: &[Mover]) -> Result<(), Fault> {
        let was = std::mem::replace(&mut self.hero, now);
        // A cross of two boxes fits inside a capsule.
        let (radius, half_height) = ((now.max.x - now.min.x) / 2.0, (now.max.y - now.min.y) / 2.0);
        let cores = [now.grown(0.0, -radius.min(half_height - 0.2)), now.grown(-0.3 * radius, -0.3 * radius)];
        let cores = if self.is_round { &cores[..] } else { &[now] };
        if cores.iter().any(|core| core.walls(level, SUNK_PX).next().is_some()) {
            return Err(Fault::Sank);
        }
        if !is_reachable(level, cell_of(was.center()), cell_of(now.center())) {
            return Err(Fault::Tunnelled);
        }
        self.note_drops(asked, was, movers);
        if self.fell_through(level, was, now, movers) {
            return Err(Fault::FellThrough);
        }

        let around = was.grown(AHEAD_PX + 1.0, self.step_px + 5.0);
        let is_left_alone = !asked.is_thrown && movers.iter().all(|mover| !mover.was.with(mover.is).overlaps(around));
        let moved = (now.center() - was.center()).abs();
        let has_rested = self.n_level_ticks >= 10;
        self.may_drift = !is_left_alone || (self.may_drift && moved.y >= 0.01);
        let is_blocked =
            !self.may_drift && moved.x < 0.01 && self.has_way(level, now, asked.steer.x.into(), has_rested);
        self.n_blocked_ticks = if is_blocked { self.n_blocked_ticks + 1 } else { 0 };
        self.n_level_ticks = if is_left_alone && moved.y < 0.01 { self.n_level_ticks + 1 } else { 0 };
        let is_plain_jump = asked.presses_jump && asked.steer.y <= 0.5 && self.drops.is_empty();
        let is_on_nothing = || {
            let below = was.with(now).moved(0.0, LIP_PX).grown(0.05, 0.0);
            below.tiles(level).all(|tile| !below.enters(tile, 0.0))
        };
        let has_headroom =
            || Rect { max: was.max.with_y(was.center().y), ..was }.moved(0.0, -4.0).grown(1.0, 0.0).is_free(level);
        match () {
            _ if self.n_blocked_ticks > 3 => Err(Fault::Stuck),
            _ if self.n_level_ticks < 11 => Ok(()),
            _ if is_on_nothing() && self.n_ticks_of_press == 0 => Err(Fault::Hung),
            _ if is_plain_jump && has_headroom() => Err(Fault::CannotJump),
            _ => Ok(()),
        }
    }

    fn note_drops(&mut self, asked: Asked, was: Rect, movers: &[Mover]) {
        self.drops.retain_mut(|(_, _, n_ticks)| n_ticks.checked_sub(1).inspect(|&left| *n_ticks = left).is_some());
        self.n_ticks_of_press =
            if asked.presses_jump { self.buffer_ticks + 1 } else { self.n_ticks_of_press.saturating_sub(1) };
        if self.n_ticks_of_press > 0 && asked.steer.y > 0.5 {
            let under_feet = (0..).zip(movers).filter(|(_, mover)| mover.was.overlaps(was.grown(LIP_PX, LIP_PX)));
            self.drops.push((was.max.y, under_feet.map(|(index, _)| 1 << index).sum(), self.drop_ticks));
        }
    }

    /// Whether its feet went from above a surface to below it, while it was well within the surface's width.
    fn fell_through(&self, level: &Level, was: Rect, now: Rect, movers: &[Mover]) -> bool {
        let margin_px = if self.is_round { (now.max.x - now.min.x) / 2.0 } else { SUNK_PX };
        let is_over = |hero: Rect, top: Rect| hero.max.x - margin_px > top.min.x && hero.min.x + margin_px < top.max.x;
        let crosses = |before: Rect, after: Rect| {
            let is_over_both = |hero| is_over(hero, before) && is_over(hero, after);
            (was.max.y <= before.min.y + 0.005 && now.max.y > after.min.y + LIP_PX)
                && is_over_both(was)
                && is_over_both(now)
        };
        let is_dropped = |top_y: f64, platform: u32| {
            self.drops.iter().any(|&(feet_y, platforms, _)| top_y <= feet_y + LIP_PX || platforms & platform != 0)
        };
        let through_tile = was.with(now).tiles(level).any(|(tile, corner)| {
            let cell = Rect { min: corner, max: corner + 16.0 };
            tile == Tile::OneWay && crosses(cell, cell) && !is_dropped(corner.y, 0)
        });
        // A platform goes on through a hero that it has squeezed against something else.
        let is_squeezed = |index: usize| {
            let around = was.with(now).grown(4.0, 0.0).moved(0.0, -4.0);
            !around.is_free(level)
                || movers.iter().enumerate().any(|(other, it)| other != index && it.is.overlaps(around))
        };
        through_tile
            || movers.iter().enumerate().any(|(index, mover)| {
                (mover.is_platform && crosses(mover.was, mover.is))
                    && !(mover.is_one_way && is_dropped(mover.is.min.y, 1 << index))
                    && !is_squeezed(index)
            })
    }

    /// Whether there is room ahead: level, up a slope, or for one that stands, up a step.
    fn has_way(&self, level: &Level, hero: Rect, steer_x: f64, is_standing: bool) -> bool {
        if steer_x.abs() < 0.5 {
            return false;
        }
        let ahead = |lift_px: f64| hero.with(hero.moved(AHEAD_PX * steer_x.signum(), 0.0)).moved(0.0, -lift_px);
        // A little shorter, so that a gap of exactly its height counts.
        let is_free = |rect: Rect| rect.walls(level, 0.005).next().is_none();
        let is_free_above = |lift_px| is_free(ahead(lift_px)) && is_free(hero.moved(0.0, -lift_px / 2.0));
        let only = |is_wanted: &dyn Fn(Tile) -> bool| ahead(0.0).walls(level, 0.005).all(is_wanted);
        is_free(ahead(0.0))
            || (is_standing && only(&|tile| tile.uphill() * steer_x > 0.0) && is_free_above(AHEAD_PX + 0.1))
            || (is_standing
                && only(&|tile| matches!(tile, Tile::Full | Tile::Step | Tile::Half))
                && is_free_above(self.step_px))
    }
}

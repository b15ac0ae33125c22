//! One move, played out: the controller's velocities, and a box that slides along cells as a mover does.
//!
//! Lengths are in cells and times in ticks. A move that meets anything that this leaves out is given up.

use glam::{DVec2, IVec2, Vec2};
use sente_kernel::clock::{TICK_S, TICKS_PER_S};

use super::{Jumper, Move};
use crate::terrain::Floors;

/// Ten seconds.
const MAX_TICKS: u32 = 600;
/// An edge this near to a line between cells is on it.
const FLUSH: f64 = 1e-6;

pub(super) struct Landing {
    pub place: IVec2,
    pub n_ticks: u32,
}

pub(super) struct Trial<'a> {
    floors: &'a Floors,
    pub jumper: &'a Jumper,
    cell_px: f64,
    body: IVec2,
    size: DVec2,
    speed: f64,
    jump: f64,
    /// While rising, and otherwise.
    gravity: [f64; 2],
    max_fall: f64,
    /// On the floor, there with no wish, and in the air.
    accel: [f64; 3],
    margin: f64,
}

struct Body {
    /// Of its top-left corner.
    pos: DVec2,
    vel: DVec2,
    /// The first cell that it is in, and the one past the last.
    cells: [IVec2; 2],
    is_on_floor: bool,
    /// The row of one-way floor that it is dropping through.
    dropped_row: i32,
}

impl<'a> Trial<'a> {
    pub fn new(floors: &'a Floors, cell_px: f32, jumper: &'a Jumper, body: IVec2) -> Self {
        let (cell_px, tuning) = (f64::from(cell_px), &jumper.tuning);
        let per_tick = |px_s: f32| f64::from(px_s) * TICK_S / cell_px;
        let rate = |px_s2: f32| if px_s2 > 0.0 { per_tick(px_s2) * TICK_S } else { f64::INFINITY };
        let decel_px_s2 = if tuning.decel_px_s2 > 0.0 { tuning.decel_px_s2 } else { tuning.accel_px_s2 };
        Self {
            floors,
            jumper,
            cell_px,
            body,
            size: (jumper.size_px.as_dvec2() / cell_px).clamp(DVec2::splat(0.01), body.as_dvec2()),
            speed: per_tick(jumper.speed_px_s),
            jump: per_tick(jumper.jump_px_s),
            gravity: tuning.gait.gravity_scales.map(|scale| rate(scale * jumper.gravity_px_s2)),
            max_fall: per_tick(tuning.gait.max_fall_px_s),
            accel: [tuning.accel_px_s2, decel_px_s2, tuning.air_accel_px_s2].map(rate),
            margin: f64::from(jumper.margin_px) / cell_px,
        }
    }

    pub fn center_px(&self, place: IVec2) -> f32 {
        ((f64::from(place.x) + f64::from(self.body.x) * 0.5) * self.cell_px) as f32
    }

    pub fn rise_ticks(&self) -> u32 {
        ((self.jump / self.gravity[0]) as u32).clamp(2, MAX_TICKS)
    }

    pub fn ticks_per_cell(&self) -> u32 {
        (self.speed.recip() as u32).clamp(1, MAX_TICKS)
    }

    /// To fall by a cell.
    pub fn clear_ticks(&self) -> u32 {
        ((2.0 / self.gravity[1]).sqrt() as u32).min(MAX_TICKS)
    }

    /// What it takes to reach full speed, within two seconds of running.
    pub fn run_up_cells(&self) -> i32 {
        (self.speed * (self.speed / self.accel[0]).min(2.0 * TICKS_PER_S) * 0.5).round() as i32
    }

    pub fn is_on_one_way(&self, place: IVec2) -> bool {
        self.floors.passable.is_clear(place + IVec2::Y, place + self.body.with_y(2))
    }

    fn stand(&self, place: IVec2) -> Body {
        let pos = place.as_dvec2() + DVec2::new((f64::from(self.body.x) - self.size.x) * 0.5, 1.0 - self.size.y);
        Body { pos, vel: DVec2::ZERO, cells: self.cells_at(pos), is_on_floor: true, dropped_row: -1 }
    }

    #[inline]
    fn cells_at(&self, pos: DVec2) -> [IVec2; 2] {
        // No edge is ever left of the grid or above it, so a cast rounds down.
        [(pos + FLUSH).as_ivec2(), (pos + self.size - FLUSH).as_ivec2() + 1]
    }

    /// Whether a cell under these columns holds the body up.
    #[inline]
    fn has_support(&self, [first, end]: [IVec2; 2], row: i32) -> bool {
        row < self.floors.support.size().y && self.floors.support.find(first.x, end.x, row, true) < end.x
    }

    /// The last tick of a walk on which a jump is safely from the floor, and the tick on which it goes over the edge.
    pub fn edge_ticks(&self, place: IVec2, walk: &Move) -> Option<[u32; 2]> {
        let (mut body, mut last_safe) = (self.stand(place), 0);
        for tick in 0..MAX_TICKS {
            let ahead = body.pos + DVec2::X * f64::from(walk.direction) * 1.5 * self.margin;
            if self.has_support(self.cells_at(ahead.max(DVec2::ZERO).min(self.room())), place.y + 1) {
                last_safe = tick;
            }
            self.steer(&mut body, walk.direction);
            self.advance(&mut body)?;
            if !body.is_on_floor || body.vel.x == 0.0 {
                return (!body.is_on_floor).then_some([last_safe, tick]);
            }
        }
        None
    }

    /// The last position that is within the grid.
    fn room(&self) -> DVec2 {
        self.floors.safe.size().as_dvec2() - self.size
    }

    /// `error` is in margins: to the right at the start, and higher in each jump.
    pub fn run(&self, place: IVec2, by: &Move, error: Vec2) -> Option<Landing> {
        let (mut body, error) = (self.stand(place), error.as_dvec2() * self.margin);
        self.shove(&mut body, error.x)?;
        let jump = (self.jump * self.jump + 2.0 * self.gravity[0] * error.y).max(0.0).sqrt();
        let (mut has_flown, mut has_landed, mut can_cut) = (false, false, false);
        let (mut n_presses, mut press_tick, mut is_stopped) = (by.n_presses, by.press_tick, false);
        for tick in 0..MAX_TICKS {
            self.steer(&mut body, if has_landed { 0.0 } else { by.stick(tick) });
            if tick == press_tick && n_presses > 0 && !has_landed {
                (n_presses < by.n_presses || body.is_on_floor).then_some(())?;
                (n_presses, press_tick, can_cut) = (n_presses - 1, tick + by.ticks_between_presses, !by.drops);
                body.is_on_floor = false;
                if by.drops { body.dropped_row = place.y + 1 } else { body.vel.y = -jump }
            } else if can_cut && (body.vel.y >= 0.0 || tick >= by.release_tick) {
                body.vel.y *= if body.vel.y < 0.0 { self.jumper.tuning.jump_cut.into() } else { 1.0 };
                can_cut = false;
            }
            if !body.is_on_floor {
                body.vel.y = (body.vel.y + self.gravity[usize::from(body.vel.y >= 0.0)]).min(self.max_fall);
            }
            let was_stopped = std::mem::replace(&mut is_stopped, body.vel.x != 0.0);
            self.advance(&mut body)?;
            is_stopped &= body.vel.x == 0.0;
            // A wall has wiped out the error, and may let go of the body a tick sooner or later.
            if was_stopped && body.vel.x != 0.0 && error.x != 0.0 {
                self.shove(&mut body, self.margin.max(self.speed).copysign(error.x))?;
            }
            // The floor must have let go of it in time, and hold it once it has landed.
            let is_caught = by.drops
                && tick + 2 >= self.jumper.tuning.drop_ticks
                && body.pos.y + self.size.y < f64::from(place.y) + 1.25;
            (!is_caught && (body.is_on_floor || !has_landed)).then_some(())?;
            (has_flown, has_landed) = (has_flown || !body.is_on_floor, has_flown && body.is_on_floor);
            if body.is_on_floor && body.vel.x == 0.0 && (has_landed || tick > by.press_tick) {
                return Some(Landing { place: self.place_under(&body)?, n_ticks: tick + 1 }).filter(|_| has_landed);
            }
        }
        None
    }

    /// Moves the body sideways, as far as walls let it.
    fn shove(&self, body: &mut Body, by: f64) -> Option<()> {
        let vel = std::mem::replace(&mut body.vel, DVec2::X * by);
        self.advance(body)?;
        body.vel = vel;
        Some(())
    }

    /// The nearest place that shares floor with a body at rest.
    fn place_under(&self, body: &Body) -> Option<IVec2> {
        let [first, end] = body.cells;
        let left = body.pos.x - (f64::from(self.body.x) - self.size.x) * 0.5;
        let (low, high) = (left.floor() as i32, left.ceil() as i32);
        let columns = if left - f64::from(low) < 0.5 { [low, high] } else { [high, low] };
        let can_walk_to = |&x: &i32| {
            let shared = [first.with_x(first.x.max(x)), end.with_x(end.x.min(x + self.body.x))];
            self.floors.safe.is_clear(first.with_x(x), end.with_x(x + self.body.x)) && self.has_support(shared, end.y)
        };
        columns.into_iter().find(can_walk_to).map(|x| IVec2::new(x, end.y - 1))
    }

    #[inline]
    fn steer(&self, body: &mut Body, stick: f32) {
        let rate = self.accel[if body.is_on_floor { usize::from(stick == 0.0) } else { 2 }];
        let (wish, now) = (f64::from(stick) * self.speed, body.vel.x);
        body.vel.x = if (wish - now).abs() <= rate { wish } else { now + rate.copysign(wish - now) };
    }

    /// A tick's motion, from one line between cells to the next.
    #[inline]
    fn advance(&self, body: &mut Body) -> Option<()> {
        let mut left = 1.0;
        loop {
            let ([first, end], is_forward) = (body.cells, body.vel.cmpgt(DVec2::ZERO));
            let gap = DVec2::select(is_forward, end.as_dvec2() - self.size - body.pos, body.pos - first.as_dvec2());
            let crosses = (body.vel.abs() * left).cmpgt(gap.max(DVec2::ZERO) + FLUSH);
            if !crosses.any() {
                body.pos += body.vel * left;
                body.cells = self.cells_at(body.pos);
                break;
            }
            let times = DVec2::select(crosses, gap.max(DVec2::ZERO) / body.vel.abs(), DVec2::INFINITY);
            let axis = usize::from(times.y <= times.x);
            (body.pos, left) = (body.pos + body.vel * times[axis], left - times[axis]);
            // Only the cells behind it are let go: it may be just on the line of one that it has entered.
            let [new_first, new_end] = self.cells_at(body.pos);
            body.cells = [IVec2::select(is_forward, new_first, first), IVec2::select(is_forward, end, new_end)];
            self.cross(body, axis)?;
        }
        if body.is_on_floor && !self.has_support(body.cells, body.cells[1].y) {
            (f64::from(self.jumper.tuning.gait.snap_px + 1.0) < self.cell_px).then_some(())?;
            body.is_on_floor = false;
        }
        Some(())
    }

    /// Takes the body into the next column or row, or stops it there.
    fn cross(&self, body: &mut Body, axis: usize) -> Option<()> {
        let (Floors { passable, safe, .. }, gait) = (self.floors, &self.jumper.tuning.gait);
        let ([mut first, mut end], is_forward) = (body.cells, body.vel[axis] > 0.0);
        first[axis] = if is_forward { end[axis] } else { first[axis] - 1 };
        end[axis] = first[axis] + 1;
        (passable.contains(first) && passable.contains(end - 1)).then_some(())?;
        let is_landing =
            axis == 1 && is_forward && first.y != body.dropped_row && self.has_support([first, end], first.y);
        if !is_landing && safe.is_clear(first, end) {
            body.cells = [body.cells[0].min(first), body.cells[1].max(end)];
            return Some(());
        }
        // A hazard ends the move, even one that is only touched.
        let cells = (first.y..end.y).flat_map(|y| (first.x..end.x).map(move |x| IVec2::new(x, y)));
        let is_harmless = |cell: IVec2| match passable.is_open(cell) {
            true => safe.is_open(cell),
            false => self.floors.support.is_open(cell),
        };
        cells.clone().all(is_harmless).then_some(())?;
        if axis == 0 {
            (!body.is_on_floor || f64::from(gait.step_px + 1.0) < self.cell_px).then_some(())?;
        } else if is_forward {
            is_landing.then_some(())?;
            body.is_on_floor = true;
        } else if gait.corner_px > 0.0 {
            // Near a corner of the ceiling the controller would nudge it past.
            let reach = f64::from(gait.corner_px + 0.5) / self.cell_px;
            let is_square_on = |cell: IVec2| {
                let x = f64::from(cell.x);
                !passable.is_open(cell) && (body.pos.x + self.size.x - x).min(x + 1.0 - body.pos.x) > reach
            };
            cells.clone().any(is_square_on).then_some(())?;
        }
        body.vel[axis] = 0.0;
        Some(())
    }
}

//! The live particles of one kind, as columns, and the SIMD loop that steps them.
//!
//! Invariant: particles stay in birth order, so that overlapping ones never swap places on screen. Every lane gets the
//! same separate multiplies and adds, so the vector width changes no bit.

use fearless_simd::prelude::*;
use fearless_simd::{Level, dispatch};
use glam::Vec2;
use sente_kernel::Aabb;
use sente_kernel::clock::TICK_S;
use serde::{Deserialize, Serialize};

use super::lanes::{MAX_LANES, die};
use super::quads::Brush;
use super::recipe::{N_SHADES, Recipe};
use super::spec::{Span, Spec};

pub(super) const DT_S: f32 = TICK_S as f32;

/// Adding and removing this flushes a damped velocity to zero before it turns subnormal, which is slow.
const FLUSH: f32 = 1e-20;

#[derive(Serialize, Deserialize)]
pub(super) struct Swarm {
    pub recipe: Recipe,
    len: usize,
    /// x and y in px, their velocities in px/s, then age and lifetime in ticks. Zeros pad them to whole vectors.
    pub columns: [Vec<f32>; 6],
    pub dice: Vec<u32>,
    /// Holds every centre, now and a tick ago.
    pub bounds: Aabb,
    #[serde(skip)]
    pub brush: Option<Brush>,
}

impl Swarm {
    pub fn new(spec: Spec) -> Self {
        Self {
            recipe: spec.into(),
            len: 0,
            columns: Default::default(),
            dice: Vec::new(),
            bounds: Aabb::EMPTY,
            brush: None,
        }
    }

    pub fn len(&self) -> usize {
        self.len
    }

    pub fn room(&self) -> usize {
        self.recipe.spec.capacity() - self.len()
    }

    pub fn set_spec(&mut self, spec: Spec) {
        self.recipe = spec.into();
        self.set_len(self.len().min(self.recipe.spec.capacity()));
    }

    /// New lanes are zero, and so are dead: their age has reached their lifetime.
    pub fn set_len(&mut self, len: usize) {
        fn fit<T: Copy + Default>(column: &mut Vec<T>, len: usize, room: usize) {
            column.truncate(len);
            column.reserve_exact(room.saturating_sub(column.len()));
            column.resize(len.next_multiple_of(MAX_LANES), T::default());
        }
        // The first birth takes all the memory that the swarm can need.
        let room = if len == 0 { 0 } else { self.recipe.spec.capacity() + 2 * MAX_LANES };
        self.columns.iter_mut().for_each(|column| fit(column, len, room));
        fit(&mut self.dice, len, room);
        self.len = len;
    }

    pub fn pos(&self, index: usize) -> Vec2 {
        Vec2::new(self.columns[0][index], self.columns[1][index])
    }

    pub fn velocity(&self, index: usize) -> Vec2 {
        Vec2::new(self.columns[2][index], self.columns[3][index])
    }

    /// In ticks.
    pub fn age_and_life(&self, index: usize) -> (f32, f32) {
        (self.columns[4][index], self.columns[5][index])
    }

    pub fn size_px(&self, index: usize) -> f32 {
        let (spec, (age, life)) = (&self.recipe.spec, self.age_and_life(index));
        let roll = |span: Span, die: u32| span.at(f32::from((self.dice[index] >> die) as u8) / 255.0);
        let start = roll(spec.size_px, die::SIZE);
        let end = spec.end_size_px.map_or(start, |span| roll(span, die::END_SIZE));
        let t = (age / life).min(1.0);
        Span(start, end).at(t) * self.recipe.shades[0][(t * (N_SHADES - 1) as f32 + 0.5) as usize].scale
    }

    /// Moves every particle into another space.
    pub fn transform(&mut self, map: impl Fn(Vec2) -> Vec2) {
        self.bounds = Aabb::EMPTY;
        for index in 0..self.len() {
            let (pos, velocity) = (map(self.pos(index)), map(self.velocity(index)) - map(Vec2::ZERO));
            let values = [pos.x, pos.y, velocity.x, velocity.y];
            self.columns.iter_mut().zip(values).for_each(|(column, value)| column[index] = value);
            self.bounds = self.bounds.union(&Aabb::spanning(pos - velocity * DT_S, pos));
        }
    }

    /// `doomed` is in rising order.
    pub fn remove(&mut self, doomed: &[usize]) {
        fn sweep<T: Copy>(column: &mut [T], doomed: &[usize]) {
            for (n_gone, &index) in doomed.iter().enumerate() {
                let next = doomed.get(n_gone + 1).copied().unwrap_or(column.len());
                column.copy_within(index + 1..next, index - n_gone);
            }
        }
        self.columns.iter_mut().for_each(|column| sweep(column, doomed));
        sweep(&mut self.dice, doomed);
        self.set_len(self.len - doomed.len());
    }

    /// Where each dying particle was is added to `graves`, if given.
    pub fn step(&mut self, level: Level, gravity_px_s2: Vec2, dt_ticks: f32, graves: Option<&mut Vec<Vec2>>) {
        if self.len() == 0 {
            self.bounds = Aabb::EMPTY;
            return;
        }

        let n_left = dispatch!(level, simd => self.integrate(simd, gravity_px_s2, dt_ticks, graves));
        self.set_len(n_left);
    }

    /// Packs the survivors at the front, and gives their number.
    #[inline(always)]
    fn integrate<S: Simd>(
        &mut self,
        simd: S,
        gravity_px_s2: Vec2,
        dt_ticks: f32,
        mut graves: Option<&mut Vec<Vec2>>,
    ) -> usize {
        let (len, width, dt_s) = (self.dice.len(), S::f32s::LEN, dt_ticks * DT_S);
        let (drag, pull_px_s) = (libm::expf(-self.recipe.spec.damping_per_s.max(0.0) * dt_s), gravity_px_s2 * dt_s);
        let [xs, ys, vxs, vys, ages, lives] = self.columns.each_mut().map(|column| &mut column[..len]);
        let dice = &mut self.dice[..len];
        let (mut min_x, mut max_x) = (S::f32s::splat(simd, f32::INFINITY), S::f32s::splat(simd, f32::NEG_INFINITY));
        let (mut min_y, mut max_y) = (min_x, max_x);
        let mut n_left = 0;
        for from in (0..len).step_by(width) {
            let lanes = from..from + width;
            let old_x = S::f32s::from_slice(simd, &xs[lanes.clone()]);
            let old_y = S::f32s::from_slice(simd, &ys[lanes.clone()]);
            let vx = S::f32s::from_slice(simd, &vxs[lanes.clone()]) * drag + pull_px_s.x + FLUSH - FLUSH;
            let vy = S::f32s::from_slice(simd, &vys[lanes.clone()]) * drag + pull_px_s.y + FLUSH - FLUSH;
            let age = S::f32s::from_slice(simd, &ages[lanes.clone()]) + dt_ticks;
            let life = S::f32s::from_slice(simd, &lives[lanes.clone()]);
            let die = S::u32s::from_slice(simd, &dice[lanes]);
            let (x, y) = (old_x + vx * dt_s, old_y + vy * dt_s);
            let lives_on = age.simd_lt(life);

            min_x = lives_on.select(min_x.min(x.min(old_x)), min_x);
            max_x = lives_on.select(max_x.max(x.max(old_x)), max_x);
            min_y = lives_on.select(min_y.min(y.min(old_y)), min_y);
            max_y = lives_on.select(max_y.max(y.max(old_y)), max_y);

            if let Some(graves) = graves.as_deref_mut().filter(|_| lives_on.any_false()) {
                let died = (0..width).filter(|&lane| !lives_on.test(lane) && life[lane] > 0.0);
                graves.extend(died.map(|lane| Vec2::new(x[lane], y[lane])));
            }

            let to = n_left..n_left + width;
            x.compress(lives_on).store_slice(&mut xs[to.clone()]);
            y.compress(lives_on).store_slice(&mut ys[to.clone()]);
            vx.compress(lives_on).store_slice(&mut vxs[to.clone()]);
            vy.compress(lives_on).store_slice(&mut vys[to.clone()]);
            age.compress(lives_on).store_slice(&mut ages[to.clone()]);
            life.compress(lives_on).store_slice(&mut lives[to.clone()]);
            die.compress(lives_on).store_slice(&mut dice[to]);
            n_left += lives_on.to_bitmask().count_ones() as usize;
        }
        // Adding zero hides which of −0 and +0 came first, the one thing here that lane order could change.
        self.bounds = Aabb {
            min: Vec2::new(min_x.reduce_min(), min_y.reduce_min()) + 0.0,
            max: Vec2::new(max_x.reduce_max(), max_y.reduce_max()) + 0.0,
        };
        n_left
    }
}

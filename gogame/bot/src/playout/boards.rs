//! A batch of boards in lockstep. In one step every board tries one move, and keeps it unless it is suicide.
//!
//! Invariant: between steps, `open` holds every point where the side to play may legally go without filling an eye,
//! and perhaps some suicides that are yet to be tried. So a board passes only when it has no such point.

use fearless_simd::prelude::*;
use fearless_simd::u32x8;
use sente_go_rules::limits::MAX_SIZE;
use sente_go_rules::{Color, Move, Point, Position, Rng};

use super::liberties::Liberties;
use super::rows::{Census, N_ROWS, PAD, Plane, Row, Spot};
use super::{MAX_LANES, atari};

/// A field that is a flag has all the bits of a lane set, or none.
pub struct Boards<S: Simd, R> {
    size: usize,
    n_boards: usize,
    inside: Plane<R>,
    edges: Plane<R>,
    /// The stones of the side to play.
    pub own: Plane<R>,
    pub theirs: Plane<R>,
    /// The stone being tried.
    placed: Plane<R>,
    open: Plane<R>,
    /// The number of open points up to and including each row, in a byte for each strip of eight columns.
    n_open: Plane<R>,
    liberties: Liberties<R>,
    /// The next move to try, where an atari asks for one.
    urgent: Spot<R>,
    pub white_to_play: R,
    just_passed: R,
    /// Zero once a board is finished.
    pub n_moves_left: R,
    noise: u32x8<S>,
}

impl<S: Simd, R: Row<S>> Boards<S, R> {
    #[inline(always)]
    pub fn new(simd: S, starts: &[Position], seed: u32) -> Self {
        assert!(starts.len() <= R::LEN);
        let (size, zero) = (usize::from(starts[0].size()), R::all(simd, 0));
        let (blank, nowhere) = ([zero; N_ROWS], Spot { y: zero, bit: zero });
        let mut rng = Rng::new(seed);
        let mut boards = Self {
            size,
            n_boards: starts.len(),
            inside: blank,
            edges: blank,
            own: blank,
            theirs: blank,
            placed: blank,
            open: blank,
            n_open: blank,
            liberties: Liberties::new(simd),
            urgent: nowhere,
            white_to_play: zero,
            just_passed: zero,
            n_moves_left: zero,
            noise: u32x8::load_array(simd, [(); 8].map(|()| rng.next_u32() | 1)),
        };
        for y in 0..size {
            boards.inside[y + PAD] = R::all(simd, (1 << size) - 1);
            boards.edges[y + PAD] = R::all(simd, if y == 0 || y == size - 1 { !0 } else { 1 | 1 << (size - 1) });
        }
        let (mut ko, mut last, mut rows) = (nowhere, nowhere, [[0; N_ROWS]; 2]);
        for (lane, start) in starts.iter().enumerate() {
            if lane == 0 || *start != starts[lane - 1] {
                rows = rows_of(start);
            }
            for (y, (&own, &theirs)) in rows[0].iter().zip(&rows[1]).enumerate() {
                boards.own[y].set_lane(lane, own);
                boards.theirs[y].set_lane(lane, theirs);
            }
            let last_move = start.last_move().filter(|mv| mv.color != start.to_play());
            for (spot, point) in [(&mut ko, start.ko()), (&mut last, last_move.and_then(Move::point))] {
                spot.y.set_lane(lane, point.map_or(0, |point| point.y.into()));
                spot.bit.set_lane(lane, point.map_or(0, |point| 1 << point.x));
            }
            boards.white_to_play.set_lane(lane, if start.to_play() == Color::White { !0 } else { 0 });
            boards.n_moves_left.set_lane(lane, if start.is_over() { 0 } else { 2 * (size * size) as u32 });
        }
        boards.answer(last, ko.bit);
        boards.find_open::<false>(zero, ko);
        boards
    }

    /// The first row past the board. The bound lets the compiler drop its checks.
    #[inline(always)]
    fn end(&self) -> usize {
        self.size.min(MAX_SIZE.into()) + PAD
    }

    #[inline(always)]
    fn all(&self, bits: u32) -> R {
        R::all(self.noise.token(), bits)
    }

    /// Xorshift.
    #[inline(always)]
    fn random(&mut self) -> R {
        self.noise ^= self.noise << 13;
        self.noise ^= self.noise >> 17;
        self.noise ^= self.noise << 5;
        R::from_noise(self.noise)
    }

    #[inline(always)]
    pub fn finish(&mut self, ownership: &mut [i32]) -> [i32; MAX_LANES] {
        while self.n_moves_left.zeros().any_false() {
            self.step();
        }
        self.count(ownership)
    }

    #[inline(always)]
    pub fn step(&mut self) {
        let few = self.all((self.size * self.size / 5) as u32);
        if self.n_by_strip()[2].simd_le(few).any_true() { self.try_move::<true>() } else { self.try_move::<false>() }
    }

    /// `LATE` spends more on each step to try fewer suicides.
    #[inline(always)]
    fn try_move<const LATE: bool>(&mut self) {
        let (end, zero, ones) = (self.end(), self.all(0), self.all(!0));
        let playing = !self.n_moves_left.if_zero();
        let drawn = self.draw();
        let is_calm = self.urgent.bit.zeros();
        let tried = Spot {
            y: is_calm.select(drawn.y, self.urgent.y),
            bit: is_calm.select(drawn.bit, self.urgent.bit) & playing,
        };
        let mut rows_to_go = tried.y;
        for y in PAD..end {
            self.placed[y] = tried.bit & rows_to_go.if_zero();
            self.own[y] |= self.placed[y];
            rows_to_go += ones;
        }
        let noise = if LATE { [self.random(), self.random()] } else { [zero; 2] };
        self.liberties.flood::<LATE>([&self.own, &self.theirs, &self.inside, &self.placed], end, noise);

        let (mut captured, mut lost) = (Census::new(zero.token()), zero);
        for y in PAD..end {
            captured.add(self.theirs[y] & self.liberties.smothered[y]);
            lost |= self.liberties.smothered[y];
        }
        let refused = captured.columns.if_zero() & !lost.if_zero() & !tried.bit.if_zero();
        let moved = playing & !refused;
        for y in PAD..end {
            let own = self.own[y] ^ (self.placed[y] & refused);
            let theirs = self.theirs[y] & !self.liberties.smothered[y];
            let swap = (own ^ theirs) & moved;
            (self.own[y], self.theirs[y]) = (own ^ swap, theirs ^ swap);
        }
        let passed = tried.bit.if_zero();
        self.white_to_play ^= moved;
        self.n_moves_left = (self.n_moves_left + moved) & !(passed & self.just_passed);
        self.just_passed = (passed & moved) | (self.just_passed & refused);
        let ko = self.answer(Spot { y: tried.y, bit: tried.bit & moved }, captured.sole());
        let barred = Spot { y: (tried.y & refused) | (ko.y & moved), bit: (tried.bit & refused) | ko.bit };
        self.find_open::<LATE>(refused, barred);
    }

    /// The open points in the first strip of eight columns, in the first two, and in all.
    #[inline(always)]
    fn n_by_strip(&self) -> [R; 3] {
        let (counts, byte) = (self.n_open[self.end() - 1], self.all(0xff));
        let (left, rest) = (counts & byte, counts >> 8);
        [left, left + (rest & byte), left + (rest & byte) + (rest >> 8)]
    }

    /// One of the open points, each as likely as the next.
    #[inline(always)]
    fn draw(&mut self) -> Spot<R> {
        let (end, zero, byte) = (self.end(), self.all(0), self.all(0xff));
        let (random, [left, middle, total]) = (self.random(), self.n_by_strip());
        // 16 random bits times the total, over 65,536, with no product wider than a narrow lane.
        let rank = (((random >> 8) & byte) * total + (((random & byte) * total) >> 8)) >> 8;
        // From here on, counts stay in the byte of the chosen strip, where one is `unit`.
        let (mut unit, mut n_to_skip) = (self.all(1), rank);
        for n_before in [left, middle].into_iter().take(R::N_STRIPS - 1) {
            let is_further = n_before.simd_le(rank);
            (unit, n_to_skip) = (is_further.select(unit << 8, unit), is_further.select(rank - n_before, n_to_skip));
        }
        let (rank, strip) = (n_to_skip * unit, (unit << 8) - unit);
        let (mut row, mut n_before, mut bits) = (zero, zero, self.open[PAD]);
        for y in PAD..end - 1 {
            let n_open = self.n_open[y] & strip;
            let further = n_open.simd_le(rank).select(self.all(!0), zero);
            row -= further;
            n_before = n_before.max(n_open & further);
            bits = n_open.simd_le(rank).select(self.open[y + 1], bits);
        }
        bits &= strip;
        for _ in 1..8 {
            n_before += unit;
            bits &= bits + n_before.simd_le(rank).select(self.all(!0), zero);
        }
        Spot { y: row, bit: bits ^ bits.without_lowest() }
    }

    /// Sets the urgent reply to the stone at `last`, and gives the ko that it made. `took_one` is zero unless it
    /// captured exactly one stone.
    #[inline(always)]
    fn answer(&mut self, last: Spot<R>, took_one: R) -> Spot<R> {
        let atari::Ataris { capture, escape, companions } =
            atari::look([&self.own, &self.theirs, &self.inside], self.size, last);
        let ko = capture.bit & companions.if_zero() & !took_one.if_zero();
        let cannot_take = (capture.bit ^ ko).zeros();
        self.urgent =
            Spot { y: cannot_take.select(escape.y, capture.y), bit: cannot_take.select(escape.bit, capture.bit) };
        Spot { y: capture.y, bit: ko }
    }

    /// Where a move was `refused`, the points that were ruled out before stay so.
    #[inline(always)]
    fn find_open<const LATE: bool>(&mut self, refused: R, barred: Spot<R>) {
        let (zero, ones) = (self.all(0), self.all(!0));
        let safe = &self.liberties.safe;
        let (own, theirs, inside) = (&self.own, &self.theirs, &self.inside);
        // A point is an eye without a neighbour in `foreign`, and a sure suicide without one in `yielding`.
        let (mut foreign, mut yielding) = ([zero; 3], [zero; 3]);
        foreign[2] = inside[PAD] ^ own[PAD];
        yielding[2] = inside[PAD] ^ (theirs[PAD] & safe[PAD]);
        let (mut total, mut rows_to_go) = (zero, barred.y);
        for y in PAD..self.end() {
            foreign = [foreign[1], foreign[2], inside[y + 1] ^ own[y + 1]];
            yielding = [yielding[1], yielding[2], inside[y + 1] ^ (theirs[y + 1] & safe[y + 1])];
            let (either, both) = (theirs[y - 1] | theirs[y + 1], theirs[y - 1] & theirs[y + 1]);
            let (left, right) = (either + either, either >> 1);
            let false_eye = both.sideways() | (left & right) | ((left | right) & self.edges[y]);
            let open = (foreign[1] ^ theirs[y])
                & (foreign[0] | foreign[1].sideways() | foreign[2] | false_eye)
                & if LATE { yielding[0] | yielding[1].sideways() | yielding[2] } else { ones }
                & (self.open[y] | !refused)
                & !(barred.bit & rows_to_go.if_zero());
            total += open.count_by_byte();
            (self.open[y], self.n_open[y]) = (open, total);
            rows_to_go += ones;
        }
    }

    /// Stones, and the empty points that touch one colour only.
    #[inline(always)]
    pub fn count(&mut self, ownership: &mut [i32]) -> [i32; MAX_LANES] {
        for y in PAD..self.end() {
            let swap = (self.own[y] ^ self.theirs[y]) & self.white_to_play;
            self.own[y] ^= swap;
            self.theirs[y] ^= swap;
        }
        let (black, white) = (&self.own, &self.theirs);
        let (mut n_black, mut n_white) = (self.all(0), self.all(0));
        for (y, ownership) in (PAD..self.end()).zip(ownership.chunks_exact_mut(self.size)) {
            let empty = self.inside[y] ^ black[y] ^ white[y];
            let by_black = black[y - 1] | black[y].sideways() | black[y + 1];
            let by_white = white[y - 1] | white[y].sideways() | white[y + 1];
            let (black, white) = (black[y] | (empty & by_black & !by_white), white[y] | (empty & by_white & !by_black));
            n_black += black.count_ones();
            n_white += white.count_ones();
            for (x, sum) in ownership.iter_mut().enumerate() {
                let column = self.all(1 << x);
                *sum += (white & column).zeros().to_bitmask().count_ones() as i32;
                *sum -= (black & column).zeros().to_bitmask().count_ones() as i32;
            }
        }
        let mut leads = [0; MAX_LANES];
        for (lane, lead) in leads.iter_mut().enumerate().take(self.n_boards) {
            *lead = n_black.lane(lane) as i32 - n_white.lane(lane) as i32;
        }
        leads
    }
}

/// The stones of the side to play, then the other side's.
fn rows_of(position: &Position) -> [[u32; N_ROWS]; 2] {
    [position.to_play(), position.to_play().opponent()].map(|color| {
        let mut rows = [0; N_ROWS];
        position.stones(color).iter().for_each(|Point { x, y }| rows[usize::from(y) + PAD] |= 1 << x);
        rows
    })
}

//! Main time with Canadian or Japanese overtime, and how much of it a move may take.
//!
//! Invariant: the clock runs by itself, so it holds also under a controller that never sends `time_left`.

use std::time::Duration;

use sente_go_rules::{Color, Position};

/// Kept back from every move, for the pipe, the controller and the network.
const LAG_S: f64 = 0.05;
/// The share of an overtime period that gets used.
const OVERTIME_SHARE: f64 = 0.9;
/// A game can always go on longer than it looks.
const MIN_MOVES_TO_GO: f64 = 30.0;

#[derive(Clone, Copy, Default)]
struct Left {
    time_s: f64,
    /// To play in that time. 0 in main time.
    n_stones: u32,
}

#[derive(Default)]
pub struct Clock {
    /// `None` without a time limit.
    main_s: Option<f64>,
    period: Left,
    /// Japanese overtime: `time_left` counts periods, not stones.
    counts_periods: bool,
    left: [Option<Left>; 2],
}

impl Clock {
    /// As GTP has it, a period with time but no stones means no limit. So does no time at all.
    pub fn new(main_s: f64, period_s: f64, n_stones: u32) -> Self {
        let is_limited = if period_s > 0.0 { n_stones > 0 } else { main_s > 0.0 };
        let period = if is_limited && period_s > 0.0 { Left { time_s: period_s, n_stones } } else { Left::default() };
        let mut clock = Self { main_s: is_limited.then_some(main_s), period, ..Self::default() };
        clock.restart();
        clock
    }

    /// Every move stays within a period, so one period is as good as many.
    pub fn byo_yomi(main_s: f64, period_s: f64, n_periods: u32) -> Self {
        Self { counts_periods: true, ..Self::new(main_s, if n_periods > 0 { period_s } else { 0.0 }, 1) }
    }

    pub fn restart(&mut self) {
        self.left = [self.main_s.map(|time_s| Left { time_s, n_stones: 0 }); 2];
    }

    pub fn set_left(&mut self, color: Color, time_s: f64, n_stones: u32) {
        let n_stones = if self.counts_periods { n_stones.min(1) } else { n_stones };
        self.left[color as usize] = Some(Left { time_s, n_stones });
    }

    /// For the side to play. `None` without a time limit.
    pub fn time_for_move(&self, position: &Position) -> Option<Duration> {
        let left = self.left[position.to_play() as usize]?;
        let share_s = |left: Left| OVERTIME_SHARE * left.time_s / f64::from(left.n_stones.max(1));
        let time_s = if left.n_stones > 0 {
            share_s(left)
        } else if left.time_s < 0.0 {
            0.0
        } else {
            let n_moves_to_go = MIN_MOVES_TO_GO.max(position.empty_points().len() as f64 / 2.5);
            left.time_s / n_moves_to_go + share_s(self.period)
        };
        Some(Duration::try_from_secs_f64((time_s - LAG_S).max(time_s / 2.0).max(0.0)).unwrap_or(Duration::MAX))
    }

    pub fn charge(&mut self, color: Color, spent: Duration) {
        let Some(left) = &mut self.left[color as usize] else { return };
        left.time_s -= spent.as_secs_f64();
        if left.n_stones == 0 && left.time_s < 0.0 && self.period.n_stones > 0 {
            *left = Left { time_s: self.period.time_s + left.time_s, ..self.period };
        }
        match left.n_stones {
            0 => {}
            1 if self.period.n_stones > 0 => *left = self.period,
            _ => left.n_stones -= 1,
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// The time of each of Black's moves, each of which runs 10 ms over.
    fn times_s(mut clock: Clock, n_moves: usize) -> Vec<f64> {
        let position = Position::new(19).unwrap();
        let mut spend = |_| {
            let spent = clock.time_for_move(&position).unwrap() + Duration::from_millis(10);
            clock.charge(Color::Black, spent);
            spent.as_secs_f64()
        };
        (0..n_moves).map(&mut spend).collect()
    }

    #[test]
    fn overtime_is_used_and_kept() {
        assert!(times_s(Clock::new(0.0, 5.0, 1), 50).iter().all(|time_s| (4.0..4.6).contains(time_s)));
        let periods = times_s(Clock::new(0.0, 30.0, 5), 20);
        assert!(periods.chunks(5).all(|period| (25.0..30.0).contains(&period.iter().sum::<f64>())));
    }

    #[test]
    fn a_whole_game_fits_in_sudden_death() {
        assert!((30.0..60.0).contains(&times_s(Clock::new(60.0, 0.0, 0), 400).iter().sum::<f64>()));
    }

    #[test]
    fn the_controller_corrects_the_clock() {
        let mut clock = Clock::new(0.0, 30.0, 5);
        clock.set_left(Color::Black, 10.0, 5);
        assert!((8.0..10.0).contains(&times_s(clock, 5).iter().sum::<f64>()));
        for mut clock in [Clock::default(), Clock::new(0.0, 30.0, 5)] {
            clock.set_left(Color::Black, -1.0, 0);
            assert_eq!(times_s(clock, 1), [0.01]);
        }
    }

    #[test]
    fn each_move_gets_a_whole_japanese_period() {
        let mut clock = Clock::byo_yomi(600.0, 10.0, 5);
        clock.set_left(Color::Black, 10.0, 5);
        assert!(times_s(clock, 20).iter().all(|time_s| (8.0..10.0).contains(time_s)));
        assert!(times_s(Clock::byo_yomi(60.0, 10.0, 0), 400).iter().sum::<f64>() < 60.0);
    }

    #[test]
    fn a_period_without_stones_is_no_limit() {
        assert_eq!(Clock::new(0.0, 1.0, 0).time_for_move(&Position::new(9).unwrap()), None);
    }
}

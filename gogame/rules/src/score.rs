//! Counting a finished game, by area or by territory. The caller says which stones are dead.

use std::fmt;
use std::str::FromStr;

use crate::error::error;
use crate::{Color, Error, Move, Point, PointSet, Position, Result, Setup, seki};

pub fn default_komi(size: u8) -> f32 {
    if size > 13 { 6.5 } else { 5.5 }
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Scoring {
    /// Living stones and the points that they surround (Chinese rules, Tromp-Taylor).
    #[default]
    Area,
    /// Surrounded points and prisoners; eyes in seki count for nobody (Japanese and Korean rules).
    Territory,
}

impl Scoring {
    /// The name for SGF's `RU`.
    pub fn rules_name(self) -> &'static str {
        if self == Self::Area { "Chinese" } else { "Japanese" }
    }
}

/// Reads the name of a rule set, as in `--rules` or SGF's `RU`.
impl FromStr for Scoring {
    type Err = Error;

    fn from_str(rules: &str) -> Result<Self> {
        const TERRITORY: &[&str] = &["japan", "jp", "korea", "territory", "日本", "韩国", "韓国", "한국"];
        const AREA: &[&str] = &["chin", "cn", "area", "aga", "bga", "nz", "new zealand", "ing", "goe", "tromp", "中国"];
        let name = rules.trim().to_lowercase();
        let is_any = |starts: &[&str]| starts.iter().any(|start| name.starts_with(start));
        match (is_any(TERRITORY), is_any(AREA)) {
            (true, _) => Ok(Self::Territory),
            (_, true) => Ok(Self::Area),
            _ => Err(error!(BadValue, "{rules:?} is not a known rule set; use chinese or japanese")),
        }
    }
}

/// Displays as SGF and GTP write a result: `B+32.5`, `W+0.5` or `0`.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Score {
    pub black: u32,
    /// Without komi.
    pub white: u32,
    pub komi: f32,
    /// By `color as usize`: the points without a living stone that count for each side.
    pub territory: [PointSet; 2],
    /// The points without a living stone that count for nobody.
    pub neutral: PointSet,
}

impl Score {
    /// Black's lead.
    pub fn margin(&self) -> f32 {
        self.black as f32 - self.white as f32 - self.komi
    }

    /// `None` for a draw.
    pub fn winner(&self) -> Option<Color> {
        let margin = self.margin();
        (margin != 0.0).then_some(if margin > 0.0 { Color::Black } else { Color::White })
    }
}

impl fmt::Display for Score {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.winner() {
            Some(color) => write!(f, "{}+{}", color.letter(), self.margin().abs()),
            None => f.write_str("0"),
        }
    }
}

impl Position {
    /// The stones of a colour that are on the board or have been captured.
    pub fn n_played(&self, color: Color) -> usize {
        self.stones(color).len() + self.captures(color.opponent()) as usize
    }

    /// The komi with which counting area gives the result of `scoring`, give or take the last stone. Territory scoring
    /// is area scoring in which each stone costs a point.
    pub fn komi_by_area(&self, scoring: Scoring, komi: f32) -> f32 {
        let [black, white] = Color::BOTH.map(|color| self.n_played(color) as f32);
        if scoring == Scoring::Area { komi } else { komi + black - white }
    }

    /// The stones that live in seki once those in `dead` are taken off.
    pub fn seki_stones(&self, dead: PointSet) -> PointSet {
        let mut cleared = *self;
        cleared.set_up(&Setup { empty: dead, ..Setup::default() });
        let Score { territory, neutral, .. } = cleared.score(Scoring::Area, 0.0, PointSet::EMPTY);
        let living = Color::BOTH.map(|color| cleared.stones(color));
        let is_self_atari = |color, point: Point| {
            let mut next = cleared;
            next.set_to_play(color);
            !next
                .play(Move::play(color, point))
                .is_ok_and(|taken| !taken.is_empty() || next.group_in_atari(point).is_none())
        };
        // Groups without any eye may be only unfinished. A point that neither side dares to fill tells them apart.
        let is_feared = |&point: &Point| Color::BOTH.into_iter().all(|color| is_self_atari(color, point));
        let signs = territory[0] | territory[1] | neutral.iter().filter(is_feared).collect();
        let groups = seki::find(living, territory, neutral, dead, self.size()).components();
        groups.filter(|group| group.intersects(signs)).collect::<PointSet>() & (living[0] | living[1])
    }

    /// Counts with the stones in `dead` taken off. Empty points in `dead` mean nothing.
    pub fn score(&self, scoring: Scoring, komi: f32, dead: PointSet) -> Score {
        let dead = dead - self.empty_points();
        let living = Color::BOTH.map(|color| self.stones(color) - dead);
        let open = PointSet::board(self.size()) - living[0] - living[1];
        let reach = living.map(|stones| (stones.adjacent() & open).flood(open));
        let mut territory = [reach[0] - reach[1], reach[1] - reach[0]];
        if scoring == Scoring::Territory {
            let in_seki = seki::find(living, territory, reach[0] & reach[1], dead, self.size());
            territory = territory.map(|points| points - in_seki);
        }
        let [black, white] = Color::BOTH.map(|color| {
            let besides = match scoring {
                Scoring::Area => living[color as usize].len() as u32,
                Scoring::Territory => {
                    self.captures(color).saturating_add((self.stones(color.opponent()) & dead).len() as u32)
                }
            };
            besides.saturating_add(territory[color as usize].len() as u32)
        });
        Score { black, white, komi, territory, neutral: open - territory[0] - territory[1] }
    }
}

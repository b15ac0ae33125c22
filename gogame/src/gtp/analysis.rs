//! The arguments and `info` lines of Leela Zero's and KataGo's analysis commands.

use std::time::Duration;

use anyhow::{Context, Result, bail};
use sente_go_bot::{Avoid, Candidate, Detail, Report};
use sente_go_rules::{Color, Point, PointSet, Position};

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Dialect {
    /// Shares are whole numbers up to 10,000.
    Leela,
    /// Shares are from 0 to 1, and there are score leads and ownership.
    Kata,
}

pub struct Options {
    dialect: Dialect,
    pub color: Option<Color>,
    pub interval: Duration,
    pub detail: Detail,
    pub avoid: Vec<Avoid>,
    has_root_info: bool,
}

impl Options {
    /// `[COLOR] [CENTISECONDS] [KEY VALUE | allow|avoid COLOR VERTICES DEPTH]…`
    pub fn parse(words: &[String], dialect: Dialect, size: u8) -> Result<Self> {
        let mut words = words.iter().map(String::as_str).peekable();
        let color = words.next_if(|word| Color::from_gtp(word).is_some()).and_then(Color::from_gtp);
        let detail = Detail { max_candidates: 50, ownership: false };
        let mut options =
            Self { dialect, color, interval: Duration::from_secs(1), detail, avoid: Vec::new(), has_root_info: false };
        if let Some(interval) = words.next_if(|word| word.parse::<f64>().is_ok()) {
            options.set("interval", interval)?;
        }
        while let Some(key) = words.next() {
            if let "allow" | "avoid" = key {
                options.avoid.push(read_avoid(&mut words, key == "allow", size).context("syntax error")?);
            } else {
                options.set(key, words.next().context("syntax error")?)?;
            }
        }
        Ok(options)
    }

    fn set(&mut self, key: &str, value: &str) -> Result<()> {
        let number = || value.parse::<u32>().ok().context("syntax error");
        let flag = || value.parse::<bool>().ok().context("syntax error");
        match (key, self.dialect) {
            ("interval", _) => self.interval = Duration::from_millis(10) * number()?.max(1),
            ("minmoves", _) => self.detail.max_candidates = self.detail.max_candidates.max(number()? as usize),
            ("maxmoves", _) => self.detail.max_candidates = number()?.max(1) as usize,
            ("ownership", Dialect::Kata) => self.detail.ownership = flag()?,
            ("rootInfo", Dialect::Kata) => self.has_root_info = flag()?,
            // Clients ask for these as a matter of course, and do without them.
            (
                "pvVisits" | "pvEdgeVisits" | "ownershipStdev" | "movesOwnership" | "movesOwnershipStdev",
                Dialect::Kata,
            ) => _ = flag()?,
            _ => bail!("unsupported option {key}"),
        }
        Ok(())
    }

    /// `report` has at least one candidate.
    pub fn line(&self, report: &Report, position: &Position) -> String {
        let size = position.size();
        let even_prior = 1.0 / (position.empty_points().len() + 1) as f32;
        let describe = |(order, candidate): (usize, &Candidate)| {
            let Candidate { action, visits, win_rate, .. } = candidate;
            let variation: Vec<String> = candidate.variation.iter().map(|action| action.to_gtp(size)).collect();
            let lower_bound = win_rate - 1.96 * ((win_rate * (1.0 - win_rate)).max(0.01) / *visits as f32).sqrt();
            format!(
                "info move {} visits {visits} winrate {}{} prior {} lcb {} order {order} pv {}",
                action.to_gtp(size),
                self.share(*win_rate),
                self.lead(candidate),
                self.share(candidate.prior.unwrap_or(even_prior)),
                self.share(lower_bound.max(0.0)),
                variation.join(" "),
            )
        };
        let mut parts: Vec<String> = report.candidates.iter().enumerate().map(describe).collect();
        if self.has_root_info {
            let best = &report.candidates[0];
            let (win_rate, lead) = (self.share(best.win_rate), self.lead(best));
            parts.push(format!("rootInfo visits {} winrate {win_rate}{lead}", report.n_simulations));
        }
        if let Some(ownership) = &report.ownership {
            parts.push("ownership".into());
            parts.extend(ownership.iter().map(|share| format!("{share:.3}")));
        }
        parts.join(" ")
    }

    /// Sabaki tells the dialects apart by the decimal point.
    fn share(&self, share: f32) -> String {
        if self.dialect == Dialect::Kata { format!("{share:.6}") } else { format!("{:.0}", share * 10_000.0) }
    }

    fn lead(&self, candidate: &Candidate) -> String {
        let lead = candidate.score_lead.filter(|_| self.dialect == Dialect::Kata);
        lead.map(|lead| format!(" scoreMean {lead:.2} scoreLead {lead:.2}")).unwrap_or_default()
    }
}

/// `VERTICES` has commas between points, passes and rectangles such as `A1:C3`.
fn read_avoid<'a>(words: &mut impl Iterator<Item = &'a str>, is_allowed: bool, size: u8) -> Option<Avoid> {
    let (color, vertices) = (Color::from_gtp(words.next()?)?, words.next()?);
    let (mut points, mut pass) = (PointSet::EMPTY, false);
    for vertex in vertices.split(',').filter(|vertex| !vertex.is_empty() && !vertex.eq_ignore_ascii_case("resign")) {
        if vertex.eq_ignore_ascii_case("pass") {
            pass = true;
            continue;
        }
        let (first, last) = vertex.split_once(':').unwrap_or((vertex, vertex));
        let (a, b) = (Point::from_gtp(first, size)?, Point::from_gtp(last, size)?);
        for y in a.y.min(b.y)..=a.y.max(b.y) {
            (a.x.min(b.x)..=a.x.max(b.x)).for_each(|x| points.insert(Point::new(x, y)));
        }
    }
    let points = if is_allowed { PointSet::board(size) - points } else { points };
    Some(Avoid { color, points, pass: pass != is_allowed, n_moves: words.next()?.parse().ok()? })
}

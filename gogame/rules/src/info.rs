//! Players, komi, rules and result.
//!
//! These stay SGF properties on their node. That is usually the root, but a file that merges several games puts them
//! where each game branches off, so they are looked up along the main line.

use crate::error::error;
use crate::limits::MAX_KOMI;
use crate::{Color, Game, NodeId, Result, Scoring, default_komi};

impl Game {
    /// A game-info property such as `DT` or `EV`, as one line of text. `None` if it is missing or empty.
    pub fn info(&self, name: &str) -> Option<String> {
        let text = self[self.node_with(name)?].notes().property(name)?.values().next()?;
        Some(text.replace('\n', " ").trim().to_owned()).filter(|text| !text.is_empty())
    }

    /// Empty text removes the property.
    pub(crate) fn set_info(&mut self, name: &str, text: &str) {
        let id = self.node_with(name).unwrap_or(NodeId::ROOT);
        self.nodes[id.0 as usize].notes_mut().put(name, text);
    }

    pub(crate) fn node_with(&self, name: &str) -> Option<NodeId> {
        self.main_line().find(|&id| self[id].notes().property(name).is_some())
    }

    /// Empty if unknown.
    pub fn player(&self, color: Color) -> String {
        self.info(["PB", "PW"][color as usize]).unwrap_or_default()
    }

    pub fn set_player(&mut self, color: Color, name: &str) {
        self.set_info(["PB", "PW"][color as usize], name);
    }

    /// As the file has it, such as `B+R`, `W+3.5` or `Draw`.
    pub fn result(&self) -> Option<String> {
        self.info("RE")
    }

    pub fn set_result(&mut self, result: &str) {
        self.set_info("RE", result);
    }

    /// The komi that the record states, or else the default for the size.
    pub fn komi(&self) -> f32 {
        self.info("KM").and_then(|text| text.parse().ok()).unwrap_or_else(|| default_komi(self.size()))
    }

    pub fn set_komi(&mut self, komi: f32) -> Result<()> {
        if !(-MAX_KOMI..=MAX_KOMI).contains(&komi) {
            return Err(error!(BadValue, "komi is from -{MAX_KOMI} to {MAX_KOMI}, not {komi}"));
        }
        self.set_info("KM", &komi.to_string());
        Ok(())
    }

    /// Area, unless the record names rules that count territory.
    pub fn scoring(&self) -> Scoring {
        self.info("RU").and_then(|rules| rules.parse().ok()).unwrap_or_default()
    }

    pub fn set_scoring(&mut self, scoring: Scoring) {
        self.set_info("RU", scoring.rules_name());
    }

    /// The number that the record states, or 0.
    pub fn handicap(&self) -> u8 {
        self.info("HA").and_then(|text| text.parse().ok()).unwrap_or(0)
    }
}

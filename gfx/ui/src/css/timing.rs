//! `transition` and `animation`. Their parts come in any order; the first time is the duration and the second the
//! delay.

use super::easing::Easing;
use super::parts::{Part, between_commas};
use super::properties::{PROPERTIES, Property, longhands};
use super::values::{Amount, Compound, Unit};
use crate::{Name, Place};

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Timing {
    pub duration_s: f32,
    pub delay_s: f32,
    pub easing: Easing,
}

#[derive(Debug, PartialEq)]
pub struct Transition {
    pub properties: Vec<Property>,
    pub timing: Timing,
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Animation {
    pub name: Name,
    pub timing: Timing,
    pub n_runs: f32,
    pub alternates: bool,
    pub is_paused: bool,
    /// Keeps its last frame.
    pub stays: bool,
    pub place: Place,
}

/// Passes the parts that are neither times nor tweening functions on to `other`.
fn timing(parts: &[Part], mut other: impl FnMut(&Part) -> Option<()>) -> Option<Timing> {
    let (mut duration_s, mut timing) = (None, Timing::default());
    for part in parts {
        match (part, part.word().and_then(Easing::named)) {
            (_, Some(easing)) => timing.easing = easing,
            (&Part::Amount(Amount(time_s, Unit::Seconds)), _) if duration_s.is_none() => duration_s = Some(time_s),
            (&Part::Amount(Amount(time_s, Unit::Seconds)), _) => timing.delay_s = time_s,
            _ => other(part)?,
        }
    }
    Some(Timing { duration_s: duration_s?.max(1e-4), ..timing })
}

pub fn transitions(parts: &[Part], _: &Place) -> Option<Compound> {
    let one = |parts| {
        let mut properties = Vec::new();
        let timing = timing(parts, |part| {
            // RmlUi's factor for a transition that turns back. Here one that does takes its whole time.
            if part.of(Unit::Number).is_none() {
                let named = if part.is("all") { PROPERTIES } else { longhands(part.word()?) };
                properties.extend(Some(named).filter(|named| !named.is_empty())?);
            }
            Some(())
        })?;
        Some(Transition { properties: if properties.is_empty() { PROPERTIES.to_vec() } else { properties }, timing })
    };
    between_commas(parts).map(one).collect::<Option<_>>().map(Compound::Transitions)
}

pub fn animations(parts: &[Part], place: &Place) -> Option<Compound> {
    let one = |parts| {
        let mut animation = Animation { n_runs: 1.0, place: place.clone(), ..Animation::default() };
        let timing = timing(parts, |part| {
            match part.of(Unit::Number) {
                Some(n_runs) => animation.n_runs = n_runs.max(0.0),
                None if part.is("infinite") => animation.n_runs = f32::INFINITY,
                None if part.is("alternate") => animation.alternates = true,
                None if part.is("paused") => animation.is_paused = true,
                None if part.is("forwards") => animation.stays = true,
                None if animation.name.is_empty() => animation.name = part.text()?.clone(),
                None => return None,
            }
            Some(())
        })?;
        (!animation.name.is_empty()).then_some(Animation { timing, ..animation })
    };
    between_commas(parts).map(one).collect::<Option<_>>().map(Compound::Animations)
}

//! The rules of a document that hold in the present viewport, indexed for matching and for invalidation.

use std::rc::Rc;

use rustc_hash::FxHashMap;

use crate::Name;
use crate::css::selectors::{Combinator, Selector, State, Test};
use crate::css::sheet::{Keyframes, Rule, Section, Sheet, Sprite};
use crate::css::values::Units;
use crate::tree::{Dirty, Element};

/// Something about an element that a selector can test.
#[derive(Clone, PartialEq, Eq, Hash)]
pub(crate) enum Trait {
    Tag(Name),
    Id(Name),
    Class(Name),
    Attribute(Name),
    State(State),
}

/// Who must be matched again when a trait changes.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Reach {
    Own,
    Descendants,
    Siblings,
}

impl Reach {
    pub fn flags(self) -> Dirty {
        if self == Self::Own { Dirty::MATCH } else { Dirty::MATCH | Dirty::MATCH_BELOW }
    }
}

#[derive(Default)]
pub(crate) struct Cascade {
    /// Weakest first.
    pub rules: Vec<Rc<Rule>>,
    /// Rules from this one on override even an element's own style.
    pub first_forced: u32,
    /// By the rarest trait that their last link asks for.
    by_trait: FxHashMap<Trait, Vec<u32>>,
    universal: Vec<u32>,
    /// Each with a trait that the changed element must have for it to matter.
    dependents: FxHashMap<Trait, Vec<(Option<Trait>, Reach)>>,
    /// Whether any selector counts or looks at siblings.
    pub minds_siblings: bool,
    pub sprites: FxHashMap<Name, Sprite>,
    pub keyframes: FxHashMap<Name, Rc<Keyframes>>,
}

impl Cascade {
    /// `built_in` are the sheets below and above the document's own.
    pub fn new(sheets: &[Rc<Sheet>], built_in: &[Sheet; 2], units: &Units, themes: &[Name]) -> Self {
        let mut cascade = Self::default();
        let holds = |section: &&Section| section.queries.iter().all(|query| query.holds(units, themes));
        let tiers = [vec![&built_in[0]], sheets.iter().map(Rc::as_ref).collect(), vec![&built_in[1]]];
        for tier in tiers {
            let first = cascade.rules.len();
            for section in tier.iter().flat_map(|sheet| &sheet.sections).filter(holds) {
                cascade.rules.extend(section.rules.iter().cloned());
                cascade.sprites.extend(section.sprites.iter().cloned());
                cascade.keyframes.extend(section.keyframes.iter().cloned());
            }
            cascade.rules[first..].sort_by_cached_key(|rule| rule.selector.specificity());
            cascade.first_forced = first as u32;
        }
        for (index, rule) in (0..).zip(cascade.rules.clone()) {
            match rule.selector.0.last().and_then(|link| rarest(&link.tests, None)) {
                Some(key) => cascade.by_trait.entry(key).or_default().push(index),
                None => cascade.universal.push(index),
            }
            cascade.note_dependencies(&rule.selector, Reach::Own);
        }
        cascade
    }

    fn note_dependencies(&mut self, selector: &Selector, last_reach: Reach) {
        for (index, link) in selector.0.iter().enumerate() {
            let reach = match selector.0.get(index + 1).map(|next| next.combinator) {
                None => last_reach,
                Some(Combinator::Descendant | Combinator::Child) => Reach::Descendants,
                Some(Combinator::Next | Combinator::Later) => Reach::Siblings,
            };
            self.minds_siblings |= reach == Reach::Siblings;
            for test in &link.tests {
                match test {
                    Test::Not(inner) => inner.iter().for_each(|inner| self.note_dependencies(inner, reach)),
                    Test::Nth { .. } | Test::Empty => self.minds_siblings = true,
                    _ => {}
                }
                let Some(key) = trait_of(test) else { continue };
                let dependent = (rarest(&link.tests, Some(&key)), reach);
                self.dependents.entry(key).or_default().push(dependent);
            }
        }
    }

    pub fn reaches(&self, element: &Element, changed: &Trait) -> impl Iterator<Item = Reach> {
        let applies = |needed: &Option<Trait>| match needed {
            Some(Trait::Tag(tag)) => element.tag == *tag,
            Some(Trait::Id(id)) => element.id == *id,
            Some(Trait::Class(class)) => element.classes.contains(class),
            _ => true,
        };
        let dependents = self.dependents.get(changed).into_iter().flatten();
        dependents.filter(move |(needed, _)| applies(needed)).map(|&(_, reach)| reach)
    }

    /// The rules that might match, in no order.
    pub fn candidates(&self, element: &Element) -> impl Iterator<Item = u32> {
        let own = [Trait::Tag(element.tag.clone()), Trait::Id(element.id.clone())];
        let traits = own.into_iter().chain(element.classes.iter().cloned().map(Trait::Class));
        traits.filter_map(|key| self.by_trait.get(&key)).flatten().chain(&self.universal).copied()
    }
}

fn trait_of(test: &Test) -> Option<Trait> {
    match test {
        Test::Tag(name) => Some(Trait::Tag(name.clone())),
        Test::Id(name) => Some(Trait::Id(name.clone())),
        Test::Class(name) => Some(Trait::Class(name.clone())),
        Test::Attribute(name, ..) => Some(Trait::Attribute(name.clone())),
        Test::State(state) => Some(Trait::State(*state)),
        Test::Nth { .. } | Test::Empty | Test::Not(_) => None,
    }
}

/// An id, or else a class, or else a tag.
fn rarest(tests: &[Test], except: Option<&Trait>) -> Option<Trait> {
    let rank = |key: &Trait| match key {
        Trait::Id(_) => Some(0),
        Trait::Class(_) => Some(1),
        Trait::Tag(_) => Some(2),
        Trait::Attribute(_) | Trait::State(_) => None,
    };
    tests.iter().filter_map(trait_of).filter(|key| Some(key) != except && rank(key).is_some()).min_by_key(rank)
}

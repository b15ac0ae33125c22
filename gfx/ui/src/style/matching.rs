//! Whether a selector matches an element.

use crate::css::selectors::{Combinator, Comparison, Link, Test};
use crate::tree::{ElementId, Role, Tree};

/// A failure says how far it rules out other tries, which keeps backtracking from growing with the selector's length.
#[derive(PartialEq)]
enum Verdict {
    Matches,
    NotThis,
    NoSibling,
    NoAncestor,
}

impl Tree {
    pub(super) fn matches(&self, id: ElementId, links: &[Link]) -> bool {
        self.judge(id, links) == Verdict::Matches
    }

    fn judge(&self, id: ElementId, links: &[Link]) -> Verdict {
        let Some((link, earlier)) = links.split_last() else { return Verdict::Matches };
        if !link.tests.iter().all(|test| self.passes(id, test)) {
            return Verdict::NotThis;
        }
        let is_upward = matches!(link.combinator, Combinator::Descendant | Combinator::Child);
        let mut other = id;
        while !earlier.is_empty() {
            let next = if is_upward { self[other].parent } else { self.previous(other) };
            let Some(next) = next else { return if is_upward { Verdict::NoAncestor } else { Verdict::NoSibling } };
            match (self.judge(next, earlier), link.combinator) {
                (Verdict::NotThis, Combinator::Later)
                | (Verdict::NotThis | Verdict::NoSibling, Combinator::Descendant) => {
                    other = next;
                }
                (Verdict::NotThis, Combinator::Child) => return Verdict::NoSibling,
                (verdict, _) => return verdict,
            }
        }
        Verdict::Matches
    }

    fn previous(&self, id: ElementId) -> Option<ElementId> {
        let before = self[self[id].parent?].children.get(..self[id].rank.index as usize)?;
        before.iter().rev().copied().find(|&sibling| self[sibling].is_tag())
    }

    fn passes(&self, id: ElementId, test: &Test) -> bool {
        let element = &self[id];
        match test {
            Test::Tag(tag) => element.tag == *tag,
            Test::Id(name) => element.id == *name,
            Test::Class(class) => element.classes.contains(class),
            Test::State(state) => element.state.contains(*state),
            Test::Attribute(name, comparison, wanted) => {
                element.attribute(name).is_some_and(|value| compare(value, *comparison, wanted))
            }
            &Test::Nth { step, first, is_from_end, is_of_type } => {
                let nth = element.rank.nth[usize::from(is_of_type)][usize::from(is_from_end)];
                let (past, step) = (i64::from(nth) - i64::from(first), i64::from(step));
                nth > 0 && if step == 0 { past == 0 } else { past % step == 0 && past / step >= 0 }
            }
            Test::Empty => {
                element.children.iter().all(|&child| self[child].is_part || self[child].role == Role::Anchor)
            }
            Test::Not(selectors) => !selectors.iter().any(|selector| self.matches(id, &selector.0)),
        }
    }
}

fn compare(value: &str, comparison: Comparison, wanted: &str) -> bool {
    match comparison {
        Comparison::Exists => true,
        Comparison::Equals => value == wanted,
        Comparison::HasWord => value.split_whitespace().any(|word| word == wanted),
        Comparison::StartsWithPart => {
            value.strip_prefix(wanted).is_some_and(|rest| rest.is_empty() || rest.starts_with('-'))
        }
        Comparison::StartsWith => value.starts_with(wanted),
        Comparison::EndsWith => value.ends_with(wanted),
        Comparison::Contains => value.contains(wanted),
    }
}

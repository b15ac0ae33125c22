//! The style pass: walks down to what is flagged, and flags what each change means for layout and paint.

use std::rc::Rc;

use rustc_hash::FxHashMap;

use super::Style;
use super::compute::Context;
use crate::css::properties::{Effect, PROPERTIES, Property};
use crate::css::values::Units;
use crate::tree::{Dirty, Role};
use crate::{Document, ElementId, Name};

const STYLE_FLAGS: Dirty = Dirty::all().difference(Dirty::LAYOUT).difference(Dirty::INK);

/// The last new style of each tag. The rows of a list mostly share one.
type Recent = FxHashMap<Name, Rc<Style>>;

impl Document {
    pub(crate) fn restyle(&mut self) {
        if self.tree[self.tree.root].dirty.intersects(STYLE_FLAGS) {
            self.restyle_from(self.tree.root, Dirty::empty(), &mut Recent::default());
        }
    }

    /// For the lengths in an element's shadows, decorators and transforms.
    pub(crate) fn units(&self, style: &Style) -> Units {
        let rem = self.tree[self.tree.root].style.number(Property::FontSize);
        Units { em: style.number(Property::FontSize), rem, ..self.shared.units() }
    }

    fn restyle_from(&mut self, id: ElementId, from_above: Dirty, recent: &mut Recent) {
        let mut flags = self.tree[id].dirty & STYLE_FLAGS | from_above;
        let mut for_children = Dirty::empty();
        if flags.contains(Dirty::CHILDREN) && self.cascade.minds_siblings {
            flags |= Dirty::MATCH | Dirty::MATCH_BELOW;
        }
        if flags.contains(Dirty::MATCH_BELOW) {
            for_children = Dirty::MATCH | Dirty::MATCH_BELOW;
        }
        let has_other_rules = flags.contains(Dirty::MATCH) && self.rematch(id);
        if has_other_rules || flags.contains(Dirty::VALUES) {
            let is_own_change = has_other_rules || !from_above.contains(Dirty::VALUES);
            let effect = self.recompute(id, is_own_change, recent);
            for_children.set(Dirty::VALUES, effect.is_some());
            if effect.is_some_and(|effect| effect.contains(Effect::SHAPING)) && id == self.tree.root {
                // Any length below may count in `rem`.
                self.tree.elements_mut().for_each(|element| element.dirty |= Dirty::VALUES | Dirty::STYLE_BELOW);
            }
        }
        if self.tree[id].dirty.contains(Dirty::CHILDREN) {
            self.rank_children(id);
        }
        if !for_children.is_empty() || self.tree[id].dirty.contains(Dirty::STYLE_BELOW) {
            for index in 0..self.tree[id].children.len() {
                let child = self.tree[id].children[index];
                if self.tree[child].is_tag() && (self.tree[child].dirty | for_children).intersects(STYLE_FLAGS) {
                    self.restyle_from(child, for_children, recent);
                }
            }
        }
        self.tree[id].dirty -= STYLE_FLAGS;
    }

    fn rank_children(&mut self, id: ElementId) {
        let children = std::mem::take(&mut self.tree[id].children);
        for is_from_end in [false, true] {
            let (mut n_seen, mut n_by_tag) = (0, FxHashMap::<Name, u32>::default());
            for step in 0..children.len() {
                let index = if is_from_end { children.len() - 1 - step } else { step };
                let child = &mut self.tree[children[index]];
                child.rank.index = index as u32;
                if child.is_tag() && !child.is_part && self.cascade.minds_siblings {
                    let n_alike = n_by_tag.entry(child.tag.clone()).or_default();
                    (n_seen, *n_alike) = (n_seen + 1, *n_alike + 1);
                    child.rank.nth[0][usize::from(is_from_end)] = n_seen;
                    child.rank.nth[1][usize::from(is_from_end)] = *n_alike;
                }
            }
        }
        self.tree[id].children = children;
    }

    /// Whether the rules are others now.
    fn rematch(&mut self, id: ElementId) -> bool {
        let matches = |&index: &u32| self.tree.matches(id, &self.cascade.rules[index as usize].selector.0);
        let mut matched: smallvec::SmallVec<[u32; 32]> =
            self.cascade.candidates(&self.tree[id]).filter(matches).collect();
        matched.sort_unstable();
        let old = &mut self.tree[id].matched;
        let is_other = old[..] != matched[..];
        old.clear();
        old.extend(matched);
        is_other
    }

    /// Gives what the change means, if it means anything to the children.
    fn recompute(&mut self, id: ElementId, is_own_change: bool, recent: &mut Recent) -> Option<Effect> {
        let mut motion = self.tree[id].motion.take();
        let (element, initial) = (&self.tree[id], Style::initial());
        let parent = element.parent.map_or(&initial, |parent| &self.tree[parent].style);
        let mut units = self.units(parent);
        if element.parent.is_none() {
            (units.em, units.rem) = (12.0 * units.px, 12.0 * units.px);
        }
        let context = Context { shared: &self.shared, parent, units, place: &element.place };
        let (ordinary, forced) =
            element.matched.split_at(element.matched.partition_point(|&rule| rule < self.cascade.first_forced));
        let of_rule = |&index: &u32| self.cascade.rules[index as usize].declarations.iter();
        let mut style = context
            .compute(ordinary.iter().flat_map(of_rule).chain(&element.inline).chain(forced.iter().flat_map(of_rule)));
        let was_moving = motion.as_ref().is_some_and(|motion| motion.is_listed);
        let ends = super::motion::apply(&mut motion, &mut style, element, is_own_change, &context, &self.cascade);
        context.choose_font(&mut style, if element.is_styled { &element.style } else { &initial });

        let (mut is_changed, mut effect) =
            (style.inherits_by_keyword != element.style.inherits_by_keyword, Effect::empty());
        for (index, _) in
            style.values.iter().zip(&element.style.values).enumerate().filter(|(_, (new, old))| new != old)
        {
            (is_changed, effect) = (true, effect | PROPERTIES[index].definition().effect);
        }
        effect |= if style.font == element.style.font { Effect::empty() } else { Effect::all() };
        effect |= if style.variables == element.style.variables { Effect::empty() } else { Effect::INHERITED };
        effect |=
            if style.is_transformed() == element.style.is_transformed() { Effect::empty() } else { Effect::LAYOUT };
        effect |= if element.is_styled { Effect::empty() } else { Effect::all() };
        let minds_children = effect.contains(Effect::INHERITED) || (is_changed && self.has_inheriting_child(id));

        if let Some(motion) = motion.as_mut().filter(|motion| motion.is_running && !was_moving) {
            motion.is_listed = true;
            self.moving.push(id);
        }
        self.ended.extend(ends.into_iter().map(|(event, name)| (id, event, name)));
        let element = &mut self.tree[id];
        element.motion = motion;
        if !std::mem::replace(&mut element.is_styled, true) {
            let shared = recent.entry(element.tag.clone()).or_insert_with(Style::initial);
            if **shared != style {
                *shared = Rc::new(style);
            }
            element.style = shared.clone();
        } else if is_changed || !effect.is_empty() {
            *Rc::make_mut(&mut element.style) = style;
        }
        self.follow_change(id, is_changed, effect);
        minds_children.then_some(effect)
    }

    fn has_inheriting_child(&self, id: ElementId) -> bool {
        self.tree[id].children.iter().any(|&child| self.tree[child].style.inherits_by_keyword)
    }

    fn follow_change(&mut self, id: ElementId, is_changed: bool, effect: Effect) {
        if effect.contains(Effect::LAYOUT) {
            self.tree.mark_layout(id);
            self.add_scrollbars(id);
            for index in 0..self.tree[id].children.len() {
                let child = self.tree[id].children[index];
                let child = &mut self.tree[child];
                if child.role == Role::Text {
                    child.dirty |= Dirty::LAYOUT;
                    child.cache.forget_measures();
                    child.text.iter_mut().for_each(|text| text.is_shaped &= !effect.contains(Effect::SHAPING));
                }
            }
        }
        if is_changed {
            self.tree.mark_paint(id);
        }
    }
}

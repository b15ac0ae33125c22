//! The focus of one document, and where the Tab key and the arrows take it.

use crate::css::properties::Property;
use crate::css::selectors::State;
use crate::css::values::Keyword;
use crate::tree::{Element, Role};
use crate::{Details, Document, ElementId, Key, Rect};

const BLINK_S: f64 = 0.6;
/// Being off to the side costs this much more than being far ahead.
const SIDEWAYS_COST: f32 = 4.0;

#[derive(Default)]
pub(crate) struct Focus {
    /// From the focused element up.
    chain: Vec<ElementId>,
    /// What had it when another document took the keys.
    pub remembered: Option<ElementId>,
    pub is_caret_lit: bool,
    pub last_edit_s: f64,
}

impl Document {
    pub fn focused(&self) -> Option<ElementId> {
        self.focus.chain.first().copied().filter(|&id| self.tree.holds(id))
    }

    /// The text field that has the focus.
    pub(crate) fn editing(&self) -> Option<ElementId> {
        self.focused().filter(|&id| self.tree[id].role == Role::Field)
    }

    pub(crate) fn stop_editing(&mut self) {
        if self.editing().is_some() {
            self.set_focus(None, false);
        }
    }

    pub(crate) fn is_focusable(&self, id: ElementId) -> bool {
        let style = &self.tree[id].style;
        style.is(Property::TabIndex, Keyword::Auto) && style.is(Property::Focus, Keyword::Auto) && !self.is_disabled(id)
    }

    /// In the order of the markup.
    fn focusables(&self) -> impl Iterator<Item = ElementId> {
        let shown =
            self.tree.descendants_where(self.tree.root, |element: &Element| element.is_visible() && !element.is_part);
        shown.filter(|&id| self.is_focusable(id))
    }

    pub(crate) fn autofocused(&self) -> Option<ElementId> {
        self.focusables().find(|&id| self.tree[id].attribute("autofocus").is_some())
    }

    /// `is_visible` is for a focus that came by key, and so must show.
    pub(crate) fn set_focus(&mut self, id: Option<ElementId>, is_visible: bool) {
        let (before, id) = (self.focused(), id.filter(|&id| self.tree.holds(id)));
        if before != id || id.is_none() {
            if let Some(list) = self.open_list.filter(|&list| self.tree.holds(list)) {
                self.set_list_open(list, false);
            }
            while let Some(old) = self.focus.chain.pop() {
                [State::FOCUS, State::FOCUS_VISIBLE].into_iter().for_each(|state| self.set_state(old, state, false));
            }
            self.focus.chain.extend(id.into_iter().flat_map(|id| self.tree.ancestors(id)));
            (0..self.focus.chain.len()).for_each(|index| self.set_state(self.focus.chain[index], State::FOCUS, true));
            for (id, event) in
                [(before, "blur"), (id, "focus")].into_iter().filter_map(|(id, event)| Some((id?, event)))
            {
                self.dispatch(id, event, &Details::default());
                self.tree.mark_paint(id);
            }
            self.focus.last_edit_s = self.shared.now_s.get();
        }
        if let Some(id) = id {
            self.set_state(id, State::FOCUS_VISIBLE, is_visible || self.tree[id].role == Role::Field);
            self.to_reveal = is_visible.then_some(id).or(self.to_reveal);
        }
    }

    /// An element that is removed, hidden or disabled loses it.
    pub(crate) fn drop_lost_focus(&mut self) {
        let is_kept = |id| self.tree.is_shown(id) && !self.is_disabled(id);
        if self.tree.needs_paint && !self.focus.chain.is_empty() && !self.focused().is_some_and(is_kept) {
            self.set_focus(None, false);
        }
    }

    pub(crate) fn blink(&mut self) {
        let is_lit = (self.shared.now_s.get() - self.focus.last_edit_s) / BLINK_S % 2.0 < 1.0;
        if self.editing().is_some() && std::mem::replace(&mut self.focus.is_caret_lit, is_lit) != is_lit {
            self.tree.needs_paint = true;
        }
    }

    /// Goes round from the last to the first.
    pub(super) fn next_in_order(&self, is_backward: bool) -> Option<ElementId> {
        let focused = self.focused();
        if is_backward {
            self.focusables().take_while(|&id| Some(id) != focused).last().or_else(|| self.focusables().last())
        } else {
            self.focusables().skip_while(|&id| Some(id) != focused).nth(1).or_else(|| self.focusables().next())
        }
    }

    pub(super) fn next_towards(&self, key: Key) -> Option<ElementId> {
        let (axis, sign) = key.direction()?;
        let Some((focused, from)) = self.focused().and_then(|id| Some((id, self.rect(id)?))) else {
            return self.next_in_order(sign < 0.0);
        };
        let property = [[Property::NavLeft, Property::NavRight], [Property::NavUp, Property::NavDown]][axis]
            [usize::from(sign > 0.0)];
        let style = &self.tree[focused].style;
        match (style.keyword(property), axis) {
            (None, _) => {
                return self.find(style.text(property)?).filter(|&id| self.tree.is_shown(id) && self.is_focusable(id));
            }
            (Some(Keyword::TreeOrder), _) => return self.next_in_order(sign < 0.0),
            (Some(Keyword::None), _) | (Some(Keyword::Horizontal), 1) | (Some(Keyword::Vertical), 0) => return None,
            _ => {}
        }
        // What scrolls with the focused element comes first, or a list would lose it at the last row in view.
        let scroller =
            |id| self.tree.ancestors(id).skip(1).find(|&above| self.tree[above].frame.scroll_range[axis] > 0.0);
        let cost = |id| {
            let to: Rect = self.rect(id)?;
            let gap = (to.min - from.max).max(from.min - to.max);
            let is_ahead = sign * (to.center() - from.center())[axis] > 0.0
                && gap[axis] > -0.5 * from.size()[axis].min(to.size()[axis]);
            let sideways = gap[1 - axis].max(0.0) * SIDEWAYS_COST + 1e-3 * (to.min - from.min)[1 - axis].abs();
            // Sideways it keeps to its row. Up and down it takes the next row, however that is aligned.
            let leaves_row = axis == 0 && gap.y >= 0.0;
            is_ahead.then(|| {
                (scroller(id) != scroller(focused), leaves_row, ((gap[axis].max(0.0) + sideways) * 1e3) as u64)
            })
        };
        self.focusables()
            .filter_map(|id| Some((cost(id)?, id)))
            .min_by_key(|candidate| candidate.0)
            .map(|candidate| candidate.1)
    }
}

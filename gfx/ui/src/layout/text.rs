//! Breaking text into lines, and what happens to it at a line's end.

use glam::Vec2;

use super::Layouter;
use super::flow::Flow;
use super::line::Kind as PieceKind;
use crate::ElementId;
use crate::css::properties::Property;
use crate::css::values::Keyword;
use crate::style::Style;
use crate::text::{Kind, Text};

/// In glyphs. A word that may be cut is not searched further for its end, or each of its lines would read all of it.
const LONGEST_WORD: usize = 200;

pub(super) fn collapses_spaces(style: &Style) -> bool {
    !matches!(style.keyword(Property::WhiteSpace), Some(Keyword::Pre | Keyword::PreWrap))
}

/// Where a line that starts at a glyph ends.
enum Break {
    /// The rest of the text fits.
    None,
    Newline(usize),
    Wrap(usize),
    /// Not even the first word fits: the end of what does, and where the word ends or may be cut.
    InWord(usize, usize),
}

fn find_break(text: &Text, start: usize, room: f32, word_break: Option<Keyword>) -> Break {
    let (glyphs, limit) = (&text.glyphs, text.glyphs[start].pen + room);
    let can_break_before = |index: usize| match (glyphs[index - 1].kind, glyphs[index].kind) {
        (_, Kind::Space | Kind::Mark | Kind::Blank) => false,
        (Kind::Space | Kind::Blank, _) | (_, Kind::BreakableInk | Kind::Newline) => true,
        _ => word_break == Some(Keyword::BreakAll),
    };
    for index in start..text.n_glyphs() {
        match glyphs[index].kind {
            Kind::Newline => return Break::Newline(index),
            Kind::Space | Kind::Blank | Kind::Mark => {}
            _ if glyphs[index + 1].pen <= limit => {}
            _ => {
                let is_far = |end| word_break == Some(Keyword::BreakWord) && end > index + LONGEST_WORD;
                let word_end = || {
                    (index + 1..text.n_glyphs())
                        .find(|&end| can_break_before(end) || is_far(end))
                        .unwrap_or(text.n_glyphs())
                };
                return (start + 1..=index)
                    .rfind(|&end| can_break_before(end))
                    .map_or_else(|| Break::InWord(index, word_end()), Break::Wrap);
            }
        }
    }
    Break::None
}

impl Layouter<'_> {
    pub(super) fn flow_text(&mut self, flow: &mut Flow, id: ElementId) {
        let style = self.tree.text_style(id).clone();
        let wraps = !matches!(style.keyword(Property::WhiteSpace), Some(Keyword::Nowrap | Keyword::Pre));
        let word_break = style.keyword(Property::WordBreak);
        let text = self.tree[id].text.as_mut().expect("a text element has one");
        self.fonts.shape(text, &style);
        text.runs.clear();
        let (mut start, n_glyphs) = (0, text.n_glyphs());
        while start < n_glyphs {
            let text = self.tree[id].text.as_deref().expect("a text element has one");
            let skips_space = collapses_spaces(&style) && (!flow.line.has_content || flow.line.ends_in_space);
            if skips_space && text.glyphs[start].kind == Kind::Space {
                start += 1;
                continue;
            }
            if !flow.line.has_content {
                self.find_line_room(flow, 0.0, 0.0);
            }
            let room = if wraps { flow.line.room_left() } else { f32::MAX };
            let (end, is_full) = match find_break(text, start, room, word_break) {
                Break::None => (n_glyphs, false),
                Break::Newline(end) => (end, false),
                Break::Wrap(end) => (end, true),
                Break::InWord(..) if flow.line.has_content => (start, true),
                Break::InWord(end, word_end) => {
                    let before = flow.line.room;
                    self.find_line_room(
                        flow,
                        flow.line.width + text.width(start..text.trimmed_end(start..word_end)),
                        0.0,
                    );
                    if flow.line.room != before {
                        flow.cursor = flow.line.room.min.y;
                        continue;
                    }
                    let end = if word_break == Some(Keyword::BreakWord) { end.max(start + 1) } else { word_end };
                    (end, end < word_end)
                }
            };
            let (width, is_newline) = (text.width(start..end), text.glyphs[end].kind == Kind::Newline);
            if end > start || is_newline {
                (flow.line.has_content, flow.line.ends_in_space) = (true, text.trimmed_end(start..end) < end);
                self.push_piece(
                    flow,
                    id,
                    PieceKind::Text { glyphs: start..end, has_ellipsis: false },
                    width,
                    Vec2::MIN,
                );
            }
            if is_full || is_newline {
                self.end_line(flow, is_newline);
            }
            start = end + usize::from(is_newline);
        }
    }

    /// Spaces at the end of a line take no room.
    pub(super) fn trim_line(&mut self, flow: &mut Flow) {
        let pieces = &mut self.scratch.pieces[flow.line.first_piece..];
        let last = pieces.iter().rposition(|piece| !matches!(piece.kind, PieceKind::Inline { .. }));
        let Some(last) = last.filter(|_| flow.line.ends_in_space).map(|index| &pieces[index]) else { return };
        let (PieceKind::Text { glyphs, .. }, Some(text)) = (&last.kind, &self.tree[last.id].text) else { return };
        if self.tree.text_style(last.id).is(Property::WhiteSpace, Keyword::Pre) {
            return;
        }
        let (cut, end) = (text.width(text.trimmed_end(glyphs.clone())..glyphs.end), last.x + last.width - 1e-3);
        for piece in pieces.iter_mut().filter(|piece| piece.x + piece.width >= end) {
            *if piece.x >= end { &mut piece.x } else { &mut piece.width } -= cut;
        }
        flow.line.width -= cut;
    }

    /// `text-overflow`.
    pub(super) fn shorten_line(&mut self, flow: &mut Flow) {
        if flow.line.room_left() >= 0.0
            || !flow.style.is(Property::TextOverflow, Keyword::Ellipsis)
            || !flow.style.is_scroll_container()
        {
            return;
        }
        let mut is_cut = false;
        for piece in &mut self.scratch.pieces[flow.line.first_piece..] {
            let (PieceKind::Text { glyphs, has_ellipsis }, Some(text)) = (&mut piece.kind, &self.tree[piece.id].text)
            else {
                continue;
            };
            let room =
                flow.line.room.size().x - piece.x - self.fonts.glyph(&self.tree.text_style(piece.id).font, '…').2;
            if is_cut || piece.width > room {
                glyphs.end = glyphs
                    .clone()
                    .rfind(|&end| !is_cut && text.width(glyphs.start..end) <= room)
                    .unwrap_or(glyphs.start);
                *has_ellipsis = !std::mem::replace(&mut is_cut, true);
            }
        }
    }
}

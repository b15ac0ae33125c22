//! Text fields. The value is the `value` attribute, and one text element in the field shows it.

use std::ops::Range;

use glam::Vec2;
use unicode_segmentation::UnicodeSegmentation;

use crate::css::selectors::State;
use crate::layout::strut;
use crate::limits::MAX_FIELD_CHARS;
use crate::text::{Text, ZERO_WIDTH_SPACE};
use crate::{Data, Details, Document, ElementId, Key, Modifiers, Name, Rect};

const BULLET: &str = "•";

/// Places are in bytes of the value.
#[derive(Default)]
pub(crate) struct Editor {
    value: Name,
    cursor: usize,
    /// The other end of the selection.
    anchor: usize,
    /// What an input method has yet to commit. It shows at the cursor.
    composition: String,
    is_secret: bool,
}

impl Editor {
    fn selection(&self) -> Range<usize> {
        self.cursor.min(self.anchor)..self.cursor.max(self.anchor)
    }

    fn glyph_at(&self, text: &Text, byte: usize, more: usize) -> usize {
        let shown = if self.is_secret { BULLET.len() * self.value[..byte].chars().count() } else { byte + more };
        text.glyphs.partition_point(|glyph| (glyph.byte as usize) < shown).min(text.n_glyphs())
    }

    fn byte_at(&self, text: &Text, glyph: usize) -> usize {
        let shown = text.glyphs[glyph].byte as usize;
        let of_bullet =
            || self.value.char_indices().nth(shown / BULLET.len()).map_or(self.value.len(), |found| found.0);
        if self.is_secret { of_bullet() } else { self.value.floor_char_boundary(shown) }
    }

    /// A composition is shown as selected.
    pub fn selected_glyphs(&self, text: &Text) -> Range<usize> {
        self.glyph_at(text, self.selection().start, 0)
            ..self.glyph_at(text, self.selection().end, self.composition.len())
    }

    /// The run and the glyph that the caret is before.
    pub fn caret(&self, text: &Text) -> Option<(usize, usize)> {
        let glyph = self.glyph_at(text, self.cursor, self.composition.len());
        let run = text.runs.iter().rposition(|run| run.glyphs.start <= glyph)?;
        Some((run, glyph.min(text.runs[run].glyphs.end)))
    }

    /// The place in a run that is nearest to `x`.
    fn place_in_run(&self, text: &Text, run: usize, x: f32) -> usize {
        let (next, run) = (text.runs.get(run + 1), &text.runs[run]);
        // The end of a wrapped line is the start of the next, so the caret stops one short of it.
        let end = run.glyphs.end.saturating_sub(next.is_some_and(|next| next.glyphs.start == run.glyphs.end).into());
        let distance = |glyph: &usize| (run.start.x + text.width(run.glyphs.start..*glyph) - x).abs();
        self.byte_at(text, (run.glyphs.start..=end).min_by(|a, b| distance(a).total_cmp(&distance(b))).unwrap_or(end))
    }

    fn step(&self, is_forward: bool, is_by_word: bool) -> usize {
        let (before, after) = self.value.split_at(self.cursor);
        match (is_forward, is_by_word && !self.is_secret) {
            (true, false) => self.cursor + after.graphemes(true).next().map_or(0, str::len),
            (false, false) => self.cursor - before.graphemes(true).next_back().map_or(0, str::len),
            (true, true) => {
                self.cursor + after.unicode_word_indices().next().map_or(after.len(), |(at, word)| at + word.len())
            }
            (false, true) => before.unicode_word_indices().next_back().map_or(0, |(at, _)| at),
        }
    }
}

impl Document {
    pub(crate) fn add_editor(&mut self, id: ElementId, content: &str) {
        let is_secret = self.tree[id].attribute("type").is_some_and(|kind| kind == "password");
        self.store_attribute(id, "#field", Some(Name::default()));
        if self.tree[id].attribute("value").is_none() && !content.is_empty() {
            self.store_attribute(id, "value", Some(content.into()));
        }
        if self.add_text(id, "", &self.tree[id].place.clone()).is_some() {
            self.tree[id].editor = Some(Box::new(Editor { is_secret, ..Editor::default() }));
            self.show_field(id);
        }
    }

    fn field(&self, id: ElementId) -> Option<(&Editor, &Text)> {
        self.tree[id].editor.as_deref().zip(self.tree[*self.tree[id].children.first()?].text.as_deref())
    }

    fn fit_for_field(&self, id: ElementId, text: &str) -> Name {
        let has_lines = self.tree[id].tag == "textarea";
        text.chars()
            .filter(|&character| !character.is_control() || (has_lines && matches!(character, '\n' | '\t')))
            .take(MAX_FIELD_CHARS)
            .collect()
    }

    pub(crate) fn show_field(&mut self, id: ElementId) {
        let [value, placeholder] = ["value", "placeholder"]
            .map(|name| self.fit_for_field(id, self.tree[id].attribute(name).map_or("", Name::as_str)));
        let Some(editor) = &mut self.tree[id].editor else { return };
        if editor.value != value {
            (editor.cursor, editor.anchor, editor.value) = (value.len(), value.len(), value);
        }
        let (before, after) = editor.value.split_at(editor.selection().end);
        let typed = if editor.is_secret {
            BULLET.repeat(editor.value.chars().count())
        } else {
            [before, &editor.composition, after].concat()
        };
        let shows_placeholder = typed.is_empty() && !placeholder.is_empty();
        self.set_state(id, State::PLACEHOLDER_SHOWN, shows_placeholder);
        self.write_text(
            self.tree[id].children[0],
            &format!("{}{ZERO_WIDTH_SPACE}", if shows_placeholder { &placeholder } else { &*typed }),
        );
    }

    fn move_cursor(&mut self, id: ElementId, to: usize, selects: bool) {
        if let Some(editor) = &mut self.tree[id].editor {
            editor.cursor = editor.value.floor_char_boundary(to);
            editor.anchor = if selects { editor.anchor } else { editor.cursor };
        }
        (self.focus.last_edit_s, self.focus.is_caret_lit, self.to_reveal) = (self.shared.now_s.get(), true, Some(id));
        self.tree.needs_paint = true;
    }

    /// Replaces the selection.
    fn insert(&mut self, id: ElementId, text: &str) {
        let Some((editor, _)) = self.field(id).filter(|_| self.tree[id].attribute("readonly").is_none()) else {
            return;
        };
        let (before, after) = (&editor.value[..editor.selection().start], &editor.value[editor.selection().end..]);
        let limit = self.tree[id]
            .number("maxlength")
            .filter(|&limit| limit >= 0.0)
            .map_or(MAX_FIELD_CHARS, |limit| limit as usize);
        let room = limit.saturating_sub(before.chars().count() + after.chars().count());
        let new: String = self.fit_for_field(id, text).chars().take(room).collect();
        let (cursor, value) = (before.len() + new.len(), [before, &new, after].concat());
        self.change(id, Data::Text(value.into()));
        self.move_cursor(id, cursor, false);
    }

    pub(crate) fn type_text(&mut self, text: &str) {
        let Some(id) = self.editing() else { return };
        self.compose("");
        self.dispatch(id, "textinput", &Details::of(text.into()));
        self.insert(id, text);
    }

    pub(crate) fn compose(&mut self, text: &str) {
        let Some(id) = self.editing() else { return };
        let composition = self.fit_for_field(id, text).into();
        self.tree[id].editor.iter_mut().for_each(|editor| editor.composition = String::clone(&composition));
        self.show_field(id);
    }

    /// On the target.
    pub(crate) fn caret_rect(&self) -> Option<Rect> {
        let id = self.editing()?;
        let (editor, text) = self.field(id)?;
        let ((run, glyph), extent) = (editor.caret(text)?, strut(&self.tree[id].style));
        let start = text.runs[run].start + Vec2::new(text.width(text.runs[run].glyphs.start..glyph), -extent.x);
        Some(Rect::new(self.corner(id) - self.tree[id].scroll + start, Vec2::new(1.0, extent.element_sum())))
    }

    pub(super) fn point_in_field(&mut self, id: ElementId, selects: bool, takes_word: bool) {
        let Some((editor, text)) = self.field(id).filter(|(_, text)| !text.runs.is_empty()) else { return };
        let (point, below) = (self.to_local(id, self.pointer.at) + self.tree[id].scroll, strut(&self.tree[id].style).y);
        let run = text.runs.iter().position(|run| point.y < run.start.y + below).unwrap_or(text.runs.len() - 1);
        let place = editor.place_in_run(text, run, point.x);
        let words = editor.value.split_word_bound_indices().map(|(at, word)| at..at + word.len());
        let word = words.take_while(|word| word.start <= place).last().filter(|_| takes_word).unwrap_or(place..place);
        self.move_cursor(id, word.start, selects);
        self.move_cursor(id, word.end, true);
    }

    /// Whether the field took the key. It leaves an arrow that can go no further, for the focus to move on.
    pub(super) fn edit(&mut self, id: ElementId, key: Key, Modifiers { shift, control }: Modifiers) -> bool {
        let Some((editor, text)) = self.field(id) else { return false };
        let (selection, cursor, n_bytes) = (editor.selection(), editor.cursor, editor.value.len());
        let (run, glyph) = editor.caret(text).unwrap_or_default();
        let x = text.runs.get(run).map_or(0.0, |run| run.start.x + text.width(run.glyphs.start..glyph));
        let in_run =
            |run: usize, x: f32| if run < text.runs.len() { editor.place_in_run(text, run, x) } else { cursor };
        let to = match key {
            Key::Left | Key::Right if !selection.is_empty() && !shift => {
                [selection.start, selection.end][usize::from(key == Key::Right)]
            }
            Key::Left | Key::Right => editor.step(key == Key::Right, control),
            Key::Up => in_run(run.wrapping_sub(1), x),
            Key::Down => in_run(run + 1, x),
            Key::Home if !control => in_run(run, -1e5),
            Key::End if !control && run + 1 < text.runs.len() => in_run(run, 1e5),
            Key::Home => 0,
            Key::End => n_bytes,
            _ => return self.edit_content(id, key, control),
        };
        self.move_cursor(id, to, shift);
        to != cursor || shift || (!selection.is_empty() && matches!(key, Key::Left | Key::Right))
    }

    fn edit_content(&mut self, id: ElementId, key: Key, is_by_word: bool) -> bool {
        let Some((editor, _)) = self.field(id) else { return false };
        let selection = editor.selection();
        match key {
            Key::SelectAll => {
                self.move_cursor(id, 0, false);
                self.move_cursor(id, usize::MAX, true);
            }
            Key::Copy | Key::Cut if !selection.is_empty() && !editor.is_secret => {
                self.shared.clipboard.replace(editor.value[selection].into());
                if key == Key::Cut {
                    self.insert(id, "");
                }
            }
            Key::Paste => self.insert(id, &self.shared.clipboard.clone().into_inner()),
            Key::Backspace | Key::Delete => {
                if selection.is_empty() {
                    self.move_cursor(id, editor.step(key == Key::Delete, is_by_word), true);
                }
                self.insert(id, "");
            }
            Key::Confirm if self.tree[id].tag == "textarea" => self.insert(id, "\n"),
            Key::Confirm => self.submit(id),
            _ => return key == Key::Space,
        }
        true
    }
}

//! What the owner of the window asks of the documents.

use sente_kernel::Aabb;

use super::input::modifiers;
use crate::api::Cursor;
use crate::host::Host;

impl Host {
    /// The game's cursor, or that of what is hovered in a document.
    pub fn shown_cursor(&mut self) -> Cursor {
        let own = self.window().cursor;
        self.link().cursor.filter(|_| own != Cursor::Hidden).unwrap_or(own)
    }

    /// In pixels of the window, while a text field has the focus.
    pub fn text_caret(&mut self) -> Option<Aabb> {
        let caret = self.has_ui().then(|| self.ui().caret()).flatten()?;
        let corner = self.ui_area().corner.as_vec2();
        Some(Aabb::spanning(corner + caret.min, corner + caret.max))
    }

    /// What an input method has so far.
    pub fn compose_text(&mut self, text: &str) {
        if self.has_ui() {
            self.ui().compose(text);
        }
    }

    /// Whether a letter now would be a shortcut in a text field.
    pub fn is_shortcut_held(&mut self) -> bool {
        self.has_ui() && self.ui().is_editing() && modifiers(self.world.core.input.held()).control
    }

    /// The text that fields copy to and paste from.
    pub fn with_clipboard(&mut self, work: impl FnOnce(&mut String)) {
        if self.has_ui() {
            work(&mut self.ui().clipboard());
        }
    }
}

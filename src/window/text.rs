//! What a document's text field needs from the system: an input method, and the clipboard.

use sente_kernel::Aabb;
use sente_kernel::input::Event;
use winit::dpi::{PhysicalPosition, PhysicalSize};
use winit::event::{Ime, KeyEvent, WindowEvent};
use winit::keyboard::KeyCode;

use super::Running;

#[derive(Default)]
pub(super) struct TextLink {
    caret: Option<Aabb>,
    /// Opened on first use. On X11 it must stay open for others to paste what was copied.
    clipboard: Option<arboard::Clipboard>,
    /// What the documents' own clipboard held when the two were last the same.
    copied: String,
}

impl TextLink {
    /// None where the system has none to give, and then the game still has its own.
    fn clipboard(&mut self) -> Option<&mut arboard::Clipboard> {
        self.clipboard = self.clipboard.take().or_else(|| arboard::Clipboard::new().ok());
        self.clipboard.as_mut()
    }
}

impl Running {
    pub(super) fn hear_text(&mut self, event: &WindowEvent) {
        match event {
            WindowEvent::Ime(Ime::Preedit(text, _)) => self.engine.host.compose_text(text),
            WindowEvent::Ime(Ime::Commit(text)) => text.chars().for_each(|typed| self.engine.feed(Event::Text(typed))),
            WindowEvent::KeyboardInput { event: KeyEvent { physical_key, state, .. }, .. }
                if *physical_key == KeyCode::KeyV && state.is_pressed() && self.engine.host.is_shortcut_held() =>
            {
                if let Some(text) = self.text.clipboard().and_then(|clipboard| clipboard.get_text().ok()) {
                    self.engine.host.with_clipboard(|own| own.clone_from(&text));
                    self.text.copied = text;
                }
            }
            _ => {}
        }
    }

    /// After each frame.
    pub(super) fn serve_text(&mut self) {
        let caret = self.engine.host.text_caret();
        let before = std::mem::replace(&mut self.text.caret, caret);
        if caret.is_some() != before.is_some() {
            self.window.set_ime_allowed(caret.is_some());
        }
        if let Some(Aabb { min, max }) = caret.filter(|_| caret != before) {
            self.window.set_ime_cursor_area(PhysicalPosition::new(min.x, min.y), PhysicalSize::new(1.0, max.y - min.y));
        }
        self.engine.host.with_clipboard(|own| {
            if *own != self.text.copied {
                self.text.copied.clone_from(own);
                _ = self.text.clipboard().map(|clipboard| clipboard.set_text(&*own));
            }
        });
    }
}

//! Input for documents. They hear it before the frame's ticks, and input contexts keep what they use from the game.

use sente_kernel::Vec2;
use sente_kernel::input::{Claim, ContextId, Happening, Key, Keys, Reader, Reading, TouchPhase};
use sente_profiling::zone;
use sente_ui::{Key as Meaning, Modifiers};

use super::Interface;
use crate::api::{Cursor, WindowRequest};
use crate::bridge::Result;
use crate::host::{Api, Host, Moment};

/// Open while a document has the keys. A game may bind actions of its own in it.
const CONTEXT: &str = "ui";
/// Open from a press on a document until its release.
const POINTER_CONTEXT: &str = "ui.pointer";
/// An action of a context that is never open. It reads any key as another context hears it.
const ANY_KEY: &str = "ui.any";
const PRIORITY: f64 = 1.0;

const MEANINGS: [(Meaning, &[&str]); 14] = [
    (Meaning::Up, &["ArrowUp", "gamepad.dpup", "gamepad.lefty-"]),
    (Meaning::Right, &["ArrowRight", "gamepad.dpright", "gamepad.leftx+"]),
    (Meaning::Down, &["ArrowDown", "gamepad.dpdown", "gamepad.lefty+"]),
    (Meaning::Left, &["ArrowLeft", "gamepad.dpleft", "gamepad.leftx-"]),
    (Meaning::Confirm, &["enter", "gamepad.a"]),
    (Meaning::Cancel, &["escape", "gamepad.b"]),
    (Meaning::PageUp, &["pageup", "gamepad.righty-"]),
    (Meaning::PageDown, &["pagedown", "gamepad.righty+"]),
    (Meaning::Space, &["space"]),
    (Meaning::Tab, &["tab"]),
    (Meaning::Home, &["home"]),
    (Meaning::End, &["end"]),
    (Meaning::Backspace, &["backspace"]),
    (Meaning::Delete, &["delete"]),
];
const SHORTCUTS: [(Meaning, &str); 4] =
    [(Meaning::SelectAll, "KeyA"), (Meaning::Copy, "KeyC"), (Meaning::Cut, "KeyX"), (Meaning::Paste, "KeyV")];

#[derive(Default)]
pub(super) struct Link {
    /// Whether script has getters to call each frame.
    pub polls: bool,
    pub is_delivering: bool,
    keys: Option<(ContextId, Claim)>,
    pointer: Option<ContextId>,
    pub cursor: Option<Cursor>,
    mouse_px: Option<Vec2>,
    finger: Option<u64>,
    /// As of the happening being heard. A quick shortcut is over before its frame.
    held: Keys,
    /// How many of this frame's happenings, and how many bytes of its text, have been seen.
    n_seen: (usize, usize),
}

pub(super) fn install(api: &mut Api) {
    api.at(Moment::FrameStart, |host| {
        host.link().n_seen = (0, 0);
        host.feed_ui()
    });
    // Virtual input also comes between ticks, and repeats do.
    api.at(Moment::BeforeUpdate, |host| host.feed_ui().and_then(|()| host.repeat_keys()));
}

fn keys_named(names: &[&str]) -> Keys {
    names.iter().map(|name| Keys::named(name)).collect()
}

pub(super) fn modifiers(held: Keys) -> Modifiers {
    let is_held = |names: &[&str]| held.intersects(keys_named(names));
    // Some keyboards type with Ctrl and Alt together.
    Modifiers { shift: is_held(&["shift"]), control: is_held(&["ctrl", "meta"]) && !is_held(&["alt"]) }
}

impl Host {
    pub(super) fn link(&mut self) -> &mut Link {
        &mut self.state::<Interface>().input
    }

    /// Whether a press now is for a document, and not for the nodes behind it.
    pub(crate) fn ui_has_pointer(&mut self) -> bool {
        self.has_ui() && (self.link().pointer.is_some() || self.ui().is_modal() || self.ui().wants_pointer())
    }

    /// Makes the input context and the cursor agree with the documents.
    pub(super) fn follow_ui(&mut self) {
        let ui = self.ui();
        let claim = match ui.key_holder() {
            None => None,
            Some(_) if ui.is_modal() => Some(Claim::Everything),
            Some(_) => Some(if ui.is_editing() { Claim::Keyboard } else { Claim::Actions }),
        };
        let cursor = ui.cursor().and_then(|name| match name.as_str() {
            "pointer" | "hand" => Some(Cursor::Hand),
            "text" => Some(Cursor::Text),
            "cross" | "crosshair" => Some(Cursor::Crosshair),
            "wait" => Some(Cursor::Wait),
            _ => None,
        });
        if claim != self.link().keys.map(|open| open.1) {
            let (before, input) = (self.link().keys, &mut self.world.core.input);
            input.bind("ui.keys", MEANINGS.iter().map(|meaning| keys_named(meaning.1)).collect(), CONTEXT);
            input.bind(ANY_KEY, Keys::ALL, ANY_KEY);
            before.into_iter().for_each(|(id, _)| input.close_context(id));
            self.link().keys = claim.map(|claim| (input.open_context(CONTEXT, PRIORITY, claim), claim));
        }
        if std::mem::replace(&mut self.link().cursor, cursor) != cursor && !self.launch.is_headless {
            let shown = self.shown_cursor();
            self.window().requests.push(WindowRequest::Cursor(shown));
        }
    }

    fn feed_ui(&mut self) -> Result<()> {
        let input = &self.world.core.input;
        let n_all = (input.happenings().len(), input.changes(Reader::Frame).text.len());
        let (n_happenings, n_text_bytes) = std::mem::replace(&mut self.link().n_seen, n_all);
        if !self.has_ui() {
            return Ok(());
        }
        let _zone = zone!("ui");
        let mouse_px = self.world.core.input.mouse_px().filter(|_| !self.window().is_mouse_locked);
        if std::mem::replace(&mut self.link().mouse_px, mouse_px) != mouse_px {
            self.point_at(mouse_px);
        }
        if n_text_bytes < n_all.1 && self.world.core.input.context_names().next() == Some(CONTEXT) {
            let text = self.world.core.input.changes(Reader::Frame).text[n_text_bytes..].to_owned();
            self.ui().type_text(&text);
        }
        for index in n_happenings..n_all.0 {
            self.hear(self.world.core.input.happenings()[index]);
            self.deliver_notices()?;
        }
        self.deliver_notices()
    }

    fn point_at(&mut self, screen_px: Option<Vec2>) {
        let ui = self.ui();
        ui.move_pointer(screen_px.map(|at| at * ui.viewport().pixel_ratio));
    }

    fn hear(&mut self, happening: Happening) {
        if let Happening::Key { key, is_down } = happening {
            let held = &mut self.link().held;
            *held = if is_down { *held | key.into() } else { *held - key.into() };
        }
        match happening {
            Happening::Key { key, is_down } => {
                match [Key::MOUSE_LEFT, Key::MOUSE_RIGHT, Key::MOUSE_MIDDLE].iter().position(|&button| button == key) {
                    Some(button) => self.pointer_button(button as u8, is_down),
                    None if is_down && self.reading(key).was_pressed => self.key_down(key, false),
                    None if !is_down && self.reading(key).was_released => self.ui().key_up(key.name()),
                    None => {}
                }
            }
            Happening::Wheel(lines) => _ = self.ui().wheel(-lines),
            Happening::Touch(finger, phase) if self.link().finger.is_none_or(|held| held == finger.id) => {
                self.point_at(Some(finger.pos_px));
                self.link().finger = matches!(phase, TouchPhase::Start | TouchPhase::Move).then_some(finger.id);
                match phase {
                    TouchPhase::Start => self.ui().pointer_button(0, true),
                    TouchPhase::Move => {}
                    TouchPhase::End => {
                        self.ui().pointer_button(0, false);
                        self.point_at(None);
                        // The mouse, if there is one, takes the pointer back.
                        self.link().mouse_px = None;
                    }
                }
            }
            _ => {}
        }
    }

    fn pointer_button(&mut self, button: u8, is_down: bool) {
        if is_down && self.link().pointer.is_none() && self.ui().wants_pointer() {
            let input = &mut self.world.core.input;
            input.bind(POINTER_CONTEXT, Keys::MOUSE, POINTER_CONTEXT);
            self.link().pointer = Some(input.open_context(POINTER_CONTEXT, PRIORITY, Claim::Actions));
        }
        // Losing the focus releases what was held, and that is no click.
        if self.world.core.input.is_focused() {
            self.ui().pointer_button(button, is_down)
        } else {
            self.ui().cancel_pointer()
        }
        if !is_down
            && !self.world.core.input.held().intersects(Keys::MOUSE)
            && let Some(id) = self.link().pointer.take()
        {
            self.world.core.input.close_context(id);
        }
    }

    /// As the documents' context hears it.
    fn reading(&mut self, key: Key) -> Reading {
        let context = self.link().keys;
        context
            .and_then(|(id, _)| self.world.core.input.read_name(Reader::Frame, ANY_KEY, key.into(), Some(id)))
            .unwrap_or_default()
    }

    fn key_down(&mut self, key: Key, is_repeat: bool) {
        let modifiers = modifiers(self.link().held);
        let shortcut =
            SHORTCUTS.iter().find(|shortcut| modifiers.control && shortcut.1 == key.code()).map(|shortcut| shortcut.0);
        let plain = || MEANINGS.iter().find(|meaning| keys_named(meaning.1).contains(key)).map(|meaning| meaning.0);
        let meaning = shortcut.or_else(plain).unwrap_or(Meaning::Other);
        if !is_repeat || !matches!(meaning, Meaning::Confirm | Meaning::Space | Meaning::Cancel | Meaning::Other) {
            // An earlier key of this frame may have moved things.
            self.with_ui(|ui, files| {
                ui.key_holder().and_then(|id| ui.document(id)).into_iter().for_each(|document| document.refresh(files));
                ui.key_down(meaning, key.name(), modifiers);
            });
        }
    }

    fn repeat_keys(&mut self) -> Result<()> {
        if self.link().keys.is_none() {
            return Ok(());
        }
        for key in (self.world.core.input.held() - Keys::MOUSE).iter() {
            let reading = self.reading(key);
            if reading.was_repeated && !reading.was_pressed {
                self.key_down(key, true);
            }
        }
        self.deliver_notices()
    }
}

//! What documents tell the game, handed to script one at a time.

use sente_kernel::error;
use sente_ui::{Details, DocumentId, Notice};

use super::Interface;
use super::data::to_value;
use crate::bridge::{Result, Value, atom};
use crate::host::Host;

/// Handlers that keep causing each other's events are stopped after this many.
const MAX_NOTICES: usize = 100_000;

fn details_value(Details { value, mouse, button }: &Details) -> Result {
    let button = Value::string(["left", "right", "middle"][usize::from(*button)])?;
    Value::object([
        (atom!("value"), to_value(value)?),
        (atom!("x"), mouse.x.into()),
        (atom!("y"), mouse.y.into()),
        (atom!("button"), button),
    ])
}

impl Host {
    /// 0 for one that a handler has unloaded since.
    fn handle_of(&mut self, id: DocumentId) -> Value {
        f64::from(self.open_ui().documents.iter().find(|open| *open.1 == id).map_or(0, |open| *open.0)).into()
    }

    /// What a handler causes waits until that has returned.
    pub(super) fn deliver_notices(&mut self) -> Result<()> {
        if std::mem::replace(&mut self.state::<Interface>().input.is_delivering, true) {
            return Ok(());
        }
        let result = self.deliver_each_notice();
        self.state::<Interface>().input.is_delivering = false;
        self.follow_ui();
        result
    }

    fn deliver_each_notice(&mut self) -> Result<()> {
        for _ in 0..MAX_NOTICES {
            let Some(notice) = self.ui().next_notice() else { return Ok(()) };
            self.deliver_notice(notice)?;
        }
        while self.ui().next_notice().is_some() {}
        Err(error!(Limit, "UI handlers caused over {MAX_NOTICES} events in a row, and the rest were dropped").into())
    }

    fn deliver_notice(&mut self, notice: Notice) -> Result {
        let text = Value::string;
        match notice {
            Notice::Event { document, listener, event, target, key, details } => {
                let args = [
                    self.handle_of(document),
                    text(&listener)?,
                    text(event)?,
                    text(&key)?,
                    text(&target)?,
                    details_value(&details)?,
                ];
                self.call_internal(atom!("announceUiEvent"), &args)
            }
            Notice::Command { document, event, text: command, details } => {
                let args = [self.handle_of(document), text(&command)?, text(event)?, details_value(&details)?];
                self.call_internal(atom!("announceUiCommand"), &args)
            }
            Notice::Call { model, function, arguments } => self.call_internal(
                atom!("callUiModel"),
                &[text(&model)?, text(&function)?, Value::array(arguments.iter().map(to_value))?],
            ),
            Notice::Assigned { model, path, value } => self.call_internal(
                atom!("assignUiModel"),
                &[text(&model)?, Value::array(path.iter().map(to_value))?, to_value(&value)?],
            ),
        }
    }
}

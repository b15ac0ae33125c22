//! Reading a JSON file as one of the formats, for native code and for the built-in scripts.

use sente_assets::Document;

use crate::bridge::{Call, Result, Value, atom};
use crate::host::{Api, Host, text};

pub(super) fn install(api: &mut Api) -> Result<()> {
    api.internal(&[("readFormat", read), ("placeIn", place_in)])
}

impl Host {
    /// Checks a file against a format's schema, and logs its warnings.
    pub(crate) fn read_format(&mut self, format: &str, path: &str) -> sente_kernel::Result<Document> {
        let read = self.world.assets.files.read_format(format, path);
        read.map(|document| self.with_warnings_logged(document))
    }

    fn with_warnings_logged(&mut self, mut document: Document) -> Document {
        document.warnings.drain(..).for_each(|warning| self.warn(warning));
        document
    }
}

/// The format, the path, and whether a file in the data folder hides the game's.
fn read(host: &mut Host, call: &Call) -> Result {
    let (format, path) = (text(&call[0], "the format")?, text(&call[1], "the path")?);
    let document = match call[2].is_truthy().then(|| host.launch.data.holding(&path)).flatten() {
        Some((files, plain)) => host.with_warnings_logged(files.read_format(&format, &plain)?),
        None => host.read_format(&format, &path)?,
    };
    host.value_from(&document.json)
}

/// The line and column of a JSON pointer, or 0 if the file cannot be read now.
fn place_in(host: &mut Host, call: &Call) -> Result {
    let (path, pointer) = (text(&call[0], "the path")?, text(&call[1], "the pointer")?);
    let document = Document::read(&host.world.assets.files.fork(), &path).ok();
    let place = document.and_then(|document| document.fault(&pointer, "").place.clone());
    let (line, column) = place.map_or((0, 0), |place| (place.line, place.column));
    Value::object([(atom!("line"), line.into()), (atom!("column"), column.into())])
}

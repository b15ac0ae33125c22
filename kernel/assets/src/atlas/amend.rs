//! What an author adds to frames by name: pivots, sockets, durations and tags. With `from`, these lie in a file of
//! their own, so that exporting again loses none of them.

use rustc_hash::FxHashMap;
use sente_kernel::Result;
use sente_kernel::nodes::Socket;
use serde_json::Value as Json;

use super::json::{direction, entries, n_passes, point};
use super::{NamedFrame, Reader};
use crate::Document;

impl NamedFrame {
    pub(super) fn amend(&mut self, json: &Json) {
        self.frame.pivot = point(&json["pivot"]).or(point(&json["anchor"])).or(self.frame.pivot);
        self.duration_ms = json["duration"].as_f64().filter(|&ms| ms > 0.0).or(self.duration_ms);
        for (name, socket) in json["sockets"].as_object().into_iter().flatten() {
            self.sockets.retain(|old| *old.name != **name);
            let angle = socket["angle"].as_f64().map(|angle| angle as f32);
            self.sockets.extend(point(socket).map(|pos| Socket { name: name.as_str().into(), pos, angle }));
        }
    }
}

impl Reader<'_> {
    pub(super) fn amend(&mut self, document: &Document) -> Result<()> {
        let (json, atlas) = (&document.json, &mut self.atlas);
        let by_name: FxHashMap<_, _> = atlas.frames.iter().map(|named| named.name.clone()).zip(0_u32..).collect();
        let index_of = |pointer: &str, name: &Json| {
            let by_number = name.as_u64().filter(|&index| index < by_name.len() as u64).map(|index| index as u32);
            let found = name.as_str().and_then(|name| by_name.get(name).copied()).or(by_number);
            found.ok_or_else(|| document.fault(pointer, format!("there is no frame {name}")))
        };

        if json["from"].is_string() {
            atlas.frames.iter_mut().for_each(|named| named.amend(&json["frames"]["*"]));
            for (pointer, name, more) in entries("/frames", &json["frames"]).filter(|(_, name, _)| name != "*") {
                atlas.frames[index_of(&pointer, &name.into())? as usize].amend(more);
            }
        }
        for (pointer, name, tag) in entries("/animations", &json["animations"]).chain(entries("/tags", &json["tags"])) {
            let (at, list) = if tag.is_array() { (pointer, tag) } else { (pointer + "/frames", &tag["frames"]) };
            let frames = entries(&at, list).map(|(pointer, _, name)| index_of(&pointer, name));
            let added = atlas.add_tag(&name, frames.collect::<Result<_>>()?, direction(tag), n_passes(tag));
            added.map_err(|error| document.placed(&at, error))?.frame_ms = tag["fps"].as_f64().map(|fps| 1000.0 / fps);
        }
        Ok(())
    }
}

//! `.tmx`, `.tsx` and `.tx`.

use std::rc::Rc;

use quick_xml::events::{BytesStart, Event};
use sente_kernel::{Error, Result, error};

use super::element::{Element, MAX_ATTRIBUTES, MAX_NESTING, Reader, Source};

fn malformed(cause: impl std::fmt::Display) -> Error {
    error!(BadAsset, "this is not well-formed XML: {:.200}", cause.to_string())
}

pub fn read(reader: &mut Reader, source: &Rc<Source>) -> Result<Element> {
    let mut offset = 0;
    read_root(reader, source, &mut offset).map_err(|error| source.place(offset, error))
}

/// `offset` follows the start of the tag or text being read.
fn read_root(reader: &mut Reader, source: &Rc<Source>, offset: &mut usize) -> Result<Element> {
    let mut xml = quick_xml::Reader::from_str(&source.text);
    xml.expand_empty_elements(true);
    let (mut open, mut read_to) = (Vec::<Element>::new(), 0);
    loop {
        *offset = read_to;
        let event = xml.read_event().map_err(malformed)?;
        // After text, the reader has already taken the `<` that ends it.
        read_to = if let Event::Text(text) = &event { read_to + text.len() } else { xml.buffer_position() };
        match (event, open.last_mut()) {
            (Event::Start(start), Some(parent))
                if matches!((&*parent.name, start.name().0), ("data" | "chunk", b"tile")) =>
            {
                let gid = start.try_get_attribute("gid").map_err(malformed)?;
                parent.gids.push(gid.map_or(Ok(0), |gid| super::cells::parse_gid(&gid.value))?);
                xml.read_to_end(start.name()).map_err(malformed)?;
                read_to = xml.buffer_position();
            }
            (Event::Start(start), _) => {
                if open.len() == MAX_NESTING {
                    return Err(error!(Limit, "elements nest deeper than {MAX_NESTING}"));
                }
                let mut element = reader.element(&String::from_utf8_lossy(start.name().0), source, *offset)?;
                element.attributes = attributes(&start)?;
                open.push(element);
            }
            (Event::End(_), Some(_)) => match (open.pop().expect("one is open"), open.last_mut()) {
                (closed, Some(parent)) => parent.children.push(closed),
                (root, None) => return Ok(root),
            },
            (Event::Text(text), Some(parent)) if parent.children.is_empty() => {
                parent.text.push_str(&text.unescape().map_err(malformed)?);
            }
            (Event::CData(text), Some(parent)) => parent.text.push_str(&String::from_utf8_lossy(&text)),
            (Event::Eof, Some(_)) => return Err(error!(BadAsset, "the file is cut short")),
            (Event::Eof, None) => return Err(error!(BadAsset, "this is not a file of Tiled's or LDtk's")),
            _ => {}
        }
    }
}

fn attributes(start: &BytesStart) -> Result<Vec<(String, String)>> {
    let read = |(index, attribute): (usize, Result<quick_xml::events::attributes::Attribute, _>)| {
        if index == MAX_ATTRIBUTES {
            return Err(error!(Limit, "an element has at most {MAX_ATTRIBUTES} attributes"));
        }
        let attribute = attribute.map_err(malformed)?;
        Ok((String::from_utf8_lossy(attribute.key.0).into(), attribute.unescape_value().map_err(malformed)?.into()))
    };
    start.attributes().enumerate().map(read).collect()
}

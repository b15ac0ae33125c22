//! Where each property other than a move goes in a node. A repeated property adds to the first.

use super::values;
use crate::error::error;
use crate::property::{raw_values, unescape};
use crate::{Node, Notes, Property, Result, Setup};

pub(super) fn apply(name: &str, values: &str, node: &mut Node, size: u8) -> Result<()> {
    match name {
        "FF" | "CA" | "GM" => {}
        "SZ" if values::empty_board(values)?.size() == size => {}
        "SZ" => return Err(error!(BadSize, "SZ{values} contradicts the game's {size}×{size} board")),
        "AB" | "AW" | "AE" => {
            let points = values::points(values, size)?;
            if !points.is_empty() {
                let Setup { black, white, empty, .. } = &mut **node.setup.get_or_insert_default();
                // The last word on a point holds.
                for (set, its_name) in [(black, "AB"), (white, "AW"), (empty, "AE")] {
                    *set = if name == its_name { *set | points } else { *set - points };
                }
            }
        }
        "PL" => node.setup.get_or_insert_default().to_play = Some(values::color(values)?),
        _ => annotate(name, values, node.notes_mut(), size)?,
    }
    Ok(())
}

fn annotate(name: &str, values: &str, notes: &mut Notes, size: u8) -> Result<()> {
    let markup = &mut notes.markup;
    match name {
        "TR" => markup.triangles |= values::points(values, size)?,
        "SQ" => markup.squares |= values::points(values, size)?,
        "CR" => markup.circles |= values::points(values, size)?,
        "MA" | "M" => markup.crosses |= values::points(values, size)?,
        "LB" => values::labels(values, size).try_for_each(|label| label.map(|label| markup.labels.push(label)))?,
        "L" => values::letters(values, size).try_for_each(|label| label.map(|label| markup.labels.push(label)))?,
        "C" => {
            for text in raw_values(values).map(unescape) {
                match notes.comment.is_empty() {
                    true => notes.comment = text,
                    false => notes.comment.extend(["\n", &text]),
                }
            }
        }
        "KM" => notes.put(name, &values::komi(values)?.map(|komi| komi.to_string()).unwrap_or_default()),
        _ => match notes.properties.iter_mut().find(|held| held.name() == name) {
            Some(held) => held.source.push_str(values),
            None => notes.properties.push(Property { source: [name, values].concat(), name_len: name.len() }),
        },
    }
    Ok(())
}

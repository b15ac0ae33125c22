//! The forms of `data`, read as rows of ids.

use rustc_hash::FxHashMap;

use sente_kernel::limits::MAX_MAP_CELLS;
use sente_kernel::tiles::{Cell, MAX_TILE_KINDS};
use sente_kernel::{IVec2, error};

use crate::bridge::{Element, Result, Value};
use crate::host::{Host, describe, number};

/// Rows may differ in length.
#[derive(Default)]
pub struct Grid {
    cells: Vec<Cell>,
    row_ends: Vec<usize>,
    pub size: IVec2,
    pub max_id: u32,
}

#[inline]
fn id_from(number: f64) -> Option<u32> {
    let id = number as u32;
    (number <= 0.0 || (f64::from(id) == number && id < MAX_TILE_KINDS)).then_some(id)
}

/// Nothing, 0 and negative numbers are empty.
#[inline]
pub fn tile_id(value: &Value) -> Result<u32> {
    match value.as_f64().and_then(id_from) {
        Some(id) => Ok(id),
        None if value.is_nullish() => Ok(0),
        None => id_from(number(value, "a tile id")?).ok_or_else(|| {
            error!(BadNumber, "a tile id must be a whole number below {MAX_TILE_KINDS}, not {}", describe(value)).into()
        }),
    }
}

fn read_legend(host: &mut Host, legend: &Value) -> Result<FxHashMap<char, u32>> {
    let mut ids = FxHashMap::default();
    host.for_entries(legend, |_, key, id| {
        let letter = key.as_text().and_then(|key| key.parse().ok());
        let letter =
            letter.ok_or_else(|| error!(BadArgument, "a legend's key is one character, not {}", describe(key)))?;
        ids.insert(letter, tile_id(&id)?);
        Ok(())
    })?;
    Ok(ids)
}

impl Grid {
    /// `flat_size` is `mapW` and `mapH`. `n_cells_left` is what the map's other layers have left of the limit.
    pub fn read(
        host: &mut Host,
        data: &Value,
        legend: &Value,
        flat_size: [Option<u32>; 2],
        n_cells_left: u64,
    ) -> Result<Self> {
        let (mut grid, legend) = (Self::default(), read_legend(host, legend)?);
        let check = |n_cells: usize| match n_cells as u64 <= n_cells_left {
            true => Ok(()),
            false => Err(error!(Limit, "a map has at most {MAX_MAP_CELLS} cells, over all its layers")),
        };
        let n_items = if data.is_nullish() || data.is_string() { 0 } else { host.len_of(data)? };
        let first = if n_items > 0 { host.get_by(data, 0.into())? } else { Value::NULL };
        if let Some(text) = data.as_text() {
            check(text.len())?;
            text.trim_matches(['\r', '\n']).lines().for_each(|line| grid.add_text(line, &legend));
        } else if first.is_object() || first.is_string() {
            for index in 0..n_items {
                let row = host.get_by(data, index.into())?;
                let text = row.as_text();
                let len = text.as_ref().map_or_else(|| host.len_of(&row), |text| Ok(text.len()))?;
                check(if index == 0 { len * n_items } else { grid.cells.len() + len })?;
                match text {
                    Some(text) => grid.add_text(&text, &legend),
                    None => grid.add_numbers(host, &row, len).map(|()| grid.row_ends.push(grid.cells.len()))?,
                }
            }
        } else if n_items > 0 {
            check(n_items)?;
            let width = match flat_size.map(|side| side.filter(|&side| side > 0).map(|side| side as usize)) {
                [Some(width), Some(height)] if n_items > width * height => {
                    return Err(error!(BadArgument, "data has {n_items} ids, more than {width}×{height}").into());
                }
                [Some(width), _] => width,
                [_, Some(height)] => n_items.div_ceil(height),
                _ => return Err(error!(BadArgument, "flat data needs mapW, the number of cells in a row").into()),
            };
            grid.add_numbers(host, data, n_items)?;
            grid.row_ends.extend((1..=n_items.div_ceil(width)).map(|row| n_items.min(row * width)));
        }
        let found = [grid.rows().map(<[_]>::len).max().unwrap_or(0), grid.row_ends.len()];
        grid.size =
            IVec2::from([0, 1].map(|axis| found[axis].max(flat_size[axis].unwrap_or(0) as usize).min(1 << 30) as i32));
        grid.max_id = grid.cells.iter().map(|cell| cell.0).max().unwrap_or(0);
        Ok(grid)
    }

    pub fn rows(&self) -> impl Iterator<Item = &[Cell]> {
        self.row_ends.iter().scan(0, |start, &end| Some(&self.cells[std::mem::replace(start, end)..end]))
    }

    fn add_text(&mut self, row: &str, legend: &FxHashMap<char, u32>) {
        let id = |letter: char| letter.to_digit(10).or_else(|| legend.get(&letter).copied()).unwrap_or(0);
        self.cells.extend(row.chars().map(|letter| Cell(id(letter))));
        self.row_ends.push(self.cells.len());
    }

    fn add_numbers(&mut self, host: &mut Host, list: &Value, len: usize) -> Result<()> {
        let end = self.cells.len() + len;
        let copies = [Self::copy::<u8>, Self::copy::<u16>, Self::copy::<i16>, Self::copy::<u32>, Self::copy::<i32>];
        copies.iter().find_map(|copy| copy(self, list, len));
        // Whatever a typed array's copy stopped at, or has no fast form, takes the general way and its errors.
        for index in len - (end - self.cells.len())..len {
            self.cells.push(Cell(tile_id(&host.get_by(list, index.into())?)?));
        }
        Ok(())
    }

    fn copy<T: Element + Into<f64>>(&mut self, list: &Value, len: usize) -> Option<()> {
        list.read_elements(|ids: &[T]| {
            self.cells.extend(ids.iter().take(len).map_while(|&id| id_from(id.into())).map(Cell))
        })
    }
}

//! Reads the cells of a `$.grid` as bits.

use sente_action::terrain::{BitGrid, Floors};
use sente_kernel::{IVec2, error};

use crate::bridge::{Element, Result, Value, atom};
use crate::host::{Host, describe, number};

const MAX_LISTED_VALUES: usize = 4096;

/// Which cells an option names: those with one of some values, or those that a function takes.
enum Test {
    Truthy,
    Values(Vec<Value>),
    Function(Value),
}

pub(super) struct Cells {
    pub size: IVec2,
    data: Value,
}

pub(super) fn whole(value: &Value, what: &str) -> Result<i32> {
    Ok(number(value, what)?.floor().clamp(-1e9, 1e9) as i32)
}

/// None unless `data` is a typed array of `T`. Without `values`, all but 0 match.
fn match_elements<T: Element + Into<f64>>(cells: &Cells, values: Option<&[f64]>) -> Option<BitGrid> {
    let size = cells.size;
    cells.data.read_elements(|data: &[T]| {
        let at = |index: usize| data.get(index).map_or(0.0, |&value| value.into());
        match values {
            None => BitGrid::from_fn(size, |index| at(index) != 0.0),
            Some(&[value]) => BitGrid::from_fn(size, |index| at(index) == value),
            Some(values) => BitGrid::from_fn(size, |index| values.contains(&at(index))),
        }
    })
}

impl Cells {
    pub fn of(host: &mut Host, grid: &Value) -> Result<Self> {
        let data = host.get(grid, atom!("data"))?;
        if !data.is_object() {
            return Err(error!(BadArgument, "expected a grid from $.grid.make, not {}", describe(grid)).into());
        }
        let (n_columns, n_rows) = (host.get(grid, atom!("cols"))?, host.get(grid, atom!("rows"))?);
        let size = BitGrid::check_size(number(&n_columns, "cols")?, number(&n_rows, "rows")?)?;
        match host.len_of(&data)? {
            len if len == size.element_product() as usize => Ok(Self { size, data }),
            len => Err(error!(BadArgument, "a grid of {}×{} cannot have {len} cells", size.x, size.y).into()),
        }
    }

    /// Open where the test holds.
    fn matching(&self, host: &mut Host, test: &Test) -> Result<BitGrid> {
        let numbers: Option<Vec<f64>> = match test {
            Test::Values(values) if values.is_empty() => return Ok(BitGrid::blocked(self.size)),
            Test::Values(values) => Some(values.iter().filter_map(Value::as_f64).collect()),
            _ => None,
        };
        let readers = [match_elements::<u8>, match_elements::<u16>, match_elements::<i32>, match_elements::<f32>];
        if !matches!(test, Test::Function(_))
            && let Some(bits) = readers.iter().find_map(|read| read(self, numbers.as_deref()))
        {
            return Ok(bits);
        }
        let n_columns = self.size.x as usize;
        let holds = |index: usize| {
            let value = host.get_by(&self.data, index.into())?;
            Ok(match test {
                Test::Truthy => value.is_truthy(),
                Test::Values(values) => values.iter().any(|listed| listed.is_same(&value)),
                Test::Function(test) => {
                    let args = [value, (index % n_columns).into(), (index / n_columns).into()];
                    host.call(test, &Value::UNDEFINED, &args)?.is_truthy()
                }
            })
        };
        let flags = (0..self.size.element_product() as usize).map(holds).collect::<Result<Vec<_>>>()?;
        Ok(BitGrid::from_fn(self.size, |index| flags[index]))
    }

    /// Without the option, no cell matches.
    pub fn named_by(&self, host: &mut Host, option: &Value) -> Result<BitGrid> {
        let test = match option {
            _ if option.is_undefined() => Test::Values(Vec::new()),
            _ if option.is_function() => Test::Function(option.clone()),
            _ if !option.is_object() => Test::Values(vec![option.clone()]),
            _ if host.len_of(option)? <= MAX_LISTED_VALUES => Test::Values(host.items(option)?),
            _ => return Err(error!(Limit, "a list of cell values holds at most {MAX_LISTED_VALUES}").into()),
        };
        self.matching(host, &test)
    }

    /// By the options `solid`, `oneWay` and `hazard`. By default every other cell that is truthy is solid.
    pub fn floors(&self, host: &mut Host, options: &Value) -> Result<Floors> {
        let [solid, one_way, hazard] =
            [atom!("solid"), atom!("oneWay"), atom!("hazard")].map(|key| host.get(options, key));
        let (solid, mut support, hazard) = (solid?, self.named_by(host, &one_way?)?, self.named_by(host, &hazard?)?);
        let mut walls =
            if solid.is_undefined() { self.matching(host, &Test::Truthy)? } else { self.named_by(host, &solid)? };
        let without = |cells: u64, others: u64| cells & !others;
        walls.merge(&support, without);
        if solid.is_undefined() {
            walls.merge(&hazard, without);
        }
        let mut passable = BitGrid::open(self.size);
        passable.merge(&walls, without);
        let mut safe = passable.clone();
        safe.merge(&hazard, without);
        support.merge(&walls, |a, b| a | b);
        support.merge(&hazard, without);
        Ok(Floors { passable, safe, support })
    }
}

//! An intersection, and its name in GTP.

/// Counted from 0: `x` from the left, `y` from the top.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Point {
    pub x: u8,
    pub y: u8,
}

const COLUMNS: &[u8] = b"ABCDEFGHJKLMNOPQRSTUVWXYZ";

impl Point {
    pub const fn new(x: u8, y: u8) -> Self {
        Self { x, y }
    }

    #[inline]
    pub fn is_on(self, size: u8) -> bool {
        self.x < size && self.y < size
    }

    /// The place in a row-major array of `size * size`.
    #[inline]
    pub fn index(self, size: u8) -> usize {
        usize::from(self.y) * usize::from(size) + usize::from(self.x)
    }

    #[inline]
    pub fn from_index(index: usize, size: u8) -> Self {
        Self::new((index % usize::from(size)) as u8, (index / usize::from(size)) as u8)
    }

    /// Reads a vertex such as `D4` or `q16`: columns skip I, and row 1 is at the bottom. `None` if it is not on the board.
    pub fn from_gtp(vertex: &str, size: u8) -> Option<Self> {
        let (column, row) = vertex.split_at_checked(1)?;
        let x = COLUMNS.iter().position(|letter| letter.eq_ignore_ascii_case(&column.as_bytes()[0]))?;
        let point = Self::new(x as u8, size.checked_sub(row.parse().ok()?)?);
        (point.is_on(size) && !row.starts_with('+')).then_some(point)
    }

    /// A point off the board has no vertex, and is named by its coordinates.
    pub fn to_gtp(self, size: u8) -> String {
        match COLUMNS.get(usize::from(self.x)) {
            Some(&letter) if self.is_on(size) => format!("{}{}", char::from(letter), size - self.y),
            _ => format!("({}, {})", self.x, self.y),
        }
    }
}

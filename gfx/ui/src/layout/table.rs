//! Tables. Columns take their widths from `<col>` and the first row, and rows their heights from their cells.

use std::ops::Range;

use glam::Vec2;

use super::flow::Level;
use super::sizing::{Containing, Measures, Sizing};
use super::tracks::{self, Source, Track};
use super::{Content, Frame, Layouter};
use crate::css::properties::Property;
use crate::css::values::Keyword;
use crate::limits::MAX_SPAN;
use crate::{Edges, ElementId, Rect};

/// A row, a column or a group of either.
struct Band {
    id: ElementId,
    axis: usize,
    span: Range<usize>,
    source: Source,
}

struct Cell {
    id: ElementId,
    /// Columns, then rows.
    spans: [Range<usize>; 2],
}

#[derive(Default)]
struct Grid {
    /// Each comes before those in it.
    bands: Vec<Band>,
    cells: Vec<Cell>,
    n_declared_columns: usize,
    n_rows: usize,
    /// For each column, the first row that no cell covers yet.
    first_free_rows: Vec<usize>,
    /// In the last row, while it takes more cells.
    next_column: Option<usize>,
}

impl Layouter<'_> {
    fn grid(&mut self, id: ElementId, start: Vec2) -> Grid {
        let mut grid = Grid::default();
        self.gather(id, &mut grid, start, Keyword::Table);
        for cell in &mut grid.cells {
            cell.spans[1].end = cell.spans[1].end.min(grid.n_rows);
        }
        for empty in grid.bands.extract_if(.., |band| band.span.is_empty()) {
            self.tree[empty.id].frame.is_left_out = true;
        }
        grid
    }

    fn gather(&mut self, parent: ElementId, grid: &mut Grid, start: Vec2, within: Keyword) {
        use Keyword::{Table, TableCell, TableColumn, TableColumnGroup, TableRow, TableRowGroup};
        for index in 0..self.tree[parent].children.len() {
            let id = self.tree[parent].children[index];
            let element = &mut self.tree[id];
            let [n_spanned, n_columns, n_rows] = ["span", "colspan", "rowspan"]
                .map(|name| (element.number(name).unwrap_or(1.0) as usize).clamp(1, MAX_SPAN));
            match (element.level(), within, element.style.keyword(Property::Display)) {
                (Level::Absent, ..) => {}
                (Level::Absolute, ..) => self.defer_absolute(id, if within == Table { start } else { Vec2::ZERO }),
                (_, Table | TableRowGroup | TableRow, Some(TableCell)) => grid.add_cell(id, n_columns, n_rows),
                _ if element.role.is_replaced() => element.frame.is_left_out = true,
                (_, Table, Some(display @ (TableRowGroup | TableColumnGroup)))
                | (_, Table | TableRowGroup, Some(display @ TableRow))
                | (_, Table | TableColumnGroup, Some(display @ TableColumn)) => {
                    let axis = usize::from(matches!(display, TableRow | TableRowGroup));
                    let source = if matches!(display, TableRow | TableColumn) { Source::Track } else { Source::Group };
                    let (first, band) = ([grid.n_declared_columns, grid.n_rows][axis], grid.bands.len());
                    grid.bands.push(Band { id, axis, span: first..first, source });
                    grid.next_column = (display == TableRow).then_some(0);
                    grid.n_rows += usize::from(display == TableRow);
                    self.gather(id, grid, start, display);
                    if axis == 0 && grid.n_declared_columns == first {
                        grid.n_declared_columns = (first + n_spanned).min(MAX_SPAN);
                    }
                    (grid.bands[band].span.end, grid.next_column) =
                        ([grid.n_declared_columns, grid.n_rows][axis], None);
                }
                _ => element.frame.is_left_out = true,
            }
        }
    }

    fn tracks(&self, grid: &Grid, axis: usize, table: Vec2) -> Vec<Track> {
        let mut tracks =
            vec![Track::default(); [grid.n_declared_columns.max(grid.first_free_rows.len()), grid.n_rows][axis]];
        let bands = grid.bands.iter().filter(|band| band.axis == axis).map(|band| (band.id, &band.span, band.source));
        let first_row = grid.cells.iter().take_while(|cell| axis == 0 && cell.spans[1].start == 0);
        for (id, span, source) in bands.chain(first_row.map(|cell| (cell.id, &cell.spans[0], Source::Cell))) {
            tracks::apply(&mut tracks[span.clone()], source, &self.tree[id].style, axis, table);
        }
        tracks
    }

    /// Flexible columns are alike, so each is as wide as the widest cell of any.
    pub(super) fn widest_table(&mut self, id: ElementId) -> f32 {
        let grid = self.grid(id, Vec2::ZERO);
        let mut columns = self.tracks(&grid, 0, Vec2::ZERO);
        let in_flexible = grid.cells.iter().filter(|cell| columns[cell.spans[0].start].size.is_none());
        let widest = in_flexible.map(|cell| self.widest_box(cell.id) / cell.spans[0].len() as f32).fold(0.0, f32::max);
        columns.iter_mut().for_each(|column| column.size = column.size.or(Some(widest.max(column.min))));
        tracks::resolve(&mut columns, 0.0, self.tree[id].style.number(Property::ColumnGap))
    }

    pub(super) fn table(&mut self, id: ElementId, sizing: &Sizing, inner: Containing) -> Content {
        let (start, room) = (sizing.edges().start, Vec2::new(inner.width, inner.height.unwrap_or(0.0)));
        let gap = |axis: usize| {
            self.tree[id].style.length([Property::ColumnGap, Property::RowGap][axis], Some(room[axis])).unwrap_or(0.0)
        };
        let (gap, grid) = (Vec2::new(gap(0), gap(1)), self.grid(id, start));
        let mut tracks = [0, 1].map(|axis| self.tracks(&grid, axis, room));
        let width = tracks::resolve(&mut tracks[0], room.x, gap.x);

        let mut boxes = Vec::with_capacity(grid.cells.len());
        for cell in &grid.cells {
            let (measures, sides) = (self.measures(cell.id, inner), tracks::extent(&tracks[0], &cell.spans[0]));
            let width = sides.y - sides.x - measures.edges().x;
            let height = measures.size[1]
                .map_or_else(|| self.natural_height(cell.id, &measures, width), |height| height + measures.edges().y);
            boxes.push((measures, width, height));
        }
        let is_automatic: Vec<_> = tracks[1].iter().map(|row| row.size.is_none() && row.flex.is_none()).collect();
        tracks[1].iter_mut().zip(&is_automatic).filter(|row| *row.1).for_each(|(row, _)| row.size = Some(row.min));
        let mut by_last_row: Vec<_> = grid.cells.iter().map(|cell| &cell.spans[1]).zip(&boxes).collect();
        by_last_row.sort_by_key(|(rows, _)| rows.end);
        for (rows, &(_, _, height)) in by_last_row.into_iter().filter(|(rows, _)| is_automatic[rows.end - 1]) {
            let Some((last, above)) = tracks[1][rows.clone()].split_last_mut() else { continue };
            let covered: f32 =
                above.iter().map(|row| row.size.unwrap_or(0.0) + row.spacing.element_sum() + gap.y).sum();
            last.size = last.size.map(|size| size.max(height - covered).min(last.max));
        }
        let size = Vec2::new(width, tracks::resolve(&mut tracks[1], room.y, gap.y)).max(room);

        for band in &grid.bands {
            self.place_band(band, &tracks[band.axis], Rect::new(start, size), id);
        }
        let mut content = Content { size, ..Content::default() };
        for (cell, (measures, width, height)) in grid.cells.iter().zip(boxes) {
            let [across, down] = [0, 1].map(|axis| tracks::extent(&tracks[axis], &cell.spans[axis]));
            let (corner, spare) = (start + Vec2::new(across.x, down.x), down.y - down.x - height);
            let above = match self.tree[cell.id].style.keyword(Property::VerticalAlign) {
                Some(Keyword::Middle) => 0.5 * spare.max(0.0),
                Some(Keyword::Bottom) => spare.max(0.0),
                _ => 0.0,
            };
            let mut sizing = measures.sizing(width, Some(height + spare - above - measures.edges().y));
            sizing.padding.start.y += above;
            let outcome = self.lay_out(cell.id, &sizing, None);
            self.place(cell.id, corner - self.parent_corner(cell.id, id), inner);
            content.enclose(corner, &outcome, Edges::default());
            content.note_baselines(corner.y, outcome.first_baseline, outcome.last_baseline);
        }
        for band in grid.bands.iter().rev() {
            // Only now, so that what is in a band moves with it.
            self.place(band.id, self.tree[band.id].frame.offset, inner);
            if self.tree[band.id].is_containing_block() {
                self.lay_out_absolutes(band.id, band.id, Vec2::ZERO);
            }
        }
        content
    }

    fn parent_corner(&self, id: ElementId, table: ElementId) -> Vec2 {
        self.tree
            .ancestors(id)
            .skip(1)
            .take_while(|&above| above != table)
            .map(|above| self.tree[above].frame.offset)
            .sum()
    }

    fn place_band(&mut self, band: &Band, tracks: &[Track], table: Rect, table_id: ElementId) {
        let Measures { margin, border, padding, .. } =
            Measures::of(&self.tree[band.id].style, Some(table.size().x), None);
        let (axis, mut sides, edges) = (band.axis, tracks::extent(tracks, &band.span), border + padding);
        sides += match band.source {
            Source::Group => {
                let spacing = Vec2::new(tracks[band.span.start].spacing.x, tracks[band.span.end - 1].spacing.y);
                Vec2::new(margin.start[axis] - spacing.x, spacing.y - margin.end[axis])
            }
            _ => Vec2::new(-edges.start[axis], edges.end[axis]),
        };
        let mut rect = table.inset(margin);
        (rect.min[axis], rect.max[axis]) = (table.min[axis] + sides.x, table.min[axis] + sides.y);
        let offset = rect.min - self.parent_corner(band.id, table_id);
        self.set_frame(band.id, Frame { offset, size: rect.size(), border, padding, ..Frame::default() });
    }
}

impl Grid {
    fn add_cell(&mut self, id: ElementId, n_columns: usize, n_rows: usize) {
        // Cells that are in no row share one.
        self.n_rows += usize::from(self.next_column.is_none());
        let (row, mut column) = (self.n_rows - 1, self.next_column.unwrap_or(0));
        while self.first_free_rows.get(column).is_some_and(|&free| free > row) {
            column += 1;
        }
        let columns = column..(column + n_columns).min(MAX_SPAN);
        self.next_column = Some(columns.end);
        if !columns.is_empty() {
            self.first_free_rows.resize(self.first_free_rows.len().max(columns.end), 0);
            self.first_free_rows[columns.clone()].fill(row + n_rows);
            self.cells.push(Cell { id, spans: [columns, row..row + n_rows] });
        }
    }
}

// `$.grid`: a plain object with a flat list of cells. What looks at every cell is native.

import { callable, extend, failure, finite, internal } from './internal.js';

const MAX_LINE_CELLS = 1 << 20;
const STEPS = [
  [1, 0],
  [-1, 0],
  [0, 1],
  [0, -1],
  [1, 1],
  [-1, 1],
  [1, -1],
  [-1, -1],
];

/** @param {Grid<any>} grid @param {number} cx @param {number} cy */
const inBounds = (grid, cx, cy) => cx >= 0 && cy >= 0 && cx < grid.cols && cy < grid.rows;

/** @param {number} value @param {string} what */
const whole = (value, what) => Math.floor(finite(value, what));

/**
 * The size in cells of options that give it in cells or in pixels. Null if they give none.
 * @param {GridPlace} options
 */
export function sizeOf({ cell = 32, cols, rows, w = 0, h = 0 }) {
  if (!(finite(cell, 'cell') > 0)) throw failure('E_BAD_NUMBER', `cell must be more than 0, not ${cell}`);
  const size = {
    cols: whole(cols ?? Math.ceil(finite(w, 'w') / cell), 'cols'),
    rows: whole(rows ?? Math.ceil(finite(h, 'h') / cell), 'rows'),
  };
  if (size.cols <= 0 || size.rows <= 0) return null;
  internal.checkGridSize(size.cols, size.rows);
  return { cell, ...size };
}

/** @param {GridOptions<any>} options @returns {any} */
function make(options = {}) {
  const [{ x = 0, y = 0, fill = 0, type = Array }, size] = [options, sizeOf(options)];
  if (!size) return null;
  const length = size.cols * size.rows;
  const data = options.data ?? new type(length).fill(fill);
  if (data.length !== length) {
    throw failure('E_BAD_ARGUMENT', `make: a grid of ${size.cols}×${size.rows} cannot have ${data.length} cells`);
  }
  return { x: finite(x, 'x'), y: finite(y, 'y'), ...size, fill, data, version: 0 };
}

/** A grid in the same place, with other cells. @param {Grid<any>} grid @param {GridCells<any>} data */
const beside = ({ x, y, cell, cols, rows }, data) => make({ x, y, cell, cols, rows, data });

/** @template {Grid<any>} G @param {G} grid */
function touched(grid) {
  grid.version++;
  return grid;
}

/** @type {Grids['bresenham']} */
function bresenham(x0, y0, x1, y1) {
  let [cx, cy] = [whole(x0, 'x0'), whole(y0, 'y0')];
  const [dx, dy] = [whole(x1, 'x1') - cx, whole(y1, 'y1') - cy];
  const [run, rise, cells] = [Math.abs(dx), Math.abs(dy), [{ cx, cy }]];
  if (Math.max(run, rise) >= MAX_LINE_CELLS) throw failure('E_LIMIT', `a line has at most ${MAX_LINE_CELLS} cells`);
  for (let error = run - rise; cells.length <= Math.max(run, rise); cells.push({ cx, cy })) {
    const twice = 2 * error;
    if (twice > -rise) [error, cx] = [error - rise, cx + Math.sign(dx)];
    if (twice < run) [error, cy] = [error + run, cy + Math.sign(dy)];
  }
  return cells;
}

extend($.grid, {
  make,
  bresenham,
  inBounds,
  fromRows(lines, { legend, ...options } = {}) {
    const rows = typeof lines === 'string' ? lines.replace(/^\r?\n|\r?\n$/g, '').split(/\r?\n/) : lines;
    const lists = rows.map((row) => (typeof row === 'string' ? [...row] : row));
    const grid = make({
      ...options,
      cols: lists.reduce((most, row) => Math.max(most, row.length), 0),
      rows: rows.length,
    });
    for (const [cy, row] of lists.entries()) {
      for (let cx = 0; cx < row.length; cx++)
        grid.data[cy * grid.cols + cx] = legend ? (legend[row[cx]] ?? grid.fill) : row[cx];
    }
    return grid;
  },
  map(grid, transform) {
    const [{ cols, data }, results] = [grid, new Array(grid.data.length)];
    callable(transform);
    for (let index = 0; index < data.length; index++)
      results[index] = transform(data[index], index % cols, (index / cols) | 0);
    return beside(grid, results);
  },

  toCell: (grid, x, y) => ({ cx: Math.floor((x - grid.x) / grid.cell), cy: Math.floor((y - grid.y) / grid.cell) }),
  toWorld: ({ x, y, cell }, cx, cy) => ({ x: x + (cx + 0.5) * cell, y: y + (cy + 0.5) * cell }),
  cellRect: ({ x, y, cell }, cx, cy) => ({ x: x + cx * cell, y: y + cy * cell, w: cell, h: cell }),
  bounds: ({ x, y, cell, cols, rows }) => ({ x, y, w: cols * cell, h: rows * cell }),

  at: (grid, cx, cy, fallback) => (inBounds(grid, cx, cy) ? grid.data[(cy | 0) * grid.cols + (cx | 0)] : fallback),
  set(grid, cx, cy, value) {
    if (!inBounds(grid, cx, cy)) return grid;
    grid.data[(cy | 0) * grid.cols + (cx | 0)] = value;
    return touched(grid);
  },
  fill(grid, value) {
    grid.data.fill(value);
    return touched(grid);
  },
  clear: (grid, value = grid.fill) => $.grid.fill(grid, value),
  count({ data }, value) {
    let count = 0;
    for (let index = 0; index < data.length; index++) if (data[index] === value) count++;
    return count;
  },
  rect(grid, cx, cy, w, h, value) {
    const [left, top] = [whole(cx, 'cx'), whole(cy, 'cy')];
    const [first, end] = [Math.max(0, left), Math.min(grid.cols, left + whole(w, 'w'))];
    for (let y = Math.max(0, top); y < Math.min(grid.rows, top + whole(h, 'h')) && first < end; y++) {
      grid.data.fill(value, y * grid.cols + first, y * grid.cols + end);
    }
    return touched(grid);
  },
  line(grid, x0, y0, x1, y1, value) {
    for (const { cx, cy } of bresenham(x0, y0, x1, y1)) $.grid.set(grid, cx, cy, value);
    return grid;
  },
  stamp(grid, other, cx, cy, { flipX = false, flipY = false, skip } = {}) {
    const [left, top, { cols, rows, data }] = [whole(cx, 'cx'), whole(cy, 'cy'), other];
    const [first, end] = [Math.max(0, -left), Math.min(cols, grid.cols - left)];
    const [source, target, step] = [data === grid.data ? data.slice() : data, grid.data, flipX ? -1 : 1];
    for (let y = Math.max(0, -top); y < Math.min(rows, grid.rows - top); y++) {
      const [from, to] = [(flipY ? rows - 1 - y : y) * cols + (flipX ? cols - 1 : 0), (top + y) * grid.cols + left];
      for (let x = first; x < end; x++) {
        const value = source[from + step * x];
        if (value !== skip) target[to + x] = value;
      }
    }
    return touched(grid);
  },
  flood(grid, cx, cy, value, { diagonal = false, limit = Infinity } = {}) {
    const [{ cols, rows, data }, old] = [grid, $.grid.at(grid, cx, cy)];
    if (!inBounds(grid, cx, cy) || old === value || limit < 1) return 0;
    const [queue, nSteps] = [[(cy | 0) * cols + (cx | 0)], diagonal ? 8 : 4];
    data[queue[0]] = value;
    // A typed array may have turned the value into the old one.
    if (data[queue[0]] === old) return 0;
    for (let next = 0; next < queue.length; next++) {
      const x = queue[next] % cols;
      const y = (queue[next] - x) / cols;
      for (let step = 0; step < nSteps && queue.length < limit; step++) {
        const nx = x + STEPS[step][0];
        const ny = y + STEPS[step][1];
        if (nx < 0 || ny < 0 || nx >= cols || ny >= rows || data[ny * cols + nx] !== old) continue;
        data[ny * cols + nx] = value;
        queue.push(ny * cols + nx);
      }
    }
    touched(grid);
    return queue.length;
  },
  forEach(grid, visit) {
    const { cols, rows, data } = grid;
    callable(visit);
    for (let cy = 0, index = 0; cy < rows; cy++) for (let cx = 0; cx < cols; cx++) visit(data[index++], cx, cy);
    return grid;
  },
  neighbors: (grid, cx, cy, diagonal = false) =>
    STEPS.slice(0, diagonal ? 8 : 4)
      .filter(([dx, dy]) => inBounds(grid, cx + dx, cy + dy))
      .map(([dx, dy]) => ({ cx: cx + dx, cy: cy + dy, value: $.grid.at(grid, cx + dx, cy + dy) })),

  regions(grid, options) {
    const [list, labels] = internal.gridRegions(grid, options);
    return { list, labels: beside(grid, labels) };
  },
  clearance: (grid, options) => beside(grid, internal.gridClearance(grid, options)),
  distances: (grid, from, options) => beside(grid, internal.gridDistances(grid, [from].flat(), options)),
  place(places, { count = Infinity, radius = 0, weight, avoid = [], random = $.random } = {}) {
    const weights = weight && places.map((place) => callable(weight)(place));
    return internal.scatter(places, weights, avoid, radius, count, random.int(0, 0xffffffff));
  },
});

// `$.nav`: grids seen from above, whose cells and searches are native.

import { sizeOf } from './grid.js';
import { callable, extend, failure, finite, internal } from './internal.js';
import { inScope, own } from './scope.js';

/** In the order they were made. @type {Set<Cells>} */
const grids = new Set();
/** What `use` and `useMesh` chose. @type {{ grid?: NavGrid | null, mesh?: NavGrid | null }} */
const chosen = {};

/** @implements {NavGrid} */
class Cells {
  #id;
  #disown;
  /** How it was last built. @type {(() => unknown) | undefined} */
  #build;

  /** @param {NavGridOptions} options @param {{ cell: number, cols: number, rows: number }} size */
  constructor(options, { cell, cols, rows }) {
    const { x = 0, y = 0, diagonal = true, agentRadius = 0 } = options;
    this.x = x;
    this.y = y;
    this.w = cols * cell;
    this.h = rows * cell;
    this.cell = cell;
    this.cols = cols;
    this.rows = rows;
    this.diagonal = diagonal;
    this.agentRadius = 0;
    this.#disown = own(() => this.destroy(), options, 'lasting');
    this.#id = internal.navMake(x, y, cell, cols, rows, diagonal);
    grids.add(this);
    if (agentRadius !== 0) this.inflate(agentRadius);
  }

  /** @param {unknown} grid @returns {number} */
  static idOf(grid) {
    if (grid instanceof Cells) return grid.#id;
    const problem = grid
      ? `expected a grid of $.nav, not ${internal.inspect(grid)}`
      : 'there is no grid: call $.nav.grid';
    throw failure('E_BAD_ARGUMENT', problem);
  }

  /** @returns {number} */
  get version() {
    return internal.navVersion(this.#id);
  }

  /** @param {number | Point} x @param {number} [y] */
  worldToCell(x, y) {
    const point = typeof x === 'object' ? x : { x, y };
    const [left, top] = [finite(point.x, 'x') - this.x, finite(point.y, 'y') - this.y];
    return { cx: Math.floor(left / this.cell), cy: Math.floor(top / this.cell) };
  }

  /** @param {number} cx @param {number} cy */
  cellCenter(cx, cy) {
    return { x: this.x + (cx + 0.5) * this.cell, y: this.y + (cy + 0.5) * this.cell };
  }

  /** @param {number} cx @param {number} cy */
  inBounds(cx, cy) {
    return cx >= 0 && cy >= 0 && cx < this.cols && cy < this.rows;
  }

  /** @param {number} cx @param {number} cy */
  isBlocked(cx, cy) {
    return !internal.navIsOpen(this.#id, cx, cy, false);
  }

  /** @param {number} cx @param {number} cy */
  setBlocked(cx, cy, on = true) {
    if (this.isBlocked(cx, cy) !== Boolean(on)) internal.navFill(this.#id, cx, cy, 1, 1, on);
    return this;
  }

  /** @param {number} x @param {number} y */
  blockAt(x, y) {
    const { cx, cy } = this.worldToCell(x, y);
    return this.setBlocked(cx, cy, true);
  }

  /** @param {number} x @param {number} y */
  freeAt(x, y) {
    const { cx, cy } = this.worldToCell(x, y);
    return this.setBlocked(cx, cy, false);
  }

  /** @param {number} radius */
  inflate(radius) {
    internal.navRadius(this.#id, radius);
    this.agentRadius = radius;
    return this;
  }

  /** @param {Parameters<NavGrid['buildFromWalls']>[0]} options */
  buildFromWalls({ tags = ['wall'], inset = 0, agentRadius } = {}) {
    if (agentRadius !== undefined) this.inflate(agentRadius);
    this.#build = () => internal.navWalls(this.#id, tags, inset);
    return this.rebuild();
  }

  /** @param {Grid<any>} grid @param {CellRules} [rules] */
  buildFromGrid(grid, rules) {
    this.#build = () => internal.navCells(this.#id, grid, rules);
    return this.rebuild();
  }

  /** @returns {this} */
  rebuild() {
    if (!this.#build) return this.buildFromWalls();
    this.#build();
    return this;
  }

  clear() {
    internal.navFill(this.#id, 0, 0, this.cols, this.rows, false);
    return this;
  }

  /** @param {Target} from @param {Target} to @returns {boolean} */
  lineOfSight(from, to) {
    return internal.navSight(this.#id, from, to);
  }

  /** @param {Target} from @param {Target} to @param {PathOptions} [options] @returns {Point[] | null} */
  path(from, to, options) {
    return internal.navPath(this.#id, from, to, options);
  }

  destroy() {
    this.#disown();
    grids.delete(this);
    internal.navDrop(this.#id);
  }
}

/** @implements {NavMesh} */
class Mesh extends Cells {
  /** @returns {(Rect & Cell)[]} */
  rects() {
    return internal.navRects(Cells.idOf(this));
  }

  portals() {
    const [rects, { cols, cell }] = [this.rects(), this];
    const owners = new Int32Array(cols * this.rows);
    const blocks = rects.map(({ cx, cy, w, h }) => [cx, cy, cx + Math.round(w / cell), cy + Math.round(h / cell)]);
    for (const [index, [left, top, right, bottom]] of blocks.entries()) {
      for (let cy = top; cy < bottom; cy++) owners.fill(index + 1, cy * cols + left, cy * cols + right);
    }
    // Rectangles are merged to the right first, but one may still stand beside another that began higher up.
    return blocks.flatMap(([left, top, right, bottom], a) => {
      const touching = new Set(owners.subarray(bottom * cols + left, bottom * cols + right));
      for (let cy = top; cy < bottom && right < cols; cy++) touching.add(owners[cy * cols + right]);
      touching.delete(0);
      return [...touching].map((owner) => {
        const [own, other] = [rects[a], rects[owner - 1]];
        const [x0, y0] = [Math.max(own.x, other.x), Math.max(own.y, other.y)];
        const [x1, y1] = [Math.min(own.x + own.w, other.x + other.w), Math.min(own.y + own.h, other.y + other.h)];
        return { a, b: owner - 1, x0, y0, x1, y1 };
      });
    });
  }

  /** @param {number} x @param {number} y @returns {boolean} */
  contains(x, y) {
    const { cx, cy } = this.worldToCell(x, y);
    return internal.navIsOpen(Cells.idOf(this), cx, cy, true);
  }
}

/** @param {typeof Cells} Kind @param {NavGridOptions} options @returns {any} */
function make(Kind, options = {}) {
  const size = sizeOf(options);
  return size && new Kind(options, size);
}

/** The chosen one while it lasts, or else the oldest. @param {'grid' | 'mesh'} kind */
function usual(kind) {
  const own = /** @type {Cells} */ (chosen[kind]);
  if (grids.has(own)) return own;
  for (const grid of grids) if (grid instanceof Mesh === (kind === 'mesh')) return grid;
}

/** @param {PathOptions | undefined} options */
function idFor(options) {
  const mesh = options?.mesh === true ? usual('mesh') : options?.mesh;
  return Cells.idOf(mesh || options?.grid || (usual('grid') ?? usual('mesh')));
}

/** @param {'grid' | 'mesh'} kind @param {NavGrid | null} grid */
function choose(kind, grid) {
  if (grid !== null) Cells.idOf(grid);
  chosen[kind] = grid;
  return $.nav;
}

extend($, { nav: /** @type {Nav} */ ({}) });
extend($.nav, {
  grid: (options) => make(Cells, options),
  mesh: (options) => make(Mesh, options),
  use: (grid) => choose('grid', grid),
  useMesh: (mesh) => choose('mesh', mesh),
  grids: () => [...grids].filter((grid) => !(grid instanceof Mesh)),
  clear() {
    for (const grid of grids) grid.destroy();
    return this;
  },
  path: (from, to, options) => internal.navPath(idFor(options), from, to, options),
  pathOn: (grid, from, to, options) => internal.navPath(Cells.idOf(grid), from, to, options),
  meshPath: (from, to, options) => $.nav.path(from, to, { mesh: true, ...options }),
  lineOfSight: (from, to, grid) => internal.navSight(idFor({ grid }), from, to),
});

extend($.fn, {
  navigateTo(target, options) {
    const { onArrive, onBlocked } = options ?? {};
    for (const handler of [onArrive, onBlocked]) if (handler) callable(handler);
    /** @param {string} name @param {Wrapper} node @param {any} data */
    const listener = (name, node, data) => (name === 'arrive' ? onArrive : onBlocked)?.(node, data);
    return internal.navigate.call(this, target, options, idFor(options), (onArrive || onBlocked) && inScope(listener));
  },
});

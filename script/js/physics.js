// World bounds, and batches of queries.

import { extend, failure, finite, internal } from './internal.js';

const QUERY_STRIDE = 4;
const HIT_STRIDE = 6;

/** @type {Rect | null} */
let bounds = null;

/** @implements {BatchResult} */
class Batch {
  data = new Float32Array(0);
  length = 0;
  count = 0;

  /** @param {number} index */
  hit(index) {
    return index < this.length && this.data[index * HIT_STRIDE] >= 0;
  }

  /** @param {number} index */
  node(index) {
    return internal.nodeOfBody(this.hit(index) ? this.data[index * HIT_STRIDE + 5] : -1);
  }
}

/**
 * @param {(queries: Float32Array, results: Float32Array, options: unknown) => number} run
 * @returns {(queries: Float32Array, options?: BatchOptions) => BatchResult}
 */
const batched = (run) => (queries, options) => {
  if (!(queries instanceof Float32Array) || queries.length % QUERY_STRIDE !== 0) {
    throw failure('E_BAD_ARGUMENT', `a batch is a Float32Array with ${QUERY_STRIDE} numbers for each query`);
  }
  const batch = options?.out ?? new Batch();
  if (!(batch instanceof Batch)) throw failure('E_BAD_ARGUMENT', 'out must be the result of an earlier batch');
  batch.length = queries.length / QUERY_STRIDE;
  if (batch.data.length < batch.length * HIT_STRIDE) batch.data = new Float32Array(batch.length * HIT_STRIDE);
  batch.count = run(queries, batch.data, options);
  return batch;
};

extend($.world, {
  raycasts: batched(internal.castRays),
  castShapes: batched(internal.castShapes),
  overlapBoxes: batched(internal.overlapBoxes),

  /** @returns {any} */
  bounds(/** @type {any[]} */ ...args) {
    if (args.length === 0) return bounds && { ...bounds };
    const [x, y, w, h] = ['x', 'y', 'the width', 'the height'].map((name, index) => finite(args[index], name));
    const { solid = true, thickness = 64 } = args[4] ?? {};
    const t = finite(thickness, 'the thickness');
    if (Math.min(w, h, t) <= 0) throw failure('E_BAD_SHAPE', 'bounds need a width, height and thickness above 0');
    this.clearBounds();
    bounds = { x, y, w, h };
    const walls = [
      { x: x + w / 2, y: y - t / 2, w: w + 2 * t, h: t },
      { x: x + w / 2, y: y + h + t / 2, w: w + 2 * t, h: t },
      { x: x - t / 2, y: y + h / 2, w: t, h },
      { x: x + w + t / 2, y: y + h / 2, w: t, h },
    ];
    if (solid) for (const wall of walls) $('<wall>', { ...wall, class: 'world-bound', visible: false });
    return this;
  },

  clearBounds() {
    bounds = null;
    $.world.remove('.world-bound');
    return this;
  },
});

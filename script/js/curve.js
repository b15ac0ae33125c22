// `$.curve`: functions of 0..1 made from points, and colour gradients.

import { callable, failure, finite, internal } from './internal.js';

const MODES = ['linear', 'step', 'smooth', 'spline'];
const MAX_SAMPLES = 1_000_000;

/** @param {unknown} t */
const unit = (t) => Math.min(1, Math.max(0, finite(t, 't')));

/** @param {(t: number) => number} at @param {Point[]} points @returns {Curve} */
function curveOf(at, points) {
  const curve = (/** @type {number} */ t) => at(unit(t));
  return Object.assign(curve, {
    at: curve,
    points: () => points.map((point) => ({ ...point })),
    range(n = 16) {
      if (finite(n, 'n') > MAX_SAMPLES) throw failure('E_LIMIT', `a curve gives at most ${MAX_SAMPLES} samples`);
      return Array.from({ length: n }, (_, index) => curve(n > 1 ? index / (n - 1) : 0));
    },
    plus(/** @type {CurveLike | number} */ other) {
      const added = typeof other === 'number' ? () => other : use(other);
      const sum = (/** @type {number} */ t) => at(t) + added(t);
      return curveOf(
        sum,
        points.map(({ x }) => ({ x, y: sum(x) })),
      );
    },
  });
}

/** The index of the last item at or before `t`, and how far `t` is towards the next. @param {{ x: number }[]} items */
function segmentAt(items, /** @type {number} */ t) {
  let [low, high] = [0, items.length - 1];
  while (low < high) {
    const middle = (low + high + 1) >> 1;
    if (items[middle].x <= t) low = middle;
    else high = middle - 1;
  }
  const [left, right] = [items[low], items[low + 1]];
  return [low, right && t > left.x ? (t - left.x) / (right.x - left.x) : 0];
}

/** @param {unknown} list @param {string} what @returns {any[]} */
function filled(list, what) {
  if (Array.isArray(list) && list.length > 0) return list;
  throw failure('E_BAD_ARGUMENT', `expected a list of ${what}, not ${internal.inspect(list)}`);
}

/** @type {Curves['make']} */
function make(given, { mode = 'linear' } = {}) {
  if (!MODES.includes(mode)) throw failure('E_UNKNOWN_NAME', `'${mode}' is not a mode: use ${MODES.join(', ')}`);
  const points = filled(given, 'points')
    .map((point, index) => {
      const even = index / Math.max(1, given.length - 1);
      const [x, y] = typeof point === 'number' ? [even, point] : Array.isArray(point) ? point : [point?.x, point?.y];
      return { x: finite(x, `x of point ${index}`), y: finite(y, `y of point ${index}`) };
    })
    .sort((a, b) => a.x - b.x);
  const y = (/** @type {number} */ index) => points[Math.min(points.length - 1, Math.max(0, index))].y;
  return curveOf((t) => {
    const [index, u] = segmentAt(points, t);
    const [a, b, c, d] = [y(index - 1), y(index), y(index + 1), y(index + 2)];
    if (mode === 'step' || mode === 'linear') return mode === 'step' ? b : b + (c - b) * u;
    return b + 0.5 * u * (c - a + u * (2 * a - 5 * b + 4 * c - d + u * (3 * (b - c) + d - a)));
  }, points);
}

/** @param {(t: number) => number} at */
const formula = (at) =>
  curveOf(
    at,
    [0, 0.25, 0.5, 0.75, 1].map((x) => ({ x, y: at(x) })),
  );

/** @param {string} name */
const eased = (name) => formula((t) => internal.curveAt(internal.curveCode(name), t));

/** @type {Record<string, () => Curve>} */
const BUILT_IN = {
  linear: () => eased('linear'),
  easeIn: () => eased('easeIn'),
  easeOut: () => eased('easeOut'),
  easeInOut: () => eased('easeInOut'),
  pop: () => eased('easeOutBack'),
  bounce: () => eased('easeOutBounce'),
  pulse: () => formula((t) => (1 - Math.cos(2 * Math.PI * t)) / 2),
  spike: () =>
    make([
      { x: 0, y: 0 },
      { x: 0.1, y: 1 },
      { x: 1, y: 0 },
    ]),
  fadeIn: () => make([0, 1]),
  fadeOut: () => make([1, 0]),
};

/** @type {Map<string, Curve>} */
const named = new Map();

/** @param {string} name */
export function findCurve(name) {
  if (!named.has(name) && Object.hasOwn(BUILT_IN, name)) named.set(name, BUILT_IN[name]());
  return named.get(name) ?? null;
}

/** @type {Curves['use']} */
function use(curve) {
  if (Array.isArray(curve)) return make(curve);
  if (typeof curve !== 'string') return 'at' in callable(curve) ? /** @type {Curve} */ (curve) : formula(curve);
  const found = findCurve(curve);
  if (found) return found;
  throw failure('E_UNKNOWN_NAME', `there is no curve '${curve}'`);
}

/** Red, green, blue and alpha, from 0 to 255. @param {any} color */
export function channelsOf(color) {
  const packed = $.color(color);
  return [0, 8, 16, 24].map((shift) => (packed >>> shift) & 255);
}

/** @type {Curves['gradient']} */
function gradient(given) {
  const list = filled(typeof given === 'string' ? given.split('->').map((name) => name.trim()) : given, 'colours');
  const stops = list
    .map((stop, index) => ({
      x: finite(stop?.color === undefined ? index / Math.max(1, list.length - 1) : stop.at, `at of stop ${index}`),
      channels: channelsOf(stop?.color ?? stop),
    }))
    .sort((a, b) => a.x - b.x);
  const at = (/** @type {number} */ t) => {
    const [index, u] = segmentAt(stops, unit(t));
    const { channels } = stops[index + 1] ?? stops[index];
    return stops[index].channels.map((from, channel) => Math.round(from + (channels[channel] - from) * u));
  };
  const packed = (/** @type {number} */ t) => at(t).reduceRight((sum, channel) => sum * 256 + channel);
  return Object.assign(packed, { at });
}

$.curve = {
  make,
  define(name, points, options) {
    const curve = make(points, options);
    named.set(String(name), curve);
    return curve;
  },
  get: findCurve,
  use,
  gradient,
};

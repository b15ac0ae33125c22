// The draws that build on `next`, named streams and noise.

import { extend, failure, finite, internal } from './internal.js';

/** @type {Map<string, Random>} */
const streams = new Map();

/** @param {Random} random @returns {number} */
const indexOf = (random) => /** @type {any} */ (random).streamIndex ?? 0;

/** @param {any} entry @returns {[unknown, number]} */
function weighed(entry) {
  if (Array.isArray(entry)) return [entry[0], entry[1] ?? 1];
  if (entry === null || typeof entry !== 'object') return [entry, 1];
  if ('value' in entry) return [entry.value, entry.weight ?? 1];
  return 'v' in entry ? [entry.v, entry.w ?? 1] : [entry, entry.weight ?? 1];
}

extend($.random, {
  pick(list) {
    return list[Math.floor(this.next() * list.length)];
  },
  shuffle(list) {
    const copy = [...list];
    for (let index = copy.length - 1; index > 0; index--) {
      const other = this.int(0, index);
      [copy[index], copy[other]] = [copy[other], copy[index]];
    }
    return copy;
  },
  gaussian() {
    const radius = Math.sqrt(-2 * Math.log(this.next() || Number.MIN_VALUE));
    return radius * Math.cos(2 * Math.PI * this.next());
  },
  weighted(list) {
    const entries = list.map(weighed).filter(([, weight]) => finite(weight, 'a weight') > 0);
    let left = this.next() * entries.reduce((total, [, weight]) => total + weight, 0);
    const chosen = entries.find(([, weight]) => {
      left -= weight;
      return left < 0;
    });
    return /** @type {any} */ ((chosen ?? entries.at(-1))?.[0]);
  },

  noise1D(x, seed) {
    return this.noise2D(x, 0, seed);
  },
  noise2D(x, y, seed) {
    return internal.noise(false, seed ?? this.seed(), x, y);
  },
  simplex2D(x, y, { seed, frequency = 1 } = {}) {
    return internal.noise(true, seed ?? this.seed(), x * frequency, y * frequency);
  },
  noise({ algorithm = 'simplex2d', seed, frequency = 1 } = {}) {
    if (algorithm !== 'simplex2d' && algorithm !== 'value2d') {
      throw failure('E_UNKNOWN_NAME', `noise: the algorithm must be 'simplex2d' or 'value2d', not '${algorithm}'`);
    }
    const base = seed ?? this.seed();
    const sample = (/** @type {number} */ x, /** @type {number} */ y, octave = 0) =>
      internal.noise(algorithm === 'simplex2d', base + octave, x * frequency, y * frequency);
    return {
      sample1D: (x) => sample(x, 0),
      sample2D: (x, y) => sample(x, y),
      fbm2D(x, y, { octaves = 4, lacunarity = 2, gain = 0.5 } = {}) {
        let [sum, total, weight, scale] = [0, 0, 1, 1];
        for (let octave = 0; octave < Math.max(1, octaves); octave++) {
          sum += weight * sample(x * scale, y * scale, octave);
          [total, weight, scale] = [total + weight, weight * gain, scale * lacunarity];
        }
        return sum / total;
      },
    };
  },

  stream(name) {
    if (!streams.has(name))
      streams.set(name, Object.create($.random, { streamIndex: { value: internal.streamIndex(name) } }));
    return /** @type {Random} */ (streams.get(name));
  },
  state() {
    /** @type {[string, number, number][]} */
    const all = internal.streamStates();
    const [, seed, state] = all[indexOf(this)];
    if (indexOf(this) !== 0) return { seed, state };
    return {
      seed,
      state,
      streams: Object.fromEntries(all.slice(1).map(([name, seed, state]) => [name, { seed, state }])),
    };
  },
  restore(snapshot) {
    finite(snapshot?.state, "restore: the snapshot's state");
    // Streams that were first used after the snapshot start afresh.
    this.seed(snapshot.seed);
    internal.restoreStream(indexOf(this), snapshot.seed, snapshot.state);
    for (const [name, state] of Object.entries(snapshot.streams ?? {})) this.stream(name).restore(state);
    return this;
  },
});

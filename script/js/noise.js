// `$.noise`. Native code keeps the generator of the options object that it saw last, so each object here stays
// unchanged.

import { extend, failure, internal } from './internal.js';

/** @implements {NoiseGenerator} */
class Generator {
  #options;

  /** @param {NoiseOptions | undefined} options @param {NoiseOptions} [fixed] what the function's name has decided */
  constructor(options, fixed = {}) {
    for (const [key, value] of Object.entries(fixed)) {
      const given = /** @type {any} */ (options)?.[key] ?? value;
      if (given !== value)
        throw failure('E_BAD_ARGUMENT', `${value}: the ${key} cannot also be ${internal.inspect(given)}`);
    }
    if (typeof (options ?? {}) !== 'object') throw failure('E_BAD_ARGUMENT', 'the options of noise must be an object');
    this.#options = { ...options, ...fixed, seed: options?.seed ?? $.random.seed() };
  }

  /** @param {number} x @param {number} y */
  get2(x, y) {
    return internal.noiseAt(this.#options, x, y);
  }

  /** @param {number} x @param {number} y @param {number} z */
  get3(x, y, z) {
    return internal.noiseAt(this.#options, x, y, z);
  }

  /** @param {number} x @param {number} y @returns {[number, number]} */
  warp2(x, y) {
    return internal.warpAt(this.#options, x, y);
  }

  /** @param {number} x @param {number} y @param {number} z @returns {[number, number, number]} */
  warp3(x, y, z) {
    return internal.warpAt(this.#options, x, y, z);
  }

  /** @param {number} x @param {number} y */
  warped2(x, y) {
    return this.get2(...this.warp2(x, y));
  }

  /** @param {number} x @param {number} y @param {number} z */
  warped3(x, y, z) {
    return this.get3(...this.warp3(x, y, z));
  }

  /** @param {NoiseArea} area @returns {Float32Array} */
  field(area) {
    return internal.noiseField(this.#options, area);
  }

  /** @returns {NoiseOptions} */
  params() {
    return { version: 1, ...this.#options };
  }
}

/** @param {NoiseOptions} fixed @returns {NoiseSampler} */
const sampler = (fixed) => (x, y, options) => new Generator(options, fixed).get2(x, y);

/** @type {Noise['field']} */
const field = ({ w, h, z, x0, y0, step, stepX, stepY, ...options }) =>
  new Generator(options).field({ w, h, z, x0, y0, step, stepX, stepY });

extend($, {
  noise: {
    create(options) {
      const generator = new Generator(options);
      // A bad option is refused here, and not at the first sample.
      generator.get2(0, 0);
      return generator;
    },
    simplex2: sampler({ source: 'simplex2' }),
    simplex2S: sampler({ source: 'simplex2S' }),
    perlin: sampler({ source: 'perlin' }),
    value: sampler({ source: 'value' }),
    cubic: sampler({ source: 'cubic' }),
    cellular: sampler({ source: 'cellular' }),
    fbm: sampler({ fractal: 'fbm' }),
    ridged: sampler({ fractal: 'ridged' }),
    pingpong: sampler({ fractal: 'pingpong' }),
    point3: (x, y, z, options) => new Generator(options).get3(x, y, z),
    warped: (x, y, options) => new Generator(options).warped2(x, y),
    warped3: (x, y, z, options) => new Generator(options).warped3(x, y, z),
    domainWarp: (x, y, options) => new Generator(options).warp2(x, y),
    domainWarp3: (x, y, z, options) => new Generator(options).warp3(x, y, z),
    field,
    field3: (options) => field({ z: 0, ...options }),
  },
});

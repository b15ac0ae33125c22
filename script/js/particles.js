// The particle presets, and how options merge.

import { extend, failure, internal } from './internal.js';

/** Alpha stops from pairs of t and alpha. @param {...[number, number]} stops */
const fade = (...stops) => stops.map(([t, alpha]) => ({ t, alpha }));

/**
 * They use `color` and `end_color`, not a ramp, so that a patch can recolour them. Each call makes a fresh copy.
 * @type {Record<string, () => ParticleOptions>}
 */
const PRESETS = {
  explosion: () => ({
    amount: 48,
    one_shot: true,
    lifetime: [250, 620],
    speed: [120, 340],
    direction: 0,
    spread: 360,
    damping: 3.2,
    size: [6, 16],
    end_size: 0,
    color: '#ffb347',
    end_color: '#ff4a12',
    alpha_ramp: fade([0.55, 1], [1, 0]),
  }),
  smoke: () => ({
    amount: 24,
    lifetime: [900, 1800],
    speed: [10, 40],
    direction: -90,
    spread: 30,
    gravity: -18,
    damping: 0.6,
    size: [10, 24],
    end_size: 44,
    color: '#8c8c92',
    end_color: '#5a5a62',
    alpha_ramp: fade([0, 0], [0.12, 0.5], [1, 0]),
  }),
  sparks: () => ({
    amount: 30,
    lifetime: [200, 500],
    speed: [150, 420],
    direction: -90,
    spread: 50,
    gravity: 420,
    size: [2, 4],
    color: '#fff2a0',
    end_color: '#ffb020',
    alpha_ramp: fade([0.6, 1], [1, 0]),
  }),
  fire: () => ({
    amount: 32,
    lifetime: [400, 900],
    speed: [20, 70],
    direction: -90,
    spread: 26,
    gravity: -45,
    size: [12, 22],
    end_size: 2,
    color: '#ffd24a',
    end_color: '#f0200a',
    alpha_ramp: fade([0, 0.6], [0.12, 0.9], [0.6, 0.7], [1, 0]),
  }),
  rain: () => ({
    amount: 120,
    lifetime: [700, 1200],
    speed: [200, 320],
    direction: 90,
    spread: 6,
    gravity: 180,
    emit_zone: { shape: 'rect', w: 900, h: 0 },
    size: [2, 5],
    end_size: [1, 2],
    color: '#8fc4ff',
    alpha_ramp: fade([0, 0.9], [0.7, 0.7], [1, 0]),
  }),
  dust: () => ({
    amount: 40,
    lifetime: [600, 1400],
    speed: [5, 26],
    direction: 0,
    spread: 360,
    gravity: 10,
    damping: 1.6,
    size: [3, 8],
    color: '#d6c29a',
    alpha_ramp: fade([0, 0], [0.15, 0.65], [1, 0]),
  }),
};

/** Two ways to say one thing. Setting either drops the other. */
const RIVALS = [
  ['local', 'global'],
  ['rate', 'interval'],
  ['texture', 'src'],
];

extend($.particles, {
  create: (options) => $('<particles>', options),
  presets: () => Object.keys(PRESETS),
  preset(name, patch) {
    if (Object.hasOwn(PRESETS, name)) return { ...PRESETS[name](), ...patch };
    throw failure(
      'E_UNKNOWN_NAME',
      `${internal.inspect(name)} is not a particle preset: ${Object.keys(PRESETS).join(', ')}`,
    );
  },
});

const { preset } = $.particles;

Object.assign(internal, {
  withPreset: (/** @type {ParticleOptions | undefined} */ options) =>
    options?.preset ? preset(options.preset, options) : { ...options },
  /** @param {Record<string, unknown>} options @param {Record<string, unknown>} changes */
  mergeParticleOptions(options, changes) {
    const merged = { ...options, ...changes };
    for (const [one, other] of RIVALS) {
      if (one in changes && other in options) merged[other] = changes[other];
      if (other in changes && one in options) merged[one] = changes[one];
    }
    return merged;
  },
});

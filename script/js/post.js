// `$.gfx.post`, its presets, `$.gfx.effect` and `$.gfx.fog`.

import { extend, failure, internal, warnOfUnknown } from './internal.js';
import { GAME, own } from './scope.js';

/** @type {Record<PostPreset, PostOptions>} */
const PRESETS = {
  neutral: {},
  adventure: {
    glow: 0.45,
    vignette: 0.28,
    saturation: 1.18,
    contrast: 1.07,
    tint: [1.06, 1.01, 0.9],
    tint_amount: 0.6,
  },
  forest_night: {
    glow: 0.7,
    bloom_threshold: 0.6,
    vignette: 0.55,
    saturation: 0.82,
    contrast: 1.06,
    grain: 0.08,
    tint: [0.6, 0.9, 1],
    tint_amount: 0.75,
  },
  horror: {
    vignette: 0.88,
    saturation: 0.35,
    contrast: 1.18,
    brightness: -0.02,
    grain: 0.3,
    chromatic: 0.35,
    tint: [0.85, 1, 0.9],
    tint_amount: 0.6,
  },
  bloodmoon: {
    glow: 0.6,
    bloom_threshold: 0.6,
    vignette: 0.55,
    saturation: 0.55,
    contrast: 1.12,
    blood: 0.25,
    tint: [1.35, 0.58, 0.55],
    tint_amount: 0.85,
  },
  retro: {
    glow: 0.3,
    scanline: 0.45,
    posterize: 10,
    chromatic: 0.3,
    vignette: 0.35,
    saturation: 1.2,
    brightness: 0.02,
  },
  noir: { glow: 0.3, saturation: 0, contrast: 1.3, brightness: 0.06, vignette: 0.65, grain: 0.25 },
  dream: {
    glow: 0.7,
    bloom_threshold: 0.5,
    bloom_radius: 1.8,
    saturation: 1.12,
    contrast: 0.92,
    chromatic: 0.25,
    vignette: 0.12,
    tint: [1.08, 0.95, 1.14],
    tint_amount: 0.7,
  },
};

/** @type {Record<string, string>} */
const SPELLINGS = { bloomThreshold: 'bloom_threshold', bloomRadius: 'bloom_radius', tintAmount: 'tint_amount' };

/** What differs from the defaults. They outlast `postOff` and `fog.off`. */
let grading = {};
let fogOptions = {};
let lastEffectId = 0;
/** @type {ScreenEffect | undefined} */
let antialiasing;

/** @param {unknown} patch @param {string} what @returns {[string, unknown][]} */
function entriesOf(patch, what) {
  if (typeof patch === 'object' && patch !== null) return Object.entries(patch).filter(([, it]) => it !== undefined);
  throw failure('E_BAD_ARGUMENT', `${what}: expected an object, not ${internal.inspect(patch)}`);
}

/** @param {object} values @param {{ ms?: number }} [options] */
function grade(values, options) {
  warnOfUnknown(options, 'ms', 'post');
  internal.grade(values, options?.ms);
  grading = values;
  return $.gfx;
}

/** @param {FogOptions} [options] */
function fog(options = {}) {
  const merged = { ...fogOptions, ...Object.fromEntries(entriesOf(options, 'fog')) };
  internal.setFog(merged);
  fogOptions = merged;
  return $.gfx;
}

fog.off = () => {
  internal.setFog(null);
  return $.gfx;
};

extend($.gfx, {
  fog,
  post(/** @type {PostOptions | undefined} */ patch = undefined, /** @type {{ ms?: number }} */ options = {}) {
    if (patch === undefined) return internal.grading();
    const entries = entriesOf(patch, 'post').map(([key, value]) => [SPELLINGS[key] ?? key, value]);
    return grade({ ...grading, ...Object.fromEntries(entries) }, options);
  },
  postOff() {
    internal.grade(null);
    return this;
  },
  postPreset(name, options) {
    if (Object.hasOwn(PRESETS, name)) return grade(PRESETS[name], options);
    const names = Object.keys(PRESETS).join(', ');
    throw failure('E_UNKNOWN_NAME', `postPreset: ${internal.inspect(name)} is not a preset: use ${names}`);
  },

  /** @param {boolean} [on] @returns {any} */
  smaa(on) {
    const isOn = antialiasing?.active ?? false;
    if (on === undefined) return isOn;
    if (!on) antialiasing?.stop();
    else if (!isOn) antialiasing = $.gfx.effect('antialias', {}, { scope: /** @type {any} */ (GAME) });
    return $.gfx;
  },

  effect(name, params, options) {
    warnOfUnknown(options, 'clock image blend opacity ui scope', 'effect');
    const id = ++lastEffectId;
    const disown = own(() => effect.stop(), options);
    /** @type {ScreenEffect & { active: boolean }} */
    const effect = {
      active: false,
      set(values) {
        internal.editEffect(id, values);
        return this;
      },
      opacity(share) {
        internal.editEffect(id, null, share);
        return this;
      },
      stop() {
        effect.active = false;
        internal.removeEffect(id);
        disown();
      },
    };
    try {
      effect.active = internal.addEffect(id, name, params, options);
    } finally {
      if (!effect.active) disown();
    }
    return effect;
  },
});

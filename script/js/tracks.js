// What both tween APIs hand to the native sampler.

import { finite, internal } from './internal.js';

/**
 * A number that moves over a span of a timeline. With a `key` the sampler writes it; with `apply`, script does.
 * @typedef {object} Track
 * @property {string} [key]
 * @property {Wrapper} [node]
 * @property {number} [from]
 * @property {number} to
 * @property {boolean} [isRelative]
 * @property {number} [start]
 * @property {number} seconds
 * @property {number} curve
 * @property {(t: number, eased: number, isFirst: boolean) => void} [apply]
 */

/** @typedef {{ get(): unknown, set(value: number, t: number): void }} Accessor */

// In the order that native code numbers them.
export const CLOCKS = /** @type {const} */ (['simulation', 'presentation', 'ui']);
export const Cue = { SAMPLE: 0, LOOPED: 1, FINISHED: 2, DROPPED: 3 };

internal.ignoreCue = () => {};

/** @type {Map<string, number>} */
const curves = new Map();

/**
 * @param {string} name
 * @returns {number}
 */
export function curveNamed(name) {
  const code = curves.get(name) ?? internal.curveCode(name);
  if (code !== undefined) {
    curves.set(name, code);
    return code;
  }
  internal.warn('E_UNKNOWN_NAME', `'${name}' is not an easing, so the default is used`);
  return curveNamed('ease');
}

/**
 * @param {Wrapper} node
 * @param {string} key
 * @returns {Accessor}
 */
export const attributeOf = (node, key) => ({
  get: () => (node.exists() ? (node.attr(key) ?? 0) : 0),
  set: (value) => node.exists() && node.attr(key, value),
});

/**
 * Turns a track into one that script applies, for what the sampler cannot reach or compute.
 * @param {Track} track
 * @param {Accessor} accessor
 * @param {(from: number, to: number, t: number, eased: number) => number} [mix]
 * @returns {Track}
 */
export function scripted(track, accessor, mix = (from, to, t, eased) => (t === 1 ? to : from + (to - from) * eased)) {
  let [from, to] = [0, 0];
  /** @type {Track['apply']} */
  const apply = (t, eased, isFirst) => {
    if (isFirst) {
      from = track.from ?? finite(accessor.get(), `the tweened ${track.key ?? 'value'}`);
      to = track.isRelative ? from + track.to : track.to;
    }
    accessor.set(mix(from, to, t, eased), t);
  };
  return { ...track, key: undefined, node: undefined, apply };
}

/**
 * The function that the sampler sends a timeline's cues to.
 * @param {Track[]} tracks
 * @param {(cue: number) => void} onOtherCue
 * @returns {(cue: number, track: number, t: number, eased: number, isFirst: boolean) => void}
 */
export const listener = (tracks, onOtherCue) => (cue, track, t, eased, isFirst) =>
  cue === Cue.SAMPLE ? tracks[track].apply?.(t, eased, isFirst) : onOtherCue(cue);

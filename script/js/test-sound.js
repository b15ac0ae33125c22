// `$.test.hear`: the mix as samples, and ways to measure them.

import { extend, internal } from './internal.js';

const RATE_HZ = 48_000;

/** @implements {Heard} */
class Recording {
  rate = RATE_HZ;

  /** @param {Float32Array} left @param {Float32Array} right */
  constructor(left, right) {
    this.left = left;
    this.right = right;
  }

  /** @param {HeardSide} [side] */
  #sides(side) {
    return side ? [this[side]] : [this.left, this.right];
  }

  /** @param {number} fromMs @param {number} [toMs] */
  slice(fromMs, toMs = Infinity) {
    const [from, to] = [fromMs, toMs].map((ms) => Math.round((ms * RATE_HZ) / 1000));
    return new Recording(this.left.subarray(from, to), this.right.subarray(from, to));
  }

  /** @param {HeardSide} [side] */
  peak(side) {
    let most = 0;
    for (const samples of this.#sides(side)) for (const sample of samples) most = Math.max(most, sample, -sample);
    return most;
  }

  /** @param {HeardSide} [side] */
  rms(side) {
    let [sum, count] = [0, 0];
    for (const samples of this.#sides(side)) {
      for (const sample of samples) sum += sample * sample;
      count += samples.length;
    }
    return Math.sqrt(sum / count);
  }

  /** @param {HeardSide} [side] */
  jump(side) {
    let most = 0;
    for (const samples of this.#sides(side)) {
      for (let at = 1; at < samples.length; at++) most = Math.max(most, Math.abs(samples[at] - samples[at - 1]));
    }
    return most;
  }

  /** Goertzel's filter under a Hann window. @param {number} hz @param {HeardSide} [side] */
  tone(hz, side) {
    const pull = 2 * Math.cos((2 * Math.PI * hz) / RATE_HZ);
    const levels = this.#sides(side).map((samples) => {
      let [last, before] = [0, 0];
      for (let at = 0; at < samples.length; at++) {
        const next = samples[at] * (1 - Math.cos((2 * Math.PI * at) / samples.length)) + pull * last - before;
        before = last;
        last = next;
      }
      return (2 * Math.sqrt(Math.max(0, last * last + before * before - pull * last * before))) / samples.length;
    });
    return Math.max(...levels);
  }

  span(least = 1e-4) {
    const isHeard = (/** @type {number} */ sample, /** @type {number} */ at) =>
      Math.abs(sample) > least || Math.abs(this.right[at]) > least;
    const first = this.left.findIndex(isHeard);
    return first < 0 ? null : { first, last: this.left.findLastIndex(isHeard) };
  }
}

extend($.test, {
  hear: (ms) =>
    new Promise((resolve) => {
      /** @type {(left: Float32Array, right: Float32Array) => void} */
      const onDone = (left, right) => resolve(new Recording(left, right));
      internal.hear(ms, onDone);
    }),
});

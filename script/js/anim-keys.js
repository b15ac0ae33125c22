// A track's keys, as the numbers that the native sampler moves.

import { findCurve } from './curve.js';
import { internal } from './internal.js';

/** @import { Source } from './anim-source.js' */
/** @import { Draft, Applier } from './anim-format.js' */

export const MAX_KEYS = 100_000;
export const TIME_PER_MS = 60_000;
/** An easing function becomes this many straight pieces, so that the sampler never calls script. */
const N_EASING_PIECES = 256;
const LINEAR = { shape: 'Linear', ease: 'In' };

/** @param {Source} source @returns {object | ((t: number) => number)} */
function easingOf(source) {
  if (!source.isGiven) return LINEAR;
  if (typeof source.value === 'function') return source.value;
  const curve = internal.curveNamed(source.text()) ?? findCurve(source.value);
  if (!curve) source.warn(`is not an easing, so the track is linear here`);
  return curve ?? LINEAR;
}

/** The keys in order of time. @param {Draft} draft @param {Source} list */
export function keysOf(draft, list, startMs = 0) {
  const keys = list
    .items(MAX_KEYS)
    .map((key) => ({ key: key.record('t v ease'), ms: draft.msOf(key.at('t')) + startMs }));
  if (keys.length === 0) throw list.fault('must have a key');
  return keys.sort((a, b) => a.ms - b.ms);
}

/**
 * @typedef {object} Line
 * @property {unknown} binding as native code spells it
 * @property {(value: Source) => number} read
 * @property {boolean} [isDiscrete]
 * @property {string} [name]
 * @property {unknown[]} [choices] what the numbers stand for
 * @property {Applier} [applier]
 * @property {ReturnType<typeof keysOf>} [keys]
 * @property {object} [counted] instead of keys
 */

/** Adds one native track. @param {Draft} draft @param {Source} track @param {Line} line */
export function addLine(draft, track, { binding, read, isDiscrete = false, name, choices, applier, keys, counted }) {
  /** @type {{ at: number, value: number, curve: object }[]} */
  const listed = [];
  const sorted = counted ? [] : (keys ?? keysOf(draft, track.at('keys')));
  for (const [index, { key, ms }] of sorted.entries()) {
    const [at, value, left] = [Math.round(ms * TIME_PER_MS), read(key.at('v')), listed.at(-1)];
    const ease = [key, sorted[index - 1]?.key, track].find((owner) => owner?.value.ease !== undefined)?.at('ease');
    const curve = ease && left && !isDiscrete ? easingOf(ease) : LINEAR;
    for (let piece = 1; typeof curve === 'function' && left && piece < N_EASING_PIECES; piece++) {
      const [u, eased] = [piece / N_EASING_PIECES, curve(piece / N_EASING_PIECES)];
      if (!Number.isFinite(eased)) throw key.fault(`has an easing that gives ${eased} at ${u}`, 'E_BAD_NUMBER');
      const between = left.value + (value - left.value) * eased;
      listed.push({ at: Math.round(left.at + (at - left.at) * u), value: between, curve: LINEAR });
    }
    listed.push({ at, value, curve: typeof curve === 'function' ? LINEAR : curve });
    if (++draft.nKeys + listed.length > 4 * MAX_KEYS)
      throw track.fault('takes the clip past its limit of keys', 'E_LIMIT');
  }
  draft.nKeys += listed.length - sorted.length;
  const initial = track.at('initial');
  draft.tracks.push({ name, choices, applier });
  draft.lines.push({
    target: targetOf(track),
    binding,
    name: binding === 'Script' || binding === 'Value' ? (name ?? `${draft.name}#${draft.lines.length}`) : '',
    keys: counted ? { Counted: counted } : { Listed: listed },
    is_discrete: isDiscrete,
    mode: track.at('mode').choice(['apply', 'change', 'once'], isDiscrete ? 'change' : 'apply'),
    initial: initial.isGiven ? read(initial) : null,
  });
}

/** @param {Source} owner */
export function targetOf(owner) {
  const target = ['', '.', 'root', 'self'].includes(owner.value.target) ? undefined : owner.at('target').maybeText();
  return target ?? null;
}

/** @param {Source} value */
export const amount = (value) => value.number(undefined, -1e15, 1e15);
/** @param {Source} value */
export const frameNumber = (value) => Math.floor(value.number(undefined, 0, 0xffffffff));

/** @param {Source} value */
export function flag(value) {
  if (typeof value.value !== 'boolean' && typeof value.value !== 'number') throw value.mismatch('true or false');
  return value.value ? 1 : 0;
}

/** Numbers move smoothly, and any other values are chosen among. @param {Omit<Line, 'read'>} line */
export function free(/** @type {Draft} */ draft, /** @type {Source} */ track, line) {
  const keys = keysOf(draft, track.at('keys'));
  const isNumeric =
    !['bool', 'enum'].includes(track.value.type) && keys.every(({ key }) => typeof key.value.v === 'number');
  if (isNumeric) return addLine(draft, track, { ...line, keys, read: amount });
  const [choices, indexes] = [/** @type {unknown[]} */ ([]), new Map()];
  const read = (/** @type {Source} */ source) => {
    if (source.value === undefined) throw source.mismatch('a value');
    const value = track.value.type === 'bool' ? flag(source) === 1 : source.value;
    if (!indexes.has(value)) indexes.set(value, choices.push(value) - 1);
    return indexes.get(value);
  };
  addLine(draft, track, { ...line, keys, read, choices, isDiscrete: true });
}

// `$.anim.player`: a handle on a native player, which is a node's own or has a name.

import { Run, records, runs } from './anim-runs.js';
import { LOOPINGS, Source } from './anim-source.js';
import { callable, failure, finite, internal } from './internal.js';
import { ownIn } from './scope.js';
import { Sequence } from './sequence.js';
import { CLOCKS } from './tracks.js';

/** @import { Draft } from './anim-format.js' */

/**
 * One of the clips that a player holds.
 * @typedef {{ run: number, clipId: number, slot: number, isPlaying: boolean, time: number, total: number,
 *   speed: number, weight: number, loop: number, clock: number }} Layer
 */

const MAX_SLOT_NAMES = 4096;
/** Native code knows a slot by its index. */
const slots = ['base', 'blend'];

/** @param {unknown} name */
function slotNumber(name) {
  if (!slots.includes(String(name))) {
    if (slots.length === MAX_SLOT_NAMES) throw failure('E_LIMIT', `more than ${MAX_SLOT_NAMES} names of slots`);
    slots.push(String(name));
  }
  return slots.indexOf(String(name));
}

/** @param {Layer} layer */
const recordOf = (layer) => /** @type {Draft} */ (records.get(layer.clipId));

/** @type {Map<string, Player>} */
const named = new Map();
/** @type {number[]} */
const freeKeys = [];

/** @implements {AnimPlayer} */
class Player {
  /** What native code knows it by. Null once it is destroyed. @type {Wrapper | number | null} */
  #id;
  /** @type {Wrapper | null} */
  #root;
  /** @type {Set<{ event: string, handler: Function, scopeId: number, off: () => void }>} */
  #handlers = new Set();
  /** What `speed`, `loop` and `clock` were set to, for later clips. @type {PlayOptions} */
  #defaults = {};
  #isBlending = false;
  disown = () => {};

  /** @param {Wrapper | number} id @param {string | null} name */
  constructor(id, name) {
    this.#id = id;
    this.#root = typeof id === 'number' ? null : id;
    this.name = name;
    internal.watcherOf(id, this);
  }

  /** @returns {Layer[]} */
  get #layers() {
    return internal.describePlayer(this.#id);
  }

  /** @param {string} [clip] or a slot */
  #find(clip) {
    const is = (/** @type {Layer} */ layer) => [undefined, recordOf(layer).name, slots[layer.slot]].includes(clip);
    return this.#layers.filter(is);
  }

  /** @param {Nodes | null} [target] @returns {any} */
  target(target) {
    if (target === undefined) return this.#root ?? $(null);
    const root = target === null ? null : $(target).first();
    if (root?.exists() === false)
      throw failure('E_MISSING_TARGET', `target: no node matches ${internal.inspect(target)}`);
    if (root?.get(0) === this.#root?.get(0)) return this;
    if (this.name === null) throw failure('E_BAD_ARGUMENT', "a node's own player cannot be given another target");
    internal.removePlayer(this.#id);
    this.#root = root;
    return this;
  }

  /** @param {string} clip @param {PlayOptions & { slot?: string }} [options] */
  play(clip, options) {
    if (this.#id === null) throw failure('E_BAD_ARGUMENT', 'this player was destroyed');
    const { slot, ...rest } = { ...this.#defaults, ...options };
    const wasBlending = this.#isBlending && slot === undefined;
    if (wasBlending) {
      this.#isBlending = false;
      this.stop('blend', { fade: rest.fade }).weight('base', rest.weight ?? 1);
    }
    internal.playOn(this.#id, this.#root, slotNumber(slot ?? 'base'), clip, rest);
    return this;
  }

  /** @param {string} a @param {string} b @param {number} t */
  blend(a, b, t) {
    const share = Math.min(1, Math.max(0, finite(t, 'the share')));
    const pairs = /** @type {const} */ ([
      [a, 'base', 1 - share],
      [b, 'blend', share],
    ]);
    for (const [clip, slot, weight] of pairs) this.play(clip, { slot, weight }).weight(slot, weight);
    this.#isBlending = true;
    return this;
  }

  /** @param {string} slot @param {number} [weight] @returns {any} */
  weight(slot, weight) {
    const layers = this.#find(slot);
    if (weight === undefined) return layers[0]?.weight ?? 0;
    for (const layer of layers)
      if (layer.weight !== weight) internal.setOnPlayer(this.#id, 'weight', weight, layer.run);
    return this;
  }

  /** @param {string} [clip] @param {{ fade?: number }} [options] */
  stop(clip, options) {
    if (clip === undefined || clip === null) internal.stopRun(this.#id, undefined, options?.fade);
    else for (const { run } of this.#find(clip)) internal.stopRun(this.#id, run, options?.fade);
    return this;
  }

  /** @param {string} [clip] @param {{ fade?: number }} [options] */
  interrupt(clip, options) {
    const cut = this.#find(clip ?? undefined).filter((layer) => layer.isPlaying);
    this.stop(clip, options);
    for (const { name } of cut.map(recordOf)) this.tell('interrupted', { clip: name, name });
    return this;
  }

  /** @param {string} kind @param {number} ms @param {JumpOptions} [options] */
  #jump(kind, ms, options = {}) {
    const { fire, irreversible, slot } = new Source(options, kind).record('fire irreversible slot').value;
    internal.jumpPlayer(this.#id, kind, ms, fire, irreversible, slot === undefined ? -1 : slotNumber(slot));
    return this;
  }

  seek(/** @type {number} */ ms, /** @type {JumpOptions=} */ options) {
    return this.#jump('seek', ms, options);
  }
  skip(/** @type {number=} */ ms, /** @type {JumpOptions=} */ options) {
    return this.#jump('skip', ms ?? this.duration(), options);
  }
  restore(/** @type {number} */ ms, /** @type {JumpOptions=} */ options) {
    return this.#jump('restore', ms, options);
  }
  pause() {
    internal.pausePlayer(this.#id, true);
    return this;
  }
  resume() {
    internal.pausePlayer(this.#id, false);
    return this;
  }
  paused() {
    return internal.isPlayerPaused(this.#id);
  }
  reset() {
    internal.resetPlayer(this.#id);
    return this;
  }

  /** @param {'speed' | 'loop' | 'clock'} key @param {any} value @returns {any} */
  #set(key, value) {
    internal.setOnPlayer(this.#id, key, value);
    this.#defaults[key] = value;
    return this;
  }

  /** @param {number} [speed] @returns {any} */
  speed(speed) {
    return speed === undefined ? (this.#layers[0]?.speed ?? this.#defaults.speed ?? 1) : this.#set('speed', speed);
  }
  /** @param {Looping | boolean} [loop] @returns {any} */
  loop(loop) {
    return loop === undefined
      ? (LOOPINGS[this.#layers[0]?.loop] ?? this.#defaults.loop ?? 'once')
      : this.#set('loop', loop);
  }
  /** @param {Clock} [clock] @returns {any} */
  clock(clock) {
    if (clock !== undefined) return this.#set('clock', clock);
    return CLOCKS[this.#layers[0]?.clock] ?? this.#defaults.clock ?? 'simulation';
  }
  playing(/** @type {string=} */ clip) {
    return this.#find(clip).some((layer) => layer.isPlaying);
  }
  time() {
    return this.#layers[0]?.time ?? 0;
  }
  total() {
    return this.#layers[0]?.total ?? 0;
  }
  duration() {
    return this.#layers.map(recordOf)[0]?.durationMs ?? 0;
  }
  clip() {
    return this.#layers.map(recordOf)[0]?.name ?? null;
  }

  values() {
    const [list, values] = [internal.playerValues(this.#id), new Map()];
    for (let index = 0; index < list.length; index += 3) {
      const { name, choices } = /** @type {Draft} */ (records.get(list[index])).tracks[list[index + 1]];
      if (name !== undefined) values.set(name, choices ? choices[list[index + 2]] : list[index + 2]);
    }
    return Object.fromEntries(values);
  }

  /** @param {string} name @param {any} fallback */
  value(name, fallback = 0) {
    const values = this.values();
    return Object.hasOwn(values, name) ? values[name] : fallback;
  }

  /** @returns {string[]} */
  windows() {
    return [...new Set(internal.playerWindows(this.#id))];
  }
  window(/** @type {string} */ name) {
    return internal.playerWindows(this.#id).includes(name);
  }

  /** @param {Layer | undefined} layer @param {string} [marker] */
  #wait(layer, marker) {
    const waiter = Sequence.root();
    if (!layer?.isPlaying) {
      // It is too late for a marker, but not to hear that the clip has played.
      waiter.end(layer && !marker ? 'done' : 'cancelled', layer && recordOf(layer).name);
      return waiter;
    }
    const run = runs.get(layer.run) ?? new Run(layer.run, recordOf(layer), this.#id, this.#root);
    runs.set(layer.run, run);
    internal.setOnPlayer(this.#id, 'watched', true, layer.run);
    run.waiters.set(waiter, marker);
    return waiter.atEnd(() => run.waiters.delete(waiter));
  }

  finished(/** @type {string=} */ clip) {
    return this.#wait(this.#find(clip)[0]);
  }

  marker(/** @type {string} */ name) {
    const layers = this.#layers;
    for (const layer of layers) {
      const { name: clip, markers } = recordOf(layer);
      const found = markers.find(
        (marker) => marker.name !== undefined && [marker.name, marker.about.id].includes(name),
      );
      if (!found) continue;
      if (found.ms > 0 || layer.total > 0) return this.#wait(layer, name);
      // It fired within `play`, just now.
      const waiter = Sequence.root();
      waiter.end('done', { ...found.about, clip, node: this.#root?.get(0) ?? null });
      return waiter;
    }
    if (layers.length === 0) return this.#wait(undefined, name);
    throw failure('E_UNKNOWN_NAME', `marker: clip '${this.clip()}' has no marker '${name}'`);
  }

  /** @param {string} event @param {(event: any) => unknown} handler @param {Scoped} [options] */
  on(event, handler, options) {
    const entry = { event: String(event), handler: callable(handler), scopeId: internal.scope(options), off() {} };
    const owner = this.name === null ? internal.owningScope(this.#root, options) : internal.lastingScope(options);
    const disown = ownIn(owner, () => entry.off());
    entry.off = () => {
      if (this.#handlers.delete(entry)) disown();
    };
    this.#handlers.add(entry);
    return entry.off;
  }

  /** @param {string} event @param {object} about */
  tell(event, about) {
    for (const entry of [...this.#handlers]) {
      if (entry.event === event && this.#handlers.has(entry)) internal.runIn(entry.scopeId, entry.handler, this, about);
    }
  }

  destroy() {
    const id = this.#id;
    if (id === null) return;
    // First, so that no handler can start another clip on it.
    this.#id = null;
    if (this.name !== null) named.delete(this.name);
    internal.removePlayer(id);
    internal.watcherOf(id, null);
    for (const entry of [...this.#handlers]) entry.off();
    if (typeof id === 'number') freeKeys.push(id);
    this.disown();
  }
}

let nKeys = 0;

/** @type {Anim['player']} */
export function player(who = 'main', options = undefined) {
  if (typeof who !== 'string') {
    const node = $(who).first();
    if (!node.exists()) throw failure('E_MISSING_TARGET', 'player: there is no such node');
    return internal.watcherOf(node) ?? new Player(node, null);
  }
  if (!named.has(who)) {
    const owner = who === 'main' ? 0 : internal.lastingScope(options);
    const made = new Player(freeKeys.pop() ?? nKeys++, who);
    made.disown = ownIn(owner, () => made.destroy());
    named.set(who, made);
  }
  return /** @type {Player} */ (named.get(who));
}

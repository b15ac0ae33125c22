// `$.tween`: a timeline in seconds. It is described in one go, and starts when the code that made it returns.

import { callable, failure, finite, internal } from './internal.js';
import { attributeOf, CLOCKS, Cue, curveNamed, listener, scripted } from './tracks.js';

/** @import { Accessor, Track } from './tracks.js' */

/**
 * @param {any} root
 * @param {string} path
 * @returns {Accessor}
 */
function fieldOf(root, path) {
  const keys = path.split('.');
  const last = /** @type {string} */ (keys.pop());
  const owner = () => keys.reduce((object, key) => object?.[key], root);
  finite(owner()?.[last], `the tweened ${path}`);
  return { get: () => owner()[last], set: (value) => (owner()[last] = value) };
}

/** @implements {Tweener} */
class Part {
  delaySeconds = 0;
  isRelative = false;
  /** @type {number=} */ start;
  /** @type {string=} */ shape;
  /** @type {string=} */ end;
  /** @type {((from: number, to: number, t: number) => number)=} */ mix;

  /**
   * @param {Sequence} timeline
   * @param {number} seconds
   * @param {{ key?: string, to?: number, targets?: (Wrapper | Accessor)[], call?: () => void }} work
   */
  constructor(timeline, seconds, work) {
    this.timeline = timeline;
    this.seconds = Math.max(0, finite(seconds, 'the duration'));
    this.work = work;
  }

  /** @param {Partial<Part>} changes */
  #with(changes) {
    this.timeline.checkOpen();
    return Object.assign(this, changes);
  }

  from(/** @type {number} */ value) {
    return this.#with({ start: finite(value, 'the start') });
  }
  fromCurrent() {
    const [target] = this.work.targets ?? [];
    if (!target) return this;
    return this.from(/** @type {any} */ ('attr' in target ? attributeOf(target, String(this.work.key)) : target).get());
  }
  asRelative() {
    return this.#with({ isRelative: true });
  }
  delay(/** @type {number} */ seconds) {
    return this.#with({ delaySeconds: Math.max(0, finite(seconds, 'the delay')) });
  }
  trans(/** @type {string} */ shape) {
    return this.#with({ shape });
  }
  ease(/** @type {string} */ end) {
    return this.#with({ end });
  }
  interpolator(/** @type {NonNullable<Part['mix']>} */ mix) {
    return this.#with({ mix: callable(mix) });
  }
  chain() {
    return this.timeline.chain();
  }

  /** @param {number} stepStart @returns {Track[]} */
  tracks(stepStart) {
    const { key, to = 0, targets = [], call } = this.work;
    const { seconds, isRelative, mix, timeline } = this;
    const curve = curveNamed(`${this.shape ?? timeline.shape}_${this.end ?? timeline.end}`);
    const track = { key, from: this.start, to, isRelative, start: stepStart + this.delaySeconds, seconds, curve };
    if (call) return [{ ...track, apply: () => internal.run(call) }];
    return targets.map((target) => {
      const isNode = 'attr' in target;
      if (isNode && !mix && internal.isProperty(key)) return { ...track, node: target };
      const accessor = isNode ? attributeOf(target, String(key)) : target;
      return scripted(track, accessor, mix && ((from, end, _, eased) => mix(from, end, eased)));
    });
  }
}

/** @implements {Timeline} */
class Sequence {
  shape = 'linear';
  end = 'in_out';
  /** @type {Part[][]} */
  #steps = [[]];
  #settings = { loops: 1, speed: 1, isPaused: false, clock: 'simulation', owner: /** @type {Wrapper=} */ (undefined) };
  /** @type {Record<string, ((index: number) => void)[]>} */
  #handlers = { step: [], loop: [], finished: [] };
  /** @type {'open' | 'running' | 'finished' | 'killed'} */
  #state = 'open';
  #id = 0;
  #nLoopsDone = 0;
  #target;

  /** @param {any} target */
  constructor(target) {
    const isNodes =
      typeof target === 'string' ||
      [$.fn, internal.nodePrototype].some((kind) => Object.prototype.isPrototypeOf.call(kind, target));
    this.#target = isNodes ? $(target).map((_, one) => one) : { object: target };
    if (Array.isArray(this.#target)) {
      if (this.#target.length === 0)
        throw failure('E_MISSING_TARGET', `tween: no node matches ${internal.inspect(target)}`);
      if (this.#target.length === 1) this.#settings.owner = this.#target[0];
    }
    const scopeId = internal.scope();
    Promise.resolve().then(() =>
      internal.scopeState(scopeId) === 'active' ? internal.callIn(scopeId, this.#start, this) : this.kill(),
    );
  }

  checkOpen() {
    if (this.#state !== 'open') throw failure('E_BAD_ARGUMENT', 'a timeline cannot be changed once it has started');
  }

  /** @param {number} seconds @param {Part['work']} work */
  #add(seconds, work) {
    this.checkOpen();
    const part = new Part(this, seconds, work);
    this.#steps[this.#steps.length - 1].push(part);
    return part;
  }

  /** @param {Part[]} step */
  static #lengthOf(step) {
    return step.reduce((longest, part) => Math.max(longest, part.delaySeconds + part.seconds), 0);
  }

  get #seconds() {
    return this.#steps.reduce((total, step) => total + Sequence.#lengthOf(step), 0);
  }

  #start() {
    if (this.#state !== 'open') return;
    /** @type {Track[]} */
    const tracks = [];
    let start = 0;
    for (const [index, step] of this.#steps.filter((parts) => parts.length > 0).entries()) {
      for (const part of step) for (const track of part.tracks(start)) tracks.push(track);
      start += Sequence.#lengthOf(step);
      tracks.push({ to: 0, start, seconds: 0, curve: 0, apply: () => this.#announce('step', index) });
    }
    // A callback may kill the timeline, and the rest of that tick's cues must then do nothing.
    const hear = listener(tracks, (cue) => this.#hear(cue));
    /** @type {typeof hear} */
    const hearUnlessKilled = (...cue) => void (this.#state === 'running' && hear(...cue));
    this.#id = internal.startTimeline(tracks, start, hearUnlessKilled);
    this.#state = 'running';
    this.#steer({});
  }

  /** @param {number} cue */
  #hear(cue) {
    if (cue === Cue.LOOPED) return this.#announce('loop', ++this.#nLoopsDone);
    this.#state = cue === Cue.FINISHED ? 'finished' : 'killed';
    if (cue === Cue.FINISHED) this.#announce('finished', this.#nLoopsDone + 1);
  }

  /** @param {string} name @param {number} index */
  #announce(name, index) {
    for (const handler of [...this.#handlers[name]]) internal.run(handler, index);
  }

  /** @param {object} changes */
  #steer(changes) {
    Object.assign(this.#settings, changes);
    if (this.#state === 'running') internal.steerTimeline(this.#id, this.#settings);
    return this;
  }

  property(/** @type {string} */ key, /** @type {number} */ to, /** @type {number} */ seconds) {
    const targets = Array.isArray(this.#target) ? this.#target : [fieldOf(this.#target.object, key)];
    return this.#add(seconds, { key, to: finite(to, key), targets });
  }
  interval(/** @type {number} */ seconds) {
    return this.#add(seconds, {});
  }
  callback(/** @type {() => void} */ call) {
    return this.#add(0, { call: callable(call) });
  }
  /** @type {Timeline['method']} */
  method(set, from, to, seconds) {
    return this.#add(seconds, { to: finite(to, 'the end'), targets: [{ get: () => from, set: callable(set) }] }).from(
      from,
    );
  }
  chain() {
    this.checkOpen();
    this.#steps.push([]);
    return this;
  }
  parallel() {
    if (this.#steps.length > 1 && this.#steps[this.#steps.length - 1].length === 0) this.#steps.pop();
    return this;
  }
  trans(/** @type {string} */ shape) {
    return Object.assign(this, { shape });
  }
  ease(/** @type {string} */ end) {
    return Object.assign(this, { end });
  }
  loops(n = 1) {
    return this.#steer({ loops: n === Infinity ? -1 : finite(n, 'the number of loops') });
  }
  speed(/** @type {number} */ speed) {
    return this.#steer({ speed: finite(speed, 'the speed') });
  }
  pause() {
    return this.#steer({ isPaused: true });
  }
  stop() {
    return this.pause();
  }
  play() {
    return this.#steer({ isPaused: false });
  }
  bind(/** @type {Nodes} */ node) {
    const owner = $(node).first();
    return owner.exists() ? this.#steer({ owner }) : this.kill();
  }
  ignoreTimeScale(isRealTime = true) {
    return this.clock(isRealTime ? 'ui' : 'simulation');
  }
  clock(/** @type {Clock} */ clock) {
    if (!CLOCKS.includes(clock)) throw failure('E_UNKNOWN_NAME', `'${clock}' is not a clock: use ${CLOCKS.join(', ')}`);
    return this.#steer({ clock });
  }
  kill() {
    if (this.#state === 'running') internal.killTimeline(this.#id);
    if (this.#state !== 'finished') this.#state = 'killed';
    return this;
  }
  time() {
    if (this.#state === 'finished') return this.#seconds;
    return (this.#state === 'running' ? this.#now() : 0) ?? 0;
  }
  /** @returns {number | undefined} */
  #now() {
    return internal.steerTimeline(this.#id, this.#settings);
  }
  progress() {
    return this.#state === 'finished' ? 1 : Math.min(1, this.time() / this.#seconds || 0);
  }
  isValid() {
    // A scope or a change of scene drops it without a word.
    return this.#state === 'open' || (this.#state === 'running' && this.#now() !== undefined);
  }
  isRunning() {
    return this.isValid() && !this.#settings.isPaused;
  }
  /** @returns {Promise<void>} */
  finished() {
    return new Promise((resolve) => (this.#state === 'finished' ? resolve() : this.on('finished', () => resolve())));
  }
  /** @type {Timeline['on']} */
  on(name, handler) {
    if (!Object.hasOwn(this.#handlers, name)) throw failure('E_UNKNOWN_NAME', `a timeline has no '${name}' event`);
    this.#handlers[name].push(callable(handler));
    return this;
  }
}

$.tween = (target) => new Sequence(target);

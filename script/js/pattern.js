// `$.pattern`: named sequences as data. They can only call functions that the game has registered.

import { callable, failure, internal, warnOfUnknown } from './internal.js';
import { checked, isParameter, kindOf } from './pattern-format.js';
import { OwningScope } from './scope.js';
import { awaitEvent, delay, drive, flowOf, NEXT_STEP_MS, ROOT_OPTIONS, Sequence, together } from './sequence.js';

/** @import { Routine, Setting } from './sequence.js' */
/** @typedef {Record<string, any>} Params */

const MAX_NESTING = 64;

/** @type {Map<string, PatternData>} */
const patterns = new Map();
/** @type {Map<string, PatternAction>} */
const actions = new Map();

/** @template T @param {Map<string, T>} registry @param {string} what @param {string} name */
function lookUp(registry, what, name) {
  const found = registry.get(name);
  if (found) return found;
  throw failure('E_UNKNOWN_NAME', `there is no ${what} named ${internal.inspect(name)}`);
}

/** Puts parameters in the place of their names. @param {any} value @param {Params} params @returns {any} */
function filled(value, params) {
  if (isParameter(value)) {
    if (Object.hasOwn(params, value.slice(1))) return params[value.slice(1)];
    throw failure('E_UNKNOWN_NAME', `there is no parameter ${value}`);
  }
  if (typeof value === 'string') return value.startsWith('$$') ? value.slice(1) : value;
  if (value === null || typeof value !== 'object') return value;
  if (Array.isArray(value)) return value.map((item) => filled(item, params));
  return Object.fromEntries(Object.entries(value).map(([key, item]) => [key, filled(item, params)]));
}

/** One run of a pattern. */
class Performance {
  /** The steps that are waiting, by their place. @type {Map<object, { step: string, waitsFor: string, since: number }>} */
  waits = new Map();
  label = /** @type {string | null} */ (null);

  /** @param {Wrapper} node @param {Random} random @param {Setting} setting */
  constructor(node, random, setting) {
    this.node = node;
    this.random = random;
    this.setting = setting;
  }

  now() {
    return internal.steps(this.setting.clock) * 1000 * $.time.simDt();
  }

  /** @param {string} name @param {Params} given @param {number} nesting @returns {Routine} */
  *pattern(name, given, nesting) {
    if (nesting > MAX_NESTING) throw failure('E_LIMIT', `patterns call one another more than ${MAX_NESTING} deep`);
    const { steps, params } = lookUp(patterns, 'pattern', name);
    yield* this.steps(steps, { index: 0, ...params, ...given }, `${name}/steps`, nesting + 1);
  }

  /** @param {PatternStep[]} steps @param {Params} params @param {string} place @param {number} nesting @returns {Routine} */
  *steps(steps, params, place, nesting) {
    for (const [index, step] of steps.entries()) {
      if (this.allows(step, params)) yield* this.timed(step, params, `${place}/${index}`, nesting);
    }
  }

  /** @param {string} name @param {PatternStep} step @param {Params} params */
  call(name, step, params) {
    const context = { node: this.node, random: this.random, params, index: params.index };
    return lookUp(actions, 'action', filled(name, params))(filled(step.with ?? {}, params), context);
  }

  /** @param {PatternStep} step @param {Params} params */
  allows(step, params) {
    return (!step.if || this.call(step.if, step, params)) && !(step.unless && this.call(step.unless, step, params));
  }

  /** @param {Routine[]} routines @param {'all' | 'first'} need */
  fork(routines, need) {
    const branches = routines.map((routine) => () => drive(new Sequence(), routine, this.setting));
    return together(new Sequence(), branches, this.setting, need);
  }

  /** @param {PatternStep} step @param {Params} params @param {string} place @param {number} nesting @returns {Routine} */
  *timed(step, params, place, nesting) {
    const routine = this.step(step, params, place, nesting);
    if (step.label) this.label = filled(step.label, params);
    try {
      if (step.timeout === undefined) return yield* routine;
      const limit = this.wait(place, 'its timeout', () => delay(filled(step.timeout, params), this.setting));
      yield this.fork([routine, limit], 'first');
    } catch (error) {
      const fault = error instanceof Error ? error : new Error(internal.inspect(error));
      if (!('step' in fault)) Object.assign(fault, { step: place, message: `pattern ${place}: ${fault.message}` });
      throw fault;
    }
  }

  /** @param {string} place @param {string} waitsFor @param {() => unknown} begin @returns {Routine} */
  *wait(place, waitsFor, begin) {
    this.waits.set(begin, { step: place, waitsFor, since: this.now() });
    try {
      yield begin;
    } finally {
      this.waits.delete(begin);
    }
  }

  /** @param {PatternStep} step @param {Params} params @param {string} place @param {number} nesting @returns {Routine} */
  *step(step, params, place, nesting) {
    const kind = /** @type {keyof PatternStep} */ (kindOf(step));
    const inner = /** @type {PatternStep[]} */ (step[kind]);
    const branch = (/** @type {PatternStep} */ one) =>
      this.timed(one, params, `${place}/${kind}/${inner.indexOf(one)}`, nesting);
    const allowed = () => inner.filter((one) => this.allows(one, params));
    const wait = (/** @type {() => unknown} */ begin) => this.wait(place, `${kind} ${value}`, begin);
    const value = Array.isArray(inner) && kind !== 'wait' ? undefined : filled(inner, params);
    switch (kind) {
      case 'do':
        return yield* wait(() => flowOf(this.call(/** @type {string} */ (step.do), step, params)));
      case 'wait':
        return yield* wait(() =>
          delay(Array.isArray(value) ? this.random.range(value[0], value.at(-1)) : value, this.setting),
        );
      case 'pattern':
        return yield* this.pattern(value, filled(step.with ?? {}, params), nesting);
      case 'steps':
        return yield* this.steps(inner, params, `${place}/steps`, nesting);
      case 'repeat':
        return yield* this.repeat(step, value === 'forever' ? Infinity : value, params, place, nesting);
      case 'parallel':
      case 'race':
        return yield this.fork(allowed().map(branch), kind === 'race' ? 'first' : 'all');
      case 'choose': {
        const chosen = this.random.weighted(allowed().map((one) => [one, filled(one.weight ?? 1, params)]));
        return chosen && (yield* branch(/** @type {PatternStep} */ (chosen)));
      }
      case 'clip':
        return yield* wait(() => this.play(value, filled(step.marker, params)));
      case 'event':
        return yield* wait(() => awaitEvent(new Sequence(), this.node.length > 0 ? this.node : null, value));
      case 'signal':
        return yield* wait(() => $.signal.waitFor(value));
      case 'emit':
        (this.node.length > 0 ? this.node : $).emit(value, filled(step.with ?? {}, params));
    }
  }

  /** @param {PatternStep} step @param {number} count @param {Params} params @param {string} place @param {number} nesting @returns {Routine} */
  *repeat(step, count, params, place, nesting) {
    for (let index = 0; index < count && !(step.until && this.call(step.until, step, params)); index++) {
      const began = this.now();
      yield* this.steps(step.steps ?? [], { ...params, index }, `${place}/steps`, nesting);
      if (count === Infinity && this.now() === began) yield NEXT_STEP_MS;
    }
  }

  /** @param {string} clip @param {string | undefined} marker */
  play(clip, marker) {
    const player = $.anim.player(this.node);
    player.play(clip, { restart: true });
    return marker ? player.marker(marker) : player.finished();
  }
}

/** @param {string} path */
function loadFile(path) {
  const all = Object.entries(internal.readFormat('patterns', path).patterns);
  const loaded = all.map(([name, data]) => /** @type {const} */ ([name, checked(name, data, path)]));
  for (const [name, data] of loaded) patterns.set(name, data);
}

internal.checkers.patterns = loadFile;

$.pattern = {
  action(name, action) {
    actions.set(name, callable(action));
    return this;
  },
  define(name, data) {
    patterns.set(name, checked(name, data));
    return this;
  },
  load(path) {
    internal.watched('patterns', path, loadFile);
    return this;
  },
  has: (name) => patterns.has(name),
  run(name, options = {}) {
    lookUp(patterns, 'pattern', name);
    warnOfUnknown(options, `${ROOT_OPTIONS} params stream`, 'run');
    const flow = Sequence.root(options, 'transient');
    // It owns what its actions schedule, so that nothing fires after it has ended.
    const scope = new OwningScope(internal.openScope(internal.scope(options), 'all but nodes'));
    const setting = { scopeId: scope.scopeId, clock: options.clock };
    const run = new Performance($(options.node).first(), $.random.stream(options.stream ?? 'pattern'), setting);
    const began = run.now();
    /** @type {PatternRun['debug']} */
    const debug = () => ({
      name,
      state: flow.state,
      label: run.label,
      elapsed: run.now() - began,
      waits: [...run.waits.values()].map(({ since, ...wait }) => ({ ...wait, elapsed: run.now() - since })),
    });
    flow.atEnd(() => scope.close());
    return Object.assign(drive(flow, run.pattern(name, options.params ?? {}, 0), setting), { debug });
  },
};

// `$.scene`: a scene is prepared while the old one still runs, and only then takes its place.

import { callable, failure, finite, internal, warnOfUnknown } from './internal.js';
import { GAME, OwningScope, scopedPromise } from './scope.js';
import { delay, drive, NEXT_STEP_MS, Sequence, start, together } from './sequence.js';

/** @import { Routine } from './sequence.js' */

const TRANSITIONS = ['none', 'fade', 'wipe', 'checker'];
const OPTIONS = /** @type {const} */ (['transition', 'ms', 'data', 'keepUI', 'steps', 'resources']);
const HOOKS = /** @type {const} */ (['prepare', 'enter', 'exit', 'update', 'render']);
/** Switching goes on in a pause, and belongs to no scene. @type {import('./sequence.js').Setting} */
const SWITCHING = { scopeId: GAME, clock: 'ui' };

/**
 * One stay in a scene. `ambientId` is where its hooks run.
 * @typedef {{ name: string, scene: Scene, scope: OwningScope, ambientId: number, options: AsyncLoadOptions,
 *   isEntered: boolean }} Visit
 */

/** @type {Map<string, Scene>} */
const scenes = new Map();
/** @type {string[]} */
const stack = [];
const defaults = { transition: 'fade', ms: 300 };
/** @type {Visit | undefined} */
let visit;
/** The switch that is under way. @type {Sequence | undefined} */
let switching;
/** The name of the scene that was last asked for. @type {string | undefined} */
let wanted;
/** The scene that the switch has yet to enter. @type {Visit | undefined} */
let upcoming;
/** @type {Sequence | undefined} */
let beat;
let progress = 1;
/** `share` is its part of the switch's progress. @type {{ request: ResourceRequest, share: number } | undefined} */
let loading;
/** How much of the screen the transition hides. */
let cover = 0;

/** What each line of an `enter` made to outlast its scene. @type {Map<string, { scopeId: number, by: Visit }>} */
const leftovers = new Map();
/** @type {Visit | undefined} */
let entering;

internal.scopeOfCaller = () => {
  if (!entering) return GAME;
  const lines = (new Error().stack ?? '').split('\n').filter((line) => !/<sente>|\(native\)/.test(line));
  const key = entering.name + lines.join();
  const left = leftovers.get(key);
  if (left?.by === entering) return left.scopeId;
  if (left) internal.closeScope(left.scopeId);
  const scopeId = internal.openScope(GAME);
  leftovers.set(key, { scopeId, by: entering });
  return scopeId;
};

/** @param {Visit | undefined} of @param {typeof HOOKS[number]} hook @param {unknown[]} args */
function runHook(of, hook, ...args) {
  if (of?.scene[hook]) internal.runIn(of.ambientId, of.scene[hook], of.scene, ...args);
}

/** @param {Visit} next @param {unknown} prepared */
function commit(next, prepared) {
  const previous = visit;
  runHook(previous, 'exit', $);
  if (previous) $.emit('scene:exit', { name: previous.name });
  // What handlers make while the old scene ends is cleared with it.
  internal.setSceneScope(GAME);
  internal.clearTweens?.();
  previous?.scope.close();
  $.world.clearBounds().resume();
  internal.clearScene();

  visit = next;
  internal.setSceneScope(next.ambientId);
  entering = next;
  runHook(next, 'enter', $, prepared);
  entering = undefined;
  $.emit('scene:enter', { name: next.name });
}

/** @param {string} transition @param {number} to @param {number} ms */
function* veil(transition, to, ms) {
  const perBeat = (1000 * $.time.simDt()) / ms;
  while (cover !== to) {
    cover = Math.abs(to - cover) <= perBeat + 1e-9 ? to : cover + Math.sign(to - cover) * perBeat;
    internal.setVeil(transition, cover);
    if (cover !== to) yield NEXT_STEP_MS;
  }
}

/** Requests share this wait, so that one on every tick cannot put the switch off for ever. */
function nextBeat() {
  if (!beat?.isPending()) beat = delay(NEXT_STEP_MS, SWITCHING);
  const wait = new Sequence();
  beat.whenEnded(() => wait.end('done'));
  return wait;
}

/** @param {LoadingStep[]} steps */
function* work(steps) {
  const total = steps.reduce((sum, step) => sum + (step.total ?? 1), 0);
  let nDone = 0;
  for (const step of steps) {
    for (let index = 0; index < (step.total ?? 1); index++) {
      step.work(index);
      progress = ++nDone / total;
      yield;
    }
  }
}

/** @param {Visit} next @param {AsyncLoadOptions} options @returns {Routine} */
function* prepare(next, { resources = [], steps = [], data }) {
  const inside = { scopeId: next.scope.scopeId, clock: SWITCHING.clock };
  if (resources.length > 0) {
    const request = $.resource.request(resources, { scope: next.scope });
    loading = { request, share: steps.length > 0 ? 0.5 : 1 };
    next.scope.own(() => request.release());
    yield request;
  }
  if (steps.length > 0) yield () => $.task.each(() => work(steps), { scope: next.scope });
  if (!next.scene.prepare) return data;
  const prepared = internal.callIn(inside.scopeId, next.scene.prepare, next.scene, $, data);
  // A number is a result here, not a wait.
  return typeof prepared?.then === 'function' ? yield start(prepared, inside) : prepared;
}

/** @param {Visit} next @param {AsyncLoadOptions} options @returns {Routine} */
function* change(next, options) {
  const { transition = defaults.transition } = options;
  const ms = transition === 'none' ? 0 : Math.max(0, options.ms ?? defaults.ms);
  const run = (/** @type {Generator} */ routine) => () => drive(new Sequence(), routine, SWITCHING);
  try {
    yield nextBeat;
    const steps = [run(prepare(next, options)), run(veil(transition, ms > 0 ? 1 : 0, ms))];
    const [prepared] = yield together(new Sequence(), steps, SWITCHING, 'all');
    // What ended the wait may have been a callback in the middle of a tick.
    if (next.scene.prepare || options.steps || options.resources) yield NEXT_STEP_MS;
    [progress, loading] = [1, undefined];
    [upcoming, next.isEntered] = [undefined, true];
    commit(next, prepared);
    if (cover > 0) yield NEXT_STEP_MS;
  } catch (error) {
    if (upcoming === next) upcoming = undefined;
    next.scope.close();
    internal.run(() => {
      throw error;
    });
    $.emit('scene:failed', { name: next.name, error });
  }
  yield* veil(transition, 0, ms);
}

/** @param {string} transition @param {number} ms */
function checkTransition(transition, ms) {
  finite(ms, 'the time');
  if (TRANSITIONS.includes(transition)) return;
  throw failure('E_UNKNOWN_NAME', `the transition must be one of ${TRANSITIONS.join(', ')}, not '${transition}'`);
}

/** @param {string} name @param {Scene} scene @param {AsyncLoadOptions} options */
function begin(name, scene, options) {
  switching?.cancel();
  const scope = new OwningScope(internal.openScope(GAME));
  const ambientId = scene.scoped ? scope.scopeId : internal.openScope(scope, 'transient');
  const [next, flow] = [{ name, scene, scope, ambientId, options, isEntered: false }, new Sequence()];
  [switching, upcoming, wanted, progress, loading] = [flow, next, name, 0, undefined];
  drive(flow, change(next, options), SWITCHING).atEnd(() => {
    if (upcoming === next) upcoming = undefined;
    if (!next.isEntered) scope.close();
  });
}

/** Whether a request only repeats the one under way. @param {string} name @param {AsyncLoadOptions} options */
function isUnderWay(name, options) {
  if (upcoming?.name !== name || upcoming.scene !== scenes.get(name)) return false;
  const asked = upcoming.options;
  return OPTIONS.every((key) => asked[key] === options[key]);
}

/**
 * Gives whether the scene was entered.
 * @param {string} name
 * @param {AsyncLoadOptions} options
 * @returns {Promise<boolean>}
 */
function request(name, options = {}) {
  warnOfUnknown(options, OPTIONS.join(' '), 'load');
  checkTransition(options.transition ?? defaults.transition, options.ms ?? defaults.ms);
  for (const step of options.steps ?? []) callable(step?.work);

  const scene = scenes.get(name);
  if (!scene) {
    internal.run(() => {
      throw failure('E_UNKNOWN_NAME', `there is no scene named ${internal.inspect(name)}`);
    });
    return Promise.resolve(false);
  }
  if (!isUnderWay(name, options)) begin(name, scene, { ...options });
  const [flow, next] = [/** @type {Sequence} */ (switching), /** @type {Visit} */ (upcoming)];
  return scopedPromise((resolve) => flow.atEnd(() => resolve(next.isEntered)));
}

internal.sceneVisit = () => ({ name: visit?.name, options: visit?.options, wanted });

internal.scopedScene = () => (visit?.scene.scoped ? visit.scope : undefined);

$.scene = {
  add(name, scene) {
    if (typeof name !== 'string') throw failure('E_BAD_ARGUMENT', `add: the name is ${internal.inspect(name)}`);
    /** @type {Scene} */
    const hooks = typeof scene === 'function' ? { enter: scene } : scene;
    if (hooks === null || typeof hooks !== 'object') {
      throw failure('E_BAD_ARGUMENT', `add: a scene is an object or a function, not ${internal.inspect(scene)}`);
    }
    for (const hook of HOOKS) if (hooks[hook]) callable(hooks[hook]);
    scenes.set(name, hooks);
    return this;
  },
  load(name, options) {
    request(name, options);
    return $.scene;
  },
  change: (name, options) => $.scene.load(name, options),
  loadAsync: (name, options) => request(name, options),
  restart: (options) => (visit ? $.scene.load(visit.name, options) : $.scene),
  push(name, options) {
    if (visit && scenes.has(name) && !isUnderWay(name, options ?? {})) stack.push(visit.name);
    return $.scene.load(name, options);
  },
  pop(options) {
    const name = stack.pop();
    return name === undefined ? $.scene : $.scene.load(name, options);
  },
  stack: () => [...stack],
  transition(transition = 'fade', ms = 300) {
    checkTransition(transition, ms);
    Object.assign(defaults, { transition, ms });
    return this;
  },
  busy: () => switching?.isPending() ?? false,
  progress() {
    if (!loading) return progress;
    const { bytes_done: nDone, bytes_total: nTotal } = loading.request.progress();
    return loading.share * (nTotal > 0 ? nDone / nTotal : 0) + (1 - loading.share) * progress;
  },
  request: () => loading?.request ?? null,
  current: () => visit?.name ?? null,
  names: () => [...scenes.keys()],
  has: (name) => scenes.has(name),
  remove: (name) => scenes.delete(name),
  get scope() {
    return visit?.scope ?? null;
  },
};

$.update((dt) => runHook(visit, 'update', dt, $));
$.render(() => runHook(visit, 'render', $));

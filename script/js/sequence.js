// The handle behind flows, patterns, tasks and waits. Unlike a promise it can be cancelled, and it goes on at once, so
// it loses no tick.

import { callable, failure, internal } from './internal.js';
import { endWith, GAME, OwningScope, ownIn } from './scope.js';

/** @typedef {Generator<unknown, any, any>} Routine */

/** The pending flows that no other flow waits for. @type {Set<Sequence>} */
export const roots = new Set();

export const ROOT_OPTIONS = 'scope node untilDeath clock';

const nothing = () => {};

/** Whether it is one of a promise's own resolving functions, as an `await` gives. @param {Function} handler */
const settlesPromise = (handler) => handler.name === '' && String(handler).endsWith('[native code]\n}');

/** @implements {Flow} */
export class Sequence {
  /** @type {Flow['state']} */
  state = 'pending';
  /** @type {unknown} */
  #result;
  /** @type {(() => void)[]} */
  #waiters = [];
  /** What it gives up when it ends, however that happens. @type {(() => unknown)[]} */
  #cleanUps = [];
  /** Logs a failure, unless something comes to handle it before the callback ends. @type {Promise<never> | undefined} */
  #unheard;
  /** Where code that awaits it goes on. @type {number | undefined} */
  #homeId;

  /** A flow that the game starts. @param {FlowOptions} [options] @param {'lasting' | 'transient'} [kind] */
  static root(options, kind = 'lasting') {
    const scopeId = kind === 'lasting' ? internal.lastingScope(options) : internal.scope(options);
    // Refuses an unknown clock.
    internal.steps(options?.clock);
    const flow = new Sequence();
    flow.#homeId = internal.scope(options);
    const cancel = () => flow.cancel();
    if (options?.node !== undefined) flow.atEnd(endWith(options.node, cancel, options.untilDeath ?? true));
    roots.add(flow);
    return flow.atEnd(ownIn(scopeId, cancel));
  }

  /** @param {() => unknown} cleanUp */
  atEnd(cleanUp) {
    if (this.state === 'pending') this.#cleanUps.push(cleanUp);
    else cleanUp();
    return this;
  }

  /** @param {Flow['state']} state @param {unknown} [result] */
  end(state, result) {
    if (this.state !== 'pending') return false;
    [this.state, this.#result] = [state, result];
    roots.delete(this);
    if (state === 'failed' && this.#waiters.length === 0) this.#unheard = Promise.reject(result);
    for (const cleanUp of this.#cleanUps.splice(0)) cleanUp();
    for (const waiter of this.#waiters.splice(0)) internal.run(waiter);
    return true;
  }

  /** @param {(state: Flow['state'], result: any) => unknown} waiter */
  whenEnded(waiter) {
    this.#unheard?.catch(nothing);
    if (this.state === 'pending') this.#waiters.push(() => waiter(this.state, this.#result));
    else waiter(this.state, this.#result);
  }

  /** Ends as `other` does, and cancels it by ending first. @param {Sequence} other */
  follow(other) {
    roots.delete(other);
    other.whenEnded((state, result) => this.end(state, result));
    return this.atEnd(() => other.cancel());
  }

  /** Ends as the step that `body` gives does. @param {() => unknown} body */
  attempt(body) {
    try {
      return this.follow(flowOf(body()));
    } catch (error) {
      this.end('failed', error);
      return this;
    }
  }

  /** @type {Flow['then']} */
  // biome-ignore lint/suspicious/noThenProperty: being awaitable is the point
  then(onDone, onFailure) {
    const [next, scopeId] = [new Sequence(), internal.scope()];
    const homeId = this.#homeId ?? scopeId;
    next.#homeId = homeId;
    this.whenEnded((state, result) => {
      const handler = state === 'done' ? onDone : state === 'failed' ? onFailure : undefined;
      if (typeof handler !== 'function') next.end(state, result);
      else if (next.state !== 'pending') return;
      else if (settlesPromise(handler)) next.attempt(() => internal.resumeIn(homeId, handler, result));
      else next.attempt(() => internal.callIn(scopeId, handler, undefined, result));
    });
    return next.atEnd(() => this.cancel());
  }

  /** @type {Flow['catch']} */
  catch(onFailure) {
    return this.then(undefined, onFailure);
  }

  /** @param {(state: Flow['state']) => unknown} onEnd @returns {this} */
  finally(onEnd) {
    callable(onEnd);
    const scopeId = internal.scope();
    return this.atEnd(() => internal.runIn(scopeId, onEnd, undefined, this.state));
  }

  cancel() {
    return this.end('cancelled');
  }

  value() {
    return this.state === 'done' ? this.#result : undefined;
  }

  done() {
    return this.state === 'done';
  }

  isPending() {
    return this.state === 'pending';
  }

  isCancelled() {
    return this.state === 'cancelled';
  }
}

/** @param {any} value */
export const isThenable = (value) => typeof value?.then === 'function';

/** @param {any} value @returns {value is Routine} */
export const isRoutine = (value) => value?.[Symbol.toStringTag] === 'Generator';

/** A flow that ends as a thenable does, or that is done with any other value. @param {any} value */
export function flowOf(value) {
  if (value instanceof Sequence) return value;
  const flow = new Sequence();
  if (!isThenable(value)) {
    flow.end('done', value);
    return flow;
  }
  value.then(
    (/** @type {unknown} */ result) => void flow.end('done', result),
    (/** @type {unknown} */ error) => void flow.end('failed', error),
  );
  return flow.atEnd(() => flow.isCancelled() && value.cancel?.());
}

/** Where a flow's steps run. @typedef {{ scopeId: number, clock: Clock | undefined }} Setting */

/** @param {FlowOptions} [options] @returns {Setting} */
export const settingOf = (options) => ({ scopeId: internal.scope(options), clock: options?.clock });

/** @param {number} ms @param {Setting} setting */
export function delay(ms, { clock }) {
  const flow = new Sequence();
  if (ms <= 0) return flowOf(undefined);
  const id = internal.addOwnTimer(ms, () => flow.end('done'), { clock });
  return flow.atEnd(() => $.time.cancel(id));
}

/** A wait so short that it ends on the next step of its clock. */
export const NEXT_STEP_MS = 1;

/** @param {unknown} step @param {Setting} setting @param {number} [index] */
export function start(step, setting, index = 0) {
  const given = typeof step === 'function' ? internal.callIn(setting.scopeId, step, undefined, index) : step;
  if (isRoutine(given)) return drive(new Sequence(), given, setting);
  return typeof given === 'number' ? delay(given, setting) : flowOf(given);
}

/** A step that throws is a failed one. @param {unknown} step @param {Setting} setting @param {number} [index] */
function started(step, setting, index) {
  try {
    return start(step, setting, index);
  } catch (error) {
    const flow = new Sequence();
    flow.end('failed', error);
    return flow;
  }
}

/** What a generator has yielded, as a step. @param {unknown} value */
function stepOf(value) {
  if (value === undefined) return NEXT_STEP_MS;
  if (value && ['object', 'string'].includes(typeof value) && !isThenable(value) && !isRoutine(value)) {
    internal.warn('E_BAD_ARGUMENT', 'a flow yielded something that cannot be waited for, and goes on at once');
  }
  return value;
}

/**
 * Runs a generator, which waits for each step that it yields. A loop, so that instant steps take no stack.
 * @param {Sequence} flow
 * @param {Routine} routine
 * @param {Setting} setting
 */
export function drive(flow, routine, setting) {
  /** @type {Sequence | undefined} */
  let awaited;
  /** The most common step, a time, needs no flow of its own. @type {number | undefined} */
  let timerId;
  let isRunning = false;
  const timing = { clock: setting.clock };
  const wake = () => advance('done', undefined);
  const advance = (/** @type {Flow['state']} */ state, /** @type {unknown} */ result) => {
    isRunning = true;
    try {
      while (flow.isPending() && state !== 'pending') {
        if (state === 'cancelled') return void flow.cancel();
        const resume = state === 'done' ? routine.next : routine.throw;
        const { done, value } = internal.callIn(setting.scopeId, resume, routine, result);
        if (done) return void flow.end('done', value);
        const step = stepOf(value);
        if (typeof step === 'number' && step > 0) {
          timerId = internal.addOwnTimer(step, wake, timing);
          return;
        }
        awaited = started(step, setting);
        roots.delete(awaited);
        state = 'pending';
        awaited.whenEnded((ended, gave) => {
          if (isRunning) [state, result] = [ended, gave];
          else advance(ended, gave);
        });
      }
    } catch (error) {
      if (!flow.end('failed', error)) throw error;
    } finally {
      isRunning = false;
      if (!flow.isPending()) stop();
    }
  };
  const stop = () => {
    if (isRunning) return;
    awaited?.cancel();
    if (timerId !== undefined) $.time.cancel(timerId);
    internal.runIn(setting.scopeId, routine.return, routine);
  };
  flow.atEnd(stop);
  advance('done', undefined);
  return flow;
}

/** @param {Sequence} flow @param {unknown[]} steps @param {Setting} setting @param {'all' | 'first'} need */
export function together(flow, steps, setting, need) {
  /** @type {unknown[]} */
  const results = steps.map(() => undefined);
  let left = steps.length;
  steps.forEach((step, index) => {
    // One that will not be started may be running already.
    if (!flow.isPending()) {
      if (step instanceof Sequence) step.cancel();
      return;
    }
    const branch = started(step, setting, index);
    roots.delete(branch);
    branch.whenEnded((state, result) => {
      results[index] = result;
      if (state !== 'done' || need === 'first') flow.end(state, result);
      else if (--left === 0) flow.end('done', results);
    });
    flow.atEnd(() => branch.cancel());
  });
  if (steps.length === 0) flow.end('done', results);
  return flow;
}

/** @param {Sequence} flow @param {number} ms @param {Setting} setting @param {string} what */
export function expire(flow, ms, setting, what) {
  const error = failure('E_EXPIRED', `${what} did not come within ${ms} ms`);
  const timer = delay(Math.max(ms, NEXT_STEP_MS), setting);
  timer.whenEnded((state) => state === 'done' && flow.end('failed', error));
  return flow.atEnd(() => timer.cancel());
}

/** @param {Sequence} flow @param {Nodes | null} target @param {string} name */
export function awaitEvent(flow, target, name) {
  const source = /** @type {any} */ (target === null ? $ : $(target));
  if (target !== null && !source.exists()) throw failure('E_MISSING_TARGET', `no node is there to send '${name}'`);
  const hear = (/** @type {unknown} */ event) => flow.end('done', event);
  const scope = new OwningScope(internal.openScope(GAME));
  source.on(name, hear, { scope });
  return flow.atEnd(() => scope.close());
}

// `$.flow`: steps in turn, side by side or repeated.

import { callable, failure, finite, internal, warnOfUnknown } from './internal.js';
import {
  awaitEvent,
  delay,
  drive,
  expire,
  flowOf,
  isRoutine,
  isThenable,
  NEXT_STEP_MS,
  ROOT_OPTIONS,
  roots,
  Sequence,
  settingOf,
  start,
  together,
} from './sequence.js';

/** @import { Routine, Setting } from './sequence.js' */

/** @param {FlowOptions | undefined} options @param {'transient'} [kind] */
function begin(options, kind) {
  warnOfUnknown(options, ROOT_OPTIONS, 'a flow');
  return Sequence.root(options, kind);
}

/** @param {unknown} steps @returns {unknown[]} */
function listOf(steps) {
  if (!Array.isArray(steps))
    throw failure('E_BAD_ARGUMENT', `expected a list of steps, not ${internal.inspect(steps)}`);
  for (const step of steps) {
    if (typeof step === 'number') wait(step);
    else if (typeof step !== 'function' && !isThenable(step) && !isRoutine(step)) {
      throw failure('E_BAD_ARGUMENT', `a step is a time, a function or a promise, not ${internal.inspect(step)}`);
    }
  }
  return [...steps];
}

/** @param {number} ms */
const wait = (ms, what = 'the time') => (ms === Infinity ? ms : finite(ms, what));

/** @param {number} count @param {(index: number) => unknown} stepAt @param {Setting} setting @returns {Routine} */
function* inTurn(count, stepAt, setting) {
  const results = [];
  for (let index = 0; index < count; index++) {
    if (index > 0) yield NEXT_STEP_MS;
    const result = yield start(stepAt(index), setting, index);
    if (count < Infinity) results.push(result);
  }
  return results;
}

/** @param {unknown[]} steps @param {FlowOptions | undefined} options @param {'all' | 'first'} need */
const branch = (steps, options, need) => together(begin(options), steps, settingOf(options), need);

$.flow = {
  series(steps, options) {
    const [list, setting] = [listOf(steps), settingOf(options)];
    const flow = begin(options);
    for (const step of list.filter((step) => step instanceof Sequence)) {
      roots.delete(step);
      flow.atEnd(() => step.cancel());
    }
    return drive(
      flow,
      inTurn(list.length, (index) => list[index], setting),
      setting,
    );
  },
  repeat(n, step, options) {
    const [count, setting] = [wait(n, 'the count') < 0 ? Infinity : n, settingOf(options)];
    callable(step);
    return drive(
      begin(options),
      inTurn(count, () => step, setting),
      setting,
    );
  },
  parallel: (steps, options) => branch(listOf(steps), options, 'all'),
  race: (steps, options) => branch(listOf(steps), options, 'first'),
  delay(ms, options) {
    wait(ms);
    return begin(options).attempt(() => delay(ms, settingOf(options)));
  },
  after(ms, step, options) {
    wait(ms);
    callable(step);
    return $.flow.run(function* () {
      yield ms;
      return yield () => {
        const given = step();
        // A number is a result here, not a wait.
        return isRoutine(given) ? given : flowOf(given);
      };
    }, options);
  },
  run(body, options) {
    const routine = callable(body)();
    if (!isRoutine(routine)) {
      throw failure('E_BAD_ARGUMENT', 'run: expected a generator function, written function* () {…}');
    }
    return drive(begin(options), routine, settingOf(options));
  },
  until(test, options) {
    callable(test);
    return $.flow.run(function* () {
      for (;;) {
        const result = test();
        if (result) return result;
        yield NEXT_STEP_MS;
      }
    }, options);
  },
  timeout(ms, step, options) {
    const [[only], setting] = [listOf([step]), settingOf(options)];
    wait(ms);
    return expire(begin(options), ms, setting, 'the end of this step').attempt(() => start(only, setting));
  },
  event(target, name, options) {
    const heard = awaitEvent(new Sequence(), target, name);
    return begin(options, 'transient').follow(heard);
  },
  cancel: (flow) => flow?.cancel() ?? false,
  cancelAll: () => [...roots].filter((flow) => flow.cancel()).length,
  active: () => roots.size,
  now: () => $.time.simTime() * 1000,
};

// Waiting in a test. These are not timers, so nothing that the game cancels or pauses can lose them.

import { callable, extend, failure, finite, internal } from './internal.js';
import { record } from './test-checks.js';
import { virtualInput } from './virtual-input.js';

/**
 * @typedef {object} Waiter
 * @property {(isFrame: boolean, isBeat: boolean) => unknown} poll Gives a true value to end the wait.
 * @property {(value: any) => void} resolve
 * @property {(reason: unknown) => void} reject
 * @property {Error} mark
 */

/** @type {Set<Waiter>} */
const waiters = new Set();
let hasStepped = false;

/** @param {boolean} isFrame @param {boolean} isBeat */
function wake(isFrame, isBeat) {
  hasStepped = true;
  for (const waiter of waiters) {
    try {
      const value = waiter.poll(isFrame, isBeat);
      if (!value) continue;
      waiter.resolve(value);
    } catch (error) {
      waiter.reject(error);
    }
    waiters.delete(waiter);
  }
}

/** @param {Waiter['poll']} poll @returns {Promise<any>} */
function wait(poll, mark = new Error()) {
  internal.watchSteps(wake);
  return new Promise((resolve, reject) => waiters.add({ poll, resolve, reject, mark }));
}

/** Where the last wait that is still open was begun. */
export const lastWait = () => [...waiters].at(-1)?.mark;

/** @param {number} n @param {string} what */
function count(n, what) {
  if (Number.isInteger(finite(n, what)) && n >= 0) return n;
  throw failure('E_BAD_NUMBER', `${what} must be a whole number from 0, not ${n}`);
}

extend($.test, {
  ...virtualInput,
  ticks(n = 1) {
    const end = $.time.tick() + count(n, 'the number of ticks');
    return n === 0 ? Promise.resolve() : wait((isFrame) => !isFrame && $.time.tick() >= end);
  },
  frames(n = 1) {
    // Before its first step the first frame is still whole, and counts.
    const isAtStart = !hasStepped && $.time.frame() <= 1 && $.time.tick() === 0;
    const end = (isAtStart ? 0 : $.time.frame()) + count(n, 'the number of frames');
    return n === 0 ? Promise.resolve() : wait((isFrame) => isFrame && $.time.frame() >= end);
  },
  until(condition, maxFrames = 600) {
    const mark = new Error();
    let nLeft = count(maxFrames, 'the number of frames');
    const poll = () => {
      const value = condition();
      if (value instanceof Promise) throw failure('E_BAD_ARGUMENT', 'until: the condition cannot be async');
      if (value) record(true, undefined, 'until', String);
      return value;
    };
    const atOnce = callable(condition) && poll();
    if (atOnce) return Promise.resolve(atOnce);
    return wait((isFrame, isBeat) => {
      const value = !isFrame && poll();
      if (value || !isBeat || --nLeft > 0) return value;
      const message = `until: ${condition} was still false after ${maxFrames} frames`;
      throw Object.assign(failure('E_TEST', message), { stack: mark.stack });
    }, mark);
  },
});

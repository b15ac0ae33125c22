// The parts of `$.time` that give handles or promises.

import { callable, extend, failure, finite, internal } from './internal.js';

const { time } = $;

class TimerHandle {
  /** @param {number} id */
  constructor(id) {
    this.id = id;
  }

  cancel() {
    return time.cancel(this.id);
  }
}

/** @param {number} factor @param {number} ms @returns {Cancellable} */
function hold(factor, ms) {
  const id = internal.hold(factor, ms);
  return { cancel: () => internal.releaseHold(id) };
}

/** @type {Time['freeze']} */
const freeze = (ms = 70, { frames } = {}) => hold(0, frames === undefined ? ms : frames * 1000 * time.simDt());

/** @type {Map<string, number>} */
const marks = new Map();

extend(time, {
  onTick: (hook, options) => time.everyTicks(1, hook, options),
  everyTicks: (n, hook, options) => new TimerHandle(internal.addTickTimer(n, hook, options, true)),
  afterTicks: (n, hook, options) => new TimerHandle(internal.addTickTimer(n, hook, options, false)),
  wait(ms, options) {
    finite(ms, 'the time');
    return new Promise((resolve) => time.after(ms, resolve, options));
  },
  freeze,
  hitStop: freeze,
  frozen: () => time.freezeLeft() > 0,
  slow: (ms = 200, speed = 0.3) => hold(speed, ms),
  mark(name) {
    marks.set(name, time.tick());
    return time.tick();
  },
  since(name) {
    const tick = marks.get(name);
    if (tick === undefined) throw failure('E_UNKNOWN_NAME', `since: there is no mark '${name}'`);
    return time.tick() - tick;
  },
  duration(n, options) {
    /** @type {(() => void)[]} */
    const waiters = [];
    let end = time.tick() + finite(n, 'the number of ticks');
    let hasEnded = false;
    const timer = time.afterTicks(
      n,
      () => {
        hasEnded = true;
        for (const waiter of waiters) internal.run(waiter);
      },
      options,
    );
    return {
      left: () => Math.max(0, end - time.tick()),
      expired: () => time.tick() >= end,
      onEnd(waiter) {
        if (hasEnded) waiter();
        else waiters.push(callable(waiter));
        return this;
      },
      cancel() {
        end = Math.min(end, time.tick());
        return timer.cancel();
      },
    };
  },
});

extend($, {
  wait: time.wait,
  async sequence(steps) {
    for (const step of steps) {
      await (typeof step === 'number' ? time.wait(step) : typeof step === 'function' ? step() : step);
    }
  },
});

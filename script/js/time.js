// The parts of `$.time` that give handles or promises.

import { callable, extend, failure, finite, internal } from './internal.js';

import { own } from './scope.js';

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

/** @param {() => number} take Gives the id of a hold or lock. @param {Scoped | null} options */
function token(take, options) {
  const release = () => internal.releaseHold(id);
  // One that ends by itself needs an owner only if the game names one.
  const disown = options === null ? undefined : own(release, options);
  const id = take();
  const cancel = () => {
    disown?.();
    release();
  };
  return { cancel, release: cancel };
}

/** @param {number} factor @param {number} ms @param {Scoped} [options] */
const hold = (factor, ms, options) => {
  if (finite(factor, 'the speed') > 1)
    internal.warn('E_BAD_NUMBER', `slow(ms, speed): a speed of ${factor} counts as 1`);
  finite(ms, 'the time');
  return token(() => internal.hold(factor, ms), options?.scope ? options : null);
};

/** @type {Time['freeze']} */
const freeze = (ms = 70, options = {}) =>
  hold(0, options.frames === undefined ? ms : options.frames * 1000 * time.simDt(), options);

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
  slow: (ms = 200, speed = 0.3, options = {}) => hold(speed, ms, options),
  lock: (options = {}) => token(() => internal.lock(options.presentation), options),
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
    const now = () => internal.steps(options?.clock);
    let end = now() + finite(n, 'the number of ticks');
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
      left: () => Math.max(0, end - now()),
      expired: () => now() >= end,
      onEnd(waiter) {
        if (hasEnded) waiter();
        else waiters.push(callable(waiter));
        return this;
      },
      cancel() {
        end = Math.min(end, now());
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

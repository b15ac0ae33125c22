// `$.debug`: figures, watched values and stopwatches.

import { sample } from './agent.js';
import { callable, failure, internal } from './internal.js';

/** @type {Map<string, () => unknown>} */
const watches = new Map();
/** @type {Map<string, { starts: number[], calls: number, total_ms: number, max_ms: number }>} */
const spans = new Map();

const MAX_SPANS = 1000;
const MAX_NESTING = 64;

$.debug = /** @type {Debug} */ ({
  stats: () => ({
    fps: $.time.fps(),
    frame: $.time.frame(),
    tick: $.time.tick(),
    ...internal.load(),
    watches: Object.fromEntries([...watches].map(([name, read]) => [name, sample(read)])),
  }),
  watch(name, read) {
    watches.set(String(name), callable(read));
    return $.debug;
  },
  unwatch(name) {
    watches.delete(String(name));
    return $.debug;
  },
  profiler: {
    start(name) {
      if (!spans.has(name) && spans.size === MAX_SPANS)
        throw failure('E_LIMIT', `there are ${MAX_SPANS} spans already`);
      const span = spans.get(name) ?? { starts: [], calls: 0, total_ms: 0, max_ms: 0 };
      spans.set(name, span);
      // An exception between `start` and `end` leaves a start behind, perhaps in every frame.
      if (span.starts.push($.time.perfNow()) > MAX_NESTING) span.starts.shift();
    },
    end(name) {
      const span = spans.get(name);
      const start = span?.starts.pop();
      if (!span || start === undefined) {
        internal.warn('E_UNKNOWN_NAME', `profiler.end: '${name}' was not started`);
        return 0;
      }
      const ms = $.time.perfNow() - start;
      span.calls++;
      span.total_ms += ms;
      span.max_ms = Math.max(span.max_ms, ms);
      return ms;
    },
    report: () =>
      Object.fromEntries(
        [...spans].map(([name, { calls, total_ms, max_ms }]) => [
          name,
          { calls, total_ms, avg_ms: total_ms / Math.max(calls, 1), max_ms },
        ]),
      ),
    reset: () => spans.clear(),
  },
});

// `$.task`: long work in slices, within a budget of real time for each frame.

import { callable, failure, finite, internal, warnOfUnknown } from './internal.js';
import { ROOT_OPTIONS, Sequence } from './sequence.js';

/** @type {Set<SlicedTask>} */
const running = new Set();

/** @implements {Task} */
class SlicedTask {
  progress = 0;
  finished = false;
  #flow;
  #work;
  #budgetMs;
  #scopeId;

  /** @param {Iterator<unknown>} work Yields its progress, if it knows it. @param {TaskOptions} options */
  constructor(work, options) {
    warnOfUnknown(options, `${ROOT_OPTIONS} budget label done total step`, 'a task');
    const { budget = 4, label = '', done } = options;
    this.#work = work;
    this.#budgetMs = finite(budget, 'the budget');
    this.#scopeId = internal.scope(options);
    this.label = label;
    if (done !== undefined) callable(done);
    this.#flow = Sequence.root(options).finally((state) => {
      running.delete(this);
      this.finished = true;
      if (state === 'done') this.progress = 1;
      if (done) internal.runIn(this.#scopeId, done, undefined, state !== 'done');
    });
    running.add(this);
  }

  /** At least one step, so that any budget makes progress. */
  slice() {
    const deadline = $.time.perfNow() + this.#budgetMs;
    const work = () => {
      do {
        const { done, value } = this.#work.next();
        if (done) this.#flow.end('done', value);
        else if (typeof value === 'number' && value >= 0 && value <= 1) this.progress = value;
      } while (!this.finished && $.time.perfNow() < deadline);
    };
    try {
      internal.callIn(this.#scopeId, work);
    } catch (error) {
      this.#flow.end('failed', error);
    }
  }

  abort() {
    return this.#flow.cancel();
  }

  cancel() {
    return this.abort();
  }

  /** @type {Task['then']} */
  // biome-ignore lint/suspicious/noThenProperty: being awaitable is the point
  then(onDone, onFailure) {
    return this.#flow.then(onDone, onFailure);
  }
}

/** @param {number} total @param {(index: number, total: number) => unknown} step */
function* counting(total, step) {
  for (let index = 0; index < total; index++) {
    step(index, total);
    if (index + 1 < total) yield (index + 1) / total;
  }
}

$.task = {
  chunked: (options) => new SlicedTask(counting(finite(options?.total, 'the total'), callable(options.step)), options),
  each(body, options = {}) {
    const work = callable(body)();
    if (typeof work?.next !== 'function' || Symbol.asyncIterator in work) {
      throw failure('E_BAD_ARGUMENT', 'each: expected a generator function, written function* () {…}');
    }
    return new SlicedTask(work, options);
  },
  list(items, step, options = {}) {
    const list = [...items];
    callable(step);
    return $.task.chunked({ ...options, total: list.length, step: (index) => step(list[index], index) });
  },
  running: () => running.size,
  abortAll: () => [...running].filter((task) => task.abort()).length,
};

$.update(() => {
  if (running.size > 0) for (const task of [...running]) if (!task.finished) task.slice();
});

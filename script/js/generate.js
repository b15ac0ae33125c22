// `$.generate`: builds a level as data, checks it, tries again a bounded number of times, and only then publishes it.

import { callable, extend, failure, finite, internal, warnOfUnknown } from './internal.js';

const MAX_ATTEMPTS = 10000;

/** All runs share one stream, and each puts its own state there for as long as a step of it takes. */
const stream = () => $.random.stream('$.generate');

/** @param {any} value */
const isGenerator = (value) => typeof value?.next === 'function' && typeof value.throw === 'function';

/**
 * Runs a function, or a generator function step by step, with the draws of one attempt.
 * @param {{ state: RandomState }} draws
 * @param {() => any} body
 * @returns {Generator<unknown, any>}
 */
function* drawing(draws, body) {
  /** @param {() => any} step */
  const resume = (step) => {
    const outer = stream().state();
    stream().restore(draws.state);
    try {
      return step();
    } finally {
      draws.state = stream().state();
      stream().restore(outer);
    }
  };
  const work = resume(body);
  if (!isGenerator(work)) return work;
  for (;;) {
    const { done, value } = resume(() => work.next());
    if (done) return value;
    yield value;
  }
}

/** @param {number} seed */
function drawsOf(seed) {
  const outer = stream().state();
  const state = stream().seed(seed).state();
  stream().restore(outer);
  return { state };
}

/**
 * @param {Recipe<any>} recipe
 * @param {number} seed
 * @returns {Generator<unknown, Generated<any>>}
 */
function* pipeline({ build, validate, fallback, publish, attempts = 8 }, seed) {
  /** @type {Generated<any>} */
  const result = { ok: false, data: null, seed, usedSeed: null, usedFallback: false, failures: [] };
  const seeds = drawsOf(seed ^ 0x5eed5eed);
  let draws = drawsOf(seed);
  for (let attempt = 0; attempt < attempts && !result.ok; attempt++) {
    const derived = attempt === 0 ? seed : yield* drawing(seeds, () => stream().int(1, 0xffffffff));
    const context = { seed: derived, attempt, random: stream() };
    draws = drawsOf(derived);
    const data = yield* drawing(draws, () => build(context));
    yield;
    const isBuilt = data !== null && data !== undefined;
    const verdict = isBuilt ? yield* drawing(draws, () => validate?.(data, context)) : 'nothing was built';
    const problems = verdict === false ? ['validate gave false'] : [verdict].flat().filter((it) => it && it !== true);
    if (problems.length > 0) result.failures.push({ attempt, seed: derived, problems });
    else Object.assign(result, { ok: true, data, usedSeed: derived });
    yield;
  }
  if (!result.ok && fallback) {
    result.data = yield* drawing(draws, () => fallback({ seed, attempt: attempts, random: stream() }));
    result.usedFallback = true;
  }
  if (publish && (result.ok || result.usedFallback)) commit(() => publish(result.data, result));
  return result;
}

/** What `publish` has made goes again if it throws. @param {() => unknown} publish */
function commit(publish) {
  const firstUid = internal.lastUid() + 1;
  try {
    if (isGenerator(publish())) throw failure('E_BAD_ARGUMENT', 'publish must do its work at once, not yield');
  } catch (error) {
    $(`[uid>=${firstUid}]`).remove();
    throw error;
  }
}

/** @param {Recipe<any>} recipe @param {number | undefined} seed */
function start(recipe, seed) {
  warnOfUnknown(recipe, 'build validate fallback publish attempts', 'generate');
  callable(recipe?.build);
  for (const step of [recipe.validate, recipe.fallback, recipe.publish]) if (step) callable(step);
  if (!(finite(recipe.attempts ?? 1, 'attempts') >= 1 && (recipe.attempts ?? 1) <= MAX_ATTEMPTS)) {
    throw failure('E_LIMIT', `attempts must be from 1 to ${MAX_ATTEMPTS}, not ${recipe.attempts}`);
  }
  return pipeline(recipe, finite(seed ?? $.random.int(1, 0xffffffff), 'the seed') >>> 0);
}

/** @param {Recipe<any>} recipe @param {GenerateOptions} options */
function generate(recipe, { seed, ...options } = {}) {
  const work = start(recipe, seed);
  return $.task.each(() => work, options);
}

/** @type {Generate['now']} */
generate.now = (recipe, { seed } = {}) => {
  for (const work = start(recipe, seed); ; ) {
    const { done, value } = work.next();
    if (done) return value;
  }
};

extend($, { generate });

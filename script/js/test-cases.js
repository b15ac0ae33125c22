// The cases of `sente test`. The runner asks for the list, starts one, and hears the rest as messages.

import { callable, extend, failure, internal } from './internal.js';
import { canonical, listenToChecks, placesOf, record } from './test-checks.js';
import { lastWait } from './test-waits.js';

const MAX_TOLD_FAILURES = 20;

/** @type {{ name: string, body: () => unknown, options: object, place: string }[]} */
const cases = [];
/** What waits for the runner to answer, in the order asked. @type {((answer: any) => void)[]} */
const questions = [];
let isRunning = false;
let [nChecks, nFailures] = [0, 0];

const placeOf = (mark = new Error()) => placesOf(mark)[0] ?? '';

/** @param {string} name */
function needsCase(name) {
  if (!isRunning) throw failure('E_UNSUPPORTED', `$.test.${name} works only inside a case that sente test runs`);
}

/** The runner answers once the next frame is drawn. @param {object} question @returns {Promise<any>} */
function ask(question) {
  internal.tell(question);
  return new Promise((resolve) => questions.push(resolve));
}

/** @param {() => unknown} body */
async function run(body) {
  [isRunning, nChecks] = [true, 0];
  try {
    const value = await body();
    internal.tell({ kind: 'end', nChecks, value: value === undefined ? null : canonical(value) });
  } catch (error) {
    const text = internal.explain(() => {
      throw error;
    });
    internal.tell({ kind: 'abort', text });
  }
}

extend($.test, {
  case(name, body, options = {}) {
    if (typeof name !== 'string' || name === '') throw failure('E_BAD_ARGUMENT', 'a case needs a name');
    if (isRunning) throw failure('E_BAD_ARGUMENT', 'a case cannot be added while one runs');
    if (cases.some((other) => other.name === name)) throw failure('E_BAD_ARGUMENT', `two cases are called '${name}'`);
    cases.push({ name, body: callable(body), options, place: placeOf() });
  },
  expectError(code) {
    needsCase('expectError');
    internal.tell({ kind: 'expect', code: String(code), place: placeOf() });
    nChecks++;
  },
  picture(name, options = {}) {
    needsCase('picture');
    const mark = new Error();
    const judge = (/** @type {string | null} */ fault) =>
      record(fault === null, `picture '${name}'`, '', () => String(fault), mark);
    return ask({ kind: 'picture', name: String(name), options }).then(judge);
  },
  async pixels(points) {
    needsCase('pixels');
    const mark = new Error();
    const answer = await ask({ kind: 'pixels', points: points ?? null });
    if (typeof answer !== 'string') return answer;
    throw Object.assign(failure('E_BAD_ARGUMENT', `pixels: ${answer}`), { stack: mark.stack });
  },
});

Object.assign(internal, {
  testPrepare() {
    listenToChecks((isOk, text) => {
      nChecks++;
      if (!isOk && nFailures++ < MAX_TOLD_FAILURES) internal.tell({ kind: 'failure', text });
    });
  },
  testList: () =>
    cases.map(({ name, body, options, place }) => ({
      name,
      options,
      place,
      seemsToLook: /\b(picture|pixels)\(/.test(String(body)),
    })),
  testStart(/** @type {string} */ name) {
    const found = cases.find((candidate) => candidate.name === name);
    if (!found) throw failure('E_TEST', 'the case was not added this time; names must be the same in every run');
    $.ready(() => run(found.body));
  },
  testAnswer: (/** @type {unknown} */ answer) => questions.shift()?.(answer),
  testWaitingAt: () => (lastWait() ? placeOf(lastWait()) : null),
});

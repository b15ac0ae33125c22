// A cursor over a description (of a clip, or a state machine) that knows where it stands, so that each mistake is named
// by its path, and in a file by its line and column too.

import { failure, internal } from './internal.js';

/** The line and column of a value in a file. @param {string} file @param {(string | number)[]} path */
export function placeIn(file, path) {
  const pointer = path.map((step) => `/${String(step).replaceAll('~', '~0').replaceAll('/', '~1')}`).join('');
  return { file, ...internal.placeIn(file, pointer) };
}

export class Source {
  /**
   * @param {any} value
   * @param {string} subject what the messages are about
   * @param {string} [file]
   * @param {(string | number)[]} path from the top of the file
   */
  constructor(value, subject, file = undefined, path = []) {
    this.value = value;
    this.subject = subject;
    this.file = file;
    this.path = path;
  }

  /** A file, checked against the schema of its format. @param {string} format @param {string} path */
  static read(format, path, subject = format) {
    return new Source(internal.readFormat(format, path), subject, internal.pathFrom('', path));
  }

  /** @param {string | number} key */
  at(key) {
    return new Source(this.value?.[key], this.subject, this.file, [...this.path, key]);
  }

  /** The same place, read as if it held `value`. @param {unknown} value */
  holding(value) {
    return new Source(value, this.subject, this.file, this.path);
  }

  get isGiven() {
    return this.value !== undefined && this.value !== null;
  }

  /** @param {string} problem */
  #describe(problem) {
    const path = this.path.map((step) => (typeof step === 'number' ? `[${step}]` : `.${step}`)).join('');
    return `${this.subject}: ${path.replace(/^\./, '') || 'its description'} ${problem}`;
  }

  /** @param {string} problem @param {ErrorCode} code */
  fault(problem, code = 'E_BAD_ARGUMENT') {
    if (!this.file) return failure(code, this.#describe(problem));
    return Object.assign(failure('E_BAD_ASSET', this.#describe(problem)), placeIn(this.file, this.path));
  }

  /** @param {string} problem */
  warn(problem) {
    const warning = failure('E_UNKNOWN_NAME', this.#describe(problem));
    internal.logThrown(() => {
      throw this.file ? Object.assign(warning, placeIn(this.file, this.path)) : warning;
    }, true);
  }

  /** @param {string} wanted @param {ErrorCode} [code] */
  mismatch(wanted, code) {
    return this.fault(`must be ${wanted}, not ${internal.inspect(this.value)}`, code);
  }

  /** Checks that it is an object, and warns of keys other than the `known` ones. @param {string} [known] */
  record(known) {
    if (typeof this.value !== 'object' || !this.isGiven || Array.isArray(this.value)) throw this.mismatch('an object');
    for (const key of known ? Object.keys(this.value) : []) {
      if (!` ${known} `.includes(` ${key} `)) this.at(key).warn('is not known, and is ignored');
    }
    return this;
  }

  /** None if it is left out. @param {number} most */
  items(most) {
    if (!this.isGiven) return [];
    if (!Array.isArray(this.value)) throw this.mismatch('a list');
    if (this.value.length > most) throw this.fault(`has more than ${most} items`, 'E_LIMIT');
    return Array.from(this.value, (_, index) => this.at(index));
  }

  /** Without a fallback it is required. @param {number} [fallback] @returns {number} */
  number(fallback, least = -Number.MAX_VALUE, most = Number.MAX_VALUE) {
    if (!this.isGiven && fallback !== undefined) return fallback;
    if (typeof this.value === 'number' && this.value >= least && this.value <= most) return this.value;
    throw this.mismatch(least === -Number.MAX_VALUE ? 'a number' : `a number from ${least} to ${most}`, 'E_BAD_NUMBER');
  }

  /** @param {number} [fallback] */
  ms(fallback) {
    return this.number(fallback, 0, 1e9);
  }

  /** @returns {string} */
  text() {
    if (typeof this.value === 'string' && this.value !== '') return this.value;
    throw this.mismatch('a name');
  }

  maybeText() {
    return this.isGiven ? this.text() : undefined;
  }

  /** @returns {((...args: any[]) => any) | undefined} */
  maybeFunction() {
    if (!this.isGiven || typeof this.value === 'function') return this.value ?? undefined;
    throw this.mismatch('a function');
  }

  /** @template {string} T @param {readonly T[]} choices @param {T} [fallback] @returns {T} */
  choice(choices, fallback) {
    if (!this.isGiven && fallback !== undefined) return fallback;
    if (choices.includes(this.value)) return this.value;
    throw this.mismatch(`one of ${choices.join(', ')}`, 'E_UNKNOWN_NAME');
  }

  /** @param {Looping} fallback @returns {Looping} */
  looping(fallback) {
    if (typeof this.value === 'boolean') return this.value ? 'loop' : 'once';
    return this.choice(LOOPINGS, fallback);
  }

  /** A path that a file gives is relative to that file. */
  assetPath() {
    return this.file ? internal.pathFrom(this.file, this.text()) : this.text();
  }
}

// In the order that native code numbers them.
export const LOOPINGS = /** @type {const} */ (['once', 'loop', 'pingpong']);
export const JUMPS = /** @type {const} */ (['seek', 'skip', 'restore']);

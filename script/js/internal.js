// The seam between the built-in scripts and native code. Games cannot import it.

const scope = /** @type {any} */ (globalThis);

/** Native functions for built-in scripts. What is put on it, native code can call. @type {any} */
export const internal = scope.__internal;
delete scope.__internal;

// These would run a game's code while the engine is making an error.
delete scope.Error.prepareStackTrace;
delete scope.Error.stackTraceLimit;

/**
 * An error with one of the engine's codes.
 * @param {ErrorCode} code
 * @param {string} message
 */
export const failure = (code, message) => Object.assign(new Error(message), { code });

/**
 * @param {unknown} value
 * @param {string} what
 * @returns {number}
 */
export function finite(value, what) {
  if (typeof value === 'number' && Number.isFinite(value)) return value;
  throw failure('E_BAD_NUMBER', `${what} must be a finite number, not ${internal.inspect(value)}`);
}

/**
 * @template T
 * @param {T} value
 * @returns {T}
 */
export function callable(value) {
  if (typeof value === 'function') return value;
  throw failure('E_BAD_ARGUMENT', `expected a function, not ${internal.inspect(value)}`);
}

/**
 * Warns of each option that is not among `known`, which are separated by spaces.
 * @param {object | null | undefined} options
 * @param {string} known
 * @param {string} what
 */
export function warnOfUnknown(options, known, what) {
  if (options === undefined || options === null) return;
  if (typeof options !== 'object') {
    throw failure('E_BAD_ARGUMENT', `${what}: the options must be an object, not ${internal.inspect(options)}`);
  }
  for (const key of Object.keys(options)) {
    if (!` ${known} `.includes(` ${key} `)) internal.warn('E_UNKNOWN_NAME', `${what} has no option '${key}'`);
  }
}

/**
 * Adds members to a part of `$`, checked against its declared type. Getters stay getters.
 * @template T
 * @param {T} owner
 * @param {Partial<T> & ThisType<T>} members
 */
export function extend(owner, members) {
  Object.defineProperties(owner, Object.getOwnPropertyDescriptors(members));
}

Object.assign(internal, {
  parse: JSON.parse,
  stringify: JSON.stringify,
  toNumber: (/** @type {any} */ value) => +value,
  copy: (/** @type {object} */ object) => ({ ...object }),
  eventPrototype: {
    stopped: false,
    defaultPrevented: false,
    get target() {
      return /** @type {any} */ (this).self;
    },
    get type() {
      return /** @type {any} */ (this).name;
    },
    stop() {
      this.stopped = true;
    },
    preventDefault() {
      this.defaultPrevented = true;
    },
  },
});

// `$.fs`. What the disk or a file does wrong is logged and gives a fallback; only a wrong argument throws.

import { extend, failure, internal } from './internal.js';

/** Files that `readJSON` could not read, which the next write must not destroy. @type {Set<string>} */
const damaged = new Set();

/** @param {unknown} path @returns {string} */
export function pathOf(path) {
  if (typeof path === 'string') return path;
  throw failure('E_BAD_ARGUMENT', `the path must be a string, not ${internal.inspect(path)}`);
}

/**
 * Gives what `action` does, or logs what it throws and gives `fallback`.
 * @template T, F
 * @param {'error' | 'warning'} severity
 * @param {F} fallback
 * @param {() => T} action
 */
export function attempt(severity, fallback, action) {
  /** @type {T | F} */
  let result = fallback;
  internal.logThrown(() => {
    result = action();
  }, severity === 'warning');
  return result;
}

/** @param {string} path @param {string} text */
export function parse(path, text) {
  try {
    return JSON.parse(text);
  } catch (cause) {
    internal.checkJson(path);
    throw failure('E_BAD_ASSET', `${path}: ${internal.inspect(cause)}`);
  }
}

/** Warns of the first value that would not come back as it is. @param {unknown} data */
function warnOfLoss(data) {
  let lost = '';
  JSON.stringify(data, (key, value) => {
    const isLost = typeof value === 'number' ? !Number.isFinite(value) : value instanceof Map || value instanceof Set;
    if (isLost) lost ||= `'${key}' is ${typeof value === 'number' ? value : `a ${value.constructor.name}`}`;
    return value;
  });
  if (lost) internal.warn('E_BAD_ARGUMENT', `${lost}, which JSON cannot hold, so it will not load as it was`);
}

/** @param {unknown} data @param {number} [indent] */
export function toJson(data, indent) {
  let text;
  try {
    text = JSON.stringify(data, null, indent);
  } catch (cause) {
    throw failure('E_BAD_ARGUMENT', `the data cannot be written as JSON: ${internal.inspect(cause)}`);
  }
  if (text === undefined) throw failure('E_BAD_ARGUMENT', `${internal.inspect(data)} cannot be written as JSON`);
  // The search is several times slower than the writing, and only these two stand for something lost.
  if (text.includes('null') || text.includes('{}')) warnOfLoss(data);
  return text;
}

/** @param {string} path @param {() => string} textOf */
function write(path, textOf) {
  pathOf(path);
  return attempt('error', false, () => {
    const [plain, text] = [internal.dataPath(path), textOf()];
    if (damaged.has(plain)) internal.setAside(path);
    damaged.delete(plain);
    return internal.writeFile(path, text);
  });
}

/** @param {string} path */
function noteDamage(path) {
  try {
    damaged.add(internal.dataPath(path));
  } catch {
    // What cannot be written cannot be overwritten.
  }
}

/** @template T @param {string} path @param {T} fallback @param {(text: string) => any} decode */
function read(path, fallback, decode) {
  pathOf(path);
  return attempt('warning', fallback, () => {
    try {
      const text = internal.readFile(path);
      return text === null ? fallback : decode(text);
    } catch (error) {
      noteDamage(path);
      throw error;
    }
  });
}

extend($.fs, {
  readText: (path, fallback = null) => read(path, fallback, String),
  readJSON: (path, fallback = null) => read(path, fallback, (text) => parse(path, text)),
  write: (path, data) => write(path, () => (typeof data === 'string' ? data : toJson(data, 2))),
  writeJSON: (path, data) => write(path, () => toJson(data, 2)),
  remove(path) {
    pathOf(path);
    return attempt('error', false, () => internal.removeFile(path));
  },
});

// `$.store`: values in memory, and the file that they are saved to.

import { attempt, parse, pathOf, toJson } from './fs.js';
import { failure, finite, internal } from './internal.js';

const VERSION = 1;
/** Past any timer's, so that `$.time.cancel` cannot take one for the other. */
let lastAutosaveId = 2 ** 48;

/** @type {Map<string, any>} */
let values = new Map();
let file = 'save.json';
let isAutosaving = false;
/** The values as `file` last had them. An empty store is no change, so it never replaces a save by itself. */
let savedJson = '{}';
/** The last text that was found to be a save, which need not be parsed again. @type {string | null} */
let soundText = null;

const all = () => Object.fromEntries(values);

/** @param {unknown} value */
const isRecord = (value) => value !== null && typeof value === 'object' && !Array.isArray(value);

/** The values of a save. @param {string} path @param {string} text */
function decode(path, text) {
  const save = parse(path, text);
  if (save?.version > VERSION)
    throw failure('E_UNSUPPORTED', `${path} is of version ${save.version}, from a newer Sente`);
  if (!isRecord(save?.data)) throw failure('E_BAD_ASSET', `${path} is not a save: it has no "data" object`);
  return save.data;
}

/** @param {string} path */
function holdsDamage(path) {
  try {
    const text = internal.readFile(path);
    if (text !== null && text !== soundText) decode(path, text);
    return false;
  } catch {
    return true;
  }
}

/** @param {string} path @param {string} json */
function write(path, json) {
  const text = `{"version":${VERSION},"saved_frame":${$.time.frame()},"data":${json}}\n`;
  if (holdsDamage(path)) internal.setAside(path);
  internal.writeFile(path, text);
  soundText = text;
  if (path === file) savedJson = json;
  return true;
}

/** Comparing the JSON also notices a change inside a stored object. */
internal.autosave = () => {
  if (!isAutosaving) return;
  attempt('error', false, () => {
    const json = toJson(all());
    return json !== savedJson && write(file, json);
  });
};

$.store = {
  set(key, value) {
    values.set(String(key), value);
    return $.store;
  },
  get(key, fallback) {
    const value = values.get(String(key));
    return value === undefined ? fallback : value;
  },
  has: (key) => values.has(String(key)),
  remove(key) {
    values.delete(String(key));
    return $.store;
  },
  clear() {
    values.clear();
    return $.store;
  },
  keys: () => [...values.keys()],
  all,
  setAll(entries) {
    if (!isRecord(entries)) throw failure('E_BAD_ARGUMENT', `setAll takes an object, not ${internal.inspect(entries)}`);
    for (const [key, value] of Object.entries(entries)) values.set(key, value);
    return $.store;
  },
  /** @param {string} [path] @returns {any} */
  file(path) {
    if (path === undefined) return file;
    if (pathOf(path) !== file) [file, savedJson] = [path, '{}'];
    return $.store;
  },
  save(given) {
    const path = pathOf(given ?? file);
    return attempt('error', false, () => write(path, toJson(all())));
  },
  load(given) {
    const path = pathOf(given ?? file);
    return attempt('warning', false, () => {
      const text = internal.readFile(path);
      if (text === null) return false;
      values = new Map(Object.entries(decode(path, text)));
      soundText = text;
      if (path === file) savedJson = JSON.stringify(all());
      return true;
    });
  },
  autoSave(ms = 30000) {
    if (finite(ms, 'the time') <= 0) throw failure('E_BAD_NUMBER', `autoSave: the time must be above 0, not ${ms}`);
    internal.scheduleAutosave(ms);
    isAutosaving = true;
    return ++lastAutosaveId;
  },
  stopAutoSave() {
    internal.scheduleAutosave(null);
    isAutosaving = false;
    return $.store;
  },
};

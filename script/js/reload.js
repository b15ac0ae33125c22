// `$.reload` and `$.script`, and the banner that shows why a file was refused.

import { attempt, toJson } from './fs.js';
import { callable, failure, internal } from './internal.js';
import { Listeners } from './listeners.js';
import { GAME, OwningScope, own } from './scope.js';

const MAX_SHOWN = 4;
const [TEXT_PX, LINE_PX, MARGIN_PX] = [15, 20, 12];
/** An error this soon after a restart is the edit's doing. */
const N_FIRST_FRAMES = 10;

/** @typedef {{ name: string, options: AsyncLoadOptions }} Return */

const listeners = new Listeners('reloaded failed');
/** By what failed to reload. @type {Map<string, EngineFault>} */
const faults = new Map();
/** @type {Map<string, () => unknown>} */
const keepers = new Map();
/** From the last context. @type {{ count: number, scene: Return | null, kept: Record<string, unknown> }} */
let handed = { count: 0, scene: null, kept: {} };
let resumesScene = true;
let nWatches = 0;
/** Owns the hook that draws the faults, while there are any. @type {OwningScope | undefined} */
let banner;

/** @param {string} text @param {number} widthPx */
function wrapped(text, widthPx) {
  const lines = [''];
  for (const word of text.slice(0, 400).split(/\s+/)) {
    const longer = `${lines.at(-1)} ${word}`.trim();
    if (lines.at(-1) && $.gfx.measureText(longer, TEXT_PX)[0] > widthPx) lines.push(word);
    else lines[lines.length - 1] = longer;
  }
  return lines;
}

function drawFaults() {
  const { w } = $.gfx.size();
  const lines = [...faults]
    .slice(0, MAX_SHOWN)
    .flatMap(([subject, { file = subject, line, column, code, message }]) => [
      { text: `${[file, line, column].filter(Boolean).join(':')}  ${code}`, color: '#ffd27a' },
      ...wrapped(message, w - 2 * MARGIN_PX).map((text) => ({ text, color: '#ffffff' })),
    ]);
  if (faults.size > MAX_SHOWN) lines.push({ text: `and ${faults.size - MAX_SHOWN} more`, color: '#ffd27a' });
  const height = 2 * MARGIN_PX + lines.length * LINE_PX;
  $.gfx.draw.rect(0, 0, w, height, '#3a0d14ee');
  $.gfx.draw.rect(0, height, w, 2, '#ff5a6a');
  for (const [index, { text, color }] of lines.entries()) {
    $.gfx.draw.text(text, MARGIN_PX, MARGIN_PX + index * LINE_PX, color, TEXT_PX);
  }
}

/** @param {string} subject @param {EngineFault | null} fault */
function note(subject, fault) {
  if (fault) faults.set(subject, fault);
  else faults.delete(subject);
  if (faults.size > 0 && !banner) {
    banner = new OwningScope(internal.openScope(GAME));
    banner.run(() => $.render(drawFaults));
  } else if (faults.size === 0) {
    banner?.close();
    banner = undefined;
  }
}

/** Null if the scene was entered with something that is not plain data. @returns {Return | null} */
function sceneToResume() {
  const { name, options: { resources, steps, data } = {} } = internal.sceneVisit();
  /** @this {any} @param {string} key @param {unknown} value */
  function plain(key, value) {
    const given = this[key];
    if (Object(given) !== given || Array.isArray(given) || Object.getPrototypeOf(given) === Object.prototype)
      return value;
    throw new TypeError('it is not plain data');
  }
  try {
    return name === undefined ? null : { name, options: JSON.parse(JSON.stringify({ resources, steps, data }, plain)) };
  } catch {
    return null;
  }
}

function afterRestart() {
  const scope = new OwningScope(internal.openScope(GAME));
  let nFrames = 0;
  scope.run(() =>
    $.update(() => {
      if (++nFrames < N_FIRST_FRAMES) return;
      scope.close();
      for (const fault of internal.loggedErrors()) {
        if (!faults.has(fault.file ?? 'the game')) note(fault.file ?? 'the game', fault);
      }
    }),
  );
}

Object.assign(internal, {
  /** @param {string} path @param {EngineFault | null} error */
  reloaded(path, error) {
    note(path, error);
    listeners.emit(error ? 'failed' : 'reloaded', { path, error });
  },
  /** @param {[string, string]} kindAndPath */
  checkFile: ([kind, path]) => void internal.checkers[kind]?.(path),
  handOver() {
    const kept = { ...handed.kept };
    for (const [name, save] of keepers) {
      attempt('error', null, () => Object.assign(kept, JSON.parse(toJson({ [name]: save() }))));
    }
    return { count: handed.count + 1, scene: resumesScene ? sceneToResume() : null, kept };
  },
  /** @param {typeof handed | null} given */
  takeOver(given) {
    handed = given ?? { ...handed, count: 1 };
    afterRestart();
  },
  /** After `$.ready`, so that it overrides the scene that the game starts in. */
  resumeScene() {
    const { scene } = handed;
    if (!scene || !$.scene.has(scene.name) || internal.sceneVisit().wanted === scene.name) return;
    $.scene.loadAsync(scene.name, { ...scene.options, transition: 'none' });
  },
});

$.reload = {
  /** @type {any} */
  enabled(/** @type {boolean | undefined} */ isOn) {
    const now = internal.hotReload(isOn);
    return isOn === undefined ? now : this;
  },
  check: () => internal.reloadFiles().changed,
  file(path) {
    if (typeof path !== 'string') throw failure('E_BAD_ARGUMENT', `file: the path is ${internal.inspect(path)}`);
    return internal.reloadFiles(path).ok;
  },
  files: () => internal.watchedFiles(),
  errors: () => [...faults].map(([path, error]) => ({ path, error })),
  watch(path, load) {
    const kind = `game ${++nWatches}`;
    const value = internal.watched(kind, path, callable(load));
    own(() => internal.unwatch(kind, path), undefined, 'lasting');
    return value;
  },
  on(event, handler, options) {
    listeners.on(event, handler, options);
    return this;
  },
  off(event, handler) {
    listeners.off(event, handler);
    return this;
  },
};

$.script = {
  reload: () => internal.restartGame(),
  count: () => handed.count,
  keep(name, save) {
    keepers.set(String(name), callable(save));
    own(() => keepers.get(name) === save && keepers.delete(name), undefined, 'lasting');
    /** @type {any} */
    const kept = Object.hasOwn(handed.kept, name) ? handed.kept[name] : undefined;
    delete handed.kept[name];
    return kept;
  },
  resumeScene(isOn) {
    resumesScene = Boolean(isOn);
    return this;
  },
};

// `$.atlas`. Native code holds the frames; a sheet is a view of them that follows reloads.

import { attempt } from './fs.js';
import { failure, internal, warnOfUnknown } from './internal.js';

const DEFAULT_FRAME_MS = 100;

/**
 * @typedef {{ name: string, frames: number[], loops: boolean, frame_ms: number | null }} Tag
 * @typedef {{ frame: number, bounds: number[], center: number[] | null, pivot: number[] | null }} SliceKey
 * @typedef {{ ids: number[], names: string[], durations: (number | null)[], tags: Tag[], size: [number, number],
 *   slices: { name: string, keys: SliceKey[] }[], indexes: Map<string, number> }} Contents
 */

/** By key, read on first use. @type {Map<string, Contents>} */
const contents = new Map();
/** The tags of each key that have a clip. @type {Map<string, Set<string>>} */
const played = new Map();
/** How many sheets and resources hold each key. @type {Map<string, number>} */
const holders = new Map();
/** @type {Map<string, Sheet>} */
const sheets = new Map();

/** @param {string} key @returns {Contents} */
function contentsOf(key) {
  const known = contents.get(key);
  if (known) return known;
  const read = internal.describeAtlas(key) ?? { ids: [], names: [], durations: [], tags: [], slices: [], size: [0, 0] };
  read.indexes = new Map();
  for (let index = read.names.length - 1; index >= 0; index--) read.indexes.set(read.names[index], index);
  contents.set(key, read);
  return read;
}

/** @implements {AtlasSheet} */
export class Sheet {
  /** @param {string} name @param {string} key */
  constructor(name, key) {
    this.name = name;
    this.src = key;
  }

  /** @param {string | number} frame */
  #indexOf(frame) {
    const { indexes, ids } = contentsOf(this.src);
    return typeof frame === 'number' ? (frame in ids ? frame : -1) : (indexes.get(frame) ?? -1);
  }

  /** @param {string} name */
  #tag(name) {
    return contentsOf(this.src).tags.findLast((tag) => tag.name === name);
  }

  /** @param {string | number} frame */
  frame(frame) {
    return contentsOf(this.src).ids[this.#indexOf(frame)] ?? -1;
  }

  frames() {
    return [...contentsOf(this.src).names];
  }

  /** @type {AtlasSheet['info']} */
  info(frame) {
    const [{ names, ids, durations }, index] = [contentsOf(this.src), this.#indexOf(frame)];
    if (index < 0) return null;
    return {
      name: names[index],
      ...internal.describeFrame(ids[index]),
      duration: durations[index] ?? DEFAULT_FRAME_MS,
    };
  }

  tags() {
    return [...new Set(contentsOf(this.src).tags.map((tag) => tag.name))];
  }

  /** @param {string} name */
  tag(name) {
    return this.#tag(name)?.frames.map((index) => contentsOf(this.src).names[index]) ?? [];
  }

  /** @param {string} name */
  tagSprites(name) {
    return this.#tag(name)?.frames.map((index) => contentsOf(this.src).ids[index]) ?? [];
  }

  /** @param {string} name */
  tagDurations(name) {
    const [tag, { durations }] = [this.#tag(name), contentsOf(this.src)];
    return tag?.frames.map((index) => tag.frame_ms ?? durations[index] ?? DEFAULT_FRAME_MS) ?? [];
  }

  /** @param {string} name */
  tagInterval(name) {
    return this.tagDurations(name)[0] ?? DEFAULT_FRAME_MS;
  }

  /** @type {AtlasSheet['clip']} */
  clip(name) {
    const [tag, durations] = [this.#tag(name), this.tagDurations(name)];
    if (!tag) {
      const tags = this.tags().join(', ') || 'none';
      throw failure('E_UNKNOWN_NAME', `there is no clip or tag ${internal.inspect(name)}; ${this.src} has ${tags}`);
    }
    let duration = 0;
    const keys = this.tagSprites(name).map((id, index) => {
      duration += durations[index];
      return { t: duration - durations[index], v: id };
    });
    return { duration, loop: tag.loops ? 'loop' : 'once', tracks: [{ type: 'sprite', keys }] };
  }

  /** @returns {[number, number]} */
  size() {
    return [...contentsOf(this.src).size];
  }

  slices() {
    return contentsOf(this.src).slices.map((slice) => slice.name);
  }

  /** @type {AtlasSheet['slice']} */
  slice(name, frame) {
    const keys = contentsOf(this.src).slices.find((slice) => slice.name === name)?.keys ?? [];
    const key = frame === undefined ? keys[0] : keys.findLast((one) => one.frame <= this.#indexOf(frame));
    if (!key || key.bounds[2] === 0) return null;
    const [[x, y, w, h], center] = [key.bounds, key.center];
    const [pivotLx, pivotLy] = key.pivot ?? [w / 2, h / 2];
    const border = center && {
      left: center[0],
      top: center[1],
      right: w - center[0] - center[2],
      bottom: h - center[1] - center[3],
    };
    return { x, y, w, h, pivotX: x + pivotLx, pivotY: y + pivotLy, pivotLx, pivotLy, border };
  }
}

/** Throws if it does not load. @param {string} name @param {string | AtlasOptions} source */
export function openSheet(name, source) {
  const options = typeof source === 'string' ? { src: source } : source;
  const key = internal.loadAtlas(options.data ?? options.src, name, options.src, options.pivots === false);
  // An atlas that was unloaded may have been described as empty meanwhile.
  if (!holders.has(key)) contents.delete(key);
  holders.set(key, (holders.get(key) ?? 0) + 1);
  return new Sheet(name, key);
}

/** @param {string} key @param {number} [n] how many holders let go */
export function releaseAtlas(key, n = 1) {
  const left = (holders.get(key) ?? 0) - n;
  if (left > 0) return void holders.set(key, left);
  holders.delete(key);
  internal.unloadAtlas(key);
}

/** @param {string} key @param {string} tag */
function defineTag(key, tag) {
  const sheet = new Sheet(key, key);
  const { loop } = sheet.clip(tag);
  $.clip.define(`${key}#${tag}`, { frames: sheet.tagSprites(tag), durations: sheet.tagDurations(tag), loop });
  // Its events name the tag, which is what the game asked to play.
  internal.renameClip(`${key}#${tag}`, tag);
  played.set(key, (played.get(key) ?? new Set()).add(tag));
}

Object.assign(internal, {
  defineTag,
  /** @param {string} key */
  atlasChanged(key) {
    contents.delete(key);
    for (const tag of played.get(key) ?? []) {
      if (contentsOf(key).tags.some(({ name }) => name === tag)) defineTag(key, tag);
      else $.clip.remove(`${key}#${tag}`);
    }
  },
});

$.atlas = {
  load(name, source = name) {
    if (typeof name !== 'string') throw failure('E_BAD_ARGUMENT', `load: the name is ${internal.inspect(name)}`);
    if (typeof source !== 'string') warnOfUnknown(source, 'src data pivots', 'load');
    if (typeof source !== 'string' && typeof source?.src !== 'string' && typeof source?.data !== 'object') {
      throw failure('E_BAD_ARGUMENT', `load: expected a path or {data, src}, not ${internal.inspect(source)}`);
    }
    const sheet = sheets.get(name) ?? attempt('error', null, () => openSheet(name, source));
    if (sheet) sheets.set(name, sheet);
    return sheet;
  },
  get: (name) => sheets.get(name) ?? null,
  names: () => [...sheets.keys()],
  unload(name) {
    const sheet = sheets.get(name);
    if (sheet) releaseAtlas(sheet.src);
    return sheets.delete(name);
  },
  parse(data) {
    try {
      return internal.parseAtlas(typeof data === 'string' ? JSON.parse(data) : data);
    } catch (error) {
      throw error instanceof SyntaxError ? failure('E_BAD_ASSET', `this text is not JSON: ${error.message}`) : error;
    }
  },
};

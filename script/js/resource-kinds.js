// What each kind of resource is. Other areas add theirs to `internal.resourceKinds`.

import { openSheet, releaseAtlas } from './atlas.js';
import { parse } from './fs.js';
import { failure, internal } from './internal.js';

/**
 * `load` throws if it cannot. `background` is what native code does for it in a request.
 * @typedef {{ extensions?: string[], background?: string, isWatched?: boolean,
 *   load(path: string, spec: any): unknown, unload?(path: string, value: any): unknown }} Kind
 */

/** @type {Record<string, Kind>} */
export const kinds = internal.resourceKinds;

/** How many resources hold each image. @type {Map<string, number>} */
const images = new Map();

/** @param {(path: string, spec: any) => unknown} cut @returns {Kind} */
const ofImage = (cut) => ({
  background: 'image',
  load(path, spec) {
    internal.holdImage(path);
    const value = cut(path, spec);
    images.set(path, (images.get(path) ?? 0) + 1);
    return value;
  },
  unload(path, value) {
    const left = (images.get(path) ?? 0) - (value === undefined ? 0 : 1);
    if (left > 0) return images.set(path, left);
    images.delete(path);
    return internal.dropImage(path);
  },
});

/** @type {Record<string, Kind>} */
const BUILT_IN = {
  texture: { ...ofImage((path) => path), extensions: ['png', 'jpg', 'jpeg', 'webp', 'gif', 'bmp', 'tga'] },
  sprite: ofImage((src, { x = 0, y, w, h }) => internal.frameIds({ src, x, y, w, h })[0]),
  sheet: ofImage((src, { cols, rows, cw, ch }) => internal.frameIds({ src, cols, rows, cw, ch })),
  atlas: {
    extensions: ['atlas.json', 'aseprite.json', 'aseprite', 'ase'],
    background: 'atlas',
    load: (path) => openSheet(path, path),
    unload: (path, value) => releaseAtlas(path, value === undefined ? 0 : 1),
  },
  map: {
    extensions: ['tmx', 'tmj', 'ldtk', 'ldtkl'],
    background: 'map',
    load(path) {
      if (!$.fs.exists(path)) throw failure('E_MISSING_ASSET', `there is no ${path}`);
      return path;
    },
  },
  json: {
    extensions: ['json'],
    background: 'json',
    isWatched: true,
    load: (path) => parse(path, internal.takeText(path)),
  },
  text: { background: 'text', isWatched: true, load: (path) => internal.takeText(path) },
  data: { load: (_, { value, build }) => (build ? build() : value) },
};
Object.assign(kinds, BUILT_IN);

/** Made on first use, when every area has added its kinds. @type {Map<string, string> | undefined} */
let byExtension;

/** By the last two parts of the name, or else the last. Anything unknown is text. @param {string} path */
export function kindOfPath(path) {
  byExtension ??= new Map(
    Object.entries(kinds).flatMap(([kind, { extensions = [] }]) => extensions.map((end) => [end, kind])),
  );
  const name = path.toLowerCase();
  const last = name.lastIndexOf('.');
  const longer = name.slice(name.lastIndexOf('.', last - 1) + 1);
  return byExtension.get(longer) ?? byExtension.get(name.slice(last + 1)) ?? 'text';
}

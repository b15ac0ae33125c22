// Loading, stamping and reloading. A map remembers the steps that made it. When one of its files changes, they are
// taken again on a spare node, and only a map that came out whole is swapped in.

import { extend, failure, internal } from './internal.js';
import { batchesOf, objectsFrom, populateAll, populateWhole, toWorld } from './tilemap-objects.js';

/** @import { Copy } from './tilemap-objects.js' */
/**
 * @typedef {object} Recipe
 * @property {() => Wrapper} [start]
 * @property {Map<unknown, (map: Wrapper) => unknown>} steps In order. A step replaces an earlier one of its key.
 * @property {Set<string>} paths
 * @property {Map<unknown, unknown[]>} calls The same steps as a method's name and arguments, for `.toData()`.
 */

/** By path: the levels of it that are kept as rooms. @type {Map<string, Set<string | undefined>>} */
const rooms = new Map();
/** The files whose last load threw, so that the game's code after it has not run. @type {Set<string>} */
const refused = new Set();

/** @param {Wrapper} map @returns {Recipe} */
function recipeOf(map) {
  const memory = internal.tilemapMemory(map);
  memory.recipe ??= { steps: new Map(), paths: new Set(), calls: new Map() };
  return memory.recipe;
}

/** @param {Wrapper} map @param {unknown} key @param {(map: Wrapper) => unknown} step @param {unknown[]} call */
function remember(map, key, step, call) {
  const { steps, calls } = recipeOf(map);
  steps.delete(key);
  steps.set(key, step);
  calls.delete(key);
  calls.set(key, call);
}

/** As the importer takes it. @param {MapPart} part */
function levelOf({ level, world }) {
  const inWorld = level ?? (world === undefined ? undefined : '*');
  return inWorld === undefined || world === undefined || world === true ? inWorld?.toString() : `${world}/${inWorld}`;
}

/**
 * Runs `use` with a spare node, which it may keep by giving it back.
 * @template T
 * @param {Wrapper} map
 * @param {(map: Wrapper) => T} use
 */
function withSpare(map, use) {
  let result;
  try {
    result = use(map);
    return result;
  } finally {
    if (result !== map) map.remove();
  }
}

/** @param {Wrapper} map @param {MapRules} rules */
function applyRules(map, { tiles, solid }) {
  if (solid !== undefined && solid !== null) map.attr('solid', solid);
  return tiles ? map.defineTiles(tiles) : map;
}

/** @param {string} path @param {string | undefined} level @param {MapRules} rules */
function open(path, level, rules) {
  return withSpare($('<tilemap>'), (map) => {
    internal.openTilemap(map, path, level);
    return applyRules(map, rules);
  });
}

/** @param {string | Wrapper} room @returns {string | Wrapper} */
const sourceOf = (room) => (typeof room === 'string' ? internal.mapPath(room) : $(room));
const isJson = (/** @type {string} */ path) => /\.tilemap\.json$/i.test(path);

/**
 * Runs `use` with what the native side can stamp or read: a room's key, or a node.
 * @template T
 * @param {string | Wrapper} source
 * @param {MapPart & MapRules} options
 * @param {(source: unknown) => T} use
 */
function withRoom(source, options, use) {
  if (typeof source !== 'string') return use(source);
  const level = levelOf(options);
  if (isJson(source))
    return withSpare(
      watch(source, () => open(source, level, options)),
      (map) => use(map),
    );
  const [key, levels] = [`${source}\n${level}`, rooms.get(source) ?? new Set()];
  if (!levels.has(level)) watch(source, () => internal.openMapRoom(key, source, level));
  rooms.set(source, levels.add(level));
  if (options.solid === undefined && !options.tiles) return use(key);
  return withSpare($('<tilemap>'), (map) => {
    internal.fillFromMapRoom(map, key);
    return use(applyRules(map, options));
  });
}

/** @param {Wrapper} live */
function rebuild(live) {
  const [{ start, steps }, { solid, ysort }] = [recipeOf(live), internal.tilemapMemory(live)];
  const namesOf = (/** @type {Wrapper} */ map) => $.tilemap.geometry(map).layers.map(({ name }) => name);
  const ranges = withSpare(/** @type {() => Wrapper} */ (start)(), (map) => {
    if (solid !== undefined) map.attr('solid', solid);
    if (ysort !== undefined) map.attr('ysort', ysort);
    for (const step of steps.values()) step(map);
    // An edit is dropped if its layer, cell or tile is no longer there.
    const [before, now] = [namesOf(live), namesOf(map)];
    const edits = live.changes().map((edit) => {
      return { ...edit, layer: now[edit.layer] === before[edit.layer] ? edit.layer : before[edit.layer] };
    });
    if (!map.setTiles(edits).ok) for (const edit of edits) map.setTiles([edit]);
    const batches = batchesOf(map);
    internal.swapTilemap(live, map);
    return batches;
  });
  for (const [index, { first, count }] of ranges.entries()) Object.assign(batchesOf(live)[index], { first, count });
  // New nodes must end with the map's scene.
  internal.callIn(internal.scopeOfNode(live), () => populateAll(live, ({ options }) => options.spawn !== false));
  live.emit('reload');
}

/** @template T @param {string} path @param {() => T} load @returns {T} */
function watch(path, load) {
  refused.add(path);
  const loaded = internal.watched('map', path, load, () => {
    if (refused.has(path)) $.script.reload();
    for (const level of rooms.get(path) ?? []) internal.openMapRoom(`${path}\n${level}`, path, level);
    for (const map of $('tilemap')
      .toArray()
      .map((node) => $(node)))
      if (recipeOf(map).paths.has(path)) rebuild(map);
  });
  refused.delete(path);
  return loaded;
}

/** @param {Wrapper} map @param {string} file @param {number} first @param {MapSpawnOptions & Copy} options */
function addBatch(map, file, first, { spawn, prefabs, prefix, undrawn }) {
  const objects = objectsFrom(map, first);
  const options = { spawn, prefabs, prefix, undrawn };
  const batch = { file, first, count: objects.length, options, isShown: spawn !== false, made: new Map(), undrawn: [] };
  batchesOf(map).push(batch);
  return { batch, objects };
}

extend($.tilemap, {
  load(file, { solid, tiles, level, world, spawn, prefabs, prefix, undrawn, ...attributes } = {}) {
    const path = internal.mapPath(file);
    const start = () => open(path, levelOf({ level, world }), { solid, tiles });
    return withSpare(watch(path, start), (map) => {
      const options = { spawn, prefabs, prefix, undrawn };
      Object.assign(recipeOf(map), { start, paths: new Set([path]) });
      remember(map, 'objects', (again) => addBatch(again, path, 0, options), [
        'load',
        path,
        { solid, tiles, level, world },
      ]);
      const { batch, objects } = addBatch(map.attr(attributes), path, 0, options);
      populateWhole(map, batch, objects, spawn !== false);
      return map;
    });
  },
  read: (source, options = {}) => withRoom(sourceOf(source), options, internal.readMapRoom),
});

extend($.fn, {
  stamp(room, x = 0, y = 0, given = {}) {
    if (this.length !== 1) throw failure('E_BAD_ARGUMENT', `stamp: expected one map, not ${this.length} nodes`);
    const [source, recipe, own] = [sourceOf(room), recipeOf(this), internal.tilemapOptions(this)];
    const prefix = typeof source === 'string' ? `${source}@${x},${y}` : `${x},${y}`;
    const options = { prefix, ...(own?.solid && { solid: own.solid }), ...given };
    const step = (/** @type {Wrapper} */ map) => {
      const stamp = (/** @type {unknown} */ from) =>
        internal.stampTilemap(map, from, x, y, options.flipX, options.flipY, options.clear);
      const { first, ...placed } = withRoom(source, options, stamp);
      if (own?.ysort) map.attr('ysort', true);
      return { placed, ...addBatch(map, typeof source === 'string' ? source : '', first, options) };
    };
    const { placed, batch, objects } = step(this);
    recipe.start ??= () => $('<tilemap>', own);
    remember(this, step, step, ['stamp', source, x, y, { ...given, parent: undefined, spawn: false }]);
    if (typeof source === 'string') recipe.paths.add(source);
    const nodes = populateWhole(this, batch, objects, options.spawn !== false);
    return { ...placed, objects: objects.map(toWorld(this)), nodes };
  },
});

// What a call is about, so that the next such call can replace it in a recipe.
/** @type {Record<string, (first: any, second: any) => unknown>} */
const SUBJECTS = {
  autotile: (options, layer) => [layer, options?.layerIndex, options?.terrain?.name ?? options?.terrain],
  collisions: (solid, layer) => [layer, typeof solid === 'boolean'],
  defineTiles: (tiles, layer) => [layer, Object.entries(tiles).map(([id, tile]) => [id, Object.keys(tile)])],
  tileLayerOptions: (layer, options) => options && [layer, Object.keys(options)],
  tileset: (options, layer) => [layer, options?.layerIndex, options?.ids],
  ysort: (_, layer) => [layer],
};

for (const [name, subjectOf] of Object.entries(SUBJECTS)) {
  const methods = /** @type {Record<string, Function>} */ (/** @type {unknown} */ ($.fn));
  const native = methods[name];
  /** @this {Wrapper} @param {any} first @param {any} second */
  methods[name] = function (first, second) {
    const [result, subject] = [native.call(this, first, second), subjectOf(first, second)];
    if (!subject) return result;
    return this.each((_, map) => {
      if (!map.exists()) return;
      const layer = map.tileLayer();
      remember(
        map,
        `${name} ${layer} ${subject}`,
        (again) => {
          if (layer < $.tilemap.geometry(again).layers.length) again.tileLayer(layer);
          native.call(again, first, second);
        },
        [name, first, second],
      );
    });
  };
}

internal.checkers.tilemap = (/** @type {string} */ path) => open(path, undefined, {}).remove();

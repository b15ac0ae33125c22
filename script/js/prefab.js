// `$.prefab`: the registry and its files.

import { Source } from './anim-source.js';
import { extend, failure, finite, internal } from './internal.js';
import { build, checkTrail, Part } from './prefab-build.js';
import { dataOf, plain } from './prefab-data.js';

const MAX_COPIES = 2000000;

/** @type {Map<string, Source>} */
const registry = new Map();
/** What names and paths have resolved to since the registry last changed. @type {Map<string, Part[]>} */
const resolved = new Map();
/** The prefabs that are being resolved. @type {string[]} */
const trail = [];
/** How many functions have been called for those. */
let nCalls = 0;
/** The files of the folder `prefabs`, by their names without the extension. @type {Map<string, string> | undefined} */
let folder;

/** @param {string} name */
function fileOf(name) {
  const files = () => $.fs.list('prefabs').filter((file) => file.endsWith('.json'));
  folder ??= new Map(files().map((file) => [file.replace(/(\.prefab)?\.json$/, ''), `prefabs/${file}`]));
  return name.endsWith('.json') ? name : folder.get(name);
}

/** @param {string} name */
export const isPrefab = (name) => registry.has(name) || (!name.endsWith('.json') && fileOf(name) !== undefined);

/** @param {string} name @param {unknown} [options] what a function gets @returns {Part[]} */
function partsNamed(name, options) {
  const known = resolved.get(name);
  if (known) return known;
  const file = registry.has(name) ? undefined : fileOf(name);
  const source = file ? Source.read('prefab', file, `prefab '${name}'`) : registry.get(name);
  if (!source) throw failure('E_UNKNOWN_NAME', `there is no prefab named ${internal.inspect(name)}`);
  checkTrail(trail, name);
  trail.push(name);
  try {
    const isFunction = typeof source.value === 'function';
    const parts = partsOf(isFunction ? source.holding(source.value(options ?? {})) : source);
    for (const part of parts) part.fields.prefab = name;
    // What holds a function's result must ask it again too.
    if (isFunction) nCalls++;
    if (nCalls === 0) resolved.set(name, parts);
    return parts;
  } finally {
    trail.pop();
    if (trail.length === 0) nCalls = 0;
  }
}

/** @param {Source} source @returns {Part[]} */
const partsOf = (source) => (Array.isArray(source.value) ? source.items(MAX_COPIES) : [source]).map(partOf);

/** @param {Source} source @returns {Part} */
export function partOf(source) {
  const base = source.record().at(source.value.extend === undefined ? 'prefab' : 'extend');
  let part = new Part();
  if (base.isGiven) {
    const name = base.text().endsWith('.json') ? base.assetPath() : base.text();
    if (!registry.has(name) && !fileOf(name)) {
      throw Object.assign(base.fault(`is '${name}', which is no prefab`, 'E_UNKNOWN_NAME'), { prefab: name });
    }
    const [first, ...others] = partsNamed(name, source.value);
    if (!first || others.length > 0) throw base.fault('must name a prefab with one root');
    part = first;
  }
  part = part.with(source, partOf);
  if (!base.isGiven) part.origin = { x: part.fields.x ?? 0, y: part.fields.y ?? 0 };
  return source.at('overrides').isGiven ? part.with(source.at('overrides'), partOf) : part;
}

/** @param {PrefabSpec} prefab @param {unknown} [options] */
const partsFor = (prefab, options) =>
  typeof prefab === 'string' ? partsNamed(prefab, options) : partsOf(new Source(prefab, 'prefab'));

/**
 * @param {Part[]} parts
 * @param {InstanceOptions} options
 * @param {string | null | undefined} nid
 */
export function buildAll(parts, options, nid) {
  const { x, y, parent, count = 1 } = options;
  if (finite(count, 'count') * parts.length > MAX_COPIES) throw failure('E_LIMIT', `${count} copies are too many`);
  const first = parts[0]?.fields;
  const [dx, dy] = [
    finite(x ?? first?.x ?? 0, 'x') - (first?.x ?? 0),
    finite(y ?? first?.y ?? 0, 'y') - (first?.y ?? 0),
  ];
  /** @type {Wrapper[]} */
  const roots = [];
  try {
    for (let copy = 0; copy < count; copy++) {
      for (const part of parts) {
        const building = { nid: nid && count * parts.length > 1 ? `${nid}/${roots.length}` : nid, options };
        roots.push(build(part, (part.fields.x ?? 0) + dx, (part.fields.y ?? 0) + dy, parent, building));
      }
    }
  } catch (error) {
    $(roots).remove();
    throw error;
  }
  return roots.length === 1 ? roots[0] : $(roots);
}

/** @type {Prefabs['instantiate']} */
const instantiate = (prefab, options = {}) => instantiateParts(partsFor(prefab, options), options);

/** @param {Part[]} given @param {InstanceOptions} options */
function instantiateParts(given, options = {}) {
  let parts = given;
  if (parts.length > 0 && (options.overrides || options.id !== undefined || options.class)) {
    const { overrides, id, class: classes } = options;
    let first = overrides ? parts[0].with(new Source(overrides, 'overrides'), partOf) : parts[0];
    if (id !== undefined || classes) first = first.with(new Source({ id, class: classes }, 'instantiate'), partOf);
    parts = parts.with(0, first);
  }
  return buildAll(parts, options, options.nid ?? null);
}

/** @param {Nodes} target @returns {any} */
function save(target) {
  const all = $(target).map((_, node) => dataOf(node));
  return all.length > 1 || Array.isArray(target) ? all : (all[0] ?? null);
}

/** @param {Part} part @returns {PrefabData} */
const describe = ({ tag, name, fields, data, children }) => ({
  tag,
  ...plain({ part: name, ...fields, data }),
  children: children.map(describe),
});

/** Saved data is in the store, or else in a file of the game. @param {string} kind @param {string} name */
function stored(kind, name) {
  const [key, path] = [`${kind}:${name}`, `${kind}s/${name}.json`];
  const saved = $.store.get(key) ?? $.fs.readJSON($.store.file())?.data?.[key];
  if (saved) return partsOf(new Source(saved, key));
  if ($.fs.exists(path)) return partsOf(Source.read('prefab', path, key));
  throw failure('E_UNKNOWN_NAME', `there is no ${key} in the store, and no file ${path}`);
}

/** @param {string} key @param {unknown} data */
function store(key, data) {
  $.store.set(key, data);
  return $.store.save();
}

/** For `sente check`, which runs none of them: the scripts that register prefabs. @type {string[]} */
const registrars = [];

/** Resolves a prefab, unless it builds on one that a script may register. @param {() => unknown} resolve */
export function checkPrefab(resolve) {
  try {
    resolve();
  } catch (error) {
    const { prefab } = /** @type {{ prefab?: string }} */ (error);
    if (!prefab || !registrars.some((script) => script.includes(prefab))) throw error;
  }
}

Object.assign(internal.checkers, {
  prefab: (/** @type {string} */ path) => checkPrefab(() => partsNamed(path)),
  script: (/** @type {string} */ path) => {
    const text = $.fs.readText(path);
    if (text?.includes('prefab.register')) registrars.push(text);
  },
});

extend($, {
  prefab: {
    register(name, prefab) {
      if (typeof name !== 'string' || !prefab)
        throw failure('E_BAD_ARGUMENT', 'register: expected a name and a prefab');
      registry.set(name, new Source(typeof prefab === 'string' ? { extend: prefab } : prefab, `prefab '${name}'`));
      resolved.clear();
      return $.prefab;
    },
    has: isPrefab,
    list: () => [...registry.keys()],
    get(name) {
      const all = isPrefab(name) ? partsNamed(name).map(describe) : [];
      return all.length > 1 ? all : (all[0] ?? null);
    },
    remove(name) {
      resolved.clear();
      return registry.delete(name);
    },
    clear() {
      resolved.clear();
      registry.clear();
      return $.prefab;
    },
    instantiate,
    save,
    load: (data, parent) => buildAll(partsFor(data), { parent }, undefined),
    clone: (target) =>
      $(
        $(target).map((_, node) => {
          const parent = node.parent().length > 0 ? node.parent() : undefined;
          const copy = buildAll(partsFor(dataOf(node)), { parent }, null);
          return node.transformSpace() === 'local' ? copy.transformSpace('local') : copy;
        }),
      ),
    saveTo: (name, target) => store(`prefab:${name}`, save(target)),
    loadFrom: (name, options) => instantiateParts(stored('prefab', name), options),
    saveScene: (name) => store(`scene:${name}`, save($('*').filter(isRoot).toArray())),
    loadScene(name, { clear = false } = {}) {
      const [parts, old] = [stored('scene', name), clear ? $('*').filter(isRoot) : $(null)];
      const ids = clear ? $('*').map((_, node) => /** @type {const} */ ([node, node.attr('id')])) : [];
      // The old world goes only once the new one stands, and lends it its ids meanwhile.
      for (const [node] of ids) node.attr('id', null);
      try {
        const made = buildAll(parts, {}, undefined);
        old.remove();
        return made;
      } catch (error) {
        for (const [node, id] of ids) node.attr('id', id);
        throw error;
      }
    },
    toJSON: (data) => JSON.stringify(data),
    fromJSON: (text) => JSON.parse(text),
  },
});

/** @param {number} _ @param {Wrapper} node */
const isRoot = (_, node) => node.parent().length === 0;

extend($.fn, {
  toData() {
    return save(this);
  },
  clone() {
    return $.prefab.clone(this);
  },
  prefabClone() {
    return this.clone();
  },
  savePrefab(name) {
    $.prefab.register(name, save(this));
    return this.attr('prefab', name);
  },
  prefab() {
    return this.attr('prefab') ?? null;
  },
});

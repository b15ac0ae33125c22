// The prefab that an object of a map stands for. An artist names its properties freely, so none may break the map.

import { Source } from './anim-source.js';
import { internal } from './internal.js';
import { buildAll, isPrefab, partOf } from './prefab.js';

/** The key of a description that holds the names of the object's properties among its other keys. */
const PROPERTIES = Symbol('properties');
/** These say how a prefab is put together, or where. A property of such a name means something else. */
const RESERVED = new Set('tag part setup on add version extend prefab overrides parent nid pos x y'.split(' '));
/** So do these, unless they hold an object. */
const NESTED = new Set(['data', 'attrs', 'children']);
const PICTURES = new Set(['sprite', 'src']);

/**
 * The description of an object's node. Null if it names no prefab.
 * @param {MapObject} object
 * @param {string} file the map's, which the object's pictures are relative to
 * @param {Record<string, any>} [prefabs] what classes stand for, where that is not the prefab of the same name
 * @returns {PrefabData | null}
 */
export function instanceOf(object, file, prefabs) {
  const kind = object.class || object.name;
  const prefab = prefabs && Object.hasOwn(prefabs, kind) ? prefabs[kind] : kind;
  if (typeof prefab !== 'string' || (prefab === kind && !isPrefab(kind))) return null;
  /** @type {[Record<string, any>, Record<string, any>]} */
  const [overrides, data] = [{}, {}];
  for (const [name, value] of Object.entries(object.properties ?? {})) {
    const isPicture = PICTURES.has(name) && typeof value === 'string';
    if (value === null || (isPicture && value === '')) continue;
    if (RESERVED.has(name) || (NESTED.has(name) && value.constructor !== Object)) data[name] = value;
    else if (isPicture) overrides[name] = internal.pathFrom(file, value);
    else overrides[name] = name === 'tags' && typeof value === 'string' ? (value.match(/[^\s,]+/g) ?? []) : value;
  }
  const [isSized, isFlipped] = [object.w > 0 && object.h > 0, object.flipX || object.flipY];
  return {
    id: (object.class && object.name) || undefined,
    x: object.cx,
    y: object.cy,
    ...(isSized && { w: object.w, h: object.h }),
    ...(isFlipped && { scaleX: object.flipX ? -1 : 1, scaleY: object.flipY ? -1 : 1 }),
    ...(object.points?.length > 0 && { points: object.points }),
    angle: object.rotation || undefined,
    visible: object.visible === false ? false : undefined,
    ...overrides,
    data: { ...overrides.data, ...data },
    prefab,
    [PROPERTIES]: Object.keys(overrides),
  };
}

/** Why a prefab's root cannot have this attribute, if it cannot. @type {(prefab: string, change: object) => unknown} */
function refusalOf(prefab, change) {
  try {
    const root = Object.assign(partOf(new Source({ prefab, ...change }, 'object')), { children: [], setups: [] });
    return void buildAll([root], {}, null).remove();
  } catch (error) {
    return /** @type {Error} */ (error)?.message;
  }
}

/**
 * Makes a description's nodes. If the attribute of a property's name refuses its value, as `patrol` does a list of
 * points, that property becomes data.
 * @template T
 * @param {Source} source
 * @param {(source: Source) => T} make
 */
export function makeFitting(source, make) {
  try {
    return make(source);
  } catch (error) {
    const fitted = { ...source.value, data: { ...source.value.data } };
    const warnings = [];
    for (const name of fitted[PROPERTIES] ?? []) {
      const refusal = refusalOf(fitted.prefab, { [name]: fitted[name] });
      if (!refusal) continue;
      [fitted.data[name], fitted[name]] = [fitted[name], undefined];
      warnings.push(`a map gives '${fitted.prefab}' the property '${name}', which is kept in .data(): ${refusal}`);
    }
    if (warnings.length === 0) throw error;
    const made = make(source.holding(fitted));
    for (const warning of warnings) internal.warn('E_BAD_ARGUMENT', warning);
    return made;
  }
}

/**
 * A function in `prefabs`, or in its place, gets the object and makes the nodes itself.
 * @param {MapObject} object
 * @param {{ prefix?: string, prefabs?: Record<string, any> }} options
 * @param {string} file
 */
internal.spawnObject = (object, { prefix, prefabs }, file) => {
  if (typeof prefabs === 'function') return $(prefabs(object));
  const kind = object.class || object.name;
  if (prefabs && Object.hasOwn(prefabs, kind) && typeof prefabs[kind] === 'function') return $(prefabs[kind](object));
  const [instance, nid] = [instanceOf(object, file, prefabs), prefix ? `${prefix}/${object.id}` : String(object.id)];
  const make = (/** @type {Source} */ source) => buildAll([partOf(source)], /** @type {{}} */ ({ object }), nid);
  return instance && makeFitting(new Source(instance, `object ${object.id}`), make);
};

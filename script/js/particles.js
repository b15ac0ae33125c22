// Particle presets and files, emitters that are shared, and how options merge.

import { Source } from './anim-source.js';
import { extend, failure, internal } from './internal.js';
import { BUILT_IN } from './particle-presets.js';
import { GAME } from './scope.js';

const MAX_SHARED = 64;

/** As JSON, so that each use gets a copy. */
const presets = new Map(Object.entries(BUILT_IN).map(([name, options]) => [name, JSON.stringify(options)]));

/** Two ways to say one thing. Setting either drops the other. */
const RIVALS = [
  ['local', 'global'],
  ['rate', 'interval'],
  ['texture', 'src'],
];

/** One for each look, so that a burst makes no node. The one used last is last. @type {Map<string, Wrapper>} */
const shared = new Map();

/**
 * An emitter to move and `burst`, which lasts until the scene ends.
 * @param {string} key
 * @param {() => EmitterAttributes} look
 */
export function sharedEmitter(key, look) {
  let emitter = shared.get(key);
  if (!emitter?.exists()) {
    const own = { emitting: false, local: false, auto_remove: false, scope: /** @type {any} */ (GAME) };
    emitter = $('<particles>', { layer: 100, max_particles: 2048, ...look(), ...own });
  }
  shared.delete(key);
  shared.set(key, emitter);
  if (shared.size > MAX_SHARED) forget(/** @type {string} */ (shared.keys().next().value));
  return emitter;
}

/** @param {string} key */
function forget(key) {
  if (shared.get(key)?.exists()) shared.get(key)?.remove();
  shared.delete(key);
}

/** @param {string} path @returns {EmitterAttributes} */
function readFile(path) {
  const source = Source.read('particles', path, 'the particles');
  for (const part of [source, source.at('on_death')]) {
    for (const key of ['texture', 'src']) if (part.at(key).isGiven) part.value[key] = part.at(key).assetPath();
  }
  try {
    internal.checkParticles(source.value);
  } catch (/** @type {any} */ error) {
    throw source.fault(`is refused: ${error.message}`);
  }
  return source.value;
}

/**
 * The emitters that came from files, by their raw nodes.
 * @type {WeakMap<object, { path: string, patch?: object, keys: string[] }>}
 */
const origins = new WeakMap();
/** The file of each preset that came from one. @type {Map<string, string>} */
const presetFiles = new Map();

/** Live particles go on, under the new options. @param {string} path */
function reload(path) {
  const options = readFile(path);
  for (const [name, file] of presetFiles) if (file === path) definePreset(name, options);
  $('particles').each((_, emitter) => {
    const origin = origins.get(/** @type {object} */ (emitter.get(0)));
    if (origin?.path !== path) return;
    const dropped = Object.fromEntries(origin.keys.map((key) => [key, undefined]));
    const { emitting, x, y, ...kept } = /** @type {EmitterAttributes} */ ({ ...options, ...origin.patch });
    emitter.params({ ...dropped, ...kept });
    origin.keys = ownKeys(emitter);
  });
}

/** @param {Wrapper} emitter */
const ownKeys = (emitter) => Object.keys(emitter.params()).filter((key) => key !== 'emitting');

/** @param {string} name @param {EmitterAttributes} options */
function definePreset(name, options) {
  const { preset: _, ...whole } = internal.withPreset(options);
  internal.checkParticles(whole);
  presets.set(name, JSON.stringify(whole));
  forget(name);
}

/** @type {Particles['preset']} */
function preset(name, patch) {
  const json = presets.get(name);
  if (json) {
    const options = JSON.parse(json);
    // A game's own picture was not drawn to be a streak.
    if (Object.hasOwn(BUILT_IN, name) && (patch?.texture || patch?.src)) delete options.stretch;
    return { ...options, ...patch };
  }
  const known = [...presets.keys()].join(', ');
  throw failure('E_UNKNOWN_NAME', `${internal.inspect(name)} is not a particle preset: ${known}`);
}

extend($.particles, {
  create: (options) => $('<particles>', options),
  load(path, patch) {
    const options = internal.watched('particles', path, readFile, reload);
    const emitter = $('<particles>', internal.mergeParticleOptions(options, patch ?? {}));
    origins.set(/** @type {object} */ (emitter.get(0)), { path, patch, keys: ownKeys(emitter) });
    return emitter;
  },
  presets: () => [...presets.keys()],
  preset,
  define(name, options) {
    const isFile = typeof options === 'string';
    definePreset(String(name), isFile ? internal.watched('particles', options, readFile, reload) : options);
    if (isFile) presetFiles.set(name, options);
    else presetFiles.delete(name);
    return this;
  },
  /** @param {string | EmitterAttributes} look @param {any} x @param {any} [y] @param {any} [rest] */
  emit(look, x, y, rest) {
    const [target, { count, angle = 0, seed } = /** @type {any} */ ({})] =
      typeof x === 'number' ? [[x, y], rest] : [x, y];
    const isNamed = typeof look === 'string';
    const emitter = sharedEmitter(isNamed ? look : JSON.stringify(look), () => (isNamed ? preset(look) : look));
    emitter.at(target).angle(angle).burst(count, { seed });
    return this;
  },
});

internal.checkers = { ...internal.checkers, particles: readFile };

Object.assign(internal, {
  withPreset: (/** @type {ParticleOptions | undefined} */ options) =>
    options?.preset ? preset(options.preset, options) : { ...options },
  /** @param {Record<string, unknown>} options @param {Record<string, unknown>} changes */
  mergeParticleOptions(options, changes) {
    const merged = { ...options, ...changes };
    for (const [one, other] of RIVALS) {
      if (one in changes && other in options) merged[other] = changes[other];
      if (other in changes && one in options) merged[one] = changes[one];
    }
    return merged;
  },
});

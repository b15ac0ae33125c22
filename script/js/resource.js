// `$.resource`: named, counted files, loaded at once or in the background.

import { attempt } from './fs.js';
import { callable, failure, internal } from './internal.js';
import { kindOfPath, kinds } from './resource-kinds.js';
import { inScope } from './scope.js';
import { Sequence } from './sequence.js';

/** @type {Map<string, Resource>} */
const resources = new Map();
/** @type {Map<number, Request>} */
const pending = new Map();

/** So that whatever holds the old data sees the new. @param {any} old @param {any} fresh */
function refill(old, fresh) {
  const isAlike = [old, fresh].every((data) => data && typeof data === 'object');
  if (!isAlike || Array.isArray(old) !== Array.isArray(fresh)) return fresh;
  if (Array.isArray(old)) old.length = fresh.length;
  for (const key of Object.keys(old)) if (!Object.hasOwn(fresh, key)) delete old[key];
  for (const key of Object.keys(fresh)) {
    const value = refill(Object.hasOwn(old, key) ? old[key] : undefined, fresh[key]);
    Object.defineProperty(old, key, { value, writable: true, enumerable: true, configurable: true });
  }
  return old;
}

class Resource {
  nReferences = 0;
  isLoaded = false;
  /** @type {any} */
  value;
  /** @type {string | null} */
  error = null;

  /** @param {string} name @param {string | ResourceSpec} given */
  constructor(name, given) {
    /** @type {ResourceSpec} */
    this.spec = typeof given === 'string' ? { path: given } : { ...given };
    const path = this.spec.path ?? this.spec.src;
    const isData = path === undefined && (this.spec.build !== undefined || 'value' in this.spec);
    if (typeof name !== 'string' || (!isData && typeof path !== 'string')) {
      throw failure('E_BAD_ARGUMENT', `a resource needs a name and a path, not ${internal.inspect([name, given])}`);
    }
    this.name = name;
    this.path = path ?? '';
    this.kind = this.spec.kind ?? (isData ? 'data' : kindOfPath(this.path));
    if (!Object.hasOwn(kinds, this.kind)) {
      throw failure('E_UNKNOWN_NAME', `'${this.kind}' is not a kind of resource: use ${Object.keys(kinds).join(', ')}`);
    }
  }

  /** What native code can do for it in the background. */
  get wish() {
    const { background = 'other' } = kinds[this.kind];
    const level = this.spec.level === undefined ? null : String(this.spec.level);
    return this.kind === 'data' ? null : [background, this.path, level];
  }

  #read() {
    try {
      const path = this.path && internal.pathFrom('', this.path);
      this.value = refill(kinds[this.kind].isWatched && this.value, kinds[this.kind].load(path, this.spec));
      [this.isLoaded, this.error] = [true, null];
    } catch (error) {
      this.error = /** @type {Error} */ (error)?.message ?? String(error);
      throw error;
    }
  }

  /** Throws if it cannot. */
  load() {
    if (this.isLoaded) return;
    if (kinds[this.kind].isWatched) internal.watched(`resource ${this.name}`, this.path, () => this.#read());
    else this.#read();
  }

  /** Logs why it cannot. */
  tryToLoad() {
    attempt('error', undefined, () => this.load());
    return this.isLoaded;
  }

  /** Also drops what a request has left for it. */
  unload() {
    const [{ unload, isWatched, background }, { wish, value, isLoaded }] = [kinds[this.kind], this];
    [this.isLoaded, this.value] = [false, undefined];
    try {
      const path = this.path && internal.pathFrom('', this.path);
      if (isLoaded || background) unload?.(path, value);
      if (isWatched) internal.unwatch(`resource ${this.name}`, path);
      if (wish && !unload) internal.forgetLoaded(wish);
    } catch (error) {
      // Nothing was loaded from a path that is none.
      if (isLoaded) throw error;
    }
  }

  release() {
    this.nReferences = Math.max(0, this.nReferences - 1);
    if (this.nReferences === 0) this.unload();
    return this.nReferences;
  }
}

/** @param {string} name @param {string | ResourceSpec} spec */
function define(name, spec) {
  const [old, fresh] = [resources.get(name), new Resource(name, spec)];
  if (old && fresh.kind !== 'data' && JSON.stringify(old.spec) === JSON.stringify(fresh.spec)) return old;
  old?.unload();
  fresh.nReferences = old?.nReferences ?? 0;
  resources.set(name, fresh);
  return fresh;
}

/** A name that is not defined is a path, if it looks like one. @param {ResourceName} given */
function find(given) {
  if (typeof given !== 'string') return define(given?.name ?? given?.path ?? given?.src ?? '', given);
  const found = resources.get(given) ?? (/\.\w+$/.test(given) ? define(given, given) : null);
  if (!found) throw failure('E_UNKNOWN_NAME', `there is no resource named '${given}'`);
  return found;
}

/** The same, but logs a name that is not known. @type {(name: string) => Resource | null} */
const lookUp = (name) => attempt('error', null, () => find(name));

/** @implements {ResourceRequest} */
class Request {
  #id;
  #held;
  /** Those that native code is loading. */
  #fetched;
  /** @type {LoadProgress | null} */
  #lastProgress = null;
  /** @type {EngineFault | null} */
  #error = null;

  /** @param {ResourceName[]} list @param {FlowOptions} [options] */
  constructor(list, options) {
    this.#held = [...new Set([list].flat().map(find))];
    this.flow = Sequence.root(options);
    for (const resource of this.#held) resource.nReferences++;
    // Opening a map uses it up.
    this.#fetched = this.#held.filter(({ kind, isLoaded }) => kind === 'map' || (kind !== 'data' && !isLoaded));
    this.#id = internal.startLoad(this.#fetched.map((one) => one.wish));
    pending.set(this.#id, this);
    this.flow.atEnd(() => {
      this.#lastProgress ??= internal.loadProgress(this.#id);
      pending.delete(this.#id);
      internal.cancelLoad(this.#id);
      if (!this.flow.done()) this.release();
    });
  }

  /** @param {number} index */
  take(index) {
    this.#fetched[index].load();
  }

  /** @param {EngineFault | null} fault @param {LoadProgress} progress */
  end(fault, progress) {
    this.#lastProgress = progress;
    try {
      if (fault) throw Object.assign(new Error(fault.message), fault);
      for (const resource of this.#held) resource.load();
    } catch (error) {
      this.#error = /** @type {any} */ (error);
      return this.flow.end('failed', error);
    }
    return this.flow.end('done', Object.fromEntries(this.#held.map(({ name, value }) => [name, value])));
  }

  /** @type {ResourceRequest['progress']} */
  progress() {
    const { state } = this.flow;
    const progress = this.#lastProgress ?? internal.loadProgress(this.#id);
    return state === 'pending' ? progress : { ...progress, stage: state === 'done' ? 'ready' : state };
  }

  state() {
    return this.progress().stage;
  }

  error() {
    return this.#error;
  }

  /** @param {string} name */
  value(name) {
    return this.#held.find((resource) => resource.name === name && resource.isLoaded)?.value ?? null;
  }

  cancel() {
    return this.flow.cancel();
  }

  release() {
    this.cancel();
    for (const { name } of this.#held.splice(0)) resources.get(name)?.release();
  }

  /** @type {(event: string, handler: (result: any) => unknown) => this} */
  on(event, handler) {
    const [state, run] = [
      { ready: 'done', failed: 'failed', cancelled: 'cancelled' }[event],
      inScope(callable(handler)),
    ];
    if (!state) throw failure('E_UNKNOWN_NAME', `a request emits ready, failed and cancelled, not '${event}'`);
    // Only a handler of failure keeps one from being logged.
    if (state === 'failed') this.flow.whenEnded((end) => end === state && run(this.#error));
    else this.flow.finally((end) => end === state && run(this));
    return this;
  }

  /** @type {Flow['then']} */
  // biome-ignore lint/suspicious/noThenProperty: being awaitable is the point
  then(onDone, onFailure) {
    return this.flow.then(onDone, onFailure);
  }
}

/** @type {(id: number, fault: EngineFault | null, progress: LoadProgress) => unknown} */
internal.loadEnded = (id, fault, progress) => pending.get(id)?.end(fault, progress);

/** @type {(id: number, index: number) => unknown} */
internal.itemLoaded = (id, index) => pending.get(id)?.take(index);

$.resource = {
  define(name, spec) {
    define(name, spec);
    return this;
  },
  load(name, spec) {
    const resource = spec === undefined ? lookUp(name) : define(name, spec);
    if (!resource?.tryToLoad()) return null;
    resource.nReferences++;
    return resource.value;
  },
  get(name, fallback = null) {
    const resource = resources.get(name);
    return resource && (resource.isLoaded || (resource.error === null && resource.tryToLoad()))
      ? resource.value
      : fallback;
  },
  has: (name) => resources.has(name),
  names: () => [...resources.keys()],
  free: (name) => resources.get(name)?.release() ?? 0,
  preload(names = [...resources.keys()]) {
    const all = [names].flat();
    const loaded = all.filter((name) => lookUp(name)?.tryToLoad()).length;
    return { loaded, failed: all.length - loaded, total: all.length };
  },
  reload(name) {
    const resource = resources.get(name);
    if (resource?.isLoaded && resource.kind === 'data') resource.unload();
    if (resource?.isLoaded && $.reload.files().includes(internal.pathFrom('', resource.path)))
      $.reload.file(resource.path);
    return resource?.tryToLoad() ? resource.value : null;
  },
  info(name) {
    const resource = resources.get(name);
    if (!resource) return null;
    const { kind, path, nReferences: refs, isLoaded: loaded, error } = resource;
    return { name, kind, path, refs, loaded, error };
  },
  error: (name) => resources.get(name)?.error ?? null,
  request: (list, options) => new Request(list, options),
  imageBytes: () => internal.imageBytes(),
};

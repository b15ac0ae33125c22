// `$.scope`, and how the built-in scripts tie things to the scope that made them.

import { callable, extend, failure, internal, warnOfUnknown } from './internal.js';

export const GAME = 0;

const nothing = () => {};

/** @param {number} scopeId @param {() => unknown} dispose @returns {() => void} */
export function ownIn(scopeId, dispose) {
  if (scopeId === GAME) return nothing;
  const key = internal.onClose(scopeId, dispose);
  return () => internal.offClose(key);
}

/**
 * Calls `dispose` when `options.scope`, or else the ambient scope, closes. What is `lasting` outlives a scene that is
 * not scoped. Gives a function that undoes this.
 * @param {() => unknown} dispose
 * @param {Scoped | null} [options]
 * @param {'lasting'} [kind]
 */
export const own = (dispose, options, kind) =>
  ownIn(kind ? internal.lastingScope(options) : internal.scope(options), dispose);

/**
 * A function that calls `body` in the scope that is ambient now.
 * @template {(...args: any[]) => any} F
 * @param {F} body
 * @param {Scoped | null} [options]
 * @returns {F}
 */
export function inScope(body, options) {
  const scopeId = internal.scope(options);
  callable(body);
  return /** @type {F} */ (
    /** @this {unknown} */
    function (...args) {
      return internal.callIn(scopeId, body, this, ...args);
    }
  );
}

/**
 * A promise after whose `await` the code goes on in the scope that is ambient now, whoever settles it.
 * @template T
 * @param {(resolve: (value: T) => void, scopeId: number) => unknown} begin
 * @returns {Promise<T>}
 */
export function scopedPromise(begin) {
  const scopeId = internal.scope();
  return new Promise((resolve) => begin((value) => internal.resumeIn(scopeId, resolve, value), scopeId));
}

/** @implements {Scope} */
export class OwningScope {
  /** @param {number} scopeId */
  constructor(scopeId) {
    this.scopeId = scopeId;
  }

  /** @returns {Scope['state']} */
  get state() {
    return internal.scopeState(this.scopeId);
  }

  /** @type {Scope['run']} */
  run(body) {
    return internal.callIn(internal.scope({ scope: this }), callable(body), undefined, this);
  }

  /** @param {Parameters<Scope['own']>[0]} thing */
  own(thing) {
    const end = ['cancel', 'close', 'release', 'destroy', 'abort', 'stop'].find(
      (name) => typeof (/** @type {any} */ (thing)?.[name]) === 'function',
    );
    if (typeof thing !== 'function' && !end) {
      throw failure('E_BAD_ARGUMENT', `own: there is no way to end ${internal.inspect(thing)}`);
    }
    own(end ? () => /** @type {any} */ (thing)[end]() : /** @type {() => unknown} */ (thing), { scope: this });
    return /** @type {any} */ (thing);
  }

  nodes() {
    return internal.scopeNodes(this.scopeId);
  }

  close() {
    internal.closeScope(this.scopeId);
  }
}

/**
 * Calls `end` when the node is removed or released, or dies if `endsOnDeath`. Gives a function that undoes this.
 * @param {Nodes} node
 * @param {() => unknown} end
 * @param {boolean} endsOnDeath
 */
export function endWith(node, end, endsOnDeath) {
  const watch = { scope: new OwningScope(internal.openScope(internal.scopeOfNode(node))) };
  const disown = own(end, watch);
  if (endsOnDeath) $(node).first().on('death', end, watch);
  return () => {
    disown();
    watch.scope.close();
  };
}

extend($, {
  scope(options = {}) {
    warnOfUnknown(options, 'scope node untilDeath keepNodes', 'scope');
    const scope = new OwningScope(
      internal.openScope(internal.scope(options), options.keepNodes ? 'all but nodes' : 'everything'),
    );
    if (options.node === undefined) return scope;
    try {
      scope.own(endWith(options.node, () => scope.close(), options.untilDeath ?? false));
    } catch (error) {
      scope.close();
      throw error;
    }
    return scope;
  },
});

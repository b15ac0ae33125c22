// Following, camera moves, leases and zones.

import { callable, extend, finite, internal, warnOfUnknown } from './internal.js';
import { endWith, own, ownIn, scopedPromise } from './scope.js';
import { curveNamed, listener } from './tracks.js';

const FOLLOWING = 'smooth offset zoom deadzone lookahead turnDelay lock';
const FRAMING = `${FOLLOWING} rotation bounds small`;

/** @type {{ view: string, resolve: () => void, scopeId: number }[]} */
let waiters = [];
/** @type {Map<number, { handle: CameraZone, options: CameraZoneOptions, scopeId: number }>} */
const zones = new Map();
/** The zone that each view was last said to be in. @type {Map<string, number | null>} */
let entered = new Map();

/** @param {any} camera @returns {string} */
const nameOf = (camera) => camera?.viewName ?? 'main';

/** The running move of each kind, which a newer one replaces. @type {Map<string, number>} */
const running = new Map();

/**
 * Moves the main view on a real-time timeline, so that a pan and a zoom can overlap.
 * @param {string} kind
 * @param {Record<string, number>} values
 * @param {number} ms
 * @returns {Promise<void>}
 */
function glide(kind, values, ms) {
  const [seconds, curve] = [finite(ms, 'the duration') / 1000, curveNamed('smoothstep')];
  const tracks = Object.entries(values).map(([key, to]) => ({
    key: `camera.${key}`,
    to: finite(to, key),
    seconds,
    curve,
  }));
  internal.killTimeline(running.get(kind) ?? 0);
  return new Promise((resolve) => {
    const id = internal.startTimeline(
      tracks,
      seconds,
      listener(tracks, () => resolve()),
    );
    internal.steerTimeline(id, { loops: 1, speed: 1, clock: 'ui' });
    running.set(kind, id);
  });
}

/** @param {string} view @returns {Promise<void>} */
function settled(view) {
  internal.awaitCamera();
  return scopedPromise((resolve, scopeId) => waiters.push({ view, resolve, scopeId }));
}

/** @param {string} view @param {object} framing @param {number} ms */
function glideView(view, framing, ms) {
  internal.frameView(view, framing, ms);
  return settled(view);
}

/** @param {string} view @param {CameraLeaseOptions} options @returns {CameraLease} */
function lease(view, options) {
  warnOfUnknown(options, `${FRAMING} at follow ms priority owner scope`, 'lease');
  const ms = options?.ms ?? 300;
  if (options?.owner !== undefined) internal.scopeOfNode(options.owner);
  internal.scope(options);
  const id = internal.leaseView(view, options, ms);
  const handle = {
    active: true,
    /** @type {CameraLease['to']} */
    to(framing) {
      warnOfUnknown(framing, `${FRAMING} at follow ms`, 'to');
      if (handle.active && $.camera.views().includes(view)) internal.leaseView(view, framing, framing?.ms ?? ms, id);
      return settled(view);
    },
    release(backMs = ms) {
      internal.releaseView(id, backMs);
      handle.active = false;
      for (const undo of undoes.splice(0)) undo();
    },
  };
  const release = () => handle.release();
  const undoes = [own(release, options)];
  if (options?.owner !== undefined) undoes.push(endWith(options.owner, release, true));
  return handle;
}

/** @type {Camera['zone']} */
function zone(options) {
  warnOfUnknown(options, `${FRAMING} x y w h name ms margin priority onEnter onExit scope`, 'zone');
  for (const handler of [options?.onEnter, options?.onExit]) if (handler) callable(handler);
  const scopeId = internal.scope(options);
  const id = internal.addCameraZone(options, options?.ms ?? 400);
  const remove = (/** @type {boolean} */ cuts) => {
    disown();
    zones.delete(id);
    internal.removeCameraZone(id, cuts);
  };
  const disown = ownIn(scopeId, () => remove(true));
  const handle = { name: options.name ?? null, remove: () => remove(false) };
  zones.set(id, { handle, options, scopeId });
  return handle;
}

extend($.camera, {
  follow(target, options) {
    warnOfUnknown(options, `${FOLLOWING} ms`, 'follow');
    const { smooth, offset, lookahead, turnDelay, lock, zoom, deadzone, ms } = options ?? {};
    const reset = { smooth: smooth ?? 0.12, offset: offset ?? [0, 0], lookahead: lookahead ?? 0, lock: lock ?? 'none' };
    const framing = { ...reset, turnDelay: turnDelay ?? 250, zoom, deadzone, follow: target ?? $([]) };
    internal.frameView(nameOf(this), framing, ms);
    return this;
  },
  unfollow() {
    internal.frameView(nameOf(this), { follow: null });
    return this;
  },
  panTo(x, y, ms = 300) {
    return nameOf(this) === 'main' ? glide('pan', { x, y }, ms) : glideView(nameOf(this), { at: [x, y] }, ms);
  },
  zoomTo(zoom, ms = 300) {
    return nameOf(this) === 'main' ? glide('zoom', { zoom }, ms) : glideView(nameOf(this), { zoom }, ms);
  },
  settled() {
    return settled(nameOf(this));
  },
  snapshot() {
    return internal.viewSettings(nameOf(this));
  },
  restore(snapshot, ms = 0) {
    const at = [finite(snapshot?.x, 'x'), finite(snapshot.y, 'y')];
    const isGone = typeof snapshot.follow === 'object' && !$(snapshot.follow ?? []).exists();
    internal.frameView(nameOf(this), { ...snapshot, at, follow: isGone ? null : snapshot.follow }, ms);
    if (nameOf(this) === 'main') for (const id of running.values()) internal.killTimeline(id);
    return this;
  },
  lease(options = {}) {
    return lease(nameOf(this), options);
  },
  zone,
  currentZone() {
    return zones.get(internal.zoneOfView(nameOf(this)))?.handle ?? null;
  },
});

internal.announceCamera = () => {
  const before = entered;
  entered = new Map($.camera.views().map((view) => [view, internal.zoneOfView(view)]));
  const isMoving = (/** @type {{ view: string }} */ { view }) => entered.has(view) && $.camera.view(view).moving();
  waiters = waiters.filter(({ scopeId }) => internal.scopeState(scopeId) === 'active');
  for (const waiter of waiters) if (!isMoving(waiter)) waiter.resolve();
  waiters = waiters.filter(isMoving);
  if (waiters.length) internal.awaitCamera();

  for (const [view, id] of entered) {
    if (id === (before.get(view) ?? null)) continue;
    const [left, found] = [before.get(view), id].map((zoneId) => zones.get(zoneId ?? -1));
    if (left?.options.onExit) internal.runIn(left.scopeId, left.options.onExit, undefined, { view });
    if (found?.options.onEnter) internal.runIn(found.scopeId, found.options.onEnter, undefined, { view });
  }
};

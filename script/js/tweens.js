// The wrapper's tweens. Each gives a wrapper that can be awaited, and on which later effects wait their turn.

import { extend, failure, finite, internal } from './internal.js';
import { attributeOf, curveNamed, listener, scripted } from './tracks.js';

/** @import { Track } from './tracks.js' */

/** Counts down the timelines of one call. Unlike a promise it goes on at once, so a queue loses no tick. */
class Completion {
  left = 1;
  /** @type {(() => void)[]} */
  waiters = [];

  finishOne() {
    if (--this.left === 0) for (const waiter of this.waiters.splice(0)) internal.run(waiter);
  }

  /** @param {() => void} waiter */
  wait(waiter) {
    if (this.left === 0) waiter();
    else this.waiters.push(waiter);
  }
}

/** @typedef {Tweening & { completion: Completion, lastTween: number, nTweens: number }} Pending */

/** @type {Pending} */
const pendingPrototype = Object.create($.fn, {
  nTweens: { value: 1 },
  // Most tweens are never waited for, so they are started with no listener.
  completion: {
    /** @this {Pending} */
    get() {
      const completion = new Completion();
      completion.left = internal.awaitTweens(this.lastTween, this.nTweens, () => completion.finishOne());
      this.completion = completion;
      return completion;
    },
    set(value) {
      Object.defineProperty(this, 'completion', { value });
    },
  },
});

/** @param {Wrapper} nodes @param {Completion} completion @returns {Pending} */
function pending(nodes, completion) {
  const wrapper = internal.rewrap.call(nodes, pendingPrototype);
  wrapper.completion = completion;
  return wrapper;
}

/** @param {(t: number) => number} ease @param {number} t */
function easedBy(ease, t) {
  const eased = ease(t);
  if (Number.isFinite(eased)) return eased;
  const { fileName: file, lineNumber: line } = /** @type {any} */ (ease);
  throw Object.assign(failure('E_BAD_NUMBER', `this easing gives ${internal.inspect(eased)} at ${t}`), { file, line });
}

/**
 * @param {Wrapper} nodes
 * @param {Track[]} tracks
 * @param {number} seconds
 * @param {(t: number) => number} [ease]
 * @param {Clock} [clock]
 */
function play(nodes, tracks, seconds, ease, clock) {
  const completion = new Completion();
  const start = (/** @type {Wrapper} */ some, /** @type {Track[]} */ theirs) => {
    completion.left += internal.tweenEach.call(
      some,
      theirs,
      seconds,
      listener(theirs, () => completion.finishOne()),
      clock,
    );
  };
  const isNative = (/** @type {Track} */ track) => !ease && internal.isProperty(track.key);
  if (tracks.every(isNative) || !nodes.exists()) {
    start(nodes, tracks);
  } else {
    /** @type {Parameters<typeof scripted>[2]} */
    const mix = ease && ((from, to, t) => (t === 1 ? to : from + (to - from) * easedBy(ease, t)));
    const trackOf = (/** @type {Wrapper} */ one, /** @type {Track} */ track) =>
      isNative(track) ? track : scripted(track, attributeOf(one, String(track.key)), mix);
    nodes.each((_, one) =>
      start(
        one,
        tracks.map((track) => trackOf(one, track)),
      ),
    );
  }
  completion.finishOne();
  return pending(nodes, completion);
}

/** @type {Wrapper['tween']} @this {Wrapper} */
function tween(values, ms = 300, manner = 'ease') {
  if (typeof manner === 'string' && typeof ms === 'number' && ms > 0 && values && typeof values === 'object') {
    const started = internal.quickTween.call(this, values, ms / 1000, curveNamed(manner), pendingPrototype);
    if (started) return started;
  }
  return manner && typeof manner === 'object' ? tweenWith(this, values, ms, manner) : general(this, values, ms, manner);
}

/** @param {Wrapper} nodes @param {Record<string, number | string>} values @param {number} ms @param {TweenOptions} options */
function tweenWith(nodes, values, ms, options) {
  const { ease = 'ease', clock, scope, ...others } = options;
  for (const key in others) internal.warn('E_UNKNOWN_NAME', `tween: '${key}' is not one of ease, clock and scope`);
  return internal.callIn(internal.scope(options), general, undefined, nodes, values, ms, ease, clock);
}

/** @param {Wrapper} nodes @param {Record<string, number | string>} values @param {number} ms @param {Easing} ease @param {Clock} [clock] */
function general(nodes, values, ms, ease, clock) {
  if (values === null || typeof values !== 'object') {
    throw failure('E_BAD_ARGUMENT', `tween: expected an object of values, not ${internal.inspect(values)}`);
  }
  const seconds = finite(ms, 'the duration') / 1000;
  const curve = curveNamed(typeof ease === 'function' ? 'linear' : (ease ?? 'ease'));
  const tracks = Object.entries(values).map(([key, value]) => {
    const isText = typeof value === 'string' && value.trim() !== '';
    const to = finite(isText ? Number(value.replace(/^([+-])=/, '$1')) : value, key);
    if (!internal.isProperty(key) && nodes.exists() && nodes.attr(key) === undefined) {
      internal.warn('E_UNKNOWN_NAME', `tween: the node has no '${key}', so it starts as a free attribute of 0`);
    }
    return { key, to, isRelative: isText && /^[+-]/.test(value), seconds, curve };
  });
  if (seconds > 0) return play(nodes, tracks, seconds, typeof ease === 'function' ? ease : undefined, clock);

  for (const { key, to, isRelative } of tracks) {
    if (isRelative) nodes.each((_, one) => one.attr(key, (one.attr(key) ?? 0) + to));
    else nodes.attr(key, to);
  }
  const completion = new Completion();
  completion.finishOne();
  return pending(nodes, completion);
}

/** @type {Partial<Wrapper> & ThisType<Wrapper>} */
const effects = {
  tween,
  tweenTo: tween,
  /** @param {any} x @param {any} [y] @param {number} [ms] @param {Easing} [ease] */
  moveTo(x, y = undefined, ms = undefined, ease = undefined) {
    return /** @type {any} */ (typeof x === 'number' ? tween.call(this, { x, y }, ms, ease) : this.moveTowards(x, y));
  },
  rotateTo(degrees, ms, ease) {
    return tween.call(this, { angle: $.math.rad(finite(degrees, 'the angle')) }, ms, ease);
  },
  scaleTo(scale, ms, ease) {
    return tween.call(this, { scale }, ms, ease);
  },
  fadeTo(alpha, ms, ease) {
    return tween.call(this, { alpha }, ms, ease);
  },
  fadeIn(ms, ease) {
    return tween.call(this, { alpha: 1 }, ms, ease);
  },
  fadeOut(ms, ease) {
    return tween.call(this, { alpha: 0 }, ms, ease);
  },
  delay(ms) {
    return tween.call(this, {}, ms);
  },
  bounce(height = 20, ms = 300) {
    const half = { key: 'y', isRelative: true, seconds: finite(ms, 'the duration') / 2000 };
    const up = { ...half, to: -finite(height, 'the height'), curve: curveNamed('easeOut') };
    return play(this, [up, { ...half, to: height, start: half.seconds, curve: curveNamed('easeIn') }], 0);
  },
};
extend($.fn, effects);

/**
 * A method that waits for the wrapper's tween, and then runs on the nodes that are left.
 * @param {string} name
 */
const queued = (name) =>
  /** @this {Pending} */
  function (/** @type {unknown[]} */ ...args) {
    const method = /** @type {any} */ ($.fn)[name];
    if (this.completion.left === 0 || (name === 'moveTo' && typeof args[0] !== 'number'))
      return method.apply(this, args);
    const next = new Completion();
    const stayCount = internal.stayCount();
    const { stack } = new Error();
    this.completion.wait(() => {
      let result;
      try {
        result = method.apply(internal.stayedSince.call(this, stayCount), args);
      } catch (error) {
        // Point at the line that queued the call.
        throw Object.assign(/** @type {Error} */ (error), { stack });
      } finally {
        if (result?.completion) result.completion.wait(() => next.finishOne());
        else next.finishOne();
      }
    });
    return pending(this, next);
  };

for (const name of [...Object.keys(effects), 'remove', 'release', 'show', 'hide', 'kill']) {
  Object.assign(pendingPrototype, { [name]: queued(name) });
}

extend(pendingPrototype, {
  // biome-ignore lint/suspicious/noThenProperty: being awaitable is the point
  then(onDone, onFailure) {
    // The promise must give a plain wrapper, or it would wait for this one again.
    const plain = internal.rewrap.call(this, $.fn);
    return new Promise((resolve) => this.completion.wait(() => resolve(plain))).then(onDone, onFailure);
  },
  catch(onFailure) {
    return this.then(undefined, onFailure);
  },
  finally(onDone) {
    return this.then().finally(onDone);
  },
});

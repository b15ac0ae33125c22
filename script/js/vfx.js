// `$.vfx.define` and `play`: effects that are made of layers on a timeline.

import { Source } from './anim-source.js';
import { extend, failure, finite, internal } from './internal.js';
import { sharedEmitter } from './particles.js';
import { drive, Sequence, settingOf } from './sequence.js';

const MAX_LAYERS = 256;
const TICK_MS = 1000 / 60;

/**
 * What a layer knows of the run that it is part of. `target` is the followed node while that lasts, and else a point.
 * @typedef {{ target: any, node?: Wrapper, angle: number, rate: number, clock?: Clock, seed?: number }} Run
 * @typedef {{ at: number, use: string, params: any, key: string }} Layer
 * What a layer leaves running: `stop` cuts it short, and `end` lets it finish.
 * @typedef {{ stop?: () => unknown, end?: () => unknown } | undefined} Running
 */

/** @param {Run} run @param {any} params */
const timed = ({ rate, clock, seed }, params) => ({ rate, clock, seed, ...params });
/** @param {Run} run @returns {Point} */
const pointOf = ({ node, target }) => (node ? node.pos() : target);
/** An offset from the run's place, turned by its angle. @param {Run} run @param {any} offset @returns {Point} */
function beside(run, offset) {
  const [x, y] = Array.isArray(offset) ? offset : [offset?.x ?? 0, offset?.y ?? 0];
  const [from, cos, sin] = [pointOf(run), Math.cos(run.angle), Math.sin(run.angle)];
  return { x: from.x + x * cos - y * sin, y: from.y + x * sin + y * cos };
}

/** @param {'shockwave' | 'pulse' | 'attractor' | 'impact'} name */
const onTarget = (name) => (/** @type {Run} */ run, /** @type {Layer} */ layer) =>
  /** @type {Fx['pulse']} */ ($.fx[name])(run.target, timed(run, layer.params));

/** @param {Run} run @param {Wrapper} node */
const seated = (run, node) => (run.node && !node.attr('socket') ? node.localAt(0, 0) : node);

/** @type {Record<string, (run: Run, layer: Layer) => Running>} */
const USES = {
  'particles.burst'({ rate, clock, angle, seed, node, target }, { params: { count, ...look }, key }) {
    const emitter = sharedEmitter(`${key} ${rate} ${clock}`, () => ({
      clock,
      ...look,
      speed_scale: rate * (look.speed_scale ?? 1),
    }));
    emitter
      .at(node ?? target)
      .angle(angle)
      .burst(count, { seed });
    return undefined;
  },
  'particles.emitter'(run, { params }) {
    const { rate, clock, seed, node } = run;
    const own = { speed_scale: rate * (params.speed_scale ?? 1), auto_remove: true, orphan: 'finish', parent: node };
    const emitter = $('<particles>', { clock, seed, layer: 100, ...pointOf(run), ...params, ...own }).angle(run.angle);
    seated(run, emitter);
    return { stop: () => emitter.exists() && emitter.remove(), end: () => emitter.exists() && emitter.stop() };
  },
  'fx.trail'(run, { params }) {
    const trail = $.fx.trail(run.target, timed(run, params));
    return { stop: () => trail.clear().stop(), end: () => trail.stop() };
  },
  'fx.ribbon': (run, { params }) =>
    $.fx.ribbon(
      params.points.map((/** @type {unknown} */ point) => beside(run, point)),
      timed(run, params),
    ),
  'fx.lightning': (run, { params }) =>
    $.fx.lightning(beside(run, params.from), beside(run, params.to), timed(run, params)),
  'fx.shockwave': onTarget('shockwave'),
  'fx.pulse': onTarget('pulse'),
  'fx.attractor': onTarget('attractor'),
  'fx.impact': onTarget('impact'),
  'fx.flash': ({ rate }, { params }) => $.fx.flash(params.color, { rate, ...params }),
  'fx.hitStop': (_, { params }) => void $.fx.hitStop(params.ms, params.scale),
  'camera.shake': ({ seed }, { params }) => void $.camera.shake(params.px, params.ms, { seed }),
  'light.emitter'(run, { params: { ms = 200, ...look } }) {
    const light = seated(run, $('<light>', { ...pointOf(run), ...look, parent: run.node }));
    internal.fxMarkFlash(light);
    const stop = () => light.exists() && light.remove();
    light.tween({ intensity: 0 }, ms / run.rate, { ease: 'easeOut', clock: run.clock }).then(stop);
    return { stop };
  },
  'sound.playBank': (run, { params: { name, bank = name, ...options } }) =>
    void $.sound.playBank(bank, { at: run.target, ...options }),
};

/** @type {Map<string, { duration: number, seed?: number, layers: Layer[] }>} */
const effects = new Map();

/** @param {Source} source @returns {Layer} */
function readLayer(source) {
  const use = source.record('at use params').at('use').choice(Object.keys(USES));
  const given = source.at('params');
  const params = { ...(given.isGiven ? given.record().value : {}) };
  for (const key of ['texture', 'src']) if (typeof params[key] === 'string') params[key] = given.at(key).assetPath();
  if (use === 'fx.ribbon' && given.at('points').items(128).length < 2)
    throw given.at('points').mismatch('two points or more');
  if (use === 'sound.playBank') given.at(params.bank === undefined ? 'name' : 'bank').text();
  if (use.startsWith('particles.')) {
    try {
      internal.checkParticles(params);
    } catch (/** @type {any} */ error) {
      throw given.fault(`is refused: ${error.message}`, error.code);
    }
  }
  return { at: source.at('at').number(0, 0, 1e6), use, params, key: JSON.stringify(params) };
}

/** @param {Source} source */
function read(source) {
  const layers = source.record('duration seed layers').at('layers').items(MAX_LAYERS).map(readLayer);
  layers.sort((a, b) => a.at - b.at);
  const [last, seed] = [layers.at(-1)?.at ?? 0, source.at('seed')];
  const duration = Math.max(last, source.at('duration').number(last + 0.5, 0, 1e6));
  return { duration, seed: seed.isGiven ? seed.number() : undefined, layers };
}

/** A file's effects are all defined, or none is. @param {string} path */
function load(path) {
  const all = Source.read('vfx', path, 'the effects').at('effects').record();
  const defined = Object.keys(all.value).map((name) => /** @type {const} */ ([name, read(all.at(name))]));
  for (const [name, effect] of defined) effects.set(name, effect);
  return defined.map(([name]) => name);
}

internal.checkers = { ...internal.checkers, vfx: load };

/** @type {Fx['play']} */
function play(name, { at, follow, rate = 1, angle = 0, seed, clock, scope, orphan = 'finish' } = {}) {
  const effect = effects.get(name);
  if (!effect) throw failure('E_UNKNOWN_NAME', `there is no effect named ${internal.inspect(name)}`);
  if (finite(rate, 'rate') <= 0) throw failure('E_BAD_NUMBER', `rate must be above 0, not ${rate}`);
  if (orphan !== 'finish' && orphan !== 'cancel') throw failure('E_UNKNOWN_NAME', "orphan is 'finish' or 'cancel'");
  const followed = follow ? $(follow).first() : undefined;
  let place = internal.pointOf(followed ?? at ?? [0, 0]);
  const firstSeed = seed ?? effect.seed;
  /** @type {Running[]} */
  const running = [];

  const flow = Sequence.root(
    { scope, node: orphan === 'cancel' ? followed : undefined, untilDeath: false },
    'transient',
  );
  if (followed && orphan === 'finish') {
    const watch = { scope: $.scope({ scope }) };
    const note = () => {
      place = followed.pos();
    };
    followed.on('remove', note, watch);
    flow.atEnd(() => watch.scope.close());
  }
  flow.atEnd(() => {
    for (const layer of running) (flow.done() ? layer?.end : layer?.stop)?.call(layer);
  });
  const { layers, duration } = effect;
  function* timeline() {
    let now = 0;
    // Times are rounded from the start, so that no error adds up.
    const until = (/** @type {number} */ seconds) => {
      const before = now;
      now = Math.round((seconds * 60) / rate);
      return (now - before) * TICK_MS;
    };
    for (const [index, layer] of layers.entries()) {
      if (layer.at > 0) yield until(layer.at);
      const node = followed?.exists() ? followed : undefined;
      if (node) place = node.pos();
      const ownSeed = firstSeed === undefined ? undefined : firstSeed + 7919 * index;
      running.push(USES[layer.use]({ target: node ?? place, node, angle, rate, clock, seed: ownSeed }, layer));
    }
    yield until(duration);
  }
  drive(flow, timeline(), settingOf({ scope, clock }));
  return Object.assign(flow, { stop: () => void flow.cancel() });
}

extend($.fx, {
  define(name, spec) {
    effects.set(String(name), read(new Source(spec, `the effect '${name}'`)));
    return this;
  },
  load: (path) => internal.watched('vfx', path, load),
  has: (name) => effects.has(name),
  names: () => [...effects.keys()],
  play,
});

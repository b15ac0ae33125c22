// Hit feedback: `$.hits.define` and `play`. It shows a hit, and never deals one.

import { extend, failure, finite, internal } from './internal.js';
import { sharedEmitter } from './particles.js';

const NUMBERS = ['flashMs', 'shake', 'camera', 'hitStop', 'sparks'];
const KEYS = [...NUMBERS, 'preset', 'flash', 'particles', 'sound', 'kill'];

/** @type {ParticleOptions} */
const SPARKS = {
  // They stand still through the hit-stop, so they start apart.
  emit_zone: { shape: 'circle', radius: 9 },
  lifetime: [180, 380],
  speed: [120, 420],
  spread: 80,
  damping: 5,
  size: [4, 8],
  stretch: 45,
  end_size: 0,
  color: '#ffffff',
  end_color: '#ffb347',
  blend: 'add',
};

/** @type {Map<string, HitFx>} */
const presets = new Map([
  ['light', { flash: 'white', shake: 2, hitStop: 35, sparks: 8, kill: 'kill' }],
  ['heavy', { flash: 'white', shake: 5, camera: 4, hitStop: 85, sparks: 18, kill: 'kill' }],
  ['block', { hitStop: 50, sparks: 10, particles: { end_color: '#6fd3ff', spread: 140 } }],
  ['kill', { flash: 'white', flashMs: 160, camera: 6, hitStop: 120, sparks: 32, particles: { spread: 360 } }],
]);

/** @param {string | HitFx} fx @returns {HitFx} */
function resolve(fx) {
  if (typeof fx !== 'object' || fx === null) {
    const preset = presets.get(fx);
    if (!preset) throw failure('E_UNKNOWN_NAME', `there is no hit preset named ${internal.inspect(fx)}`);
    return preset;
  }
  for (const [key, value] of Object.entries(fx)) {
    if (!KEYS.includes(key)) throw failure('E_BAD_ARGUMENT', `'${key}' is not an option of a hit preset`);
    if (NUMBERS.includes(key) && value !== undefined) finite(value, key);
  }
  const { preset, ...own } = fx;
  return preset === undefined ? own : { ...resolve(String(preset)), ...own };
}

/** @param {ParticleOptions | undefined} look */
const emitterFor = (look) =>
  sharedEmitter(`hit ${JSON.stringify(look)}`, () => ({ ...SPARKS, ...look, class: 'hit-fx' }));

/**
 * @param {string | HitFx} name
 * @param {Wrapper} target
 * @param {number} x @param {number} y @param {number} dx @param {number} dy
 * @param {boolean} hasKilled
 */
function play(name, target, x, y, dx, dy, hasKilled) {
  const usual = resolve(name);
  const fx = hasKilled && usual.kill ? resolve(usual.kill) : usual;
  if (target.exists()) {
    if (fx.flash) target.flash(fx.flash, fx.flashMs ?? 90);
    if (fx.shake) target.shake(fx.shake, 160);
  }
  if (fx.camera) $.camera.shake(fx.camera, 200);
  if (fx.hitStop) $.time.hitStop(fx.hitStop);
  if (fx.sound) internal.playHitSound(fx.sound, x, y);
  if (fx.sparks) {
    const angle = dx === 0 && dy === 0 ? -Math.PI / 2 : Math.atan2(dy, dx);
    emitterFor(fx.particles).at(x, y).angle(angle).burst(fx.sparks);
  }
}

Object.assign(internal, {
  hitPreset: (/** @type {string} */ name) => presets.get(name),
  /** @this {string | HitFx} @param {[Wrapper, number, number, number, number, boolean]} hit */
  playHitFx(...hit) {
    play(this, ...hit);
  },
  /** What `deal` gives for a target that has been freed. @param {Nodes} target @param {BlowOptions} blow */
  missedBlow: (target, blow) => ({
    damage: 0,
    hp: 0,
    accepted: false,
    reason: 'destroyed',
    killed: false,
    amount: blow.damage ?? 0,
    type: blow.type ?? null,
    target: $(target),
    data: blow.data,
  }),
});

extend($.hits, {
  define(name, fx) {
    if (typeof name !== 'string') throw failure('E_BAD_ARGUMENT', 'define: a hit preset needs a name');
    presets.set(name, resolve(fx));
    return this;
  },
  preset: (name) => ({ ...resolve(name) }),
  presets: () => [...presets.keys()].sort(),
  play(fx, target, { x, y, direction = { x: 0, y: 0 }, killed = false } = {}) {
    const nodes = $(target);
    if (nodes.length === 0 && (x === undefined || y === undefined)) {
      throw failure('E_MISSING_TARGET', 'play: give a node, or x and y');
    }
    play(fx, nodes, x ?? nodes.x, y ?? nodes.y, direction.x, direction.y, killed);
    return this;
  },
});

$.hitFx = $.hits;

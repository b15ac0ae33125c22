// Light and particles. Nothing here affects the game.

import { LAYER, SHEETS } from './art.js';
import { crackle } from './sound.js';

const SHINING = /** @type {const} */ ({ layer: LAYER.shining, blend: 'add' });
const FADE_IN_AND_OUT = [
  { t: 0, alpha: 0 },
  { t: 0.2, alpha: 1 },
  { t: 0.7, alpha: 1 },
  { t: 1, alpha: 0 },
];

/**
 * Dims the world, and more so while the hero is in one of the dark areas.
 * @param {MapObject[]} darkAreas
 * @param {Wrapper} hero
 */
export function startDusk(darkAreas, hero) {
  const DUSK = 0.22;
  let level = DUSK;
  $.time.onTick(() => {
    const isInside = darkAreas.some((area) => $.math.rectContains(area, hero.x, hero.y));
    level += ((isInside ? 1 : DUSK) - level) * 0.025;
    $.gfx.light.ambient({ level, color: '#585890' });
  });
}

/**
 * A flame that stands on (x, y), with sparks and a flickering light.
 * @param {number} x
 * @param {number} y
 * @param {number} scale 1 for a torch
 */
export function addFire(x, y, scale, intensity = 0.45) {
  crackle({ x, y }, scale);
  $('<sprite>', { x, y, layer: LAYER.shining })
    .sprite(scale > 2 ? SHEETS.blaze : SHEETS.flame)
    .pivot(0.5, 1)
    .animate({ speed: $.random.range(10, 14) });
  $('<particles>', {
    ...SHINING,
    x,
    y: y - 6 * scale,
    amount: Math.round(14 * scale * scale),
    lifetime: [400, 900 + 250 * scale],
    speed: [8, 22 * scale],
    direction: -90,
    spread: 50,
    gravity: [5, -14],
    emit_zone: { shape: 'circle', radius: 2.5 * scale },
    size: [1.2, 2.4],
    end_size: 0.6,
    color: '#ffd866',
    end_color: '#e0302000',
  });
  $('<light>', { x, y: y - 6 * scale, radius: 105 * scale ** 0.7, intensity, color: '#ff8428' })
    .blend('add')
    .shadows(true)
    .flicker(0.25, 8);
}

/** @param {MapObject} object */
export function addTorch({ x, y, properties }) {
  $('<sprite>', { src: 'art/torch.png', x, y: y + 4, layer: LAYER.things });
  addFire(x, y + 1, 1, properties.intensity ?? 0.7);
}

/** @param {MapObject} object */
export function addGlow({ x, y, properties }) {
  $('<light>', { x, y, radius: 90, intensity: 0.7, color: properties.color })
    .blend('add')
    .shadows(true)
    .flicker(0.3, 0.7);
}

/** @param {MapObject} area */
export function addFireflies({ cx, cy, w, h, properties }) {
  const amount = Math.round((w * h) / 1400);
  $('<particles>', {
    ...SHINING,
    x: cx,
    y: cy,
    amount,
    burst: amount >> 1,
    emit_zone: { shape: 'rect', w, h },
    lifetime: [2500, 5000],
    speed: [2, 9],
    spread: 360,
    size: [1.5, 3],
    color: properties.color ?? '#b8f020',
    alpha_ramp: FADE_IN_AND_OUT,
  });
}

/** @param {MapObject} crown */
export function addLeaves({ cx, cy, w, h }) {
  $('<particles>', {
    x: cx,
    y: cy,
    layer: LAYER.things,
    src: 'art/leaf.png',
    amount: 9,
    emit_zone: { shape: 'rect', w, h },
    lifetime: [3000, 4200],
    speed: [14, 26],
    direction: 45,
    spread: 40,
    angular_velocity: [-160, 160],
    size: 3,
    alpha_ramp: FADE_IN_AND_OUT,
  });
}

/**
 * Emits once, and goes when its last particle has.
 * @param {Point} at
 * @param {EmitterAttributes} options
 */
function emitOnce({ x, y }, options) {
  const emitter = $('<particles>', { x, y, one_shot: true, lifetime: [250, 700], end_size: 0, ...options });
  $.time.after(750, () => emitter.remove());
}

/**
 * Sparks in all directions.
 * @param {Point} at
 * @param {string} color
 * @param {number} amount
 */
export function burst(at, color, amount, speed = 90) {
  emitOnce(at, {
    ...SHINING,
    amount,
    color,
    speed: [speed / 4, speed],
    spread: 360,
    damping: 3,
    gravity: 60,
    size: [2, 3.5],
  });
}

/**
 * Dust from the ground.
 * @param {Point} at
 * @param {number} amount
 */
export function puff(at, amount) {
  const look = { layer: LAYER.things, color: '#e8d0d8c0', size: [3, 5.5] };
  emitOnce(at, {
    ...look,
    amount,
    speed: [10, 20 + 4 * amount],
    direction: -90,
    spread: 170,
    damping: 5,
    gravity: -10,
  });
}

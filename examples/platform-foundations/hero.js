// The fox. `.controls` runs and jumps; the abilities take turns at the rest.

import { dash } from './abilities/dash.js';
import { ladder } from './abilities/ladder.js';
import { ledgeGrab } from './abilities/ledge-grab.js';
import { wallJump } from './abilities/wall-jump.js';

/**
 * Runs on every tick, before the controller. It gives a pose while it has the hero, which keeps the later ones out.
 * @typedef {(state: ControllerState) => string | undefined} Ability
 */

export const SIZE = { w: 10, h: 18 };
export const Layer = { GROUND: 1, HERO: 2, SNAIL: 4 };

const POSES = { idle: [0, 0, 0, 0, 1, 1, 1, 1], run: [2, 3, 4, 5, 6, 7], jump: [8], fall: [9] };
const ABILITY_POSES = { dash: [10], slide: [11], climb: [12, 12, 13, 13], cling: [12], hang: [14] };
for (const [name, frames] of Object.entries({ ...POSES, ...ABILITY_POSES })) {
  $.clip.define(name, { frames, fps: 14, loop: true });
}

/**
 * @param {Point} start where its feet are
 * @param {Rect[]} ladders
 * @param {number} bottom the y below which it has fallen
 */
export function addHero(start, ladders, bottom) {
  /** @type {Wrapper} */
  const hero = $('<player>', { id: 'hero', speed: 115, layer: 3, layerBits: Layer.HERO, mask: Layer.GROUND })
    .sprite({ src: 'art/fox.png', cw: 24, ch: 24 })
    .size(24)
    .pivot(0.5, 14.5 / 24)
    .collision(SIZE.w, SIZE.h)
    .data({ checkpoint: start, falls: 0 })
    .controls({
      mode: 'platform',
      flip: true,
      jump: 'jump',
      up: null,
      accel: 1200,
      decel: 1600,
      airAccel: 900,
      maxSlope: 50,
      stepHeight: 4,
      cornerCorrection: 4,
      inheritVelocity: true,
      jumpForce: 330,
      jumpCut: 0.45,
      coyote: 100,
      jumpBuffer: 120,
      fallGravityScale: 1.25,
      maxFall: 380,
    })
    .on('jump', () => puff(hero, 4))
    .on('land', ({ data }) => puff(hero, data.speed / 40));

  const toCheckpoint = () => {
    const { x, y } = hero.data('checkpoint');
    hero.at(x, y - SIZE.h / 2).stopAll();
  };
  toCheckpoint();

  const abilities = [dash(hero), ladder(hero, ladders), ledgeGrab(hero, SIZE), wallJump(hero)];
  $.time.onTick(() => {
    if (hero.y > bottom) {
      hero.data('falls', hero.data('falls') + 1).flash();
      toCheckpoint();
    }
    const state = /** @type {ControllerState} */ (hero.controller());
    let pose;
    for (const ability of abilities) pose ??= ability(state);
    pose ??= plainPose(state, hero.velocity());
    if (pose === 'dash') puff(hero, 2, 2);
    hero.data('pose', pose).animate(pose);
  });
  return hero;
}

/** @param {ControllerState} state @param {Point} velocity */
function plainPose(state, velocity) {
  if (state.onFloor) return Math.abs(velocity.x) > 10 ? 'run' : 'idle';
  return velocity.y < 0 ? 'jump' : 'fall';
}

/** @param {Wrapper} hero @param {number} amount */
function puff(hero, amount, below = SIZE.h / 2) {
  const dust = { lifetime: [200, 400], speed: [10, 40], direction: -90, spread: 170, size: 4, end_size: 0 };
  const place = { x: hero.x, y: hero.y + below, layer: 2 };
  $('<particles>', { ...dust, ...place, amount: Math.ceil(amount), one_shot: true, color: '#fffaf0' }).lifetime(400);
}

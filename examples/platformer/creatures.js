// Enemies. Each patrols the rectangle that the map gives it, hurts on touch, and is beaten by a jump on its back.

import { LAYER, SHEETS } from './art.js';
import { burst } from './effects.js';

/** @typedef {import('./hero.js').Hero} Hero */

/**
 * Calls `move` on every tick, until the hero stomps on the creature.
 * @param {Wrapper} creature
 * @param {number} beatenFrame
 * @param {Hero} hero
 * @param {(tick: number) => void} move
 */
function patrol(creature, beatenFrame, hero, move) {
  const ticking = $.time.onTick((tick) => {
    move(tick);
    if (!creature.overlaps(hero.node)) return;
    const isStomp = hero.fallSpeed > 0 && hero.node.y < creature.y - 2;
    if (!isStomp) return hero.hurt(creature);

    ticking.cancel();
    hero.bounce(270);
    $.sfx.play('stomp');
    burst(creature, '#b8e4ff', 16);
    $.camera.shake(4, 120);
    creature.stopAnim().frame(beatenFrame);
    creature.removeClass('creature').body(null).flash('#fff', 120).fadeOut(450).remove();
  });
}

/**
 * @param {MapObject} beat
 * @param {Hero} hero
 */
export function addBeetle(beat, hero) {
  // Like the hero, it collides only with the map, whose layer bit is 1.
  const beetle = $('<enemy>', { class: 'creature beetle', layer: LAYER.creatures, layerBits: 2, mask: 1 })
    .sprite(SHEETS.beetle)
    .size(20, 16)
    .pivot(0.5, 11 / 16)
    .collision(14, 10)
    .at(beat.cx, beat.y + beat.h - 5)
    .animate({ to: 3, speed: 8 });

  let heading = -1;
  patrol(beetle, 4, hero, () => {
    if (beetle.x < beat.x + 8) heading = 1;
    if (beetle.x > beat.x + beat.w - 8) heading = -1;
    beetle.velocity(heading * 26, beetle.velocity().y).flip(heading < 0);
  });
}

/**
 * @param {MapObject} beat
 * @param {Hero} hero
 */
export function addBat(beat, hero) {
  const bat = $('<sprite>', { class: 'creature', x: beat.cx, y: beat.cy, layer: LAYER.creatures })
    .sprite(SHEETS.bat)
    .collision(12, 8)
    .animate({ speed: 12 });

  patrol(bat, 2, hero, (tick) => {
    bat.at(beat.cx + (Math.sin(tick / 80) * beat.w) / 2, beat.cy + (Math.sin(tick / 17) * beat.h) / 2);
  });
}

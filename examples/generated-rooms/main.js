// Glimmer Deep: caves stitched from Tiled rooms, each checked against the hero's own jump before it is shown.

import { addCave, feetOf } from './cave.js';
import { addHero, GRAVITY } from './hero.js';
import { addHud } from './hud.js';
import { recipe, routeFrom } from './level.js';
import { addThings } from './things.js';

/** @import { Level } from './level.js' */

$.input.bind('jump', ['space', 'gamepad.a']).bind('moth', ['x', 'gamepad.x']).bind('watch', ['c', 'gamepad.y']);
$.input.bind('report', ['tab', 'gamepad.back']).bind('again', ['r', 'gamepad.start']);

$.world.gravity(0, GRAVITY).color('#0e1430');
$.gfx.pixelArt(426, 240).material('rooms/cave.png', { response: { glow: 0.17 } });
$.gfx.light.ambient({ level: 0.55, color: '#34408a' });

/** Every cave of a run follows from `--seed`. */
const run = { seed: $.random.seed(), depth: 1 };

/** The old cave is played on while the next is worked out, two milliseconds in each frame. @param {number} nDeeper */
function nextCave(nDeeper) {
  if ($.scene.busy()) return;
  [run.seed, run.depth] = [run.seed + 1, run.depth + nDeeper];
  $.scene.restart();
}

/**
 * Lets the route that the generator found steer the hero, or takes the hero back.
 * @param {Level} level
 * @param {Wrapper} hero
 */
function watcher(level, hero) {
  /** @type {Flow | undefined} */
  let playing;
  return () => {
    const route = !playing?.cancel() && routeFrom(level, hero);
    if (!route) return;
    // The route knows nothing of creatures.
    $('.beetle').remove();
    playing = hero.followRoute(route);
  };
}

$.scene.add('cave', {
  scoped: true,
  prepare: () => $.generate(recipe, { seed: run.seed, budget: 2 }),
  /** @param {Dollar} $ @param {Generated<Level>} result */
  enter($, result) {
    if (!result.ok) {
      console.warn(`seed ${result.seed} gave no cave:`, result.failures);
      return $.time.after(500, () => nextCave(0));
    }
    const level = result.data;
    addCave(level);
    const hero = addHero(feetOf(level.start));
    addThings(level, hero);
    addHud(result, run.depth, hero);
    $.camera.at(hero).follow(hero, { smooth: 0.88, offset: [0, -20], deadzone: [12, 24], lookahead: 28 });

    const watch = watcher(level, hero);
    $.on('gate', () => nextCave(1));
    $.time.onTick(() => {
      if ($.input.pressed('moth')) $.prefab.instantiate('moth', hero.pos());
      if ($.input.pressed('watch')) watch();
      if ($.input.pressed('report')) $.layers.toggle('report');
      if ($.input.pressed('again')) nextCave(0);
    });
  },
});

$.scene.load('cave', { transition: 'none' });

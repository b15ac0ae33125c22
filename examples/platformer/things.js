// What the hero touches: gems, mushrooms, hazards, checkpoints and the goal. Each is a trigger zone.

import { LAYER, SHEETS } from './art.js';
import { addFire, burst } from './effects.js';
import { sendWave } from './screen.js';

/** @typedef {(object: MapObject, hero: import('./hero.js').Hero) => void} Thing */

const TOUCHED_BY_HERO = { trigger: true, detect: '#hero' };

/**
 * A picture that stands on a point of the map.
 * @param {Point} foot
 * @param {string | Sheet} picture
 */
function standing(foot, picture) {
  const node = $('<sprite>', { ...TOUCHED_BY_HERO, layer: LAYER.things }).sprite(picture);
  return node.at(foot.x, foot.y - node.h / 2);
}

/** @param {MapObject} area */
const zone = ({ cx, cy, w, h }) => $('<trigger>', { x: cx, y: cy, w, h, detect: '#hero', alpha: 0 });

/** @type {Thing} */
export const addGem = ({ x, y }, hero) => {
  const gem = $('<sprite>', { ...TOUCHED_BY_HERO, class: 'gem', x, y, layer: LAYER.shining }).sprite(SHEETS.gem);
  gem.animate({ speed: 8 });
  $('<light>', { x, y, radius: 30, intensity: 0.35, color: '#40b8ff', parent: gem }).blend('add');
  gem.on('enter', () => {
    hero.nGems++;
    burst(gem, '#9ff3f0', 12);
    gem.remove();
    $.emit('gem');
  });
};

/** @type {Thing} */
export const addMushroom = (foot, hero) => {
  const mushroom = standing(foot, SHEETS.mushroom).addClass('mushroom');
  $('<light>', { x: foot.x, y: foot.y - 12, radius: 40, intensity: 0.35, color: '#ff60c0' }).blend('add');
  $.time.onTick(() => {
    if (hero.fallSpeed < 60 || !mushroom.overlaps(hero.node)) return;
    hero.bounce(470);
    mushroom.animate('squash');
    $.sfx.play('bounce');
    burst(mushroom, '#ffb0d8', 10);
  });
};

/** @type {Thing} */
export const addSpikes = (area, hero) => {
  $('<lightarea>', { x: area.cx, y: area.cy, w: area.w, radius: 26, intensity: 0.4, color: '#ff5060' }).blend('add');
  zone(area).on('enter', () => {
    hero.bounce(340);
    hero.hurt();
  });
};

/** @type {Thing} */
export const addWater = (area, hero) => {
  $('<fog>', {
    x: area.cx,
    y: area.y - 6,
    w: area.w + 60,
    h: 56,
    color: '#e8a8d0',
    density: 0.28,
    speed: 5,
    layer: LAYER.things,
  });
  zone(area).on('enter', () => {
    burst(hero.feet, '#c0c8ff', 24);
    $.sfx.play('splash');
    hero.fall();
  });
};

/** @type {Thing} */
export const addCheckpoint = (foot, hero) => {
  const brazier = standing(foot, 'art/brazier.png');
  // Tall, so that no jump can miss it.
  const gate = zone({ ...foot, cy: foot.y - 40, w: 16, h: 80 }).on('enter', () => {
    gate.remove();
    hero.checkpoint = foot;
    $.sfx.play('kindle');
    hero.node.heal(hero.node.maxHp());
    addFire(foot.x, brazier.y - 5, 1.2);
    burst({ x: foot.x, y: brazier.y - 8 }, '#ffd080', 24);
  });
};

/** @type {Thing} */
export const addGoal = (foot) => {
  const beacon = standing(foot, 'art/beacon.png').on('enter', () => {
    const bowl = { x: foot.x, y: foot.y - 43 };
    beacon.off('enter');
    addFire(bowl.x, bowl.y, 3);
    burst(bowl, '#ffd080', 90, 190);
    sendWave(bowl);
    $.camera.shake(6, 500);
    $.emit('won');
  });
};

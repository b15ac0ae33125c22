// Cloud Steps: one level with each of the foundations of a platformer.

import { startCamera } from './camera.js';
import { addHero } from './hero.js';
import { startSound } from './sound.js';
import { addCheckpoint, addGoal, addHint, addRaft, addSnail, addStar, startHud } from './things.js';

$.input.bind('jump', ['space', 'gamepad.a']).bind('dash', ['x', 'shift', 'gamepad.x']);

/**
 * What each class of object in the Tiled map becomes.
 * @type {Record<string, (object: MapObject, hero: Wrapper) => void>}
 */
const CLASSES = {
  checkpoint: addCheckpoint,
  goal: addGoal,
  hint: addHint,
  raft: addRaft,
  snail: addSnail,
  star: addStar,
};

$.ready(() => {
  const map = $.tilemap.load('level/islands.tmx');
  const bounds = $.tilemap.geometry(map);
  $.world.gravity(0, 1000);
  $('<wall>', { x: -8, y: bounds.h / 2, w: 16, h: bounds.h, visible: false });

  const hero = addHero(map.objects('start')[0], map.objects('ladder'), bounds.h - 64);
  for (const object of map.objects('Things')) CLASSES[object.class]?.(object, hero);
  startCamera(hero, bounds, map.objects('view'));
  startHud();
  startSound(hero);
});

// Last Light: carry the lantern through the ruins, and light the beacon.

import { startAutopilot } from './autopilot.js';
import { startCamera } from './camera.js';
import { addBat, addBeetle } from './creatures.js';
import { addFireflies, addGlow, addLeaves, addTorch, startDusk } from './effects.js';
import { Hero } from './hero.js';
import { Hud } from './hud.js';
import { defineMaterials } from './materials.js';
import { startScreenEffects } from './screen.js';
import { startSound } from './sound.js';
import { addCheckpoint, addGem, addGoal, addMushroom, addSpikes, addWater } from './things.js';

/**
 * What each class of object in the Tiled map becomes.
 * @type {Record<string, (object: MapObject, hero: Hero) => void>}
 */
const CLASSES = {
  bat: addBat,
  beetle: addBeetle,
  checkpoint: addCheckpoint,
  fireflies: addFireflies,
  gem: addGem,
  glow: addGlow,
  goal: addGoal,
  leaves: addLeaves,
  mushroom: addMushroom,
  spikes: addSpikes,
  torch: addTorch,
  water: addWater,
};

$.ready(() => {
  defineMaterials();
  const map = $.tilemap.load('level/ruins.tmx').tileOccluders(true);
  const bounds = $.tilemap.geometry(map);
  $.world.gravity(0, 900);
  $.world.bounds(bounds.x, bounds.y, bounds.w, bounds.h);

  const hero = new Hero(map.objects('start')[0]);
  startSound(hero, map.objects('dark'));
  for (const object of map.objects('Things')) CLASSES[object.class]?.(object, hero);
  startDusk(map.objects('dark'), hero.node);
  startScreenEffects(hero.node);

  startCamera(hero.node, bounds, map.objects('cellar'));

  const nGems = $.count('.gem');
  const hud = new Hud(hero, nGems);
  $.on('won', () => {
    const result = `${hero.nGems} of ${nGems} gems in ${$.time.simTime().toFixed(1)} s`;
    hud.announceVictory(result);
    console.log(`The beacon is lit: ${result}, ${hero.nFalls} falls`);
  });

  if ($.agent.headless) startAutopilot(hero.node, map.objects('route')[0].points);
});

// The prefabs that do something. Those that only stand there are files in prefabs/.

import { feetOf } from './cave.js';
import { BODY, hurt, Layer } from './hero.js';
import { Tile } from './level.js';

/** @import { Level } from './level.js' */

const SPARKS = { lifetime: [300, 600], speed: [20, 70], spread: 360, gravity: 100, size: 2, end_size: 0, lit: false };
/** @param {string} color @param {number} radius @param {number} y */
const glow = (color, radius, y = 0) => ({ part: 'glow', tag: 'light', color, radius, y });
const TOUCHED = { tag: 'sprite', layer: 2, trigger: true, detect: '#hero', material: { response: { glow: 0.15 } } };

$.prefab.register('gem', {
  ...TOUCHED,
  class: 'gem',
  sprite: 'art/gem.aseprite',
  animate: 'spin',
  children: [{ ...glow('#ffc857', 36), intensity: 0.6 }],
  setup: (gem) =>
    gem.on('enter', () => {
      $.particles.emit({ ...SPARKS, color: '#ffe27a' }, gem, { count: 14 });
      gem.remove();
    }),
});

$.prefab.register('brazier', {
  ...TOUCHED,
  class: 'brazier',
  sprite: 'art/brazier.aseprite',
  children: [{ ...glow('#6fe0ff', 120, -4), intensity: 0.25, flicker: 0.1 }],
  setup: (brazier) =>
    brazier.on('enter', () => {
      $('#hero').data('checkpoint', { x: brazier.x, y: brazier.y + brazier.h / 2 });
      brazier.animate('lit').children().tween({ intensity: 1.2 }, 300);
    }),
});

$.prefab.register('gate', {
  ...TOUCHED,
  id: 'gate',
  sprite: 'art/gate.aseprite',
  animate: 'swirl',
  collision: [12, 40],
  children: [{ ...glow('#58b8ff', 150, 4), intensity: 1.2 }],
  setup: (gate) => gate.on('enter', () => $.emit('gate')),
});

$.prefab.register('beetle', {
  ...TOUCHED,
  tag: 'enemy',
  class: 'beetle',
  sprite: 'art/beetle.aseprite',
  size: [20, 14],
  pivot: [0.5, 9 / 14],
  collision: [14, 10],
  animate: 'walk',
  layerBits: Layer.BEETLE,
  mask: Layer.GROUND,
  patrol: { speed: 20, range: 28, wait: 500 },
  setup: (beetle) =>
    beetle.on('enter', () => {
      const hero = $('#hero');
      if (hero.y + BODY.h / 2 > beetle.y + 3) return hurt(hero);
      $.particles.emit({ ...SPARKS, color: '#e59bff' }, beetle, { count: 18 });
      hero.jump(240);
      beetle.remove();
    }),
});

$.prefab.register('moth', {
  tag: 'sprite',
  class: 'moth',
  sprite: 'art/moth.aseprite',
  animate: 'fly',
  layer: 4,
  lifetime: 5000,
  children: [{ ...glow('#90ffd8', 60), follows: true }],
  setup(moth) {
    $.fx.trail(moth, { color: '#62f0c8', width: 2, ms: 900 });
    moth.navigateTo('#gate', { speed: 130, onArrive: () => moth.remove() });
  },
});

/** @param {Level} level @param {Wrapper} hero */
export function addThings({ grid, gate, braziers, gems, beetles }, hero) {
  /** @param {string} prefab @param {Cell[]} cells @param {number} height of its centre over the floor */
  const put = (prefab, cells, height) =>
    cells.map(feetOf).map(({ x, y }) => $.prefab.instantiate(prefab, { x, y: y - height }));
  put('gate', [gate], 24);
  put('brazier', braziers, 16);
  put('gem', gems, 12);
  put('beetle', beetles, 5);

  // Spikes hurt in less than their cell, so a route that only keeps out of the cell is safe.
  $.time.onTick(() => {
    const { cx, cy } = $.grid.toCell(grid, hero.x, hero.y + 2);
    if ($.grid.at(grid, cx, cy) === Tile.SPIKES) hurt(hero);
  });
}

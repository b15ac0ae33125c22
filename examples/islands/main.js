// Walk about, and reshape the islands with the mouse.

import { makeIslands, shape } from './islands.js';

$.world.gravity(0, 0).sort('y');
$.gfx.color('#3a9fc6');
const map = makeIslands().attr('id', 'islands').agentSize(8, 10);
const start = map.sample(0, 0, { radius: 30, maxDistance: 250 });
const gardener = $('<player>', {
  id: 'gardener',
  sprite: 'art/gardener.png',
  w: 12,
  h: 15,
  collision: [8, 10],
  speed: 80,
});
gardener.at(start).controls('both');
$.camera.zoom(3).follow(gardener);

const cursor = $('<rect>', { w: 16, h: 16, color: '#ffffff50', layer: 1 });
$.time.onTick(() => {
  const { tx, ty } = $.tilemap.pixelToTile(map, $.input.mouseWorld());
  cursor.at($.tilemap.tileToPixel(map, tx, ty));
  const [raises, sinks] = [$.input.down('mouse.left'), $.input.down('mouse.right')];
  if (raises === sinks || shape(map, tx, ty, raises).changed === 0) return;
  // The ground may have gone from under the gardener.
  if (!map.fitsAt(gardener.x, gardener.y)) gardener.at(map.sample(gardener.x, gardener.y, { maxDistance: 250 }));
});

$.render(() => {
  $.gfx.draw.rect(0, 0, $.gfx.size().w, 44, '#12324acc');
  $.gfx.draw.text('Arrows or WASD walk. The left button raises land, and the right one sinks it.', 16, 10, '#fff', 20);
});

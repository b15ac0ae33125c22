// Draws the map that `--scene` names, for `check` beside this file. `PATH` shows all of it, every world of an LDtk
// project, and ends with a line of the box around it. `PATH|X|Y` shows it unscaled from that corner, as Tiled exports
// it.

const MARGIN_PX = 192;
const [path, ...corner] = String($.startScene).split('|');
const view = $.window.size();

const worlds = /\.ldtk$/i.test(path) ? [...new Set($.tilemap.levels(path).map(({ world }) => world))] : [undefined];
const maps = worlds.map((world) => $.tilemap.load(path, { world }));
let bottom = maps[0].y + maps[0].h / 2;
for (const map of maps.slice(1)) {
  map.at(maps[0].x, bottom + MARGIN_PX + map.h / 2);
  bottom = map.y + map.h / 2;
}
const width = Math.max(1, ...maps.map(({ w }) => w));
const box = { x: maps[0].x - width / 2, y: maps[0].y - maps[0].h / 2, w: width, h: bottom - maps[0].y + maps[0].h / 2 };

for (const map of maps) {
  const { layers, images } = $.tilemap.geometry(map);
  for (const layer of [...layers.keys(), ...images]) map.tileLayerOptions(layer, { parallax: 1 });
}
if (corner.length > 0) {
  $('text').remove();
  $.gfx.color('#404040');
  $.time.pause();
  $.camera.at(Number(corner[0]) + view.w / 2, Number(corner[1]) + view.h / 2);
} else {
  const info = maps[0].mapInfo();
  $.gfx.color(info.background ?? info.levels?.[0]?.background ?? '#404040');
  $.camera.at(box.x + box.w / 2, box.y + box.h / 2).zoom(0.95 * Math.min(view.w / box.w, view.h / Math.max(1, box.h)));
}

$.exit(() => {
  if (corner.length > 0) return;
  const nTiles = maps.reduce((sum, map) => sum + map.tilesList().length, 0);
  const nObjects = maps.reduce((sum, map) => sum + map.objects().length, 0);
  if (nTiles > 0 && $.gfx.stats().sprites === 0) throw new Error(`none of the ${nTiles} tiles was drawn`);
  console.log(`${path}: ${nTiles} tiles, ${nObjects} objects`);
  const sides = [box.x - MARGIN_PX, box.y - MARGIN_PX, box.w + 2 * MARGIN_PX, box.h + 2 * MARGIN_PX];
  console.log(sides.map(Math.round).join(' '));
});

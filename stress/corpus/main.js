// Shows the whole of the map that `--scene` names, and fails if it has tiles and draws none.

const path = String($.startScene);
const map = $.tilemap.load(path);
const view = $.window.size();
$.camera.at(map).zoom(0.95 * Math.min(view.w / Math.max(1, map.w), view.h / Math.max(1, map.h)));

$.exit(() => {
  const { layers } = $.tilemap.geometry(map);
  const nTiles = layers.reduce((sum, _, layer) => sum + map.tilesList(layer).length, 0);
  if (nTiles > 0 && $.gfx.stats().sprites === 0) throw new Error(`none of the ${nTiles} tiles was drawn`);
  console.log(`${path}: ${layers.length} layers, ${nTiles} tiles, ${map.objects().length} objects`);
});

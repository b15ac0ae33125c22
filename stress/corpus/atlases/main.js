// Shows every frame of the atlas, or the whole of the image, that `--scene` names, and plays every tag.
// An atlas whose image is not beside it gets a stand-in.

const path = String($.startScene);
const view = $.window.size();

function open() {
  const data = /\.json$/i.test(path) ? $.fs.readJSON(path) : null;
  const image = data?.meta?.image?.split(/[/\\]/).at(-1);
  const isMissing = image !== undefined && !$.fs.exists(path.replace(/[^/]*$/, image));
  return /** @type {AtlasSheet} */ ($.atlas.load(path, isMissing ? { data, src: 'stand-in.png' } : path));
}

const sheet = /\.(json|ase|aseprite)$/i.test(path) ? open() : null;
const pictures = sheet?.frames().map((_, index) => sheet.frame(index)) ?? [path];
const nColumns = Math.ceil(Math.sqrt((pictures.length * view.w) / view.h));
const cell = Math.floor(Math.min(view.w / nColumns, view.h / Math.ceil(pictures.length / nColumns)));
$.camera.at(view.w / 2, view.h / 2);
for (const [index, picture] of pictures.entries()) {
  const node = $('<sprite>').sprite(picture).pivot(0.5, 0.5);
  const zoom = (0.95 * cell) / Math.max(node.size().w, node.size().h);
  node.scale(zoom > 1 ? Math.floor(zoom) : zoom);
  node.at(((index % nColumns) + 0.5) * cell, (Math.floor(index / nColumns) + 0.5) * cell);
}
for (const tag of sheet?.tags() ?? []) $('<sprite>', { sprite: sheet, animate: tag, visible: false });

$.exit(() => {
  if ($.gfx.stats().sprites !== pictures.length) throw new Error(`not all ${pictures.length} frames were drawn`);
  if (sheet)
    console.log(`${path}: ${pictures.length} frames, ${sheet.tags().length} tags, ${sheet.slices().length} slices`);
});

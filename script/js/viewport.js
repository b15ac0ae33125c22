// `$.viewport`: render targets. Each is an image like any other, which a bound frame fills as the next one starts.

import { failure, internal } from './internal.js';
import { ownIn } from './scope.js';

const MAX_VIEWPORTS = 64;

/** @type {Map<number, { sprite: string, size: Size, disown: () => void }>} */
const viewports = new Map();
let lastId = 0;
/** @type {number | null} */
let boundId = null;

/** @param {number} id */
function find(id) {
  const viewport = viewports.get(id);
  if (viewport) return viewport;
  const wasMade = Number.isInteger(id) && id > 0 && id <= lastId;
  if (wasMade) throw failure('E_EXPIRED', `viewport ${id} has been destroyed`);
  throw failure('E_BAD_ARGUMENT', `${internal.inspect(id)} is not a viewport`);
}

$.viewport = {
  supported: true,
  create(width = $.gfx.size().w, height = $.gfx.size().h, options = undefined) {
    if (viewports.size === MAX_VIEWPORTS) {
      throw failure('E_LIMIT', `there cannot be more than ${MAX_VIEWPORTS} viewports`);
    }
    const scope = internal.lastingScope(options);
    const sprite = `<viewport ${lastId + 1}>`;
    const size = internal.makeTarget(sprite, width, height);
    const id = ++lastId;
    viewports.set(id, { sprite, size, disown: ownIn(scope, () => $.viewport.destroy(id)) });
    return id;
  },
  bind(id) {
    internal.bindTarget(id === null || id === undefined ? null : find(id).sprite);
    boundId = id ?? null;
    return this;
  },
  bound: () => boundId,
  count: () => viewports.size,
  size: (id) => ({ ...find(id).size }),
  sprite: (id) => find(id).sprite,
  draw(id, x = 0, y = 0, w = undefined, h = undefined, options = undefined) {
    $.gfx.draw.sprite(find(id).sprite, x, y, w, h, options);
    return this;
  },
  destroy(id) {
    const viewport = viewports.get(id);
    if (!viewport) return false;
    if (id === boundId) $.viewport.bind(null);
    viewports.delete(id);
    viewport.disown();
    internal.dropTarget(viewport.sprite);
    return true;
  },
};

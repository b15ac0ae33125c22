// Several views on one screen.

import { extend, failure, internal, warnOfUnknown } from './internal.js';

const MAX_VIEWS = 16;

/** @param {number} index */
const splitName = (index) => (index === 0 ? 'main' : `p${index + 1}`);

/** @type {Camera['view']} */
function view(name) {
  internal.viewRegion(name ?? null);
  return name === 'main' ? $.camera : Object.create($.camera, { viewName: { value: name } });
}

extend($.camera, {
  view,
  split(count = 2) {
    if (!Number.isInteger(count) || count < 1 || count > MAX_VIEWS) {
      throw failure('E_BAD_NUMBER', `split: there can be 1 to ${MAX_VIEWS} views, not ${internal.inspect(count)}`);
    }
    const names = Array.from({ length: count }, (_, index) => splitName(index));
    for (const name of $.camera.views()) if (/^p\d+$/.test(name) && !names.includes(name)) internal.removeView(name);
    const [columns, rows] = count === 4 ? [2, 2] : [count, 1];
    for (const [index, name] of names.entries()) {
      const [column, row] = [index % columns, Math.floor(index / columns)];
      internal.addView(name, true);
      internal.viewRegion(name, [column / columns, row / rows, 1 / columns, 1 / rows]);
    }
    return this;
  },
  add(name, options) {
    warnOfUnknown(options, 'x y zoom rect zones', 'add');
    const isNew = !$.camera.views().includes(name);
    internal.addView(name, options?.zones);
    try {
      const { x, y } = view(name).pos();
      internal.viewRegion(name, options?.rect);
      internal.frameView(name, { at: [options?.x ?? x, options?.y ?? y], zoom: options?.zoom });
    } catch (error) {
      if (isNew) internal.removeView(name);
      throw error;
    }
    return this;
  },
  remove(name) {
    if (name === 'main') throw failure('E_BAD_ARGUMENT', 'the main view cannot be removed');
    if ($.camera.views().includes(name)) internal.removeView(name);
    return this;
  },
  viewAt(/** @type {string} */ name, /** @type {any[]} */ ...place) {
    if (!place.length) return view(name).pos();
    view(name).at(.../** @type {[number, number]} */ (place));
    return /** @type {any} */ (this);
  },
  viewZoom(/** @type {string} */ name, /** @type {number | undefined} */ zoom = undefined) {
    if (zoom === undefined) return view(name).zoom();
    view(name).zoom(zoom);
    return /** @type {any} */ (this);
  },
  region(name = 'main', /** @type {any[]} */ ...rect) {
    const area = internal.viewRegion(name, rect.length > 1 ? rect : rect[0]);
    return rect.length ? this : area;
  },
});

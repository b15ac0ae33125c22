// The camera follows the hero, and each `view` rectangle of the map frames its own part of the level.

/** How much of the world shows, whatever the window's size. */
const VIEW_PX = { w: 1280 / 3, h: 720 / 3 };

/** @param {Wrapper} hero @param {Rect} bounds of the level @param {MapObject[]} views */
export function startCamera(hero, bounds, views) {
  const { w, h } = $.window.size();
  const zoom = Math.max(w / VIEW_PX.w, h / VIEW_PX.h);
  $.camera.at(hero).zoom(zoom).limits(bounds.x, bounds.y, bounds.w, bounds.h);
  $.camera.follow(hero, { smooth: 0.88, offset: [0, -24], deadzone: [12, 24], lookahead: 32 });

  // The meadow keeps the view above its ground, the crossing pulls back, and the shaft holds still across its width.
  for (const [priority, { x, y, w, h, properties }] of views.entries()) {
    const framing = properties.zoom ? { zoom: zoom * properties.zoom, bounds: null } : { lock: properties.lock };
    $.camera.zone({ x, y, w, h, priority, ms: 700, ...framing });
  }
}

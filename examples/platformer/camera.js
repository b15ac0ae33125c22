// The camera leads the hero, and shows more sky than ground.

const LIFT_PX = 36;
/** The most of the world that shows, whatever the window's size. */
const VIEW_PX = { w: 1280 / 3, h: 720 / 3 };

/**
 * @param {Wrapper} hero
 * @param {Rect} bounds of the level
 * @param {MapObject[]} cellars in which the view stays below the ceiling
 */
export function startCamera(hero, bounds, cellars) {
  $.camera.at(hero.x, hero.y - LIFT_PX);
  $.camera.follow(hero, { smooth: 0.9, offset: [0, -LIFT_PX], deadzone: [12, 16], lookahead: 36 });

  let top = bounds.y;
  const frame = () => {
    const { w, h } = $.window.size();
    const zoom = Math.max(w / VIEW_PX.w, h / VIEW_PX.h);
    if (Math.abs(zoom - $.camera.zoom()) > 0.001) $.camera.zoom(zoom);

    const cellar = cellars.find((area) => $.math.rectContains(area, hero.x, hero.y));
    top = cellar ? Math.min(cellar.y, Math.max(top, $.camera.viewport().y) + 1) : bounds.y;
    $.camera.limits(bounds.x, top, bounds.w, bounds.y + bounds.h - top);
  };
  frame();
  $.time.onTick(frame);
}

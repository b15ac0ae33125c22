// The camera leads the hero, and shows more sky than ground.

const LIFT_PX = 36;

/**
 * @param {Wrapper} hero
 * @param {Rect} bounds of the level
 * @param {MapObject[]} cellars in which the view stays below the ceiling
 */
export function startCamera(hero, bounds, cellars) {
  $.camera.zoom(3).at(hero.x, hero.y - LIFT_PX);
  $.camera.follow(hero, { smooth: 0.9, offset: [0, -LIFT_PX], deadzone: [12, 16], lookahead: 36 });

  let top = bounds.y;
  const keepInLimits = () => {
    const cellar = cellars.find((area) => $.math.rectContains(area, hero.x, hero.y));
    top = cellar ? Math.min(cellar.y, Math.max(top, $.camera.viewport().y) + 1) : bounds.y;
    $.camera.limits(bounds.x, top, bounds.w, bounds.y + bounds.h - top);
  };
  keepInLimits();
  $.time.onTick(keepInLimits);
}

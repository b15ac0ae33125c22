// Up or down takes hold of a ladder. Its top is a one-way floor.

const SPEED = 70;
const LEAP_SPEED = 240;

/** @param {Wrapper} hero @param {Rect[]} ladders @returns {import('../hero.js').Ability} */
export function ladder(hero, ladders) {
  /** @type {Suspension | undefined} */
  let hold;
  return (state) => {
    const feetY = hero.y + hero.collision().h / 2;
    const way = Math.abs(state.y) > 0.5 ? Math.sign(state.y) : 0;
    // It looks a pixel the way that it goes, so it lets go at both ends.
    const rungs = ladders.find((area) => $.math.rectContains(area, hero.x, feetY + way));
    if (!hold?.active) {
      if (!rungs || !way || state.suspended || hero.velocity().y < -SPEED) return undefined;
      hold = hero.suspendControls({ gravity: false });
    }
    if (!rungs || state.jumpPressed || state.knocked) {
      hold.release();
      if (state.jumpPressed) hero.jump(LEAP_SPEED);
      return undefined;
    }
    hero.velocity((rungs.x + rungs.w / 2 - hero.x) * 15, way * SPEED);
    if (way > 0) hero.dropThrough(50);
    return way ? 'climb' : 'cling';
  };
}

// Pushing into a wall slows a fall, and a jump leaps away from it.

const SLIDE_SPEED = 45;
const LEAP = { x: 135, y: 300 };
/** For this long the stick cannot pull the hero straight back to the wall. */
const LEAP_MS = 170;
/** A wall still counts for this many ticks, so the player may turn away first and jump after. */
const GRACE_TICKS = 6;

/** @param {Wrapper} hero @returns {import('../hero.js').Ability} */
export function wallJump(hero) {
  let [side, ticksLeft] = [0, 0];
  return (state) => {
    if (state.onWall) [side, ticksLeft] = [state.onWall, GRACE_TICKS];
    if (state.onFloor || state.suspended || state.knocked) ticksLeft = 0;
    if (ticksLeft-- <= 0) return undefined;

    if (state.jumpPressed) {
      hero.suspendControls({ ms: LEAP_MS });
      hero.velocity(-side * LEAP.x, -LEAP.y).flip(side > 0);
      return 'jump';
    }
    const { x, y } = hero.velocity();
    if (!state.onWall || y <= 0) return undefined;
    hero.velocity(x, Math.min(y, SLIDE_SPEED));
    return 'slide';
  };
}

// A hero that falls past a ledge while pushing into it hangs on. Jump or up climbs it, and down lets go.

/** The ledge may be this far above the hero's head. It is more than a tick's fall. */
const REACH = 8;
const CLIMB_SPEED = 230;

/** @param {Wrapper} hero @param {Size} size of its hitbox @returns {import('../hero.js').Ability} */
export function ledgeGrab(hero, size) {
  /** @type {Suspension | undefined} */
  let hold;
  let side = 0;

  /** The y of a level, solid ledge that is beside the hero's head, with room above it. */
  const findLedge = () => {
    const [x, head, options] = [hero.x + side * (size.w / 2 + 2), hero.y - size.h / 2, { mask: hero.mask() }];
    if (!$.world.lineOfSight(hero.x, head - REACH, x, head - REACH, options)) return undefined;
    const hit = $.world.raycast(x, head - REACH, x, head + 1, options);
    return hit?.normal.y === -1 && hit.self.is('tilemap') ? hit.point.y : undefined;
  };

  return (state) => {
    if (!hold?.active) {
      side = state.onWall;
      const canGrab = side && !state.onFloor && !state.suspended && state.y < 0.5 && hero.velocity().y >= 0;
      const ledgeY = canGrab ? findLedge() : undefined;
      if (ledgeY === undefined) return undefined;
      hold = hero.suspendControls({ gravity: false });
      hero.at(hero.x, ledgeY + size.h / 2);
    }
    const climbs = state.jumpPressed || state.y < -0.5;
    if (!climbs && state.y < 0.5 && !state.knocked) return 'hang';
    hold.release();
    if (climbs) hero.jump(CLIMB_SPEED);
    return climbs ? 'jump' : 'fall';
  };
}

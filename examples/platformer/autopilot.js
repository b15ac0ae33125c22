// Plays the level when there is no display, by holding the keys that a player would.

/** After this long without reaching a point, it starts again from the nearest one. */
const PATIENCE_TICKS = 240;

/**
 * Runs from one point of the route to the next, and jumps at gaps, walls, creatures and ledges.
 * @param {Wrapper} hero
 * @param {Point[]} route places to stand on, in order
 */
export function startAutopilot(hero, route) {
  let next = 0;
  let jumpTicks = 0;
  let lostAtTick = PATIENCE_TICKS;

  /** Whether the map lies on the way between two points, given from the hero's centre. */
  const meetsMap = (x0 = 0, y0 = 0, x1 = 0, y1 = 0) =>
    $.world.raycast([hero.x + x0, hero.y + y0], [hero.x + x1, hero.y + y1], { mask: 1 }) !== null;

  const ticking = $.time.onTick((tick) => {
    const isGrounded = Boolean(hero.attr('on_ground'));
    const [dx, dy] = [route[next].x - hero.x, route[next].y - (hero.y + 9)];
    const heading = Math.abs(dx) > 4 ? Math.sign(dx) : 0;

    const isGapAhead = heading !== 0 && !meetsMap(heading * 4, 0, heading * 4, 22);
    const isLedgeAbove = dy < -20 && Math.abs(dx) < 48;
    const isCreatureAhead = $.world.query(hero.x + heading * 34, hero.y, 10).filter('.creature').length > 0;
    if (isGrounded && jumpTicks < 0 && (isGapAhead || isLedgeAbove || isCreatureAhead)) jumpTicks = 24;

    $.input.hold('left', heading < 0);
    $.input.hold('right', heading > 0);
    $.input.hold('space', jumpTicks-- > 0);

    // A point on the way counts once the hero has landed past it. One where the route turns must be stood on.
    const isOnTheWay = route[next + 1]?.x > route[next].x && dy > -6;
    if (isGrounded && (isOnTheWay ? dx < 8 : Math.abs(dy) < 6 && Math.abs(dx) < 8)) {
      [next, lostAtTick] = [next + 1, tick + PATIENCE_TICKS];
    } else if (tick > lostAtTick) {
      const distances = route.map((point) => hero.distanceTo(point));
      [next, lostAtTick] = [distances.indexOf(Math.min(...distances)), tick + PATIENCE_TICKS];
    }
    if (next < route.length) return;
    ticking.cancel();
    for (const key of ['left', 'right', 'space']) $.input.hold(key, false);
  });
}

// A level burst of speed, once for each time off the floor.

const SPEED = 330;
const MS = 180;

/** @param {Wrapper} hero @returns {import('../hero.js').Ability} */
export function dash(hero) {
  /** @type {Suspension | undefined} */
  let dashing;
  let isCharged = true;
  return (state) => {
    isCharged ||= state.onFloor;
    if (isCharged && !state.suspended && !state.knocked && $.input.pressed('dash')) {
      const side = Math.sign(state.x) || Math.sign(hero.scale().x);
      dashing = hero.suspendControls({ ms: MS, gravity: false });
      hero.velocity(side * SPEED, 0).flip(side < 0);
      $.sfx.play('dash');
      isCharged = false;
    }
    return dashing?.active ? 'dash' : undefined;
  };
}

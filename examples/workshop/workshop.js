const PROPS = 'art/props.atlas.json';
const [FLOOR_Y, HALF_WIDTH] = [48, 112];
const HELP = 'A and D walk, Space raises the lantern. Edit any file of this game and save it.';

/** @param {string} frame @param {number} x @param {number} y */
const prop = (frame, x, y) => $('<sprite>').sprite(`${PROPS}#${frame}`).at(x, y);

function buildRoom() {
  for (let x = -128; x <= 128; x += 32) {
    for (let y = FLOOR_Y - 16; y > -96; y -= 32) prop('wall', x, y);
    prop('floor', x, FLOOR_Y + 16);
  }
  for (const x of [-64, 64]) prop('window', x, -14);
  prop('bench', 60, FLOOR_Y);
  prop('crate', -96, FLOOR_Y);
  prop('crate', -77, FLOOR_Y);
  prop('crate', -88, FLOOR_Y - 19);
}

/** @type {Scene} */
export const workshop = {
  scoped: true,
  enter() {
    // The same object gets the new values when the file changes.
    const tuning = $.resource.get('tuning.json');
    $.camera.at(0, 0).zoom(4);
    $.gfx.light.ambient({ color: '#7c7aa6' });
    buildRoom();

    const robot = $('<sprite>', { id: 'robot', sprite: 'art/robot.aseprite' });
    robot.at($.script.keep('x', () => robot.pos().x) ?? -20, FLOOR_Y);
    const lantern = $('<sprite>', { id: 'lantern', sprite: PROPS, parent: robot, socket: 'hand', lit: false });
    lantern.animate('burn');
    const glow = $('<light>', { parent: robot, socket: 'hand', intensity: 0.8 });

    let isRaising = false;
    robot.on('anim:end', () => {
      isRaising = false;
    });
    $.time.onTick((_, dt) => {
      glow.attr(tuning.lantern);
      if (isRaising) return;
      const direction = Number($.input.down('right')) - Number($.input.down('left'));
      isRaising = $.input.pressed('raise');
      robot.animate(isRaising ? 'raise' : direction === 0 ? 'idle' : 'walk');
      if (direction === 0) return;
      robot.scale(direction, 1);
      robot.at($.math.clamp(robot.pos().x + direction * tuning.speed * dt, -HALF_WIDTH, HALF_WIDTH), FLOOR_Y);
    });
  },
  render: () => $.gfx.draw.text(HELP, 480, 508, '#d9cbb8', 16, 'center'),
};

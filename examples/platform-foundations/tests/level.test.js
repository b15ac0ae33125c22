// Places are in tiles: a column, and the row that the feet are on.

const { ticks, until, check, equal, near } = $.test;

/** @typedef {(x: number, y: number, ...buttons: ('jump' | 'dash')[]) => void} Device holds these and nothing else */

/** @type {Record<string, Device>} */
const DEVICES = {
  keyboard(x, y, ...buttons) {
    const arrows = [['left', '', 'right'][x + 1], ['up', '', 'down'][y + 1]].filter(Boolean);
    $.test.keys([...arrows, ...buttons.map((name) => ({ jump: 'space', dash: 'x' })[name])]);
  },
  gamepad(x, y, ...buttons) {
    $.test.pad({ axis: 'leftx', value: x });
    $.test.pad({ axis: 'lefty', value: y });
    $.test.pad({ button: 'a', down: buttons.includes('jump') });
    $.test.pad({ button: 'x', down: buttons.includes('dash') });
  },
};

const hero = () => $('#hero');
const column = () => hero().x / 16;
const row = () => (hero().y + 9) / 16;
const pose = () => hero().data('pose');
const isOnFloor = () => hero().controller()?.onFloor;

/** @param {number} x @param {number} y */
async function put(x, y) {
  hero().at(16 * x, 16 * y - 9);
  await ticks(2);
}

/** The moves that the level takes. @param {Device} hold */
function player(hold) {
  /** @param {number} to @param {number} [side] */
  async function run(to, side = 1) {
    hold(side, 0);
    await until(() => (column() - to) * side >= 0);
  }
  /** A full jump, until something happens. @param {number} side @param {() => unknown} [isDone] */
  async function jump(side, isDone = isOnFloor) {
    hold(side, 0);
    await ticks(1);
    hold(side, 0, 'jump');
    await ticks(3);
    await until(isDone, 120);
  }
  /** @param {() => unknown} isDone */
  async function wait(isDone) {
    hold(0, 0);
    await until(isDone, 1200);
  }
  return { run, jump, wait };
}

for (const [name, hold] of Object.entries(DEVICES)) {
  $.test.case(`the level can be finished with the ${name}`, async () => {
    const { run, jump, wait } = player(hold);
    const [ferry, lift] = [$('.raft').eq(0), $('.raft').eq(1)];
    let hasWon = false;
    $.on('won', () => (hasWon = true));
    $('enemy').remove();

    await run(31.7);
    await jump(1);
    await run(41.5);
    await wait(() => hero().velocity().x === 0);
    for (let plank = 0; plank < 3; plank++) await jump(0);
    await jump(1);
    await run(49);
    await wait(() => ferry.x < 51.6 * 16 && ferry.velocity().x < 0);
    await run(51.3);
    await wait(() => ferry.x > 60.4 * 16);
    await run(67.8);
    await jump(1, () => hero().velocity().y > 0);
    hold(1, 0, 'dash');
    await until(isOnFloor);
    await run(80);
    await jump(1, () => pose() === 'hang');
    await jump(1);
    await run(86.4);
    hold(0, -1);
    await until(() => row() === 24 && isOnFloor());
    await run(98.5);
    await jump(1, () => pose() === 'slide');
    for (let side = -1; pose() === 'slide'; side = -side) {
      await jump(side, () => isOnFloor() || ['slide', 'hang'].includes(pose()));
    }
    if (pose() === 'hang') await jump(hero().scale().x);
    if (column() < 97) await run(96.8).then(() => jump(1));
    await run(105);
    await wait(() => lift.y > 14 * 16 && lift.velocity().y >= 0 && lift.velocity().y < 60);
    await run(107.3);
    await wait(() => row() < 7.1);
    await run(108.7);
    await jump(1);
    await run(114);
    equal([hasWon, hero().data('falls')], [true, 0]);
  });
}

$.test.case('the wide gap needs the dash, and a fall goes back to the checkpoint', async () => {
  const { run, jump } = player(DEVICES.keyboard);
  await put(63.5, 35);
  await run(68.6);
  await jump(1, () => row() > 37);
  DEVICES.keyboard(0, 0);
  await until(() => hero().data('falls') === 1);
  near([column(), row()], [63.5, 35], 0.1);
});

$.test.case('a dash is level, and comes once for each time in the air', async () => {
  await put(4, 30);
  const start = hero().pos();
  $.test.key('x', 'tap');
  await ticks(11);
  near(hero().pos(), { x: start.x + 60.5, y: start.y }, 0.01);
  await ticks(3);
  $.test.key('x', 'tap');
  await ticks(2);
  equal(pose(), 'fall');
});

$.test.case('a ledge is held until down lets go', async () => {
  await put(80.5, 35);
  await player(DEVICES.keyboard).jump(1, () => pose() === 'hang');
  $.test.keys([]);
  await ticks(60);
  equal([pose(), hero().y - 9], ['hang', 31 * 16]);
  $.test.keys(['down']);
  await until(() => row() === 35);
});

$.test.case('a ladder is taken from its top, held halfway, and left at its foot', async () => {
  await put(86.6, 24);
  $.test.keys(['down']);
  await ticks(40);
  $.test.keys([]);
  await ticks(2);
  const { y } = hero();
  await ticks(30);
  equal([pose(), hero().y], ['cling', y]);
  $.test.keys(['down']);
  await until(() => pose() === 'idle');
  near([column(), row()], [86.5, 31], 0.01);
});

$.test.case('down and jump leaves the planks one at a time, and a snail knocks the hero back', async () => {
  await put(41.5, 36);
  DEVICES.keyboard(0, 1, 'jump');
  await ticks(60);
  equal(row(), 38);
  await put(18, 40);
  DEVICES.keyboard(1, 0);
  await until(() => hero().controller()?.knocked);
  const { x } = hero();
  await ticks(12);
  check(hero().x < x - 15);
});

$.test.case('camera zones widen the view at the crossing, and hold it still across the shaft', async () => {
  const zoom = $.camera.zoom();
  await put(64, 35);
  await ticks(120);
  near($.camera.zoom(), 0.8 * zoom);
  await put(94, 24);
  await ticks(180);
  const x = $.camera.x();
  await player(DEVICES.keyboard).run(99);
  near([$.camera.x(), $.camera.zoom()], [x, zoom], 0.01);
});

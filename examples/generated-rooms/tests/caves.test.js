import { feetOf } from '../cave.js';
import { recipe, routeFrom, Tile } from '../level.js';

const { ticks, frames, until, check, equal, near } = $.test;

const hero = () => $('#hero');
const levelOf = (seed) => $.generate.now(recipe, { seed }).data;
const depth = () =>
  $('text')
    .filter((_, text) => text.text().startsWith('Depth'))
    .text();
const entered = async () => {
  await until(() => hero().length > 0 && !$.scene.busy());
  await ticks(3);
};

/** Each holds a direction and some buttons, and nothing else. */
const DEVICES = {
  keyboard(x, y, ...buttons) {
    const keys = { jump: 'space', moth: 'x', watch: 'c', report: 'tab', again: 'r' };
    $.test.keys([['left', '', 'right'][x + 1], y ? 'down' : '', ...buttons.map((name) => keys[name])].filter(Boolean));
  },
  gamepad(x, y, ...buttons) {
    $.test.pad({ axis: 'leftx', value: x });
    $.test.pad({ axis: 'lefty', value: y });
    for (const [name, button] of Object.entries({ jump: 'a', moth: 'x', watch: 'y', report: 'back', again: 'start' })) {
      $.test.pad({ button, down: buttons.includes(name) });
    }
  },
};

async function press(hold, button) {
  hold(0, 0, button);
  await ticks(2);
  hold(0, 0);
  await ticks(2);
}

/** Plays a route as a person could: the stick is pushed all the way or not at all, and stops are a pixel off. */
async function play(hold, { moves, end }) {
  const node = hero();
  async function walk({ x }) {
    while (!$.scene.busy() && (Math.abs(x - node.x) > 1 || node.velocity().x !== 0)) {
      hold(Math.abs(x - node.x) > 1 + node.velocity().x ** 2 / 2400 ? Math.sign(x - node.x) : 0, 0);
      await ticks(1);
    }
  }
  for (const { from, kind, direction, steer, presses, release } of moves) {
    await walk(from);
    for (let tick = 0, hasFlown = false; !$.scene.busy() && !(hasFlown && node.controller().onFloor); tick++) {
      hasFlown ||= !node.controller().onFloor;
      const stick = direction * ((tick >= steer[0] && tick < steer[1]) - (tick >= steer[2]));
      hold(stick + 0, Number(kind === 'drop'), ...(tick >= presses[0] && tick < release ? ['jump'] : []));
      await ticks(1);
    }
    hold(0, 0);
    await until(() => node.velocity().x === 0);
  }
  await walk(end);
  hold(0, 0);
}

for (const [name, hold] of Object.entries(DEVICES)) {
  $.test.case(
    `a whole cave is played to its gate by ${name}`,
    async () => {
      await entered();
      $('.beetle').remove();
      const first = hero();
      await play(hold, levelOf($.agent.seed).report.route);
      equal(first.data('falls'), 0);
      await until(() => depth() === 'Depth 2');
    },
    { seed: name === 'keyboard' ? 7 : 8 },
  );

  $.test.case(`the report, the moth and another cave answer to the ${name}`, async () => {
    await entered();
    await press(hold, 'report');
    check($.layers.get('report').isVisible());
    await press(hold, 'moth');
    check($('.moth').navPath().length > 2);
    const before = $('tilemap').first().tilesData('Rock').join();
    await press(hold, 'again');
    await entered();
    check($('tilemap').first().tilesData('Rock').join() !== before);
    equal([depth(), $.count('.moth'), $.nav.grids().length], ['Depth 1', 0, 1]);
  });
}

$.test.case(
  'the controller follows the route through six caves in a row, unhurt',
  async () => {
    for (let cave = 1; cave <= 6; cave++) {
      await entered();
      equal(depth(), `Depth ${cave}`);
      const node = hero();
      await press(DEVICES.keyboard, 'watch');
      await until(() => $.scene.busy(), 9000);
      equal(node.data('falls'), 0);
    }
  },
  { maxFrames: 60000 },
);

$.test.case('the map holds the cells that were checked, and spikes send the hero to the last brazier', async () => {
  await entered();
  const level = levelOf($.agent.seed);
  const [map, isSolid] = [$('tilemap').first(), (id) => id === Tile.ROCK || id === Tile.PLANK];
  const wrong = $.grid.map(level.grid, (id, cx, cy) => map.solidAt(cx, cy) !== isSolid(id));
  equal($.grid.count(wrong, true), 0);
  hero().at($('.gem').first());
  await until(() => $.count('.gem') === 11);
  const brazier = $('.brazier').first();
  hero().at(brazier);
  await ticks(30);
  const index = level.grid.data.indexOf(Tile.SPIKES);
  const spikes = feetOf({ cx: index % level.grid.cols, cy: Math.floor(index / level.grid.cols) });
  hero().at(spikes.x, spikes.y - 8);
  await until(() => hero().data('falls') === 1);
  near(hero().x, brazier.x);
  await ticks(3);
  check(routeFrom(level, hero()) !== null);
});

$.test.case(
  '1,000 seeds each give a cave with room to stand for everything, and a gate that can be walked to',
  async () => {
    let nRefused = 0;
    for (let seed = 1; seed <= 1000; seed++) {
      const { ok, data, failures } = $.generate.now(recipe, { seed });
      if (!ok) return equal({ seed, failures }, null);
      const { grid, start, gate, braziers, gems, beetles } = data;
      const at = (cx, cy) => $.grid.at(grid, cx, cy);
      const stands = ({ cx, cy }) =>
        [0, Tile.PLANK].includes(at(cx, cy)) && [Tile.ROCK, Tile.PLANK].includes(at(cx, cy + 1));
      const steps = $.grid.distances(grid, start, { solid: Tile.ROCK });
      const things = [start, gate, ...braziers, ...gems, ...beetles];
      if (!things.every((cell) => stands(cell) && $.grid.at(steps, cell.cx, cell.cy) >= 0)) return equal(seed, null);
      nRefused += failures.length;
      if (seed % 20 === 0) await frames(1);
    }
    check(nRefused > 20 && nRefused < 400, `${nRefused} tries were refused`);
  },
);

$.test.case('a stamped map and an Aseprite sprite come back from their data', async () => {
  await entered();
  for (const node of [$('tilemap').first(), $('.gem').first()]) {
    const [data, tiles] = [node.toData(), node.is('tilemap') && node.tilesList()];
    node.remove();
    const again = $.prefab.load(JSON.parse(JSON.stringify(data)));
    equal([again.toData(), again.is('tilemap') && again.tilesList()], [data, tiles]);
    if (again.is('.gem')) check(again.animate('spin').playing());
  }
});

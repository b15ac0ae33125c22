import { addLantern, addOni } from '../foes.js';

const { case: test, check, equal, ticks, frames, until, key, keys, pad } = $.test;

async function start() {
  await until(() => $.scene.current() === 'gate');
  await ticks(2);
  return $('#ronin');
}

/** With no waves. */
async function startAlone() {
  const ronin = await start();
  $.flow.cancelAll();
  return ronin;
}

const shows = (text) => $('text').some((_, line) => line.text() === text);

async function playToTheEnd(ronin, steer, slash) {
  ronin.health(100);
  for (let step = 0; step < 3000 && !shows('The gate holds'); step++) {
    const byDistance = (a, b) => a.distanceTo(ronin) - b.distanceTo(ronin);
    const [foe] = $('.imp:alive, .oni:alive, .lantern:alive, bullet')
      .map((_, one) => one)
      .sort(byDistance);
    const dx = foe ? foe.x - ronin.x : 0;
    const facesIt = Math.sign(dx) === Math.sign(ronin.scale().x);
    const isNear = Math.abs(dx) < 22 || !foe.is('.oni');
    steer(facesIt && isNear ? 0 : Math.sign(dx));
    if (foe && facesIt && foe.distanceTo(ronin) < 32) slash();
    await ticks(2);
  }
  check(shows('The gate holds') && $.hits.stats().reflected >= 2);
}

test(
  'the keyboard wins all three waves',
  async () => {
    const ronin = await start();
    const steer = (right) => keys(right === 0 ? [] : [right > 0 ? 'right' : 'left']);
    await playToTheEnd(ronin, steer, () => key('j'));
    return [ronin.hp(), $.hits.stats()];
  },
  { workers: [1, 3] },
);

test('a gamepad wins them too, and starts again', async () => {
  const ronin = await start();
  const slash = () => pad({ button: 'x', down: 'tap' });
  await playToTheEnd(ronin, (value) => pad({ axis: 'leftx', value }), slash);
  slash();
  await until(() => !ronin.exists() && $('#ronin').hp() === 5);
});

test(
  'one slash is one hit, through a pause and the hit-stop, and the head takes more',
  async () => {
    const ronin = (await startAlone()).invulnerable(Infinity);
    const oni = addOni(24, ronin);
    key('j');
    await until(() => oni.hp() === 11);
    check(ronin.areaOn('blade'));
    const lock = $.time.lock();
    await frames(30);
    lock.release();
    await ticks(20);
    equal([oni.hp(), ronin.areaOn('blade'), oni.state()], [11, false, 'smash']);

    key('space', 'down');
    await ticks(2);
    key('j');
    await ticks(10);
    equal([oni.hp(), oni.state(), oni.areaOn('club')], [8, 'dazed', false]);
  },
  { fps: [30, 60, 144] },
);

test('a flame that is struck kills the lantern that spat it', async () => {
  const ronin = await startAlone();
  const lantern = addLantern(100, ronin);
  const killers = [];
  lantern.on('death', ({ data }) => killers.push(data.killer));
  await until(() => $('bullet').within(ronin, 34).length > 0);
  key('x');
  await until(() => !lantern.exists());
  equal([killers, ronin.hp()], [[ronin], 5]);
});

test('the club throws the ronin back, the gate falls once, and a restart leaves nothing behind', async () => {
  const ronin = await startAlone();
  const [nNodes, oni] = [$('*').length, addOni(36, ronin)];
  let nDeaths = 0;
  ronin.on('death', () => nDeaths++);
  await until(() => ronin.hp() === 3);
  await ticks(25);
  check(ronin.x < -40 && ronin.invulnerable());
  await until(() => shows('The gate falls'), 1500);
  equal([nDeaths, ronin.state()], [1, 'lie']);
  key('j');
  await until(() => !oni.exists());
  equal([$('#ronin').hp(), $('*').length], [5, nNodes]);
});

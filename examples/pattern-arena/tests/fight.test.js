const { case: test, check, equal, ticks, frames, until, key, pad } = $.test;

const start = async () => {
  await until(() => $.scene.current() === 'fight');
  return [$('#ship').invulnerable(Infinity), $('#warden'), $('#warden').data('fight')];
};
const shows = (text) => $('text').some((_, line) => line.text() === text);
const nOrbsFired = () => $.pool.get('orbs').spawned;

test(
  'the keyboard wins the fight, through both phases',
  async () => {
    const [ship, warden, fight] = await start();
    key('left', 'down');
    await ticks(20);
    key('left', 'up');
    check(ship.x < -50);
    key('space', 'down');
    await until(() => fight.debug().label === 'enrage', 3000);
    equal($.pool.get('orbs').active, 0);
    await until(() => !warden.alive(), 3000);
    const nFired = nOrbsFired();
    await until(() => shows('The Warden falls'));
    equal([fight.state, nOrbsFired()], ['cancelled', nFired]);
    return [$.time.tick(), nFired];
  },
  { fps: [30, 144] },
);

test('a gamepad flies, fires and pauses', async () => {
  const [ship, warden] = await start();
  pad({ axis: 'leftx', value: 1 });
  pad({ button: 'a' });
  await until(() => warden.hp() < warden.maxHp() && nOrbsFired() > 0);
  check(ship.x > 100);
  pad({ button: 'start', down: 'tap' });
  await until(() => shows('Paused'));
  const frozen = () => [$.time.tick(), $('bullet').map((_, shot) => shot.pos())];
  const before = frozen();
  await frames(30);
  equal(frozen(), before);
  pad({ button: 'start', down: 'tap' });
  await ticks(5);
  check(!shows('Paused') && !$.time.isPaused());
});

test('standing still is fatal, and a restart begins afresh', async () => {
  const [ship] = await start();
  const atStart = $.diag.counts();
  ship.invulnerable(0);
  await until(() => shows('Shot down'), 9000);
  key('space');
  await until(() => $('#ship').alive());
  const { nodes, bodies, scopes } = $.diag.counts();
  equal([nodes, bodies, scopes, $('#ship').hp()], [atStart.nodes, atStart.bodies, atStart.scopes, 3]);
});

const { case: test, check, equal, ticks, frames } = $.test;

const enter = (name) => $.scene.loadAsync(name, { transition: 'none' });

for (const hook of ['tick', 'frame']) {
  for (const transition of ['fade', 'none']) {
    test(
      `a restart that is asked for on every ${hook} comes, once (${transition})`,
      async () => {
        const ways = {
          plain: {},
          prepared: { prepare: () => $.flow.delay(100, { clock: 'ui' }) },
          scored: { data: () => ({ score: 1 }) },
        };
        for (const [name, { prepare, data }] of Object.entries(ways)) {
          let nVisits = 0;
          $.scene.add(name, {
            scoped: true,
            prepare,
            enter() {
              const hero = $('<player>');
              if (++nVisits === 1) $.time.after(50, () => hero.kill());
              const watch = () => hero.alive() || $.scene.restart({ transition, data: data?.() });
              if (hook === 'tick') $.time.onTick(watch);
              else $.update(watch);
            },
          });
          await enter(name);
          await ticks(90);
          equal([nVisits, $.scene.busy()], [2, false], name);
        }
      },
      { fps: [30, 60, 144] },
    );
  }
}

test('a repeated request shares the switch, and is pushed once', async () => {
  $.scene.add('a', () => {}).add('b', () => {});
  equal(await Promise.all([enter('a'), enter('a')]), [true, true]);
  $.scene.push('b').push('b');
  await frames(60);
  equal([$.scene.current(), $.scene.stack()], ['b', ['a']]);
});

/** Each begins a wait, which the first ticks end. */
const WAITS = {
  timer: () => $.wait(20),
  flow: () => $.flow.delay(20),
  chain: () => $.flow.delay(20).then(() => 1),
  tween: () => $('<rect>').fadeOut(20),
  clip: () => $.anim.player($('<rect>')).play('blink').finished(),
  signal: () => $.signal.waitFor('go'),
  event: () => $.flow.event(null, 'go'),
  task: () => $.task.chunked({ total: 2, budget: 0, step() {} }),
  pan: () => $.camera.panTo(5, 5, 20),
  lease: () => $.camera.lease({}).to({ at: [50, 0], ms: 40 }),
  capture: () => $.input.capture(null, { timeout: 40 }),
};

/** Ends the waits from the test's own scope. */
async function endWaits() {
  await ticks(2);
  $.signal.emit('go');
  $.emit('go');
  await ticks(30);
}

for (const [name, wait] of Object.entries(WAITS)) {
  test(`code after an await on a ${name} goes on in its own scope, and never once that has closed`, async () => {
    $.anim.clip('blink', { duration: 50 });
    const [scopes, made] = [[$.scope(), $.scope()], []];
    const helper = async () => void (await wait());
    const body = async () => {
      await helper();
      made.push($('<circle>'));
    };
    scopes[0].run(body);
    await endWaits();
    equal([made.length, $('circle').length], [1, 1]);
    scopes[0].close();
    equal($('circle').length, 0);

    scopes[1].run(body);
    scopes[1].close();
    await endWaits();
    equal(made.length, 1);
  });

  test(`a tick hook made after an await on a ${name} ends with its plain scene`, async () => {
    $.anim.clip('blink', { duration: 50 });
    let nCalls = 0;
    $.scene.add('b', () => {});
    $.scene.add('a', async () => {
      await wait();
      $.time.onTick(() => nCalls++);
    });
    await enter('a');
    await endWaits();
    check(nCalls > 0);
    await enter('b');
    nCalls = 0;
    await ticks(3);
    equal(nCalls, 0);
  });
}

test('one signal continues each waiter in its own scope', async () => {
  const scopes = [$.scope(), $.scope()];
  for (const scope of scopes) {
    scope.run(async () => {
      await $.signal.waitFor('go');
      $('<rect>');
    });
  }
  await endWaits();
  equal([scopes[0].nodes().length, scopes[1].nodes().length], [1, 1]);
});

test('100 restarts in mid-fight leave everything flat, with a pool that each visit makes', async () => {
  $.anim.clip('slash', { duration: 300, events: [{ at: 10, window: 'sword', windowPhase: 'open' }] });
  $.pattern.action('shoot', (_, { node }) => void $.pool.spawn('shots', { x: node.x, projectile: { speed: 50 } }));
  $.pattern.define('fire', { steps: [{ repeat: 'forever', steps: [{ do: 'shoot' }, { wait: 30 }] }] });
  let nHits = 0;
  $.scene.add('fight', {
    scoped: true,
    enter() {
      $.world.bounds(-400, -300, 800, 320);
      const hero = $('<player>').controls();
      hero.hitbox('sword', { x: 40, enabled: false, damage: 1, knockback: { x: 99, y: 0 }, fx: 'light' });
      hero.stateMachine({ states: { slash: { clip: 'slash' } }, transitions: [{ on: 'hit', to: 'slash' }] });
      const foe = $('<enemy>', { x: 45 }).chase(hero);
      foe.on('hit', () => nHits++);
      $.pool.create({ name: 'shots', tag: 'bullet', initial: 2, y: -200, hitbox: { owner: foe, damage: 1 } });
      $.pattern.run('fire', { node: foe });
      $.activation.auto(foe);
      $.combat.hit(foe, 30, 'legs');
      $.anim.player('sky').target($('<rect>')).play('slash').finished();
      $('<rect>', { x: -200, y: -99, body: 'dynamic' }).joint($('<wall>', { x: -250, y: -99 }), { type: 'distance' });
      $.triggers.zone({ detect: hero, onStay() {} });
      $.camera.zone({ x: -500, y: -500, w: 1000, h: 1000 });
      $.camera.follow(hero).lease({ follow: foe, owner: foe });
      $.camera.settled();
      $.input.on('key', () => {});
      $.input.context('menu');
      hero.suspendControls({ ms: 9000 });
      $.time.slow(9000, 0.9);
    },
  });
  const measure = async (n) => {
    for (let i = 0; i < n; i++) {
      await enter('fight');
      await ticks(4);
    }
    const others = [$.world.jointCount(), $.state.debug().length, $.flow.active(), $.pool.stats()];
    return [[$.diag.counts(), ...others], $.test.heap()];
  };
  const [before, heapBefore] = await measure(40);
  const [after, heapAfter] = await measure(100);
  equal(after, before);
  equal(nHits, 140);
  check(heapAfter - heapBefore < 4096, `the heap grew by ${heapAfter - heapBefore} bytes`);
});

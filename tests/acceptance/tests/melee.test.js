// The whole chain: a clip's window, one hit, knockback, feedback, death and restart.

const { case: test, check, equal, ticks, frames, until, key } = $.test;

const RATES = { fps: [30, 60, 144] };

/** @param {string} name @param {number} openMs @param {number} closeMs */
const defineSwing = (name, openMs, closeMs, loop = 'once') =>
  $.anim.clip(name, {
    duration: 300,
    loop: /** @type {any} */ (loop),
    events: [
      { at: openMs, window: 'sword', windowPhase: 'open' },
      { at: closeMs, window: 'sword', windowPhase: 'close' },
    ],
  });

/** @type {string[]} */
const lines = [];

/** @param {HitboxOptions} [sword] */
async function duel(sword) {
  defineSwing('slash', 80, 180);
  $.scene.add('duel', {
    scoped: true,
    enter() {
      $.world.bounds(-300, -200, 600, 220);
      const hero = $('<player>', { id: 'hero' }).controls({ flip: true });
      const blow = { damage: 10, knockback: { x: 300, y: -200 }, fx: 'heavy', ...sword };
      hero.hitbox('sword', { x: 40, w: 50, enabled: false, ...blow });
      $.time.onTick(() => $.input.pressed('j') && hero.playClip('slash'));

      const ogre = $('<enemy>', { id: 'ogre', x: 50, hp: 40 }).chase(hero, { stopDistance: 50 });
      ogre.hurtbox('head', { y: -12, radius: 8, multiplier: 2 }).hurtbox('body', { multiplier: 1 });
      ogre.on('hit', ({ data }) => lines.push(`hit ${data.hurtbox} ${data.hp}`));
      ogre.on('death', () => {
        lines.push('death');
        $.time.after(600, () => $.scene.restart({ transition: 'none' }));
      });
    },
  });
  $.scene.load('duel', { transition: 'none' });
  await until(() => $.scene.current() === 'duel');
  await ticks(2);
  return [$('#hero'), $('#ogre')];
}

test(
  'a marker opens the sword, which hits once, throws back, stops time, kills, and the scene starts again',
  async () => {
    const [hero, ogre] = await duel();
    const [counts, start] = [$.diag.counts(), $.time.tick()];
    key('j');
    await until(() => lines.length > 0);
    const hitAfterTicks = $.time.tick() - start;
    check(hitAfterTicks >= 5 && hero.areaOn('sword') && $.time.frozen() && $.particles.count() > 0);
    await ticks(10);
    const thrownTo = ogre.pos();
    check(thrownTo.x > 70 && thrownTo.y < 0);
    await ticks(50);
    equal([lines, hero.areaOn('sword')], [['hit head 20'], false]);

    key('j');
    await until(() => !ogre.exists());
    await ticks(2);
    equal([lines, $('#ogre').hp()], [['hit head 20', 'hit head 0', 'death'], 40]);
    const { nodes, bodies, subscriptions, timers } = counts;
    $.test.near($.diag.counts(), { nodes, bodies, subscriptions, timers });
    return [hitAfterTicks, thrownTo];
  },
  RATES,
);

test(
  'a pause before the window, and a pause and a hit-stop inside it, make no second hit',
  async () => {
    const [hero] = await duel({ knockback: null });
    const pauseAWhile = async () => {
      const [lock, before] = [$.time.lock(), [hero.areaOn('sword'), lines.length]];
      await frames(40);
      equal([hero.areaOn('sword'), lines.length], before);
      lock.release();
    };
    key('j');
    await ticks(2);
    await pauseAWhile();
    await until(() => $.time.frozen());
    await pauseAWhile();
    await ticks(1);
    check(hero.areaOn('sword') && hero.areaOverlap('sword').length > 0);
    $.time.hitStop(200);
    await ticks(30);
    equal(lines, ['hit head 20']);
  },
  RATES,
);

test('a window within one tick hits once, on each loop', async () => {
  const [hero, ogre] = await duel({ damage: 1, knockback: null, fx: null });
  defineSwing('flick', 70, 72, 'loop');
  hero.playClip('flick');
  for (let tick = 0; tick < 54; tick++) {
    await ticks(1);
    check(!hero.areaOn('sword'));
  }
  equal(ogre.hp(), 34);
});

test('stopping a clip, or the death of its node, closes the window', async () => {
  const [hero, ogre] = await duel();
  ogre.chase(null);
  for (const interrupt of [() => hero.stopClip(), () => hero.kill()]) {
    ogre.at(200, 0);
    hero.playClip('slash', { restart: true });
    await until(() => hero.areaOn('sword'));
    interrupt();
    ogre.at(50, 0);
    await ticks(20);
    equal([lines, hero.areaOn('sword')], [[], false]);
  }
});

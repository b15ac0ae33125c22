const { case: test, check, equal, near, throws, ticks, frames } = $.test;

/** @param {Attributes} [attributes] */
const foe = (attributes) => $('<enemy>', { x: 30, w: 10, h: 20, hp: 30, gravity: false, ...attributes });

/** @param {AreaOptions & HitboxOptions} [sword] */
const knight = (sword) =>
  $('<player>', { w: 10, h: 20, team: 1, gravity: false }).hitbox('sword', { x: 30, w: 40, damage: 10, ...sword });

/** @param {Attributes} attributes @param {number} speed @param {HitboxOptions} [hitbox] */
const shot = (attributes, speed, hitbox) =>
  $('<bullet>', { w: 4, h: 4, hitbox: { damage: 10, ...hitbox }, ...attributes }).velocity(speed, 0);

/** @param {Wrapper} node @param {string} name */
function heard(node, name) {
  /** @type {any[]} */
  const all = [];
  node.on(name, ({ data }) => all.push(data));
  return all;
}

/** @param {HitRecord[]} records */
const reasons = (records) => records.map(({ reason }) => reason);

/** @param {Wrapper} node */
const swingAgain = (node) => node.areaOn('sword', false).areaOn('sword', true);

test('an attack hits a target of several shapes once, on the best, and a new attack hits again', async () => {
  const hero = knight({ damage: 5, type: 'cut', data: { combo: 1 } });
  const target = foe().hurtbox('legs', { y: 6, multiplier: 0.5 }).hurtbox('head', { y: -6, multiplier: 2 });
  target.hurtbox('chest');
  const [hits, dealt] = [heard(target, 'hit'), heard(hero, 'attack:hit')];
  await ticks(10);
  target.removeArea('head').hurtbox('helmet');
  hero.hitbox('sword', { radius: 30 });
  await ticks(10);
  const [{ damage, hp, amount, type, hitbox, hurtbox, source, owner, team, data, attack }] = hits;
  equal(
    [hits.length, damage, hp, amount, type, hitbox, hurtbox, source, owner, team, data, attack],
    [1, 10, 20, 5, 'cut', 'sword', 'head', hero, hero, 1, { combo: 1 }, hero.area('sword')?.attack],
  );
  swingAgain(hero);
  await ticks(10);
  check(hits.length === 2 && dealt.length === 2 && hits[1].attack > attack && target.hp() === 15);
});

test('an attack is told from its start to the death', async () => {
  /** @type {string[]} */
  const names = [];
  $.on('*', ({ name }) => names.push(name));
  knight({ damage: 99 });
  foe();
  await ticks(1);
  equal(names, ['attack:start', 'attack:hit', 'hit', 'death', 'dead']);
});

test('a body is hit on its shape until it has a hurt box, on or off, its own or on a child', async () => {
  const [bare, dodging, boss] = [foe({ y: -25 }), foe(), foe({ y: 25 })];
  dodging.hurtbox('body', { enabled: false });
  const eye = $('<rect>').appendTo(boss).localAt(0, 200).hurtbox('eye');
  const scenery = $('<wall>', { x: 45, w: 4 });
  knight({ h: 100 });
  const touched = heard(scenery, 'hit');
  await ticks(2);
  equal([bare.hp(), dodging.hp(), boss.hp(), touched], [20, 30, 30, []]);
  eye.localAt(0, 0);
  await ticks(2);
  equal(boss.hp(), 20);
});

test('boxes without combat options only report overlaps', async () => {
  const [hero, target] = [$('<player>').hitbox('sword', { x: 30 }), foe().hurtbox('body')];
  const entered = heard(hero, 'sensor:enter');
  await ticks(2);
  check(entered.some((data) => data.selfArea === 'sword' && data.otherArea === 'body') && target.hp() === 30);
});

test('each refusal is told once, with its reason', async () => {
  const hero = knight({ h: 200, type: 'fire' });
  const targets = [
    foe({ y: -60, team: 1 }),
    foe({ y: -30 }).invulnerable(1000),
    foe().hurtbox('body', { immune: ['ice', 'fire'] }),
    foe({ y: 30 }).kill(),
    foe({ y: 60 }),
  ];
  const [refusals, refused] = [targets.map((target) => heard(target, 'hit:refused')), heard(hero, 'attack:refused')];
  await ticks(30);
  equal(refusals.map(reasons), [['team'], ['immune'], ['immune'], ['destroyed'], ['duplicate']]);
  equal(refused.length, 5);
  await ticks(31);
  equal(
    targets.map((target) => target.hp()),
    [30, 20, 30, 0, 20],
    'the attack lands when the invulnerability ends',
  );
});

test('what a handler does to an attack or a target holds for the rest of the tick', async () => {
  const hero = knight({ h: 200 });
  const targets = [-30, 0, 30].map((y) => foe({ y }));
  const refused = heard(hero, 'attack:refused');
  targets[0].on('hit', () => targets[1].remove());
  hero.on('attack:refused', () => hero.areaOn('sword', false));
  await ticks(3);
  equal([reasons(refused), targets[2].hp()], [['destroyed', 'inactive'], 30]);
});

test('friendly fire spares only the owner, and team 0 has no friends', async () => {
  const [hero, ally] = [knight({ x: 0, w: 100, friendlyFire: true }), foe({ team: 1 })];
  const loner = $('<player>', { y: 500, gravity: false });
  $('<rect>', { y: 500, hitbox: { damage: 1 } });
  await ticks(2);
  equal([hero.hp(), ally.hp(), loner.hp()], [100, 20, 99]);
});

test('hits go by the masks of the boxes, and not by those of the bodies', async () => {
  const hero = knight({ h: 100 }).mask(0);
  const [low, high] = [foe({ layerBits: 2, mask: 0 }), foe({ y: 30, layerBits: 4 })];
  await ticks(1);
  swingAgain(hero).hitbox('sword', { mask: 4 });
  await ticks(1);
  equal([low.hp(), high.hp()], [20, 10]);
});

test('invulnerability after a hit leaves the mover solid', async () => {
  const spikes = $('<wall>', { y: 30, w: 200, h: 20, hitbox: { damage: 10, repeat: 100 } });
  const hero = $('<player>', { hurtbox: { invulnerable: 500 } });
  for (let tick = 1; tick <= 61; tick++) {
    await ticks(1);
    check(hero.onFloor() && hero.y === 0 && hero.invulnerable());
  }
  equal(hero.hp(), 70);
  spikes.areaOn('hitbox', false);
});

test('a repeating attack hits at its interval', async () => {
  knight({ damage: 1, repeat: 250 });
  const target = foe();
  await ticks(60);
  equal(target.hp(), 26);
  await ticks(1);
  equal(target.hp(), 25);
});

test('boxes share an attack by a label or an id', async () => {
  const hero = knight({ attack: 'swing', damage: 1 }).hitbox('tip', { x: 30, attack: 'swing', damage: 1 });
  const target = foe();
  await ticks(2);
  swingAgain(hero).areaOn('tip', false).areaOn('tip', true);
  await ticks(2);
  equal(target.hp(), 28);
  hero.remove();
  const attack = $.hits.attack();
  for (const x of [0, -40, -80]) shot({ x }, 600, { attack });
  await ticks(20);
  equal(target.hp(), 18);
});

test('knockback is physical: input does not erase it, and a wall stops it', async () => {
  $('<wall>', { y: 30, w: 2000, h: 20 });
  $('<wall>', { x: -74, w: 20, h: 200 });
  const hero = $('<player>').controls();
  foe({ x: 40 }).hitbox('club', { x: -20, damage: 1, knockback: { x: 900, y: -200, ms: 300 } });
  const hits = heard(hero, 'hit');
  $.test.key('d', 'down');
  await ticks(8);
  equal([hits[0].knockback, hero.x], [{ x: -900, y: -200 }, -50]);
  check(hero.y < -5, 'it was thrown up');
});

test('a hurt box scales knockback, and what has no dynamic body stays put', async () => {
  knight({ h: 100, knockback: 100 });
  const [heavy, lever] = [foe({ hurtbox: { knockback: 0.5 } }), $('<rect>', { x: 30, y: 40, hurtbox: {} })];
  const [hits, pulls] = [heard(heavy, 'hit'), heard(lever, 'hit')];
  await ticks(20);
  equal([hits[0].knockback, pulls.length, pulls[0].damage, lever.x], [{ x: 50, y: 0 }, 1, 0, 30]);
});

test('a fast shot hits a thin hurt box exactly once, and never behind a wall', async () => {
  const targets = Array.from({ length: 200 }, (_, lane) => {
    const y = 20 * lane;
    if (lane >= 100) $('<wall>', { x: 298, y, w: 2, h: 10 });
    shot({ x: lane % 100, y }, 6000, { consume: lane % 2 === 0 });
    return $('<rect>', { x: 300, y, w: 2, h: 10, hp: 30, hurtbox: {} });
  });
  await ticks(8);
  equal(
    targets.map((target) => target.hp()),
    targets.map((_, lane) => (lane < 100 ? 20 : 30)),
  );
  equal($.count('bullet'), 100);
});

test('a shot passes its friends, pierces in the order of its flight, and is consumed', async () => {
  const targets = [80, 20, 60, 40].map((x) => foe({ x, team: x === 20 ? 1 : 2 }));
  const bullet = shot({ team: 1 }, 6000, { pierce: 1 });
  const ends = heard(bullet, 'consumed');
  await ticks(1);
  equal([targets.map((target) => target.hp()), bullet.exists()], [[30, 30, 20, 20], false]);
  near(ends[0], { x: 55, y: 0 });
});

test('pooled shots go back to their pool at a target or a wall, and come out as new attacks', async () => {
  const target = foe({ x: 100, hp: 100 });
  $('<wall>', { x: -100 });
  const pool = $.pool.create({ name: 'shots', tag: 'bullet', max: 2, hitbox: { damage: 1 } });
  for (let round = 0; round < 5; round++) {
    for (const speed of [600, -600]) pool.spawn().velocity(speed, 0);
    await ticks(12);
  }
  equal([target.hp(), pool.active, pool.created], [95, 0, 2]);
  equal($.hits.stats(), { hits: 5, refused: 0, reflected: 0, consumed: 10, walls: 5 });
});

test('a shot that a wall or a crate stops hits it, if it has health', async () => {
  $('<wall>', { y: 126, w: 900, h: 20 });
  const crate = { x: 200, hp: 30, body: /** @type {const} */ ('dynamic') };
  const targets = [$('<wall>', { x: 200, y: -200, hp: 30 }), $('<rect>', { ...crate, y: 100 }).shape('circle')];
  await ticks(5);
  for (const y of [-200, 100]) for (const speed of [700, 5000]) shot({ y }, speed);
  await ticks(30);
  equal([targets.map((target) => target.hp()), $.hits.stats().walls], [[10, 10], 0]);
});

test('a body whose physics is off is not hit, and its hurt box is', async () => {
  const targets = [foe({ y: -12 }), foe({ y: 12, hurtbox: {} })];
  $(targets).processing({ physics: false });
  knight();
  await ticks(2);
  equal([targets[0].hp(), targets[1].hp()], [30, 20]);
});

test('huge, tiny and distant boxes hit as others do', async () => {
  const targets = [0, 1e6, -9e8].map((x) => $('<rect>', { x, hp: 1e9, hurtbox: { w: 1e-9, h: 1e9, multiplier: 1e9 } }));
  for (let index = 0; index < 200; index++) $('<rect>', { x: 1e9, y: -1e9 }).hitbox('far', { x: 1e9, damage: 1 });
  $('<rect>').hitbox('all', { radius: 1e9, damage: Infinity, knockback: 1e9, repeat: 1e9, contacts: true });
  await ticks(2);
  equal($(targets).filter(':dead').length, 3);
});

test('a shot with a flight bounces as that says, and hits on its way to a wall', async () => {
  $('<wall>', { x: -50, w: 10 });
  $('<wall>', { x: 50, w: 10 });
  const target = foe({ x: 38 });
  const bullet = $('<bullet>', { hitbox: { damage: 10, pierce: 5 } }).projectile({
    angle: 180,
    speed: 6000,
    bounces: 1,
  });
  await ticks(3);
  equal([target.hp(), bullet.exists()], [20, false]);
});

for (const speed of [300, 9000]) {
  test(`a shot of ${speed} px/s that is reflected changes its owner, team and attack`, async () => {
    $('<wall>', { x: -20, w: 10 });
    const [hero, archer] = [knight({ reflect: 2 }), foe({ x: 140 })];
    const arrow = shot({ x: 130 }, -speed, { owner: archer });
    const [turns, wounds, before] = [heard(hero, 'reflect'), heard(archer, 'hit'), arrow.area('hitbox')?.attack];
    await $.test.until(() => turns.length > 0);
    near(arrow.velocity(), { x: 2 * speed, y: 0 }, 0.01);
    await ticks(20);
    const [{ previousOwner, previousAttack, attack }] = turns;
    equal([turns.length, previousOwner, previousAttack, hero.hp()], [1, archer, before, 100]);
    equal([wounds[0].owner, wounds[0].team, wounds[0].attack, archer.hp()], [hero, 1, attack, 20]);
    check(attack !== before && !arrow.exists());
  });
}

test("neither a friend's shot nor an unreflectable one is reflected", async () => {
  const hero = knight({ reflect: true, damage: null });
  const friendly = shot({ x: 100, team: 1 }, -600);
  shot({ x: 100, y: 8, team: 2 }, -600, { reflectable: false });
  await ticks(20);
  equal([hero.hp(), friendly.velocity().x], [90, -600]);
});

test('many lethal hits on one tick are one death, with the owner as its killer', async () => {
  const [hero, target] = [knight({ enabled: false }), foe({ x: 100 })];
  for (const y of [-6, 0, 6]) shot({ y }, 600, { owner: hero, damage: 20 });
  const [deaths, hits] = [heard(target, 'death'), heard(target, 'hit')];
  target.on('hit', ({ data }) => data.killed && target.damage(5).kill());
  await ticks(30);
  equal([deaths, hits.map(({ damage }) => damage), $.count('bullet')], [[{ killer: hero }], [20, 10], 1]);
});

test('a hit handler that revives its node and kills it again makes one death', () => {
  const target = foe();
  const deaths = heard(target, 'death');
  const revive = () => target.off('hit', revive).heal(1).damage(1);
  target.on('hit', revive);
  $.hits.deal(target, { damage: 99 });
  equal(deaths.length, 1);
});

test("a dead owner's weapon stops, and its shot flies on in its team, unless they say otherwise", async () => {
  const [archer, ally, hero] = [foe({ x: 0 }), foe({ x: 60 }), foe({ x: 120, team: 1 })];
  const victim = foe({ x: 0, y: 100, team: 1 });
  const club = $('<rect>').appendTo(archer).localAt(0, 100).hitbox('head', { damage: 1, enabled: false });
  club.hitbox('curse', { damage: 2, enabled: false, outlivesOwner: true });
  shot({}, 600, { owner: archer });
  shot({ y: 6 }, 600, { owner: archer, outlivesOwner: false });
  const refusals = heard(victim, 'hit:refused');
  archer.kill();
  club.areaOn('head', true).areaOn('curse', true);
  await ticks(1);
  equal([victim.hp(), reasons(refusals)], [28, ['inactive']]);
  archer.remove();
  await ticks(20);
  equal([ally.hp(), hero.hp()], [30, 20]);
});

test('a scripted blow is judged as a hit box is', async () => {
  const [hero, target] = [knight({ enabled: false }), foe().hurtbox('head', { multiplier: 2, immune: 'gas' })];
  const [hits, attack] = [heard(target, 'hit'), $.hits.attack()];
  const first = $.hits.deal(target, { damage: 4, source: hero, attack, hurtbox: 'head', knockback: 60, data: 7 });
  const { accepted, damage, hp, knockback, owner, data } = first;
  equal([accepted, damage, hp, knockback, owner, data, hits.length], [true, 8, 22, { x: 60, y: 0 }, hero, 7, 1]);
  await ticks(5);
  /** @type {BlowOptions[]} */
  const blows = [{ attack }, { team: 2 }, { type: 'gas', hurtbox: 'head' }, { damage: Infinity }, {}];
  const results = blows.map((blow) => $.hits.deal(target, { damage: 1, ...blow }));
  equal(reasons(results), ['duplicate', 'team', 'immune', null, 'destroyed']);
  equal([results[3].killed, results[3].damage], [true, 22]);
  target.remove();
  await ticks(3);
  equal($.hits.deal(target, { damage: 1 }).reason, 'destroyed');
});

test('a bad blow is refused', () => {
  const target = foe();
  for (const blow of [{ dmg: 1 }, { attack: 1e9 }, { knockback: { z: 1 } }, { fx: 3 }, 5]) {
    throws('E_BAD_ARGUMENT', () => $.hits.deal(target, /** @type {any} */ (blow)));
  }
  throws('E_BAD_NUMBER', () => $.hits.deal(target, { damage: Number.NaN }));
  throws('E_UNKNOWN_NAME', () => $.hits.deal(target, { damage: 1, hurtbox: 'tail' }));
  throws('E_MISSING_TARGET', () => $.hits.deal('#nobody', { damage: 1 }));
  equal(target.hp(), 30);
});

test('feedback follows the events, deals nothing, and makes one emitter', async () => {
  const target = foe();
  $.hitFx.define('crit', { preset: 'light', sparks: 5, hitStop: 100 });
  target.on('hit', () => check(!$.time.frozen()));
  $.hits.deal(target, { damage: 1, fx: 'crit' });
  for (let round = 0; round < 3; round++) $.hits.play('crit', target);
  equal([target.hp(), $.time.frozen(), $.particles.count(), $.count('particles')], [29, true, 20, 1]);
  await frames(7);
  check(!$.time.frozen() && target.x === 30);
  throws('E_UNKNOWN_NAME', () => $.hits.play('nothing', target));
  throws('E_BAD_ARGUMENT', () => $.hits.define('cheat', /** @type {any} */ ({ damage: 1 })));
});

test(
  'in a random brawl no attack hits a target twice, hit points add up, and nobody dies twice',
  async () => {
    const [landed, dead] = [new Set(), new Set()];
    let [lost, nRepeats] = [0, 0];
    const anywhere = () => ({ x: $.random.range(-400, 400), y: $.random.range(-400, 400) });
    $.world.bounds(-450, -450, 900, 900).gravity(0, 0);
    for (let index = 0; index < 300; index++) {
      const fighter = foe({ ...anywhere(), team: index % 4, hp: 60 });
      for (const name of ['a', 'b', 'c'].slice(0, index % 4)) fighter.hurtbox(name, { radius: 9, multiplier: 1 });
      fighter.hitbox('sword', { x: 15, w: 30, h: 6, damage: 2, knockback: 200, reflect: true, enabled: false });
    }
    $.on('hit', ({ self, data }) => {
      nRepeats += Number(landed.size === landed.add(`${data.attack} ${self.get(0)?.uid}`).size);
      lost += data.damage;
    });
    $.on('death', ({ self }) => (nRepeats += Number(dead.size === dead.add(self.get(0)?.uid).size)));
    const [all, pool] = [$('enemy'), $.pool.create({ name: 'shots', tag: 'bullet', max: 1500 })];
    $.time.onTick(() => {
      for (let index = 0; index < 40; index++) {
        const owner = all.eq($.random.int(0, 299)).areaOn('sword', $.random.chance(0.5)).rotate(50);
        const velocity = anywhere();
        pool.spawn({ ...owner.pos(), hitbox: { owner, damage: 1, pierce: 2 } }).velocity(velocity);
      }
    });
    await ticks(150);
    const left = all.reduce((sum, one) => sum + one.hp(), 0);
    equal([nRepeats, lost + left, dead.size], [0, 300 * 60, all.filter(':dead').length]);
    check(dead.size > 10 && $.hits.stats().reflected > 100);
    return [$.hits.stats(), all.map((_, one) => [one.x, one.hp()])];
  },
  { workers: [1, 3] },
);

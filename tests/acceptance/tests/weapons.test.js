const { case: test, check, equal, near, throws } = $.test;

test('a hit on a zone follows the formula, and an unknown slot is the chest', () => {
  const soldier = $('<enemy>');
  const health = $.combat.attach(soldier);
  equal([health.get(), $.combat.health(soldier) === health, $.combat.health($('<rect>'))], [315, true, null]);
  near($.combat.hit(soldier, 10, 'tail').damage, 27);
  near($.combat.hit(soldier, 10, 'legs').damage, 21.6);
  near($.combat.hit(soldier, 10, 'head', { raw: true }).hp, 25);
  near([health.get('chest'), health.get('legs'), health.heal(99, 'legs').get('legs')], [58, 43.4, 65]);
  equal(health.bleeding(), []);
});

test('armour blocks by its class, and wears out', () => {
  const blocked = (/** @type {Armor} */ armor) => $.combat.hit($('<enemy>'), 20, 'chest', { raw: true, armor }).blocked;
  const vest = { class: 6, durability: 14, maxDurability: 14 };
  near([blocked({ class: 1 }), blocked(vest), vest.durability, blocked(vest)], [3, 14, 0, 0]);
});

test('a wound bleeds through its zone into the chest, and death comes once', () => {
  /** @type {string[]} */
  const lines = [];
  for (const name of ['zone', 'bleed', 'blacked', 'died']) {
    $.signal.on(`combat:${name}`, ({ zone }) => lines.push(`${name} ${zone}`));
  }
  const soldier = $('<enemy>').on('death', () => lines.push('death'));
  const health = $.combat.attach(soldier, { onDeath: () => lines.push('onDeath') });
  health.hit(50, 'arms', { raw: true });
  $.combat.tick(15);
  const saved = JSON.parse(JSON.stringify(health.save()));
  equal([health.blacked(), health.get('chest')], [['arms'], 80]);
  $.combat.tick(100).tick(100).hit(soldier, 99, 'head');
  equal(lines, ['zone arms', 'bleed arms', 'blacked arms', 'blacked chest', 'died chest', 'onDeath', 'death']);

  health.load(saved);
  $.combat.tick(1);
  health.stopBleeding();
  $.combat.tick(1);
  equal([health.dead, health.get('chest')], [false, 79]);
});

test('a gun refuses for cooldown, a held trigger, an empty magazine and a reload', () => {
  $.weapons.define({ id: 'pistol', damage: 12, ammo: 2 });
  const hero = $('<player>');
  const gun = $.weapons.give(hero, 'pistol');
  const pull = (held = false) => gun.fire({ held }).reason;
  equal([pull(), pull(), gun.tick(0.1) && pull(true), pull()], [null, 'cooldown', 'single', null]);
  equal([gun.tick(0.1) && pull(), gun.reload(), gun.tick(1.9) && pull()], ['empty', true, 'reloading']);
  equal(gun.tick(0.1).magazine(), { ammo: 2, capacity: 2, reloading: false });
  check($.weapons.of(hero) === gun && $.count('*') === 1 && !gun.reload());
});

test('modes fire one, a burst, or at the rate of the weapon', () => {
  $.weapons.define({ id: 'rifle', rpm: 700, style: 'none', modes: ['single', 'burst', 'auto'] });
  const gun = $.weapons.create('rifle');
  const holdSixSeconds = () =>
    Array.from({ length: 360 }, (_, tick) => gun.tick(1 / 60).fire({ held: tick > 0 })).filter(({ fired }) => fired);
  equal([holdSixSeconds().length, gun.cycleMode(), holdSixSeconds().length], [1, 'burst', 3]);
  equal([gun.cycleMode(), holdSixSeconds().length, gun.cycleMode()], ['auto', 70, 'single']);
});

test('heat widens the spread, and damage falls off to 40%', () => {
  $.weapons.define({ id: 'smg', damage: 10, rpm: 1e12, ammo: 9, spread: 2, recoil: 5, falloff: 100 });
  const gun = $.weapons.create('smg');
  near([gun.fire().spread, gun.fire().spread], [2, 2 * 1.24 + 5 * 0.12]);
  near(
    [100, 150, 200, 900].map((px) => gun.damageAt(px)),
    [10, 7, 4, 4],
  );
});

test('shells load one by one, until a shot interrupts', () => {
  const gun = $.weapons.define({ id: 'pump', ammo: 4, style: 'shells' }).create('pump');
  gun.ammo = 0;
  gun.reload();
  equal(
    [gun.tick(0.4).fire().reason, gun.tick(0.6).ammo, gun.fire().fired, gun.tick(9).ammo],
    ['reloading', 2, true, 1],
  );
});

test('a file defines weapons and mods, all or none, and mods multiply or add', () => {
  const weapons = [{ id: 'shotgun', damage: 8, pellets: 6, ammo: 2, slots: ['barrel'] }];
  const mods = [
    { id: 'choke', slot: 'barrel', damage: 1.5, pellets: -2, penetration: 1 },
    { id: 'scope', slot: 'sight' },
  ];
  $.fs.writeJSON('bad-guns.json', { weapons: [...weapons, { id: 'jam', rpm: 0 }] });
  $.fs.writeJSON('guns.json', { weapons, mods });
  throws('E_BAD_ASSET', () => $.weapons.loadFile('bad-guns.json'));
  throws('E_MISSING_ASSET', () => $.weapons.loadFile('no-guns.json'));
  throws('E_UNKNOWN_NAME', () => $.weapons.create('shotgun'));
  equal($.weapons.loadFile('guns.json'), 3);
  const gun = $.weapons.create('shotgun');
  equal([gun.attach('choke'), gun.attach('scope')], [true, false]);
  near(gun.fire(), { damage: 12, pellets: 4, penetration: 1 });
  equal([gun.detach('barrel'), gun.detach('barrel'), gun.stats.damage], [true, false, 8]);
});

test('a respawn heals the zones, and a pooled node comes back with no wounds and no gun', async () => {
  const hero = $('<player>');
  $.combat.hit(hero, 100, 'head');
  hero.respawn();
  equal([$.combat.health(hero).get('head'), $.combat.hit(hero, 100, 'head').dead, hero.alive()], [35, true, false]);

  const pool = $.pool.create({ name: 'foes', tag: 'enemy' });
  const first = pool.spawn();
  $.weapons.define({ id: 'pistol' }).give(first, 'pistol');
  equal($.combat.hit(first, 100, 'legs').bleeding, true);
  first.release();
  await $.test.ticks(2);
  const second = pool.spawn();
  $.combat.tick(500);
  equal([pool.created, second.alive(), $.combat.health(second), $.weapons.of(second)], [1, true, null, null]);
});

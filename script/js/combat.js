// `$.combat`: optional health by body zone, with armour and bleeding.

import { callable, failure, finite, internal } from './internal.js';
import { OwningScope } from './scope.js';

/** @type {Record<BodyZone, { hp: number, bonus: number, isLethal?: boolean }>} */
const ZONES = {
  head: { hp: 35, bonus: 30, isLethal: true },
  chest: { hp: 85, bonus: 10, isLethal: true },
  arms: { hp: 60, bonus: 6 },
  stomach: { hp: 70, bonus: 6 },
  legs: { hp: 65, bonus: 6 },
};
const SLOTS = /** @type {BodyZone[]} */ (Object.keys(ZONES));
const DAMAGE_FACTOR = 1.35;
const BLEEDS_FROM = 25;
const BLEED_HP_S = 1;

/** What nodes have for one stay: a node that comes back from its pool has none. @template T */
export class Belongings {
  /** @type {WeakMap<RawNode, { thing: T, stayCount: number }>} */
  #held = new WeakMap();

  /** @param {RawNode} node @param {T} thing */
  give(node, thing) {
    this.#held.set(node, { thing, stayCount: internal.stayCount() });
    return thing;
  }

  /** @param {Nodes} target */
  of(target) {
    const node = $(target).first();
    const held = this.#held.get(/** @type {RawNode} */ (node.get(0)));
    return held && (!node.exists() || internal.stayedSince.call(node, held.stayCount).exists()) ? held.thing : null;
  }
}

/** @type {Belongings<Zones>} */
const healthOf = new Belongings();
/** @type {Set<Zones>} */
const bleeders = new Set();

/** @param {unknown} slot @returns {BodyZone} */
const zoneOf = (slot) => SLOTS.find((zone) => zone === slot) ?? 'chest';

/** @param {number} value @param {string} what */
const amountOf = (value, what) => Math.max(0, finite(value, what));

/** Wears the armour down, and gives what it stopped. @param {Armor} armor @param {number} damage */
function absorb(armor, damage) {
  const rating = $.math.clamp(finite(armor.class, "the armour's class"), 1, 6);
  const most = finite(armor.maxDurability ?? armor.durability ?? 1, 'maxDurability');
  const condition = most > 0 ? $.math.clamp(finite(armor.durability ?? most, 'durability') / most, 0, 1) : 0;
  const blocked = damage * $.math.remap(rating, 1, 6, 0.15, 0.7) * condition;
  if (armor.durability !== undefined) armor.durability = Math.max(0, armor.durability - blocked);
  return blocked;
}

const fullHealth = () =>
  /** @type {Record<BodyZone, number>} */ (Object.fromEntries(SLOTS.map((zone) => [zone, ZONES[zone].hp])));

/** @implements {ZoneHealth} */
class Zones {
  dead = false;
  #hp = fullHealth();
  /** @type {Set<BodyZone>} */
  #bleeding = new Set();
  #node;
  #onDeath;

  /** @param {Wrapper} node @param {CombatOptions['onDeath']} onDeath */
  constructor(node, onDeath) {
    this.#node = node;
    this.#onDeath = onDeath ? callable(onDeath) : undefined;
    if (!node.exists()) return;
    const scope = new OwningScope(internal.scopeOfNode(node));
    scope.own(() => this.stopBleeding());
    node.on('respawn', () => this.load({ zones: fullHealth(), bleeding: [] }), { scope });
  }

  /** @param {BodyZone} [slot] */
  get(slot) {
    return slot === undefined ? SLOTS.reduce((sum, zone) => sum + this.#hp[zone], 0) : this.#hp[zoneOf(slot)];
  }

  /** @type {ZoneHealth['hit']} */
  hit(weaponDamage, slot, { raw = false, armor } = {}) {
    const zone = zoneOf(slot);
    const base = amountOf(weaponDamage, 'the damage');
    const full = this.dead ? 0 : raw ? base : (base + ZONES[zone].bonus) * DAMAGE_FACTOR;
    const blocked = armor && full > 0 ? absorb(armor, full) : 0;
    const damage = full - blocked;
    if (damage > 0) {
      const hp = Math.max(0, this.#hp[zone] - damage);
      const startsToBleed = damage >= BLEEDS_FROM && !ZONES[zone].isLethal && !this.#bleeding.has(zone);
      if (startsToBleed) this.#bleed(zone);
      this.#lower(zone, damage, () => {
        this.#signal('zone', { zone, damage, hp });
        if (startsToBleed) this.#signal('bleed', { zone });
      });
    }
    const hp = this.#hp[zone];
    return { zone, damage, blocked, hp, blacked: hp === 0, bleeding: this.#bleeding.has(zone), dead: this.dead };
  }

  /** @param {BodyZone} zone */
  #bleed(zone) {
    this.#bleeding.add(zone);
    bleeders.add(this);
  }

  /** The state is whole before anybody is told. @param {BodyZone} zone @param {number} damage */
  #lower(zone, damage, tellFirst = () => {}) {
    const isBlacked = this.#hp[zone] > 0 && this.#hp[zone] <= damage;
    const dies = isBlacked && ZONES[zone].isLethal === true;
    this.#hp[zone] = Math.max(0, this.#hp[zone] - damage);
    this.dead ||= dies;
    if (dies) this.stopBleeding();
    tellFirst();
    if (isBlacked) this.#signal('blacked', { zone });
    if (!dies) return;
    this.#signal('died', { zone });
    if (this.#onDeath) internal.run(this.#onDeath, this.#node, zone);
    if (this.#node.alive()) this.#node.kill();
  }

  /** @param {string} name @param {object} fields */
  #signal(name, fields) {
    $.signal.emit(`combat:${name}`, { node: this.#node, ...fields });
  }

  /** A zone with nothing left bleeds the chest. @param {number} seconds */
  tick(seconds) {
    if (!this.#node.exists()) this.stopBleeding();
    for (const zone of [...this.#bleeding]) {
      const [loss, left] = [seconds * BLEED_HP_S, this.#hp[zone]];
      if (!this.dead) this.#lower(zone, loss);
      if (!this.dead && loss > left) this.#lower('chest', loss - left);
    }
  }

  /** @param {number} amount @param {BodyZone} [slot] */
  heal(amount, slot) {
    const gain = amountOf(amount, 'the amount');
    for (const zone of this.dead ? [] : slot === undefined ? SLOTS : [zoneOf(slot)]) {
      this.#hp[zone] = Math.min(ZONES[zone].hp, this.#hp[zone] + gain);
    }
    return this;
  }

  /** @param {BodyZone} [slot] */
  stopBleeding(slot) {
    if (slot === undefined) this.#bleeding.clear();
    else this.#bleeding.delete(zoneOf(slot));
    if (this.#bleeding.size === 0) bleeders.delete(this);
    return this;
  }

  bleeding() {
    return SLOTS.filter((zone) => this.#bleeding.has(zone));
  }

  /** @param {BodyZone} [slot] @returns {any} */
  blacked(slot) {
    return slot === undefined ? SLOTS.filter((zone) => this.#hp[zone] === 0) : this.get(slot) === 0;
  }

  save() {
    return { zones: { ...this.#hp }, bleeding: this.bleeding() };
  }

  /** @param {Parameters<ZoneHealth['load']>[0]} saved */
  load(saved) {
    const hps = SLOTS.map((zone) => Math.min(ZONES[zone].hp, amountOf(saved?.zones?.[zone], `the saved ${zone}`)));
    for (const [index, zone] of SLOTS.entries()) this.#hp[zone] = hps[index];
    this.dead = SLOTS.some((zone) => ZONES[zone].isLethal && this.#hp[zone] === 0);
    this.stopBleeding();
    for (const zone of SLOTS) if (!this.dead && saved.bleeding?.includes(zone)) this.#bleed(zone);
    return this;
  }
}

/** @param {Nodes} target */
export function rawNodeOf(target) {
  const node = $(target).get(0);
  if (!node) throw failure('E_MISSING_TARGET', `no node matches ${internal.inspect(target)}`);
  return node;
}

$.combat = {
  attach(target, { onDeath } = {}) {
    const node = rawNodeOf(target);
    const health = new Zones($(node), onDeath);
    healthOf.of(node)?.stopBleeding();
    return healthOf.give(node, health);
  },
  health: (target) => healthOf.of(target),
  hit: (target, ...blow) => ($.combat.health(target) ?? $.combat.attach(target)).hit(...blow),
  tick(seconds) {
    const elapsed = amountOf(seconds, 'the time');
    for (const health of [...bleeders]) health.tick(elapsed);
    return this;
  },
};

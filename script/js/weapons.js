// `$.weapons`: the optional bookkeeping of guns. A gun says whether and how it fires, and spawns nothing.

import { Belongings, rawNodeOf } from './combat.js';
import { failure, finite, internal } from './internal.js';

const DEFAULTS = {
  damage: 0,
  rpm: 600,
  ammo: 0,
  reload: 2,
  spread: 0,
  recoil: 0,
  velocity: 900,
  falloff: 0,
  penetration: 0,
  pellets: 1,
  burst: 3,
};
const STATS = /** @type {(keyof WeaponStats)[]} */ (Object.keys(DEFAULTS));
const ADDED = ['pellets', 'penetration'];
const MODES = ['single', 'auto', 'burst'];
const STYLES = ['magazine', 'shells', 'break', 'none'];
const HEAT_PER_SHOT = 0.12;
const COOLING_PER_S = 0.6;
const FAR_SHARE = 0.4;
/** Times are sums of steps such as 1/60, which round. */
const EPSILON_S = 1e-9;

/** @type {Map<string, Weapon>} */
const weapons = new Map();
/** @type {Map<string, WeaponMod>} */
const mods = new Map();
/** @type {Belongings<Gun>} */
const gunOf = new Belongings();

/** @template T @param {Map<string, T>} known @param {string} id @param {string} what */
function named(known, id, what) {
  const found = known.get(id);
  if (!found) throw failure('E_UNKNOWN_NAME', `there is no ${what} named ${internal.inspect(id)}`);
  return found;
}

/** @param {WeaponOptions | WeaponMod} given @param {string} what */
function checkStats(given, what) {
  if (typeof given?.id !== 'string') throw failure('E_BAD_ARGUMENT', `a ${what} needs an id`);
  for (const stat of STATS) {
    const value = finite(given[stat] ?? 1, `${stat} of '${given.id}'`);
    if ((value < 0 && !(what === 'mod' && ADDED.includes(stat))) || (value === 0 && stat === 'rpm')) {
      throw failure('E_BAD_NUMBER', `${stat} of '${given.id}' cannot be ${value}`);
    }
  }
}

/** @param {WeaponOptions} given @returns {Weapon} */
function weaponFrom(given) {
  checkStats(given, 'weapon');
  const { modes = ['single'], style = 'magazine' } = given;
  if (!Array.isArray(modes) || modes.length === 0 || !modes.every((mode) => MODES.includes(mode))) {
    throw failure('E_BAD_ARGUMENT', `the modes of '${given.id}' must be a list of ${MODES.join(', ')}`);
  }
  if (!STYLES.includes(style)) {
    throw failure('E_BAD_ARGUMENT', `the style of '${given.id}' must be one of ${STYLES.join(', ')}`);
  }
  const stats = Object.fromEntries(STATS.map((stat) => [stat, given[stat] ?? DEFAULTS[stat]]));
  return { ...given, .../** @type {any} */ (stats), modes: [...modes], style };
}

/** @param {WeaponMod} given */
function modFrom(given) {
  checkStats(given, 'mod');
  if (typeof given.slot !== 'string') throw failure('E_BAD_ARGUMENT', `the mod '${given.id}' needs a slot`);
  return { ...given };
}

/** @implements {Gun} */
class Firearm {
  heat = 0;
  /** @type {Record<string, string>} */
  mods = Object.create(null);
  #weapon;
  #cooldownS = 0;
  /** Until the magazine, or the next shell, is in. @type {number | null} */
  #reloadS = null;
  #shotsInPull = 0;

  /** @param {Weapon} weapon */
  constructor(weapon) {
    this.#weapon = weapon;
    this.id = weapon.id;
    this.mode = weapon.modes[0];
    this.stats = this.#statsWithMods();
    this.ammo = this.stats.ammo;
  }

  #statsWithMods() {
    const fitted = Object.values(this.mods).map((id) => named(mods, id, 'mod'));
    const stats = { ...DEFAULTS };
    for (const stat of STATS) {
      /** @type {(value: number, mod: WeaponMod) => number} */
      const apply = (value, mod) => (ADDED.includes(stat) ? value + (mod[stat] ?? 0) : value * (mod[stat] ?? 1));
      stats[stat] = Math.max(0, fitted.reduce(apply, this.#weapon[stat]));
    }
    return { ...stats, ammo: Math.round(stats.ammo), pellets: Math.max(1, Math.round(stats.pellets)) };
  }

  #refit() {
    this.stats = this.#statsWithMods();
    this.ammo = Math.min(this.ammo, this.stats.ammo);
    return true;
  }

  /** @param {boolean} held @returns {Shot['reason']} */
  #refusal(held) {
    const { style } = this.#weapon;
    const shotsPerPull = { single: 0, burst: this.stats.burst, auto: Infinity }[this.mode];
    if (this.#reloadS !== null && !(style === 'shells' && this.ammo >= 1)) return 'reloading';
    if (this.#cooldownS > EPSILON_S) return 'cooldown';
    if (style !== 'none' && this.ammo < 1) return 'empty';
    return held && this.#shotsInPull >= shotsPerPull ? 'single' : null;
  }

  fire({ held = false } = {}) {
    if (!held) this.#shotsInPull = 0;
    const { damage, spread, recoil, pellets, rpm, velocity, penetration } = this.stats;
    const reason = this.#refusal(held);
    const cone = spread * (1 + 2 * this.heat) + recoil * this.heat;
    if (reason === null) {
      if (this.#weapon.style !== 'none') this.ammo--;
      this.#shotsInPull++;
      this.#reloadS = null;
      // What the last step overshot is kept, so the rate holds whatever the step.
      this.#cooldownS += 60 / rpm;
      this.heat = Math.min(1, this.heat + HEAT_PER_SHOT);
    }
    const { ammo } = this;
    return { fired: reason === null, reason, ammo, damage, spread: cone, recoil, pellets, velocity, penetration };
  }

  #stepOfReloadS() {
    return this.#weapon.style === 'shells' ? this.stats.reload / this.stats.ammo : this.stats.reload;
  }

  reload() {
    if (this.#weapon.style === 'none' || this.#reloadS !== null || this.ammo >= this.stats.ammo) return false;
    this.#reloadS = this.#stepOfReloadS();
    return true;
  }

  /** @param {number} seconds */
  tick(seconds) {
    const elapsed = Math.max(0, finite(seconds, 'the time'));
    this.#cooldownS = this.#cooldownS > EPSILON_S ? Math.max(this.#cooldownS - elapsed, -30 / this.stats.rpm) : 0;
    this.heat = Math.max(0, this.heat - COOLING_PER_S * elapsed);
    if (this.#reloadS === null) return this;
    this.#reloadS -= elapsed;
    if (this.#reloadS > EPSILON_S) return this;
    const stepS = this.#stepOfReloadS();
    const rounds = this.#weapon.style === 'shells' ? 1 + Math.floor((EPSILON_S - this.#reloadS) / stepS) : Infinity;
    this.ammo = Math.min(this.stats.ammo, this.ammo + (stepS > 0 ? rounds : Infinity));
    this.#reloadS = this.ammo < this.stats.ammo ? this.#reloadS + rounds * stepS : null;
    return this;
  }

  /** @param {string} id */
  attach(id) {
    const { slot } = named(mods, id, 'mod');
    if (this.#weapon.slots && !this.#weapon.slots.includes(slot)) return false;
    this.mods[slot] = id;
    return this.#refit();
  }

  /** @param {string} slotOrId */
  detach(slotOrId) {
    const slot = Object.keys(this.mods).find((slot) => slot === slotOrId || this.mods[slot] === slotOrId);
    return slot !== undefined && delete this.mods[slot] && this.#refit();
  }

  cycleMode() {
    const { modes } = this.#weapon;
    this.mode = modes[(modes.indexOf(this.mode) + 1) % modes.length];
    return this.mode;
  }

  magazine() {
    return { ammo: this.ammo, capacity: this.stats.ammo, reloading: this.#reloadS !== null };
  }

  /** @param {number} distance */
  damageAt(distance) {
    const { damage, falloff } = this.stats;
    const past = finite(distance, 'the distance') - falloff;
    return falloff > 0 ? damage * $.math.lerp(1, FAR_SHARE, $.math.clamp(past / falloff, 0, 1)) : damage;
  }
}

/** A file in the data folder hides the game's. @param {string} path */
function loadFile(path) {
  const file = internal.readFormat('weapons', path, true);
  const [newWeapons, newMods] = [(file.weapons ?? []).map(weaponFrom), (file.mods ?? []).map(modFrom)];
  for (const weapon of newWeapons) weapons.set(weapon.id, weapon);
  for (const mod of newMods) mods.set(mod.id, mod);
  return newWeapons.length + newMods.length;
}

$.weapons = {
  define(options) {
    weapons.set(options?.id, weaponFrom(options));
    return this;
  },
  defineMod(options) {
    mods.set(options?.id, modFrom(options));
    return this;
  },
  loadFile: (path) => internal.watched('weapons', path, loadFile),
  get: (id) => (weapons.has(id) ? { ...named(weapons, id, 'weapon') } : null),
  list: () => [...weapons.keys()].sort(),
  create: (id) => new Firearm(named(weapons, id, 'weapon')),
  give: (target, id) => gunOf.give(rawNodeOf(target), $.weapons.create(id)),
  of: (target) => gunOf.of(target),
};

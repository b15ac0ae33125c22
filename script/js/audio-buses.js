// The named buses of `$.audio`, and the volumes that a player sets.

import { extend, failure, internal, warnOfUnknown } from './internal.js';

/** The mixer's own buses. A top bus of the game's feeds one of the last four. */
const Group = { MASTER: 0, EFFECTS: 2, MUSIC: 3, DRY_EFFECTS: 4, DRY_MUSIC: 5 };
const FIRST_INDEX = 6;
const MAX_BUSES = 64;
const EFFECTS = /** @type {const} */ ([
  'none',
  'lowpass',
  'highpass',
  'echo',
  'tremolo',
  'bitcrush',
  'ringmod',
  'reverb',
]);

/** @type {Map<string, Bus>} */
export const buses = new Map();
export const levels = { master: 1, sfx: 1, music: 1, muted: false };

/** @type {{ effect: EffectKind, effectParams: EffectParams, index: number }} */
const masterBus = { effect: 'none', effectParams: {}, index: Group.MASTER };

/** A level that is left out goes on with its fade. @param {Partial<typeof levels>} changes @param {number} [ms] */
export function setLevels(changes, ms) {
  const { master, sfx, music, muted } = { ...levels, ...changes };
  if ('master' in changes || 'muted' in changes) internal.fadeBus(Group.MASTER, muted ? 0 : master, ms);
  if ('sfx' in changes) for (const group of [Group.EFFECTS, Group.DRY_EFFECTS]) internal.fadeBus(group, sfx, ms);
  if ('music' in changes) for (const group of [Group.MUSIC, Group.DRY_MUSIC]) internal.fadeBus(group, music, ms);
  Object.assign(levels, changes);
}

/** What native code reads an effect from. @param {EffectKind | null} kind @param {EffectParams | null} [params] */
export function effectOf(kind, params) {
  if (kind === null || kind === 'none') return { kind: 'none' };
  if (EFFECTS.includes(kind)) return { ...params, kind };
  throw failure('E_UNKNOWN_NAME', `${internal.inspect(kind)} is not an effect; they are ${EFFECTS.join(', ')}`);
}

/** @implements {AudioBus} */
class Bus {
  parent = 'master';
  muted = false;
  solo = false;
  dry = false;
  /** @type {EffectKind} */ effect = 'none';
  /** @type {EffectParams} */ effectParams = {};
  /** @type {Record<string, number>} */ sends = {};
  /** @type {HoldOn | undefined} */ holdOn;

  /** @param {string} name @param {number} index */
  constructor(name, index) {
    this.name = name;
    this.index = index;
  }

  /** @returns {number} */
  get volume() {
    return internal.busVolume(this.index);
  }

  /** Itself, and then its ancestors. @returns {Bus[]} */
  get line() {
    return [this, ...(buses.get(this.parent)?.line ?? [])];
  }

  /** @returns {HoldOn | undefined} */
  get holdsOn() {
    return this.holdOn ?? buses.get(this.parent)?.holdsOn;
  }

  get family() {
    return [...buses.values()].filter((bus) => bus.line.includes(this));
  }

  /** @param {boolean} isOpen @param {Pick<Bus, 'parent' | 'sends' | 'dry'>} wiring */
  route(isOpen, { parent, sends, dry } = this) {
    const group = (this.name === 'music' ? Group.MUSIC : Group.EFFECTS) + (dry ? Group.DRY_EFFECTS - Group.EFFECTS : 0);
    const routes = [[parent, 1], ...Object.entries(sends)].map(([name, gain]) => [
      buses.get(String(name))?.index ?? group,
      isOpen ? gain : 0,
    ]);
    internal.setRoutes(this.index, routes);
  }
}

/** The buses that are neither muted nor shut out by a solo. A solo keeps all that it feeds, so it keeps its reverb. */
function openBuses() {
  const all = [...buses.values()];
  const soloed = all.filter((bus) => bus.line.some((one) => one.solo));
  const heard = new Set(soloed.length > 0 ? soloed : all);
  for (const bus of heard) {
    for (const name of [bus.parent, ...Object.keys(bus.sends)]) heard.add(buses.get(name) ?? bus);
  }
  return new Set([...heard].filter((bus) => !bus.line.some((one) => one.muted)));
}

function reroute() {
  const open = openBuses();
  for (const bus of buses.values()) bus.route(open.has(bus));
}

/** Makes it if it is new. @param {unknown} name */
export function busNamed(name) {
  const known = buses.get(/** @type {string} */ (name));
  if (known) return known;
  if (typeof name !== 'string' || name === '' || name === 'master') {
    throw failure('E_BAD_ARGUMENT', `${internal.inspect(name)} cannot be the name of a bus`);
  }
  if (buses.size === MAX_BUSES) throw failure('E_LIMIT', `there are ${MAX_BUSES} buses already`);
  const taken = new Set([...buses.values()].map((bus) => bus.index));
  let index = FIRST_INDEX;
  while (taken.has(index)) index++;
  const bus = new Bus(name, index);
  buses.set(name, bus);
  internal.fadeBus(index, 1);
  reroute();
  return bus;
}

internal.busNamed = (/** @type {unknown} */ name) => (name === 'master' ? { index: Group.EFFECTS } : busNamed(name));

/** @param {Bus} bus @param {BusOptions} options */
function rewire(bus, options) {
  const { parent = bus.parent, dry = bus.dry } = options;
  const sends = Object.entries(options.sends ?? bus.sends).map(([name, gain]) => [
    busNamed(name).name,
    internal.volumeOf(gain),
  ]);
  const wiring = {
    parent: parent === null || parent === 'master' ? 'master' : busNamed(parent).name,
    sends: Object.fromEntries(sends),
    dry: Boolean(dry),
  };
  // This is what refuses a cycle, before anything has changed.
  bus.route(true, wiring);
  Object.assign(bus, wiring);
}

/** @param {typeof masterBus} bus @param {BusOptions} options */
function setEffect(bus, { effect = bus.effect, effectParams: given }) {
  const effectParams = given ?? (effect === bus.effect ? bus.effectParams : {});
  internal.setBusEffect(bus.index, effectOf(effect, effectParams));
  Object.assign(bus, { effect: effect ?? 'none', effectParams: { ...effectParams } });
}

/** @param {BusOptions} options */
function updateMaster(options) {
  warnOfUnknown(options, 'volume muted effect effectParams', 'the master bus');
  setEffect(masterBus, options);
  if (options.volume !== undefined) setLevels({ master: internal.volumeOf(options.volume) });
  if (options.muted !== undefined) setLevels({ muted: Boolean(options.muted) });
  return null;
}

/** @param {string} name @param {BusOptions} options */
function update(name, options) {
  if (name === 'master') return updateMaster(options);
  warnOfUnknown(options, 'volume muted solo parent sends dry holdOn effect effectParams', 'a bus');
  const bus = busNamed(name);
  const { volume, muted = bus.muted, solo = bus.solo, holdOn = bus.holdOn } = options;
  setEffect(bus, options);
  bus.holdOn = internal.checkHold(holdOn);
  if (volume !== undefined) internal.fadeBus(bus.index, internal.volumeOf(volume));
  if (['muted', 'solo', 'parent', 'sends', 'dry'].some((key) => key in options)) {
    rewire(bus, options);
    Object.assign(bus, { muted: Boolean(muted), solo: Boolean(solo) });
    reroute();
  }
  return bus;
}

/** A getter and a setter in one. @param {'muted' | 'solo'} key @returns {any} */
const flag = (key) => (/** @type {string} */ name, /** @type {boolean=} */ isOn) => {
  if (isOn === undefined) return buses.get(name)?.[key] ?? (name === 'master' && key === 'muted' && levels.muted);
  update(name, { [key]: isOn });
  return $.audio;
};

extend($.audio, {
  bus: (name, options) => update(name, options ?? {}),
  buses: () => [...buses.values()].map((bus) => ({ ...bus, volume: bus.volume, gain: $.audio.gain(bus.name) })),
  gain(name) {
    const bus = buses.get(name);
    if (!bus) return 1;
    return openBuses().has(bus) ? bus.line.reduce((gain, one) => gain * one.volume, 1) : 0;
  },
  /** @param {any} [name] @param {Volume} [volume] @returns {any} */
  volume(name, volume) {
    if (typeof name !== 'string') return $.audio.masterVolume(name);
    if (name === 'master') return $.audio.masterVolume(/** @type {Volume} */ (volume));
    if (volume === undefined) return buses.get(name)?.volume ?? 1;
    return $.audio.fadeBus(name, volume, 0);
  },
  mute: flag('muted'),
  solo: flag('solo'),
  fadeBus(name, volume, ms) {
    if (name === 'master') setLevels({ master: internal.volumeOf(volume) }, ms);
    else internal.fadeBus(busNamed(name).index, internal.volumeOf(volume), ms);
    return $.audio;
  },
  stopBus(name, ms) {
    if (name === 'master') $.sound.stopAll(ms);
    const family = buses.get(name)?.family.map((bus) => bus.index);
    internal.stopBuses(family ?? [], ms);
    return $.audio;
  },
  /** @param {string} name @param {EffectKind | null} [effect] @param {EffectParams} [effectParams] @returns {any} */
  effect(name, effect, effectParams = {}) {
    if (effect === undefined) return (name === 'master' ? masterBus : buses.get(name))?.effect ?? 'none';
    update(name, { effect, effectParams });
    return $.audio;
  },
  effects: () => [...EFFECTS],
  remove(name) {
    const bus = buses.get(name);
    if (!bus) return false;
    internal.stopBuses([bus.index], 0);
    internal.setBusEffect(bus.index, effectOf(null));
    buses.delete(name);
    for (const other of buses.values()) {
      if (other.parent === name) other.parent = bus.parent;
      delete other.sends[name];
    }
    reroute();
    return true;
  },
});

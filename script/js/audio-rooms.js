// The reverb of the whole mix: set by hand, or worked out from the zone that the listener is in.

import { Source } from './anim-source.js';
import { extend, failure, finite, internal, warnOfUnknown } from './internal.js';
import { own } from './scope.js';

const PX_PER_M = 32;
const MAX_ZONES = 1024;
/** The share of sound that a furnished room of each kind absorbs, and how much sooner its highs die. */
const MATERIALS = {
  concrete: [0.1, 0.35],
  stone: [0.08, 0.45],
  tile: [0.07, 0.15],
  metal: [0.06, 0.1],
  glass: [0.09, 0.2],
  wood: [0.18, 0.55],
  carpet: [0.4, 0.8],
  curtain: [0.55, 0.9],
};
const OUTDOORS = { wet: 0, room: 0.3, damp: 0.5, width: 1 };

/** @type {Map<string, SoundZone & { sounds: RoomSound, disown: () => void }>} */
const zones = new Map();
/** In the order of the native list. @type {string[]} */
const names = [];
/** @type {RoomSound | null} */
let byHand = null;

/** @param {number} value */
const share = (value) => Math.max(0, Math.min(1, value));

/** @param {RoomSound} sound */
const reverb = ({ wet, ...rest }) => ({ kind: 'reverb', send: wet, ...rest });

/** Hands over `changed`, in place of `count` zones from `start` on. @param {string[]} changed */
function publish(start = 0, count = MAX_ZONES, changed = names) {
  const heard = byHand ? [] : changed.flatMap((name) => zones.get(name) ?? []);
  internal.spliceZones(
    start,
    count,
    heard.map((zone) => [zone.rect, reverb(zone.sounds)]),
  );
  internal.setOutdoors(byHand || zones.size > 0 ? reverb(byHand ?? OUTDOORS) : { kind: 'none' });
}

/** Checks a zone, and works out its tail by Sabine's formula. @param {string} name @param {Source} source */
export function readZone(name, source) {
  const rect = [0, 1, 2, 3].map((index) =>
    source
      .at('rect')
      .at(index)
      .number(undefined, index < 2 ? -1e9 : 0, 1e9),
  );
  const height = source.at('height').number(3, 0.1, 1000);
  const material = source.at('material').choice(/** @type {RoomMaterial[]} */ (Object.keys(MATERIALS)), 'concrete');
  const [[absorbed, damp], w, h] = [MATERIALS[material], rect[2] / PX_PER_M, rect[3] / PX_PER_M];
  const tailSeconds = (0.161 * w * h * height) / (2 * (w * h + (w + h) * height) * absorbed) || 0;
  const room = share(Math.log2(tailSeconds / 0.25) / 5);
  const wet = source.at('wet').number(0.1 + 0.35 * room, 0, 1);
  return { name, rect, height, material, wet, sounds: { wet, room, damp, width: 1 } };
}

/** @param {ReturnType<typeof readZone>[]} added @param {Scoped} [options] */
export function addZones(added, options) {
  if (zones.size + new Set(added.map((zone) => zone.name).filter((name) => !zones.has(name))).size > MAX_ZONES) {
    throw failure('E_LIMIT', `there can be ${MAX_ZONES} sound zones at most`);
  }
  for (const zone of added) {
    const disown = own(() => $.audio.removeZone(zone.name), options, 'lasting');
    zones.get(zone.name)?.disown();
    if (!zones.has(zone.name)) names.push(zone.name);
    zones.set(zone.name, { ...zone, disown });
    publish(names.lastIndexOf(zone.name), 1, [zone.name]);
  }
}

extend($.audio, {
  /** @param {string} [name] @param {SoundZoneOptions} [options] @returns {any} */
  zone(name, options) {
    if (name === undefined) return [...zones.values()].map(({ sounds, disown, ...zone }) => zone);
    const source = new Source(options, `zone '${name}'`).record('name rect height material wet smooth scope');
    addZones([readZone(name, source)], options);
    return $.audio;
  },
  removeZone(name) {
    zones.get(name)?.disown();
    if (!zones.delete(name)) return false;
    const index = names.indexOf(name);
    names.splice(index, 1);
    publish(index, 1, []);
    return true;
  },
  /** @param {Partial<RoomSound> | null} [sound] @returns {any} */
  room(sound) {
    const zone = zones.get(names[internal.listenerZone()]);
    if (sound === undefined) return { ...(byHand ?? zone?.sounds ?? OUTDOORS), zone: zone?.name ?? null };
    warnOfUnknown(sound, 'wet room damp width zone', 'room');
    const old = byHand ?? { ...OUTDOORS, room: 0.5 };
    const read = (/** @type {keyof RoomSound} */ key) => share(finite(sound?.[key] ?? old[key], key));
    byHand = sound && { wet: read('wet'), room: read('room'), damp: read('damp'), width: read('width') };
    publish();
    return $.audio;
  },
});

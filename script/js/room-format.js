// Reads a room's description: its own fields, and what the objects of its map add to them.

import { Source } from './anim-source.js';
import { instanceOf } from './prefab-objects.js';

const MAX_ITEMS = 1000000;

/**
 * @typedef {object} Instance
 * @property {string} nid
 * @property {Source} source its description, without `nid` and `remember`
 * @property {boolean | string[]} remembers
 *
 * @typedef {object} Layout
 * @property {Instance[]} instances
 * @property {Record<string, Marker>} markers
 * @property {Record<string, RoomExit>} exits
 * @property {Rect | null} bounds
 */

/** @param {Source} source @returns {Rect} */
const rectOf = (source) => ({
  x: source.record().at('x').number(0),
  y: source.at('y').number(0),
  w: source.at('w').number(undefined, 0),
  h: source.at('h').number(undefined, 0),
});

/** @param {Source} source @returns {Marker} */
const markerOf = (source) => ({ ...source.record().value, x: source.at('x').number(), y: source.at('y').number() });

/** @param {Source} source @returns {RoomExit} */
function exitOf(source) {
  const { value } = source.record();
  const marker = source.at(value.marker === undefined ? 'to_marker' : 'marker').maybeText() ?? null;
  return {
    ...value,
    ...(value.w !== undefined && rectOf(source)),
    to: source.at('to').text(),
    marker,
    to_marker: marker,
  };
}

/** @template T @param {Source} source @param {(source: Source) => T} read @returns {Record<string, T>} */
function byName(source, read) {
  const names = source.isGiven ? Object.keys(source.record().value) : [];
  return Object.setPrototypeOf(Object.fromEntries(names.map((name) => [name, read(source.at(name))])), null);
}

/** @param {string} room @param {Source} source @param {string | number} fallback @returns {Instance} */
function instanceIn(room, source, fallback) {
  const { nid, remember = true, ...rest } = source.record().value;
  return { nid: `${room}/${nid ?? rest.id ?? fallback}`, source: source.holding(rest), remembers: remember };
}

/** @param {string} id @param {RoomData | string} description */
export function sourceOf(id, description) {
  const subject = `room '${id}'`;
  const source =
    typeof description === 'string' ? new Source({ tilemap: description }, subject) : new Source(description, subject);
  const isFile = typeof description === 'string' && description.endsWith('.room.json');
  const room = isFile ? Source.read('room', description, subject) : source;
  room.record('version tilemap level bounds instances markers exits chunks camera properties enter leave');
  for (const hook of ['enter', 'leave']) room.at(hook).maybeFunction();
  layoutOf(id, room, []);
  return room;
}

/** The path of a room's map, if it is in a file. @param {Source} room */
export const mapPathOf = (room) => (typeof room.value.tilemap === 'string' ? room.at('tilemap').assetPath() : null);

/**
 * An object of the class `exit` is an exit, one whose class is a prefab an instance, and any other with a name a
 * marker.
 * @param {string} id
 * @param {Source} room
 * @param {MapObject[]} objects
 * @returns {Layout}
 */
export function layoutOf(id, room, objects) {
  const [markers, exits] = [byName(room.at('markers'), markerOf), byName(room.at('exits'), exitOf)];
  const instances = room
    .at('instances')
    .items(MAX_ITEMS)
    .map((source, index) => instanceIn(id, source, index));
  const file = mapPathOf(room) ?? '';
  for (const object of objects) {
    const [{ name, x, y, w, h, cx, cy, properties }, subject] = [object, `room '${id}', object ${object.id}`];
    const instance = instanceOf(object, file);
    if (object.class?.toLowerCase() === 'exit') {
      exits[name || properties.name || object.id] ??= exitOf(new Source({ ...properties, x, y, w, h }, subject));
    } else if (instance) {
      instances.push(instanceIn(id, new Source({ ...instance, nid: `object-${object.id}` }, subject), 0));
    } else if (name || properties.name) markers[name || properties.name] ??= { ...properties, x: cx, y: cy };
  }
  const nids = new Set();
  for (const { nid, source } of instances) {
    if (nids.size === nids.add(nid).size)
      throw source.fault(`has the stable id '${nid}', which another instance has too`);
  }
  return { instances, markers, exits, bounds: room.at('bounds').isGiven ? rectOf(room.at('bounds')) : null };
}

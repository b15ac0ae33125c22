// `$.room`: one room at a time. The next is built beside the current one, which ends only once that has worked.

import { extend, failure, internal } from './internal.js';
import { checkPrefab, partOf } from './prefab.js';
import { plain } from './prefab-data.js';
import { instanceOf } from './prefab-objects.js';
import { Contents } from './room-contents.js';
import { layoutOf, mapPathOf, sourceOf } from './room-format.js';
import { GAME, OwningScope } from './scope.js';

/** @import { Source } from './anim-source.js' */
/** @import { Layout } from './room-format.js' */
/**
 * @typedef {{ id: string, scope: Scope, map: Wrapper, traveller: Wrapper, layout: Layout, contents: Contents }} Visit
 */

const MAX_REACH_CHUNKS = 64;

/** @type {Map<string, Source>} */
const rooms = new Map();
/** Of the rooms that have been left. @type {Record<string, RoomChanges>} */
let history = Object.create(null);
/** @type {Visit | undefined} */
let visit;
let generation = 0;
/** While a room is being built or left, the game's code runs and may ask for another. */
let isSwitching = false;

/** @param {Visit} of @returns {RoomChanges} */
const changesOf = ({ contents, map }) => ({ ...contents.changes(), tiles: map.exists() ? map.changes() : [] });

/**
 * The room makes its instances itself. The map only has to learn which of its tile objects not to draw.
 * @param {MapObject} object
 */
const claim = (object) => (object.tile && instanceOf({ ...object, properties: {} }, '') ? $('<area>').remove() : null);

/** @param {Source} room */
function mapOf(room) {
  const [path, { tilemap, level }] = [mapPathOf(room), room.value];
  if (path) return $.tilemap.load(path, { level, prefabs: /** @type {any} */ (claim) });
  if (!tilemap) return $(null);
  const map = $.tilemap.create({ ...tilemap, src: tilemap.src && room.at('tilemap').at('src').assetPath() });
  return map.at(tilemap.x ?? map.w / 2, tilemap.y ?? map.h / 2);
}

/** @param {Visit} next @param {Source} room @param {Point | undefined} arrival */
function follow({ contents, traveller }, room, arrival) {
  const size = room.at('chunks').at('size').number(512, 1);
  const reach = room
    .at('chunks')
    .at('reach')
    .number(2 * size, 0, MAX_REACH_CHUNKS * size);
  const focus = () => (traveller.exists() ? traveller.pos() : $.camera.pos());
  const first = (traveller.exists() && arrival) || focus();
  contents.focus(first.x, first.y, reach);
  $.time.onTick(() => {
    const { x, y } = focus();
    contents.focus(x, y, reach);
  });
}

/** An exit that the traveller arrives in waits until it has been left. @param {Visit} next */
function openExits({ layout, traveller }) {
  for (const [name, { x = 0, y = 0, w, h }] of Object.entries(layout.exits)) {
    if (w === undefined || h === undefined || !traveller.exists()) continue;
    const zone = $('<trigger>', {
      class: 'room-exit',
      name,
      x: x + w / 2,
      y: y + h / 2,
      w,
      h,
      alpha: 0,
      detect: traveller,
    });
    let isArmed = !zone.overlaps(traveller);
    zone.on('leave', () => (isArmed = true)).on('enter', () => isArmed && take(name));
  }
}

/** Brings a room in line with the objects of its reloaded map. @param {Visit} of @param {Source} room */
function refresh(of, room) {
  const layout = layoutIn(of.id, room, of.map);
  of.contents.replace(layout.instances);
  of.layout = layout;
  of.scope.nodes().filter('.room-exit').remove();
  openExits(of);
}

/** @param {string} id @param {Source} room @param {Wrapper} map */
function layoutIn(id, room, map) {
  const layout = layoutOf(id, room, map.objects());
  if (map.exists()) layout.bounds ??= { x: map.x - map.w / 2, y: map.y - map.h / 2, w: map.w, h: map.h };
  return layout;
}

/** @template T @param {() => T} step */
function switching(step) {
  isSwitching = true;
  try {
    return step();
  } finally {
    isSwitching = false;
  }
}

/** @param {string} name */
function take(name) {
  const exit = $.room.exit(name);
  if (!exit.ok || !visit) return false;
  const [from, { traveller }, locked] = [visit, visit, { is: false }];
  $.emit('room:exit', { ...exit, id: from.id, name, cancel: () => (locked.is = true) });
  return !locked.is && visit === from && enter(exit.to, { marker: exit.marker ?? undefined, traveller }).ok;
}

/**
 * Makes the room's nodes in the ambient scope.
 * @param {string} id
 * @param {Scope} scope
 * @param {EnterOptions} options
 * @param {RoomChanges | undefined} changes
 */
function stage(id, scope, { marker, traveller }, changes) {
  const room = rooms.get(id);
  if (!room) throw failure('E_UNKNOWN_NAME', `there is no room named ${internal.inspect(id)}`);
  const map = mapOf(room);
  const layout = layoutIn(id, room, map);
  if (marker !== undefined && !layout.markers[marker])
    throw failure('E_UNKNOWN_NAME', `the room '${id}' has no marker named ${internal.inspect(marker)}`);
  if (changes?.tiles.length && !(map.exists() && map.setTiles(changes.tiles).ok)) {
    internal.warn('E_BAD_ARGUMENT', `the edits of the room '${id}' no longer fit its map, and are left out`);
  }
  const contents = new Contents(
    layout.instances,
    changes,
    room.value.chunks ? room.at('chunks').at('size').number(512, 1) : Infinity,
  );
  const next = {
    id,
    scope,
    map,
    layout,
    contents,
    traveller: traveller === undefined ? (visit?.traveller ?? $(null)) : $(traveller).first(),
  };
  const arrival = marker === undefined ? undefined : layout.markers[marker];
  if (room.value.chunks) follow(next, room, arrival);
  map.on('reload', () => scope.run(() => refresh(next, room)));
  return { next, room, arrival };
}

/** @param {string} id @param {EnterOptions} options @param {RoomsState} [restored] @returns {EnterResult} */
function enter(id, options = {}, restored = undefined) {
  const changes = restored ? restored.rooms[id] : visit?.id === id ? changesOf(visit) : history[id];
  const scope = new OwningScope(internal.openScope($.scene.scope ?? GAME));
  const ids = (visit?.scope.nodes() ?? $(null)).map((_, node) => /** @type {const} */ ([node, node.attr('id')]));
  let staged;
  try {
    if (isSwitching) throw failure('E_BAD_ARGUMENT', `the room '${id}' cannot be entered while one is built or left`);
    staged = switching(() => scope.run(() => stage(id, scope, options, changes)));
  } catch (error) {
    scope.close();
    for (const [node, id] of ids) if (id !== null) node.attr('id', id);
    internal.run(() => {
      throw error;
    });
    return { ok: false, id, generation, error };
  }

  const { next, room, arrival } = staged;
  leave();
  if (restored) history = Object.assign(Object.create(null), restored.rooms);
  [visit, generation] = [next, generation + 1];
  // A scope ends what it owns before its nodes, so they are all still there for this.
  scope.own(() => {
    [history[id], visit] = [changesOf(next), undefined];
    next.contents.close();
  });
  if (arrival && next.traveller.exists()) next.traveller.at(arrival.x, arrival.y);
  scope.run(() => {
    openExits(next);
    const { camera, enter } = room.value;
    if (camera && next.layout.bounds) $.camera.zone({ ...next.layout.bounds, ms: 0, ...camera });
    if (enter) internal.run(enter, $.room);
  });
  // Its `enter` may have sent the traveller on.
  if (visit === next) $.emit('room:enter', { id, marker: options.marker ?? null });
  return { ok: true, id, generation };
}

function leave() {
  if (!visit || isSwitching) return false;
  const { id, scope } = visit;
  const hook = rooms.get(id)?.value.leave;
  switching(() => {
    if (hook) scope.run(() => internal.run(hook, $.room));
    $.emit('room:leave', { id });
    scope.close();
  });
  return true;
}

/** @param {string} id @returns {Layout} */
function survey(id) {
  const room = /** @type {Source} */ (rooms.get(id));
  const path = mapPathOf(room);
  return layoutOf(id, room, path ? $.tilemap.read(path, { level: room.value.level }).objects : []);
}

/** @type {Rooms['check']} */
function check(start = visit?.id ?? [...rooms.keys()][0]) {
  const layouts = new Map([...rooms.keys()].map((id) => [id, survey(id)]));
  /** @type {RoomProblem[]} */
  const problems = [];
  /** The rooms that each leads to, and those that lead to it. */
  const [ahead, behind] = [0, 1].map(() => new Map([...rooms.keys()].map((id) => [id, /** @type {string[]} */ ([])])));
  for (const [room, { exits }] of layouts) {
    for (const [exit, { to, marker }] of Object.entries(exits)) {
      const other = layouts.get(to);
      if (!other || (marker && !other.markers[marker]))
        problems.push({ room, exit, problem: other ? 'no-marker' : 'no-room' });
      else {
        ahead.get(room)?.push(to);
        behind.get(to)?.push(room);
      }
    }
  }
  const [reached, returning] = [ahead, behind].map((links) => {
    const found = new Set([start]);
    for (const id of found) for (const other of links.get(id) ?? []) found.add(other);
    return found;
  });
  for (const room of rooms.keys()) if (!reached.has(room)) problems.push({ room, exit: null, problem: 'unreachable' });
  return { ok: problems.length === 0, problems, oneWay: [...reached].filter((id) => !returning.has(id)) };
}

/** @param {string} path */
function checkFile(path) {
  $.room.define(path, path);
  for (const { source } of survey(path).instances) checkPrefab(() => partOf(source));
  const room = /** @type {Source} */ (rooms.get(path));
  if (!mapPathOf(room)) mapOf(room).remove();
}
internal.checkers = { ...internal.checkers, room: checkFile };

extend($, {
  room: {
    define(id, description) {
      if (typeof id !== 'string') throw failure('E_BAD_ARGUMENT', `define: the id is ${internal.inspect(id)}`);
      rooms.set(id, sourceOf(id, description));
      return $.room;
    },
    has: (id) => rooms.has(id),
    get: (id) => rooms.get(id)?.value ?? null,
    list: () => [...rooms.keys()],
    remove(id) {
      if (visit?.id === id) leave();
      delete history[id];
      return rooms.delete(id);
    },
    enter: (id, options) => enter(id, options),
    leave,
    take,
    check,
    current: () => visit?.id ?? null,
    generation: () => generation,
    map: () => visit?.map ?? $(null),
    bounds: () => (visit?.layout.bounds ? { ...visit.layout.bounds } : null),
    get scope() {
      return visit?.scope ?? null;
    },
    node(nid) {
      const whole = `${visit?.id}/${nid}`;
      const search = () => visit?.scope.nodes().filter((_, node) => node.attr('nid') === whole);
      return visit?.contents.nodeOf(whole) ?? search() ?? $(null);
    },
    marker: (name) => /** @type {any} */ ({ ...visit?.layout.markers[name], ok: Boolean(visit?.layout.markers[name]) }),
    exit: (name) => /** @type {any} */ ({ ...visit?.layout.exits[name], ok: Boolean(visit?.layout.exits[name]) }),
    stats: () => ({
      rooms: rooms.size,
      current: visit?.id ?? null,
      generation,
      closed: !visit,
      markers: Object.keys(visit?.layout.markers ?? {}).length,
      exits: Object.keys(visit?.layout.exits ?? {}).length,
      instances: visit?.layout.instances.length ?? 0,
      live: visit?.contents.nLive ?? 0,
    }),

    state: () =>
      plain({
        version: 1,
        current: visit?.id ?? null,
        rooms: { ...history, ...(visit && { [visit.id]: changesOf(visit) }) },
      }),
    restore(state, options) {
      const isWhole = (/** @type {RoomChanges} */ it) =>
        Array.isArray(it?.removed) && Array.isArray(it.tiles) && it.nodes;
      if (state?.version !== 1 || !state.rooms || !Object.values(state.rooms).every(isWhole)) {
        throw failure('E_BAD_ARGUMENT', 'restore: expected what $.room.state() gives, of version 1');
      }
      if (state.current !== null) return enter(state.current, options, plain(state));
      leave();
      history = Object.assign(Object.create(null), plain(state.rooms));
      return { ok: true, id: null, generation };
    },
    forget(id) {
      for (const name of id === undefined ? Object.keys(history) : [id]) delete history[name];
      return $.room;
    },
  },
});

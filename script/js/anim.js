// `$.clip` and `$.anim`: the three registries of clips, and the calls that address the main player.

import { checkVersion, Draft, Shelf } from './anim-format.js';
import { player } from './anim-player.js';
import { actions, records } from './anim-runs.js';
import { Source } from './anim-source.js';
import { bindings } from './anim-tracks.js';
import { callable, failure, internal } from './internal.js';

const MAX_CLIPS_IN_FILE = 10_000;

/** By shelf, then by name. @type {Map<string, Draft>[]} */
const shelves = [new Map(), new Map(), new Map()];

/** @param {number} shelf @param {unknown} name @param {Source} source */
function read(shelf, name, source) {
  if (typeof name !== 'string' || name === '') throw source.fault(`needs a name, not ${internal.inspect(name)}`);
  return new Draft(shelf, name, Object.assign(source, { subject: `clip '${name}'` }));
}

/** @param {Draft} draft */
function add(draft) {
  records.set(internal.defineClip(draft.shelf, draft.native), draft);
  draft.native = undefined;
  shelves[draft.shelf].set(draft.name, draft);
}

/** @param {number} shelf */
function registry(shelf) {
  const clips = shelves[shelf];
  const remove = (/** @type {string} */ name) => {
    if (clips.has(name)) internal.removeClip(shelf, name);
    return clips.delete(name);
  };
  return {
    define(/** @type {string} */ name, /** @type {object} */ spec) {
      add(read(shelf, name, new Source(spec, 'a clip')));
      return $;
    },
    get: (/** @type {string} */ name) => clips.get(name)?.definition ?? null,
    has: (/** @type {string} */ name) => clips.has(name),
    list: () => [...clips.keys()],
    remove,
    clear() {
      for (const name of [...clips.keys()]) remove(name);
      return $;
    },
  };
}

/** @param {unknown} given a path, JSON text, or what either would give */
function sourceOf(given) {
  if (typeof given !== 'string') return new Source(given, 'clips');
  if (!/^\s*[[{]/.test(given)) return Source.read('clips', given);
  try {
    return new Source(JSON.parse(given), 'clips');
  } catch (error) {
    throw failure('E_BAD_ARGUMENT', `load: this text is not JSON: ${/** @type {Error} */ (error).message}`);
  }
}

/** @type {Anim['load']} */
function load(given) {
  const isPath = typeof given === 'string' && !/^\s*[[{]/.test(given);
  return isPath ? internal.watched('clips', given, addAll) : addAll(given);
}

/** @param {unknown} given */
function addAll(given) {
  let source = sourceOf(given);
  const isCollection = source.value?.clips !== undefined;
  if (isCollection) {
    checkVersion(source.record('version clips'));
    source = source.at('clips');
  }
  const isList = Array.isArray(source.value);
  const drafts =
    isCollection && !isList
      ? Object.keys(source.record().value).map((name) => read(Shelf.PLAYER, name, source.at(name)))
      : (isList ? source.items(MAX_CLIPS_IN_FILE) : [source]).map((one) =>
          read(Shelf.PLAYER, one.record().value.name, one),
        );
  // Only now, so that a mistake in one clip leaves them all as they were.
  drafts.forEach(add);
  return $;
}

const ON_MAIN = `target play blend weight stop interrupt seek skip restore pause resume paused reset speed loop clock
  playing time total duration value values window windows finished marker on`;

internal.checkers.clips = addAll;
/** @param {string} name @param {string} shownName what its events call it */
internal.renameClip = (name, shownName) => Object.assign(shelves[Shelf.FRAMES].get(name) ?? {}, { name: shownName });

const ofPlayers = registry(Shelf.PLAYER);

$.clip = registry(Shelf.FRAMES);
$.anim = {
  .../** @type {any} */ (
    Object.fromEntries(
      ON_MAIN.split(/\s+/).map((name) => [name, (/** @type {unknown[]} */ ...args) => Object(player())[name](...args)]),
    )
  ),
  ...registry(Shelf.NODE),
  clip: ofPlayers.define,
  clipGet: ofPlayers.get,
  clips: ofPlayers.list,
  removeClip: ofPlayers.remove,
  clearClips: ofPlayers.clear,
  load,
  player,
  markers(name) {
    const markers = shelves.findLast((shelf) => shelf.has(name))?.get(name)?.markers ?? [];
    return markers.filter(({ about }) => about.name || about.window).map(({ about }) => ({ ...about }));
  },
  bind(name, binding) {
    const source = new Source(binding, `binding '${name}'`).record('kind resolve apply');
    source.at('resolve').maybeFunction();
    callable(binding.apply);
    bindings.set(String(name), binding);
    return $;
  },
  action(name, action) {
    callable(action);
    actions.set(String(name), (data, context) => action(data, context));
    return $;
  },
};

// Each type of track. What the native sampler cannot write, an applier here does.

import { addLine, amount, flag, frameNumber, free, keysOf, MAX_KEYS, TIME_PER_MS } from './anim-keys.js';
import { JUMPS } from './anim-source.js';
import { channelsOf } from './curve.js';
import { failure, internal } from './internal.js';

/** @import { Source } from './anim-source.js' */
/** @import { Draft, Applier } from './anim-format.js' */

const COMMON = 'type keys target id binding mode initial ease';

/** @type {Map<string, AnimBinding>} */
export const bindings = new Map();

/** @typedef {(draft: Draft, track: Source) => void} Reader */

/** @param {string} name @returns {Reader} */
const property = (name) => (draft, track) => addLine(draft, track, { binding: { Property: name }, read: amount });

/** @param {string} binding @returns {Reader} */
const switched = (binding) => (draft, track) => addLine(draft, track, { binding, read: flag, isDiscrete: true });

/** `{x, y}`, `[x, y]`, or a number for one axis or for `plain` ones. @param {string[]} names @param {number[]} plain */
const pair = (names, plain) => (/** @type {Draft} */ draft, /** @type {Source} */ track) => {
  const [axis, first] = [track.at('axis'), track.at('keys').at(0).value?.v];
  const isGiven = (/** @type {number} */ index) => (first?.[index] ?? first?.['xy'[index]]) !== undefined;
  const axes = typeof first === 'object' && [0, 1].some(isGiven) ? [0, 1].filter(isGiven) : plain;
  for (const index of axis.isGiven ? ['xy'.indexOf(axis.choice(['x', 'y']))] : axes) {
    const read = (/** @type {Source} */ value) =>
      amount(typeof value.value === 'object' ? value.at(Array.isArray(value.value) ? index : 'xy'[index]) : value);
    addLine(draft, track, { binding: { Property: names[index] }, read });
  }
};

/** @type {Reader} */
function color(draft, track) {
  for (const channel of [0, 1, 2, 3]) {
    const read = (/** @type {Source} */ value) => {
      if (!['string', 'number'].includes(typeof value.value) && !Array.isArray(value.value))
        throw value.mismatch('a colour');
      return channelsOf(value.value)[channel];
    };
    addLine(draft, track, { binding: { Color: channel }, read });
  }
}

/** @param {string} name @param {(node: Wrapper, value: any) => unknown} write @returns {Applier} */
const onNode = (name, write) => (run, node) => {
  if (!node) throw failure('E_MISSING_TARGET', `clip '${run.record.name}' needs a root to write '${name}' to`);
  return (value) => node.exists() && write(node, value);
};

/** @param {string} name @returns {Reader} */
const attribute = (name) => (draft, track) => {
  const native = internal.propertyNamed(name === 'rotation' ? 'angle' : name);
  if (native) return property(native)(draft, track);
  if (['color', 'visible', 'frame'].includes(name)) return BUILT_IN[name](draft, track);
  free(draft, track, { binding: 'Script', name, applier: onNode(name, (node, value) => node.attr(name, value)) });
};

/**
 * What hands a track's values to the binding that the game has registered. Undefined, after a warning, for a part of
 * the engine that is not there yet.
 * @param {string} name
 * @param {any} track
 * @returns {Applier}
 */
export const bound = (name, track) => (run, node) => {
  const binding = bindings.get(name);
  if (binding) {
    const raw = node?.get(0) ?? null;
    const handle = binding.resolve ? binding.resolve(raw, track) : raw;
    if (binding.resolve && (handle ?? null) === null) {
      throw failure('E_MISSING_TARGET', `clip '${run.record.name}': the binding '${name}' found no target`);
    }
    return (value) => binding.apply(handle, value, track);
  }
  if (name === 'ui') {
    const advice = `so its ${name} tracks do nothing, unless $.anim.bind('${name}', …) takes them`;
    return void internal.warn(
      'E_UNSUPPORTED',
      `clip '${run.record.name}': this version of Sente has no ${name}, ${advice}`,
    );
  }
  if (node?.attr(name) !== undefined) return onNode(name, (one, value) => one.attr(name, value))(run, node);
  throw failure('E_UNKNOWN_NAME', `clip '${run.record.name}': there is no binding '${name}'; see $.anim.bind`);
};

/** @param {string} name @returns {Reader} */
const custom = (name) => (draft, track) => {
  const isDiscrete = ['bool', 'enum', 'discrete'].includes(bindings.get(name)?.kind ?? '');
  const { id, doc, element, property: field } = track.value;
  const key = [track.value.name ?? name, id, doc, element, field].filter((part) => part !== undefined).join(':');
  free(draft, track, { binding: 'Script', name: key, isDiscrete, applier: bound(name, track.value) });
};

/** @param {Draft} draft @param {Source} track @param {Source} range @param {unknown} [binding] */
export function frames(draft, track, range, binding = 'Frame') {
  const [from, to, fps] = [range.at('from'), range.at('to'), range.at('fps')];
  const counted = {
    from: from.isGiven ? frameNumber(from) : 0,
    to: to.isGiven && to.value !== -1 ? frameNumber(to) : null,
    each: fps.isGiven ? (1000 * TIME_PER_MS) / fps.number(undefined, 0.001, 10_000) : null,
    is_once: !fps.isGiven || Boolean(range.value.once),
  };
  addLine(draft, track, { binding, read: frameNumber, isDiscrete: true, counted });
}

/** @type {Reader} */
function sprite(draft, track) {
  if (track.value.clip) return BUILT_IN.clip(draft, track);
  if (!track.at('keys').isGiven) return frames(draft, track, track);
  addLine(draft, track, { binding: 'Frame', read: frameNumber, isDiscrete: true });
}

/** Before its first key the shape is in the other state. @type {Reader} */
function shape(draft, track) {
  const keys = keysOf(draft, track.at('keys')).map(({ key, ms }) => ({ ms, opens: flag(key.at('v')) === 1 }));
  const opens = track.at('initial').isGiven ? flag(track.at('initial')) === 1 : !keys[0].opens;
  const window = draft.addWindow(
    track,
    null,
    (track.value.area === undefined ? track.at('name') : track.at('area')).maybeText(),
  );
  for (const edge of keys[0].ms > 0 ? [{ ms: 0, opens }, ...keys] : keys) {
    draft.addMarker(track, edge.ms, { window, opens: edge.opens });
  }
}

/** Keys that each fire once. @param {boolean} isMethod @returns {Reader} */
const cues = (isMethod) => (draft, track) => {
  for (const key of track.at('keys').isGiven ? track.at('keys').items(MAX_KEYS) : [track]) {
    if (key !== track) key.record('t at name v call data id kind policy irreversible');
    const ms = draft.msOf(key.at(key.value.t === undefined ? 'at' : 't'));
    const name = key.at(key.value.name === undefined && key.value.v !== undefined ? 'v' : 'name');
    const call = isMethod ? name.text() : key.value.call;
    if (call !== undefined && typeof call !== 'function') key.at(isMethod ? 'name' : 'call').text();
    const label = isMethod ? undefined : call === undefined ? name.text() : name.maybeText();
    draft.addMarker(key, ms, { name: label, call });
  }
};

/** @type {Reader} */
function audio(draft, track) {
  const startMs = track.at('at').isGiven ? draft.msOf(track.at('at')) : 0;
  const [length, stop, envelope] = [track.at('length'), track.at('stop'), track.at('envelope')];
  const stopMs = typeof stop.value === 'boolean' ? Infinity : stop.number(Infinity, startMs, 1e9);
  const loop = Boolean(track.value.loop);
  const silent = Object.fromEntries(JUMPS.map((jump) => [jump, 'skip']));
  const sound = {
    index: draft.sounds.length,
    track: track.value,
    startMs,
    endMs: Math.min(stopMs, startMs + length.ms(Infinity)),
    isKept: Boolean(track.value.keep) || stop.value === false,
    policy: draft.policyOf(track, { ...silent, loop: loop ? 'once' : 'fire' }),
    cue: {
      resource: track.at('resource').assetPath(),
      bus: track.at('bus').maybeText() ?? 'sfx',
      gain: track.at('gain').number(1, 0, 100),
      offset: track.at('offset').number(0, 0, 1e6),
      loop,
    },
  };
  draft.sounds.push(sound);
  draft.addMarker(track, startMs, { policy: sound.policy, act: (run) => run.startSound(sound, 0) });
  if (sound.endMs < Infinity) {
    draft.addMarker(track, sound.endMs, { policy: draft.policyOf(null, {}), act: (run) => run.stopSound(sound) });
  }
  if (!envelope.isGiven) return;
  /** @type {Applier} */
  const applier = (run) => (gain) => run.shapeSound(sound, gain);
  addLine(draft, track, {
    binding: 'Script',
    read: (gain) => gain.number(undefined, 0, 100),
    keys: keysOf(draft, envelope, startMs),
    applier,
  });
}

/** What `binding` can name, besides the game's own. @type {Record<string, Reader>} */
const BUILT_IN = {
  color,
  shape,
  enabled: shape,
  visible: switched('Visible'),
  emitting: switched('Emitting'),
  frame: sprite,
  flip: (draft, track) =>
    free(draft, track, { binding: 'Script', name: 'flip', applier: onNode('flip', (node, on) => node.flip(on)) }),
  clip: (draft, track) =>
    free(draft, track, {
      binding: 'Script',
      name: 'clip',
      applier: onNode('clip', (node, name) => node.playClip(name)),
    }),
};

/** @type {Reader} */
function named(draft, track) {
  const { type, attr } = track.value;
  const binding = track.at('binding').maybeText();
  if (binding && !bindings.has(binding) && Object.hasOwn(BUILT_IN, binding)) return BUILT_IN[binding](draft, track);
  if (binding && !bindings.has(binding) && internal.propertyNamed(binding)) return attribute(binding)(draft, track);
  if (binding) return custom(binding)(draft, track);
  const name = track.at(typeof attr === 'string' ? 'attr' : 'name').text();
  if (type === 'attr' || attr) return attribute(name)(draft, track);
  free(draft, track, { binding: 'Value', name });
}

/** The reader of each type, and the fields that it has besides the common ones. @type {Record<string, [Reader, string]>} */
const TYPES = {
  position: [pair(['X', 'Y'], [0]), 'axis'],
  scale: [pair(['ScaleX', 'ScaleY'], [0, 1]), 'axis'],
  rotation: [property('Angle'), ''],
  alpha: [property('Alpha'), ''],
  color: [color, ''],
  visible: [BUILT_IN.visible, ''],
  sprite: [sprite, 'fps from to once clip'],
  emitter: [BUILT_IN.emitting, ''],
  shape: [shape, 'area name policy'],
  light: [
    (draft, track) => attribute(track.at('prop').choice(['intensity', 'radius'], 'intensity'))(draft, track),
    'prop',
  ],
  value: [named, 'name attr'],
  attr: [named, 'name attr'],
  bool: [named, 'name attr area'],
  enum: [named, 'name attr'],
  ui: [
    (draft, track) => {
      for (const field of ['doc', 'element', 'property']) track.at(field).text();
      custom('ui')(draft, track);
    },
    'doc element property',
  ],
  event: [cues(false), 'at name call data kind policy irreversible'],
  method: [cues(true), 'at name data kind policy irreversible'],
  audio: [audio, 'resource at bus gain offset length loop keep stop envelope holdOn policy'],
};

/** @type {Reader} */
export function readTrack(draft, track) {
  const { type, prop, fn, anim, binding } = track.record().value;
  if (type === undefined && fn !== undefined) {
    const call = /** @type {Function} */ (track.record('fn target id').at('fn').maybeFunction());
    const keys = [0, 1].map((v) => ({ key: track.at('fn').holding({ v }), ms: v * draft.durationMs }));
    /** @type {Applier} */
    const applier = (run, node) => (u) => {
      const { definition: clip, name } = run.record;
      if (node?.exists() !== false) call(node?.get(0) ?? null, u, { clip, u, time: u * clip.duration, name });
    };
    return addLine(draft, track, { binding: 'Script', read: amount, keys, applier });
  }
  if (type === undefined && anim !== undefined) {
    const range = track.record('anim target id').at('anim');
    return frames(draft, track, anim === true ? range.holding({}) : range.record('from to fps once'));
  }
  if (type === undefined && prop !== undefined) {
    return attribute(track.record(`${COMMON} prop`).at('prop').text())(draft, track);
  }
  if (bindings.has(type) && !Object.hasOwn(TYPES, type)) return custom(type)(draft, track);
  const [read, fields] = TYPES[type === undefined && binding ? 'value' : track.at('type').choice(Object.keys(TYPES))];
  // The game's binding may want fields of its own.
  read(draft, read === named && binding ? track : track.record(`${COMMON} ${fields}`));
}

// The three clip formats, checked and turned into the one that the native sampler plays.

import { addLine, frameNumber, MAX_KEYS, TIME_PER_MS, targetOf } from './anim-keys.js';
import { JUMPS } from './anim-source.js';
import { frames, readTrack } from './anim-tracks.js';
import { internal } from './internal.js';
import { CLOCKS } from './tracks.js';

/** @import { Source } from './anim-source.js' */
/** @import { Run } from './anim-runs.js' */

/**
 * Finds a track's target before the clip plays, and gives the function that writes to it.
 * @typedef {(run: Run, node: Wrapper | null) => ((value: any) => unknown) | undefined} Applier
 * @typedef {Record<string, string>} Policy
 * @typedef {{ index: number, track: any, startMs: number, endMs: number, isKept: boolean, policy: Policy,
 *   cue: Omit<AudioStart, 'type'> }} Sound
 * @typedef {{ name?: string, window?: number, opens?: boolean, policy?: Policy, call?: string | Function,
 *   act?: (run: Run) => void }} Meaning
 */

// In the order that native code numbers them.
export const Shelf = { FRAMES: 0, NODE: 1, PLAYER: 2 };

const VERSION = 1;
const MAX_TRACKS = 4096;
const MAX_WINDOWS = 64;
const POLICIES = ['fire', 'skip', 'state', 'once'];
const IRREVERSIBLE_KINDS = ['damage', 'spawn', 'kill'];

/** A clip while it is read, and then what script keeps of it. */
export class Draft {
  /** The native tracks. @type {object[]} */
  lines = [];
  /** For each of those. @type {{ name?: string, choices?: unknown[], applier?: Applier }[]} */
  tracks = [];
  /** @type {(Meaning & { ms: number, policy: Policy, isIrreversible: boolean, about: AnimMarker })[]} */
  markers = [];
  /** @type {{ name: string | null, target: string | null, area: string | null }[]} */
  windows = [];
  /** @type {Sound[]} */
  sounds = [];
  /** @type {object[]} */
  pictures = [];
  nKeys = 0;
  durationMs = 0;
  /** @type {Function=} */ onEnd;
  /** @type {Function=} */ onFrame;

  /** @param {number} shelf @param {string} name @param {Source} source */
  constructor(shelf, name, source) {
    this.shelf = shelf;
    this.name = name;
    this.durationMs = shelf === Shelf.FRAMES ? this.#readFrames(source) : this.#readTracks(source);
    const loop = source.at('loop').looping(shelf === Shelf.FRAMES ? 'loop' : 'once');
    const speed = source.at('speed').number(1, 0, 10_000);
    const clock = source.at('clock').choice(CLOCKS, 'simulation');
    const defaults = shelf === Shelf.FRAMES ? { fps: 12, loop: true } : { loop, speed, clock, tracks: [], events: [] };
    /** @type {any} */
    this.definition = { ...defaults, ...source.value, name, duration: this.durationMs };

    const [pivot, onDeath] = [source.at('pivot'), source.at('onDeath')];
    this.markers.sort((a, b) => a.ms - b.ms);
    /** Dropped once native code has it. @type {object | undefined} */
    this.native = {
      name,
      duration: Math.round(this.durationMs * TIME_PER_MS),
      looping: loop,
      speed,
      clock,
      resets: Boolean(source.value.reset),
      is_mortal: onDeath.isGiven ? onDeath.choice(['stop', 'continue']) === 'stop' : null,
      marks_return: shelf === Shelf.PLAYER,
      is_scripted:
        Boolean(this.onEnd ?? this.onFrame) ||
        this.tracks.some((track) => track.applier) ||
        this.markers.some((marker) => marker.act ?? marker.call),
      tracks: this.lines.splice(0),
      markers: this.#nativeMarkers(),
      windows: this.windows,
      pictures: this.pictures,
      pivot: pivot.isGiven ? [0, 1].map((axis) => pivot.at(axis).number(undefined, -1e3, 1e3)) : null,
    };
  }

  /** A node clip gives its times as fractions. @param {Source} time */
  msOf(time) {
    const ms = time.number() * (this.shelf === Shelf.NODE ? this.durationMs : 1);
    return Math.min(this.durationMs, Math.max(0, ms));
  }

  /** @param {Source | null} owner @param {Policy} defaults @returns {Policy} */
  policyOf(owner, defaults) {
    const given = owner?.at('policy');
    if (given?.isGiven && typeof given.value !== 'string') given.record('seek skip restore loop');
    const entries = [...JUMPS, 'loop'].map((occasion) => {
      const [fallback, isOneWord] = [defaults[occasion] ?? 'fire', typeof given?.value === 'string'];
      const one = isOneWord && occasion !== 'loop' ? given : isOneWord ? undefined : given?.at(occasion);
      return [occasion, one?.choice(POLICIES, fallback) ?? fallback];
    });
    return Object.fromEntries(entries);
  }

  /** @param {Source} owner @param {string | null} name @param {string} [area] */
  addWindow(owner, name, area) {
    const index = name === null ? -1 : this.windows.findIndex((window) => window.name === name);
    const window = this.windows[index] ?? { name, target: null, area: null };
    window.target ??= targetOf(owner);
    window.area ??= area ?? null;
    if (index >= 0) return index;
    if (this.windows.length === MAX_WINDOWS)
      throw owner.fault(`is past the limit of ${MAX_WINDOWS} windows`, 'E_LIMIT');
    return this.windows.push(window) - 1;
  }

  /** @param {Source} owner @param {number} ms @param {Meaning} meaning */
  addMarker(owner, ms, meaning) {
    if (this.markers.length === MAX_KEYS) throw owner.fault(`is past the limit of ${MAX_KEYS} markers`, 'E_LIMIT');
    const { data, kind = null, irreversible, windowPhase = null } = owner.value;
    const name = meaning.name ?? String(typeof meaning.call === 'string' ? meaning.call : '');
    const at = this.shelf === Shelf.NODE ? (owner.value.at ?? ms / this.durationMs) : ms;
    const window = meaning.window === undefined ? null : this.windows[meaning.window].name;
    const about = { name, id: owner.value.id ?? `${name}@${at}`, at, data, kind, window, windowPhase };
    const isIrreversible = IRREVERSIBLE_KINDS.includes(kind) || Boolean(irreversible);
    const policy = meaning.policy ?? this.policyOf(owner, {});
    this.markers.push({ ...meaning, ms: Math.min(ms, this.durationMs), policy, isIrreversible, about });
  }

  /** @param {Source} source */
  #readTracks(source) {
    source.record('name version duration loop speed clock reset onDeath tracks events');
    checkVersion(source);
    this.durationMs = source.at('duration').number(undefined, 0.001, 1e9);
    for (const track of source.at('tracks').items(MAX_TRACKS)) readTrack(this, track);
    for (const event of source.at('events').items(MAX_KEYS)) {
      event.record('at name id data kind window windowPhase target area policy irreversible');
      const [ms, label] = [this.msOf(event.at('at')), event.at('window').maybeText()];
      if (label === undefined) {
        this.addMarker(event, ms, { name: event.at('name').text() });
      } else {
        const window = this.addWindow(event, label, event.at('area').maybeText());
        const opens = event.at('windowPhase').choice(['open', 'close'], 'open') === 'open';
        this.addMarker(event, ms, { name: event.at('name').maybeText(), window, opens });
      }
    }
    return this.durationMs;
  }

  /** @param {Source} source */
  #readFrames(source) {
    const list = source.record('name frames fps durations loop pivot clock onEnd onFrame').at('frames');
    for (const frame of list.items(MAX_KEYS)) this.pictures.push(pictureOf(frame));
    if (this.pictures.length === 0) throw list.fault('must have a frame');
    [this.onEnd, this.onFrame] = [source.at('onEnd').maybeFunction(), source.at('onFrame').maybeFunction()];
    if (source.at('durations').isGiven) return this.#readDurations(source.at('durations'));
    frames(this, source.holding({}), source.holding({ to: this.pictures.length - 1 }), 'Picture');
    return (1000 * this.pictures.length) / source.at('fps').number(12, 0.001, 10_000);
  }

  /** @param {Source} list */
  #readDurations(list) {
    const durations = list.items(MAX_KEYS);
    if (durations.length !== this.pictures.length) throw list.fault('must have one time for each frame');
    let endMs = 0;
    const keys = durations.map((duration, v) => {
      const ms = endMs;
      endMs += duration.number(undefined, 0.001, 1e6);
      return { key: list.holding({ v }), ms };
    });
    addLine(this, list.holding({}), { binding: 'Picture', read: frameNumber, isDiscrete: true, keys });
    return endMs;
  }

  #nativeMarkers() {
    const isOpen = this.windows.map(() => false);
    return this.markers.map(({ ms, name, window, opens = false, policy, isIrreversible, call, act }) => {
      const edge = window === undefined ? null : { window, opens, was_open: isOpen[window] };
      if (window !== undefined) isOpen[window] = opens;
      return {
        at: Math.round(ms * TIME_PER_MS),
        name: name ?? null,
        is_silent: !(name ?? call ?? act),
        edge,
        is_irreversible: isIrreversible,
        on_loop: policy.loop,
        on_jump: JUMPS.map((jump) => policy[jump]),
      };
    });
  }
}

/** @param {Source} source */
export function checkVersion(source) {
  if ((source.value.version ?? VERSION) !== VERSION) throw source.at('version').mismatch(String(VERSION));
}

/** A frame of the node's sheet, an image, or a part of one. @param {Source} frame */
function pictureOf(frame) {
  if (typeof frame.value === 'number') return { Frame: Math.floor(frame.number(undefined, 0, 0xffffffff)) };
  if (/\.(json|ase|aseprite)#/i.test(frame.value)) return { Frame: internal.frameIds(frame.assetPath())[0] };
  if (typeof frame.value === 'string') return internal.pictureOf(frame.assetPath());
  const { Sprite: whole } = internal.pictureOf(frame.record('src x y w h').at('src').assetPath());
  if (whole.image === 0) return { Sprite: whole };
  const corner = ['x', 'y'].map((key, axis) => Math.floor(frame.at(key).number(0, 0, whole.size[axis] - 1)));
  const room = corner.map((start, axis) => whole.size[axis] - start);
  const size = ['w', 'h'].map((key, axis) => Math.floor(frame.at(key).number(room[axis], 1, room[axis])));
  return { Sprite: { ...whole, corner, size } };
}

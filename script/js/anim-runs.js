// Script's part in a playing clip: its appliers, actions, sounds and waiters. A clip that needs none has no `Run`.

import { JUMPS } from './anim-source.js';
import { bound } from './anim-tracks.js';
import { failure, internal } from './internal.js';
import { ownIn } from './scope.js';

/** @import { Draft, Sound } from './anim-format.js' */
/** @import { Sequence } from './sequence.js' */

const Cue = { MARKER: 0, WINDOW: 1, PICTURE: 2, SAMPLE: 3, JUMPED: 4, FINISHED: 5, ENDED: 6 };

/** By native id. @type {Map<number, Draft>} */
export const records = new Map();
/** @type {Map<number, Run>} */
export const runs = new Map();

/** @type {Map<string, (data: any, context: ActionContext, run: Run) => unknown>} */
export const actions = new Map([
  ['camera.shake', (data) => $.camera.shake(data?.px ?? data?.amount, data?.ms)],
  ['camera.zoom', (data) => $.camera.zoomTo(data?.zoom, data?.ms)],
  ['camera.pan', (data) => $.camera.panTo(data?.x, data?.y, data?.ms)],
  ['sound.stop', (data, _, run) => run.stopSounds((sound) => [undefined, sound.track.id].includes(data?.id))],
]);

export class Run {
  /** For each channel. @type {(((value: number) => unknown) | undefined)[]} */
  appliers = [];
  /** For each of the clip's sounds. @type {{ send?: (cue: AudioCue) => unknown, isOn: boolean, level: number }[]} */
  voices = [];
  /** With the marker that each waits for, or none for the end. @type {Map<Sequence, string | undefined>} */
  waiters = new Map();
  scopeId = internal.scope();
  hasEnded = false;
  isFinishTold = false;
  /** @type {Function=} */ onEnd;
  /** @type {(() => void)=} */ disown;

  /** @param {number} id @param {Draft} record @param {Wrapper | number | null} player @param {Wrapper | null} root */
  constructor(id, record, player, root) {
    this.id = id;
    this.record = record;
    this.player = player;
    this.root = root;
  }

  /** Finds all that the clip needs, or throws. @param {any[]} channels a track and its target, in turn */
  bind(channels) {
    const { name, tracks, markers, sounds } = this.record;
    for (let index = 0; index < channels.length; index += 2) {
      const { applier, choices } = tracks[channels[index]];
      const apply = applier?.(this, channels[index + 1]);
      this.appliers.push(apply && choices ? (value) => apply(choices[value]) : apply);
    }
    const unknown = markers.find(({ call }) => typeof call === 'string' && !actions.has(call));
    if (unknown)
      throw failure('E_UNKNOWN_NAME', `clip '${name}': there is no action '${unknown.call}'; see $.anim.action`);
    this.voices = sounds.map(({ track }) => ({ send: bound('audio', track)(this, this.root), isOn: false, level: 1 }));
  }

  get node() {
    return this.root?.exists() ? this.root.get(0) : null;
  }

  /** Calls one of the game's functions. @param {Function | undefined} hook @param {unknown[]} args */
  call(hook, ...args) {
    if (hook) internal.runIn(this.scopeId, hook, undefined, ...args);
  }

  /** @param {Sound} sound @param {number} lateMs */
  startSound(sound, lateMs) {
    this.stopSound(sound);
    const [voice, { gain, offset }] = [this.voices[sound.index], sound.cue];
    voice.isOn = true;
    this.call(voice.send, { type: 'start', ...sound.cue, gain: gain * voice.level, offset: offset + lateMs / 1000 });
  }

  /** @param {Sound} sound */
  stopSound(sound) {
    const voice = this.voices[sound.index];
    if (!voice.isOn) return;
    voice.isOn = false;
    this.call(voice.send, { type: 'stop' });
  }

  /** @param {(sound: Sound) => boolean} isChosen */
  stopSounds(isChosen) {
    for (const sound of this.record.sounds.filter(isChosen)) this.stopSound(sound);
  }

  /** @param {Sound} sound @param {number} level */
  shapeSound(sound, level) {
    const voice = this.voices[sound.index];
    if (voice.isOn && voice.level !== level) this.call(voice.send, { type: 'gain', gain: sound.cue.gain * level });
    voice.level = level;
  }

  /** @param {number} index */
  mark(index) {
    const { name, about, call, act } = this.record.markers[index];
    act?.(this);
    const context = { ...about, clip: this.record.name, node: this.node };
    this.call(typeof call === 'string' ? actions.get(call) : call, about.data, context, this);
    for (const [waiter, wanted] of [...this.waiters]) {
      if (name !== undefined && (wanted === name || wanted === about.id)) waiter.end('done', context);
    }
  }

  /** @param {string} kind */
  jumped(kind) {
    if (this.voices.length === 0) return;
    const time = internal.describePlayer(this.player).find((/** @type {any} */ it) => it.run === this.id)?.time;
    for (const sound of this.record.sounds) {
      const goesOn = sound.policy[kind] === 'state' && time >= sound.startMs && time < sound.endMs;
      if (goesOn) this.startSound(sound, time - sound.startMs);
      else if (!sound.isKept) this.stopSound(sound);
    }
  }

  /** @param {boolean} isFirst */
  finish(isFirst) {
    this.isFinishTold = true;
    if (this.hasEnded) runs.delete(this.id);
    this.stopSounds((sound) => !sound.isKept);
    const [waiters, { node, onEnd }] = [[...this.waiters], this];
    this.waiters.clear();
    for (const hook of isFirst ? [this.record.onEnd, onEnd] : []) this.call(hook, node);
    for (const [waiter, marker] of waiters) waiter.end(marker ? 'cancelled' : 'done', this.record.name);
  }

  /**
   * What waits for a clip that was cut short must not go on as if it had played.
   * @param {boolean} hasFinished and the news of that may still be on its way
   */
  end(hasFinished = false) {
    this.hasEnded = true;
    this.disown?.();
    if (hasFinished && !this.isFinishTold) return;
    runs.delete(this.id);
    this.stopSounds((sound) => !sound.isKept);
    for (const waiter of [...this.waiters.keys()]) waiter.cancel();
  }
}

/** @param {number} clipId @param {number} index @param {boolean} isOpen */
function aboutWindow(clipId, index, isOpen) {
  const { name: clip, windows } = /** @type {Draft} */ (records.get(clipId));
  const { name } = windows[index];
  return { name, window: name, open: isOpen, phase: isOpen ? 'open' : 'close', clip };
}

Object.assign(internal, {
  endRun: (/** @type {number} */ id) => runs.get(id)?.end(),
  aboutWindow,
  forgetClip: (/** @type {number} */ id) => records.delete(id),

  /** @type {(id: number, clipId: number, player: any, isFrames: boolean, root: any, ...rest: any[]) => void} */
  beginRun(id, clipId, player, isFrames, root, channels, onEnd, scopeId) {
    const run = new Run(id, /** @type {Draft} */ (records.get(clipId)), player, root);
    run.bind(channels);
    run.onEnd = onEnd;
    run.disown = ownIn(scopeId, () => internal.stopRun(player, id, 0, isFrames));
    runs.set(id, run);
  },

  /** @type {(clipId: number, index: number, node: RawNode) => object} */
  aboutMarker(clipId, index) {
    const { name, definition, markers } = /** @type {Draft} */ (records.get(clipId));
    return { ...markers[index].about, clip: definition, clipName: name };
  },

  /** @type {(clipId: number, index: number, node: RawNode) => object} */
  aboutFrame: (clipId, frame) => ({ clip: records.get(clipId)?.name, frame }),

  /** @type {(clipId: number, index: number, node: RawNode) => object} */
  aboutClipEnd: (clipId, _, node) => ({ clip: records.get(clipId)?.definition, name: records.get(clipId)?.name, node }),

  /** @type {(cue: number, id: number, clipId: number, index: number, value: number, watcher: any) => void} */
  onClipCue(cue, id, clipId, index, value, watcher) {
    const run = runs.get(id);
    if (cue === Cue.SAMPLE) return void run?.call(run.appliers[index], value);
    const { name: clip, markers } = /** @type {Draft} */ (records.get(clipId));
    if (cue === Cue.MARKER) {
      const { name, about } = markers[index];
      for (const event of name === undefined ? [] : new Set(['event', name])) watcher?.tell(event, { ...about, clip });
      run?.mark(index);
    } else if (cue === Cue.WINDOW) watcher?.tell('window', aboutWindow(clipId, index, value === 1));
    else if (cue === Cue.PICTURE) run?.call(run.record.onFrame, run.node, index);
    else if (cue === Cue.JUMPED) run?.jumped(JUMPS[index]);
    else if (cue === Cue.ENDED) run?.end(value === 1);
    else {
      if (value === 1) watcher?.tell('finished', { clip, name: clip });
      run?.finish(value === 1);
    }
  },
});

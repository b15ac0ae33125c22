// `$.audio.play`, and the handle that it gives.

import { buses, effectOf } from './audio-buses.js';
import { extend, internal } from './internal.js';
import { level } from './sound.js';
import { resolve } from './sound-banks.js';

/** Those that may still be playing. @type {Handle[]} */
let handles = [];
let pruneAtLength = 0;

/** @implements {SoundHandle} */
class Handle {
  /** What was last set, for once the sound has ended. */
  #last;

  /** @param {number} channel @param {string} path @param {string} bus @param {SoundOptions} options */
  constructor(channel, path, bus, { volume, pan, pitch }) {
    this.channel = channel;
    this.path = path;
    this.bus = bus;
    this.#last = { volume: internal.volumeOf(volume ?? 1), pan: pan ?? 0, pitch: pitch ?? 1 };
  }

  get #state() {
    return $.sound.channel(this.channel) ?? this.#last;
  }

  /** @param {number} [ms] */
  stop(ms) {
    $.sound.stop(this.channel, ms);
    return this;
  }

  /** @param {Volume} [volume] @param {number} [ms] @returns {any} */
  volume(volume, ms) {
    if (volume === undefined) return this.#state.volume;
    this.#last.volume = internal.volumeOf(volume);
    internal.fadeSound(this.channel, this.#last.volume, ms);
    return this;
  }

  /** @param {number} [pan] @returns {any} */
  pan(pan) {
    if (pan === undefined) return this.#state.pan;
    internal.panSound(this.channel, pan);
    this.#last.pan = pan;
    return this;
  }

  /** @param {number} [pitch] @returns {any} */
  pitch(pitch) {
    if (pitch === undefined) return this.#state.pitch;
    this.#last.pitch = internal.pitchSound(this.channel, pitch);
    return this;
  }

  /** @param {EffectKind | null} kind @param {EffectParams} [params] */
  effect(kind, params) {
    internal.setSoundEffect(this.channel, effectOf(kind, params));
    return this;
  }

  pause(isPaused = true) {
    internal.pauseSound(this.channel, isPaused);
    return this;
  }

  /** @param {number} seconds */
  seek(seconds) {
    $.sound.seek(this.channel, seconds);
    return this;
  }

  position() {
    return $.sound.position(this.channel);
  }

  playing() {
    return $.sound.playing(this.channel);
  }
}

function prune() {
  handles = handles.filter((handle) => handle.playing());
  pruneAtLength = 2 * handles.length + 16;
  return handles;
}

extend($.audio, {
  play(name, given) {
    const options = resolve(name, given);
    options.bus ??= 'sfx';
    const handle = new Handle($.sound.play(options.path, options), options.path, options.bus, options);
    if (handles.push(handle) > pruneAtLength) prune();
    return handle;
  },
  /** @param {string} name @param {any} x @param {any} [y] @param {SoundOptions} [options] */
  playAt: (name, x, y, options) =>
    $.audio.play(name, typeof x === 'number' ? { ...options, at: [x, y] } : { ...y, at: x }),
  handles: () => [...prune()],
  fadeHandle(handle, volume, ms) {
    handle.volume(volume, ms);
    return $.audio;
  },
  masterVolume: level('master'),
  sfxVolume: level('sfx'),
  musicVolume: level('music'),
  stopAll(ms) {
    $.sound.stopAll(ms);
    return $.audio;
  },
  clear() {
    for (const name of [...buses.keys()]) $.audio.remove(name);
    return $.audio.effect('master', null).listener(null);
  },
});

// `$.sound.stems`: layers of music that the mixer plays as one voice.

import { extend, failure, internal } from './internal.js';

const MAX_LAYERS = 16;

/** @implements {Stems} */
class LayeredMusic {
  channel = -1;
  #files;
  #options;
  /** Where each layer's gain is headed. */
  #gains;
  #scopeId;
  #offset = 0;

  /** @param {string[] | Record<string, string>} files @param {StemOptions} options */
  constructor(files, options) {
    this.#files = typeof files === 'object' ? Object.values(files ?? {}) : [];
    if (this.#files.length === 0) throw failure('E_BAD_ARGUMENT', 'stems: give a list of files, or files by name');
    if (this.#files.length > MAX_LAYERS) throw failure('E_LIMIT', `stems: there can be ${MAX_LAYERS} layers at most`);
    this.names = Object.keys(files);
    this.#options = options;
    this.#gains = this.#files.map((_, index) => (index === 0 ? 1 : 0));
    this.#scopeId = options.keep ? undefined : internal.scope(options);
    $.sound.preload(this.#files);
  }

  /** @param {number | string} layer */
  #indexOf(layer) {
    const index = typeof layer === 'number' && layer in this.names ? layer : this.names.indexOf(String(layer));
    if (index >= 0) return index;
    throw failure('E_UNKNOWN_NAME', `there is no layer ${internal.inspect(layer)}; they are ${this.names.join(', ')}`);
  }

  /** @param {StemChange} [options] */
  play(options) {
    const state = $.sound.channel(this.channel);
    if (state && !state.ending) return this.pause(false);
    const { loop = true, bus = 'music' } = this.#options;
    // They belong to the scope that made them, not to the handler that happens to start them.
    const scope = this.#scopeId !== undefined && internal.scopeState(this.#scopeId) === 'active' ? this.#scopeId : null;
    const start = { ...this.#options, loop, bus, scope, offset: this.#offset, fade: options?.fade, on: options?.on };
    this.channel = internal.playMusic(this.#files, start);
    this.#offset = 0;
    for (const [index, gain] of this.#gains.entries()) internal.fadeLayer(this.channel, index, gain, 0);
    return this;
  }

  /** @param {number | string} layer @param {Volume} [volume] @param {StemChange} [options] @returns {any} */
  layer(layer, volume, options) {
    const index = this.#indexOf(layer);
    if (volume === undefined) return $.sound.channel(this.channel)?.layers[index] ?? this.#gains[index];
    const gain = internal.volumeOf(volume);
    internal.fadeLayer(this.channel, index, gain, options?.fade, options?.on);
    this.#gains[index] = gain;
    return this;
  }

  /** @param {number | string} layer @param {Omit<StemChange, 'fade'>} [options] */
  crossfade(layer, ms = 800, options = {}) {
    const chosen = this.#indexOf(layer);
    const gains = this.#gains.map((_, index) => (index === chosen ? 1 : 0));
    for (const [index, gain] of gains.entries()) internal.fadeLayer(this.channel, index, gain, ms, options.on, true);
    this.#gains = gains;
    return this;
  }

  /** @param {number} seconds */
  seek(seconds) {
    if (!$.sound.seek(this.channel, seconds)) this.#offset = seconds;
    return this;
  }

  pause(isPaused = true) {
    internal.pauseSound(this.channel, isPaused);
    return this;
  }

  resume() {
    return this.pause(false);
  }

  /** @param {number} [ms] @param {Omit<StemChange, 'fade'>} [options] */
  stop(ms, options) {
    internal.endSound(this.channel, ms, options?.on);
    return this;
  }

  playing() {
    return $.sound.playing(this.channel);
  }

  position() {
    return $.sound.position(this.channel);
  }

  beat() {
    const { bpm } = this.#options;
    if (!bpm) throw failure('E_BAD_ARGUMENT', 'beat: these stems were given no bpm');
    return this.playing() ? (this.position() * bpm) / 60 : -1;
  }
}

extend($.sound, { stems: (files, options) => new LayeredMusic(files, { ...options }) });

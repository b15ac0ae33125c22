// `$.sound`: volumes, the one track of music, and the sounds of nodes and clips. Starting a sound is native.

import { bindings } from './anim-tracks.js';
import { levels, setLevels } from './audio-buses.js';
import { extend, failure, internal } from './internal.js';

const track = { channel: -1, pitch: 1 };

/** A getter and a setter in one. @param {'master' | 'sfx' | 'music'} key @returns {any} */
export const level = (key) =>
  /** @this {unknown} @param {Volume} [volume] */
  function (volume) {
    if (volume === undefined) return levels[key];
    setLevels({ [key]: internal.volumeOf(volume) });
    return this;
  };

extend($.sound, {
  volume: level('master'),
  sfxVolume: level('sfx'),
  musicVolume: level('music'),
  /** @param {boolean} [isMuted] @returns {any} */
  mute(isMuted) {
    if (isMuted === undefined) return levels.muted;
    setLevels({ muted: Boolean(isMuted) });
    return $.sound;
  },
  preload(files) {
    for (const file of [files].flat()) $.sound.duration(file);
    return $.sound;
  },
  busy() {
    const [active, total] = [$.sound.activeChannels(), $.sound.channels()];
    return { active, free: Math.max(0, total - active), total };
  },

  music(file, options) {
    const { loop = true, fade, on, pitch } = options ?? {};
    const [old, of] = [track.channel, $.sound.playing(track.channel) ? track.channel : undefined];
    const channel = internal.playMusic([file], { of, ...options, loop, keep: true });
    // A track that cannot be played leaves the old one on.
    if (channel < 0) return $.sound;
    Object.assign(track, { channel, pitch: internal.pitchSound(channel, pitch) });
    internal.endSound(old, fade, on);
    return $.sound;
  },
  crossfade: (file, ms = 800, options = {}) => $.sound.music(file, { ...options, fade: ms }),
  stopMusic(ms, options) {
    internal.endSound(track.channel, ms, options?.on);
    return $.sound;
  },
  pauseMusic(isPaused = true) {
    internal.pauseSound(track.channel, isPaused);
    return $.sound;
  },
  musicPlaying: () => $.sound.playing(track.channel),
  musicChannel: () => ($.sound.musicPlaying() ? track.channel : -1),
  /** @param {number} [pitch] @returns {any} */
  musicPitch(pitch) {
    if (pitch === undefined) return track.pitch;
    track.pitch = internal.pitchSound(track.channel, pitch);
    return $.sound;
  },
});

extend($.fn, {
  /** @param {string} [name] @returns {any} */
  sound(name) {
    return name === undefined ? this.attr('sound') : this.attr('sound', name);
  },
  playSound(options) {
    return this.each((_, node) => {
      const name = node.attr('sound');
      if (!name) throw failure('E_BAD_ARGUMENT', 'playSound: the node has no sound; give it one with .sound(file)');
      $.sfx.play(name, { ...options, at: node });
    });
  },
});

// Each audio track of a playing clip has a voice of its own, so its envelope shapes no other sound.
bindings.set('audio', {
  resolve: () => ({ channel: -1 }),
  /** @param {{ channel: number }} voice @param {AudioCue} cue @param {any} source */
  apply(voice, cue, { keep, stop, holdOn = 'pause' }) {
    if (cue.type === 'stop') return $.sound.stop(voice.channel);
    if (cue.type === 'gain') return internal.fadeSound(voice.channel, cue.gain, 1000 / 60);
    const { resource, bus, gain, offset, loop } = cue;
    voice.channel = $.sound.play(resource, { bus, gain, offset, loop, holdOn, keep: keep || stop === false });
  },
});

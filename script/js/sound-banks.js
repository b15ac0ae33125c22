// Banks of variants of one sound, and `$.sfx`, which plays whatever a name stands for.

import { extend, failure, finite, internal } from './internal.js';

/**
 * @typedef {object} Bank
 * @property {string[]} files
 * @property {number[]} volumes the least and the most
 * @property {number} spread of the pitch
 * @property {number} interval
 * @property {number} avoids
 * @property {SoundOptions} options
 * @property {string[]} recent the newest first
 * @property {number} playedAt
 */

/** @type {Map<string, Bank>} */
const banks = new Map();
/** What `$.audio.load` has named. @type {Map<string, SoundOptions & { path: string }>} */
export const namedSounds = new Map();

/** Xorshift, apart from `$.random`: a sound must not move the game's numbers, or its hash. */
let dice = Math.imul($.agent.seed ^ 0x5bd1e995, 0x9e3779b1) || 1;

/** @param {number} low @param {number} high */
function between(low, high) {
  dice ^= dice << 13;
  dice ^= dice >>> 17;
  dice ^= dice << 5;
  return low + ((high - low) * (dice >>> 0)) / 2 ** 32;
}

/** @param {Bank} bank @param {SoundOptions} [options] @returns {[file: string | null, channel: number]} */
function playFrom(bank, options) {
  const now = $.audio.time();
  if (now < bank.playedAt + bank.interval - 1e-9) return [null, -1];
  const fresh = bank.recent.length > 0 ? bank.files.filter((file) => !bank.recent.includes(file)) : bank.files;
  const file = fresh[Math.floor(between(0, fresh.length))];
  const volume = between(bank.volumes[0], bank.volumes[1]) * internal.volumeOf(options?.volume ?? 1);
  const pitch = between(1 - bank.spread, 1 + bank.spread) * (options?.pitch ?? 1);
  const channel = $.sound.play(file, { ...bank.options, ...options, volume, pitch });
  if (channel < 0) return [null, -1];
  bank.recent = [file, ...bank.recent].slice(0, bank.avoids);
  bank.playedAt = now;
  return [file, channel];
}

/** A name of `$.audio.load`, or else a file. @param {string} name @param {SoundOptions} [options] */
export function resolve(name, options) {
  const named = namedSounds.get(name);
  return { ...named, ...options, path: named?.path ?? name };
}

/** @param {string} name */
function bankNamed(name) {
  const bank = banks.get(name);
  if (bank) return bank;
  throw failure('E_UNKNOWN_NAME', `there is no sound bank named ${internal.inspect(name)}`);
}

extend($.sound, {
  defineBank(name, description) {
    const spec = Array.isArray(description) ? { files: description } : (description ?? {});
    const { files, volume = 1, pitch = 0, interval = 0, avoids = 1, ...options } = /** @type {BankOptions} */ (spec);
    if (!Array.isArray(files) || files.length === 0 || files.some((file) => typeof file !== 'string')) {
      throw failure('E_BAD_ARGUMENT', `defineBank: ${internal.inspect(name)} needs a list of files`);
    }
    banks.set(name, {
      files: [...files],
      volumes: (Array.isArray(volume) ? [volume[0], volume[1]] : [volume, volume]).map(internal.volumeOf),
      spread: Math.min(0.9, Math.abs(finite(pitch, 'pitch'))),
      interval: finite(interval, 'interval'),
      avoids: Math.max(0, Math.min(finite(avoids, 'avoids'), new Set(files).size - 1)),
      options,
      recent: [],
      playedAt: -Infinity,
    });
    return $.sound;
  },
  playBank: (name, options) => playFrom(bankNamed(name), options)[0],
  bankNames: () => [...banks.keys()],
  bankFiles: (name) => [...(banks.get(name)?.files ?? [])],
});

/** A bank, a named sound or a file. @param {string} name @param {SoundOptions} [options] */
export function playNamed(name, options) {
  const bank = banks.get(name);
  if (bank) return playFrom(bank, options)[1];
  if (!namedSounds.has(name)) return $.sound.play(name, options);
  const sound = resolve(name, options);
  return $.sound.play(sound.path, sound);
}

/** A hit is heard from anywhere on the screen. @param {string} name @param {number} x @param {number} y */
internal.playHitSound = (name, x, y) => {
  const { w, h } = $.camera.viewport();
  playNamed(name, { at: [x, y], max: w + h });
};

$.sfx = {
  play(name, options) {
    if (options?.bank !== undefined) return playFrom(bankNamed(options.bank), options)[1];
    const preset = banks.has(name) || namedSounds.has(name) ? undefined : internal.hitPreset(name);
    if (preset && !preset.sound) throw failure('E_BAD_ARGUMENT', `the hit preset '${name}' has no sound`);
    return playNamed(preset?.sound ?? name, options);
  },
  bank(name, description) {
    $.sound.defineBank(name, description);
    return $.sfx;
  },
  playBank: (name, options) => $.sound.playBank(name, options),
  preset(name, fx) {
    $.hits.define(name, { ...internal.hitPreset(name), ...fx });
    return $.sfx;
  },
  presets: () => $.hits.presets(),
};

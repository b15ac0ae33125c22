// Sound's files: `*.audio.json`, the player's settings, and sounds as resources.

import { Source } from './anim-source.js';
import { buses, levels, setLevels } from './audio-buses.js';
import { addZones, readZone } from './audio-rooms.js';
import { attempt } from './fs.js';
import { extend, internal } from './internal.js';
import { namedSounds } from './sound-banks.js';

const SETTINGS_FILE = 'sound-settings.json';

/** @param {Source} source @returns {[string, Source][]} */
const entries = (source) =>
  source.isGiven ? Object.keys(source.record().value).map((key) => [key, source.at(key).record()]) : [];

/** Names the place of what a call refuses. @param {Source} source @param {() => unknown} apply */
function at(source, apply) {
  try {
    apply();
  } catch (error) {
    const { message, code } = /** @type {any} */ (error);
    throw source.fault(`is refused: ${message}`, code);
  }
}

/** Gives the files that it names. @param {Source} source */
function apply(source) {
  const zones = source
    .at('zones')
    .items(1024)
    .map((zone) => readZone(zone.at('name').text(), zone));
  const sounds = entries(source.at('sounds')).map(([name, sound]) => ({
    name,
    options: { ...sound.value, path: sound.at('path').assetPath() },
  }));
  const banks = entries(source.at('banks')).map(([name, bank]) => {
    const files = bank.at('files').items(1024);
    return { name, bank, files: files.map((file) => file.assetPath()) };
  });
  for (const [name, bus] of entries(source.at('buses'))) {
    const { effect } = bus.value;
    const { kind, ...effectParams } = typeof effect === 'object' && effect ? effect : { kind: undefined };
    const options = kind ? { ...bus.value, effect: kind, effectParams } : bus.value;
    at(bus, () => $.audio.bus(name, options));
  }
  for (const { name, options } of sounds) namedSounds.set(name, options);
  for (const { name, bank, files } of banks) at(bank, () => $.sound.defineBank(name, { ...bank.value, files }));
  if (zones.length > 0) addZones(zones);
  return [...sounds.map(({ options }) => options.path), ...banks.flatMap(({ files }) => files)];
}

/** @param {string} path */
const applyFile = (path) => apply(Source.read('audio', path, 'the sound file'));

/** @param {Source} source */
function applySettings(source) {
  const share = (/** @type {Source} */ value, /** @type {number} */ old) => value.number(old, 0, 1);
  const [master, sfx, music] = /** @type {const} */ (['master', 'sfx', 'music']).map((key) =>
    share(source.record().at(key), levels[key]),
  );
  const volumes = entries(source.at('buses')).map(([name, bus]) => ({
    name,
    volume: share(bus.at('volume'), $.audio.volume(name)),
    muted: Boolean(bus.value.muted),
  }));
  setLevels({ master, sfx, music, muted: Boolean(source.value.muted ?? levels.muted) });
  for (const { name, ...options } of volumes) $.audio.bus(name, options);
}

extend($.audio, {
  load(from) {
    if (typeof from !== 'string') apply(new Source(from, 'the sound description').record());
    else $.sound.preload(internal.watched('audio', from, applyFile));
    return $.audio;
  },
  /** @param {Partial<SoundSettings>} [settings] @returns {any} */
  settings(settings) {
    if (settings === undefined) {
      const volumes = [...buses.values()].map(({ name, volume, muted }) => [name, { volume, muted }]);
      return { ...levels, buses: Object.fromEntries(volumes) };
    }
    applySettings(new Source(settings, 'the sound settings'));
    return $.audio;
  },
  saveSettings(names = []) {
    const { buses: all, ...groups } = $.audio.settings();
    const chosen = Object.entries(all).filter(([name]) => names.includes(name));
    return $.fs.writeJSON(SETTINGS_FILE, { version: 1, ...groups, buses: Object.fromEntries(chosen) });
  },
  loadSettings() {
    const saved = $.fs.readJSON(SETTINGS_FILE, null);
    if (saved === null) return false;
    return attempt('warning', false, () => {
      applySettings(new Source(saved, SETTINGS_FILE));
      return true;
    });
  },
});

internal.resourceKinds.sound = {
  extensions: ['wav', 'ogg', 'mp3', 'flac'],
  load: internal.loadSound,
  unload: internal.unloadSound,
};

internal.checkers.audio = (/** @type {string} */ path) => {
  for (const file of applyFile(path)) internal.loadSound(file);
};

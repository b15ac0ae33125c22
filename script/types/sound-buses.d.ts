// # Sound buses
// Buses, effects, rooms and settings. [Sound](../sound.md#buses) explains how they behave.

type EffectKind = 'none' | 'lowpass' | 'highpass' | 'echo' | 'tremolo' | 'bitcrush' | 'ringmod' | 'reverb';

/** [The manual](../sound.md#effects) lists those of each effect. */
type EffectParams = Record<string, number>;

/** Options of a bus. What is left out stays as it is. */
interface BusOptions {
  volume?: Volume;
  /** Silences its descendants too. */
  muted?: boolean;
  /** Silences every bus but the solos, their descendants, and what those feed. */
  solo?: boolean;
  /** `master` by default. */
  parent?: string | null;
  effect?: EffectKind | null;
  effectParams?: EffectParams;
  /** How much goes to other buses as well, after its effect and volume. */
  sends?: Record<string, Volume>;
  /** Keeps a bus whose parent is `master` out of the room's reverb. */
  dry?: boolean;
  /** The default of its sounds and its descendants'. */
  holdOn?: HoldOn;
}

/** A bus */
interface AudioBus {
  readonly name: string;
  readonly volume: number;
  readonly muted: boolean;
  readonly solo: boolean;
  readonly parent: string;
  readonly effect: EffectKind;
  readonly effectParams: EffectParams;
  readonly sends: Record<string, number>;
  readonly dry: boolean;
}

/** A handle. Once its sound has ended, changes do nothing. */
interface SoundHandle {
  /** -1 if it did not play. */
  readonly channel: number;
  readonly bus: string;
  readonly path: string;
  stop(ms?: number): this;
  volume(): number;
  volume(volume: Volume, ms?: number): this;
  /** Setting it frees the sound from its place. */
  pan(): number;
  pan(pan: number): this;
  pitch(): number;
  pitch(pitch: number): this;
  /** Its own effect, before its bus's. */
  effect(kind: EffectKind | null, params?: EffectParams): this;
  pause(isPaused?: boolean): this;
  seek(seconds: number): this;
  position(): number;
  playing(): boolean;
}

type RoomMaterial = 'concrete' | 'stone' | 'tile' | 'metal' | 'glass' | 'wood' | 'carpet' | 'curtain';

/** Options of a zone */
interface SoundZoneOptions extends Scoped {
  /** `[x, y, w, h]`, at 32 px to a metre. */
  rect: number[];
  /** The third side, in metres: 3 by default. */
  height?: number;
  /** `concrete` by default. */
  material?: RoomMaterial;
  /** How much reverb. By default a longer tail has more. */
  wet?: number;
}

/** A zone */
interface SoundZone extends Required<Omit<SoundZoneOptions, 'scope'>> {
  name: string;
}

/** A room. Each is from 0 to 1, as for the effect `reverb`. */
interface RoomSound {
  wet: number;
  room: number;
  damp: number;
  width: number;
}

/** What a player sets */
interface SoundSettings {
  master: number;
  sfx: number;
  music: number;
  muted: boolean;
  buses: Record<string, { volume: number; muted: boolean }>;
}

/** `$.audio.stats()` */
interface AudioStats {
  /** `none` in a run that wants no device. */
  device: 'none' | 'open' | 'missing';
  /** Playing, music included. */
  sounds: number;
  /** In the mixer, where they stay a moment longer. */
  voices: number;
  /** Totals since the game began. */
  stolen: number;
  refused: number;
  underruns: number;
  /** Of the loaded files. */
  bytes: number;
}

/** `$.audio` */
interface AudioControl {
  /** Makes or changes a bus. `master` has only a volume, a mute and an effect, and gives null. */
  bus(name: string, options?: BusOptions): AudioBus | null;
  /** Copies. */
  buses(): (AudioBus & { gain: number })[];
  /** Its volume times its ancestors', or 0 if it is silenced. */
  gain(name: string): number;
  /** With no name, the master's. */
  volume(name?: string): number;
  volume(name: string, volume: Volume): this;
  volume(volume: Volume): this;
  mute(name: string): boolean;
  mute(name: string, isMuted: boolean): this;
  solo(name: string): boolean;
  solo(name: string, isSolo: boolean): this;
  fadeBus(name: string, volume: Volume, ms: number): this;
  /** With its descendants. */
  stopBus(name: string, ms?: number): this;
  effect(bus: string): EffectKind;
  effect(bus: string, kind: EffectKind | null, params?: EffectParams): this;
  effects(): EffectKind[];
  /** Stops its sounds, and gives its children to its parent. */
  remove(name: string): boolean;
  /** Removes every bus and effect, and listens from the camera again. */
  clear(): this;
  /** A file or a name of `load`, on the bus `sfx` by default. */
  play(name: string, options?: SoundOptions): SoundHandle;
  playAt(name: string, x: number, y: number, options?: SoundOptions): SoundHandle;
  playAt(name: string, target: Target, options?: SoundOptions): SoundHandle;
  /** Those that are playing. */
  handles(): SoundHandle[];
  fadeHandle(handle: SoundHandle, volume: Volume, ms: number): this;
  /** These four are `$.sound`'s. */
  stopAll(ms?: number): this;
  masterVolume(): number;
  masterVolume(volume: Volume): this;
  sfxVolume(): number;
  sfxVolume(volume: Volume): this;
  musicVolume(): number;
  musicVolume(volume: Volume): this;
  /** A point, a node to follow, or null for the camera. */
  listener(): Point;
  listener(target: Target | null): this;
  listener(x: number, y: number): this;
  /** Adds or replaces a zone. It ends with a scoped scene. */
  zone(): SoundZone[];
  zone(name: string, options: SoundZoneOptions): this;
  removeZone(name: string): boolean;
  /** Sets the reverb of the whole mix, whatever the zones say. Null gives it back to them. */
  room(): RoomSound & { zone: string | null };
  room(sound: Partial<RoomSound> | null): this;
  /** Applies a [`*.audio.json`](../sound.md#describing-sound-in-a-file), or an object of that form. */
  load(from: string | object): this;
  settings(): SoundSettings;
  settings(settings: Partial<SoundSettings>): this;
  /** Writes the three volumes, the mute, and the volumes and mutes of these buses to a file of their own. */
  saveSettings(buses?: string[]): boolean;
  /** Gives whether there were any. */
  loadSettings(): boolean;
  /** Seconds on the audio clock, which no pause stops. */
  time(): number;
  stats(): AudioStats;
}

/** `$` */
interface Dollar {
  audio: AudioControl;
}

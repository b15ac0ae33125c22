// # Sound
// Effects, music, stems and banks. [Sound](../sound.md) explains how they behave. Places in a sound are in seconds, and
// fades in ms. A file that cannot be played is logged as an error, and the game goes on.

/** From 0 to 1, or decibels: `{ db: -6 }` is about 0.5. */
type Volume = number | { db: number };

/** The next beat, bar or end of the loop. The first two need a `bpm`. */
type MusicGrid = 'beat' | 'bar' | 'loop';

/** What a sound stands still for. `hitStop` counts a pause too. */
type HoldOn = 'never' | 'pause' | 'hitStop';

/** Options of a sound */
interface SoundOptions extends Scoped {
  volume?: Volume;
  /** Multiplies the volume, and may be up to 100. */
  gain?: number;
  /** From -1, the left, to 1. */
  pan?: number;
  /** Speed and pitch together, from 0.05 to 8. */
  pitch?: number;
  loop?: boolean;
  /** Where each later lap starts. */
  loopStart?: number;
  loopEnd?: number;
  /** Where to start. */
  offset?: number;
  /** Fades in. */
  fade?: number;
  /** When every channel is taken, a sound can steal one of its own priority or lower. 0 by default. */
  priority?: number;
  /** How many of this file may play at once. */
  limit?: number;
  /** Outlasts its scope. */
  keep?: boolean;
  /** The bus's by default, or else `never`. */
  holdOn?: HoldOn;
  /** Made if it is new. */
  bus?: string;
  /** A point, or a node to follow. It takes the place of `pan`. */
  at?: Target;
  /** The distance at which it is no longer heard: 700 by default. */
  max?: number;
  /** The same as `max`. */
  falloff?: number | { max: number };
  /** Starts on this grid of the sound `of`, or else of the newest music. With no music it starts at once. */
  on?: MusicGrid;
  of?: number | SoundHandle | Stems;
  bpm?: number;
  /** 4 by default. */
  beatsPerBar?: number;
  /** Whether to decode as it plays. By default music and files over 10 s do. */
  stream?: boolean;
}

/** A playing sound */
interface SoundState {
  playing: true;
  path: string;
  paused: boolean;
  /** Whether it has been told to stop. */
  ending: boolean;
  volume: number;
  pan: number;
  pitch: number;
  effect: EffectKind;
  position: number;
  duration: number;
  layers: number[];
}

/** A bank. It takes a sound's other options too. */
interface BankOptions extends Omit<SoundOptions, 'volume' | 'pitch'> {
  /** List one twice to hear it more often. */
  files: string[];
  /** One volume, or the least and the most. */
  volume?: Volume | [Volume, Volume];
  /** Varies the pitch by up to this share, either way. */
  pitch?: number;
  /** Plays nothing until this many seconds after the last. */
  interval?: number;
  /** How many of the latest files are not chosen: 1 by default. */
  avoids?: number;
}

/** `$.sound` */
interface SoundControl {
  /** Gives its channel, or -1 if it does not play. A channel's number is never used again. */
  play(file: string, options?: SoundOptions): number;
  /** Gives -1 for a sound that is out of earshot, unless it loops. */
  playAt(file: string, target: Target, options?: SoundOptions): number;
  playAt(file: string, x: number, y: number, options?: SoundOptions): number;
  stop(channel: number, ms?: number): this;
  /** All but the track of `music`. */
  stopAll(ms?: number): this;
  /** True in a pause and while it fades out. */
  playing(channel: number): boolean;
  /** Gives whether it was playing. */
  seek(channel: number, seconds: number): boolean;
  /** -1 once it has ended, as are the next two. */
  position(channel: number): number;
  durationOf(channel: number): number;
  priorityOf(channel: number): number;
  channel(channel: number): SoundState | null;
  /** 0 for a file that cannot be played. */
  duration(file: string): number;
  /** Loads now what would load on first use. */
  preload(files: string | string[]): this;
  /** Of everything. */
  volume(): number;
  volume(volume: Volume): this;
  /** Of all but music. */
  sfxVolume(): number;
  sfxVolume(volume: Volume): this;
  /** Of `music` and the bus `music`. */
  musicVolume(): number;
  musicVolume(volume: Volume): this;
  mute(): boolean;
  mute(isMuted: boolean): this;
  /** How many sounds can play at once, besides music: 128 by default. */
  channels(): number;
  channels(count: number): this;
  /** Which of the least important sounds gives way. With `lower`, none gives way to its own priority. */
  stealing(): 'oldest' | 'quietest' | 'lower';
  stealing(rule: 'oldest' | 'quietest' | 'lower'): this;
  activeChannels(): number;
  busy(): { active: number; free: number; total: number };
  /** Replaces the one track, over `fade` ms. It loops by default, and outlasts scenes unless it is given a `scope`. */
  music(file: string, options?: SoundOptions): this;
  /** `music` with a fade, of 800 ms by default. */
  crossfade(file: string, ms?: number, options?: SoundOptions): this;
  stopMusic(ms?: number, options?: { on?: MusicGrid }): this;
  pauseMusic(isPaused?: boolean): this;
  musicPlaying(): boolean;
  /** For `position` and `seek`; or -1. */
  musicChannel(): number;
  musicPitch(): number;
  musicPitch(pitch: number): this;
  /** Up to 16 files of one sample rate. By default they loop on the bus `music`, and end with their scope. */
  stems(files: string[] | Record<string, string>, options?: StemOptions): Stems;
  defineBank(name: string, bank: string[] | BankOptions): this;
  /** Gives the file that it chose, or null. The options' `volume` and `pitch` multiply the bank's. */
  playBank(name: string, options?: SoundOptions): string | null;
  bankNames(): string[];
  bankFiles(name: string): string[];
}

type StemOptions = Omit<SoundOptions, 'at' | 'offset' | 'fade' | 'on' | 'priority' | 'limit'>;

/** A change of stems */
interface StemChange {
  fade?: number;
  /** Waits for this. */
  on?: MusicGrid;
}

/** Stems. A layer is named by its index or its key. */
interface Stems {
  /** -1 before `play`. */
  readonly channel: number;
  readonly names: string[];
  /** Starts them, or ends their pause. At first only the first layer is heard. */
  play(options?: StemChange): this;
  layer(layer: number | string): number;
  layer(layer: number | string, volume: Volume, options?: StemChange): this;
  /** Brings one layer in and the rest out at constant power, in 800 ms by default. */
  crossfade(layer: number | string, ms?: number, options?: { on?: MusicGrid }): this;
  seek(seconds: number): this;
  pause(isPaused?: boolean): this;
  resume(): this;
  stop(ms?: number, options?: { on?: MusicGrid }): this;
  playing(): boolean;
  position(): number;
  /** The position in beats, with its fraction. */
  beat(): number;
}

/** `$.sfx` */
interface Sfx {
  /** Plays a bank, a sound that `$.audio.load` named, a hit preset's `sound`, or else a file. Gives its channel. */
  play(name: string, options?: SoundOptions & { bank?: string }): number;
  /** The same as `$.sound.defineBank`. */
  bank(name: string, bank: string[] | BankOptions): this;
  playBank(name: string, options?: SoundOptions): string | null;
  /** Adds a hit preset, or adds to one. */
  preset(name: string, fx: HitFx): this;
  presets(): string[];
}

/** On nodes */
interface Wrapper {
  /** What `playSound` plays: any name that `$.sfx.play` takes. */
  sound(): string | undefined;
  sound(name: string): this;
  /** At each node, and following it. */
  playSound(options?: SoundOptions): this;
}

type HeardSide = 'left' | 'right';

/** A recording. With no side, a measure is of both. */
interface Heard {
  /** 48,000. */
  readonly rate: number;
  readonly left: Float32Array;
  readonly right: Float32Array;
  slice(fromMs: number, toMs?: number): Heard;
  peak(side?: HeardSide): number;
  rms(side?: HeardSide): number;
  /** The largest step between two samples. A click is a large one. */
  jump(side?: HeardSide): number;
  /** The amplitude of one frequency. */
  tone(hz: number, side?: HeardSide): number;
  /** The first and last samples beyond `least`, which is 0.0001 by default; or null for silence. */
  span(least?: number): { first: number; last: number } | null;
}

/** `$.test` */
interface Test {
  /** Records the mix for this much real time, from the next 60th of a second on. */
  hear(ms: number): Promise<Heard>;
}

/** `$` */
interface Dollar {
  sound: SoundControl;
  sfx: Sfx;
}

// # Animation
// One native sampler plays every clip, on the tick. The guide is [Animation](../animation.md).

/** Each leg of a `pingpong` takes the clip's duration. */
type Looping = 'once' | 'loop' | 'pingpong';

/** Sprite frames */
interface Wrapper {
  /**
   * Plays the sheet's frames, or a clip of `$.clip`. A loop that is already playing goes on. At its end a clip that does
   * not loop holds its last frame and emits `animEnd`. It is also the attribute `animate`.
   */
  animate(options?: AnimateOptions): this;
  animate(clip: string, options?: AnimateOptions): this;
  /** False pauses `animate`. */
  playing(): boolean;
  playing(on: boolean): this;
  stopAnim(): this;
}

interface AnimateOptions extends Omit<PlayOptions, 'weight'> {
  clip?: string;
  /** 0 by default. A range that runs down plays backwards. */
  from?: number;
  /** The sheet's last frame by default. */
  to?: number;
  /** Frames a second: 10, or the clip's own. */
  speed?: number;
  /** The same as `speed`. */
  fps?: number;
}

/** `$.clip` */
interface FrameClips {
  /** Playing it emits `anim:frame` with `{clip, frame}` and `anim:end`. */
  define(name: string, clip: FrameClip): Dollar;
  get(name: string): (FrameClip & { name: string; duration: number }) | null;
  has(name: string): boolean;
  list(): string[];
  /** What is playing it plays on. */
  remove(name: string): boolean;
  clear(): Dollar;
}

interface FrameClip {
  /** Frames of the node's sheet, ids of atlas frames, images, or parts of images. */
  frames: (number | string | { src: string; x?: number; y?: number; w?: number; h?: number })[];
  /** 12 by default. */
  fps?: number;
  /** The ms of each frame, in place of `fps`. */
  durations?: number[];
  /** True by default. */
  loop?: boolean | Looping;
  /** `animate` gives it to the node. */
  pivot?: [number, number];
  clock?: Clock;
  onEnd?(node: RawNode): unknown;
  onFrame?(node: RawNode, index: number): unknown;
}

/** Clips on a node's own player */
interface Wrapper {
  /**
   * Plays a clip of any registry, and writes its first pose at once. Markers are the node events `key` and then their
   * own name; the end is `clipEnd`.
   */
  playClip(name: string, options?: PlayOptions): this;
  /** Keeps the pose, and closes the clip's windows. */
  stopClip(): this;
  pauseClip(): this;
  resumeClip(): this;
  /** True also while it is paused. */
  isPlayingClip(name?: string): boolean;
  /** In ms, within the clip. */
  clipTime(): number;
  clipProgress(): number;
  clipSpeed(): number;
  clipSpeed(speed: number): this;
}

/** What is left out comes from the clip. */
interface PlayOptions extends Scoped {
  /** From 0 to 10,000. */
  speed?: number;
  loop?: boolean | Looping;
  /** Without this, asking for the clip that is playing does nothing. */
  restart?: boolean;
  /** The ms of a cross-fade from the clip before. */
  fade?: number;
  /** Starts with a `seek` to here. */
  time?: number;
  weight?: number;
  reset?: boolean;
  clock?: Clock;
  onEnd?(node: RawNode): unknown;
}

/** `$` */
interface Dollar {
  clip: FrameClips;
  anim: Anim;
  curve: Curves;
}

/** `$.anim`, whose other calls are those of the player `main` */
interface Anim extends Omit<AnimPlayer, 'name' | 'clip' | 'destroy'> {
  /** A node clip, whose times are fractions of its duration. */
  define(name: string, clip: ClipSpec): Dollar;
  get(name: string): ClipSpec | null;
  has(name: string): boolean;
  list(): string[];
  remove(name: string): boolean;
  clear(): Dollar;
  /** A player's clip, whose times are in ms. */
  clip(name: string, clip: ClipSpec): Dollar;
  /** Takes a file's path, JSON text, a clip with a `name`, a list of those, or `{clips: {name: clip}}`. All or nothing. */
  load(source: string | object): Dollar;
  clipGet(name: string): ClipSpec | null;
  clips(): string[];
  removeClip(name: string): boolean;
  clearClips(): Dollar;
  markers(name: string): AnimMarker[];
  /** A node's own player, which `playClip` also uses, or the one with a name. That one ends with its scope. */
  player(who?: string | Wrapper | RawNode, options?: Scoped): AnimPlayer;
  /** For tracks whose `binding` or `type` is this name. `audio` and `ui` take those tracks. */
  bind(name: string, binding: AnimBinding): Dollar;
  /** For `method` tracks. `camera.shake`, `camera.zoom`, `camera.pan` and `sound.stop` are built in. */
  action(name: string, action: (data: any, context: ActionContext) => unknown): Dollar;
}

interface ClipSpec {
  name?: string;
  /** 1, if it is given. */
  version?: number;
  /** In ms. */
  duration: number;
  /** `once` by default. */
  loop?: boolean | Looping;
  speed?: number;
  clock?: Clock;
  /** At its end or stop, each track goes back to its `initial`, or else to what its target held before. */
  reset?: boolean;
  /** By default its root's death stops a clip that has windows, hit boxes or irreversible markers. */
  onDeath?: 'stop' | 'continue';
  tracks?: ClipTrack[];
  events?: ClipEvent[];
}

/** The guide lists the fields of [each type](../animation.md#tracks). */
interface ClipTrack {
  type?: string;
  /** Instead of a type: a property or attribute. */
  prop?: string;
  /** A key's `ease` shapes the way to it, or else the way from it. It may name a `$.curve`. */
  keys?: { t: number; v?: any; ease?: Easing; [field: string]: any }[];
  /** A path of ids or `name`s below the root, or a selector. */
  target?: string;
  /** Writes on every step, only on a change (the default for what is discrete), or only its first value. */
  mode?: 'apply' | 'change' | 'once';
  initial?: any;
  /** Instead of a type: spreads the sheet's frames over the clip. */
  anim?: true | { from?: number; to?: number };
  /** Instead of a type: runs on every step. */
  fn?(node: RawNode, phase: number, about: { clip: ClipSpec; u: number; time: number; name: string }): unknown;
  [field: string]: any;
}

interface ClipEvent {
  at: number;
  name?: string;
  /** `name@at` by default. */
  id?: string;
  data?: any;
  /** `damage`, `spawn` and `kill` are irreversible: they fire once in a cycle, whatever a seek does. */
  kind?: string;
  /** Makes a marker of any kind irreversible. */
  irreversible?: boolean;
  /** Opens or closes this window, and the areas of the same name on the root and below it. */
  window?: string;
  windowPhase?: 'open' | 'close';
  /** Another area for the window to switch. */
  area?: string;
  /** Another node for the window to switch. */
  target?: string;
  /** For each of `seek skip restore loop`: `fire` (the default), `skip`, `once`, or `state`, which only moves a window. */
  policy?: string | Record<string, string>;
}

interface AnimMarker {
  name: string;
  id: string;
  at: number;
  data: any;
  kind: string | null;
  window: string | null;
  windowPhase: string | null;
}

interface ActionContext extends AnimMarker {
  clip: string;
  node: RawNode | null;
}

/** A player, in ms. Getters describe its heaviest clip */
interface AnimPlayer {
  /** Null for a node's own. */
  readonly name: string | null;
  /** The root of its clips. A new one stops them. */
  target(): Wrapper;
  target(root: Nodes | null): this;
  /** Replaces the clip in the slot, which is `base` by default. Markers reach the root as `key` only. */
  play(clip: string, options?: PlayOptions & { slot?: string }): this;
  /** Plays both, in `base` and `blend`, with the weights `1 - t` and `t`. A plain `play` ends the blend. */
  blend(a: string, b: string, t: number): this;
  /** A clip of weight 0 writes nothing, and its markers are silent. */
  weight(slot: string): number;
  weight(slot: string, weight: number): this;
  /** Stops one clip or slot, or all. Windows close at once, and `finished` is not sent. */
  stop(clip?: string, options?: { fade?: number }): this;
  /** The same, and sends `interrupted`. */
  interrupt(clip?: string, options?: { fade?: number }): this;
  /** Moves to a time in the present cycle, as a preview: no marker fires, and no hit box opens. */
  seek(ms: number, options?: JumpOptions): this;
  /** The same under each marker's `skip` policy. With no time, it goes to the end. */
  skip(ms?: number, options?: JumpOptions): this;
  /** For a loaded game: no marker fires, but a hit box in mid-window opens. */
  restore(ms: number, options?: JumpOptions): this;
  pause(): this;
  resume(): this;
  paused(): boolean;
  /** Stops every clip, and puts back what each has moved. */
  reset(): this;
  /** This and the next two hold for later clips too. */
  speed(): number;
  speed(speed: number): this;
  loop(): Looping;
  loop(loop: Looping | boolean): this;
  clock(): Clock;
  clock(clock: Clock): this;
  playing(clip?: string): boolean;
  /** Within the clip. */
  time(): number;
  /** Through every loop. */
  total(): number;
  duration(): number;
  clip(): string | null;
  /** Of a `value`, `bool`, `enum` or free `attr` track. */
  value(name: string, fallback?: any): any;
  values(): Record<string, any>;
  /** A window that was shorter than the last tick counts until the next. */
  window(name: string): boolean;
  windows(): string[];
  /** Is done when the clip has played, and cancelled, with the flow that waits for it, if the clip is cut short. */
  finished(clip?: string): Flow;
  /** The same for the next time that a marker with this name or id fires. */
  marker(name: string): Flow;
  /** `event`, a marker's name, `window`, `finished` or `interrupted`. Gives a function that unsubscribes. */
  on(event: string, handler: (about: any) => unknown, options?: Scoped): () => void;
  destroy(): void;
}

interface JumpOptions {
  /** Fires the markers on the way forward, as far as their policies allow. */
  fire?: boolean;
  /** Lets irreversible markers fire, and hit boxes open. */
  irreversible?: boolean;
  /** Moves only this slot. */
  slot?: string;
}

interface AnimBinding {
  /** `bool`, `enum` or `discrete` makes number keys hold until the next. */
  kind?: string;
  /** Runs once before the clip plays, with the track's target. What it gives is the handle; without it, the node is. */
  resolve?(node: RawNode | null, track: ClipTrack): any;
  /** For `audio` the value is an `AudioCue`. */
  apply(handle: any, value: any, track: ClipTrack): unknown;
}

type AudioCue = AudioStart | { type: 'gain'; gain: number } | { type: 'stop' };

interface AudioStart {
  type: 'start';
  resource: string;
  bus: string;
  gain: number;
  /** In seconds. */
  offset: number;
  loop: boolean;
}

/** `$.curve` */
interface Curves {
  /** Plain numbers are spread evenly over 0..1. `smooth` and `spline` are Catmull-Rom. */
  make(points: CurvePoints, options?: { mode?: 'linear' | 'step' | 'smooth' | 'spline' }): Curve;
  define(name: string, points: CurvePoints, options?: { mode?: 'linear' | 'step' | 'smooth' | 'spline' }): Curve;
  /** Also knows `linear easeIn easeOut easeInOut pop bounce pulse spike fadeIn fadeOut`. */
  get(name: string): Curve | null;
  /** The same, but an unknown name is an error. */
  use(curve: CurveLike): Curve;
  /** Takes colours, `{at, color}` stops, or `'#a -> #b'`. It gives a packed colour, and `at` gives four bytes. */
  gradient(stops: string | any[]): ((t: number) => number) & { at(t: number): number[] };
}

type CurvePoints = (number | [number, number] | Point)[];
type CurveLike = string | CurvePoints | ((t: number) => number);

/** A function of 0..1, which clamps its argument. */
interface Curve {
  (t: number): number;
  at(t: number): number;
  /** `n` even samples. */
  range(n?: number): number[];
  points(): Point[];
  plus(other: CurveLike | number): Curve;
}

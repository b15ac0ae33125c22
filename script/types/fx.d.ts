// # Effects
// `$.fx`, also named `$.vfx`. See [Effects](../effects.md). Times are in ms, but for the seconds of a layered effect.

/** Options of every effect */
interface FxOptions extends Scoped {
  color?: Color;
  /** Multiplies the colour's alpha. */
  alpha?: number;
  /** How long it lasts. `life` is the same. */
  ms?: number;
  life?: number;
  /** Divides that time. */
  rate?: number;
  /** `simulation` by default, and `ui` for `flash`. */
  clock?: Clock;
  /** From the target, in a node's own space. */
  offset?: Point | number[];
}

interface RibbonOptions extends FxOptions {
  /** At the head: 8 by default. */
  width?: number;
  /** `false` joins the points with straight lines. */
  smooth?: boolean;
}

interface TrailOptions extends RibbonOptions {
  /** The least distance between its points: 3 px by default. */
  minStep?: number;
  /** Follows this socket of the node's frames, and rests during frames that lack it. */
  socket?: string;
  /** When the node goes, the trail fades out (`finish`, the default) or goes with it. */
  orphan?: 'finish' | 'cancel';
}

interface LightningOptions extends FxOptions {
  /** 9 by default, and at most 63. */
  segments?: number;
  /** How far it strays from the straight line: 16 px by default. */
  jitter?: number;
  /** 3 by default. */
  width?: number;
  /** 2 by default, and at most 16. */
  branches?: number;
  glow?: boolean;
  seed?: number;
}

interface RingOptions extends FxOptions {
  radius?: number;
  width?: number;
}

interface ImpactOptions extends RingOptions {
  /** Of the camera: 5 px by default, for `shakeMs` (160). */
  shake?: number;
  shakeMs?: number;
  /** In ms: none by default. */
  hitStop?: number;
}

interface AttractorOptions extends FxOptions {
  /** 320 by default. The pull falls evenly to nothing there. */
  radius?: number;
  /** In px/s²: 900 by default. Below 0 it pushes. */
  strength?: number;
  /** The clockwise push, as a share of the pull: 0.6 by default. */
  swirl?: number;
  /** `false` draws nothing. */
  visual?: boolean;
}

/** Handles */
interface FxHandle {
  /** A trail fades out, and anything else goes at once. */
  stop(): void;
  isActive(): boolean;
}

interface TrailHandle extends FxHandle {
  /** Forgets its points. Call it when the node teleports. */
  clear(): this;
}

interface AttractorHandle extends FxHandle {
  move(x: number, y: number): this;
  move(target: Target): this;
  /** `life` still counts from its start. */
  set(changes: AttractorOptions): this;
}

/** A layered effect */
interface VfxSpec {
  /** In seconds. Trails and emitters stop then. By default, 0.5 after the last layer starts. */
  duration?: number;
  seed?: number;
  /** `at` is in seconds. [Effects](../effects.md#layered-effects) lists what `use` can be. */
  layers?: { at?: number; use: string; params?: Record<string, any> }[];
}

interface VfxPlayOptions extends Scoped {
  at?: Target;
  /** Each layer starts at this node, and all but bursts, ribbons and lightning ride on it. */
  follow?: Nodes;
  /** When that node goes, the effect finishes where it was (the default) or stops. */
  orphan?: 'finish' | 'cancel';
  /** Of particles, ribbons and lightning, in radians. */
  angle?: number;
  /** Its speed: 1 by default. */
  rate?: number;
  seed?: number;
  clock?: Clock;
}

/** The share of each flash and of each shake that is shown, from 0 to 1. */
interface Comfort {
  flash: number;
  shake: number;
}

/** `$.fx` */
interface Fx {
  /** Each point lasts `ms` (320). A function is asked at each step, and ends the trail by giving null. */
  trail(target: Target | (() => Target | null | undefined), options?: TrailOptions): TrailHandle;
  /** From the tail to the head. It lasts 220 ms. */
  ribbon(points: Target[], options?: RibbonOptions): FxHandle;
  /** It lasts 110 ms. */
  lightning(from: Target, to: Target, options?: LightningOptions): FxHandle;
  /** A ring 6 px wide that grows to a radius of 140 in 320 ms. */
  shockwave(x: number, y: number, options?: RingOptions): FxHandle;
  shockwave(target: Target, options?: RingOptions): FxHandle;
  /** A glow that grows to a radius of 60 in 140 ms. */
  pulse(x: number, y: number, options?: RingOptions): FxHandle;
  pulse(target: Target, options?: RingOptions): FxHandle;
  /** Pulls particles, and nothing else, for 1200 ms. */
  attractor(x: number, y: number, options?: AttractorOptions): AttractorHandle;
  attractor(target: Target, options?: AttractorOptions): AttractorHandle;
  /** Covers the screen at an alpha of 0.75, and fades in 160 ms of real time. */
  flash(color?: Color, options?: number | FxOptions): FxHandle;
  /** Freezes game time for `ms` (70), or slows it to `scale`. */
  hitStop(ms?: number, scale?: number): Cancellable;
  /** A shockwave of radius 130, and a shake of the camera. */
  impact(x: number, y: number, options?: ImpactOptions): FxHandle;
  impact(target: Target, options?: ImpactOptions): FxHandle;
  /** The player's settings. They change only the picture, and are no part of a snapshot. */
  comfort(): Comfort;
  comfort(settings: Partial<Comfort>): this;
  /** What is alive. `points` are those of trails and ribbons, and `dropped` counts what the limits have ended. */
  stats(): Record<
    | 'trails'
    | 'ribbons'
    | 'lightnings'
    | 'shockwaves'
    | 'pulses'
    | 'attractors'
    | 'flashes'
    | 'total'
    | 'points'
    | 'dropped',
    number
  >;
  /** Ends all of those. */
  clear(): this;
  define(name: string, spec: VfxSpec): this;
  /** Defines the `effects` of a `*.vfx.json` file, and gives their names. */
  load(path: string): string[];
  has(name: string): boolean;
  names(): string[];
  /** A flow that is done after the effect's `duration`. `stop` cancels it, and ends its layers. */
  play(name: string, options?: VfxPlayOptions): Flow & { stop(): void };
}

interface Dollar {
  fx: Fx;
  vfx: Fx;
}

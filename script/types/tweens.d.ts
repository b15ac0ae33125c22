// # Tweens
// Tweens step on the tick, and run natively unless they move a free attribute or use a function of yours. They stand
// still while their node's `animation` processing is off, and end with their scope or scene.

/**
 * `linear`, `step`, `ease` (the default, quadratic in and out), a function from 0..1 to 0..1, or `easeIn`, `easeOut`,
 * `easeInOut` or `easeOutIn` followed by nothing or one of `Quad Cubic Quart Quint Sine Expo Circ Back Elastic Bounce
 * Spring`. An unknown name gives a warning, and the default.
 */
type Easing = string | ((t: number) => number);

/**
 * A wrapper that can be awaited. On it, further tweens and `remove`, `release`, `show`, `hide` and `kill` wait their
 * turn, as in `fadeOut().remove()`. Every other method acts at once.
 */
interface Tweening extends Wrapper {
  then<T = Wrapper>(onDone?: (nodes: Wrapper) => T | PromiseLike<T>, onFailure?: (reason: any) => any): Promise<T>;
  catch(onFailure: (reason: any) => unknown): Promise<unknown>;
  finally(onDone: () => unknown): Promise<Wrapper>;
}

/** Every tween call takes these in place of an easing. */
interface TweenOptions extends Scoped {
  ease?: Easing;
  clock?: Clock;
}

/** On nodes, in milliseconds (300 by default) */
interface Wrapper {
  /**
   * Moves `x y alpha angle scale scaleX scaleY w h value radius intensity` or any numeric attribute, and ends exactly
   * on the value. `'+10'` and `'-10'` are relative. A time of 0 applies at once.
   */
  tween(values: Record<string, number | string>, ms?: number, ease?: Easing | TweenOptions): Tweening;
  /** The same as `tween`. */
  tweenTo: Wrapper['tween'];
  /** Given a target and a speed, it is `moveTowards`. */
  moveTo(x: number, y: number, ms?: number, ease?: Easing | TweenOptions): Tweening;
  moveTo(target: Target, speed?: number): this;
  rotateTo(degrees: number, ms?: number, ease?: Easing | TweenOptions): Tweening;
  scaleTo(scale: number, ms?: number, ease?: Easing | TweenOptions): Tweening;
  fadeTo(alpha: number, ms?: number, ease?: Easing | TweenOptions): Tweening;
  fadeIn(ms?: number, ease?: Easing | TweenOptions): Tweening;
  fadeOut(ms?: number, ease?: Easing | TweenOptions): Tweening;
  /** Hops up, 20 px by default, and comes back. */
  bounce(height?: number, ms?: number): Tweening;
  delay(ms: number): Tweening;
  /** Holds the tweens that are running now. */
  pauseTweens(): this;
  resumeTweens(): this;
  /** Leaves the values where they are, and lets go whatever waits. */
  clearTweens(): this;
}

/** `$` */
interface Dollar {
  /** A timeline for nodes or a plain object, whose keys may be dotted. It starts when the code that made it returns. */
  tween(target: Nodes | object): Timeline;
}

/** A timeline, in seconds */
interface Timeline {
  /** Parts run together until `chain` opens the next step. */
  property(key: string, to: number, seconds: number): Tweener;
  interval(seconds: number): Tweener;
  callback(call: () => void): Tweener;
  method(set: (value: number, t: number) => void, from: number, to: number, seconds: number): Tweener;
  chain(): Timeline;
  /** Undoes a `chain` that nothing has followed. */
  parallel(): Timeline;
  /** `linear` (the default), `sine quad cubic quart quint expo circ elastic back bounce spring`. */
  trans(shape: string): Timeline;
  /** `in`, `out`, `in_out` (the default) or `out_in`. */
  ease(end: string): Timeline;
  /** Below 0 is endless. */
  loops(n?: number): Timeline;
  speed(factor: number): Timeline;
  pause(): Timeline;
  /** The same as `pause`. */
  stop(): Timeline;
  play(): Timeline;
  /** Ends it for good. It never finishes. */
  kill(): Timeline;
  /** Kills it when the node goes. A timeline of one node is bound to it. */
  bind(node: Nodes): Timeline;
  clock(clock: Clock): Timeline;
  /** The clock `ui`: it runs in real time, through pause and slow motion. */
  ignoreTimeScale(on?: boolean): Timeline;
  /** Within the current loop. */
  time(): number;
  progress(): number;
  isRunning(): boolean;
  isValid(): boolean;
  finished(): Promise<void>;
  on(name: 'step' | 'loop' | 'finished', handler: (index: number) => void): Timeline;
}

/** One part of a timeline */
interface Tweener {
  /** By default a part starts from the value at its own start. */
  from(value: number): Tweener;
  /** Starts from the value as it is now. */
  fromCurrent(): Tweener;
  asRelative(): Tweener;
  delay(seconds: number): Tweener;
  trans(shape: string): Tweener;
  ease(end: string): Tweener;
  interpolator(mix: (from: number, to: number, t: number) => number): Tweener;
  /** The timeline's own. */
  chain(): Timeline;
}

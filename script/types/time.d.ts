// # Time
// Game time moves in ticks of 1/60 s, and obeys pause, scale and hit-stop. See [The frame](../frame.md).

interface Cancellable {
  cancel(): unknown;
}

/** `simulation` is game time, and the default. The others are real time; only a lock can stop `presentation`. */
type Clock = 'simulation' | 'presentation' | 'ui';

interface Owned extends Scoped {
  /** It ends when this node is removed or released, and obeys the node's `processing`. */
  node?: Nodes;
  clock?: Clock;
}

/** A span of ticks */
interface Duration extends Cancellable {
  /** Ticks. */
  left(): number;
  expired(): boolean;
  onEnd(hook: () => unknown): this;
}

type TickHook = (tick: number, dt: number) => unknown;

/** `$.time` */
interface Time {
  /** Runs on every tick, before physics. Put game logic here, and it gives the same result at every frame rate. */
  onTick(hook: TickHook, options?: Owned): Cancellable;
  everyTicks(n: number, hook: TickHook, options?: Owned): Cancellable;
  afterTicks(n: number, hook: TickHook, options?: Owned): Cancellable;
  /** Fires on the first tick by which the time has passed, and gives an id. */
  after(ms: number, hook: () => unknown, options?: Owned): number;
  /** Carries the remainder, so it does not drift. A period under 1 ms fires once a tick. */
  every(ms: number, hook: () => unknown, options?: Owned): number;
  /** Gives whether the timer was still to fire. */
  cancel(id: number | Cancellable): boolean;
  /** Cancels every `after`, `every` and `wait`. Tick hooks go on. */
  cancelAll(): this;
  wait(ms: number, options?: Owned): Promise<void>;
  duration(ticks: number, options?: Owned): Duration;
  /** Notes the tick under a name. */
  mark(name: string): number;
  /** Ticks since that mark. */
  since(name: string): number;

  /** Ticks so far. */
  tick(): number;
  /** The seconds in a tick. */
  simDt(): number;
  /** Game seconds at the last tick. */
  simTime(): number;
  /** Game seconds. In a frame hook, those of the instant that the frame shows. */
  now(): number;
  /** Game seconds in this tick or frame. */
  delta(): number;
  /** Real seconds in this frame, and at most five ticks' worth. */
  rawDelta(): number;
  /** The sum of all frames, in seconds. */
  realNow(): number;
  frame(): number;
  fps(): number;
  /** The machine's clock in milliseconds, for measuring. Logic that reads it is not repeatable. */
  perfNow(): number;

  pause(): this;
  resume(): this;
  toggle(): this;
  /** By `pause` or by a lock. */
  isPaused(): boolean;
  /** Pauses until this token is released or its scope closes. `resume` does not end it. */
  lock(options?: Scoped & { presentation?: boolean }): Cancellable & { release(): void };
  /** From 0 to 100. Ticks come more or less often, and keep their length. */
  scale(): number;
  scale(factor: number): this;
  /** Stops game time for some real time, 70 ms by default and at least 1/60 s. The longest wins. */
  freeze(ms?: number, options?: Scoped & { frames?: number }): Cancellable;
  /** The same as `freeze`. */
  hitStop: Time['freeze'];
  frozen(): boolean;
  /** Milliseconds. */
  freezeLeft(): number;
  unfreeze(): this;
  /** Slows game time for some real time: by default to 0.3 for 200 ms. The slowest wins. */
  slow(ms?: number, speed?: number, options?: Scoped): Cancellable;
}

/** `$` */
interface Dollar {
  time: Time;
  /** The same as `$.time.now`. */
  now(): number;
  /** The same as `$.time.wait`. */
  wait: Time['wait'];
  /** One after another: waits for numbers and promises, and calls functions and waits for what they give. */
  sequence(steps: (number | PromiseLike<unknown> | (() => unknown))[]): Promise<void>;
}

// # Tests
// Checks, waits and virtual input. [Testing a game](../testing.md) is the guide.

interface Dollar {
  test: Test;
  /** Checks on the nodes that match. They count with those of `$.test`. */
  expect(nodes: Nodes): Expectation;
}

/** `$.test` */
interface Test extends VirtualInput {
  /** Adds a case for `sente test`, which runs it in a fresh game. Anywhere else it does nothing. */
  case(name: string, body: () => unknown, options?: CaseOptions): void;
  /** Like every check, it gives whether it passed, and never throws. */
  check(value: unknown, message?: string): boolean;
  /** The same as `check`. */
  truthy(value: unknown, message?: string): boolean;
  falsy(value: unknown, message?: string): boolean;
  /** Compares as JSON, in any order of keys. NaN is not null, and a node equals only itself. */
  equal(found: unknown, expected: unknown, message?: string): boolean;
  /** Compares numbers, or the fields that `expected` has. The tolerance is 0.001 unless given. */
  near(found: unknown, expected: unknown, tolerance?: number, message?: string): boolean;
  /** Checks that the function throws an error with this code or name, and gives the error. Await an async one. */
  throws(code: string, action: () => unknown, message?: string): any;
  /** From now on an error with this code does not fail the case, which fails if none is logged. */
  expectError(code: ErrorCode): void;
  /** Waits for whole ticks, events included. It ends between two ticks, at any frame rate. */
  ticks(n?: number): Promise<unknown>;
  /** Waits for whole frames, which also pass in a pause. */
  frames(n?: number): Promise<unknown>;
  /** Tests now and after every step, and gives the value. Rejects after `maxFrames` 60ths of a second (600). */
  until<T>(condition: () => T, maxFrames?: number): Promise<NonNullable<T>>;
  /** Checks the next frame to be drawn against `tests/pictures/NAME.png`. */
  picture(name: string, options?: PictureOptions): Promise<boolean>;
  /** The `[r, g, b, a]` of some `[x, y]` points in the next frame to be drawn. */
  pixels(points: number[][]): Promise<number[][]>;
  /** The hash of all native state, as `--report` gives it. */
  hash(): string;
  /** Collects garbage, and gives the bytes of script memory that are still in use, to within a kilobyte. */
  heap(): number;
  /** The checks since the last `reset`. */
  results(): TestResults;
  /** Prints the count and the failures, and gives whether all passed. */
  report(): boolean;
  /** Clears `results`. A case that has failed stays failed. */
  reset(): void;
}

/** Virtual input, on `$.test`. It reaches the game as real input does, before the next tick or frame. */
interface VirtualInput {
  /** A tap, the default, is held for one tick. */
  key(name: string, action?: 'tap' | 'down' | 'up'): void;
  /** Holds exactly these keys. */
  keys(names: string[]): void;
  /** The left button and a click, unless given. */
  mouse(button?: 1 | 2 | 3 | 'left' | 'middle' | 'right', action?: 'click' | 'down' | 'up'): void;
  /** To a point of the window. */
  mouseMove(x: number, y: number): void;
  /** In lines, away from the player. */
  wheel(amount: number): void;
  text(text: string): void;
  /** `clear` lifts every finger. The finger is 0 unless given. */
  touch(action?: 'down' | 'move' | 'up' | 'clear', at?: { finger?: number; x?: number; y?: number }): void;
  /** Input to an empty slot plugs a pad in there. */
  pad(input: PadInput): void;
  /** The window gains or loses the focus. */
  focus(hasFocus: boolean): void;
}

/** Give a `button`, an `axis` or `connected`. Buttons and axes go by name, such as `a` or `leftx`, or by index. */
interface PadInput {
  /** From 0, the default, to 3. */
  slot?: number;
  button?: string | number;
  /** True by default. */
  down?: boolean | 'tap';
  axis?: string | number;
  value?: number;
  connected?: boolean;
}

/** With a list, the case runs once for each mix of values, and must return the same every time. */
interface CaseOptions {
  /** Frames a second. 60 by default. */
  fps?: number | number[];
  /** 1 by default. */
  workers?: number | number[];
  /** 12345 by default. */
  seed?: number;
  /** The view's `[width, height]`. */
  size?: number[];
  /** What the game reads as `$.startScene`. */
  scene?: string;
  /** A case that runs longer fails. 300 seconds' worth by default. */
  maxFrames?: number;
}

interface PictureOptions {
  /** How far a colour channel may be off, from 0 to 255. 8 by default. */
  tolerance?: number;
  /** The share of the pixels that may be further off, from 0 to 1. 0.001 by default. */
  share?: number;
}

interface TestResults {
  total: number;
  failed: number;
  /** The messages of the checks that failed. */
  failures: string[];
  /** For each of those, what was found, and the calls that led to it as `file:line:column`. */
  details: { message: string; reason: string; places: string[] }[];
}

/** `$.expect(…)`. All but the first three look at the first node, and fail if there is none. */
interface Expectation {
  exists(): boolean;
  empty(): boolean;
  count(n: number): boolean;
  hp(n: number): boolean;
  /** An attribute, or a field of the raw node. */
  prop(key: string, value: unknown): boolean;
  /** The state of its machine, or else its `state` attribute. */
  state(name: string): boolean;
  /** Within 0.5 px on each axis, unless given. */
  positionNear(x: number, y: number, tolerance?: number): boolean;
}

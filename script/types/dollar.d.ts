// # `$`
// The one object that a game is written against. Lengths are in pixels, +y points down, a node's position is its
// centre, angles are in radians clockwise, and times are in milliseconds unless they are marked as seconds.

declare const $: Dollar;

interface Point {
  x: number;
  y: number;
}

interface Size {
  w: number;
  h: number;
}

/** From its top-left corner. */
interface Rect extends Point, Size {}

/** A selector, a wrapper, a raw node, or a list of them. */
type Nodes = string | Wrapper | RawNode | null | undefined | (string | Wrapper | RawNode | null)[];

/** A point, or the position of the first of some nodes. No match is an `E_MISSING_TARGET` error. */
type Target = string | Wrapper | RawNode | Point | [number, number] | number[];

/**
 * `#rgb`, `#rrggbb`, `#rrggbbaa`, `rgb()`, `rgba()`, `[r, g, b, a]`, a packed number with red in the low byte, or one of
 * `transparent black white red gray grey green blue yellow orange purple pink cyan brown lime navy sky`. An alpha of 1
 * or less is a fraction. An unknown name gives a warning, and white.
 */
type Color = string | number | number[];

/** `$` */
interface Dollar {
  /** Makes a node, such as `$('<rect>', { x: 10 })`, which is live at once; or selects nodes, such as `$('.coin')`. */
  (tagOrSelector: Nodes, attributes?: Attributes): Wrapper;
  /** The same as `$.ready`. */
  (hook: ($: Dollar) => unknown): Dollar;
  /** The wrapper's prototype. A function put here becomes a method, with the wrapper as `this`. */
  fn: Wrapper;
  /** Runs once in the first frame, before any tick; or in the next frame if that has passed. */
  ready(hook: ($: Dollar) => unknown): Dollar;
  /** Runs every frame after its ticks, also in a pause, with the real seconds since the last frame. */
  update(hook: (dt: number, $: Dollar) => unknown, options?: Omit<Owned, 'clock'>): Dollar;
  /** The same, after every `update` hook. */
  render(hook: (dt: number, $: Dollar) => unknown, options?: Omit<Owned, 'clock'>): Dollar;
  /** Runs once when the game ends. */
  exit(hook: ($: Dollar) => unknown): Dollar;
  /** Ends the game after this frame. */
  quit(): void;
  /** What `--scene` or `project.json` asked for. */
  startScene: string | null;
  /** The same as `console.log`. */
  log(...values: unknown[]): void;
  /** Calls the function. Nodes are as cheap to make and remove outside a batch. */
  batch<T>(body: ($: Dollar) => T): T;
  /** `{ x, y }` */
  vec(x?: number, y?: number): Point;
  /** The colour as a packed number. */
  color(color: Color): number;
  /** The colour with another alpha, from 0 to 1, as a packed number. */
  alpha(color: Color, alpha: number): number;
  agent: Agent;
  diag: Diag;
  window: GameWindow;
}

/** `$.agent` */
interface Agent {
  /** Whether the game runs with no window. */
  headless: boolean;
  /** The seed of this run. */
  seed: number;
  /** The same as `$.time.frame`. */
  frame(): number;
  /** The same as `$.time.realNow`. */
  time(): number;
}

/** One of the codes in [Errors](../errors.md). An error that `$` throws has one as its `code`. */
type ErrorCode = `E_${string}`;

interface Diagnostic {
  severity: 'error' | 'warning';
  code: ErrorCode;
  message: string;
  file?: string;
  line?: number;
  column?: number;
  stack: string | null;
  /** How often it has happened. */
  count: number;
}

/** `$.diag` */
interface Diag {
  /** Every error and warning so far, as `--report` lists them. */
  list(): Diagnostic[];
  /** How many more there were than the list holds. */
  dropped(): number;
  /** Bytes of script memory: now, and after the last collection of garbage. */
  heap(): { size: number; live: number };
}

/** `console` */
interface Console {
  /** Prints to standard output. */
  log(...values: unknown[]): void;
  info(...values: unknown[]): void;
  debug(...values: unknown[]): void;
  /** Prints to standard error. It does not fail a headless run: throw for that. */
  error(...values: unknown[]): void;
  warn(...values: unknown[]): void;
  /** Prints to standard error unless the condition holds. */
  assert(condition: unknown, ...values: unknown[]): void;
}

declare var console: Console;

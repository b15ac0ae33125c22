// # Automation and debugging
// What a game shows to a program that drives it, and to its author. [Automation](../automation.md) is the guide.

interface Dollar {
  debug: Debug;
}

/** `$.agent` */
interface Agent {
  /** Whether `--agent` drives the run. */
  active: boolean;
  /** Adds what the function gives to every snapshot, under this name. */
  expose(name: string, read: () => unknown): this;
  /** Describes the first match. */
  node(selector: Nodes): NodeBrief | null;
  /** Describes the matches: all of them if the limit is 0, the default. */
  nodes(selector?: Nodes, limit?: number): NodeBrief[];
  /** What the `state` command gives. */
  snapshot(options?: { entities?: EntityFilter }): Record<string, any>;
}

interface EntityFilter {
  sel?: string;
  limit?: number;
  /** The fields of `NodeBrief` to keep. */
  fields?: string[];
}

/** Numbers have two decimals. */
interface NodeBrief extends Point, Size {
  uid: number;
  id: string | null;
  tag: string;
  /** Joined by spaces. */
  class: string | null;
  angle: number;
  hp: number;
  max_hp: number;
  team: number | string;
  alive: boolean;
  visible: boolean;
  body: BodyKind | null;
  /** Whether its tag starts with `ui.`. */
  ui: boolean;
  /** Its attribute of that name, or null. */
  aria: unknown;
}

/** `$.debug` */
interface Debug {
  stats(): DebugStats;
  /** Adds what the function gives to `stats().watches`. It runs only when `stats` does. */
  watch(name: string, read: () => unknown): this;
  unwatch(name: string): this;
  profiler: Profiler;
}

/** `nodes` and `bodies` are as of now, and the other counts as of the last frame. */
interface DebugStats {
  fps: number;
  frame: number;
  tick: number;
  /** The CPU's time for the last frame. */
  frame_ms: number;
  nodes: number;
  bodies: number;
  sprites: number;
  particles: number;
  lights: number;
  shadow_segments: number;
  draw_calls: number;
  script_heap_kb: number;
  watches: Record<string, unknown>;
}

/** `$.debug.profiler`: stopwatches around parts of a script, in real time. Up to 1,000 names. */
interface Profiler {
  start(name: string): void;
  /** Gives the milliseconds since `start`. */
  end(name: string): number;
  report(): Record<string, { calls: number; total_ms: number; avg_ms: number; max_ms: number }>;
  reset(): void;
}

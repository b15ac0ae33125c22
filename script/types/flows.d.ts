// # Flows, signals and patterns
// See [Flows](../flows.md).

interface FlowOptions extends Scoped {
  /** It is cancelled when this node dies, is removed or is released. */
  node?: Nodes;
  /** `false` lets it go on after that node's death. */
  untilDeath?: boolean;
  clock?: Clock;
}

/** A time to wait, a flow or promise to wait for, a generator to run, or a function that may give one of those. */
type FlowStep = number | Thenable | Generator<any, unknown, any> | ((index: number) => unknown);

type Thenable = { then(onDone: (value: any) => any, onFailure: (error: any) => any): unknown };

/** A flow */
interface Flow extends Cancellable {
  readonly state: 'pending' | 'done' | 'failed' | 'cancelled';
  /** Runs at once when the flow ends, and gives a new flow. After a cancel neither runs, so an `await` never returns. */
  then(onDone?: ((value: any) => unknown) | null, onFailure?: ((error: any) => unknown) | null): Flow;
  catch(onFailure: (error: any) => unknown): Flow;
  /** Runs however the flow ends, and gives the same flow. */
  finally(onEnd: (state: Flow['state']) => unknown): this;
  /** Also cancels what it waits for, and what waits for it. Gives whether it was pending. */
  cancel(): boolean;
  value(): any;
  done(): boolean;
  isPending(): boolean;
  isCancelled(): boolean;
}

/** `$.flow` */
interface Flows {
  /** The first step starts at once, and each other on the tick after the one before has ended. Gives their results. */
  series(steps: FlowStep[], options?: FlowOptions): Flow;
  /** The same for one function, `n` times; below 0, for ever. */
  repeat(n: number, step: (index: number) => unknown, options?: FlowOptions): Flow;
  /** One failed step fails it, and cancels the others. */
  parallel(steps: FlowStep[], options?: FlowOptions): Flow;
  /** Ends as the first step to end does, and cancels the others. */
  race(steps: FlowStep[], options?: FlowOptions): Flow;
  /** Runs a generator, which yields steps and gets their results. It loses no tick between them. */
  run(body: () => Generator<any, unknown, any>, options?: FlowOptions): Flow;
  /** `delay(0)` is done already. */
  delay(ms: number, options?: FlowOptions): Flow;
  after(ms: number, step: () => unknown, options?: FlowOptions): Flow;
  /** Tests now and on each tick, and gives the first truthy result. */
  until(test: () => unknown, options?: FlowOptions): Flow;
  /** Gives the next event of that name from the nodes, or from `$` for null. Their removal does not end the wait: `node` does. */
  event(nodes: Nodes, name: string, options?: FlowOptions): Flow;
  /** Cancels the step and fails with `E_EXPIRED` if it takes longer. */
  timeout(ms: number, step: FlowStep, options?: FlowOptions): Flow;
  cancel(flow: Flow | null | undefined): boolean;
  /** Gives how many there were. */
  cancelAll(): number;
  /** Pending flows, patterns, tasks and waits, without those that another waits for. */
  active(): number;
  /** Game time, in milliseconds. */
  now(): number;
}

interface SignalOptions extends Scoped {
  /** It is dropped when this node is removed or released. */
  node?: Nodes;
  /** Higher is earlier. Equals go in the order they subscribed. */
  priority?: number;
}

/** `$.signal` */
interface Signals {
  /** Gives an id. */
  on(name: string, handler: (...args: any[]) => unknown, options?: SignalOptions): number;
  once(name: string, handler: (...args: any[]) => unknown, options?: SignalOptions): number;
  /** Gives how many it dropped. */
  off(name: string, handlerOrId?: number | ((...args: any[]) => unknown)): number;
  /** Gives how many were called. Inside a handler it is queued until the current signal is through, and gives 0. */
  emit(name: string, ...args: unknown[]): number;
  /** Gives the next signal's arguments, or fails with `E_EXPIRED`. */
  waitFor(name: string, options?: FlowOptions & { timeout?: number }): Flow;
  clear(name?: string): number;
  count(name?: string): number;
  has(name: string): boolean;
  names(): string[];
}

interface TaskOptions extends FlowOptions {
  /** Real milliseconds in each frame; 4 by default. */
  budget?: number;
  label?: string;
  done?(cancelled: boolean): unknown;
}

/** A task */
interface Task extends Cancellable {
  /** From 0 to 1. */
  readonly progress: number;
  /** Whether it has ended, for whatever reason. */
  readonly finished: boolean;
  readonly label: string;
  abort(): boolean;
  /** As a flow's. The value is what the generator returned. */
  then: Flow['then'];
}

/** `$.task` */
interface Tasks {
  chunked(options: TaskOptions & { total: number; step(index: number, total: number): unknown }): Task;
  /** Each `yield` is a chance to wait for the next frame. A number from 0 to 1 is the progress. */
  each(body: () => Iterator<unknown>, options?: TaskOptions): Task;
  list<T>(items: Iterable<T>, step: (item: T, index: number) => unknown, options?: TaskOptions): Task;
  running(): number;
  abortAll(): number;
}

interface PatternStep {
  do?: string;
  wait?: number | number[] | string;
  pattern?: string;
  repeat?: number | string;
  until?: string;
  steps?: PatternStep[];
  parallel?: PatternStep[];
  race?: PatternStep[];
  choose?: PatternStep[];
  clip?: string;
  marker?: string;
  event?: string;
  signal?: string;
  emit?: string;
  with?: Record<string, unknown>;
  if?: string;
  unless?: string;
  timeout?: number | string;
  label?: string;
  weight?: number | string;
}

interface PatternData {
  version?: number;
  /** With their defaults. */
  params?: Record<string, unknown>;
  steps: PatternStep[];
}

/** It gets the step's `with`. The pattern waits for a flow, tween or promise that it gives. */
type PatternAction = (args: any, context: { node: Wrapper; random: Random; params: any; index: number }) => unknown;

/** A running pattern */
interface PatternRun extends Flow {
  /** The last label passed, and each step that is waiting. Times are in milliseconds. */
  debug(): {
    name: string;
    state: Flow['state'];
    label: string | null;
    elapsed: number;
    waits: { step: string; waitsFor: string; elapsed: number }[];
  };
}

/** `$.pattern` */
interface Patterns {
  /** Registers a function for `do`, `if`, `unless` and `until`. */
  action(name: string, action: PatternAction): this;
  define(name: string, data: PatternData): this;
  /** Reads `{ version: 1, patterns: { name: data } }`. A file with a fault defines nothing. */
  load(path: string): this;
  has(name: string): boolean;
  /** `stream` names the random stream, which is `'pattern'` by default. */
  run(name: string, options?: FlowOptions & { params?: Record<string, unknown>; stream?: string }): PatternRun;
}

interface TraceEntry {
  id: number;
  tick: number;
  name: string;
  /** `#id` or `tag:uid`; null for a signal or a global event. */
  node: string | null;
  source: string | null;
  data: any;
}

/** `$.trace` */
interface Trace {
  /** Keeps the last `limit` events and signals, 1,000 by default, or those named in `only`. */
  start(options?: { limit?: number; only?: string[] }): this;
  stop(): this;
  clear(): this;
  /** Oldest first. */
  list(): TraceEntry[];
}

/** `$` */
interface Dollar {
  flow: Flows;
  signal: Signals;
  task: Tasks;
  pattern: Patterns;
  trace: Trace;
}

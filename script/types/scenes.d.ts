// # Scenes and scopes
// See [Scenes and scopes](../scenes.md).

interface Scoped {
  /** The owner. By default it is the scope that the calling code runs in. */
  scope?: Scope | null;
}

interface ScopeOptions extends Scoped {
  /** The scope closes when this node is removed or released. */
  node?: Nodes;
  /** It also closes when that node dies. */
  untilDeath?: boolean;
  /** Leaves the nodes that are made in it to the scope around it. */
  keepNodes?: boolean;
}

/** A scope */
interface Scope {
  readonly state: 'active' | 'closing' | 'closed';
  /** Calls the function. The scope owns what it makes, and what its callbacks make later. */
  run<T>(body: (scope: Scope) => T): T;
  /** When the scope closes it calls this function, or this thing's `cancel`, `close`, `release`, `destroy`, `abort` or `stop`. */
  own<T extends object>(thing: T): T;
  /** The live nodes that it owns. */
  nodes(): Wrapper;
  /** Ends its inner scopes, then what else it owns, newest first, then its nodes. */
  close(): void;
}

/** A scene */
interface Scene {
  /** The scene's scope owns all that it makes, global handlers, signals, machines and flows included. */
  scoped?: boolean;
  /** Runs while the old scene still does. It may give a promise, flow or task; its result goes to `enter`. */
  prepare?($: Dollar, data: any): unknown;
  enter?($: Dollar, prepared: any): unknown;
  exit?($: Dollar): unknown;
  /** Every frame, before `$.update`. */
  update?(dt: number, $: Dollar): unknown;
  render?($: Dollar): unknown;
  [field: string]: any;
}

type SceneTransition = 'none' | 'fade' | 'wipe' | 'checker';

interface LoadOptions {
  transition?: SceneTransition;
  /** The real time of each half of the transition. */
  ms?: number;
  /** Goes to `prepare`, or to `enter` if there is none. */
  data?: unknown;
  /** Keeps `ui.*` nodes. */
  keepUI?: boolean;
}

interface LoadingStep {
  label?: string;
  /** How often `work` is called; once by default. */
  total?: number;
  work(index: number): unknown;
}

interface AsyncLoadOptions extends LoadOptions {
  /** Worked through in slices of a frame, before `prepare`. */
  steps?: LoadingStep[];
  /** Loaded in the background, before the steps. The scene holds them until it ends. */
  resources?: ResourceName[];
}

/** `$.scene` */
interface Scenes {
  /** A function is the scene's `enter`. In each hook `this` is the scene. */
  add<T extends Scene>(name: string, scene: (T & ThisType<T>) | (($: Dollar, data: any) => unknown)): this;
  /** Switches after the current tick. The last request wins, and an unknown name is logged. */
  load(name: string, options?: LoadOptions): Scenes;
  /** The same as `load`. */
  change(name: string, options?: LoadOptions): Scenes;
  /** The same, and gives whether the scene was entered. */
  loadAsync(name: string, options?: AsyncLoadOptions): Promise<boolean>;
  restart(options?: LoadOptions): Scenes;
  /** Notes the current scene's name, and loads another. Nothing is suspended. */
  push(name: string, options?: LoadOptions): Scenes;
  /** Loads the last noted scene afresh. */
  pop(options?: LoadOptions): Scenes;
  stack(): string[];
  /** Sets the defaults, which are `'fade'` and 300 ms. */
  transition(transition?: SceneTransition, ms?: number): this;
  /** From a request until its transition ends. */
  busy(): boolean;
  /** The share of the resources and the loading steps that is done. */
  progress(): number;
  /** Null before the first scene. */
  current(): string | null;
  names(): string[];
  has(name: string): boolean;
  remove(name: string): boolean;
  /** Closes when the current scene ends. */
  readonly scope: Scope | null;
}

/** `$` */
interface Dollar {
  scene: Scenes;
  /** Opens a scope inside `options.scope`, or inside the one that the calling code runs in. */
  scope(options?: ScopeOptions): Scope;
}

interface Attributes {
  /** The scope that removes the node. It is read when the node is made. */
  scope?: Scope | null;
}

/** `$.diag` */
interface Diag {
  /** What is alive, for finding leaks. `subscriptions` are event handlers and frame hooks. */
  counts(): Record<'nodes' | 'bodies' | 'subscriptions' | 'timers' | 'scopes' | 'callbacks', number>;
}

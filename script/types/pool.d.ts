// # Pools
// A released node has no body and matches no selector. Spawning resets it to the template and keeps its handlers.
// One that a contact's handler releases is not given out again in that tick, so the other side still hears of it.

/** The other keys are the template's attributes. */
interface PoolOptions extends Attributes {
  name: string;
  /** `rect` by default. */
  tag?: string;
  /** How many may be out at once: 128 by default. */
  max?: number;
  /** How many to make at once. */
  initial?: number;
  onAcquire?(node: RawNode, attributes: Attributes): unknown;
  onRelease?(node: RawNode): unknown;
}

interface PoolStats {
  readonly name: string;
  readonly created: number;
  readonly active: number;
  readonly free: number;
  readonly max: number;
  readonly spawned: number;
  readonly released: number;
  /** Spawns that found the pool full. */
  readonly skipped: number;
}

/** A pool */
interface Pool extends PoolStats {
  /** Gives an empty wrapper when the pool is full. Handlers given here last until the release. */
  spawn(attributes?: Attributes): Wrapper;
  /** Gives whether any of the nodes was out. */
  release(nodes: Nodes): boolean;
  releaseAll(): number;
  /** Removes all of its nodes. */
  clear(): number;
  /** Those that are out. */
  nodes(): Wrapper;
  stats(): PoolStats;
}

/** `$.pool` */
interface Pools {
  /** A repeated name gives the existing pool. */
  create(options: PoolOptions): Pool;
  spawn(name: string, attributes?: Attributes): Wrapper;
  release(nodes: Nodes): boolean;
  /** Of one pool, or of all. */
  releaseAll(name?: string): number;
  /** Removes one pool with its nodes, or all. */
  clear(name?: string): number;
  get(name: string): Pool | null;
  has(name: string): boolean;
  stats(): Record<string, PoolStats>;
}

/** On nodes */
interface Wrapper {
  /** Gives the nodes back to their pools, and ends their timers, tweens and children. */
  release(): this;
}

/** `$` */
interface Dollar {
  pool: Pools;
}

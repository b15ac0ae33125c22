// # Processing
// Which updates a node gets. See [Scenes and scopes](../scenes.md#processing).

/** Processing */
interface Processing {
  /** Its `$.update` and `$.render` hooks, and its state machines. */
  update: boolean;
  /** Its tick hooks, controls and behaviours. */
  fixed: boolean;
  /** Its clips and tweens. */
  animation: boolean;
  /** Its timers and its lifetime. */
  timers: boolean;
  /** Its body. Turning this off zeroes the velocity. */
  physics: boolean;
}

/** The wrapper */
interface Wrapper {
  /** Changes the kinds that are given. With `children`, for today's descendants too. */
  processing(policy: Partial<Processing> & { children?: boolean }): this;
  processing(): Processing;
  /** Switches all but `animation`. */
  active(on: boolean): this;
  active(): boolean;
}

interface WatchOptions {
  /** A node enters this far outside the edge; 0 by default. */
  margin?: number;
  /** It leaves this much further out; 16 by default. */
  hysteresis?: number;
  /** A part of the world, in place of the screen. */
  region?: Rect;
  /** One camera view. By default any counts. */
  view?: string;
  /** Stops watching at the first entry. */
  once?: boolean;
}

/** `$.activation` */
interface Activation {
  /** Sends the nodes `screen:enter` and `screen:exit`; for a region, also `region:enter` and `region:exit`. */
  watch(nodes: Nodes, options?: WatchOptions): Wrapper;
  /** The same, and they are `active` only while inside. */
  auto(nodes: Nodes, options?: WatchOptions): Wrapper;
  unwatch(nodes: Nodes): Wrapper;
  /** Whether the first node is inside now, by its watch's options if none are given. */
  visible(nodes: Nodes, options?: WatchOptions): boolean;
}

/** `$` */
interface Dollar {
  activation: Activation;
}

// # Events
// Handlers run at once, in the order they were added. See [Nodes](../nodes.md#events) for the events themselves.

/** What a handler gets */
interface GameEvent {
  /** The node. It is null for `$.emit`. */
  self: Wrapper;
  /** The same as `self`. */
  readonly target: Wrapper;
  /** Who caused it, such as the source of damage, or else `self`. */
  source: Wrapper;
  name: string;
  /** The same as `name`. */
  readonly type: string;
  data: any;
  /** Seconds: a tick's on the tick, and otherwise the frame's. */
  dt: number;
  frame: number;
  /** Skips the remaining handlers of this list. */
  stop(): void;
  /** Sets `defaultPrevented`, for later handlers to read. */
  preventDefault(): void;
  defaultPrevented: boolean;
}

type Handler = (this: Wrapper, event: GameEvent) => void;

/** On nodes */
interface Wrapper {
  on(name: string, handler: Handler, options?: Scoped): this;
  /** Without a handler drops all of that name, and without a name all. */
  off(name?: string, handler?: Handler): this;
  /** Nothing bubbles to the parent. */
  emit(name: string, data?: unknown): this;
  /** The same as `emit`. */
  trigger(name: string, data?: unknown): this;
}

/** `$` */
interface Dollar {
  /** Hears `$.emit`, and every node's events: as `NAME`, then `entity:NAME`, `entity:TAG:NAME` and `*`. */
  on(name: string, handler: Handler, options?: Scoped): this;
  off(name?: string, handler?: Handler): this;
  emit(name: string, data?: unknown): this;
}

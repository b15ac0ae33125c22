// # Nodes
// A wrapper holds a list of nodes. Setters act on all of them and give the wrapper back; getters read the first. On an
// empty wrapper setters do nothing, and getters give 0, `false`, `''` or the like. See [Nodes](../nodes.md).

/** Applied in the order of their keys. Any other key goes to `node.attrs`. */
interface Attributes {
  /** A repeated id goes to the newer node. */
  id?: string | number;
  /** One or several, with spaces between. */
  class?: string;
  /** An extra tag, as `addTag` adds. */
  tag?: string;
  parent?: Nodes | World;
  on?: Record<string, Handler>;
  x?: number;
  y?: number;
  w?: number;
  h?: number;
  width?: number;
  height?: number;
  angle?: number;
  scale?: number;
  alpha?: number;
  opacity?: number;
  visible?: boolean;
  color?: Color;
  layer?: number;
  depth?: number;
  z?: number;
  /** Raises `maxHp` if need be. */
  hp?: number;
  maxHp?: number;
  team?: number | string;
  value?: number | string;
  max?: number;
  radius?: number;
  [key: string]: any;
}

/** A raw node, as `.get()` gives it */
interface RawNode {
  /** Counts up in creation order. */
  readonly uid: number;
  id: string | null;
  readonly tag: string;
  x: number;
  y: number;
  w: number;
  h: number;
  angle: number;
  scale_x: number;
  scale_y: number;
  alpha: number;
  visible: boolean;
  layer: number;
  depth: number;
  hp: number;
  cur_hp: number;
  max_hp: number;
  team: number | string;
  /** The attributes that the engine does not know. */
  readonly attrs: Record<string, any>;
  /** Adding and deleting changes the node. */
  readonly classes: Set<string>;
  readonly removed: boolean;
  toJSON(): object;
}

/** The wrapper as a list */
interface Wrapper extends Iterable<RawNode> {
  /** Counts the nodes that it was made with, removed since or not. */
  readonly length: number;
  readonly nodes: RawNode[];
  toArray(): RawNode[];
  toJSON(): RawNode[];
  /** A negative index counts from the end. */
  get(index?: number): RawNode | undefined;
  /** The first node's place among all nodes. */
  index(): number;
  /** Whether any of the nodes is still in the game. */
  exists(): boolean;
  /** Skips nodes that are gone by their turn, so removing inside is safe. */
  each(visit: (index: number, one: Wrapper) => unknown): this;
  eachNode(visit: (index: number, node: RawNode) => unknown): this;
  map<T>(transform: (index: number, one: Wrapper) => T): T[];
  every(test: (index: number, one: Wrapper) => unknown): boolean;
  some(test: (index: number, one: Wrapper) => unknown): boolean;
  reduce<T>(combine: (total: T, one: Wrapper, index: number) => T, initial: T): T;
  filter(test: Nodes | ((index: number, one: Wrapper) => unknown)): Wrapper;
  not(test: Nodes | ((index: number, one: Wrapper) => unknown)): Wrapper;
  first(): Wrapper;
  last(): Wrapper;
  eq(index: number): Wrapper;
  slice(start?: number, end?: number): Wrapper;
  /** These and the others, each once. */
  add(others: Nodes): Wrapper;
  /** Those whose centre is within the radius. */
  within(target: Target, radius: number): Wrapper;
  /** Whether there are nodes, and all match. */
  is(test: Nodes | ((index: number, one: Wrapper) => unknown)): boolean;
  /** Whether a node or a descendant matches. */
  has(selector: string): boolean;
}

/** Attributes, classes and data */
interface Wrapper {
  /** With no argument, a copy of `node.attrs`. */
  attr(): Record<string, any>;
  attr(key: string): any;
  attr(key: string, value: unknown): this;
  attr(attributes: Attributes): this;
  /** A store apart from the attributes, which the engine never reads. */
  data(): Record<string, any>;
  data(key: string): any;
  data(key: string, value: unknown): this;
  data(entries: Record<string, unknown>): this;
  addClass(names: string): this;
  removeClass(names: string): this;
  toggleClass(names: string, on?: boolean): this;
  hasClass(name: string): boolean;
  /** Reads the node's tag, or adds an extra one. */
  tag(): string;
  tag(name: string): this;
  /** Extra tags are listed by `attr('tags')`. Selectors do not see them. */
  addTag(names: string): this;
  removeTag(names: string): this;
  speed(): number;
  speed(pxPerSecond: number): this;
  team(): number | string;
  team(team: number | string): this;
  value(): any;
  value(value: number | string): this;
  max(): number;
  max(max: number): this;
}

/** Colour and order */
interface Wrapper {
  /** Reads as `#rrggbb` or `#rrggbbaa`. It tints a sprite. */
  color(): string;
  color(color: Color): this;
  /** From 0 to 1. Children inherit it. */
  alpha(): number;
  alpha(alpha: number): this;
  opacity(): number;
  opacity(alpha: number): this;
  /** Hiding a node hides its children, and stops neither logic nor physics. */
  hide(): this;
  show(): this;
  visible(on?: boolean): this;
  /** The node's own flag. */
  isVisible(): boolean;
  /** Nodes draw by layer, then depth, then creation. */
  layer(): number;
  layer(layer: number): this;
  depth(): number;
  depth(depth: number): this;
  /** Of a light, or half the size of a circle. */
  radius(): number;
  radius(px: number): this;
  /** Of a light. */
  intensity(): number;
  intensity(intensity: number): this;
}

interface Reparenting {
  /** `world` leaves the node where it is. `local` keeps its offset, and makes it follow the new parent. */
  keep?: 'world' | 'local';
}

/** Parents and children */
interface Wrapper {
  /** `$.world` means no parent. A cycle is an `E_CYCLE` error, and changes nothing. */
  appendTo(parent: Nodes | World, options?: Reparenting): this;
  prependTo(parent: Nodes | World, options?: Reparenting): this;
  append(children: Nodes, options?: Reparenting): this;
  prepend(children: Nodes, options?: Reparenting): this;
  /** The node stays live, with no parent. */
  detach(): this;
  parent(selector?: string): Wrapper;
  children(selector?: string): Wrapper;
  /** Among all descendants. */
  find(selector?: string): Wrapper;
  /** The node itself or its nearest ancestor that matches. */
  closest(selector: string): Wrapper;
  siblings(selector?: string): Wrapper;
  /** At once, with children, body, timers and tweens. Removing twice is harmless. */
  remove(): this;
}

/** Health */
interface Wrapper {
  /** Sets both the hit points and their maximum, and sends no event. */
  health(): number;
  health(hp: number): this;
  /** Stops at 0, has no cap, and sets the maximum if there was none. */
  hp(): number;
  hp(hp: number): this;
  maxHp(): number;
  maxHp(hp: number): this;
  /** Whether the node is in the game and has hit points. */
  alive(): boolean;
  /** Does nothing while dead or invulnerable. Death removes nothing. */
  damage(amount: number, source?: Nodes): this;
  /** Up to the maximum. It can revive. */
  heal(amount: number): this;
  /** Ignores invulnerability. */
  kill(source?: Nodes): this;
  /** In game time. */
  invulnerable(): boolean;
  invulnerable(ms: number): this;
  /** Restores all hit points. Given a point, also teleports there and stops. */
  respawn(x?: number | Target, y?: number): this;
}

/** `$` */
interface Dollar {
  world: World;
  selectors: Selectors;
  /** The same as `$.world.count`. */
  count(selector?: string): number;
  /** The matching raw nodes. */
  find(selector: string): RawNode[];
  /** The topmost visible node at a point of the world, or under the mouse. */
  pick(point?: Target): Wrapper;
}

/** `$.world` */
interface World {
  /** `$('<tag>', attributes)` at a point. The brackets are optional. */
  spawn(tag: string, x?: number, y?: number, attributes?: Attributes): Wrapper;
  all(): Wrapper;
  /** With no selector, leaves out the walls of `bounds`. */
  count(selector?: string): number;
  /** The nodes whose box is within the radius of a point, with a body or not.  */
  query(x: number, y: number, radius?: number): Wrapper;
  /** Gives how many nodes went, descendants included. */
  remove(nodes: Nodes): number;
  /** Removes all but the walls of `bounds`, and nodes of class `scene-persistent` with their descendants. */
  clear(): number;
  /** The same as `$.time.scale`. */
  timeScale: Time['scale'];
}

/** `$.selectors` */
interface Selectors {
  /** Adds a pseudo-class. The test gets what stood in its brackets. */
  register(name: string, test: (node: RawNode, argument?: string) => unknown): this;
}

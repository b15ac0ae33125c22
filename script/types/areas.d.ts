// # Areas and zones
// Named shapes on a node, and trigger zones. [Areas and zones](../areas.md) explains how they behave. Lengths are in
// pixels, angles in radians and times in milliseconds.

/** Options of an area */
interface AreaOptions {
  /** `'box'` by default, or what `radius` or `points` imply. `'body'` follows the node's own shape and size. */
  shape?: 'box' | 'circle' | 'capsule' | 'polygon' | 'body';
  /** 32 by default. */
  w?: number;
  h?: number;
  /** Of a circle or a capsule. */
  radius?: number;
  /** A convex polygon's `[x, y, x, y, …]`, of 3 to 8 points. */
  points?: ArrayLike<number>;
  /** From the node's centre. It turns and flips with the node, and is not scaled. */
  x?: number;
  y?: number;
  angle?: number;
  /** True by default. False makes it an obstacle to other nodes. */
  sensor?: boolean;
  /** True by default. */
  enabled?: boolean;
  /** Whether its overlaps are contact events. True by default, but false for a box made with a combat option. */
  contacts?: boolean;
  /** The name by default. `'hitbox'` and `'hurtbox'` take part in hits. */
  role?: string;
  /** By default the nearest node with health, from this one upward, or else this one. */
  owner?: Nodes | null;
  /** By default the node's. Hits inherit only the layer. */
  layer?: LayerBits | null;
  mask?: LayerBits | null;
  group?: number | null;
}

/** What `area` and `areas` give */
interface AreaInfo extends Point, Size {
  name: string;
  role: string;
  enabled: boolean;
  shape: string;
  angle: number;
  sensor: boolean;
  contacts: boolean;
  layer: number;
  mask: number;
  group: number;
  /** Null once it has been freed. */
  owner: Wrapper | null;
  /** The id of an open hit box's attack. */
  attack: number | null;
}

/** What `areaOverlap` gives */
interface AreaOverlap {
  /** For a tile, its map. */
  node: Wrapper;
  owner: Wrapper | null;
  body: number;
  shape: string;
  /** Null for the node's body. */
  area: string | null;
  role: string | null;
}

/** On nodes */
interface Wrapper {
  /** Makes an area, or changes the options that are given. */
  area(name: string, options: AreaOptions & HitboxOptions & Omit<HurtboxOptions, 'knockback'>): this;
  area(name: string): AreaInfo | null;
  /** `area` with the role `'interaction'`. */
  interaction(name: string, options?: AreaOptions): this;
  /** Opening a hit box starts a new attack. An unknown name is `E_UNKNOWN_NAME`, or reads as false. */
  areaOn(name: string, on: boolean): this;
  areaOn(name: string): boolean;
  /** In the order they were made. */
  areas(): AreaInfo[];
  /** What it overlaps now, oldest node first. Empty while it is off. */
  areaOverlap(name: string): AreaOverlap[];
  removeArea(name: string): this;
}

/** Attributes */
interface Attributes {
  /** Makes the node a zone, as the tag or class `trigger` does. */
  trigger?: boolean;
  /** What a zone notices, with a body or not. By default it is every body. */
  detect?: Nodes | ((node: RawNode) => unknown);
}

/** Rules of a zone */
interface ZoneRules {
  /** False ends its visits. */
  enabled?: boolean;
  /** One visit in all, until `rearm`. */
  once?: boolean;
  /** After an `enter`, no other visit begins for this long. */
  cooldown?: number;
  /** A visit lasts until its target is this far outside. */
  hysteresis?: number;
  /** It notices only nodes on these layers. */
  layers?: LayerBits | null;
  /** Sends `stay` for each visit: on every step, or at this interval. */
  stay?: boolean | number;
  /** The clock of `stay`: `'simulation'` by default. */
  clock?: 'simulation' | 'presentation' | 'ui';
}

/** Options of `$.triggers.zone` */
interface ZoneOptions extends Attributes, ZoneRules {
  onEnter?: (other: Wrapper, self: Wrapper) => unknown;
  /** It turns `stay` on. */
  onStay?: (other: Wrapper, self: Wrapper) => unknown;
  onLeave?: (other: Wrapper, self: Wrapper) => unknown;
}

/** `$.triggers` */
interface Triggers {
  /** Makes a `<trigger>`, of 100×100 by default. */
  zone(options?: ZoneOptions): Wrapper;
  /** Changes the rules that are given, for zones of any kind. */
  set(zones: Nodes, rules: ZoneRules): this;
  /** Whether a visit could begin now. */
  armed(zone: Nodes): boolean;
  /** Forgets that `once` is used up, and ends a cooldown. */
  rearm(zones: Nodes): this;
  list(): Wrapper[];
  /** Removes every zone. */
  clear(): this;
  /** As of the last tick. */
  inside(zone: Nodes, node: Nodes): boolean;
  count(zone: Nodes): number;
}

/** `$` */
interface Dollar {
  triggers: Triggers;
}

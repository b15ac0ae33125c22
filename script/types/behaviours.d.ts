// # Behaviours
// What nodes do by themselves, with no script on the tick. [Behaviours](../behaviours.md) explains them. Lengths are in
// pixels, speeds in px/s and times in milliseconds.

type Lifetime = number | { ticks: number } | null;

/** Attributes */
interface Attributes {
  /** Each of these reads back as whether it is on. */
  patrol?: PatrolOptions | boolean | null;
  chase?: Nodes | (ChaseOptions & { target: Nodes }) | false | null;
  projectile?: ProjectileOptions | boolean | null;
  /** On `<particles>` it is that of each particle. */
  lifetime?: Lifetime | number[];
}

/** On nodes */
interface Wrapper {
  /** Goes to and fro, and sends `turn`. Null stops it. */
  patrol(options?: PatrolOptions | null): this;
  /** Goes straight for a node, and sends `spot`, `reach` and `lose`. Null stops it. */
  chase(target: Nodes | null, options?: ChaseOptions): this;
  /** Makes the node a shot, which sends `bounce` and `expire`. Null leaves a plain bullet. */
  projectile(options?: ProjectileOptions | null): this;
  /** What is left of it, or null. */
  lifetime(): number | null;
  /** Then sends `expire`, and removes the node or releases it to its pool. Null is for ever. */
  lifetime(time: Lifetime): this;
}

/** Options of `patrol` */
interface PatrolOptions {
  /** By default the node's own, or else 150. */
  speed?: number;
  /** 1, the default, starts to the right, and −1 to the left. */
  direction?: number;
  /** Whether it turns where its floor ends: true by default. */
  edges?: boolean;
  /** Whether it turns at what it runs into: true by default. */
  walls?: boolean;
  /** How far it goes to each side of where it starts, or the least and the greatest x. */
  range?: number | number[];
  /** Points of the world to visit, from the first. What falls heeds only their x. */
  waypoints?: Target[];
  /** From the last waypoint on to the first, and not back again. */
  loop?: boolean;
  /** How long it stands at each turn. */
  wait?: number;
  /** Mirrors the node to face the way that it goes: true by default. */
  flip?: boolean;
}

/** Options of `chase` */
interface ChaseOptions {
  /** By default the node's own, or else 150. */
  speed?: number;
  /** How near the target must come to be spotted. By default it is spotted anywhere. */
  range?: number;
  /** How far it must get to be lost again: 1.25 times the range by default. */
  loseRange?: number;
  /** How near it goes, from centre to centre: 0 by default. */
  stopDistance?: number;
  /** Whether walls hide the target. */
  sight?: boolean;
  /** Whether it stops where its floor ends: true by default. */
  edges?: boolean;
  /** Whether it jumps when a wall is in its way. */
  jump?: boolean;
  /** True by default. */
  flip?: boolean;
}

/** Options of `projectile` */
interface ProjectileOptions {
  /** In degrees: 0 is right and 90 is down. */
  angle?: number;
  /** A vector of any length, or 1 or −1 for right or left. */
  direction?: Point | number[] | number;
  /** What it is aimed at, unless it has an angle or a direction, and what it homes on. */
  target?: Target;
  /** By default the node's own, or else 400. */
  speed?: number;
  /** In px/s², downward if it is one number. True is the world's. */
  gravity?: number | Point | number[] | boolean;
  /** How fast it turns towards the target, in degrees a second. */
  homing?: number;
  /** How many times it bounces off walls. */
  bounces?: number;
  /** The share of its speed into a wall that a bounce keeps: 1 by default. */
  bounciness?: number;
  /** How far it flies before it expires. */
  range?: number;
  /** What a strike does once the bounces are used up: `'expire'` by default. */
  onWall?: 'expire' | 'stop' | 'slide';
  /** Turns the node to point the way that it goes. */
  rotate?: boolean;
}

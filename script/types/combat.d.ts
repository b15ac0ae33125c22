// # Combat
// Hit boxes, hurt boxes, scripted blows and feedback. [Combat](../combat.md) explains how they behave. Speeds are in
// px/s and times in milliseconds.

/** Options of any attack */
interface AttackOptions {
  /** A hit box without `damage` or `knockback` deals no hits. */
  damage?: number | null;
  /** A name of the game's own, such as `'fire'`. */
  type?: string | null;
  /** A speed along the blow; or `x`, turned the way of the blow, and `y`. It fades out over `ms`, 200 by default. */
  knockback?: number | { x?: number; y?: number; speed?: number; ms?: number } | null;
  /** By default the owner's, or the node's if that is 0. Team 0 has no friends. */
  team?: number | null;
  /** Hits its own team too, though never its owner. */
  friendlyFire?: boolean;
  /** Hits the same target again after this long. By default, never. */
  repeat?: number | false | null;
  /** The target cannot be hit for this long afterwards. */
  invulnerable?: number;
  /** Feedback for each hit and reflection. */
  fx?: string | HitFx | null;
  /** Handed to the events as it is. */
  data?: unknown;
}

/** Options of `hitbox` */
interface HitboxOptions extends AttackOptions {
  /** Boxes share one attack by an id from `$.hits.attack()` or, while they are open on one node, by any label. */
  attack?: number | string | null;
  /** How many targets it goes through before the one that spends it. By default all, or 0 if it is consumed. */
  pierce?: number | boolean | null;
  /** Releases or removes the node once it is spent or, unless `'hit'`, at a wall. True for a projectile by default. */
  consume?: boolean | 'hit' | null;
  /** Sends projectiles back. A number multiplies their speed. */
  reflect?: boolean | number;
  /** True by default. */
  reflectable?: boolean;
  /** By default true, unless the node is the owner or is below it. */
  outlivesOwner?: boolean | null;
}

/** Options of `hurtbox` */
interface HurtboxOptions {
  /** Of the damage: 1 by default. */
  multiplier?: number;
  /** Multiplies the knockback. */
  knockback?: number;
  /** Its owner cannot be hit for this long after a hit here. */
  invulnerable?: number;
  /** Types of damage that it refuses. */
  immune?: string | string[] | null;
}

/** Options of `$.hits.deal` */
interface BlowOptions extends AttackOptions {
  source?: Nodes | null;
  /** By default the nearest node with health, from the source upward. */
  owner?: Nodes | null;
  /** From `$.hits.attack()` or from a hit. Without one, each blow is a new attack. */
  attack?: number | null;
  /** Applies the options of this hurt box of the target. */
  hurtbox?: string | null;
  /** By default from the source to the target. */
  direction?: Point | number[];
  /** Where it lands: the target's centre by default. */
  x?: number;
  y?: number;
}

/** What `deal` gives, and the `data` of a hit's events */
interface HitRecord extends Point {
  /** The hit points that it took. */
  damage: number;
  /** What is left. */
  hp: number;
  accepted: boolean;
  reason: 'inactive' | 'duplicate' | 'destroyed' | 'team' | 'immune' | null;
  killed: boolean;
  /** The damage that was asked for. */
  amount: number;
  type: string | null;
  attack: number;
  team: number;
  source: Wrapper | null;
  owner: Wrapper | null;
  target: Wrapper;
  /** The names of the boxes. */
  hitbox: string | null;
  hurtbox: string | null;
  /** Of length 1, or 0. */
  direction: Point;
  /** The velocity that the target was given. */
  knockback: Point;
  data: any;
}

/** A preset of feedback */
interface HitFx {
  /** Starts from this preset. */
  preset?: string;
  /** Tints the target, for `flashMs`: 90 by default. */
  flash?: Color | null;
  flashMs?: number;
  /** Shakes the target's picture by this many px. */
  shake?: number;
  /** Shakes the camera by this many px. */
  camera?: number;
  hitStop?: number;
  /** How many particles fly the way of the blow. */
  sparks?: number;
  /** Changes their look. */
  particles?: ParticleOptions;
  /** A bank, a named sound or a file, played where the hit lands. */
  sound?: string | null;
  /** Plays in its place for a hit that kills. */
  kill?: string | HitFx | null;
}

/** `$.hits` */
interface Hits {
  /** Judges and applies one blow to the first target, as a hit box would, with the same events. */
  deal(target: Nodes, blow: BlowOptions): HitRecord;
  /** A new attack id. */
  attack(): number;
  /** Totals since the game began. `walls` are those of the `consumed` that a wall stopped. */
  stats(): { hits: number; refused: number; reflected: number; consumed: number; walls: number };
  /** Adds or replaces a preset. `'light'`, `'heavy'`, `'block'` and `'kill'` are built in. */
  define(name: string, fx: HitFx): this;
  /** A copy. */
  preset(name: string): HitFx;
  presets(): string[];
  /** Feedback alone. A hit's record serves as `at`. */
  play(fx: string | HitFx, target: Nodes | null, at?: Partial<Point> & { direction?: Point; killed?: boolean }): this;
}

/** On nodes */
interface Wrapper {
  /** `area` with the role `'hitbox'`. Made with a combat option, it has the node's shape by default. */
  hitbox(name: string, options?: AreaOptions & HitboxOptions): this;
  /** The same with the role `'hurtbox'`. */
  hurtbox(name: string, options?: AreaOptions & HurtboxOptions): this;
}

/** Attributes */
interface Attributes {
  /** The area named `'hitbox'`, of the node's shape and without contact events by default. */
  hitbox?: AreaOptions & HitboxOptions;
  /** The same for `'hurtbox'`. */
  hurtbox?: AreaOptions & HurtboxOptions;
}

/** `$` */
interface Dollar {
  hits: Hits;
  /** The same object as `hits`. */
  hitFx: Hits;
}

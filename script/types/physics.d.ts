// # Physics
// Bodies, queries and zones. [Physics](../physics.md) explains how they behave. Lengths are in pixels, speeds
// in px/s and times in milliseconds.

type BodyKind = 'dynamic' | 'static' | 'kinematic';

/** 32 bits, or all the layers of some nodes. */
type LayerBits = number | Nodes;

/** Attributes */
interface Attributes {
  /** `player`, `enemy`, `npc` and `bullet` start dynamic, and `wall` static. */
  body?: BodyKind | null;
  /** The hitbox, as one side or `[w, h]`. */
  collision?: number | number[] | null;
  gravity?: boolean | number | number[];
  bullet?: boolean;
  layerBits?: LayerBits;
  mask?: LayerBits;
  /** Two nodes of the same group always collide if it is positive, and never if it is negative. */
  group?: number;
  /** In kg/m², where a metre is 32 px: 1 by default. */
  density?: number;
  /** 0.3 by default. It slows a mover on a floor only once the game has stopped setting its velocity. */
  friction?: number;
  /** From 0, the default, to 1, which bounces without loss. More than 0 makes a dynamic body rigid. */
  restitution?: number;
  /** True by default. False makes a dynamic body rigid, and lets collisions and `angularVelocity` turn it. */
  fixedRotation?: boolean;
}

/** On raw nodes */
interface RawNode {
  /** −1 if it has none. */
  readonly body: number;
}

/** On nodes */
interface Wrapper {
  /** A change of kind keeps the shape, the filter and, unless it becomes static, the velocity. */
  body(): BodyKind | null;
  body(kind: BodyKind | null): this;
  /** A hitbox apart from the picture. Null follows the node's size again. */
  collision(): Size;
  collision(w: number | null, h?: number): this;
  collisionCircle(radius: number): this;
  /** `extra` is a capsule's radius, or a convex polygon's `[x, y, x, y, …]` from the centre, of 3 to 8 points. */
  shape(): string;
  shape(kind: 'box' | 'circle' | 'capsule' | 'polygon', extra?: number | ArrayLike<number>): this;
  /** Solid from one face only: the top, at −π/2, by default. The face turns with the node. */
  oneWay(on?: boolean, faceAngle?: number): this;
  /** Falls through the one-way floor that it stands on, or in the air through all, for 250 ms by default. */
  dropThrough(ms?: number): this;
  /** A sensor reports overlaps and stops nothing. */
  sensor(): boolean;
  sensor(on: boolean): this;
  /** On by default for dynamic bodies and sensors. Both sides hear of a contact if either has it on. */
  contacts(): boolean;
  contacts(on: boolean, options?: { stay?: boolean }): this;

  /** 1 by default. */
  layerBits(): number;
  layerBits(bits: LayerBits): this;
  /** Every layer by default. Two nodes collide if each one's mask has the other's layer. */
  mask(): number;
  mask(bits: LayerBits): this;
  collidesWith(other: Nodes): boolean;
  /** Adds the layers of the others to the mask, or takes them out. */
  collidesWith(others: LayerBits, on: boolean): this;
  /** The layer by its name in `$.collision`. */
  layerName(): string | null;
  layerName(name: string): this;
  /** The mask as an expression of `$.collision.mask`. */
  maskBy(): number;
  maskBy(expression: string | number): this;

  /** Relative to the platform that the body rides. It does nothing without a dynamic or kinematic body. */
  velocity(): Point;
  velocity(vx: number, vy: number): this;
  velocity(velocity: Point | number[]): this;
  /** The same as `velocity`. */
  moveAndSlide(vx: number, vy: number): this;
  stopAll(): this;
  /** In kg·px/s. */
  applyImpulse(x: number, y: number): this;
  /** An impulse of 1.2 times the force. */
  applyForce(x: number, y: number): this;
  /** In kg. It is 0 unless the body is dynamic. */
  mass(): number;
  /** In rad/s. */
  angularVelocity(): number;
  angularVelocity(speed: number): this;
  gravity(on?: boolean): this;
  /** Makes a dynamic body a projectile. */
  bullet(on?: boolean): this;
  /** Stops the body where it is, even in mid-air, until something wakes it. */
  pause(): this;
  wake(): this;
  sleeping(): boolean;
  allowSleep(on?: boolean): this;
  /** Adds 640 px/s upward by default, floor or no floor, and sends `jump`. */
  jump(force?: number): this;
  /** Call it on every tick. At 100 px/s by default; within 1 px it stops and sends `arrived`. It needs no body. */
  moveTowards(target: Target, speed?: number): this;

  /** Joins the first node to the first of `other`. Gives the joint's id, or −1 unless both have a body. */
  joint(other: Nodes, options?: JointOptions): number;

  /** Whether a floor is within 8 px below the shape. A one-way one counts only if it would hold the body. */
  onFloor(): boolean;
  onCeiling(): boolean;
  /** Whether a wall is within 8 px of either side, at half height. */
  onWall(): boolean;
  /** The flattest floor within the tolerance, which is 8 px by default. */
  ground(options?: { tolerance?: number }): Ground | null;
  /** A ray from this node, which it ignores. */
  rayTo(target: Target, options?: QueryOptions): RayHit | null;
  /** The same with the node's own shape. */
  sweepTo(target: Target, options?: QueryOptions): RayHit | null;
  /** Compares unrotated boxes of hitbox × scale, with a body or not. Touching is not overlap. */
  overlaps(others: Nodes): boolean;
  /** Calls back on every tick with the oldest that overlaps, or null. `others` is resolved once. */
  overlaps(others: Nodes, callback: (hit: Wrapper | null, self: Wrapper) => unknown): this;
  /** The same as `overlaps`. */
  inside(others: Nodes): boolean;
}

/** What `ground` gives */
interface Ground extends Point {
  on: true;
  body: number;
  node: Wrapper;
  nx: number;
  ny: number;
  /** In radians from level. */
  slope: number;
  slopeDegrees: number;
  distance: number;
  /** The floor's own velocity. */
  vx: number;
  vy: number;
  oneWay: boolean;
}

/** Options of queries */
interface QueryOptions {
  /** The layers to find. 0, the default, is all. */
  mask?: LayerBits;
  ignore?: Nodes;
  /** False by default for rays and casts, and true for points and boxes. */
  sensors?: boolean;
}

/** Options of shape casts */
interface CastOptions extends QueryOptions {
  /** A box, of 32×32 by default. */
  w?: number;
  h?: number;
  /** A circle. */
  radius?: number;
  /** An upright capsule: `[radius, halfSegment]`. */
  capsule?: number[];
  shape?: 'box' | 'circle' | 'capsule' | 'polygon';
  halfW?: number;
  halfH?: number;
  /** Of a polygon. */
  points?: ArrayLike<number>;
  angle?: number;
}

/** What a ray or cast gives */
interface RayHit {
  hit: true;
  point: Point;
  normal: Point;
  distance: number;
  fraction: number;
  body: number;
  /** For a tile, its map. */
  node: RawNode;
  self: Wrapper;
}

/** Options of batches */
interface BatchOptions extends CastOptions {
  /** An earlier result, to be filled again. */
  out?: BatchResult;
}

/** What a batch gives */
interface BatchResult {
  /** The number of queries. */
  length: number;
  /** How many of them hit. */
  count: number;
  /** Six numbers a query: the fraction (−1 for a miss), the point's x and y, the normal's x and y, and the `body`. */
  data: Float32Array;
  hit(index: number): boolean;
  /** Empty for a miss. Ask in the same tick as the batch. */
  node(index: number): Wrapper;
}

/** For `joint`. Angles are in radians, and those of the other body against this one. */
interface JointOptions {
  /** `revolute` by default. */
  type?: 'revolute' | 'distance' | 'weld';
  /** The anchor on this body, in the world. For a hinge or a weld, either anchor stands for both. */
  a?: Target;
  /** The anchor on the other body. */
  b?: Target;
  /** Whether the two still collide with each other. False by default. */
  collide?: boolean;
  /** Of a `distance` joint. By default, how far apart the anchors are. */
  length?: number;
  /** Keeps a hinge between `lower` and `upper`, which are within ±π. */
  limit?: boolean;
  lower?: number;
  upper?: number;
  /** Turns a hinge at `motorSpeed`, in rad/s. */
  motor?: boolean;
  motorSpeed?: number;
  /** In N·m, where 32 px is a metre. 1,000 by default. */
  maxTorque?: number;
}

/** `$.world` */
interface World {
  /** In px/s²: (0, 2000) by default. */
  gravity(): Point;
  gravity(x: number, y: number): this;
  /** Turns gravity off, and nothing else. */
  pause(): this;
  resume(): this;
  isPaused(): boolean;
  /** Stops every body where it is. */
  freeze(): this;
  thaw(): this;
  /** Four hidden walls of the class `world-bound`, 64 px thick by default, just outside a rectangle. */
  bounds(): Rect | null;
  bounds(x: number, y: number, w: number, h: number, options?: { solid?: boolean; thickness?: number }): this;
  clearBounds(): this;

  /** Gives whether there was such a joint. */
  destroyJoint(id: number): boolean;
  /** A joint ends with either of its bodies, and its id is never used again. */
  jointAlive(id: number): boolean;
  jointCount(): number;

  /** It skips the shapes that hold its start. */
  raycast(from: Target, to: Target, options?: QueryOptions): RayHit | null;
  raycast(x1: number, y1: number, x2: number, y2: number, options?: QueryOptions): RayHit | null;
  /** The first hit on each node, nearest first. */
  raycastAll(
    from: Target,
    to: Target,
    options?: QueryOptions,
  ): { node: RawNode; t: number; point: Point; normal: Point; self: Wrapper }[];
  /** Whether a ray hits nothing. A node given as `to` does not hide itself. */
  lineOfSight(from: Target, to: Target, options?: QueryOptions): boolean;
  lineOfSight(x1: number, y1: number, x2: number, y2: number, options?: QueryOptions): boolean;
  /** An overlap at the start is a hit with a `fraction` of 0. */
  castShape(from: Target, to: Target, options?: CastOptions): RayHit | null;
  castShape(x1: number, y1: number, x2: number, y2: number, options?: CastOptions): RayHit | null;
  bodyAt(x: number, y: number, options?: QueryOptions): Wrapper;
  /** The box is given by its centre. */
  bodiesIn(cx: number, cy: number, w: number, h: number, options?: QueryOptions): Wrapper;

  /** Many rays on every worker, each as `x1, y1, x2, y2`. */
  raycasts(rays: Float32Array, options?: BatchOptions): BatchResult;
  /** The same for casts of one shape. */
  castShapes(casts: Float32Array, options?: BatchOptions): BatchResult;
  /** Each box is `cx, cy, w, h`. A result has the number of bodies in place of a fraction, and names the oldest. */
  overlapBoxes(boxes: Float32Array, options?: BatchOptions): BatchResult;
}

/** A named layer */
interface CollisionLayer {
  name: string;
  bit: number;
  mask: number;
}

/** `$.collision` */
interface Collision {
  /** The bit is at most 0x8000, and the lowest free one by default. With `all: false` it meets only itself. */
  define(name: string, bit?: number, options?: { all?: boolean }): this;
  remove(name: string): boolean;
  has(name: string): boolean;
  /** 0 for an unknown name. */
  bits(name: string): number;
  /** Sorted. */
  names(): string[];
  list(): CollisionLayer[];
  /** 0 if all 16 are taken. */
  freeBit(): number;
  clear(): this;
  /** Names joined by `|`, `all` or `*`, `none` or `0`. `!name` excludes, from all the named layers if it stands alone. */
  mask(expression: string | number): number;
  /** Gives nodes the layer's bit and mask. */
  apply(target: Nodes, name: string): this;
}

/** `$.physics` */
interface PhysicsDiagnostics {
  /** `solverShapes` counts the rigid bodies, and the walls, walkers and runs of tiles that are or were near them. */
  stats(): { bodies: number; rigid: number; maxRigid: number; asleep: number; joints: number; solverShapes: number };
}

/** `$` */
interface Dollar {
  physics: PhysicsDiagnostics;
  collision: Collision;
}

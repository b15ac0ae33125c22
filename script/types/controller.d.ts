// # Controller
// Steering a node by input or from script. [The controller](../controller.md) explains how it behaves. Lengths are in
// pixels, speeds in px/s and times in milliseconds.

type ControlScheme = 'wasd' | 'arrows' | 'both';

/** Attributes */
interface Attributes {
  controls?: ControlScheme | ControlOptions | boolean | null;
  /** For controls that name none: 640 px/s by default. */
  jumpForce?: number;
}

/** On nodes */
interface Wrapper {
  /** Steers the node at its `speed` on every tick, in place of any earlier controls. Null takes them away. */
  controls(options?: ControlScheme | ControlOptions | null): this;
  /** Steers as a stick does, in place of input and behaviours, until the next call. Null hands control back. */
  steer(x: number, y?: number): this;
  steer(direction: Point | number[] | null): this;
  /** Presses the jump button, and holds it. */
  requestJump(): this;
  /** Lets go of it, which is what `jumpCut` waits for. */
  releaseJump(): this;
  /** A velocity that fades out over 200 ms by default, and that neither input nor `velocity` can erase. */
  knockback(vx: number, vy?: number, ms?: number): this;
  /** Adds to the steering, and fades out over 120 ms by default. */
  externalVelocity(): { x: number; y: number; ms: number; left: number } | null;
  externalVelocity(vx: number, vy?: number, ms?: number): this;
  /** Stops the node and leaves its velocity to the game, until the token is released or the time is up. */
  suspendControls(options?: SuspendOptions): Suspension;
  /** Null if nothing steers the node. */
  controller(): ControllerState | null;
}

/** Options of `controls` */
interface ControlOptions {
  /** `'topdown'` steers both axes without gravity. `'platform'` runs at full speed on a diagonal too. */
  mode?: 'platform' | 'topdown';
  /** False leaves the node to `steer`, `requestJump` and behaviours. */
  input?: boolean;
  /** The keys: `'both'` by default. The left stick and the d-pad steer too. */
  axis?: ControlScheme;
  /** The slot of its gamepad. By default any gamepad. */
  player?: number;
  /** False ignores gamepads. */
  gamepad?: boolean;
  /** Keys, buttons or actions: `'space'`, `'gamepad.a'` and the action `'jump'` by default. Null is none. */
  jump?: string | string[] | null;
  /** These jump too: `'w'` by default. */
  up?: string | string[] | null;
  /** These send `fire`. */
  fire?: string | string[];
  /** In place of steering down. */
  drop?: string | string[];
  /** Mirrors the node to face the way that it is steered. */
  flip?: boolean;

  /** In px/s². 0, the default, is instant. */
  accel?: number;
  /** With no steering, on a floor. 0 is the same as `accel`. */
  decel?: number;
  /** The same as `accel` by default. */
  airAccel?: number;
  /** The steepest floor, in degrees: 90 by default. */
  maxSlope?: number;
  /** The highest step that it walks up. It always gets over 1 px. */
  stepHeight?: number;
  /** The deepest step that it walks down without leaving the floor: `stepHeight` by default. */
  snap?: number;
  /** How far it is nudged aside to get past the corner of a ceiling, or top-down of any wall: 0 by default. */
  cornerCorrection?: number;
  /** How much of a platform's velocity it keeps on leaving: all, none, or by default only the upward part. */
  inheritVelocity?: boolean | 'up';

  /** 1 by default. */
  gravityScale?: number;
  /** While it is not rising: `gravityScale` by default. */
  fallGravityScale?: number;
  /** The fastest that it falls. */
  maxFall?: number;
  /** In px/s. By default the attribute `jumpForce`, or else 640. */
  jumpForce?: number;
  /** How long after walking off a floor a jump still works: 0 by default. */
  coyote?: number;
  /** How long before landing a press still jumps: 0 by default. */
  jumpBuffer?: number;
  /** Extra jumps, refilled on a floor. */
  airJump?: number | boolean;
  /** What letting go of the button multiplies a rising jump's speed by. True is 0.35. */
  jumpCut?: number | boolean;
  /** True by default: down and jump on a one-way floor drops through it. */
  dropThrough?: boolean;
  /** How long that floor stays open: 250 by default. */
  dropTime?: number;
}

/** Options of `suspendControls` */
interface SuspendOptions extends Scoped {
  /** It ends by itself after this long. */
  ms?: number;
  /** False lifts gravity too. */
  gravity?: boolean;
}

/** What `suspendControls` gives */
interface Suspension {
  readonly active: boolean;
  /** Control returns once every suspension of the node has ended. */
  release(): void;
}

/** What `controller` gives */
interface ControllerState {
  /** The stick, from input or `steer`, also while the controls are suspended. */
  x: number;
  y: number;
  jumpPressed: boolean;
  jumpHeld: boolean;
  /** The way that it was last steered, of length 1. */
  facing: Point;
  /** As of the last tick, with no tolerance. */
  onFloor: boolean;
  /** The side of what it ran into on the last tick: −1, 1, or 0 for nothing. */
  onWall: number;
  onCeiling: boolean;
  /** How many it has left. */
  airJumps: number;
  knocked: boolean;
  suspended: boolean;
  /** Whether a chase has its target. */
  chasing: boolean;
}

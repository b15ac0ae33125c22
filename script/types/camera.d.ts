// # Camera
// The camera steps 60 times a real second, also in a pause. A frame hook reads the view that its frame draws, so what
// it pins to the screen holds still. [The camera](../camera.md) is the guide.

interface FollowOptions {
  /** The share of the gap that is left after 1/60 s: 0.12 by default, and 0 snaps. */
  smooth?: number;
  offset?: number[] | Point;
  zoom?: number;
  /** The full size of the box in which the target moves freely. */
  deadzone?: number | number[] | Point | Size;
  /** How far the view comes to lead a target that moves sideways. */
  lookahead?: number;
  /** How long the target must go the other way before the lead turns: 250 ms by default. */
  turnDelay?: number;
  /** The axes on which the view stays at the centre of its bounds. */
  lock?: 'none' | 'x' | 'y' | 'both';
}

/** For bounds that are smaller than the view: centre them (the default), also hide what is outside, or zoom to fill. */
type SmallRoom = 'center' | 'letterbox' | 'zoom';

/** What a zone or a lease may set. The rest stays as it is beneath them. */
interface CameraFraming extends FollowOptions {
  /** In radians. */
  rotation?: number;
  /** Null is unlimited. */
  bounds?: Rect | null;
  small?: SmallRoom;
}

/** The rectangle is where the target must be, and also the `bounds` unless those are given. */
interface CameraZoneOptions extends Rect, CameraFraming, Scoped {
  name?: string;
  /** Of the move into it: 400 by default, and 0 cuts. */
  ms?: number;
  /** 0 by default. Among equals the present zone stays, unless the other lies within it. */
  priority?: number;
  /** How far outside the target must be to have left: 4 px by default. */
  margin?: number;
  onEnter?(event: { view: string }): unknown;
  onExit?(event: { view: string }): unknown;
}

interface CameraZone {
  readonly name: string | null;
  remove(): void;
}

interface CameraShot extends CameraFraming {
  /** A point to hold the view on. */
  at?: Target;
  follow?: Nodes;
  /** Of the move: 300 by default, and 0 cuts. */
  ms?: number;
}

interface CameraLeaseOptions extends CameraShot, Scoped {
  /** 0 by default. Among equals the newest wins. */
  priority?: number;
  /** The lease ends when this node dies or is removed. */
  owner?: Nodes;
}

interface CameraLease {
  readonly active: boolean;
  /** Changes some of what it sets, and waits until the view is there. */
  to(shot: CameraShot): Promise<void>;
  /** The move back takes the lease's own `ms`, unless given. */
  release(ms?: number): void;
}

/** A view's own settings, without zones and leases. */
interface CameraSnapshot extends Point, Required<CameraFraming> {
  follow: Wrapper | string | null;
}

interface ViewOptions {
  /** Its centre and zoom start as the main view's. */
  x?: number;
  y?: number;
  zoom?: number;
  /** As for `region`. The whole screen by default. */
  rect?: Rect | number[];
  /** Whether camera zones apply to it. False by default. */
  zones?: boolean;
}

/** `$.camera` is the main view. `$.camera.view(name)` has the same calls for another. */
interface Camera {
  /** Cuts to a new centre. It starts at (0, 0). */
  at(x: number, y: number): this;
  at(target: Target): this;
  pos(): Point;
  x(): number;
  y(): number;
  /** At least 0.01. */
  zoom(): number;
  zoom(factor: number): this;
  rotation(): number;
  rotation(radians: number): this;
  /** A selector is looked up again at every step. With `ms`, the view moves to the target in that time. */
  follow(target: Nodes, options?: FollowOptions & { ms?: number }): this;
  unfollow(): this;
  followed(): Wrapper | null;
  /** Keeps the view inside a rectangle, and by default centres it on a smaller one. Null clears. */
  limits(): Rect | null;
  limits(x: number, y: number, w: number, h: number, options?: { small?: SmallRoom }): this;
  limits(bounds: Rect | null, options?: { small?: SmallRoom }): this;
  deadzone(): Size;
  deadzone(w: number | null, h?: number): this;
  /**
   * 4 px for 250 ms by default. It decays linearly, the stronger wins, and it draws no random numbers. One `seed` always
   * gives one pattern. The clock is `ui` by default, which no pause stops.
   */
  shake(px?: number, ms?: number, options?: { seed?: number; clock?: 'simulation' | 'presentation' | 'ui' }): this;
  /** The player's setting for every view's shakes, from 0 to 1, the default. */
  shakeStrength(): number;
  shakeStrength(share: number): this;
  /** How far the shake has moved the picture, in px of the screen. */
  shakeOffset(): Point;
  /** Overrides `follow` while it lasts. */
  panTo(x: number, y: number, ms?: number): Promise<void>;
  zoomTo(zoom: number, ms?: number): Promise<void>;
  worldToScreen(point: Target): Point;
  worldToScreen(x: number, y: number): Point;
  screenToWorld(point: Target): Point;
  screenToWorld(x: number, y: number): Point;
  /** The margin is 64 px by default. */
  isOnScreen(target: Target, margin?: number): boolean;
  /** The part of the world that shows. */
  viewport(): Rect;
  /** Frames every view whose target is in it, until it is removed or its scope closes. */
  zone(options: CameraZoneOptions): CameraZone;
  currentZone(): CameraZone | null;
  /** Overrides the view's own settings and its zone's, until it is released or its scope closes. */
  lease(options?: CameraLeaseOptions): CameraLease;
  /** Whether it is on its way between two framings. */
  moving(): boolean;
  /** Waits until it is not. */
  settled(): Promise<void>;
  snapshot(): CameraSnapshot;
  /** By a cut, unless a time is given. */
  restore(snapshot: CameraSnapshot, ms?: number): this;
  /** Divides the screen among `main`, `p2`, `p3` and so on: 2×2 for four, and otherwise in columns. */
  split(count?: number): this;
  /** Adds a view above the others, or changes the one of that name. */
  add(name: string, options?: ViewOptions): this;
  /** The main view fills the screen again when it is the only one. */
  remove(name: string): this;
  view(name: string): Camera;
  /** Their names, from the bottom. */
  views(): string[];
  /** The name of the top view at a point of the screen, or under the mouse. */
  viewUnder(x?: number, y?: number): string;
  viewAt(name: string): Point;
  viewAt(name: string, x: number, y: number): this;
  viewZoom(name: string): number;
  viewZoom(name: string, zoom: number): this;
  /** A view's part of the screen: in px, or in shares if neither side is above 1. It scales with the window. */
  region(name?: string): Rect;
  region(name: string, rect: Rect | number[]): this;
  region(name: string, x: number, y: number, w: number, h: number): this;
}

/** `$` */
interface Dollar {
  camera: Camera;
}

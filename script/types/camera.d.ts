// # Camera
// The camera steps 60 times a real second, also in a pause. A frame hook reads the view that its frame draws, so what
// it pins to the screen holds still.

interface FollowOptions {
  /** The share of the gap that is left after 1/60 s: 0.12 by default, and 0 snaps. */
  smooth?: number;
  offset?: number[] | Point;
  zoom?: number;
  /** The full size of the box in which the target moves freely. */
  deadzone?: number[] | Point;
  /** How far the view comes to lead a target that moves sideways. */
  lookahead?: number;
}

/** `$.camera` */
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
  /** A selector is looked up again at every step. */
  follow(target: Nodes, options?: FollowOptions): this;
  unfollow(): this;
  followed(): Wrapper | null;
  /** Keeps the view inside a rectangle, and centres it on a smaller one. Null clears. */
  limits(): Rect | null;
  limits(x: number | null, y?: number, w?: number, h?: number): this;
  deadzone(): Size;
  deadzone(w: number | null, h?: number): this;
  /** 4 px for 250 ms by default. It decays linearly, the stronger wins, and it draws no random numbers. */
  shake(px?: number, ms?: number): this;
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
}

/** `$` */
interface Dollar {
  camera: Camera;
}

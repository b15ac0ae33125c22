// # Transforms
// Position, size, turn and scale. See [Nodes](../nodes.md#transforms).

/** In the world */
interface Wrapper {
  /** Writing acts as `at`. */
  x: number;
  y: number;
  /** Writing acts as `size`. */
  w: number;
  h: number;
  /** Teleports: no frame shows the node on its way. A body keeps its velocity. */
  at(x: number, y: number): this;
  at(target: Target): this;
  /** On the tick, frames show the node on its way. */
  move(dx: number, dy: number): this;
  move(by: Point): this;
  pos(): Point;
  /** Before scale. A body follows it unless `collision` was set. */
  size(): Size;
  size(w: number | Size, h?: number): this;
  width(): number;
  width(px: number): this;
  height(): number;
  height(px: number): this;
  angle(): number;
  angle(radians: number): this;
  /** The same as `angle()`. */
  rotation(): number;
  /** Adds to the angle, in degrees. */
  rotate(degrees: number): this;
  lookAt(target: Target): this;
  /** Scales the picture and the followers, and not the body. Negative mirrors. */
  scale(): Point;
  scale(x: number, y?: number): this;
  /** Sets the sign of each given axis; true is mirrored. It does not toggle. */
  flip(x?: boolean, y?: boolean): this;
  /** The point of the picture that sits at the position: a fraction, or pixels if above 1. */
  pivot(): Point;
  pivot(x: number, y?: number): this;
  distanceTo(target: Target): number;
  /** A unit vector. */
  directionTo(target: Target): Point;
  angleTo(target: Target): number;
}

/** Under a parent */
interface Wrapper {
  /** `local` makes the node follow its parent from where it is now. Not for dynamic bodies. */
  transformSpace(): 'local' | 'world';
  transformSpace(space: 'local' | 'world'): this;
  /** The local setters also make the node follow. */
  localAt(): Point;
  localAt(x: number, y: number): this;
  localAngle(): number;
  localAngle(radians: number): this;
  localScale(): Point;
  localScale(x: number, y?: number): this;
  /** Where a point of the node lies in the world. The camera plays no part. */
  worldPoint(x?: number, y?: number): Point;
  /** The reverse. */
  localPoint(x: number, y: number): Point;
  worldTransform(): Point & { angle: number; sx: number; sy: number };
}

/** On the screen */
interface Wrapper {
  /** The position, through the camera. */
  globalPos(): Point;
  /** The same, for the position plus an offset. */
  toGlobal(offset: Point): Point;
  /** The reverse. */
  toLocal(screenPoint: Point): Point;
}

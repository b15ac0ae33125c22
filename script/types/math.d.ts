// # Maths
// Helpers that never change their arguments. `Math`'s own functions give the same result on every machine; the `**`
// operator may not, unless its operands are whole.

/** `$.math` */
interface Maths {
  clamp(value: number, low: number, high: number): number;
  lerp(a: number, b: number, t: number): number;
  inverseLerp(a: number, b: number, value: number): number;
  /** From the range a..b to c..d. */
  remap(value: number, a: number, b: number, c: number, d: number): number;
  moveTowards(value: number, to: number, step: number): number;
  smoothstep(low: number, high: number, value: number): number;
  /** Closes the gap exponentially, whatever the step. */
  approach(value: number, to: number, rate: number, dt: number): number;
  wrap(value: number, low: number, high: number): number;
  pingPong(value: number, length: number): number;
  snap(value: number, step: number): number;
  /** The shortest turn. */
  angleDiff(from: number, to: number): number;
  deg(radians: number): number;
  rad(degrees: number): number;
  sign(value: number): number;
  roundTo(value: number, digits?: number): number;
  vec2(x?: number, y?: number): Point;
  vecLength(v: Point): number;
  vecLengthSq(v: Point): number;
  vecNormalize(v: Point): Point;
  vecAdd(a: Point, b: Point): Point;
  vecSub(a: Point, b: Point): Point;
  vecScale(v: Point, factor: number): Point;
  vecDot(a: Point, b: Point): number;
  vecDist(a: Point, b: Point): number;
  vecLerp(a: Point, b: Point, t: number): Point;
  vecRotate(v: Point, angle: number): Point;
  vecAngle(v: Point): number;
  vecFromAngle(angle: number, length?: number): Point;
  rect(x?: number, y?: number, w?: number, h?: number): Rect;
  /** Edges count. */
  rectContains(rect: Rect, point: Point | number, y?: number): boolean;
  /** Touching is not overlap. */
  rectOverlap(a: Rect, b: Rect): boolean;
  rectIntersect(a: Rect, b: Rect): Rect | null;
  rectCenter(rect: Rect): Point;
  rectGrow(rect: Rect, by: number): Rect;
}

/** `$` */
interface Dollar {
  math: Maths;
}

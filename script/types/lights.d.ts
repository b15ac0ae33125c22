// # Lights
// `<light>` is a point, and `<lightarea>` a strip as long as the node is wide (96 px). Both also take `radius`
// (200, or 220 for a strip), `intensity` (1), `color` (`#ffaa00`, or `#ffcc88`), `alpha`, `angle`, `scale` and `blend`.

/** A box by its top-left corner, a box by its centre, or a line `[x1, y1, x2, y2]`, in the world. */
type Occluder = Rect | { cx: number; cy: number; w: number; h: number } | number[];

/** Attributes of `<light>` and `<lightarea>` */
interface Attributes {
  /** The exponent of the fade: 2 by default, and 1 is linear. */
  falloff?: number;
  /** How far it shines at full strength: a share of the radius up to 1, and px above that. 0 by default. */
  inner?: number;
  /** Off by default. */
  shadows?: boolean;
  /** From 1, nearly sharp, to 8. 2 by default. */
  shadowSoft?: number;
  /** The full angle in degrees, around the node's angle. 0, the default, shines all round. */
  cone?: number | null;
  /** How far in from each edge a cone fades: a share of the half angle up to 1, and degrees above that. 0.3 by default. */
  coneSoft?: number;
  /** The largest share of the intensity that a flicker takes away. */
  flicker?: number;
  /** Sways a second of game time: 7 by default. */
  flickerSpeed?: number;
  /** Keeps the glow at full strength under an ambient. */
  punch?: boolean;
  /** They shadow this light only, besides the shared ones. */
  occluders?: Occluder[] | null;
  /** The number of points that a strip casts shadows from: 1 to 16, and 3 by default. */
  samples?: number;
}

/** Methods of lights */
interface Wrapper {
  /** With no argument it turns them on. Read with `attr('shadows')`. */
  shadows(on?: boolean): this;
  punch(on?: boolean): this;
  shadowSoft(): number;
  shadowSoft(softness: number): this;
  cone(): number;
  cone(degrees: number | null, soft?: number): this;
  flicker(): number;
  flicker(amount: number, speed?: number): this;
  /** The number of the light's own segments. */
  occluders(): number;
  occluders(list: Occluder[] | null): this;
  /** On a `<tilemap>`: its solid tiles cast shadows, but for sensors and those with `occluder: false`. */
  tileOccluders(on?: boolean): this;
}

/** `$.gfx.light.ambient` */
interface Ambient {
  (): { level: number; color: string } | null;
  /** At `level` 1, the default, unlit places are multiplied by `color`, which is black by default. 0 changes nothing. */
  (options: { level?: number; color?: Color } | null): Lighting;
  (level: number, color?: Color): Lighting;
  off(): void;
}

/** What the last frame drew. A strip with shadows counts once for each sample. */
interface LightStats {
  lights: number;
  /** Out of view, hidden or off. */
  culled: number;
  shadowed: number;
  /** Lights that a limit left without shadows, or undrawn. */
  degraded: number;
  /** The edges sent to the GPU, summed over the lights. */
  segments: number;
  /** The same as `count()`. */
  occluders: number;
  /** Chunks of tiles whose outlines were built. */
  chunksBuilt: number;
}

/** `$.gfx.light` */
interface Lighting {
  ambient: Ambient;
  /** Replaces the shared occluders, and gives `count()`. */
  occluders(list?: Occluder[] | null): number;
  addOccluders(list: Occluder[]): number;
  clearOccluders(): number;
  /** The shared segments: four for a box and one for a line. Tile maps are not counted. */
  count(): number;
  /** Replaces the shared occluders with the solid cells of a grid. `cell` is 32 px, and `x, y` is the top-left corner. */
  tiles(
    cols: number,
    rows: number,
    isSolid: (x: number, y: number) => unknown,
    options?: { cell?: number; x?: number; y?: number },
  ): number;
  stats(): LightStats;
}

interface Gfx {
  light: Lighting;
}

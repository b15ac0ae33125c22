// # Lights
// `<light>` is a point, and `<lightarea>` a strip as long as the node is wide (96 px). Both also take `radius`
// (200, or 220 for a strip), `intensity` (1), `color` (`#ffaa00`, or `#ffcc88`), `alpha`, `angle`, `scale` and `blend`.
// A `<light>` with a `src` or `.sprite()` shines that picture, whose longer side spans its diameter.

/** A box by its top-left corner or its centre, a circle, or a polygon. Two `points` make a line. */
type OccluderShape =
  | Rect
  | { cx: number; cy: number; w: number; h: number }
  | { cx: number; cy: number; r: number }
  | { points: (Point | number[])[] };

/** A shape with the bits of its `occluderMask`, all by default, or a line `[x1, y1, x2, y2]`. */
type Occluder = (OccluderShape & { mask?: number }) | number[];

/** Attributes of `<light>` and `<lightarea>` */
interface Attributes {
  /** The exponent of the fade: 2 by default, and 1 is linear. A light with a picture has 0, which is none. */
  falloff?: number;
  /** How far it shines at full strength: a share of the radius up to 1, and px above that. 0 by default. */
  inner?: number;
  /** Off by default. */
  shadows?: boolean;
  /** From 1, nearly sharp, to 8. 2 by default. */
  shadowSoft?: number;
  /** The full angle in degrees, around the node's angle. 0, the default, shines all round. */
  cone?: number | null;
  /** How far in from each edge a cone fades: a share of the half up to 1, and degrees above. 0.3 by default. */
  coneSoft?: number;
  /** The largest share of the intensity that a flicker takes away. */
  flicker?: number;
  /** Sways a second of game time: 7 by default. */
  flickerSpeed?: number;
  /** Keeps the glow at full strength under an ambient. */
  punch?: boolean;
  /** As the method. Any node takes it. */
  occluders?: Occluder[] | boolean | null;
  /** As the method. Any node takes it. */
  occluderMask?: number | null;
  lightLayer?: number | null;
  elevation?: number | null;
  /** Over budget, lights of a higher one keep their shadows and their place. 0 by default. */
  priority?: number;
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
  lightLayer(): number;
  /** It shines on what has one of these bits in its `lightMask`. All 32 by default. */
  lightLayer(bits: number | null): this;
  elevation(): number | null;
  /** Its height in px, for normal maps alone: a low light brings out more relief. 15% of the radius by default. */
  elevation(px: number | null): this;
  /** The number of the node's own segments. */
  occluders(): number;
  /**
   * On a light: shapes in the world that shadow it alone. On any other node: shapes from its position, which move,
   * turn and scale with it, and shadow every light but its children. `true` is its box, or its circle.
   */
  occluders(list: Occluder[] | boolean | null): this;
  occluderMask(): number;
  /** Of a light, a tile map or a node with occluders. A shadow falls where two share a bit. All 32 by default. */
  occluderMask(bits: number | null): this;
  /** On a `<tilemap>`: its solid tiles cast shadows, but for sensors and those with `occluder: false`. */
  tileOccluders(on?: boolean): this;
}

/** `$.gfx.light.ambient` */
interface Ambient {
  (): { level: number; color: string } | null;
  /** At `level` 1, the default, unlit places are multiplied by `color`, black by default. 0 changes nothing. */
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
  /** Lights that lost samples, their shadows or their place to a budget or a limit. */
  degraded: number;
  /** The edges sent to the GPU, summed over the lights. */
  segments: number;
  /** The same as `count()`. */
  occluders: number;
  /** The outlines of nodes that were in reach of a light. */
  casters: number;
  /** Shadows that were worked out. The rest were kept from the frame before. */
  shadowsBuilt: number;
  /** Chunks of tiles whose outlines were built. */
  chunksBuilt: number;
}

type QualityProfile = 'low' | 'medium' | 'high' | 'ultra';

/** The budgets of one view. [Lights](../lights.md#quality) gives those of each profile. */
interface LightQuality {
  /** What the other values start from. It reads as null once they differ from every profile. */
  profile: QualityProfile | null;
  lights: number;
  /** Lights with shadows. A strip counts its samples. */
  shadows: number;
  segments: number;
  /** The directions in which a light looks for occluders: 64 to 2048, rounded up to a power of two. */
  rays: number;
  /** The size of the light map against the target's, from 0.1 to 1. */
  resolution: number;
  /** False makes every surface flat. */
  normals: boolean;
}

/** `$.gfx.light` */
interface Lighting {
  ambient: Ambient;
  /** Replaces the shared occluders, and gives `count()`. */
  occluders(list?: Occluder[] | null): number;
  addOccluders(list: Occluder[]): number;
  clearOccluders(): number;
  /** The shared segments: four for a box, 24 for a circle and one for a line. Tile maps and nodes are not counted. */
  count(): number;
  /** Replaces the shared occluders with the solid cells of a grid. `cell` is 32 px, and `x, y` the top left. */
  tiles(
    cols: number,
    rows: number,
    isSolid: (x: number, y: number) => unknown,
    options?: { cell?: number; x?: number; y?: number },
  ): number;
  defaultMask(): number;
  /** The `lightMask` of whatever has none, and of the clear colour. All 32 bits by default. */
  defaultMask(bits: number | null): Lighting;
  quality(): LightQuality;
  /** A profile, or changes to the present values. `high` by default. */
  quality(quality: QualityProfile | Partial<LightQuality>): Lighting;
  stats(): LightStats;
}

interface Gfx {
  light: Lighting;
}

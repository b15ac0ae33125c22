// # Sprites, text and the picture
// A node draws its sprite, or else a box or ellipse of its colour. The colour multiplies a sprite. An image that does
// not load is logged with the line that asked for it, and shows as a magenta checker.

type BlendMode = 'alpha' | 'add' | 'multiply' | 'none';

type TextAlign = 'left' | 'center' | 'right';

/** An image cut into equal frames, which count row by row from 0 */
interface Sheet {
  src: string;
  /** By default, as many as fit, or 1 without `cw`. */
  cols?: number;
  rows?: number;
  /** The size of a frame. By default, the image's divided by `cols` and `rows`. */
  cw?: number;
  ch?: number;
}

/** An image's path, an atlas or its path, `atlas.json#frame`, a frame's id, a sheet, a part of an image, or a list. */
type Picture = string | number | Sheet | AtlasSheet | ImagePart | (string | number | ImagePart)[];

interface ImagePart {
  src: string;
  x: number;
  y?: number;
  w?: number;
  h?: number;
}

/** Attributes */
interface Attributes {
  /** `sprite`, `src` and `frames` all act as `.sprite()`. */
  sprite?: Picture | null;
  src?: Picture | null;
  frames?: Picture;
  frame?: number;
  blend?: BlendMode;
  /** `Текст` by default. A line feed starts a new line. */
  text?: string | number;
  /** Of a `<text>`, from ascent to descent: 20 px by default. The same as `size`. */
  fontSize?: number;
  size?: number | number[];
  /** Which point of a `<text>` lies at its x: `left` by default. Its y is the top of the first line. */
  align?: TextAlign;
  font?: string | null;
  /** From one baseline to the next, in sizes of the font: 1.25 by default. */
  lineHeight?: number;
}

/** A raw node */
interface RawNode {
  readonly frame_index: number;
  text: string;
}

/** The wrapper */
interface Wrapper {
  /** The image's path, `atlas#frame`, or null. */
  sprite(): string | null;
  /** A sheet shows frame 0. A node whose size was never set takes the picture's. Null takes the picture away. */
  sprite(picture: Picture | null): this;
  /** The same as `sprite`. */
  frames(sheet: Picture): this;
  frame(): number;
  /** An index that the sheet does not have changes nothing. */
  frame(index: number): this;
  /** Shows a rectangle of the node's image, in its pixels. */
  region(x: number, y: number, w: number, h: number): this;
  text(): string;
  /** A `<text>` whose size was never set measures itself at once. */
  text(text: unknown): this;
  fontSize(): number;
  fontSize(px: number): this;
  font(): string;
  /** Descendants that chose none have it too. Null takes the choice back. */
  font(name: string | null): this;
  textStyle(style: string | TextStyle): this;
  /** Nine-slice: the corners keep their size. Up to 1 a side is a share of the picture, above that px. Null ends it. */
  slice(sides: { left?: number; right?: number; top?: number; bottom?: number } | null): this;
  blend(): BlendMode;
  blend(mode: BlendMode): this;
  /** Covers the picture with a colour, which then fades: white for 120 ms by default. Pause does not hold it. */
  flash(color?: Color, ms?: number): this;
  /** Moves only the picture: 6 px for 250 ms by default. Pause does not hold it. */
  shake(px?: number, ms?: number): this;
}

interface BackgroundOptions {
  /** 0, the default, is fixed to the screen, and 1 moves with the world. */
  parallax?: number;
  /** Screen pixels to one of the image: 1 by default. The camera's zoom does not change it. */
  scale?: number;
  /** Moves it down the screen. */
  y?: number;
  /** Multiplies it. */
  color?: Color;
}

/** `$.world` */
interface World {
  /** The colour behind everything: `#141824` by default. */
  color(): string;
  color(color: Color): this;
  /** Repeats an image over the whole screen, behind every node. */
  background(path: string, options?: BackgroundOptions): this;
  clearBackground(): this;
  /** `layer` and `z` draw by layer, depth and creation; `y` goes by y before creation. Null under `sortWith`. */
  sort(): 'layer' | 'y' | null;
  sort(order: 'layer' | 'z' | 'y'): this;
  /** Sorts every node in script in each frame, which is slow for a crowd. Null ends it. */
  sortWith(compare: ((a: RawNode, b: RawNode) => number) | null): this;
}

/** What the last frame drew */
interface DrawStats {
  /** Sprites, shapes, tiles and glyphs. */
  sprites: number;
  particles: number;
  triangles: number;
  /** Chunks of tiles whose quads had to be built: those that were edited, or came into view. */
  tileChunks: number;
  texts: number;
  nodes: number;
  /** Without those of the lighting and the screen effects. */
  drawCalls: number;
  breaks: DrawBreaks;
  /** Compiled so far. If it grows during play, `$.gfx.warm` can save a pause. */
  pipelines: number;
  /** The GPU's time for each pass of a recent frame. Null where it was not measured. */
  gpuMs: Record<'lighting' | 'world' | 'overlay' | 'post' | 'ui', number> | null;
}

/** The draw calls by what started them. They add up to `drawCalls` */
interface DrawBreaks {
  pass: number;
  /** A change between the world, the window and the layers of tile maps. */
  space: number;
  shader: number;
  /** A change to or from `multiply`. */
  blend: number;
  clip: number;
}

interface TextStyle {
  /** From ascent to descent: 20 px by default. */
  size?: number;
  color?: Color;
  align?: TextAlign;
  lineHeight?: number;
  font?: string;
  /** The style that it takes the rest from. */
  base?: string;
}

/** `$.font` */
interface Fonts {
  /** Adds or replaces a TrueType or OpenType font. A failure is logged. */
  load(name: string, path: string): boolean;
  /** Reads `{version: 1, fonts: [{name, path}], styles: {name: style}}`. */
  load(jsonPath: string): boolean;
  list(): string[];
  /** The font of text that chose none. Null is the built-in one. */
  use(): string;
  use(name: string | null): this;
  define(name: string, style?: TextStyle): this;
  /** With what it takes from its bases. */
  get(name: string): TextStyle | null;
  apply(target: Nodes, style: string | TextStyle): this;
  /** The width. */
  measure(text: unknown, style?: string | TextStyle): number;
}

/** `$.gfx` */
interface Gfx {
  /** The same as `$.world.color`. */
  color(): string;
  color(color: Color): this;
  /** Of the view, in screen pixels. */
  size(): Size;
  /** A packed colour from four bytes. Alpha is 255 by default. */
  rgba(r: number, g: number, b: number, a?: number): number;
  /** A packed colour, with its alpha replaced by one from 0 to 1. */
  color4(color: Color, alpha?: number): number;
  /** Loads the image. One that does not load is logged, and gives `[0, 0]`. */
  textureSize(path: string): [number, number];
  /** True is `linear`, and false, the default, `nearest`. `sharp` keeps square texels that do not shimmer. */
  filter(): boolean | 'sharp';
  filter(filter: boolean | 'nearest' | 'linear' | 'sharp'): this;
  /** Whether sprites and shapes outside the view are left out. On by default. */
  culling(): boolean;
  culling(on: boolean): this;
  stats(): DrawStats;
  /** The size that a `<text>` would have. */
  measureText(text: unknown, size?: number, font?: string): [number, number];
}

/** `$` */
interface Dollar {
  gfx: Gfx;
  font: Fonts;
  /** The mode of every node that chose none: `alpha` by default. */
  blend(): BlendMode;
  blend(mode: BlendMode): this;
}

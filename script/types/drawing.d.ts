// # Immediate drawing, pixel art and render targets
// Shapes for one frame, nodes that script draws, a fixed resolution, and frames kept as pictures.
// [Drawing](../drawing.md), [Pixel art](../pixel-art.md) and [Immediate drawing](../immediate-drawing.md) explain.

/** An image's path, a frame of an atlas, a rectangle of an image, or `$.gfx.white`. */
type Drawable = string | number | { src: string; x: number; y: number; w: number; h: number };

/** Shapes, in window pixels. A colour is white by default */
interface Shapes2d {
  line(x1: number, y1: number, x2: number, y2: number, color?: Color, width?: number, blend?: BlendMode): this;
  /** Filled, from its top-left corner. */
  rect(x: number, y: number, w: number, h: number, color?: Color, blend?: BlendMode): this;
  /** Filled. */
  circle(x: number, y: number, radius: number, color?: Color, blend?: BlendMode): this;
  /** Its line is 2 px wide by default. */
  ring(x: number, y: number, radius: number, color?: Color, width?: number, blend?: BlendMode): this;
  /** Filled, with hard edges so that neighbours join. */
  triangle(x1: number, y1: number, x2: number, y2: number, x3: number, y3: number, c?: Color, blend?: BlendMode): this;
}

interface DrawSpriteOptions {
  alpha?: number;
  color?: Color;
  /** In radians, about its centre. */
  angle?: number;
  blend?: BlendMode;
}

/** `$.gfx.draw` */
interface ImmediateDraw extends Shapes2d {
  arrow(x1: number, y1: number, x2: number, y2: number, color?: Color, width?: number): this;
  /** From its top-left corner, and at the picture's size by default. */
  sprite(picture: Drawable, x: number, y: number, w?: number, h?: number, options?: DrawSpriteOptions): this;
  /** `y` is the top of the line. The size is 16 by default. */
  text(text: unknown, x: number, y: number, color?: Color, size?: number, align?: TextAlign): this;
  /** A soft, added disc, in world pixels. */
  glow(x: number, y: number, radius: number, color?: Color, options?: { alpha?: number }): this;
}

/** `$.gfx.push` */
interface ImmediatePush extends Shapes2d {
  /** About its centre. */
  sprite(id: Drawable, x: number, y: number, w?: number, h?: number, rad?: number, c?: Color, blend?: BlendMode): this;
}

/** `rect` is the node's box in the window, from its top-left corner and as if it were not turned. */
type NodeRenderer = (node: RawNode, rect: Rect, camera: Rect & { zoom: number }) => void;

interface ResolutionOptions {
  /** Enlarges only by whole numbers. */
  integer?: boolean;
  /** Draws the world at this size and then enlarges it, so that lights, text and turned sprites have big pixels too. */
  coarse?: boolean;
}

/** One draw call */
interface DrawCall {
  pass: 'world' | 'overlay' | 'ui' | 'transition';
  /** Why the one before could not go on. */
  cause: keyof DrawBreaks;
  quads: number;
  shader: string | null;
  multiplies: boolean;
  clipped: boolean;
}

/** `$.gfx` */
interface Gfx {
  draw: ImmediateDraw;
  push: ImmediatePush;
  /** A plain box, in place of a picture. */
  readonly white: number;
  /** In window pixels, for one frame. `y` is the top of the first line. */
  text(text: unknown, x: number, y: number, style?: Omit<TextStyle, 'base'>): this;
  /** What is drawn after this, until the frame or the node renderer ends, shows only in this part of the window. */
  clip(x: number, y: number, w: number, h: number): this;
  clipOff(): this;
  /** Script draws the nodes of this tag, each in its own place in the order. Null ends it. */
  registerNodeRenderer(tag: string, draw: NodeRenderer | null, options?: Scoped): this;
  /** A fixed resolution with whole-number scaling, snapping and the `sharp` filter. */
  pixelArt(w: number, h: number, options?: ResolutionOptions): this;
  resolution(): (Size & Required<ResolutionOptions>) | null;
  /** The game sees this size whatever the window's, with black bars where the shapes differ. Null ends it. */
  resolution(w: number, h: number, options?: ResolutionOptions): this;
  resolution(none: null): this;
  integerScale(): boolean;
  /** Sets `integer` of the resolution. Where none is fixed, it fixes the present size. */
  integerScale(on: boolean): this;
  integerScale(w: number, h: number): this;
  /** Whether sprites, shapes and the camera are drawn on whole pixels. No position in the game changes. */
  snap(): boolean;
  snap(on: boolean): this;
  /** The draw calls of the last frame. */
  capture(): DrawCall[];
}

/** `$.viewport`: render targets */
interface Viewports {
  readonly supported: boolean;
  /** Gives its id. It starts clear, has the screen's size by default, and keeps its size when the window changes. */
  create(w?: number, h?: number, options?: Scoped): number;
  /** Frames go into it, without screen effects and UI, and the window shows the same. Null ends that. */
  bind(id: number | null): this;
  bound(): number | null;
  /** The last frame that it got before this one, for `.sprite()`, `draw.sprite` or a shader's `image`. */
  sprite(id: number): string;
  draw(id: number, x?: number, y?: number, w?: number, h?: number, options?: DrawSpriteOptions): this;
  size(id: number): Size;
  count(): number;
  /** Gives whether it was there. */
  destroy(id: number): boolean;
}

/** `$.debug.draw`: for one frame, between places of the world as the main view shows them. Green by default */
interface DebugDraw {
  line(from: Target, to: Target, color?: Color): this;
  arrow(from: Target, to: Target, color?: Color): this;
  /** The outline between two corners. */
  rect(from: Target, to: Target, color?: Color): this;
  circle(at: Target, radius: number, color?: Color): this;
  ring(at: Target, radius: number, color?: Color): this;
  text(text: unknown, at: Target, color?: Color, size?: number): this;
}

/** `$.debug` */
interface Debug {
  draw: DebugDraw;
  /** Takes the GPU away as this frame is drawn, as a reset of its driver would, or only the window's surface. */
  loseGpu(part?: 'device' | 'surface'): void;
}

/** `$` */
interface Dollar {
  viewport: Viewports;
}

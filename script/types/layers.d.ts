// # Layers and parallax
// See [Layers and parallax](../layers.md).

/** 0 is fixed to the screen, and 1 goes with the world. A pair is for x and y. */
type ParallaxFactor = number | [number, number];

/** `<layer>` */
interface LayerOptions extends Attributes {
  name?: string;
  /** The `layer` of its descendants: 1 by default. The plain world is 0. */
  order?: number;
  parallax?: ParallaxFactor | null;
  /** A tint over the whole view, drawn after its descendants with its blend mode. */
  modulate?: Color | null;
}

/** A colour over the world, under the UI */
interface Tint {
  color: string | null;
  alpha: number;
}

/** `$.layers` */
interface Layers {
  /** The same as `$('<layer>', options)`. */
  create(options?: LayerOptions): Wrapper;
  /** Makes the layers of a `*.layers.json` file. */
  load(path: string): Wrapper;
  /** Empty if there is none. */
  get(name: string): Wrapper;
  has(name: string): boolean;
  /** Bottom first. */
  list(): string[];
  /** The top one. */
  current(): string | null;
  /** The one that a node is in. */
  of(node: Nodes): string | null;
  order(): { name: string; order: number }[];
  order(name: string): number | null;
  order(name: string, order: number): Layers;
  /** These four give whether there is such a layer. Children keep their own flags. */
  show(name: string): boolean;
  hide(name: string): boolean;
  toggle(name: string): boolean;
  remove(name: string): boolean;
  clear(): Layers;
  /** These two take a name or a node, and give the name. */
  bringToFront(layer: Nodes): string | null;
  sendToBack(layer: Nodes): string | null;
  /** The same as `.parallax`, for a name or nodes. */
  parallax(target: Nodes): ParallaxFactor | null;
  parallax(target: Nodes, factor: ParallaxFactor | null): Layers;
  /** Draws a layer's children, or any sprites, again to the left and right. The period is their width by default. */
  repeat(target: Nodes, options?: { period?: number }): Layers;
  repeatOff(target: Nodes): Layers;
  repeatInfo(target: Nodes): { period: number } | null;
  /** The alpha is the colour's by default. Null takes it away, and so does a change of scene. */
  modulate(): Tint;
  modulate(color: Color | null, alpha?: number): Layers;
  /** A second one, over that. */
  fade(): Tint;
  fade(color: Color | null, alpha?: number): Layers;
  /** Evenly, in game time, over 400 ms by default. The promise is also resolved if another fade takes over. */
  fadeTo(color: Color, alpha: number, ms?: number): Promise<void>;
  fadeOut(ms?: number): Promise<void>;
  fadeIn(ms?: number): Promise<void>;
}

/** On nodes */
interface Wrapper {
  /** Shifts where the node is drawn. With the camera at `anchor`, which is where it is now by default, it is not shifted. */
  parallax(): ParallaxFactor | null;
  parallax(factor: ParallaxFactor | null, options?: { anchor?: Target }): this;
}

/** `$` */
interface Dollar {
  layers: Layers;
}

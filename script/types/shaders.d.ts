// # Shaders and screen effects
// Grading, bloom, fog, and shaders on nodes or on the screen. [Screen effects](../screen-effects.md) and
// [Shaders](../shaders.md) are the guides.

/** By name. A string is a colour, and an array a vector of two to four numbers. */
type ShaderParams = Record<string, number | boolean | string | number[] | undefined>;

interface ShaderOptions {
  /** What `pixel.time` follows. `game`, the default, obeys pause and the time scale. */
  clock?: 'game' | 'real';
  /** What `image(uv)` reads. */
  image?: string;
}

interface EffectOptions extends ShaderOptions, Scoped {
  /** How the result meets the picture: `alpha` by default. */
  blend?: BlendMode;
  opacity?: number;
  /** Runs after the UI pass, and so changes the UI too. */
  ui?: boolean;
}

/** A running screen effect */
interface ScreenEffect {
  readonly active: boolean;
  set(params: ShaderParams): this;
  opacity(share: number): this;
  stop(): void;
}

type PostPreset = 'neutral' | 'adventure' | 'forest_night' | 'horror' | 'bloodmoon' | 'retro' | 'noir' | 'dream';

/** Each is 0 by default and strong at 1, unless it says otherwise */
interface PostOptions {
  /** Bloom. */
  glow?: number;
  /** How bright a pixel must be to bloom: 0.75 by default. Also `bloomThreshold`. */
  bloom_threshold?: number;
  /** 1 by default. Also `bloomRadius`. */
  bloom_radius?: number;
  vignette?: number;
  chromatic?: number;
  grain?: number;
  scanline?: number;
  /** From 2 up, the number of levels of each channel. */
  posterize?: number;
  /** Magnifies about `centerX` and `centerY`, or shrinks if it is negative. */
  lens?: number;
  /** As shares of the screen: 0.5 by default. */
  centerX?: number;
  centerY?: number;
  /** Of the lens, in heights of the screen: 0.35 by default. */
  radius?: number;
  /** Is added. */
  brightness?: number;
  /** 1 by default. */
  saturation?: number;
  /** 1 by default. */
  contrast?: number;
  /** Red stains that close in from the edges. */
  blood?: number;
  /** Three factors or a colour, which multiply the picture as far as `tint_amount` says. */
  tint?: number[] | string;
  /** Also `tintAmount`. */
  tint_amount?: number;
  bloomThreshold?: number;
  bloomRadius?: number;
  tintAmount?: number;
}

interface FogOptions {
  /** `#9fb3c8` by default. */
  color?: Color;
  /** 0.4 by default. */
  density?: number;
  /** From 1 to 8 banks: 3 by default. */
  layers?: number;
  /** Of the slowest bank, in px/s: 14 by default. */
  speed?: number;
  /** From 0, the default, to 1: how much it gathers at the bottom. */
  ground?: number | boolean;
  /** Of the banks: 1 by default. */
  scale?: number;
}

/** Attributes. `<fog>` is 640×260, and also takes `speed` */
interface Attributes {
  shader?: string | null;
  density?: number;
  ground?: number | boolean;
}

/** The wrapper */
interface Wrapper {
  shader(): string | null;
  /** Parameters that are left out take their defaults. Null takes the shader away. */
  shader(name: string | null, params?: ShaderParams, options?: ShaderOptions): this;
  shaderParam(name: string): ShaderParams[string];
  /** Does nothing to a node that has no shader. */
  shaderParam(name: string, value: ShaderParams[string]): this;
  shaderParam(params: ShaderParams): this;
}

/** `$.gfx.fog` */
interface ScreenFog {
  /** Fog over all of the view. It merges with the options given before. */
  (options?: FogOptions): Gfx;
  off(): Gfx;
}

/** `$.gfx` */
interface Gfx {
  /** The values of this instant, or null while it is off. */
  post(): PostOptions | null;
  /** Merges with the values given before, and turns it on. `ms` is real time. */
  post(patch: PostOptions, options?: { ms?: number }): this;
  /** Replaces every value. */
  postPreset(name: PostPreset, options?: { ms?: number }): this;
  postOff(): this;
  /** Runs a shader over the picture, after those that were added before, until it is stopped or its scope closes. */
  effect(shader: string, params?: ShaderParams, options?: EffectOptions): ScreenEffect;
  /** Whether the `antialias` effect runs, in every scene. Off by default. */
  smaa(): boolean;
  smaa(on: boolean): this;
  fog: ScreenFog;
  /**
   * Takes WGSL, GLSL, or the path of a `.wgsl`, `.glsl` or `.frag` file. `params` holds the defaults, which give the
   * types; without it they are `p1`, `p2`, `p3` and `color`. A failure is logged, and the last good shader stays.
   */
  defineShader(name: string, source: string, options?: { params?: ShaderParams }): boolean;
  /** Why the last definition failed, with the line. Empty if it did not. */
  shaderError(): string;
  shaders(): string[];
  /** Compiles shaders for the GPU with this frame, so that their first use holds up no later one. */
  warm(...names: string[]): this;
}

// # Materials
// How sprites, tiles and other nodes answer to light. [Materials](../materials.md) is the guide.

/** A material. Its factors go from 0 to 64. */
interface MaterialOptions {
  /** The image that has this material wherever it is drawn. */
  albedo?: string | null;
  /** The path of a normal map with the image's layout. */
  normal?: string | null;
  /** Green points up in `opengl`, the default, and down in `directx`. */
  normalConvention?: 'opengl' | 'directx';
  /** The path of an emissive map, a colour to give off, or the strength with which its own colours shine. */
  emissive?: Color | null;
  /** 1 by default where there is an emissive map or colour. */
  emissiveStrength?: number | null;
  /** Multiplies the picture. */
  tint?: Color;
  /** False leaves it as drawn, whatever the lights and the ambient. */
  lit?: boolean;
  lightMask?: number | null;
  /** Scales the slopes of the normal map. 1 by default. */
  relief?: number;
  /** The strength of highlights on a normal map. 0 by default. */
  shine?: number;
  /** How much of the lights (1) and of their glow (1) it takes, and the least that the ambient multiplies it by (0). */
  response?: { diffuse?: number; glow?: number; ambient?: number };
}

/** Attributes of any node */
interface Attributes {
  material?: string | MaterialOptions | null;
  lit?: boolean | null;
  lightMask?: number | null;
  emissive?: Color | null;
  emissiveStrength?: number | null;
}

/** Methods of what is lit. Null goes back to the material's value. */
interface Wrapper {
  /** The name or the options that it was given, or null where it has its image's. */
  material(): string | MaterialOptions | null;
  /** A node with no picture takes the material's albedo. */
  material(material: string | MaterialOptions | null): this;
  lit(): boolean;
  lit(on: boolean | null): this;
  lightMask(): number;
  /** It takes the lights whose `lightLayer` shares a bit with this. At 0 it has the ambient alone. */
  lightMask(bits: number | null): this;
  /** The strength. */
  emissive(): number;
  /** Scales its emissive map or colour. With neither, its own colours shine: at 1 it is never darker than drawn. */
  emissive(strength: number | boolean | null): this;
  /** Gives off this colour, times its emissive map if it has one. The strength is 1 by default. */
  emissive(color: string | number[], strength?: number): this;
}

/** `$.gfx` */
interface Gfx {
  /** Describes a material. */
  material(name: string): MaterialOptions | null;
  /** Defines a material, or replaces it on all that have it. A name that is an image's path is also its `albedo`. */
  material(name: string, options: MaterialOptions): this;
  /** Named after its albedo, unless it has a `name`. */
  material(options: MaterialOptions & { name?: string }): this;
  /** The names, in the order of definition. */
  materials(): string[];
}

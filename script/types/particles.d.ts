// # Particles
// `<particles>` is an emitter. It steps with its clock and draws from its own generator. The node's `alpha` and `blend`
// apply to its particles, and `.color(c)` tints them.

/** A number, or `[min, max]` for each particle to choose from. */
type Spread = number | number[];

/** Options of `<particles>` */
interface ParticleOptions {
  /** Starts from a preset. The other options override it. */
  preset?: string;
  /** The most that the stream keeps alive, or the size of a one-shot burst. 32 by default, and at most `max_particles`. */
  amount?: number;
  /** The cap on live particles, bursts included: 4 × `amount` within 256 to 4096 by default, and at most 16384. */
  max_particles?: number;
  /** Births a second. By default, `amount` in a mean lifetime. */
  rate?: number;
  /** The ms between births, in place of `rate`. */
  interval?: number;
  /** True by default. */
  emitting?: boolean;
  /** One burst of `amount` on the tick after each start, and no stream. */
  one_shot?: boolean;
  /** This many more on the tick after each start. */
  burst?: number;
  /** More bursts, each `at` so many ms after the start. They come again in each `cycle`, if that is given. */
  bursts?: { at?: number; count?: number }[];
  /** The ms in which `amount` are born, however many are alive. By default, the longest lifetime. */
  cycle?: number;
  /** From 0 to 1: the births of a cycle crowd into its first `1 - explosiveness`. */
  explosiveness?: number;
  /** From 0 to 1: how late in its own turn a birth may come. */
  randomness?: number;
  /** Stops emitting this many ms after each start. */
  duration?: number;
  /** `simulation` by default. */
  clock?: Clock;
  /** The speed of this emitter's own time, from 0 to 100. */
  speed_scale?: number;
  /** After `finished`, removes the node or releases it to its pool. */
  auto_remove?: boolean;
  /** When its parent is removed it goes too (`cancel`, the default), or stops and removes itself later. */
  orphan?: 'cancel' | 'finish';
  /** The node's uid by default. */
  seed?: number;
  /** Where particles are born, centred on the node. A circle may have a hole, of radius `inner`. */
  emit_zone?: 'point' | { shape: 'point' | 'rect' | 'circle'; w?: number; h?: number; radius?: number; inner?: number };
  /** In ms: 1000 by default. */
  lifetime?: Spread;
  /** In px/s: 100 by default. */
  speed?: Spread;
  /** In degrees from the node's angle; 90 is down. */
  direction?: Spread;
  /** The full angle around `direction`, in degrees. */
  spread?: number;
  /** In px/s², along the world's axes. A number pulls down. */
  gravity?: number | number[] | Point;
  /** Speed decays by e to this power each second. */
  damping?: number;
  /** In px/s², away from the emitter. */
  radial_accel?: Spread;
  /** In px/s², clockwise around the emitter. */
  tangential_accel?: Spread;
  /** In px/s²: a push that keeps turning, differently for each particle. */
  turbulence?: number;
  /** `false` ignores attractors. */
  fields?: boolean;
  /** Of each particle's picture, in degrees. Turn the node with `.angle(radians)`. */
  angle?: Spread;
  /** In degrees a second. */
  angular_velocity?: Spread;
  /** True by default: live particles move, turn and scale with the node. */
  local?: boolean;
  /** Leaves them in the world. The opposite of `local`. */
  global?: boolean;
  /** The diameter in px: 8 by default. */
  size?: Spread;
  end_size?: Spread;
  /** White by default. */
  color?: Color;
  end_color?: Color;
  /** Each particle's colour is multiplied by one of these. */
  palette?: Color[];
  /** Each particle's hue is turned by up to this many degrees either way, in HSV. */
  hue_variation?: number;
  /** Turns each particle along its motion, and lengthens it by the way it goes in this many ms. */
  stretch?: number;
  /** Of a particle without a texture. A `dot`, the default, fades towards its edge. */
  shape?: 'dot' | 'circle' | 'square';
  texture?: string;
  src?: string;
  blend?: BlendMode;
  /** Stops from `t` 0 at birth to 1 at death. It overrides `color` and `end_color`. */
  color_ramp?: { t: number; color: Color }[];
  /** Multiplies the colour's alpha. */
  alpha_ramp?: { t: number; alpha?: number; value?: number }[];
  /** In px. It overrides `size` and `end_size`. */
  size_ramp?: { t: number; size?: number; value?: number }[];
  /** Each dying particle leaves `amount` (2) of these, in the emitter's space. One level deep. */
  on_death?: ParticleOptions | null;
  /** 1, in a file. */
  version?: number;
}

/** The options of an emitter, and the other attributes of its node. */
type EmitterAttributes = ParticleOptions & {
  [Key in keyof Attributes as Key extends keyof ParticleOptions ? never : Key]?: Attributes[Key];
};

/** A particle as of the last tick, in the world. */
interface Particle extends Point {
  vx: number;
  vy: number;
  /** In seconds. */
  age: number;
  life: number;
  size: number;
}

interface FoundParticle extends Particle {
  /** For `particleAt`, until the next tick. */
  index: number;
  /** The emitter. */
  self: Wrapper;
  node: RawNode;
}

interface ParticleQuery {
  /** Widens the point or box by this many px. */
  r?: number;
  /** Searches only these emitters. */
  sel?: Nodes;
  /** 0, the default, finds all. */
  limit?: number;
}

/** Methods of emitters */
interface Wrapper {
  /** Begins the schedule again, unless it is emitting. */
  start(): this;
  /** Live particles finish. */
  stop(): this;
  emitting(): boolean;
  emitting(on: boolean): this;
  isEmitting(): boolean;
  /** Removes the live particles. */
  clear(): this;
  /** Clears and reseeds, so the first run repeats. */
  reset(): this;
  /** `reset`, then `start`. */
  restart(): this;
  /** Adds particles at once, as far as the caps allow: `amount` by default. A `seed` reseeds the emitter first. */
  burst(count?: number, options?: { seed?: number }): this;
  /** Live particles, without those that `on_death` made. */
  count(): number;
  /** The options that were given. */
  params(): ParticleOptions;
  /** Live particles keep their motion and lifetime, and take the new look, gravity and damping. */
  params(patch: EmitterAttributes): this;
  /** Oldest first. Null past the last. */
  particleAt(index: number): Particle | null;
}

interface EmitOptions {
  /** The preset's `amount` by default. */
  count?: number;
  /** In radians. */
  angle?: number;
  seed?: number;
}

/** `$.particles` */
interface Particles {
  create(options?: EmitterAttributes): Wrapper;
  /** Makes an emitter from a `*.particles.json` file. */
  load(path: string, patch?: EmitterAttributes): Wrapper;
  /** A copy of a preset's options. */
  preset(name: string, patch?: EmitterAttributes): EmitterAttributes;
  presets(): string[];
  /** Adds or replaces a preset, from options or the path of a file. */
  define(name: string, options: EmitterAttributes | string): this;
  /** A burst in the world, on layer 100 unless the look says otherwise. Each look has one emitter, which all bursts share. */
  emit(look: string | EmitterAttributes, x: number, y: number, options?: EmitOptions): this;
  emit(look: string | EmitterAttributes, target: Target, options?: EmitOptions): this;
  /** The cap on all live particles: 1,048,576 by default. */
  budget(): number;
  budget(count: number): this;
  /** All live particles, on screen or not. */
  count(): number;
  /** The particles whose disc touches the point, by emitter in creation order, then oldest first. */
  at(x: number, y: number, options?: ParticleQuery): FoundParticle[];
  at(target: Target, options?: ParticleQuery): FoundParticle[];
  /** The box is given by its centre. */
  inBox(x: number, y: number, w: number, h: number, options?: ParticleQuery): FoundParticle[];
  /** The first particle on the way. */
  raycast(
    from: Target,
    to: Target,
    options?: { sel?: Nodes },
  ): (FoundParticle & { point: Point; distance: number; fraction: number }) | null;
  /** Counts what `at` finds, and ends those particles unless `kill` is false. They leave their `on_death`. */
  hit(x: number, y: number, options?: ParticleQuery & { kill?: boolean }): { hits: number; killed: number };
  hit(target: Target, options?: ParticleQuery & { kill?: boolean }): { hits: number; killed: number };
}

interface Dollar {
  (tag: '<particles>', options?: EmitterAttributes): Wrapper;
  particles: Particles;
}

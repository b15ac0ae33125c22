// # Random numbers
// Mulberry32, seeded by `--seed`. `Math.random` is a stream of its own, from the same seed.

interface RandomState {
  seed: number;
  state: number;
  streams?: Record<string, RandomState>;
}

/** A field of noise, from 0 to 1 */
interface NoiseField {
  sample1D(x: number): number;
  sample2D(x: number, y: number): number;
  /** By default 4 octaves, each twice as fine and half as strong. */
  fbm2D(x: number, y: number, options?: { octaves?: number; lacunarity?: number; gain?: number }): number;
}

/** `$.random` */
interface Random {
  /** Seeding `$.random` itself also starts every stream afresh. */
  seed(): number;
  seed(seed: number): this;
  /** From 0, and below 1. */
  next(): number;
  range(low: number, high: number): number;
  /** Both ends are included. */
  int(low: number, high: number): number;
  chance(probability?: number): boolean;
  pick<T>(list: ArrayLike<T>): T;
  /** Gives a copy. */
  shuffle<T>(list: Iterable<T>): T[];
  /** Mean 0 and deviation 1, from two draws. */
  gaussian(): number;
  /** A bare entry weighs 1. */
  weighted<T>(list: (T | [T, number] | { value: T; weight?: number } | { v: T; w?: number })[]): T;
  /** Value noise from 0 to 1. Noise makes no draws, and its seed is the generator's by default. */
  noise1D(x: number, seed?: number): number;
  noise2D(x: number, y: number, seed?: number): number;
  simplex2D(x: number, y: number, options?: { seed?: number; frequency?: number }): number;
  noise(options?: { algorithm?: 'simplex2d' | 'value2d'; seed?: number; frequency?: number }): NoiseField;
  /** A generator whose draws disturb no other. */
  stream(name: string): Random;
  /** Plain data. That of `$.random` itself covers every stream. */
  state(): RandomState;
  restore(state: RandomState): Random;
}

/** `$` */
interface Dollar {
  random: Random;
}

// # Noise, grids and generation
// See [Generating levels](../generation.md).

interface NoiseOptions {
  /** Only 1 exists. Naming it keeps a game's samples whatever later engines default to. */
  version?: 1;
  /** By default that of `$.random`. Noise makes no draws. */
  seed?: number;
  /** `'simplex2'`, which is OpenSimplex2, by default. */
  source?: 'simplex2' | 'simplex2S' | 'perlin' | 'value' | 'cubic' | 'cellular';
  /** Features for each unit: 0.01 by default. */
  frequency?: number;
  fractal?: 'none' | 'fbm' | 'ridged' | 'pingpong';
  /** From 1 to 12. By default 3, each twice as fine (`lacunarity`) and half as strong (`gain`). */
  octaves?: number;
  lacunarity?: number;
  gain?: number;
  weightedStrength?: number;
  pingPongStrength?: number;
  cellularDistance?: 'euclidean' | 'euclideanSq' | 'manhattan' | 'hybrid';
  cellularReturn?:
    | 'value'
    | 'distance'
    | 'distance2'
    | 'distance2Add'
    | 'distance2Sub'
    | 'distance2Mul'
    | 'distance2Div';
  cellJitter?: number;
  /** Of the axes, in three dimensions. */
  rotation?: 'none' | 'improveXY' | 'improveXZ';
  /** These count only in the calls that warp. */
  warpType?: 'simplex2' | 'simplex2Reduced' | 'basicGrid';
  warpAmp?: number;
  warpFractal?: 'none' | 'progressive' | 'independent';
  warpOctaves?: number;
  warpLacunarity?: number;
  warpGain?: number;
}

/** `w`×`h` samples, row by row */
interface NoiseArea extends Size {
  /** The first sample's place: 0 by default. */
  x0?: number;
  y0?: number;
  /** Between samples: 1 by default. */
  step?: number;
  stepX?: number;
  stepY?: number;
  /** Takes a slice of three-dimensional noise. */
  z?: number;
}

/** A generator of noise, from -1 to 1 */
interface NoiseGenerator {
  get2(x: number, y: number): number;
  get3(x: number, y: number, z: number): number;
  /** The same numbers as `get2` gives, on all workers. */
  field(area: NoiseArea): Float32Array;
  /** Where warping takes a point. */
  warp2(x: number, y: number): [number, number];
  warp3(x: number, y: number, z: number): [number, number, number];
  /** The noise there. */
  warped2(x: number, y: number): number;
  warped3(x: number, y: number, z: number): number;
  /** Its options, with the seed and version. They make the same generator again. */
  params(): NoiseOptions;
}

type NoiseSampler = (x: number, y: number, options?: NoiseOptions) => number;

/** `$.noise`. All but `create` make a generator for one use. */
interface Noise {
  create(options?: NoiseOptions): NoiseGenerator;
  field(options: NoiseArea & NoiseOptions): Float32Array;
  field3(options: NoiseArea & NoiseOptions): Float32Array;
  simplex2: NoiseSampler;
  simplex2S: NoiseSampler;
  perlin: NoiseSampler;
  value: NoiseSampler;
  cubic: NoiseSampler;
  cellular: NoiseSampler;
  fbm: NoiseSampler;
  ridged: NoiseSampler;
  pingpong: NoiseSampler;
  warped: NoiseSampler;
  point3(x: number, y: number, z: number, options?: NoiseOptions): number;
  warped3(x: number, y: number, z: number, options?: NoiseOptions): number;
  domainWarp(x: number, y: number, options?: NoiseOptions): [number, number];
  domainWarp3(x: number, y: number, z: number, options?: NoiseOptions): [number, number, number];
}

/** A column and a row */
interface Cell {
  cx: number;
  cy: number;
}

/** An array, or a typed array. */
type GridCells<T> = {
  [index: number]: T;
  length: number;
  fill(value: T, start?: number, end?: number): unknown;
  slice(): GridCells<T>;
};

/** Where a grid lies */
interface GridPlace {
  /** Of the top-left corner: 0 by default. */
  x?: number;
  y?: number;
  /** The side of a cell: 32 px by default. */
  cell?: number;
  cols?: number;
  rows?: number;
  /** In place of `cols` and `rows`, in px. */
  w?: number;
  h?: number;
}

interface GridOptions<T> extends GridPlace {
  /** 0 by default. */
  fill?: T;
  /** Such as `Uint8Array`, which native calls read fastest. A plain array holds any value. */
  type?: new (
    length: number,
  ) => any;
  /** Cells to use, without a copy. */
  data?: GridCells<T>;
}

/** A grid */
interface Grid<T = number> extends Point {
  cell: number;
  cols: number;
  rows: number;
  fill: T;
  /** Row by row. */
  data: GridCells<T>;
  /** Grows with each call that writes. */
  version: number;
}

/** A value, a list of values, or a test. */
type CellTest =
  number | string | boolean | ArrayLike<number | string> | ((value: any, cx: number, cy: number) => unknown);

/** What the values of a grid mean. A cell is open unless it is solid or a hazard; the outside is not open. */
interface CellRules {
  /** By default every truthy value that the other two do not name. */
  solid?: CellTest;
  /** Open, and a floor from above. */
  oneWay?: CellTest;
  /** No place to be in or on. */
  hazard?: CellTest;
}

/** A connected part of the open cells. `cx`, `cy`, `w` and `h` are the box around it. */
interface GridRegion extends Cell, Size {
  /** From 1, in the order of the first cells. */
  id: number;
  size: number;
  first: Cell;
}

interface PlaceOptions<T> {
  /** At most; as many as fit by default. */
  count?: number;
  /** No two picks are nearer than this: in cells for cells, and in px for points. */
  radius?: number;
  /** 1 by default. 0 is never picked. */
  weight?(place: T): number;
  /** Places that count as picked already. */
  avoid?: (Cell | Target)[];
  /** One number is drawn from it. `$.random` by default. */
  random?: Random;
}

/** `$.grid`. Calls that write give the grid, and ignore what lies outside it. */
interface Grids {
  /** Null without a size. */
  make<T = number>(options: GridOptions<T>): Grid<T>;
  /** From rows of values or of characters, or from one string of lines. With a `legend`, what it lacks is `fill`. */
  fromRows(
    rows: string | (string | ArrayLike<any>)[],
    options?: GridOptions<any> & { legend?: Record<string, any> },
  ): Grid<any>;
  /** A new grid in the same place. */
  map<T, U>(grid: Grid<T>, transform: (value: T, cx: number, cy: number) => U): Grid<U>;
  toCell(grid: Grid<any>, x: number, y: number): Cell;
  /** The cell's centre. */
  toWorld(grid: Grid<any>, cx: number, cy: number): Point;
  cellRect(grid: Grid<any>, cx: number, cy: number): Rect;
  bounds(grid: Grid<any>): Rect;
  inBounds(grid: Grid<any>, cx: number, cy: number): boolean;
  at<T>(grid: Grid<T>, cx: number, cy: number, fallback?: T): T | undefined;
  set<T>(grid: Grid<T>, cx: number, cy: number, value: T): Grid<T>;
  fill<T>(grid: Grid<T>, value: T): Grid<T>;
  /** Back to its `fill`. */
  clear<T>(grid: Grid<T>, value?: T): Grid<T>;
  count<T>(grid: Grid<T>, value: T): number;
  rect<T>(grid: Grid<T>, cx: number, cy: number, w: number, h: number, value: T): Grid<T>;
  line<T>(grid: Grid<T>, x0: number, y0: number, x1: number, y1: number, value: T): Grid<T>;
  /** Copies another grid in, but for its cells that are `skip`. */
  stamp<T>(
    grid: Grid<T>,
    other: Grid<T>,
    cx: number,
    cy: number,
    options?: { flipX?: boolean; flipY?: boolean; skip?: T },
  ): Grid<T>;
  /** Gives how many cells it changed, at most `limit`. */
  flood<T>(grid: Grid<T>, cx: number, cy: number, value: T, options?: { diagonal?: boolean; limit?: number }): number;
  forEach<T>(grid: Grid<T>, visit: (value: T, cx: number, cy: number) => unknown): Grid<T>;
  neighbors<T>(grid: Grid<T>, cx: number, cy: number, diagonal?: boolean): (Cell & { value: T | undefined })[];
  /** The cells of a line, with both ends. */
  bresenham(x0: number, y0: number, x1: number, y1: number): Cell[];
  /** `labels` holds each cell's region, or 0. */
  regions(grid: Grid<any>, options?: CellRules & { diagonal?: boolean }): { list: GridRegion[]; labels: Grid };
  /** Each cell's distance to one that is not open, in king's moves. With `n`, a square of side `2n - 1` fits around it. */
  clearance(grid: Grid<any>, rules?: CellRules): Grid;
  /** Each cell's steps from the nearest start, or -1. */
  distances(grid: Grid<any>, from: Cell | Cell[], options?: CellRules & { diagonal?: boolean }): Grid;
  /** Level runs of `w` open cells that have floor under them, and `headroom` open cells in all, which is 1 by default. */
  platforms(grid: Grid<any>, options?: CellRules & { headroom?: number; minLength?: number }): (Cell & { w: number })[];
  /** The top-left cell of each open block of this size. If `grounded`, it has floor all along. */
  freeSpaces(grid: Grid<any>, w: number, h: number, options?: CellRules & { grounded?: boolean }): Cell[];
  /** Picks places by weight, in the order picked. */
  place<T extends Cell | Target>(places: T[], options?: PlaceOptions<T>): T[];
  /** Of the size and the cells, as 16 hexadecimal digits. */
  hash(grid: Grid<any>): string;
}

/** One try */
interface Attempt {
  /** From 0. */
  attempt: number;
  /** The run's seed on the first try, and derived from it on the others. As a run's seed, it repeats this try. */
  seed: number;
  /** Seeded with `seed`. Draw only from this, and only until the step returns. */
  random: Random;
}

/** A function's result, or a generator function's. Each `yield` is a chance to wait for the next frame. */
type Stepped<T> = T | Generator<unknown, T, unknown>;

/** How to make a level */
interface Recipe<T> {
  /** Gives plain data and makes no node. Null is a failed try. */
  build(attempt: Attempt): Stepped<T | null>;
  /** Gives the problems: one, or a list. Nothing, `true` or an empty list is a pass, and `false` is not. */
  validate?(data: T, attempt: Attempt): Stepped<unknown>;
  /** 8 by default. */
  attempts?: number;
  /** What to publish if every try fails. It is not validated. */
  fallback?(attempt: Attempt): Stepped<T>;
  /** Makes the nodes, all in one frame. If it throws, those that it made are removed. */
  publish?(data: T, result: Generated<T>): unknown;
}

/** What a run gives */
interface Generated<T> {
  /** Whether a try passed. */
  ok: boolean;
  /** Null if none did and there is no fallback. */
  data: T;
  seed: number;
  usedSeed: number | null;
  usedFallback: boolean;
  failures: { attempt: number; seed: number; problems: any[] }[];
}

interface GenerateOptions extends TaskOptions {
  /** Drawn from `$.random` by default. */
  seed?: number;
}

/** `$.generate` */
interface Generate {
  /** Runs as a task, whose value is a `Generated`. An exception fails the task, and is not tried again. */
  <T>(recipe: Recipe<T>, options?: GenerateOptions): Task;
  /** The same, at once. */
  now<T>(recipe: Recipe<T>, options?: { seed?: number }): Generated<T>;
}

/** `$` */
interface Dollar {
  noise: Noise;
  grid: Grids;
  generate: Generate;
}

// # Navigation
// Paths seen from above, and routes of jumps seen from the side. See [Navigation](../navigation.md).

interface NavGridOptions extends GridPlace, Scoped {
  /** True by default. A diagonal step never cuts a corner. */
  diagonal?: boolean;
  /** Paths avoid the cells where a square of this half-size would overlap a blocked one. */
  agentRadius?: number;
  /** It has no effect: a path is always a shortest one. */
  heuristic?: string;
}

interface PathOptions {
  /** By default the one that `use` chose, or else the oldest. */
  grid?: NavGrid;
  /** In place of `grid`. True is the one that `useMesh` chose. */
  mesh?: NavMesh | boolean;
  /** True by default. False gives the centre of every cell on the way. */
  smooth?: boolean;
  /** If there is no way, the path ends at the nearest cell that there is a way to. */
  allowPartial?: boolean;
  /** In place of the grid's `agentRadius`. */
  radius?: number;
  /** The search gives up after this many corners. */
  maxIterations?: number;
}

/** A grid of `$.nav`. Calls that write give the grid. */
interface NavGrid extends Rect {
  readonly cell: number;
  readonly cols: number;
  readonly rows: number;
  readonly diagonal: boolean;
  readonly agentRadius: number;
  /** Grows with each change. */
  readonly version: number;
  /**
   * Frees all, then blocks the cells under solid tiles, static and kinematic bodies, and the nodes that `tags` selects,
   * which is `['wall']` by default. `inset` shrinks each by that many px.
   */
  buildFromWalls(options?: { tags?: Nodes; inset?: number; agentRadius?: number }): this;
  /** Takes the open cells of a `$.grid` of the same size. */
  buildFromGrid(grid: Grid<any>, rules?: CellRules): this;
  /** Repeats the last of those two. */
  rebuild(): this;
  /** Frees every cell. */
  clear(): this;
  /** Sets `agentRadius`. */
  inflate(radius: number): this;
  worldToCell(x: number | Point, y?: number): Cell;
  cellCenter(cx: number, cy: number): Point;
  inBounds(cx: number, cy: number): boolean;
  /** Without the radius. True outside. */
  isBlocked(cx: number, cy: number): boolean;
  setBlocked(cx: number, cy: number, on?: boolean): this;
  /** These two take a point of the world. */
  blockAt(x: number, y: number): this;
  freeAt(x: number, y: number): this;
  lineOfSight(from: Target, to: Target): boolean;
  path(from: Target, to: Target, options?: PathOptions): Point[] | null;
  /** It also ends with its scope. */
  destroy(): void;
}

/** A grid that also shows its free space as rectangles */
interface NavMesh extends NavGrid {
  rects(): (Rect & Cell)[];
  /** The edges that two rectangles share, with their indices. */
  portals(): { a: number; b: number; x0: number; y0: number; x1: number; y1: number }[];
  contains(x: number, y: number): boolean;
}

/** Who jumps. What is not given comes from `like`, or else is as for a new `<player>`. */
interface ReachOptions extends CellRules {
  /** A node whose hitbox, speed and controls count. */
  like?: Nodes;
  w?: number;
  h?: number;
  speed?: number;
  /** As `.controls` takes them. */
  controls?: Parameters<Wrapper['controls']>[0];
  /** In px/s². The world's by default. */
  gravity?: number;
  /** A move must still work if it starts this far aside and jumps this much higher or lower: 2 px by default. */
  margin?: number;
}

/** A run of `w` places to stand. `cy` is the row that the feet are in, and `cx` the body's leftmost column. */
interface ReachPlatform extends Cell {
  id: number;
  w: number;
}

/** From rest on one platform to another. Times are ticks from its start. */
interface RouteMove {
  kind: 'jump' | 'fall' | 'drop';
  /** Of the body's centre. */
  from: Point;
  to: Point;
  /** -1 or 1. */
  direction: number;
  /** The stick is held that way from the first tick up to the second, and the other way from the third. */
  steer: number[];
  /** When the jump button is pressed, and when it is let go. */
  presses: number[];
  release: number;
  ticks: number;
}

/** Plain data. Between moves, and from the last to `end`, the way is a walk. */
interface Route {
  moves: RouteMove[];
  end: Point;
  speed: number;
  braking: number;
}

/** What `$.nav.reach` gives. A place is a cell that the feet are in, or a point or node that stands on a platform. */
interface Reach {
  readonly platforms: ReachPlatform[];
  platformAt(place: Target | Cell): ReachPlatform | null;
  /** The platforms that can be reached, those with the fewest moves first. */
  from(start: Target | Cell): ReachPlatform[];
  /** The route with the fewest moves, or null. */
  route(start: Target | Cell, goal: Target | Cell): Route | null;
  /** The platforms that can be reached, and from which the goal cannot. */
  traps(start: Target | Cell, goal: Target | Cell): ReachPlatform[];
}

/** `$.nav` */
interface Nav {
  /** Every cell is free at first. Null without a size. */
  grid(options: NavGridOptions): NavGrid;
  mesh(options: NavGridOptions): NavMesh;
  use(grid: NavGrid | null): Nav;
  useMesh(mesh: NavMesh | null): Nav;
  grids(): NavGrid[];
  /** Ends every grid and mesh. */
  clear(): this;
  /** From exactly `from` to exactly `to`, or null. A blocked start is left for a free cell within 8. */
  path(from: Target, to: Target, options?: PathOptions): Point[] | null;
  pathOn(grid: NavGrid, from: Target, to: Target, options?: PathOptions): Point[] | null;
  meshPath(from: Target, to: Target, options?: PathOptions): Point[] | null;
  lineOfSight(from: Target, to: Target, grid?: NavGrid): boolean;
  /** Works out where a platform character can get to on a `$.grid`. */
  reach(grid: Grid<any>, options?: ReachOptions): Reach;
}

interface NavigateOptions extends PathOptions {
  /** 100 px/s by default. */
  speed?: number;
  /** 6 px by default. */
  stopDistance?: number;
  /** How often it asks whether its path is still good: every 500 ms by default. */
  repathEvery?: number;
  /** How far the target may move before it is not: 4 px by default. */
  repathTolerance?: number;
  /** Steers away from other navigators within `avoidRadius`, which is 48 px by default. */
  avoid?: boolean;
  avoidRadius?: number;
  onArrive?(node: Wrapper, data: { target: Point; path: Point[] }): unknown;
  onBlocked?(node: Wrapper, data: { target: Point | null; reason: 'no-path' | 'no-target' | 'no-grid' }): unknown;
}

/** On nodes */
interface Wrapper {
  /** Goes to a point or follows a node, and ends with the event `arrive` or `blocked`. */
  navigateTo(target: Target, options?: NavigateOptions): this;
  stopNav(): this;
  /** Finds the path again. */
  repath(): this;
  isNavigating(): boolean;
  navPath(): Point[] | null;
  navTarget(): Point | null;
  /** Steers the first node's controller along a route. The flow gives whether it got there. */
  followRoute(route: Route, options?: FlowOptions): Flow;
}

/** `$` */
interface Dollar {
  nav: Nav;
}

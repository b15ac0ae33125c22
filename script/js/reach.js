// `$.nav.reach`: the platforms of a level and the moves between them, and `.followRoute`, which plays those moves.

import { extend, failure, internal, warnOfUnknown } from './internal.js';

/** Native code gives each link as these numbers. */
const [FROM, TO, FROM_X, TO_X, DIRECTION, STEER, N_PRESSES, PRESS, BETWEEN, RELEASE, DROPS, TICKS, STRIDE] = [
  0, 1, 2, 3, 4, 5, 8, 9, 10, 11, 12, 13, 14,
];
/** A move that takes this much longer than planned has gone wrong. */
const PATIENCE_TICKS = 90;

/** @implements {Reach} */
class Graph {
  #grid;
  #found;
  /** The links that leave each platform, and those that arrive at it. @type {number[][][]} */
  #ends;

  /** @param {Grid<any>} grid @param {ReachOptions} [options] */
  constructor(grid, options) {
    warnOfUnknown(options, 'solid oneWay hazard like w h speed controls gravity margin', 'reach');
    /**
     * @type {{ platforms: Int32Array, links: Float64Array, cols: number, h: number, speed: number, braking: number }}
     */
    const found = internal.reach(grid, options);
    this.#grid = { x: grid.x, y: grid.y, cell: grid.cell };
    this.#found = found;
    /** @type {ReachPlatform[]} */
    this.platforms = [];
    for (let at = 0; at < found.platforms.length; at += 3) {
      this.platforms.push({
        id: at / 3,
        cx: found.platforms[at],
        cy: found.platforms[at + 1],
        w: found.platforms[at + 2],
      });
    }
    this.#ends = [FROM, TO].map((end) => {
      /** @type {number[][]} */
      const lists = this.platforms.map(() => []);
      for (let link = 0; link < found.links.length; link += STRIDE) lists[found.links[link + end]].push(link);
      return lists;
    });
  }

  /** Where the body's centre is when it stands in a column. @param {number} cx @param {number} cy */
  #center(cx, cy) {
    const { x, y, cell } = this.#grid;
    return { x: x + (cx + this.#found.cols / 2) * cell, y: y + (cy + 1) * cell - this.#found.h / 2 };
  }

  /** The nearest place to stand, and its platform. @param {Target | Cell} target */
  #locate(target) {
    const { x, y, cell } = this.#grid;
    const given = /** @type {Cell} */ (target);
    const point = given?.cx === undefined ? internal.pointOf(target) : this.#center(given.cx, given.cy);
    const [column, row] = [(point.x - x) / cell - this.#found.cols / 2, (point.y - y) / cell];
    let [best, least] = /** @type {[{ platform: ReachPlatform, cx: number } | null, number]} */ ([null, Infinity]);
    let first = 0;
    for (let end = this.platforms.length; first < end; ) {
      const middle = (first + end) >> 1;
      if (row > this.platforms[middle].cy + 1.01) first = middle + 1;
      else end = middle;
    }
    for (let index = first; index < this.platforms.length; index++) {
      // A point counts from the feet up to the head.
      const platform = this.platforms[index];
      if (row < platform.cy + 1 - Math.ceil(this.#found.h / cell)) break;
      const cx = Math.max(platform.cx, Math.min(platform.cx + platform.w - 1, Math.round(column)));
      if (Math.abs(cx - column) < Math.min(least, 1)) [best, least] = [{ platform, cx }, Math.abs(cx - column)];
    }
    return best;
  }

  /**
   * The link by which each platform is first found, and -1 for the start.
   * @param {Target | Cell} target
   * @param {number} end
   */
  #search(target, end) {
    const start = this.platformAt(target);
    const found = new Map(start ? [[start.id, -1]] : []);
    for (const id of found.keys()) {
      for (const link of this.#ends[end][id]) {
        const other = this.#found.links[link + (end === FROM ? TO : FROM)];
        if (!found.has(other)) found.set(other, link);
      }
    }
    return found;
  }

  /** @param {Target | Cell} target */
  platformAt(target) {
    return this.#locate(target)?.platform ?? null;
  }

  /** @param {Target | Cell} start */
  from(start) {
    return [...this.#search(start, FROM).keys()].map((id) => this.platforms[id]);
  }

  /** @param {Target | Cell} start @param {Target | Cell} goal */
  traps(start, goal) {
    const leadOn = this.#search(goal, TO);
    return this.from(start).filter(({ id }) => !leadOn.has(id));
  }

  /** @param {Target | Cell} start @param {Target | Cell} goal @returns {Route | null} */
  route(start, goal) {
    const [end, found, { links, speed, braking }] = [this.#locate(goal), this.#search(start, FROM), this.#found];
    if (!end || !found.has(end.platform.id)) return null;
    /** @type {RouteMove[]} */
    const moves = [];
    for (let link = found.get(end.platform.id) ?? -1; link >= 0; link = found.get(links[link + FROM]) ?? -1) {
      /** @param {number} platform @param {number} x */
      const point = (platform, x) => ({
        x: this.#grid.x + links[link + x],
        y: this.#center(0, this.platforms[links[link + platform]].cy).y,
      });
      const length = links[link + N_PRESSES];
      moves.push({
        kind: links[link + DROPS] ? 'drop' : length > 0 ? 'jump' : 'fall',
        from: point(FROM, FROM_X),
        to: point(TO, TO_X),
        direction: links[link + DIRECTION],
        steer: [...links.subarray(link + STEER, link + STEER + 3)],
        presses: Array.from({ length }, (_, index) => links[link + PRESS] + index * links[link + BETWEEN]),
        release: links[link + RELEASE],
        ticks: links[link + TICKS],
      });
    }
    return { moves: moves.reverse(), end: this.#center(end.cx, end.platform.cy), speed, braking };
  }
}

/**
 * Each `yield` is a tick. Gives whether the node is at rest on the point.
 * @param {Wrapper} node @param {Point} point @param {Route} route
 */
function* walk(node, { x, y }, { speed, braking }) {
  const dt = $.time.simDt();
  const mostTicks = PATIENCE_TICKS + (2 * (Math.abs(x - node.x) / speed + speed / braking)) / dt;
  for (let tick = 0; tick < mostTicks; tick++) {
    const left = Math.abs(x - node.x);
    if (left < 0.05 && Math.abs(node.velocity().x) < 1 && node.controller()?.onFloor) return Math.abs(y - node.y) < 1;
    // As fast as still lets it stop there.
    const wish = left < 0.05 ? 0 : Math.min(speed, left / dt, 0.75 * Math.sqrt(2 * braking * left));
    node.steer((Math.sign(x - node.x) * wish) / speed, 0);
    yield;
  }
  return false;
}

/** @param {Wrapper} node @param {RouteMove} move */
function* play(node, { kind, direction, steer: [from, until, back], presses, release, ticks }) {
  let [hasFlown, hasLanded] = [false, false];
  for (let tick = 0; tick < ticks + PATIENCE_TICKS; tick++) {
    const isOnFloor = Boolean(node.controller()?.onFloor);
    hasLanded ||= hasFlown && isOnFloor;
    if (hasLanded && node.velocity().x === 0) break;
    hasFlown ||= !isOnFloor;
    const stick = hasLanded ? 0 : Number(tick >= from && tick < until) - Number(tick >= back);
    node.steer(direction * stick, kind === 'drop' && tick === 0 ? 1 : 0);
    if (presses.includes(tick) && !hasLanded) node.requestJump();
    if (tick === release) node.releaseJump();
    yield;
  }
  node.releaseJump();
}

/** @param {Wrapper} node @param {Route} route */
function* follow(node, route) {
  for (const move of route.moves) {
    if (!(yield* walk(node, move.from, route))) return false;
    yield* play(node, move);
  }
  return yield* walk(node, route.end, route);
}

extend($.nav, { reach: (grid, options) => new Graph(grid, options) });

extend($.fn, {
  followRoute(route, options) {
    if (!Array.isArray(route?.moves)) {
      throw failure('E_BAD_ARGUMENT', `followRoute: expected a route, not ${internal.inspect(route)}`);
    }
    const [node, steps] = [this.first(), follow(this.first(), route)];
    /** @type {IteratorResult<unknown, boolean> | undefined} */
    let step;
    /** @type {Cancellable} */
    let hook;
    const flow = $.flow.run(
      function* () {
        hook = $.time.onTick(() => (step = step?.done ? step : steps.next()), { node });
        yield $.flow.until(() => step?.done);
        return step?.value;
      },
      { node, ...options },
    );
    return flow.finally(() => {
      hook?.cancel();
      if (node.exists()) node.releaseJump().steer(null);
    });
  },
});

// Chooses a Tiled room for each place of a small maze. It reads the files as data, and makes no node.

export const ROOM = { cols: 20, rows: 14 };
export const MAZE = { cols: 4, rows: 3 };

const FILES = ['climb', 'crossing', 'grotto', 'hall', 'pit', 'ridge', 'spire', 'temple', 'well'];
/** The step through each door, and the door that it leads to. @type {Record<string, [number, number, string]>} */
const SIDES = { north: [0, -1, 'south'], south: [0, 1, 'north'], west: [-1, 0, 'east'], east: [1, 0, 'west'] };

/** Each room as it is, and mirrored. A door is a rectangle of the class `door`, named after its side. */
const SHAPES = FILES.flatMap((name) => {
  const path = `rooms/${name}.tmx`;
  const { layers, objects } = $.tilemap.read(path);
  const cells = $.grid.fromRows(layers.filter((layer) => layer.name === 'Rock')[0].data);
  return [false, true].map((flipX) => {
    const doors = objects
      .filter((object) => object.class === 'door')
      .map(({ name, x, y, w, h }) => ({
        side: flipX && SIDES[name][0] !== 0 ? SIDES[name][2] : name,
        rect: [flipX ? ROOM.cols - (x + w) / 16 : x / 16, y / 16, w / 16, h / 16],
      }));
    return { path, flipX, cells, doors };
  });
});

/** The sides that each place needs open: a random tree that prefers level ways. @param {Random} random */
function maze(random) {
  const open = $.grid.map($.grid.make(MAZE), () => /** @type {string[]} */ ([]));
  const reached = [{ cx: random.int(0, MAZE.cols - 1), cy: 0 }];
  const isNew = (/** @type {Cell} */ { cx, cy }) => !reached.some((cell) => cell.cx === cx && cell.cy === cy);
  while (reached.length < open.data.length) {
    const ways = reached.flatMap((from, age) =>
      Object.entries(SIDES).map(([side, [dx, dy, back]]) => {
        const to = { cx: from.cx + dx, cy: from.cy + dy };
        const isFree = $.grid.inBounds(open, to.cx, to.cy) && isNew(to);
        return { value: { from, to, side, back }, weight: isFree ? (dx ? 3 : 1) * (1 + age) ** 2 : 0 };
      }),
    );
    const { from, to, side, back } = random.weighted(ways);
    $.grid.at(open, from.cx, from.cy)?.push(side);
    $.grid.at(open, to.cx, to.cy)?.push(back);
    reached.push(to);
  }
  return open;
}

/** A room for each place, with its first cell and the doors that lead nowhere. @param {Random} random */
export function layOut(random) {
  const used = new Set();
  const rooms = $.grid.map(maze(random), (sides, cx, cy) => {
    const fitting = SHAPES.filter(({ doors }) => sides.every((side) => doors.some((door) => door.side === side)));
    const weigh = (/** @type {typeof SHAPES[0]} */ value) => ({
      value,
      weight: (used.has(value.path) ? 1 : 6) / value.doors.length ** 2,
    });
    const { doors, ...shape } = random.weighted(fitting.map(weigh));
    used.add(shape.path);
    return {
      ...shape,
      cx: cx * ROOM.cols,
      cy: cy * ROOM.rows,
      shut: doors.filter(({ side }) => !sides.includes(side)),
    };
  });
  return Array.from(rooms.data);
}

// The count of gems, and the generator's report with a map. Both are layers that stay fixed to the screen.

import { feetOf } from './cave.js';
import { Tile } from './level.js';

/** @import { Level } from './level.js' */

/** Pixels of the map to a cell. */
const SCALE = 3;
const MAP = { x: -200, y: -72 };

/** Its origin is the centre of the screen. @param {string} name @param {number} order */
const screenLayer = (name, order) => $.layers.create({ name, order }).parallax(0, { anchor: [0, 0] });

/** @param {Generated<Level>} result @param {Wrapper} hero */
function addReport({ data: { grid, report, start, gate }, seed, failures }, hero) {
  const parent = screenLayer('report', 1e6).hide();
  const onMap = (/** @type {Point} */ { x, y }) => ({ x: MAP.x + (x * SCALE) / 16, y: MAP.y + (y * SCALE) / 16 });
  $('<rect>', { parent, w: 430, h: 244, color: '#0b0f26e8' });
  for (const [id, color] of /** @type {const} */ ([
    [Tile.ROCK, '#3e3a63'],
    [Tile.PLANK, '#a8683f'],
    [Tile.SPIKES, '#ff5d7a'],
  ])) {
    const data = $.grid.map(grid, (value) => Number(value === id)).data;
    $('<tilemap>', { parent, tile: SCALE, data, mapW: grid.cols, color }).at(
      onMap({ x: 8 * grid.cols, y: 8 * grid.rows }),
    );
  }

  const moves = report.route?.moves ?? [];
  const above = (/** @type {Cell} */ cell) => ({ x: feetOf(cell).x, y: feetOf(cell).y - 8 });
  const points = [above(start), ...moves.flatMap(({ from, to }) => [from, to]), above(gate)].map(onMap);
  for (const [index, to] of points.slice(1).entries()) {
    const [from, color] = [points[index], index % 2 ? '#ffe27a' : '#5cc46a'];
    const angle = Math.atan2(to.y - from.y, to.x - from.x);
    $('<rect>', { parent, ...$.math.vecLerp(from, to, 0.5), w: $.math.vecDist(from, to), h: 0.7, angle, color });
  }
  $('<circle>', { parent, ...onMap(above(gate)), radius: 3, color: '#5fe0ee' });
  const dot = $('<circle>', { parent, radius: 2, color: '#ff9560' });
  $.time.onTick(() => dot.at(onMap(hero)));

  const lines = [
    `${report.nReached} of ${report.nPlatforms} platforms are in reach`,
    `${moves.length} jumps and drops to the gate`,
    `${report.traps.length} places with no way back`,
    '',
    `Passed on try ${failures.length + 1}`,
    ...failures.slice(-5).map(({ attempt, problems }) => `${attempt + 1}: ${problems[0]}`),
  ];
  $('<text>', { parent, x: 52, y: MAP.y, size: 12, color: '#f4ead5', text: `Seed ${seed}` });
  $('<text>', { parent, x: 52, y: MAP.y + 22, size: 7, color: '#a3b9d7', text: lines.join('\n') });
}

/** @param {Generated<Level>} result @param {number} depth @param {Wrapper} hero */
export function addHud(result, depth, hero) {
  addReport(result, hero);
  const parent = screenLayer('hud', 1e6 + 1);
  for (const x of [-183, 185]) $('<rect>', { parent, x, y: -107, w: 52, h: 18, color: '#0b0f26b0' });
  $('<sprite>', { parent, x: -200, y: -107, sprite: 'art/gem.aseprite' });
  const count = $('<text>', { parent, x: -191, y: -112, size: 9, color: '#ffe27a' });
  $('<text>', { parent, x: 185, y: -112, size: 9, align: 'center', color: '#f4ead5', text: `Depth ${depth}` });
  $('<rect>', { parent, y: 115, w: 430, h: 12, color: '#0b0f26b0' });
  const help = $('<text>', { parent, y: 111, size: 6, align: 'center', color: '#a3b9d7' });
  const actions = {
    jump: 'jump',
    moth: 'send a moth',
    watch: 'watch it play',
    report: 'map and report',
    again: 'another cave',
  };
  const total = result.data.gems.length;
  $.time.everyTicks(4, () => {
    count.text(`${total - $.count('.gem')} / ${total}`);
    help.text(
      Object.entries(actions)
        .map(([action, what]) => `${$.input.label(action)}: ${what}`)
        .join('        '),
    );
  });
}

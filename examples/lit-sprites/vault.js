// The room: its tiles, what stands in it, and the lights that stay where they are.

import { frame, LAYER, LIGHT, STOPS } from './art.js';

const PLAN = [
  '####################',
  '###.....####.....###',
  '#..................#',
  '#..................#',
  '#..................#',
  '#..................#',
  '#..................#',
  '#..................#',
  '#..................#',
  '#..................#',
  '###.....####.....###',
  '####################',
];
/** The tileset is 8 tiles wide: six rows of floor that join on all sides, then two of wall. */
const FIRST_WALL = 49;
const SIDES = [
  [0, -1],
  [1, 0],
  [0, 1],
  [-1, 0],
];
const CORNERS = [
  [-1, -1],
  [1, -1],
  [-1, 1],
  [1, 1],
];

/**
 * @param {string} name of a frame
 * @param {number} x
 * @param {number} y
 * @param {Attributes} [attributes]
 */
const place = (name, x, y, attributes) =>
  $('<sprite>', { class: name, x, y, layer: LAYER.things, occluderMask: STOPS.things, ...attributes }).sprite(
    frame(name),
  );

/** @param {number} r */
const round = (r) => [{ cx: 0, cy: 0, r }];

export function buildVault() {
  const data = PLAN.map((row, y) =>
    [...row].map((cell, x) => (x % 8) + (cell === '#' ? FIRST_WALL + (y % 2) * 8 : 1 + (y % 6) * 8)),
  );
  const solid = data.flat().filter((id) => id >= FIRST_WALL);
  $('<tilemap>', { src: 'art/tiles.png', tile: 64, data, solid }).tileOccluders(true).occluderMask(STOPS.walls);
  shadeWalls();

  $('<sprite>', { src: 'art/seal.png', layer: LAYER.inlay });
  $('<sprite>', { id: 'runes', src: 'art/runes.png', color: '#b0ffd8', blend: 'add', layer: LAYER.inlay }).lightMask(
    LIGHT.spirit,
  );

  for (const [x, y] of CORNERS) {
    // One frame, flipped to face the seal from each corner.
    place('turtle', x * 262, y * 178, { material: 'polished', occluders: round(40) }).flip(x > 0, y > 0);
    place('pillar', x * 440, y * 96, { occluders: [{ cx: 0, cy: 0, w: 66, h: 66 }] });
  }
  addBrazier(-522, 0);
  addBrazier(398, -262);
  addCrystal('ice', 515, 196, '#38b0ff');
  addCrystal('amethyst', -400, -262, '#c050ff');
  addClutter();

  // A light with a picture: the moon, through a window that is out of sight.
  $('<light>', { id: 'window', src: 'art/window.png', x: -408, y: 212, radius: 82, intensity: 1.2, color: '#fff' })
    .attr({ scaleX: 1.35, angle: -0.45, elevation: 400 })
    .lightLayer(LIGHT.plain);
}

/** Darkens the floor along the foot of each wall. */
function shadeWalls() {
  for (const [y, row] of PLAN.entries()) {
    for (const [x, cell] of [...row].entries()) {
      for (const [side, [dx, dy]] of SIDES.entries()) {
        if (cell === '#' || PLAN[y + dy][x + dx] !== '#') continue;
        $('<sprite>', { src: 'art/shade.png', w: 64, h: 32, angle: (side * Math.PI) / 2, layer: LAYER.inlay })
          .at((x - 9.5) * 64 + dx * 16, (y - 5.5) * 64 + dy * 16)
          .lightMask(0);
      }
    }
  }
}

/** @param {number} x @param {number} y */
function addBrazier(x, y) {
  const brazier = place('brazier', x, y, { material: 'glowing', occluders: round(25) });
  // A node never shadows a light that is its child.
  $('<light>', { x, y, parent: brazier, radius: 430, intensity: 1.3, color: '#ff7a28', elevation: 50 })
    .lightLayer(LIGHT.plain)
    .shadows(true)
    .shadowSoft(4)
    .flicker(0.18, 6);
  $('<particles>', {
    x,
    y,
    layer: LAYER.air,
    lit: false,
    blend: 'add',
    amount: 46,
    lifetime: [350, 1000],
    speed: [6, 34],
    spread: 360,
    gravity: [10, -26],
    emit_zone: { shape: 'circle', radius: 11 },
    size: [4, 13],
    end_size: 1,
    color: '#ffc860c0',
    end_color: '#e0401000',
  });
}

/** @param {string} name @param {number} x @param {number} y @param {string} color */
function addCrystal(name, x, y, color) {
  const crystal = place(name, x, y, { material: 'glowing' });
  const light = $('<light>', { x, y, radius: 370, color, elevation: 45 }).lightLayer(LIGHT.plain).shadows(true);
  $.time.onTick((tick) => {
    const pulse = 0.85 + 0.15 * Math.sin(tick / 40 + x);
    crystal.emissive(pulse * 1.1);
    light.intensity(pulse * 1.2);
  });
}

function addClutter() {
  place('coins', 505, -185, { material: 'gold', angle: 0.7 });
  place('coins', 372, 276, { material: 'gold', scale: 0.8 }).flip(true);
  for (const [x, y, scale] of [
    [-538, -218, 1],
    [-500, -180, 0.75],
    [168, -284, 0.9],
    [-168, 286, 1],
    [545, 60, 0.85],
  ]) {
    place('urn', x, y, { scale, angle: x, material: 'polished', occluders: round(20) });
  }
  for (const [x, y, scale] of [
    [-560, 236, 0.9],
    [-160, -300, 0.8],
    [566, -40, 0.8],
    [150, 296, 0.9],
    [-300, -322, 0.7],
    [-575, -110, 0.7],
  ]) {
    place('fern', x, y, { scale, angle: y });
  }
}

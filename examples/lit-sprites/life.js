// What moves: scarabs that cast shadows, the wisp, and the player's lantern.

import { frame, LAYER, LIGHT, STOPS } from './art.js';

const N_SCARABS = 5;
const SCARAB_SHELL = [
  [19, 0],
  [10, 9],
  [-12, 11],
  [-21, 0],
  [-12, -11],
  [10, -9],
];

export function addScarabs() {
  const frames = [0, 1, 2, 3].map((index) => frame(`scarab${index}`));
  for (let i = 0; i < N_SCARABS; i++) {
    const scarab = $('<sprite>', { class: 'scarab', layer: LAYER.things, material: 'polished' })
      .frames(frames)
      .animate({ speed: 10 })
      .occluders([{ points: SCARAB_SHELL, mask: STOPS.things }]);
    $.time.onTick((tick) => {
      const turn = tick / 300 + (i * 2 * Math.PI) / N_SCARABS;
      const radius = 150 + 26 * Math.sin(3 * turn + i);
      const to = { x: radius * Math.cos(turn), y: radius * Math.sin(turn) };
      scarab.angle(Math.atan2(to.y - scarab.y, to.x - scarab.x)).at(to);
    });
  }
}

/**
 * A light with a bright core and a tail of sparks.
 * @param {string} color
 * @param {Attributes} attributes
 */
function orb(color, attributes) {
  const light = $('<light>', { color, shadows: true, priority: 1, ...attributes });
  const shining = /** @type {const} */ ({ parent: light, layer: LAYER.air, lit: false, blend: 'add', color });
  $('<particles>', {
    ...shining,
    amount: 40,
    lifetime: [400, 1100],
    speed: [4, 22],
    spread: 360,
    size: [3, 9],
    end_size: 0,
  });
  $('<circle>', { ...shining, color: '#fffdf0', radius: 5 });
  $('<particles>', { ...shining, amount: 12, lifetime: 260, speed: 0, size: [30, 64], end_size: 20, alpha: 0.22 });
  light.children().localAt(0, 0);
  return light;
}

/** Its light passes through everything but walls, and is the only one that shows the runes. */
export function addWisp() {
  const wisp = orb('#58ffd8', { id: 'wisp', radius: 230, intensity: 0.55 })
    .lightLayer(LIGHT.plain | LIGHT.spirit)
    .occluderMask(STOPS.walls);
  $.time.onTick((tick) => wisp.at(215 * Math.cos(0.3 - tick / 170), 215 * Math.sin(0.3 - tick / 170)));
}

/** It drifts until the mouse moves. Its beam shines while a button is held. */
export function addLantern() {
  const lantern = orb('#ffd9a0', {
    id: 'lantern',
    radius: 580,
    intensity: 0.9,
    elevation: 60,
    shadowSoft: 3,
  }).lightLayer(LIGHT.plain);
  const beam = $('<light>', { id: 'beam', parent: lantern, radius: 900, intensity: 0, color: '#fff4e0', falloff: 1 })
    .lightLayer(LIGHT.plain)
    .shadows(true)
    .cone(34)
    .localAt(0, 0);

  let isHeld = false;
  $.update(() => {
    const { x, y } = $.input.mouseDelta();
    isHeld ||= x !== 0 || y !== 0;
    const time = $.time.simTime();
    const to = isHeld ? $.input.mouseWorld() : { x: 90 * Math.cos(time / 2 + 2.6), y: 75 * Math.sin(time / 2 + 2.6) };
    lantern.at($.math.clamp(to.x, -560, 560), $.math.clamp(to.y, -240, 240));
    beam.angle(Math.atan2(-lantern.y, -lantern.x)).intensity($.input.mouseDown() ? 1.2 : 0);
  });
}

// Each exhibit is given the centre of its place.

/** @param {number} ms @param {() => unknown} show */
function repeat(ms, show) {
  show();
  $.time.every(ms, show);
}

/** @param {number} x @param {number} y @param {string} color */
const bead = (x, y, color) => $('<circle>', { x, y, radius: 5, color });

/** @type {Record<string, (x: number, y: number) => unknown>} */
export const EXHIBITS = {
  'fire, smoke, embers'(x, y) {
    const hearth = { x, y: y + 46, emit_zone: /** @type {const} */ ({ shape: 'rect', w: 26, h: 6 }) };
    $('<particles>', { preset: 'smoke', x, y: y + 14, alpha: 0.4, size: [24, 40], end_size: 70, speed: [25, 50] });
    $('<particles>', {
      preset: 'fire',
      x,
      y: y + 32,
      amount: 6,
      size: 150,
      end_size: 190,
      speed: 0,
      blend: 'add',
      alpha: 0.07,
    });
    for (const angle of [-0.22, 0.22]) $('<rect>', { x, y: y + 62, w: 76, h: 11, angle, color: '#4a2a1c' });
    $('<particles>', {
      preset: 'fire',
      ...hearth,
      amount: 70,
      speed: [40, 100],
      size: [20, 36],
      end_size: 6,
      color: '#ff9a30',
      blend: 'add',
      alpha: 0.6,
    });
    $('<particles>', { preset: 'embers', ...hearth });
  },

  sparks(x, y) {
    $('<particles>', { preset: 'sparks', x, y: y + 70, amount: 110, size: [3, 5], blend: 'add' });
    repeat(50, () => $.fx.pulse(x, y + 70, { radius: 26, color: '#ffb84d', alpha: 0.5 }));
  },

  'a layered effect': (x, y) => repeat(1500, () => $.vfx.play('blast', { at: [x, y] })),

  portal: (x, y) => $('<particles>', { preset: 'portal', x, y: y - 6 }).scale(1.35),

  trail(x, y) {
    const wisps = ['#4fd2ff', '#ff5fa8', '#ffc64f'].map((color) => {
      const wisp = bead(x, y, 'white').size(5);
      $.fx.trail(wisp, { color, width: 9, ms: 520 });
      return wisp;
    });
    $.time.onTick((tick) => {
      for (const [index, wisp] of wisps.entries()) {
        const phase = tick / 15 + index * 2.1;
        const spread = Math.min(1, tick / 30);
        wisp.move(
          x + 120 * spread * Math.sin(phase) - wisp.x,
          y - 8 + 70 * spread * Math.sin(1.5 * phase + index) - wisp.y,
        );
      }
    });
  },

  ribbon(x, y) {
    let way = 1;
    repeat(500, () => {
      way = -way;
      const arc = [-2.6, -1.8, -1, -0.2, 0.6, 1.3].map((angle) => [
        x + way * 110 * Math.cos(angle),
        y + 72 * Math.sin(angle),
      ]);
      $.fx.ribbon(arc, { width: 17, ms: 480, color: way > 0 ? '#7ad7ff' : '#ff8a5c' });
      $.particles.emit({ preset: 'sparks', blend: 'add' }, arc[5], { count: 14, angle: -way * 1.5 });
    });
  },

  lightning(x, y) {
    const [left, right] = [bead(x - 120, y + 30, '#c9dcff'), bead(x + 120, y - 50, '#c9dcff')];
    repeat(500, () => $.fx.lightning(left, right, { life: 480, branches: 3 }));
  },

  'shockwave, pulse': (x, y) =>
    repeat(750, () => {
      $.fx.shockwave(x, y - 6, { radius: 98, ms: 720, color: '#63f0c8', width: 8 });
      $.fx.pulse(x, y - 6, { ms: 400, color: '#63f0c8' });
    }),

  attractor(x, y) {
    const zone = /** @type {const} */ ({ shape: 'circle', radius: 92, inner: 60 });
    $('<particles>', {
      preset: 'dust',
      x,
      y,
      amount: 160,
      emit_zone: zone,
      color: '#e0c8ff',
      size: [3, 6],
      stretch: 50,
    });
    $.fx.attractor(x, y, { life: Number.POSITIVE_INFINITY, radius: 125, strength: 700 });
  },

  'cycles, on_death': (x, y) => $.particles.load('fireworks.particles.json', { x, y: y + 100 }),

  confetti: (x, y) =>
    $('<particles>', {
      preset: 'confetti',
      x,
      y: y + 75,
      one_shot: false,
      cycle: 1300,
      explosiveness: 0.9,
      gravity: 170,
      lifetime: [1100, 1700],
      speed: [240, 600],
    }),

  'rain, snow'(x, y) {
    const zone = /** @type {const} */ ({ shape: 'rect', w: 130, h: 0 });
    $('<particles>', { preset: 'rain', x: x - 74, y: y - 100, amount: 34, emit_zone: zone, lifetime: [450, 560] });
    $('<particles>', { preset: 'snow', x: x + 68, y: y - 106, amount: 60, emit_zone: zone, lifetime: [2200, 2900] });
  },
};

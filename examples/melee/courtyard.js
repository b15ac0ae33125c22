// The place, and what every fighter shares.

export const FLOOR_Y = 58;
/** Fighters walk through each other: only their boxes meet. */
export const FIGHTER = { layerBits: 2, mask: 1, layer: 1 };

/** One row of frames. @param {string} name @param {number} cols */
export const sheet = (name, cols) => ({ src: `art/${name}.png`, cols });

// The view is 320×180, so the built-in sparks would be too large.
const SPARKS = { size: [3, 5.5], speed: [60, 220] };
for (const name of ['cut', 'crush', 'slain']) $.sfx.bank(name, { files: [`sounds/${name}`], pitch: 0.1 });
$.hits.define('slain', { preset: 'kill', sound: 'slain', camera: 3, particles: { ...SPARKS, spread: 360 } });
$.hits.define('cut', { preset: 'light', sound: 'cut', shake: 1, particles: SPARKS, kill: 'slain' });
$.hits.define('crush', {
  preset: 'heavy',
  sound: 'crush',
  flash: '#ff5a5a',
  shake: 2,
  camera: 3,
  particles: SPARKS,
  kill: 'slain',
});

export function addCourtyard() {
  $.camera.at(0, 0).zoom(4);
  $.world.gravity(0, 700).bounds(-160, -120, 320, 120 + FLOOR_Y);
  $('<sprite>', { src: 'art/courtyard.png' });
  $('<particles>', {
    x: -120,
    y: -30,
    emit_zone: { shape: 'rect', w: 80, h: 30 },
    amount: 28,
    lifetime: [4000, 7000],
    direction: 15,
    spread: 35,
    speed: [18, 42],
    size: [1.5, 2.5],
    color: '#ffc4d6',
    end_color: '#ffc4d600',
  });
}

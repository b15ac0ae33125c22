// The sprite sheets, their clips, and the order in which things are drawn.

/** Each sheet is one row of frames. */
const sheet = (/** @type {string} */ name, cols = 1, cw = 16, ch = 16) => ({
  src: `art/${name}.png`,
  cols,
  rows: 1,
  cw,
  ch,
});

export const SHEETS = {
  bat: sheet('bat', 4, 24, 16),
  beetle: sheet('beetle', 5, 20, 16),
  blaze: sheet('blaze', 6, 36, 48),
  flame: sheet('flame', 6, 12, 16),
  gem: sheet('gem', 6, 12, 14),
  heart: sheet('heart', 2, 9, 8),
  hero: sheet('hero', 14, 24, 24),
  mushroom: sheet('mushroom', 4, 22, 16),
};

/**
 * The map is on layer 0. Layers from 1000 up are drawn after the lighting, so they shine in the dark.
 * The HUD's comes after the screen effects too.
 */
export const LAYER = { things: 1, creatures: 2, hero: 3, shining: 1000, hud: 1_000_000 };

$.clip.define('idle', { frames: [0, 1, 2, 3, 5, 5, 0, 1, 2, 3, 4, 5], fps: 6 });
$.clip.define('run', { frames: [6, 7, 8, 9, 10, 11], fps: 14 });
$.clip.define('jump', { frames: [12] });
$.clip.define('fall', { frames: [13] });
$.clip.define('squash', { frames: [1, 2, 3, 0], fps: 12, loop: false });

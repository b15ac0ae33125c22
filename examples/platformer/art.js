// The sprite sheets, their animation, and the order in which things are drawn.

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

/** The map is on layer 0. Layers from 1000 up are drawn after the lighting, so they shine in the dark. */
export const LAYER = { things: 1, creatures: 1000, hero: 1001, shining: 1002, hud: 1003 };

/**
 * The frames to show, in a loop unless `once`.
 * @typedef {{frames: number[], fps: number, once?: boolean}} Clip
 */

/** @type {Map<Wrapper, {clip: Clip, startTick: number}>} */
const playing = new Map();

/**
 * Plays a clip on a node with a sheet. A loop that is already playing goes on.
 * @param {Wrapper} node
 * @param {Clip} clip
 */
export function play(node, clip) {
  if (clip.once || playing.get(node)?.clip !== clip) playing.set(node, { clip, startTick: $.time.tick() });
}

$.time.onTick((tick) => {
  playing.forEach(({ clip, startTick }, node) => {
    const step = Math.floor(((tick - startTick) * clip.fps) / 60);
    if (!node.exists() || (clip.once && step >= clip.frames.length)) playing.delete(node);
    else node.frame(clip.frames[step % clip.frames.length]);
  });
});

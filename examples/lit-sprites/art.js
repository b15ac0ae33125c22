// The pictures and their materials, and the bits that say which light meets what.

/** Bits of `lightLayer` and `lightMask`. Runes take only the light of the wisp. */
export const LIGHT = { plain: 1, spirit: 2 };
/** Bits of `occluderMask`. Things stop only plain light, and walls stop all of it. */
export const STOPS = { things: 1, walls: 2 };
export const LAYER = { floor: 0, inlay: 1, things: 2, air: 3, hud: 1_000_000 };

// A material named after an image goes wherever that image is drawn: here, on tiles and on a sprite.
$.gfx.material('art/tiles.png', { normal: 'art/tiles-normal.png', shine: 0.06, response: { glow: 0.6 } });
$.gfx.material('art/seal.png', { normal: 'art/seal-normal.png', shine: 0.25, response: { diffuse: 0.85, glow: 0.3 } });
// These go on single nodes, and keep the normal and emissive maps that the atlas names.
$.gfx.material('polished', { shine: 0.55, response: { glow: 0.2 } });
$.gfx.material('gold', { shine: 1, response: { ambient: 0.3, glow: 0 } });
$.gfx.material('glowing', { shine: 0.3, response: { diffuse: 0.5, glow: 0 } });

const atlas = /** @type {AtlasSheet} */ ($.atlas.load('things', 'art/things.json'));

/** The atlas has trimmed every frame, and stores some on their side. @param {string} name */
export const frame = (name) => atlas.frame(name);

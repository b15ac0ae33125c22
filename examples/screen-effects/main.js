import { addScenery } from './scenery.js';

const UI_LAYER = 1e6;
/** @type {PostPreset[]} */
const PRESETS = ['adventure', 'forest_night', 'dream', 'bloodmoon', 'horror', 'noir', 'retro', 'neutral'];
const EFFECTS = ['none', 'tape', 'crt', 'haze', 'pixelate', 'chroma', 'blur', 'noise'];
const RIPPLE_TICKS = 50;
const MAX_RIPPLES = 8;

const chosen = { preset: 0, effect: 0, isPixelArt: false };
/** @type {ScreenEffect | null} */
let effect = null;
let nRipples = 0;

addScenery();
$.font.define('caption', { size: 20, align: 'center', color: '#dfe4ffd0' });
const caption = $('<text>', { y: 318, layer: UI_LAYER }).textStyle('caption');

/** @param {number} ms that the grading takes to change */
function apply(ms) {
  const [preset, name] = [PRESETS[chosen.preset], EFFECTS[chosen.effect]];
  $.gfx.postPreset(preset, { ms });
  effect?.stop();
  effect = name === 'none' ? null : $.gfx.effect(name);
  if (chosen.isPixelArt) $.gfx.pixelArt(320, 180, { coarse: true });
  else $.gfx.resolution(1280, 720).snap(false);
  $.camera.zoom(chosen.isPixelArt ? 0.25 : 1);
  caption.text(`← →  ${preset}       ↑ ↓  ${name}       P  pixel art       click  ripple`);
}

/** @param {Point} at */
function ripple(at) {
  const [ring, start] = [$.gfx.effect('ripple', { ...at, radius: 0, width: 70 }), $.time.tick()];
  nRipples++;
  const growing = $.time.onTick((tick) => {
    const age = (tick - start) / RIPPLE_TICKS;
    ring.set({ radius: 520 * age, strength: 22 * (1 - age) });
    if (age < 1) return;
    ring.stop();
    growing.cancel();
    nRipples--;
  });
}

/** @param {string} back @param {string} forth */
const step = (back, forth) => Number($.input.pressed(forth)) - Number($.input.pressed(back));

apply(0);
$.update(() => {
  const [across, down, toggles] = [step('Left', 'Right'), step('Up', 'Down'), $.input.pressed('P')];
  chosen.preset = (chosen.preset + across + PRESETS.length) % PRESETS.length;
  chosen.effect = (chosen.effect + down + EFFECTS.length) % EFFECTS.length;
  chosen.isPixelArt = chosen.isPixelArt !== toggles;
  if (across || down || toggles) apply(500);
  if ($.input.mousePressed() && nRipples < MAX_RIPPLES) ripple($.input.mouseWorld());
});

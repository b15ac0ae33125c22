// The Jade Vault: one room, to show what lights do to sprites and tiles.

import { LAYER, LIGHT } from './art.js';
import { addLantern, addScarabs, addWisp } from './life.js';
import { buildVault } from './vault.js';

/** @type {QualityProfile[]} */
const PROFILES = ['low', 'medium', 'high', 'ultra'];

$.ready(() => {
  const { light } = $.gfx;
  $.gfx.color('#08070e').filter(true).post({ glow: 0.5, bloom_threshold: 0.7, vignette: 0.3 });
  light.ambient({ color: '#23264a' }).defaultMask(LIGHT.plain);

  buildVault();
  addScarabs();
  addWisp();
  addLantern();

  const help = $('<text>', { y: 331, size: 17, color: '#d8d0e8', align: 'center', layer: LAYER.hud });
  let profile = PROFILES.indexOf('high');
  $.update(() => {
    if ($.input.pressed('n')) light.quality({ normals: !light.quality().normals });
    if ($.input.pressed('q')) light.quality(PROFILES[++profile % PROFILES.length]);
    const [normals, quality] = [light.quality().normals ? 'on' : 'off', PROFILES[profile % PROFILES.length]];
    help.text(`Mouse: carry the lantern      Click: beam      N: normal maps ${normals}      Q: quality ${quality}`);

    const { w, h } = $.window.size();
    $.camera.zoom(Math.min(w / 1280, h / 720));
  });
});

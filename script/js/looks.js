// The script side of drawing: custom order, and the names of `$.gfx` that Russiano2D has and this engine lacks.

import { failure, internal } from './internal.js';

/** @param {(a: RawNode, b: RawNode) => number} compare */
internal.sortNodes = (compare) => $('*').toArray().sort(compare);

const MISSING = `
  clip clipOff defineShader draw fog integerScale material post postOff postPreset push registerNodeRenderer
  shaderError smaa snap text white`;

for (const name of MISSING.trim().split(/\s+/)) {
  Object.defineProperty($.gfx, name, {
    configurable: true,
    get() {
      throw failure('E_UNSUPPORTED', `$.gfx.${name} is not in this version of Sente`);
    },
  });
}

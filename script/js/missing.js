// What Russiano2D has and this engine lacks. Using one says so, and a game may still assign its own.

import { failure } from './internal.js';

/** @type {[object, string, string][]} */
const MISSING = [
  [
    $,
    '$.',
    `alive aliasTag animatedTimelineScene2d atlas audio barks capabilities cels console csv
    cutscene devtools dialog font grid http i18n inv items kinds layers loading
    mesh nav net noise prefab proc processing quest raid re2d re2dFeel re2dSprite re2dViewmodel re2dWorld
    re2dWorldAudio real2d reload replay resource room rotSprite save screen script sdk sfx sound spriteMesh
    steps story timeline tr ui viewport watch мир сцена`,
  ],
  [
    $.fn,
    '.',
    `agentRadius agentSize autotile clone
    fitsAt font isNavigating
    navigateTo navPath navTarget parallax playSound repath sample shader
    shaderParam sound stopNav textStyle tileset toData ysort`,
  ],
  [
    $.gfx,
    '$.gfx.',
    `clip clipOff defineShader draw fog integerScale post postOff postPreset push registerNodeRenderer
    shaderError smaa snap text white`,
  ],
  [$.debug, '$.debug.', 'draw isOn off on toggle'],
];

for (const [owner, prefix, names] of MISSING) {
  for (const name of names.split(/\s+/)) {
    Object.defineProperty(owner, name, {
      configurable: true,
      get() {
        throw failure('E_UNSUPPORTED', `${prefix}${name} is not in this version of Sente`);
      },
      set(value) {
        Object.defineProperty(this, name, { value, writable: true, enumerable: true, configurable: true });
      },
    });
  }
}

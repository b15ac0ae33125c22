// What Russiano2D has and this engine lacks. Using one says so, and a game may still assign its own.

import { failure } from './internal.js';

/** @type {[object, string, string][]} */
const MISSING = [
  [
    $,
    '$.',
    `alive aliasTag animatedTimelineScene2d barks capabilities cels console csv
    cutscene devtools dialog http i18n inv items kinds loading
    mesh net proc processing quest raid re2d re2dFeel re2dSprite re2dViewmodel re2dWorld
    re2dWorldAudio real2d replay rotSprite save screen sdk spriteMesh
    steps story timeline tr watch мир сцена`,
  ],
  [$.ui, '$.ui.', 'bar dialog hide icon label persist show theme'],
  [$.debug, '$.debug.', 'isOn off on toggle'],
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

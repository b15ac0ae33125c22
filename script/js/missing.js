// Namespaces that Russiano2D has and this engine lacks. Reading one says so; a game may still assign its own.

import { failure } from './internal.js';

const NAMES = `
  activation alive aliasTag anim animatedTimelineScene2d atlas audio barks capabilities cels clip collision combat
  console csv curve cutscene debug devtools dialog expect flow font fs fx grid hitFx hits http i18n inv items kinds
  layers loading mesh nav net noise physics prefab proc processing quest raid re2d re2dFeel re2dSprite re2dViewmodel
  re2dWorld re2dWorldAudio real2d reload replay resource room rotSprite save scene screen script sdk sfx signal sound
  spriteMesh state steps store story task test timeline tr trace triggers ui vfx viewport watch weapons мир сцена`;

for (const name of NAMES.trim().split(/\s+/)) {
  if (name in $) continue;
  Object.defineProperty($, name, {
    configurable: true,
    get() {
      throw failure('E_UNSUPPORTED', `$.${name} is not in this version of Sente`);
    },
    set(value) {
      Object.defineProperty($, name, { value, writable: true, enumerable: true, configurable: true });
    },
  });
}

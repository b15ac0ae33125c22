// What Russiano2D has and this engine lacks. Using one says so, and a game may still assign its own.

import { failure } from './internal.js';

/** @type {[object, string, string][]} */
const MISSING = [
  [
    $,
    '$.',
    `activation alive aliasTag anim animatedTimelineScene2d atlas audio barks capabilities cels clip combat console csv
    curve cutscene debug devtools dialog expect flow font fs fx grid hitFx hits http i18n inv items kinds layers loading
    mesh nav net noise physics prefab proc processing quest raid re2d re2dFeel re2dSprite re2dViewmodel re2dWorld
    re2dWorldAudio real2d reload replay resource room rotSprite save scene screen script sdk sfx signal sound spriteMesh
    state steps store story task test timeline tr trace ui vfx viewport watch weapons мир сцена`,
  ],
  [
    $.fn,
    '.',
    `active agentRadius agentSize animate area areaOn areaOverlap areas autotile clipProgress clipSpeed clipTime clone
    emissive fitsAt font fsm fsmSend hitbox hurtbox interaction isNavigating isPlayingClip joint lightLayer lightMask
    navigateTo navPath navTarget parallax pauseClip playClip playing playSound processing repath resumeClip sample shader
    shaderParam sound state stateMachine states stateTime stopAnim stopClip stopNav textStyle tileset toData toState ysort`,
  ],
  [$.camera, '$.camera.', 'add region remove split viewAt views viewZoom'],
  [
    $.gfx,
    '$.gfx.',
    `clip clipOff defineShader draw fog integerScale material post postOff postPreset push registerNodeRenderer
    shaderError smaa snap text white`,
  ],
  [$.input, '$.input.', 'deadzone gamepad loadBindings padAxis padDown rumble saveBindings touches'],
  [
    $.window,
    '$.window.',
    `center cursor focus focused fullscreen hide maximize minimize mouseLock move off on pixels position resizable resize
    restore show state toggleFullscreen visible vsync`,
  ],
  [$.agent, '$.agent.', 'expose node nodes snapshot'],
  [$.world, '$.world.', 'destroyJoint jointAlive jointCount'],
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

// The foes: one hurts by touch, one shoots from out of reach, and one has a weak spot.

import { FIGHTER, FLOOR_Y, sheet } from './courtyard.js';
import { keys } from './ronin.js';

$.clip.define('scurry', { frames: [0, 1, 2, 3], fps: 10 });
$.clip.define('stomp', { frames: [0, 1, 2, 3], fps: 5 });

$.anim.clip('spit', {
  duration: 2600,
  loop: 'loop',
  tracks: [{ type: 'sprite', keys: keys({ 0: 0, 400: 1, 800: 0, 1200: 2, 1700: 3, 2000: 1 }) }],
  events: [{ at: 1700, name: 'spit' }],
});

$.anim.clip('smash', {
  duration: 1400,
  tracks: [
    { type: 'sprite', keys: keys({ 0: 4, 200: 5, 600: 6, 660: 7 }) },
    { type: 'audio', resource: 'sounds/swing', at: 520 },
    { type: 'audio', resource: 'sounds/smash', at: 660, keep: true },
  ],
  events: [
    { at: 620, window: 'club', windowPhase: 'open' },
    { at: 660, name: 'thud' },
    { at: 740, window: 'club', windowPhase: 'close' },
  ],
});

/** @param {Attributes} attributes */
function addFoe(attributes) {
  const foe = $('<enemy>', { ...FIGHTER, alpha: 0, ...attributes });
  foe.fadeIn(400);
  return foe.on('death', () => foe.fadeOut(450).remove());
}

/** With no hurt box, it is hit on its body. @param {number} x @param {Wrapper} ronin */
export function addImp(x, ronin) {
  return addFoe({ class: 'imp', x, y: FLOOR_Y - 6, hp: 2, speed: 42, w: 20, h: 20, sprite: sheet('imp', 4) })
    .collision(10, 12)
    .hitbox('bite', { damage: 1, repeat: 500, knockback: { x: 150, y: -110 }, fx: 'crush' })
    .animate('scurry')
    .chase(ronin);
}

/** Only its own fire reaches it. @param {number} x @param {Wrapper} ronin */
export function addLantern(x, ronin) {
  const picture = { w: 24, h: 28, sprite: sheet('lantern', 4) };
  const lantern = addFoe({ ...picture, class: 'lantern', x, y: -38, hp: 2, gravity: false }).flip(x > 0, false);
  return lantern.playClip('spit').on('spit', () => {
    if (!lantern.alive() || !ronin.alive()) return;
    lantern
      .flip(ronin.x < lantern.x, false)
      .sound('sounds/spit')
      .playSound();
    $('<bullet>', { ...FIGHTER, ...lantern.pos(), w: 20, h: 10, layer: 4, sprite: sheet('fire', 4) })
      .collisionCircle(3)
      .hitbox('flame', { owner: lantern, damage: 1, knockback: { x: 90, y: -80 }, fx: 'crush' })
      .projectile({ target: ronin, speed: 90, rotate: true })
      .animate({ from: 0, to: 1 })
      .on('reflect', ({ self }) => self.animate({ from: 2, to: 3 }).hitbox('flame', { damage: 2, fx: 'cut' }));
  });
}

/** Its head takes three times the damage, and a blow there stops a swing. @param {number} x @param {Wrapper} ronin */
export function addOni(x, ronin) {
  const oni = addFoe({ class: 'oni', x, y: FLOOR_Y - 19, hp: 12, speed: 24, w: 96, h: 80, sprite: sheet('oni', 8) });
  oni.collision(20, 38).chase(ronin, { stopDistance: 26 });
  oni.hurtbox('head', { x: 3, y: -17, radius: 7, multiplier: 3, knockback: 0.6 });
  oni.hurtbox('belly', { y: 5, w: 22, h: 28, knockback: 0 });
  oni.hitbox('club', {
    x: 26,
    y: 4,
    w: 36,
    h: 30,
    enabled: false,
    damage: 2,
    knockback: { x: 280, y: -170, ms: 350 },
    fx: 'crush',
  });
  oni.stateMachine({
    states: { stomp: { clip: 'stomp' }, smash: { clip: 'smash', next: 'stomp' }, dazed: {} },
    transitions: [
      { from: '*', to: 'dazed', on: 'daze' },
      { from: 'dazed', to: 'stomp', after: 400, when: () => oni.alive() },
      { from: 'stomp', to: 'smash', when: () => ronin.alive() && oni.distanceTo(ronin) < 42 },
    ],
  });
  return oni
    .on('stateEnter', ({ data }) => oni.steer(data.state === 'stomp' ? null : [0, 0]))
    .on('hit', ({ data }) => (data.hurtbox === 'head' || data.killed) && oni.emit('daze'))
    .on('thud', () => $.camera.shake(2, 200));
}

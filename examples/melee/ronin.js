// The hero. One clip swings the sword, and its window opens the hit box.

import { FIGHTER, FLOOR_Y, sheet } from './courtyard.js';

const REST = -0.7;

$.clip.define('stand', { frames: [0, 1, 2, 3], fps: 5 });
$.clip.define('run', { frames: [4, 5, 6, 7, 8, 9], fps: 14 });
$.clip.define('leap', { frames: [10] });
$.clip.define('reel', { frames: [13], fps: 4, loop: false });
$.clip.define('lie', { frames: [14] });

/** @param {Record<number, number>} values by time in ms */
export const keys = (values) => Object.entries(values).map(([t, v]) => ({ t: Number(t), v }));

$.anim.clip('slash', {
  duration: 300,
  reset: true,
  tracks: [
    { type: 'sprite', keys: keys({ 0: 11, 60: 12 }) },
    { type: 'rotation', target: 'sword', keys: keys({ 0: REST, 50: -2.2, 120: 0.5, 220: 0.55, 300: REST }) },
    { type: 'sprite', target: 'trail', keys: keys({ 0: 0, 60: 1, 100: 2, 160: 3, 210: 0 }) },
    { type: 'audio', resource: 'sounds/swing', at: 20, gain: 0.7 },
  ],
  events: [
    { at: 60, window: 'blade', windowPhase: 'open' },
    { at: 190, window: 'blade', windowPhase: 'close' },
  ],
});

export function addRonin() {
  const ronin = $('<player>', { ...FIGHTER, id: 'ronin', y: FLOOR_Y - 10, w: 32, h: 32, layer: 2, team: 1, speed: 85 });
  ronin.health(5).collision(10, 20).sprite(sheet('ronin', 15));
  ronin.controls({ jumpForce: 235, jumpCut: 0.5, coyote: 80, jumpBuffer: 100, flip: true });
  ronin.hurtbox('body', { w: 8, h: 18, invulnerable: 900 });
  ronin.hitbox('blade', {
    x: 16,
    y: -4,
    w: 28,
    h: 26,
    enabled: false,
    damage: 1,
    knockback: { x: 170, y: -90 },
    reflect: 2,
    fx: 'cut',
  });
  const sword = $('<sprite>', { name: 'sword', parent: ronin, src: 'art/sword.png', layer: 2 });
  sword.localAt(4, 2).localAngle(REST);
  $('<sprite>', { name: 'trail', parent: ronin, sprite: sheet('slash', 4), layer: 3 }).localAt(0, -2);

  const free = ['stand', 'run', 'leap'];
  const gait = () => (!ronin.controller()?.onFloor ? 'leap' : ronin.controller()?.x ? 'run' : 'stand');
  ronin.stateMachine({
    states: {
      stand: { clip: 'stand' },
      run: { clip: 'run' },
      leap: { clip: 'leap' },
      slash: { clip: 'slash', next: 'stand' },
      reel: { clip: 'reel', next: 'stand' },
      lie: { clip: 'lie' },
    },
    transitions: [
      { from: '*', to: 'lie', on: 'death' },
      // Leaving `slash` closes its window, so a hit interrupts the attack.
      { from: '*', to: 'reel', on: 'hit' },
      { from: free, to: 'slash', when: () => $.input.pressed('slash') },
      ...free.map((to) => ({ from: free.filter((other) => other !== to), to, when: () => gait() === to })),
    ],
  });
  return ronin.on('death', () => sword.hide());
}

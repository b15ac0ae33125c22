// Moon Gate: hold the gate against three waves.

import { addCourtyard } from './courtyard.js';
import { addImp, addLantern, addOni } from './foes.js';
import { addHud, announce, pause } from './hud.js';
import { addRonin } from './ronin.js';

$.input.bind('slash', ['j', 'x', 'gamepad.x']);
$.input.bind('jump', ['space', 'gamepad.a']);
$.input.bind('pause', ['escape', 'gamepad.start']);

/** @type {((ronin: Wrapper) => Wrapper[])[]} */
const WAVES = [
  (ronin) => [addImp(145, ronin), addImp(-150, ronin)],
  (ronin) => [addLantern(100, ronin), addImp(-150, ronin)],
  (ronin) => [addOni(135, ronin), addLantern(-60, ronin)],
];

/** @param {string} title */
function* finish(title) {
  yield 900;
  announce(title, `${$.input.label('slash')} to fight again`);
  yield $.flow.until(() => $.input.pressed('slash'));
  $.scene.restart();
}

$.scene.add('gate', {
  scoped: true,
  enter() {
    addCourtyard();
    const ronin = addRonin();
    addHud(ronin);
    $.time.onTick(() => $.input.pressed('pause') && pause());

    const fight = $.flow.run(function* () {
      for (const wave of WAVES) {
        yield 900;
        $.sound.play('sounds/gong', { volume: 0.7 });
        const foes = $(wave(ronin));
        yield $.flow.until(() => !foes.some((_, foe) => foe.alive()));
      }
      ronin.invulnerable(Infinity);
      yield* finish('The gate holds');
    });
    ronin.on('death', () => {
      fight.cancel();
      $.flow.run(() => finish('The gate falls'));
    });
  },
});

$.scene.load('gate', { transition: 'none' });

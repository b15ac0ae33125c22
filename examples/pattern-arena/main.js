// The Warden: dodge its patterns, and shoot it down.

import { addArena } from './arena.js';
import { addHud, announce, pause } from './hud.js';
import { addShip } from './ship.js';
import { addWarden } from './warden.js';

$.input.bind('fire', ['space', 'gamepad.a', 'gamepad.righttrigger']);
$.input.bind('pause', ['escape', 'gamepad.start']);

$.scene.add('fight', {
  scoped: true,
  enter() {
    addArena();
    const warden = addWarden();
    const ship = addShip(warden);
    addHud(ship, warden);
    $.time.onTick(() => $.input.pressed('pause') && pause());

    // The Warden's death cancels this, in whatever step it is.
    const fight = $.pattern.run('fight', { node: warden });
    warden.data('fight', fight);

    $.flow.run(function* () {
      const { self: loser } = yield $.flow.event([ship, warden], 'death');
      const hasWon = loser === warden;
      fight.cancel();
      (hasWon ? ship : warden).invulnerable(Infinity);
      yield 900;
      announce(hasWon ? 'The Warden falls' : 'Shot down', `${$.input.label('fire')} to fight again`);
      yield $.flow.until(() => $.input.pressed('fire'));
      $.scene.restart({ transition: 'checker' });
    });
  },
});

$.scene.load('fight', { transition: 'none' });

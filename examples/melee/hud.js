// Hearts, damage numbers, announcements and the pause.

import { sheet } from './courtyard.js';

/** @param {string} text @param {number} y @param {number} size */
const line = (text, y, size, color = '#f7f8e2') => $('<text>', { text, y, size, color, align: 'center', layer: 1000 });

/** @param {Wrapper} ronin */
export function addHud(ronin) {
  const heart = { y: -80, sprite: sheet('heart', 2), layer: 1000 };
  const hearts = $(Array.from({ length: ronin.hp() }, (_, i) => $('<sprite>', { ...heart, x: -149 + 10 * i })));
  ronin.on('hit', ({ data }) => hearts.slice(data.hp, hearts.length).frame(1));

  // A reflected flame is the ronin's, so its hits come here too.
  ronin.on('attack:hit', ({ data }) => {
    const isStrong = data.damage > 1;
    const number = line(data.damage, data.y - 28, isStrong ? 13 : 9, isStrong ? '#ffd24a' : '#ffffff').attr(
      'x',
      data.x,
    );
    number.tween({ y: '-12', alpha: 0 }, 700, 'easeInQuad').remove();
  });

  const help = ['slash', 'jump', 'pause'].map((action) => `${$.input.label(action)}: ${action}`);
  line(`${help.join('      ')}      Strike fire to send it back`, 79, 6, '#b4cfd8');
}

/** @param {string} title @param {string} hint */
export function announce(title, hint) {
  $('<rect>', { y: -20, w: 340, h: 44, color: '#0b1030d8', layer: 1000 });
  line(title, -37, 20);
  line(hint, -12, 7, '#f7b5c8');
}

export function pause() {
  $.scope().run((scope) => {
    $.time.lock();
    announce('Paused', `${$.input.label('pause')} to go on`);
    $.time.onTick(() => $.input.pressed('pause') && scope.close(), { clock: 'ui' });
  });
}

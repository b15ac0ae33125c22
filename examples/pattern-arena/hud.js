// Health, announcements and the pause.

const TOP = { layer: 1000 };
const BAR = { x: -300, y: -326, w: 600 };

/** @param {Wrapper} ship @param {Wrapper} warden */
export function addHud(ship, warden) {
  $('<rect>', { ...TOP, y: BAR.y, w: BAR.w + 6, h: 14, color: '#2a2052' });
  const bar = $('<rect>', { ...TOP, ...BAR, h: 8, color: '#ff60be' }).pivot(0, 0.5);
  warden.on('hit', ({ data }) => bar.width((BAR.w * data.hp) / warden.maxHp()));
  warden.on('wounded', () => bar.color('#ffa032'));

  const lives = [0, 1, 2].map((i) =>
    $('<sprite>', { ...TOP, x: -520 + 36 * i, y: BAR.y, w: 44, h: 44, sprite: { src: 'art/ship.png', cols: 2 } }),
  );
  $(lives).rotate(-90);
  ship.on('hit', ({ data }) => lives[data.hp].alpha(0.15));

  const { label } = $.input;
  const help = `${label('fire')}: fire    ${label('pause')}: pause`;
  $('<text>', { ...TOP, x: 540, y: BAR.y - 9, text: help, size: 18, align: 'right', color: '#9aa4e0' });
}

/** @param {string} title @param {string} hint */
export function announce(title, hint) {
  const line = { ...TOP, align: /** @type {const} */ ('center') };
  $('<rect>', { ...TOP, w: 1280, h: 170, color: '#080714d0' });
  $('<text>', { ...line, y: -58, text: title, size: 64 });
  $('<text>', { ...line, y: 24, text: hint, size: 22, color: '#9aa4e0' });
}

/** One scope holds the lock, the text and the handler, so closing it undoes them all. */
export function pause() {
  $.scope().run((scope) => {
    $.time.lock();
    announce('Paused', `${$.input.label('pause')} to go on`);
    $.time.onTick(() => $.input.pressed('pause') && scope.close(), { clock: 'ui' });
  });
}

import { EXHIBITS } from './exhibits.js';

const [N_COLUMNS, WIDTH, HEIGHT] = [4, 316, 236];

$.gfx.color('#070910').resolution(1280, 720);
$.vfx.load('gallery.vfx.json');

for (const [index, [name, show]] of Object.entries(EXHIBITS).entries()) {
  const [x, y] = [((index % N_COLUMNS) - 1.5) * WIDTH, (Math.floor(index / N_COLUMNS) - 1) * HEIGHT];
  $('<rect>', { x, y, w: WIDTH - 8, h: HEIGHT - 8, color: '#0f1320', layer: -1 });
  $('<text>', { x: x - WIDTH / 2 + 16, y: y + HEIGHT / 2 - 32, text: name, size: 15, color: '#8793b5', layer: 200 });
  show(x, y);
}

$.time.onTick(() => {
  if (!$.input.pressed('r')) return;
  const share = $.fx.comfort().flash < 1 ? 1 : 0;
  $.fx.comfort({ flash: share, shake: share });
});

$.update(() => {
  if (!$.input.mousePressed('left')) return;
  $.vfx.play('blast', { at: $.input.mouseWorld() });
  $.fx.flash('#ffd9a8', { alpha: 0.2 });
  $.camera.shake(7);
});

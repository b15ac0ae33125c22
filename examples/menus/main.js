// A small game under a HUD and menus.

import { openSettings, restoreSettings } from './settings.js';

const FIELD = { w: 1100, h: 560 };
const DASH_S = 2;
const ACTIONS = ['dash'];
const WARES = [
  { name: 'Quick boots', note: 'Move a fifth faster', price: 3 },
  { name: 'Magnet', note: 'Coins come from further away', price: 5 },
  { name: 'Second wind', note: 'The dash is ready twice as soon', price: 8 },
].map((ware) => ({ ...ware, isOwned: false }));

$.ui.viewport({ w: 1280, h: 720, safe: 16 });
$.input.bind('pause', ['escape', 'gamepad.start']).bind('dash', ['space', 'gamepad.a']);
restoreSettings();

$.gfx.color('#10141f');
$('<rect>').size(FIELD.w, FIELD.h).color('#1a2133');
const hero = $('<circle>', { radius: 18, color: '#6ec6ff' });
const anywhere = () => ({ x: $.random.range(-0.47, 0.47) * FIELD.w, y: $.random.range(-0.45, 0.45) * FIELD.h });
const coins = Array.from({ length: 9 }, () => $('<circle>', { ...anywhere(), radius: 9, color: '#f5b942' }));

export const game = $.ui.model('game', {
  coins: 4,
  charge: 1,
  wares: WARES,
  get dashKey() {
    return $.input.label('dash');
  },
  get pauseKey() {
    return $.input.label('pause');
  },
  /** @param {number} index */
  buy(index) {
    const ware = this.wares[index];
    if (ware.isOwned || ware.price > this.coins) return;
    this.coins -= ware.price;
    this.wares = this.wares.with(index, { ...ware, isOwned: true });
  },
});
const hud = $.ui.doc('ui/hud.rml').show();

$.time.onTick((_, dt) => {
  const [hasBoots, hasMagnet, hasWind] = game.wares.map((ware) => ware.isOwned);
  const isDashing = $.input.pressed('dash') && game.charge === 1;
  game.charge = isDashing ? 0 : Math.min(1, game.charge + (dt / DASH_S) * (hasWind ? 2 : 1));
  const { x, y } = $.input.vec('both');
  const step = (hasBoots ? 360 : 300) * dt + (isDashing ? 140 : 0);
  const within = (/** @type {number} */ at, /** @type {number} */ side) =>
    $.math.clamp(at, 18 - side / 2, side / 2 - 18);
  hero.at(within(hero.x + x * step, FIELD.w), within(hero.y + y * step, FIELD.h));
  for (const coin of coins.filter((it) => Math.hypot(it.x - hero.x, it.y - hero.y) < (hasMagnet ? 70 : 27))) {
    coin.at(anywhere());
    game.coins++;
  }
});

$.update(() => {
  const dot = (/** @type {Wrapper} */ node, /** @type {number} */ r, /** @type {string} */ color) => ({
    x: 0.16 * (node.x + FIELD.w / 2),
    y: 0.16 * (node.y + FIELD.h / 2),
    r,
    color,
  });
  hud.draw('map', [...coins.map((coin) => dot(coin, 2, '#f5b942')), dot(hero, 3.5, '#6ec6ff')]);
  if ($.input.pressed('pause')) pause();
});

function pause() {
  const scope = $.scope();
  scope.run(() => {
    $.time.lock();
    $.ui
      .doc('ui/pause.rml')
      .show({ modal: true })
      .on('resume', 'click', () => scope.close())
      .on('shop', 'click', () => $.ui.doc('ui/shop.rml').show({ modal: true }))
      .on('settings', 'click', () => openSettings(ACTIONS))
      .on('quit', 'click', () => $.quit())
      .on('#document', 'hide', () => scope.close());
    const shop = $.ui.doc('ui/shop.rml');
    shop.on('back', 'click', () => shop.hide());
  });
}

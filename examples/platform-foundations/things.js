// Everything else in the level. Rafts and snails need no script on the tick: they patrol.

import { Layer } from './hero.js';

$.clip.define('spin', { frames: [0, 1, 2, 3, 4, 5], fps: 9, loop: true });
$.clip.define('wave', { frames: [0, 1, 2, 3], fps: 6, loop: true });

/** @param {MapObject} route */
export function addRaft({ points }) {
  $('<wall>', { class: 'raft', x: points[0].x, y: points[0].y + 3, w: 48, h: 16, src: 'art/raft.png', color: '#fff' })
    .collision(46, 6)
    .pivot(0.5, 3 / 16)
    .oneWay()
    .patrol({ waypoints: points.map(({ x, y }) => [x, y + 3]), speed: 55, wait: 700, flip: false });
}

/** @param {MapObject} place @param {Wrapper} hero */
export function addSnail({ x, y }, hero) {
  $('<enemy>', { x, y: y - 5, w: 18, h: 14, layer: 2, layerBits: Layer.SNAIL, mask: Layer.GROUND })
    .sprite({ src: 'art/snail.png', cols: 4 })
    .collision(12, 10)
    .pivot(0.5, 8.5 / 14)
    .animate('wave')
    .patrol({ speed: 16, range: 32, wait: 400 })
    .attr({ trigger: true, detect: hero })
    .on('enter', ({ self }) => {
      hero.knockback(hero.x < self.x ? -190 : 190, -170, 260).flash();
      $.sfx.play('bump');
    });
}

/** @param {MapObject} place @param {Wrapper} hero */
export function addStar({ x, y }, hero) {
  $('<pickup>', { class: 'star', x, y, w: 14, h: 14, layer: 2, trigger: true, detect: hero })
    .sprite({ src: 'art/star.png', cols: 6 })
    .animate('spin')
    .on('enter', ({ self }) => {
      sparkle(self, 10);
      self.remove();
      $.emit('star');
    });
}

/** @param {MapObject} place @param {Wrapper} hero */
export function addCheckpoint({ x, y }, hero) {
  const zone = { x, y: y - 32, w: 32, h: 64, alpha: 0, detect: hero };
  $.triggers.zone({ ...zone, onEnter: () => hero.data('checkpoint', { x, y }) });
}

/** @param {MapObject} place @param {Wrapper} hero */
export function addGoal({ x, y }, hero) {
  $('<sprite>', { x, y: y - 16, layer: 1, trigger: true, detect: hero })
    .sprite({ src: 'art/flag.png', cols: 4 })
    .animate('wave')
    .on('enter', ({ self }) => {
      sparkle(self, 60);
      $.emit('hint', 'You have reached the top!').emit('won');
    })
    .on('leave', () => $.emit('hint', ''));
}

/** @param {MapObject} area @param {Wrapper} hero */
export function addHint({ cx, cy, w, h, properties }, hero) {
  const onEnter = () => $.emit('hint', properties.text);
  $.triggers.zone({ x: cx, y: cy, w, h, alpha: 0, detect: hero, onEnter, onLeave: () => $.emit('hint', '') });
}

/** @param {Wrapper} node @param {number} amount */
function sparkle({ x, y }, amount) {
  const sparks = {
    lifetime: [300, 700],
    speed: [30, 40 + 2 * amount],
    spread: 360,
    gravity: 120,
    size: 3,
    end_size: 0,
  };
  $('<particles>', { ...sparks, x, y, amount, one_shot: true, color: '#ffe36b', layer: 4 }).lifetime(700);
}

/** The count of stars and the hint, laid out in a view that is 240 units high. */
export function startHud() {
  const root = $('<area>');
  /** @param {string} tag @param {Attributes} attributes */
  const pin = (tag, attributes) => $(tag, { layer: 10, parent: root, ...attributes });
  const nStars = $.count('.star');
  pin('<rect>', { w: 58, h: 18, color: '#2b1d33a0' }).localAt(35, 15);
  pin('<sprite>', { sprite: { src: 'art/star.png', cols: 6 } }).localAt(16, 15);
  const count = pin('<text>', { size: 10, text: `0 / ${nStars}` }).localAt(26, 10);
  $.on('star', () => count.text(`${nStars - $.count('.star')} / ${nStars}`));

  const [panel, line] = [pin('<rect>', { h: 18, color: '#2b1d33a0' }), pin('<text>', { size: 10, align: 'center' })];
  let hint = '';
  $.on('hint', ({ data }) => (hint = data));
  $.render(() => {
    const view = $.camera.viewport();
    const middle = (120 * view.w) / view.h;
    root.at(view.x, view.y).scale(view.h / 240);
    // The labels follow whichever device was used last.
    line.text(hint.replace(/{(\w+)}/g, (_, action) => $.input.label(action))).localAt(middle, 10);
    panel.width(hint ? line.width() + 16 : 0).localAt(middle, 15);
  });
}

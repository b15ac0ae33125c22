// Hearts, the count of gems and announcements. They are ordinary nodes, under one parent that follows the camera.

import { LAYER, SHEETS } from './art.js';
import { N_HEARTS } from './hero.js';

export class Hud {
  #root = $('<area>');
  #banner;

  /**
   * @param {import('./hero.js').Hero} hero
   * @param {number} nGems in the whole level
   */
  constructor(hero, nGems) {
    const hearts = Array.from({ length: N_HEARTS }, (_, i) =>
      this.#pin('<sprite>', 14 + i * 11, 13).sprite(SHEETS.heart),
    );
    const showHearts = () => $(hearts).each((i, heart) => heart.frame(i < hero.node.hp() ? 0 : 1));
    hero.node.on('hit', showHearts).on('heal', showHearts);

    this.#pin('<sprite>', 15, 28).sprite(SHEETS.gem);
    const count = this.#label('', 24, 23);
    const showCount = () => count.text(`${hero.nGems} / ${nGems}`);
    $.on('gem', showCount);
    showCount();

    this.#banner = this.#pin('<area>', 0, 0);
    const logo = this.#pin('<sprite>', 0, 0, { src: 'art/logo.png', parent: this.#banner });
    this.#label('Arrows or WASD to run, space to jump', 0, 16, { align: 'center', parent: logo });
    $.time.after(2500, () => logo.fadeOut(700).remove());

    $.render(() => {
      const view = $.camera.viewport();
      this.#root.at(view.x, view.y);
      this.#banner.localAt(view.w / 2, 34);
    });
  }

  /** @param {string} result */
  announceVictory(result) {
    const logo = this.#pin('<sprite>', 0, 0, { src: 'art/victory.png', parent: this.#banner });
    this.#label(result, 0, 16, { align: 'center', parent: logo });
    logo.alpha(0).fadeIn(600);
  }

  /**
   * A line of text and its shadow, as one selection.
   * @param {string} text
   * @param {number} x
   * @param {number} y
   */
  #label(text, x, y, attributes = {}) {
    const shadow = this.#pin('<text>', x + 0.5, y + 0.7, { text, size: 9, color: '#17122b', ...attributes });
    return shadow.add(this.#pin('<text>', x, y, { text, size: 9, color: '#fff3d0', ...attributes }));
  }

  /**
   * Makes a node at (x, y) from the top-left corner of the view.
   * @param {string} tag
   * @param {number} x
   * @param {number} y
   */
  #pin(tag, x, y, attributes = {}) {
    return $(tag, { layer: LAYER.hud, parent: this.#root, ...attributes }).localAt(x, y);
  }
}

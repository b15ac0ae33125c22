// The hero. `.controls` does the running and jumping; this adds the lantern, the poses and the hearts.

import { LAYER, SHEETS } from './art.js';
import { burst, puff } from './effects.js';

export const N_HEARTS = 3;
const HEIGHT_PX = 18;

export class Hero {
  nGems = 0;
  nFalls = 0;
  /** How fast it fell on the last tick, in px/s. */
  fallSpeed = 0;
  #safeUntilTick = 0;
  #lantern;

  /** @param {Point} start where its feet are */
  constructor(start) {
    this.checkpoint = start;
    $.input.bind('jump', ['space', 'w', 'up']);
    this.node = $('<player>', { id: 'hero', hp: N_HEARTS, speed: 112, layer: LAYER.hero, layerBits: 4, mask: 1 })
      .sprite(SHEETS.hero)
      .size(24)
      .pivot(0.5, 15 / 24)
      .collision(10, HEIGHT_PX)
      .at(start.x, start.y - HEIGHT_PX / 2)
      .controls({
        jump: 'jump',
        jumpForce: 320,
        jumpCut: 0.5,
        coyote: 90,
        jumpBuffer: 120,
        accel: 1100,
        decel: 1400,
        airAccel: 900,
        maxSlope: 50,
      })
      .on('jump', () => puff(this.feet, 4));

    this.#lantern = $('<sprite>', { src: 'art/lantern.png', layer: LAYER.shining, parent: this.node })
      .pivot(0.5, 0.15)
      .localAt(7.5, 0);
    // The light stays inside the hero's box, so that it never ends up in a wall.
    $('<light>', { radius: 165, intensity: 0.5, color: '#ffb450', parent: this.node })
      .blend('add')
      .shadows(true)
      .flicker(0.1, 5)
      .localAt(4, 1);

    $.time.onTick((tick) => this.#step(tick));
  }

  get feet() {
    return { x: this.node.x, y: this.node.y + HEIGHT_PX / 2 };
  }

  /** @param {number} speed upwards, in px/s */
  bounce(speed) {
    this.node.velocity(this.node.velocity().x, -speed);
  }

  /**
   * Takes a heart, unless that has just happened.
   * @param {Point} [attacker] knocks the hero away
   */
  hurt(attacker) {
    if ($.time.tick() < this.#safeUntilTick) return;
    this.#loseHeart();
    if (!this.node.alive()) return this.#respawn();
    if (!attacker) return;
    this.node.externalVelocity(this.node.x < attacker.x ? -150 : 150, 0, 220);
    this.bounce(200);
  }

  /** Takes a heart, and goes back to the checkpoint. */
  fall() {
    this.#loseHeart();
    this.#respawn();
  }

  #loseHeart() {
    this.#safeUntilTick = $.time.tick() + 72;
    this.node.damage(1).flash('#fff', 160);
    burst(this.node, '#ff6070', 14);
    $.camera.shake(8, 220);
  }

  #respawn() {
    this.nFalls++;
    this.node.hp(this.node.hp() || N_HEARTS);
    this.node.at(this.checkpoint.x, this.checkpoint.y - HEIGHT_PX / 2).velocity(0, 0);
    burst(this.node, '#ffd080', 20);
  }

  /** @param {number} tick */
  #step(tick) {
    const { node } = this;
    const velocity = node.velocity();
    const isGrounded = Boolean(node.attr('on_ground'));
    const isMoving = Math.abs(velocity.x) > 10;
    if (isGrounded && this.fallSpeed > 160) puff(this.feet, 9);
    if (isGrounded && isMoving && tick % 12 === 0) puff(this.feet, 1);
    this.fallSpeed = isGrounded ? 0 : velocity.y;

    node.animate(isGrounded ? (isMoving ? 'run' : 'idle') : velocity.y < 0 ? 'jump' : 'fall');
    const heading = Math.sign($.input.vec('both').x);
    if (heading) node.flip(heading < 0);
    node.alpha(tick < this.#safeUntilTick && tick % 8 < 4 ? 0.4 : 1);

    const swing = Math.abs(velocity.x) / 400 + Math.sin(tick / (isMoving ? 4 : 16)) * 0.15;
    this.#lantern.localAngle(swing);
  }
}

// The lamp-bearer. `BODY` is both what the controller gets and what the generator checks each level with.

export const GRAVITY = 1000;
export const Layer = { GROUND: 1, HERO: 2, BEETLE: 4 };

export const BODY = {
  w: 10,
  h: 16,
  speed: 120,
  controls: {
    mode: /** @type {const} */ ('platform'),
    flip: true,
    jump: 'jump',
    up: null,
    accel: 1300,
    decel: 1700,
    airAccel: 1000,
    jumpForce: 345,
    jumpCut: 0.45,
    coyote: 100,
    jumpBuffer: 120,
    cornerCorrection: 3,
    fallGravityScale: 1.2,
    maxFall: 380,
  },
};

const DUST = {
  lifetime: [200, 400],
  speed: [10, 36],
  direction: -90,
  spread: 170,
  size: 3,
  end_size: 0,
  color: '#b9c9d8',
};

/** @param {Point} feet */
export function addHero(feet) {
  const { w, h, speed, controls } = BODY;
  /** @type {Wrapper} */
  const hero = $('<player>', { id: 'hero', sprite: 'art/hero.aseprite', speed, controls, layer: 3 })
    .attr({ layerBits: Layer.HERO, mask: Layer.GROUND, material: { response: { ambient: 1, glow: 0.2 } } })
    .size(24)
    .pivot(0.5, 16 / 24)
    .collision(w, h)
    .data({ checkpoint: feet, falls: 0 })
    .on('land', ({ data }) => $.particles.emit(DUST, hero.x, hero.y + h / 2, { count: Math.ceil(data.speed / 60) }));
  $('<light>', { parent: hero, radius: 130, color: '#ffd9a0', intensity: 0.9, flicker: 0.06 }).localAt(3, 0);
  hero.at(feet.x, feet.y - h / 2);

  $.time.onTick(() => {
    const { x, y } = hero.velocity();
    const onFloor = Math.abs(x) > 10 ? 'run' : 'idle';
    hero.animate(hero.controller()?.onFloor ? onFloor : y < 0 ? 'jump' : 'fall');
  });
  return hero;
}

/** Back to the last brazier. @param {Wrapper} hero */
export function hurt(hero) {
  const { x, y } = hero.data('checkpoint');
  $.fx.impact(hero.x, hero.y, { color: '#ff5d7a' });
  hero.data('falls', hero.data('falls') + 1).at(x, y - BODY.h / 2);
  hero.stopAll().flash();
}

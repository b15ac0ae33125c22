// The player. It aims by itself, so that one stick or the arrows are enough.

import { bolts, explode, Layer, Team } from './arena.js';

/** @param {Wrapper} target */
export function addShip(target) {
  const ship = $('<player>', { id: 'ship', y: 220, speed: 300, team: Team.SHIP, layerBits: Layer.SHIP, layer: 1 })
    .sprite({ src: 'art/ship.png', cols: 2 })
    .size(56)
    .collisionCircle(16)
    .health(3)
    .animate({ speed: 20 })
    .controls({ mode: 'topdown', accel: 2600, decel: 2600 })
    .hurtbox('cockpit', { shape: 'circle', radius: 5 });

  const aim = () => {
    if (target.exists()) ship.lookAt(target);
    ship.alpha(ship.invulnerable() && $.time.tick() % 8 < 4 ? 0.35 : 1);
  };
  const fire = () => {
    if (!$.input.down('fire')) return;
    $.sfx.play('bolt');
    bolts.spawn(ship.worldPoint(24, 0)).projectile({ angle: $.math.deg(ship.rotation()), speed: 900, rotate: true });
  };
  $.time.onTick(aim, { node: ship });
  $.time.every(110, fire, { node: ship });

  return ship.on('death', () => {
    explode(ship.pos(), '#2090ff00', 90);
    ship.remove();
  });
}

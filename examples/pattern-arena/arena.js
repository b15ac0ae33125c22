// The room, and the shots that fly in it.

export const ARENA = { x: -600, y: -290, w: 1200, h: 620 };
export const Team = { SHIP: 1, WARDEN: 2 };
export const Layer = { WALL: 1, SHIP: 2, WARDEN: 4, SHOT: 8 };

// An interval and a limit keep a stream of shots from drowning the rest.
for (const name of ['bolt', 'hit', 'volley']) {
  $.sfx.bank(name, { files: [`sounds/${name}`], pitch: 0.07, volume: 0.6, interval: 0.08, limit: 3 });
}

const shot = { tag: 'bullet', layerBits: Layer.SHOT, mask: Layer.WALL, collision: 10, layer: 2 };

// A shot goes back to its pool by itself when it hits something.
export const orbs = $.pool.create({
  ...shot,
  name: 'orbs',
  max: 600,
  sprite: { src: 'art/orb.png', cols: 2 },
  w: 32,
  h: 32,
  team: Team.WARDEN,
  hitbox: { damage: 1, invulnerable: 1200, fx: { preset: 'heavy', sound: 'sounds/hurt' } },
});

export const bolts = $.pool.create({
  ...shot,
  name: 'bolts',
  sprite: 'art/bolt.png',
  w: 36,
  h: 20,
  team: Team.SHIP,
  hitbox: { damage: 1, fx: { flash: '#ffffff70', sound: 'hit' } },
});

export function addArena() {
  $.gfx.filter(true).color('#080714');
  $.world.gravity(0, 0).bounds(ARENA.x, ARENA.y, ARENA.w, ARENA.h);
  $('<sprite>', { src: 'art/floor.png', layer: -1 });
}

/** @param {Point} at @param {string} color @param {number} amount */
export function explode(at, color, amount) {
  $.sfx.play('sounds/blast', { volume: 0.4 + amount / 400, pitch: 1.3 - amount / 500 });
  const look = { color: '#ffffff', end_color: color, speed: [80, 3 * amount], lifetime: [400, 1100] };
  $('<particles>', { ...at, ...look, one_shot: true, amount, spread: 360, damping: 2.5, size: [8, 26], end_size: 0 })
    .blend('add')
    .layer(3)
    .lifetime(1200);
}

// The boss. What it does, and when, is in patterns.json; these are the actions that the patterns call.

import { explode, Layer, orbs, Team } from './arena.js';

const HEALTH = 160;

$.anim.clip('glare', {
  duration: 700,
  tracks: [
    {
      type: 'scale',
      keys: [
        { t: 0, v: 1 },
        { t: 450, v: 0.8, ease: 'easeOut' },
        { t: 520, v: 1.2 },
        { t: 700, v: 1 },
      ],
    },
    { type: 'audio', resource: 'sounds/charge' },
  ],
  events: [{ at: 480, name: 'release' }],
});

$.pattern
  .load('patterns.json')
  .action('fan', ({ count, arc, speed, turn = 0, spin = 0, isAimed }, { node, index }) => {
    $.sfx.play('volley');
    const aim = isAimed ? $.math.deg(node.angleTo('#ship')) : 0;
    for (let i = 0; i < count; i++) {
      const angle = aim + turn + spin * index + (arc * (i - (count - 1) / 2)) / count;
      orbs.spawn({ ...node.pos(), frame: node.hasClass('enraged') ? 1 : 0 }).projectile({ angle, speed });
    }
  })
  .action('glide', ({ ms }, { node, random }) => node.moveTo(random.range(-380, 380), random.range(-170, 20), ms))
  .action('enrage', (_, { node }) => {
    orbs.releaseAll();
    node.clearTweens().addClass('enraged').frame(2).invulnerable(1200).shake(8, 1200);
    explode(node.pos(), '#ff402000', 160);
    $.camera.shake(8, 600);
    return $.flow.delay(1200);
  });

export function addWarden() {
  const warden = $('<enemy>', { id: 'warden', y: -120, team: Team.WARDEN, layerBits: Layer.WARDEN, layer: 3 })
    .sprite({ src: 'art/core.png', cols: 4 })
    .size(128)
    .body('kinematic')
    .collisionCircle(46)
    .health(HEALTH);
  const crown = $('<sprite>', { src: 'art/crown.png', parent: warden, layer: 3, depth: -1 }).localAt(0, 0);
  $.time.onTick(() => crown.rotate(warden.hasClass('enraged') ? -2.5 : 0.6), { node: crown });

  const blink = () => warden.frame(warden.frame() ^ 1);
  $.flow.repeat(-1, () => $.flow.series([2600, blink, 120, blink]), { node: warden });

  warden.on('hit', ({ data }) => data.hp <= HEALTH / 2 && warden.emit('wounded'));
  return warden.on('death', () => {
    orbs.releaseAll();
    explode(warden.pos(), '#c040ff00', 260);
    $.time.slow(700, 0.25);
    $.camera.shake(14, 700);
    warden.clearTweens().fadeOut(250).remove();
  });
}

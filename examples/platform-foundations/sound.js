// Sounds, from the events of the fox and the level.

/** @param {Wrapper} hero */
export function startSound(hero) {
  for (const name of ['jump', 'land', 'dash', 'bump']) $.sfx.bank(name, { files: [`sounds/${name}`], pitch: 0.06 });
  hero.on('jump', () => $.sfx.play('jump'));
  hero.on('land', ({ data }) => $.sfx.play('land', { volume: data.speed / 380 }));
  $.on('star', () => $.sfx.play('sounds/star'));
  $.on('won', () => $.sfx.play('sounds/goal', { limit: 1 }));
}

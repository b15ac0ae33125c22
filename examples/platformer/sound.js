// Sound. Nothing here affects the game. The buses, sounds and banks are in sounds/game.audio.json.

const SCORE = { calm: 'sounds/music-calm', pulse: 'sounds/music-pulse', theme: 'sounds/music-theme' };

/**
 * The harp always plays. The flute joins it in the open, and the drums while a creature is near.
 * @param {import('./hero.js').Hero} hero
 * @param {MapObject[]} darkAreas
 */
export function startSound(hero, darkAreas) {
  $.audio.load('sounds/game.audio.json').listener(hero.node);
  for (const { id, x, y, w, h } of darkAreas) {
    $.audio.zone(`cellar ${id}`, { rect: [x, y, w, h], height: 6, material: 'stone', wet: 0.5 });
  }

  const night = $.audio.play('night', { fade: 1500 });
  const score = $.sound.stems(SCORE, { bpm: 96 }).play({ fade: 1200 });
  let [wasOutside, wasInDanger] = [false, false];
  const following = $.time.every(250, () => {
    const isOutside = $.audio.room().zone === null;
    // Danger ends farther away than it starts, so that a patrol does not turn the drums on and off.
    const isInDanger = $('.creature').some((_, one) => one.distanceTo(hero.node) < (wasInDanger ? 260 : 150));
    if (isOutside !== wasOutside) {
      score.layer('theme', isOutside ? 1 : 0, { fade: 900, on: 'bar' });
      night.volume(isOutside ? 0.18 : 0.03, 1500);
    }
    if (isInDanger !== wasInDanger)
      score.layer('pulse', isInDanger ? 1 : 0, { fade: isInDanger ? 60 : 1800, on: 'beat' });
    [wasOutside, wasInDanger] = [isOutside, isInDanger];
  });

  hero.node.on('jump', () => $.sfx.play('jump')).on('hit', () => $.sfx.play('hurt'));
  hero.node.on('land', ({ data }) => $.sfx.play('land', { volume: 0.2 + data.speed / 600 }));
  $.time.everyTicks(14, () => hero.node.onFloor() && Math.abs(hero.node.velocity().x) > 30 && $.sfx.play('step'));

  // Gems in quick succession climb a pentatonic scale, in the key of the music.
  let [nInARow, lastGemAt] = [0, -Infinity];
  $.on('gem', () => {
    [nInARow, lastGemAt] = [$.time.simTime() - lastGemAt < 1 ? Math.min(nInARow + 1, 4) : 0, $.time.simTime()];
    $.sfx.play('gem', { pitch: 2 ** ([0, 3, 5, 7, 10][nInARow] / 12) });
  });

  $.on('won', () => {
    $.time.cancel(following);
    score.stop(700);
    $.sfx.play('beacon');
    $.time.after(5000, () => score.layer('pulse', 0).layer('theme', 1).play({ fade: 3000 }));
  });
  $.input.bind('mute', ['m']);
  $.update(() => $.input.pressed('mute') && $.sound.mute(!$.sound.mute()));
}

/** A fire, for as long as the game lasts. @param {Point} at @param {number} scale 1 for a torch */
export function crackle(at, scale) {
  // Each starts at its own place, so that two side by side do not sound as one.
  $.sfx.play('fire', { at, falloff: 110 * scale, volume: 0.3 + 0.05 * scale, offset: at.x / 97, fade: 300 });
}

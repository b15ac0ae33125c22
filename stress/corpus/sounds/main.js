// Plays the whole of the file that `--scene` names, from memory and streamed, and fails unless the two are alike.

const path = String($.startScene);
const PITCH = 4;

$.ready(async () => {
  const seconds = $.sound.duration(path);
  /** @param {boolean} stream */
  const hear = (stream) => {
    $.sound.play(path, { stream, pitch: PITCH, volume: 0.5 });
    return $.test.hear(Math.min(600_000, (1000 * seconds) / PITCH + 50));
  };
  try {
    const held = await hear(false);
    $.sound.stopAll();
    await $.test.hear(3000);
    const streamed = await hear(true);
    const isSame = held.left.every(
      (sample, at) => sample === streamed.left[at] && held.right[at] === streamed.right[at],
    );
    if (!isSame) throw new Error('it sounds different when it is streamed');
    if (held.span() === null) throw new Error('it is silent');
    console.log(`${path}: ${seconds.toFixed(3)} s, peak ${(2 * held.peak()).toFixed(2)}`);
  } finally {
    $.quit();
  }
});

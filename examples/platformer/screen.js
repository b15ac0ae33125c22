// Screen effects: bloom at all times, a stain when the hero is hurt, and a wave from the beacon.

const USUAL = { glow: 0.4, bloom_threshold: 0.85, vignette: 0.3, saturation: 1.12, blood: 0, chromatic: 0 };

/** @param {Wrapper} hero */
export function startScreenEffects(hero) {
  $.gfx.post(USUAL);
  hero.on('hit', () => $.gfx.post({ blood: 0.4, chromatic: 0.5 }).post(USUAL, { ms: 600 }));
}

/**
 * A ring that bends the picture as it spreads, under a surge of bloom.
 * @param {Point} center
 */
export function sendWave({ x, y }) {
  const wave = { x, y, width: 22, radius: 0, strength: 7 };
  const ripple = $.gfx.effect('ripple', wave);
  const spreading = $.time.onTick(() => {
    wave.radius += 5;
    wave.strength *= 0.975;
    ripple.set(wave);
    if (wave.radius < 480) return;
    ripple.stop();
    spreading.cancel();
  });
  $.gfx.post({ glow: 0.8, bloom_threshold: 0.65 }).post(USUAL, { ms: 1500 });
}

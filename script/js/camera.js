// Camera moves, as real-time timelines.

import { extend, finite, internal } from './internal.js';
import { curveNamed, listener } from './tracks.js';

/** The running move of each kind, which a newer one replaces. @type {Map<string, number>} */
const running = new Map();

/**
 * @param {string} kind
 * @param {Record<string, number>} values
 * @param {number} ms
 * @returns {Promise<void>}
 */
function glide(kind, values, ms) {
  const [seconds, curve] = [finite(ms, 'the duration') / 1000, curveNamed('smoothstep')];
  const tracks = Object.entries(values).map(([key, to]) => ({
    key: `camera.${key}`,
    to: finite(to, key),
    seconds,
    curve,
  }));
  internal.killTimeline(running.get(kind) ?? 0);
  return new Promise((resolve) => {
    const id = internal.startTimeline(
      tracks,
      seconds,
      listener(tracks, () => resolve()),
    );
    internal.steerTimeline(id, { loops: 1, speed: 1, isRealTime: true });
    running.set(kind, id);
  });
}

extend($.camera, {
  panTo: (x, y, ms = 300) => glide('pan', { x, y }, ms),
  zoomTo: (zoom, ms = 300) => glide('zoom', { zoom }, ms),
});

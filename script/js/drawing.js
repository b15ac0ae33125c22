// The sugar of `$.gfx`: node renderers, shader files, the pixel-art profile, and `$.debug.draw`.

import './debug.js';
import { extend, failure, internal, warnOfUnknown } from './internal.js';
import { inScope, ownIn } from './scope.js';

/** By tag, what ends its renderer's tie to a scope. @type {Map<string, () => void>} */
const disowners = new Map();

extend($.gfx, {
  registerNodeRenderer(tag, draw, options) {
    if (typeof tag !== 'string' || !/^[\p{L}\d_-]+$/u.test(tag)) {
      throw failure('E_BAD_ARGUMENT', `registerNodeRenderer: ${internal.inspect(tag)} is not a tag's name`);
    }
    const scope = internal.lastingScope(options);
    const scoped = draw === null ? null : inScope(draw, { scope });
    disowners.get(tag)?.();
    disowners.delete(tag);
    internal.setRenderer(tag, scoped);
    if (scoped)
      disowners.set(
        tag,
        ownIn(scope, () => $.gfx.registerNodeRenderer(tag, null)),
      );
    return this;
  },

  defineShader(name, source, options) {
    warnOfUnknown(options, 'params', 'defineShader');
    const isFile = typeof source === 'string' && /^[^\n{]*\.(wgsl|glsl|frag)$/i.test(source);
    const define = (/** @type {boolean} */ throws) =>
      internal.defineShader(name, source, options?.params, isFile, throws);
    return isFile
      ? internal.watched(
          `shader ${name}`,
          source,
          () => define(false),
          () => define(true),
        )
      : define(false);
  },

  // @ts-expect-error: overloads
  integerScale(/** @type {boolean | number | undefined} */ on, /** @type {number} */ height) {
    const fixed = $.gfx.resolution();
    if (on === undefined) return fixed?.integer ?? false;
    if (typeof on === 'number' && height !== undefined)
      return $.gfx.resolution(on, height, { ...fixed, integer: true });
    const { w, h } = $.gfx.size();
    return fixed || on ? $.gfx.resolution(w, h, { ...fixed, integer: Boolean(on) }) : $.gfx;
  },

  pixelArt(width, height, options) {
    warnOfUnknown(options, 'integer coarse', 'pixelArt');
    const { integer = true, coarse = false } = options ?? {};
    return $.gfx.resolution(width, height, { integer, coarse }).filter('sharp').snap(true);
  },
});

const DEBUG_COLOR = '#40ff80';

/** The point of the window, and the zoom. @param {Target} target @returns {[number, number, number]} */
const shown = (target) => internal.drawnPoint(target);

/** @param {'line' | 'arrow'} shape @returns {DebugDraw['line']} */
const between = (shape) => (from, to, color) => {
  const [[x1, y1], [x2, y2]] = [shown(from), shown(to)];
  $.gfx.draw[shape](x1, y1, x2, y2, color ?? DEBUG_COLOR);
  return debugDraw;
};

/** @param {'circle' | 'ring'} shape @returns {DebugDraw['ring']} */
const around = (shape) => (at, radius, color) => {
  const [x, y, zoom] = shown(at);
  $.gfx.draw[shape](x, y, radius * zoom, color ?? DEBUG_COLOR);
  return debugDraw;
};

/** @type {DebugDraw} */
const debugDraw = {
  line: between('line'),
  arrow: between('arrow'),
  circle: around('circle'),
  ring: around('ring'),
  rect(from, to, color = DEBUG_COLOR) {
    const [[x1, y1], [x2, y2]] = [shown(from), shown(to)];
    $.gfx.draw.line(x1, y1, x2, y1, color).line(x2, y1, x2, y2, color);
    $.gfx.draw.line(x2, y2, x1, y2, color).line(x1, y2, x1, y1, color);
    return this;
  },
  text(text, at, color = DEBUG_COLOR, size = 14) {
    const [x, y] = shown(at);
    $.gfx.draw.text(text, x, y, color, size);
    return this;
  },
};

extend($.debug, { draw: debugDraw, loseGpu: (part) => internal.loseGpu(part) });

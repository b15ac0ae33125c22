// `$.font`: font files and named text styles.

import { extend, failure, internal, warnOfUnknown } from './internal.js';

/** @type {Map<string, TextStyle>} */
const styles = new Map();

/** With all that it takes from its bases. @param {string | TextStyle | undefined} style @returns {TextStyle} */
function resolve(style) {
  /** @type {TextStyle} */
  let merged = {};
  const seen = new Set();
  for (let next = style; next !== undefined && next !== null; ) {
    const spec = typeof next === 'string' ? styles.get(next) : next;
    if (!spec) throw failure('E_UNKNOWN_NAME', `there is no text style ${internal.inspect(next)}`);
    if (seen.has(spec)) throw failure('E_CYCLE', `the text style ${internal.inspect(next)} is its own base`);
    seen.add(spec);
    merged = { ...spec, ...merged };
    next = spec.base;
  }
  const { base: _, ...own } = merged;
  return { size: 20, lineHeight: 1.25, ...own };
}

/** @param {string} path */
function loadFile(path) {
  const { fonts = [], styles = {} } = internal.readFormat('fonts', path);
  const loaded = fonts.map((/** @type {{ name: string, path: string }} */ it) =>
    internal.loadFont(it.name, it.path, path),
  );
  for (const [name, spec] of Object.entries(styles)) $.font.define(name, spec);
  return loaded.every(Boolean);
}

extend($.font, {
  load: (/** @type {string} */ name, /** @type {string | undefined} */ path = undefined) =>
    path === undefined ? loadFile(name) : internal.loadFont(name, path),
  define(name, spec = {}) {
    warnOfUnknown(spec, 'size color align lineHeight font base', 'font.define');
    styles.set(String(name), Object.fromEntries(Object.entries(spec).filter(([, it]) => it !== undefined)));
    return this;
  },
  get: (name) => (styles.has(name) ? resolve(name) : null),
  apply(target, style) {
    $(target).textStyle(style);
    return this;
  },
  measure(text, style) {
    const { size, font } = resolve(style);
    return $.gfx.measureText(text, size, font)[0];
  },
});

extend($.fn, {
  textStyle(style) {
    const { size, ...rest } = resolve(style);
    return this.attr({ fontSize: size, ...rest });
  },
});

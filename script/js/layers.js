// `$.layers`: the `<layer>` nodes by name, tints over the world, and `*.layers.json`.

import { Source } from './anim-source.js';
import { extend, failure, finite, internal } from './internal.js';
import { GAME } from './scope.js';

/** The veils lie on the first layer that is not lit, under all else that is there. */
const VEIL = { order: 1000, depth: { modulate: -2e6, fade: -1e6 } };
const MAX_ITEMS = 100000;

/** @param {Wrapper} layer @returns {string} */
const nameOf = (layer) => String(layer.attr('name') ?? `layer${layer.attr('uid')}`);

/** Bottom first, without the veils. */
const all = () =>
  $('layer')
    .map((_, layer) => layer)
    .filter((layer) => !layer.hasClass('layers-veil'))
    .sort((a, b) => a.layer() - b.layer());

/** A repeated name goes to the newer layer. @param {unknown} name */
const named = (name) =>
  $('layer')
    .filter((_, layer) => nameOf(layer) === name)
    .last();

/** The layer of that name, or the one that the first of the nodes is in. @param {Nodes} target */
function layerOf(target) {
  const layer = named(target);
  return layer.length > 0 ? layer : $(target).first().closest('layer');
}

/** @param {string} name @param {(layer: Wrapper) => unknown} act */
function withLayer(name, act) {
  const layer = named(name);
  if (layer.length > 0) act(layer);
  return layer.length > 0;
}

/** @param {Nodes} target @param {1 | -1} side */
function moveToEnd(target, side) {
  const layer = layerOf(target);
  if (layer.length === 0) return null;
  const others = all().filter((other) => other !== layer);
  const edge = side * Math.max(0, ...others.map((other) => side * other.layer()));
  return nameOf(layer.attr('order', edge + side));
}

/** A veil is a node, so it ends with the scene and outlasts any scope. @param {'modulate' | 'fade'} kind */
function veil(kind) {
  const [found, name] = [named(`@${kind}`), `@${kind}`];
  if (found.length > 0) return found;
  const attributes = { name, class: 'layers-veil', order: VEIL.order, depth: VEIL.depth[kind], alpha: 0 };
  return /** @type {Wrapper} */ (internal.callIn(GAME, () => $('<layer>', attributes)));
}

/** @param {'modulate' | 'fade'} kind @param {Color | null} color @param {number} [alpha] */
function cover(kind, color, alpha) {
  if (color === null) return named(`@${kind}`).remove();
  const packed = $.color(color);
  const strength = finite(alpha ?? (packed >>> 24) / 255, 'alpha');
  return veil(kind).attr({ modulate: $.alpha(packed, 1), alpha: strength });
}

/** Ends the running fade, and resolves its promise. */
let endFade = () => {};

/** @param {'modulate' | 'fade'} kind @returns {any} */
const veilMethod =
  (kind) => (/** @type {Color | null | undefined} */ color, /** @type {number | undefined} */ alpha) => {
    if (color === undefined) {
      const found = named(`@${kind}`);
      return { color: found.color() || null, alpha: found.alpha() };
    }
    if (kind === 'fade') endFade();
    cover(kind, color, alpha);
    return $.layers;
  };

/** @param {Source} layer @param {Wrapper[]} made */
function build(layer, made) {
  const { sprites: _, repeat, anchor, parallax, ...attributes } = layer.value;
  const node = $('<layer>', attributes);
  made.push(node.parallax(parallax ?? null, { anchor }));
  for (const sprite of layer.at('sprites').items(MAX_ITEMS)) {
    $('<sprite>', { ...sprite.value, src: sprite.at('src').assetPath(), parent: node });
  }
  if (repeat) $.layers.repeat(node, { period: repeat === true ? undefined : repeat });
}

/** @param {Nodes} target */
const repeated = (target) => {
  const layer = named(target).length > 0 ? named(target) : $(target);
  return layer.is('layer') ? layer.children() : layer;
};

extend($, {
  layers: {
    create: (options) => $('<layer>', options),
    get: named,
    has: (name) => named(name).length > 0,
    list: () => all().map(nameOf),
    current: () => $.layers.list().at(-1) ?? null,
    of(target) {
      const layer = $(target).first().closest('layer');
      return layer.length > 0 ? nameOf(layer) : null;
    },
    /** @param {string | number} [name] @param {number} [order] @returns {any} */
    order(name = undefined, order = undefined) {
      if (name === undefined) return all().map((layer) => ({ name: nameOf(layer), order: layer.layer() }));
      if (typeof name === 'number') return $.layers.order(/** @type {string} */ ($.layers.current()), name);
      if (order === undefined) return $.layers.has(name) ? named(name).layer() : null;
      if (withLayer(name, (layer) => layer.attr('order', order))) return $.layers;
      throw failure('E_UNKNOWN_NAME', `there is no layer named ${internal.inspect(name)}`);
    },
    show: (name) => withLayer(name, (layer) => layer.show()),
    hide: (name) => withLayer(name, (layer) => layer.hide()),
    toggle: (name) => withLayer(name, (layer) => layer.visible(!layer.isVisible())),
    remove: (name) => withLayer(name, (layer) => layer.remove()),
    clear() {
      $(all()).remove();
      return $.layers;
    },
    bringToFront: (target) => moveToEnd(target, 1),
    sendToBack: (target) => moveToEnd(target, -1),
    /** @param {Nodes} target @param {any} [factor] @returns {any} */
    parallax(target, factor = undefined) {
      const nodes = named(target).length > 0 ? named(target) : $(target);
      if (factor === undefined) return nodes.parallax();
      nodes.parallax(factor);
      return $.layers;
    },

    repeat(target, { period } = {}) {
      const nodes = repeated(target);
      if (nodes.length === 0) throw failure('E_MISSING_TARGET', 'repeat: there is no sprite to repeat');
      if (!(finite(period ?? 1, 'period') > 0)) throw failure('E_BAD_NUMBER', 'repeat: the period must be more than 0');
      internal.repeatNode.call(nodes, period ?? 0);
      return $.layers;
    },
    repeatOff(target) {
      internal.repeatNode.call(repeated(target), null);
      return $.layers;
    },
    repeatInfo(target) {
      const sprite = repeated(target).first();
      const period = internal.repeatOfNode.call(sprite);
      return period === null ? null : { period: period || Math.abs(sprite.w * sprite.scale().x) };
    },

    modulate: veilMethod('modulate'),
    fade: veilMethod('fade'),
    fadeTo(color, alpha, ms = 400) {
      const [from, to] = [named('@fade').alpha(), finite(alpha, 'alpha')];
      const nTicks = Math.ceil(finite(ms, 'ms') / (1000 * $.time.simDt()) - 1e-6);
      endFade();
      const node = cover('fade', color, nTicks > 0 ? from : to);
      if (nTicks <= 0) return Promise.resolve();
      return new Promise((resolve) => {
        let tick = 0;
        const scope = internal.callIn(GAME, () => $.scope({ node }));
        scope.own(() => resolve());
        endFade = () => scope.close();
        const step = () => node.alpha(from + ((to - from) * ++tick) / nTicks) && tick === nTicks && scope.close();
        $.time.onTick(step, { scope });
      });
    },
    fadeOut: (ms) => $.layers.fadeTo('#000000', 1, ms),
    fadeIn: (ms) => $.layers.fadeTo(named('@fade').color() || '#000000', 0, ms),

    load(path) {
      const file = Source.read('layers', path, 'layers');
      /** @type {Wrapper[]} */
      const made = [];
      try {
        for (const layer of file.at('layers').items(MAX_ITEMS)) build(layer, made);
      } catch (error) {
        $(made).remove();
        throw error;
      }
      const tint = file.at('modulate').value;
      if (tint) cover('modulate', tint.color ?? tint, tint.alpha);
      return $(made);
    },
  },
});

internal.checkers = { ...internal.checkers, layers: $.layers.load };

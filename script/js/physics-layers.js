// `$.collision`: names for the layer bits.

import { extend, failure, internal } from './internal.js';

const ALL = 0xffffffff;
const LAST_BIT = 0x8000;

/** @type {Map<string, CollisionLayer>} */
const layers = new Map();

const definedBits = () => [...layers.values()].reduce((bits, layer) => bits | layer.bit, 0);

/** @param {string} name */
function named(name) {
  const layer = layers.get(name);
  if (!layer) throw failure('E_UNKNOWN_NAME', `${internal.inspect(name)} is not a layer; see $.collision.define`);
  return layer;
}

/** @param {string} term */
function bitsOf(term) {
  if (term === 'all' || term === '*') return ALL;
  return term === 'none' || term === '0' ? 0 : named(term).bit;
}

$.collision = {
  define(name, bit = $.collision.freeBit(), { all = true } = {}) {
    if (typeof name !== 'string' || !/^[^|!\s]+$/.test(name)) {
      throw failure('E_BAD_ARGUMENT', `${internal.inspect(name)} cannot name a layer`);
    }
    if (!Number.isInteger(bit) || bit < 1 || bit > LAST_BIT) {
      throw failure('E_BAD_NUMBER', `a layer's bit must be from 1 to 0x8000, not ${internal.inspect(bit)}`);
    }
    layers.set(name, { name, bit, mask: all ? ALL : bit });
    return this;
  },
  remove: (name) => layers.delete(name),
  has: (name) => layers.has(name),
  bits: (name) => layers.get(name)?.bit ?? 0,
  names: () => [...layers.keys()].sort(),
  list: () => $.collision.names().map((name) => ({ ...named(name) })),
  freeBit() {
    const taken = definedBits();
    const bit = ~taken & (taken + 1);
    return bit <= LAST_BIT ? bit : 0;
  },
  clear() {
    layers.clear();
    return this;
  },
  mask(expression) {
    if (typeof expression === 'number') return expression >>> 0;
    const terms = String(expression).match(/!?\s*[^|!\s]+/g) ?? [];
    const union = (/** @type {string[]} */ some) => some.reduce((bits, term) => bits | bitsOf(term), 0);
    const included = terms.filter((term) => !term.startsWith('!')).map((term) => term.trim());
    const excluded = terms.filter((term) => term.startsWith('!')).map((term) => term.slice(1).trim());
    return ((included.length === 0 && excluded.length > 0 ? definedBits() : union(included)) & ~union(excluded)) >>> 0;
  },
  apply(target, name) {
    const { bit, mask } = named(name);
    $(target).layerBits(bit).mask(mask);
    return this;
  },
};

extend($.fn, {
  /** @returns {any} */
  layerName(/** @type {any} */ name = undefined) {
    if (name !== undefined) return this.layerBits(named(name).bit);
    const bits = this.layerBits();
    return [...layers.values()].find((layer) => layer.bit === bits)?.name ?? null;
  },
  /** @returns {any} */
  maskBy(/** @type {any} */ expression = undefined) {
    return expression === undefined ? this.mask() : this.mask($.collision.mask(expression));
  },
});

// The wrapper's list methods that are only sugar, extra tags, and nodes as JSON.

import { callable, extend, internal } from './internal.js';

/**
 * @param {Wrapper} wrapper
 * @param {string} names
 * @param {boolean} isAdded
 */
function switchTags(wrapper, names, isAdded) {
  const given = String(names).split(/\s+/).filter(Boolean);
  return wrapper.eachNode((_, { attrs }) => {
    const others = (attrs.tags ?? []).filter((/** @type {string} */ tag) => !given.includes(tag));
    attrs.tags = isAdded ? [...others, ...given] : others;
  });
}

extend($.fn, {
  [Symbol.iterator]() {
    return this.toArray()[Symbol.iterator]();
  },
  first() {
    return this.eq(0);
  },
  last() {
    return this.eq(-1);
  },
  map(transform) {
    callable(transform);
    /** @type {ReturnType<typeof transform>[]} */
    const results = [];
    this.each((index, one) => results.push(transform(index, one)));
    return results;
  },
  every(test) {
    return !this.some((index, one) => !test(index, one));
  },
  some(test) {
    callable(test);
    for (let index = 0, { length } = this; index < length; index++) {
      const one = this.eq(index);
      if (one.exists() && test(index, one)) return true;
    }
    return false;
  },
  reduce(combine, initial) {
    let total = initial;
    this.each((index, one) => {
      total = combine(total, one, index);
    });
    return total;
  },
  has(selector) {
    return this.filter(selector).length > 0 || this.find(selector).length > 0;
  },
  /** @param {string} [name] @returns {any} */
  tag(name = undefined) {
    return name === undefined ? (this.attr('tag') ?? '') : this.addTag(name);
  },
  addTag(name) {
    return switchTags(this, name, true);
  },
  removeTag(name) {
    return switchTags(this, name, false);
  },
  toJSON() {
    return this.toArray();
  },
});

/** A copy of a node's classes, whose changes reach the node. @extends {Set<string>} */
class Classes extends Set {
  #node;

  /** @param {Wrapper} node */
  constructor(node) {
    super();
    this.#node = node;
    for (const name of (node.attr('class') ?? '').split(' ')) if (name) super.add(name);
  }

  /** @param {string} name */
  add(name) {
    this.#node.addClass(name);
    return super.add(name);
  }

  /** @param {string} name */
  delete(name) {
    this.#node.removeClass(name);
    return super.delete(name);
  }

  clear() {
    for (const name of this) this.delete(name);
  }
}

extend(/** @type {RawNode} */ (internal.nodePrototype), {
  get classes() {
    return new Classes($(/** @type {RawNode} */ (this)));
  },
  toJSON() {
    if (this.removed) return { removed: true };
    const { uid, id, tag, x, y, w, h, angle, hp, max_hp, team, visible } = this;
    return { uid, id, tag, class: $(this).attr('class') || null, x, y, w, h, angle, hp, max_hp, team, visible };
  },
});

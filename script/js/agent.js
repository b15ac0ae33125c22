// `$.agent`, and the commands of the agent protocol that need no frame.

import { callable, extend, failure, finite, internal } from './internal.js';
import { oneOf, virtualInput } from './virtual-input.js';

/** @type {Map<string, () => unknown>} */
const exposed = new Map();

/** @param {unknown} value */
const rounded = (value) => (typeof value === 'number' ? Math.round(value * 100) / 100 : value);

/** @param {RawNode} node @returns {NodeBrief} */
function brief(node) {
  const wrapper = $(node);
  const { uid, id, tag, x, y, w, h, angle, hp, max_hp, team, visible } = node;
  const numbers = Object.entries({ x, y, w, h, angle, hp, max_hp, team }).map(([key, value]) => [key, rounded(value)]);
  return {
    uid,
    id,
    tag,
    class: wrapper.attr('class') || null,
    ...Object.fromEntries(numbers),
    alive: wrapper.alive(),
    visible,
    body: wrapper.body(),
    ui: tag.startsWith('ui.'),
    aria: node.attrs.aria ?? null,
  };
}

/** @param {Wrapper} nodes @param {number} limit 0 takes all. */
const briefs = (nodes, limit) => (finite(limit, 'the limit') > 0 ? nodes.slice(0, limit) : nodes).toArray().map(brief);

/** @type {Agent['node']} */
function node(selector) {
  const first = $(selecting(selector)).get(0);
  return first ? brief(first) : null;
}

/** `$` would make a node of `<rect>`, and a hook of a function. @template T @param {T} selector */
function selecting(selector) {
  const isMaking = typeof selector === 'string' ? selector.trim().startsWith('<') : typeof selector !== 'object';
  if (isMaking) throw failure('E_BAD_SELECTOR', `expected a selector, not ${internal.inspect(selector)}`);
  return selector;
}

const isUi = (/** @type {number} */ _, /** @type {Wrapper} */ one) => one.tag().startsWith('ui.');

/** @param {EntityFilter} filter */
function entities({ sel = '*', limit = 0, fields }) {
  const found = briefs($(selecting(sel)).not('.world-bound').not(isUi), limit);
  if (fields === undefined) return found;
  if (!Array.isArray(fields)) throw failure('E_BAD_ARGUMENT', 'fields must be an array of names');
  return found.map((entity) => Object.fromEntries(Object.entries(entity).filter(([key]) => fields.includes(key))));
}

function player() {
  const first = $('player, .player').first();
  if (first.length === 0) return null;
  const velocity = first.velocity();
  return { ...node(first), vx: rounded(velocity.x), vy: rounded(velocity.y), on_ground: first.onFloor() };
}

/**
 * What the game's function gives, as plain data. One that fails costs only its own value.
 * @param {() => unknown} read
 */
export function sample(read) {
  try {
    return JSON.parse(JSON.stringify(read()) ?? 'null');
  } catch (error) {
    return { error: internal.inspect(error) };
  }
}

/** @type {Agent['snapshot']} */
function snapshot(options) {
  const { window, camera, world, time } = $;
  const followed = camera.followed()?.get(0);
  return {
    frame: time.frame(),
    time: time.realNow(),
    dt: time.rawDelta(),
    fps: rounded(time.fps()),
    paused: time.isPaused(),
    scene: $.scene.current(),
    window: {
      ...window.state(),
      title: window.title(),
      resizable: window.resizable(),
      vsync: window.vsync(),
      cursor: window.cursor(),
    },
    camera: {
      x: rounded(camera.pos().x),
      y: rounded(camera.pos().y),
      zoom: camera.zoom(),
      followed: followed ? { id: followed.id, tag: followed.tag, uid: followed.uid } : null,
    },
    world: { count: world.count(), gravity: world.gravity(), bounds: world.bounds(), bodies: internal.load().bodies },
    entities: entities(options?.entities ?? {}),
    ui: briefs($('*').filter(isUi), 0),
    tests: $.test.results(),
    player: player(),
    ...Object.fromEntries([...exposed].map(([name, read]) => [name, sample(read)])),
  };
}

extend($.agent, {
  expose(name, read) {
    exposed.set(String(name), callable(read));
    return $.agent;
  },
  node,
  nodes: (selector = '*', limit = 0) => briefs($(selecting(selector)), limit),
  snapshot,
});

/** @param {string} sel @param {number} x @param {number} y @param {number} radius */
function timeQuery(sel, x, y, radius) {
  const start = $.time.perfNow();
  const candidates = $(sel);
  const results = candidates.within([x, y], radius).length;
  const ms = $.time.perfNow() - start;
  return { native: true, x, y, radius, candidates: candidates.length, results, ms, cap: null, truncated: false };
}

/** Each takes the request, and gives the fields of the reply. @type {Record<string, (request: any) => object>} */
const COMMANDS = {
  state: (request) => ({ state: snapshot(request), frame: $.time.frame(), time: $.time.realNow() }),
  query: ({ sel = '*', limit = 0 }) => ({ sel, nodes: briefs($(selecting(sel)), limit) }),
  inspect: ({ sel }) => ({ sel, node: node(sel) }),
  profile({ sel = '*', x, y, radius }) {
    const count = $(selecting(sel)).length;
    const query = (x ?? y ?? radius) === undefined ? null : timeQuery(sel, x, y, radius);
    return { profile: { allocations: null, sel, count, bodies: internal.load().bodies, query } };
  },
  key({ key, action = 'tap' }) {
    virtualInput.key(key, action);
    return { key, action };
  },
  keys({ hold }) {
    virtualInput.keys(hold);
    return { hold };
  },
  mouse({ button = 1, action = 'click' }) {
    virtualInput.mouse(button, action);
    return { button, action };
  },
  mouseMove({ x, y, dx = 0, dy = 0 }) {
    const from = internal.virtualMouse();
    const to = { x: x ?? from.x + finite(dx, 'dx'), y: y ?? from.y + finite(dy, 'dy') };
    virtualInput.mouseMove(to.x, to.y);
    return to;
  },
  wheel({ amount }) {
    virtualInput.wheel(amount);
    return { amount };
  },
  text({ text }) {
    virtualInput.text(text);
    return { text };
  },
  touch({ action = 'down', finger, x, y }) {
    virtualInput.touch(action, { finger, x, y });
    return {};
  },
  pad({ slot, button, down, axis, value, connected }) {
    virtualInput.pad({ slot, button, down, axis, value, connected });
    return {};
  },
  focus({ focused = true }) {
    virtualInput.focus(oneOf(focused, [true, false], 'focused'));
    return { focused };
  },
};

internal.agentCommand = (/** @type {Record<string, any>} */ request) => {
  if (!Object.hasOwn(COMMANDS, request.cmd)) throw failure('E_UNKNOWN_NAME', `there is no command '${request.cmd}'`);
  // Clients in some languages send null for what they leave out.
  return COMMANDS[request.cmd](Object.fromEntries(Object.entries(request).filter(([, value]) => value !== null)));
};

internal.agentScene = () => $.scene.current();

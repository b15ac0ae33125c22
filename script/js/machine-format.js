// A machine's description, checked and turned into the chart that native code runs. Its functions stay here.

import { CLOCKS } from './tracks.js';

/** @import { Source } from './anim-source.js' */

const MAX_STATES = 4096;
const MAX_TRANSITIONS = 16_384;
const MAX_DEPTH = 16;
const TRANSITION_KEYS = 'to target guard when action priority window restart fade';

/** The first step that is at or past a time. @param {number} ms */
const stepsOf = (ms) => Math.ceil((ms * 60) / 1000 - 1e-6);

/**
 * @typedef {{ name: string, parent: number | null, initial: number | null, depth: number, source: Source,
 *   enter?: Function, exit?: Function, update?: Function }} StateRecord
 * @typedef {{ from: number | null, to: number | null, event?: string, trigger: any, span: object | null, priority: number,
 *   guard?: Function, when?: Function, choose?: Function, action?: Function, restart?: boolean, fade: number | null
 * }} Rule
 */

export class Chart {
  /** @type {StateRecord[]} */
  states = [];
  /** @type {Map<string, number>} */
  ids = new Map();
  /** In the order that they are tried. @type {Rule[]} */
  rules = [];
  /** A signal's name follows `signal:`. @type {string[]} */
  events = [];

  /** @param {Source} source @param {boolean} isVisual */
  constructor(source, isVisual) {
    const common = 'name initial states transitions data clock scope onError fade';
    source.record(isVisual ? common : `${common} node historyLimit`);
    this.isVisual = isVisual;
    this.name = source.subject;
    this.clock = source.at('clock').choice(CLOCKS, 'simulation');
    this.historyLimit = Math.floor(source.at('historyLimit').number(isVisual ? 1 : 64, 0, 100_000));
    this.initial = this.#readStates(source, null);

    for (const one of source.at('transitions').items(MAX_TRANSITIONS)) this.#readListed(one);
    for (const [id, state] of this.states.entries()) this.#readRulesOf(id, state.source);
    // Events beat the rest. They bubble from the leaf, and in each state its own name beats `*`.
    const rank = (/** @type {Rule} */ rule) =>
      (rule.event === undefined ? 0 : 100) + 2 * (isVisual ? 0 : this.#depthOf(rule.from)) - Number(rule.event === '*');
    this.rules.sort((a, b) => b.priority - a.priority || rank(b) - rank(a));

    const fade = source.at('fade').ms(0);
    this.json = JSON.stringify({
      label: source.at('name').maybeText() ?? '',
      name: this.name,
      states: this.states.map((state) => nativeState(state, fade)),
      transitions: this.rules.map((rule) => this.#nativeRule(rule)),
      events: this.events,
      initial: this.initial,
      on_error: source.at('onError').isGiven ? this.#target(source.at('onError'), null) : null,
    });
  }

  /** @param {number | null} id */
  #depthOf(id) {
    return id === null ? 0 : this.states[id].depth;
  }

  /** From the root, and then among the siblings of `from`, of its parents, and its children. */
  resolve(/** @type {string} */ name, /** @type {number | null} */ from) {
    const under = (/** @type {number} */ id) => this.ids.get(`${this.states[id].name}.${name}`);
    let found = this.ids.get(name);
    for (let id = from === null ? null : this.states[from].parent; id !== null; id = this.states[id].parent) {
      found ??= under(id);
    }
    return found ?? (from === null ? undefined : under(from));
  }

  /** @param {Source} name @param {number | null} from */
  #target(name, from) {
    const id = this.resolve(name.text(), from);
    if (id === undefined) throw name.fault(`names '${name.value}', which is not a state`, 'E_UNKNOWN_NAME');
    return id;
  }

  /** Gives the initial one. @param {Source} owner @param {number | null} parent @returns {number} */
  #readStates(owner, parent) {
    const [list, depth] = [owner.at('states').record(), this.#depthOf(parent) + 1];
    const prefix = parent === null ? '' : `${this.states[parent].name}.`;
    const keys = Object.keys(list.value);
    if (keys.length === 0) throw list.fault('must have a state');
    for (const key of keys) {
      const source = list.at(key).isGiven ? list.at(key) : list.at(key).holding({});
      if (depth > MAX_DEPTH || this.states.length === MAX_STATES) {
        throw source.fault(`is past the limit of ${MAX_STATES} states, ${MAX_DEPTH} deep`, 'E_LIMIT');
      }
      source.record('enter exit update on initial states clip loop speed fade next after');
      const [enter, exit, update] = ['enter', 'exit', 'update'].map((hook) => source.at(hook).maybeFunction());
      /** @type {StateRecord} */
      const state = { name: prefix + key, parent, initial: null, depth, source, enter, exit, update };
      const id = this.states.push(state) - 1;
      this.ids.set(state.name, id);
      if (source.at('states').isGiven) state.initial = this.#readStates(source, id);
    }
    const initial = owner.at('initial');
    const name = initial.maybeText() ?? keys[0];
    const id = this.ids.get(prefix + name) ?? (name.startsWith(prefix) ? this.ids.get(name) : undefined);
    if (id === undefined) throw initial.fault(`names '${name}', which is not a state`, 'E_UNKNOWN_NAME');
    return id;
  }

  /** @param {Source} one */
  #readListed(one) {
    const {
      from = '*',
      on,
      signal,
      after,
      finished,
    } = one.record(`from on signal after finished ${TRANSITION_KEYS}`).value;
    const isSignal = on === 'signal' || (on === undefined && signal !== undefined);
    const event = isSignal ? `signal:${one.at('signal').text()}` : one.at('on').maybeText();
    if ([event, after, finished || undefined].filter((cause) => cause !== undefined).length > 1) {
      throw one.fault('must have only one of on, after and finished');
    }
    const trigger = after === undefined ? (finished ? 'Finished' : 'Poll') : { After: stepsOf(one.at('after').ms()) };
    if (trigger === 'Poll' && event === undefined && !one.value.when && !one.value.guard) {
      throw one.fault('needs one of on, when, after and finished');
    }
    for (const origin of Array.isArray(from) ? one.at('from').items(MAX_STATES) : [one.at('from').holding(from)]) {
      this.#addRule(one, origin.value === '*' ? null : this.#target(origin, null), event, trigger);
    }
  }

  /** @param {number} id @param {Source} state */
  #readRulesOf(id, state) {
    const [on, after, next] = [state.at('on'), state.at('after'), state.at('next')];
    for (const event of on.isGiven ? Object.keys(on.record().value) : []) {
      const given = on.at(event);
      for (const one of Array.isArray(given.value) ? given.items(MAX_TRANSITIONS) : [given]) {
        this.#addRule(typeof one.value === 'object' ? one.record(TRANSITION_KEYS) : one, id, event);
      }
    }
    if (next.isGiven) this.#addRule(next, id, undefined, 'Finished');
    if (after.isGiven) {
      this.#addRule(after.record(`ms ${TRANSITION_KEYS}`), id, undefined, { After: stepsOf(after.at('ms').ms()) });
    }
  }

  /**
   * @param {Source} given a state's name, a function that chooses one, or an object
   * @param {number | null} from
   * @param {string | undefined} event
   * @param {unknown} [trigger] if there is no event
   */
  #addRule(given, from, event, trigger) {
    if (this.rules.length === MAX_TRANSITIONS) throw given.fault(`is past ${MAX_TRANSITIONS} transitions`, 'E_LIMIT');
    if (event === '*' && this.isVisual) throw given.fault('must name a node event');
    const one = typeof given.value === 'object' ? given : given.holding({});
    const target = one === given ? one.at(one.value.target === undefined ? 'to' : 'target') : given;
    const choose = typeof target.value === 'function' ? target.value : undefined;
    const [guard, when, action] = ['guard', 'when', 'action'].map((hook) => one.at(hook).maybeFunction());
    if (event !== undefined && event !== '*' && !this.events.includes(event)) this.events.push(event);
    this.rules.push({
      from,
      to: choose ? null : this.#target(target, from),
      event,
      trigger: event === undefined ? trigger : event === '*' ? 'AnyEvent' : { Event: this.events.indexOf(event) },
      span: spanOf(one.at('window')),
      priority: one.at('priority').number(0),
      restart: one.at('restart').isGiven ? Boolean(one.value.restart) : undefined,
      fade: one.at('fade').isGiven ? one.at('fade').ms() : null,
      ...{ guard, when, choose, action },
    });
  }

  /** @param {Rule} rule */
  #nativeRule({ from, to, event, trigger, span, guard, when, choose, action, restart, fade }) {
    return {
      from,
      to,
      trigger,
      span,
      has_guard: Boolean(guard ?? when ?? choose),
      has_action: Boolean(action),
      // A rule for every state, or a test that stays true, would otherwise hold its target at its first frame.
      reenters: restart ?? (from !== null && (event !== undefined || (from === to && trigger !== 'Poll'))),
      keeps_clip: restart === false,
      fade_ms: fade,
    };
  }
}

/** @param {Source} window */
function spanOf(window) {
  if (!window.isGiven) return null;
  if (typeof window.value === 'string') return { Window: window.text() };
  if (!Array.isArray(window.value)) throw window.mismatch("a window's name or [from, to] in ms");
  const fromMs = window.at(0).ms();
  const toMs = window.value[1] === Infinity ? 1e9 : window.at(1).number(1e9, fromMs, 1e9);
  // A span between two steps gets the later one.
  return { Steps: [stepsOf(fromMs), Math.max(stepsOf(fromMs), Math.floor((toMs * 60) / 1000 + 1e-6))] };
}

/** @param {StateRecord} state @param {number} fadeMs */
function nativeState({ name, parent, initial, source, update }, fadeMs) {
  const [loop, speed] = [source.at('loop'), source.at('speed')];
  const clip = source.at('clip').isGiven && {
    name: source.at('clip').text(),
    looping: loop.isGiven ? loop.looping('once') : null,
    speed: speed.isGiven ? speed.number(1, 0, 10_000) : null,
    fade_ms: source.at('fade').ms(fadeMs),
  };
  return { name, parent, initial, clip: clip || null, has_update: Boolean(update) };
}

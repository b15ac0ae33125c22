// `$.state` and `.stateMachine()`: handles on native machines, and the game's functions that those call.

import { Source } from './anim-source.js';
import { callable, extend, failure, internal } from './internal.js';
import { Chart } from './machine-format.js';
import { GAME, OwningScope, ownIn } from './scope.js';

const Hook = { GUARD: 0, ACTION: 1, EXIT: 2, ENTER: 3, UPDATE: 4, CHANGED: 5 };
const HOOK_NAMES = ['guard', 'action', 'exit', 'enter', 'update'];
const STEP_S = 1 / 60;

/** By native id, oldest first. @type {Map<number, Machine>} */
const machines = new Map();

/** @implements {StateMachine} */
class Machine {
  /** @type {MachineError | null} */
  error = null;
  #id;
  #chart;
  /** Where its functions run. */
  #scopeId;
  /** @type {{ hook: number, state: string, listener: Function, scopeId: number }[]} */
  #listeners = [];
  /** @type {(() => unknown)[]} */
  #cleanUps = [];
  /** Kept for the getters of a machine that has ended. */
  #lastLeaf;

  /** @param {number} id @param {Chart} chart @param {MachineSpec} spec @param {Nodes | undefined} node @param {number} owner */
  constructor(id, chart, spec, node, owner) {
    this.#id = id;
    this.#chart = chart;
    this.#scopeId = internal.scope(spec);
    this.#lastLeaf = chart.initial;
    this.name = spec.name ?? null;
    this.data = spec.data ?? {};
    machines.set(id, this);
    this.#cleanUps.push(ownIn(owner, () => this.destroy()));
    if (chart.states.some((state) => state.enter ?? state.exit)) internal.watchMachine(id);
    if (node) internal.attachMachine(id, node);
    this.#subscribe(/** @type {Wrapper} */ (node));
  }

  /** @param {Wrapper} node */
  #subscribe(node) {
    const { events, isVisual } = this.#chart;
    if (!events.some((event) => isVisual || event.startsWith('signal:'))) return;
    const options = { scope: new OwningScope(internal.openScope(GAME)) };
    this.#cleanUps.push(() => options.scope.close());
    for (const [index, event] of events.entries()) {
      const hear = (/** @type {unknown} */ data) =>
        isVisual ? internal.latchEvent(this.#id, index) : this.send(event, data);
      if (event.startsWith('signal:')) $.signal.on(event.slice('signal:'.length), hear, options);
      else if (isVisual) node.on(event, hear, options);
    }
  }

  /** @param {Machine} machine */
  static isVisual(machine) {
    return machine.#chart.isVisual;
  }

  /** What native code calls. @param {number} hook @param {number} index @param {unknown} data @param {string | null} event */
  static hear(/** @type {number} */ id, hook, index, data, event) {
    const machine = machines.get(id);
    if (!machine) return null;
    if (hook === Hook.CHANGED) return machine.#tell(hook, machine.#nameOf(index), machine.current(), event);
    try {
      return machine.#run(hook, index, data, event) ?? null;
    } catch (error) {
      throw machine.#blame(error, hook, index, event);
    } finally {
      if (hook === Hook.ENTER || hook === Hook.EXIT) machine.#tell(hook, machine.#nameOf(index), event, data);
    }
  }

  /** @param {Function | undefined} hook @param {unknown[]} args */
  #call(hook, ...args) {
    return hook && internal.callIn(this.#scopeId, hook, undefined, ...args);
  }

  /** @param {number} hook @param {number} index @param {unknown} data @param {string | null} event */
  #run(hook, index, data, event) {
    const { states, rules, isVisual } = this.#chart;
    if (hook === Hook.UPDATE) return void this.#call(states[index].update, this, STEP_S);
    if (hook === Hook.ACTION) return void this.#call(rules[index].action, this, data, event);
    if (hook !== Hook.GUARD)
      return void this.#call(states[index][hook === Hook.ENTER ? 'enter' : 'exit'], this, data, event);

    const { from, to, when, guard, choose } = rules[index];
    const subject = isVisual ? internal.machineRawNode(this.#id) : this;
    if (when && !(subject && this.#call(when, subject))) return null;
    if (guard && !this.#call(guard, this, data)) return null;
    const name = this.#call(choose, this, data);
    return choose ? (name ? this.#idOf(name, from) : null) : to;
  }

  /** Names the machine in the error, and keeps it. @param {any} thrown @param {number} hook @param {number} index */
  #blame(thrown, hook, index, /** @type {string | null} */ event) {
    const error = /** @type {any} */ (thrown instanceof Error ? thrown : new Error(internal.inspect(thrown)));
    const state = hook === Hook.GUARD || hook === Hook.ACTION ? this.current() : this.#nameOf(index);
    this.error = { code: error.code ?? 'E_EXCEPTION', message: error.message, hook: HOOK_NAMES[hook], state, event };
    const place = `${this.#chart.name}, ${HOOK_NAMES[hook]} in '${state}'${event === null ? '' : ` on '${event}'`}`;
    Reflect.set(error, 'message', `${place}: ${error.message}`);
    this.node()?.emit('state:error', { machine: this.name, ...this.error });
    return error;
  }

  /** @param {number} hook @param {string} state @param {unknown[]} rest */
  #tell(hook, state, ...rest) {
    for (const entry of this.#listeners) {
      if (entry.hook !== hook || (entry.state !== '*' && entry.state !== state)) continue;
      internal.runIn(entry.scopeId, entry.listener, undefined, this, state, ...rest);
    }
    return null;
  }

  /** @param {number} hook @param {any} state @param {any} listener */
  #listen(hook, state, listener) {
    if (typeof state === 'function') [state, listener] = ['*', state];
    const name = state === '*' ? state : this.#nameOf(this.#idOf(state, null));
    const entry = { hook, state: name, listener: callable(listener), scopeId: internal.scope() };
    // A new list each time, so that a change does not disturb a round of calls.
    this.#listeners = [...this.#listeners, entry];
    const drop = () => (this.#listeners = this.#listeners.filter((other) => other !== entry));
    this.#cleanUps.push(ownIn(internal.lastingScope(), drop));
    internal.watchMachine(this.#id);
    return this;
  }

  /** @param {number} id */
  #nameOf(id) {
    return this.#chart.states[id].name;
  }

  /** @param {string} name @param {number | null} from */
  #idOf(name, from) {
    const id = this.#chart.resolve(name, from);
    if (id === undefined) throw failure('E_UNKNOWN_NAME', `${this.#chart.name} has no state '${name}'`);
    return id;
  }

  /** @returns {number} */
  get #leaf() {
    return internal.machineLeaf(this.#id) ?? this.#lastLeaf;
  }

  /** @type {StateMachine['send']} */
  send(event, data) {
    return internal.sendEvent(this.#id, event, data);
  }
  /** @type {StateMachine['can']} */
  can(event, data) {
    return internal.canSend(this.#id, event, data);
  }
  /** @type {StateMachine['set']} */
  set(name, data) {
    return internal.setState(this.#id, this.#nameOf(this.#idOf(name, this.#leaf)), data);
  }
  is(/** @type {string} */ name) {
    return this.path().includes(name);
  }
  has(/** @type {string} */ name) {
    return this.#chart.ids.has(name);
  }
  current() {
    return this.#nameOf(this.#leaf);
  }
  path() {
    const names = [];
    for (let /** @type {number | null} */ id = this.#leaf; id !== null; id = this.#chart.states[id].parent) {
      names.unshift(this.#nameOf(id));
    }
    return names;
  }
  states() {
    return [...this.#chart.ids.keys()];
  }
  events() {
    return [...new Set(this.debug().awaiting.flatMap(({ on }) => on ?? []))];
  }
  /** @returns {ReturnType<StateMachine['transitions']>} */
  transitions() {
    const name = (/** @type {number} */ id) => this.#nameOf(id);
    const log = internal.machineLog(this.#id) ?? [];
    return log.map((/** @type {any} */ { from, to, event }) => ({ from: name(from), to: name(to), event }));
  }
  history() {
    const names = [...this.transitions().map(({ from }) => from), this.current()];
    return names.slice(-Math.max(1, this.#chart.historyLimit));
  }
  previous() {
    return this.transitions().at(-1)?.from ?? null;
  }
  back() {
    const previous = this.previous();
    return previous !== null && this.set(previous);
  }
  time() {
    return internal.machineTime(this.#id) ?? 0;
  }
  totalTime() {
    return internal.machineAge(this.#id) ?? 0;
  }
  /** @param {string} state @param {Function} listener @returns {this} */
  onEnter(state, listener) {
    return this.#listen(Hook.ENTER, state, listener);
  }
  /** @param {string} state @param {Function} listener @returns {this} */
  onExit(state, listener) {
    return this.#listen(Hook.EXIT, state, listener);
  }
  /** @param {Function} listener @returns {this} */
  onTransition(listener) {
    return this.#listen(Hook.CHANGED, '*', listener);
  }
  attach(/** @type {Nodes} */ target) {
    if (!$(target).exists()) throw failure('E_MISSING_TARGET', `attach: no node matches ${internal.inspect(target)}`);
    if (!this.#chart.isVisual) internal.attachMachine(this.#id, target);
    return this;
  }
  detach() {
    if (!this.#chart.isVisual) internal.attachMachine(this.#id, null);
    return this;
  }
  /** @returns {Wrapper | null} */
  node() {
    return internal.machineNode(this.#id);
  }

  /** @returns {MachineView} */
  debug() {
    const [hasFailed, node] = [internal.hasMachineFailed(this.#id), this.node()];
    /** @type {[number, boolean, number][]} */
    const waits = (!hasFailed && internal.machineWaits(this.#id)) || [];
    const awaiting = waits.map(([index, allowed, stepsLeft]) => {
      const { event, to, trigger } = this.#chart.rules[index];
      const cause = event !== undefined ? 'event' : { Poll: 'when', Finished: 'finished' }[String(trigger)];
      const target = to === null ? null : this.#nameOf(to);
      return { cause: cause ?? 'after', on: event ?? null, to: target, allowed, inMs: (stepsLeft * 1000) / 60 };
    });
    return {
      name: this.name,
      status: hasFailed === undefined ? 'destroyed' : hasFailed ? 'failed' : 'running',
      state: this.current(),
      time: this.time(),
      totalTime: this.totalTime(),
      node: node?.get(0)?.uid ?? null,
      clip: node?.isPlayingClip() ? $.anim.player(node).clip() : null,
      awaiting,
      error: this.error,
    };
  }

  destroy() {
    this.#lastLeaf = this.#leaf;
    internal.removeMachine(this.#id);
    for (const cleanUp of this.#cleanUps.splice(0)) cleanUp();
    return machines.delete(this.#id);
  }
}

/** Makes a machine for each node, or one with none. @param {any} spec @param {(Wrapper | undefined)[]} nodes */
function create(spec, nodes, isVisual = false) {
  const file = typeof spec === 'string' ? Source.read('machine', spec) : undefined;
  spec = file?.value ?? spec;
  const subject = typeof spec?.name === 'string' ? `machine '${spec.name}'` : 'the state machine';
  const chart = new Chart(new Source(spec, subject, file?.file), isVisual);
  const owners = nodes.map((node) => (isVisual ? internal.owningScope(node, spec) : internal.lastingScope(spec)));
  const firstId = internal.addMachine(chart.json, isVisual, chart.clock, chart.historyLimit, nodes.length);
  const made = nodes.map((node, index) => {
    if (isVisual && node) machineOf(node, true)?.destroy();
    // Several machines from one description must not share their data.
    const own = nodes.length > 1 && spec.data ? { ...spec, data: { ...spec.data } } : spec;
    return new Machine(firstId + index, chart, own, node, owners[index]);
  });
  for (const machine of made) machine.set(chart.states[chart.initial].name);
  return made;
}

/** @param {Nodes} target */
const machineOf = (target, isVisual = false) => machines.get(internal.machineOf.call($(target), isVisual)) ?? null;

/** @param {Wrapper} nodes */
const liveOnes = (nodes) => nodes.map((_, one) => one).filter((one) => one.exists());

const behaviours = () => [...machines.values()].filter((machine) => !Machine.isVisual(machine));

/** @param {string} name */
const byName = (name) => behaviours().findLast((machine) => machine.name === name) ?? null;

/** @param {any} given a machine, a name, or a description */
function obtain(given) {
  const machine = given instanceof Machine ? given : typeof given === 'string' ? byName(given) : $.state.create(given);
  if (machine) return machine;
  throw failure('E_UNKNOWN_NAME', `there is no machine '${given}'`);
}

/** @param {string} path */
internal.checkers.machine = (path) => new Chart(Source.read('machine', path), false);

$.state = {
  create(/** @type {any} */ spec) {
    const node = spec?.node === undefined || spec.node === null ? undefined : $(spec.node).first();
    if (node?.exists() === false) throw failure('E_MISSING_TARGET', `no node matches ${internal.inspect(spec.node)}`);
    return create(spec, [node])[0];
  },
  byName,
  list: behaviours,
  destroy: (which) =>
    (which instanceof Machine
      ? which
      : (byName(/** @type {any} */ (which)) ?? machineOf(/** @type {any} */ (which)))
    )?.destroy() ?? false,
  clear: () => behaviours().filter((machine) => machine.destroy()).length,
  debug: () => [...machines.values()].map((machine) => machine.debug()),
  get: (target) => machineOf(target),
  attach: (target, machine) => ($(target).exists() ? obtain(machine).attach(target) : null),
  detach: (target) => Boolean(machineOf(target)?.detach()),
  send: (target, event, data) => machineOf(target)?.send(event, data) ?? false,
  can: (target, event, data) => machineOf(target)?.can(event, data) ?? false,
  set: (target, name) => machineOf(target)?.set(name) ?? false,
  is: (target, name) => machineOf(target)?.is(name) ?? false,
  current: (target) => machineOf(target)?.current() ?? null,
};

extend($.fn, {
  /** @param {any} [spec] @returns {any} */
  stateMachine(spec) {
    if (spec === undefined) return machineOf(this, true);
    if (spec === null) this.each((_, one) => void machineOf(one, true)?.destroy());
    else create(spec, liveOnes(this), true);
    return this;
  },
  /** @param {any} [given] @returns {any} */
  fsm(given) {
    if (given === undefined) return internal.fsmState.call(this);
    if (given === null) this.each((_, one) => void machineOf(one)?.detach());
    else if (typeof given === 'object' && !(given instanceof Machine)) create(given, liveOnes(this));
    else if (this.exists()) obtain(given).attach(this);
    return this;
  },
});

internal.onMachine = Machine.hear;
internal.forgetMachine = (/** @type {number} */ id) => machines.get(id)?.destroy();

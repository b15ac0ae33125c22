// # State machines
// Both kinds are one native machine, which steps on the tick. The guide is [State machines](../state-machines.md).

/** `$` */
interface Dollar {
  state: Machines;
}

/** `$.state`. The calls on a target give null or false if it has no machine */
interface Machines {
  /** The machine is already in its initial state. It steps with or without a node. */
  create(spec: MachineSpec | string): StateMachine;
  byName(name: string): StateMachine | null;
  list(): StateMachine[];
  destroy(machine: StateMachine | Nodes): boolean;
  /** Destroys them all, and gives how many there were. */
  clear(): number;
  /** Of every machine, those of `.stateMachine()` too. */
  debug(): MachineView[];
  get(target: Nodes): StateMachine | null;
  /** A node has one. The one that it had is detached. */
  attach(target: Nodes, machine: StateMachine | string | MachineSpec): StateMachine | null;
  detach(target: Nodes): boolean;
  send(target: Nodes, event: string, data?: any): boolean;
  can(target: Nodes, event: string, data?: any): boolean;
  set(target: Nodes, state: string): boolean;
  is(target: Nodes, state: string): boolean;
  current(target: Nodes): string | null;
}

/** On nodes */
interface Wrapper {
  /**
   * Gives each node a machine that picks its clip, and ends with it. Its events are the node's, and wait for the next
   * tick. It emits `stateExit` with `{state, next, node}`, then `stateEnter` with `{state, prev, node}`.
   */
  stateMachine(spec: MachineSpec | string | null): this;
  stateMachine(): StateMachine | null;
  toState(state: string): this;
  state(): string | null;
  states(): string[];
  /** In seconds. */
  stateTime(): number;
  /** The state of the node's `$.state` machine. Given one, its name or a description, attaches that; null detaches. */
  fsm(): string | null;
  fsm(machine: StateMachine | string | MachineSpec | null): this;
  fsmSend(event: string, data?: any): this;
}

interface MachineSpec extends Scoped {
  name?: string;
  /** The first state by default. */
  initial?: string;
  states: Record<string, StateSpec>;
  transitions?: ListedTransition[];
  data?: any;
  /** For `$.state.create`. It emits `state:change` with `{machine, from, to, event}` there. */
  node?: Nodes;
  /** 64 by default. */
  historyLimit?: number;
  clock?: Clock;
  /** The state that an error in one of its functions leads to. */
  onError?: string;
  /** The ms of the cross-fade between clips. */
  fade?: number;
}

interface StateSpec {
  enter?(machine: StateMachine, data: any, event: string | null): unknown;
  exit?(machine: StateMachine, data: any, event: string | null): unknown;
  update?(machine: StateMachine, dt: number): unknown;
  /** By event. `*` catches the rest, and events bubble from the leaf. Of a list, the first that passes is taken. */
  on?: Record<string, StateChoice | Transition | Transition[]>;
  /** Nested states, whose names are dotted. */
  states?: Record<string, StateSpec>;
  initial?: string;
  /** Plays from its start on entry. Leaving for a state with no clip stops it. */
  clip?: string;
  loop?: boolean | Looping;
  speed?: number;
  fade?: number;
  /** Follows when the clip is over. */
  next?: StateChoice;
  /** A timeout, from the entry of this state. */
  after?: Transition & { ms: number };
}

/** A state's name, from the root or among siblings, or a function that gives one or false. */
type StateChoice = string | ((machine: StateMachine, data: any) => string | false | null | undefined);

interface Transition {
  target?: StateChoice;
  /** The same as `target`. */
  to?: StateChoice;
  guard?(machine: StateMachine, data: any): unknown;
  /** A guard that is given the raw node, or in `$.state` the machine. Alone, it is tested on every tick. */
  when?(subject: any): unknown;
  /** Runs before the exits. */
  action?(machine: StateMachine, data: any, event: string | null): unknown;
  /** The highest goes first. Among equals, events beat the rest, and then the first written wins. */
  priority?: number;
  /** Allows it only from and to these ms in the state, or while the node's clip has this window open. */
  window?: [number, number?] | string;
  /** True re-enters a state that the machine is in. False never does, and lets a clip that both states have play on. */
  restart?: boolean;
  fade?: number;
}

/** It needs one of `on`, `when`, `after` and `finished`. */
interface ListedTransition extends Transition {
  /** `*`, the default, is any state. */
  from?: string | string[];
  /** An event, or `signal`. */
  on?: string;
  signal?: string;
  /** In ms. */
  after?: number;
  /** When the state's clip is over. */
  finished?: boolean;
}

interface StateMachine {
  readonly name: string | null;
  data: any;
  /** The last that one of its functions threw. */
  readonly error: MachineError | null;
  /** Whether it caused a transition. Within a transition it waits its turn, and gives true. */
  send(event: string, data?: any): boolean;
  can(event: string, data?: any): boolean;
  /** Needs no transition, and also restarts a machine that has failed. */
  set(state: string, data?: any): boolean;
  /** True for the parents of the current state too. */
  is(state: string): boolean;
  has(state: string): boolean;
  current(): string;
  path(): string[];
  states(): string[];
  /** Those that the current state and its parents name. */
  events(): string[];
  previous(): string | null;
  back(): boolean;
  /** Leaves, oldest first. */
  history(): string[];
  /** Those that were taken. */
  transitions(): { from: string; to: string; event: string | null }[];
  /** Seconds in the current state. */
  time(): number;
  totalTime(): number;
  /** `*` is every state. */
  onEnter(
    state: string,
    listener: (machine: StateMachine, state: string, event: string | null, data: any) => unknown,
  ): this;
  onExit(
    state: string,
    listener: (machine: StateMachine, state: string, event: string | null, data: any) => unknown,
  ): this;
  onTransition(listener: (machine: StateMachine, from: string, to: string, event: string | null) => unknown): this;
  /** Removing the node only detaches it. */
  attach(target: Nodes): this;
  detach(): this;
  node(): Wrapper | null;
  debug(): MachineView;
  destroy(): boolean;
}

/** Plain data. */
interface MachineView {
  name: string | null;
  status: 'running' | 'failed' | 'destroyed';
  state: string;
  time: number;
  totalTime: number;
  /** A uid. */
  node: number | null;
  clip: string | null;
  /** The ways out, in the order that they are tried. `cause` is `event`, `when`, `after` or `finished`. */
  awaiting: { cause: string; on: string | null; to: string | null; allowed: boolean; inMs: number }[];
  error: MachineError | null;
}

/** It is also the data of the node event `state:error`. */
interface MachineError {
  code: string;
  message: string;
  /** `guard`, `action`, `exit`, `enter` or `update`. */
  hook: string;
  state: string;
  event: string | null;
}

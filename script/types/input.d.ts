// # Input
// Each press and release is seen by exactly one tick and exactly one frame, however short it was. Losing focus releases
// everything. [Input](../input.md) is the guide.

/**
 * An action, `mouse.left`, `mouse.middle`, `mouse.right`, or a key by its place on the keyboard, in any letter case:
 * `a`, `1`, `f1`, `space`, `enter`, `escape`, `tab`, `left`, `shift`, `lshift`, `rctrl`, `alt`, and the SDL and W3C
 * names. On any pad, `gamepad.` and a button, a trigger, or half of a stick's axis such as `leftx-`. On one slot's,
 * `gamepad0.` to `gamepad3.`. An array means any of them. An unknown name gives a warning.
 */
type KeyNames = string | string[];

/** A name, or 1 for left, 2 for middle and 3 for right. */
type MouseButton = 'left' | 'middle' | 'right' | number;

/**
 * By name or index: `a b x y back guide start leftstick rightstick leftshoulder rightshoulder dpup dpdown dpleft
 * dpright`. The names go by place, so `a` is the lowest of the four on every make.
 */
type PadButton = string | number;

/** By name or index: `leftx lefty rightx righty lefttrigger righttrigger`. +y is down. */
type PadAxis = string | number;

type PadStyle = 'xbox' | 'playstation' | 'nintendo';

/** The mouse counts as the keyboard. */
type InputDevice = 'keyboard' | 'gamepad' | 'touch';

/** The calls that read keys and actions. */
type InputReader = Pick<Input, 'down' | 'pressed' | 'released' | 'repeated' | 'value' | 'axis' | 'vec' | 'navigate'>;

/** `$.input` */
interface Input {
  down(names: KeyNames): boolean;
  /** Since the last tick, or in a frame hook since the last frame. */
  pressed(names: KeyNames): boolean;
  released(names: KeyNames): boolean;
  /** Pressed, or held until it repeated. */
  repeated(names: KeyNames): boolean;
  /** From 0 to 1: the strongest of the keys, after the dead zone. */
  value(names: KeyNames): number;
  /** The difference of two values. Keys give −1, 0 or 1. */
  axis(negative: KeyNames, positive: KeyNames): number;
  /** The keys (`wasd` by default), the left stick, the d-pad and touch sticks. No longer than 1. */
  vec(scheme?: 'wasd' | 'arrows' | 'both'): Point;
  /** A step through a menu, from the same (`both` by default): −1, 0 or 1 on each axis, on a press or a repeat. */
  navigate(scheme?: 'wasd' | 'arrows' | 'both'): Point;
  /** Reads one slot's pad only. Player 0 also has the keyboard, the mouse and touch. */
  player(slot: number): InputReader;
  /** Sets the action's keys, and makes them its defaults. An action may have a key's name, and then hides it. */
  bind(action: string, keys: KeyNames, options?: { context?: string }): Input;
  /** Sets its keys, and keeps its defaults. */
  rebind(action: string, keys: KeyNames): Input;
  unbind(action: string): Input;
  /** Gives one action, or every action, its default keys. */
  resetBindings(action?: string): Input;
  bindings(): Record<string, string[]>;
  actions(): string[];
  /** The other actions of its context that have one of these keys, or else one of its own. */
  conflicts(action: string, keys?: KeyNames): string[];
  /** Waits for a press and gives it to the action, in place of its keys on that device. Null only reports the press. */
  capture(action: string | null, options?: CaptureOptions): Promise<CaptureResult> & { cancel(): void };
  /** Puts `bindings()` in `$.store`, under `input.bindings`. */
  saveBindings(): Input;
  /** Rebinds from there, and gives whether there was anything. */
  loadBindings(): boolean;
  /** Binds the actions of a file: `{version: 1, actions: {jump: ['space']}}`. What the player has rebound stays. */
  loadBindings(path: string): boolean;
  /** Opens a context, until its token is released or its scope closes. */
  context(name: string, options?: ContextOptions): InputContext;
  /** Opens a context that keeps the whole keyboard, even from `capture`. For a text field. */
  captureText(options?: Scoped): InputContext;
  /** The names of the open contexts, from the top. */
  contexts(): string[];
  /** Of sticks and triggers: 0.2 by default. */
  deadzone(): number;
  deadzone(share: number): Input;
  /** An axis is down from 0.5 by default, until it falls 0.1 below that. */
  threshold(): number;
  threshold(share: number, hysteresis?: number): Input;
  /** A held key repeats after 400 ms by default, and then every 100. */
  repeat(delayMs?: number, everyMs?: number): Input;
  /** On the screen. */
  mouse(): Point;
  /** Through the view that it is over. */
  mouseWorld(): Point;
  mouseDelta(): Point;
  /** In lines; +y is away from the player. */
  wheel(): Point;
  mouseDown(button?: MouseButton): boolean;
  mousePressed(button?: MouseButton): boolean;
  mouseReleased(button?: MouseButton): boolean;
  /** What was typed, in the player's layout. */
  text(): string;
  /** The slot is from 0, the default, to 3. */
  gamepad(slot?: number): Gamepad;
  /** Of slot 0. */
  padDown(button: PadButton): boolean;
  /** Of slot 0. */
  padAxis(axis: PadAxis): number;
  /** On the pad that was last used, or else the first. False if there is none, or it cannot rumble. */
  rumble(options?: RumbleOptions): boolean;
  /** Exchanges the pads of two slots. */
  swapPads(slot: number, other: number): Input;
  /** What the player last pressed. */
  device(): InputDevice;
  /** The text for a prompt, such as `Space`, `A` or `Cross`: the first key on that device, or else the first of all. */
  label(name: string, device?: InputDevice): string;
  /** In the order in which they came down. */
  touches(): Finger[];
  /** Holds an action or a key's name while a finger is in the area. A negative x or y counts from the far edge. */
  touchButton(name: string, area: Rect, options?: Scoped): TouchControl;
  /** Gives a stick to the finger that comes down in the area. */
  touchStick(area: Rect, options?: TouchStickOptions): TouchControl;
  /** Handlers run once a frame, before `$.update`, whatever the contexts. */
  on<K extends keyof InputEvents>(name: K, handler: (event: InputEvents[K]) => unknown, options?: Scoped): Input;
  off<K extends keyof InputEvents>(name: K, handler?: (event: InputEvents[K]) => unknown): Input;
  /** Holds or lets go a key or button as a player would: at once on the tick, and from a frame hook in the next frame. */
  hold(name: string, isDown?: boolean): Input;
  /** Moves the mouse in the same way. */
  moveMouse(x: number, y: number): Input;
  /** Moves a pad's axis in the same way. */
  tilt(axis: PadAxis, value: number, slot?: number): Input;
  /** Connects a virtual pad in the same way. The same `id` is the same pad. */
  plug(options?: { id?: string; style?: PadStyle; rumble?: boolean }): Input;
  unplug(slot: number): Input;
}

interface InputEvents {
  key: { key: string; code: string; pressed: boolean; shift: boolean; ctrl: boolean; alt: boolean };
  mouse: Point & { button: 'left' | 'middle' | 'right'; pressed: boolean };
  wheel: Point;
  gamepad: { index: number; button: string; pressed: boolean };
  gamepadOn: { index: number };
  gamepadOff: { index: number };
  touch: Finger & { phase: 'start' | 'move' | 'end' };
  /** The player took up another device. */
  device: { device: InputDevice; index: number | null };
}

interface ContextOptions extends Scoped {
  /** 1 by default, and `gameplay` has 0. Among equals the newest is on top. */
  priority?: number;
  /** True, the default, keeps everything from the contexts below. False keeps only the keys of its own actions. */
  modal?: boolean;
}

/** An open context. Its reading calls give what this context hears, for any name. */
interface InputContext extends InputReader {
  readonly name: string;
  readonly active: boolean;
  player(slot: number): InputReader;
  release(): void;
}

interface CaptureOptions extends Scoped {
  /** In real ms: 5000 by default, and it may be `Infinity`. */
  timeout?: number;
  /** `escape` and `gamepad.back` by default. */
  cancel?: KeyNames;
  /** Other devices are ignored. */
  device?: 'keyboard' | 'gamepad';
  /** If another action has the key: change nothing (the default), give that one the old keys, take it, or share it. */
  conflicts?: 'refuse' | 'swap' | 'take' | 'allow';
}

interface CaptureResult {
  status: 'bound' | 'pressed' | 'conflict' | 'cancelled' | 'timeout';
  key: string | null;
  /** The other actions that had the key. */
  conflicts: string[];
}

/** `$.input.gamepad(…)`: a slot, whether a pad is in it or not. */
interface Gamepad {
  readonly index: number;
  connected(): boolean;
  down(button: PadButton): boolean;
  /** The same as `down`. */
  button(button: PadButton): boolean;
  pressed(button: PadButton): boolean;
  released(button: PadButton): boolean;
  /** After the dead zone. */
  axis(axis: PadAxis): number;
  /** Replaces the running rumble. False if the pad cannot. */
  rumble(options?: RumbleOptions): boolean;
  canRumble(): boolean;
  style(): PadStyle | null;
}

interface RumbleOptions {
  /** From 0 to 1, and 0.5 by default. */
  weak?: number;
  /** The same. */
  strong?: number;
  /** In ms: 250 by default. */
  duration?: number;
}

/** On the screen. */
interface Finger extends Point {
  id: number;
  startX: number;
  startY: number;
}

interface TouchStickOptions extends Scoped {
  /** The px of a full tilt: 60 by default. */
  radius?: number;
  /** True, the default, centres it where the finger came down, and false on its area. */
  floats?: boolean;
  /** What it holds for left, right, up and down. With none it steers, as the left stick does. */
  actions?: string[];
}

/** The game draws it. */
interface TouchControl {
  /** On the screen. */
  area(): Rect;
  /** Null while no finger is on it. The tilt is no longer than 1. */
  state(): { center: Point; tilt: Point } | null;
  remove(): void;
}

/** `$` */
interface Dollar {
  input: Input;
}

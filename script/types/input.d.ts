// # Input
// Each press and release is seen by exactly one tick and exactly one frame, however short it was. Losing focus releases
// everything.

/**
 * An action, `mouse.left`, `mouse.middle`, `mouse.right`, or a key by its place on the keyboard, in any letter case:
 * `a`, `1`, `f1`, `space`, `enter`, `escape`, `tab`, `left`, `shift`, `lshift`, `rctrl`, `alt`, and the SDL and W3C
 * names. An array means any of them. An unknown name gives a warning.
 */
type KeyNames = string | string[];

/** A name, or 1 for left, 2 for middle and 3 for right. */
type MouseButton = 'left' | 'middle' | 'right' | number;

interface InputEvents {
  key: { key: string; code: string; pressed: boolean; shift: boolean; ctrl: boolean; alt: boolean };
  mouse: Point & { button: 'left' | 'middle' | 'right'; pressed: boolean };
  wheel: Point;
}

/** `$.input` */
interface Input {
  down(names: KeyNames): boolean;
  /** Since the last tick, or in a frame hook since the last frame. */
  pressed(names: KeyNames): boolean;
  released(names: KeyNames): boolean;
  /** −1, 0 or 1. */
  axis(negative: KeyNames, positive: KeyNames): number;
  /** No longer than 1. The default is `wasd`. */
  vec(scheme?: 'wasd' | 'arrows' | 'both'): Point;
  /** Replaces the action's keys. An action may have a key's name, and then hides it. */
  bind(action: string, keys: KeyNames): Input;
  /** The same as `bind`. */
  rebind: Input['bind'];
  unbind(action: string): Input;
  bindings(): Record<string, string[]>;
  actions(): string[];
  /** On the screen. */
  mouse(): Point;
  mouseWorld(): Point;
  mouseDelta(): Point;
  /** In lines; +y is away from the player. */
  wheel(): Point;
  mouseDown(button?: MouseButton): boolean;
  mousePressed(button?: MouseButton): boolean;
  mouseReleased(button?: MouseButton): boolean;
  /** What was typed, in the player's layout. */
  text(): string;
  /** Handlers run once a frame, before `$.update`. */
  on<K extends keyof InputEvents>(name: K, handler: (event: InputEvents[K]) => unknown): Input;
  off<K extends keyof InputEvents>(name: K, handler?: (event: InputEvents[K]) => unknown): Input;
  /** Holds or lets go a key as a player would: at once on the tick, and from a frame hook in the next frame. */
  hold(name: string, isDown?: boolean): Input;
  /** Moves the mouse in the same way. */
  moveMouse(x: number, y: number): Input;
}

/** `$` */
interface Dollar {
  input: Input;
}

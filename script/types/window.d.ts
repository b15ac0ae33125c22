// # Window
// Sizes are in the units that the game sees, which a dense display draws with several pixels. A request is carried out
// after the frame, and the system may refuse it. With no window, `resize` changes the size of the picture, `minimize`
// and `hide` lose the focus, and the rest is only remembered.

/** `$.window` */
interface GameWindow {
  size(): Size;
  /** The size in the display's pixels. */
  pixels(): Size;
  /** Without a height it keeps its shape. */
  resize(w: number, h?: number): this;
  title(): string;
  title(text: string): this;
  fullscreen(): boolean;
  fullscreen(isOn: boolean): this;
  toggleFullscreen(): GameWindow;
  resizable(): boolean;
  resizable(isOn: boolean): this;
  vsync(): boolean;
  vsync(isOn: boolean): this;
  cursor(): CursorName;
  cursor(name: CursorName): this;
  /** Hides the mouse and holds it still, so that only `$.input.mouseDelta` changes. Losing focus lets it go meanwhile. */
  mouseLock(): boolean;
  mouseLock(isOn: boolean): this;
  /** Of its top-left corner on the desktop. Wayland neither tells nor changes it. */
  position(): Point;
  move(x: number, y: number): this;
  center(): this;
  minimize(): this;
  maximize(): this;
  /** Undoes both. */
  restore(): this;
  show(): this;
  hide(): this;
  focus(): this;
  /** Neither hidden nor minimized. */
  visible(): boolean;
  focused(): boolean;
  state(): WindowState;
  /** Handlers run once a frame, before `$.update`. */
  on(name: WindowEvent, handler: (state: WindowState) => unknown, options?: Scoped): this;
  off(name: WindowEvent, handler?: (state: WindowState) => unknown): this;
}

type CursorName = 'normal' | 'hidden' | 'crosshair' | 'hand' | 'text' | 'wait';

type WindowEvent = 'resize' | 'focus' | 'blur' | 'show' | 'hide' | 'fullscreen';

interface WindowState extends Size {
  pixel_w: number;
  pixel_h: number;
  focused: boolean;
  visible: boolean;
  fullscreen: boolean;
}

// # UI
// Documents in RML and RCSS. [UI](../ui.md) is the guide. An id that a document lacks is the warning
// `E_MISSING_TARGET`, and reads as null. `#document` stands for the body.

interface Dollar {
  ui: GameUi;
}

/** `$.ui` */
interface GameUi {
  /** The same object for the same file. It starts hidden, and lasts until it is unloaded or its `scope` closes. */
  doc(path: string, options?: Scoped): UiDocument;
  /** Variables and functions for `data-model="name"`. Assigning copies a value in, and getters are read each frame. */
  model<T extends object>(name: string, members: T & ThisType<T>, options?: Scoped): T;
  /** Writes the getter's value to an element as text, whenever it changes. Gives a function that ends this. */
  bind<T>(
    target: { doc: UiDocument | string; element: string },
    getter: () => T,
    options?: Scoped & { text?: (value: T) => string },
  ): () => void;
  /** The size of a `dp` in `px`, from 0.25 to 4. */
  scale(): number;
  scale(factor: number): this;
  /** Where documents lie on the screen. */
  viewport(): Rect;
  /** Null goes back to the whole screen. */
  viewport(options: UiViewport | null): this;
  /** Loads a TrueType or OpenType font. What the options leave out is read from the file. */
  font(path: string, options?: { family?: string; weight?: number; italic?: boolean; fallback?: boolean }): this;
  /** Turns `@media (theme: name)` on or off. */
  media(name: string, isOn?: boolean): this;
  /** Whether a press now would go to a document, and not to the game. */
  hasPointer(): boolean;
  stats(): { documents: number; listeners: number };
}

interface UiViewport {
  /** The logical size, in `px`. Documents are scaled so that it fits the screen. */
  w?: number;
  h?: number;
  /** `expand` gives documents the rest of the screen too, and is the default. `keep` centres the logical size. */
  aspect?: 'expand' | 'keep';
  /** Margins in `px`: one for all sides, or top, right, bottom and left. */
  safe?: number | number[];
}

interface UiDocument {
  readonly path: string;
  /** Shows it in front of the others. */
  show(options?: UiShowOptions): this;
  /** Undoes `hide(id)`, or an element's own `display: none`. */
  show(id: string): this;
  hide(id?: string): this;
  visible(): boolean;
  /** Ends it with its handlers. Later calls on it throw `E_EXPIRED`. */
  unload(): void;
  /** The element need not be there yet. The handler ends with the scene or scope that added it. */
  on(id: string, event: UiEvent, handler: UiHandler, options?: Scoped): this;
  /** Gives how many handlers ended. */
  off(id: string, event?: UiEvent, handler?: UiHandler): number;
  /** For the text of attributes such as `onclick="open options"`. */
  onCommand(handler: (text: string, event: UiEvent, details: UiDetails) => unknown, options?: Scoped): this;
  /** The text that an element shows. */
  text(id: string): string;
  /** Replaces the content. The text stays text, whatever markup it holds. */
  text(id: string, text: unknown): this;
  html(id: string, markup: string): this;
  /** The content, as markup. */
  content(id: string): string;
  cls(id: string, name: string, isOn?: boolean): this;
  /** Sets a property or a `--variable` of the element's own style. Null removes it. */
  style(id: string, property: string, value: string | number | null): this;
  attr(id: string, name: string): string | null;
  /** Null or false removes it. */
  attr(id: string, name: string, value: unknown): this;
  /** Whether a box or radio button is checked, the number of a slider, progress bar or tab set, or else text. */
  value(id: string): any;
  /** Sends no `change`. */
  setValue(id: string, value: unknown): this;
  /** Its border box on the screen, before any transform. Null if it is hidden. */
  rect(id: string): Rect | null;
  /** Does what a click on it does. */
  click(id: string): this;
  /** Null takes the focus away. */
  focus(id: string | null): this;
  /** The id of the focused element, or else its `data-key`. */
  focused(): string | null;
  /** Scrolls to `to`, if given. Gives how far it is scrolled, and can be. */
  scroll(id: string, to?: Partial<Point>): Point & { maxX: number; maxY: number };
  /** Scrolls it into view. */
  reveal(id: string): this;
  /** Draws shapes in an element, until the next call. */
  draw(id: string, shapes: UiShape[]): this;
  ids(): string[];
  title(): string;
}

interface UiShowOptions extends Scoped {
  /** The keyboard and gamepads work it, as they do any document with an `autofocus` element. */
  focus?: boolean;
  /** It takes all input, and hides when the scope that showed it closes. */
  modal?: boolean;
  /** Escape and a pad's B hide it. The default is `modal`. */
  cancel?: boolean;
}

/** `key` is the nearest `data-key` from the element that the event started at, and `target` is that element's id. */
type UiHandler = (id: string, event: UiEvent, key: string, target: string, details: UiDetails) => unknown;

interface UiDetails extends Point {
  /** A control's new value, a form's fields, a key's name, the text typed, the id of what is dragged, or what ended. */
  value: any;
  button: 'left' | 'right' | 'middle';
}

/** The first four do not bubble. */
type UiEvent =
  | 'focus'
  | 'blur'
  | 'show'
  | 'hide'
  | 'click'
  | 'dblclick'
  | 'mousedown'
  | 'mouseup'
  | 'mousemove'
  | 'mouseover'
  | 'mouseout'
  | 'mousescroll'
  | 'keydown'
  | 'keyup'
  | 'textinput'
  | 'change'
  | 'submit'
  | 'cancel'
  | 'tabchange'
  | 'scroll'
  | 'dragstart'
  | 'drag'
  | 'dragend'
  | 'dragover'
  | 'dragout'
  | 'dragdrop'
  | 'transitionend'
  | 'animationend';

/** In `dp`, from the corner of the content box: a box with `w` and `h`, a line with `x2` and `y2`, or else a circle. */
interface UiShape extends Partial<Rect> {
  /** The radius of a circle, or of a box's corners. */
  r?: number;
  x2?: number;
  y2?: number;
  /** Of a line. */
  width?: number;
  color?: string;
  /** A picture that fills the box. */
  src?: string;
}

// `$.ui.doc`: a document's object, its handlers, and what ties both to scopes.

import { callable, extend, failure, internal, warnOfUnknown } from './internal.js';
import { own, ownIn } from './scope.js';
import { poll } from './ui-models.js';

/** @typedef {{ id: string, event: string, handler: Function, scopeId: number, disown: () => void }} Listener */

const BODY = '#document';
/** Stands for the text of attributes such as `onclick`, among the events. */
const COMMAND = 'command';

/** @type {Map<string, Doc>} */
const byPath = new Map();
/** @type {Map<number, Doc>} */
const byHandle = new Map();
const nothing = () => {};

/** @implements {UiDocument} */
class Doc {
  /** 0 once it is unloaded. */
  #handle;
  /** @type {Set<Listener>} */
  #listeners = new Set();
  /** What ends when it is unloaded. @type {Set<() => void>} */
  #ends = new Set();
  #endShowing = nothing;

  /** @param {string} path @param {Scoped} [options] */
  constructor(path, options) {
    this.path = path;
    const scopeId = options?.scope ? internal.scope(options) : 0;
    this.#handle = internal.watched('document', path, internal.uiOpen, Doc.#reload);
    byPath.set(path, this);
    byHandle.set(this.#handle, this);
    this.#ends.add(ownIn(scopeId, () => this.unload()));
  }

  /** @param {string} path */
  static #reload(path) {
    const doc = byPath.get(path);
    if (doc) internal.uiReload(doc.#handle, path);
  }

  /** @param {string | UiShowOptions} [what] */
  show(what) {
    if (typeof what === 'string') return this.#chain(internal.uiDisplay(this.#handle, what, true));
    warnOfUnknown(what, 'modal focus cancel scope', 'show');
    internal.uiShow(this.#handle, what?.focus, what?.modal);
    this.#endShowing();
    const hide = () => this.hide();
    const disown = what?.modal || what?.scope ? own(hide, what) : nothing;
    const closer = (what?.cancel ?? what?.modal) ? this.#listen(BODY, 'cancel', hide, 0) : null;
    this.#endShowing = () => {
      this.#endShowing = nothing;
      disown();
      if (closer) this.#drop((held) => held === closer);
    };
    return this;
  }

  /** @param {string} [id] */
  hide(id) {
    if (id !== undefined) return this.#chain(internal.uiDisplay(this.#handle, id, false));
    this.#endShowing();
    return this.#chain(this.#handle && internal.uiHide(this.#handle));
  }

  visible() {
    return this.#handle !== 0 && internal.uiIsShown(this.#handle);
  }

  unload() {
    if (this.#handle === 0) return;
    this.#endShowing();
    this.#drop(() => true);
    for (const end of this.#ends) end();
    internal.uiClose(this.#handle);
    byPath.delete(this.path);
    byHandle.delete(this.#handle);
    this.#handle = 0;
  }

  /** @param {string} id @param {string} event @param {UiHandler} handler @param {Scoped} [options] */
  on(id, event, handler, options) {
    if (![...this.#listeners].some((held) => held.id === id && held.event === event && held.handler === handler)) {
      this.#listen(id, event, callable(handler), internal.scope(options));
    }
    return this;
  }

  /** @type {UiDocument['off']} */
  off(id, event, handler) {
    return this.#drop(
      (held) => held.id === id && (event ?? held.event) === held.event && (handler ?? held.handler) === held.handler,
    );
  }

  /** @param {Function} handler @param {Scoped} [options] */
  onCommand(handler, options) {
    this.#listen(BODY, COMMAND, callable(handler), internal.scope(options));
    return this;
  }

  /** @param {string} id @param {string} event @param {Function} handler @param {number} scopeId */
  #listen(id, event, handler, scopeId) {
    if (!internal.uiListen(this.#handle, id, event, true) && event !== COMMAND) {
      internal.warn('E_UNKNOWN_NAME', `a document has no event ${internal.inspect(event)}`);
      return null;
    }
    const listener = { id, event, handler, scopeId, disown: nothing };
    listener.disown = ownIn(scopeId, () => this.#drop((held) => held === listener));
    this.#listeners.add(listener);
    return listener;
  }

  /** @param {(listener: Listener) => boolean} isDropped */
  #drop(isDropped) {
    const dropped = [...this.#listeners].filter(isDropped);
    for (const listener of dropped) {
      listener.disown();
      this.#listeners.delete(listener);
      internal.uiListen(this.#handle, listener.id, listener.event, false);
    }
    // One that is left may be for the same element and event.
    if (dropped.length > 0)
      for (const { id, event } of this.#listeners) internal.uiListen(this.#handle, id, event, true);
    return dropped.length;
  }

  /** @param {number} handle @param {string} id @param {string} event @param {unknown[]} args */
  static emit(handle, id, event, args) {
    const doc = byHandle.get(handle);
    if (!doc) return;
    for (const listener of [...doc.#listeners].filter((held) => held.id === id && held.event === event)) {
      if (doc.#listeners.has(listener)) internal.runIn(listener.scopeId, () => listener.handler(...args), undefined);
    }
  }

  /** @param {Doc} doc @param {() => void} read @param {Scoped} [options] */
  static watch(doc, read, options) {
    const stop = poll(read, options);
    const end = () => {
      stop();
      disown();
      doc.#ends.delete(end);
    };
    const disown = own(end, options);
    doc.#ends.add(end);
    return end;
  }

  static countListeners() {
    return [...byHandle.values()].reduce((sum, doc) => sum + doc.#listeners.size, 0);
  }

  /** @param {unknown} _ what a native call gave */
  #chain(_) {
    return this;
  }

  /** @param {string} id @param {unknown} [text] @returns {any} */
  text(id, text) {
    if (text === undefined) return internal.uiPlainText(this.#handle, id);
    internal.uiText(this.#handle, id, text ?? '');
    return this;
  }

  /** @param {string} id @param {string} markup */
  html(id, markup) {
    return this.#chain(internal.uiHtml(this.#handle, id, markup ?? ''));
  }

  /** @param {string} id @param {string} name */
  cls(id, name, isOn = true) {
    return this.#chain(internal.uiClass(this.#handle, id, name, isOn));
  }

  /** @param {string} id @param {string} property @param {unknown} value */
  style(id, property, value) {
    return this.#chain(internal.uiStyle(this.#handle, id, property, value ?? ''));
  }

  /** @param {string} id @param {string} name @param {unknown} [value] @returns {any} */
  attr(id, name, value) {
    if (value === undefined) return internal.uiAttr(this.#handle, id, name);
    return this.#chain(internal.uiAttr(this.#handle, id, name, value === false ? null : value));
  }

  /** @param {string} id @param {unknown} value */
  setValue(id, value) {
    return this.#chain(internal.uiSetValue(this.#handle, id, value));
  }

  /** @param {string} id @param {UiShape[]} shapes */
  draw(id, shapes) {
    return this.#chain(internal.uiDraw(this.#handle, id, shapes));
  }

  /** @type {UiDocument['scroll']} */
  scroll(id, to) {
    return internal.uiScroll(this.#handle, id, to?.x, to?.y);
  }

  value = (/** @type {string} */ id) => internal.uiValue(this.#handle, id);
  content = (/** @type {string} */ id) => internal.uiContent(this.#handle, id);
  rect = (/** @type {string} */ id) => internal.uiRect(this.#handle, id);
  click = (/** @type {string} */ id) => this.#chain(internal.uiClick(this.#handle, id));
  reveal = (/** @type {string} */ id) => this.#chain(internal.uiReveal(this.#handle, id));
  focus = (/** @type {string | null} */ id) => this.#chain(internal.uiFocus(this.#handle, id));
  focused = () => internal.uiFocused(this.#handle);
  ids = () => internal.uiIds(this.#handle);
  title = () => internal.uiTitle(this.#handle);

  /** @returns {never} */
  tr() {
    throw failure('E_UNSUPPORTED', 'doc.tr is not in this version of Sente');
  }
}

extend($.ui, {
  doc(path, options) {
    warnOfUnknown(options, 'scope', 'ui.doc');
    const whole = internal.uiPath(path);
    return byPath.get(whole) ?? new Doc(whole, options);
  },
  bind(target, getter, options) {
    warnOfUnknown(options, 'text scope', 'ui.bind');
    const doc = typeof target?.doc === 'string' ? $.ui.doc(target.doc) : target?.doc;
    if (!(doc instanceof Doc)) throw failure('E_UNSUPPORTED', 'ui.bind takes { doc, element }, and no selector yet');
    const [read, format] = [callable(getter), typeof options?.text === 'function' ? options.text : String];
    /** @type {unknown} */
    let last = nothing;
    const write = () => {
      const value = read();
      if (!Object.is(value, last)) doc.text(target.element, format(value));
      last = value;
    };
    write();
    return Doc.watch(doc, write, options);
  },
  stats: () => ({ documents: internal.uiCount(), listeners: Doc.countListeners() }),
});

/** @type {(handle: number, id: string, event: string, key: string, target: string, details: UiDetails) => void} */
internal.announceUiEvent = (handle, id, event, key, target, details) =>
  Doc.emit(handle, id, event, [id, event, key, target, details]);

/** @type {(handle: number, text: string, event: string, details: UiDetails) => void} */
internal.announceUiCommand = (handle, text, event, details) => Doc.emit(handle, BODY, COMMAND, [text, event, details]);

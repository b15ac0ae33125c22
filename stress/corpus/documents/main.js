// Shows one RML file of the working directory. The scene is its path, then `|` and any fonts.

const [path, ...fonts] = ($.startScene ?? '').split('|');
$.gfx.color('#404040');
for (const font of fonts) $.ui.font(font);
const doc = $.ui.doc(path).show();
const name = path.replace(/.*\/|(-ref)?\.rml$/g, '');

// RmlUi's samples have their program do this.
if (doc.ids().includes('title') && name !== 'flex_06') doc.text('title', doc.title());

/** Takes out the ways in which three of RmlUi's tests differ from their references on purpose or by oversight. */
const adjust = {
  // The reference is at another place, to be seen beside the test.
  flex_06: () => doc.style('#document', 'left', '12dp'),
  // The reference has the containers without their items.
  flex_05: () =>
    doc.html('#document', doc.content('#document').replaceAll('<div>', '<div style="visibility: hidden">')),
  // The reference's `* { margin: 0 }` is too weak for the bottom margins that the shared sheet gives its paragraphs.
  flex_wrap_column_reverse() {
    for (const id of doc.ids()) doc.style(id, 'margin-bottom', '0');
  },
};
adjust[/** @type {keyof adjust} */ (name)]?.();

// Shows one RML file of the working directory. The scene is its path, then `|` and any fonts.

const [path, ...fonts] = ($.startScene ?? '').split('|');
$.gfx.color('#404040');
for (const font of fonts) $.ui.font(font);
const doc = $.ui.doc(path).show();
const name = path.replace(/.*\/|(-ref)?\.rml$/g, '');

// RmlUi's samples have their program do this.
if (doc.ids().includes('title') && name !== 'flex_06') doc.text('title', doc.title());

/** Takes out the ways in which four of RmlUi's tests differ from their references on purpose or by oversight. */
const adjust = {
  // The reference is at another place, to be seen beside the test.
  flex_06: () => doc.style('#document', 'left', '12dp'),
  // The reference has the containers without their items.
  flex_05: () =>
    doc.html('#document', doc.content('#document').replaceAll('<div>', '<div style="visibility: hidden">')),
  // The reference says that it cannot colour rows.
  table_01: () =>
    doc.html('#document', doc.content('#document').replace('<thead>', '<thead style="background: #0000">')),
  // The reference's `* { margin: 0 }` is too weak for the bottom margins that the shared sheet gives its paragraphs.
  flex_wrap_column_reverse() {
    for (const id of doc.ids()) doc.style(id, 'margin-bottom', '0');
  },
};
adjust[/** @type {keyof adjust} */ (name)]?.();

/** The buttons of a gamepad that work two of the invaders' menus, and the last thing that must come of them. */
const errand = {
  main_menu: ['dpdown dpdown dpdown a', 'goto options; close logo'],
  start_game: ['dpdown dpdown a dpdown a dpup a dpdown a', '{"difficulty":"hard","colour":"218,165,32"}'],
}[name];
if (errand) {
  const buttons = errand[0].split(' ');
  let [frame, outcome] = [0, ''];
  doc.show({ modal: true }).onCommand((text, event, { value }) => {
    outcome = event === 'submit' ? JSON.stringify(value) : text;
  });
  $.update(() => {
    const button = buttons[frame >> 1];
    if (button) $.input.hold(`gamepad0.${button}`, frame++ % 2 === 0);
  });
  $.exit(() => {
    if (outcome !== errand[1]) throw new Error(`the gamepad led to '${outcome}', not '${errand[1]}'`);
    console.log(`${path}: the gamepad led to ${outcome}`);
  });
}

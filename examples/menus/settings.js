// A settings screen: volumes, the size of the UI, the full screen, and keys. What it sets is kept in `$.store`.

const DEFAULTS = { music: 80, effects: 100, size: 1, isFullscreen: false };

/** @param {typeof DEFAULTS} settings */
function apply({ music, effects, size, isFullscreen }) {
  $.sound.musicVolume(music / 100);
  $.sound.sfxVolume(effects / 100);
  $.ui.scale(size);
  if ($.window.fullscreen() !== isFullscreen) $.window.fullscreen(isFullscreen);
}

const stored = () => ({ ...DEFAULTS, ...$.store.get('settings', {}) });

/** Call it once, after the game has bound its actions. */
export function restoreSettings() {
  $.store.load();
  $.input.loadBindings();
  apply(stored());
}

/** @param {string[]} actions those whose keys the player may change */
export function openSettings(actions) {
  const scope = $.scope();
  scope.run(() => {
    const rows = (waiting = '') =>
      actions.map((name) => ({ name, key: name === waiting ? 'Press a key…' : $.input.label(name) }));
    const screen = $.ui.model('settings', {
      values: stored(),
      keys: rows(),
      /** @param {string} action */
      async rebind(action) {
        this.keys = rows(action);
        await $.input.capture(action, { conflicts: 'swap', timeout: 5000 });
        this.keys = rows();
      },
    });
    const doc = $.ui.doc('ui/settings.rml').show({ modal: true });
    doc.on('#document', 'change', () => apply(screen.values));
    doc.on('back', 'click', () => doc.hide());
    doc.on('#document', 'hide', () => {
      $.store.set('settings', screen.values);
      $.input.saveBindings();
      $.store.save();
      scope.close();
    });
  });
}

import { game } from '../main.js';

const { test } = $;

async function press(...buttons) {
  for (const button of buttons) {
    test.pad({ button, down: true });
    await test.frames(2);
    test.pad({ button, down: false });
    await test.frames(2);
  }
}

test.case('a gamepad buys boots and goes back to the game', async () => {
  await press('start', 'dpdown', 'a', 'a');
  test.equal([game.coins, game.wares[0].isOwned, $.ui.doc('ui/hud.rml').text('purse')], [1, true, '1']);
  await press('b', 'dpup', 'a');
  test.equal([$.ui.doc('ui/pause.rml').visible(), game.charge], [false, 1]);
});

test.case('the settings take effect and are stored', async () => {
  await press('start', 'dpdown', 'dpdown', 'a', 'dpleft', 'dpdown', 'dpdown', 'a', 'dpdown', 'a');
  await press('dpdown', 'dpdown', 'a', 'y', 'b');
  test.near([$.sound.musicVolume(), $.ui.scale()], [0.75, 1.25], 1e-6);
  test.equal([$.store.get('settings').music, $.input.label('dash')], [75, 'Y']);
  test.equal($.ui.doc('ui/pause.rml').focused(), 'settings');
});

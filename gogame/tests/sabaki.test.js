// Drives `sente-go gtp` with the client library that Sabaki itself uses. `./dev test` sets SENTE_GO to the binary.

import assert from 'node:assert/strict';
import { env } from 'node:process';
import { test } from 'node:test';
import gtp from '@sabaki/gtp';

const VERTEX = /^[A-HJ-T]\d+$/;

function start(context, ...options) {
  const controller = new gtp.Controller(env.SENTE_GO ?? 'target/release/sente-go', ['gtp', ...options]);
  const tracker = new gtp.ControllerStateTracker(controller);
  controller.start();
  context.after(() => controller.stop());
  const ask = async (line, onLine) => {
    const response = await controller.sendCommand(gtp.Command.fromString(line), onLine);
    assert.ok(!response.error, `${line}: ${response.content}`);
    return response.content;
  };
  return { tracker, ask };
}

const history = (...lines) => lines.map((line) => gtp.Command.fromString(line));
const count = (diagram, stone) => diagram.split('\n').slice(0, -1).join(' ').split(` ${stone} `).length - 1;

test('it follows Sabaki back and forth through a handicap game', async (context) => {
  const { tracker, ask } = start(context, '--simulations', '20');
  const moves = history('set_free_handicap D4 Q16', 'play W Q4', 'play B D16');
  await tracker.sync({ boardsize: [19, 19], komi: 0.5, timeSettings: null, history: moves });
  assert.equal(count(await ask('showboard'), 'X'), 3);
  await tracker.sync({ history: moves.slice(0, 2) });
  assert.equal(count(await ask('showboard'), 'X'), 2);

  const vertex = (await ask('lz-genmove_analyze B 1')).split('\nplay ')[1];
  assert.match(vertex, VERTEX);
  assert.deepEqual(tracker.state.history.at(-1).args, ['B', vertex]);
  assert.equal(count(await ask('showboard'), 'X'), 3);
});

for (const [command, pattern] of [
  ['lz-analyze B 1', /^info move \w+ visits \d+ winrate \d+ prior \d+ lcb \d+ order 0 pv \w+/],
  ['kata-analyze B 1 ownership true', /winrate 0\.\d+ .*scoreLead -?\d.* ownership( -?[01]\.\d+){81}$/],
]) {
  test(`${command} streams until the next command`, async (context) => {
    const { ask } = start(context);
    await ask('boardsize 9');
    let analysis;
    const line = await new Promise((resolve, reject) => {
      analysis = ask(command, ({ line }) => line.startsWith('info ') && resolve(line)).catch(reject);
    });
    assert.match(line, pattern);
    assert.equal(await ask('protocol_version'), '2');
    await analysis;
  });
}

test('it plays a whole game against itself on the clock', async (context) => {
  const { tracker, ask } = start(context, '--time-ms', '1000000');
  const timeSettings = { mainTime: 0, byoyomiTime: 1, byoyomiStones: 50 };
  await tracker.sync({ boardsize: [7, 7], komi: 8.5, timeSettings, history: [] });
  const moves = [];
  while (moves.at(-1) !== 'resign' && moves.slice(-2).join() !== 'pass,pass') {
    assert.ok(moves.length < 200, moves.join(' '));
    moves.push(await ask(`genmove ${'BW'[moves.length % 2]}`));
  }
  assert.match(await ask('final_score'), /^[BW]\+\d+\.5$/);
});

// `$.debug`, and `$.agent` with no agent.

const { test, debug } = $;

test.case('stats count the game, and hold what is watched', async () => {
  $('<rect>');
  const wall = $('<wall>').at(20, 0);
  debug.watch('x', () => wall.x).watch('broken', () => null.x);
  await test.frames(3);
  wall.x = 30;
  test.near(debug.stats(), { fps: 60, frame: 3, tick: 3, nodes: 2, bodies: 1, sprites: 2, watches: { x: 30 } });
  test.check(debug.stats().watches.broken.error.includes('TypeError'));
  test.equal(debug.unwatch('broken').stats().watches, { x: 30 });
});

test.case('the profiler adds up spans by name', () => {
  const { start, end, report, reset } = debug.profiler;
  start('path');
  start('path');
  const times = [end('path'), end('path')];
  test.near(report(), { path: { calls: 2, total_ms: times[0] + times[1], max_ms: times[1] } }, 1e-9);
  test.expectError('E_UNKNOWN_NAME');
  test.equal(end('path'), 0);
  reset();
  test.equal(report(), {});
});

test.case('a game can describe itself as an agent would see it', () => {
  $('<rect>', { id: 'a', class: 'x y', x: 1 / 3 });
  $('<rect>');
  $.agent.expose('lives', () => 3);
  test.near($.agent.node('rect'), { id: 'a', class: 'x y', x: 0.33, body: null }, 0);
  test.equal([$.agent.nodes('rect').length, $.agent.nodes('rect', 1).length, $.agent.node('#b')], [2, 1, null]);
  test.near($.agent.snapshot(), { lives: 3, player: null, world: { count: 2 } });
  test.equal($.agent.active, false);
});

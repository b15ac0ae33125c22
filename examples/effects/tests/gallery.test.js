const { case: test, equal, check, ticks, picture } = $.test;

test('the gallery looks as it should', async () => {
  await ticks(190);
  await picture('gallery');
});

test('it stays the same size however long it runs', async () => {
  await ticks(300);
  const nNodes = $.world.count();
  await ticks(900);
  equal($.world.count(), nNodes);
  check($.fx.stats().total < 20 && $.particles.count() < 2000, 'little is alive');
});

const { case: test, check, equal, ticks } = $.test;

const cellOf = (node) => $.tilemap.pixelToTile('#islands', node);

test('the gardener cannot walk into the sea', async () => {
  const [map, gardener] = [$('#islands'), $('#gardener')];
  const start = gardener.pos();
  for (const key of ['right', 'down', 'left', 'up']) {
    $.test.key(key, 'down');
    await ticks(200);
    $.test.key(key, 'up');
    const { tx, ty } = cellOf(gardener);
    check(map.tileAt(tx, ty, 'land') > 0, key);
  }
  check(gardener.x !== start.x || gardener.y !== start.y, 'it moved');
});

test('sinking the ground under the gardener makes a shore, and moves the gardener onto it', async () => {
  const [map, gardener] = [$('#islands'), $('#gardener')];
  await ticks(60);
  const { tx, ty } = cellOf(gardener);
  const before = map.tilesData('land').flat();
  const { x, y } = $.camera.worldToScreen(gardener.pos());
  $.test.mouseMove(x, y);
  $.test.mouse('right', 'click');
  await ticks(3);
  equal([map.tileAt(tx, ty, 'land'), map.solidAt(tx, ty), map.fitsAt(gardener.x, gardener.y)], [0, true, true]);
  check(
    map
      .tilesData('land')
      .flat()
      .filter((id, index) => id !== before[index]).length > 1,
    'neighbours changed',
  );
});

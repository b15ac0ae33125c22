const { test } = $;

test.case(
  'the lake looks as it should: plain, on tape with a ripple, and as pixel art',
  async () => {
    await test.picture('lake', { share: 0.005 });
    test.key('Down');
    test.mouseMove(640, 300);
    test.mouse('left');
    await test.ticks(20);
    await test.picture('tape', { share: 0.005 });
    test.key('Up');
    test.key('P');
    await test.ticks(60);
    await test.picture('pixel-art', { share: 0.005 });
  },
  { size: [320, 180] },
);

test.case('every preset and effect can be chosen, among many ripples', async () => {
  for (let turn = 0; turn < 24; turn++) {
    test.keys(turn % 2 ? [] : ['Right', 'Down']);
    test.mouse('left');
    await test.ticks(2);
  }
  await test.ticks(40);
  test.equal([$.gfx.post().saturation, $('text').text().includes('pixelate')], [0.35, true]);
});

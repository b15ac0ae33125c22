const { test } = $;
const HALF_SIZE = { size: [640, 360] };

/** The sum of the colour channels at each point of the world. */
async function brightness(...points) {
  await test.frames(1);
  const pixels = await test.pixels(points.map(([x, y]) => [Math.round(320 + x / 2), Math.round(180 + y / 2)]));
  return pixels.map(([r, g, b]) => r + g + b);
}

/** Holds the room still, with one light of our own in place of all the others. */
async function onlyLight(attributes) {
  await test.ticks(2);
  $.time.pause();
  $('light, particles').hide();
  $.gfx.postOff();
  return $('<light>', { radius: 500, color: '#fff', shadows: true, ...attributes });
}

test.case(
  'the vault looks as it should, with normal maps and without',
  async () => {
    $('particles').hide();
    await test.ticks(30);
    $.time.pause();
    await test.picture('vault', { share: 0.005 });
    test.key('N');
    await test.frames(3);
    await test.picture('flat', { share: 0.005 });
  },
  { size: [384, 216] },
);

test.case(
  'each turtle is bright on the side of the light, however it is flipped',
  async () => {
    const light = await onlyLight({ elevation: 20, shadows: false });
    /** How many times brighter the shell's right side is than its left. */
    const ratio = async (x, y) => {
      const side = (dx) =>
        [-10, -6, -2, 2, 6, 10].flatMap((dy) => [
          [x + dx, y + dy],
          [x + dx * 1.2, y + dy],
        ]);
      const levels = await brightness(...side(28), ...side(-28));
      const sum = (list) => list.reduce((total, level) => total + level);
      return sum(levels.slice(0, 12)) / sum(levels.slice(12));
    };
    for (const { x, y } of $('.turtle').toArray()) {
      light.at(x + 120, y);
      const fromRight = await ratio(x, y);
      light.at(x - 120, y);
      const fromLeft = await ratio(x, y);
      test.check(fromRight > 2 && fromLeft < 0.5, `the turtle at ${x}, ${y}: ${fromRight} and ${fromLeft}`);
    }
  },
  HALF_SIZE,
);

test.case(
  'only the wisp shows the runes, and it shines through a pillar',
  async () => {
    const light = await onlyLight({ x: 330, y: 96, lightLayer: 1 });
    const points = [
      [225, 0],
      [500, 96],
    ];
    const [ring, behind] = await brightness(...points);
    light.lightLayer($('#wisp').lightLayer()).occluderMask($('#wisp').occluderMask());
    const [ringAfter, behindAfter] = await brightness(...points);
    test.check(ringAfter > ring + 100, `the ring of runes: ${ring}, then ${ringAfter}`);
    test.check(behindAfter > 2 * behind, `behind the pillar: ${behind}, then ${behindAfter}`);
  },
  HALF_SIZE,
);

test.case('the mouse carries the lantern, and Q steps through the profiles', async () => {
  test.mouseMove(700, 400);
  await test.frames(2);
  test.mouseMove(840, 300);
  test.key('Q');
  await test.frames(3);
  test.near($('#lantern').pos(), { x: 200, y: -60 });
  test.equal($.gfx.light.quality().profile, 'ultra');
});

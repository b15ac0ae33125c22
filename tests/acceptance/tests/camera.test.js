// Following, zones, leases, shakes and views.

const { test, camera } = $;
const SMALL = { size: [320, 180] };
const HALL = { x: 0, y: 0, w: 1000, h: 200 };
const SHAFT = { x: 1000, y: -800, w: 340, h: 1000 };

/** The corners of the screen and points between them, in the world. */
function shownPoints() {
  const { w, h } = $.window.size();
  const shares = [0, 0.25, 0.5, 0.75, 1];
  return shares.flatMap((x) => shares.map((y) => camera.screenToWorld(x * w, y * h)));
}

function staysIn(rooms) {
  const grown = rooms.map((room) => $.math.rectGrow(room, 0.05));
  return shownPoints().every(({ x, y }) => grown.some((room) => $.math.rectContains(room, x, y)));
}

/** Moves a node by so much on each of some ticks. */
async function walk(node, dx, dy, nTicks) {
  const hook = $.time.onTick(() => node.move(dx, dy));
  await test.ticks(nTicks);
  hook.cancel();
}

test.case(
  'the way from a hall into a shaft and back shows nothing outside them, and never jumps',
  async () => {
    const hero = $('<rect>').at(900, 150);
    const heard = [];
    camera.follow(hero, { smooth: 0.8, lookahead: 30 });
    camera.zone({ ...HALL, name: 'hall', lock: 'y', onExit: () => heard.push('left hall') });
    camera.zone({ ...SHAFT, name: 'shaft', zoom: 1.5, ms: 800, onEnter: () => heard.push('in shaft') });
    await test.ticks(1);
    test.equal([camera.currentZone().name, camera.moving(), camera.pos()], ['hall', false, { x: 840, y: 100 }]);
    let [before, longestStep, nEmptyFrames] = [camera.pos(), 0, 0];
    $.update(() => {
      nEmptyFrames += Number(!staysIn([HALL, SHAFT]));
    });
    $.time.onTick(() => {
      longestStep = Math.max(longestStep, $.math.vecDist(before, camera.pos()));
      before = camera.pos();
    });
    await walk(hero, 4, 0, 28);
    await walk(hero, 0, -6, 90);
    test.equal([camera.currentZone().name, camera.zoom(), staysIn([SHAFT])], ['shaft', 1.5, true]);
    await walk(hero, 0, 6, 90);
    // It turns round twice in the doorway, in the middle of a move.
    for (const dx of [-3, 3, -3]) await walk(hero, dx, 0, 10);
    await camera.settled();
    test.equal([nEmptyFrames, camera.zoom(), staysIn([HALL])], [0, 1, true]);
    test.check(longestStep < 25, `the longest step was ${longestStep}`);
    test.equal(heard, ['left hall', 'in shaft', 'left hall', 'in shaft']);
    return test.hash();
  },
  { ...SMALL, fps: [30, 60, 144], workers: [1, 3] },
);

test.case(
  'rooms that the view cannot slide between are cut between, and a nested zone wins',
  async () => {
    const [hero, attic] = [$('<rect>').at(990, 10), { x: 1000, y: -380, w: 400, h: 400 }];
    camera.follow(hero).zone(HALL);
    camera.zone(attic);
    const nook = camera.zone({ x: 1300, y: -100, w: 100, h: 120, bounds: attic, zoom: 2, ms: 100 });
    await test.ticks(1);
    await walk(hero, 12, 0, 1);
    test.check(staysIn([HALL]), 'the margin holds it');
    await walk(hero, 4, 0, 1);
    test.check(staysIn([attic]) && !camera.moving());
    await walk(hero, 10, 0, 35);
    await camera.settled();
    test.equal(camera.zoom(), 2);
    nook.remove();
    await camera.settled();
    test.equal(camera.zoom(), 1);
  },
  SMALL,
);

test.case(
  'bounds hold under zoom, rotation and resize, and a small room follows its policy',
  async () => {
    const room = { x: 0, y: 0, w: 900, h: 800 };
    camera.limits(room).at(-50, 9000);
    for (const change of [() => camera.zoom(0.5), () => camera.rotation(0.7), () => $.window.resize(340, 200)]) {
      change();
      await test.ticks(1);
      test.check(staysIn([room]));
    }
    const closet = { x: 0, y: 0, w: 170, h: 50 };
    camera.rotation(0).zoom(1).limits(closet);
    test.equal([camera.pos(), camera.zoom()], [{ x: 85, y: 25 }, 1]);
    camera.limits(closet, { small: 'zoom' });
    test.equal([camera.zoom(), staysIn([closet])], [4, true]);

    $('<rect>').size(2000).color('#ff0000');
    camera.limits(closet, { small: 'letterbox' });
    const reds = await test.pixels([84, 85, 254, 255].map((x) => [x, 100]).concat([74, 75].map((y) => [170, y])));
    test.equal(
      reds.map(([red]) => red),
      [0, 255, 255, 0, 0, 255],
    );
  },
  SMALL,
);

test.case('the lead ignores a brief turn, and comes round for a long one', async () => {
  const hero = $('<rect>');
  const lead = () => camera.x() - hero.x;
  camera.follow(hero, { smooth: 0, lookahead: 80 });
  await walk(hero, 2, 0, 200);
  test.near(lead(), 80, 0.1);
  for (let n = 0; n < 5; n++) {
    await walk(hero, -2, 0, 10);
    test.near(lead(), 80, 0.1);
    await walk(hero, 2, 0, 3);
  }
  await walk(hero, -2, 0, 200);
  test.near(lead(), -80, 0.1);
});

test.case('stopping a cutscene, and the death of an owner, give the earlier set-up back', async () => {
  const [hero, boss] = [$('<player>').at(100, 0).gravity(false), $('<enemy>').at(900, 300).gravity(false)];
  camera.follow(hero, { smooth: 0.5, offset: [0, -20], zoom: 2 });
  const settings = camera.at(100, -20).snapshot();
  const cutscene = $.scope();
  const shot = camera.lease({ at: [500, 500], zoom: 3, priority: 1, scope: cutscene });
  const duel = camera.lease({ follow: boss, rotation: 0.5, owner: boss });
  await camera.settled();
  test.equal([camera.pos(), camera.zoom(), camera.rotation()], [{ x: 500, y: 500 }, 3, 0.5]);
  shot.to({ at: [0, 2000], ms: 2000 });
  await test.ticks(30);
  cutscene.close();
  await camera.settled();
  test.equal([shot.active, camera.followed(), camera.pos(), camera.zoom()], [false, boss, { x: 900, y: 280 }, 2]);
  boss.damage(1000);
  await camera.settled();
  test.equal([duel.active, camera.followed(), camera.rotation(), camera.snapshot()], [false, hero, 0, settings]);
  test.equal(camera.pos(), { x: 100, y: -20 });
});

test.case('what the game sets under a lease shows when that ends', async () => {
  camera.at(10, 10);
  const lease = camera.lease({ at: [300, 0], ms: 0 });
  test.equal(camera.at(40, 50).pos(), { x: 300, y: 0 });
  lease.release();
  test.equal(camera.pos(), { x: 40, y: 50 });

  const hero = $('<rect>', { id: 'hero', x: 40, y: 50 });
  const saved = camera
    .follow('#hero', { deadzone: [8, 6] })
    .limits(-900, -900, 2000, 2000)
    .snapshot();
  camera.unfollow().limits(null).deadzone(0).zoom(4).panTo(900, 900, 5000);
  await test.ticks(20);
  await camera.restore(JSON.parse(JSON.stringify(saved)), 200).settled();
  test.equal([camera.snapshot(), camera.followed()], [saved, hero]);
});

test.case(
  'a pause, a hit-stop and a shake leave the base position alone',
  async () => {
    const hero = $('<rect>');
    camera.follow(hero, { smooth: 0, lookahead: 50, deadzone: [20, 20] });
    $.time.onTick(() => hero.move(3, 0));
    for (const stop of [() => $.time.freeze(1000), () => $.time.pause()]) {
      await test.ticks(20);
      const before = camera.pos();
      stop();
      camera.shake(30, 400);
      for (let n = 0; n < 8; n++) {
        await test.frames(1);
        if (n > 2) test.near(camera.pos(), before);
      }
      $.time.resume().unfreeze();
    }
  },
  { fps: [60, 144] },
);

test.case('a shake repeats by its seed, keeps to its clock and obeys the player', async () => {
  const offsets = async (options) => {
    camera.shake(10, 100, options);
    const seen = [];
    for (let n = 0; n < 8; n++) {
      seen.push(camera.shakeOffset().x);
      await test.frames(1);
    }
    return seen;
  };
  await test.frames(1);
  const first = await offsets({ seed: 5 });
  test.check(new Set(first).size > 5 && first.every((x) => Math.abs(x) <= 10) && first.at(-1) === 0);
  test.equal(await offsets({ seed: 5 }), first);
  test.check((await offsets({ seed: 6 }))[0] !== first[0]);
  camera.shakeStrength(0.5);
  test.near(
    await offsets({ seed: 5 }),
    first.map((x) => x / 2),
  );
  $.time.pause();
  test.equal(new Set(await offsets({ seed: 5, clock: 'simulation' })).size, 1);
  test.near(camera.shakeStrength(0).shakeOffset(), { x: 0, y: 0 }, 0);
});

test.case(
  'a moving sprite holds still under a following camera at 144 Hz',
  async () => {
    const [runner, places] = [$('<rect>'), []];
    camera.follow(runner, { smooth: 0 });
    $.time.onTick((_, dt) => runner.move(120 * dt, 0));
    await test.ticks(5);
    $.update(() => places.push(camera.x()));
    await test.frames(100);
    test.check(places.slice(1).every((x, index) => Math.abs(x - places[index] - 120 / 144) < 0.01));
  },
  { fps: 144 },
);

test.case('each view maps and picks by its own zoom and rotation, also after a resize', async () => {
  const gems = [$('<rect>').at(40, -30).size(6), $('<rect>').at(5030, 20).size(6)];
  const clicks = [];
  for (const gem of gems) gem.on('click', () => clicks.push(gems.indexOf(gem)));
  camera.zoom(2.5).rotation(-0.4).split(2).viewAt('p2', 5000, 0).viewZoom('p2', 0.75).view('p2').rotation(2);
  for (const [w, h] of [
    [1280, 720],
    [801, 333],
  ]) {
    $.window.resize(w, h);
    for (const [index, name] of camera.views().entries()) {
      const [view, gem] = [camera.view(name), gems[index]];
      const { x, y } = view.worldToScreen(gem);
      test.near(view.screenToWorld(x, y), gem.pos(), 0.01);
      test.mouseMove(x, y);
      test.mouse();
      await test.frames(3);
      test.near($.input.mouseWorld(), gem.pos(), 0.01);
      test.equal([camera.viewUnder(), $.pick(), $(':picked').length], [name, gem, 1]);
    }
  }
  test.equal([clicks, $(':onScreen').length, camera.isOnScreen(gems[1])], [[0, 1, 0, 1], 2, false]);
  test.equal(camera.region('p2'), { x: 401, y: 0, w: 400, h: 333 });
});

test.case('views are laid out, named and removed', () => {
  test.equal(camera.split(4).views(), ['main', 'p2', 'p3', 'p4']);
  test.equal(camera.region('p3'), { x: 0, y: 360, w: 640, h: 360 });
  camera.split(3).add('map', { x: 5, y: 6, zoom: 0.25, rect: { x: 1000, y: 20, w: 200, h: 100 } });
  test.equal([camera.region('p3').x, camera.viewAt('map'), camera.viewZoom('map')], [853, { x: 5, y: 6 }, 0.25]);
  test.equal([camera.viewUnder(1100, 50), camera.view('map').viewport().w], ['map', 800]);
  test.equal(camera.region('map', 0, 0, 0.5, 0.25).region('map'), { x: 0, y: 0, w: 640, h: 180 });
  test.equal([camera.split(1).remove('map').views(), camera.region()], [['main'], { x: 0, y: 0, w: 1280, h: 720 }]);
  test.throws('E_UNKNOWN_NAME', () => camera.viewAt('map', 0, 0));
  test.throws('E_BAD_NUMBER', () => camera.split(17));
  test.throws('E_BAD_NUMBER', () => camera.add('bad', { zoom: Number.NaN }));
  test.equal(camera.views(), ['main']);
});

test.case(
  'each view is drawn clipped, culled and lit, with its own particles',
  async () => {
    $.gfx.light.ambient({ level: 1, color: '#000000' });
    $('<rect>').size(1000).color('#ff0000');
    $('<rect>').at(5000, 0).size(1000).color('#ffffff');
    $('<light>', { x: 0, y: 0, radius: 60 });
    $('<light>', { x: 5000, y: 0, radius: 30, color: '#00ff00' });
    const still = { speed: 0, lifetime: 100000, size: 20, color: '#0000ff', layer: 1000 };
    $('<particles>', { x: 5000, y: 60, ...still }).burst(5);
    $('<rect>').at(80, -60).size(40).color('#ffff00').layer(1000);
    camera.split(2).viewAt('p2', 5000, 0);
    await test.ticks(2);
    const points = { left: [80, 90], right: [240, 90], dark: [290, 90], edge: [159, 30], past: [160, 30] };
    const [left, right, dark, edge, past, spark] = await test.pixels([...Object.values(points), [240, 150]]);
    test.check(left[0] > 200 && right[1] > 200 && right[0] < 100, `${left} and ${right}`);
    test.equal([dark, edge, past].map(String), ['0,0,0,255', '255,255,0,255', '0,0,0,255']);
    test.check(spark[2] > 200 && spark[0] < 50, `${spark}`);
    test.equal($.gfx.stats().nodes, 4);
  },
  SMALL,
);

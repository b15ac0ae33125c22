// Sprite frames, node clips, curves, and what tweens share with them.

const { case: test, check, equal, near, throws, ticks, frames, expectError } = $.test;

const SHEET = { src: 'clips/sheet.png', cols: 8 };
const RATES = { fps: [30, 60, 144], workers: [1, 3] };

/** @param {string} prop @param {number} from @param {number} to */
const ramp = (prop, from, to) => ({
  prop,
  keys: [
    { t: 0, v: from },
    { t: 1, v: to },
  ],
});

/** What `read` gives after each of the next ticks. @param {number} n @param {() => unknown} read */
async function watch(n, read) {
  const seen = [];
  while (seen.length < n) seen.push(await ticks(1).then(read));
  return seen;
}

/** @param {Wrapper} node @param {string} names */
function hear(node, names) {
  const heard = [];
  for (const name of names.split(' ')) node.on(name, () => heard.push(`${name}@${$.time.tick()}`));
  return heard;
}

test('animate loops through a range, pauses, and holds the last frame of one that does not loop', async () => {
  const node = $('<sprite>').frames(SHEET).animate({ from: 2, to: 4, speed: 30 });
  const heard = hear(node, 'animEnd');
  equal([node.frame(), ...(await watch(7, () => node.frame()))], [2, 2, 3, 3, 4, 4, 2, 2]);
  node.playing(false);
  equal([await watch(2, () => node.frame()), node.playing()], [[2, 2], false]);
  node.playing(true).animate({ from: 2, to: 4, speed: 30 });
  equal(await watch(1, () => node.frame()), [3], 'asking again for the same loop does not restart it');
  node.animate({ from: 7, to: 5, speed: 60, loop: false });
  equal([await watch(5, () => node.frame()), heard, node.playing()], [[6, 5, 5, 5, 5], ['animEnd@13'], false]);
  node.animate();
  await ticks(47);
  equal(node.stopAnim().frame(), 7, 'by default the whole sheet plays at 10 frames a second');
  equal(await watch(2, () => node.frame()), [7, 7]);
});

test('a frame clip shows frames or parts of images, and tells of each', async () => {
  const log = [];
  $.clip.define('blink', {
    frames: [{ src: SHEET.src, x: 8, w: 16, h: 4 }, 3, SHEET.src],
    fps: 30,
    loop: false,
    pivot: [0.5, 1],
    onFrame: (_, index) => log.push(index),
    onEnd: (raw) => log.push(raw.id),
  });
  const node = $('<sprite>', { id: 'eye' }).frames(SHEET);
  const heard = hear(node, 'anim:frame anim:end');
  node.animate('blink');
  equal([node.w, ...(await watch(6, () => node.w))], [16, 16, 8, 8, 64, 64, 64]);
  equal(heard, ['anim:frame@0', 'anim:frame@2', 'anim:frame@4', 'anim:end@6']);
  equal(log, [0, 1, 2, 'eye']);
  equal(
    [$.clip.list(), $.clip.get('blink').duration, $.clip.remove('blink'), $.clip.get('blink')],
    [['blink'], 100, true, null],
  );
  throws('E_UNKNOWN_NAME', () => node.animate('blink'));
});

test('a pool template animates each node afresh', async () => {
  const pool = $.pool.create({ name: 'sparks', tag: 'sprite', frames: SHEET, animate: { speed: 60 } });
  const first = pool.spawn();
  await ticks(3);
  equal(first.frame(), 3);
  first.release();
  const second = pool.spawn();
  equal([second.frame(), ...(await watch(2, () => second.frame()))], [0, 1, 2]);
});

test(
  'a node clip writes its first pose at once, holds its last, and ends once',
  async () => {
    const phases = [];
    $.anim.define('rise', {
      duration: 100,
      tracks: [
        ramp('y', 60, 0),
        ramp('scale', 1, 4),
        ramp('glow', 0, 6),
        { fn: (_, phase) => phases.push(phase) },
        { anim: true },
      ],
      events: [
        { at: 0, name: 'lift' },
        { at: 0.5, name: 'half', data: 7 },
      ],
    });
    const node = $('<sprite>').frames(SHEET);
    const heard = hear(node, 'key lift half clipEnd');
    node.on('half', ({ data }) => heard.push([data.data, data.at, data.clipName, node.y]));
    node.playClip('rise', { onEnd: (raw) => heard.push(raw.y) });
    equal([node.y, heard], [60, ['key@0', 'lift@0']]);
    await ticks(2);
    node.playClip('rise');
    near(
      { time: node.clipTime(), progress: node.clipProgress(), glow: node.attr('glow') },
      { time: 100 / 3, progress: 1 / 3, glow: 2 },
    );
    await ticks(10);
    equal(heard.slice(2), ['key@3', 'half@3', [7, 0.5, 'rise', 30], 'clipEnd@6', 0]);
    equal(
      [node.y, node.attr('scaleY'), node.frame(), node.isPlayingClip(), phases.length, phases[6]],
      [0, 4, 7, false, 7, 1],
    );
    return $.test.hash();
  },
  RATES,
);

test('a node clip goes back and forth with its events forward only, pauses, and keeps its pose when stopped', async () => {
  $.anim.define('sway', {
    duration: 50,
    loop: 'pingpong',
    tracks: [ramp('x', 0, 30)],
    events: [{ at: 0.5, name: 'mid' }],
  });
  const node = $('<rect>');
  const heard = hear(node, 'mid clipEnd');
  node.playClip('sway');
  equal(await watch(8, () => Math.round(node.x)), [10, 20, 30, 20, 10, 0, 10, 20]);
  equal(heard, ['mid@2', 'mid@8']);
  node.pauseClip();
  equal([await watch(2, () => Math.round(node.x)), node.isPlayingClip()], [[20, 20], true]);
  node.resumeClip().clipSpeed(3);
  equal(await watch(1, () => Math.round(node.x)), [10]);
  node.stopClip();
  equal([await watch(1, () => Math.round(node.x)), node.isPlayingClip()], [[10], false]);
});

test('an easing comes from the right key, else the left, and may be a function or a curve', async () => {
  $.curve.define('hump', [0, 2, 1]);
  const eased = (/** @type {object} */ left, /** @type {object} */ right) => {
    $.anim.define('eased', {
      duration: 1000,
      tracks: [
        {
          prop: 'x',
          keys: [
            { t: 1, v: 100, ...right },
            { t: 0, v: 0, ...left },
          ],
        },
      ],
    });
    return $('<rect>').playClip('eased', { time: 500 }).x;
  };
  equal(
    [eased({}, {}), eased({ ease: 'in' }, {}), eased({ ease: 'in' }, { ease: 'quadOut' }), eased({}, { ease: 'step' })],
    [50, 25, 75, 0],
  );
  equal([eased({}, { ease: (t) => t * t * t }), eased({}, { ease: 'hump' })], [12.5, 200]);
});

test("a track moves a follower's local pose, and never a dynamic body", async () => {
  $.world.gravity(0, 0);
  $.anim.define('nudge', { duration: 100, tracks: [ramp('x', 0, 20), ramp('alpha', 1, 0.5)] });
  const hero = $('<player>', { x: 100 }).flip(true);
  const hand = $('<rect>', { parent: hero }).localAt(0, 0).playClip('nudge');
  expectError('E_BAD_ARGUMENT');
  hero.playClip('nudge');
  await ticks(6);
  equal([hero.x, hero.alpha(), hand.x], [100, 0.5, 80]);
});

test('clips and tweens obey processing and their clocks', async () => {
  $.anim.define('slide', { duration: 1000, tracks: [ramp('x', 0, 60)] });
  const make = (/** @type {Clock} */ clock) => [
    $('<rect>').playClip('slide', { clock }),
    $('<rect>').tween({ x: 60 }, 1000, { ease: 'linear', clock }),
  ];
  const [game, shown, held] = [make('simulation'), make('presentation'), make('simulation')];
  const xs = () => [...game, ...shown, ...held].map((node) => Math.round(node.x));
  $(held).processing({ animation: false });
  await frames(5);
  equal(xs(), [5, 5, 5, 5, 0, 0]);
  $.time.pause();
  await frames(5);
  equal(xs(), [5, 5, 10, 10, 0, 0]);
});

test("a closed scope ends the clips and tweens that it began on others' nodes", async () => {
  $.anim.define('slide', { duration: 1000, tracks: [ramp('x', 0, 60)] });
  const [played, tweened, scope] = [$('<rect>'), $('<rect>'), $.scope()];
  scope.run(() => [played.playClip('slide'), tweened.tween({ x: 60 }, 1000, 'linear')]);
  await ticks(5);
  scope.close();
  await ticks(5);
  equal([played.x, tweened.x].map(Math.round), [5, 5]);
});

test('a change of scene drops tweens, and nothing that waited for one goes on', async () => {
  const [keeper, log] = [$('<rect>', { class: 'scene-persistent' }), []];
  keeper.tween({ x: 600 }, 1000).then(() => log.push('kept'));
  $('<rect>')
    .fadeOut(1000)
    .then(() => log.push('faded'));
  const timeline = $.tween({ a: 0 });
  timeline.property('a', 1, 1);
  $.scene.add('next', () => {});
  $.scene.load('next', { transition: 'none' });
  await ticks(90);
  equal([log, timeline.isValid()], [[], false]);
  check(keeper.x < 10);
});

test('a tween can be waited for at any time after it starts', async () => {
  const nodes = $([$('<rect>'), $('<rect>')]);
  const [long, short] = [nodes.moveTo(9, 9, 100), nodes.fadeOut(20)];
  await ticks(3);
  await short;
  equal($.time.tick(), 3);
  await long;
  equal([$.time.tick(), nodes.last().x], [6, 9]);
});

test('curves pass through their points, and gradients mix colours', () => {
  const points = [[0, 0], { x: 1, y: 0 }, [0.25, 4]];
  near($.curve.make(points).range(5), [0, 4, 8 / 3, 4 / 3, 0]);
  equal($.curve.make([1, 2, 3], { mode: 'step' }).range(5), [1, 1, 2, 2, 3]);
  equal($.curve.make([0, 1, 0], { mode: 'spline' }).range(5), [0, 0.5625, 1, 0.5625, 0]);
  equal([$.curve.use('fadeOut').plus('easeIn')(0.5), $.curve.get('linear')(7), $.curve.get('wobble')], [0.75, 1, null]);
  const dusk = $.curve.gradient('#000 -> #ff0000 -> #0000ff');
  equal([dusk.at(0.25), dusk(1)], [[128, 0, 0, 255], $.color('#0000ff')]);
  throws('E_BAD_ARGUMENT', () => $.curve.make([]));
  throws('E_BAD_NUMBER', () => $.curve.make([0, Number.NaN]));
  throws('E_UNKNOWN_NAME', () => $.curve.use('wobble'));
});

test('a mistake in a clip is named by its place, and in a file by its line, and nothing of the file is loaded', () => {
  const error = throws('E_BAD_ASSET', () => $.anim.load('clips/mistake.json'));
  equal([error.file, error.line, error.column, $.anim.clips()], ['clips/mistake.json', 6, 61, []]);
  check(error.message.includes('clips.wrong.tracks[0].keys[0].v must be a number'), error.message);
  throws('E_MISSING_ASSET', () => $.anim.load('clips/none.json'));
  throws('E_BAD_ARGUMENT', () => $.anim.load('{"name": '));
  throws('E_BAD_NUMBER', () => $.anim.define('flat', { duration: 0 }));
  throws('E_UNKNOWN_NAME', () => $.anim.define('odd', { duration: 1, loop: 'twice' }));
  expectError('E_UNKNOWN_NAME');
  $.anim.load('[{"name": "a", "duration": 5, "lenght": 1}]').anim.load({ name: 'b', duration: 5 });
  equal($.anim.clips(), ['a', 'b']);
});

test('any damage to a clip gives a coded error or a clip that plays', async () => {
  const junk = [null, undefined, Number.NaN, -1, 0, 0.5, 1e300, '', 'x', '#nobody', true, [], [[]], {}, () => 1];
  const good = Object.values($.fs.readJSON('clips/fight.json').clips);
  $.anim.bind('audio', { apply() {} }).anim.bind('ui', { apply() {} });
  const hero = $('<sprite>', { id: 'anna', class: 'crowd' }).frames(SHEET);
  $('<rect>', { name: 'sword', parent: $('<rect>', { name: 'arm', parent: hero }) }).hitbox('edge', {});
  $('<particles>', { class: 'sparks' }).add($('<light>', { id: 'lamp' }));
  let nPlayed = 0;
  for (let round = 0; round < 600; round++) {
    const clip = JSON.parse(JSON.stringify($.random.pick(good)));
    clip.tracks = clip.tracks.filter((track) => track.type !== 'method');
    let owner = clip;
    let key = $.random.pick(['tracks', 'tracks', 'tracks', 'duration', 'loop', 'speed', 'events']);
    while (typeof owner[key] === 'object' && $.random.chance(0.9))
      [owner, key] = [owner[key], $.random.pick(Object.keys(owner[key]))];
    owner[key] = $.random.pick(junk);
    try {
      $.anim.clip('damaged', clip).anim.player(hero).play('damaged').seek($.random.range(0, 600));
      nPlayed++;
    } catch (error) {
      check(error.code?.startsWith('E_'), `${error}: ${JSON.stringify(clip)}`);
    }
    if (round % 20 === 0) await ticks(1);
  }
  check(nPlayed > 50 && nPlayed < 550, `${nPlayed}`);
});

test('defining and playing clips again and again keeps nothing', async () => {
  const round = async () => {
    for (let index = 0; index < 100; index++) {
      $.anim.define('again', { duration: 50, tracks: [ramp('glow', 0, 1)] });
      const node = $('<rect>').playClip('again', { onEnd() {} });
      $.anim.player(node).on('finished', () => {});
      $.anim.player(node).finished();
      $.anim.player(`named ${index}`).target(node).play('again').destroy();
      node.stateMachine({ states: { a: { clip: 'again' }, b: {} }, transitions: [{ to: 'b', on: 'hit' }] });
      $.time.after(index, () => node.remove());
    }
    await ticks(10);
    $.anim.define('again', { duration: 50 });
    await ticks(1);
    return [$.test.heap(), $.diag.counts()];
  };
  await round();
  const [[heap, counts], [heapLater, countsLater]] = [await round(), await round()];
  equal(countsLater, counts);
  check(heapLater - heap < 4000, `${heapLater - heap} bytes`);
});

const { case: test, check, equal, near, throws, ticks, until, expectError } = $.test;

const [ROBOT, PROPS] = ['atlases/robot.aseprite', 'atlases/props.atlas.json'];

/** The frame that a node shows on each of the next ticks, as runs of [frame, ticks]. */
async function runsOf(node, nTicks) {
  const runs = [];
  for (let n = 0; n < nTicks; n++, await ticks(1)) {
    if (runs.at(-1)?.[0] === node.frame()) runs.at(-1)[1]++;
    else runs.push([node.frame(), 1]);
  }
  return runs;
}

const strip = (durations, frameTags) => ({
  src: 'atlases/props.png',
  data: {
    frames: durations.map((duration, n) => ({ filename: `f${n}`, frame: { x: 8 * n, y: 0, w: 8, h: 8 }, duration })),
    meta: { frameTags },
  },
});

test('a sheet answers as Russiano2D documents it', () => {
  const sheet = $.atlas.load('robot', ROBOT);
  check(sheet === $.atlas.load('robot', 'other.json') && sheet === $.atlas.get('robot'));
  equal(
    [$.atlas.names(), sheet.tags(), sheet.tag('idle')],
    [['robot'], ['idle', 'walk', 'raise'], ['0', '1', '2', '1']],
  );
  equal([sheet.frame('none'), sheet.info('none'), sheet.tag('none'), sheet.slice('none')], [-1, null, [], null]);
  equal(
    [sheet.tagInterval('idle'), sheet.tagSprites('walk')[0], sheet.info('2').duration],
    [420, sheet.frame('3'), 260],
  );
  near(sheet.slice('hand', '11'), { x: 33, y: 8, w: 1, h: 1, pivotX: 33, pivotY: 8, pivotLx: 0, pivotLy: 0 });
  near($.atlas.load('props', PROPS).info('crate'), { x: 20, y: 0, w: 20, h: 20 });
  equal($.atlas.get('props').size(), [128, 64]);
  equal($.atlas.parse(strip([5, 6], [{ name: 't', from: 0, to: 1, direction: 'reverse' }]).data).tags, {
    t: ['f1', 'f0'],
  });
  equal([$.atlas.unload('robot'), $.atlas.unload('robot'), $.atlas.get('robot')], [true, false, null]);
});

test('an atlas that does not load is an error, and gives null', () => {
  $.test.throws('E_BAD_ASSET', () => $.atlas.parse('{'));
  expectError('E_MISSING_ASSET');
  equal($.atlas.load('none', 'none.json'), null);
  expectError('E_BAD_ASSET');
  equal(
    $.atlas.load('wide', { src: 'atlases/props.png', data: { frames: { a: { x: 0, y: 0, w: 999, h: 1 } } } }),
    null,
  );
  throws('E_UNKNOWN_NAME', () => $('<sprite>').sprite(ROBOT).animate('fly'));
});

test('each frame of a tag lasts its own time, forward, in reverse and in ping-pong', async () => {
  const tags = ['forward', 'reverse', 'pingpong'].map((name) => ({ name, from: 0, to: 2, direction: name }));
  const node = $('<sprite>').frames($.atlas.load('strip', strip([50, 100, 200], tags)));
  const played = async (tag, nTicks) => {
    await ticks(1);
    return (await runsOf(node.animate(tag), nTicks)).join(' ');
  };
  equal(await played('forward', 24), '0,3 1,6 2,12 0,3');
  equal(await played('reverse', 33), '2,12 1,6 0,3 2,12');
  equal(await played('pingpong', 30), '0,3 1,6 2,12 1,6 0,3');
});

test('a tag that repeats a number of times ends, under its own name', async () => {
  const ended = [];
  const node = $('<sprite>', { sprite: ROBOT, animate: 'raise' }).on('anim:end', (event) =>
    ended.push(event.data.name),
  );
  await ticks(60);
  equal([ended, node.frame(), node.sprite()], [['raise'], 12, `${ROBOT}#12`]);
});

test('size and pivot stand still through idle, walk and raise, though each frame is trimmed its own way', async () => {
  const [node, sheet] = [$('<sprite>').sprite(ROBOT).at(10, 20), $.atlas.load('robot', ROBOT)];
  check(new Set(sheet.frames().map((name) => `${sheet.info(name).offset} ${sheet.info(name).w}`)).size > 3);
  for (const tag of sheet.tags()) {
    node.animate(tag);
    for (let n = 0; n < 40; n++, await ticks(1))
      near(
        [node.size(), node.pivot()],
        [
          { w: 40, h: 40 },
          { x: 0.5, y: 39 / 40 },
        ],
      );
  }
  near(node.sprite('atlases/props.png').pivot(), { x: 0.5, y: 0.5 });
});

test('a node on a socket follows it in the same tick, through a flip and a turn', async () => {
  const robot = $('<sprite>').sprite(ROBOT).at(100, 50).animate('raise');
  const held = [
    { parent: robot, socket: 'hand' },
    { socket: 'hand', parent: robot },
  ].map((place) => $('<rect>', place));
  for (const one of held) near(one.pos(), { x: 110, y: 30 });
  await until(() => robot.frame() === 11);
  near(held[0].pos(), { x: 113, y: 19 });
  near(robot.scale(-2, 2).socket('hand'), { x: 74, y: -12 });
  near(robot.angle(1).socket('hand'), held[1].pos());
  near(robot.stopAnim().clone().frame(0).children().localAt(), { x: 10, y: -17 });
  equal([robot.socket('foot'), held[0].attr('socket')], [null, 'hand']);
});

test('ids, paths and parts work in frames, clips and machines', async () => {
  const sheet = $.atlas.load('robot', ROBOT);
  const node = $('<sprite>').frames([
    sheet.frame('4'),
    `${PROPS}#crate`,
    { src: 'atlases/props.png', x: 0, y: 32, w: 5, h: 6 },
  ]);
  equal(
    [0, 1, 2, 3].map((frame) => node.frame(frame).size().w),
    [40, 20, 5, 5],
  );
  $.clip.define('blink', { frames: [sheet.frame('2'), `${PROPS}#bench`], durations: [50, 500] });
  node.animate('blink');
  await ticks(4);
  equal(node.sprite(), `${PROPS}#bench`);

  const [robot, heard] = [$('<sprite>').sprite(ROBOT), []];
  $.anim.clip('signal', { ...sheet.clip('raise'), events: [{ at: 140, name: 'top' }] });
  robot.on('top', () => heard.push(robot.frame()));
  robot.stateMachine({ states: { up: { clip: 'signal', next: 'away' }, away: { clip: 'walk' } } });
  await until(() => robot.frame() === 5);
  equal(heard, [11]);
});

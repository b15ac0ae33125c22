const { case: test, check, equal, throws, ticks, until, expectError } = $.test;

const [IMAGE, ROBOT, DATA] = ['atlases/props.png', 'atlases/robot.aseprite', 'clips/fight.json'];
const IMAGE_BYTES = 128 * 64 * 4;

test('a resource is lazy, counted, and unloaded once no node shows it', async () => {
  const before = $.resource.define('props', IMAGE).imageBytes();
  equal($.resource.info('props'), { name: 'props', kind: 'texture', path: IMAGE, refs: 0, loaded: false, error: null });
  const node = $('<sprite>').sprite($.resource.load('props'));
  equal([$.resource.load('props'), $.resource.free('props'), $.resource.free('props')], [IMAGE, 1, 0]);
  await ticks(70);
  equal($.resource.imageBytes() - before, IMAGE_BYTES);
  node.remove();
  await ticks(70);
  equal($.resource.imageBytes(), before);
  equal([$('<sprite>').sprite(IMAGE).size().w, $.resource.imageBytes() - before], [128, IMAGE_BYTES]);
});

test('each kind has its value, and the old calls still load at once', () => {
  const { load, preload, get, error } = $.resource;
  equal(
    $('<sprite>')
      .sprite(load('a', { kind: 'sprite', src: IMAGE, x: 1, y: 2, w: 3, h: 4 }))
      .size(),
    { w: 3, h: 4 },
  );
  equal(load('b', { kind: 'sheet', src: IMAGE, cols: 4, rows: 2 }).length, 8);
  equal([load(ROBOT).tags().length, load('c', { build: () => 5 })], [3, 5]);
  equal(JSON.parse(load('d', { kind: 'text', path: DATA })), load(DATA));
  expectError('E_MISSING_ASSET');
  equal(preload([IMAGE, 'none.png']), { loaded: 1, failed: 1, total: 2 });
  check(get('none.png', 7) === 7 && get('undefined', 8) === 8 && error('none.png').includes('none.png'));
  throws('E_UNKNOWN_NAME', () => $.resource.define('e', { kind: 'movie', path: 'a.mp4' }));
});

test('a request is ready on the next tick of a headless run, with every byte counted', async () => {
  await ticks(1);
  const [start, request, heard] = [$.time.tick(), $.resource.request([IMAGE, ROBOT, { name: 'd', path: DATA }]), []];
  request.on('ready', () => heard.push($.time.tick() - start)).on('cancelled', () => heard.push('cancelled'));
  equal([request.state(), request.progress().estimated, request.value('d')], ['queued', true, null]);
  const values = await request;
  const { bytes_done: nDone, bytes_total: nTotal, ...rest } = request.progress();
  equal(rest, { stage: 'ready', estimated: false, files_done: 3, files_total: 3 });
  check(nDone === nTotal && nTotal > IMAGE_BYTES && values.d === request.value('d') && values.d.clips);
  equal([heard, request.cancel(), $.resource.info(ROBOT).refs], [[1], false, 1]);
});

test('a wrong path fails a request, and a cancelled one leaves nothing', async () => {
  const [before, heard] = [$.resource.imageBytes(), []];
  const failing = $.resource
    .request([IMAGE, ROBOT, 'atlases/Props.png'])
    .on('failed', (error) => heard.push(error.code));
  const cancelled = $.resource.request([IMAGE]).on('cancelled', () => heard.push('cancelled'));
  cancelled.on('ready', () => heard.push('ready')).cancel();
  await ticks(3);
  equal([heard, failing.state(), cancelled.state()], [['cancelled', 'E_MISSING_ASSET'], 'failed', 'cancelled']);
  check(failing.error().message.includes('letter case'));
  equal([$.resource.imageBytes(), $.resource.info(IMAGE).refs], [before, 0]);
});

test('a scene that was cancelled or failed never appears, and one that ends lets go of its files', async () => {
  const [entered, before] = [[], $.resource.imageBytes()];
  for (const name of ['slow', 'quick', 'broken']) $.scene.add(name, () => entered.push(name));
  $.scene.transition('none');
  const slow = $.scene.loadAsync('slow', { resources: [IMAGE] });
  await until(() => $.scene.request());
  equal([await $.scene.loadAsync('quick', { resources: [ROBOT] }), await slow], [true, false]);
  expectError('E_MISSING_ASSET');
  equal(await $.scene.loadAsync('broken', { resources: [ROBOT, 'none.tmx'] }), false);
  equal([entered, $.resource.info(ROBOT).refs, $.resource.info(IMAGE).refs], [['quick'], 1, 0]);
  await $.scene.loadAsync('slow');
  await ticks(2);
  equal($.resource.imageBytes(), before);
});

test('game time stands still while a paused game loads', async () => {
  await ticks(2);
  const before = $.time.now();
  $.time.pause();
  await $.resource.request([IMAGE]);
  equal($.time.now(), before);
});

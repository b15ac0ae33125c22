// `$.store` and `$.fs` within one run.

const { test, store, fs } = $;

test.case('the store holds values until it is saved, and load replaces them all', () => {
  store
    .set('coins', 3)
    .set('__proto__', 'odd')
    .setAll({ bag: ['rope'], none: null });
  test.equal([store.get('coins'), store.get('none', 1), store.get('toString', 1)], [3, null, 1]);
  test.equal([store.has('coins'), store.has('toString'), fs.exists('save.json')], [true, false, false]);
  test.equal([store.load(), store.get('coins'), store.save()], [false, 3, true]);
  test.equal(Object.keys(fs.readJSON('save.json')), ['version', 'saved_frame', 'data']);
  store.remove('coins').set('extra', 1);
  test.check(store.load());
  test.equal([store.keys(), store.get('__proto__')], [['coins', '__proto__', 'bag', 'none'], 'odd']);
  test.equal(store.clear().all(), {});
});

test.case('slots are files', () => {
  store.file('slots/1.json').set('level', 1).save();
  store.set('level', 2).save('slots/2.json');
  test.equal([store.file(), fs.list('slots')], ['slots/1.json', ['1.json', '2.json']]);
  test.equal([store.load(), store.get('level'), store.load('slots/2.json'), store.get('level')], [true, 1, true, 2]);
});

test.case('data that JSON cannot hold is reported, and a cycle keeps the old save', () => {
  test.expectError('E_BAD_ARGUMENT');
  test.check(store.set('seen', new Set([1])).save());
  test.check($.diag.list().some(({ severity, message }) => severity === 'warning' && message.includes("'seen'")));
  const before = fs.readText('save.json');
  const loop = {};
  loop.loop = loop;
  test.equal([store.set('seen', loop).save(), fs.readText('save.json')], [false, before]);
});

test.case('autosave writes only after a change, through a pause and a scene switch', async () => {
  const savedFrame = () => fs.readJSON('save.json')?.saved_frame;
  store.autoSave(100);
  await test.frames(20);
  test.equal(savedFrame(), undefined);
  store.set('bag', []);
  await test.frames(6);
  const first = savedFrame();
  await test.frames(20);
  test.check(first > 20 && savedFrame() === first);

  $.scene.add('cave', {});
  $.scene.load('cave');
  await test.until(() => $.scene.current() === 'cave');
  $.time.cancelAll();
  $.time.pause();
  store.get('bag').push('rope');
  await test.frames(6);
  test.equal(fs.readJSON('save.json').data, { bag: ['rope'] });
  store.stopAutoSave().set('bag', 0);
  await test.frames(20);
  test.equal(fs.readJSON('save.json').data, { bag: ['rope'] });
});

test.case('files are read from the data folder first, and the game folder never changes', () => {
  const shipped = fs.list();
  test.check(shipped.includes('main.js') && shipped.includes('tests'));
  test.equal([fs.readText('main.js'), fs.readText('none.txt'), fs.readJSON('none.json', 7)], ['', null, 7]);
  test.equal([fs.remove('main.js'), fs.write('main.js', 'mine'), fs.readText('main.js')], [false, true, 'mine']);
  test.equal([fs.remove('main.js'), fs.readText('main.js')], [true, '']);
  test.check(fs.write('a\\б в/c.json', { n: 1 }) && fs.writeJSON(`${fs.basePath()}a/s.json`, 'text'));
  test.equal([fs.readJSON('./a/б в/c.json'), fs.readText('a/s.json')], [{ n: 1 }, '"text"']);
  test.equal([fs.list(), fs.list('a'), fs.list('none')], [['a', ...shipped].sort(), ['s.json', 'б в'], []]);
  test.equal(['a', 'tests', 'a/s.json', 'a/none', '..'].map(fs.exists), [true, true, true, false, false]);
});

test.case('JSON that could not be read is set aside by the next write', () => {
  test.expectError('E_BAD_ASSET');
  fs.write('options.json', '{"volume": 0.5,}');
  test.check(fs.writeJSON('./options.json', fs.readJSON('options.json', { volume: 1 })));
  test.equal([fs.readJSON('options.json'), fs.readText('options.json.damaged')], [{ volume: 1 }, '{"volume": 0.5,}']);
});

test.case('a name that some system cannot hold is refused on all of them', () => {
  test.expectError('E_BAD_PATH');
  const shipped = fs.list();
  const devices = ['NUL', 'con.txt', 'saves/Com1.json', 'LPT¹', 'aux .json', 'CONOUT$'];
  const odd = ['', '.', 'a.', 'a ', 'a:stream', 'C:x', 'a?', 'a\0', 'a\n', 'x'.repeat(201), `${'a/'.repeat(16)}a`];
  test.equal(
    [...devices, ...odd].filter((name) => fs.write(name, 'x')),
    [],
  );
  test.equal(fs.list(), shipped);
  test.check(['console.txt', 'com10', '.hidden', 'a..b'].every((name) => fs.write(name, 'x')));
  test.throws('E_BAD_ARGUMENT', () => fs.write(undefined, 'x'));
  test.throws('E_BAD_ARGUMENT', () => fs.readText(5));
  test.throws('E_BAD_NUMBER', () => store.autoSave(0));
});

test.case('a file past the limit is refused', () => {
  test.expectError('E_LIMIT');
  test.equal([fs.write('big.txt', 'x'.repeat(2 ** 26 + 1)), fs.exists('big.txt')], [false, false]);
});

// Sound, judged by its samples. `low`, `mid` and `high` are a second each of 200, 1000 and 3000 Hz at 0.25, `sine` is
// 441 Hz at 0.5, and `click` is a millisecond long.

const { case: test, check, equal, near, throws, expectError, ticks, frames, hear } = $.test;

const [LOW, MID, HIGH, SINE, CLICK] = ['low', 'mid', 'high', 'sine', 'click'].map((name) => `sounds/${name}`);
const LOOP = { loop: true };
const RATES = { fps: [30, 60, 144], workers: [1, 3] };

/** After fades have settled, the amplitudes of the three tones as shares of their files'. */
async function tones() {
  const heard = (await hear(100)).slice(50);
  return [200, 1000, 3000].map((hz) => Math.round(heard.tone(hz) * 400) / 100);
}

test('a sound plays once, at its volume, pan and pitch, and its channel follows it', async () => {
  const channel = $.sound.play(MID, { volume: 0.5, pan: -1, pitch: 2 });
  equal(
    [$.sound.playing(channel), $.sound.duration(MID), $.sound.busy()],
    [true, 1, { active: 1, free: 127, total: 128 }],
  );
  const first = await hear(250);
  near([first.tone(2000, 'left'), first.peak('right'), $.sound.position(channel)], [0.125, 0, 0.5], 1e-3);
  near((await hear(500)).span(0.01).last, 12_000, 5);
  equal([$.sound.playing(channel), $.sound.position(channel), $.sound.seek(channel, 0)], [false, -1, false]);
  check($.sound.play(`./${MID}.flac`) > channel, 'a number is not used again');
  $.sound.stop(channel).stop(-1);
  equal($.sound.activeChannels(), 1);
});

test('seek, offset and a loop region', async () => {
  const channel = $.sound.play('sounds/ticks-left', { loop: true, loopStart: 0.02, loopEnd: 0.12, offset: 0.03 });
  const clicks = (heard) => [...heard.left.keys()].filter((at) => heard.left[at] > 0.4);
  equal(clicks(await hear(300)), [960, 5760, 10_560]);
  check($.sound.seek(channel, 0));
  equal(clicks(await hear(200)), [2400, 7200]);
  throws('E_BAD_ARGUMENT', () => $.sound.play(MID, { loop: true, loopStart: 2 }));
});

test('the master, effects and music each have a volume, in shares or decibels', async () => {
  $.sound.play(LOW, LOOP);
  $.sound.music(MID);
  $.audio.play(HIGH, { ...LOOP, bus: 'music' });
  equal(await tones(), [1, 1, 1]);
  $.sound.sfxVolume(0.5).musicVolume({ db: -20 });
  equal(await tones(), [0.5, 0.1, 0.1]);
  $.sound.volume(0.4).musicVolume(7);
  equal([await tones(), $.audio.masterVolume(), $.audio.musicVolume()], [[0.2, 0.4, 0.4], 0.4, 1]);
  $.sound.mute(true);
  equal([await tones(), $.sound.mute(), $.sound.volume()], [[0, 0, 0], true, 0.4]);
  $.sound.mute(false).stopAll();
  equal(await tones(), [0, 0.4, 0]);
});

test('a placed sound fades and pans with distance, follows its node, and a loop ends with it', async () => {
  const sides = async () => {
    const heard = (await hear(100)).slice(50);
    return [4 * heard.tone(1000, 'left'), 4 * heard.tone(1000, 'right')];
  };
  $.camera.at(1000, 0);
  equal([$.sound.playAt(MID, 0, 0), $.sound.playAt(MID, [1000, 90], { max: 80 })], [-1, -1]);
  near($.sound.channel($.sound.playAt(CLICK, { x: 825, y: 0 })).pan, -0.5);
  const bee = $('<rect>', { x: 1350, y: 0 });
  const hum = $.sound.playAt(MID, bee, LOOP);
  near(await sides(), [0, 0.5], 0.01);
  bee.at(1000, 175);
  near(await sides(), [0.75, 0.75], 0.01);
  $.audio.listener(bee);
  bee.at(-5000, 0);
  near([await sides(), $.audio.listener()], [[1, 1], { x: -5000, y: 0 }], 0.01);
  $.audio.listener(-4475, 0);
  near(await sides(), [0.25, 0], 0.01);
  $.audio.listener(null);
  bee.at(1000, 0).sound(LOW).playSound().remove();
  equal([await tones(), $.sound.playing(hum)], [[1, 0, 0], false]);
});

test('of 128 channels the least important is stolen, unless it is above the newcomer', async () => {
  const quiet = (priority, volume = 0.002) => $.sound.play(MID, { priority, volume, loop: true });
  const channels = Array.from({ length: 128 }, (_, index) => quiet(index === 50 || index === 60 ? 1 : 2));
  $.sound.music(LOW);
  equal(quiet(0), -1);
  check(quiet(1, 0.001) >= 0);
  equal([$.sound.playing(channels[50]), $.sound.playing(channels[60]), $.sound.activeChannels()], [false, true, 128]);
  $.sound.stealing('lower');
  equal(quiet(1), -1);
  $.sound.stealing('quietest');
  check(quiet(5) >= 0 && $.sound.playing(channels[60]), 'the quieter one gave way');
  equal([await tones(), $.audio.stats().voices], [[1, 0.26, 0], 129]);
  equal([$.audio.stats().stolen, $.audio.stats().refused], [2, 2]);

  $.sound.stopAll().channels(256);
  for (let i = 0; i < 10_000; i++) $.sound.play(HIGH, { limit: 2 });
  equal([await tones(), $.audio.stats().voices], [[1, 0, 2], 3]);
  throws('E_LIMIT', () => $.sound.channels(1025));
});

test('music is one track, and a crossfade keeps its power and does not click', async () => {
  $.sound.music(LOW);
  await ticks(10);
  $.sound.crossfade(SINE, 600, { volume: 0.5 });
  const heard = await hear(700);
  for (let ms = 0; ms < 650; ms += 50) near(heard.slice(ms, ms + 50).rms(), 0.25 * Math.SQRT1_2, 0.008);
  check(heard.jump() < 0.0175, 'no step is steeper than the two sines make');
  near([heard.slice(0, 50).tone(200), heard.slice(600).tone(200), heard.slice(600).tone(441)], [0.25, 0, 0.25], 0.005);

  $.sound.pauseMusic(true);
  await ticks(2);
  const place = $.sound.position($.sound.musicChannel());
  equal(
    [(await hear(300)).span(), $.sound.musicPlaying(), $.sound.position($.sound.musicChannel())],
    [null, true, place],
  );
  $.sound.pauseMusic(false).musicPitch(2);
  near((await hear(200)).slice(50).tone(882), 0.25, 0.005);
  $.sound.stopMusic(100);
  near((await hear(200)).span().last, 4800, 10);
  equal([$.sound.musicPlaying(), $.audio.stats().voices], [false, 0]);
});

test('stems start and repeat on the same sample, whenever their layers are turned up', async () => {
  const stems = $.sound.stems(['sounds/ticks-left', 'sounds/ticks-right'], { loopEnd: 0.3001 }).play();
  equal((await hear(500)).peak('right'), 0);
  stems.layer(1, 1);
  await hear(20_000);
  const heard = await hear(1000);
  check(heard.peak() > 0.3 && heard.left.every((sample, at) => sample === heard.right[at]));
  // A lap is 13,234 frames of the file.
  const due = ((2205 + 69 * 13_234) * 48_000) / 44_100 - 20.5 * 48_000;
  near(heard.span(0.25).first, due, 1);
  near(stems.position(), ((21.5 * 44_100) % 13_234) / 44_100, 1e-6);
  throws('E_BAD_ASSET', () => $.sound.stems([LOW, SINE]).play());
  throws('E_UNKNOWN_NAME', () => stems.layer(2, 1));
});

test('stems change on the beat or the bar, and a stinger starts with them', async () => {
  const stems = $.sound.stems({ calm: LOW, fight: MID }, { bpm: 480, beatsPerBar: 4, pan: -1 }).play();
  await hear(50);
  stems.crossfade('fight', 100, { on: 'bar' });
  $.sound.play(CLICK, { on: 'beat', pan: 1 });
  const heard = await hear(700);
  equal(heard.right.findIndex(Boolean), 6000 - 2400);
  near([heard.slice(350, 450).tone(1000), heard.slice(550).tone(200), heard.slice(550).tone(1000)], [0, 0, 0.25], 1e-3);
  near([heard.slice(475, 525).rms('left'), stems.layer('calm'), stems.beat()], [0.25 * Math.SQRT1_2, 0, 6], 0.003);
  stems.stop(0, { on: 'loop' });
  near((await hear(500)).span().last, 12_000 + 480, 10);
  check(!stems.playing());
  stems.seek(0.5).play();
  near([await tones(), stems.position()], [[0, 1, 0], 0.6], 1e-6);
  throws('E_BAD_ARGUMENT', () => $.sound.stems([LOW]).play().layer(0, 0, { on: 'beat' }));
});

test('in a pause or a hit-stop each sound follows its own policy, and a menu is heard', async () => {
  $.audio.bus('world', { holdOn: 'hitStop' });
  $.audio.bus('steps', { parent: 'world' });
  $.sound.play(LOW, LOOP);
  const held = $.sound.play(MID, { holdOn: 'pause' });
  $.audio.play(HIGH, { ...LOOP, bus: 'steps' });
  $.time.hitStop(150);
  equal(await tones(), [1, 1, 0]);
  await ticks(1);
  $.time.pause();
  equal(await tones(), [1, 0, 0]);
  const place = $.sound.position(held);
  $.sound.play(HIGH, { holdOn: 'pause', volume: 0.5 });
  equal(await tones(), [1, 0, 0.5]);
  await hear(2000);
  equal($.sound.position(held), place);
  $.time.resume();
  equal(await tones(), [1, 1, 1]);
});

test('sounds end with their scope or scene unless they are kept, and 100 restarts leave no voice', async () => {
  const scope = $.scope();
  const [owned, kept] = scope.run(() => [$.sound.play(LOW, LOOP), $.sound.play(HIGH, { keep: true })]);
  scope.close();
  equal([$.sound.playing(owned), $.sound.playing(kept)], [false, true]);
  throws('E_CLOSED_SCOPE', () => $.sound.play(LOW, { scope }));
  $.sound.stopAll().music(LOW);

  $.scene.add('level', {
    enter() {
      $.sound.stems([MID]).play();
      $.audio.play(HIGH, { ...LOOP, holdOn: 'pause' });
    },
  });
  $.scene.add('empty', {}).load('level', { transition: 'none' });
  for (let i = 0; i < 100; i++) {
    await frames(2);
    $.scene.restart({ transition: 'none' });
    if (i % 2) $.time.pause();
  }
  await frames(2);
  equal([await tones(), $.audio.stats().voices, $.audio.handles().length], [[1, 1, 1], 3, 1]);
  $.time.pause();
  await frames(3);
  $.scene.load('empty', { transition: 'none' });
  await frames(2);
  equal([await tones(), $.audio.stats().voices, $.audio.handles()], [[1, 0, 0], 1, []]);
});

test(
  'sound changes neither the hash nor the random numbers',
  async () => {
    const hero = $('<player>', { sound: 'steps' }).velocity(30, 0);
    const isLoud = $.time.fps() < 100;
    $.sound.defineBank('steps', { files: [LOW, MID], pitch: 0.2, volume: [0.2, 0.4] });
    if (isLoud) $.sound.music(SINE).stems([LOW, MID]).play();
    $.time.every(50, () => isLoud && hero.playSound());
    await ticks(60);
    check(isLoud === (await hear(50)).peak() > 0);
    await ticks(65 - $.time.tick());
    return [$.test.hash(), Math.random()];
  },
  { fps: [60, 144] },
);

test(
  'the samples and all that script reads are the same at any frame rate and number of workers',
  async () => {
    const log = [];
    const ship = $('<rect>', { x: -300 });
    $.audio.bus('hall', { effect: 'reverb' });
    $.sound.defineBank('shots', { files: [LOW, MID, HIGH], pitch: 0.3, volume: [0.1, 0.3], bus: 'hall' });
    const stems = $.sound.stems([SINE, SINE], { bpm: 200 }).play({ fade: 300 });
    $.time.onTick((tick) => {
      ship.move(9, 0);
      if (tick % 7 === 0) log.push($.sound.playBank('shots', { at: ship }), stems.beat(), $.sound.activeChannels());
      if (tick === 20) stems.crossfade(1, 100, { on: 'beat' });
    });
    const { left, right } = await hear(1200);
    return [log, left.reduce((sum, sample, at) => sum + at * (sample - 2 * right[at]), 0)];
  },
  RATES,
);

test('a bank never repeats at once, varies within its ranges, and keeps its interval', async () => {
  $.sound.defineBank('steps', { files: [LOW, MID, HIGH], pitch: 0.1, volume: [0.2, 0.6], avoids: 1 });
  const states = Array.from({ length: 200 }, () => $.sound.channel($.sfx.play('steps', { volume: 0.5 })));
  check(states.every(({ path }, index) => path !== states[index - 1]?.path));
  const range = (key) => [Math.min, Math.max].map((most) => most(...states.map((state) => state[key])));
  near(
    [range('pitch'), range('volume'), new Set(states.map(({ path }) => path)).size],
    [[0.9, 1.1], [0.1, 0.3], 3],
    0.01,
  );

  $.sfx.bank('bark', { files: [LOW], interval: 0.1 });
  const played = [];
  $.time.onTick((tick) => $.sound.playBank('bark') && played.push(tick));
  await ticks(14);
  equal(played, [1, 7, 13]);
  throws('E_UNKNOWN_NAME', () => $.sound.playBank('meow'));
  throws('E_BAD_ARGUMENT', () => $.sound.defineBank('none', []));
});

test('a hit plays the sound of its preset where it lands, through its own hit-stop', async () => {
  $.sfx.preset('light', { sound: MID });
  $.camera.at(0, 0);
  $('<enemy>', { x: -300, hp: 5, gravity: false });
  $('<rect>', { x: -300, team: 1 }).hitbox('fist', { damage: 1, fx: { preset: 'light', hitStop: 300 } });
  const heard = (await hear(200)).slice(50);
  check($.time.tick() < 3 && heard.tone(1000, 'left') > 0.2 && heard.tone(1000, 'right') < 0.95 * heard.tone(1000));
  equal($.sound.channel($.sfx.play('light')).path, `${MID}.flac`);
  throws('E_BAD_ARGUMENT', () => $.sfx.play('heavy'));
});

test("a clip's sound starts on its tick, and its envelope shapes no other sound", async () => {
  const envelope = [
    { t: 0, v: 1 },
    { t: 100, v: 0.2 },
  ];
  const tracks = [
    { type: 'audio', resource: MID, at: 100, gain: 0.5, envelope },
    { type: 'audio', resource: HIGH, at: 300, keep: true },
  ];
  $.audio.play(LOW, LOOP).pan(1);
  $.anim.clip('call', { duration: 600, tracks }).anim.play('call');
  const heard = await hear(300);
  near(
    [heard.left.findIndex(Boolean) / 800, heard.slice(220).tone(1000), heard.slice(220).tone(200)],
    [5, 0.025, 0.25],
    0.003,
  );
  $.time.pause();
  equal(await tones(), [1, 0, 0]);
  $.time.resume();
  equal(await tones(), [1, 0.1, 1]);
  await ticks(15);
  equal(await tones(), [1, 0, 1]);
});

test('a file that cannot play is logged, a wrong argument throws, and the game goes on', async () => {
  expectError('E_MISSING_ASSET');
  expectError('E_UNSUPPORTED');
  $.sound.music(LOW).music('sounds/nothing');
  equal([$.sound.play('sounds/MID'), $.sound.play('clips/sheet.png'), $.sound.duration('sounds/nothing')], [-1, -1, 0]);
  check($.diag.list().some(({ message }) => message.includes('sounds/mid.flac: letter case')));
  const handle = $.audio.play('sounds/nothing').volume(0.5).pan(1).effect('echo').stop();
  equal([handle.channel, handle.playing(), handle.volume(), await tones()], [-1, false, 0.5, [1, 0, 0]]);
  throws('E_BAD_ARGUMENT', () => $.sound.play(5));
  throws('E_BAD_NUMBER', () => $.sound.play(MID, { pitch: Number.NaN }));
  throws('E_UNKNOWN_NAME', () => $.sound.play(MID, { holdOn: 'lunch' }));
  throws('E_MISSING_TARGET', () => $.sound.playAt(MID, '#nobody'));
  $.sound.play(MID, { pitch: 1e300, offset: 1e300, fade: -1, volume: 1e300, pan: -1e300, loop: true, loopEnd: 1e300 });
  check((await hear(100)).peak() <= 1);
});

test('a sound is a resource, and can load in the background', async () => {
  $.resource.define('theme', `${SINE}.ogg`);
  const request = $.resource.request(['theme']);
  await $.test.until(() => request.state() === 'ready');
  const { bytes } = $.audio.stats();
  check(bytes > 4 * 44_100);
  $.sound.play($.resource.get('theme'));
  near([(await hear(100)).tone(441), $.audio.stats().bytes], [0.5, bytes], 0.01);
});

// Buses, effects and rooms, judged by their samples. The sounds are described in sound.test.js.

const { case: test, check, equal, near, throws, hear } = $.test;

const [LOW, MID, HIGH, CLICK] = ['low', 'mid', 'high', 'click'].map((name) => `sounds/${name}`);
const loop = (file, bus) => $.audio.play(file, { loop: true, bus });

async function tones() {
  const heard = (await hear(100)).slice(50);
  return [200, 1000, 3000].map((hz) => Math.round(heard.tone(hz) * 400) / 100);
}

test('volumes multiply up the parents, and mute and solo follow the tree', async () => {
  $.audio.bus('world', { volume: 0.5 });
  $.audio.bus('steps', { parent: 'world', volume: { db: -6.0206 } });
  loop(LOW, 'world');
  loop(MID, 'steps');
  equal(loop(HIGH).bus, 'sfx');
  const both = async () => {
    const heard = await tones();
    near(['world', 'steps', 'sfx'].map($.audio.gain), heard, 0.001);
    return heard;
  };
  equal(await both(), [0.5, 0.25, 1]);
  $.audio.mute('world', true);
  equal(await both(), [0, 0, 1]);
  $.audio.mute('world', false).solo('steps', true);
  equal(await both(), [0.5, 0.25, 0]);
  $.audio.solo('steps', false).solo('sfx', true);
  equal(await both(), [0, 0, 1]);
  $.audio.solo('sfx', false).bus('steps', { parent: 'master' });
  equal(await both(), [0.5, 0.5, 1]);

  $.audio.bus('steps', { parent: 'world' });
  throws('E_CYCLE', () => $.audio.bus('world', { parent: 'steps' }));
  throws('E_CYCLE', () => $.audio.bus('world', { sends: { steps: 1 } }));
  $.audio.fadeBus('sfx', 0, 200);
  near([(await hear(100)).slice(25, 75).tone(3000), $.audio.volume('sfx')], [0.1875, 0.5], 0.002);
  $.audio.stopBus('world', 100);
  await hear(100);
  equal([await tones(), $.audio.handles().length], [[0, 0, 0], 1]);
  check($.audio.remove('world'));
  equal(
    $.audio.buses().map(({ name, parent }) => `${name} ${parent}`),
    ['steps master', 'sfx master'],
  );
  throws('E_LIMIT', () => Array.from({ length: 65 }, (_, index) => $.audio.bus(`${index}`)));
});

test('a dry click stays dry beside wet ambience, and the master volume rules both', async () => {
  const click = async (bus) => $.audio.play(CLICK, { bus }) && hear(500);
  const alone = await click('ui');
  equal(alone.span(), { first: 0, last: 47 });

  $.audio.bus('ambience', { effect: 'reverb', effectParams: { send: 0.8, room: 0 } });
  const wet = await click('ambience');
  check(wet.slice(20, 100).rms() > 0.002, 'the ambience rings');
  await hear(1000);
  $.audio.play(CLICK, { bus: 'ambience' });
  const together = await click('ui');
  const isSum = (heard, gain) =>
    heard.left.every((sample, at) => Math.abs(sample - gain * (wet.left[at] + alone.left[at])) < 1e-5);
  check(isSum(together, 1), 'the click adds itself and nothing else');

  await hear(1000);
  $.sound.volume(0.25);
  $.audio.play(CLICK, { bus: 'ambience' });
  check(isSum(await click('ui'), 0.25), 'both are turned down alike');
  equal($.audio.stats().voices, 0);
});

test('buses can share a reverb through sends, which a mute shuts and a solo keeps', async () => {
  $.audio.bus('hall', { effect: 'reverb', effectParams: { send: 1, dry: 0, room: 0 } });
  const tail = async (options) => {
    $.audio.bus('voice', options);
    $.audio.play(CLICK, { bus: 'voice' });
    return (await hear(1200)).slice(5, 200).rms();
  };
  const full = await tail({ sends: { hall: 1 } });
  check(full > 0.002);
  near([await tail({ sends: { hall: 0.5 }, solo: true }), await tail({ muted: true })], [full / 2, 0], 1e-5);
  equal(await tail({ muted: false, sends: {} }), 0);
});

test('each effect does what it says, on a bus or on one sound', async () => {
  const handles = [LOW, MID, HIGH].map((file) => loop(file, 'fx'));
  $.audio.effect('fx', 'lowpass', { freq: 1000 });
  equal([await tones(), $.audio.effect('fx')], [[1, 0.71, 0.11], 'lowpass']);
  $.audio.effect('fx', 'highpass');
  equal(await tones(), [0.71, 1, 1]);
  $.audio.effect('fx', 'none');
  handles[2].effect('lowpass', { cutoff: 300 });
  equal(await tones(), [1, 1, 0.01]);
  handles[0].stop();
  handles[2].stop();

  const through = async (kind, params) => $.audio.effect('fx', kind, params) && (await hear(450)).slice(50);
  const ring = await through('ringmod');
  near(
    [780, 1000, 1220].map((hz) => ring.tone(hz)),
    [0.125, 0, 0.125],
    0.002,
  );
  const tremolo = await through('tremolo', { rate: 10, depth: 1 });
  near(
    [990, 1000, 1010].map((hz) => tremolo.tone(hz)),
    [0.0625, 0.125, 0.0625],
    0.002,
  );
  equal([...new Set((await through('bitcrush', { bits: 4 })).left.map(Math.abs))].sort(), [0, 0.125, 0.25]);

  $.audio.stopAll();
  $.audio.play(CLICK).effect('echo', { delay: 100, feedback: 0.5 });
  const echoes = await hear(400);
  near(
    [100, 200, 300].map((ms) => echoes.slice(ms, ms + 2).peak()),
    [0.25, 0.125, 0.0625],
    0.001,
  );
  equal(echoes.slice(102, 200).span(), null);
  throws('E_UNKNOWN_NAME', () => $.audio.effect('fx', 'flanger'));
  throws('E_BAD_ARGUMENT', () => $.audio.effect('fx', 'echo', { dealy: 5 }));
  equal($.audio.effect('fx'), 'bitcrush');
});

test("the listener's zone sets the room, which a dry bus stays out of", async () => {
  $.audio.zone('cave', { rect: [0, 0, 900, 600], height: 8, material: 'stone' });
  $.audio.zone('den', { rect: [100, 100, 128, 128], material: 'carpet' });
  $.audio.bus('ui', { dry: true });
  const tail = async (x, y, bus) => {
    $.audio.listener(x, y);
    await hear(3000);
    $.audio.play(CLICK, { bus });
    return (await hear(600)).slice(400).rms();
  };
  equal(
    [await tail(500, 300, 'ui'), $.audio.room().zone, await tail(-50, 0), $.audio.room().zone],
    [0, 'cave', 0, null],
  );
  const [den, cave] = [await tail(150, 150), await tail(500, 300)];
  check(cave > 2e-4 && den < cave / 100, `the cave rings longer: ${cave}, ${den}`);
  $.audio.room({ wet: 0, room: 0 });
  equal([await tail(500, 300), $.audio.room().wet], [0, 0]);
  throws('E_UNKNOWN_NAME', () => $.audio.zone('x', { rect: [0, 0, 1, 1], material: 'cheese' }));
});

test('a file describes buses, sounds, banks and zones, with paths from its own folder', async () => {
  $.audio.load('sounds/game.audio.json');
  const hum = $.audio.play('hum');
  $.sfx.play('beeps');
  equal([await tones(), hum.bus, hum.path], [[0.25, 0, 0.5], 'machines', 'sounds/low.flac']);
  equal([$.audio.zone()[0].name, $.audio.bus('hall').effectParams], ['yard', { room: 0.8 }]);
  throws('E_BAD_NUMBER', () => $.audio.load({ zones: [{ name: 'flat', rect: [0, 0] }] }));
});

test('settings are kept in a file of their own, and a damaged one changes nothing', async () => {
  equal($.audio.loadSettings(), false);
  $.sound.volume(0.5).musicVolume(0.2);
  $.audio.volume('voices', 0.5).volume('ducked', 0.1);
  check($.audio.saveSettings(['voices']));
  $.store.clear();
  $.audio.clear().settings({ master: 1, music: 1, muted: true });
  check($.audio.loadSettings());
  $.sound.music(LOW);
  loop(MID, 'voices');
  loop(HIGH, 'ducked');
  equal(await tones(), [0.1, 0.25, 0.5]);
  $.fs.writeJSON('sound-settings.json', { master: 0.9, sfx: 'loud' });
  equal([$.audio.loadSettings(), $.sound.volume()], [false, 0.5]);
});

test('the master takes a volume, a fade, a mute and an effect as any bus does', async () => {
  loop(LOW, 'world');
  $.sound.music(HIGH);
  $.audio.bus('master', { volume: 0.5 });
  equal([await tones(), $.sound.volume()], [[0.5, 0, 0.5], 0.5]);
  $.audio.mute('master', true);
  equal([await tones(), $.audio.mute('master'), $.sound.mute()], [[0, 0, 0], true, true]);
  $.audio.mute('master', false).effect('master', 'lowpass', { freq: 600 });
  near(await tones(), [0.5, 0, 0.02], 0.011);
  $.audio.effect('master', null).fadeBus('master', 0, 500).sfxVolume(1);
  near(await tones(), [0.425, 0, 0.425], 0.03);
});

test('zones keep their order as they are changed and removed', () => {
  const place = (name, x = -5) => $.audio.zone(name, { rect: [x, -5, 10, 10] }).room().zone;
  equal([place('a'), place('b'), place('c'), place('a'), place('c', 50)], ['a', 'b', 'c', 'c', 'b']);
  $.audio.removeZone('b');
  equal([$.audio.room().zone, place('c')], ['a', 'c']);
  $.audio.room({ wet: 1 }).removeZone('a');
  place('d');
  equal($.audio.room(null).room().zone, 'd');
  $.audio.removeZone('d');
  equal($.audio.room().zone, 'c');
});

// Players: tracks on several targets, markers, attack windows, jumps and blends.

const { case: test, check, equal, near, throws, ticks, frames, expectError } = $.test;

const RATES = { fps: [30, 60, 144], workers: [1, 3] };

/** @param {number} openMs @param {number} closeMs @param {object} [more] */
const swing = (openMs, closeMs, more = {}) =>
  $.anim.clip('swing', {
    duration: 300,
    events: [
      { at: openMs, window: 'sword', windowPhase: 'open' },
      { at: closeMs, window: 'sword', windowPhase: 'close' },
      { at: 250, name: 'shoot', kind: 'spawn' },
      { at: 250, name: 'step' },
    ],
    ...more,
  });

/** A knight with a dummy in reach, and a log of what happens with the tick of each. */
function yard() {
  $.world.gravity(0, 0);
  const knight = $('<rect>', { hp: 1 }).hitbox('sword', { x: 40, w: 30, h: 30, damage: 1, enabled: false });
  const dummy = $('<rect>', { x: 40, hp: 100, hurtbox: {} });
  const [player, log] = [$.anim.player(knight), []];
  const note = (/** @type {string} */ what) => log.push(`${what}@${$.time.tick()}`);
  dummy.on('hit', () => note('hit'));
  player.on('event', ({ name }) => note(name));
  player.on('window', ({ phase }) => note(phase));
  player.on('finished', () => note('finished'));
  return { knight, dummy, player, log };
}

/** @param {string} name @param {number} x @param {object} [more] */
const pose = (name, x, more = {}) =>
  $.anim.clip(name, { duration: 1000, loop: 'loop', tracks: [{ type: 'position', keys: [{ t: 0, v: x }] }], ...more });

test(
  'a window hits in the tick that opens it, once, and again in each loop',
  async () => {
    swing(100, 200, { loop: 'loop' });
    const { player, log } = yard();
    player.play('swing');
    await ticks(32);
    equal(log, ['hit@6', 'open@6', 'close@12', 'shoot@15', 'step@15', 'hit@24', 'open@24', 'close@30']);
    return $.test.hash();
  },
  RATES,
);

test('a window shorter than a tick, or inside a step that ends the clip, still hits', async () => {
  swing(101, 103);
  const { player, log } = yard();
  player.play('swing');
  await ticks(7);
  equal([log.splice(0), player.window('sword')], [['hit@7', 'open@7', 'close@7'], true]);
  await ticks(1);
  equal(player.windows(), []);
  player.play('swing', { restart: true, speed: 100 });
  await ticks(3);
  equal(log, ['hit@9', 'open@9', 'close@9', 'shoot@9', 'step@9', 'finished@9']);
});

for (const [cause, cut] of Object.entries({
  stopping: ({ player }) => player.stop(),
  interrupting: ({ player }) => player.interrupt('swing'),
  'another clip': ({ knight }) => knight.playClip('other', { fade: 200 }),
  death: ({ knight }) => knight.kill(),
})) {
  test(`${cause} closes the window at once, and what was still to come never happens`, async () => {
    swing(50, 200).anim.clip('other', { duration: 5000 });
    const place = yard();
    const { knight, dummy, player, log } = place;
    dummy.at(500, 0);
    const flow = $.flow.series([() => player.play('swing').marker('shoot'), () => log.push('went on')]);
    await ticks(5);
    check(knight.areaOn('sword'));
    cut(place);
    equal([knight.areaOn('sword'), player.window('sword'), flow.state], [false, false, 'cancelled']);
    dummy.at(40, 0);
    await ticks(30);
    equal(log, ['open@3', 'close@5']);
  });
}

test('death spares a clip that can do no harm, one that asks to go on, and one that begins with it', async () => {
  swing(50, 200, { onDeath: 'continue' });
  pose('idle', 0);
  $.anim.clip('burst', { duration: 100, events: [{ at: 50, name: 'shards', kind: 'spawn' }] });
  const { knight, player, log } = yard();
  player.play('swing').play('idle', { slot: 'legs' });
  knight.on('death', () => player.play('burst', { slot: 'fx' })).kill();
  await ticks(4);
  equal([player.playing('swing'), player.playing('idle'), log.includes('shards@3')], [true, true, true]);
});

test("removing a root closes the windows that its clip holds open on others' nodes", async () => {
  $.anim.clip('trap', { duration: 1000, tracks: [{ type: 'shape', target: '#spikes', keys: [{ t: 0, v: true }] }] });
  const [lever, spikes] = [$('<rect>'), $('<rect>', { id: 'spikes' }).hitbox('points', { enabled: false })];
  const played = $.anim.player(lever).play('trap').finished();
  check(spikes.areaOn('points'));
  lever.remove();
  await ticks(1);
  equal([spikes.areaOn('points'), played.state], [false, 'cancelled']);
});

test('a shape track gives a hurt box back when a dodge is cut short', async () => {
  const keys = [
    { t: 50, v: false },
    { t: 200, v: true },
  ];
  $.anim.clip('dodge', { duration: 300, tracks: [{ type: 'shape', area: 'hurtbox', keys }] });
  const hero = $('<rect>', { hurtbox: {} }).playClip('dodge');
  check(hero.areaOn('hurtbox'));
  await ticks(4);
  equal([hero.areaOn('hurtbox'), hero.stopClip().areaOn('hurtbox')], [false, true]);
});

test('pause and hit-stop freeze a window and cause no second hit', async () => {
  swing(50, 200);
  const { dummy, player, log } = yard();
  dummy.on('hit', () => $.time.hitStop(100));
  player.play('swing');
  await ticks(4);
  $.time.pause();
  await frames(40);
  check(player.window('sword'));
  $.time.resume();
  await ticks(20);
  equal(log, ['hit@3', 'open@3', 'close@12', 'shoot@15', 'step@15', 'finished@18']);
});

test('a seek is a preview: it shows the state, fires nothing and does no harm', async () => {
  swing(50, 200);
  const { knight, player, log } = yard();
  player.play('swing').seek(100);
  equal([player.time(), player.window('sword'), knight.areaOn('sword')], [100, true, false]);
  await ticks(2);
  player.seek(280).seek(0).skip();
  await ticks(5);
  equal(log, ['open@0', 'close@2', 'finished@3']);
});

test('going back over a clip repeats neither its blow nor its irreversible markers', async () => {
  swing(50, 200);
  const { player, log } = yard();
  player.play('swing');
  await ticks(20);
  log.length = 0;
  const again = player.seek(0).finished();
  await ticks(20);
  equal([log, again.state], [['open@23', 'close@32', 'step@35'], 'done']);
});

test('a jump fires only the markers that it asks for and their policies allow', async () => {
  const events = [
    { at: 10, name: 'plain' },
    { at: 20, name: 'shy', policy: { skip: 'skip' } },
    { at: 30, name: 'single', policy: { seek: 'once', loop: 'once' } },
    { at: 40, name: 'blow', kind: 'damage' },
  ];
  $.anim.clip('marks', { duration: 50, loop: 'loop', events });
  const log = [];
  $.anim.on('event', ({ name }) => log.push(name));
  const after = (/** @type {() => unknown} */ act) => act() && log.splice(0).join(' ');
  equal(
    after(() => $.anim.play('marks').seek(45, { fire: true })),
    'plain shy single',
  );
  equal(
    after(() => $.anim.seek(0).seek(45, { fire: true, irreversible: true })),
    'plain shy blow',
  );
  equal(
    after(() => $.anim.play('marks', { restart: true }).skip(45, { fire: true })),
    'plain single',
  );
  await ticks(3);
  equal(log, ['plain', 'shy', 'blow']);
  equal(
    $.anim.markers('marks').map(({ id }) => id),
    ['plain@10', 'shy@20', 'single@30', 'blow@40'],
  );
});

test('restoring into a window goes on with the attack', async () => {
  swing(50, 200);
  const { player, log } = yard();
  player.play('swing').restore(100);
  await ticks(7);
  equal(log, ['open@0', 'hit@1', 'close@6']);
});

test('a handler that stops the clip silences the markers behind it, and one that restarts it loses no ending', async () => {
  swing(0, 1);
  const { player, log } = yard();
  const off = player.on('shoot', () => player.stop());
  player.play('swing');
  await ticks(20);
  equal(log.splice(0).slice(3), ['shoot@15']);
  off();
  player.on('step', () => player.play('swing', { restart: true }));
  const first = player.play('swing', { speed: 100 }).finished();
  await ticks(1);
  equal([first.state, log.filter((line) => line.startsWith('finished')).length, player.playing()], ['done', 1, true]);
});

test(
  'one clip from a file drives frames, a weapon, its hit box, an emitter and a sound',
  async () => {
    const sounds = [];
    $.anim.load('clips/fight.json').anim.bind('audio', { apply: (_, cue) => sounds.push([$.time.tick(), cue]) });
    const figure = (/** @type {number} */ y) => {
      const root = $('<sprite>', { y, frames: { src: 'clips/sheet.png', cols: 8 } });
      const arm = $('<rect>', { name: 'arm', parent: root }).localAt(0, 0);
      const sword = $('<rect>', { name: 'sword', parent: arm }).localAt(5, 0).hide();
      const sparks = $('<particles>', { class: 'sparks', parent: sword, emitting: false });
      return { root, sword: sword.hitbox('edge', { w: 8, h: 8, damage: 3, enabled: false }), sparks };
    };
    const [{ root, sword, sparks }, twin] = [figure(0), figure(500)];
    const dummy = $('<rect>', { x: 30, hp: 10, hurtbox: {} });
    const state = () => [root.frame(), sword.isVisible(), sword.areaOn('edge'), sparks.isEmitting(), dummy.hp()];
    root.playClip('slash');
    equal(state(), [4, true, false, false, 10]);
    await ticks(9);
    equal([state(), twin.sparks.isEmitting()], [[5, true, true, true, 7], false]);
    near({ ...sword.pos(), angle: sword.angle() }, { x: 25, y: 3, angle: 0.5 });
    await ticks(9);
    equal([state(), sword.x, sword.angle()], [[0, false, false, false, 7], 5, 0]);
    const start = { type: 'start', resource: 'clips/sounds/whoosh.ogg', bus: 'sfx', gain: 0.5, offset: 0, loop: false };
    equal(sounds, [
      [3, start],
      [18, { type: 'stop' }],
    ]);
    return $.test.hash();
  },
  RATES,
);

test('another drives several characters, a light, the camera, a fade and music, and each ending continues a flow once', async () => {
  const [veil, music, log] = [{ opacity: -1 }, [], []];
  $.anim.load('clips/fight.json');
  $.anim.bind('ui', { resolve: () => veil, apply: (style, value, track) => (style[track.property] = value) });
  $.anim.bind('audio', { apply: (_, cue) => music.push(`${cue.type} ${cue.gain?.toFixed(1)}`) });
  const [anna, lamp] = [$('<rect>', { id: 'anna' }), $('<light>', { id: 'lamp' })];
  const crowd = $([$('<rect>'), $('<rect>')]).addClass('crowd');
  const part = () =>
    $.anim
      .play('meeting')
      .finished()
      .then(() => log.push($.time.tick()));
  const flow = $.flow.series([part, part]);
  await ticks(15);
  equal([anna.x, crowd.last().color(), lamp.radius(), $.camera.zoom(), veil.opacity], [50, '#804000', 35, 2, 0.5]);
  equal(music, ['start 0.0', 'gain 0.3', 'gain 0.7', 'gain 1.0']);
  await ticks(80);
  equal([log, flow.state, music.includes('stop undefined')], [[30, 60], 'done', false]);
});

test('an audio track whose file is missing says so, and the rest of the clip plays', async () => {
  const tracks = [
    { type: 'audio', resource: 'a.ogg' },
    { type: 'value', name: 'heat', keys: [{ t: 0, v: 3 }] },
  ];
  expectError('E_MISSING_ASSET');
  equal($.anim.clip('noisy', { duration: 100, tracks }).anim.play('noisy').value('heat'), 3);
});

test('a sound stops after its length or at a seek, and follows the seek if its policy says so', async () => {
  const log = [];
  $.anim.bind('audio', { apply: (_, cue, track) => log.push(`${track.id} ${cue.type} ${cue.offset ?? ''}`.trim()) });
  const tracks = [
    { type: 'audio', id: 'clap', resource: 'a.ogg', length: 50 },
    { type: 'audio', id: 'hum', resource: 'b.ogg', offset: 1, policy: { seek: 'state' } },
  ];
  $.anim.clip('sounds', { duration: 1000, tracks }).anim.play('sounds');
  await ticks(3);
  $.anim.seek(500).skip(600).stop();
  equal(log, ['clap start 0', 'hum start 1', 'clap stop', 'hum stop', 'hum start 1.5', 'hum stop']);
});

test('what a clip needs is found before it plays, and a miss leaves the player as it was', () => {
  pose('idle', 0);
  const player = $.anim.player($('<rect>')).play('idle');
  const keys = [{ t: 0, v: 1 }];
  for (const [code, track] of [
    ['E_MISSING_TARGET', { type: 'alpha', target: 'arm/hand', keys }],
    ['E_MISSING_TARGET', { type: 'shape', area: 'sword', keys }],
    ['E_UNKNOWN_NAME', { type: 'enum', binding: 'mood', keys }],
    ['E_UNKNOWN_NAME', { type: 'method', at: 5, name: 'explode' }],
  ]) {
    throws(code, () => $.anim.clip('needy', { duration: 10, tracks: [track] }) && player.play('needy'));
  }
  throws('E_MISSING_TARGET', () => $.anim.play('idle'));
  throws('E_BAD_NUMBER', () => player.play('idle', { speed: -1 }));
  equal(player.clip(), 'idle');
});

test('discrete tracks write only on a change, and values can be read from the player', async () => {
  const log = [];
  const keys = (/** @type {unknown} */ a, /** @type {unknown} */ b) => [
    { t: 0, v: a },
    { t: 50, v: b },
  ];
  $.clip.define('wave', { frames: ['clips/sheet.png'] });
  $.anim.bind('mood', { kind: 'enum', resolve: (node) => node.id, apply: (id, mood) => log.push(`${id} ${mood}`) });
  $.anim.action('shout', (data, { node }) => log.push(`${node.id} ${data}`));
  const tracks = [
    { type: 'enum', binding: 'mood', keys: keys('calm', 'angry') },
    { type: 'bool', binding: 'visible', keys: keys(true, false) },
    { type: 'value', name: 'heat', keys: keys(0, 30) },
    { type: 'attr', name: 'first', mode: 'once', keys: keys(1, 2) },
    { type: 'sprite', clip: true, keys: [{ t: 0, v: 'wave' }] },
    { type: 'event', keys: [{ t: 40, name: 'cry', call: 'shout', data: 'hey' }] },
  ];
  const bob = $('<rect>', { id: 'bob' });
  const player = $.anim.clip('moods', { duration: 100, tracks }).anim.player('director').target(bob).play('moods');
  await ticks(1);
  near(player.value('heat'), 10);
  await ticks(9);
  equal(log, ['bob calm', 'bob angry', 'bob hey']);
  equal(
    [bob.isVisible(), bob.attr('first'), bob.isPlayingClip('wave'), player.value('cold', -1)],
    [false, 1, true, -1],
  );
  equal([player.values().mood, player.reset().clip(), bob.isVisible()], ['angry', null, true]);
});

test('slots mix by weight, and a clip of weight 0 is silent', async () => {
  pose('walk', 10, { events: [{ at: 20, name: 'step' }] }).anim.clip('tint', {
    duration: 50,
    tracks: [{ type: 'alpha', keys: [{ t: 0, v: 0.5 }] }],
  });
  pose('run', 50, { events: [{ at: 20, name: 'stomp' }] });
  const [node, log] = [$('<rect>'), []];
  const player = $.anim.player(node);
  player.on('event', ({ name }) => log.push(name));
  equal(player.blend('walk', 'run', 0.25).target().x, 20);
  equal([player.weight('blend', 2.25).weight('blend'), node.x, player.clip()], [2.25, 40, 'run']);
  player.blend('walk', 'run', 1).play('tint', { slot: 'top' });
  await ticks(5);
  equal([node.x, node.alpha(), log], [50, 0.5, ['stomp']]);
  player.play('walk');
  equal([node.x, player.playing('run')], [10, false]);
});

test('a cross-fade moves from one clip to the next, and returns what only the old one moved', async () => {
  const lift = { type: 'position', axis: 'y', keys: [{ t: 0, v: -60 }] };
  $.anim.clip('jump', { duration: 1000, tracks: [{ type: 'position', keys: [{ t: 0, v: 0 }] }, lift] });
  pose('land', 60);
  const node = $('<rect>').playClip('jump').playClip('land', { fade: 100 });
  equal(node.pos(), { x: 0, y: -60 });
  await ticks(2);
  near(node.pos(), { x: 20, y: -40 });
  await ticks(4);
  equal(node.pos(), { x: 60, y: 0 });
});

test('a named player and its handlers end with their scope', async () => {
  pose('idle', 5);
  const [scope, node] = [$.scope(), $('<rect>')];
  const player = scope.run(() => $.anim.player('cutscene').target(node).play('idle').speed(2));
  await ticks(3);
  equal([player.time(), player.speed(), player.loop(), player.clock()], [100, 2, 'loop', 'simulation']);
  scope.close();
  node.at(0, 0);
  await ticks(1);
  equal([node.x, player.playing(), $.anim.player('cutscene') === player], [0, false, false]);
});

test(
  'a crowd gives the same state on any number of workers',
  async () => {
    swing(50, 200, {
      loop: 'pingpong',
      tracks: [
        {
          type: 'rotation',
          keys: [
            { t: 0, v: 0 },
            { t: 300, v: 3, ease: 'sineOut' },
          ],
        },
      ],
    });
    const order = [];
    for (let index = 0; index < 2500; index++) $('<rect>').playClip('swing', { speed: $.random.range(0.5, 3) });
    $.on('step', ({ self }) => order.push(self.get(0).uid));
    await ticks(20);
    check(order.length > 2000);
    return [$.test.hash(), order.join()];
  },
  { workers: [1, 2, 4] },
);

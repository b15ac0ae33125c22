// Screen effects, grading, fog, and shaders on nodes.

import { BLACK, BLUE, blank, colors, GREEN, landscape, RED, row, WHITE } from '../drawing/stage.js';

const { test } = $;
const SMALL = { size: [64, 48] };
const POSTCARD = { size: [200, 140] };

const flat = (rgb) => `fn effect(pixel: Pixel) -> vec4f { return vec4f(${rgb}, 1.0); }`;

test.case(
  'wave, noise and channel shift work as the camera moves and the window resizes',
  async () => {
    landscape();
    $.gfx.effect('wave', { amplitude: 0.02, speed: 4 });
    $.gfx.effect('chroma', { offset: 0.012 });
    $.gfx.effect('noise', { amount: 0.15 });
    await test.picture('distortion');
    $.camera.at(30, 10).zoom(1.5);
    $.window.resize(260, 120);
    await test.picture('distortion-moved');
  },
  POSTCARD,
);

test.case(
  'a wave moves each line by what its formula says, at any size',
  async () => {
    $.world.color('#000');
    $('<rect>', { x: 500, w: 1000, h: 1000 });
    $.gfx.effect('wave', { amplitude: 0.1, frequency: 6, phase: 1 });
    for (const [w, h] of [
      [64, 48],
      [100, 30],
    ]) {
      $.window.resize(w, h);
      for (const y of [3, 14, 25]) {
        const lit = (await test.pixels(row(y, 0, w))).reduce((sum, [red]) => sum + red / 255, 0);
        test.near(lit, w * (0.5 + 0.1 * Math.sin(((y + 0.5) / h) * 6 + 1)), 0.05);
      }
    }
  },
  SMALL,
);

test.case(
  'the presets and the built-in screen effects match their pictures',
  async () => {
    landscape();
    $.time.pause();
    for (const name of ['adventure', 'forest_night', 'horror', 'bloodmoon', 'retro', 'noir', 'dream']) {
      $.gfx.postPreset(name);
      await test.picture(`post-${name}`);
    }
    $.gfx.postPreset('neutral').post({ lens: 1, centerX: 0.3, blood: 0.8 });
    await test.picture('post-lens-blood');
    $.gfx.postOff();
    for (const [name, params] of Object.entries({
      tape: {},
      crt: { lines: 40 },
      haze: {},
      ripple: { radius: 45, width: 20, strength: 6 },
      blur: {},
      pixelate: {},
    })) {
      const effect = $.gfx.effect(name, params);
      await test.picture(`effect-${name}`);
      effect.stop();
    }
  },
  { size: [160, 112] },
);

test.case(
  'neutral grading changes no pixel, a patch merges, and a preset resets over its time',
  async () => {
    landscape();
    const look = () => colors(...row(30, 0, 64));
    const plain = await look();
    $.gfx.postPreset('neutral');
    test.equal(await look(), plain);
    $.gfx.post({ vignette: 0.5 }).post({ bloomThreshold: 0.25 });
    test.equal([$.gfx.post().vignette, $.gfx.post().bloom_threshold], [0.5, 0.25]);
    $.time.pause();
    $.gfx.postPreset('noir', { ms: 500 });
    await test.frames(15);
    test.near($.gfx.post().saturation, 0.5, 0.04);
    await test.frames(20);
    test.equal([$.gfx.post().saturation, $.gfx.post().bloom_threshold], [0, 0.75]);
    test.equal([$.gfx.postOff().post(), await look()], [null, plain]);
    test.throws('E_UNKNOWN_NAME', () => $.gfx.postPreset('sepia'));
    test.throws('E_BAD_NUMBER', () => $.gfx.post({ glow: 'much' }));
  },
  SMALL,
);

test.case(
  'bloom spreads from what is above its threshold, as far as its radius says',
  async () => {
    blank();
    const lamp = $('<rect>', { x: 100, y: 70, w: 16, h: 16 });
    const beside = async (x) => (await test.pixels([[x, 70]]))[0][0];
    $.gfx.post({ glow: 1 });
    const [near, far] = [await beside(111), await beside(122)];
    test.check(near > far && far > 0 && near > 20, `${near}, ${far}`);
    $.gfx.post({ bloom_radius: 3 });
    test.check((await beside(122)) > far);
    lamp.color('#999');
    test.equal(await beside(111), 0);
  },
  POSTCARD,
);

test.case(
  'a shader that fails keeps the last good one, and names its line',
  async () => {
    test.expectError('E_SYNTAX');
    test.check($.gfx.defineShader('own', flat('0.0, 1.0, 0.0')));
    $.gfx.effect('own');
    const broken = {
      3: 'fn effect(pixel: Pixel) -> vec4f {\n  let a = 1.0;\n  return vec4f(b);\n}',
      2: 'fn effect(pixel: Pixel) -> vec4f {\r\n  return pixel.uv;\r\n}',
      4: 'void main() {\n  vec4 c = v_color;\n\n  o_color = missing;\n}',
      1: `@group(0) @binding(9) var<uniform> mine: f32;\n${flat('mine, 0.0, 0.0')}`,
    };
    for (const [line, code] of Object.entries(broken)) {
      test.check(!$.gfx.defineShader('own', code));
      test.check($.gfx.shaderError().startsWith(`shader 'own':${line}:`), $.gfx.shaderError());
      test.equal($.diag.list().at(-1).line, Number(line));
      test.equal(await colors([5, 5]), [GREEN]);
    }
    test.check($.gfx.defineShader('own', flat('0.0, 0.0, 1.0')));
    test.equal([await colors([5, 5]), $.gfx.shaderError()], [[BLUE], '']);
  },
  SMALL,
);

test.case(
  'a shader that never compiled draws the plain picture, until it is mended',
  async () => {
    test.expectError('E_SYNTAX');
    $.gfx.defineShader('own', 'fn effect(');
    $('<rect>', { color: '#f00', shader: 'own' });
    $.gfx.effect('own');
    test.equal(await colors([32, 24]), [RED]);
    $.gfx.defineShader('own', flat('0.0, 1.0, 0.0'));
    test.equal(await colors([32, 24]), [GREEN]);
  },
  SMALL,
);

test.case(
  'parameters have the types of their defaults, and each node has its own',
  async () => {
    blank();
    const params = { level: 1, on: true, shift: [0, 0], color: '#00f' };
    const code = `const TAU = 1.0;
      fn look_up(space: f32) -> f32 { return space * TAU; }
      fn effect(pixel: Pixel) -> vec4f {
        return vec4f(look_up(params.level) * f32(params.on), params.shift.y, params.color.b, 1.0);
      }`;
    $.gfx.defineShader('typed', code, { params });
    const nodes = Array.from({ length: 300 }, (_, index) =>
      $('<rect>', { x: 4 + (index % 3) * 8, y: 4, w: 8, h: 8 }).shader('typed'),
    );
    nodes[298].shaderParam('on', false).shaderParam({ shift: [0, 1], color: '#000' });
    nodes[299].shader('typed', { level: 0 });
    nodes[0].remove();
    const look = () => colors([4, 4], [12, 4], [20, 4]);
    test.equal([await look(), $.gfx.stats().drawCalls], [['ff00ff', GREEN, BLUE], 1]);
    test.equal(
      ['on', 'shift', 'level'].map((name) => nodes[298].shaderParam(name)),
      [false, [0, 1], 1],
    );
    $.gfx.defineShader('typed', code, { params: { color: '#000', extra: 3, shift: [0, 0], on: true, level: 1 } });
    test.equal(await look(), [RED, GREEN, BLACK]);
    test.throws('E_BAD_ARGUMENT', () => nodes[1].shaderParam('shift', 3));
    test.throws('E_BAD_NUMBER', () => nodes[1].shaderParam('level', Number.NaN));
    test.equal([nodes[299].shader(), nodes[299].shader(null).shader()], ['typed', null]);
  },
  SMALL,
);

test.case(
  'a GLSL snippet of Russiano2D runs on a frame of a sheet, and on the screen',
  async () => {
    blank();
    const snippet = `const float HALF = 0.5;
      vec3 swap(vec3 c) { return c.bgr; }
      void main() {
        vec4 texel = texture(u_texture, v_texcoord);
        if (v_texcoord.y < u.p.y) discard;
        o_color = vec4(swap(texel.rgb) + u.c.rgb * u.p.z, texel.a) * v_color;
      }`;
    test.check($.gfx.defineShader('swap', snippet), $.gfx.shaderError());
    const node = $('<sprite>', { x: 16, y: 16 }).frames({ src: 'drawing/quarters.png', cols: 2, rows: 2 }).size(32, 32);
    node.frame(2).shader('swap', { p1: 0.75 });
    test.equal(await colors([16, 8], [16, 24]), [BLACK, RED]);
    node.color('#ff8000').shaderParam({ p2: 1, color: '#0f0' });
    test.equal(await colors([16, 24]), ['ff8000']);
    $.gfx.effect('swap');
    test.equal(await colors([16, 24]), ['0080ff']);
  },
  SMALL,
);

test.case(
  'an effect has an image, a blend mode, an opacity, a clock and an owner',
  async () => {
    $.world.color('#f00');
    $.gfx.defineShader('show', 'fn effect(pixel: Pixel) -> vec4f { return image(pixel.uv); }');
    const scope = $.scope();
    const shown = $.gfx.effect('show', {}, { image: 'drawing/quarters.png', blend: 'add', scope });
    test.equal(await colors([60, 4], [4, 44]), ['ffff00', 'ff00ff']);
    shown.opacity(0.2);
    test.equal(await colors([60, 4]), ['ff3300']);
    scope.close();
    test.equal([await colors([60, 4]), shown.active], [[RED], false]);

    $.gfx.defineShader('clock', flat('vec3f(step(0.25, pixel.time))'));
    $.time.pause();
    $.gfx.effect('clock');
    await test.frames(20);
    test.equal(await colors([4, 4]), [BLACK]);
    $.gfx.effect('clock', {}, { clock: 'real' });
    test.equal(await colors([4, 4]), [WHITE]);
    test.throws('E_LIMIT', () => Array.from({ length: 15 }, () => $.gfx.effect('clock')));
  },
  SMALL,
);

test.case(
  'a shader comes from a file, and works on text and tile maps',
  async () => {
    blank();
    test.check($.gfx.defineShader('tint', 'drawing/tint.wgsl', { params: { color: '#0f0', amount: 1 } }));
    $('<text>', { x: 0, y: 0, text: '█', size: 30, shader: 'tint' });
    $('<tilemap>', { x: 48, y: 24, tile: 16, cols: 1, rows: 1, data: [[1]], color: '#fff' }).shader('tint');
    test.equal(await colors([8, 15], [48, 24]), [GREEN, GREEN]);
  },
  SMALL,
);

test.case(
  'the built-in sprite shaders match their picture',
  async () => {
    const shaders = [
      [null],
      ['flash', { color: '#40c0ff' }],
      ['dissolve', { threshold: 0.45 }],
      ['chroma', { offset: 0.06 }],
      ['wave', { amplitude: 0.08, frequency: 9 }],
      ['outline', { color: '#ffe040' }],
      ['pixelate', { size: 2 }],
      ['blur', { radius: 1.5 }],
    ];
    for (const [index, [name, params]] of shaders.entries()) {
      const [x, y] = [(index % 4) * 50 - 75, Math.floor(index / 4) * 60 - 30];
      $('<sprite>', { x, y, src: 'drawing/mushroom.png' }).size(48, 48).shader(name, params);
    }
    await test.picture('sprite-shaders');
  },
  POSTCARD,
);

test.case(
  'fog lies in the world, drifts in game time, and is darkened with the world',
  async () => {
    landscape();
    $.camera.zoom(0.5);
    const bank = $('<fog>', { y: 50, w: 360, h: 120, density: 0.9 });
    test.equal([bank.attr('density'), bank.attr('layers'), $('<fog>').hide().size()], [0.9, 3, { w: 640, h: 260 }]);
    await test.picture('fog-node');
    bank.remove();
    $.gfx.fog({ density: 0.7, speed: 300 });
    await test.picture('fog-screen');
    const look = () => colors(...row(10, 0, 200));
    const before = await look();
    await test.ticks(10);
    $.time.pause();
    await test.frames(2);
    const paused = await look();
    test.check(`${paused}` !== `${before}`);
    test.equal(await look(), paused);
    $.gfx.light.ambient({ level: 1, color: '#000' });
    test.equal(await colors([100, 10]), [BLACK]);
    $.gfx.fog.off().light.ambient.off();
    test.equal(await colors([100, 10]), ['34507c']);
  },
  POSTCARD,
);

test.case(
  'UI nodes come after the screen effects and the overlay in each of several views',
  async () => {
    $.world.color('#000');
    $.camera.split(3);
    $('<rect>', { y: -10, w: 8, h: 8, color: '#f00', layer: 1e6 });
    $('<rect>', { w: 8, h: 8, color: '#f00', layer: 1e6, blend: 'add' });
    $('<rect>', { y: 10, w: 8, h: 8, color: '#000', layer: 1e6, blend: 'multiply' });
    const seen = (y) => colors([15, y], [45, y], [75, y]);
    $.render(() => $.gfx.draw.rect(0, 0, 90, 48, '#0f0'));
    test.equal(await seen(14), [RED, RED, RED]);

    $.gfx.defineShader('blue', flat('0.0, 0.0, 1.0'));
    const blue = $.gfx.effect('blue');
    test.equal(
      [await seen(2), await seen(14), await seen(24)],
      [BLUE, RED, 'ff00ff'].map((it) => [it, it, it]),
    );
    $.gfx.resolution(90, 48, { coarse: true, integer: true });
    $.window.resize(200, 100);
    test.equal(await colors([40, 30], [100, 30], [160, 30], [40, 6], [2, 30]), [RED, RED, RED, BLUE, BLACK]);
    $('rect').remove();
    test.equal(await colors([40, 30]), [BLUE]);
    blue.stop();
  },
  { size: [90, 48] },
);

test.case(
  'a screen effect has the places of the world as each view shows them',
  async () => {
    $.gfx.defineShader('spot', flat('vec3f(f32(distance(pixel.world, vec2f(500.0, 0.0)) < 4.0))'));
    $.gfx.effect('spot');
    $.camera.at(500, 10).split(2).viewAt('p2', 504, -5).viewZoom('p2', 2);
    test.equal(await colors([16, 14], [16, 20], [40, 34], [40, 40], [40, 44]), [WHITE, BLACK, WHITE, WHITE, BLACK]);
  },
  SMALL,
);

test.case(
  'smaa brings a staircase nearer to its true edge, leaves straight edges, and outlasts a scene',
  async () => {
    $.world.color('#000');
    $.render(() => $.gfx.draw.triangle(0, 8, 64, 24, 0, 24, '#fff'));
    const error = async () => {
      const pixels = await test.pixels(row(15, 20, 40));
      const covered = (x) => Math.max(0, Math.min(1, 8 - (x + 0.5) / 4));
      return Math.max(...pixels.map(([red], index) => Math.abs(red / 255 - covered(20 + index))));
    };
    test.check(!$.gfx.smaa() && (await error()) > 0.3);
    $.scene.add('next', { enter: () => $.gfx.smaa(true).smaa(true) }).add('last', {});
    for (const name of ['next', 'last']) {
      $.scene.load(name, { transition: 'none' });
      await test.frames(2);
    }
    test.check($.gfx.smaa());
    test.near(await error(), 0, 0.1);
    test.equal(await colors([30, 23], [30, 24]), [WHITE, BLACK]);
    test.check(!$.gfx.smaa(false).smaa() && (await error()) > 0.3);
  },
  SMALL,
);

test.case(
  'a warmed shader compiles nothing when it is first used',
  async () => {
    const pipelines = async () => {
      await colors([0, 0]);
      await test.frames(2);
      return $.gfx.stats().pipelines;
    };
    $('<rect>');
    $.gfx.warm('dissolve', 'ripple');
    const warmed = await pipelines();
    $('<rect>').shader('dissolve');
    $.gfx.effect('ripple');
    test.equal(await pipelines(), warmed);
    $('<rect>').shader('wave');
    test.equal(await pipelines(), warmed + 1);
  },
  SMALL,
);

test.case(
  'a clone and a node made from data keep the shader, the slices and the style of the text',
  async () => {
    blank();
    $.gfx.defineShader('own', flat('image(vec2f(0.25)).rgb * params.tint.rgb + params.by.x * f32(params.on)'), {
      params: { tint: '#fff', by: [0, 0], on: false },
    });
    const params = { tint: '#808080', by: [0.25, 0], on: true };
    const points = [...row(4, 0, 64), ...row(20, 0, 64), ...row(38, 0, 64)];
    const nodes = [
      $('<rect>', { x: 8, y: 8, w: 16, h: 16 }).shader('own', params, { image: 'drawing/quarters.png' }),
      $('<sprite>', { x: 44, y: 20, src: 'drawing/panel.png' }).size(40, 40).slice({ left: 4, top: 4, right: 4 }),
      $('<text>', { y: 0, text: '\nI', size: 14, lineHeight: 2 }),
    ];
    const before = await colors(...points);
    for (const node of nodes) {
      const copy = node.clone();
      $.prefab.load(JSON.parse(JSON.stringify($.prefab.save(copy))));
      copy.add(node).remove();
    }
    test.equal(await colors(...points), before);
  },
  SMALL,
);

test.case('a misspelt option or socket is warned of', () => {
  $.fx.shockwave(0, 0, { radus: 3 });
  $.gfx.text('a', 0, 0, { colour: 'red' });
  $.gfx.light.ambient({ levl: 1 });
  $.sound.play('sounds/click', { looop: true });
  $.audio.bus('world', { vol: 1 });
  $.audio.room({ rom: 1 });
  $.fx.trail($('<rect>'), { socket: 'tipp' });
  const named = $.diag.list().map(({ message }) => message.match(/'(\w+)'$/)?.[1]);
  test.equal(named, ['radus', 'colour', 'levl', 'looop', 'vol', 'rom', 'tipp']);
});

// The sky, the hills, the wood and the lanterns. The view is 1280×720 about the origin.

const SHORE_Y = 130;
const LAYER = { sky: 0, hills: 1, mist: 2, wood: 3, lanterns: 4 };

function addHills() {
  $.gfx.defineShader('ridge', 'shaders/ridge.wgsl', { params: { seed: 0, span: 2000, rock: '#000', mist: '#000' } });
  const ranges = [
    { h: 330, seed: 0.13, span: 2600, rock: '#34336a', mist: '#8a5a8c' },
    { h: 230, seed: 0.52, span: 2100, rock: '#1f2250', mist: '#564078' },
    { h: 130, seed: 0.81, span: 1700, rock: '#121636', mist: '#2a2856' },
  ];
  for (const { h, ...params } of ranges) {
    $('<rect>', { y: SHORE_Y - h / 2, w: 1280, h, layer: LAYER.hills }).shader('ridge', params);
  }
  $('<fog>', { y: SHORE_Y - 10, w: 1800, h: 170, color: '#b8a0d8', density: 0.35, layer: LAYER.mist });
}

function addWood() {
  const dark = $.gfx.rgba(7, 10, 26);
  $.gfx.registerNodeRenderer('pine', (_, { x, y, w, h }) => {
    const middle = x + w / 2;
    for (let tier = 0; tier < 6; tier++) {
      const [top, half] = [y + h * tier * 0.13, w * (0.16 + tier * 0.068)];
      $.gfx.push.triangle(middle, top, middle - half, top + h * 0.3, middle + half, top + h * 0.3, dark);
    }
    $.gfx.push.rect(middle - w * 0.04, y + h * 0.9, w * 0.08, h * 0.1, dark);
  });
  for (const x of [-640, 640]) $('<circle>', { x, y: SHORE_Y, color: dark, layer: LAYER.wood }).size(900, 20);
  for (let index = 0; index < 70; index++) {
    const out = $.random.range(0, 1) ** 0.7;
    const h = (22 + 150 * out ** 3) * $.random.range(0.65, 1.1);
    const x = (index % 2 ? 1 : -1) * (230 + out * 420);
    $('<pine>', { x, y: SHORE_Y - h / 2 - 2, w: h * 0.42, h, layer: LAYER.wood });
  }
}

function addLanterns() {
  $.gfx.defineShader(
    'lantern',
    `fn effect(pixel: Pixel) -> vec4f {
      let width = 0.5 - 0.16 * pixel.uv.y - 0.5 * pow(saturate(1.0 - pixel.uv.y * 4.0), 3.0);
      let flame = exp(-2.4 * distance(pixel.uv, vec2f(0.5, 0.85))) * (1.0 + 0.12 * sin(pixel.time * 7.0 + params.p1));
      let paper = mix(vec3f(0.9, 0.25, 0.08), vec3f(1.3, 1.1, 0.6), flame);
      return vec4f(paper, saturate((width - abs(pixel.uv.x - 0.5)) / fwidth(pixel.uv.x)));
    }`,
  );
  const lanterns = Array.from({ length: 46 }, (_, index) => {
    const size = 5 + 20 * $.random.range(0, 1) ** 3;
    const node = $('<rect>', { w: size, h: size * 1.3, layer: LAYER.lanterns, depth: size });
    return {
      node: node.shader('lantern', { p1: index }),
      size,
      lane: $.random.range(-1, 1),
      start: $.random.range(0, 1),
    };
  });
  $.update(() => {
    const seconds = $.time.tick() / 60;
    for (const { node, size, lane, start } of lanterns) {
      const rise = (start + seconds * size * 0.0014) % 1;
      const [x, y] = [lane * (200 + 420 * rise) + 10 * Math.sin(seconds * 0.5 + start * 40), SHORE_Y - 14 - rise * 520];
      const alpha = Math.min(1, rise * 14);
      node.at(x, y).alpha(alpha);
      $.gfx.draw.glow(x, y + size * 0.2, size * 2.4, '#ff8030', { alpha: 0.3 * alpha });
    }
  });
}

export function addScenery() {
  $.gfx.defineShader('sky', 'shaders/sky.wgsl', { params: { dusk: '#f0806c', aurora: '#30f0a8', moon: [330, -190] } });
  $('<rect>', { y: (SHORE_Y - 360) / 2, w: 1280, h: SHORE_Y + 360, layer: LAYER.sky, shader: 'sky' });
  addHills();
  addWood();
  addLanterns();
  $.gfx.defineShader('lake', 'shaders/lake.wgsl', { params: { shore: 0.5 + SHORE_Y / 720, water: '#081230' } });
  $.gfx.effect('lake');
}

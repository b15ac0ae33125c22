// `$.math`: numbers, vectors and rectangles. Nothing here changes its arguments.

/** @type {Maths} */
const math = {
  clamp: (value, low, high) => Math.min(high, Math.max(low, value)),
  lerp: (a, b, t) => a + (b - a) * t,
  inverseLerp: (a, b, value) => (a === b ? 0 : (value - a) / (b - a)),
  remap: (value, a, b, c, d) => math.lerp(c, d, math.inverseLerp(a, b, value)),
  moveTowards: (value, to, step) => (Math.abs(to - value) <= step ? to : value + Math.sign(to - value) * step),
  smoothstep(low, high, value) {
    const t = math.clamp(math.inverseLerp(low, high, value), 0, 1);
    return t * t * (3 - 2 * t);
  },
  approach: (value, to, rate, dt) => math.lerp(to, value, Math.exp(-rate * dt)),
  wrap: (value, low, high) => (high === low ? low : value - (high - low) * Math.floor((value - low) / (high - low))),
  pingPong: (value, length) => length - Math.abs(math.wrap(value, 0, 2 * length) - length),
  snap: (value, step) => (step === 0 ? value : Math.round(value / step) * step),
  angleDiff: (from, to) => math.wrap(to - from, -Math.PI, Math.PI),
  deg: (radians) => (radians * 180) / Math.PI,
  rad: (degrees) => (degrees * Math.PI) / 180,
  sign: Math.sign,
  roundTo: (value, digits = 0) => Math.round(value * 10 ** digits) / 10 ** digits,

  vec2: (x = 0, y = 0) => ({ x, y }),
  vecLength: ({ x, y }) => Math.hypot(x, y),
  vecLengthSq: (v) => math.vecDot(v, v),
  vecNormalize: (v) => math.vecScale(v, 1 / (math.vecLength(v) || 1)),
  vecAdd: (a, b) => ({ x: a.x + b.x, y: a.y + b.y }),
  vecSub: (a, b) => ({ x: a.x - b.x, y: a.y - b.y }),
  vecScale: ({ x, y }, factor) => ({ x: x * factor, y: y * factor }),
  vecDot: (a, b) => a.x * b.x + a.y * b.y,
  vecDist: (a, b) => Math.hypot(a.x - b.x, a.y - b.y),
  vecLerp: (a, b, t) => ({ x: math.lerp(a.x, b.x, t), y: math.lerp(a.y, b.y, t) }),
  vecRotate({ x, y }, angle) {
    const [cos, sin] = [Math.cos(angle), Math.sin(angle)];
    return { x: x * cos - y * sin, y: x * sin + y * cos };
  },
  vecAngle: ({ x, y }) => Math.atan2(y, x),
  vecFromAngle: (angle, length = 1) => ({ x: Math.cos(angle) * length, y: Math.sin(angle) * length }),

  rect: (x = 0, y = 0, w = 0, h = 0) => ({ x, y, w, h }),
  rectContains(rect, point, maybeY = 0) {
    const { x, y } = typeof point === 'number' ? { x: point, y: maybeY } : point;
    return x >= rect.x && x <= rect.x + rect.w && y >= rect.y && y <= rect.y + rect.h;
  },
  rectOverlap: (a, b) => math.rectIntersect(a, b) !== null,
  rectIntersect(a, b) {
    const [x, y] = [Math.max(a.x, b.x), Math.max(a.y, b.y)];
    const [w, h] = [Math.min(a.x + a.w, b.x + b.w) - x, Math.min(a.y + a.h, b.y + b.h) - y];
    return w > 0 && h > 0 ? { x, y, w, h } : null;
  },
  rectCenter: ({ x, y, w, h }) => ({ x: x + w / 2, y: y + h / 2 }),
  rectGrow: ({ x, y, w, h }, by) => ({ x: x - by, y: y - by, w: w + 2 * by, h: h + 2 * by }),
};

$.math = math;

// What test scripts assert with.

const show = (value) => JSON.stringify(value) ?? String(value);

function fail(message, note) {
  throw new Error(note === undefined ? message : `${message} (${note})`);
}

function isNear(found, expected, tolerance) {
  if (typeof expected !== 'object') return Math.abs(found - expected) <= tolerance;
  return Object.keys(expected).every((key) => isNear(found?.[key], expected[key], tolerance));
}

Object.assign(globalThis, {
  ok(value, note) {
    if (!value) fail(`expected a true value, found ${show(value)}`, note);
  },
  equal(found, expected, note) {
    if (show(found) !== show(expected)) fail(`expected ${show(expected)}, found ${show(found)}`, note);
  },
  /** Numbers, or the fields of `expected` in objects and arrays. */
  near(found, expected, tolerance = 0.001, note) {
    if (!isNear(found, expected, tolerance))
      fail(`expected ${show(expected)} ±${tolerance}, found ${show(found)}`, note);
  },
  throws(code, action) {
    try {
      action();
    } catch (error) {
      if (error.code !== code) fail(`expected ${code}, found ${error.code}: ${error.message}`);
      return error;
    }
    return fail(`expected ${code}, but nothing was thrown`);
  },
  /** Resolves in the `$.update` phase after `n` more whole ticks, events included. */
  ticks: (n = 1) => until($.time.tick, n),
  /** The same for frames, which also pass in a pause. */
  frames: (n = 1) => until($.time.frame, n),
});

let waiting = [];

function until(clock, n) {
  return new Promise((resolve) => waiting.push({ clock, end: clock() + n, resolve }));
}

$.update(() => {
  const due = waiting.filter(({ clock, end }) => clock() >= end);
  waiting = waiting.filter((waiter) => !due.includes(waiter));
  for (const { resolve } of due) resolve();
});

// What the tests of drawing share.

export const [BLACK, RED, GREEN, BLUE, WHITE] = ['000000', 'ff0000', '00ff00', '0000ff', 'ffffff'];

/** Makes world pixels the window's, on black. */
export function blank() {
  const { w, h } = $.gfx.size();
  $.world.color('#000');
  $.camera.at(w / 2, h / 2);
}

/** The colours of some points in the next frame, as hex. */
export async function colors(...points) {
  const hex = (pixel) => pixel.slice(0, 3).reduce((text, channel) => text + channel.toString(16).padStart(2, '0'), '');
  return (await $.test.pixels(points)).map(hex);
}

export const row = (y, from, to) => Array.from({ length: to - from }, (_, index) => [from + index, y]);

/** A small landscape about the origin, with bright and dark parts and straight edges. */
export function landscape() {
  $.world.color('#34507c');
  $('<circle>', { x: 70, y: -45, radius: 16, color: '#fff4c8' });
  for (let index = -6; index <= 6; index++) {
    $('<rect>', { x: index * 34, y: 20, w: 8, h: 60 + (index % 3) * 14, color: '#4a3830' });
    $('<circle>', { x: index * 34, y: -12 - (index % 3) * 7, radius: 15, color: index % 2 ? '#3c8c50' : '#5aa848' });
  }
  $('<rect>', { y: 140, w: 800, h: 190, color: '#6c8440' });
  for (const x of [-80, 0, 60]) $('<sprite>', { x, y: 38, src: 'drawing/mushroom.png' }).size(32, 32);
}

//! Tests that draw, and look at the pixels.

mod sprites;
mod text;
mod tiles;

use sente_kernel::Color;

const BLACK: Color = Color::hex(0x000000);
const RED: Color = Color::hex(0xff0000);
const GREEN: Color = Color::hex(0x00ff00);
const BLUE: Color = Color::hex(0x0000ff);
const WHITE: Color = Color::WHITE;
const MAGENTA: Color = Color::hex(0xff00ff);

/// Top left, top right, bottom left, bottom right.
const QUARTERS: [Color; 4] = [RED, GREEN, BLUE, WHITE];

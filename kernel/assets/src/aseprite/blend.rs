//! Aseprite's layer blend modes: those of the W3C's compositing specification, and add, subtract and divide.

use glam::{Vec3, Vec4};

use super::Pixel;

/// `mode` is the number in the file. Both pixels have straight alpha.
#[inline]
pub fn blend(below: Pixel, above: Pixel, mode: u16, opacity: u8) -> Pixel {
    match (below[3], above[3], opacity) {
        (_, 0, _) | (_, _, 0) => below,
        (0, _, 255) => above,
        (_, 255, 255) if mode == 0 => above,
        _ => mix(below, above, mode, opacity),
    }
}

fn mix(below: Pixel, above: Pixel, mode: u16, opacity: u8) -> Pixel {
    let [below, above] = [below, above].map(|pixel| Vec4::from(pixel.map(f32::from)) / 255.0);
    let cover = above.w * f32::from(opacity) / 255.0;
    let alpha = cover + below.w - cover * below.w;
    let over = |color: Vec3| below.truncate().lerp(color, cover / alpha);
    let blended = over(blended(below.truncate(), above.truncate(), mode).clamp(Vec3::ZERO, Vec3::ONE));
    // Where the backdrop is faint, Aseprite fades from the mode to normal in these two steps.
    let color = over(above.truncate()).lerp(blended, below.w).lerp(blended, below.w * cover);
    color.extend(alpha).to_array().map(|channel| (channel * 255.0).round() as u8)
}

fn blended(below: Vec3, above: Vec3, mode: u16) -> Vec3 {
    match mode {
        12 => with_luminosity(with_saturation(above, saturation(below)), luminosity(below)),
        13 => with_luminosity(with_saturation(below, saturation(above)), luminosity(below)),
        14 => with_luminosity(above, luminosity(below)),
        15 => with_luminosity(below, luminosity(above)),
        _ => Vec3::from([0, 1, 2].map(|channel| separable(below[channel], above[channel], mode))),
    }
}

fn separable(b: f32, s: f32, mode: u16) -> f32 {
    match mode {
        1 => b * s,
        2 => b + s - b * s,
        3 => separable(s, b, 8),
        4 => b.min(s),
        5 => b.max(s),
        6 => separable(b, 1.0 - s, 18),
        7 => 1.0 - separable(1.0 - b, s, 18),
        8 if s < 0.5 => 2.0 * b * s,
        8 => separable(b, 2.0 * s - 1.0, 2),
        9 if s <= 0.5 => b - (1.0 - 2.0 * s) * b * (1.0 - b),
        9 => b + (2.0 * s - 1.0) * (if b <= 0.25 { ((16.0 * b - 12.0) * b + 4.0) * b } else { b.sqrt() } - b),
        10 => (b - s).abs(),
        11 => b + s - 2.0 * b * s,
        16 => b + s,
        17 => b - s,
        18 if b == 0.0 => 0.0,
        18 => (b / s).min(1.0),
        _ => s,
    }
}

fn luminosity(color: Vec3) -> f32 {
    color.dot(Vec3::new(0.3, 0.59, 0.11))
}

fn saturation(color: Vec3) -> f32 {
    color.max_element() - color.min_element()
}

fn with_saturation(color: Vec3, wanted: f32) -> Vec3 {
    if saturation(color) > 0.0 { (color - color.min_element()) * wanted / saturation(color) } else { Vec3::ZERO }
}

fn with_luminosity(color: Vec3, wanted: f32) -> Vec3 {
    let color = color + (wanted - luminosity(color));
    match (color.min_element(), color.max_element()) {
        (least, _) if least < 0.0 => wanted + (color - wanted) * wanted / (wanted - least),
        (_, most) if most > 1.0 => wanted + (color - wanted) * (1.0 - wanted) / (most - wanted),
        _ => color,
    }
}

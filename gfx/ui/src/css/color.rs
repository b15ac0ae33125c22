//! Colours. In RCSS the alpha of `rgba` runs to 255, and that of the other functions to 1.

use cssparser::color::{parse_hash_color, parse_named_color};
use glam::{Mat3, Vec3};

use super::parts::Part;
use super::values::{Amount, Unit};
use crate::Color;

pub fn color(part: &Part) -> Option<Color> {
    match part {
        _ if part.is("transparent") => Some(Color::default()),
        Part::Word(word) => match word.strip_prefix('#') {
            Some(digits) => parse_hash_color(digits.as_bytes()).ok().map(|(r, g, b, a)| Color([r, g, b, byte(a)])),
            None => parse_named_color(word).ok().map(|(r, g, b)| Color([r, g, b, 255])),
        },
        Part::Call(name, parts) => function(name, parts),
        _ => None,
    }
}

fn byte(channel: f32) -> u8 {
    (channel * 255.0).round() as u8
}

fn function(name: &str, parts: &[Part]) -> Option<Color> {
    let given = parts.iter().filter(|part| **part != Part::Comma && !part.is("/"));
    let given = given.map(|part| if part.is("none") { Some(Amount(0.0, Unit::Number)) } else { part.amount() });
    let amounts: Vec<Amount> = given.collect::<Option<_>>().filter(|all: &Vec<_>| matches!(all.len(), 3 | 4))?;
    // `full` is the number that 100% stands for.
    let channel = |index: usize, full: f32| match amounts[index] {
        Amount(percent, Unit::Percent) => 0.01 * percent * full,
        Amount(radians, Unit::Radians) => radians.to_degrees(),
        Amount(number, _) => number,
    };
    let polar = |lightness, chroma: f32| {
        let (sine, cosine) = channel(2, 360.0).to_radians().sin_cos();
        Vec3::new(lightness, chroma * cosine, chroma * sine)
    };
    let rgb = match name {
        "rgb" | "rgba" => Vec3::from([0, 1, 2].map(|index| channel(index, 255.0))) / 255.0,
        "hsl" | "hsla" => from_hsl(channel(0, 360.0), 0.01 * channel(1, 100.0), 0.01 * channel(2, 100.0)),
        "lab" => from_lab(Vec3::new(channel(0, 100.0), channel(1, 125.0), channel(2, 125.0))),
        "lch" => from_lab(polar(channel(0, 100.0), channel(1, 150.0))),
        "oklab" => from_oklab(Vec3::new(channel(0, 1.0), channel(1, 0.4), channel(2, 0.4))),
        "oklch" => from_oklab(polar(channel(0, 1.0), channel(1, 0.4))),
        _ => return None,
    };
    let alpha = match amounts.get(3) {
        None => 1.0,
        // As an alpha out of 255 a fraction would be invisible, so it can only be meant as in CSS.
        Some(&Amount(number, Unit::Number)) if name.starts_with("rgb") && number >= 1.0 => number / 255.0,
        Some(_) => channel(3, 1.0),
    };
    Some(Color(rgb.extend(alpha).to_array().map(byte)))
}

fn from_hsl(hue_deg: f32, saturation: f32, lightness: f32) -> Vec3 {
    let reach = saturation * lightness.min(1.0 - lightness);
    Vec3::new(0.0, 8.0, 4.0).map(|start| {
        let sector = (start + hue_deg / 30.0).rem_euclid(12.0);
        lightness - reach * (sector - 3.0).min(9.0 - sector).clamp(-1.0, 1.0)
    })
}

fn from_linear(rows: [[f32; 3]; 3], source: Vec3) -> Vec3 {
    let linear = Mat3::from_cols_array_2d(&rows).transpose() * source;
    linear.map(|light| if light <= 0.003_130_8 { 12.92 * light } else { 1.055 * light.powf(1.0 / 2.4) - 0.055 })
}

fn from_lab(lab: Vec3) -> Vec3 {
    let y = (lab.x + 16.0) / 116.0;
    let expand = |root: f32| if root > 6.0 / 29.0 { root.powi(3) } else { (root - 4.0 / 29.0) * 108.0 / 841.0 };
    let xyz = Vec3::new(y + lab.y / 500.0, y, y - lab.z / 200.0).map(expand) * Vec3::new(0.95047, 1.0, 1.08883);
    from_linear([[3.24045, -1.53714, -0.49853], [-0.96927, 1.87601, 0.04156], [0.05564, -0.20403, 1.05723]], xyz)
}

fn from_oklab(lab: Vec3) -> Vec3 {
    let roots = lab.x + lab.y * Vec3::new(0.39634, -0.10556, -0.08948) + lab.z * Vec3::new(0.2158, -0.06385, -1.29149);
    let rows = [[4.07674, -3.30771, 0.23097], [-1.26844, 2.60976, -0.34132], [-0.0042, -0.70342, 1.70761]];
    from_linear(rows, roots * roots * roots)
}

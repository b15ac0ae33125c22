//! Colours as authors write them: sRGB bytes with straight alpha.

use bytemuck::{Pod, Zeroable};
use serde::{Deserialize, Serialize};

/// Red, green, blue, alpha.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Pod, Zeroable, Serialize, Deserialize)]
#[repr(transparent)]
pub struct Color(pub [u8; 4]);

const NAMED: &[(&str, u32)] = &[
    ("black", 0x000000),
    ("white", 0xffffff),
    ("red", 0xff0000),
    ("gray", 0x808080),
    ("grey", 0x808080),
    ("green", 0x00c800),
    ("blue", 0x0064ff),
    ("yellow", 0xffdc00),
    ("orange", 0xff9600),
    ("purple", 0xa03cdc),
    ("pink", 0xff69b4),
    ("cyan", 0x00dcdc),
    ("brown", 0x96643c),
    ("lime", 0xa0ff3c),
    ("navy", 0x141e50),
    ("sky", 0x78c8ff),
];

impl Color {
    pub const WHITE: Self = Self([255; 4]);
    pub const TRANSPARENT: Self = Self([0; 4]);

    /// From `0xRRGGBB`.
    pub const fn hex(rgb: u32) -> Self {
        Self((rgb << 8 | 0xff).to_be_bytes())
    }

    /// Red is the low byte.
    pub fn from_packed(packed: u32) -> Self {
        Self(packed.to_le_bytes())
    }

    pub fn packed(self) -> u32 {
        u32::from_le_bytes(self.0)
    }

    /// Channels run to 255. An alpha of 1 or less is a fraction, and a larger one a byte.
    pub fn from_channels([r, g, b, a]: [f64; 4]) -> Self {
        Self([r, g, b, if a <= 1.0 { a * 255.0 } else { a }].map(|channel| channel.round() as u8))
    }

    /// `#rgb`, `#rgba`, `#rrggbb`, `#rrggbbaa`, `rgb()`, `rgba()` or a name, in any letter case.
    pub fn parse(text: &str) -> Option<Self> {
        let text = text.trim();
        if let Some(digits) = text.strip_prefix('#') {
            return Self::parse_hex(digits.as_bytes());
        }
        if let Some((function, list)) = text.strip_suffix(')').and_then(|text| text.split_once('(')) {
            let is_rgb = ["rgb", "rgba"].iter().any(|name| function.trim().eq_ignore_ascii_case(name));
            return Self::parse_list(list).filter(|_| is_rgb);
        }
        if text.eq_ignore_ascii_case("transparent") {
            return Some(Self::TRANSPARENT);
        }
        NAMED.iter().find(|(name, _)| text.eq_ignore_ascii_case(name)).map(|&(_, rgb)| Self::hex(rgb))
    }

    fn parse_hex(digits: &[u8]) -> Option<Self> {
        let width = match digits.len() {
            3 | 4 => 1,
            6 | 8 => 2,
            _ => return None,
        };
        let nibble = |digit: u8| char::from(digit).to_digit(16);
        let mut color = Self::WHITE;
        for (channel, pair) in color.0.iter_mut().zip(digits.chunks(width)) {
            *channel = (nibble(pair[0])? * 16 + nibble(pair[width - 1])?) as u8;
        }
        Some(color)
    }

    fn parse_list(list: &str) -> Option<Self> {
        let mut channels = [f64::NAN, f64::NAN, f64::NAN, 1.0];
        for (index, number) in list.split([',', ' ', '/']).filter(|number| !number.is_empty()).enumerate() {
            *channels.get_mut(index)? = number.parse().ok()?;
        }
        channels.iter().all(|channel| channel.is_finite()).then(|| Self::from_channels(channels))
    }

    #[inline]
    pub fn faded(self, alpha: f32) -> Self {
        let [r, g, b, a] = self.0;
        Self([r, g, b, (f32::from(a) * alpha + 0.5) as u8])
    }

    /// Each channel from 0 to 1.
    #[inline]
    pub fn to_unit(self) -> [f32; 4] {
        self.0.map(|channel| f32::from(channel) / 255.0)
    }
}

impl std::fmt::Display for Color {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        match u32::from_be_bytes(self.0) {
            rgba if rgba & 0xff == 0xff => write!(f, "#{:06x}", rgba >> 8),
            rgba => write!(f, "#{rgba:08x}"),
        }
    }
}

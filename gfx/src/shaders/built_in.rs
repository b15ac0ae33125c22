//! The shaders that every game has. A test validates them, so that no game has to as it starts.

use sente_kernel::Color;

use super::{Param, Shader, ShaderId, params};

/// The first ones, which a game can neither name nor replace.
pub(super) const N_PRIVATE: usize = 6;

impl ShaderId {
    pub(crate) const COPY: Self = Self(0);
    pub(crate) const BLOOM_BRIGHT: Self = Self(1);
    pub(crate) const BLOOM_DOWN: Self = Self(2);
    pub(crate) const BLOOM_UP: Self = Self(3);
    pub const GRADING: Self = Self(4);
    pub const FOG: Self = Self(5);
    pub(crate) const FLASH: Self = Self(6);

    pub fn is_private(self) -> bool {
        usize::from(self.0) < N_PRIVATE
    }
}

macro_rules! wgsl {
    ($($file:literal),*) => { concat!($(include_str!(concat!("built_in/", $file, ".wgsl"))),*) };
}

pub(super) const PLAIN_WGSL: &str = wgsl!("copy");

fn numbers(defaults: &[(&str, f32)], others: impl IntoIterator<Item = Param>) -> Vec<Param> {
    defaults.iter().map(|&(name, default)| Param::number(name, default)).chain(others).collect()
}

/// The passes of the bloom read the grading's own row.
fn grading() -> Vec<Param> {
    let off = "glow vignette chromatic grain scanline posterize lens brightness blood tint_amount".split(' ');
    let rest = [
        ("saturation", 1.0),
        ("contrast", 1.0),
        ("bloom_threshold", 0.75),
        ("bloom_radius", 1.0),
        ("centerX", 0.5),
        ("centerY", 0.5),
        ("radius", 0.35),
    ];
    numbers(&rest, off.map(|name| Param::number(name, 0.0)).chain([Param::vector("tint", &[1.0; 3])]))
}

pub(super) fn shaders() -> Vec<Shader> {
    let color = |rgb| [Param::color("color", Color::hex(rgb))];
    let fog = [("density", 0.4), ("layers", 3.0), ("speed", 14.0), ("ground", 0.0), ("scale", 1.0), ("edge", 0.0)];
    let ripple = [("x", 0.0), ("y", 0.0), ("radius", 100.0), ("width", 48.0), ("strength", 12.0)];
    let tape = [("jitter", 1.0), ("smear", 1.0), ("crease", 1.0), ("snow", 1.0)];
    let all = [
        ("<copy>", PLAIN_WGSL, Vec::new()),
        ("<bloom bright>", wgsl!("bloom_bright", "halved"), grading()),
        ("<bloom down>", wgsl!("bloom_down", "halved"), Vec::new()),
        ("<bloom up>", wgsl!("bloom_up"), grading()),
        ("<post>", wgsl!("grading"), grading()),
        ("<fog>", wgsl!("fog"), numbers(&fog, color(0x9fb3c8))),
        ("flash", wgsl!("flash"), numbers(&[("amount", 0.8)], color(0xffffff))),
        ("dissolve", wgsl!("dissolve"), numbers(&[("threshold", 0.5), ("scale", 64.0)], color(0xff9933))),
        ("chroma", wgsl!("chroma"), numbers(&[("offset", 0.01)], [])),
        (
            "wave",
            wgsl!("wave"),
            numbers(&[("amplitude", 0.03), ("frequency", 24.0), ("phase", 0.0), ("speed", 0.0)], []),
        ),
        ("outline", wgsl!("outline"), numbers(&[("width", 1.0)], color(0xffffff))),
        ("pixelate", wgsl!("pixelate"), numbers(&[("size", 4.0)], [])),
        ("blur", wgsl!("blur"), numbers(&[("radius", 4.0)], [])),
        ("antialias", wgsl!("antialias"), numbers(&[("threshold", 0.1)], [])),
        ("haze", wgsl!("haze"), numbers(&[("strength", 3.0), ("scale", 48.0), ("speed", 40.0)], [])),
        ("ripple", wgsl!("ripple"), numbers(&ripple, [])),
        ("noise", wgsl!("noise"), numbers(&[("amount", 0.25), ("size", 2.0)], [])),
        ("tape", wgsl!("tape"), numbers(&tape, [])),
        ("crt", wgsl!("crt"), numbers(&[("curve", 0.12), ("lines", 240.0), ("mask", 0.25)], [])),
    ];
    let shader = |(name, code, params): (&str, &str, Vec<Param>)| Shader {
        name: name.to_owned(),
        wgsl: code.to_owned() + &params::wgsl(&params),
        params,
        revision: 0,
    };
    all.into_iter().map(shader).collect()
}

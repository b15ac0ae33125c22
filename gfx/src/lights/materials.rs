//! How a picture, or one node, answers to light.

use sente_kernel::Color;
use sente_kernel::nodes::ImageId;
use serde::{Deserialize, Serialize};

/// A factor from 0 to [`Amount::MAX`] in thousandths, so that materials compare exactly.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Amount(u16);

impl Amount {
    pub const MAX: f64 = 64.0;
    pub const ZERO: Self = Self(0);
    pub const ONE: Self = Self(1000);

    pub fn new(value: f64) -> Option<Self> {
        (0.0..=Self::MAX).contains(&value).then(|| Self((value * 1000.0).round() as u16))
    }

    pub fn get(self) -> f64 {
        f64::from(self.0) / 1000.0
    }

    pub(super) fn thousandths(self) -> u32 {
        self.0.into()
    }
}

/// What a node may set for itself, over its material.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Exposure {
    /// It takes the lights whose layers share a bit with this.
    pub mask: Option<u32>,
    /// If false, neither lights nor the ambient touch it.
    pub is_lit: Option<bool>,
    /// What it gives off, which multiplies an emissive map. With neither, it gives off its own colours.
    pub emission: Option<Color>,
    /// Unless given, 1 with an emissive map or colour and 0 without.
    pub emission_strength: Option<Amount>,
}

/// Its maps have the layout of the image that they go with, at any resolution.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Material {
    /// Red points to the right of the upright picture, and green to its top.
    pub normal: Option<ImageId>,
    /// As DirectX has it.
    pub is_green_down: bool,
    pub emissive: Option<ImageId>,
    pub tint: Color,
    /// Scales the slopes of the normal map.
    pub relief: Amount,
    /// The strength of highlights.
    pub shine: Amount,
    /// How much of the lights it takes.
    pub diffuse: Amount,
    /// The least that it is multiplied by, however dark the ambient.
    pub ambient: Amount,
    /// How much of the lights' glow lies over it.
    pub glow: Amount,
    pub exposure: Exposure,
}

impl Default for Material {
    fn default() -> Self {
        Self {
            normal: None,
            is_green_down: false,
            emissive: None,
            tint: Color::WHITE,
            relief: Amount::ONE,
            shine: Amount::ZERO,
            diffuse: Amount::ONE,
            ambient: Amount::ZERO,
            glow: Amount::ONE,
            exposure: Exposure::default(),
        }
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub enum MaterialChoice {
    #[default]
    OfImage,
    /// By its place among the definitions, so that it follows a new one of the same name.
    Defined(u32),
    Own(Material),
}

/// All that one node has of this.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Surface {
    pub material: MaterialChoice,
    pub exposure: Exposure,
}

#[derive(Clone, Serialize, Deserialize)]
pub struct Definition {
    pub name: String,
    /// The game path of the image that has this material wherever it is drawn.
    pub albedo: Option<String>,
    pub material: Material,
}

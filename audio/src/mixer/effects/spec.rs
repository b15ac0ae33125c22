//! An effect as a game describes it.

use serde::{Deserialize, Serialize};

/// Frequencies are in Hz and delays in ms. What is left out has its default.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(tag = "kind", rename_all = "lowercase", deny_unknown_fields)]
pub enum EffectSpec {
    #[default]
    None,
    Lowpass {
        #[serde(alias = "cutoff")]
        freq: Option<f32>,
        q: Option<f32>,
    },
    Highpass {
        #[serde(alias = "cutoff")]
        freq: Option<f32>,
        q: Option<f32>,
    },
    Echo {
        delay: Option<f32>,
        feedback: Option<f32>,
        dry: Option<f32>,
    },
    Tremolo {
        rate: Option<f32>,
        depth: Option<f32>,
    },
    Bitcrush {
        bits: Option<f32>,
        downsample: Option<f32>,
    },
    Ringmod {
        freq: Option<f32>,
        mix: Option<f32>,
    },
    Reverb {
        send: Option<f32>,
        room: Option<f32>,
        damp: Option<f32>,
        width: Option<f32>,
        dry: Option<f32>,
    },
}

/// An effect's values, in the order of its fields.
pub(super) type Values = [f32; 5];

impl EffectSpec {
    /// With defaults, and within the range where the effect is stable.
    pub(super) fn values(&self) -> Values {
        let or = |value: Option<f32>, default: f32, least: f32, most: f32| value.unwrap_or(default).clamp(least, most);
        let share = |value, default| or(value, default, 0.0, 1.0);
        let filter = |freq, default, q| [or(freq, default, 10.0, 22_000.0), or(q, 0.707, 0.1, 10.0), 0.0, 0.0, 0.0];
        match *self {
            Self::None => [0.0; 5],
            Self::Lowpass { freq, q } => filter(freq, 1200.0, q),
            Self::Highpass { freq, q } => filter(freq, 200.0, q),
            Self::Echo { delay, feedback, dry } => {
                [or(delay, 250.0, 4.0, 4000.0), or(feedback, 0.35, 0.0, 0.9), share(dry, 1.0), 0.0, 0.0]
            }
            Self::Tremolo { rate, depth } => [or(rate, 5.0, 0.0, 1000.0), share(depth, 0.5), 0.0, 0.0, 0.0],
            Self::Bitcrush { bits, downsample } => {
                [or(bits, 6.0, 1.0, 16.0), or(downsample, 1.0, 1.0, 64.0), 0.0, 0.0, 0.0]
            }
            Self::Ringmod { freq, mix } => [or(freq, 220.0, 0.0, 20_000.0), share(mix, 1.0), 0.0, 0.0, 0.0],
            Self::Reverb { send, room, damp, width, dry } => {
                [share(send, 0.35), share(room, 0.5), share(damp, 0.5), share(width, 1.0), share(dry, 1.0)]
            }
        }
    }

    /// Whether an effect made for `self` can glide to `other`, and keep what is ringing in it.
    pub(crate) fn can_become(&self, other: &Self) -> bool {
        match (self, other) {
            (Self::Echo { .. }, Self::Echo { .. }) => self.values()[0] == other.values()[0],
            _ => std::mem::discriminant(self) == std::mem::discriminant(other),
        }
    }
}

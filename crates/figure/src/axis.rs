//! What a figure says about one of its axes.

use serde::{Deserialize, Serialize};

/// Values beyond this count as off the scale, so that differences of two never overflow.
pub(crate) const FARTHEST: f64 = 1e300;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub enum Scale {
    #[default]
    Linear,
    Log,
}

impl Scale {
    /// A value's position along the axis, if the scale has one for it.
    pub(crate) fn position(self, value: f64) -> Option<f64> {
        let position = match self {
            Self::Linear => value,
            Self::Log => value.log10(),
        };
        position
            .is_finite()
            .then(|| position.clamp(-FARTHEST, FARTHEST))
    }
}

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Axis {
    pub label: String,
    pub scale: Scale,
    /// `[low, high]`, or empty to fit the data.
    #[serde(default, with = "crate::numbers")]
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub range: Vec<f64>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub names: Vec<String>,
}

//! A centre and a scale for an input.

/// An input written as `(x - centre) / scale`.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Frame {
    pub centre: f64,
    pub scale: f64,
}

impl Frame {
    pub const PLAIN: Self = Self {
        centre: 0.0,
        scale: 1.0,
    };

    /// Round numbers that bring a range to about \[−1, 1\].
    pub fn round((low, high): (f64, f64)) -> Self {
        let half = (high - low) / 2.0;
        if half == 0.0 {
            return Self::PLAIN;
        }
        let power = half.log10().floor();
        let times = |n: f64| format!("{n}e{power}").parse().unwrap_or(n);
        let digit = match half / times(1.0) {
            ..1.5 => 1.0,
            ..3.5 => 2.0,
            ..7.5 => 5.0,
            _ => 10.0,
        };
        Self {
            centre: times(((low + half) / times(1.0)).round()) + 0.0,
            scale: times(digit),
        }
    }

    /// The largest size in a range.
    pub fn reach(self, (low, high): (f64, f64)) -> f64 {
        (high - self.centre).max(self.centre - low) / self.scale
    }
}

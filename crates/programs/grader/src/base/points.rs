//! Points, in whole hundredths, so that they add up exactly.

use std::{
    fmt,
    iter::Sum,
    ops::{Add, Sub},
    str::FromStr,
};

use anyhow::{Context, Result, ensure};
use serde::{Deserialize, Deserializer, Serialize, Serializer};

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub struct Points(i64);

impl Points {
    pub const ZERO: Self = Self(0);
    pub const FOR_A_LESSON: Self = Self(1000);
    pub const HUNDRED: Self = Self(10_000);
    const MOST: Self = Self(100_000_000);

    /// The share of step `step` among `steps`. The first ones get the odd hundredths.
    pub fn share(self, step: usize, steps: usize) -> Self {
        let steps = steps as i64;
        Self(self.0 / steps + i64::from((step as i64) < self.0 % steps))
    }

    pub fn number(self) -> f64 {
        self.0 as f64 / 100.0
    }

    /// What is left after taking off `percent`.
    pub fn less(self, percent: f64) -> Self {
        let taken = (self.0 as f64 * percent.min(100.0) / 100.0).round() as i64;
        Self(self.0 - taken)
    }

    /// A number as a spreadsheet writes it: with a sign, either decimal mark and any decimals.
    pub fn in_cell(cell: &str) -> Option<Self> {
        let text = cell
            .trim()
            .trim_start_matches('\'')
            .replace(['−', '–'], "-");
        // The accounting format has brackets for a minus.
        let bracketed = text
            .strip_prefix('(')
            .and_then(|rest| rest.strip_suffix(')'));
        let text = bracketed.map_or(text.clone(), |number| format!("-{number}"));
        let may_be_thousands = text
            .split_once(',')
            .is_some_and(|(_, rest)| rest.len() == 3);
        let number: f64 = text.replace(',', ".").parse().ok()?;
        let hundredths = (number * 100.0).round();
        (hundredths.abs() <= Self::MOST.0 as f64 && !may_be_thousands)
            .then_some(Self(hundredths as i64))
    }

    /// Which of `bands` equal parts of `whole` this is in. The last one includes `whole`.
    pub fn band_of(self, whole: Self, bands: usize) -> usize {
        ((self.0 * bands as i64 / whole.0.max(1)) as usize).min(bands - 1)
    }

    /// The same share of `to` as this is of `from`.
    pub fn scaled(self, from: Self, to: Self) -> Self {
        match from == Self::ZERO {
            true => self,
            false => Self((self.0 as f64 * to.0 as f64 / from.0 as f64).round() as i64),
        }
    }
}

impl FromStr for Points {
    type Err = anyhow::Error;

    fn from_str(text: &str) -> Result<Self> {
        let (whole, fraction) = text.trim().split_once('.').unwrap_or((text.trim(), ""));
        let digits = format!("{whole}{fraction:0<2}");
        ensure!(
            whole.len() + fraction.len() > 0
                && fraction.len() <= 2
                && digits.bytes().all(|byte| byte.is_ascii_digit()),
            "give one number with at most two decimals, such as 7.5"
        );
        let points = digits
            .parse()
            .ok()
            .map(Self)
            .filter(|points| *points <= Self::MOST);
        points.with_context(|| format!("the most is {} points", Self::MOST))
    }
}

impl fmt::Display for Points {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.number().fmt(f)
    }
}

impl Serialize for Points {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.serialize_f64(self.number())
    }
}

impl<'de> Deserialize<'de> for Points {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        f64::deserialize(deserializer).map(|number| Self((number * 100.0).round() as i64))
    }
}

impl Add for Points {
    type Output = Self;

    fn add(self, other: Self) -> Self {
        Self(self.0 + other.0)
    }
}

impl Sub for Points {
    type Output = Self;

    fn sub(self, other: Self) -> Self {
        Self(self.0 - other.0)
    }
}

impl Sum for Points {
    fn sum<I: Iterator<Item = Self>>(points: I) -> Self {
        Self(points.map(|points| points.0).sum())
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    #[test]
    fn a_spreadsheets_numbers_are_read_or_refused() {
        let read = ["7,5", " +2 ", "−1.5", "'-2", "3.3333333", "(10.00)"].map(Points::in_cell);
        assert_eq!(
            read,
            [750, 200, -150, -200, 333, -1000].map(|n| Some(Points(n)))
        );
        for bad in ["1,000", "50%", "3/4", "NaN", "inf", "#REF!", ""] {
            assert_eq!(Points::in_cell(bad), None, "{bad}");
        }
    }

    proptest! {
        #![proptest_config(ProptestConfig {
            rng_seed: prop::test_runner::RngSeed::Fixed(1),
            failure_persistence: None,
            ..ProptestConfig::default()
        })]

        #[test]
        fn shares_are_even_and_add_up_exactly(hundredths in 0..=Points::MOST.0, steps in 1..9_usize) {
            let whole = Points(hundredths);
            let shown = |step| whole.share(step, steps).to_string().parse::<Points>().unwrap();
            prop_assert_eq!((0..steps).map(shown).sum::<Points>(), whole);
            prop_assert!(shown(0).0 - shown(steps - 1).0 <= 1);
        }
    }
}

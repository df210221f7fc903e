//! Double-double arithmetic: a number as the sum of two `f64`, good to about 32 digits.
//!
//! It has no branches, so loops over it vectorise. It gives the same bits with a fused multiply-add
//! as without.

use std::{
    iter::Sum,
    ops::{Add, Div, Mul, Sub},
};

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Wide {
    /// The nearest `f64`.
    pub high: f64,
    pub low: f64,
}

impl Wide {
    pub const ZERO: Self = Self::new(0.0);
    pub const ONE: Self = Self::new(1.0);

    #[inline]
    pub const fn new(high: f64) -> Self {
        Self { high, low: 0.0 }
    }

    /// `a + b`, with no rounding (Knuth's two-sum).
    #[inline]
    pub fn exact_sum(a: f64, b: f64) -> Self {
        let high = a + b;
        let from_b = high - a;
        let low = (a - (high - from_b)) + (b - from_b);
        Self { high, low }
    }

    /// `a × b`, with no rounding (Dekker's product).
    #[inline]
    fn exact_product(a: f64, b: f64) -> Self {
        let halves = |value: f64| {
            let shifted = value * ((1 << 27) + 1) as f64;
            let top = shifted - (shifted - value);
            (top, value - top)
        };
        let ((a_top, a_rest), (b_top, b_rest)) = (halves(a), halves(b));
        let high = a * b;
        let low = a_top * b_top - high + a_top * b_rest + a_rest * b_top + a_rest * b_rest;
        Self { high, low }
    }

    /// `FUSED` is quicker where the processor has that instruction, and far slower elsewhere.
    #[inline(always)]
    pub fn times<const FUSED: bool>(self, other: Self) -> Self {
        let product = if FUSED {
            let high = self.high * other.high;
            let low = self.high.mul_add(other.high, -high);
            Self { high, low }
        } else {
            Self::exact_product(self.high, other.high)
        };
        product.corrected(self.high * other.low + self.low * other.high)
    }

    /// Takes in a correction that is far smaller than the number.
    #[inline]
    fn corrected(self, correction: f64) -> Self {
        let small = self.low + correction;
        let high = self.high + small;
        let low = small - (high - self.high);
        Self { high, low }
    }

    /// Exact, if `factor` is a power of two.
    #[inline]
    pub fn scaled(self, factor: f64) -> Self {
        let (high, low) = (self.high * factor, self.low * factor);
        Self { high, low }
    }
}

impl Add for Wide {
    type Output = Self;

    #[inline]
    fn add(self, other: Self) -> Self {
        Self::exact_sum(self.high, other.high).corrected(self.low + other.low)
    }
}

impl Sub for Wide {
    type Output = Self;

    #[inline]
    fn sub(self, other: Self) -> Self {
        self.add(other.scaled(-1.0))
    }
}

impl Mul for Wide {
    type Output = Self;

    #[inline]
    fn mul(self, other: Self) -> Self {
        self.times::<false>(other)
    }
}

impl Div for Wide {
    type Output = Self;

    fn div(self, other: Self) -> Self {
        let first = Self::new(self.high / other.high);
        first.corrected((self - first * other).high / other.high)
    }
}

impl Sum for Wide {
    fn sum<I: Iterator<Item = Self>>(terms: I) -> Self {
        terms.fold(Self::ZERO, Add::add)
    }
}

pub fn dot(a: &[Wide], b: &[Wide]) -> Wide {
    a.iter().zip(b).map(|(&a, &b)| a * b).sum()
}

#[cfg(test)]
mod tests {
    use proptest::{prelude::*, test_runner::RngSeed};

    use super::*;

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), ..Default::default() })]

        #[test]
        fn it_agrees_with_128_bit_integers(whole in prop::array::uniform4(-1_i64 << 50..1 << 50)) {
            let [a, b, c, d] = whole.map(i128::from);
            let [wide_a, wide_b, wide_c, wide_d] = whole.map(|n| Wide::new(n as f64));
            let result = wide_a * wide_b - wide_c * wide_d;
            prop_assert_eq!(result.high as i128 + result.low as i128, a * b - c * d);
            // MinGW's software `fma` is not exact. `fit` fuses only with the processor's instruction.
            if !cfg!(all(windows, target_env = "gnu")) {
                prop_assert_eq!(result.times::<true>(wide_b), result * wide_b);
            }
            let back = result / wide_a * wide_a;
            prop_assert!((back - result).high.abs() <= 1e-31 * result.high.abs());
        }
    }
}

//! Feature matrices made from one input.

use anyhow::{Result, ensure};
use candle_core::Tensor;

use crate::{
    kernels::{LANES, larger, vectorised},
    table::{Table, any_column, finite_column},
    tensor::{by_blocks, by_lanes, owning, room},
    trace,
};

/// Far beyond what f64 can fit. A larger degree is a slip, and would exhaust memory.
const MAX_DEGREE: usize = 1000;

/// The `(n, degree + 1)` matrix with columns 1, x, x², ….
///
/// ```
/// use polyreg::{column, powers, values};
///
/// assert_eq!(values(&powers(&column(&[-2.0])?, 3)?)?, [1.0, -2.0, 4.0, -8.0]);
/// # anyhow::Ok(())
/// ```
pub fn powers(x: &Tensor, degree: usize) -> Result<Tensor> {
    trace::note("powers");
    by_recurrence(x, degree, |x, last, _| x * last)
}

/// The `(n, degree + 1)` matrix of Chebyshev polynomials T₀(t), T₁(t), ….
///
/// For `t` in \[−1, 1\] its columns stay unlike each other at any degree, where powers grow alike.
pub fn chebyshev(t: &Tensor, degree: usize) -> Result<Tensor> {
    trace::note("chebyshev");
    by_recurrence(t, degree, |t, last, before| 2.0 * t * last - before)
}

/// Columns 1, x, and then `next(x, last column, the one before)`.
fn by_recurrence(x: &Tensor, degree: usize, next: impl Fn(f64, f64, f64) -> f64) -> Result<Tensor> {
    ensure_degree(degree)?;
    let (x, width) = (finite_column("x", x)?, degree + 1);
    by_blocks(x.len(), width, &|rows, block| {
        // Four rows at a time, since each number in a row has to wait for the one before.
        for (x, block) in x[rows].chunks(4).zip(block.chunks_mut(4 * width)) {
            let places = [0, 1, 2, 3].map(|i: usize| i.min(x.len() - 1));
            let x = places.map(|i| x[i]);
            let (mut current, mut following) = ([1.0; 4], x);
            for k in 0..width {
                (0..4).for_each(|i| block[places[i] * width + k] = current[i]);
                let after = [0, 1, 2, 3].map(|i| next(x[i], following[i], current[i]));
                (current, following) = (following, after);
            }
        }
    })
}

pub(crate) fn ensure_degree(degree: usize) -> Result<()> {
    ensure!(
        degree <= MAX_DEGREE,
        "degree {degree} is over the limit of {MAX_DEGREE}"
    );
    Ok(())
}

/// `features` with a column of ones in front, for the intercept.
pub fn with_ones(features: &Tensor) -> Result<Tensor> {
    let table = Table::any("the feature matrix", features)?;
    // Only candle's own operations carry a gradient.
    if features.track_op() {
        let ones = features.narrow(1, 0, 1)?.ones_like()?;
        return Ok(Tensor::cat(&[&ones, features], 1)?.contiguous()?);
    }
    let mut numbers = room(table.rows * (table.columns + 1));
    for row in table.each_row() {
        numbers.push(1.0);
        numbers.extend_from_slice(row);
    }
    owning(numbers, table.rows, table.columns + 1)
}

/// The range of the training inputs, kept so that new inputs are mapped in the same way.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Interval {
    pub low: f64,
    pub high: f64,
}

impl Interval {
    /// From the smallest `x` to the largest.
    pub fn of(x: &Tensor) -> Result<Self> {
        trace::note("Interval::of");
        let table = any_column("x", x)?;
        let (whole, rest) = table.numbers.as_chunks::<LANES>();
        let mut last = [table.numbers[0]; LANES];
        last[..rest.len()].copy_from_slice(rest);
        // Finite numbers have a finite sum as a rule, which spares the check a pass of its own.
        let (lows, highs, sums) = vectorised(
            #[inline(always)]
            move || {
                let (mut lows, mut highs, mut sums) = (last, last, last);
                for x in whole {
                    for i in 0..LANES {
                        lows[i] = if lows[i] < x[i] { lows[i] } else { x[i] };
                        highs[i] = larger(highs[i], x[i]);
                        sums[i] += x[i];
                    }
                }
                (lows, highs, sums)
            },
        );
        if !sums.iter().all(|sum| sum.is_finite()) {
            table.ensure_finite("x")?;
        }
        Ok(Self {
            low: lows.into_iter().fold(f64::INFINITY, f64::min),
            high: highs.into_iter().fold(f64::NEG_INFINITY, f64::max),
        })
    }

    /// Sends `low` to −1 and `high` to 1. An interval of no width only shifts `low` to 0.
    pub fn map(&self, x: &Tensor) -> Result<Tensor> {
        trace::note("Interval::map");
        let (middle, half) = self.middle_and_half()?;
        by_lanes(&finite_column("x", x)?, |x| x.map(|x| (x - middle) / half))
    }

    pub(crate) fn middle_and_half(&self) -> Result<(f64, f64)> {
        let Self { low, high } = *self;
        let half = high / 2.0 - low / 2.0;
        ensure!(
            half.is_finite() && half >= 0.0,
            "[{low}, {high}] is no interval"
        );
        Ok((low + half, if half > 0.0 { half } else { 1.0 }))
    }
}

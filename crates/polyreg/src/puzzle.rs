//! The data of lesson 26. This file gives the answer away, so do that lesson before you read it.

use std::f64::consts::PI;

use anyhow::{Result, ensure};
use candle_core::Tensor;
use rand::Rng as _;

use crate::tensor::{into_matrix, map_rows};
use crate::{Dataset, Rng, add_noise, fast::dot, input::Matrix, permutation, trace};

/// The middle of each input's range, and half its width.
const RANGES: [(f64, f64); 4] = [(5.0, 5.0), (400.0, 200.0), (2.0, 1.0), (20.0, 25.0)];

/// A source of data with four inputs, of which one is useless.
///
/// Every puzzle's truth has the same form, with weights of its own.
///
/// ```
/// use polyreg::{Puzzle, mse, rng};
///
/// let puzzle = Puzzle::new(&mut rng(1));
/// let data = puzzle.sample(2000, &mut rng(2))?;
/// assert_eq!(data.x.dims(), [2000, 4]);
/// assert!((mse(&puzzle.truth(&data.x)?, &data.y)? - 1.0).abs() < 0.1);
/// # anyhow::Ok(())
/// ```
#[derive(Clone)]
pub struct Puzzle {
    level: f64,
    weights: [f64; 4],
}

impl Puzzle {
    /// A puzzle with weights drawn from `rng`.
    pub fn new(rng: &mut Rng) -> Self {
        trace::note("Puzzle");
        let level = rng.random_range(40.0..80.0);
        let weights = [9.0, 6.0, 4.0, 3.0].map(|size: f64| {
            let sign = if rng.random() { 1.0 } else { -1.0 };
            sign * size * rng.random_range(0.75..1.25)
        });
        Self { level, weights }
    }

    /// `n` rows, with noise of deviation 1 on y. Each input takes evenly spaced values over its
    /// whole range, in an order of its own.
    pub fn sample(&self, n: usize, rng: &mut Rng) -> Result<Dataset> {
        ensure!(n >= 2, "a sample needs at least 2 rows, but n is {n}");
        let mut cells = vec![0.0; n * RANGES.len()];
        for (input, (middle, half)) in RANGES.into_iter().enumerate() {
            for (row, place) in permutation(rng, n).into_iter().enumerate() {
                let mapped = 2.0 * place as f64 / (n - 1) as f64 - 1.0;
                cells[row * RANGES.len() + input] = middle + half * mapped;
            }
        }
        let x = into_matrix(cells, n, RANGES.len())?;
        let y = add_noise(&self.truth(&x)?, 1.0, rng)?;
        Ok(Dataset { x, y })
    }

    /// The `(n, 1)` values without noise at the `(n, 4)` inputs `x`.
    pub fn truth(&self, x: &Tensor) -> Result<Tensor> {
        trace::note("Puzzle");
        let x = Matrix::finite("x", x)?;
        let k = x.width;
        ensure!(k == RANGES.len(), "x must have 4 columns, but has {k}");
        map_rows(&x, 1, |row, y| {
            let mapped = |j: usize| (row[j] - RANGES[j].0) / RANGES[j].1;
            let (a, b, d) = (mapped(0), mapped(1), mapped(3));
            y[0] = self.level + dot(&self.weights, &[(PI * b).cos(), a * d, a, d * d]);
        })
    }
}

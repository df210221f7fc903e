//! Seeded randomness. candle's own CPU generator cannot be seeded.

use anyhow::{Context, Result};
use candle_core::Tensor;
use rand::{Rng as _, SeedableRng, seq::SliceRandom};
use rand_distr::{StandardNormal, Uniform};

use crate::input::{ensure_not_negative, finite_column};
use crate::{fast::collect, tensor::into_matrix, trace};

/// The generator. Unlike rand's `StdRng`, it draws the same numbers in every version.
pub type Rng = rand_chacha::ChaCha8Rng;

/// A generator whose draws depend on `seed` alone.
pub fn rng(seed: u64) -> Rng {
    Rng::seed_from_u64(seed)
}

/// A `(rows, columns)` tensor of standard normal draws, drawn row by row.
pub fn normal(rng: &mut Rng, rows: usize, columns: usize) -> Result<Tensor> {
    let draws = (0..rows.saturating_mul(columns)).map(|_| rng.sample(StandardNormal));
    into_matrix(collect(draws), rows, columns)
}

/// An `(n, 1)` tensor of draws from `low` up to `high`.
pub fn uniform(rng: &mut Rng, low: f64, high: f64, n: usize) -> Result<Tensor> {
    let range = Uniform::new(low, high)
        .with_context(|| format!("cannot draw numbers from {low:?} up to {high:?}"))?;
    into_matrix(collect((0..n).map(|_| rng.sample(range))), n, 1)
}

/// The numbers `0..n` in a random order.
pub fn permutation(rng: &mut Rng, n: usize) -> Vec<usize> {
    let mut order = collect(0..n);
    order.shuffle(rng);
    order
}

/// `y` plus Gaussian noise of standard deviation `sigma`: one draw for each row, from the top.
pub fn add_noise(y: &Tensor, sigma: f64, rng: &mut Rng) -> Result<Tensor> {
    trace::note("add_noise");
    ensure_not_negative("sigma", sigma)?;
    let noise = normal(rng, finite_column("y", y)?.height, 1)?;
    Ok((y + (noise * sigma)?)?)
}

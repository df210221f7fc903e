//! Seeded randomness. candle's own CPU generator cannot be seeded.

use anyhow::{Result, ensure};
use candle_core::Tensor;
use rand::{Rng as _, SeedableRng, seq::SliceRandom};
use rand_distr::{StandardNormal, Uniform};

use crate::{
    table::finite_column,
    tensor::{owning, room},
    trace,
};

/// The generator. Unlike rand's `StdRng`, it draws the same numbers in every version.
pub type Rng = rand_chacha::ChaCha8Rng;

/// A generator whose draws depend on `seed` alone.
pub fn rng(seed: u64) -> Rng {
    Rng::seed_from_u64(seed)
}

/// A `(rows, columns)` tensor of standard normal draws, drawn row by row.
pub fn normal(rng: &mut Rng, rows: usize, columns: usize) -> Result<Tensor> {
    let count = rows.saturating_mul(columns);
    let mut draws = room(count);
    draws.extend((0..count).map(|_| rng.sample::<f64, _>(StandardNormal)));
    owning(draws, rows, columns)
}

/// An `(n, 1)` tensor of draws from `low` up to `high`.
pub fn uniform(rng: &mut Rng, low: f64, high: f64, n: usize) -> Result<Tensor> {
    let (range, mut draws) = (Uniform::new(low, high)?, room(n));
    draws.extend((0..n).map(|_| rng.sample(range)));
    owning(draws, n, 1)
}

/// The numbers `0..n` in a random order.
pub fn permutation(rng: &mut Rng, n: usize) -> Vec<usize> {
    let mut order = room(n);
    order.extend(0..n);
    order.shuffle(rng);
    order
}

/// `y` plus Gaussian noise of standard deviation `sigma`: one draw for each row, from the top.
pub fn add_noise(y: &Tensor, sigma: f64, rng: &mut Rng) -> Result<Tensor> {
    trace::note("add_noise");
    ensure!(
        sigma.is_finite() && sigma >= 0.0,
        "sigma must be zero or more, but is {sigma}"
    );
    let noise = normal(rng, finite_column("y", y)?.len(), 1)?;
    Ok((y + (noise * sigma)?)?)
}

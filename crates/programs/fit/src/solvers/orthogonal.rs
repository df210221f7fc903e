//! The exact fit of every degree at once, in polynomials made orthogonal on the points themselves.
//!
//! Clicked points can bunch so that any fixed basis, Chebyshev's included, loses every digit. This
//! one (Arnoldi's) passes through n of them at degree n − 1 all the same.

use polyreg::{add_scaled, dot};

use crate::solvers::{distinct, extent};

/// With less than this left of a new polynomial, the points cannot tell it from the earlier ones.
const NEGLIGIBLE: f64 = 1e-13;

pub struct Orthogonal {
    middle: f64,
    half: f64,
    /// Polynomial `k + 1` is t times polynomial `k`, less the first entries of `recurrence[k]` times
    /// the polynomials so far, divided by its last entry. Polynomial 0 is 1.
    recurrence: Vec<Vec<f64>>,
    /// Each polynomial at the points.
    columns: Vec<Vec<f64>>,
    weights: Vec<f64>,
}

impl Orthogonal {
    /// Up to `top_degree`, or as far as the points allow. There is at least one.
    pub fn new(x: &[f64], y: &[f64], top_degree: usize) -> Self {
        let (low, high) = extent(x);
        let (middle, half) = ((low + high) / 2.0, ((high - low) / 2.0).max(1e-300));
        let t: Vec<f64> = x.iter().map(|x| (x - middle) / half).collect();
        let (mut columns, mut recurrence) = (vec![vec![1.0; x.len()]], Vec::new());
        for k in 0..distinct(x, top_degree + 1) - 1 {
            let mut next: Vec<f64> = t.iter().zip(&columns[k]).map(|(t, q)| t * q).collect();
            let mut shares = take_out(&columns, &mut next);
            let size = mean_product(&next, &next).sqrt();
            if size < NEGLIGIBLE {
                break;
            }
            shares.push(size);
            recurrence.push(shares);
            columns.push(next.iter().map(|value| value / size).collect());
        }
        let weights = take_out(&columns, &mut y.to_vec());
        Self {
            middle,
            half,
            recurrence,
            columns,
            weights,
        }
    }

    pub fn top_degree(&self) -> usize {
        self.recurrence.len()
    }

    /// The fit of each degree at its own points.
    pub fn fitted(&self) -> Vec<Vec<f64>> {
        self.running_sums(&self.columns)
    }

    /// The fit of each degree at any `x`.
    pub fn predict(&self, x: &[f64]) -> Vec<Vec<f64>> {
        self.running_sums(&self.polynomials(x))
    }

    /// The deviation of the fit of this degree at each `x`, for noise of deviation 1.
    pub fn spread(&self, degree: usize, x: &[f64]) -> Vec<f64> {
        let (polynomials, points) = (self.polynomials(x), self.columns[0].len() as f64);
        let squares = |i: usize| polynomials[..=degree].iter().map(move |q| q[i] * q[i]);
        (0..x.len())
            .map(|i| (squares(i).sum::<f64>() / points).sqrt())
            .collect()
    }

    fn polynomials(&self, x: &[f64]) -> Vec<Vec<f64>> {
        let t = x.iter().map(|x| (x - self.middle) / self.half);
        let mut polynomials = vec![vec![1.0; x.len()]];
        for (k, shares) in self.recurrence.iter().enumerate() {
            let mut next: Vec<f64> = t.clone().zip(&polynomials[k]).map(|(t, q)| t * q).collect();
            for (earlier, share) in polynomials.iter().zip(shares) {
                add_scaled(&mut next, -share, earlier);
            }
            polynomials.push(next.iter().map(|value| value / shares[k + 1]).collect());
        }
        polynomials
    }

    fn running_sums(&self, polynomials: &[Vec<f64>]) -> Vec<Vec<f64>> {
        let mut sum = vec![0.0; polynomials[0].len()];
        let add = |(polynomial, &weight): (&Vec<f64>, &f64)| {
            add_scaled(&mut sum, weight, polynomial);
            sum.clone()
        };
        polynomials.iter().zip(&self.weights).map(add).collect()
    }
}

/// Removes from `rest` its share of each column, and returns the shares.
fn take_out(columns: &[Vec<f64>], rest: &mut [f64]) -> Vec<f64> {
    let mut shares = vec![0.0; columns.len()];
    // The second round removes what rounding left behind in the first.
    for _ in 0..2 {
        for (column, total) in columns.iter().zip(&mut shares) {
            let share = mean_product(column, rest);
            add_scaled(rest, -share, column);
            *total += share;
        }
    }
    shares
}

fn mean_product(a: &[f64], b: &[f64]) -> f64 {
    dot(a, b) / a.len() as f64
}

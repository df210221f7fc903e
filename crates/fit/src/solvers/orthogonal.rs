//! The exact fit of every degree at once, in polynomials made orthogonal on the points themselves.
//!
//! Clicked points can bunch so that any fixed basis, Chebyshev's included, loses every digit. This
//! one (Arnoldi's) passes through n of them at degree n − 1 all the same.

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
        let t = x.iter().map(|x| (x - self.middle) / self.half);
        self.follow(vec![1.0; x.len()], |q| {
            t.clone().zip(q).map(|(t, q)| t * q).collect()
        })
    }

    /// Of the powers of x, from the constant upward.
    pub fn coefficients(&self, degree: usize) -> Vec<f64> {
        let mut one = vec![0.0; self.columns.len()];
        one[0] = 1.0;
        let by_degree = self.follow(one, |q| times_t(q, self.middle, self.half));
        by_degree[degree][..=degree].to_vec()
    }

    /// Runs the recurrence on values or on coefficients, and returns the fit of each degree.
    fn follow(&self, one: Vec<f64>, times_t: impl Fn(&[f64]) -> Vec<f64>) -> Vec<Vec<f64>> {
        let mut polynomials = vec![one];
        for (k, shares) in self.recurrence.iter().enumerate() {
            let mut next = times_t(&polynomials[k]);
            for (earlier, share) in polynomials.iter().zip(shares) {
                add_multiple(&mut next, -share, earlier);
            }
            polynomials.push(next.iter().map(|value| value / shares[k + 1]).collect());
        }
        self.running_sums(&polynomials)
    }

    fn running_sums(&self, polynomials: &[Vec<f64>]) -> Vec<Vec<f64>> {
        let mut sum = vec![0.0; polynomials[0].len()];
        let add = |(polynomial, &weight): (&Vec<f64>, &f64)| {
            add_multiple(&mut sum, weight, polynomial);
            sum.clone()
        };
        polynomials.iter().zip(&self.weights).map(add).collect()
    }
}

/// Multiplies a polynomial in x by `(x − middle) / half`. Its last coefficient must be zero.
pub fn times_t(coefficients: &[f64], middle: f64, half: f64) -> Vec<f64> {
    let raised = [0.0].iter().chain(coefficients);
    raised
        .zip(coefficients)
        .map(|(below, c)| (below - middle * c) / half)
        .collect()
}

/// Removes from `rest` its share of each column, and returns the shares.
fn take_out(columns: &[Vec<f64>], rest: &mut [f64]) -> Vec<f64> {
    let mut shares = vec![0.0; columns.len()];
    // The second round removes what rounding left behind in the first.
    for _ in 0..2 {
        for (column, total) in columns.iter().zip(&mut shares) {
            let share = mean_product(column, rest);
            add_multiple(rest, -share, column);
            *total += share;
        }
    }
    shares
}

fn add_multiple(sum: &mut [f64], factor: f64, values: &[f64]) {
    sum.iter_mut()
        .zip(values)
        .for_each(|(sum, value)| *sum += factor * value);
}

fn mean_product(a: &[f64], b: &[f64]) -> f64 {
    a.iter().zip(b).map(|(a, b)| a * b).sum::<f64>() / a.len() as f64
}

//! The fit from moments, against whole-number answers and against fits of the rows themselves.

use fit::solvers::{Folds, Frame, Penalty, Sweep};
use polyreg::{DATA_B, Dataset, Scaler, elastic_net, mse, powers, values, with_ones};
use proptest::prelude::*;

use crate::{
    assert_close,
    long_way::{cross_validate, exact_error},
    seeded,
};

const FOLDS: Folds = Folds { count: 5 };

proptest! {
    #![proptest_config(seeded())]

    /// Signed binomial coefficients take a finite difference, which is zero for a polynomial of
    /// lower degree. Added to y, they change no coefficient of the best fit, however large they are.
    #[test]
    fn whole_coefficients_come_back_under_huge_residuals(
        truth in prop::collection::vec(1..100_i64, 1..8),
        start in -30..30_i64,
    ) {
        let (n, mut binomial, mut x, mut y) = (21, 1_i64, Vec::new(), Vec::new());
        for i in 0..n {
            let value = truth.iter().rev().fold(0, |sum, c| sum * (start + i) + c);
            x.push((start + i) as f64);
            y.push((value + 1000 * binomial) as f64);
            binomial = -binomial * (n - 1 - i) / (i + 1);
        }
        let degree = truth.len() - 1;
        let ours = Sweep::exact(&[x], &y, degree).unwrap().coefficients(degree, &[Frame::PLAIN]);
        assert_close(&ours, &truth.iter().map(|&c| c as f64).collect::<Vec<_>>(), 1e-14);
    }
}

#[test]
fn every_row_of_a_long_table_counts_once() {
    let n = 200_003.0;
    let x: Vec<f64> = (0..n as u32).map(f64::from).collect();
    let y: Vec<f64> = x.iter().map(|x| x * x).collect();
    let line = Sweep::exact(&[x], &y, 1)
        .unwrap()
        .coefficients(1, &[Frame::PLAIN]);
    assert_close(&line, &[-(n - 1.0) * (n - 2.0) / 6.0, n - 1.0], 1e-15);
}

#[test]
fn errors_match_fits_of_the_rows() -> anyhow::Result<()> {
    let data = DATA_B.sample(7)?.take(&Vec::from_iter(0..113))?;
    let (x, y) = ([values(&data.x)?], values(&data.y)?);
    let sweep = Sweep::exact(&x, &y, 25)?;
    for degree in [0, 1, 3, 12, 25] {
        let error = exact_error(degree);
        let ours = [sweep.train_mse[degree], sweep.held_out[degree].mse];
        assert_close(
            &ours,
            &[error(&data, &data), cross_validate(&data, FOLDS, error)],
            1e-8,
        );
    }

    // The scaler sees only the rows outside the fold.
    let (lambda, l1_share) = (0.02, 0.7);
    let error = |train: &Dataset, test: &Dataset| {
        let raw = |x| powers(x, 9).unwrap().narrow(1, 1, 9).unwrap();
        let scaler = Scaler::fit(&raw(&train.x)).unwrap();
        let features = |x| with_ones(&scaler.apply(&raw(x)).unwrap()).unwrap();
        let weights = elastic_net(&features(&train.x), &train.y, lambda, l1_share).unwrap();
        mse(&features(&test.x).matmul(&weights).unwrap(), &test.y).unwrap()
    };
    let sweep = Sweep::penalised(&x, &y, 9, Penalty { lambda, l1_share })?;
    let ours = [sweep.train_mse[9], sweep.held_out[9].mse];
    assert_close(
        &ours,
        &[error(&data, &data), cross_validate(&data, FOLDS, error)],
        1e-9,
    );
    Ok(())
}

use polyreg::{candle_core::DType, *};
use proptest::{prelude::*, test_runner::RngSeed};

fn message<T: std::fmt::Debug>(result: anyhow::Result<T>) -> String {
    format!("{:#}", result.unwrap_err())
}

#[test]
fn bad_shapes_and_values_are_errors_that_name_the_cause() {
    let x = column(&[1.0, 1.0, 2.0]).unwrap();
    let line = powers(&x, 1).unwrap();
    let short = column(&[1.0]).unwrap();
    let nan = column(&[1.0, f64::NAN, 2.0]).unwrap();
    for (message, cause) in [
        (message(powers(&x.flatten_all().unwrap(), 2)), "shape [3]"),
        (message(powers(&x.to_dtype(DType::F32).unwrap(), 2)), "F32"),
        (message(powers(&nan, 2)), "NaN in row 1"),
        (message(powers(&x, usize::MAX)), "over the limit"),
        (message(powers(&column(&[]).unwrap(), 2)), "empty"),
        (message(mse(&x, &short)), "shape [1, 1]"),
        (message(linspace(0.0, 1.0, 1)), "at least 2"),
        (message(linspace(0.0, f64::NAN, 3)), "NaN"),
        (message(add_noise(&x, -1.0, &mut rng(0))), "sigma"),
        (message(gradient_descent(&line, &x, 0.0, 1)), "rate"),
        (message(gradient_descent(&line, &short, 0.1, 1)), "3 rows"),
        (
            message(least_squares(&powers(&x, 2).unwrap(), &x)),
            "column 2",
        ),
        (message(Polynomial::fit(&x, &x, 2)), "distinct"),
        (message(ridge(&x, &x, 1.0)), "all ones"),
        (message(elastic_net(&line, &x, 1.0, 2.0)), "share"),
        (message(take_rows(&x, &[3])), "no row 3"),
        (
            message(symmetric_eigen(&powers(&x, 2).unwrap())),
            "symmetric",
        ),
    ] {
        assert!(message.contains(cause), "{message:?} lacks {cause:?}");
    }
}

/// Every snapshot depends on these, so an update that changes them must not slip through.
#[test]
fn the_first_draws_are_pinned() {
    assert_eq!(
        values(&normal(&mut rng(42), 2, 1).unwrap()).unwrap(),
        [0.47798123835102174, 1.3340706102318078]
    );
    assert_eq!(permutation(&mut rng(42), 5), [2, 1, 0, 4, 3]);
}

#[test]
fn noise_has_the_stated_deviation() {
    let recipe = Recipe {
        n: 20_000,
        ..DATA_A
    };
    let data = recipe.sample(3).unwrap();
    let variance = mse(&recipe.truth(&data.x).unwrap(), &data.y).unwrap();
    assert!((variance.sqrt() - 1.2).abs() < 0.02);
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), cases: 64, ..ProptestConfig::default() })]

    #[test]
    fn n_points_are_met_by_degree_n_minus_one(seed: u64, n in 2..22_usize, start in -1e3..1e3) {
        let x = linspace(start, start + 1.5, n).unwrap();
        let y = normal(&mut rng(seed), n, 1).unwrap();
        let fit = Polynomial::fit(&x, &y, n - 1).unwrap();
        prop_assert!(mse(&fit.predict(&x).unwrap(), &y).unwrap() < 1e-18);
    }

    /// At the optimum, the gradient of the loss balances that of the penalty.
    #[test]
    fn fits_are_optimal(seed: u64, p in 1..6_usize, lambda in 0.0..1.0, share in 0.0..=1.0) {
        let rng = &mut rng(seed);
        let features = with_ones(&normal(rng, 20, p).unwrap()).unwrap();
        let y = normal(rng, 20, 1).unwrap();
        for (weights, l1, l2) in [
            (least_squares(&features, &y), 0.0, 0.0),
            (ridge(&features, &y, lambda), 0.0, lambda),
            (elastic_net(&features, &y, lambda, share), lambda * share, lambda * (1.0 - share)),
        ] {
            let weights = weights.unwrap();
            let residuals = (features.matmul(&weights).unwrap() - &y).unwrap();
            let sums = values(&features.t().unwrap().matmul(&residuals).unwrap()).unwrap();
            prop_assert!(sums[0].abs() < 1e-9);
            for (sum, w) in sums.iter().zip(values(&weights).unwrap()).skip(1) {
                let slope = sum / 10.0 + 2.0 * l2 * w;
                let excess = if w == 0.0 { slope.abs() - l1 } else { (slope + l1 * w.signum()).abs() };
                prop_assert!(excess < 1e-9);
            }
        }
    }

    #[test]
    fn eigenvectors_are_only_stretched(seed: u64, p in 1..7_usize) {
        let half = normal(&mut rng(seed), p, p).unwrap();
        let a = (&half + half.t().unwrap()).unwrap();
        let (eigenvalues, vectors) = symmetric_eigen(&a).unwrap();
        prop_assert!(eigenvalues.is_sorted_by(|a, b| a >= b));
        let stretched = vectors.broadcast_mul(&matrix(&eigenvalues, 1, p).unwrap()).unwrap();
        let gap = values(&(a.matmul(&vectors).unwrap() - stretched).unwrap()).unwrap();
        prop_assert!(gap.iter().all(|gap| gap.abs() < 1e-10));
    }
}

#[test]
fn errors_say_only_what_is_true() -> anyhow::Result<()> {
    let y = column(&[1.0, 2.0])?;
    let square = |numbers: [f64; 4]| matrix(&numbers, 2, 2);
    let zeros_first = square([0.0, 1.0, 0.0, 2.0])?;
    let zeros_last = square([1.0, 0.0, 1.0, 0.0])?;
    let (tiny, huge) = (column(&[1e-300])?, column(&[1e300])?);
    for (message, expected) in [
        (
            message(least_squares(&zeros_first, &y)),
            "column 0 is all zeros",
        ),
        (
            message(least_squares(&zeros_last, &y)),
            "column 1 is all zeros",
        ),
        (
            message(ridge(&zeros_last, &y, 0.0)),
            "column 1 is all zeros",
        ),
        (
            message(solve(&zeros_first, &y)),
            "the matrix is singular: column 0 is all zeros",
        ),
        (
            message(solve(&tiny, &huge)),
            "computing the weights overflowed an f64",
        ),
        (
            message(solve(&tiny, &y)),
            "the matrix has 1 rows, but b has 2",
        ),
        (
            message(folds(&[0, 1], 1)),
            "there must be at least 2 folds, but k is 1",
        ),
        (
            message(gradient_descent(&y, &y, f64::INFINITY, 1)),
            "the rate must be finite and positive, but is inf",
        ),
        (
            message(ridge(&zeros_last, &y, f64::INFINITY)),
            "lambda must be finite, and zero or more, but is inf",
        ),
        (
            message(elastic_net(
                &square([1.0, 1e200, 1.0, -1e200])?,
                &y,
                0.1,
                0.5,
            )),
            "the covariance matrix of y and the features has inf in row 1",
        ),
    ] {
        assert_eq!(message, expected);
    }
    // Each of these weights fits in an `f64`, although a careless way to it would overflow.
    let weights = least_squares(
        &square([1e308, 1e308, 1e308, 0.9e308])?,
        &column(&[0.0, 1e308])?,
    )?;
    assert!((values(&weights)?[0] - 10.0).abs() < 1e-12);
    assert_eq!(
        values(&ridge(&powers(&y, 1)?, &y, f64::MAX / 1.5)?)?[1].round(),
        0.0
    );
    Ok(())
}

#[test]
fn the_smallest_shapes_and_any_layout_work() -> anyhow::Result<()> {
    let (ones, y) = (column(&[1.0, 1.0])?, column(&[1.0, 3.0])?);
    let (one_row, one_y) = (matrix(&[1.0, 5.0], 1, 2)?, column(&[4.0])?);
    let line = matrix(&[1.0, 1.0, -1.0, 1.0], 2, 2)?.t()?;
    for (weights, expected) in [
        (ridge(&ones, &y, 1.0)?, &[2.0][..]),
        (elastic_net(&ones, &y, 1.0, 0.5)?, &[2.0]),
        (ridge(&one_row, &one_y, 1.0)?, &[4.0, 0.0]),
        (elastic_net(&one_row, &one_y, 1.0, 0.5)?, &[4.0, 0.0]),
        (ridge(&line, &y, 1.0)?, &[2.0, 0.5]),
        (elastic_net(&line, &y, 1.0, 1.0)?, &[2.0, 0.5]),
        (solve(&line, &y)?, &[2.0, 1.0]),
    ] {
        assert!(mse(&weights, &column(expected)?)? < 1e-26, "{weights}");
    }
    assert_eq!(values(&with_ones(&line)?)?, [1.0, 1.0, -1.0, 1.0, 1.0, 1.0]);
    assert_eq!(take_rows(&line, &[])?.dims(), [0, 2]);
    Ok(())
}

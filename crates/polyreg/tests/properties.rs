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

//! Sizes that cross the edges of blocks and of the parts that threads share, against plain sums and known answers.

use anyhow::Result;
use polyreg::{
    candle_core::{Tensor, Var},
    *,
};

/// From one column to many, and from one block of rows to several.
const SHAPES: [(usize, usize); 7] = [
    (1, 1),
    (17, 3),
    (256, 16),
    (257, 32),
    (300, 33),
    (530, 49),
    (200, 70),
];

/// Large enough to be shared between threads, in parts of unequal size.
const SHARED: [(usize, usize); 2] = [(90_001, 6), (14_003, 39)];

/// Multiples of 1/64 from −1 to 1, whose products and short sums are exact.
fn exact_numbers(seed: u64, rows: usize, columns: usize) -> Result<Tensor> {
    let draws = values(&uniform(&mut rng(seed), -64.0, 64.0, rows * columns)?)?;
    let rounded: Vec<f64> = draws.iter().map(|draw| draw.round() / 64.0).collect();
    matrix(&rounded, rows, columns)
}

fn gap(a: &Tensor, b: &Tensor) -> Result<f64> {
    Ok(mse(&column(&values(a)?)?, &column(&values(b)?)?)?.sqrt())
}

/// The last column becomes the first, plus `share` of itself.
fn nearly_dependent(features: &Tensor, share: f64) -> Result<Tensor> {
    let p = features.dim(1)?;
    let last = (features.narrow(1, 0, 1)? + (features.narrow(1, p - 1, 1)? * share)?)?;
    Ok(Tensor::cat(&[features.narrow(1, 0, p - 1)?, last], 1)?)
}

#[test]
fn exact_weights_come_back_as_closely_as_the_columns_allow() -> Result<()> {
    for (n, p) in SHAPES.into_iter().skip(1) {
        let (plain, truth) = (exact_numbers(1, n, p)?, exact_numbers(2, p, 1)?);
        for share in [0, 8, 14, 18, 24, 30].map(|bits| 0.5_f64.powi(bits)) {
            let features = nearly_dependent(&plain, share)?;
            let y = features.matmul(&truth)?;
            let miss = gap(&least_squares(&features, &y)?, &truth)?;
            assert!(miss < 2e-15 / share, "({n}, {p}), {share}: {miss}");
            if share > 1e-8 {
                let weights = solve(&features.narrow(0, 0, p)?, &y.narrow(0, 0, p)?)?;
                assert!(gap(&weights, &truth)? < 1e-13 / share, "{p}, {share}");
            }
        }
        let dependent = nearly_dependent(&plain, 0.0)?;
        let y = dependent.matmul(&truth)?;
        let error = least_squares(&dependent, &y).unwrap_err().to_string();
        assert!(
            error.starts_with(&format!("column {} is", p - 1)),
            "{error}"
        );
        assert!(solve(&dependent.narrow(0, 0, p)?, &y.narrow(0, 0, p)?).is_err());
    }
    Ok(())
}

#[test]
fn units_change_no_digit() -> Result<()> {
    for (n, p) in SHAPES {
        let (features, y) = (exact_numbers(3, n, p)?, exact_numbers(4, n, 1)?);
        let expected = least_squares(&features, &y)?;
        for (x_unit, y_unit) in [
            (1e-159, 1e-159),
            (1e-90, 1e-230),
            (1e200, 1.0),
            (1e300, 1e300),
        ] {
            let weights = least_squares(&(&features * x_unit)?, &(&y * y_unit)?)?;
            let miss = gap(&(weights * (x_unit / y_unit))?, &expected)?;
            assert!(miss < 1e-15, "({n}, {p}), {x_unit:e}: {miss}");
        }
    }
    Ok(())
}

#[test]
fn penalised_fits_are_optimal() -> Result<()> {
    for (n, p) in SHAPES.into_iter().chain([(20, 60)]) {
        let (features, y) = (
            with_ones(&exact_numbers(5, n, p)?)?,
            exact_numbers(6, n, 1)?,
        );
        for (weights, l1, l2) in [
            (ridge(&features, &y, 0.01)?, 0.0, 0.01),
            (ridge(&features, &y, 1e-14)?, 0.0, 1e-14),
            (elastic_net(&features, &y, 0.01, 1.0)?, 0.01, 0.0),
        ] {
            let residuals = (features.matmul(&weights)? - &y)?;
            let sums = values(&features.t()?.matmul(&residuals)?)?;
            assert!(sums[0].abs() < 1e-11);
            for (sum, w) in sums.iter().zip(values(&weights)?).skip(1) {
                let slope = 2.0 * sum / n as f64 + 2.0 * l2 * w;
                let excess = match w == 0.0 {
                    true => slope.abs() - l1,
                    false => (slope + l1 * w.signum()).abs(),
                };
                assert!(excess < 1e-13, "({n}, {p}), {l1}, {l2}: {excess}");
            }
        }
    }
    Ok(())
}

#[test]
fn descent_follows_the_plain_loop() -> Result<()> {
    for (n, p) in SHAPES {
        let (features, y) = (exact_numbers(7, n, p)?, exact_numbers(8, n, 1)?);
        let mut weights = column(&vec![0.0; p])?;
        let long = gradient_descent(&features, &y, 0.1, 20)?;
        for (epoch, loss) in long.losses.iter().enumerate() {
            if epoch == 2 {
                assert!(gap(&gradient_descent(&features, &y, 0.1, 2)?.weights, &weights)? < 1e-16);
            }
            assert!((loss / mse(&features.matmul(&weights)?, &y)? - 1.0).abs() < 1e-14);
            weights = (&weights - (autograd_gradient(&features, &y, &weights)? * 0.1)?)?;
        }
        assert!(gap(&long.weights, &weights)? < 1e-15);
    }
    Ok(())
}

#[test]
fn shared_work_leaves_out_no_row_and_counts_the_penalty_once() -> Result<()> {
    for (n, p) in SHARED {
        let features = with_ones(&exact_numbers(14, n, p - 1)?)?;
        let y = exact_numbers(15, n, 1)?;
        let gradient = |weights: &Tensor| {
            let weights = Var::from_tensor(weights)?;
            let loss = (features.matmul(&weights)? - &y)?.sqr()?.mean_all()?;
            anyhow::Ok(loss.backward()?.remove(&weights).unwrap())
        };
        let at = exact_numbers(16, p, 1)?;
        assert!(gap(&autograd_gradient(&features, &y, &at)?, &gradient(&at)?)? < 1e-14);

        let mut weights = at.clone();
        for epochs in [2, 14] {
            let descent = gradient_descent_from(&weights, &features, &y, 0.1, epochs)?;
            for loss in descent.losses {
                assert!((loss / mse(&features.matmul(&weights)?, &y)? - 1.0).abs() < 1e-13);
                weights = (&weights - (gradient(&weights)? * 0.1)?)?;
            }
            assert!(gap(&descent.weights, &weights)? < 1e-14);
        }

        for weights in [
            ridge(&features, &y, 0.5)?,
            elastic_net(&features, &y, 0.5, 0.0)?,
        ] {
            let slopes = (gradient(&weights)? + &weights)?.narrow(0, 1, p - 1)?;
            assert!(gap(&slopes, &slopes.zeros_like()?)? < 1e-15);
        }
    }
    Ok(())
}

#[test]
fn a_slope_names_the_odd_number_that_spoils_it() -> Result<()> {
    for (n, p) in SHARED.into_iter().chain([(17, 3)]) {
        let (y, zeros) = (exact_numbers(17, n, 1)?, column(&vec![0.0; p])?);
        let mut numbers = vec![1.0; n * p];
        for odd in [f64::NAN, f64::INFINITY] {
            numbers[n * p - 2] = odd;
            let features = matrix(&numbers, n, p)?;
            let descents = [0, 1, 99].map(|epochs| gradient_descent(&features, &y, 0.1, epochs));
            let errors = descents.into_iter().map(Result::unwrap_err);
            for error in errors.chain([autograd_gradient(&features, &y, &zeros).unwrap_err()]) {
                let expected = format!("the feature matrix has {odd} in row {}", n - 1);
                assert_eq!(error.to_string(), expected);
            }
        }
    }
    Ok(())
}

#[test]
fn rows_are_taken_as_candle_selects_them() -> Result<()> {
    for (n, p) in SHARED {
        let (features, order) = (exact_numbers(18, n, p)?, permutation(&mut rng(19), n));
        for indices in [&order[..], &order[..5]] {
            let places = Tensor::from_iter(indices.iter().map(|&i| i as u32), features.device())?;
            let expected = features.index_select(&places, 0)?;
            assert_eq!(values(&take_rows(&features, indices)?)?, values(&expected)?);
        }
    }
    Ok(())
}

#[test]
fn eigenvectors_are_at_right_angles_and_only_stretched() -> Result<()> {
    for (n, p) in SHAPES {
        let (features, half) = (exact_numbers(9, n, p)?, exact_numbers(10, p, p)?);
        let hessian = (features.t()?.matmul(&features)? * (2.0 / n as f64))?;
        let ones = half.ones_like()?;
        let identity = Tensor::eye(p, ones.dtype(), ones.device())?;
        let ring = (identity.roll(1, 0)? + identity.roll(1, 1)?)?;
        for a in [
            &hessian,
            &(&half + half.t()?)?,
            &ones,
            &identity,
            &ring,
            &ones.zeros_like()?,
        ] {
            let (eigenvalues, vectors) = symmetric_eigen(a)?;
            let stretched = vectors.broadcast_mul(&matrix(&eigenvalues, 1, p)?)?;
            assert!(gap(&a.matmul(&vectors)?, &stretched)? < 1e-14, "{a}");
            assert!(gap(&vectors.t()?.matmul(&vectors)?, &identity)? < 1e-15);
        }
        let expected = column(&symmetric_eigen(&hessian)?.0)?;
        assert!(gap(&column(&curvatures(&features)?)?, &expected)? < 1e-14);
    }
    Ok(())
}

#[test]
fn small_eigenvalues_keep_their_digits_beside_large_ones() -> Result<()> {
    for p in [20, 50] {
        let units = Vec::from_iter((0..p as i32).map(|j| 10_f64.powi(j * 7 % 20 - 10)));
        let features = exact_numbers(11, 300, p)?.broadcast_mul(&matrix(&units, 1, p)?)?;
        let hessian = (features.t()?.matmul(&features)? / 150.0)?;
        for (a, b) in curvatures(&features)?
            .iter()
            .zip(symmetric_eigen(&hessian)?.0)
        {
            assert!((a / b - 1.0).abs() < 1e-14, "{p}: {a:e}, {b:e}");
        }
    }
    Ok(())
}

#[test]
fn every_row_gets_the_same_numbers_as_it_would_alone() -> Result<()> {
    let n = 30_043;
    let (x, inputs) = (exact_numbers(12, n, 1)?, exact_numbers(13, n, 3)?);
    let (fit, scaler) = (Polynomial::fit(&x, &x.exp()?, 6)?, Scaler::fit(&inputs)?);
    let unordered = [vec![2, 0], vec![2], vec![2, 0, 1], vec![], vec![2, 2]];
    let all = |x: &Tensor, inputs: &Tensor| {
        anyhow::Ok([
            powers(x, 9)?,
            chebyshev(x, 9)?,
            evaluate(&[0.3, -1.0, 0.7], x)?,
            fit.predict(x)?,
            products(inputs, &terms(3, 4)?)?,
            products(inputs, &unordered)?,
            scaler.apply(inputs)?,
            with_ones(inputs)?,
            powers(x, 1)?,
        ])
    };
    let together = all(&x, &inputs)?;
    for i in (0..n).rev().step_by(211) {
        let alone = all(&x.narrow(0, i, 1)?, &inputs.narrow(0, i, 1)?)?;
        for (alone, together) in alone.iter().zip(&together) {
            assert_eq!(values(alone)?, values(&take_rows(together, &[i])?)?);
        }
        let [a, b, c] = values(&inputs.get(i)?)?[..].try_into()?;
        assert_eq!(values(&alone[5])?, [c * a, c, c * a * b, 1.0, c * c]);
    }
    Ok(())
}

#[test]
fn a_long_puzzle_keeps_its_rows_in_order() -> Result<()> {
    let (puzzle, x) = (Puzzle::new(&mut rng(1)), exact_numbers(20, 20_001, 4)?);
    let together = values(&puzzle.truth(&x)?)?;
    for (i, &value) in together.iter().enumerate().step_by(1000) {
        assert_eq!(values(&puzzle.truth(&x.narrow(0, i, 1)?)?)?, [value]);
    }
    Ok(())
}

#[test]
fn one_odd_number_is_found_in_any_row() -> Result<()> {
    for i in [0, 15, 16, 1030, 1042] {
        let with = |odd: f64| {
            column(&Vec::from_iter(
                (0..1043).map(|k| if k == i { odd } else { 1e308 }),
            ))
        };
        let Interval { low, high } = Interval::of(&with(-3.0)?)?;
        assert_eq!((low, high), (-3.0, 1e308));
        for odd in [f64::NAN, f64::NEG_INFINITY] {
            let (x, ones) = (with(odd)?, column(&[1.0; 1043])?);
            for error in [
                Interval::of(&x).unwrap_err(),
                powers(&x, 0).unwrap_err(),
                Scaler::fit(&x).unwrap_err(),
                Scaler::fit(&ones)?.apply(&x).unwrap_err(),
                least_squares(&x, &ones).unwrap_err(),
            ] {
                assert!(
                    error.to_string().ends_with(&format!("{odd} in row {i}")),
                    "{error}"
                );
            }
        }
    }
    Ok(())
}

#[test]
fn gradients_pass_through_scaling_and_the_column_of_ones() -> Result<()> {
    let x = Var::from_tensor(&column(&[1.0, 5.0])?)?;
    let total = with_ones(&Scaler::fit(&x)?.apply(&x)?)?.sum_all()?;
    assert_eq!(values(total.backward()?.get(&x).unwrap())?, [0.5, 0.5]);
    Ok(())
}

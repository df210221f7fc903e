use anyhow::Result;
use candle_core::Tensor;
use lessons::l17_lasso_elastic_net::illustrations;
use polyreg::{DATA_A, chebyshev, column, elastic_net, least_squares, mse, ridge, values};

use crate::page_says;

#[path = "../17_lasso_elastic_net.rs"]
mod lesson;
use illustrations::DEGREE;

const PAGE: &str = "17_lasso_elastic_net";

fn problem(seed: u64) -> Result<(Tensor, Tensor)> {
    let data = DATA_A.sample(seed)?;
    Ok((chebyshev(&(data.x / DATA_A.end)?, DEGREE)?, data.y))
}

fn kept(weights: &[f64]) -> Vec<usize> {
    (1..weights.len()).filter(|&j| weights[j] != 0.0).collect()
}

#[test]
fn the_lasso_gives_exact_zeros_and_ridge_none() -> Result<()> {
    let (features, y) = problem(42)?;
    let top = lesson::zeroing_lambda(&features, &y, 1.0)?;
    page_says(PAGE, &format!("above λ = {top:.2}"));
    page_says(PAGE, &format!("At λ = {:.2} the lasso keeps", top / 10.0));
    assert_eq!(lesson::zeroing_lambda(&features, &y, 0.5)?, 2.0 * top);
    let path = illustrations::fit_each(
        lesson::sweep,
        &features,
        &y,
        &[1.001 * top, 0.999 * top, top / 10.0],
        1.0,
    )?;
    assert_eq!(
        Vec::from_iter(path.iter().map(|w| kept(w))),
        [&[][..], &[1], &[1, 2, 3]]
    );
    assert_eq!(kept(&values(&ridge(&features, &y, top)?)?).len(), DEGREE);

    let refitted = values(&least_squares(&features.narrow(1, 0, 4)?, &y)?)?;
    assert!((1..=3).all(|j| refitted[j].abs() > path[2][j].abs()));

    let mut found = 0;
    for seed in 100..190 {
        let (features, y) = problem(seed)?;
        let terms = kept(&illustrations::fit_each(lesson::sweep, &features, &y, &[0.44], 1.0)?[0]);
        assert!(
            terms.starts_with(&[1, 2, 3]) && terms.len() <= 5,
            "{terms:?}"
        );
        found += usize::from(terms.len() == 3);
    }
    // "About two seeds in three."
    assert!(
        (50..=70).contains(&found),
        "the cubic is found on {found} seeds of 90"
    );
    Ok(())
}

#[test]
fn the_sweeps_settle_at_the_minimum() -> Result<()> {
    let (features, y) = problem(42)?;
    let lambdas = [2.0, 0.4, 0.05, 0.005];
    for share in [1.0, 0.5, 0.0] {
        for (&lambda, ours) in lambdas.iter().zip(illustrations::fit_each(
            lesson::sweep,
            &features,
            &y,
            &lambdas,
            share,
        )?) {
            let best = values(&elastic_net(&features, &y, lambda, share)?)?;
            assert!(ours.iter().zip(best).all(|(a, b)| (a - b).abs() < 1e-5));
        }
    }
    Ok(())
}

#[test]
fn the_elastic_net_shares_a_weight_between_twins() -> Result<()> {
    let (features, y) = problem(42)?;
    let twins = Tensor::cat(&[&features, &features.narrow(1, 3, 1)?], 1)?.contiguous()?;
    let pair = |share| -> Result<_> {
        let weights = &illustrations::fit_each(lesson::sweep, &twins, &y, &[0.1; 3], share)?[2];
        Ok([3, DEGREE + 1].map(|j| format!("{:.2}", weights[j]).replace('-', "−")))
    };
    page_says(
        PAGE,
        &format!("the two copies the weights {}", pair(1.0)?.join(" and ")),
    );
    for weight in pair(0.5)? {
        page_says(PAGE, &format!("each of them {weight}"));
    }
    let (alone, twice) = (
        illustrations::fit_each(lesson::sweep, &features, &y, &[0.1; 3], 1.0)?,
        illustrations::fit_each(lesson::sweep, &twins, &y, &[0.1; 3], 1.0)?,
    );
    assert!((twice[2][3] + twice[2][DEGREE + 1] - alone[2][3]).abs() < 1e-9);
    Ok(())
}

#[test]
fn validation_keeps_spare_terms_and_a_refit_needs_none() -> Result<()> {
    let (features, held_out) = problem(43)?;
    let error = |weights: &[f64]| {
        mse(
            &features
                .narrow(1, 0, weights.len())?
                .matmul(&column(weights)?)?,
            &held_out,
        )
    };
    let validated = |y: &Tensor| -> Result<_> {
        let top = lesson::zeroing_lambda(&features, y, 1.0)?;
        let mut path = Vec::new();
        for k in 0..=30 {
            let lambda = top / 10f64.powf(f64::from(k) / 10.0);
            let weights = values(&elastic_net(&features, y, lambda, 1.0)?)?;
            path.push((error(&weights)?, lambda, kept(&weights)));
        }
        Ok(path.into_iter().min_by(|a, b| a.0.total_cmp(&b.0)).unwrap())
    };
    let (_, y) = problem(42)?;
    let (lowest, lambda, terms) = validated(&y)?;
    page_says(
        PAGE,
        &format!("λ = {lambda:.3}, with an error of {lowest:.2}"),
    );
    assert_eq!(terms.len(), DEGREE);
    for seed in 100..120 {
        assert!(validated(&problem(seed)?.1)?.2.len() > 3, "seed {seed}");
    }

    let lasso = |lambda| error(&values(&elastic_net(&features, &y, lambda, 1.0)?)?);
    page_says(PAGE, &format!("validation error is {:.2}", lasso(0.44)?));
    assert!(lasso(0.6)? > lasso(0.44)?);
    assert!(error(&values(&ridge(&features, &y, 0.44)?)?)? > lasso(0.44)?);
    let refitted = error(&values(&least_squares(&features.narrow(1, 0, 4)?, &y)?)?)?;
    assert!((refitted / DATA_A.sigma.powi(2) - 1.0).abs() < 0.1);
    Ok(())
}

#[test]
fn only_the_diamond_is_met_on_an_axis() -> Result<()> {
    let (features, y) = illustrations::two_weights()?;
    let fit = |lambda, share| {
        anyhow::Ok(
            illustrations::fit_each(lesson::sweep, &features, &y, &[lambda], share)?.remove(0),
        )
    };
    for lambda in [0.36, 0.44, 1.0] {
        assert_eq!(kept(&fit(lambda, 1.0)?), [1]);
        assert_eq!(kept(&fit(lambda, 0.0)?), [1, 2]);
    }
    assert!(fit(0.44, 1.0)?[1] > fit(0.44, 0.0)?[1]);
    Ok(())
}

#[test]
fn the_prediction_gives_the_z_of_the_last_sweep() -> Result<()> {
    let (features, y) = problem(42)?;
    let weights = values(&elastic_net(&features, &y, 0.44, 1.0)?)?;
    let unpenalised = values(&least_squares(&features, &y)?)?;
    for j in 1..=DEGREE {
        let mut others = weights.clone();
        others[j] = 0.0;
        let partial_residual = (&y - features.matmul(&column(&others)?)?)?;
        let products = (features.narrow(1, j, 1)? * partial_residual)?;
        let z = products.mean_all()?.to_scalar::<f64>()?.abs();
        assert!(if j <= 3 { z > 0.7 } else { z < 0.15 }, "{j}: {z}");
        assert!(weights[j].abs() < unpenalised[j].abs());
    }
    page_says(PAGE, "above 0.7, and five have $|z_j|$ below 0.15");
    Ok(())
}

use anyhow::Result;
use candle_core::Tensor;
use polyreg::{DATA_A, autograd_gradient, column, least_squares, mse, normal, powers, rng, values};

use crate::page_says;

#[path = "../05_gradient_by_hand.rs"]
mod lesson;

const PAGE: &str = "05_gradient_by_hand";

fn gaps(a: &Tensor, b: &Tensor) -> Result<Vec<f64>> {
    values(&(a - b)?.abs()?)
}

fn within(limit: f64, a: &Tensor, b: &Tensor) -> Result<bool> {
    Ok(gaps(a, b)?.iter().all(|gap| *gap < limit))
}

#[test]
fn the_formula_autograd_and_a_finite_difference_agree() -> Result<()> {
    for seed in 0..20 {
        let data = DATA_A.sample(seed)?;
        let (features, weights) = (powers(&data.x, 3)?, normal(&mut rng(seed), 4, 1)?);
        let exact = lesson::gradient(&features, &data.y, &weights)?;
        let measured = |h| lesson::finite_difference(&features, &data.y, &weights, h);
        assert!(within(
            1e-11,
            &exact,
            &autograd_gradient(&features, &data.y, &weights)?
        )?);
        assert!(within(1e-4, &exact, &measured(1e-6)?)?);
        let both_ways = ((measured(2.0)? + measured(-2.0)?)? / 2.0)?;
        assert!(within(1e-10, &exact, &both_ways)?);
    }
    Ok(())
}

#[test]
fn a_nudge_can_be_too_small() -> Result<()> {
    let data = DATA_A.sample(42)?;
    let (features, weights) = (powers(&data.x, 3)?, column(&[1.0, 1.0, 1.0, -0.8])?);
    let exact = lesson::gradient(&features, &data.y, &weights)?;
    page_says(PAGE, &format!("here ${:.2}$", values(&exact)?[0]));
    let measured = |h| lesson::finite_difference(&features, &data.y, &weights, h);
    assert!(gaps(&exact, &measured(1e-6)?)?.is_sorted());
    assert!(within(1e-4, &exact, &measured(1e-6)?)?);
    assert!(!within(1e-3, &exact, &measured(1e-13)?)?);
    Ok(())
}

#[test]
fn the_misprint_settles_away_from_the_minimum_and_taking_turns_does_not() -> Result<()> {
    let data = DATA_A.sample(42)?;
    let features = powers(&data.x, 1)?;
    let loss = |w: &Tensor| mse(&features.matmul(w)?, &data.y);
    let slopes = |w: [f64; 2]| values(&lesson::gradient(&features, &data.y, &column(&w)?)?);
    let (right, _) = lesson::descend(&features, &data.y, &column(&[0.0; 2])?, 0.05, 200)?;
    assert!(within(1e-6, &right, &least_squares(&features, &data.y)?)?);
    page_says(PAGE, &format!("line with a loss of {:.2}", loss(&right)?));

    let (mut w, mut before, mut in_turn) = ([0.0; 2], [0.0; 2], [0.0; 2]);
    for _ in 0..200 {
        let g = slopes(w)?;
        (before, w) = (w, [w[1] - 0.05 * g[0], w[1] - 0.05 * g[1]]);
        for j in 0..2 {
            in_turn[j] -= 0.05 * slopes(in_turn)?[j];
        }
    }
    assert!(within(1e-9, &column(&w)?, &column(&before)?)?);
    assert!(within(1e-6, &column(&in_turn)?, &right)?);
    page_says(
        PAGE,
        &format!("converges to a loss of {:.2}", loss(&column(&w)?)?),
    );
    page_says(PAGE, &format!("is still ${:.2}$", slopes(w)?[0]));
    Ok(())
}

#[test]
fn a_slope_is_a_rate_and_not_a_distance() -> Result<()> {
    let data = DATA_A.sample(42)?;
    let features = powers(&data.x, 3)?;
    let at = |w0| column(&[w0, 1.0, 1.0, -0.8]);
    let loss = |w0| mse(&features.matmul(&at(w0)?)?, &data.y);
    page_says(
        PAGE,
        &format!(
            "Raising w₀ by 0.01 reduces the loss by about {:.2}",
            loss(1.0)? - loss(1.01)?
        ),
    );
    assert!(values(&lesson::gradient(&features, &data.y, &at(1.0 + 3.44)?)?)?[0].abs() < 0.01);
    page_says(PAGE, "only 3.44 further to the right");

    let exact = lesson::gradient(&features, &data.y, &at(1.0)?)?;
    let measured = |h| lesson::finite_difference(&features, &data.y, &at(1.0)?, h);
    assert!(!within(1e-2, &exact, &measured(1e-14)?)?);
    assert!(gaps(&exact, &measured(1.0)?)?.is_sorted());

    let from_zero = values(&lesson::gradient(
        &powers(&data.x, 1)?,
        &data.y,
        &column(&[0.0; 2])?,
    )?)?;
    assert!(from_zero[0] < 0.0 && from_zero[1] > 0.0);
    Ok(())
}

#[test]
fn one_epoch_shows_updates_in_turn_on_the_cubic_but_not_on_the_line() -> Result<()> {
    let data = DATA_A.sample(42)?;
    let both_ways = |degree: usize, epochs| {
        let (features, mut w) = (powers(&data.x, degree)?, vec![0.0; degree + 1]);
        let (together, _) = lesson::descend(&features, &data.y, &column(&w)?, 0.01, epochs)?;
        for j in (0..epochs).flat_map(|_| 0..=degree) {
            w[j] -= 0.01 * values(&lesson::gradient(&features, &data.y, &column(&w)?)?)?[j];
        }
        anyhow::Ok([together, column(&w)?])
    };
    let [together, in_turn] = both_ways(1, 1)?;
    assert!(within(1e-14, &together, &in_turn)?);

    let [together, in_turn] = both_ways(3, 1)?;
    let (together, in_turn) = (-values(&together)?[3], -values(&in_turn)?[3]);
    page_says(
        PAGE,
        &format!("−{together:.3} with the simultaneous update, and −{in_turn:.3} with"),
    );
    for weights in both_ways(3, 1000)? {
        let loss = mse(&powers(&data.x, 3)?.matmul(&weights)?, &data.y)?;
        page_says(PAGE, &format!("Both versions end at a loss of {loss:.2}"));
    }
    Ok(())
}

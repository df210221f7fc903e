use anyhow::Result;
use lessons::l20_multiple_features::illustrations;
use polyreg::{Dataset, least_squares, mse, values};

use crate::page_says;

#[path = "../20_multiple_features.rs"]
mod lesson;
use illustrations::INTERACTION;

const PAGE: &str = "20_multiple_features";

/// The constant, the powers of a up to this one, and b and b².
fn powers_only(degree: usize) -> Vec<Vec<usize>> {
    let of_a = (0..=degree).map(|power| vec![0; power]);
    of_a.chain([vec![1], vec![1, 1]]).collect()
}

fn test_error(train: &Dataset, test: &Dataset, terms: &[Vec<usize>]) -> Result<f64> {
    let weights = least_squares(&lesson::features(&train.x, terms)?, &train.y)?;
    mse(
        &lesson::features(&test.x, terms)?.matmul(&weights)?,
        &test.y,
    )
}

#[test]
fn one_product_does_what_no_powers_can() -> Result<()> {
    let (all, test) = (lesson::terms(2, 2)?, illustrations::cakes(INTERACTION, 43)?);
    let error = |seed, terms: &[Vec<usize>]| {
        test_error(&illustrations::cakes(INTERACTION, seed)?, &test, terms)
    };
    let (without, with) = (error(42, &powers_only(2))?, error(42, &all)?);
    page_says(PAGE, &format!("the test error is {without:.2}"));
    page_says(PAGE, &format!("test error down to {with:.2}"));
    for seed in [42].into_iter().chain(100..120) {
        assert!(error(seed, &all)? < 0.3);
        assert!(error(seed, &powers_only(2))? > 1.0 && error(seed, &powers_only(8))? > 1.0);
    }
    assert!(error(42, &lesson::terms(2, 3)?).is_err());
    Ok(())
}

#[test]
fn without_an_interaction_the_product_is_no_help() -> Result<()> {
    let plain_cakes = |seed| illustrations::cakes(0.0, seed);
    let error = |terms: &[Vec<usize>]| test_error(&plain_cakes(42)?, &plain_cakes(43)?, terms);
    let ratio = error(&lesson::terms(2, 2)?)? / error(&powers_only(2))?;
    assert!((0.9..1.1).contains(&ratio), "{ratio}");
    Ok(())
}

#[test]
fn the_number_of_terms_grows_fast() -> Result<()> {
    for (inputs, degree) in [(1, 6), (4, 3), (7, 4), (30, 2)] {
        let terms = lesson::terms(inputs, degree)?;
        assert_eq!(terms, polyreg::terms(inputs, degree)?);
        assert_eq!(terms.len(), lesson::term_count(inputs, degree)?);
    }
    let (two, five) = (lesson::term_count(30, 2)?, lesson::term_count(30, 5)?);
    page_says(
        PAGE,
        &format!(
            "has {two} terms and degree 5 has {},{}",
            five / 1000,
            five % 1000
        ),
    );
    assert_eq!(five.div_ceil(1000), 325);
    page_says(
        PAGE,
        &format!("fill {:.0} GB", 8e-9 * (five as f64).powi(2)),
    );
    let few = lesson::term_count(5, 2)?;
    page_says(PAGE, &format!("Five inputs have {few} terms"));
    Ok(())
}

#[test]
fn the_sign_of_the_product_says_which_oven_wants_less_time() -> Result<()> {
    for interaction in [INTERACTION, -INTERACTION] {
        let Dataset { x, y } = illustrations::cakes(interaction, 42)?;
        let w = values(&least_squares(
            &lesson::features(&x, &lesson::terms(2, 2)?)?,
            &y,
        )?)?;
        assert_eq!(w[4].round(), interaction.round());
        let best_time = |b: f64| -(w[1] + w[4] * b) / (2.0 * w[3]);
        assert_eq!(best_time(1.0) < best_time(-1.0), interaction < 0.0);
    }
    Ok(())
}

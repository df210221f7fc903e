use std::ops::Range;

use anyhow::Result;
use polyreg::{DATA_C, Recipe, column};

use crate::page_says;

#[path = "../13_bias_variance.rs"]
mod lesson;

const PAGE: &str = "13_bias_variance";
const FEW: Recipe = Recipe { n: 20, ..DATA_C };
const NOISE: f64 = DATA_C.sigma * DATA_C.sigma;

/// Bias², variance and test error, from one training set for each seed.
fn parts(recipe: Recipe, seeds: Range<u64>, degree: usize) -> Result<[f64; 3]> {
    let test = Recipe { n: 1000, ..DATA_C }.sample(seeds.start + 1000)?;
    let samples = seeds
        .map(|seed| recipe.sample(seed))
        .collect::<Result<Vec<_>>>()?;
    let predictions = lesson::many_fits(&samples, degree, &test.x)?;
    let (bias, error) = lesson::bias_and_error(&predictions, &DATA_C.truth(&test.x)?, &test.y)?;
    Ok([bias, lesson::variance(&predictions)?, error])
}

#[test]
fn the_page_has_the_parts_of_main() -> Result<()> {
    for degree in [1, 5, 15] {
        let [bias, variance, error] = parts(FEW, 0..100, degree)?;
        let sum = bias + variance + NOISE;
        let row = format!(
            "| {degree} | {bias:.3} | {variance:.3} | {NOISE:.3} | {sum:.3} | {error:.3} |"
        );
        page_says(PAGE, &row);
    }
    Ok(())
}

#[test]
fn bias_gives_way_to_variance_and_the_parts_add_up() -> Result<()> {
    for first in [200, 300, 400, 500] {
        let of = |degree| parts(FEW, first..first + 40, degree);
        let (line, quintic, wild) = (of(1)?, of(5)?, of(15)?);
        assert!(line[0] > 20.0 * line[1] && wild[1] > 5.0 * wild[0]);
        assert!(line[1] < quintic[1] && quintic[1] < wild[1]);
        assert!(quintic[2] < line[2].min(wild[2]));
        for [bias, variance, error] in [line, quintic, wild] {
            // About three standard errors of the noise in 1,000 test points.
            assert!(((bias + variance + NOISE) / error - 1.0).abs() < 0.11);
        }
    }
    Ok(())
}

#[test]
fn the_answers_are_as_the_page_says() -> Result<()> {
    let (line, wild) = (parts(FEW, 0..100, 1)?, parts(FEW, 0..100, 15)?);
    assert!(wild[1] > line[0] && line[2] < wild[2]);
    assert!(parts(FEW, 0..100, 5)?[0].max(wild[0]) < line[0] / 100.0);
    page_says(
        PAGE,
        &format!(
            "about {:.0} and {:.0} times σ²",
            line[2] / NOISE,
            wild[2] / NOISE
        ),
    );
    let more = Recipe { n: 60, ..FEW };
    assert!(parts(more, 0..100, 15)?[1] < wild[1] / 20.0);
    assert!((parts(more, 0..100, 1)?[0] / line[0] - 1.0).abs() < 0.05);
    assert!(parts(Recipe { sigma: 0.0, ..FEW }, 0..1, 1)?[0] > 0.95 * line[0]);
    let noisier = parts(Recipe { sigma: 0.6, ..FEW }, 0..100, 15)?;
    assert!((noisier[1] / wild[1] - 4.0).abs() < 1e-9);
    assert!(parts(FEW, 0..3, 15)?[0] > 10.0 * wild[0]);

    let samples = (0..100)
        .map(|seed| FEW.sample(seed))
        .collect::<Result<Vec<_>>>()?;
    let at = |x| lesson::variance(&lesson::many_fits(&samples, 15, &column(&[x])?)?);
    assert!(at(0.53)?.min(at(1.97)?) > 20.0 * at(1.25)?);
    Ok(())
}

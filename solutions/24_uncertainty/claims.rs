use anyhow::Result;
use lessons::l24_uncertainty::illustrations;
use polyreg::{DATA_A, Recipe, column, least_squares, linspace, powers, values};

use crate::page_says;

#[path = "../24_uncertainty.rs"]
mod lesson;
use lesson::Band;

const PAGE: &str = "24_uncertainty";
const X: [f64; 5] = [-2.5, -1.25, 0.0, 1.25, 2.5];

fn rows(n: usize) -> Recipe {
    Recipe { n, ..DATA_A }
}

fn mean(numbers: &[f64]) -> f64 {
    numbers.iter().sum::<f64>() / numbers.len() as f64
}

/// How often the bands hold the curve, and a new point, in per cent over the grid of `main`.
fn covered(n: usize, degree: usize) -> Result<[f64; 2]> {
    let shares = illustrations::coverage(
        lesson::standard_errors,
        lesson::bands,
        rows(n),
        degree,
        &linspace(-2.5, 2.5, 41)?,
    )?;
    Ok(shares.map(|share| mean(&share)))
}

/// Both bands at `x`, by the formula or with this many resamples.
fn bands(n: usize, degree: usize, seed: u64, x: &[f64], resamples: usize) -> Result<(Band, Band)> {
    let data = rows(n).sample(seed)?;
    let (features, at) = (powers(&data.x, degree)?, powers(&column(x)?, degree)?);
    let fit = values(&at.matmul(&least_squares(&features, &data.y)?)?)?;
    let (s, mut errors) = lesson::standard_errors(&features, &data.y, &at)?;
    if resamples > 0 {
        let resamples = illustrations::resamples(n, resamples, seed);
        errors = lesson::bootstrap(&features, &data.y, &at, &resamples)?;
    }
    lesson::bands(&fit, &errors, s, illustrations::t_95(n - degree - 1))
}

fn halves(band: &Band) -> Vec<f64> {
    band.iter().map(|(low, high)| (high - low) / 2.0).collect()
}

fn inside(band: &Band, targets: &[f64]) -> usize {
    let holds = |((low, high), target): &(&(f64, f64), &f64)| low <= target && *target <= high;
    band.iter().zip(targets).filter(holds).count()
}

#[test]
fn t_is_students() {
    // From SciPy's `t.ppf(0.975, spare)`.
    for (spare, t) in [
        (10, 2.228139),
        (22, 2.073873),
        (46, 2.012896),
        (199, 1.971957),
    ] {
        assert!((illustrations::t_95(spare) - t).abs() < 1e-3);
    }
    page_says(
        PAGE,
        &format!("{:.2} when $n - p = 46$", illustrations::t_95(46)),
    );
}

#[test]
fn the_band_covers_95_per_cent_unless_the_degree_is_too_low() -> Result<()> {
    let ([curve, point], [low_curve, low_point]) = (covered(50, 3)?, covered(50, 2)?);
    for share in [curve, point, covered(50, 7)?[0], covered(120, 3)?[0]] {
        assert!((share - 95.0).abs() < 1.5, "{share}");
    }
    page_says(PAGE, &format!("true value in {curve:.0}% of the data sets"));
    page_says(PAGE, &format!("average coverage of {low_curve:.0}%"));
    page_says(PAGE, &format!("falls to {:.0}%", covered(120, 2)?[0]));
    page_says(PAGE, &format!("still contains {low_point:.0}%"));
    assert!(low_curve < 50.0);

    // It is right only near where the best parabola crosses the cubic.
    let [shares, _] = illustrations::coverage(
        lesson::standard_errors,
        lesson::bands,
        rows(50),
        2,
        &column(&[-2.5, -1.97, -1.1, 0.0])?,
    )?;
    assert!(shares[1] > 95.0 && shares[3] > 95.0 && shares[0] < 5.0 && shares[2] < 5.0);
    Ok(())
}

#[test]
fn the_band_contains_the_whole_curve_less_often() -> Result<()> {
    let grid = linspace(-2.5, 2.5, 41)?;
    let (x, truth) = (values(&grid)?, values(&DATA_A.truth(&grid)?)?);
    let mut whole = 0.0;
    for seed in 0..400 {
        if inside(&bands(50, 3, seed, &x, 0)?.0, &truth) == x.len() {
            whole += 100.0 / 400.0;
        }
    }
    page_says(PAGE, &format!("at once, in only {whole:.0}%"));
    Ok(())
}

#[test]
fn for_most_x_the_bias_of_the_parabola_is_over_two_standard_errors() -> Result<()> {
    let (data, grid) = (rows(50).sample(42)?, linspace(-2.5, 2.5, 41)?);
    let (features, at) = (powers(&data.x, 2)?, powers(&grid, 2)?);
    let average_fit = at.matmul(&least_squares(&features, &DATA_A.truth(&data.x)?)?)?;
    let biases = values(&(average_fit - DATA_A.truth(&grid)?)?)?;
    let (_, errors) = lesson::standard_errors(&features, &data.y, &at)?;
    let far = biases
        .iter()
        .zip(&errors)
        .filter(|(bias, se)| bias.abs() > 2.0 * *se)
        .count();
    assert!(far > 41 * 3 / 5, "{far}");
    Ok(())
}

#[test]
fn rows_narrow_only_the_confidence_band() -> Result<()> {
    let ((few, few_wide), (many, many_wide)) =
        (bands(50, 3, 42, &X, 0)?, bands(5000, 3, 42, &X, 0)?);
    assert!((halves(&few)[2] / halves(&many)[2] / 10.0 - 1.0).abs() < 0.2);
    assert!((halves(&few_wide)[2] / halves(&many_wide)[2] - 1.0).abs() < 0.2);
    let limit = 1.96 * DATA_A.sigma;
    assert!((halves(&many_wide)[2] / limit - 1.0).abs() < 0.03);
    page_says(PAGE, &format!("about ±{limit:.2}"));
    assert!(halves(&few)[0] > 2.0 * halves(&few)[2]);

    let data = rows(50).sample(42)?;
    let (confidence, prediction) = bands(50, 3, 42, &values(&data.x)?, 0)?;
    let y = values(&data.y)?;
    page_says(
        PAGE,
        &format!("Only {} of the 50 points", inside(&confidence, &y)),
    );
    page_says(
        PAGE,
        &format!("which contains {} of them", inside(&prediction, &y)),
    );
    Ok(())
}

#[test]
fn a_wrong_degree_widens_the_band() -> Result<()> {
    let x = values(&linspace(-2.5, 2.5, 41)?)?;
    let width = |degree| anyhow::Ok(mean(&halves(&bands(50, degree, 42, &x, 0)?.0)));
    assert!(width(2)? > width(3)?);
    page_says(PAGE, &format!("{:.1} times as wide", width(7)? / width(3)?));
    Ok(())
}

#[test]
fn the_bootstrap_agrees_with_the_formula_and_shares_its_blind_spot() -> Result<()> {
    let truth = values(&DATA_A.truth(&column(&X)?)?)?;
    let (mut ratios, mut held) = (Vec::new(), [0, 0]);
    for seed in 0..100 {
        let resampled = bands(50, 3, seed, &X, 50)?.0;
        ratios.push(halves(&resampled)[2] / halves(&bands(50, 3, seed, &X, 0)?.0)[2]);
        held[0] += inside(&resampled, &truth);
        held[1] += inside(&bands(50, 2, seed, &X, 50)?.0, &truth);
    }
    assert!((mean(&ratios) - 1.0).abs() < 0.1);
    assert!((450..490).contains(&held[0]) && held[1] < 250, "{held:?}");
    Ok(())
}

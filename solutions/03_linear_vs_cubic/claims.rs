use anyhow::Result;
use polyreg::{DATA_A, DATA_B, Polynomial, Recipe, mse, values};

use crate::page_says;

#[path = "../03_linear_vs_cubic.rs"]
mod lesson;

const PAGE: &str = "03_linear_vs_cubic";

#[test]
fn even_the_best_line_underfits() -> Result<()> {
    let (train, test) = (DATA_A.sample(42)?, DATA_A.sample(43)?);
    let loss = |rate| {
        mse(
            &lesson::predict(&lesson::fit(&train, 1, rate, 800)?, &train.x)?,
            &train.y,
        )
    };
    let best = mse(
        &Polynomial::fit(&train.x, &train.y, 1)?.predict(&train.x)?,
        &train.y,
    )?;
    assert!(loss(0.01)? - best < 1e-9);
    page_says(
        PAGE,
        &format!("is {:.2}. At rate 0.01 it is {best:.2}", loss(0.001)?),
    );

    let (line, cubic) = lesson::compare(&train, &test, 0.01, 800)?;
    assert!(line > 5.0 * cubic);
    page_says(PAGE, &format!("is {line:.2} and the cubic's is {cubic:.2}"));
    Ok(())
}

#[test]
fn neither_epochs_nor_silence_cure_the_line() -> Result<()> {
    let (train, test) = (DATA_A.sample(42)?, DATA_A.sample(43)?);
    let slow = |epochs| lesson::predict(&lesson::fit(&train, 1, 0.001, epochs)?, &train.x);
    page_says(
        PAGE,
        &format!("rate 0.001 reaches {:.2} too", mse(&slow(5000)?, &train.y)?),
    );
    assert!((mse(&slow(800)?, &test.y)? / mse(&slow(800)?, &train.y)? - 1.0).abs() < 0.1);

    let clean = Recipe {
        sigma: 0.0,
        ..DATA_A
    }
    .sample(0)?;
    let (line, cubic) = lesson::compare(&clean, &clean, 0.01, 800)?;
    page_says(PAGE, &format!("is {line:.2} and stays"));
    let noisy = lesson::compare(&train, &test, 0.01, 800)?.0;
    assert!(cubic < 0.001 && (line / noisy - 0.8).abs() < 0.02);
    Ok(())
}

#[test]
fn the_things_to_try_turn_out_as_the_page_says() -> Result<()> {
    let data = DATA_A.sample(42)?;
    for (degree, name) in [(1, "line has"), (3, "cubic")] {
        let w = values(&lesson::fit(&data, degree, 0.01, 800)?)?;
        page_says(PAGE, &format!("{name} {:.2} and −{:.2}", w[0], -w[1]));
    }
    // Neighbouring residuals are alike for as long as they make a pattern.
    for degree in 0..=3 {
        let fit = Polynomial::fit(&data.x, &data.y, degree)?;
        let misses = values(&(fit.predict(&data.x)? - &data.y)?)?;
        let alike: f64 = misses.windows(2).map(|pair| pair[0] * pair[1]).sum();
        let all: f64 = misses.iter().map(|miss| miss * miss).sum();
        assert_eq!(alike > 0.3 * all, degree < 3);
    }
    let (line, cubic) = lesson::compare(&DATA_B.sample(42)?, &DATA_B.sample(43)?, 0.005, 2000)?;
    assert!(
        line > 2.0 * cubic && (3.3..4.7).contains(&cubic),
        "{line} {cubic}"
    );
    Ok(())
}

#[test]
fn the_line_has_a_low_r_squared_and_a_pattern_in_its_residuals() -> Result<()> {
    let data = DATA_A.sample(42)?;
    let fitted = |degree| lesson::predict(&lesson::fit(&data, degree, 0.01, 800)?, &data.x);
    let mean = data.y.mean_keepdim(0)?.repeat((DATA_A.n, 1))?;
    let r_squared =
        |prediction| anyhow::Ok(1.0 - mse(&prediction, &data.y)? / mse(&mean, &data.y)?);
    let (line, cubic) = (r_squared(fitted(1)?)?, r_squared(fitted(3)?)?);
    page_says(
        PAGE,
        &format!("is {line:.2} for the line and {cubic:.2} for the cubic"),
    );
    assert!(r_squared(DATA_A.truth(&data.x)?)? < 0.95);

    let residuals = values(&(&data.y - fitted(1)?)?)?;
    let parts = [&residuals[..20], &residuals[40..80], &residuals[120..]];
    assert_eq!(
        parts.map(|part| part.iter().sum::<f64>() > 0.0),
        [true, false, true]
    );
    Ok(())
}

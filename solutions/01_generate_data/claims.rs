use anyhow::Result;
use polyreg::{DATA_A, mse, rng, values};

use crate::page_says;

#[path = "../01_generate_data.rs"]
mod lesson;

#[test]
fn the_lesson_makes_data_a_and_its_noise_has_deviation_sigma() -> Result<()> {
    let x = lesson::grid(-2.5, 2.5, 150)?;
    let y = lesson::observe(DATA_A.coefficients, &x, 1.2, &mut rng(42))?;
    assert!(mse(&y, &DATA_A.sample(42)?.y)? < 1e-26);

    let truth = lesson::true_curve(DATA_A.coefficients, &x)?;
    page_says(
        "01_generate_data",
        &format!("{:.3}, close to", mse(&truth, &y)?.sqrt()),
    );
    let within = values(&(y - truth)?)?
        .iter()
        .filter(|noise| noise.abs() < 1.2)
        .count();
    assert!(
        (90..=112).contains(&within),
        "{within} of 150 is not about two in three"
    );
    Ok(())
}

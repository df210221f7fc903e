use anyhow::Result;
use polyreg::{DATA_A, Polynomial, mse};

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

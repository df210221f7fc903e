use anyhow::Result;
use candle_core::{DType, Device, Var};
use lessons::l15_early_stopping::illustrations;
use polyreg::{DATA_A, Dataset, Recipe, chebyshev, gradient_descent, mse, values};

use crate::page_says;

#[path = "../15_early_stopping.rs"]
mod lesson;
use illustrations::DEGREE;

// As in the lesson's `main`.
const EPOCHS: usize = 2000;
const PATIENCE: usize = 20;
const RATE: f64 = 0.8;

const PAGE: &str = "15_early_stopping";

fn sample(n: usize, seed: u64) -> Result<Dataset> {
    let divisors: Vec<f64> = (0..=DEGREE).map(|k| k as f64 + 1.0).collect();
    illustrations::with_features(&Recipe { n, ..DATA_A }.sample(seed)?, &divisors)
}

/// The validation loss of the weights that `train` leaves, and all the losses that it saw.
fn run(
    training: &Dataset,
    validation: &Dataset,
    rate: f64,
    patience: usize,
) -> Result<(f64, Vec<f64>)> {
    let weights = Var::zeros((DEGREE + 1, 1), DType::F64, &Device::Cpu)?;
    let losses = lesson::train(&weights, training, validation, rate, EPOCHS, patience)?;
    Ok((mse(&validation.x.matmul(&weights)?, &validation.y)?, losses))
}

/// The validation loss after all the epochs, over that of early stopping.
fn gain(n: usize, seed: u64) -> Result<f64> {
    let (training, validation) = (sample(n, seed)?, sample(150, 43)?);
    let late = gradient_descent(&training.x, &training.y, RATE, EPOCHS)?.weights;
    let (early, _) = run(&training, &validation, RATE, PATIENCE)?;
    Ok(mse(&validation.x.matmul(&late)?, &validation.y)? / early)
}

#[test]
fn the_validation_loss_turns_up_while_the_training_loss_falls() -> Result<()> {
    let (training, validation) = (sample(12, 42)?, sample(150, 43)?);
    let (kept, watched) = run(&training, &validation, RATE, PATIENCE)?;
    let best = watched.iter().position(|&loss| loss == kept).unwrap();
    page_says(PAGE, &format!("lowest at epoch {best}, at {kept:.2}"));
    page_says(
        PAGE,
        &format!("stops the run at epoch {}", watched.len() - 1),
    );

    let (kept_to_the_end, losses) = run(&training, &validation, RATE, usize::MAX)?;
    assert_eq!(kept_to_the_end, kept);
    page_says(PAGE, &format!("lowest validation loss, {kept:.2}"));
    page_says(PAGE, &format!("stopped, {:.2}", watched[watched.len() - 1]));
    page_says(PAGE, &format!("rises to {:.2}", losses[EPOCHS - 1]));
    let losses = gradient_descent(&training.x, &training.y, RATE, EPOCHS)?.losses;
    assert!(losses.is_sorted_by(|a, b| a > b));
    page_says(PAGE, &format!("loss, which is {:.2}", losses[best]));
    page_says(PAGE, &format!("falls to {:.2}", losses[EPOCHS - 1]));
    page_says(
        PAGE,
        &format!("elbow is at epoch {}", lesson::elbow(&losses)?),
    );
    page_says(
        PAGE,
        &format!("moves to epoch {}", lesson::elbow(&losses[..200])?),
    );
    Ok(())
}

#[test]
fn stopping_early_pays_on_few_points_and_hardly_on_many() -> Result<()> {
    let mut gains = (100..141)
        .map(|seed| gain(12, seed))
        .collect::<Result<Vec<_>>>()?;
    gains.sort_by(f64::total_cmp);
    assert!(gains[4] > 1.0 && gains[20] > 1.3, "{gains:?}");
    assert!(gain(150, 42)? < 1.05);
    Ok(())
}

#[test]
fn it_needs_the_smooth_shapes_to_be_learnt_first() -> Result<()> {
    let undivided = |n, seed| -> Result<_> {
        let Dataset { x, y } = Recipe { n, ..DATA_A }.sample(seed)?;
        let x = chebyshev(&(x / DATA_A.end)?, DEGREE)?;
        Ok(Dataset { x, y })
    };
    let (alike, _) = run(&undivided(12, 42)?, &undivided(150, 43)?, 0.3, PATIENCE)?;
    let (ordered, _) = run(&sample(12, 42)?, &sample(150, 43)?, RATE, PATIENCE)?;
    assert!(alike > 2.0 * ordered, "{alike} against {ordered}");
    Ok(())
}

#[test]
fn the_best_epoch_comes_early() -> Result<()> {
    let (validation, mut early) = (sample(150, 43)?, 0);
    for seed in 100..120 {
        let (kept, losses) = run(&sample(12, seed)?, &validation, RATE, EPOCHS)?;
        early += usize::from(losses[..100].contains(&kept));
    }
    assert!(early >= 15, "{early}");
    Ok(())
}

#[test]
fn the_prediction_gives_the_curvatures_of_main() -> Result<()> {
    // The diagonal of the Hessian.
    let curvatures = values(&(sample(12, 42)?.x.sqr()?.mean(0)? * 2.0)?)?;
    assert!(curvatures.is_sorted_by(|a, b| a + 1e-3 > *b));
    let (cubic, next, last) = (curvatures[3], curvatures[4], curvatures[DEGREE]);
    page_says(PAGE, &format!("curvature is about {cubic:.2}"));
    page_says(PAGE, &format!("from {next:.2} down to {last:.2}"));
    page_says(PAGE, &format!("= {:.0} epochs", 1.0 / (RATE * 0.07)));
    page_says(PAGE, &format!("about {:.0} epochs", 1.0 / (RATE * 0.01)));
    Ok(())
}

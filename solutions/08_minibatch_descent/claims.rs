use anyhow::Result;
use polyreg::{
    DATA_A, Dataset, Scaler, column, gradient_descent, least_squares, mse, powers, rng, values,
    with_ones,
};

use crate::page_says;

#[path = "../08_minibatch_descent.rs"]
mod lesson;

const PAGE: &str = "08_minibatch_descent";

fn cubic(seed: u64) -> Result<Dataset> {
    let Dataset { x, y } = DATA_A.sample(seed)?;
    let columns = powers(&x, 3)?.narrow(1, 1, 3)?;
    let x = with_ones(&Scaler::fit(&columns)?.apply(&columns)?)?;
    Ok(Dataset { x, y })
}

fn least(data: &Dataset) -> Result<f64> {
    mse(&data.x.matmul(&least_squares(&data.x, &data.y)?)?, &data.y)
}

fn losses(data: &Dataset, size: usize, rate: f64) -> Result<Vec<f64>> {
    Ok(lesson::train(data, size, rate, 21, &mut rng(1))?.1)
}

/// How far above the least loss the later epochs are, on average.
fn jitter(data: &Dataset, losses: &[f64]) -> Result<f64> {
    Ok(losses[11..].iter().sum::<f64>() / 10.0 - least(data)?)
}

#[test]
fn one_batch_of_every_row_is_plain_descent() -> Result<()> {
    let data = cubic(42)?;
    let plain = gradient_descent(&data.x, &data.y, 0.04, 21)?.losses;
    let batched = losses(&data, 150, 0.04)?;
    assert!(
        plain
            .iter()
            .zip(batched)
            .all(|(a, b)| (a - b).abs() < 1e-11)
    );
    let dealt = lesson::batches(&data, 16, &mut rng(1))?;
    let sizes: Vec<usize> = dealt.iter().map(|batch| batch.y.elem_count()).collect();
    assert_eq!(sizes, [16, 16, 16, 16, 16, 16, 16, 16, 16, 6]);
    Ok(())
}

#[test]
fn smaller_batches_arrive_sooner_and_jitter_more() -> Result<()> {
    for seed in 40..48 {
        let data = cubic(seed)?;
        let run = |size| losses(&data, size, 0.04);
        let (full, mini, single) = (run(150)?, run(16)?, run(1)?);
        assert!(single[1] < mini[1] && mini[1] < full[1]);
        assert!(jitter(&data, &single)? > 2.0 * jitter(&data, &mini)?);
        if seed == 42 {
            page_says(
                PAGE,
                &format!("least possible loss is {:.2}", least(&data)?),
            );
            page_says(PAGE, &format!("already at {:.2}", single[1]));
            page_says(PAGE, &format!("full-batch descent is at {:.2}", full[1]));
            page_says(PAGE, &format!("batches of 16 are at {:.2}", mini[5]));
        }
    }
    Ok(())
}

#[test]
fn single_rows_need_a_smaller_rate() -> Result<()> {
    let data = cubic(42)?;
    let single = |rate| losses(&data, 1, rate);
    assert!(jitter(&data, &single(0.01)?)? < jitter(&data, &single(0.04)?)?);
    assert!(losses(&data, 150, 0.3)?[20] < 1.1 * least(&data)?);
    assert!(single(0.3)?.iter().any(|loss| *loss > 1e3));
    Ok(())
}

#[test]
fn more_epochs_do_not_calm_single_rows() -> Result<()> {
    let data = cubic(42)?;
    let long = lesson::train(&data, 1, 0.04, 80, &mut rng(1))?.1;
    assert!(jitter(&data, &long[59..])? > 0.5 * jitter(&data, &long[..21])?);
    assert!(jitter(&data, &losses(&data, 1, 0.08)?)? > jitter(&data, &long[..21])?);
    assert!(losses(&data, 1, 0.1)?[1..].iter().all(|loss| *loss < 20.0));
    Ok(())
}

#[test]
fn the_things_to_try_turn_out_as_the_page_says() -> Result<()> {
    let data = cubic(42)?;
    let run = |size| losses(&data, size, 0.04);
    let (four, sixteen, many) = (run(4)?, run(16)?, run(64)?);
    assert!(four[1] < sixteen[1] && sixteen[5] < many[5]);
    assert!(jitter(&data, &four)? > jitter(&data, &sixteen)?);

    let full = gradient_descent(&data.x, &data.y, 0.04, 100)?.losses;
    let needed = full.iter().position(|loss| *loss <= sixteen[5]);
    assert!(matches!(needed, Some(45..=55)), "{needed:?}");

    let line = Dataset {
        x: data.x.narrow(1, 0, 2)?.contiguous()?,
        y: data.y,
    };
    let best = values(&least_squares(&line.x, &line.y)?)?;
    let leftmost: Vec<Dataset> = (0..16)
        .map(|row| line.take(&[row]))
        .collect::<Result<_>>()?;
    let reached = values(&lesson::epoch(&leftmost, &column(&[0.0; 2])?, 0.04)?)?;
    assert!(reached[1] < 1.5 * best[1] && best[1] < 0.0);
    Ok(())
}

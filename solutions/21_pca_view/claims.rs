use anyhow::Result;
use candle_core::Tensor;
use lessons::l21_pca_view::illustrations;
use polyreg::{Dataset, Polynomial, matrix, mse, values};

use crate::page_says;

#[path = "../21_pca_view.rs"]
mod lesson;

const PAGE: &str = "21_pca_view";

fn days(seed: u64) -> Result<Dataset> {
    illustrations::days(1.0, illustrations::DRAUGHT, seed)
}

/// The validation errors by degree, on two components and on all five inputs.
fn errors(train: &Dataset, held_out: &Dataset) -> Result<(Vec<f64>, Vec<f64>)> {
    let (directions, _) = lesson::components(&lesson::covariance(&train.x)?)?;
    let reduce = |data: &Dataset| -> Result<Dataset> {
        Ok(Dataset {
            x: lesson::project(&data.x, &train.x, &directions)?,
            y: data.y.clone(),
        })
    };
    let on_two = illustrations::validate(&reduce(train)?, &reduce(held_out)?)?;
    Ok((on_two, illustrations::validate(train, held_out)?))
}

fn best_degree(errors: &[f64]) -> usize {
    let best = (0..errors.len()).min_by(|&i, &j| errors[i].total_cmp(&errors[j]));
    illustrations::DEGREES[best.unwrap()]
}

#[test]
fn two_components_are_the_weather_and_the_sun() -> Result<()> {
    let x = days(42)?.x;
    let (directions, shares) = lesson::components(&lesson::covariance(&x)?)?;
    let [first, second] = shares.map(|share| 100.0 * share);
    page_says(PAGE, &format!("first component has {first:.0}%"));
    page_says(PAGE, &format!("second has {second:.0}%"));
    page_says(PAGE, &format!("the {:.0}% of the", 100.0 - first - second));
    let columns = directions.t()?.to_vec2::<f64>()?;
    assert!(columns[0].iter().all(|v| (v - 0.2_f64.sqrt()).abs() < 0.03));
    assert!(columns[1][0] * columns[1][4] < -0.4);

    let (_, uncentred) = lesson::components(&x.t()?.matmul(&x)?)?;
    page_says(PAGE, &format!("rises to {:.0}%", 100.0 * uncentred[0]));
    let stretched = x.broadcast_mul(&matrix(&[1000.0, 1.0, 1.0, 1.0, 1.0], 1, 5)?)?;
    let (directions, _) = lesson::components(&lesson::covariance(&stretched)?)?;
    assert!(values(&directions)?[0].abs() > 0.9999);
    Ok(())
}

#[test]
fn the_first_share_can_be_predicted_from_the_variance_of_the_weather() -> Result<()> {
    let x = days(42)?.x;
    let covariance = lesson::covariance(&x)?.to_vec2::<f64>()?;
    let total: f64 = (0..5).map(|room| covariance[room][room]).sum();
    // What all the rooms share is the variance of their mean temperature.
    let weather = covariance.concat().iter().sum::<f64>() / 25.0;
    page_says(PAGE, &format!("a variance of about {:.0},", total / 5.0));
    page_says(PAGE, &format!("about {weather:.0} comes from"));
    let (_, shares) = lesson::components(&lesson::covariance(&x)?)?;
    assert!((shares[0] - 5.0 * weather / total).abs() < 0.01);
    page_says(
        PAGE,
        &format!("About {:.0}0%</summary> Yes.", 10.0 * shares[0]),
    );
    Ok(())
}

#[test]
fn the_view_suggests_degree_2_and_validation_picks_3() -> Result<()> {
    let held_out = days(43)?;
    let (two, five) = errors(&days(42)?, &held_out)?;
    page_says(
        PAGE,
        &format!("has {:.0} times the error", two[1] / five[2]),
    );
    page_says(PAGE, &format!("has an error of {:.1}", two[1]));
    page_says(
        PAGE,
        &format!("has {:.1} and degree 3 has {:.1}", five[1], five[2]),
    );
    for seed in [42].into_iter().chain(100..110) {
        let (two, five) = errors(&days(seed)?, &held_out)?;
        assert!(two[1] < two[0] / 5.0 && two[2].min(two[3]) > 0.95 * two[1]);
        assert_eq!(best_degree(&five), 3);
    }
    Ok(())
}

#[test]
fn without_the_draught_validation_picks_degree_2() -> Result<()> {
    let still_days = |seed| illustrations::days(1.0, 0.0, seed);
    let errors = illustrations::validate(&still_days(42)?, &still_days(43)?)?;
    assert_eq!(best_degree(&errors), 2);
    Ok(())
}

/// The share of the variance of y that a cubic in `x` leaves over.
fn unexplained(x: &Tensor, y: &Tensor) -> Result<f64> {
    let error = |degree| mse(&Polynomial::fit(x, y, degree)?.predict(x)?, y);
    Ok(error(3)? / error(0)?)
}

#[test]
fn a_strong_sun_moves_the_u_to_the_second_component() -> Result<()> {
    let Dataset { x, y } = illustrations::days(4.0, illustrations::DRAUGHT, 42)?;
    let (directions, _) = lesson::components(&lesson::covariance(&x)?)?;
    let scores = lesson::project(&x, &x, &directions)?;
    let left = |j| unexplained(&scores.narrow(1, j, 1)?, &y);
    assert!(
        left(0)? > 0.9 && left(1)? < 0.25,
        "{} {}",
        left(0)?,
        left(1)?
    );
    Ok(())
}

#[test]
fn the_weather_hides_most_of_the_cubic() -> Result<()> {
    let Dataset { x, y } = days(42)?;
    let gap = (x.narrow(1, 2, 1)? - x.narrow(1, 3, 1)?)?;
    assert!((0.8..0.95).contains(&unexplained(&gap, &y)?));
    Ok(())
}

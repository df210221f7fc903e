use anyhow::Result;
use polyreg::{Dataset, matrix, values};

use crate::page_says;

#[path = "../21_pca_view.rs"]
mod lesson;

const PAGE: &str = "21_pca_view";

/// The validation errors by degree, on two components and on all five inputs.
fn errors(train: &Dataset, held_out: &Dataset) -> Result<(Vec<f64>, Vec<f64>)> {
    let (directions, _) = lesson::components(&lesson::covariance(&train.x)?)?;
    let reduce = |data: &Dataset| -> Result<Dataset> {
        Ok(Dataset {
            x: lesson::project(&data.x, &train.x, &directions)?,
            y: data.y.clone(),
        })
    };
    let on_two = lesson::validate(&reduce(train)?, &reduce(held_out)?)?;
    Ok((on_two, lesson::validate(train, held_out)?))
}

fn best_degree(errors: &[f64]) -> usize {
    let best = (0..errors.len()).min_by(|&i, &j| errors[i].total_cmp(&errors[j]));
    lesson::DEGREES[best.unwrap()]
}

#[test]
fn two_components_are_the_weather_and_the_sun() -> Result<()> {
    let x = lesson::days(42)?.x;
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
fn the_view_suggests_degree_2_and_validation_picks_3() -> Result<()> {
    let held_out = lesson::days(43)?;
    let (two, five) = errors(&lesson::days(42)?, &held_out)?;
    page_says(PAGE, &format!("has an error of {:.1}", two[1]));
    page_says(
        PAGE,
        &format!("has {:.1} and degree 3 has {:.1}", five[1], five[2]),
    );
    for seed in [42].into_iter().chain(100..110) {
        let (two, five) = errors(&lesson::days(seed)?, &held_out)?;
        assert!(two[1] < two[0] / 5.0 && two[2].min(two[3]) > 0.95 * two[1]);
        assert_eq!(best_degree(&five), 3);
    }
    Ok(())
}

#[test]
fn without_the_draught_validation_picks_degree_2() -> Result<()> {
    let still_days = |seed| -> Result<Dataset> {
        let Dataset { x, y } = lesson::days(seed)?;
        let draught = (x.narrow(1, 2, 1)? - x.narrow(1, 3, 1)?)?;
        let y = (y - (draught.powf(3.0)? * 2.5)?)?;
        Ok(Dataset { x, y })
    };
    let errors = lesson::validate(&still_days(42)?, &still_days(43)?)?;
    assert_eq!(best_degree(&errors), 2);
    Ok(())
}

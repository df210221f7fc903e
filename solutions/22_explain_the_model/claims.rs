use anyhow::Result;
use candle_core::Tensor;
use lessons::l22_explain_the_model::illustrations;
use polyreg::{Dataset, Surface, add_noise, products, rng, values};

use crate::page_says;

#[path = "../22_explain_the_model.rs"]
mod lesson;

const PAGE: &str = "22_explain_the_model";

fn flats(seed: u64) -> Result<Dataset> {
    illustrations::flats(1.0, illustrations::BEND, seed)
}

/// The sizes of the raw weights, the standardised weights and the permutation importances.
fn measures(train: &Dataset, test: &Dataset, degree: usize) -> Result<[Vec<f64>; 3]> {
    let fit = Surface::fit(&train.x, &train.y, degree)?;
    Ok([
        values(&fit.weights.abs()?)?.split_off(1),
        lesson::weight_importance(&products(&train.x, &fit.terms)?, &fit.weights)?,
        lesson::permutation_importance(&fit, test, &illustrations::shuffles(test)?)?,
    ])
}

#[test]
fn raw_weights_mislead_and_the_other_measures_agree() -> Result<()> {
    let test = flats(43)?;
    let [raw, standardised, shuffled] = measures(&flats(42)?, &test, 1)?;
    assert!(shuffled[3].abs() < shuffled[2] / 100.0);
    let hundreds = [2.0 * standardised[0].powi(2), shuffled[0]].map(|rise| (rise / 100.0).round());
    assert_eq!(hundreds, [142.0, 165.0]);
    page_says(PAGE, "about 14,200, against 16,500");
    let (area, ceiling, percent) = (raw[0], raw[2], raw.iter().sum::<f64>() / 100.0);
    page_says(PAGE, &format!("ceiling is worth {ceiling:.0} thousand"));
    page_says(PAGE, &format!("floor only {area:.1}"));
    page_says(PAGE, &format!("the ceiling {:.0}%", ceiling / percent));
    page_says(PAGE, &format!("the area {:.0}%", area / percent));
    for seed in [42].into_iter().chain(100..108) {
        let [raw, standardised, shuffled] = measures(&flats(seed)?, &test, 1)?;
        assert!(raw[..3].is_sorted());
        assert!(standardised.iter().rev().is_sorted() && shuffled.iter().rev().is_sorted());
        let ratio = shuffled[0] / (2.0 * standardised[0].powi(2));
        assert!((0.75..1.25).contains(&ratio), "{ratio}");
    }
    Ok(())
}

#[test]
fn only_raw_weights_depend_on_the_units() -> Result<()> {
    let in_millimetres = |seed| illustrations::flats(1000.0, illustrations::BEND, seed);
    let before = measures(&flats(42)?, &flats(43)?, 1)?;
    let mut after = measures(&in_millimetres(42)?, &in_millimetres(43)?, 1)?;
    after[0][2] *= 1000.0;
    for (before, after) in before.concat().into_iter().zip(after.concat()) {
        assert!((after / before - 1.0).abs() < 1e-8);
    }
    Ok(())
}

#[test]
fn age_matters_at_degree_2_but_less_than_its_weights_say() -> Result<()> {
    let [_, by_weight, shuffled] = measures(&flats(42)?, &flats(43)?, 2)?;
    let (area, age, age_squared) = (by_weight[0], by_weight[3], by_weight[13]);
    page_says(
        PAGE,
        &format!("Age has {age:.0} and age × age has {age_squared:.0}"),
    );
    page_says(PAGE, &format!("above the area's {area:.0}"));
    page_says(PAGE, &format!("raises the error by {:.0}", shuffled[3]));
    page_says(PAGE, &format!("the ceiling's {:.0}", shuffled[2]));
    assert!(age > area && shuffled[3] < shuffled[0] / 3.0);
    Ok(())
}

#[test]
fn only_a_model_that_can_bend_notices_the_bend() -> Result<()> {
    let of_age = |bend, degree| -> Result<f64> {
        let (train, test) = (
            illustrations::flats(1.0, bend, 42)?,
            illustrations::flats(1.0, bend, 43)?,
        );
        Ok(measures(&train, &test, degree)?[2][3])
    };
    assert!((of_age(0.12, 2)? / of_age(0.06, 2)? - 4.0).abs() < 0.3);
    assert!(of_age(0.12, 1)?.abs() < of_age(0.12, 2)? / 100.0);
    Ok(())
}

#[test]
fn a_near_copy_inflates_both_twins() -> Result<()> {
    let with_twin = |seed| -> Result<Dataset> {
        let Dataset { x, y } = flats(seed)?;
        let twin = add_noise(&x.narrow(1, 0, 1)?, 0.001, &mut rng(seed + 100))?;
        Ok(Dataset {
            x: Tensor::cat(&[x, twin], 1)?,
            y,
        })
    };
    let [.., alone] = measures(&flats(42)?, &flats(43)?, 1)?;
    let [.., twins] = measures(&with_twin(42)?, &with_twin(43)?, 1)?;
    assert!(twins[0].min(twins[4]) > 10.0 * alone[0]);
    Ok(())
}

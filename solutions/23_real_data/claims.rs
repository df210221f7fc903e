use std::f64::consts::TAU;

use anyhow::Result;
use candle_core::Tensor;
use lessons::l23_real_data::illustrations;
use polyreg::{
    CO2_CSV, Dataset, Interval, Polynomial, chebyshev, column, least_squares, linspace, mse,
    powers, values,
};

use crate::page_says;

#[path = "../23_real_data.rs"]
mod lesson;

const PAGE: &str = "23_real_data";

fn as_of(year: f64) -> Result<(Dataset, Dataset)> {
    lesson::split(&lesson::parse(CO2_CSV)?, year)
}

/// The degree that does best on the ten years before `today`, and its miss there.
fn validated(today: f64) -> Result<(usize, f64)> {
    let (train, held_out) = lesson::split(&as_of(today)?.0, today - 10.0)?;
    let misses = illustrations::DEGREES.map(|d| {
        (
            d,
            illustrations::rmse(lesson::forecast, &train, d, &held_out).unwrap(),
        )
    });
    Ok(misses
        .into_iter()
        .min_by(|a, b| a.1.total_cmp(&b.1))
        .unwrap())
}

#[test]
fn gaps_are_left_out_because_zeros_ruin_the_fit() -> Result<()> {
    let weeks = CO2_CSV.lines().count() - 1;
    let gaps = weeks - lesson::parse(CO2_CSV)?.x.dim(0)?;
    page_says(PAGE, &format!("the {weeks} weeks, {gaps} have no reading"));
    let zeros = lesson::parse(&CO2_CSV.replace(",\n", ",0\n"))?;
    let (past, _) = lesson::split(&zeros, 1990.0)?;
    assert!(illustrations::rmse(lesson::forecast, &past, 3, &past)? > 50.0);
    Ok(())
}

#[test]
fn only_later_years_warn_of_a_high_degree() -> Result<()> {
    let (degree, promised) = validated(1990.0)?;
    page_says(PAGE, &format!("later years picks degree {degree}"));
    page_says(PAGE, &format!("validation RMSE was {promised:.2}"));
    page_says(PAGE, &format!("now picks degree {}", validated(1992.0)?.0));

    let (past, _) = as_of(1990.0)?;
    let (early, late) = lesson::split(&past, 1980.0)?;
    assert!(illustrations::rmse(lesson::forecast, &early, 9, &late)? > 1000.0);
    let at_random = |degree, seed| {
        let (train, held_out) = illustrations::shuffled_split(&past, early.x.dim(0)?, seed)?;
        illustrations::rmse(lesson::forecast, &train, degree, &held_out)
    };
    page_says(
        PAGE,
        &format!("degree 9 has an RMSE of {:.2}", at_random(9, 42)?),
    );
    page_says(
        PAGE,
        &format!("has an RMSE of about {:.1} ppm", at_random(3, 42)?),
    );
    page_says(
        PAGE,
        &format!("About {:.1} ppm</summary> Yes.", at_random(9, 42)?),
    );
    let rows = early.x.dim(0)?;
    assert!(rows > 1000);
    page_says(
        PAGE,
        &format!("about {:.0}0 rows for each weight", rows as f64 / 120.0),
    );
    assert!((100..120).all(|seed| at_random(9, seed).unwrap() < 0.8));
    Ok(())
}

#[test]
fn a_good_fit_can_extrapolate_wildly() -> Result<()> {
    let (past, future) = as_of(1990.0)?;
    let miss = |degree, data| illustrations::rmse(lesson::forecast, &past, degree, data);
    page_says(
        PAGE,
        &format!("a training RMSE of {:.2} ppm", miss(3, &past)?),
    );
    page_says(
        PAGE,
        &format!("slightly better, at {:.2} ppm", miss(9, &past)?),
    );
    page_says(
        PAGE,
        &format!("a test RMSE of {:.1} ppm", miss(3, &future)?),
    );

    let years = linspace(1990.0, 2002.0, 1201)?;
    let levels = values(&lesson::forecast(&past, 9, &years)?)?;
    let empty = values(&years)?[levels.iter().position(|&ppm| ppm < 0.0).unwrap()];
    page_says(PAGE, &format!("falls below zero in {}", empty.floor()));

    let mapped = Interval::of(&past.x)?.map(&column(&[2002.0])?)?;
    let columns = values(&chebyshev(&mapped, 9)?)?;
    page_says(PAGE, &format!("2002 maps to {:.2}", columns[1]));
    page_says(PAGE, &format!("is about {:.0}000", columns[9] / 1000.0));
    Ok(())
}

type Basis = fn(&Tensor, usize) -> Result<Tensor>;

/// The misses on the past and on the future of a trend in this basis, with this many waves.
fn misses(basis: Basis, degree: usize, waves: u32) -> Result<[f64; 2]> {
    let (past, future) = as_of(1990.0)?;
    let features = |t: &Tensor| -> Result<Tensor> {
        let mut columns = vec![basis(&Interval::of(&past.x)?.map(t)?, degree)?];
        for turns in 1..=waves {
            let angle = (t * (f64::from(turns) * TAU))?;
            columns.extend([angle.sin()?, angle.cos()?]);
        }
        Ok(Tensor::cat(&columns, 1)?)
    };
    let weights = least_squares(&features(&past.x)?, &past.y)?;
    let miss =
        |data: &Dataset| anyhow::Ok(mse(&features(&data.x)?.matmul(&weights)?, &data.y)?.sqrt());
    Ok([miss(&past)?, miss(&future)?])
}

#[test]
fn a_second_wave_fits_the_lopsided_swing() -> Result<()> {
    page_says(
        PAGE,
        &format!("falls to {:.2} ppm", misses(chebyshev, 3, 2)?[0]),
    );
    Ok(())
}

#[test]
fn neither_another_basis_nor_a_second_wave_stops_the_plunge() -> Result<()> {
    let [_, plunge] = misses(chebyshev, 9, 1)?;
    assert!((misses(powers, 9, 1)?[1] / plunge - 1.0).abs() < 1e-6);
    assert!(misses(chebyshev, 9, 2)?[1] > plunge / 2.0);
    Ok(())
}

#[test]
fn degree_25_leaves_the_seasons_over() -> Result<()> {
    let Dataset { x, y } = lesson::parse(CO2_CSV)?;
    let y = (&y - Polynomial::fit(&x, &y, 25)?.predict(&x)?)?;
    let before = mse(&y.zeros_like()?, &y)?.sqrt();
    let left = Dataset { x, y };
    assert!(illustrations::rmse(lesson::forecast, &left, 1, &left)? < before / 2.5);
    Ok(())
}

use anyhow::Result;
use lessons::l27_splines::illustrations::{self, yearly_co2};
use polyreg::{CO2_CSV, column, least_squares, linspace, values};

use crate::page_says;

#[path = "../27_splines.rs"]
mod lesson;

const PAGE: &str = "27_splines";

/// The test errors of the polynomial, the cubic spline and the natural spline.
fn test_errors(today: u32, weights: usize) -> Result<[f64; 3]> {
    let (past, future) = yearly_co2(today)?;
    illustrations::errors(
        lesson::cubic_basis,
        lesson::forecast,
        &past,
        weights,
        &future,
    )
}

fn natural_forecast(today: u32, knots: usize, years: &[f64]) -> Result<Vec<f64>> {
    values(&lesson::forecast(
        &yearly_co2(today)?.0,
        knots,
        &column(years)?,
    )?)
}

fn level_in(year: u32) -> Result<f64> {
    Ok(values(&yearly_co2(year)?.1.y)?[0])
}

#[test]
fn the_data_is_the_yearly_mean_of_the_weekly_readings() -> Result<()> {
    let (past, future) = yearly_co2(1990)?;
    let years = [values(&past.x)?, values(&future.x)?].concat();
    assert!(years.iter().copied().eq((1959..=2001).map(f64::from)));
    let means = [values(&past.y)?, values(&future.y)?].concat();
    for (year, mean) in years.iter().zip(means) {
        let weeks = CO2_CSV
            .lines()
            .filter(|it| it.starts_with(&year.to_string()));
        let readings =
            Vec::from_iter(weeks.filter_map(|it| it.rsplit(',').next()?.parse::<f64>().ok()));
        let exact = readings.iter().sum::<f64>() / readings.len() as f64;
        assert!((mean - exact).abs() < 0.00501, "{year}");
    }
    Ok(())
}

#[test]
fn the_table_is_that_of_the_third_column() -> Result<()> {
    let features = lesson::natural_basis(&linspace(0.0, 4.0, 5)?, &[0.0, 1.0, 2.0])?;
    let third = values(&features.narrow(1, 2, 1)?)?;
    for (x, difference) in (0_i32..).zip(third) {
        let cube = |knot: i32| f64::from((x - knot).max(0).pow(3));
        let (first, second) = ((cube(0) - cube(2)) / 2.0, cube(1) - cube(2));
        page_says(
            PAGE,
            &format!("| {x} | {first} | {second} | {difference} |"),
        );
    }
    Ok(())
}

#[test]
fn a_natural_spline_is_a_cubic_spline_that_is_straight_outside_its_knots() -> Result<()> {
    let (x, knots) = (linspace(-4.0, 12.0, 33)?, [0.0, 1.0, 2.5, 6.0, 7.0]);
    let weights = column(&[1.0, -2.0, 0.5, 3.0, -4.0])?;
    let y = lesson::natural_basis(&x, &knots)?.matmul(&weights)?;
    let features = lesson::cubic_basis(&x, &knots)?;
    let refitted = features.matmul(&least_squares(&features, &y)?)?;
    assert!(polyreg::mse(&refitted, &y)? < 1e-18);
    for (x, y) in values(&x)?.windows(3).zip(values(&y)?.windows(3)) {
        let is_straight = (y[0] - 2.0 * y[1] + y[2]).abs() < 1e-9;
        assert_eq!(is_straight, x[2] <= 0.0 || x[0] >= 7.0, "{x:?}");
    }
    Ok(())
}

#[test]
fn the_prediction_follows_from_the_last_slope() -> Result<()> {
    page_says(
        PAGE,
        &format!("In 1989 the air had {:.0} ppm", level_in(1989)?),
    );
    let recent_rise = (level_in(1989)? - level_in(1986)?) / 3.0;
    assert!((1.8..2.0).contains(&recent_rise));
    let forecast = natural_forecast(1990, 10, &[2001.0])?[0];
    assert!((forecast - 375.0).abs() < 3.0);
    let truth = level_in(2001)?;
    page_says(
        PAGE,
        &format!("forecasts {forecast:.0} ppm for 2001, when the true mean was {truth:.0}"),
    );
    Ok(())
}

#[test]
fn the_models_agree_on_the_past_and_only_the_natural_spline_is_never_far_off() -> Result<()> {
    let (past, _) = yearly_co2(1990)?;
    for error in illustrations::errors(lesson::cubic_basis, lesson::forecast, &past, 10, &past)? {
        page_says(PAGE, &format!("about {error:.1} ppm for each"));
    }
    let [polynomial, cubic, natural] = test_errors(1990, 10)?;
    page_says(PAGE, &format!("an RMSE of {polynomial:.0} ppm"));
    page_says(PAGE, &format!("better here, with {cubic:.1} ppm"));
    page_says(PAGE, &format!("an RMSE of {natural:.1} ppm"));

    let all: Vec<_> = (4..=12)
        .map(|it| test_errors(1990, it))
        .collect::<Result<_>>()?;
    let worst = |model: usize| all.iter().map(|it| it[model]).fold(0.0, f64::max);
    page_says(PAGE, &format!("reaches {:.0} ppm", worst(1)));
    page_says(PAGE, &format!("stays below {} ppm", worst(2).ceil()));
    let (fewer, more) = (test_errors(1990, 9)?[1], test_errors(1990, 11)?[1]);
    page_says(
        PAGE,
        &format!("error is {fewer:.0} ppm, and with one more it is {more:.0} ppm"),
    );
    Ok(())
}

#[test]
fn the_things_to_try() -> Result<()> {
    page_says(
        PAGE,
        &format!("falls to {:.1} ppm", test_errors(1990, 4)?[2]),
    );

    let late = natural_forecast(1994, 10, &[2000.0, 2001.0])?;
    let (slope, gap) = (late[1] - late[0], level_in(2001)? - late[1]);
    page_says(
        PAGE,
        &format!("at {slope:.1} ppm a year, and ends {gap:.0} ppm too low"),
    );

    let [_, cubic, natural] = test_errors(1980, 10)?;
    page_says(
        PAGE,
        &format!("now {cubic:.0} ppm, and the natural spline's is {natural:.1} ppm"),
    );
    Ok(())
}

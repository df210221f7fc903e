//! The illustrations of lesson 21.
//!
//! An argument that has the name of a step is the learner's own function.

use anyhow::Result;
use candle_core::Tensor;
use figure::{Figure, Role, Series};
use polyreg::{Dataset, Scaler, Surface, add_noise, column, matrix, mse, rng, values};
use rand::Rng as _;

/// How strongly a draught affects the energy, unless the slider is moved.
pub const DRAUGHT: f64 = 2.5;

/// On each of 300 days, the temperatures of five rooms from north to south, and the energy used.
/// `sunshine` scales the sun's effect on the rooms, and `draught` a draught's effect on the energy.
pub fn days(sunshine: f64, draught: f64, seed: u64) -> Result<Dataset> {
    let mut rng = rng(seed);
    let (mut x, mut y) = (Vec::new(), Vec::new());
    for _ in 0..300 {
        let weather: f64 = rng.random_range(10.0..26.0);
        let sun = sunshine * rng.random_range(-1.0..1.0);
        let rooms = [-4.0, -2.0, 1.0, 1.0, 4.0]
            .map(|exposure: f64| weather + exposure * sun + rng.random_range(-1.0..1.0));
        let (average, gap) = (rooms.iter().sum::<f64>() / 5.0, rooms[2] - rooms[3]);
        x.extend(rooms);
        y.push(25.0 + 0.6 * (average - 18.0).powi(2) + draught * gap.powi(3));
    }
    Ok(Dataset {
        x: matrix(&x, y.len(), 5)?,
        y: add_noise(&column(&y)?, 1.0, &mut rng)?,
    })
}

pub const DEGREES: [usize; 4] = [1, 2, 3, 4];

/// For each of `DEGREES`, the error on `held_out` of a fit to `train`.
pub fn validate(train: &Dataset, held_out: &Dataset) -> Result<Vec<f64>> {
    let scaler = Scaler::fit(&train.x)?;
    let error = |degree| {
        let fit = Surface::fit(&scaler.apply(&train.x)?, &train.y, degree)?;
        mse(&fit.predict(&scaler.apply(&held_out.x)?)?, &held_out.y)
    };
    DEGREES.into_iter().map(error).collect()
}

/// Draws the errors from [`validate`], on two components and on all five inputs.
pub fn validation_errors(on_two: &[f64], on_five: &[f64]) -> Result<()> {
    let mut figure = Figure::new("Validation, on two components and on all five inputs")
        .x_label("degree")
        .y_label("validation error")
        .log_y();
    println!("Validation error at degrees {DEGREES:?}");
    for (name, errors) in [("two components", on_two), ("all five inputs", on_five)] {
        println!("  {name:15} {errors:6.1?}");
        let degrees = DEGREES.map(|degree| degree as f64);
        figure = figure.with(Series::line(Role::named(name), &degrees, errors).with_dots());
    }
    figure.save("21_validation")
}

/// Draws the first and the last room alone, with their two components.
pub fn two_rooms(
    covariance: fn(&Tensor) -> Result<Tensor>,
    components: fn(&Tensor) -> Result<(Tensor, [f64; 2])>,
    project: fn(&Tensor, &Tensor, &Tensor) -> Result<Tensor>,
    x: &Tensor,
    sunshine: f64,
) -> Result<()> {
    let zoom = zoom(sunshine);
    let rooms = Tensor::cat(&[x.narrow(1, 0, 1)?, x.narrow(1, 4, 1)?], 1)?;
    let (directions, shares) = components(&covariance(&rooms)?)?;
    let identity = matrix(&[1.0, 0.0, 0.0, 1.0], 2, 2)?;
    let centred = project(&rooms, &rooms, &identity)?.t()?.to_vec2::<f64>()?;
    let mut figure = Figure::new("The two components of two rooms")
        .x_label("first room, degrees from its mean")
        .y_label("last room, degrees from its mean")
        // These ranges have the proportions of the plot, so that a right angle looks right.
        .x_range(-20.7 * zoom, 20.7 * zoom)
        .y_range(-12.0 * zoom, 12.0 * zoom)
        .with(Series::points(Role::Data, &centred[0], &centred[1]).label("days"));
    for (i, direction) in directions.t()?.to_vec2::<f64>()?.iter().enumerate() {
        let reach = 14.0 * zoom * shares[i].sqrt();
        let ends = |axis: usize| [-reach * direction[axis], reach * direction[axis]];
        figure = figure.with(Series::line(
            Role::numbered("component", i + 1),
            &ends(0),
            &ends(1),
        ));
    }
    figure.save("21_two_rooms")
}

/// Draws both scores of each day, coloured by its y.
pub fn map(view: &Dataset, sunshine: f64) -> Result<()> {
    let zoom = zoom(sunshine);
    let mut figure = Figure::new("Five inputs reduced to two scores")
        .x_label("score on the first component")
        .y_label("score on the second component")
        .x_range(-21.0 * zoom, 21.0 * zoom)
        .y_range(-12.0 * zoom, 12.0 * zoom);
    let (scores, y) = (view.x.to_vec2::<f64>()?, values(&view.y)?);
    for (name, band) in [
        ("energy under 35", f64::MIN..35.0),
        ("energy 35 or more", 35.0..f64::MAX),
    ] {
        let days = scores.iter().zip(&y).filter(|(_, y)| band.contains(y));
        let (first, second): (Vec<f64>, Vec<f64>) = days.map(|(at, _)| (at[0], at[1])).unzip();
        figure = figure.with(Series::points(Role::named(name), &first, &second));
    }
    figure.save("21_map")
}

/// More sunshine spreads the points further, so the axes have to be longer by this factor.
fn zoom(sunshine: f64) -> f64 {
    sunshine.max(1.0).sqrt()
}

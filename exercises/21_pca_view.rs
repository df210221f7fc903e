//! Lesson 21: a look at many inputs. Read `exercises/21_pca_view.md` first.

use anyhow::Result;
use candle_core::Tensor;
use figure::{Figure, Role, Series, slider};
use polyreg::{
    Dataset, Scaler, Surface, add_noise, column, matrix, mse, rng, symmetric_eigen, values,
};
use rand::Rng as _;

/// The `(k, k)` covariance matrix of the `(n, k)` inputs `x`. Divide by n, and do not standardise.
pub fn covariance(x: &Tensor) -> Result<Tensor> {
    todo!("step `covariance`: centre each column, then average the products of each pair")
}

/// The first two principal components of a `(k, k)` covariance matrix, the larger first.
///
/// Returns their unit directions, of either sign, as the columns of a `(k, 2)` tensor; and each
/// one's share of the variance of all k inputs, from 0 to 1.
pub fn components(covariance: &Tensor) -> Result<(Tensor, [f64; 2])> {
    todo!("step `components`: keep the two eigenvectors with the largest eigenvalues")
}

/// The `(n, 2)` scores of the `(n, k)` rows `x`: how far each lies along the `(k, 2)` `directions`,
/// measured from the mean of the `(m, k)` training rows `train`.
pub fn project(x: &Tensor, train: &Tensor, directions: &Tensor) -> Result<Tensor> {
    todo!("step `project`: move the origin to the training mean, then one matrix product")
}

/// Points with `Role::Data`: the first column of the `(n, 2)` `scores` across, and the `(n, 1)`
/// tensor `y` up. Label both axes.
pub fn plot(scores: &Tensor, y: &Tensor) -> Result<Figure> {
    todo!("step `plot`: take the first column, and draw y against it")
}

pub const DRAUGHT: f64 = 2.5;

/// On each of 300 days, the temperatures of five rooms from north to south, and the energy used.
/// `sunshine` is how strongly the sun acts on the rooms, and `draught` how much a draught costs.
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

fn main() -> Result<()> {
    let sun: f64 = slider("sun", 0.0..=4.0, 1.0);
    let draught = slider("draught", 0.0..=4.0, DRAUGHT);
    // More sun makes a wider cloud.
    let zoom = sun.max(1.0).sqrt();

    let (train, held_out) = (days(sun, draught, 42)?, days(sun, draught, 43)?);
    let (directions, shares) = components(&covariance(&train.x)?)?;
    for (direction, share) in directions.t()?.to_vec2::<f64>()?.iter().zip(shares) {
        println!("{:4.1}% of the variance: {direction:5.2?}", 100.0 * share);
    }
    let reduce = |data: &Dataset| -> Result<Dataset> {
        Ok(Dataset {
            x: project(&data.x, &train.x, &directions)?,
            y: data.y.clone(),
        })
    };
    two_rooms(&train.x, zoom)?.save("21_two_rooms")?;
    let view = reduce(&train)?;
    map(&view, zoom)?.save("21_map")?;
    plot(&view.x, &view.y)?.save("21_first_component")?;

    let mut figure = Figure::new("Validation, on two components and on all five inputs")
        .x_label("degree")
        .y_label("validation error")
        .log_y();
    println!("Validation error at degrees {DEGREES:?}");
    for (name, errors) in [
        ("two components", validate(&view, &reduce(&held_out)?)?),
        ("all five inputs", validate(&train, &held_out)?),
    ] {
        println!("  {name:15} {errors:6.1?}");
        let degrees = DEGREES.map(|degree| degree as f64);
        figure = figure.with(Series::line(Role::named(name), &degrees, &errors).with_dots());
    }
    figure.save("21_validation")
}

/// The first and the last room alone, with their two components drawn in.
fn two_rooms(x: &Tensor, zoom: f64) -> Result<Figure> {
    let rooms = Tensor::cat(&[x.narrow(1, 0, 1)?, x.narrow(1, 4, 1)?], 1)?;
    let (directions, shares) = components(&covariance(&rooms)?)?;
    let as_they_are = polyreg::matrix(&[1.0, 0.0, 0.0, 1.0], 2, 2)?;
    let centred = project(&rooms, &rooms, &as_they_are)?
        .t()?
        .to_vec2::<f64>()?;
    let mut figure = Figure::new("The components run along the cloud, and across it")
        .x_label("first room, degrees from its mean")
        .y_label("last room, degrees from its mean")
        // In the frame's proportions, so that a right angle looks like one.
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
    Ok(figure)
}

/// Both scores of each day, coloured by its y.
fn map(view: &Dataset, zoom: f64) -> Result<Figure> {
    let mut figure = Figure::new("Five inputs on one page")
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
    Ok(figure)
}

//! Lesson 19: noise as a penalty. Read `exercises/19_noise_augmentation.md` first.

use anyhow::Result;
use candle_core::Tensor;
use figure::{Figure, Role, Series, slider};
use polyreg::{
    DATA_A, Dataset, Recipe, Rng, least_squares, matrix, mse, normal, powers, ridge, rng, values,
};

/// `copies` noisy copies of `data`, one whole copy under another. The result's `x` is the
/// `(copies · n, degree + 1)` feature matrix, and its `y` is only repeated.
///
/// First each x gets `on_x` times a standard normal draw from `x_rng`, from the top row down. Then
/// the powers are taken. Then each but the ones gets `on_features` times a draw from `feature_rng`,
/// row by row: `degree` draws for each row.
pub fn augment(
    data: &Dataset,
    degree: usize,
    copies: usize,
    on_x: f64,
    on_features: f64,
    x_rng: &mut Rng,
    feature_rng: &mut Rng,
) -> Result<Dataset> {
    todo!("step `augment`: repeat the rows, shake x, take the powers, and shake those")
}

/// The MSE of the `(d + 1, 1)` weights, averaged over all possible noise of deviation `s` on every
/// column of `features` but the ones, which are column 0. It is a formula, and needs no draws.
pub fn expected_loss(features: &Tensor, y: &Tensor, weights: &Tensor, s: f64) -> Result<f64> {
    todo!("step `expected_loss`: the loss without noise, plus what the noise adds")
}

/// 2d copies of the `(n, d + 1)` matrix `features`, one under another, on which every choice of
/// weights has exactly its `expected_loss`. The result's `y` is only repeated.
///
/// The first copy has s√d added to column 1, and the second has it subtracted. The next two do the
/// same to column 2, and so on.
pub fn shifted_copies(features: &Tensor, y: &Tensor, s: f64) -> Result<Dataset> {
    todo!("step `shifted_copies`: two copies for each column but the ones")
}

/// Two lists of distances against the number of copies, as lines with `Role::named("noise on x")`
/// and `Role::named("noise on the features")`. Both axes are logarithmic, and labelled.
pub fn plot(copies: &[usize], on_x: &[f64], on_features: &[f64]) -> Result<Figure> {
    todo!("step `plot`: the counts as floats, and two lines")
}

pub const DEGREE: usize = 9;
pub const S: f64 = 0.2;

/// `n` points of Data A, with x mapped to [−1, 1] so that the same noise suits every power.
pub fn sample(n: usize, seed: u64) -> Result<Dataset> {
    let Dataset { x, y } = Recipe { n, ..DATA_A }.sample(seed)?;
    let x = (x / DATA_A.end)?;
    Ok(Dataset { x, y })
}

/// The weights of a fit to noisy copies of `data`, with no penalty.
pub fn noisy_fit(
    data: &Dataset,
    degree: usize,
    copies: usize,
    on_x: f64,
    on_features: f64,
) -> Result<Tensor> {
    let (x_rng, feature_rng) = (&mut rng(1), &mut rng(2));
    let noisy = augment(data, degree, copies, on_x, on_features, x_rng, feature_rng)?;
    least_squares(&noisy.x, &noisy.y)
}

fn main() -> Result<()> {
    let s = slider("noise", 0.05..=0.5, S);
    let degree = slider("degree", 1..=DEGREE, DEGREE);
    let drawn = slider("copies", 1..=256, 256);

    let (few, many) = (sample(12, 42)?, sample(150, 43)?);
    let (features, grid) = (powers(&few.x, degree)?, powers(&many.x, degree)?);
    let penalised = ridge(&features, &few.y, s * s)?;
    let target = grid.matmul(&penalised)?;
    let distance = |weights: &Tensor| anyhow::Ok(mse(&grid.matmul(weights)?, &target)?.sqrt());

    let shifted = shifted_copies(&features, &few.y, s)?;
    let by_formula = expected_loss(&features, &few.y, &penalised, s)?;
    let on_shifted = mse(&shifted.x.matmul(&penalised)?, &shifted.y)?;
    println!("Ridge's expected loss is {by_formula:.6}, and on the shifted copies {on_shifted:.6}");
    let gap = distance(&least_squares(&shifted.x, &shifted.y)?)?;
    println!("The fit to the shifted copies is {gap:.6} from the ridge curve");

    let copies = [4, 8, 16, 32, 64, 128, 256];
    let (mut on_x, mut on_features) = (Vec::new(), Vec::new());
    for count in copies {
        let a = distance(&noisy_fit(&few, degree, count, s, 0.0)?)?;
        let b = distance(&noisy_fit(&few, degree, count, 0.0, s)?)?;
        println!("{count:4} copies: {a:.2} from it with noise on x, {b:.2} on the features");
        on_x.push(a);
        on_features.push(b);
    }
    let guide = Series::line(Role::Note, &[4.0, 256.0], &[0.32, 0.04]).dashed();
    plot(&copies, &on_x, &on_features)?
        .with(guide.label("falling as 1/√copies"))
        .save("19_distance")?;

    let x = values(&many.x)?;
    let mut figure = Figure::new("Three ways to add noise, and ridge")
        .x_label("x, mapped to [−1, 1]")
        .y_label("y")
        .with(Series::points(
            Role::Data,
            &values(&few.x)?,
            &values(&few.y)?,
        ));
    let plain = grid.matmul(&least_squares(&features, &few.y)?)?;
    println!(
        "Ridge has λ = {:.4}. Validation error with no noise: {:.2}",
        s * s,
        mse(&plain, &many.y)?
    );
    figure = figure.with(Series::line(Role::Note, &x, &values(&plain)?).label("no noise"));
    let kinds = [
        ("noise on the features", 0.0, s),
        ("noise on x", s, 0.0),
        ("noise on both", s, s),
    ];
    for (name, on_x, on_features) in kinds {
        let curve = grid.matmul(&noisy_fit(&few, degree, drawn, on_x, on_features)?)?;
        println!("  with {name}: {:.2}", mse(&curve, &many.y)?);
        figure = figure.with(Series::line(Role::named(name), &x, &values(&curve)?));
    }
    let twin = Series::line(Role::named("ridge, λ = s²"), &x, &values(&target)?);
    figure.with(twin.dashed().colour(0, 0, 0)).save("19_fits")
}

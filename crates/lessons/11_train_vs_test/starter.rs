//! Lesson 11: measure the error on held-out rows. Read `exercises/11_train_vs_test.md` first.

use anyhow::Result;
use candle_core::Tensor;
use figure::{Figure, Role, Series, slider};
use lessons::l11_train_vs_test::illustrations;
use polyreg::{DATA_C, Dataset, Polynomial, Recipe, linspace, mse, permutation, rng, values};

/// Divides `data` into `(train, test)`. `order` holds every row number once, shuffled: its first
/// `n_test` entries are the test rows, and the rest are the training rows. Both keep that order.
pub fn split(data: &Dataset, order: &[usize], n_test: usize) -> Result<(Dataset, Dataset)> {
    todo!("step `split`: cut the order into two parts, and take the rows of each part")
}

/// The mean squared errors `(on train, on test)` of the exact fit of this degree to `train`.
pub fn both_errors(train: &Dataset, test: &Dataset, degree: usize) -> Result<(f64, f64)> {
    todo!("step `both_errors`: fit to train, and measure the error on both sets")
}

/// `train` as points with `Role::Data`, `test` as points with `Role::TestData`, and `fit` as a line
/// over `grid`, which is in rising order, with `Role::Fit(its degree)`. Label both axes.
pub fn plot_fit(
    train: &Dataset,
    test: &Dataset,
    fit: &Polynomial,
    grid: &Tensor,
) -> Result<Figure> {
    todo!("step `plot_fit`: draw one line and two sets of points")
}

/// Bars on a logarithmic y axis, from one `(on train, on test)` pair for each model: the first
/// numbers with `Role::TrainingError`, and the second with `Role::TestError`. Label both axes.
pub fn plot_errors(errors: &[(f64, f64)]) -> Result<Figure> {
    todo!("step `plot_errors`: split the pairs into two lists, and draw each as bars")
}

// The steps end here. `main` runs them, and you may change it as you like.
// Its `illustrations` are in `crates/lessons/11_train_vs_test/illustrations.rs`.

fn main() -> Result<()> {
    let n = slider("rows", 50..=500, DATA_C.n);
    let shuffle = slider("shuffle", 0..=100, 7);

    let data = Recipe { n, ..DATA_C }.sample(42)?;
    let order = permutation(&mut rng(shuffle), n);
    let (train, test) = split(&data, &order, n * 3 / 10)?;
    let grid = linspace(DATA_C.start, DATA_C.end, 301)?;

    let degrees = [1, 5, 25];
    let mut errors = Vec::new();
    for degree in degrees {
        let (on_train, on_test) = both_errors(&train, &test, degree)?;
        println!("degree {degree:2}: training {on_train:.3}, test {on_test:.3}");
        errors.push((on_train, on_test));

        let fit = Polynomial::fit(&train.x, &train.y, degree)?;
        let figure = plot_fit(&train, &test, &fit, &grid)?;
        illustrations::save_fit(figure, degree, on_train, on_test)?;
    }
    illustrations::save_errors(plot_errors(&errors)?, &degrees, &errors)
}

//! Lesson 20: several inputs, and their products. Read `exercises/20_multiple_features.md` first.

use anyhow::Result;
use candle_core::{DType, Device, Tensor};
use figure::{Figure, Role, Series, slider};
use lessons::l20_multiple_features::illustrations::{self, INTERACTION, OVENS, cakes};
use polyreg::{Surface, column, least_squares, linspace, matrix, mse, values};

/// Lists every product of at most `degree` of the inputs `0..inputs`, each exactly once.
///
/// A term lists the inputs that it multiplies, in increasing order: `[0, 0, 1]` is a²b, and `[]` is
/// the constant. Shorter terms come first, and terms of the same length are in dictionary order. So
/// two inputs at degree 2 give `[], [0], [1], [0, 0], [0, 1], [1, 1]`.
pub fn terms(inputs: usize, degree: usize) -> Result<Vec<Vec<usize>>> {
    todo!("step `terms`: start from the constant, and extend the terms by one input at a time")
}

/// The `(n, terms.len())` matrix with a column for each of `terms`, in their order, made from the
/// `(n, k)` inputs `x`. The empty term gives a column of ones.
pub fn features(x: &Tensor, terms: &[Vec<usize>]) -> Result<Tensor> {
    todo!("step `features`: for each term, multiply the columns that it lists")
}

/// The number of terms, including the constant. The count fits in a `usize`, but the factorials in
/// its formula may be too large for one.
pub fn term_count(inputs: usize, degree: usize) -> Result<usize> {
    todo!("step `term_count`: start from degree 0, and update the count for each higher degree")
}

/// Draws slices of a model with two inputs. Line `i` has `Role::numbered("slice", i)`. It shows the
/// predictions when input 0 takes the values in `grid` and input 1 stays at `levels[i]`. Label both
/// axes.
pub fn plot(surface: &Surface, grid: &[f64], levels: &[f64]) -> Result<Figure> {
    todo!("step `plot`: for each level, build the rows to predict at, and draw one line")
}

// The steps end here. `main` runs them, and you may change it as you like.
// Its `illustrations` are in `crates/lessons/20_multiple_features/illustrations.rs`.

fn main() -> Result<()> {
    let interaction = slider("interaction", -2.5..=2.5, INTERACTION);
    let power = slider("power", 2..=8, 2);

    let (train, test) = (cakes(interaction, 42)?, cakes(interaction, 43)?);
    let grid = values(&linspace(-1.0, 1.0, 41)?)?;
    // Fits these terms to the cakes, and draws the slices together with the cakes.
    let fit = |terms: Vec<Vec<usize>>, title: &str| -> Result<Figure> {
        let weights = least_squares(&features(&train.x, &terms)?, &train.y)?;
        let surface = Surface { terms, weights };
        println!("{title}");
        println!("  terms      {:?}", surface.terms);
        println!("  weights    {:.2?}", values(&surface.weights)?);
        let error = mse(&surface.predict(&test.x)?, &test.y)?;
        println!("  test error {error:.2}");
        illustrations::with_cakes(plot(&surface, &grid, &OVENS)?, &train, title)
    };

    // The powers of a up to `power`, and b and b².
    let mut unmixed = terms(2, power)?;
    unmixed.retain(|term| !term.contains(&1) || term.len() <= 2 && !term.contains(&0));
    let title = "Powers alone: one shape for every oven";
    fit(unmixed, title)?.save("20_powers_only")?;
    let title = "With ab: the shape can change with the oven";
    fit(terms(2, 2)?, title)?.save("20_with_products")?;
    illustrations::growth(term_count)
}

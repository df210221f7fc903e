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
    // Step: start from the constant, and extend the terms by one input at a time
    let mut newest: Vec<Vec<usize>> = vec![Vec::new()];
    let mut all = newest.clone();
    for _ in 0..degree {
        let mut longer = Vec::new();
        for term in &newest {
            let first = term.last().copied().unwrap_or(0);
            for input in first..inputs {
                longer.push([&term[..], &[input]].concat());
            }
        }
        all.extend_from_slice(&longer);
        newest = longer;
    }
    Ok(all)
}

/// The `(n, terms.len())` matrix with a column for each of `terms`, in their order, made from the
/// `(n, k)` inputs `x`. The empty term gives a column of ones.
pub fn features(x: &Tensor, terms: &[Vec<usize>]) -> Result<Tensor> {
    // Step: for each term, multiply the columns that it lists
    let mut columns = Vec::new();
    for term in terms {
        let mut product = Tensor::ones((x.dim(0)?, 1), DType::F64, &Device::Cpu)?;
        for &input in term {
            product = (product * x.narrow(1, input, 1)?)?;
        }
        columns.push(product);
    }
    Ok(Tensor::cat(&columns, 1)?)
}

/// The number of terms, including the constant. The count fits in a `usize`, but the factorials in
/// its formula may be too large for one.
pub fn term_count(inputs: usize, degree: usize) -> Result<usize> {
    // Step: start from degree 0, and update the count for each higher degree
    let mut count = 1;
    for d in 1..=degree {
        count = count * (inputs + d) / d;
    }
    Ok(count)
}

/// Draws slices of a model with two inputs. Line `i` has `Role::numbered("slice", i)`. It shows the
/// predictions when input 0 takes the values in `grid` and input 1 stays at `levels[i]`. Label both
/// axes.
pub fn plot(surface: &Surface, grid: &[f64], levels: &[f64]) -> Result<Figure> {
    // Step: for each level, build the rows to predict at, and draw one line
    let mut figure = Figure::new("Slices through the fit")
        .x_label("a: baking time")
        .y_label("score of the cake");
    for (i, &level) in levels.iter().enumerate() {
        let rows: Vec<f64> = grid.iter().flat_map(|&a| [a, level]).collect();
        let curve = values(&surface.predict(&matrix(&rows, grid.len(), 2)?)?)?;
        let slice = Series::line(Role::numbered("slice", i), grid, &curve);
        figure = figure.with(slice.label(format!("oven at b = {level}")));
    }
    Ok(figure)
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

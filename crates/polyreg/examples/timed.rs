//! The Rust side of `bench/core.py`, which writes the inputs and holds the stopwatch.
//!
//! The arguments are the inputs' folder, the degree in `x` and the degree in `inputs`. Each line of
//! standard input names a function and how often to call it. The reply is the first few numbers of
//! the result, by which the script knows that both sides did the same work.

use std::{env, hint::black_box, io, path::Path};

use anyhow::{Context, Result, bail};
use polyreg::{candle_core::Tensor, *};

const SHOWN: usize = 4;
const RATE: f64 = 0.001;
const EPOCHS: usize = 100;
const LAMBDA: f64 = 0.001;

fn main() -> Result<()> {
    let [_, folder, degree, joint_degree] = &env::args().collect::<Vec<_>>()[..] else {
        bail!("this is run by bench/core.py");
    };
    let (degree, joint_degree): (usize, usize) = (degree.parse()?, joint_degree.parse()?);
    // By way of `matrix`, so that each lies in memory as a lesson's own tensors do.
    let read = |name| {
        let tensor = Tensor::read_npy(Path::new(folder).join(name).with_extension("npy"))?;
        matrix(&values(&tensor)?, tensor.dim(0)?, tensor.dim(1)?)
    };
    let (x, y, inputs) = (read("x")?, read("y")?, read("inputs")?);
    let (features, weights) = (read("features")?, read("weights")?);
    let (square, targets) = (read("square")?, read("targets")?);

    let ((n, p), k) = (features.dims2()?, inputs.dim(1)?);
    let (numbers, cells) = (values(&x)?, values(&features)?);
    let order: Vec<usize> = (0..n).map(|i| i * 7919 % n).collect();
    let coefficients = vec![0.5; degree + 1];
    let all_terms = terms(k, joint_degree)?;
    let (interval, scaler) = (Interval::of(&x)?, Scaler::fit(&features)?);
    let polynomial = Polynomial::fit(&x, &y, degree)?;
    let surface = Surface::fit(&inputs, &y, joint_degree)?;
    let (recipe, puzzle) = (Recipe { n, ..DATA_A }, Puzzle::new(&mut rng(0)));
    let puzzle_inputs = puzzle.sample(n, &mut rng(0))?.x;
    let data = Dataset {
        x: features.clone(),
        y: y.clone(),
    };
    let rng = &mut rng(0);

    let mut call = |name: &str| -> Result<Outcome> {
        use Outcome::{Matrix, Numbers};
        Ok(match name {
            "column" => Matrix(column(&numbers)?),
            "matrix" => Matrix(matrix(&cells, n, p)?),
            "values" => Numbers(values(&features)?),
            "take_rows" => Matrix(take_rows(&features, &order)?),
            "Dataset::take" => Matrix(data.take(&order)?.y),
            "folds" => unchecked(folds(&order, 5)?),
            "linspace" => Matrix(linspace(-1.0, 1.0, n)?),
            "evaluate" => Matrix(evaluate(&coefficients, &x)?),
            "Recipe::truth" => Matrix(recipe.truth(&x)?),
            "Recipe::sample" => unchecked(recipe.sample(1)?),
            "Puzzle::truth" => unchecked(puzzle.truth(&puzzle_inputs)?),
            "Puzzle::sample" => unchecked(puzzle.sample(n, rng)?),
            "rng" => unchecked(polyreg::rng(1)),
            "normal" => unchecked(normal(rng, n, 1)?),
            "uniform" => unchecked(uniform(rng, -1.0, 1.0, n)?),
            "permutation" => unchecked(permutation(rng, n)),
            "add_noise" => unchecked(add_noise(&y, 0.5, rng)?),
            "powers" => Matrix(powers(&x, degree)?),
            "chebyshev" => Matrix(chebyshev(&x, degree)?),
            "with_ones" => Matrix(with_ones(&features)?),
            "terms" => unchecked(terms(k, joint_degree)?),
            "products" => Matrix(products(&inputs, &all_terms)?),
            "Interval::of" => Numbers(Interval::of(&x).map(|of| vec![of.low, of.high])?),
            "Interval::map" => Matrix(interval.map(&x)?),
            "Scaler::fit" => Matrix(Scaler::fit(&features)?.scale),
            "Scaler::apply" => Matrix(scaler.apply(&features)?),
            "mse" => Numbers(vec![mse(&x, &y)?]),
            "least_squares" => Matrix(least_squares(&features, &y)?),
            "ridge" => Matrix(ridge(&features, &y, LAMBDA)?),
            "elastic_net" => Matrix(elastic_net(&features, &y, LAMBDA, 0.5)?),
            "Polynomial::fit" => unchecked(Polynomial::fit(&x, &y, degree)?),
            "Polynomial::predict" => Matrix(polynomial.predict(&x)?),
            "Surface::fit" => Matrix(Surface::fit(&inputs, &y, joint_degree)?.weights),
            "Surface::predict" => Matrix(surface.predict(&inputs)?),
            "gradient_descent" => Numbers(gradient_descent(&features, &y, RATE, EPOCHS)?.losses),
            "gradient_descent_from" => {
                Matrix(gradient_descent_from(&weights, &features, &y, RATE, 3)?.weights)
            }
            "autograd_gradient" => Matrix(autograd_gradient(&features, &y, &weights)?),
            "curvatures" => Numbers(curvatures(&features)?),
            "solve" => Matrix(solve(&square, &targets)?),
            "symmetric_eigen" => Numbers(symmetric_eigen(&square)?.0),
            _ => bail!("there is no {name}"),
        })
    };
    for line in io::stdin().lines() {
        let line = line?;
        let (name, calls) = line.split_once(' ').context("a count follows the name")?;
        for _ in 1..calls.parse::<usize>()? {
            black_box(call(name)?);
        }
        let first = match call(name)? {
            Outcome::Numbers(all) => all[..all.len().min(SHOWN)].to_vec(),
            Outcome::Matrix(all) => values(&all.flatten_all()?.narrow(
                0,
                0,
                all.elem_count().min(SHOWN),
            )?)?,
        };
        println!("{first:?}");
    }
    Ok(())
}

enum Outcome {
    Matrix(Tensor),
    Numbers(Vec<f64>),
}

/// For a result that is random, or that has no numbers to show.
fn unchecked<T>(result: T) -> Outcome {
    black_box(result);
    Outcome::Numbers(Vec::new())
}

use anyhow::Result;
use figure::{Figure, Role};
use polyreg::{Dataset, Diagnosis, Polynomial};

use crate::laws::{data, differ, holds, same, series};

type DescentSweep = fn(&Dataset, &[usize], f64, usize) -> Result<Vec<Vec<f64>>>;

pub fn descent_sweep(step: DescentSweep) -> Result<()> {
    let two = data(&[0.0, 2.0], &[1.0, 3.0])?;
    let curves = step(&two, &[3, 1], 0.001, 4)?;
    same(
        &Vec::from_iter(curves.iter().map(Vec::len)),
        &[4_usize, 4],
        "For two degrees and four epochs, the lists in your result have the lengths {a}, and they should have {b}.",
        "The result has one list for each of the given degrees. Each list holds all the losses of that degree's descent, one for each epoch.",
    )?;
    same(
        &curves[1..].to_vec(),
        &step(&two, &[1], 0.001, 4)?,
        "For the degrees [3, 1], your second list is {a}. For degree 1 alone, your result is {b}.",
        "Each degree has its own features and its own descent from zero weights. The lists come in the order of `degrees`.",
    )?;
    same(
        &step(&two, &[1, 2], 0.1, 2)?,
        &[[5.0, 1.16], [5.0, 5.96]],
        "For x = [0, 2], y = [1, 3] and rate 0.1, one update gives degree 1 the weights [0.4, 0.6], and degree 2 the weights [0.4, 0.6, 1.2]. So two epochs should record {b}, and yours are {a}.",
        "Each descent uses the raw powers of x up to its own degree, from zero weights and at the given rate. Its losses are kept as descent records them, even if they rise.",
    )?;
    let wild = step(&data(&[0.0, 1e100], &[1.0, 3.0])?, &[1], 0.1, 4)?.concat();
    holds(
        wild.len() == 2 && !wild[1].is_finite(),
        &wild,
        "A descent that overflows in the second of four epochs records the losses 5 and infinity. For that descent your result holds {a}.",
        "A descent that diverges is part of the result too. Its list is returned unchanged, and ends early, with the first loss that is not finite.",
    )
}

type ExactSweep = fn(&Dataset, &Dataset, &[usize]) -> Result<Vec<(f64, f64)>>;

pub fn exact_sweep(step: ExactSweep) -> Result<()> {
    let train = data(&[0.0, 1.0, 2.0], &[0.0, 4.0, 2.0])?;
    let test = data(&[3.0, 4.0], &[7.0, 4.0])?;
    let errors = step(&train, &test, &[1])?;
    same(
        &errors.len(),
        &1_usize,
        "For `degrees` = [1], the number of pairs in your result is {a}.",
        "The result has one pair of errors for each entry of `degrees`.",
    )?;
    let (errors, other) = (
        errors[0],
        step(&train, &data(&[3.0, 4.0], &[0.0, 9.0])?, &[1])?[0],
    );
    same(
        &errors.0,
        &other.0,
        "The first number of your pair changes from {a} to {b} when only the test y change.",
        "The first number is the training error. Both the fit and that error come from the training rows alone.",
    )?;
    differ(
        &errors.1,
        &other.1,
        "For a line and two test points, the second number of your pair is {a}. That number stays the same when the test y change.",
        "The second number is the test error. It compares the test y with what the fit to the training rows predicts at the test x.",
    )?;
    same(
        &step(&train, &test, &[1, 0])?,
        &[(2.0, 5.0), (8.0 / 3.0, 14.5)],
        "For x = [0, 1, 2] and y = [0, 4, 2], the best line is 1 + x and the best constant is 2. With the test points (3, 7) and (4, 4), the degrees [1, 0] should give {b}. Yours give {a}.",
        "Each degree, in the order given, is fitted once to the training rows, exactly and without descent. That fit's mean squared error is taken on the training rows, and then on the test rows.",
    )
}

pub fn diagnose(step: fn(f64, f64, f64) -> Result<Diagnosis>) -> Result<()> {
    let law = |train: f64, test: f64, expected: Diagnosis, idea| {
        let seen = format!(
            "With σ = 3, the limit 2σ² is 18. For a training error of {train} and a test error of {test}, your diagnosis is `{{a}}`, and it should be `{{b}}`."
        );
        same(&step(train, test, 3.0)?, &expected, &seen, idea)
    };
    for (train, test) in [
        (f64::NAN, 1.0),
        (1.0, f64::NAN),
        (f64::INFINITY, 1.0),
        (99.0, f64::INFINITY),
    ] {
        law(
            train,
            test,
            Diagnosis::Diverged,
            "A descent has diverged if either error is NaN or infinite, and this is tested first. The comparisons `<`, `>` and `==` are all false for NaN.",
        )?;
    }
    for (train, test) in [(17.0, 17.0), (0.5, 17.0), (17.0, 0.5), (18.0, 18.0)] {
        law(
            train,
            test,
            Diagnosis::Good,
            "An error is large only if it is more than 2σ². Each error is compared with that one limit, and never with the other error.",
        )?;
    }
    for (train, test) in [(19.0, 19.0), (19.0, 1.0), (19.0, 900.0), (1e12, 1e15)] {
        law(
            train,
            test,
            Diagnosis::Underfit,
            "If both errors are finite, the training error is tested first. When the training error is more than 2σ², the fit underfits, whatever the test error is.",
        )?;
    }
    for (train, test) in [(17.0, 19.0), (1.0, 1e15)] {
        law(
            train,
            test,
            Diagnosis::Overfit,
            "A fit overfits if its training error is at most 2σ², while its test error is finite and more than 2σ².",
        )?;
    }
    Ok(())
}

pub fn plot(step: fn(&Dataset, &Dataset, &[Polynomial]) -> Result<Figure>) -> Result<()> {
    let (points, grid) = (
        data(&[1.0, 4.0], &[7.0, 3.0])?,
        data(&[0.0, 2.0, 5.0], &[6.0, 8.0, 9.0])?,
    );
    let line = data(&[0.0, 1.0], &[1.0, 3.0])?;
    let figure = step(&points, &grid, &[Polynomial::fit(&line.x, &line.y, 1)?])?;
    same(
        &series(&figure, Role::Data)?,
        &points,
        "For data with x = [1, 4] and y = [7, 3], your `Role::Data` series has {a}.",
        "The points are the rows of `data`, with `data.x` on the horizontal axis and `data.y` on the vertical axis.",
    )?;
    same(
        &series(&figure, Role::Truth)?,
        &grid,
        "For a grid with x = [0, 2, 5] and y = [6, 8, 9], your `Role::Truth` series has {a}.",
        "`grid.y` already holds the true curve at each `grid.x`.",
    )?;
    same(
        &series(&figure, Role::Fit(1))?,
        &[[0.0, 2.0, 5.0], [1.0, 5.0, 11.0]],
        "On the grid x = [0, 2, 5], the given fit 1 + 2x has the heights [1, 5, 11]. Your `Role::Fit(1)` series has {a}.",
        "The line of each given fit shows that fit's own predictions at `grid.x`.",
    )
}

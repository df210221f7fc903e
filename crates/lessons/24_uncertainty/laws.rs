use anyhow::{Result, ensure};
use candle_core::Tensor;
use figure::{Figure, Role, Series};
use polyreg::{Dataset, powers};

use super::Band;
use crate::laws::{column, data, holds, same, series};

fn ones_and(x: &[f64]) -> Result<Tensor> {
    powers(&column(x)?, 1)
}

pub fn standard_errors(
    step: fn(&Tensor, &Tensor, &Tensor) -> Result<(f64, Vec<f64>)>,
) -> Result<()> {
    let features = ones_and(&[0.0, 0.0, 0.0, 0.0, 1.0])?;
    let y = column(&[0.0, 0.0, 0.0, 20.0, 9.0])?;
    let at = ones_and(&[0.0, 1.0, 3.0])?;
    let (s, errors) = step(&features, &y, &at)?;
    same(
        &s,
        &10.0,
        "A line through five rows leaves the residuals [-5, -5, -5, 15, 0], whose squares add up to 300. So s should be √(300 / (5 - 2)) = 10, and yours is {a}.",
        "The noise is estimated from the residuals of the least-squares fit. Add their squares, divide by n - p, where p counts every column, and take the square root.",
    )?;
    same(
        &errors.get(2..),
        &step(&features, &y, &ones_and(&[3.0])?)?.1,
        "When `at` has three rows, your errors from the third on are {a}. When it has that third row alone, they are {b}.",
        "Each row of `at` has one standard error, which does not depend on the other rows of `at`. The matrix XᵀX comes from `features`.",
    )?;
    same(
        &errors.iter().map(|error| 10.0 * error).collect::<Vec<_>>(),
        &step(&features, &(&y * 10.0)?, &at)?.1,
        "Multiplying every y by 10 should multiply s and the standard errors by 10. That would make your errors {a}, but they become {b}.",
        "A standard error has the units of y. It is s itself, times the square root of the leverage, and the leverage does not depend on y.",
    )?;
    same(
        &errors,
        &[5.0, 10.0, 31.622777],
        "For s = 10 and XᵀX = [[5, 1], [1, 1]], the rows [1, 0], [1, 1] and [1, 3] of `at` have the leverages 0.25, 1 and 10. So the errors should be {b}, and yours are {a}.",
        "The leverage of a row a of `at` is aᵀ (XᵀX)⁻¹ a, with the inverse of the whole matrix. The standard error of the curve is s times the square root of that leverage, with nothing added or divided.",
    )
}

pub fn bootstrap(
    step: fn(&Tensor, &Tensor, &Tensor, &[Vec<usize>]) -> Result<Vec<f64>>,
) -> Result<()> {
    let (features, at) = (
        ones_and(&[0.0, 0.0, 1.0, 1.0])?,
        ones_and(&[0.0, 3.0, -1.0])?,
    );
    let run = |y: [f64; 4], resamples: &[Vec<usize>]| step(&features, &column(&y)?, &at, resamples);
    let y = [0.0, 9.0, 10.0, 10.0];
    let resamples = [vec![0, 0, 1, 2], vec![3, 0, 1, 0], vec![0, 1, 2, 1]];
    let alike = run(y, &vec![resamples[0].clone(); 5])?;
    holds(
        alike.len() == 3,
        &alike,
        "For three rows of `at`, two weights and five resamples, there should be three standard errors. Yours are {a}.",
        "Each row of `at` gets one number: the standard deviation of the predictions at that point, across the resamples.",
    )?;
    same(
        &alike,
        &[0.0; 3],
        "When all the resamples are the same, they give the same fit, so the standard errors should be 0. Yours are {a}.",
        "At each point, the standard deviation is measured around the mean of the resamples' own predictions there. It is not measured from y, from the fit to all the rows, or across the points.",
    )?;
    same(
        &run([2.0, 2.0, 5.0, 5.0], &resamples)?,
        &[0.0; 3],
        "When all the rows lie exactly on one line, every resample gives that line, so the standard errors should be 0. Yours are {a}.",
        "A resample takes the same rows from `features` and from `y`, so that each y stays with its features. Its fit then predicts at the rows of `at`.",
    )?;
    let errors = run(y, &resamples)?;
    same(
        &errors,
        &run(y, &[resamples.clone(), resamples.clone()].concat())?,
        "For three resamples your standard errors are {a}. With each of them given twice they are {b}, but they should not change.",
        "The standard error is the population standard deviation of the B predictions. The sum of their squared distances is divided by B, once, and not by B - 1.",
    )?;
    same(
        &errors,
        &[1.0, 2.0, 2.0].map(|size| size * 2.0_f64.sqrt()),
        "At three points, the fits to three resamples predict [3, 3, 6], [24, 24, 18] and [-4, -4, 2]. These have the variances 2, 8 and 8, so the standard errors should be {b}. Yours are {a}.",
        "Fit each resample by itself, with its repeated rows, and predict at `at`. The standard error at a point is the square root of the mean squared distance of those predictions from their mean.",
    )
}

pub fn bands(step: fn(&[f64], &[f64], f64, f64) -> Result<(Band, Band)>) -> Result<()> {
    let run = |s| step(&[100.0, 50.0], &[4.0, 0.0], s, 2.5);
    let (confidence, prediction) = run(3.0)?;
    same(
        &confidence,
        &run(7.0)?.0,
        "When only s changes, from 3 to 7, your first band changes from {a} to {b}.",
        "The first band is the confidence band. It says where the true curve is, so it uses the standard errors as they are given, and the noise s belongs only in the second band.",
    )?;
    same(
        &confidence,
        &[(90.0, 110.0), (50.0, 50.0)],
        "For the fit [100, 50], the standard errors [4, 0] and t = 2.5, the confidence band should be {b}. Yours is {a}.",
        "At each point, the confidence band is the pair (low, high) that reaches t times that point's standard error below and above the fit.",
    )?;
    same(
        &prediction,
        &[(87.5, 112.5), (42.5, 57.5)],
        "For the standard errors [4, 0] and s = 3, a new point has the standard deviations √(16 + 9) = 5 and √(0 + 9) = 3. With the fit [100, 50] and t = 2.5, the prediction band should be {b}. Yours is {a}.",
        "The curve's error and the noise are independent, so their variances add. The prediction band reaches t times the square root of that sum below and above the fit.",
    )
}

pub fn plot(step: fn(&Dataset, &[f64], &Band, &Band) -> Result<Figure>) -> Result<()> {
    let (points, x) = (([1.0, 2.0, 4.0], [5.0, 7.0, 6.0]), [0.0, 3.0, 5.0]);
    let confidence = vec![(4.0, 6.0), (5.0, 7.0), (6.0, 9.0)];
    let prediction = vec![(1.0, 9.0), (2.0, 10.0), (3.0, 12.0)];
    let figure = step(&data(&points.0, &points.1)?, &x, &confidence, &prediction)?;
    same(
        &series(&figure, Role::Data)?,
        &points,
        "For data with x = [1, 2, 4] and y = [5, 7, 6], your points are {a}.",
        "The points are the rows of `data`, at their own x. The argument `x` is only for the bands.",
    )?;
    for (name, band) in [("confidence", confidence), ("prediction", prediction)] {
        let mut lines: Vec<&Series> = figure.series.iter().collect();
        lines.retain(|line| line.role == Role::named(name) && !line.y.is_empty());
        ensure!(!lines.is_empty(), "the figure has no such series");
        lines.sort_by(|a, b| a.y[0].total_cmp(&b.y[0]));
        let heights: Vec<_> = lines.iter().map(|line| &line.y).collect();
        let pairs: Vec<_> = band.iter().map(|(low, high)| vec![*low, *high]).collect();
        let is_edge = |side: usize| heights[side].iter().eq(pairs.iter().map(|it| &it[side]));
        holds(
            heights.len() == 2 && is_edge(0) && is_edge(1),
            &heights,
            &format!(
                "For the {name} band {band:?}, your lines with that name have the heights {{a}}."
            ),
            "A band holds a pair (low, high) for each x. It is drawn as two separate lines with the same role: one through all the low values, and one through all the high values, as they are given.",
        )?;
        same(
            &(&lines[0].x, &lines[1].x),
            &(x, x),
            "For `x` = [0, 3, 5], the two edges of one of your bands have the x values {a}.",
            "Both edges of each band are drawn against the argument `x`, and not against the x of the data.",
        )?;
    }
    Ok(())
}

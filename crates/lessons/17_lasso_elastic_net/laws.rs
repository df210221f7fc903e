use anyhow::Result;
use candle_core::Tensor;
use figure::{Figure, Role};
use polyreg::powers;

use crate::laws::{column, rows, same, series, values};

pub fn soft_threshold(step: fn(f64, f64) -> Result<f64>) -> Result<()> {
    same(
        &[step(5.0, 2.0)?, step(-5.0, 2.0)?],
        &[3.0, -3.0],
        "With a threshold of 2, z = 5 and z = -5 should give {b}, and yours give {a}.",
        "A z beyond the threshold, on either side, moves towards zero by exactly the threshold, and keeps its sign.",
    )?;
    same(
        &[
            step(1.5, 2.0)?,
            step(-1.5, 2.0)?,
            step(2.0, 2.0)?,
            step(0.0, 2.0)?,
        ],
        &[0.0; 4],
        "With a threshold of 2, z = 1.5, -1.5, 2 and 0 should all give 0, and yours give {a}.",
        "The move towards zero stops at zero. So every z whose absolute value is at most the threshold gives exactly 0.",
    )
}

pub fn sweep(step: fn(&Tensor, &Tensor, &Tensor, f64, f64) -> Result<Tensor>) -> Result<()> {
    let y = column(&[1.0, 23.0])?;
    let run = |x: [f64; 2], start: [f64; 2], lambda| {
        let features = powers(&column(&x)?, 1)?;
        values(&step(&features, &y, &column(&start)?, lambda, 0.75)?)
    };
    // With a centred column, neither weight has any effect on the other's update.
    let (centred, x) = ([-2.0, 2.0], [1.0, 3.0]);
    same(
        &run(centred, [0.0, 1.0], 0.0)?.first(),
        &run(centred, [0.0, 1.0], 20.0)?.first(),
        "From the same starting weights, your new intercept is {a} for λ = 0, and {b} for λ = 20.",
        "The intercept is not penalised. Its update uses λ = 0, both in the threshold and in the denominator.",
    )?;
    same(
        &run(centred, [0.0, 0.0], 0.0)?,
        &run(centred, [5.0, 7.0], 0.0)?,
        "With the column x = [-2, 2], neither weight affects the other's best value, so the starting weights should not matter. But your sweep gives {a} from [0, 0], and {b} from [5, 7].",
        "Every weight, including the intercept, is replaced by its best value, whatever it was before. Its z comes from the partial residual, which is y minus the prediction with that weight set to zero.",
    )?;
    let plain = run(x, [0.0, 1.0], 0.0)?;
    same(
        &plain,
        &run(x, [6.0, 1.0], 0.0)?,
        "The intercept is replaced first, so its starting value should not matter. But your sweep gives {a} from the weights [0, 1], and {b} from [6, 1].",
        "The weights are updated in order, from the intercept on, and each update uses the new values of the weights before it. So the partial residual is computed again for each weight.",
    )?;
    same(
        &plain,
        &[10.0, 3.0],
        "Take x = [1, 3], y = [1, 23], λ = 0 and the weights [0, 1]. For the intercept, r = [0, 20], so it becomes 10. For the slope, r = [-9, 13], z = 15 and c = 5, so it becomes 3. Your sweep gives {a}.",
        "A sweep starts from the given weights, updates each exactly once, and uses the columns as they are. For each weight, r is y minus the other columns' prediction, z is the mean of the column times r, and c is the mean of the column squared. With no penalty, the new weight is z / c.",
    )?;
    same(
        &run(x, [0.0, 1.0], 20.0)?,
        &[10.0, 0.75],
        "Your sweep is right for λ = 0 on a case where the slope has z = 15 and c = 5. With λ = 20 and ρ = 0.75, the threshold is 7.5 and the slope should be (15 - 7.5) / (5 + 5) = 0.75. Your weights are {a}.",
        "The number z is first moved towards zero by λρ / 2, and then divided by c + λ(1 - ρ). Both z and c are means over the rows, and not sums.",
    )?;
    same(
        &run(x, [0.0, 1.0], 60.0)?,
        &[10.0, 0.0],
        "With λ = 60 and ρ = 0.75, the threshold is 22.5. A slope with z = 15 should then be exactly 0, and your weights are {a}.",
        "The soft threshold stops at zero. A weight whose z is within the threshold becomes exactly 0, and does not cross to the other side.",
    )
}

pub fn zeroing_lambda(step: fn(&Tensor, &Tensor, f64) -> Result<f64>) -> Result<()> {
    let features = rows(&[
        &[1.0, 0.0, 5.0, 0.0],
        &[1.0, 1.0, 3.0, 4.0],
        &[1.0, 2.0, 0.0, 1.0],
    ])?;
    let lambda = |y: [f64; 3], l1_share| step(&features, &column(&y)?, l1_share);
    let y = [1.0, 4.0, 7.0];
    let lasso = lambda(y, 1.0)?;
    same(
        &lasso,
        &lambda([101.0, 104.0, 107.0], 1.0)?,
        "For y = [1, 4, 7] your λ is {a}. After 100 is added to every y it is {b}, but it should not change.",
        "With the other weights at zero, the best intercept is the mean of y. So each z is computed from the residual r, which is y minus its mean.",
    )?;
    same(
        &lasso,
        &lambda([-1.0, -4.0, -7.0], 1.0)?,
        "For y = [1, 4, 7] your λ is {a}. When every y changes its sign it is {b}, but it should not change.",
        "A negative z moves a weight as much as a positive z. So the result depends on the largest absolute value of z among the columns.",
    )?;
    same(
        &lasso,
        &10.0,
        "For y = [1, 4, 7], the residual is r = [-3, 0, 3]. The columns [0, 1, 2], [5, 3, 0] and [0, 4, 1] then have z = 2, -5 and 1, so for ρ = 1 the λ should be 2 · 5 = 10. Yours is {a}.",
        "A column's z is the mean over the rows of that column times r. The λ that drops every term is the largest absolute value of z, times 2, and divided by ρ.",
    )?;
    same(
        &lambda(y, 0.25)?,
        &40.0,
        "For ρ = 1 your λ is 10, which is right. For ρ = 0.25 on the same rows it should be 40, and yours is {a}.",
        "Only the L1 part of the penalty drops terms, and its strength is λρ. So the λ that is needed is divided by ρ.",
    )
}

pub fn plot(step: fn(&[f64], &[Vec<f64>]) -> Result<Figure>) -> Result<()> {
    let lambdas = [8.0, 2.0, 0.5];
    let path = [[9.0, 0.0, 1.0], [8.0, -3.0, 2.0], [7.0, -5.0, 4.0]];
    let figure = step(&lambdas, &path.map(Vec::from))?;
    for (j, weight) in [(1, [0.0, -3.0, -5.0]), (2, [1.0, 2.0, 4.0])] {
        let line = series(&figure, Role::numbered("weight", j))?;
        same(
            &line.x,
            &lambdas,
            "For the λ values {b}, a line of yours has the x values {a}.",
            "The x values of every line are the λ values themselves, in the order given. `.log_x()` changes the axis, so the numbers stay as they are.",
        )?;
        same(
            &line.y,
            &weight,
            &format!(
                "For the path [[9, 0, 1], [8, -3, 2], [7, -5, 4]], your line for weight {j} has the heights {{a}}, and they should be {{b}}."
            ),
            "Each list in `path` holds all the weights at one λ, with the intercept as entry 0. The line for weight j takes entry j from every list, as it is.",
        )?;
    }
    Ok(())
}

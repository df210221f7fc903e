use anyhow::Result;
use candle_core::Tensor;
use figure::{Figure, Role};
use polyreg::powers;

use crate::laws::{column, holds, rows, same, series, values};

/// Its mean is 1, and its spread is 1.6 for q = 1 and 2 for q = 2.
const X: [f64; 5] = [0.0, 0.0, 0.0, 0.0, 5.0];

fn ones_and(x: [f64; 5]) -> Result<Tensor> {
    powers(&column(&x)?, 1)
}

pub fn penalty(step: fn(&Tensor, &Tensor, f64, f64) -> Result<f64>) -> Result<()> {
    let cost = |x, weight, q| step(&ones_and(x)?, &column(&[7.0, weight])?, 0.5, q);
    let three = rows(&[&[1.0, 0.0, 4.0], &[1.0, 1.0, 0.0], &[1.0, 5.0, 2.0]])?;
    for (q, sizes, mean) in [(2.0, "squares", 36.0), (1.0, "absolute values", 4.8)] {
        let plain = cost(X, -3.0, q)?;
        same(
            &plain,
            &cost(X.map(|x| x + 10.0), -3.0, q)?,
            &format!(
                "For q = {q} and the column [0, 0, 0, 0, 5], your penalty is {{a}}. After 10 is added to that whole column it is {{b}}, but it should not change."
            ),
            "Each column is centred first: its own mean over the rows is subtracted. So only a term's variation around its mean is penalised.",
        )?;
        same(
            &plain,
            &cost(X.map(|x| x * 10.0), -0.3, q)?,
            &format!(
                "For q = {q}, your penalty is {{a}}. After a column is multiplied by 10 and its weight is divided by 10 it is {{b}}, but it should not change."
            ),
            "The penalty is on a term's contribution, which is its weight times its centred column. The power q applies to that whole product.",
        )?;
        let of = |first, second| step(&three, &column(&[0.0, first, second])?, 0.5, q);
        same(
            &of(2.0, 3.0)?,
            &(of(2.0, 0.0)? + of(0.0, 3.0)?),
            &format!(
                "For q = {q}, your penalty for two terms together is {{a}}, but your penalties for each alone add up to {{b}}."
            ),
            "Each term is measured separately: the absolute value of its own contribution is raised to q and averaged over the rows. Only after that are the terms added up.",
        )?;
        same(
            &plain,
            &(mean / 2.0),
            &format!(
                "Beside the ones, the column [0, 0, 0, 0, 5] with weight -3 has the centred contributions [3, 3, 3, 3, -12]. Their {sizes} have the mean {mean}, so for q = {q} and λ = 0.5 the penalty should be {{b}}. Yours is {{a}}."
            ),
            "Raise the absolute value of each centred contribution to q, take the mean over the rows, add up the terms, and multiply by λ. No root is taken, and the intercept is not penalised.",
        )?;
    }
    Ok(())
}

pub fn spreads(step: fn(&Tensor, f64) -> Result<Vec<f64>>) -> Result<()> {
    for (q, working, spread) in [
        (2.0, "squares have the mean 4", 2.0),
        (1.0, "absolute values have the mean 1.6", 1.6),
    ] {
        let of = |x| step(&ones_and(x)?, q);
        let plain = of(X)?;
        holds(
            plain.len() == 2,
            &plain,
            "For features with five rows and two columns, there should be two spreads, and yours are {a}.",
            "Each column has one spread, which is a mean over its rows. The column of ones has one too, and it is 0.",
        )?;
        same(
            &plain[1],
            &of(X.map(|x| x + 10.0))?.last(),
            &format!(
                "For q = {q}, your spread of the column [0, 0, 0, 0, 5] is {{a}}. After 10 is added to that whole column it is {{b}}, but it should not change."
            ),
            "A spread is measured from the column's own mean, so that mean is subtracted first.",
        )?;
        same(
            &(10.0 * plain[1]),
            &of(X.map(|x| x * 10.0))?.last(),
            &format!(
                "For q = {q}, multiplying a column by 10 should multiply its spread by 10. That would make yours {{a}}, but it becomes {{b}}."
            ),
            "A spread has the units of its column. The absolute values are raised to q before the mean, and the mean is raised to 1 / q afterwards.",
        )?;
        same(
            &plain,
            &[0.0, spread],
            &format!(
                "After centring, the column of ones is all 0, and the column [0, 0, 0, 0, 5] is [-1, -1, -1, -1, 4], whose {working}. So for q = {q} the spreads should be {{b}}, and yours are {{a}}."
            ),
            "Centre the column, raise each absolute value to q, take the mean over the n rows, and only then take the root. This gives 0 for the ones, and it gives the population standard deviation only when q is 2.",
        )?;
    }
    Ok(())
}

pub fn fit(step: fn(&Tensor, &Tensor, f64, f64) -> Result<Tensor>) -> Result<()> {
    let y = column(&[3.0, 3.0, 3.0, 3.0, 43.0])?;
    for (q, lambda, working, expected) in [
        (
            2.0,
            3.0,
            "spread is 2, and ridge gives the divided column the weight 4",
            [9.0, 2.0],
        ),
        (
            1.0,
            10.0,
            "spread is 1.6, and the lasso gives the divided column the weight 9.6",
            [5.0, 6.0],
        ),
    ] {
        let run = |x, lambda| values(&step(&ones_and(x)?, &y, lambda, q)?);
        same(
            &run(X, 1e-12)?,
            &[3.0, 8.0],
            &format!(
                "For points on the line y = 3 + 8x, q = {q} and a λ of almost 0, your weights are {{a}}, and they should be {{b}}."
            ),
            "The result is the weights for `features` as they were given. If a column was divided by its spread for the fit, its fitted weight must be divided by that spread too. The column of ones and its weight stay as they are.",
        )?;
        let weights = run(X, lambda)?;
        same(
            &weights.last().map(|slope| slope / 10.0),
            &run(X.map(|x| x * 10.0), lambda)?.last(),
            &format!(
                "For q = {q} and λ = {lambda}, multiplying a column by 10 should only divide its weight by 10. That would make yours {{a}}, but it becomes {{b}}."
            ),
            "The fit must not depend on a column's units. So the penalised fit is made on the columns divided by their spreads, and its weights are then converted back.",
        )?;
        same(
            &weights,
            &expected,
            &format!(
                "Take the column [0, 0, 0, 0, 5], y = [3, 3, 3, 3, 43], q = {q} and λ = {lambda}. The {working}. So the weights should be {{b}}, and yours are {{a}}."
            ),
            "The value of q chooses both the spreads and the fit: ridge for q = 2, and the lasso, whose L1 share is 1, for q = 1. Both take λ as it is given.",
        )?;
    }
    Ok(())
}

pub fn plot(step: fn(&[f64], &[f64], &[f64], &[f64]) -> Result<Figure>) -> Result<()> {
    let factors = [0.1, 1.0, 10.0];
    let (plain, l1, l2) = ([20.0, 3.0, 9.0], [4.0, 5.0, 6.0], [2.0, 8.0, 7.0]);
    let figure = step(&factors, &plain, &l1, &l2)?;
    for (name, role, errors) in [
        ("plain", Role::named("plain ridge"), plain),
        ("l1", Role::numbered("L", 1), l1),
        ("l2", Role::numbered("L", 2), l2),
    ] {
        let line = series(&figure, role)?;
        same(
            &line.x,
            &factors,
            "For the factors {b}, a line of yours has the x values {a}.",
            "The x values of every line are the factors themselves. `.log_x()` changes the axis, so the numbers stay as they are.",
        )?;
        same(
            &line.y,
            &errors,
            &format!("For `{name}` = {{b}}, your line with its role has the heights {{a}}."),
            "Each line shows the errors of its own list, as they are given. `.log_y()` changes only the axis.",
        )?;
    }
    Ok(())
}

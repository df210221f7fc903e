use anyhow::{Context, Result};
use candle_core::Tensor;
use polyreg::{
    DATA_A, Recipe, Scaler, column, curvatures, evaluate, gradient_descent, least_squares,
    linspace, matrix, mse, normal, powers, rng, values, with_ones,
};

use crate::page_says;

#[path = "../09_normal_equations.rs"]
mod lesson;

const PAGE: &str = "09_normal_equations";

fn fit(features: &Tensor, y: &Tensor) -> Result<Option<Tensor>> {
    let (a, b) = lesson::normal_equations(features, y)?;
    lesson::solve(&a, &b)
}

#[test]
fn elimination_agrees_with_qr_and_with_the_system_on_the_page() -> Result<()> {
    for seed in 0..40 {
        let (mut rng, p) = (rng(seed), 1 + seed as usize % 6);
        let (features, y) = (normal(&mut rng, 20, p)?, normal(&mut rng, 20, 1)?);
        let ours = fit(&features, &y)?.context("singular")?;
        assert!(mse(&ours, &least_squares(&features, &y)?)? < 1e-24);
    }
    let solution = lesson::solve(&matrix(&[1.0, 3.0, 2.0, 2.0], 2, 2)?, &column(&[7.0, 6.0])?)?;
    assert_eq!(values(&solution.context("singular")?)?, [1.0, 2.0]);
    Ok(())
}

#[test]
fn six_points_are_met_by_degree_five_and_do_not_fix_degree_six() -> Result<()> {
    let x = column(&[-2.0, -1.3, -0.4, 0.5, 1.2, 2.0])?;
    for seed in 0..20 {
        let (features, y) = (powers(&x, 5)?, normal(&mut rng(seed), 6, 1)?);
        let weights = fit(&features, &y)?.context("singular")?;
        assert!(mse(&features.matmul(&weights)?, &y)? < 1e-18);
        assert!(fit(&powers(&x, 6)?, &y)?.is_none());
    }
    Ok(())
}

#[test]
fn too_few_distinct_x_leave_a_weight_free() -> Result<()> {
    let x = column(&[-1.0, -1.0, 0.0, 0.0, 2.0, 2.0])?;
    let y = column(&[6.0, 8.0, 3.0, 5.0, 4.0, 6.0])?;
    assert!(fit(&powers(&x, 3)?, &y)?.is_none());
    let w = values(&fit(&powers(&x, 2)?, &y)?.context("singular")?)?;
    for c in [0.0, 3.0, -1e6] {
        let loss = mse(&evaluate(&[w[0], w[1] - 2.0 * c, w[2] - c, c], &x)?, &y)?;
        page_says(PAGE, &format!("least loss of {loss:.2}"));
    }
    let narrow = linspace(0.5, 2.0, 150)?;
    assert!(fit(&powers(&narrow, 10)?, &narrow)?.is_none());
    Ok(())
}

#[test]
fn descent_falls_behind_as_the_degree_grows() -> Result<()> {
    let needed_on = |n, degree, most| {
        let data = Recipe { n, ..DATA_A }.sample(42)?;
        let columns = powers(&data.x, degree)?.narrow(1, 1, degree)?;
        let features = with_ones(&Scaler::fit(&columns)?.apply(&columns)?)?;
        let best = fit(&features, &data.y)?.context("singular")?;
        let goal = mse(&features.matmul(&best)?, &data.y)? + 1e-6;
        let descent = gradient_descent(&features, &data.y, 1.0 / curvatures(&features)?[0], most)?;
        descent
            .losses
            .iter()
            .position(|&loss| loss < goal)
            .context("still under way")
    };
    let needed = |degree, most| needed_on(200, degree, most);
    assert_eq!((needed(1, 5)?, needed(2, 5)?), (1, 1));
    let (three, six) = (needed(3, 500)?, needed(6, 10_000)?);
    page_says(
        PAGE,
        &format!("{three} epochs at degree 3, and {six} at degree 6"),
    );
    let factor =
        |n: usize, epochs: usize| (2 * n * 7 * epochs) as f64 / (n * 7 * 8 + 7 * 7 * 7 / 3) as f64;
    let (few, many) = (factor(200, six), factor(2000, needed_on(2000, 6, 10_000)?));
    assert!(
        few > 1000.0 && (0.6..1.5).contains(&(many / few)),
        "{few} {many}"
    );
    Ok(())
}

#[test]
fn only_a_new_x_mends_a_singular_cubic() -> Result<()> {
    let singular = |features: &Tensor| {
        anyhow::Ok(fit(features, &features.narrow(1, 1, 1)?.contiguous()?)?.is_none())
    };
    let repeated = powers(&column(&[-1.0, 0.0, 2.0].repeat(102))?, 3)?;
    let columns = repeated.narrow(1, 1, 3)?;
    assert!(
        singular(&repeated)? && singular(&with_ones(&Scaler::fit(&columns)?.apply(&columns)?)?)?
    );
    assert!(!singular(&powers(
        &column(&[-1.0, -1.0, 0.0, 0.0, 2.0, 2.0, 1.0])?,
        3
    )?)?);
    Ok(())
}

#[test]
fn a_tiny_pivot_costs_ten_digits() -> Result<()> {
    let miss = |w: &[f64]| (1.3 * w[0] + 0.9 * w[1] - 2.3).abs() / 2.3;
    let factor = 1.3 / 1e-11;
    let upper = [vec![1e-11, 0.7], vec![0.0, 0.9 - factor * 0.7]];
    let unswapped = miss(&lesson::back_substitute(
        &upper,
        &[0.3, 2.3 - factor * 0.3],
    )?);
    page_says(
        PAGE,
        "About five digits are right. With the swap, 15 or more",
    );
    assert!((1e-6..1e-4).contains(&unswapped), "{unswapped}");
    let swapped = lesson::solve(
        &matrix(&[1e-11, 0.7, 1.3, 0.9], 2, 2)?,
        &column(&[0.3, 2.3])?,
    )?;
    assert!(miss(&values(&swapped.context("singular")?)?) < 1e-15);
    Ok(())
}

use anyhow::Result;
use lessons::l10_stable_basis::illustrations;
use polyreg::{
    DATA_C, Interval, column, curvatures, evaluate, linspace, mse, powers, solve, values,
};

use crate::page_says;

#[path = "../10_stable_basis.rs"]
mod lesson;

const PAGE: &str = "10_stable_basis";
const RANGE: Interval = Interval {
    low: 0.5,
    high: 2.0,
};

fn error(method: illustrations::Method, degree: usize) -> Result<f64> {
    let data = illustrations::wave(0.5, degree)?;
    illustrations::relative_error(&method(&data, degree)?, &data.y)
}

#[test]
fn powers_break_and_chebyshev_features_do_not() -> Result<()> {
    let [normal, raw, mapped, chebyshev] = lesson::METHODS.map(|(_, method)| method);
    assert!(error(normal, 7)? > 1e3 * error(raw, 7)?);
    assert!(error(raw, 15)? > 1e3 * error(mapped, 15)?);
    assert!(error(mapped, 25)? > 1e3 * error(chebyshev, 25)?);

    // Rounding differs between machines, so the page gives bounds.
    assert!(error(normal, 10).is_err() && error(raw, 19).is_err());
    page_says(PAGE, "fail before degree 11, and QR before degree 20");
    for degree in 2..=25 {
        assert!(error(chebyshev, degree)? < 1e-14);
    }
    page_says(PAGE, "14 digits are still right at degree 25");
    Ok(())
}

#[test]
fn coefficients_of_powers_cannot_hold_degree_25() -> Result<()> {
    // The recurrence on coefficients of x, where t = (4x − 5) / 3.
    let (mut before, mut last) = (vec![1.0], vec![-5.0 / 3.0, 4.0 / 3.0]);
    for _ in 2..=25 {
        let at = |list: &[f64], k: usize| list.get(k).copied().unwrap_or(0.0);
        let next = (0..=last.len())
            .map(|k| {
                (8.0 * at(&last, k.wrapping_sub(1)) - 10.0 * at(&last, k)) / 3.0 - at(&before, k)
            })
            .collect();
        before = std::mem::replace(&mut last, next);
    }
    assert!(last.iter().any(|c| c.abs() > 1e17));
    page_says(PAGE, "coefficients beyond $10^{17}$");
    let curve = values(&evaluate(&last, &linspace(0.5, 2.0, 50)?)?)?;
    assert!(curve.iter().any(|y| y.abs() > 2000.0));
    Ok(())
}

#[test]
fn the_things_to_try_turn_out_as_the_page_says() -> Result<()> {
    let [normal, raw, mapped, chebyshev] = lesson::METHODS.map(|(_, method)| method);
    let short = illustrations::wave(1.5, 5)?;
    for (method, suffers) in [
        (normal, true),
        (raw, true),
        (mapped, false),
        (chebyshev, false),
    ] {
        let on_short = illustrations::relative_error(&method(&short, 5)?, &short.y)?;
        assert_eq!(on_short > 30.0 * error(method, 5)?, suffers);
    }

    let normal_on_chebyshev: illustrations::Method = |data, degree| {
        let x = lesson::chebyshev_features(&lesson::to_unit(&data.x, RANGE)?, degree)?;
        Ok(x.matmul(&solve(&x.t()?.matmul(&x)?, &x.t()?.matmul(&data.y)?)?)?)
    };
    assert!(error(normal_on_chebyshev, 25)? < 1e-12);
    page_says(PAGE, "keeps 12 digits or more");

    let beyond = lesson::fit_and_predict(&DATA_C.sample(42)?, 25, &column(&[2.2])?)?;
    assert!(values(&beyond)?[0].abs() > 2e6, "{beyond}");
    Ok(())
}

#[test]
fn rounding_grows_by_a_factor_and_is_all_that_a_basis_changes() -> Result<()> {
    let [_, raw, mapped, chebyshev] = lesson::METHODS.map(|(_, method)| method);
    for degree in [7, 13, 19] {
        let digits = (error(mapped, degree + 6)? / error(mapped, degree)?).log10();
        assert!((1.3..2.7).contains(&digits), "{digits}");
    }
    let (train, test) = (DATA_C.sample(42)?, DATA_C.sample(43)?);
    let on_test = |method: illustrations::Method| mse(&method(&train, 5)?, &test.y);
    assert!((on_test(raw)? - on_test(chebyshev)?).abs() < 1e-10);
    Ok(())
}

#[test]
fn the_condition_number_predicts_the_digits_at_degree_7() -> Result<()> {
    let eigenvalues = curvatures(&powers(&illustrations::wave(0.5, 7)?.x, 7)?)?;
    let kappa = (eigenvalues[0] / eigenvalues[7]).sqrt();
    assert!((1e6..1e7).contains(&kappa), "{kappa}");
    page_says(PAGE, "between $10^6$ and $10^7$");

    let [normal, raw, ..] = lesson::METHODS.map(|(_, method)| method);
    for (method, expected) in [(normal, 4.0), (raw, 10.0)] {
        let digits = -error(method, 7)?.log10();
        assert!((digits - expected).abs() < 1.5, "{digits}");
    }
    Ok(())
}

//! Standard errors and intervals, against statsmodels' `OLS` and SciPy's distributions.

use fit::solvers::statistics::{Noise, chance_of_leaving};
use serde_json::json;

use crate::{Run, TEN_ROWS, assert_close};

fn intervals(run: &Run) -> Vec<f64> {
    let pairs = run.json()["prediction_intervals"].take();
    serde_json::from_value::<Vec<[f64; 2]>>(pairs)
        .unwrap()
        .concat()
}

#[test]
fn one_input_agrees_with_statsmodels() {
    let arguments = "--x x --y y --degree 2 --json --predict new.csv";
    let run = Run::predicting(TEN_ROWS, "x\n1\n8\n", arguments);
    let errors = [4.448875387261, 2.226101329082, 0.462379223274];
    assert_close(&run.numbers("standard_errors"), &errors, 1e-11);
    let ends = [
        -16.92281582295,
        38.022813081734,
        -159.87113129932,
        -70.608906928847,
    ];
    assert_close(&intervals(&run), &ends, 1e-11);
    assert!(run.plot("fit").contains("95% band for the curve"));
}

#[test]
fn an_indicator_loses_its_square_and_nothing_else() {
    let row = |a: i32| {
        format!(
            "{a},{},{}\n",
            a % 2,
            f64::from(a * a + a % 2 * 3) + f64::from(a * 7 % 5 - 2) / 4.0
        )
    };
    let csv = format!("a,b,y\n{}", String::from_iter((0..12).map(row)));
    let run = Run::predicting(
        &csv,
        "a,b\n4.5,1\n",
        "--x a,b --y y --json --predict new.csv",
    );
    assert_eq!(run.json()["terms"], json!(["1", "a", "b", "a^2", "a*b"]));
    assert_eq!(run.json()["terms_left_out"], json!(["b^2"]));
    assert!(run.stderr.contains("left out b^2"));
    let coefficients = [
        -0.090773809524,
        0.103794642857,
        2.537016369048,
        0.986049107143,
        0.099330357143,
    ];
    assert_close(&run.numbers("coefficients"), &coefficients, 1e-10);
    let errors = [
        0.31721968408,
        0.121078993054,
        0.442032989137,
        0.011190569125,
        0.069104218378,
    ];
    assert_close(&run.numbers("standard_errors"), &errors, 1e-10);
    assert_close(&intervals(&run), &[22.295851742125, 24.359747216209], 1e-11);
}

#[test]
fn there_are_none_with_a_penalty_or_without_a_row_to_spare() {
    for more in ["2 --ridge 0.1", "9"] {
        let arguments = format!("--x x --y y --json --predict new.csv --degree {more}");
        let run = Run::predicting(TEN_ROWS, "x\n1\n", &arguments);
        assert!(
            run.json()["standard_errors"].is_null() && run.json()["prediction_intervals"].is_null()
        );
        assert!(!run.plot("fit").contains("95%"));
    }
}

#[test]
fn the_distributions_agree_with_scipy() {
    let t = [1, 2, 30, 10_000, 10_000_000].map(|spare| Noise::estimate(spare as f64, spare).margin);
    let scipy = [
        12.70620473617,
        4.302652729749,
        2.042272456301,
        1.960201239891,
        1.959964221767,
    ];
    assert_close(&t[..4], &scipy[..4], 1e-10);
    assert_close(&t[4..], &scipy[4..], 1e-6);

    let chance = |(f, added, spare): (f64, usize, usize)| {
        chance_of_leaving(1.0 / (1.0 + f * added as f64 / spare as f64), added, spare)
    };
    let ours = [(9.0, 1, 2), (3.0, 4, 20), (20.0, 2, 1_000_000)].map(chance);
    assert_close(
        &ours,
        &[0.0954659662667, 0.0432009983342, 2.0619782268e-9],
        1e-6,
    );
}

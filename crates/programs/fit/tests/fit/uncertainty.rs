//! Standard errors and intervals, against statsmodels' `OLS` and SciPy's distributions.

use fit::{
    noise::{
        Uncertainty,
        statistics::{chance_of_leaving, t_for_95},
    },
    solvers::{Sweep, grid},
};
use polyreg::rng;
use serde_json::json;

use crate::{Run, TEN_ROWS, assert_close, csv, noise};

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
    let t = [1, 2, 30, 10_000, 10_000_000].map(t_for_95);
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

/// The mean share of new rows that the intervals cover in each fifth of x, and how many of the 40
/// fits took the noise as uneven.
fn coverage(
    rows: usize,
    degree: usize,
    deviation: fn(f64) -> f64,
    correlation: f64,
) -> ([f64; 5], usize) {
    let (x, mut rng) = ([grid((0.0, 1.0), rows)], rng(rows as u64));
    let mut draw = || -> Vec<f64> {
        let pairs = x[0].iter().zip(noise(&mut rng, rows, correlation));
        pairs.map(|(&x, z)| 5.0 * x + deviation(x) * z).collect()
    };
    let (mut covered, mut uneven) = ([0.0; 5], 0);
    for _ in 0..40 {
        let y = draw();
        let sweep = Sweep::exact(&x, &y, degree).unwrap();
        let sure = Uncertainty::new(&sweep, degree, &x, &y).unwrap();
        uneven += usize::from(sure.spread_factor().is_some());
        for (i, (&x, new)) in x[0].iter().zip(draw()).enumerate() {
            let is_inside = (new - sweep.predict(degree, &[x])).abs() <= sure.margins(&[x])[1];
            covered[5 * i / rows] += f64::from(is_inside) / (40 * rows / 5) as f64;
        }
    }
    (covered, uneven)
}

#[test]
fn intervals_cover_each_fifth_of_the_rows_however_the_spread_changes() {
    let shapes: [fn(f64) -> f64; 6] = [
        |_| 1.0,
        |x| x + 0.005,
        |x| 2.0 - x,
        |x| (x - 0.5).abs() + 0.1,
        |x| if x > 0.7 { 4.0 } else { 1.0 },
        // As multiplicative noise on a cubic would be.
        |x| (x + 0.2).powi(3),
    ];
    for rows in [200, 1000] {
        let lines = shapes.map(|shape| (shape, 1));
        for (shape, degree) in lines.into_iter().chain([(shapes[5], 3)]) {
            let (covered, _) = coverage(rows, degree, shape, 0.0);
            let is_right = |share| (0.90..=0.99).contains(share);
            assert!(covered.iter().all(is_right), "{rows}: {covered:.3?}");
        }
    }
}

#[test]
fn noise_of_one_size_keeps_the_usual_intervals_even_if_it_drifts() {
    for rows in [20, 60, 200, 1000] {
        let uneven = [0.0, 0.8].map(|correlation| coverage(rows, 1, |_| 1.0, correlation).1);
        assert!(uneven[0] <= 1 && uneven[1] <= 4, "{rows}: {uneven:?}");
    }
}

/// Rows on a line, whose noise is 3 times as large at each step of 40.
fn widening() -> String {
    let x = grid((0.0, 79.0), 80);
    let y = |&x: &f64| x + 3_f64.powf(x / 40.0) * ((x * 7.0) % 11.0 - 5.0);
    csv(&x, &Vec::from_iter(x.iter().map(y)))
}

/// From statsmodels: `OLS`, and a gamma `GLM` with a log link of its squared residuals on the rank.
/// At −100 the interval is the curve's own, from the sandwich of those two in NumPy.
#[test]
fn uneven_noise_changes_the_intervals_and_not_the_standard_errors() {
    let arguments = "--x x --y y --json --predict new.csv";
    let run = Run::predicting(&widening(), "x\n5\n70.5\n-100\n", arguments);
    assert_close(
        &run.numbers("standard_errors"),
        &[2.93195061288, 0.0640796554557],
        1e-10,
    );
    assert_close(
        &intervals(&run),
        &[
            -2.25842653,
            13.5047467,
            24.5377237,
            113.652601,
            -115.364776,
            -76.8869271,
        ],
        1e-5,
    );
    assert!(
        run.stderr
            .contains("the standard errors assume noise of one size")
    );
    assert!(!run.stderr.contains("neighbouring rows"));
}

#[test]
fn it_says_when_neighbouring_rows_are_not_independent() {
    let run = Run::new(polyreg::CO2_CSV, "--x year --y co2");
    assert!(
        run.stderr
            .contains("neighbouring rows have similar residuals")
    );
    assert!(!run.stderr.contains("size of the noise"), "{}", run.stderr);
}

//! The simulation behind the rule for the degree.

use std::ops::RangeInclusive;

use fit::{
    command::degree::choose,
    solvers::{Folds, Sweep, grid},
};
use polyreg::{CO2_CSV, normal, rng, values};

use crate::Run;

/// In how many draws of a hundred the degree is right. x is even on [0, 1].
fn found(
    rows: usize,
    truth: fn(f64) -> f64,
    noise: fn(f64) -> f64,
    right: RangeInclusive<usize>,
) -> usize {
    let (x, mut rng) = ([grid((0.0, 1.0), rows)], rng(rows as u64));
    let draws = if rows > 100 { 5 } else { 200 };
    let is_right = |_: &usize| {
        let luck = values(&normal(&mut rng, rows, 1).unwrap()).unwrap();
        let y: Vec<f64> = x[0]
            .iter()
            .zip(luck)
            .map(|(&x, z)| truth(x) + noise(x) * z)
            .collect();
        let sweep = Sweep::new(&x, &y, 10, None, Folds { count: 5 }).unwrap();
        right.contains(&choose(&sweep, 0.0))
    };
    100 * (0..draws).filter(is_right).count() / draws
}

#[test]
fn the_truth_is_found_nine_times_in_ten() {
    for rows in [5, 6, 12, 40, 10_000] {
        // The noise is a tenth of y's deviation, or of y.
        let rates = [
            found(rows, |_| 7.0, |_| 1.0, 0..=0),
            found(rows, |x| x, |_| 0.03, 1..=1),
            found(rows, |x| x + 0.2, |x| 0.1 * (x + 0.2), 1..=1),
            found(rows, |x| (x - 0.5).powi(2), |_| 0.009, 2..=2),
            found(rows, |x| x * x, |_| 0.03, 2..=10),
            found(rows.max(8), |x| (6.3 * x).sin(), |_| 0.07, 3..=10),
        ];
        assert!(
            rates.iter().all(|&rate| rate >= 90),
            "{rows} rows: {rates:?}"
        );
    }
}

#[test]
fn a_steep_fall_is_a_curve_with_or_without_a_penalty() {
    let falling = "x,y\n5,400\n10,201\n15,133\n20,99\n25,80\n30,67\n";
    for penalty in ["", " --ridge 1e-4"] {
        let run = Run::new(falling, &format!("--x x --y y --json{penalty}"));
        assert!(run.json()["degree"].as_u64() >= Some(2), "{penalty}");
    }
}

#[test]
fn many_rows_do_not_buy_wiggles() {
    assert_eq!(
        Run::new(CO2_CSV, "--x year --y co2 --json").json()["degree"],
        3
    );
}

#[test]
fn it_names_a_close_fit_that_the_rows_are_too_few_to_prove() {
    let run = Run::new("x,y\n1,0\n2,9\n3,1\n4,-10\n5,0\n", "--x x --y y");
    assert!(run.stderr.contains("with --degree 3"), "{}", run.stderr);
}

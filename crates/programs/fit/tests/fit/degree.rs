//! The simulation behind the rule for the degree.

use std::ops::RangeInclusive;

use fit::{
    command::degree::choose,
    solvers::{Sweep, grid, scrambled},
};
use polyreg::{CO2_CSV, rng};

use crate::{Run, noise};

/// In how many draws of a hundred the degree is right. `y` gets x and noise with this correlation
/// between neighbours. The rows are then shuffled, which must not matter.
fn rate(
    x: &[f64],
    correlation: f64,
    y: impl Fn(f64, f64) -> f64,
    right: RangeInclusive<usize>,
) -> usize {
    let (rows, mut rng) = (x.len(), rng(x.len() as u64));
    let draws = match rows {
        ..=100 => 200,
        101..=1000 => 50,
        _ => 5,
    };
    let mut order = Vec::from_iter(0..rows);
    order.sort_by_key(|&i| scrambled(i + rows));
    let inputs = [Vec::from_iter(order.iter().map(|&i| x[i]))];
    let is_right = |_: &usize| {
        let luck = noise(&mut rng, rows, correlation);
        let y: Vec<f64> = order.iter().map(|&i| y(x[i], luck[i])).collect();
        right.contains(&choose(
            &Sweep::exact(&inputs, &y, 10).unwrap(),
            &inputs,
            &y,
        ))
    };
    100 * (0..draws).filter(is_right).count() / draws
}

fn even(rows: usize) -> Vec<f64> {
    grid((0.0, 1.0), rows)
}

/// With independent noise.
fn found(
    rows: usize,
    truth: fn(f64) -> f64,
    size: fn(f64) -> f64,
    right: RangeInclusive<usize>,
) -> usize {
    rate(&even(rows), 0.0, |x, z| truth(x) + size(x) * z, right)
}

#[test]
fn a_line_with_drifting_noise_is_a_line_four_times_in_five() {
    let repeated: Vec<f64> = even(40).into_iter().flat_map(|x| [x; 4]).collect();
    for x in [
        even(20),
        even(40),
        even(80),
        even(400),
        even(30_000),
        repeated,
    ] {
        let rates = [0.5, 0.8].map(|correlation| rate(&x, correlation, |x, z| 8.0 * x + z, 1..=1));
        assert!(
            rates.iter().all(|&rate| rate >= 80),
            "{} rows: {rates:?}",
            x.len()
        );
    }
    assert!(rate(&even(80), 0.8, |x, z| 40.0 * x * x + z, 2..=2) >= 80);
}

#[test]
fn a_cubic_with_multiplicative_noise_gets_degree_two_to_four_nine_times_in_ten() {
    for rows in [50, 160, 1000] {
        // Like the lengths of fish, of which few are very long.
        let skewed: Vec<f64> = even(rows)
            .iter()
            .map(|u| 0.6 * u + 0.4 * u.powi(8))
            .collect();
        let cubic = |x: f64, z: f64| (1.0 + 5.0 * x).powi(3) * (1.0 + 0.25 * z);
        let rates = [even(rows), skewed].map(|x| rate(&x, 0.0, cubic, 2..=4));
        assert!(
            rates.iter().all(|&rate| rate >= 90),
            "{rows} rows: {rates:?}"
        );
    }
}

#[test]
fn a_clear_curve_of_high_degree_is_not_taken_for_drift() {
    for degree in 3..=5 {
        let wave = |x: f64, z: f64| (degree as f64 * (2.0 * x - 1.0).acos()).cos() + 0.2 * z;
        assert!(
            rate(&even(40), 0.0, wave, degree..=degree) >= 90,
            "{degree}"
        );
    }
}

#[test]
fn two_distinct_x_give_a_line() {
    for rows in [
        "0,1\n10,5",
        "0,1\n0,1.5\n0,0.5\n10,5",
        "0,0\n0,2\n10,-3\n10,13",
    ] {
        let run = Run::new(&format!("x,y\n{rows}"), "--x x --y y --json");
        assert_eq!(run.numbers("coefficients"), [1.0, 0.4]);
    }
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
fn mauna_loa_keeps_its_bend_and_no_more_with_or_without_a_penalty() {
    for penalty in ["", " --ridge 0.001", " --lasso 0.001"] {
        let json = Run::new(CO2_CSV, &format!("--x year --y co2 --json{penalty}")).json();
        assert_eq!(json["degree"], 3);
        // The plain cubic has 4.598, and the best parabola about 4.9.
        assert!(json["cv_mse"].as_f64().unwrap() < 4.61, "{json}");
    }
}

#[test]
fn it_names_a_close_fit_that_the_rows_are_too_few_to_prove() {
    let run = Run::new("x,y\n1,0\n2,9\n3,1\n4,-10\n5,0\n", "--x x --y y");
    assert!(run.stderr.contains("with --degree 3"), "{}", run.stderr);
}

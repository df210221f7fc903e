//! The formula, typed in as it is shown.

use fit::solvers::grid;
use polyreg::CO2_CSV;
use proptest::prelude::*;

use crate::{Run, csv, long_way::calculate, seeded};

/// The formula, once it has been checked against `--predict` at each x.
fn checked(data: &str, name: &str, arguments: &str, x: &[f64]) -> String {
    let asked = csv(x, x).replacen("x,y", &format!("{name},other"), 1);
    let arguments = format!("--x {name} {arguments} --json --predict new.csv");
    let run = Run::predicting(data, &asked, &arguments);
    let json = run.json();
    let formula = json["formula"].as_str().unwrap();
    let deviation = json["by_degree"][0]["train_mse"].as_f64().unwrap().sqrt();
    for (&x, y) in x.iter().zip(run.numbers("predictions")) {
        assert!(
            (calculate(formula, x) - y).abs() <= 1e-4 * deviation,
            "at {x}: {formula}"
        );
    }
    formula.into()
}

#[test]
fn years_get_a_round_centre_once_plain_powers_will_not_do() {
    let years = grid((1958.3, 2001.9), 50);
    let formula =
        |more: &str| checked(CO2_CSV, "year", &format!("--y co2 --degree {more}"), &years);
    assert!(!formula("1").contains('('));
    for more in ["3", "10", "25", "6 --ridge 1e-6"] {
        let formula = formula(more);
        assert!(
            more.contains("ridge") || formula.contains("((year - 1980) / 20)^2"),
            "{formula}"
        );
    }
    let longest = formula("10")
        .split(' ')
        .filter(|word| word.contains('.'))
        .map(str::len)
        .max();
    assert!(longest <= Some(9));
}

#[test]
fn a_far_outlier_gets_the_nested_form() {
    let x: Vec<f64> = (0..30).chain([3000]).map(f64::from).collect();
    let y: Vec<f64> = x.iter().map(|x| x.sin()).collect();
    let formula = checked(&csv(&x, &y), "x", "--y y --degree 6", &x);
    assert!(formula.ends_with(&")".repeat(6)), "{formula}");
}

#[test]
fn a_name_that_is_no_word_is_in_brackets() {
    let run = Run::new(
        "t-0,y\n0,0\n1,-2\n2,-8\n3,-18\n",
        "--x t-0 --y y --degree 2 --json",
    );
    assert_eq!(run.json()["formula"], "-2 * (t-0)^2");
}

#[test]
fn a_name_that_is_a_number_does_not_look_like_one() {
    for (name, symbol) in [("2012", "column_2012"), ("2019-20", "column_2019_20")] {
        let data = format!("{name},2019,id\n1,2,a\n2,4,b\n3,6,c\n");
        let json = Run::new(&data, &format!("--x {name} --y 2019 --json")).json();
        assert_eq!(json["formula"], format!("2 * {symbol}"));
        assert_eq!([&json["terms"][1], &json["x"][0]], [symbol, name]);
    }
}

proptest! {
    #![proptest_config(seeded())]

    #[test]
    fn it_gives_the_curve_at_any_offset_and_scale(
        y in prop::collection::vec(-1.0..1.0, 14),
        (offset, x_size, y_size) in (-1e3..1e6_f64, -12..12, -12..12),
        degree in 0..=12,
    ) {
        let range = (offset * 10_f64.powi(x_size), (offset + 3.0) * 10_f64.powi(x_size));
        let y: Vec<f64> = y.iter().map(|y: &f64| (y + 50.0) * 10_f64.powi(y_size)).collect();
        let arguments = format!("--y y --degree {degree}");
        checked(&csv(&grid(range, 14), &y), "x", &arguments, &grid(range, 40));
    }
}

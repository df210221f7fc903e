//! `fit`, as a user runs it.

use polyreg::{DATA_A, Recipe, values};
use serde_json::json;

use crate::{Run, TEN_ROWS, assert_close, csv};

/// y = 1 + x², with the residuals 1, −3, 3, −1 that no parabola can take up, and two gaps.
const PARABOLA: &str = "x,y\n0,2\n1,-1\nNA,7\n2,8\n3,9\n4,\n";

#[test]
fn json_is_all_that_is_on_stdout() {
    let run = Run::new(PARABOLA, "--x x --y y --degree 2 --json");
    let json = run.json();
    assert_eq!(json["degree"], 2);
    assert_eq!(json["terms"], json!(["1", "x", "x^2"]));
    assert_eq!(json["coefficients"], json!([1.0, 0.0, 1.0]));
    assert_eq!(json["train_mse"], 5.0);
    assert_eq!(json["r_squared"], 1.0 - 20.0 / 69.0);
    assert_eq!(
        (&json["rows"], &json["rows_left_out"]),
        (&json!(4), &json!(2))
    );
    assert_eq!((run.status, run.stderr.as_str()), (Some(0), ""));
}

#[test]
fn it_prints_the_fit_and_draws_three_plots() {
    let run = Run::new(PARABOLA, "--x x --y y --degree 2");
    for line in [
        "Fitted 4 rows. Left out 2 rows with an empty or NA cell.",
        "  y = 1\n    + 1 * x^2\n",
        "R²                   0.710145",
        "Training MSE         5\n",
        // Each parabola through three of the points misses the fourth by 20 or 20 / 3.
        "Cross-validated MSE  222.222",
    ] {
        assert!(run.stdout.contains(line), "{line}\n{}", run.stdout);
    }
    for (name, text) in [
        ("fit", "degree 2"),
        ("residuals", "y − fitted y"),
        ("error_by_degree", "cross-validated error"),
    ] {
        assert!(run.plot(name).contains(text), "{name}");
    }
}

#[test]
fn the_search_finds_the_true_degree() {
    for (seed, sigma) in [(1, 1.2), (2, 1.2), (3, 0.01), (4, 0.0)] {
        let data = Recipe { sigma, ..DATA_A }.sample(seed).unwrap();
        let csv = csv(&values(&data.x).unwrap(), &values(&data.y).unwrap());
        assert_eq!(Run::new(&csv, "--x x --y y --json").json()["degree"], 3);
    }
}

#[test]
fn it_says_when_the_search_ran_out_of_degrees() {
    let x: Vec<f64> = (0..100).map(|i| f64::from(i) / 50.0 - 1.0).collect();
    let y: Vec<f64> = x.iter().map(|x| (3.0 * x).exp()).collect();
    let run = Run::new(&csv(&x, &y), "--x x --y y");
    assert!(run.stderr.contains("the search ended at degree 10"));
}

#[test]
fn several_inputs_get_their_products() {
    let row = |(a, b): (i32, i32)| format!("{},{b},{a}\n", 7 - 2 * a + 3 * a * b + b * b);
    let rows: String = (0..30).map(|i| row((100 + i % 6, i / 6))).collect();
    let json = Run::new(&format!("c,b,a\n{rows}"), "--x a,b --y c --json").json();
    assert_eq!(json["terms"], json!(["1", "a", "b", "a^2", "a*b", "b^2"]));
    assert_eq!(json["coefficients"], json!([7.0, -2.0, 0.0, 0.0, 3.0, 1.0]));
}

/// From scikit-learn 1.9, on standardised powers and then brought back to the data's units:
/// `Ridge(1.0)`, `Lasso(0.25)` and `ElasticNet(0.35, l1_ratio=0.25 / 0.35)`, with `tol=1e-15`.
#[test]
fn penalties_agree_with_scikit_learn() {
    #[rustfmt::skip]
    let cases = [
        ("--ridge 0.1", [8.73070204836, -1.96110893329, -0.176361147130, -0.119653562458, -0.0211018363899]),
        ("--lasso 0.5", [7.26751652451, -1.39265943336, 0.287174994780, -0.234615469758, -0.0175383658184]),
        ("--lasso 0.5 --ridge 0.1", [8.54659396578, -1.91607559516, -0.173377903245, -0.119609087297, -0.0209028564675]),
    ];
    for (penalty, expected) in cases {
        let run = Run::new(
            TEN_ROWS,
            &format!("--x x --y y --degree 4 --json {penalty}"),
        );
        assert_close(&run.numbers("coefficients"), &expected, 1e-10);
    }
    let flat = Run::new(TEN_ROWS, "--x x --y y --degree 2 --json --lasso 100");
    assert_eq!(flat.numbers("coefficients"), [-9.6, 0.0, 0.0]);
}

#[test]
fn it_warns_of_extrapolation_and_of_nothing_else() {
    let arguments = "--x x --y y --degree 2 --predict new.csv";
    let inside = Run::predicting(PARABOLA, "X\n0\n1,5\n3\n", &format!("{arguments} --json"));
    assert_eq!(inside.numbers("predictions"), [1.0, 3.25, 10.0]);
    assert_eq!(inside.stderr, "");

    let outside = Run::predicting(PARABOLA, "id,x\na,2\nb,\nc,10\n", arguments);
    // At 2 the leverage is 0.55, so the interval is 5 ± 12.706 √(20 × 1.55).
    for text in [
        "Left out 1 row with an empty or NA cell.\nx\ty\t95% from\tto\n2\t5\t-66\t76\n",
        "\n10\t100\t",
        "\textrapolated\n",
    ] {
        assert!(outside.stdout.contains(text), "{}", outside.stdout);
    }
    assert!(outside.stderr.contains("extrapolating in 1 of 2"));
    assert!(outside.stderr.contains("\"x\" only from 0 to 3"));
}

#[test]
fn dates_are_fitted_plotted_and_predicted() {
    let data = "day,y\n2024-01-31,$0\n2024-02,$1\n2024/03/01,$30\n2025-01-31T12:00,$366.5\n";
    let arguments = "--x day --y y --degree 1 --predict new.csv";
    let run = Run::predicting(data, "day\n2024-02-29\n", arguments);
    // A spreadsheet shows 2024-01-31 as 45322.
    for text in [
        "y = -45322\n    + 1 * day",
        "y is in $",
        "\n2024-02-29\t29\t",
    ] {
        assert!(run.stdout.contains(text), "{}{}", run.stdout, run.stderr);
    }
    assert!(run.plot("fit").contains("2024-07") && run.plot("residuals").contains("2025-01"));
    let years = Run::predicting(data, "day\n2025\n", arguments);
    assert!(
        years
            .stderr
            .contains("has plain numbers, but the fit is to dates")
    );
}

#[test]
fn inputs_that_add_nothing_are_left_out() {
    let rows = (0..20).map(|a| format!("{a},{},1e9,{}\n", f64::from(a) * 1.8 + 32.0, a * a * a));
    let run = Run::new(
        &format!("c,f,k,y\n{}", String::from_iter(rows)),
        "--x c,f,k --y y --json",
    );
    assert_eq!(run.json()["terms"], json!(["1", "c", "c^2", "c^3"]));
    assert_eq!(run.json()["formula"], "1 * c^3");
    assert!(run.stderr.contains("left out f, k, c*f,"), "{}", run.stderr);
}

#[test]
fn the_result_is_printed_even_if_the_plots_cannot_be_saved() {
    let run = Run::new(
        PARABOLA,
        "--x x --y y --degree 2 --json --plots new.csv/plots",
    );
    assert_eq!(
        (run.numbers("coefficients").len(), &run.json()["plots"]),
        (3, &json!([]))
    );
    assert!(run.stderr.contains("the plots were not saved"));
}

#[cfg(target_os = "linux")]
#[test]
fn running_out_of_memory_is_an_error_and_no_abort() {
    let file = tempfile::NamedTempFile::new().unwrap();
    file.as_file().set_len(900 << 20).unwrap();
    let output = std::process::Command::new("sh")
        .args(["-c", r#"ulimit -v 400000; exec "$0" fit "$1" --x x --y y"#])
        .args([crate::lab().get_program(), file.path().as_os_str()])
        .output()
        .unwrap();
    assert!(String::from_utf8_lossy(&output.stderr).contains("not enough memory"));
    assert_eq!(output.status.code(), Some(2));
}

#[test]
fn what_cannot_be_fitted_is_refused_with_its_cause() {
    let dependent = "a,b,y\n1,0.1,5\n2,0.2,3\n3,0.3,4\n4,0.4,1\n";
    for (csv, arguments, cause) in [
        (
            "x,y\n1,1\n1,2\n2,3\n",
            "--x x --y y --degree 2",
            "3 distinct values in column \"x\", but it has only 2",
        ),
        ("1,1\n2,3\n", "--x x --y y", "by number, from 1 to 2"),
        (
            "x,y\n1,1\n2,two\n",
            "--x x --y y",
            "my data.csv: row 3, column \"y\": \"two\" is not a number",
        ),
        (
            PARABOLA,
            "--x x --y z",
            "no column \"z\". The columns are \"x\", \"y\"",
        ),
        (PARABOLA, "--x x --y y --degree 26", "26 is not in 0..=25"),
        (PARABOLA, "--x x --y y --ridge -1", "zero or more"),
        (
            PARABOLA,
            "--x x --y y --predict new.csv",
            "new.csv: the file is empty",
        ),
        (
            PARABOLA,
            "--x x --y y --predict absent.csv",
            "could not read absent.csv",
        ),
        (
            dependent,
            "--x a,b --y y --degree 2",
            "6 terms, too many to determine from 4 rows",
        ),
        (
            dependent,
            "--x a,b --y y --degree 25",
            "351 terms, and the limit is 300",
        ),
    ] {
        let run = Run::new(csv, &format!("{arguments} --json"));
        assert!(run.stderr.contains(cause), "{cause}: {}", run.stderr);
        assert_eq!((run.status, run.stdout.as_str()), (Some(2), ""));
    }
    assert_eq!(
        Run::new(dependent, "--x a,b --y y --ridge 0.1").status,
        Some(0)
    );
}

#[test]
fn a_constant_has_no_r_squared() {
    let run = Run::new("x,y\n1,0.1\n2,0.1\n3,0.1\n4,0.1\n", "--x x --y y --json");
    assert_eq!(run.numbers("coefficients"), [0.1]);
    assert!(run.json()["r_squared"].is_null());
}

#[test]
fn columns_are_chosen_by_number_in_both_files() {
    let arguments = "--x 2 --y 3 --json --predict new.csv";
    for (data, name) in [("", "column_2"), ("id t v\n", "t")] {
        for new in ["10\n", "9 10 9\n", &format!("{name},other\n10,9\n")] {
            let run = Run::predicting(&format!("{data}7 1 3\n8 2 5\n9 4 9\n"), new, arguments);
            assert_eq!(run.json()["formula"], format!("1 + 2 * {name}"));
            assert_eq!(run.numbers("predictions"), [21.0]);
        }
    }
}

#[test]
fn dates_to_predict_for_have_the_order_of_the_fitted_ones() {
    for (data, expected) in [
        ("13/01/2024,13\n20/01/2024,20", 32.0),
        ("1/13/2024,13\n1/20/2024,20", 2.0),
    ] {
        let arguments = "--x day --y y --json --predict new.csv";
        let run = Run::predicting(&format!("day,y\n{data}"), "day\n01/02/2024", arguments);
        assert_eq!(run.numbers("predictions"), [expected]);
    }
}

#[test]
fn a_prediction_has_the_digits_that_its_interval_justifies() {
    for (value, margin, text) in [
        (371.28394, 4.21, "371.3"),
        (15_283.94, 2_950.0, "15300"),
        (0.001_234_567, 0.000_012, "0.001235"),
        (-0.004, 2.0, "0"),
        (0.1 + 0.2, 0.0, "0.3"),
    ] {
        assert_eq!(fit::wording::within(value, margin), text);
    }
}

#[test]
fn a_penalty_centres_an_input_that_is_far_from_zero() {
    let shifted = |by: f64| {
        let row = |line: &str| {
            line.split_once(',')
                .map(|(x, y)| format!("{},{y}\n", x.parse::<f64>().unwrap() + by))
        };
        let data = format!(
            "x,y\n{}",
            String::from_iter(TEN_ROWS.lines().skip(1).flat_map(row))
        );
        Run::new(&data, "--x x --y y --degree 4 --ridge 0.1 --json").json()
    };
    let (near, far) = (shifted(-2.0), shifted(2000.0));
    assert_eq!(
        [&near["penalty_centres"], &far["penalty_centres"]],
        [&json!([0.0]), &json!([2002.0])]
    );
    assert_eq!(near["train_mse"], far["train_mse"]);
}

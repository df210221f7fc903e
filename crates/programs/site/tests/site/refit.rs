//! What the playground works out.

use fit::{solvers::Folds, wording::to_figures};
use fixture::{assert_close, seeded};
use polyreg::{DATA_A, values};
use proptest::prelude::*;
use serde_json::{Value, json};
use site::playground::{
    points::{self, Draw, Preset},
    refit::{Reply, refit},
};

use crate::long_way::{calculate, cross_validate, exact_error};

fn fit(points: &[[f64; 2]], degree: usize, solver: Value) -> Reply {
    let request = json!({"points": points, "degree": degree, "solver": solver, "view": [-3, 3]});
    refit(serde_json::from_value(request).unwrap()).unwrap()
}

fn preset(preset: Preset, sigma: Option<f64>) -> Vec<[f64; 2]> {
    let seed = 42;
    points::sample(Draw {
        preset,
        seed,
        sigma,
    })
    .unwrap()
    .points
}

fn descent(rate: f64, scaled: bool, epochs: usize) -> Value {
    json!({"kind": "descent", "rate": rate, "scaled": scaled, "epochs": epochs})
}

proptest! {
    #![proptest_config(seeded())]

    /// Cubing the pixels bunches them in the middle.
    #[test]
    fn n_points_are_met_at_degree_n_minus_one(
        clicks in prop::collection::btree_map(-300..300_i32, -4.0..4.0, 1..=26),
        power in prop::sample::select(&[1, 3][..]),
    ) {
        let place = |(&x, &y)| [(f64::from(x) / 300.0).powi(power), y];
        let points: Vec<[f64; 2]> = clicks.iter().map(place).collect();
        let reply = fit(&points, points.len() - 1, json!({"kind": "exact"}));
        prop_assert!(reply.sse < 1e-24 && reply.warnings.is_empty());
        let variance = reply.train_errors[0];
        for [x, y] in points {
            {
                let typed = calculate(&reply.formula.join(" "), x);
                prop_assert!((typed - y).abs() <= 1e-4 * variance.sqrt() + 1e-9, "{:?}", reply.formula);
            }
            let on_curve = reply.curve[reply.x.iter().position(|&at| at == x).unwrap()];
            prop_assert!((on_curve - y).abs() < 1e-12);
        }
    }

    #[test]
    fn every_solver_has_an_answer_for_any_clicks(
        clicks in prop::collection::vec((-12..12, -4.0..4.0), 1..30),
        degree in 0..=25_usize,
        solver in 0..5_usize,
        decade in -10..2,
    ) {
        let points: Vec<_> = clicks.iter().map(|&(x, y)| [f64::from(x) / 4.0, y]).collect();
        let size = 10_f64.powi(decade);
        let penalised = |share| json!({"kind": "penalised", "lambda": size, "l1_share": share});
        let solvers = [penalised(0.0), penalised(0.5), penalised(1.0), descent(size, true, 50), json!({"kind": "normal"})];
        let reply = fit(&points, degree, solvers[solver].clone());
        prop_assert_eq!(reply.residuals.len(), points.len());
        // Nothing beats the exact fit.
        prop_assert!(!reply.mse.is_finite() || reply.mse > reply.exact_mse - 1e-9);
    }
}

#[test]
fn the_exact_fit_is_the_lessons_fit_of_the_lessons_data() {
    let data = DATA_A.sample(42).unwrap();
    let points = preset(Preset::DataA, None);
    assert_eq!(
        Vec::from_iter(points.iter().map(|p| p[1])),
        values(&data.y).unwrap()
    );
    for degree in [0, 3, 25] {
        let (reply, error) = (
            fit(&points, degree, json!({"kind": "exact"})),
            exact_error(degree),
        );
        let (train, held) = (
            error(&data, &data),
            cross_validate(&data, Folds { count: 5 }, error),
        );
        let ours = [
            reply.mse,
            reply.sse,
            reply.train_errors[degree],
            reply.held_out_errors[degree],
        ];
        assert_close(&ours, &[train, 150.0 * train, train, held], 1e-9);
    }
}

#[test]
fn each_solver_finds_the_true_curve_without_noise() {
    // Lopsided, so that scaling has a shift to undo.
    let points = &preset(Preset::DataA, Some(0.0))[40..];
    for solver in [
        json!({"kind": "exact"}),
        json!({"kind": "normal"}),
        json!({"kind": "penalised", "lambda": 1e-12, "l1_share": 0.5}),
        descent(0.3, true, 2000),
    ] {
        let reply = fit(points, 3, solver);
        assert_eq!(
            reply.formula.join(" "),
            "4 - 0.7 * x + 1.2 * x^2 - 0.5 * x^3"
        );
        assert_close(&[reply.curve[0], reply.curve[599]], &[30.4, -0.8], 1e-8);
        assert_eq!(reply.warnings, [""; 0]);
    }
}

#[test]
fn too_few_distinct_x_are_named_with_what_was_drawn() {
    let reply = fit(
        &[[0.0, 0.0], [0.0, 2.0], [1.0, 3.0]],
        2,
        json!({"kind": "exact"}),
    );
    let warning = "Degree 2 needs 3 distinct x, but these points have 2. Drew degree 1 instead.";
    assert_eq!(reply.warnings, [warning]);
    assert_eq!(reply.formula, ["1", "+ 2 * x"]);
    assert!(reply.not_held_out.unwrap().contains("above degree 0"));
}

#[test]
fn the_normal_equations_break_at_high_degree() {
    let points = preset(Preset::NarrowRange, None);
    let normal = |degree| fit(&points, degree, json!({"kind": "normal"}));
    assert_eq!(normal(5).warnings, [""; 0]);
    let broken = normal(20);
    assert!(broken.warnings[0].contains("broken down") && broken.mse > 1.05 * broken.exact_mse);
}

/// The losses are PyTorch's, without noise.
#[test]
fn descent_matches_pytorch_and_calls_divergence_divergence() {
    let points = preset(Preset::DataA, Some(0.0));
    let reply = fit(&points, 3, descent(0.001, false, 2499));
    let progress = reply.descent.unwrap();
    let (first, last) = (progress.losses[0].1, progress.losses.last().unwrap().1);
    assert_close(
        &[first, last, reply.mse],
        &[63.5461041516, 0.0864466098198, 0.0864466098198],
        1e-10,
    );

    let overflowed = fit(&points, 15, descent(0.0005, false, 1000));
    assert!(overflowed.warnings[0].starts_with("Diverged: the loss overflowed at epoch 21."));
    let limit = progress.stable_rate.unwrap();
    assert!(fit(&points, 3, descent(limit * 1.01, false, 500)).warnings[0].contains("is growing"));
    assert_eq!(
        fit(&points, 3, descent(limit * 0.99, false, 500)).warnings,
        [""; 0]
    );
}

#[test]
fn the_stable_rate_is_rounded_down() {
    for degree in 1..8 {
        let points = preset(Preset::FewPoints, None);
        let limit = fit(&points, degree, descent(1e-9, false, 0))
            .descent
            .unwrap()
            .stable_rate
            .unwrap();
        assert_eq!(limit, to_figures(limit, 3));
        assert!(
            !fit(&points, degree, descent(limit, false, 5000))
                .descent
                .unwrap()
                .diverged
        );
    }
}

#[test]
fn a_column_that_is_constant_but_for_rounding_is_not_magnified() {
    for (a, b) in [(-1.414, 0.513), (1000.1, 1000.3)] {
        let reply = fit(&[[a, 1.58], [b, -1.03]], 3, descent(0.1, true, 200));
        // The odd powers share the slope, and t² gets nothing.
        let middle = calculate(&reply.formula.join(" "), (a + b) / 2.0);
        assert!(
            (middle - 0.275).abs() < 1e-3 && reply.sse < 1e-12,
            "{:?}",
            reply.formula
        );
    }
}

#[test]
fn zero_is_a_penalty_and_a_rate_like_any_other() {
    let points = preset(Preset::FewPoints, None);
    let free = fit(
        &points,
        3,
        json!({"kind": "penalised", "lambda": 0, "l1_share": 1}),
    );
    assert_eq!(free.mse, free.exact_mse);
    let still = fit(&points, 3, descent(0.0, false, 100));
    assert_eq!(still.formula, ["0"]);
    assert!(free.remarks[0].contains("λ = 0") && still.remarks[0].contains("rate 0"));
}

#[test]
fn each_solvers_formula_gives_its_curve_for_years() {
    let points: Vec<_> = preset(Preset::Co2, None).into_iter().step_by(20).collect();
    let lasso = json!({"kind": "penalised", "lambda": 1e-3, "l1_share": 1});
    for solver in [json!({"kind": "exact"}), lasso, descent(0.05, true, 300)] {
        let reply = fit(&points, 8, solver);
        for ([x, y], residual) in points.iter().zip(&reply.residuals) {
            let typed = calculate(&reply.formula.join(" "), *x);
            assert!(
                (typed - (y - residual)).abs() < 1.6e-3,
                "{:?}",
                reply.formula
            );
        }
    }
}

/// statsmodels has the curve at x = 1 between −0.412655142953 and 21.512652401737.
#[test]
fn the_band_agrees_with_statsmodels() {
    let x = [-2.5, -1.25, 0.0, 0.5, 1.75, 2.25, 3.0, 4.5, 5.0, 6.5];
    let y = [
        20.75, 8.5, 4.25, 3.5, 3.875, 2.5, -0.5, -20.25, -31.5, -87.125,
    ];
    let points = Vec::from_iter(x.into_iter().zip(y));
    let request =
        json!({"points": points, "degree": 2, "solver": {"kind": "exact"}, "view": [1, 9]});
    let reply = refit(serde_json::from_value(request).unwrap()).unwrap();
    let at = reply.x.iter().position(|&x| x == 1.0).unwrap();
    assert_close(&[reply.band[at]], &[10.962653772345], 1e-10);
}

#[test]
fn a_file_gives_its_only_columns_or_a_choice() {
    let load = |text: &str, query| points::load(text.as_bytes(), query).unwrap();
    let points = |text, query| load(text, query).read.expect(text).points;
    assert_eq!(points("Y;X\n2,5;3\n", ""), [[3.0, 2.5]]);
    for file in [
        "Growth, in May\nday,height\n1,2\n3,4\n",
        "Run,7\nday,height\nNA,NA\n1,2\n3,4\n",
        ",day,height\nfirst,1,2\nsecond,3,4\n",
        ",v\n1,2\n3,4\n",
        "1,2\n3,4\n",
        "# A note, with, commas\nday,height\nd,cm\n1,2\n3,4\n",
        "age,2019\n1,2\n3,4\n",
        "day  height\n1  2\n3  4\n",
    ] {
        assert_eq!(points(file, ""), [[1.0, 2.0], [3.0, 4.0]], "{file}");
    }
    assert_eq!(load("May,1.5,2\nJune,3,4\n", "").chosen, [1, 2]);

    let choice = load("z,y,x\n1,2,3\n", "");
    assert!(choice.read.is_none() && choice.problem.is_none());
    assert_eq!(
        (choice.columns.join(" "), choice.chosen),
        ("z y x".into(), [2, 1])
    );
    for (file, chosen) in [
        ("name,a,b,note\nAnn,1,2,hi\nBo,NA,5,\n", [1, 2]),
        ("x,day,y,empty\nleft,2024-01-31,5%,\n", [1, 2]),
        (",a,b,c\n0,1,2,3\n", [1, 3]),
        ("a,b,c\nno,numbers,here\nnor,any,here\n", [0, 2]),
    ] {
        assert_eq!(load(file, "").chosen, chosen, "{file}");
    }
    assert_eq!(points("a,b,c\n1,2,3\n", "x=2&y=0"), [[3.0, 1.0]]);

    let sales = "a\tb\n1\t1.250\n2\tnot known\n";
    assert!(
        load(sales, "na=not+known")
            .problem
            .unwrap()
            .contains("--decimal")
    );
    assert_eq!(points(sales, "decimal=comma&na=not+known"), [[1.0, 1250.0]]);
    assert_eq!(preset(Preset::Co2, None).len(), 2284 - 59);
}

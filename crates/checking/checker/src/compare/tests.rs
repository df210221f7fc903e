use figure::{Figure, Role, Series};
use proptest::{prelude::*, test_runner::RngSeed};

use super::*;

fn tensor(shape: &[usize], values: &[f64]) -> Value {
    Value::Numbers {
        dtype: Some("f64".into()),
        shape: shape.into(),
        values: values.into(),
    }
}

fn column(values: &[f64]) -> Value {
    tensor(&[values.len(), 1], values)
}

fn found(expected: &Value, actual: &Value) -> Option<Difference> {
    differences(expected, actual, Tolerance::default())
        .into_iter()
        .next()
}

#[test]
fn regular_differences_are_described() {
    let expected = column(&[1.0, 4.0, -2.0, 8.0, 3.0]);
    let nan = f64::NAN;
    for (actual, words) in [
        (column(&[3.0, 12.0, -6.0, 24.0, 9.0]), "3 times"),
        (column(&[0.5, 3.5, -2.5, 7.5, 2.5]), "0.5 below"),
        (column(&[3.0, 8.0, -2.0, 4.0, 1.0]), "reversed"),
        (column(&[4.0, -2.0, 8.0, 3.0, 0.0]), "shifted by one"),
        (column(&[0.0, 1.0, 4.0, -2.0, 8.0]), "shifted by one"),
        (column(&[1.0, 4.0, nan, nan, nan]), "from row 2 on"),
        (column(&[7.0; 5]), "Every number of yours is 7"),
        (column(&[1.0, 4.0, -2.0, 8.0]), "first 4"),
        (column(&[1.0000001, 4.0, -2.0, 8.0, 3.0]), "five digits"),
        (column(&[-2.0, 1.0, 3.0, 4.0, 8.0]), "another order"),
        (
            tensor(&[5], &[1.0, 4.0, -2.0, 8.0, 3.0]),
            "themselves are right",
        ),
    ] {
        let pattern = found(&expected, &actual).unwrap().pattern.unwrap();
        assert!(pattern.contains(words), "{pattern:?} lacks {words:?}");
    }
}

#[test]
fn a_coincidence_is_not_named_as_a_pattern() {
    let pattern = |expected: &[f64], actual: &[f64]| {
        let difference = found(&column(expected), &column(actual)).unwrap();
        difference.pattern.unwrap_or_default()
    };
    for sorted in [
        &[1.0, 3.0][..],
        &[0.0, 2.0, 7.0],
        &[0.0, 2.0, 3.0, 7.0, 9.0],
    ] {
        let falling: Vec<f64> = sorted.iter().rev().copied().collect();
        assert!(pattern(&falling, sorted).contains("another order"));
    }
    assert_eq!(pattern(&[0.0, 2.0, 2.0], &[0.0, 5.0, 5.0]), "");
    let exact = [0.1, 0.7, -1.3];
    assert!(pattern(&exact, &exact.map(|it| f64::from(it as f32))).contains("f32"));
    assert!(!pattern(&exact, &exact.map(|it| it + 1e-8)).contains("f32"));
}

#[test]
fn an_irregular_difference_gets_no_pattern() {
    let difference = found(
        &column(&[1.0, 2.0, 3.0, 4.0]),
        &column(&[2.0, 4.0, 6.0, 9.0]),
    )
    .unwrap();
    assert_eq!(difference.pattern, None);
    assert!(difference.summary.contains("row 0"));
    let beside_a_huge_one = found(&column(&[4.9, 1e12]), &column(&[24.5, 1e12]));
    assert_eq!(beside_a_huge_one.unwrap().pattern, None);
}

#[test]
fn a_record_whose_shape_lies_does_not_pass() {
    assert!(found(&column(&[1.0, 2.0]), &tensor(&[2, 1], &[])).is_some());
}

#[test]
fn the_differing_entry_is_always_shown() {
    for (shape, at) in [([60, 1], 41), ([12, 9], 70), ([2, 40], 79), ([3, 2], 4)] {
        for wrong in [777.0, at as f64 + 1e-6] {
            let mut values: Vec<f64> = (0..shape[0] * shape[1]).map(|i| i as f64).collect();
            let expected = tensor(&shape, &values);
            values[at] = wrong;
            let difference = found(&expected, &tensor(&shape, &values)).unwrap();
            assert!(
                difference.actual.contains(&wrong.to_string()),
                "{difference:?}"
            );
            assert!(
                difference.expected.contains(&at.to_string()),
                "{difference:?}"
            );
        }
    }
}

#[test]
fn every_wrong_field_is_mentioned_in_plain_words() {
    let result = |number: f64, flag: &str| {
        Value::Fields(vec![
            ("weights".into(), column(&[number, 2.0])),
            ("right".into(), column(&[1.0])),
            ("outcome".into(), Value::Exact(flag.into())),
        ])
    };
    let all = differences(
        &result(1.0, "Err"),
        &result(3.0, "Ok"),
        Tolerance::default(),
    );
    let sentences: Vec<_> = all.iter().map(Difference::sentence).collect();
    assert!(sentences[0].starts_with("`weights` first differs at row 0"));
    assert_eq!(
        sentences[1..],
        ["`outcome` is `Ok`, where `Err` is expected."]
    );
}

const X: [f64; 4] = [0.0, 1.0, 2.0, 3.0];
const Y: [f64; 4] = [5.0, 4.0, 7.0, 9.0];
const TRUTH: [f64; 4] = [5.5, 4.5, 6.5, 9.5];

fn plot(series: impl IntoIterator<Item = Series>) -> Figure {
    series
        .into_iter()
        .fold(Figure::new("t").x_label("x").y_label("y"), Figure::with)
}

fn plot_difference(actual: Figure) -> Option<Difference> {
    let expected = plot([
        Series::points(Role::Data, &X, &Y),
        Series::line(Role::Truth, &X, &TRUTH),
    ]);
    found(
        &Value::Figure(expected.into()),
        &Value::Figure(actual.into()),
    )
}

#[test]
fn cosmetics_of_a_plot_are_free() {
    let series = [
        Series::vertical(Role::Note, 1.0),
        Series::line(Role::Truth, &X, &TRUTH)
            .colour(1, 2, 3)
            .label("wahr"),
        Series::points(Role::Data, &[3.0, 0.0, 2.0, 1.0], &[9.0, 5.0, 7.0, 4.0]),
    ];
    assert!(plot_difference(plot(series).x_label("Eingabe").y_range(0.0, 20.0)).is_none());
}

#[test]
fn mistakes_in_any_plot_are_named() {
    let data = || Series::points(Role::Data, &X, &Y);
    let with_truth = |x: &[f64], y: &[f64]| plot([data(), Series::line(Role::Truth, x, y)]);
    for (actual, mistake) in [
        (plot([data()]), "series_missing"),
        (with_truth(&TRUTH, &X), "axes_swapped"),
        (with_truth(&X, &Y), "wrong_data_under_label"),
        (
            with_truth(&[0.0, 2.0, 1.0, 3.0], &[5.5, 6.5, 4.5, 9.5]),
            "unsorted_curve",
        ),
        (with_truth(&X, &TRUTH).y_label(" "), "no_axis_labels"),
        (with_truth(&X, &TRUTH).log_y(), "wrong_scale"),
    ] {
        assert_eq!(plot_difference(actual).unwrap().mistake.unwrap(), mistake);
    }
    assert!(plot_difference(with_truth(&X, &TRUTH).with(data())).is_some());
    assert!(plot_difference(with_truth(&[0.0, 1.0, 2.0, 3.0, 4.0], &TRUTH)).is_some());
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), ..ProptestConfig::default() })]

    #[test]
    fn rounding_passes_and_any_one_wrong_number_fails(
        values in prop::collection::vec(-1e6..1e6_f64, 1..20),
        index: prop::sample::Index,
        wrong in prop::sample::select(vec![f64::NAN, f64::INFINITY, 0.01, -0.01]),
    ) {
        let mut other: Vec<f64> = values.iter().map(|value| value * (1.0 + 1e-13)).collect();
        prop_assert!(found(&column(&values), &column(&other)).is_none());
        let i = index.index(values.len());
        other[i] += wrong;
        let summary = found(&column(&values), &column(&other)).unwrap().summary;
        let place = format!("row {i} ");
        prop_assert!(summary.contains(&place));
    }

    #[test]
    fn no_record_makes_the_comparison_panic(
        shape in prop::collection::vec(0..4_usize, 0..4),
        values in prop::collection::vec(any::<f64>(), 0..7),
    ) {
        let expected = tensor(&[3, 2], &[1.0, 2.0, 3.0, 4.0, 5.0, 6.5]);
        prop_assert!(found(&expected, &tensor(&shape, &values)).is_some());
    }
}

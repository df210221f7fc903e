//! Compares figures as data: what each series is, its points, and the scales.
//!
//! Wording, colours, ranges, the order of series and `Role::Note` series are the learner's own.

use figure::{Figure, Mark, Role, Scale, Series};
use record::{Value, number};

use super::{Difference, Tolerance, numbers};

type Point = (f64, f64);

pub(super) fn difference(
    expected: &Figure,
    actual: &Figure,
    tolerance: Tolerance,
) -> Option<Difference> {
    let (wanted, got) = (judged(expected), judged(actual));
    let whole = |mistake, summary: String| {
        Some(Difference {
            summary,
            pattern: None,
            mistake,
            expected: roles(&wanted),
            actual: roles(&got),
        })
    };
    let with_role = |all: &[&Series], role: &Role| all.iter().filter(|s| s.role == *role).count();
    for series in &wanted {
        if with_role(&got, &series.role) < with_role(&wanted, &series.role) {
            let summary = format!(
                "a series is missing from the plot: `{}`.",
                series.role.code()
            );
            return whole(Some("series_missing"), summary);
        }
    }
    if let Some(extra) = got
        .iter()
        .find(|s| with_role(&got, &s.role) > with_role(&wanted, &s.role))
    {
        let summary = format!(
            "the plot has one `{}` too many. Give additions of your own `Role::Note`.",
            extra.role.code()
        );
        return whole(None, summary);
    }

    // Series of one role may come in any order, so set the equal ones aside first.
    let (mut unmatched, mut spare) = (Vec::new(), got.clone());
    for series in &wanted {
        let equal = |other: &&Series| {
            (&series.role, series.mark) == (&other.role, other.mark)
                && same_drawing(series, other, tolerance)
        };
        match spare.iter().position(equal) {
            Some(i) => drop(spare.remove(i)),
            None => unmatched.push(*series),
        }
    }
    if let Some(series) = unmatched.first() {
        let other = spare.iter().find(|other| other.role == series.role)?;
        return Some(series_difference(series, other, &wanted, tolerance));
    }

    for (name, wanted, got) in [("x", &expected.x, &actual.x), ("y", &expected.y, &actual.y)] {
        let scale = |scale| {
            if scale == Scale::Log {
                "logarithmic"
            } else {
                "linear"
            }
        };
        let (summary, mistake, expected, actual) = if wanted.scale != got.scale {
            let summary = format!(
                "the {name} axis should have a {} scale. `.log_{name}()` makes it logarithmic.",
                scale(wanted.scale)
            );
            (
                summary,
                "wrong_scale",
                scale(wanted.scale),
                scale(got.scale),
            )
        } else if got.label.trim().is_empty() && !wanted.label.is_empty() {
            let summary = format!("the {name} axis has no label: `.{name}_label(…)` gives it one.");
            (summary, "no_axis_labels", "a label, in any words", "none")
        } else {
            continue;
        };
        return Some(Difference {
            summary,
            pattern: None,
            mistake: Some(mistake),
            expected: expected.into(),
            actual: actual.into(),
        });
    }
    None
}

fn judged(figure: &Figure) -> Vec<&Series> {
    figure
        .series
        .iter()
        .filter(|series| series.role != Role::Note)
        .collect()
}

fn roles(series: &[&Series]) -> String {
    let roles: Vec<String> = series
        .iter()
        .take(12)
        .map(|series| series.role.code())
        .collect();
    if roles.is_empty() {
        "no series".into()
    } else {
        roles.join(", ")
    }
}

fn points(series: &Series) -> Vec<Point> {
    series
        .x
        .iter()
        .copied()
        .zip(series.y.iter().copied())
        .collect()
}

fn agree(a: Point, b: Point, tolerance: Tolerance) -> bool {
    tolerance.agrees(a.0, b.0) && tolerance.agrees(a.1, b.1)
}

fn same_path(a: &[Point], b: &[Point], tolerance: Tolerance) -> bool {
    let forwards = || a.iter().zip(b).all(|(&a, &b)| agree(a, b, tolerance));
    let backwards = || {
        a.iter()
            .zip(b.iter().rev())
            .all(|(&a, &b)| agree(a, b, tolerance))
    };
    a.len() == b.len() && (forwards() || backwards())
}

/// Pairs points one by one, since sorting could part two that differ only by rounding.
fn same_set(a: &[Point], b: &[Point], tolerance: Tolerance) -> bool {
    let mut spare: Vec<Point> = b.iter().rev().copied().collect();
    let claim = |&point: &Point| {
        let partner = spare
            .iter()
            .rposition(|&other| agree(point, other, tolerance));
        partner.map(|i| spare.remove(i)).is_some()
    };
    a.len() == b.len() && a.iter().all(claim)
}

/// Whether `got` has the points of `wanted`: in its order if it is a line, and else in any.
fn same_drawing(wanted: &Series, got: &Series, tolerance: Tolerance) -> bool {
    let same = if wanted.mark == Mark::Line {
        same_path
    } else {
        same_set
    };
    got.x.len() == got.y.len() && same(&points(wanted), &points(got), tolerance)
}

fn series_difference(
    wanted: &Series,
    got: &Series,
    all: &[&Series],
    tolerance: Tolerance,
) -> Difference {
    let name = format!("`{}`", wanted.role.code());
    let (expected, actual) = (points(wanted), points(got));
    let swapped: Vec<Point> = actual.iter().map(|&(x, y)| (y, x)).collect();
    let lookalike = all
        .iter()
        .find(|other| same_set(&points(other), &actual, tolerance));
    let mut pattern = None;
    let (mistake, summary) = if got.x.len() != got.y.len() {
        (
            None,
            format!(
                "{name} has {} x values and {} y values.",
                got.x.len(),
                got.y.len()
            ),
        )
    } else if wanted.mark != got.mark {
        let builder = |mark: Mark| {
            format!("`Series::{mark:?}`")
                .to_lowercase()
                .replacen('s', "S", 1)
        };
        let (wanted, got) = (builder(wanted.mark), builder(got.mark));
        (
            None,
            format!("{name} should be drawn with {wanted}, not with {got}."),
        )
    } else if same_set(&expected, &actual, tolerance) {
        let summary = format!(
            "{name} has the right points, but its line runs through them unsorted, and so zigzags. Put them in order of x first."
        );
        match wanted.x.is_sorted() {
            true => (Some("unsorted_curve"), summary),
            false => (
                None,
                format!("{name} has the right points, joined in another order."),
            ),
        }
    } else if same_set(&expected, &swapped, tolerance) {
        (
            Some("axes_swapped"),
            format!("the axes are swapped: {name} has its x and y the wrong way round."),
        )
    } else if let Some(other) = lookalike {
        let other = other.role.code();
        (
            Some("wrong_data_under_label"),
            format!("{name} shows the wrong data: its points are those of `{other}`."),
        )
    } else {
        let plain = |values: &[f64]| Value::Numbers {
            dtype: None,
            shape: vec![values.len()],
            values: values.to_vec(),
        };
        let along = |axis: &str, wanted: &[f64], got: &[f64]| {
            numbers::difference(
                &format!("the {axis} of {name}"),
                &plain(wanted),
                &plain(got),
                tolerance,
            )
        };
        let found = along("x", &wanted.x, &got.x).or_else(|| along("y", &wanted.y, &got.y));
        pattern = found.as_ref().and_then(|found| found.pattern.clone());
        (
            None,
            found.map_or(format!("{name} has other points."), |found| found.summary),
        )
    };
    Difference {
        summary,
        pattern,
        mistake,
        expected: preview(&expected),
        actual: preview(&actual),
    }
}

fn preview(points: &[Point]) -> String {
    let first = points
        .iter()
        .take(3)
        .map(|&(x, y)| format!("({}, {})", number(x), number(y)));
    let more = if points.len() > 3 { " …" } else { "" };
    format!(
        "{} points: {}{more}",
        points.len(),
        first.collect::<Vec<_>>().join(" ")
    )
}

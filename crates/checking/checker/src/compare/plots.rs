//! Compares figures as data: what each series is, its points, and the scales.
//!
//! Wording, colours, ranges, the order of series and `Role::Note` series are not compared.

use course::Tolerance;
use figure::{Axis, Figure, Mark, Role, Scale, Series};
use record::number;

use super::{difference::Difference, numbers};

const MOST_SERIES_DESCRIBED: usize = 3;

type Point = (f64, f64);

pub(super) fn differences(
    expected: &Figure,
    actual: &Figure,
    tolerance: Tolerance,
) -> Vec<Difference> {
    let (wanted, got) = (judged(expected), judged(actual));
    let mut found = Vec::from_iter(wrong_roles(&wanted, &got));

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
    let pair = |series: &Series| {
        let other = spare.remove(spare.iter().position(|other| other.role == series.role)?);
        Some(series_difference(series, other, &wanted, tolerance))
    };
    let mut wrong: Vec<Difference> = unmatched.into_iter().filter_map(pair).collect();
    if wrong.len() > MOST_SERIES_DESCRIBED {
        let count = wrong.len();
        wrong.truncate(1);
        wrong[0].summary += &format!(" In all, {count} series differ.");
    }
    found.extend(wrong);
    found.extend(wrong_axis("x", &expected.x, &actual.x));
    found.extend(wrong_axis("y", &expected.y, &actual.y));
    found
}

fn described(
    summary: String,
    mistake: Option<&str>,
    [expected, actual]: [String; 2],
) -> Difference {
    Difference {
        summary,
        pattern: None,
        mistake: mistake.map(String::from),
        expected,
        actual,
    }
}

fn wrong_roles(wanted: &[&Series], got: &[&Series]) -> Option<Difference> {
    let surplus = |these: &[&Series], those: &[&Series]| {
        let count = |all: &[&Series], role: &Role| all.iter().filter(|s| s.role == *role).count();
        let mut roles = these.iter().map(|series| &series.role);
        roles
            .find(|role| count(these, role) > count(those, role))
            .map(Role::code)
    };
    let (summary, mistake) = match surplus(wanted, got) {
        Some(role) => (
            format!("a series is missing from the plot: `{role}`."),
            Some("series_missing"),
        ),
        None => {
            let role = surplus(got, wanted)?;
            let advice = "For an extra series of your own, use `Role::Note`.";
            (
                format!("the plot has one `{role}` too many. {advice}"),
                None,
            )
        }
    };
    Some(described(summary, mistake, [wanted, got].map(roles)))
}

fn wrong_axis(name: &str, wanted: &Axis, got: &Axis) -> Option<Difference> {
    let scales = [wanted, got].map(|axis| match axis.scale {
        Scale::Log => String::from("logarithmic"),
        _ => "linear".into(),
    });
    if wanted.scale != got.scale {
        let summary = format!(
            "the {name} axis should have a {} scale. `.log_{name}()` makes it logarithmic.",
            scales[0]
        );
        return Some(described(summary, Some("wrong_scale"), scales));
    }
    (got.label.trim().is_empty() && !wanted.label.is_empty()).then(|| {
        let summary = format!("the {name} axis has no label: `.{name}_label(…)` gives it one.");
        let labels = ["a label, in any words", "none"].map(String::from);
        described(summary, Some("no_axis_labels"), labels)
    })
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

/// Pairs points one by one, since sorting could separate two that differ only by rounding.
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
        let along = |axis: &str, wanted: &[f64], got: &[f64]| {
            let [wanted, got] = [wanted, got].map(|values| numbers::list(values.into()));
            numbers::difference(&format!("the {axis} of {name}"), &wanted, &got, tolerance)
        };
        let found = along("x", &wanted.x, &got.x).or_else(|| along("y", &wanted.y, &got.y));
        pattern = found.as_ref().and_then(|found| found.pattern.clone());
        (
            None,
            found.map_or(
                format!("the points of {name} are not the expected ones."),
                |found| found.summary,
            ),
        )
    };
    let mut pairs = expected.iter().zip(&actual);
    let first_gap = pairs.position(|(&a, &b)| !agree(a, b, tolerance));
    let start = first_gap
        .unwrap_or(expected.len().min(actual.len()))
        .saturating_sub(1);
    let previews = [&expected, &actual].map(|points| preview(points, start));
    Difference {
        pattern,
        ..described(summary, mistake, previews)
    }
}

/// A few points from `start` on.
fn preview(points: &[Point], start: usize) -> String {
    const SHOWN: usize = 3;
    let shown = points.iter().skip(start).take(SHOWN);
    let shown: Vec<_> = shown
        .map(|&(x, y)| format!("({}, {})", number(x), number(y)))
        .collect();
    let before = if start > 0 { "… " } else { "" };
    let after = if points.len() > start + SHOWN {
        " …"
    } else {
        ""
    };
    format!(
        "{} points: {before}{}{after}",
        points.len(),
        shown.join(" ")
    )
}

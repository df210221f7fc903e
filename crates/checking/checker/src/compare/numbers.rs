//! Differences between arrays of numbers, and what is regular about them.
//!
//! A pattern is named only if it holds for every number, and there are too many numbers for that to
//! be chance. It describes the numbers, and does not guess at a cause.

use course::Tolerance;
use record::{Case, Value, number, number_unlike, shape};

use super::difference::Difference;

/// Fewer numbers than this fit some pattern by chance.
const ENOUGH: usize = 3;
/// Two or three items are often in reversed order by chance, since they have so few orders.
const ENOUGH_TO_REVERSE: usize = 4;

fn parts(value: &Value) -> Option<(Option<&str>, &[usize], &[f64])> {
    match value {
        Value::Numbers {
            dtype,
            shape,
            values,
        } => Some((dtype.as_deref(), shape, values)),
        _ => None,
    }
}

/// A list of numbers that is not a tensor.
pub(super) fn list(values: Vec<f64>) -> Value {
    Value::Numbers {
        dtype: None,
        shape: vec![values.len()],
        values,
    }
}

/// Describes the first difference between two arrays. `subject` is what the sentence calls them.
pub(super) fn difference(
    subject: &str,
    expected: &Value,
    actual: &Value,
    tolerance: Tolerance,
) -> Option<Difference> {
    let ((wanted_dtype, wanted_dims, wanted), (dtype, dims, got)) =
        (parts(expected)?, parts(actual)?);
    let described = |summary: String, pattern: Option<String>| {
        Some(Difference {
            pattern,
            ..Difference::new(summary, expected, actual)
        })
    };
    if dtype != wanted_dtype {
        let (dtype, wanted) = (dtype.unwrap_or("f64"), wanted_dtype.unwrap_or("f64"));
        return described(
            format!("{subject} has dtype {dtype}, where {wanted} is expected."),
            None,
        );
    }
    if dims != wanted_dims || got.len() != wanted.len() {
        let summary = match dtype {
            Some(_) => {
                let (dims, wanted) = (shape(dims), shape(wanted_dims));
                format!("{subject} has shape {dims}, where {wanted} is expected.")
            }
            None => format!(
                "{subject} has {} numbers, where {} are expected.",
                got.len(),
                wanted.len()
            ),
        };
        return described(
            summary,
            shape_pattern(wanted_dims, wanted, dims, got, tolerance),
        );
    }

    let first = tolerance.first_gap(wanted, got)?;
    let place = |i: usize| match dims {
        [_, columns] if *columns > 1 => format!("row {}, column {}", i / columns, i % columns),
        [_, _] => format!("row {i}"),
        _ => format!("index {i}"),
    };
    let (is, should_be) = (
        number_unlike(got[first], wanted[first]),
        number_unlike(wanted[first], got[first]),
    );
    let summary = match dims {
        [] => format!("{subject} is {is}, where {should_be} is expected."),
        _ => format!(
            "{subject} first differs at {} (counting from 0): it is {is}, where {should_be} is expected.",
            place(first)
        ),
    };
    let broken = |i: &usize| wanted[*i].is_finite() && !got[*i].is_finite();
    let pattern = match (0..got.len()).find(broken) {
        Some(_) if dims.is_empty() => None,
        Some(i) if got[i..].iter().all(|value| !value.is_finite()) => {
            Some(format!("It is NaN or infinite from {} on.", place(i)))
        }
        Some(i) => Some(format!("The first NaN or infinity is at {}.", place(i))),
        None => {
            order_pattern(wanted, got, dims, tolerance).or_else(|| pattern(wanted, got, tolerance))
        }
    };
    let preview = |value: &Value, other: f64| value.preview_around(first, other);
    Some(Difference {
        expected: preview(expected, got[first]),
        actual: preview(actual, wanted[first]),
        ..described(summary, pattern)?
    })
}

fn shape_pattern(
    wanted_dims: &[usize],
    wanted: &[f64],
    dims: &[usize],
    got: &[f64],
    tolerance: Tolerance,
) -> Option<String> {
    if tolerance.all_agree(wanted, got) {
        return Some("The numbers themselves are right.".into());
    }
    if let (&[rows, columns], &[a, b]) = (wanted_dims, dims)
        && (a, b) == (columns, rows)
        && got.len() == wanted.len()
        && got.len() == rows * columns
    {
        let turned: Vec<f64> = (0..got.len())
            .map(|i| got[i % columns * rows + i / columns])
            .collect();
        return tolerance
            .all_agree(wanted, &turned)
            .then(|| "It is the transpose.".into());
    }
    let shared = wanted.len().min(got.len());
    let ends = [wanted, got].map(|values| &values[values.len() - shared..]);
    if shared < ENOUGH {
        None
    } else if tolerance.all_agree(&wanted[..shared], &got[..shared]) {
        Some(format!("The first {shared} numbers agree."))
    } else {
        tolerance
            .all_agree(ends[0], ends[1])
            .then(|| format!("The last {shared} numbers agree."))
    }
}

fn order_pattern(
    wanted: &[f64],
    got: &[f64],
    dims: &[usize],
    tolerance: Tolerance,
) -> Option<String> {
    let n = got.len();
    let columns = dims.get(1).copied().unwrap_or(1).max(1);
    let rows_reversed: Vec<f64> = got.chunks(columns).rev().flatten().copied().collect();
    let columns_reversed: Vec<f64> = got
        .chunks(columns)
        .flat_map(|row| row.iter().rev())
        .copied()
        .collect();
    let agree = |wanted: &[f64], got: &[f64]| tolerance.all_agree(wanted, got);
    let shifts = n >= columns + ENOUGH
        && varied(&got[columns..], tolerance)
        && varied(&got[..n - columns], tolerance);
    // If the numbers are in rising order, the learner may have sorted them. That also reverses a
    // falling list, so they are not described as reversed.
    let can_be_reversed = n >= ENOUGH_TO_REVERSE && !got.is_sorted();
    let sorted = |values: &[f64]| {
        let mut values = values.to_vec();
        values.sort_by(f64::total_cmp);
        values
    };
    let remark = if can_be_reversed && agree(wanted, &rows_reversed) {
        "The right numbers are there, in reversed order."
    } else if can_be_reversed && agree(wanted, &columns_reversed) {
        "The right columns are there, in reversed order."
    } else if shifts && agree(&wanted[columns..], &got[..n - columns]) {
        "The numbers are shifted by one: each of yours belongs one place later."
    } else if shifts && agree(&wanted[..n - columns], &got[columns..]) {
        "The numbers are shifted by one: each of yours belongs one place earlier."
    } else if agree(&sorted(wanted), &sorted(got)) {
        "The right numbers are there, in another order."
    } else {
        return None;
    };
    Some(remark.into())
}

fn varied(values: &[f64], tolerance: Tolerance) -> bool {
    values
        .iter()
        .any(|&value| !tolerance.agrees(values[0], value))
}

/// A rule that gives every one of `got` from its counterpart in `wanted`.
fn pattern(wanted: &[f64], got: &[f64], tolerance: Tolerance) -> Option<String> {
    if wanted.len() < 2 || !varied(wanted, tolerance) || got.iter().any(|value| !value.is_finite())
    {
        return None;
    }
    if !varied(got, tolerance) {
        return Some(format!("Every number of yours is {}.", number(got[0])));
    }
    let holds = |rule: &dyn Fn(f64) -> f64, tolerance: Tolerance| {
        wanted
            .iter()
            .zip(got)
            .all(|(&wanted, &got)| tolerance.agrees(rule(wanted), got))
    };
    let largest = (0..wanted.len()).max_by(|&i, &j| wanted[i].abs().total_cmp(&wanted[j].abs()))?;
    let (factor, offset) = (got[largest] / wanted[largest], got[0] - wanted[0]);
    let sizes = wanted
        .iter()
        .map(|value| value.abs())
        .filter(|size| *size != 0.0);
    // The absolute part is relative to the smallest number. If it were relative to the largest,
    // it would accept any error in the small ones.
    let single_precision = Tolerance {
        relative: 1e-5,
        absolute: 1e-6 * sizes.clone().fold(f64::INFINITY, f64::min),
    };
    let nonzero: Vec<f64> = sizes.collect();
    let is_f32 = |values: &[f64]| values.iter().all(|&it| f64::from(it as f32) == it);
    if holds(&|value| value, single_precision) {
        let remark = match is_f32(got) && !is_f32(wanted) {
            true => "The numbers are close, but yours have only the digits of an `f32`.",
            false => "The numbers agree to five digits or more, but this step needs more digits.",
        };
        Some(remark.into())
    } else if varied(&nonzero, tolerance) && holds(&|value| value * factor, tolerance) {
        Some(format!(
            "There is a constant factor: every number is {} times the expected one.",
            number(factor)
        ))
    } else if !tolerance.agrees(wanted[largest], got[largest])
        && holds(&|value| value + offset, tolerance)
    {
        let side = if offset > 0.0 { "above" } else { "below" };
        Some(format!(
            "There is a constant offset: every number is {} {side} the expected one.",
            number(offset.abs())
        ))
    } else {
        None
    }
}

/// For a step that returns one number: a rule that holds on all the inputs.
pub(super) fn across_cases(
    expected: &[Case],
    actual: &[Case],
    tolerance: Tolerance,
) -> Option<String> {
    let single = |case: &Case| match parts(&case.value)? {
        (_, [], &[value]) => Some(value),
        _ => None,
    };
    let singles = |cases: &[Case]| cases.iter().map(single).collect::<Option<Vec<f64>>>();
    let (wanted, got) = (singles(expected)?, singles(actual)?);
    let rule = pattern(&wanted, got.get(..wanted.len())?, tolerance)?;
    Some(format!(
        "{} across the checker's {} inputs.",
        rule.trim_end_matches('.'),
        wanted.len()
    ))
}

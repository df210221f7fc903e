//! Compares what a step returned with what the solution returns.

mod difference;
mod numbers;
mod plots;

use course::Tolerance;
use record::{Case, Value};

pub use difference::Difference;

pub struct Mismatch {
    pub case: usize,
    /// Never empty.
    pub differences: Vec<Difference>,
}

/// The first wrong result among the calls that returned.
pub fn first_mismatch(
    expected: &[Case],
    actual: &[Case],
    tolerance: Tolerance,
) -> Option<Mismatch> {
    let mut pairs = expected.iter().zip(actual).enumerate();
    pairs.find_map(|(case, (expected, actual))| {
        let differences = differences(&expected.value, &actual.value, tolerance);
        (!differences.is_empty()).then_some(Mismatch { case, differences })
    })
}

/// Like [`first_mismatch`]. If that result shows no pattern, it looks for one across all the inputs.
pub(crate) fn explained_mismatch(
    expected: &[Case],
    actual: &[Case],
    tolerance: Tolerance,
) -> Option<Mismatch> {
    let mut mismatch = first_mismatch(expected, actual, tolerance)?;
    let pattern = &mut mismatch.differences[0].pattern;
    if pattern.is_none() {
        *pattern = numbers::across_cases(expected, actual, tolerance);
    }
    Some(mismatch)
}

/// A difference for each wrong field or series. Of a list, only the first wrong item is described.
pub fn differences(expected: &Value, actual: &Value, tolerance: Tolerance) -> Vec<Difference> {
    differences_at("", expected, actual, tolerance)
}

pub fn agree(expected: &Value, actual: &Value, tolerance: Tolerance) -> bool {
    differences(expected, actual, tolerance).is_empty()
}

/// Whether two results of one answer differ in their numbers.
pub(crate) fn values_vary(first: &Value, second: &Value, tolerance: Tolerance) -> bool {
    // A series whose x and y have different lengths differs even from itself. That is no variation.
    agree(first, first, tolerance) && !agree(first, second, tolerance)
}

/// `path` is like `losses[2]`, and empty for the whole result.
fn differences_at(
    path: &str,
    expected: &Value,
    actual: &Value,
    tolerance: Tolerance,
) -> Vec<Difference> {
    let subject = match path {
        "" => "the result".into(),
        _ if path.starts_with(['[', '.']) => format!("`result{path}`"),
        _ if path.starts_with("the ") => path.into(),
        _ if path.contains(' ') => format!("the result's `{path}`"),
        _ => format!("`{path}`"),
    };
    let differ = |summary: String| vec![Difference::new(summary, expected, actual)];
    match (expected, actual) {
        (Value::Nothing, Value::Nothing) => Vec::new(),
        (Value::Exact(e), Value::Exact(a)) if e == a => Vec::new(),
        (Value::Numbers { .. }, Value::Numbers { .. }) => {
            Vec::from_iter(numbers::difference(&subject, expected, actual, tolerance))
        }
        (Value::Indices(e), Value::Indices(a)) => {
            let plain = |all: &[usize]| numbers::list(all.iter().map(|&i| i as f64).collect());
            let exact = Tolerance {
                relative: 0.0,
                absolute: 0.0,
            };
            Vec::from_iter(numbers::difference(&subject, &plain(e), &plain(a), exact))
        }
        (Value::List(e), Value::List(a)) if e.len() != a.len() => differ(format!(
            "{subject} has {} items, where {} are expected.",
            a.len(),
            e.len()
        )),
        (Value::List(e), Value::List(a)) => {
            let item = |(i, (e, a))| differences_at(&format!("{path}[{i}]"), e, a, tolerance);
            let mut wrong = e
                .iter()
                .zip(a)
                .enumerate()
                .map(item)
                .filter(|it| !it.is_empty());
            let mut first = wrong.next().unwrap_or_default();
            if let (Some(last), others @ 1..) = (first.last_mut(), wrong.count()) {
                let (count, all) = (others + 1, e.len());
                last.summary += &format!(" In all, {count} of the {all} items differ.");
            }
            first
        }
        (Value::Fields(e), Value::Fields(a)) if e.len() == a.len() => {
            let field = |((name, e), (_, a)): (&(String, Value), &(String, Value))| {
                let named = path.is_empty() && name.parse::<usize>().is_err();
                let dot = if named { "" } else { "." };
                differences_at(&format!("{path}{dot}{name}"), e, a, tolerance)
            };
            e.iter().zip(a).flat_map(field).collect()
        }
        (Value::Figure(e), Value::Figure(a)) => plots::differences(e, a, tolerance),
        _ => {
            let [is, should_be] = [actual, expected].map(|value| match value {
                Value::Nothing | Value::Exact(_) => format!("`{:.80}`", value.preview()),
                _ => "a value".into(),
            });
            differ(format!("{subject} is {is}, where {should_be} is expected."))
        }
    }
}

#[cfg(test)]
mod tests;

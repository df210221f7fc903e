//! Compares what a step returned with what the reference returns.

mod numbers;
mod plots;

use course::Tolerance;
use record::{Case, Value};

pub(crate) use numbers::across_cases;

/// The first place where two values differ.
#[derive(Debug)]
pub struct Difference {
    pub summary: String,
    /// Something regular about the difference, such as a constant factor.
    pub pattern: Option<String>,
    /// The id of a mistake that any plot can have.
    pub mistake: Option<&'static str>,
    pub expected: String,
    pub actual: String,
}

impl Difference {
    fn new(summary: String, expected: &Value, actual: &Value) -> Self {
        Self {
            summary,
            pattern: None,
            mistake: None,
            expected: expected.preview(),
            actual: actual.preview(),
        }
    }
}

pub struct Mismatch {
    pub case: usize,
    pub difference: Difference,
}

/// The first wrong result among the calls that returned.
pub fn first_mismatch(
    expected: &[Case],
    actual: &[Case],
    tolerance: Tolerance,
) -> Option<Mismatch> {
    expected
        .iter()
        .zip(actual)
        .enumerate()
        .find_map(|(case, (expected, actual))| {
            let difference = difference(&expected.value, &actual.value, tolerance)?;
            Some(Mismatch { case, difference })
        })
}

pub fn difference(expected: &Value, actual: &Value, tolerance: Tolerance) -> Option<Difference> {
    difference_at("", expected, actual, tolerance)
}

/// Whether two results of one answer differ in their numbers.
pub(crate) fn values_vary(first: &Value, second: &Value, tolerance: Tolerance) -> bool {
    // A series whose x and y do not pair up differs even from itself.
    difference(first, first, tolerance).is_none() && difference(first, second, tolerance).is_some()
}

/// `path` is like `losses[2]`, and empty for the whole result.
fn difference_at(
    path: &str,
    expected: &Value,
    actual: &Value,
    tolerance: Tolerance,
) -> Option<Difference> {
    let subject = match path {
        "" => "the result".into(),
        _ if path.starts_with(['[', '.']) => format!("`result{path}`"),
        _ => format!("`{path}`"),
    };
    let differ = |summary: String| Some(Difference::new(summary, expected, actual));
    let count =
        |e: usize, a: usize| differ(format!("{subject} has {a} items, where {e} are expected."));
    match (expected, actual) {
        (Value::Nothing, Value::Nothing) => None,
        (Value::Exact(e), Value::Exact(a)) if e == a => None,
        (Value::Numbers { .. }, Value::Numbers { .. }) => {
            numbers::difference(&subject, expected, actual, tolerance)
        }
        (Value::Indices(e), Value::Indices(a)) => {
            let plain = |indices: &[usize]| Value::Numbers {
                dtype: None,
                shape: vec![indices.len()],
                values: indices.iter().map(|&i| i as f64).collect(),
            };
            let exact = Tolerance {
                relative: 0.0,
                absolute: 0.0,
            };
            numbers::difference(&subject, &plain(e), &plain(a), exact)
        }
        (Value::List(e), Value::List(a)) if e.len() != a.len() => count(e.len(), a.len()),
        (Value::List(e), Value::List(a)) => e
            .iter()
            .zip(a)
            .enumerate()
            .find_map(|(i, (e, a))| difference_at(&format!("{path}[{i}]"), e, a, tolerance)),
        (Value::Fields(e), Value::Fields(a)) if e.len() == a.len() => {
            e.iter().zip(a).find_map(|((name, e), (_, a))| {
                let named = path.is_empty() && name.parse::<usize>().is_err();
                let dot = if named { "" } else { "." };
                difference_at(&format!("{path}{dot}{name}"), e, a, tolerance)
            })
        }
        (Value::Figure(e), Value::Figure(a)) => plots::difference(e, a, tolerance),
        _ => differ(format!("{subject} is not the expected one.")),
    }
}

#[cfg(test)]
mod tests;

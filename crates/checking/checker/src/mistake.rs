//! Recognises a known mistake by what it records.

use course::{Step, Tolerance};
use record::{Case, Value};
use serde::{Deserialize, Serialize};

use crate::{
    compare,
    diagnosis::Known,
    run::{Ending, Run},
};

/// Longer lists are sampled, which keeps the snapshots small.
const MOST_NUMBERS: usize = 32;
/// The least relative tolerance for recognising a mistake. Rounding often affects a wrong answer
/// more than it affects the right one.
const SLACK: f64 = 1e-6;
const ONE_OF_MANY: &str = "Several mistakes give this result. Check for this common one first.";

/// What one wrong version of a step returns on the public inputs, and what to tell its author.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Fingerprint {
    pub id: String,
    pub step: String,
    pub message: String,
    pub values: Vec<Value>,
}

impl Fingerprint {
    /// A run's results, sampled, and then the error that ended it, if one did.
    pub fn values_of(run: &Run) -> Vec<Value> {
        let sample = |case: &Case| sampled(case.value.clone());
        let mut values: Vec<Value> = run.cases.iter().map(sample).collect();
        match &run.ending {
            Ending::Finished => {}
            Ending::Stopped(stop) => values.push(Value::Exact(stop.message.clone())),
            Ending::TimedOut(_) | Ending::Crashed(_) => values.push(Value::Nothing),
        }
        values
    }

    /// The known mistake that gives the same `results` as an answer's step does.
    ///
    /// `first_wrong` is the index of the first result that differs from the solution's.
    pub(crate) fn recognise(
        known: &[Self],
        step: &Step,
        results: &[Value],
        first_wrong: usize,
    ) -> Option<Known> {
        if let Some(exact) = known.iter().find(|it| it.matches(step, results)) {
            return Some(exact.known());
        }
        // The same mistake can crash on an edge case in one answer, and not in another. So if one
        // of the two runs ended early, compare the results before its end. They must include a
        // wrong one, and only one mistake may fit.
        let agrees_until_a_crash = |it: &&Self| {
            let shared = it.values.len().min(results.len()).saturating_sub(1);
            let start = Self {
                values: it.values[..shared].to_vec(),
                ..Self::clone(it)
            };
            it.values.len() != results.len()
                && shared > first_wrong
                && start.matches(step, &results[..shared])
        };
        let mut close = known.iter().filter(agrees_until_a_crash);
        let first = close.next()?;
        close.all(|it| it.id == first.id).then(|| first.known())
    }

    fn known(&self) -> Known {
        let message = match self.has_many_causes() && !self.message.is_empty() {
            true => format!("{ONE_OF_MANY} {}", self.message),
            false => self.message.clone(),
        };
        Known {
            id: self.id.clone(),
            message,
        }
    }

    /// Whether the results are only an error, or only one number such as 0 or NaN. Quite different
    /// mistakes give such results, so they do not prove this one.
    fn has_many_causes(&self) -> bool {
        let numbers: Vec<f64> = self.values.iter().flat_map(Value::numbers).collect();
        match &numbers[..] {
            [] => matches!(self.values[..], [Value::Exact(_) | Value::Nothing]),
            [first, rest @ ..] => rest.iter().all(|it| it.total_cmp(first).is_eq()),
        }
    }

    pub fn matches(&self, step: &Step, values: &[Value]) -> bool {
        let tolerance = Tolerance {
            relative: step.tolerance.relative.max(SLACK),
            absolute: step.tolerance.absolute,
        };
        let same = |(known, seen)| compare::agree(known, seen, tolerance);
        self.step == step.name
            && self.values.len() == values.len()
            && self.values.iter().zip(values).all(same)
    }
}

fn sampled(value: Value) -> Value {
    match value {
        Value::Numbers {
            dtype,
            shape,
            values,
        } => Value::Numbers {
            dtype,
            shape,
            values: sample(&values),
        },
        Value::List(items) => Value::List(items.into_iter().map(sampled).collect()),
        Value::Fields(fields) => Value::Fields(
            fields
                .into_iter()
                .map(|(name, value)| (name, sampled(value)))
                .collect(),
        ),
        Value::Figure(mut figure) => {
            for series in &mut figure.series {
                // A series whose x and y have different lengths would never match, so they are padded.
                let length = series.x.len().max(series.y.len());
                series.x.resize(length, f64::NAN);
                series.y.resize(length, f64::NAN);
                (series.x, series.y) = (sample(&series.x), sample(&series.y));
            }
            Value::Figure(figure)
        }
        other => other,
    }
}

/// The first few numbers, then evenly spaced ones up to the last.
fn sample(values: &[f64]) -> Vec<f64> {
    const FIRST: usize = 8;
    let index = |i: usize| match i < FIRST || values.len() <= MOST_NUMBERS {
        true => i,
        false => FIRST + (i - FIRST) * (values.len() - 1 - FIRST) / (MOST_NUMBERS - 1 - FIRST),
    };
    // Whether an overflow shows as infinity or as NaN depends on the order of a sum. So both are
    // stored as NaN, and so are numbers that are about to overflow.
    let settle = |value: f64| if value.abs() < 1e150 { value } else { f64::NAN };
    (0..values.len().min(MOST_NUMBERS))
        .map(|i| settle(values[index(i)]))
        .collect()
}

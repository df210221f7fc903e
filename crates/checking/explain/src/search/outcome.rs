//! How near a trial came to passing.

use std::hash::{DefaultHasher, Hash, Hasher};

use checker::{Ending, Run, compare};
use course::Tolerance;
use record::{Case, Trial, Value};

#[derive(Clone, Copy)]
pub(crate) struct Outcome {
    pub trial: Trial,
    /// How many inputs it gets right before the first wrong one, plus a fraction for that one.
    pub progress: f64,
    /// A hash of its first wrong result.
    pub signature: u64,
    pub was_too_slow: bool,
    /// Whether its first wrong result has as many numbers as it should.
    pub has_right_size: bool,
}

impl Outcome {
    /// Whether it is right on the input with this index, and on those before it.
    pub fn is_right_up_to(&self, case: usize) -> bool {
        self.progress >= (case + 1) as f64
    }

    pub fn of(trial: Trial, run: &Run, expected: &[Case], tolerance: Tolerance) -> Self {
        let (mut signature, mut has_right_size) = (DefaultHasher::new(), false);
        let progress = match compare::first_mismatch(expected, &run.cases, tolerance) {
            Some(found) => {
                let (wanted, got) = (&expected[found.case].value, &run.cases[found.case].value);
                format!("{got:?}").hash(&mut signature);
                has_right_size = wanted.numbers().len() == got.numbers().len();
                found.case as f64 + share_right(wanted, got, tolerance)
            }
            None => {
                if let Ending::Stopped(stop) = &run.ending {
                    stop.message.hash(&mut signature);
                }
                run.cases.len() as f64
            }
        };
        Self {
            trial,
            progress,
            signature: signature.finish(),
            has_right_size,
            was_too_slow: run.exceeded_call_time,
        }
    }
}

/// A score below 1. Any result gets a little, and the right size and each right number add to it.
fn share_right(expected: &Value, actual: &Value, tolerance: Tolerance) -> f64 {
    let (wanted, got) = (expected.numbers(), actual.numbers());
    let pairs = || wanted.iter().copied().zip(got.iter().copied());
    let right = pairs().filter(|&(a, b)| tolerance.agrees(a, b)).count();
    let share = right as f64 / wanted.len().max(got.len()).max(1) as f64;
    // Numbers that are off by one constant factor are nearly right.
    let factor = pairs().find(|(a, _)| *a != 0.0).map_or(0.0, |(a, b)| b / a);
    let is_scaled =
        wanted.len() > 1 && factor != 0.0 && pairs().all(|(a, b)| tolerance.agrees(a * factor, b));
    0.1 + 0.2 * f64::from(wanted.len() == got.len()) + 0.6 * share.max(0.7 * f64::from(is_scaled))
}

//! Chooses which edits to try two at a time.

use std::collections::HashSet;

use record::Trial;
use source::Edit;

use super::outcome::Outcome;

/// How many of the edits that improve the result are tried with every other edit.
const MOST_IMPROVEMENTS: usize = 4;

pub(super) fn cost(edits: &[Edit], trial: Trial) -> i32 {
    let numbers = trial.into_iter().filter(|&number| number > 0);
    numbers.map(|number| edits[number - 1].cost).sum()
}

/// From the `outcomes` of single edits: the best improvements with every other edit, and then all
/// pairs among the `count` most likely edits.
pub(super) fn promising(edits: &[Edit], outcomes: &mut [Outcome], count: usize) -> Vec<Trial> {
    outcomes.sort_by_key(|it| it.trial);
    let Some(&unedited) = outcomes.first().filter(|it| it.trial == [0, 0]) else {
        return Vec::new();
    };
    let singles = || outcomes.iter().filter(|it| it.trial != [0, 0]);
    let mut improvements: Vec<_> = singles()
        .filter(|it| it.progress > unedited.progress)
        .collect();
    let merit = |it: &Outcome| it.progress - 0.1 * f64::from(cost(edits, it.trial));
    improvements.sort_by(|a, b| merit(b).total_cmp(&merit(a)));
    let mut seen = HashSet::new();
    improvements.retain(|it| seen.insert(it.signature));
    let effective = singles().filter(|it| it.signature != unedited.signature);
    let likeliest: Vec<usize> = effective.take(count).map(|it| it.trial[0]).collect();

    let mut pairs = Vec::new();
    for first in improvements.iter().take(MOST_IMPROVEMENTS) {
        pairs.extend(singles().map(|second| [first.trial[0], second.trial[0]]));
    }
    for (i, &second) in likeliest.iter().enumerate() {
        pairs.extend(likeliest[..i].iter().map(|&first| [first, second]));
    }
    pairs.retain(|&[a, b]| a != b && !overlap(&edits[a - 1], &edits[b - 1]));
    pairs
}

fn overlap(a: &Edit, b: &Edit) -> bool {
    let mut changes = a.changes.iter();
    changes.any(|(a, _)| {
        b.changes
            .iter()
            .any(|(b, _)| a.start < b.end && b.start < a.end)
    })
}

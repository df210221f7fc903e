//! From the edits that pass to the lines that a learner is shown.

use checker::Place;
use plumbing::text::printable;
use record::Trial;
use source::{Edit, line_at};

use super::pairs::cost;
use crate::findings::Suspect;

/// The most likely edit and the most likely one on another line, or else the most likely pair.
pub(super) fn best(
    mut passing: Vec<Trial>,
    edits: &[Edit],
    source: &str,
    file: &str,
) -> Vec<Suspect> {
    let suspect = |number: usize, is_one_of_two| {
        let edit = &edits[number - 1];
        let code = source[edit.place.clone()].trim_start();
        Some(Suspect {
            place: Place::new(file, source, line_at(source, edit.place.end - code.len()))?,
            question: edit.slip.question().into(),
            is_one_of_two,
            part: printable(code.lines().next()?.trim_end()),
            edit: edit
                .diff(source)
                .iter()
                .map(|line| printable(line))
                .collect(),
        })
    };
    passing.sort_by_key(|&trial| (trial[1] > 0, cost(edits, trial), trial));
    match passing.first() {
        // If the step passes without an edit, then no edit is the reason that it passes.
        None | Some([0, 0]) => Vec::new(),
        Some([_, 0]) => {
            let singles = passing.iter().filter(|trial| trial[1] == 0);
            let mut singles = singles.filter_map(|trial| suspect(trial[0], false));
            let first = singles.next();
            let other =
                singles.find(|it| first.as_ref().is_some_and(|first| first.place != it.place));
            first.into_iter().chain(other).collect()
        }
        Some(pair) => {
            let mut both: Vec<_> = pair.iter().filter_map(|&it| suspect(it, true)).collect();
            both.sort_by_key(|it| it.place.line);
            both
        }
    }
}

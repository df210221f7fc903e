//! From the edits that pass to the lines that a learner is shown.

use plumbing::text::printable;
use source::line_at;

use super::Search;
use crate::{Place, Suspect, variants::Trial};

impl Search<'_> {
    /// The likeliest edit and the likeliest on another line, or else the likeliest pair.
    pub(super) fn best(&self, mut found: Vec<Trial>, file: &str) -> Vec<Suspect> {
        found.sort_by_key(|&trial| (trial[1] > 0, self.cost(trial), trial));
        match found.first() {
            // If it passes unedited, no edit can take the credit.
            None | Some([0, 0]) => Vec::new(),
            Some([_, 0]) => {
                let singles = found.iter().filter(|trial| trial[1] == 0);
                let mut singles = singles.filter_map(|trial| self.suspect(trial[0], false, file));
                let first = singles.next();
                let other =
                    singles.find(|it| first.as_ref().is_some_and(|first| first.place != it.place));
                first.into_iter().chain(other).collect()
            }
            Some(pair) => {
                let mut both: Vec<_> = pair
                    .iter()
                    .filter_map(|&it| self.suspect(it, true, file))
                    .collect();
                both.sort_by_key(|it| it.place.line);
                both
            }
        }
    }

    fn suspect(&self, number: usize, is_one_of_two: bool, file: &str) -> Option<Suspect> {
        let (source, edit) = (self.specimen.tree.source(), &self.edits[number - 1]);
        let code = source[edit.place.clone()].trim_start();
        let diff = edit.diff(source).into_iter();
        Some(Suspect {
            place: Place::new(file, source, line_at(source, edit.place.end - code.len()))?,
            question: edit.slip.question().into(),
            is_one_of_two,
            part: printable(code.lines().next()?.trim_end()),
            edit: diff.map(|line| printable(&line)).collect(),
        })
    }
}

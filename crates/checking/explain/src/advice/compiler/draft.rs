//! Looks for the changes that remove one compile error.
//!
//! One call of the compiler tries all the changes that the rules propose. A change that only turns the
//! error into another, as adding a `?` can, is kept only if further changes remove that one too.

use anyhow::Result;
use checker::Harness;
use course::Lesson;
use source::Change;

use super::{
    errors::{Error, errors_of},
    proposals::{contains, overlap, proposals},
};
use crate::advice::rules::{Rule, changed};

/// How many changes one error may take.
const LONGEST_CHAIN: usize = 3;
/// How many unfinished drafts are followed at a time.
const MOST_DRAFTS: usize = 3;
const MOST_CHANGES_AT_ONCE: usize = 24;

/// The answer after some changes.
#[derive(Clone, Default)]
pub(super) struct Draft {
    pub source: String,
    pub errors: Vec<Error>,
    /// The rules of the changes that were made for one error.
    pub rules: Vec<&'static Rule>,
    /// The error that the next change is for. `None` once it is mended.
    pub open: Option<Error>,
}

impl Draft {
    /// The draft with the fewest errors, of those that mend `error` with the fewest changes.
    pub fn mend(&self, harness: &Harness, lesson: &Lesson, error: &Error) -> Result<Option<Self>> {
        let mut drafts = vec![self.clone()];
        (drafts[0].rules, drafts[0].open) = (Vec::new(), Some(error.clone()));
        for _ in 0..LONGEST_CHAIN {
            for draft in std::mem::take(&mut drafts) {
                drafts.extend(draft.try_changes(harness, lesson)?);
            }
            // One error of type hides all errors of borrowing, so it counts for more.
            let of_type = |it: &Self| it.errors.iter().filter(|it| !it.is_of_borrowing()).count();
            drafts.sort_by_key(|it| (it.open.is_some(), of_type(it), it.errors.len()));
            drafts.truncate(MOST_DRAFTS);
            if drafts.first().is_none_or(|best| best.open.is_none()) {
                return Ok(drafts.into_iter().next());
            }
        }
        Ok(None)
    }

    /// A draft for each proposed change that makes a difference to the open error.
    fn try_changes(&self, harness: &Harness, lesson: &Lesson) -> Result<Vec<Self>> {
        let Some(error) = &self.open else {
            return Ok(Vec::new());
        };
        let mut tried: Vec<(&Rule, Change, String)> = Vec::new();
        for proposal in proposals(lesson, &self.source, error) {
            for change in proposal.changes {
                let source = changed(&self.source, &change);
                if !self.is_undone_by(&change) && tried.iter().all(|it| it.2 != source) {
                    tried.push((proposal.rule, change, source));
                }
            }
        }
        tried.truncate(MOST_CHANGES_AT_ONCE);
        let sources: Vec<&str> = tried.iter().map(|it| it.2.as_str()).collect();
        let (results, mut drafts) = (errors_of(harness, lesson, &sources)?, Vec::new());
        for ((rule, change, source), errors) in tried.into_iter().zip(results) {
            let open = self.new_error(error, &change, &errors);
            let has_effect = open.as_ref().is_none_or(|it| it.message != error.message);
            if has_effect
                && !errors
                    .iter()
                    .any(|it| self.is_caused_by(&change, &source, it))
            {
                let rules = [&self.rules[..], &[rule]].concat();
                drafts.push(Self {
                    source,
                    errors,
                    rules,
                    open,
                });
            }
        }
        Ok(drafts)
    }

    /// Whether the change takes away what an earlier one for the same error has added.
    fn is_undone_by(&self, (bytes, new): &Change) -> bool {
        !self.rules.is_empty() && self.source[bytes.clone()].contains(new)
    }

    /// The first of the `errors` that is at the change or at `target`, and that this draft did not have.
    fn new_error(&self, target: &Error, (bytes, new): &Change, errors: &[Error]) -> Option<Error> {
        let main = &target.places[0];
        let before = bytes.start.min(main.start)..bytes.end.max(main.end);
        let after = before.start..before.end + new.len() - bytes.len();
        let is_other = |it: &&Error| it.places != target.places || it.message != target.message;
        let mut others: Vec<&Error> = self.errors.iter().filter(is_other).collect();
        others.retain(|it| overlap(&it.places[0], &before));
        for error in errors.iter().filter(|it| overlap(&it.places[0], &after)) {
            match others.iter().position(|old| old.message == error.message) {
                Some(index) => drop(others.remove(index)),
                None => return Some(error.clone()),
            }
        }
        None
    }

    /// Whether an `error` of the changed `source` shows that the change is wrong: it breaks the syntax,
    /// or is in text that the change brought. A right change can reveal another type there, a missing
    /// `?`, or an error of borrowing.
    fn is_caused_by(&self, (bytes, new): &Change, source: &str, error: &Error) -> bool {
        let place = &error.places[0];
        if error.is_of_syntax() && !self.errors.iter().any(Error::is_of_syntax) {
            return true;
        }
        contains(&(bytes.start..bytes.start + new.len()), place)
            && !self.source[bytes.clone()].contains(&source[place.clone()])
            && !error.has_code(&["E0308"])
            && !error.is_of_borrowing()
            && !error.message.contains("found for enum `Result<")
    }
}

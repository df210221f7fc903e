//! Which rules fit a compile error, and which changes they propose.

use std::ops::Range;

use course::Lesson;
use source::{Change, Pieces, line_at};

use super::errors::Error;
use crate::advice::rules::{COMPILER, Needs, Rule, Site};

pub(super) struct Proposal {
    pub rule: &'static Rule,
    /// Whether the rule is true of this error even if none of its changes works.
    pub is_sure: bool,
    pub changes: Vec<Change>,
}

pub(super) fn proposals(lesson: &Lesson, source: &str, error: &Error) -> Vec<Proposal> {
    let (pieces, mut all) = (Pieces::of(source), Vec::new());
    // Advice must not send the learner to the function that they are asked to write.
    let is_allowed = |text: &str| {
        let mut forbidden = lesson.steps.iter().flat_map(|step| &step.forbids);
        !forbidden.any(|name| text.contains(&format!("polyreg::{name}")))
    };
    for rule in COMPILER
        .iter()
        .filter(|it| it.fits(&error.message).is_some() && is_allowed(&it.says))
    {
        let (mut sites, mut changes) = (rule.sites(&pieces), Vec::new());
        sites.retain(|site| match rule.needs {
            Needs::Code => is_cause(&pieces, site, error),
            Needs::Message | Needs::Mend => is_near(&pieces, site, error),
        });
        let knows_the_code = rule.needs == Needs::Code && !sites.is_empty();
        for site in sites {
            for new in site.replacements.into_iter().filter(|it| is_allowed(it)) {
                changes.push((site.found.bytes.clone(), new));
            }
        }
        for (words, change) in &error.suggestions {
            if rule.rustc.iter().any(|wanted| words.contains(wanted)) {
                changes.push(change.clone());
            }
        }
        // Such a rule says that no small change is right here.
        let is_final = knows_the_code && changes.is_empty();
        let is_sure = knows_the_code || rule.needs == Needs::Message;
        all.push(Proposal {
            rule,
            is_sure,
            changes,
        });
        if is_final {
            break;
        }
    }
    all
}

/// Whether the error points to the pattern's own text, and not to what a variable of it stands for.
fn is_cause(pieces: &Pieces, site: &Site, error: &Error) -> bool {
    let (found, main) = (&site.found, &error.places[0]);
    // rustc often notices an error of syntax some way after its cause.
    if error.is_of_syntax() && !pieces.parses {
        return line_at(pieces.source, found.bytes.start) == error.line;
    }
    overlap(&found.bytes, main) && !found.variables.iter().any(|it| contains(&it.1, main))
}

fn is_near(pieces: &Pieces, site: &Site, error: &Error) -> bool {
    let (bytes, around) = (&site.found.bytes, pieces.at(&error.places[0]).remove(0));
    let mut places = error.places.iter();
    match site.found.variable('v').map(|it| &pieces.source[it]) {
        Some(name) => {
            words(name).any(|it| words(&pieces.source[around.clone()]).any(|used| used == it))
        }
        None if site.pattern == "$a" => places.any(|it| pieces.at(it).contains(bytes)),
        None => places.chain([&around]).any(|it| overlap(bytes, it)),
    }
}

fn words(code: &str) -> impl Iterator<Item = &str> {
    let parts = code.split(|c: char| !c.is_alphanumeric() && c != '_');
    parts.filter(|word| !word.is_empty())
}

/// An empty range counts as the byte after it.
pub(super) fn overlap(a: &Range<usize>, b: &Range<usize>) -> bool {
    a.start < b.end.max(b.start + 1) && b.start < a.end.max(a.start + 1)
}

pub(super) fn contains(outer: &Range<usize>, inner: &Range<usize>) -> bool {
    outer.start <= inner.start && inner.end <= outer.end
}

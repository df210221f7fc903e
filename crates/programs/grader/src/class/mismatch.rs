//! Tells whether an export looks like that of another assignment.

use std::collections::{BTreeSet, HashSet};

use super::{
    identity::listed,
    uploads::{Owner, Received, owners},
};
use crate::{base::text::some_of, intake::Recogniser, lms::Quirk, record::Facts};

/// Why the last export of the facts does not fit those before it, which are on these `lessons`.
pub fn mismatch(facts: &Facts, known: &Recogniser, lessons: &[String]) -> Option<String> {
    let last = facts.exports.len().checked_sub(1).filter(|it| *it > 0)?;
    let owners = owners(facts, &listed(facts, &mut Vec::new()).1);
    let (new, old): (Vec<_>, Vec<_>) = owners.iter().flatten().partition(|it| it.export == last);
    let why = other_title(&old, &new).or_else(|| other_participants(&old, &new));
    why.or_else(|| other_lessons(&owners, facts, known, lessons))
}

fn other_title(old: &[&Received], new: &[&Received]) -> Option<String> {
    let [old, new] = [old, new].map(|all| -> BTreeSet<_> {
        let titles = all.iter().map(|it| &it.label.assignment);
        titles.filter(|title| !title.is_empty()).collect()
    });
    let (before, now) = (old.first()?, new.first()?);
    let why = format!("its names say `{now}`, and the earlier ones `{before}`");
    old.is_disjoint(&new).then_some(why)
}

fn other_participants(old: &[&Received], new: &[&Received]) -> Option<String> {
    let [old, new] = [old, new].map(|all| -> HashSet<_> {
        let numbered = all
            .iter()
            .filter(|it| it.platform.has(Quirk::NumbersParticipants));
        numbered.map(|it| (&it.label.name, &it.label.id)).collect()
    });
    let names: HashSet<_> = old.iter().map(|it| it.0).collect();
    let renumbered = new.difference(&old).filter(|it| names.contains(it.0));
    let is_other = renumbered.count() > new.intersection(&old).count();
    is_other.then(|| "its students have other participant numbers".into())
}

/// Whether most students' new work is all on other lessons.
fn other_lessons(
    owners: &[Owner],
    facts: &Facts,
    known: &Recogniser,
    ours: &[String],
) -> Option<String> {
    let (mut students, mut astray, mut others) = (0, 0, BTreeSet::new());
    for owner in owners {
        let (mut old, mut new) = (BTreeSet::new(), BTreeSet::new());
        for received in owner {
            let is_new = received.export + 1 == facts.exports.len();
            let work = received.files().filter_map(|(name, file)| {
                let hash = file.sha256.as_ref().ok()?;
                let found = known.recognise(name, hash, &facts.record.texts)?;
                found.has_work.then_some((&found.lesson.id, hash))
            });
            if is_new { &mut new } else { &mut old }.extend(work);
        }
        // The first release kept only the graded lessons, so all others would seem new.
        if owner.iter().any(|it| it.upload.inherited.is_some()) {
            old.clear();
        }
        let fresh: Vec<&String> = new.difference(&old).map(|it| it.0).collect();
        students += usize::from(!new.is_empty());
        if !fresh.is_empty() && fresh.iter().all(|id| !ours.contains(id)) {
            astray += 1;
            others.extend(fresh);
        }
    }
    let others = some_of(&Vec::from_iter(others));
    (2 * astray > students).then(|| format!("most of its new work is on {others}"))
}

//! Compares a gradebook with the one before it.

use std::collections::{BTreeMap, HashSet};

use anyhow::Result;
use checker::Status;

use super::grades::Gradebook;
use crate::{
    base::{hash::sha256, text::by_item},
    class::{Class, Concern, Flag},
    judge::Verdicts,
    record::{Change, Memory, PartStanding, Settings, Standing},
};

#[derive(Default)]
pub struct Comparison {
    /// One for each student whose points have changed, in any lesson.
    pub lines: Vec<String>,
    /// On marks whose work has changed, each with its student's place in the class.
    pub flags: Vec<(usize, Flag)>,
    /// What the record has to learn.
    pub news: Memory,
}

impl Comparison {
    pub fn of(book: &Gradebook, class: &Class, memory: &Memory) -> Result<Self> {
        let mut found = Self::default();
        found.news.mark_bases = class.new_mark_bases.clone();
        let mut continued = HashSet::new();
        for (i, (grade, case)) in book.students.iter().zip(&class.cases).enumerate() {
            let id = &grade.student;
            // A roster may have given them another id.
            let is_free = |other: &&String| {
                class
                    .cases
                    .binary_search_by(|it| it.student.person.id.cmp(other))
                    .is_err()
            };
            let mut ids = [id]
                .into_iter()
                .chain(case.student.person.other_ids.iter().filter(is_free));
            let (old_id, old) = ids.find_map(|it| Some((it, memory.standing(it)?))).unzip();
            continued.extend(old_id);
            let new: Standing = serde_json::from_value(serde_json::to_value(grade)?)?;
            for mark in &grade.marks {
                let (item, file) = (&mark.item, &mark.file);
                let key = sha256(format!("{id} {}", mark.sentence()));
                // A new mark was made from the last run's pages.
                let seen = old
                    .filter(|old| old.parts().any(|it| it.sha256.is_some()))
                    .unwrap_or(&new);
                let seen = memory.marked_work.get(&key).unwrap_or_else(|| {
                    found
                        .news
                        .marked_work
                        .entry(key)
                        .or_insert(work_under(item.part(), seen))
                });
                if *seen != work_under(item.part(), &new) {
                    let text = format!(
                        "{item}: the work has changed since its mark in {file}, which still counts; edit that row to confirm it"
                    );
                    found.flags.push((i, Flag::new(Concern::ChangedWork, text)));
                }
            }
            let why = match old {
                Some(old) => reasons(old, &new),
                None => (grade.handed_in && !memory.standings.is_empty())
                    .then(|| "new in the class".into()),
            };
            if let Some(why) = why {
                let change = Change {
                    from: old.and_then(|it| it.total),
                    to: grade.total,
                    why,
                };
                found
                    .lines
                    .push(format!("{}: {}", grade.who(), change.sentence()));
                found.news.changes.insert(id.clone(), change);
            }
            if memory.standing(id) != Some(&new) {
                found.news.standings.insert(id.clone(), Some(new));
            }
        }
        let present: HashSet<_> = book.students.iter().map(|it| &it.student).collect();
        for (id, old) in memory.standings.iter().filter(|it| !present.contains(it.0)) {
            let Some(old) = old else { continue };
            if !continued.contains(id) && old.parts().any(|it| it.sha256.is_some()) {
                let change = Change {
                    from: old.total,
                    to: None,
                    why: "no longer in the gradebook".into(),
                };
                found.lines.push(format!("{id}: {}", change.sentence()));
            }
            found.news.standings.insert(id.clone(), None);
        }
        Ok(found)
    }
}

/// A hash of the work in one lesson or question, or in all for `total`.
fn work_under(part: &str, standing: &Standing) -> String {
    let parts = standing
        .parts()
        .filter(|it| it.id == part || part == "total");
    let by_id: BTreeMap<_, _> = parts.map(|it| (&it.id, it.sha256.as_deref())).collect();
    sha256(by_id.into_values().flatten().collect::<String>())
}

/// `None` if neither the total nor any part of it has changed.
fn reasons(old: &Standing, new: &Standing) -> Option<String> {
    let is_remarked = |part: &str| {
        let [old, new] = [old, new].map(|it| {
            let marks = it
                .marks
                .iter()
                .filter(|mark| mark.item.split('/').next() == Some(part));
            marks
                .flat_map(|mark| mark.points.into_iter().chain(mark.adjust))
                .collect::<Vec<_>>()
        });
        old != new
    };
    let moves = || {
        new.parts()
            .filter_map(|now| old.part(&now.id)?.points.zip(now.points))
    };
    let is_mixed = moves().any(|(from, to)| from < to) && moves().any(|(from, to)| from > to);
    let why = |now: &PartStanding| {
        let Some(then) = old.part(&now.id) else {
            return "added to the assignment".into();
        };
        let causes = [
            (
                then.sha256 != now.sha256,
                if now.sha256.is_some() {
                    "another file"
                } else {
                    "no file that counts"
                },
            ),
            (
                then.max != now.max || shares_differ(then, now),
                "other points",
            ),
            (is_remarked(&now.id), "a marker's decision"),
            (then.penalty != now.penalty, "the late penalty"),
        ];
        let causes: Vec<&str> = causes.iter().filter(|it| it.0).map(|it| it.1).collect();
        let causes = if causes.is_empty() {
            "judged again".into()
        } else {
            causes.join(" and ")
        };
        // The totals alone would hide one lesson's fall behind another's rise.
        match (then.points.zip(now.points), is_mixed) {
            _ if then.points == now.points => String::new(),
            (Some((from, to)), true) => format!("{from} → {to}, {causes}"),
            _ => causes,
        }
    };
    let dropped = old.parts().filter(|it| new.part(&it.id).is_none());
    let dropped = dropped.map(|it| (&*it.id, "no longer in the assignment".into()));
    let total = match old.is_from_platform || new.is_from_platform {
        true => Some("the grade on the platform"),
        false => is_remarked("total").then_some("a marker's decision"),
    };
    let total = total
        .filter(|_| old.total != new.total)
        .map(|why| ("total", why.into()));
    let reasons = by_item(
        new.parts()
            .map(|it| (&*it.id, why(it)))
            .chain(dropped)
            .chain(total),
    );
    match reasons.is_empty() {
        true => (old.total != new.total).then(|| "a fault in the marks files came or went".into()),
        false => Some(reasons.join("; ")),
    }
}

fn shares_differ(then: &PartStanding, now: &PartStanding) -> bool {
    then.steps
        .iter()
        .zip(&now.steps)
        .any(|(a, b)| a.max != b.max)
}

/// The lessons in which a file that was graded before now passes other steps, and for how many
/// students. Only a change to the course, the checker or the secret can do that.
pub fn rejudged<'a>(
    settings: &Settings<'a>,
    verdicts: &Verdicts,
    memory: &Memory,
) -> Vec<(&'a str, usize)> {
    let count = |lesson: &'a course::Lesson| {
        let differs = |standing: &Standing| {
            let then = standing
                .part(&lesson.id)
                .filter(|it| !it.steps.is_empty())?;
            let now = verdicts
                .get(&(&*lesson.id, then.sha256.as_deref()?))?
                .as_ref()
                .ok()?;
            let passed_then = then.steps.iter().map(|it| it.status == Status::Passed);
            Some(!passed_then.eq(now.steps.iter().map(|it| it.status == Status::Passed)))
        };
        let students = memory
            .standings
            .values()
            .flatten()
            .filter(|it| differs(it) == Some(true));
        (&*lesson.id, students.count())
    };
    settings
        .lessons()
        .into_iter()
        .map(count)
        .filter(|it| it.1 > 0)
        .collect()
}

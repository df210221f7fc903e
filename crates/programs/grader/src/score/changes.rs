//! Compares a gradebook with the one before it.

use std::collections::{BTreeMap, HashSet};

use anyhow::{Result, bail};
use checker::Status;

use super::grades::Gradebook;
use crate::{
    base::{
        points::Points,
        text::{by_item, line},
    },
    class::{Class, Concern, Flag},
    judge::Verdicts,
    record::{Change, Memory, PartStanding, Standing},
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
    pub fn of(book: &Gradebook, class: &Class) -> Result<Self> {
        let (mut found, memory) = (Self::default(), &class.facts.memory);
        let Self { lines, flags, news } = &mut found;
        news.mark_bases = class.new_mark_bases.clone();
        let present: HashSet<_> = book.students.iter().map(|it| &it.student).collect();
        let mut renamed = HashSet::new();
        for (i, (grade, case)) in book.students.iter().zip(&class.cases).enumerate() {
            // A roster may have given them another id.
            let (id, other_ids) = (&grade.student, &case.student.person.other_ids);
            let other_ids = other_ids.iter().filter(|it| !present.contains(it));
            renamed.extend(other_ids.clone());
            let old = [id]
                .into_iter()
                .chain(other_ids)
                .find_map(|it| memory.standing(it));
            let new: Standing = serde_json::from_value(serde_json::to_value(grade)?)?;
            for mark in &grade.marks {
                let (item, file) = (&mark.item, &mark.file);
                let (key, work) = (mark.key(id), new.work_under(item.part()));
                let seen = mark.work.as_ref().unwrap_or(&work);
                if !memory.marked_work.contains_key(&key) {
                    news.marked_work.insert(key, seen.clone());
                }
                if *seen != work {
                    let text = format!(
                        "{item}: the work has changed since its mark in {file}, which still counts. To confirm the mark for the new work, edit that row"
                    );
                    flags.push((i, Concern::ChangedWork.flag(text)));
                }
            }
            let is_new = old.is_none() && grade.handed_in && !memory.standings.is_empty();
            let why = old.and_then(|old| match case.decisions.faults.is_empty() {
                false if old.total.is_some() => Some("total: an error in a marks file".into()),
                _ => reasons(old, &new),
            });
            if let Some(why) = why.or(is_new.then(|| "new in the class".into())) {
                let (from, to) = (old.and_then(|it| it.total), grade.total);
                let rescaled = old.and_then(|it| Some(from?.scaled(it.max, new.max)));
                let change = Change {
                    from,
                    to,
                    why,
                    keeps_its_share: to >= rescaled,
                };
                lines.push(format!("{}: {}", grade.who, change.sentence()));
                news.changes.insert(id.clone(), change);
            }
            if memory.standing(id) != Some(&new) {
                news.standings.insert(id.clone(), Some(new));
            }
        }
        for (id, old) in &memory.standings {
            if let Some(old) = old.as_ref().filter(|_| !present.contains(id)) {
                let is_lost = old.has_work() && !renamed.contains(id);
                lines.extend(is_lost.then(|| format!("{id}: no longer in the gradebook")));
                news.standings.insert(id.clone(), None);
            }
        }
        Ok(found)
    }
}

/// `None` if neither the total nor any part of it has changed.
fn reasons(old: &Standing, new: &Standing) -> Option<String> {
    // A mark that was only scaled with its item is no new decision.
    let is_remarked = |part: &str, from: Points, to: Points| {
        let scaled = old.marked_points(part).map(|it| it.scaled(from, to));
        !scaled.eq(new.marked_points(part))
    };
    let moves = || {
        new.parts()
            .filter_map(|now| old.part(&now.id)?.points.zip(now.points))
    };
    // The totals alone would hide one lesson's fall behind another's rise.
    let is_mixed = moves().any(|(from, to)| from < to) && moves().any(|(from, to)| from > to);
    let why = |now: &PartStanding| {
        let Some(then) = old.part(&now.id) else {
            let counts = now.points != Some(Points::ZERO);
            return if counts {
                "added to the assignment"
            } else {
                ""
            }
            .into();
        };
        let has_other_shares = then
            .steps
            .iter()
            .zip(&now.steps)
            .any(|(a, b)| a.max != b.max);
        let other_work = match now.sha256 {
            Some(_) => "another file",
            None => "no file that counts",
        };
        let causes = [
            (then.sha256 != now.sha256, other_work),
            (
                then.max != now.max || has_other_shares,
                "a change to what it is worth",
            ),
            (
                is_remarked(&now.id, then.max, now.max),
                "a marker's decision",
            ),
            (then.penalty != now.penalty, "the late penalty"),
        ];
        let mut causes: Vec<&str> = causes.iter().filter(|it| it.0).map(|it| it.1).collect();
        let otherwise = match (then.points, now.points) {
            (None, _) => "it can be scored now",
            (_, None) => "it cannot be scored now",
            _ => "judged again",
        };
        causes.extend(causes.is_empty().then_some(otherwise));
        match then.points.zip(now.points) {
            _ if then.points == now.points => String::new(),
            Some((from, to)) if is_mixed => format!("{from} → {to}, {}", causes.join(" and ")),
            _ => causes.join(" and "),
        }
    };
    let mut reasons: Vec<_> = new.parts().map(|it| (&*it.id, why(it))).collect();
    let dropped = old.parts().filter(|it| new.part(&it.id).is_none());
    reasons.extend(dropped.map(|it| (&*it.id, "no longer in the assignment".into())));
    let is_explained = reasons.iter().any(|it| !it.1.is_empty());
    let of_total = match () {
        () if old.total == new.total => "",
        () if new.is_from_platform => "the grade on the platform",
        () if is_remarked("total", old.max, new.max) => "a marker's decision",
        () if old.is_from_platform => "the platform's grade no longer counts",
        () if is_explained => "",
        () => "an error in a marks file was fixed",
    };
    reasons.push(("total", of_total.into()));
    Some(by_item(reasons.into_iter()).join("; ")).filter(|it| !it.is_empty())
}

/// The lessons in which a file that was graded before now passes other steps, and for how many
/// students. Only a change to the course, the checker or the secret can do that. It is an error if
/// such a file can no longer be judged.
pub fn rejudged<'a>(verdicts: &Verdicts, memory: &'a Memory) -> Result<BTreeMap<&'a str, usize>> {
    let (mut lessons, standings) = (BTreeMap::new(), memory.standings.values().flatten());
    for then in standings.flat_map(Standing::parts) {
        let (id, hash) = (&*then.id, then.sha256.as_deref().unwrap_or_default());
        let passed_then = then.steps.iter().map(|it| it.status == Status::Passed);
        match verdicts.get(&(id, hash)).filter(|_| !then.steps.is_empty()) {
            Some(Ok(now))
                if !passed_then.eq(now.steps.iter().map(|it| it.status == Status::Passed)) =>
            {
                *lessons.entry(id).or_default() += 1
            }
            Some(Err(error)) => bail!(
                "work on {id} that was graded before cannot be judged now, so no grade was written: {}",
                line(error)
            ),
            _ => {}
        }
    }
    Ok(lessons)
}

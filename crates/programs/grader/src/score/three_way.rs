//! Compares three grades: what the grader sent before, what it has now, and what the platform has.

use super::grades::Entry;
use crate::{
    base::points::Points,
    class::{Case, Concern, Flag, Item, Mark, Origin},
    lms::{Cell, Lms, Quirk},
    record::Facts,
};

const TO_SETTLE: &str = "The platform's grade stays until you clear it, or set `total` in marks/";

/// `own` is the total that the student's work and marks come to. Returns the platform's grade, out
/// of the assignment's points, if that is the student's total, and what the import file does.
pub fn settle(
    case: &Case,
    own: Option<Points>,
    facts: &Facts,
    flags: &mut Vec<Flag>,
) -> (Option<Points>, Entry) {
    let (there, student, max) = (&case.on_platform, &case.student, facts.settings.max());
    let out_of = there.out_of.unwrap_or(max);
    let ours = own.map(|total| total.scaled(max, out_of));
    let (theirs, now) = (&there.cell, ours.map_or(Cell::Empty, Cell::Number));
    let is_set = case.decisions.sets(&Item::Total).is_some();
    let has_decision = case.decisions.marks.iter().any(Mark::has_effect);
    let has_grounds = !student.uploads.is_empty() || has_decision;
    let is_awaited = !has_grounds && (case.status.is_handed_in || student.may_have_more);
    let send = ours.map_or(Entry::Nothing, Entry::Send);
    let (mut total, mut concern) = (None, Concern::Import);

    let (entry, text) = match (theirs, &there.origin) {
        (Cell::Closed, _) | (Cell::Text(_), _) if !has_grounds => (Entry::Nothing, String::new()),
        (Cell::Closed, _) => (
            Entry::Nothing,
            "the platform takes no grade for them, so they are in no import file".into(),
        ),
        (&Cell::Number(points), Origin::Platform(_)) if *theirs == now && has_grounds => {
            (Entry::Keep(points), String::new())
        }
        (_, Origin::Platform(_)) if is_set => (
            send,
            format!("the platform has {theirs}, which the mark on `total` replaces"),
        ),
        (Cell::Text(_), _) => {
            concern = Concern::Conflict;
            let text = format!("the platform has {theirs}, and the grader has {now}. {TO_SETTLE}");
            (Entry::Nothing, text)
        }
        (&Cell::Number(points), Origin::Platform(replaced)) => {
            let higher: Vec<Points> = replaced.iter().copied().filter(|it| *it > points).collect();
            let is_deduction =
                student.is_under_late_policy() && points > Points::ZERO && !higher.is_empty();
            let replaced = if is_deduction { &higher } else { replaced };
            let is_as_sent = !replaced.is_empty() && replaced.iter().all(|it| Some(*it) == ours);
            let is_changed = !is_as_sent && ours.is_some() && has_grounds;
            let sent = replaced.last().map_or(Cell::Empty, |it| Cell::Number(*it));
            total = (!is_deduction).then(|| points.scaled(out_of, max));
            if is_changed && !is_deduction {
                concern = Concern::Conflict;
            }
            let deduction = format!(
                "the work is late, so the platform's {theirs} is taken to be an earlier grade less a deduction"
            );
            let text = match (is_deduction, is_changed) {
                (true, false) => format!("{deduction}, and stays there"),
                (true, true) => format!(
                    "{deduction}, and the import file replaces it with {now}. If a person entered it, set `total` in marks/"
                ),
                (false, false) => {
                    format!("{theirs} was entered on the platform, and stays. The grader has {now}")
                }
                (false, true) => format!(
                    "{theirs} was entered on the platform, where the grader had sent {sent}, and the grader now has {now}. {TO_SETTLE}"
                ),
            };
            let is_replaced = is_deduction && is_changed;
            (
                if is_replaced {
                    send
                } else {
                    Entry::Keep(points)
                },
                text,
            )
        }
        _ if is_awaited && case.status.is_handed_in => (
            Entry::Nothing,
            "the roster says that they handed in, but no export has their work: give a newer one"
                .into(),
        ),
        _ if is_awaited => (Entry::Nothing, String::new()),
        (_, Origin::MissingWork) if ours > Some(Points::ZERO) => (
            send,
            format!(
                "the platform's 0 is from before this work came, so the import file replaces it with {now}"
            ),
        ),
        (Cell::Number(_), Origin::Grader) if !has_grounds && *theirs != now => (
            send,
            format!(
                "the platform has the grader's {theirs}, for work that no longer counts, so the import file replaces it with {now}"
            ),
        ),
        _ if has_grounds || facts.settings.zero_for_missing => (send, String::new()),
        _ => (Entry::Nothing, String::new()),
    };
    flags.extend((!text.is_empty()).then(|| concern.flag(text)));
    if matches!(entry, Entry::Send(_)) && *theirs != now {
        let has_ceiling = |platform: Lms| platform.has(Quirk::RefusesExtraPoints);
        let is_over = ours > Some(out_of) && facts.roster_platform().is_some_and(has_ceiling);
        let locked = "the platform has locked this grade, and will ignore the new one";
        let over = format!("the platform ignores {now}, which is over the maximum");
        flags.extend(case.status.is_locked.then(|| Concern::Import.flag(locked)));
        flags.extend(is_over.then(|| Concern::Import.flag(over)));
    }
    (total, entry)
}

//! Compares three grades: what the grader sent before, what it has now, and what the platform has.

use super::grades::Entry;
use crate::{
    base::points::Points,
    class::{Case, Concern, Flag, Item, Origin},
    lms::{Cell, Column},
    record::Settings,
};

pub struct Settled {
    /// The platform's grade, out of the assignment's points, if that is the student's total.
    pub total: Option<Points>,
    pub entry: Entry,
    pub flags: Vec<Flag>,
}

/// `own` is the total that the student's work and marks come to. `column` is the import file's.
pub fn settle(
    case: &Case,
    own: Option<Points>,
    settings: &Settings,
    column: Option<&Column>,
) -> Settled {
    let (there, student, max) = (&case.on_platform, &case.student, settings.max());
    let out_of = there.out_of.unwrap_or(max);
    let ours = own.map(|total| total.scaled(max, out_of));
    let shown = ours.map_or("none yet".into(), |it| it.to_string());
    let is_set = case.decisions.sets(&Item::Total).is_some();
    let has_grounds = !student.uploads.is_empty()
        || case
            .decisions
            .marks
            .iter()
            .any(|it| !it.effect().is_empty());
    let is_awaited = !has_grounds && (case.status.is_handed_in || student.may_have_more);
    let is_due = has_grounds || settings.zero_for_missing && !is_awaited;
    let (mut total, mut flags) = (None, Vec::new());
    let mut flag = |concern, text: String| flags.push(Flag::new(concern, text));
    let send = ours.map_or(Entry::Nothing, Entry::Send);

    let entry = match (&there.cell, &there.origin) {
        (Cell::Closed, _) => {
            if has_grounds {
                flag(
                    Concern::Import,
                    format!(
                        "the platform takes no grade for them, so their {shown} is in no import file"
                    ),
                );
            }
            Entry::Nothing
        }
        (&Cell::Number(theirs), Origin::Platform(_)) if Some(theirs) == ours && has_grounds => {
            Entry::Keep(theirs)
        }
        (Cell::Number(_) | Cell::Text(_), Origin::Platform(_)) if is_set => {
            flag(
                Concern::Import,
                format!(
                    "the platform has {}, which the mark on `total` replaces",
                    there.cell
                ),
            );
            send
        }
        (Cell::Text(text), _) => {
            if has_grounds {
                flag(
                    Concern::Conflict,
                    format!(
                        "the platform has `{text}`, and the grader has {shown}. `{text}` stays until you clear it, or set `total` in marks/"
                    ),
                );
            }
            Entry::Nothing
        }
        (&Cell::Number(theirs), Origin::Platform(replaced)) => {
            let higher: Vec<Points> = replaced.iter().copied().filter(|it| *it > theirs).collect();
            let is_deduction =
                student.is_subject_to_late_policy() && theirs > Points::ZERO && !higher.is_empty();
            let replaced = if is_deduction { &higher } else { replaced };
            let is_unchanged = !replaced.is_empty() && replaced.iter().all(|it| Some(*it) == ours);
            let sent = replaced
                .last()
                .map_or("nothing".into(), |it| it.to_string());
            match (is_deduction, is_unchanged || ours.is_none() || !has_grounds) {
                (true, true) => flag(
                    Concern::Import,
                    format!(
                        "the work is late, so the platform's {theirs} is taken to be the grader's {sent} less a deduction, and stays there"
                    ),
                ),
                (true, false) => flag(
                    Concern::Import,
                    format!(
                        "the work is late, so the platform's {theirs} is taken to be an earlier grade less a deduction, and the import file replaces it with {shown}. If a person entered it, set `total` in marks/"
                    ),
                ),
                (false, true) => flag(
                    Concern::Import,
                    format!(
                        "{theirs} was entered on the platform, and stays in place of the grader's {shown}"
                    ),
                ),
                (false, false) => flag(
                    Concern::Conflict,
                    format!(
                        "{theirs} was entered on the platform, where the grader had sent {sent}, and the grader now has {shown}. {theirs} stays until you clear it, or set `total` in marks/"
                    ),
                ),
            }
            total = (!is_deduction).then(|| theirs.scaled(out_of, max));
            if is_deduction && !is_unchanged {
                send
            } else {
                Entry::Keep(theirs)
            }
        }
        (_, Origin::MissingWork) if has_grounds && ours > Some(Points::ZERO) => {
            flag(
                Concern::Import,
                format!(
                    "the platform's 0 is from before this work came, so the import file replaces it with {shown}"
                ),
            );
            send
        }
        (&Cell::Number(theirs), Origin::Grader) if !is_due && theirs > Points::ZERO => {
            flag(
                Concern::Import,
                format!(
                    "the platform has the grader's {theirs}, for work that no longer counts, so the import file replaces it with 0"
                ),
            );
            send
        }
        _ if is_due => send,
        _ => Entry::Nothing,
    };
    if is_awaited && case.status.is_handed_in {
        flag(
            Concern::Import,
            "the roster says that they handed in, but no export has their work: give a newer one"
                .into(),
        );
    }
    if let Entry::Send(new) = entry
        && there.cell != Cell::Number(new)
    {
        if case.status.is_locked {
            flag(
                Concern::Import,
                "the platform has locked this grade, and will ignore the new one".into(),
            );
        }
        if new > out_of && column.is_some_and(|it| it.has_ceiling) {
            flag(
                Concern::Import,
                format!("the platform ignores {new}, which is over the maximum"),
            );
        }
    }
    Settled {
        total,
        entry,
        flags,
    }
}

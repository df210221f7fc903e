//! What the instructor should look at in one student's grade.

use std::collections::BTreeMap;

use checker::Status;

use super::grades::{Outcome, StudentGrade, Written};
use crate::{
    base::{points::Points, text::by_item},
    class::{Case, Concern, Flag},
    record::{Settings, Timing},
};

const AWAITS_TIME: &str = "the late penalty needs the time of this work, and no roster has it. Download a fresh one in English, and give it unchanged with `--roster`. If the student has replaced this work since, set the points in marks/";
const HAS_NO_TIME: &str =
    "the export does not say when it came, so no penalty or extension was applied";

pub fn flags(case: &Case, grade: &StudentGrade, settings: &Settings) -> Vec<Flag> {
    let mut remarks: BTreeMap<Concern, Vec<(&str, String)>> = BTreeMap::new();
    let mut add = |concern, id, remark: &str| {
        remarks
            .entry(concern)
            .or_default()
            .push((id, remark.into()))
    };
    let is_all_zero = grade.total == Some(Points::ZERO);
    for lesson in grade.lessons.iter().filter(|_| grade.handed_in) {
        let (id, remark, steps) = (&*lesson.id, lesson.remark(), || lesson.steps.iter());
        let has_error = steps().any(|step| step.judged.status == Status::CompileError);
        match lesson.status {
            Outcome::GraderError if lesson.points.is_none() => add(Concern::NoScore, id, &remark),
            Outcome::Unreadable => add(Concern::Unreadable, id, &remark),
            Outcome::Missing => add(Concern::Missing, id, &remark),
            status if has_error || status == Outcome::CompileError => {
                add(Concern::CompileError, id, &remark)
            }
            _ => {}
        }
        if steps().any(|step| step.judged.only_public) {
            add(Concern::OnlyPublic, id, &remark);
        }
        let is_zero = lesson.points == Some(Points::ZERO) && lesson.max > Points::ZERO;
        if is_zero && lesson.file.is_some() && !is_all_zero {
            add(Concern::Zero, id, "no points");
        }
    }
    for question in grade.questions.iter().filter(|_| grade.handed_in) {
        match question.status {
            Written::Unmarked => add(Concern::Unmarked, &question.id, "not marked yet"),
            Written::NoAnswer => add(Concern::Missing, &question.id, "no answer, so 0"),
            Written::Marked => {}
        }
    }
    let mut late = grade.delays();
    for (id, points, delay) in grade.parts() {
        let has_penalty = settings.penalty_per_day > 0.0;
        match delay.timing {
            Timing::Awaited if points.is_none() => add(Concern::NoScore, id, AWAITS_TIME),
            Timing::Flagged if has_penalty || case.has_extension => late.push(HAS_NO_TIME.into()),
            _ => {}
        }
    }
    late.dedup();
    let mut flags = Vec::new();
    let mut flag = |concern: Concern, texts: &[String]| {
        flags.extend((!texts.is_empty()).then(|| concern.flag(texts.join("; "))))
    };
    flag(Concern::NoScore, &case.decisions.faults);
    flag(Concern::Marks, &case.decisions.doubts);
    if !grade.handed_in {
        flag(Concern::Missing, &["handed in nothing".into()]);
    } else if is_all_zero {
        flag(Concern::Zero, &["the total is 0".into()]);
    }
    flag(Concern::Late, &late);
    for (concern, all) in remarks {
        flag(concern, &by_item(all.into_iter()));
    }
    flags
}

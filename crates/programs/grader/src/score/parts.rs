//! The points for one lesson or one question.
//!
//! A mark on a step applies first, then the late penalty, and then a mark on the lesson. The penalty
//! never goes below what marks had given before there was any readable work.

use std::cmp::Reverse;

use checker::Status;

use super::grades::{Delay, LessonGrade, Outcome, QuestionGrade, StepGrade, Written};
use crate::{
    base::{hash::sha256, points::Points},
    class::{Candidate, Case, Decisions, Item, LessonWork},
    judge::{Judged, Verdicts},
    record::{Question, Task, Timing},
};

/// What is left of `earned`, and what the delay cost. The penalty stops at `floor`. Work that waits
/// for its time has no points yet, if a penalty could lower them.
fn after_penalty(
    earned: Option<Points>,
    floor: Option<Points>,
    timing: Timing,
    per_day: f64,
) -> (Option<Points>, Delay) {
    let floor = floor.unwrap_or_default().max(Points::ZERO);
    let waits = timing == Timing::Awaited && earned > Some(floor);
    let (days_late, earned) = (timing.days(), earned.filter(|_| !waits));
    let percent = per_day * f64::from(days_late);
    let left = earned.map(|points| points.less(percent).max(floor).min(points));
    let penalty = earned.unwrap_or_default() - left.unwrap_or_default();
    (
        left,
        Delay {
            timing,
            days_late,
            penalty,
        },
    )
}

/// The grade by the steps alone. Without a verdict there are no steps, but marks on them count.
fn by_steps(task: &Task, judged: Option<&Judged>, decisions: &Decisions) -> LessonGrade {
    let (id, mut steps, mut sum) = (task.lesson.id.clone(), Vec::new(), Points::ZERO);
    for (i, (step, max)) in task.lesson.steps.iter().zip(task.shares()).enumerate() {
        let judged = judged.and_then(|it| it.steps.get(i));
        let has_passed = judged.is_some_and(|it| it.status == Status::Passed);
        let earned = if has_passed { max } else { Points::ZERO };
        let item = Item::Step(id.clone(), step.name.clone());
        let points = decisions.apply(&item, Some(earned)).unwrap_or_default();
        sum = sum + points;
        steps.extend(judged.map(|judged| StepGrade {
            name: step.name.clone(),
            points,
            max,
            judged: judged.clone(),
        }));
    }
    LessonGrade {
        id,
        status: judged.map_or(Outcome::Missing, |it| Outcome::of(it.status)),
        points: Some(sum.max(Points::ZERO)),
        max: task.max,
        steps,
        ..LessonGrade::default()
    }
}

/// The lesson's grade, which comes from the candidate that earns the most, and the candidates from
/// that one on.
pub fn lesson_grade<'w>(
    task: &Task,
    work: &'w LessonWork,
    verdicts: &Verdicts,
    decisions: &Decisions,
    per_day: f64,
) -> (LessonGrade, &'w [Candidate<'w>]) {
    let (mut grade, mut from_chosen, mut best) = (by_steps(task, None, decisions), &[][..], None);
    if let Some(reason) = work.unread.last() {
        (grade.status, grade.reason) = (Outcome::Unreadable, Some(reason.clone()));
    }
    let floor = by_steps(task, None, &decisions.before_work()).points;
    for (i, file) in work.candidates.iter().enumerate() {
        let verdict = verdicts.get(&(&*task.lesson.id, file.sha256)).cloned();
        let verdict = verdict.unwrap_or(Err("it was not judged".into()));
        let mut own = by_steps(task, verdict.as_ref().ok(), decisions);
        if let Err(error) = verdict {
            (own.status, own.points, own.reason) = (Outcome::GraderError, None, Some(error));
        }
        let earned = own.points;
        (own.points, own.delay) = after_penalty(earned, floor, file.timing, per_day);
        (own.file, own.sha256) = (Some(file.path.into()), Some(file.sha256.into()));
        own.has_work = file.has_work;
        // A file that could not be judged might be the best, so then the lesson has no points yet.
        let worth = (earned.is_none(), own.points.or(earned));
        let rank = Some((worth, file.has_work, Reverse(file.timing)));
        if rank >= best {
            (grade, from_chosen, best) = (own, &work.candidates[i..], rank);
        }
    }
    let item = Item::Part(grade.id.clone());
    let decided = decisions.apply(&item, grade.points);
    grade.points = decided.map(|points| points.max(Points::ZERO));
    if decisions.sets(&item).is_some() || decisions.sets(&Item::Total).is_some() {
        grade.delay.penalty = Points::ZERO;
    }
    (grade, from_chosen)
}

pub fn question_grade(question: &Question, case: &Case, per_day: f64) -> QuestionGrade {
    let item = Item::Part(question.id.clone());
    let answer = case.written.answers.get(&question.id);
    let status = match case.decisions.sets(&item) {
        Some(_) => Written::Marked,
        None if answer.is_none() && case.written.documents.is_empty() => Written::NoAnswer,
        None => Written::Unmarked,
    };
    let unmarked = (status == Written::NoAnswer).then_some(Points::ZERO);
    let earned = case.decisions.apply(&item, unmarked);
    let floor = case.decisions.before_work().apply(&item, None);
    let timing = answer.map(|it| it.timing).unwrap_or_default();
    let (points, delay) = after_penalty(
        earned.map(|it| it.max(Points::ZERO)),
        floor,
        timing,
        per_day,
    );
    QuestionGrade {
        id: question.id.clone(),
        status,
        points,
        max: question.points,
        sha256: answer.map(|it| sha256(&it.text)),
        delay,
    }
}

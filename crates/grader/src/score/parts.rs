//! The points for one lesson or one question.
//!
//! A mark on a step applies first, then the late penalty, and then a mark on the lesson.

use std::cmp::Reverse;

use checker::Status;

use super::grades::{Delay, LessonGrade, Outcome, QuestionGrade, StepGrade, Written};
use crate::{
    base::{hash::sha256, points::Points},
    class::{Candidate, Case, Decisions, Item, Work},
    judge::{Judged, Verdicts},
    record::{Question, Task, Timing},
};

/// What is left of `earned`, and what the delay cost. Work that waits for its time has no points
/// yet, if a penalty could apply to it.
fn after_penalty(
    earned: Option<Points>,
    timing: Timing,
    awaits_time: bool,
    per_day: f64,
) -> (Option<Points>, Delay) {
    let earned = earned.filter(|it| !awaits_time || per_day == 0.0 || *it == Points::ZERO);
    let (left, penalty) = earned
        .map(|it| it.less(per_day * f64::from(timing.days())))
        .unzip();
    (
        left,
        Delay {
            timing,
            days_late: timing.days(),
            penalty: penalty.unwrap_or_default(),
        },
    )
}

/// The steps' grades and their sum. Without a verdict there are no steps, but marks on them count.
fn steps(task: &Task, judged: Option<&Judged>, decisions: &Decisions) -> (Vec<StepGrade>, Points) {
    let (mut grades, mut sum) = (Vec::new(), Points::ZERO);
    for (i, (step, max)) in task.lesson.steps.iter().zip(task.shares()).enumerate() {
        let judged = judged.and_then(|it| it.steps.get(i));
        let earned = if judged.is_some_and(|it| it.status == Status::Passed) {
            max
        } else {
            Points::ZERO
        };
        let item = Item::Step(task.lesson.id.clone(), step.name.clone());
        let points = decisions.apply(&item, Some(earned)).unwrap_or_default();
        sum = sum + points;
        grades.extend(judged.map(|it| StepGrade {
            name: step.name.clone(),
            status: it.status,
            points,
            max,
            mistake: it.mistake.clone(),
            explanation: it.explanation.clone(),
            only_public: it.only_public,
        }));
    }
    (grades, sum.max(Points::ZERO))
}

/// The lesson's grade, from the candidate that earns the most, and that candidate's place.
pub fn lesson_grade(
    task: &Task,
    work: &Work,
    verdicts: &Verdicts,
    decisions: &Decisions,
    per_day: f64,
) -> (LessonGrade, Option<usize>) {
    let (id, work) = (&task.lesson.id, &work.lessons[&task.lesson.id]);
    let without_file = LessonGrade {
        id: id.clone(),
        status: if work.unreadable.is_some() {
            Outcome::Unreadable
        } else {
            Outcome::Missing
        },
        points: Some(steps(task, None, decisions).1),
        max: task.max,
        reason: work.unreadable.clone(),
        file: None,
        sha256: None,
        delay: Delay::default(),
        steps: Vec::new(),
        has_work: false,
    };
    let with_file = |file: &Candidate| {
        let verdict = verdicts.get(&(&**id, file.sha256)).cloned();
        let verdict = verdict.unwrap_or(Err("it was not judged".into()));
        let (steps, earned) = steps(task, verdict.as_ref().ok(), decisions);
        let earned = verdict.is_ok().then_some(earned);
        let (points, delay) = after_penalty(earned, file.timing, file.awaits_time, per_day);
        let grade = LessonGrade {
            status: verdict
                .as_ref()
                .map_or(Outcome::GraderError, |it| Outcome::of(it.status)),
            points,
            reason: verdict.err(),
            file: Some(file.path.into()),
            sha256: Some(file.sha256.into()),
            delay,
            steps,
            has_work: file.has_work,
            ..without_file.clone()
        };
        // A file that could not be judged might be the best, so then the lesson has no points yet.
        (
            (
                earned.is_none(),
                points.or(earned),
                file.has_work,
                Reverse(file.timing),
            ),
            grade,
        )
    };
    let best = work
        .candidates
        .iter()
        .map(with_file)
        .enumerate()
        .max_by_key(|(_, (rank, _))| *rank);
    let (place, mut grade) = best.map_or((None, without_file.clone()), |(i, (_, grade))| {
        (Some(i), grade)
    });
    let item = Item::Part(id.clone());
    grade.points = decisions
        .apply(&item, grade.points)
        .map(|it| it.max(Points::ZERO));
    if decisions
        .sets(&item)
        .or(decisions.sets(&Item::Total))
        .is_some()
    {
        grade.delay.penalty = Points::ZERO;
    }
    (grade, place)
}

pub fn question_grade(question: &Question, case: &Case, per_day: f64) -> QuestionGrade {
    let (item, answer) = (
        Item::Part(question.id.clone()),
        case.written.answers.get(&question.id),
    );
    let status = match case.decisions.sets(&item) {
        Some(_) => Written::Marked,
        None if answer.is_none() && case.written.documents.is_empty() => Written::NoAnswer,
        None => Written::Unmarked,
    };
    let earned = case
        .decisions
        .apply(&item, (status == Written::NoAnswer).then_some(Points::ZERO));
    let (timing, awaits_time) = answer
        .map(|it| (it.timing, it.awaits_time))
        .unwrap_or_default();
    let (points, delay) = after_penalty(
        earned.map(|it| it.max(Points::ZERO)),
        timing,
        awaits_time,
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

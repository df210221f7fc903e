//! What the instructor should look at in one student's grade.

use checker::Status;

use super::grades::{LessonGrade, Outcome, StudentGrade, Written};
use crate::{
    base::{points::Points, text::by_item},
    class::{Case, Concern, Flag},
    record::{Settings, Timing},
};

const AWAITS_TIME: &str = "no roster is new enough to say when this work came: download one, and give it with `--roster`. If the last one is new, `--withdraw` the export before this work's";

pub fn flags(case: &Case, grade: &StudentGrade, settings: &Settings) -> Vec<Flag> {
    let mut flags = Vec::new();
    let mut add = |concern, texts: Vec<String>| {
        flags.extend((!texts.is_empty()).then(|| Flag::new(concern, texts.join("; "))))
    };
    let lessons = |is_of_concern: &dyn Fn(&LessonGrade) -> bool| {
        let lessons = grade.lessons.iter().filter(|lesson| is_of_concern(lesson));
        by_item(lessons.map(|lesson| (&*lesson.id, lesson.remark())))
    };
    let questions = |status, remark: &str| {
        let questions = grade.questions.iter().filter(|it| it.status == status);
        by_item(questions.map(|question| (&*question.id, remark.into())))
    };
    add(Concern::NoScore, case.decisions.faults.clone());
    add(Concern::Marks, case.decisions.doubts.clone());
    if !grade.handed_in {
        add(Concern::Missing, grade.shortfalls());
        return flags;
    }
    add(
        Concern::NoScore,
        lessons(&|it| it.points.is_none() && it.status == Outcome::GraderError),
    );
    let is_judged = |id: &str| {
        grade
            .lessons
            .iter()
            .any(|it| it.id == id && it.status != Outcome::GraderError)
    };
    let is_marked = |id: &str| {
        grade
            .questions
            .iter()
            .any(|it| it.id == id && it.status == Written::Marked)
    };
    let undated = grade
        .parts()
        .filter(|(id, points, _)| points.is_none() && (is_judged(id) || is_marked(id)));
    add(
        Concern::NoScore,
        by_item(undated.map(|it| (it.0, AWAITS_TIME.into()))),
    );
    add(
        Concern::Unreadable,
        lessons(&|it| it.status == Outcome::Unreadable),
    );
    add(
        Concern::OnlyPublic,
        lessons(&|it| it.steps.iter().any(|step| step.only_public)),
    );
    add(
        Concern::Unmarked,
        questions(Written::Unmarked, "not marked yet"),
    );
    add(
        Concern::CompileError,
        lessons(&|it| {
            it.status == Outcome::CompileError
                || it
                    .steps
                    .iter()
                    .any(|step| step.status == Status::CompileError)
        }),
    );
    let zeros = grade
        .lessons
        .iter()
        .filter(|it| it.file.is_some() && it.max > Points::ZERO && it.points == Some(Points::ZERO));
    add(
        Concern::Zero,
        match grade.total == Some(Points::ZERO) {
            true => vec!["0 in all".into()],
            false => by_item(zeros.map(|lesson| (&*lesson.id, "no points".into()))),
        },
    );
    let missing = lessons(&|it| it.status == Outcome::Missing);
    add(
        Concern::Missing,
        [missing, questions(Written::NoAnswer, "no answer, so 0")].concat(),
    );
    let mut late = grade.delays();
    let has_no_time = grade.parts().any(|it| it.2.timing == Timing::Flagged);
    if has_no_time && (settings.penalty_per_day > 0.0 || case.has_extension) {
        late.push(
            "the export does not say when it came, so no penalty or extension was applied".into(),
        );
    }
    add(Concern::Late, late);
    flags
}

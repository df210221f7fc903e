//! Each student's total.

use super::{
    flags::flags,
    grades::{FORMAT_VERSION, Gradebook, LessonGrade, StudentGrade},
    parts::{lesson_grade, question_grade},
    three_way::settle,
};
use crate::{
    base::{points::Points, text::some_of},
    class::{Candidate, Case, Class, Concern, Flag, Item},
    judge::Verdicts,
    lms::{BY_HAND, Column},
    record::{Facts, Settings},
};

/// `sandbox` says whether the verdicts were reached in one.
pub fn score(
    class: &Class,
    facts: &Facts,
    settings: &Settings,
    verdicts: &Verdicts,
    sandbox: bool,
) -> Gradebook {
    let column = class.sheet.as_ref().map(|sheet| &sheet.1);
    let platform = facts.roster().map_or(BY_HAND, |roster| roster.platform);
    let grade = |case| student_grade(case, settings, verdicts, column, platform.id());
    Gradebook {
        format_version: FORMAT_VERSION,
        title: settings.title.clone(),
        sandbox,
        max: settings.max(),
        notices: class.notices.clone(),
        students: class.cases.iter().map(grade).collect(),
    }
}

fn student_grade(
    case: &Case,
    settings: &Settings,
    verdicts: &Verdicts,
    column: Option<&Column>,
    platform: &'static str,
) -> StudentGrade {
    let (student, decisions, per_day) = (&case.student, &case.decisions, settings.penalty_per_day);
    let (mut lessons, mut doubts, mut plain_notes) = (Vec::new(), Vec::new(), Vec::new());
    for task in &settings.tasks {
        let (grade, chosen) = lesson_grade(task, &case.work, verdicts, decisions, per_day);
        if let Some(chosen) = chosen {
            let candidates = &case.work.lessons[&task.lesson.id].candidates;
            let (id, Candidate { path, rivals, .. }) = (&grade.id, &candidates[chosen]);
            doubts.extend((!rivals.is_empty()).then(|| {
                format!(
                    "{id}: ambiguous: graded `{path}`, and not {}",
                    some_of(rivals)
                )
            }));
            plain_notes.extend(later_file_note(&grade, &candidates[chosen + 1..]));
        }
        lessons.push(grade);
    }
    doubts.extend(case.work.notes.iter().chain(&case.written.note).cloned());
    let questions: Vec<_> = settings
        .questions
        .iter()
        .map(|it| question_grade(it, case, per_day))
        .collect();
    let set_aside = case
        .written
        .answers
        .iter()
        .filter(|it| it.1.late_version.is_some());
    plain_notes.extend(
        set_aside.map(|(id, _)| {
            format!("{id}: the earlier answer counts, because the later one was late")
        }),
    );

    let parts = lessons
        .iter()
        .map(|it| it.points)
        .chain(questions.iter().map(|it| it.points));
    let own = decisions
        .apply(&Item::Total, parts.sum())
        .filter(|_| decisions.faults.is_empty());
    let own = own.map(|total| total.max(Points::ZERO));
    let settled = settle(case, own, settings, column);
    let mut grade = StudentGrade {
        student: student.person.id.clone(),
        name: student.person.name.clone(),
        platform: student.platform().map_or(platform, |it| it.id()),
        group: student.person.group.clone(),
        handed_in: !student.uploads.is_empty(),
        late: lessons
            .iter()
            .map(|it| it.delay)
            .chain(questions.iter().map(|it| it.delay))
            .any(|it| it.timing.is_late()),
        total: settled.total.or(own),
        is_from_platform: settled.total.is_some(),
        entry: settled.entry,
        max: settings.max(),
        feedback: format!("feedback/{}.html", case.file_name),
        notes: [doubts.clone(), plain_notes].concat(),
        flags: [student.flags.clone(), settled.flags].concat(),
        marks: decisions.marks.clone(),
        lessons,
        questions,
    };
    grade
        .flags
        .extend((!doubts.is_empty()).then(|| Flag::new(Concern::Files, doubts.join("; "))));
    grade.flags.extend(flags(case, &grade, settings));
    grade
}

/// Says why a file that came after the graded one does not count.
fn later_file_note(grade: &LessonGrade, later: &[Candidate]) -> Option<String> {
    let (id, path, last) = (&grade.id, grade.file.as_ref()?, later.last()?);
    let other = match last.path == path {
        true => "the later upload of that name".into(),
        false => format!("`{}`", last.path),
    };
    let why = match (last.has_work, last.timing.is_late()) {
        (false, _) => "has no step written",
        (true, true) => "was late, and would earn no more",
        (true, false) => "would earn no more",
    };
    Some(format!("{id}: graded `{path}`, because {other} {why}"))
}

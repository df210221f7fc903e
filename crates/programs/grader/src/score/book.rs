//! Each student's total.

use super::{
    flags::flags,
    grades::{FORMAT_VERSION, Gradebook, StudentGrade},
    parts::{lesson_grade, question_grade},
    three_way::settle,
};
use crate::{
    base::{
        points::Points,
        text::{line, some_of},
    },
    class::{Candidate, Case, Class, Concern, Item},
    judge::Verdicts,
    lms::BY_HAND,
    record::Facts,
};

const UNWRITTEN: &str = "has no step written";

/// `sandbox` says whether the verdicts were reached in one.
pub fn score(class: &Class, verdicts: &Verdicts, sandbox: bool) -> Gradebook {
    let grade = |case| student_grade(case, class.facts, verdicts);
    Gradebook {
        format_version: FORMAT_VERSION,
        title: class.facts.settings.title.clone(),
        sandbox,
        max: class.facts.settings.max(),
        notices: class.notices.clone(),
        students: class.cases.iter().map(grade).collect(),
    }
}

fn student_grade(case: &Case, facts: &Facts, verdicts: &Verdicts) -> StudentGrade {
    let (student, decisions, settings) = (&case.student, &case.decisions, facts.settings);
    let (per_day, platform) = (settings.penalty_per_day, facts.roster_platform());
    let mut grade = StudentGrade {
        student: student.person.id.clone(),
        name: student.person.name.clone(),
        who: line(&student.person.who()),
        platform: student.platform().or(platform).unwrap_or(BY_HAND).id(),
        group: student.person.group.clone(),
        handed_in: !student.uploads.is_empty(),
        max: settings.max(),
        feedback: format!("feedback/{}.html", case.file_name),
        flags: student.flags.clone(),
        marks: decisions.marks.clone(),
        ..StudentGrade::default()
    };
    // The doubts are for the instructor too. The other notes are only for the student.
    let mut doubts = Vec::new();
    for task in &settings.tasks {
        let (id, work) = (&task.lesson.id, &case.work.lessons[&task.lesson.id]);
        let (lesson, from_chosen) = lesson_grade(task, work, verdicts, decisions, per_day);
        if let [file, later @ ..] = from_chosen {
            let (path, rivals) = (file.path, some_of(&file.rivals));
            let doubt = format!("{id}: ambiguous: graded `{path}`, and not {rivals}");
            doubts.extend((!rivals.is_empty()).then_some(doubt));
            let why = later.last().map(|it| why_passed_over(it, path));
            let why = why.or(file.unwritten.map(|it| format!("`{it}` {UNWRITTEN}")));
            let note = why.map(|why| format!("{id}: graded `{path}`, because {why}"));
            grade.notes.extend(note);
        }
        grade.lessons.push(lesson);
    }
    for question in &settings.questions {
        let (id, answers) = (&question.id, &case.written.answers);
        let late_version = answers.get(id).and_then(|it| it.late_version.as_ref());
        let note = format!("{id}: the earlier answer counts, because the later one was late");
        grade.notes.extend(late_version.map(|_| note));
        grade
            .questions
            .push(question_grade(question, case, per_day));
    }
    doubts.extend(case.work.notes.iter().chain(&case.written.note).cloned());
    grade
        .flags
        .extend((!doubts.is_empty()).then(|| Concern::Files.flag(doubts.join("; "))));
    grade.notes.splice(..0, doubts);
    let is_late = grade.parts().any(|(.., delay)| delay.timing.is_late());

    let own = decisions.apply(&Item::Total, grade.parts().map(|it| it.1).sum());
    let own = own.filter(|_| decisions.faults.is_empty());
    let own = own.map(|total| total.max(Points::ZERO));
    let (from_platform, entry) = settle(case, own, facts, &mut grade.flags);
    (grade.total, grade.entry) = (from_platform.or(own), entry);
    (grade.is_from_platform, grade.late) = (from_platform.is_some(), is_late);
    grade.flags.extend(flags(case, &grade, settings));
    grade
}

/// Says why a file that came after the `graded` one does not count.
fn why_passed_over(file: &Candidate, graded: &str) -> String {
    let why = match (file.has_work, file.timing.is_late()) {
        (false, _) => UNWRITTEN,
        (true, true) => "was late, and would earn no more",
        (true, false) => "would earn no more",
    };
    match file.path == graded {
        true => format!("the later upload of that name {why}"),
        false => format!("`{}` {why}", file.path),
    }
}

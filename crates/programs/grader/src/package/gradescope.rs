//! `cargo xtask gradescope`, and what its bundle runs for each submission.

use std::{
    collections::BTreeMap,
    path::Path,
    time::{Duration, Instant},
};

use anyhow::Result;
use checker::Status;
use cli::instructor::Assignment;
use course::{Course, Part, Side};
use plumbing::{Scratch, files};
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use super::archive::{Package, ensure_replaceable};
use crate::{
    base::{
        points::Points,
        text::{counted, line, some_of},
    },
    class::{Attempt, Decisions, Work},
    intake::{Recogniser, read_one_student},
    judge::{Judge, Judged, Judgement, Verdicts, Workshop},
    output::{explanation, step_report},
    record::{Secret, Task},
    score::lesson_grade,
};

pub(super) const KIND: &str = "Polylings autograder";
const SETUP: &str = include_str!("../../assets/setup.sh");
const SETTINGS: &str = "assignment.json";
/// No search for a suspect line starts after this, since a time-out would score 0.
const LAST_SEARCH: Duration = Duration::from_secs(240);

#[derive(Serialize, Deserialize)]
struct Settings {
    lessons: Vec<String>,
    points: Vec<String>,
}

fn tasks<'a>(course: &'a Course, lessons: &[String], points: &[String]) -> Result<Vec<Task<'a>>> {
    let mut tasks: Vec<Task> = course
        .assigned(lessons)?
        .into_iter()
        .map(Task::new)
        .collect();
    Task::apply_options(&mut tasks, course, points)?;
    Ok(tasks)
}

pub fn bundle(course: &Course, assignment: &Assignment, out: &Path) -> Result<()> {
    ensure_replaceable(out, KIND)?;
    let lessons = course.assigned(&assignment.lessons)?;
    let tasks = tasks(course, &assignment.lessons, &assignment.points)?;
    let secret = assignment
        .secret
        .as_deref()
        .map_or_else(Secret::random, Secret::read)?;
    let mut package = Package::workspace(
        course,
        &lessons,
        &["crates/programs/grader", course::layout::LESSONS],
    )?;
    for lesson in &lessons {
        package.copy(course, &lesson.path(Part::Answer(Side::Solutions)))?;
    }
    let mut package = package.inside("course");
    let settings = Settings {
        lessons: lessons.iter().map(|lesson| lesson.id.clone()).collect(),
        points: assignment.points.clone(),
    };
    package.put(SETTINGS, serde_json::to_string_pretty(&settings)?);
    package.put(Secret::FILE, secret.file_content());
    package.put(
        "setup.sh",
        SETUP.replace("RUST_VERSION", env!("CARGO_PKG_RUST_VERSION")),
    );
    package.put(
        "run_autograder",
        include_str!("../../assets/run_autograder.sh"),
    );
    package.write_zip(out, KIND)?;
    println!(
        "Wrote {}, with {} worth {} points. It holds the solutions and the secret: keep it from students.",
        out.display(),
        counted(lessons.len(), "lesson"),
        tasks.iter().map(|task| task.max).sum::<Points>()
    );
    Ok(())
}

/// Grades `root/submission` into `root/results/results.json`.
pub fn autograde(course: &Course, root: &Path) -> Result<()> {
    let started = Instant::now();
    let [source, submission, results] =
        ["source", "submission", "results"].map(|name| root.join(name));
    let write = |mut result: Value| {
        result["execution_time"] = started.elapsed().as_secs().into();
        files::write(&results.join("results.json"), result.to_string())
    };
    // With no score and no tests, Gradescope shows that the autograder failed, and not a zero.
    let unscored = || {
        write(
            json!({"output": "The grader did not finish, so there is no score yet. Tell your instructor."}),
        )
    };
    unscored()?;

    let settings: Settings = serde_json::from_str(&files::read_text(&source.join(SETTINGS))?)?;
    let tasks = tasks(course, &settings.lessons, &settings.points)?;
    let lessons = course.assigned(&settings.lessons)?;
    let workshop = Workshop::hosted(course, &[&source, &submission, &results])?;
    let scratch = Scratch::new_in(&workshop.build_folder()?)?;
    let (secret, cache) = (
        Secret::read(&source.join(Secret::FILE))?,
        scratch.path().join("verdicts"),
    );
    let judge = Judge::new(course, workshop, &lessons, &secret, scratch.path(), cache)?;

    let (upload, texts) = read_one_student(&submission, scratch.path())?;
    let text = |hash: &str| texts.get(hash).map_or("", String::as_str);
    let recogniser = Recogniser::new(&course.lessons)?;
    let work = Work::of(&[Attempt::only(&upload)], &tasks, &recogniser, &texts);
    let (mut notes, mut tests, mut answers) = (work.notes.clone(), BTreeMap::new(), Vec::new());
    for task in &tasks {
        // One attempt gives a lesson at most one candidate.
        let file = work.lessons[&task.lesson.id].candidates.first();
        let rivals = file.filter(|it| !it.rivals.is_empty());
        notes.extend(
            rivals.map(|it| format!("graded `{}`, and not {}", it.path, some_of(&it.rivals))),
        );
        answers.extend(file.map(|file| (task, file.sha256)));
        tests.insert(&task.lesson.id, tests_of(task, &work, None));
    }
    let notes: Vec<String> = notes.iter().map(|note| line(note)).collect();
    let scored = |tests: &BTreeMap<_, Vec<Value>>| {
        let tests: Vec<_> = tests.values().flatten().collect();
        write(json!({"output": notes.join("\n"), "output_format": "text", "tests": tests}))
    };
    // The scores come first, and then the slower search for suspect lines.
    for searches in [false, true] {
        for &(task, hash) in &answers {
            if searches && started.elapsed() > LAST_SEARCH {
                break;
            }
            match judge.judgement(task.lesson, text(hash), searches) {
                Ok(it) => tests.insert(&task.lesson.id, tests_of(task, &work, Some((hash, &it)))),
                Err(_) if searches => continue,
                Err(error) => return unscored().and(Err(error.context("grader error"))),
            };
            scored(&tests)?;
        }
    }
    scored(&tests)
}

/// Gradescope's test for each step. `judged` is the hash of the lesson's file and its verdict, once
/// it has one.
fn tests_of(task: &Task, work: &Work, judged: Option<(&str, &Judgement)>) -> Vec<Value> {
    let lesson = task.lesson;
    let verdicts: Verdicts = judged
        .iter()
        .map(|(hash, it)| ((&*lesson.id, *hash), Ok(Judged::of(&it.verdict))))
        .collect();
    let work = &work.lessons[&lesson.id];
    let (grade, _) = lesson_grade(task, work, &verdicts, &Decisions::default(), 0.0);
    let test = |(i, max): (usize, Points)| {
        let output = match judged {
            Some((_, verdict)) => step_report(verdict, i),
            None if grade.file.is_some() => {
                "The grader was stopped before it had finished this lesson.".into()
            }
            None => line(&explanation(&grade)),
        };
        let step = grade.steps.get(i);
        json!({
            "name": format!("{}: {}", lesson.id, lesson.steps[i].name),
            "number": format!("{}.{}", lesson.number(), i + 1),
            "score": step.map_or(Points::ZERO, |step| step.points),
            "max_score": max,
            "status": if step.is_some_and(|it| it.judged.status == Status::Passed) { "passed" } else { "failed" },
            "output": output,
            "output_format": "text",
            "visibility": "visible",
        })
    };
    task.shares().into_iter().enumerate().map(test).collect()
}

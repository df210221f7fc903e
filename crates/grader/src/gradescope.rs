//! `cargo xtask gradescope`, and what its bundle runs for each submission.

use std::{
    collections::BTreeMap,
    path::Path,
    slice,
    time::{Duration, Instant},
};

use anyhow::{Result, bail};
use checker::{Kit, Status, Verdict};
use cli::instructor::Assignment;
use course::{Course, Part, Side};
use plumbing::files;
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use crate::{
    feedback::{explanation, step_report},
    grades::{LessonGrade, StepGrade},
    intake::{Export, Handed, Wanted, owners},
    marking::Marker,
    package::{Package, ensure_replaceable},
    points::Points,
    results::SECRET,
    sandbox,
    secret::Secret,
    settings::Task,
    text::{counted, line},
};

const KIND: &str = "Polylings autograder";
const SETUP: &str = include_str!("../assets/setup.sh");
const SETTINGS: &str = "assignment.json";
/// No search for a suspect line starts after this, since a time-out would score 0.
const LAST_SEARCH: Duration = Duration::from_secs(240);

#[derive(Serialize, Deserialize)]
struct Settings {
    lessons: Vec<String>,
    points: Vec<String>,
}

pub fn bundle(course: &Course, assignment: &Assignment, out: &Path) -> Result<()> {
    ensure_replaceable(out, KIND)?;
    let lessons = course.select(&assignment.lessons)?;
    let points = Points::of_lessons(course, &lessons, &assignment.points)?;
    let secret = assignment
        .secret
        .as_deref()
        .map_or_else(Secret::random, Secret::read)?;
    let mut package = Package::workspace(
        course,
        &lessons,
        &["crates/grader", course::layout::LESSONS],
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
    package.put(SECRET, secret.file_content());
    package.put(
        "setup.sh",
        SETUP.replace("RUST_VERSION", env!("CARGO_PKG_RUST_VERSION")),
    );
    package.put("run_autograder", include_str!("../assets/run_autograder"));
    package.write_zip(out, KIND)?;
    println!(
        "Wrote {}, with {} worth {} points. It holds the solutions and the secret: keep it from students.",
        out.display(),
        counted(lessons.len(), "lesson"),
        points.into_iter().sum::<Points>()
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
    let lessons = course.select(&settings.lessons)?;
    let points = Points::of_lessons(course, &lessons, &settings.points)?;
    let kit = Kit::ready(course)?;
    // Beside the kit, since the user that students' code runs as may not enter the course.
    let scratch = tempfile::tempdir_in(kit.folder.join("../..").canonicalize()?)?;
    let confinement = sandbox::hosted(course, &kit, &[&source, &submission, &results])?;
    let mut bench = sandbox::workbench(kit, scratch.path());
    bench.confinement = Some(confinement);
    let secret = Secret::read(&source.join(SECRET))?;
    let marker = Marker::new(&lessons, bench, &secret, scratch.path().join("marks"))?;

    let (export, texts) = Export::of_one(&submission, &course.lessons, scratch.path())?;
    let owners = owners(slice::from_ref(&export), &|_| None);
    let uploads: Vec<_> = owners.iter().flat_map(|owner| &owner.uploads).collect();
    let work = Wanted::new(&lessons, None)?.work(&uploads);
    let notes: Vec<String> = work.notes.iter().map(|note| line(note)).collect();
    let tasks = lessons
        .iter()
        .zip(points)
        .map(|(&lesson, max)| Task { lesson, max });
    let (mut tests, mut answers) = (BTreeMap::new(), Vec::new());
    for task in tasks {
        let handed = &work.lessons[&task.lesson.id];
        let cause = match handed {
            Handed::Failed(error) => bail!("grader error: {error}"),
            Handed::In(answer) => {
                answers.push((task, &texts[&answer.sha256]));
                "The grader was stopped before it had finished this lesson.".into()
            }
            _ => line(&explanation(&LessonGrade::without_answer(task, handed))),
        };
        let test = |i| test(task, i, None, &cause);
        tests.insert(
            &task.lesson.id,
            (0..task.lesson.steps.len()).map(test).collect(),
        );
    }
    let scored = |tests: &BTreeMap<_, Vec<Value>>| {
        let tests: Vec<_> = tests.values().flatten().collect();
        write(json!({"output": notes.join("\n"), "output_format": "text", "tests": tests}))
    };
    for &(task, source) in &answers {
        let marked = marker.mark(&[(task.lesson, source)]).remove(0);
        let marked = marked.or_else(|error| unscored().and(Err(error.context("grader error"))))?;
        tests.insert(&task.lesson.id, tests_of(task, &marked.verdict));
        scored(&tests)?;
    }
    for &(task, source) in answers
        .iter()
        .take_while(|_| started.elapsed() < LAST_SEARCH)
    {
        if let Ok(marked) = marker.explain(task.lesson, source) {
            tests.insert(&task.lesson.id, tests_of(task, &marked.verdict));
        }
    }
    scored(&tests)
}

fn tests_of(task: Task, verdict: &Verdict) -> Vec<Value> {
    let steps = LessonGrade::of(task, Ok(verdict)).steps;
    let test = |(i, step)| test(task, i, Some(step), &step_report(verdict, i));
    steps.iter().enumerate().map(test).collect()
}

/// Gradescope's test for step `i`, which has a grade if it was run.
fn test(Task { lesson, max }: Task, i: usize, grade: Option<&StepGrade>, output: &str) -> Value {
    let has_passed = grade.is_some_and(|grade| grade.status == Status::Passed);
    json!({
        "name": format!("{}: {}", lesson.id, lesson.steps[i].name),
        "number": format!("{}.{}", lesson.number(), i + 1),
        "score": grade.map_or(Points::ZERO, |grade| grade.points),
        "max_score": max.share(i, lesson.steps.len()),
        "status": if has_passed { "passed" } else { "failed" },
        "output": output,
        "output_format": "text",
        "visibility": "visible",
    })
}

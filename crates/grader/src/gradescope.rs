//! `cargo xtask gradescope`, and what its bundle runs for each submission.

use std::{path::Path, time::Instant};

use anyhow::{Result, bail};
use checker::{Kit, Status};
use cli::instructor::Assignment;
use course::{Course, Lesson, Part, Side};
use plumbing::{files, text::without_colour};
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use crate::{
    feedback::explanation,
    grades::LessonGrade,
    intake::{Handed, Submission},
    marking::{Marked, Marker},
    package::{Package, ensure_replaceable},
    points::Points,
    results::SECRET,
    sandbox,
    secret::Secret,
    text::{counted, line},
};

const KIND: &str = "Polylings autograder";
const SETUP: &str = include_str!("../assets/setup.sh");
const SETTINGS: &str = "assignment.json";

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

    let work =
        Submission::in_folder(&submission)?.read(&lessons, &course.lessons, scratch.path())?;
    let notes: Vec<String> = work.notes.iter().map(|note| line(note)).collect();
    let (mut places, mut answers, mut tests) = (Vec::new(), Vec::new(), Vec::new());
    for (i, handed) in work.lessons.iter().enumerate() {
        let mut cause = explanation(&LessonGrade::of(lessons[i], points[i], handed, None));
        if let Handed::In(answer) = handed {
            places.push(i);
            answers.push((lessons[i], answer.source.as_str()));
            cause = "The grader was stopped before it had finished this lesson.".into();
        }
        tests.push(tests_of(lessons[i], points[i], Err(&cause)));
    }
    let scored = |tests: &[Vec<Value>]| json!({"output": notes.join("\n"), "output_format": "text", "tests": tests.concat()});
    for (i, (lesson, source)) in places.into_iter().zip(answers) {
        match marker.explain(lesson, source) {
            Ok(marked) => tests[i] = tests_of(lesson, points[i], Ok(&marked)),
            Err(error) => {
                unscored()?;
                bail!("grader error: {error:#}");
            }
        }
        write(scored(&tests))?;
    }
    write(scored(&tests))
}

/// One of Gradescope's tests for each step, given the lesson's mark or why it has none.
fn tests_of(lesson: &Lesson, points: Points, marked: Result<&Marked, &str>) -> Vec<Value> {
    let test = |i: usize| {
        let (passed, output) = match marked.map(|marked| &marked.verdict) {
            Err(cause) => (false, line(cause)),
            Ok(verdict)
                if verdict
                    .steps
                    .iter()
                    .position(|step| step.status == Status::CompileError)
                    == Some(i) =>
            {
                (false, without_colour(&verdict.message))
            }
            Ok(verdict) => {
                let step = &verdict.steps[i];
                (
                    step.status == Status::Passed,
                    format!("{}\n\n{}", step.message(), step.output),
                )
            }
        };
        let share = points.share(i, lesson.steps.len());
        json!({
            "name": format!("{}: {}", lesson.id, lesson.steps[i].name),
            "number": format!("{}.{}", lesson.number(), i + 1),
            "score": if passed { share } else { Points::default() },
            "max_score": share,
            "status": if passed { "passed" } else { "failed" },
            "output": output.trim_end(),
            "output_format": "text",
            "visibility": "visible",
        })
    };
    (0..lesson.steps.len()).map(test).collect()
}

//! `cargo xtask check`.

use anstream::println;
use anyhow::Result;
use checker::{Cause, Checker, Status, StepVerdict, Verdict};
use course::{Lesson, Part, Side};
use explain::{Advice, Findings, Suspect, advise, explain};
use plumbing::text::without_colour;
use serde_json::{Value, json};

use crate::show::{self, BOLD};

/// Returns whether every lesson asked for passes.
pub fn run(checker: &Checker, words: &[String], json: bool, shows_rustc: bool) -> Result<bool> {
    let course = checker.course;
    let lessons = course.select(words)?;
    // Built now even if no lesson needs it yet: the learner can read the first page meanwhile.
    checker.kit().build(course)?;
    let mut verdicts = checker.verdicts(&lessons)?;
    let passes = |lesson: &Lesson| Verdict::passed_among(&verdicts, lesson);
    let mut to_do: Vec<&Lesson> = match words.is_empty() && checker.side == Side::Exercises {
        true => course.to_do(passes).collect(),
        false => lessons.iter().copied().filter(|it| !passes(it)).collect(),
    };
    // A warm-up that the learner has skipped does not count, unless they wrote something wrong in it.
    if to_do.is_empty() {
        let has_fault = |it: &Verdict| !matches!(it.status, Status::Passed | Status::Todo);
        let rows = lessons.iter().zip(&verdicts);
        to_do.extend(rows.filter(|row| has_fault(row.1)).map(|row| *row.0));
    }
    let is_to_do = |lesson: &Lesson| to_do.iter().any(|it| it.id == lesson.id);
    let all_pass = to_do.is_empty();
    if json {
        let explained = |(lesson, verdict): (&Lesson, Verdict)| match verdict.status {
            Status::Todo if !is_to_do(lesson) => Ok(as_json((verdict, Findings::default()))),
            _ => explain(checker, lesson).map(as_json),
        };
        let rows = lessons.into_iter().zip(verdicts);
        let lessons: Vec<_> = rows.map(explained).collect::<Result<_>>()?;
        println!("{:#}", json!({ "lessons": lessons }));
        return Ok(all_pass);
    }

    for (lesson, verdict) in lessons.iter().zip(&mut verdicts) {
        if lesson.is_warm_up() && is_to_do(lesson) {
            *verdict = checker.verdict(lesson)?;
        }
    }
    let rows: Vec<(&Lesson, &Verdict)> = lessons.into_iter().zip(&verdicts).collect();
    let mut open = rows.iter().filter(|row| is_to_do(row.0)).peekable();
    let first_open = open.peek().copied();
    let detailed: Vec<_> = match (rows.len(), words.is_empty()) {
        (1, _) => rows.iter().collect(),
        (_, true) => open.take(1).collect(),
        (_, false) => open.collect(),
    };
    if rows.len() > 1 {
        print(&show::by_part(&rows, None));
        print(&show::progress(&verdicts));
    }
    // The lesson to work on comes last, beside the line that names it.
    for (lesson, verdict) in detailed.into_iter().rev() {
        print_details(checker, lesson, verdict, shows_rustc)?;
    }
    let next = match first_open {
        Some((lesson, verdict)) => next_task(checker, lesson, verdict),
        None => after_passing(checker, rows.last().map(|row| row.0)),
    };
    println!("{}", show::fitted(&format!("{BOLD}Next:{BOLD:#} {next}")));
    Ok(all_pass)
}

fn print(paragraph: &str) {
    if !paragraph.is_empty() {
        println!("{}\n", show::fitted(paragraph));
    }
}

/// A terminal shows the end of a long output, so the most important problem comes last.
fn print_details(
    checker: &Checker,
    lesson: &Lesson,
    verdict: &Verdict,
    shows_rustc: bool,
) -> Result<()> {
    let mut paragraphs = vec![show::heading(lesson, verdict), show::steps(verdict)];
    let position = if verdict.passed() {
        paragraphs.len()
    } else {
        0
    };
    paragraphs.insert(position, show::experiment(checker.course, verdict));
    print(&show::joined(paragraphs));
    print(&match shows_rustc {
        true => verdict.message(),
        false => show::full_errors_notice(
            verdict,
            &format!("`cargo xtask check {} --rustc`", lesson.number()),
        ),
    });
    let print_problems = |findings| {
        print(&show::joined(
            show::problems(verdict, &findings).into_iter().rev(),
        ))
    };
    if verdict.status == Status::CompileError {
        print_problems(advise(checker, lesson)?.1);
    } else if verdict.steps.iter().filter(|step| step.is_wrong()).count() > 1 {
        print_problems(explain(checker, lesson)?.1);
    } else {
        // The only wrong step comes last, so its diagnosis need not wait for the search.
        print_problems(advise(checker, lesson)?.1);
        let (_, findings) = explain(checker, lesson)?;
        print(&show::joined(
            findings.steps.iter().map(show::step_findings),
        ));
    }
    Ok(())
}

fn as_json((verdict, findings): (Verdict, Findings)) -> Value {
    let suspect = |it: &Suspect| json!({"line": it.place.line, "question": it.question});
    let advice = |it: &Advice| json!({"line": it.line, "text": it.text()});
    let step = |step: &StepVerdict| {
        json!({
            "name": step.name,
            "status": step.status,
            "message": step.message(),
            "mistake": step.mistake(),
            "advice": findings.advice_on(&step.name).map(advice).collect::<Value>(),
            "output": step.output,
            "suspects": findings.suspects(&step.name).iter().map(suspect).collect::<Value>(),
        })
    };
    json!({
        "id": verdict.id,
        "status": verdict.status,
        "message": without_colour(&verdict.message()),
        "advice": findings.advice.iter().map(advice).collect::<Value>(),
        "warnings": without_colour(&verdict.warnings),
        "steps": verdict.steps.iter().map(step).collect::<Value>(),
        "output": verdict.output,
        "figures": verdict.figures.iter().map(|path| path.to_string_lossy()).collect::<Value>(),
    })
}

fn next_task(checker: &Checker, lesson: &Lesson, verdict: &Verdict) -> String {
    let side = checker.side;
    let (file, page, number) = (lesson.file(side), lesson.page(), lesson.number());
    let step = verdict.current_step().map_or("", |step| &step.name);
    let task = match verdict.status {
        _ if !lesson.path(Part::Answer(side)).exists() => format!("bring back {file}"),
        Status::CompileError => format!("make {file} compile"),
        _ if matches!(
            verdict.current_step().and_then(StepVerdict::cause),
            Some(Cause::Unmended)
        ) =>
        {
            format!("read {page}, and fix `{step}` in {file}")
        }
        Status::Todo => format!("read {page}, and write `{step}` in {file}"),
        _ => format!("fix `{step}` in {file}"),
    };
    match side {
        Side::Solutions => {
            format!("{task}, or if it changed on purpose, run `cargo xtask renew {number}`.")
        }
        Side::Exercises => format!(
            "{task}.\n      `cargo xtask watch` checks each time you save.\n      \
             `cargo xtask play {number}` shows the lesson in a browser, with its sliders.\n      \
             `cargo xtask hint {number}` helps if you are stuck."
        ),
    }
}

fn after_passing(checker: &Checker, last: Option<&Lesson>) -> String {
    let course = checker.course;
    if checker.side == Side::Solutions {
        let plots = course.state_folder().join(Side::Solutions.folder());
        return format!(
            "the plots are in {}. `cargo xtask report --solutions` shows them on one page.",
            show::path(course, &plots)
        );
    }
    let is_later = |lesson: &&Lesson| last.is_some_and(|last| lesson.number() > last.number());
    let to_do = || course.to_do(|lesson| checker.known_to_pass(lesson));
    match to_do().find(is_later).or_else(|| to_do().next()) {
        Some(lesson) if last.is_some_and(|last| course.ends_with(last)) => format!(
            "that was the last lesson. {}\n      You can also go back to {}.",
            show::farewell(course),
            lesson.page()
        ),
        Some(lesson) => format!("go on to {}.", lesson.page()),
        None => format!("that is the whole course. {}", show::farewell(course)),
    }
}

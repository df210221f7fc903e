//! One run of the grader, from its options to its pages.

use std::{collections::BTreeMap, path::Path};

use anyhow::{Result, bail, ensure};
use cli::instructor::Grade;
use course::{Course, Lesson};
use plumbing::{Scratch, cores, files};

use super::assignment::Assignment;
use crate::{
    base::text::{counted, line},
    class::{Case, Class},
    intake::Recogniser,
    judge::{Judge, Workshop},
    output::{Folder, Imports, Publisher, fixed_names, terminal},
    record::{Fact, Facts, MarksFolder, Memory, Secret, Settings},
    score::{Comparison, Gradebook, Outcome, rejudged, score},
};

const OTHER_SECRET: &str =
    "`--secret` is not the one kept in this folder, which a run without it would use";

pub fn grade(course: &Course, options: &Grade) -> Result<()> {
    let has_none = "grading needs the solutions, which this copy of the course does not have";
    ensure!(course.has_solutions(), has_none);
    let mut assignment = Assignment::open(course, options)?;
    let is_export = |fact: &Fact| matches!(fact, Fact::Export { .. });
    let has_work = options.path.is_some() || assignment.record.facts.iter().any(is_export);
    let given_secret = options.assignment.secret.as_deref();
    let private = [options.path.as_deref(), Some(&options.out), given_secret];
    let private: Vec<&Path> = private.into_iter().flatten().collect();
    let sandbox = !options.no_sandbox;
    let workshop = Workshop::locate(course, (has_work && sandbox).then_some(&private))?;
    let folder = Folder::open(&options.out, &fixed_names(&assignment.settings))?;
    // Not among the results, whose disk may not allow programs to run.
    let scratch = Scratch::new_in(&course.target_folder().join("polylings"))?;
    let recogniser = Recogniser::new(&course.lessons)?;
    assignment.add_given(options, scratch.path(), &recogniser)?;

    let settings = &assignment.settings;
    let facts = Facts::of(&assignment.record, settings)?;
    let class = Class::of(&facts, &MarksFolder::read(&folder.path)?, &recogniser)?;
    let mut writer = assignment.record.writer(&folder.path);
    let mut save = |news: Option<Fact>| {
        settings.save(&folder.path.join(Settings::FILE))?;
        writer.write(news)?;
        assignment.to_say.iter().for_each(|it| terminal::say(it));
        files::create_folder(&folder.path.join(MarksFolder::NAME))
    };
    if !has_work {
        save(None)?;
        terminal::say("There is no work to grade yet: give an export.");
        terminal::say_path("Settings", &folder.shown(Settings::FILE));
        return Ok(());
    }

    let kept_secret = Secret::kept_in(&folder.path, given_secret)?;
    let given_secret = given_secret.map(Secret::read).transpose()?;
    let secret = given_secret.as_ref().unwrap_or(&kept_secret);
    let (lessons, cache) = (settings.lessons(), folder.state("verdicts"));
    let judge = Judge::new(course, workshop, &lessons, secret, scratch.path(), cache)?;
    let jobs = options.jobs.map_or_else(cores, Into::into);
    let answers = Vec::from_iter(class.cases.iter().map(|case| answers_of(case, &facts)));
    let file_count = answers.iter().map(Vec::len).sum();
    let verdicts = judge.judge_class(answers, jobs);

    let mut book = score(&class, &verdicts, sandbox);
    let Comparison { lines, flags, news } = Comparison::of(&book, &class)?;
    let rejudged = rejudged(&verdicts, &facts.memory)?;
    if !options.accept_course_changes {
        refuse_other_verdicts(rejudged, &lines)?;
    }
    let imports = Imports::of(&book, &class)?;
    for (name, _) in &imports.files {
        // This fails if the file was edited, which is better now than after the feedback.
        folder.keep(name)?;
    }
    for (student, flag) in flags {
        book.students[student].flags.push(flag);
    }
    book.notices.extend(imports.notices);
    book.notices
        .extend((*secret != kept_secret).then(|| OTHER_SECRET.into()));

    let changes = news.changes.clone();
    save((news != Memory::default()).then_some(Fact::Graded(news)))?;
    let lines = (!facts.memory.standings.is_empty()).then_some(&*lines);
    terminal::report(&book, lines, file_count, judge.judged_now());
    let publisher = Publisher {
        folder: &folder,
        class: &class,
        book: &book,
        judge: &judge,
    };
    publisher.write_for_instructor()?;
    // No grade may reach the platform without being in the record.
    let sent = (!imports.sent.is_empty()).then_some(Fact::Sent(imports.sent));
    publisher.publish(&imports.files, &changes, jobs, || writer.write(sent))?;
    ensure_complete(&book, &class.holds)
}

/// Each file that can count, as its lesson, its hash and its text.
fn answers_of<'a>(case: &'a Case, facts: &'a Facts) -> Vec<(&'a Lesson, &'a str, &'a str)> {
    let mut answers = Vec::new();
    for lesson in facts.settings.lessons() {
        for file in &case.work.lessons[&lesson.id].candidates {
            answers.push((lesson, file.sha256, facts.record.text(file.sha256)));
        }
    }
    answers
}

fn refuse_other_verdicts(rejudged: BTreeMap<&str, usize>, changes: &[String]) -> Result<()> {
    let lesson = |(id, count)| format!("{id} ({})", counted(count, "student"));
    let lessons = Vec::from_iter(rejudged.into_iter().map(lesson)).join(", ");
    if !lessons.is_empty() {
        terminal::say_some("would change", changes);
        bail!(
            "files that were graded before now get other verdicts, so the course or the secret has changed. This affects {lessons}. No grade was written. Go back to the version of the course that you handed out, or run the same command with `--accept-course-changes`"
        );
    }
    Ok(())
}

fn ensure_complete(book: &Gradebook, holds: &[String]) -> Result<()> {
    if !holds.is_empty() {
        let why = line(&holds.join("; and "));
        bail!("there is no import file, and the feedback pages are drafts, because {why}");
    }
    let mut unscored = Vec::from_iter(book.students.iter().filter(|it| it.total.is_none()));
    unscored.retain(|grade| {
        grade
            .lessons
            .iter()
            .any(|it| it.status == Outcome::GraderError)
    });
    if !unscored.is_empty() {
        let students = counted(unscored.len(), "student");
        bail!(
            "a grader error left {students} without a score: see the notes, and run the same command again"
        );
    }
    Ok(())
}

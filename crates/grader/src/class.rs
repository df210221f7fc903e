//! `cargo xtask grade`: adds to an assignment's facts, and derives its gradebook and pages.

use std::{
    collections::HashSet,
    fs,
    path::{Path, PathBuf},
};

use anyhow::{Context, Result, ensure};
use checker::Kit;
use cli::instructor::Grade;
use course::Course;
use plumbing::{cores, files, parallel_map};

use crate::{
    cases::{Case, cases},
    copies::likenesses,
    facts::{DETAILS, Facts, HISTORY},
    grades::{FORMAT_VERSION, Gradebook, LessonGrade},
    history::History,
    import::{self, imports},
    intake::Platform,
    marking::Marker,
    progress::Progress,
    publish::{self, Publisher},
    questions::Question,
    report::{self, Report},
    results::Results,
    returns, sandbox,
    scoring::Verdicts,
    secret::sha256,
    settings::{self, Task},
};

pub const GRADES: &str = "grades.csv";
pub const CLASS_PAGE: &str = "class.html";

pub fn grade(course: &Course, options: &Grade) -> Result<()> {
    ensure!(
        course.has_solutions(),
        "grading needs the solutions, which this copy of the course does not have"
    );
    if let Some(path) = &options.path {
        let input = path
            .canonicalize()
            .with_context(|| format!("could not read {}", path.display()))?;
        ensure!(
            options.out.canonicalize().ok() != Some(input),
            "`--out` is the folder of submissions: choose another"
        );
    }
    let mut facts = Facts::read(course, options)?;
    let (kit, given_secret) = (Kit::locate(course)?, options.assignment.secret.as_deref());
    let has_work = options.path.is_some()
        || options.out.join(DETAILS).exists()
        || !facts.archive.exports.is_empty();
    let private = [options.path.as_deref(), Some(&options.out), given_secret];
    let private: Vec<&Path> = private.into_iter().flatten().collect();
    let confinement = (has_work && !options.no_sandbox)
        .then(|| sandbox::confinement(course, &kit, &private))
        .transpose()?;

    let import = import::file_name(
        facts
            .roster
            .as_ref()
            .map_or(Platform::Canvas, |roster| roster.platform),
    );
    // A marker may have filled one in where it lay.
    let blanks = facts
        .settings
        .questions
        .iter()
        .map(Question::blank_marks_file);
    let blanks: Vec<String> = blanks.collect();
    let mut wanted = vec![GRADES, DETAILS, CLASS_PAGE, import, returns::FILE];
    wanted.extend(blanks.iter().map(String::as_str));
    let results = Results::open(&options.out, &wanted)?;
    let scratch = Scratch::new(course, &results)?;
    facts.add(course, options, &results, &scratch.0)?;
    if !has_work {
        report::nothing_yet(&options.out.join(settings::FILE));
        return Ok(());
    }
    let secret = results.secret(given_secret)?;
    let mut notices = facts.notices.clone();
    if results.secret(None).is_ok_and(|kept| kept != secret) {
        notices.push(
            "`--secret` is not the one kept in this folder, which a run without it would use"
                .into(),
        );
    }
    let owners = facts.owners();
    let cases = cases(course, &facts, &owners, &mut notices)?;

    kit.build(course)?;
    let mut bench = sandbox::workbench(kit, &scratch.0);
    bench.confinement = confinement;
    let (settings, lessons) = (&facts.settings, facts.settings.lessons());
    let edition = publish::edition(&bench, settings)?;
    let marker = Marker::new(&lessons, bench, &secret, results.state("verdicts"))?;
    let jobs = options.jobs.map_or_else(cores, Into::into);
    let verdicts = judge(&cases, &facts, &marker, jobs)?;
    let grades = cases
        .iter()
        .map(|case| case.grade(settings, &verdicts, &facts.archive));
    let mut book = Gradebook {
        format_version: FORMAT_VERSION,
        title: settings.title.clone(),
        sandbox: !options.no_sandbox,
        max: settings.max(),
        notices,
        students: grades.collect::<Result<_>>()?,
    };

    let mut history = History::read(&results.state(HISTORY))?;
    let imports = imports(
        &mut book,
        &cases,
        facts.roster.as_ref(),
        settings,
        &mut history,
    )?;
    let changes = history.compare(&mut book, &cases, &facts.previous)?;
    // In this order, a kill leaves no exported grade unknown to us, and no change untold.
    history.save(&results.state(HISTORY))?;
    for import in &imports {
        results.write(import.name, &import.content)?;
    }
    results.write(GRADES, book.csv(settings)?)?;
    let report = Report {
        book: &book,
        folder: &options.out,
    };
    let is_first = facts.previous.students().is_empty();
    report.grades(
        (!is_first).then_some(&changes),
        marker.marked_now(),
        &imports,
    );
    results.write(DETAILS, serde_json::to_string_pretty(&book)? + "\n")?;

    let likenesses = likenesses(
        &cases,
        &lessons,
        &facts.archive,
        &results.state("prints.json"),
    )?;
    results.write(
        CLASS_PAGE,
        book.class_page(&settings.questions, &history, &likenesses)?,
    )?;
    let has_zip = Publisher::new(&facts, &marker, &results, &verdicts, edition)
        .publish(&book, &cases, jobs)?;
    results.remove_stale()?;
    report.pages(&likenesses, has_zip)
}

/// Judges each different answer once, with the others of the first student who has it.
fn judge<'a>(
    cases: &'a [Case],
    facts: &'a Facts,
    marker: &Marker,
    jobs: usize,
) -> Result<Verdicts<'a>> {
    let mut seen = HashSet::new();
    let mut batches: Vec<Vec<(Task, &str)>> = Vec::new();
    for case in cases {
        let answer =
            |task: &Task<'a>| Some((*task, &*case.work.lessons[&task.lesson.id].answer()?.sha256));
        let answers = facts.settings.tasks.iter().filter_map(answer);
        batches.push(
            answers
                .filter(|(task, hash)| seen.insert((&task.lesson.id, *hash)))
                .collect(),
        );
    }
    let progress = Progress::new("Grading", batches.len());
    let judged = parallel_map(&batches, jobs, |batch| -> Result<Verdicts> {
        let read = |(task, hash): &(Task<'a>, &str)| Ok((task.lesson, facts.archive.text(hash)?));
        let texts = batch.iter().map(read).collect::<Result<Vec<_>>>()?;
        let answers: Vec<_> = texts
            .iter()
            .map(|(lesson, source)| (*lesson, &**source))
            .collect();
        let grades = batch
            .iter()
            .zip(marker.mark(&answers))
            .map(|(&(task, hash), marked)| {
                let verdict = marked.as_ref().map(|marked| &marked.verdict);
                ((&*task.lesson.id, hash), LessonGrade::of(task, verdict))
            });
        progress.advance();
        Ok(grades.collect())
    });
    Ok(judged
        .into_iter()
        .collect::<Result<Vec<_>>>()?
        .into_iter()
        .flatten()
        .collect())
}

/// Where programs are built and run: not among the results, whose disk may not allow that.
struct Scratch(PathBuf);

impl Scratch {
    /// It is named after the results, which we have locked, so a killed run's is cleared away.
    fn new(course: &Course, results: &Results) -> Result<Self> {
        let key = sha256(results.folder.as_os_str().as_encoded_bytes());
        let folder = course
            .target_folder()
            .join(format!("polylings/grading-{key:.16}"));
        let _ = fs::remove_dir_all(&folder);
        files::create_folder(&folder)?;
        Ok(Self(folder))
    }
}

impl Drop for Scratch {
    fn drop(&mut self) {
        let _ = fs::remove_dir_all(&self.0);
    }
}

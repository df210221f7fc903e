//! `cargo xtask grade`: adds to an assignment's facts, and derives its gradebook and pages.

use std::{
    fs,
    path::{Path, PathBuf},
};

use anyhow::{Context, Result, bail, ensure};
use cli::instructor::Grade;
use course::{Course, Lesson};
use plumbing::{cores, files};

use crate::{
    base::{
        hash::sha256,
        table,
        text::{counted, line},
    },
    class::{Case, Class, mismatch},
    intake::{Recogniser, Texts, read_export},
    judge::{Judge, Verdicts, Workshop},
    output::{Folder, Imports, Publisher, fixed_names, terminal},
    record::{Fact, Facts, MarksFolder, Memory, Record, Secret, Settings, migrate, set_withdrawn},
    score::{Comparison, Gradebook, Outcome, rejudged, score},
};

pub fn grade(course: &Course, options: &Grade) -> Result<()> {
    ensure!(
        course.has_solutions(),
        "grading needs the solutions, which this copy of the course does not have"
    );
    let mut assignment = Assignment::open(course, options)?;
    let has_work = options.path.is_some()
        || assignment
            .record
            .facts
            .iter()
            .any(|it| matches!(it, Fact::Export { .. }));
    let given_secret = options.assignment.secret.as_deref();
    let private: Vec<&Path> = [options.path.as_deref(), Some(&options.out), given_secret]
        .into_iter()
        .flatten()
        .collect();
    let workshop = Workshop::locate(
        course,
        (has_work && !options.no_sandbox).then_some(&private),
    )?;
    let folder = Folder::open(&options.out, &fixed_names(&assignment.settings))?;
    let (scratch, recogniser) = (
        Scratch::new(course, &folder)?,
        Recogniser::new(&course.lessons)?,
    );
    let new_texts = assignment.add_given(options, &folder, &scratch.0, &recogniser)?;

    // From here on, nothing is added to the record in memory. What is learnt goes to its next files.
    let Assignment {
        settings,
        record,
        said,
        ..
    } = &assignment;
    let facts = Facts::of(record, settings.grade_column.as_deref())?;
    let class = Class::of(
        course,
        &recogniser,
        &facts,
        settings,
        &MarksFolder::read(&folder.path)?,
    )?;
    let mut writer = record.writer(&folder.path);
    let mut save = |news: Option<Fact>| -> Result<()> {
        settings.save(course, &folder.path.join(Settings::FILE))?;
        writer.write(news)?;
        said.iter().for_each(|sentence| terminal::say(sentence));
        files::create_folder(&folder.path.join(MarksFolder::NAME))?;
        new_texts
            .iter()
            .try_for_each(|(hash, text)| copy_to_attempts(&folder, hash, text))
    };
    if !has_work {
        save(None)?;
        let path = folder.shown(Settings::FILE);
        terminal::say(&format!(
            "There is no work to grade yet: give an export. The settings are in {path}."
        ));
        return Ok(());
    }

    let kept_secret = Secret::kept_in(&folder.path, given_secret)?;
    let other_secret = given_secret
        .map(Secret::read)
        .transpose()?
        .filter(|it| *it != kept_secret);
    let secret = other_secret.as_ref().unwrap_or(&kept_secret);
    let judge = Judge::new(
        course,
        workshop,
        &settings.lessons(),
        secret,
        &scratch.0,
        folder.state("verdicts"),
    )?;
    let jobs = options.jobs.map_or_else(cores, Into::into);
    let answers: Vec<_> = class
        .cases
        .iter()
        .map(|case| answers_of(case, settings, record))
        .collect();
    let file_count = answers.iter().map(Vec::len).sum();
    let verdicts = judge.judge_class(answers, jobs);

    let mut book = score(&class, &facts, settings, &verdicts, !options.no_sandbox);
    let Comparison { lines, flags, news } = Comparison::of(&book, &class, &facts.memory)?;
    if !options.accept_course_changes {
        refuse_other_verdicts(settings, &verdicts, &facts.memory, &lines)?;
    }
    let imports = Imports::of(&book, &class, &facts, settings)?;
    imports
        .files
        .iter()
        .try_for_each(|(name, _)| folder.keep(name).map(drop))?;
    let other_secret = other_secret.map(|_| {
        "`--secret` is not the one kept in this folder, which a run without it would use".into()
    });
    book.annotate(flags, imports.notices.iter().cloned().chain(other_secret));

    let mut memory = Memory::default();
    [&facts.memory, &news]
        .into_iter()
        .for_each(|part| memory.update(part));
    save((news != Memory::default()).then_some(Fact::Graded(news)))?;
    let changes = (!facts.memory.standings.is_empty()).then_some(&*lines);
    terminal::report(&book, changes, file_count, judge.judged_now());
    let publisher = Publisher {
        folder: &folder,
        settings,
        facts: &facts,
        class: &class,
        book: &book,
        judge: &judge,
    };
    publisher.write_gradebook()?;
    let staged = publisher.stage(&imports, &memory, jobs)?;
    // In this order, no grade can reach the platform without being in the record.
    writer.write((!imports.sent.is_empty()).then_some(Fact::Sent(imports.sent)))?;
    staged.publish(&folder)?;
    ensure_complete(&book, &class)
}

/// An assignment's settings and record, with this run's changes, which are not saved yet.
struct Assignment<'a> {
    settings: Settings<'a>,
    record: Record,
    /// The lessons before this run's options.
    lessons_so_far: Vec<&'a Lesson>,
    /// What to say once the changes are saved.
    said: Vec<String>,
}

impl<'a> Assignment<'a> {
    /// Writes nothing, so a mistake in the options leaves no folder behind.
    fn open(course: &'a Course, options: &Grade) -> Result<Self> {
        if let Some(path) = &options.path {
            let input = path
                .canonicalize()
                .with_context(|| format!("could not read {}", path.display()))?;
            ensure!(
                options.out.canonicalize().ok() != Some(input),
                "`--out` is the folder of submissions: choose another"
            );
        }
        let mut settings = Settings::read(course, &options.out.join(Settings::FILE))?;
        let mut record = Record::open(&options.out)?;
        if record.facts.is_empty() {
            migrate(course, &options.out, &mut record, &mut settings)?;
        }
        // Version 2 used this setting to point to its own copy of the latest roster.
        settings
            .roster
            .take_if(|path| options.roster.is_some() || path.starts_with("rosters/"));
        let lessons_so_far = settings.lessons();
        settings.apply(course, options)?;
        let names = options
            .withdraw
            .iter()
            .map(|it| (it, true))
            .chain(options.restore.iter().map(|it| (it, false)));
        let said = names.map(|(name, is_withdrawn)| set_withdrawn(&mut record, name, is_withdrawn));
        let said = said.collect::<Result<_>>()?;
        Ok(Self {
            settings,
            record,
            lessons_so_far,
            said,
        })
    }

    /// Adds the run's export and roster, and returns the texts of the export's files.
    fn add_given(
        &mut self,
        options: &Grade,
        folder: &Folder,
        scratch: &Path,
        recogniser: &Recogniser,
    ) -> Result<Texts> {
        let Self {
            settings, record, ..
        } = self;
        let column = settings.grade_column.as_deref();
        let in_settings = settings.roster.as_ref().map(|path| options.out.join(path));
        let roster = options.roster.as_ref().or(in_settings.as_ref());
        if options.path.is_none() && roster.is_none() {
            return Ok(Texts::new());
        }
        let before = Facts::of(record, column)?;
        let (platforms, exports): (Vec<_>, _) =
            (before.platforms().collect(), before.exports.len());
        let full_path = |path: &Path| {
            path.canonicalize()
                .unwrap_or(path.into())
                .display()
                .to_string()
        };
        let mut new_texts = Texts::new();
        if let Some(path) = &options.path {
            let (export, texts) =
                read_export(path, &folder.path, platforms.first().copied(), scratch)?;
            record.add_export(full_path(path), &export, texts.clone())?;
            new_texts = texts;
        }
        if let Some(path) = roster {
            let (text, mark) = table::read_text(path)?;
            if options.roster.is_some() || options.path.is_some() || !record.has_roster(&text) {
                record.add_roster(full_path(path), text, mark);
            }
        }

        let facts = Facts::of(record, column)?;
        let known = platforms.first().copied().or(facts.platforms().next());
        if let Some((known, other)) = known.zip(
            facts
                .platforms()
                .find(|it| Some(*it) != known && !platforms.contains(it)),
        ) {
            bail!(
                "an assignment is on one platform, but this has files from {} and from {}. Give each platform a folder of its own with `--out`, or take a file back with `--withdraw`",
                known.name(),
                other.name()
            );
        }
        // Lessons may be added to an assignment, but a whole other set is another one.
        let mut lessons = settings.lessons();
        if !lessons
            .iter()
            .any(|new| self.lessons_so_far.iter().any(|old| old.id == new.id))
        {
            lessons.clear();
        }
        lessons.extend(&self.lessons_so_far);
        if let Some(path) = options
            .path
            .as_ref()
            .filter(|_| !options.same_assignment && facts.exports.len() > exports)
            && let Some(why) = mismatch(&facts, settings, recogniser, &lessons)
        {
            bail!(
                "{} looks like another assignment's export than those in {}: {}. \
                 Give it a folder of its own with `--out`, or add it here with `--same-assignment`",
                path.display(),
                options.out.display(),
                line(&why)
            );
        }
        Ok(new_texts)
    }
}

/// Each file that can count, as its lesson, its hash and its text.
fn answers_of<'a>(
    case: &'a Case,
    settings: &Settings<'a>,
    record: &'a Record,
) -> Vec<(&'a Lesson, &'a str, &'a str)> {
    let of_lesson = |lesson: &'a Lesson| {
        let candidates = case.work.lessons[&lesson.id].candidates.iter();
        candidates.map(move |file| (lesson, file.sha256, record.text(file.sha256)))
    };
    settings.lessons().into_iter().flat_map(of_lesson).collect()
}

/// These copies are for people to read. The record has the texts too.
fn copy_to_attempts(folder: &Folder, hash: &str, text: &str) -> Result<()> {
    let path = folder.path.join("attempts/files").join(hash);
    if path.exists() {
        Ok(())
    } else {
        files::write(&path, text)
    }
}

fn refuse_other_verdicts(
    settings: &Settings,
    verdicts: &Verdicts,
    memory: &Memory,
    changes: &[String],
) -> Result<()> {
    let lessons = rejudged(settings, verdicts, memory).into_iter();
    let lessons: Vec<String> = lessons
        .map(|(id, count)| format!("{id} ({})", counted(count, "student")))
        .collect();
    if !lessons.is_empty() {
        terminal::say_some("would change", changes);
        bail!(
            "files that were graded before now get other verdicts, so the course or the secret has changed. This affects {}. \
             No grade was written. Go back to the version of the course that you handed out, or run the same command with `--accept-course-changes`",
            lessons.join(", ")
        );
    }
    Ok(())
}

fn ensure_complete(book: &Gradebook, class: &Class) -> Result<()> {
    ensure!(
        class.holds.is_empty(),
        "there is no import file, and the feedback pages are drafts, because {}",
        line(&class.holds.join("; and "))
    );
    let unscored = book.students.iter().filter(|grade| grade.total.is_none());
    let failed = unscored
        .filter(|it| {
            it.lessons
                .iter()
                .any(|it| it.status == Outcome::GraderError)
        })
        .count();
    ensure!(
        failed == 0,
        "a grader error left {} without a score: see the notes, and run the same command again",
        counted(failed, "student")
    );
    Ok(())
}

/// Where programs are built and run. That is not among the results, whose disk may not allow it.
struct Scratch(PathBuf);

impl Scratch {
    /// It is named after the folder, which this run has locked, so a killed run's is cleared away.
    fn new(course: &Course, folder: &Folder) -> Result<Self> {
        let key = sha256(folder.path.as_os_str().as_encoded_bytes());
        let path = course
            .target_folder()
            .join(format!("polylings/grading-{key:.16}"));
        let _ = fs::remove_dir_all(&path);
        files::create_folder(&path)?;
        Ok(Self(path))
    }
}

impl Drop for Scratch {
    fn drop(&mut self) {
        let _ = fs::remove_dir_all(&self.0);
    }
}

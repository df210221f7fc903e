//! `cargo xtask grade`: a whole class, from its export to its gradebook.

use std::{
    collections::{BTreeSet, HashMap},
    fs,
    io::{Write, stdout},
    path::{Path, PathBuf},
    process::ExitCode,
};

use anyhow::{Context, Result, ensure};
use checker::Kit;
use cli::instructor::Grade;
use course::{Course, Lesson};
use plumbing::{cores, files, parallel_map};

use crate::{
    feedback,
    grades::{FORMAT_VERSION, Gradebook, LessonGrade, Outcome, StudentGrade},
    intake::{Export, Handed, Submission, Work},
    marking::{Marked, Marker},
    points::Points,
    progress::Progress,
    results::Results,
    sandbox,
    secret::sha256,
    text::{counted, file_name, line, some_of},
    worksheet::Worksheet,
};

const GRADES: &str = "grades.csv";
const DETAILS: &str = "grades.json";
const CANVAS: &str = "canvas.csv";
const MOODLE: &str = "moodle.csv";
const CLASS_PAGE: &str = "class.html";
const MOST_LINES_SHOWN: usize = 20;

struct Class<'a> {
    course: &'a Course,
    title: &'a str,
    lessons: &'a [&'a Lesson],
    points: &'a [Points],
    marker: Marker<'a>,
    results: &'a Results,
    scratch: &'a Path,
    late_on_worksheet: BTreeSet<String>,
}

pub fn grade(course: &Course, options: &Grade) -> Result<ExitCode> {
    ensure!(
        course.has_solutions(),
        "grading needs the solutions, which this copy of the course does not have"
    );
    let lessons = course.select(&options.assignment.lessons)?;
    let points = Points::of_lessons(course, &lessons, &options.assignment.points)?;
    let worksheet = options
        .moodle
        .as_ref()
        .map(|path| Worksheet::read(path, &options.grade_column))
        .transpose()?;
    let input = options.path.canonicalize();
    let input = input.with_context(|| format!("could not read {}", options.path.display()))?;
    ensure!(
        options.out.canonicalize().ok() != Some(input),
        "`--out` is the folder of submissions: choose another"
    );
    let given_secret = options.assignment.secret.as_deref();

    let kit = Kit::locate(course)?;
    let confinement = match options.no_sandbox {
        true => None,
        false => {
            let private = [Some(&*options.path), Some(&options.out), given_secret];
            Some(sandbox::confinement(
                course,
                &kit,
                &private.into_iter().flatten().collect::<Vec<_>>(),
            )?)
        }
    };
    let wanted = [GRADES, DETAILS, CANVAS, CLASS_PAGE]
        .into_iter()
        .chain(worksheet.as_ref().map(|_| MOODLE));
    let results = Results::open(&options.out, &wanted.collect::<Vec<_>>())?;
    let scratch = Scratch::new(course, &results)?;
    let export = Export::open(&options.path, &results.folder, &course.lessons, &scratch.0)?;
    let secret = results.secret(given_secret)?;
    kit.build(course)?;
    let mut bench = sandbox::workbench(kit, &scratch.0);
    bench.confinement = confinement;

    let class = Class {
        course,
        title: &options.title,
        lessons: &lessons,
        points: &points,
        marker: Marker::new(&lessons, bench, &secret, results.marks())?,
        results: &results,
        scratch: &scratch.0,
        late_on_worksheet: worksheet.iter().flat_map(Worksheet::late).collect(),
    };
    let strays = export
        .strays
        .iter()
        .map(|name| format!("`{name}` belongs to nobody, and was not graded"));
    let mut book = Gradebook {
        format_version: FORMAT_VERSION,
        title: options.title.clone(),
        sandbox: !options.no_sandbox,
        max: points.iter().copied().sum(),
        notices: strays.collect(),
        students: class.grade_all(
            &export.submissions,
            options.jobs.map_or_else(cores, Into::into),
        )?,
    };
    if results.secret(None).is_ok_and(|kept| kept != secret) {
        book.notices.push(
            "`--secret` is not the one kept in this folder, which a run without it would use"
                .into(),
        );
    }
    book.notices.extend(likely_slips(&book, &lessons));
    if let Some(worksheet) = worksheet {
        results.write(MOODLE, worksheet.fill(&mut book))?;
    }
    results.write(DETAILS, serde_json::to_string_pretty(&book)? + "\n")?;
    results.write(CANVAS, book.canvas_csv())?;
    results.write(CLASS_PAGE, book.class_page(&lessons)?)?;
    results.write(GRADES, book.csv(&lessons))?;
    results.remove_stale()?;
    report(&book, class.marker.marked_now(), &options.out)
}

/// Options that the instructor probably did not mean.
fn likely_slips(book: &Gradebook, lessons: &[&Lesson]) -> Vec<String> {
    let is_unanswered = |i: &usize| {
        let mut grades = book.students.iter().map(|grade| &grade.lessons[*i]);
        grades.all(|lesson| lesson.status != Outcome::GraderError && lesson.file.is_none())
    };
    let unanswered: Vec<_> = (0..lessons.len())
        .filter(is_unanswered)
        .map(|i| &lessons[i].id)
        .collect();
    let mut slips = Vec::new();
    if !unanswered.is_empty() {
        slips.push(format!(
            "nobody has a file for {}: `--lessons` chooses the lessons that count",
            some_of(&unanswered)
        ));
    }
    if book.title.eq_ignore_ascii_case("Final Score") {
        slips.push("Canvas drops a column called `Final Score`: choose another `--title`".into());
    }
    slips
}

impl Class<'_> {
    fn grade_all(&self, submissions: &[Submission], jobs: usize) -> Result<Vec<StudentGrade>> {
        let mut spellings: HashMap<String, usize> = HashMap::new();
        for submission in submissions {
            *spellings.entry(submission.id.to_lowercase()).or_default() += 1;
        }
        let progress = Progress::new(submissions.len());
        let grades = parallel_map(submissions, jobs, |submission| {
            let has_twin = spellings[&submission.id.to_lowercase()] > 1;
            let grade = self.grade_one(submission, &file_name(&submission.id, has_twin));
            progress.advance();
            grade
        });
        grades.into_iter().collect()
    }

    /// Fails only if the student's files cannot be written among the results.
    fn grade_one(&self, submission: &Submission, file_name: &str) -> Result<StudentGrade> {
        let (mut lessons, mut marks) = (Vec::new(), Vec::new());
        let (mut notes, mut is_doubtful) = (Vec::new(), false);
        let graded = self.lessons.iter().zip(self.points);
        match submission.read(self.lessons, &self.course.lessons, self.scratch) {
            Ok(work) => {
                for (((lesson, &max), handed), marked) in
                    graded.zip(&work.lessons).zip(self.mark(&work))
                {
                    if let Handed::In(answer) = handed {
                        self.results.write(
                            &format!("sources/{file_name}/{}.rs", lesson.id),
                            &answer.source,
                        )?;
                    }
                    lessons.push(LessonGrade::of(lesson, max, handed, marked.as_ref()));
                    marks.push(marked.and_then(Result::ok));
                }
                (notes, is_doubtful) = (work.notes, work.is_doubtful);
            }
            Err(error) => {
                for (lesson, &max) in graded {
                    lessons.push(LessonGrade::unmarked(
                        lesson,
                        max,
                        Outcome::GraderError,
                        Some(format!("{error:#}")),
                    ));
                    marks.push(None);
                }
            }
        }
        let grade = StudentGrade {
            student: submission.id.clone(),
            name: submission.name.clone(),
            platform: submission.platform,
            late: submission.is_late() || self.late_on_worksheet.contains(&submission.id),
            total: lessons.iter().map(|lesson| lesson.points).sum(),
            max: self.points.iter().copied().sum(),
            feedback: format!("feedback/{file_name}.html"),
            notes,
            is_doubtful,
            lessons,
        };
        self.results.write(
            &grade.feedback,
            feedback::page(self.title, &grade, self.lessons, &marks),
        )?;
        Ok(grade)
    }

    /// A mark for each lesson that was handed in: from an earlier run, or made and kept now.
    fn mark(&self, work: &Work) -> Vec<Option<Result<Marked>>> {
        let handed = || self.lessons.iter().zip(&work.lessons);
        let answers = handed().filter_map(|(&lesson, handed)| match handed {
            Handed::In(answer) => Some((lesson, answer.source.as_str())),
            _ => None,
        });
        let mut marks = self.marker.mark(&answers.collect::<Vec<_>>()).into_iter();
        let mark =
            |(_, handed): (_, &Handed)| matches!(handed, Handed::In(_)).then(|| marks.next())?;
        handed().map(mark).collect()
    }
}

/// Where programs are built and run: not among the results, whose disk may not allow that.
struct Scratch(PathBuf);

impl Scratch {
    /// It is named after the results, which we have locked, so a killed run's is cleared away.
    fn new(course: &Course, results: &Results) -> Result<Self> {
        let key = sha256(results.folder.as_os_str().as_encoded_bytes());
        let folder = course.state_folder().join(format!("grading-{key:.16}"));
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

fn report(book: &Gradebook, marked_now: usize, folder: &Path) -> Result<ExitCode> {
    let mut out = stdout().lock();
    let flagged = book.students.iter().filter(|grade| grade.needs_attention());
    let flagged = flagged.map(|grade| format!("{}: {}", grade.who(), grade.remarks()));
    let lines: Vec<String> = book.notices.iter().cloned().chain(flagged).collect();
    for text in lines.iter().take(MOST_LINES_SHOWN) {
        writeln!(out, "note: {}", line(text))?;
    }
    if lines.len() > MOST_LINES_SHOWN {
        writeln!(
            out,
            "note: {} more are on the class page",
            lines.len() - MOST_LINES_SHOWN
        )?;
    }
    let handed = book
        .students
        .iter()
        .flat_map(|grade| &grade.lessons)
        .filter(|lesson| lesson.file.is_some());
    writeln!(out, "{}.", book.summary())?;
    writeln!(
        out,
        "Graded {} now, and reused the marks of {} unchanged or identical.",
        counted(marked_now, "file"),
        handed.count() - marked_now
    )?;
    for (what, name) in [
        ("Gradebook", GRADES),
        ("Class page", CLASS_PAGE),
        ("For students", "feedback"),
    ] {
        writeln!(out, "{what:13}{}", folder.join(name).display())?;
    }
    let failed = book
        .students
        .iter()
        .filter(|grade| grade.total.is_none())
        .count();
    ensure!(
        failed == 0,
        "a grader error left {} without a score: see the notes, and run the same command again",
        counted(failed, "student")
    );
    Ok(ExitCode::SUCCESS)
}

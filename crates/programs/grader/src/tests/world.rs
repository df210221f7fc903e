//! An assignment whose record stays in memory.

use std::{
    io::{Cursor, Write},
    path::Path,
    sync::LazyLock,
};

use checker::Status;
use course::{Course, Lesson};
use plumbing::files;
use zip::{ZipWriter, write::SimpleFileOptions};

use crate::{
    base::table::ByteOrderMark,
    class::{Class, Concern, directory_of, enrol},
    intake::{Recogniser, read_export},
    judge::{Judged, JudgedStep, Verdicts},
    output::Imports,
    record::{Fact, Facts, MarksFolder, Record, Settings, set_withdrawn},
    score::{Comparison, Gradebook, StudentGrade, score},
};

pub static COURSE: LazyLock<Course> = LazyLock::new(|| Course::find().unwrap());
thread_local! {
    static RECOGNISER: Recogniser<'static> = Recogniser::new(&COURSE.lessons).unwrap();
}

/// Each day after 20 September costs a tenth.
pub const DEADLINE: &str = "due = \"2024-09-20 23:59 UTC\"\npenalty_per_day = 10\n";

pub fn numbered(lesson: usize) -> &'static Lesson {
    COURSE.lesson(&lesson.to_string()).unwrap()
}

/// An answer to a lesson. `pattern` starts with a 1 for each right step and a 0 for each wrong one.
pub fn answer(lesson: usize, pattern: &str) -> String {
    let steps = numbered(lesson).steps.iter().zip(pattern.chars());
    let steps = steps.map(|(step, is_right)| format!("pub fn {}() {{ {is_right} }}\n", step.name));
    steps.collect::<String>() + "// " + pattern
}

fn judge(lesson: &Lesson, source: &str) -> Judged {
    let steps = lesson.steps.iter().map(|step| JudgedStep {
        status: match source.contains(&format!("fn {}() {{ 1 }}", step.name)) {
            true => Status::Passed,
            false => Status::Failed,
        },
        mistake: None,
        explanation: String::new(),
        only_public: false,
    });
    let steps: Vec<_> = steps.collect();
    let status = steps.iter().map(|it| it.status).max().unwrap();
    Judged { status, steps }
}

pub fn zip_of(entries: &[(impl AsRef<str>, impl AsRef<[u8]>)]) -> Vec<u8> {
    let mut zip = ZipWriter::new(Cursor::new(Vec::new()));
    for (name, content) in entries {
        zip.start_file(name.as_ref(), SimpleFileOptions::default())
            .unwrap();
        zip.write_all(content.as_ref()).unwrap();
    }
    zip.finish().unwrap().into_inner()
}

pub struct World {
    pub record: Record,
    /// The text of `assignment.toml`.
    pub settings: String,
    /// The text of one marks file.
    pub marks: String,
}

pub struct Run {
    pub book: Gradebook,
    pub import: String,
    pub changes: Vec<String>,
    pub holds: Vec<String>,
    /// The notices, and every flag with its student's id.
    pub said: String,
}

impl World {
    /// "Set 1" on lesson 1, with these settings above and below the lessons.
    pub fn new(top: &str, bottom: &str) -> Self {
        Self {
            record: Record::default(),
            settings: format!("title = \"Set 1\"\n{top}\n[lessons]\n1 = 10\n{bottom}\n"),
            marks: String::new(),
        }
    }

    /// In a path, `*` stands for lesson 1's file name. A content that starts with a digit is a
    /// pattern for [`answer`].
    pub fn export(
        &mut self,
        name: &str,
        entries: &[(impl AsRef<str>, impl AsRef<str>)],
    ) -> &mut Self {
        let entries = entries.iter().map(|(path, content)| {
            let (path, content) = (
                path.as_ref().replace('*', "01_generate_data.rs"),
                content.as_ref(),
            );
            let lesson = if path.contains("02_") { 2 } else { 1 };
            let is_pattern = content.starts_with(['0', '1']);
            (
                path,
                if is_pattern {
                    answer(lesson, content)
                } else {
                    content.into()
                },
            )
        });
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join(name);
        files::write(&path, zip_of(&entries.collect::<Vec<_>>())).unwrap();
        self.export_at(&path)
    }

    pub fn export_at(&mut self, path: &Path) -> &mut Self {
        let scratch = tempfile::tempdir().unwrap();
        let settings = Settings::parse(&COURSE, self.settings.clone()).unwrap();
        let facts = Facts::of(&self.record, &settings).unwrap();
        let (expected, people) = (
            facts.platforms().next(),
            directory_of(&enrol(&facts, &mut Vec::new())),
        );
        let (export, texts) =
            read_export(path, "".as_ref(), expected, &people, scratch.path()).unwrap();
        let name = path.file_name().unwrap().to_str().unwrap();
        self.record.add_export(name.into(), &export, texts).unwrap();
        self
    }

    pub fn roster(&mut self, name: &str, text: &str) -> &mut Self {
        self.record
            .add_roster(name.into(), text.into(), ByteOrderMark::None);
        self
    }

    pub fn withdraw(&mut self, name: &str, is_withdrawn: bool) -> &mut Self {
        set_withdrawn(&mut self.record, name, is_withdrawn).unwrap();
        self
    }

    pub fn run(&mut self) -> Run {
        let (course, record) = (&*COURSE, &self.record);
        let settings = Settings::parse(course, self.settings.clone()).unwrap();
        let facts = Facts::of(record, &settings).unwrap();
        let mut marks = MarksFolder::default();
        if !self.marks.is_empty() {
            marks
                .add("marks/a.csv", &self.marks, ByteOrderMark::None)
                .unwrap();
        }
        let class = RECOGNISER.with(|it| Class::of(&facts, &marks, it)).unwrap();
        let mut verdicts = Verdicts::new();
        for (case, lesson) in class.cases.iter().flat_map(|it| {
            settings
                .lessons()
                .into_iter()
                .map(move |lesson| (it, lesson))
        }) {
            for file in &case.work.lessons[&lesson.id].candidates {
                verdicts.insert(
                    (&lesson.id, file.sha256),
                    Ok(judge(lesson, record.text(file.sha256))),
                );
            }
        }
        let mut book = score(&class, &verdicts, true);
        let Comparison { lines, flags, news } = Comparison::of(&book, &class).unwrap();
        let Imports {
            files,
            sent,
            notices,
        } = Imports::of(&book, &class).unwrap();
        book.notices.extend(notices);
        for (student, flag) in flags {
            book.students[student].flags.push(flag);
        }
        let holds = class.holds.clone();
        drop(class);
        self.record.facts.push(Fact::Graded(news));
        self.record
            .facts
            .extend((!sent.is_empty()).then_some(Fact::Sent(sent)));
        let flags = book.students.iter().flat_map(|it| {
            it.flags
                .iter()
                .map(|flag| format!("{}: {}", it.student, flag.text))
        });
        Run {
            import: files
                .into_iter()
                .map(|it| String::from_utf8(it.1).unwrap().replace('\r', ""))
                .collect(),
            changes: lines,
            holds,
            said: book
                .notices
                .iter()
                .cloned()
                .chain(flags)
                .collect::<Vec<_>>()
                .join("\n"),
            book,
        }
    }

    pub fn totals(&mut self) -> String {
        self.run().totals()
    }
}

impl Run {
    /// Such as `ada=10 bo=`.
    pub fn totals(&self) -> String {
        let total = |it: &StudentGrade| {
            format!(
                "{}={}",
                it.student,
                it.total.map(|it| it.to_string()).unwrap_or_default()
            )
        };
        self.book
            .students
            .iter()
            .map(total)
            .collect::<Vec<_>>()
            .join(" ")
    }

    pub fn student(&self, id: &str) -> &StudentGrade {
        self.book
            .students
            .iter()
            .find(|it| it.student == id)
            .unwrap()
    }

    /// The ids of those whose grade is in conflict with the platform's.
    pub fn conflicts(&self) -> Vec<&str> {
        let has_one = |it: &&StudentGrade| {
            it.flags
                .iter()
                .any(|flag| flag.concern == Concern::Conflict)
        };
        self.book
            .students
            .iter()
            .filter(has_one)
            .map(|it| &*it.student)
            .collect()
    }
}

/// Canvas's gradebook, with a row for each id, name and grade.
pub fn canvas_roster(out_of: &str, rows: &[(&str, &str, &str)]) -> String {
    let rows = rows
        .iter()
        .map(|(id, name, grade)| format!("\"{name}\",{id},A,{grade}\n"));
    format!("Student,ID,Section,Set 1 (8)\n    Points Possible,,,{out_of}\n")
        + &rows.collect::<String>()
}

/// Moodle's worksheet, with a row for each `id,name`, status and day of September.
pub fn worksheet(rows: &[(&str, &str, &str)]) -> String {
    let rows = rows.iter().map(|(who, status, day)| {
        let time = if day.is_empty() {
            "-".into()
        } else {
            format!("\"Someday, {day} September 2024, 9:05 PM\"")
        };
        format!("Participant {who},\"{status}\",,10.00,{time}\n")
    });
    "Identifier,Full name,Status,Grade,Maximum grade,Last modified (submission)\n".to_string()
        + &rows.collect::<String>()
}

#[track_caller]
pub fn assert_has(text: &str, part: &str) {
    assert!(text.contains(part), "no {part:?} in:\n{text:.3000}");
}

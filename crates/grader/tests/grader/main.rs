//! The grader, on made-up classes. Archives are built to each platform's published naming.

#[cfg(target_os = "linux")]
mod agreement;
mod exports;
mod gradebooks;
#[cfg(target_os = "linux")]
mod gradescope;
mod grading;
mod handout;
mod refusals;
mod results;
#[cfg(target_os = "linux")]
mod sandbox;

use std::{
    collections::BTreeMap,
    fs::File,
    io::{Cursor, Write},
    path::{Path, PathBuf},
    process::{Command, Output},
};

use course::Course;
use fixture::TestCourse;
use grader::intake::{Export, Handed, Work};
use plumbing::files;
use serde_json::Value;
use zip::{ZipArchive, ZipWriter, write::SimpleFileOptions};

const GRADER: &str = env!("CARGO_BIN_EXE_polylings-grader");
const L1: &str = "01_generate_data";
const L2: &str = "02_fit_cubic";
const L3: &str = "03_linear_vs_cubic";
const L4: &str = "04_overfitting_sweep";

fn zip_of(entries: &[(impl AsRef<str>, impl AsRef<[u8]>)]) -> Vec<u8> {
    let mut zip = ZipWriter::new(Cursor::new(Vec::new()));
    for (name, content) in entries {
        zip.start_file(name.as_ref(), SimpleFileOptions::default())
            .unwrap();
        zip.write_all(content.as_ref()).unwrap();
    }
    zip.finish().unwrap().into_inner()
}

fn unzip(zip: &Path, folder: &Path) {
    ZipArchive::new(File::open(zip).unwrap())
        .unwrap()
        .extract(folder)
        .unwrap();
}

/// What is read from the export at `path` for lessons 1 and 2: each student's name and work by
/// id, and what belongs to nobody.
fn intake(path: &Path) -> (BTreeMap<String, (String, Work)>, Vec<String>) {
    let (course, scratch) = (Course::find().unwrap(), tempfile::tempdir().unwrap());
    let graded = course.select(&["1-2"]).unwrap();
    let export = Export::open(path, Path::new(""), &course.lessons, scratch.path()).unwrap();
    let students = export.submissions.iter().map(|student| {
        let work = student
            .read(&graded, &course.lessons, scratch.path())
            .unwrap();
        (student.id.clone(), (student.name.clone(), work))
    });
    (students.collect(), export.strays)
}

fn sources(work: &Work) -> Vec<&str> {
    let lessons = work.lessons.iter().map(|handed| match handed {
        Handed::In(answer) => answer.source.as_str(),
        Handed::Missing => "(missing)",
        Handed::Unreadable(_) => "(unreadable)",
    });
    lessons.collect()
}

/// A copy of the course, with submissions in `class/` and results in `out/`.
struct Classroom(TestCourse);

impl Classroom {
    fn new() -> Self {
        Self(TestCourse::new(4))
    }

    fn path(&self, file: &str) -> PathBuf {
        self.0.root.join(file)
    }

    /// Hands in a lesson's solution, with these edits.
    fn hand_in(&self, student: &str, lesson: &str, edits: &[(&str, &str)]) {
        self.0.write(
            &format!("class/{student}/{lesson}.rs"),
            self.0.solution_with(lesson, edits),
        );
    }

    fn command(&self, arguments: &str) -> Command {
        let mut command = self.0.command(GRADER);
        command.args(arguments.split(' '));
        if arguments.starts_with("grade ") && !cfg!(target_os = "linux") {
            command.arg("--no-sandbox");
        }
        command
    }

    /// All that the grader printed, having ended with `status`.
    fn run(&self, arguments: &str, status: i32) -> String {
        printed(self.command(arguments).output().unwrap(), status)
    }

    fn json(&self, file: &str) -> Value {
        serde_json::from_str(&self.0.read(file)).unwrap()
    }

    fn student(&self, id: &str) -> Value {
        let book = self.json("out/grades.json");
        let mut students = book["students"].as_array().unwrap().iter();
        students
            .find(|student| student["student"] == id)
            .unwrap()
            .clone()
    }

    /// The text of every file in a folder, by its path from there.
    fn contents(&self, folder: &str) -> BTreeMap<PathBuf, String> {
        let folder = self.path(folder);
        let read = |path: PathBuf| {
            let text = String::from_utf8_lossy(&files::read(&path).unwrap()).into();
            (path.strip_prefix(&folder).unwrap().into(), text)
        };
        files::below(&folder)
            .unwrap()
            .into_iter()
            .map(read)
            .collect()
    }
}

#[track_caller]
fn printed(output: Output, status: i32) -> String {
    let text = String::from_utf8([output.stdout, output.stderr].concat()).unwrap();
    assert_eq!(output.status.code(), Some(status), "{text}");
    text
}

/// One field of each item of a JSON list, with spaces between.
fn each(items: &Value, field: &str) -> String {
    let items = items.as_array().unwrap().iter();
    let fields: Vec<_> = items
        .map(|item| item[field].to_string().replace('"', ""))
        .collect();
    fields.join(" ")
}

#[track_caller]
fn assert_has(text: &str, part: &str) {
    assert!(text.contains(part), "no {part:?} in:\n{text:.3000}");
}

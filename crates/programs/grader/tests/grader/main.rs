//! The grader, on made-up classes. Archives are built to each platform's published naming.

#[cfg(target_os = "linux")]
mod agreement;
#[cfg(target_os = "linux")]
mod data_files;
mod gradebooks;
#[cfg(target_os = "linux")]
mod gradescope;
mod grading;
mod handout;
mod marks;
mod results;
#[cfg(target_os = "linux")]
mod sandbox;
mod term;
mod upgrade;

use std::{
    collections::BTreeMap,
    fs::File,
    io::{Cursor, Write},
    path::{Path, PathBuf},
    process::{Command, Output},
};

use fixture::TestCourse;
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

    /// Lesson 1's solution, which earns 10, and a version with one mistake, which earns 7.5.
    fn right_and_wrong(&self) -> [String; 2] {
        [&[][..], &[("(n - 1) as f64", "n as f64")]].map(|edits| self.0.solution_with(L1, edits))
    }

    /// Puts `top` before the settings in `folder`, and `bottom` after them.
    fn set(&self, folder: &str, top: &str, bottom: &str) {
        let file = format!("{folder}/assignment.toml");
        let old = std::fs::read_to_string(self.path(&file)).unwrap_or_default();
        self.0.write(&file, format!("{top}\n{old}\n{bottom}\n"));
    }

    /// Such as `ada=10 bo=`, from `out/grades.csv`.
    fn totals(&self) -> String {
        let rows = csv::Reader::from_path(self.path("out/grades.csv"))
            .unwrap()
            .into_records();
        let totals: Vec<_> = rows
            .flatten()
            .map(|row| format!("{}={}", &row[0], &row[2]))
            .collect();
        totals.join(" ")
    }

    /// The files in `out/feedback.zip`.
    fn returned(&self) -> BTreeMap<PathBuf, String> {
        let _ = std::fs::remove_dir_all(self.path("returned"));
        unzip(&self.path("out/feedback.zip"), &self.path("returned"));
        self.contents("returned")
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

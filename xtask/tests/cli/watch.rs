//! `watch` without a terminal.

use std::{
    fs,
    io::{BufRead, BufReader},
    process::Child,
    sync::mpsc::{self, Receiver},
    thread,
    time::Duration,
};

use checker::{Harness, Kit, Status, Verdict, build::Profile, check::check};
use course::{Course, Part, Side};

use super::*;

/// Only a fault makes a test wait this long.
pub const PATIENCE: Duration = Duration::from_secs(180);

struct Watch(Child, Receiver<String>);

impl Watch {
    fn start(course: &TestCourse, arguments: &str) -> Self {
        let mut child = command(course, arguments)
            .stdout(Stdio::piped())
            .spawn()
            .unwrap();
        let lines = BufReader::new(child.stdout.take().unwrap()).lines();
        let (sender, receiver) = mpsc::channel();
        thread::spawn(move || {
            lines
                .map_while(Result::ok)
                .try_for_each(|line| sender.send(line))
        });
        Self(child, receiver)
    }

    /// Returns the lines before it.
    #[track_caller]
    fn wait_for(&self, wanted: &str) -> Vec<String> {
        let next = || self.1.recv_timeout(PATIENCE).expect(wanted);
        std::iter::repeat_with(next)
            .take_while(|line| line != wanted)
            .collect()
    }
}

impl Drop for Watch {
    fn drop(&mut self) {
        let _ = self.0.kill();
        let _ = self.0.wait();
    }
}

fn follows_every_kind_of_save(arguments: &str) {
    let course = TestCourse::new(2);
    let (right, wrong) = (
        course.solution_with(CUBIC, &[]),
        course.solution_with(CUBIC, &[("mean_all", "sum_all")]),
    );
    let file = course.root.join("exercises/02_fit_cubic.rs");
    answer(&course, FIRST, course.solution_with(FIRST, &[]));
    let watch = Watch::start(&course, arguments);
    assert!(
        watch
            .wait_for("02_fit_cubic todo (step features)")
            .is_empty()
    );

    fs::write(&file, &wrong).unwrap();
    watch.wait_for("02_fit_cubic failed (step mse)");
    // By rename.
    answer(&course, CUBIC, &right);
    watch.wait_for("02_fit_cubic passed");
    fs::remove_file(&file).unwrap();
    watch.wait_for("02_fit_cubic compile_error");
    fs::write(&file, &wrong).unwrap();
    watch.wait_for("02_fit_cubic failed (step mse)");
}

#[test]
fn with_events() {
    follows_every_kind_of_save("watch");
}

#[test]
fn with_polling() {
    follows_every_kind_of_save("watch --poll");
}

#[test]
fn each_verdict_is_one_line() {
    let course = TestCourse::new(1);
    let watch = Watch::start(&course, "watch");
    watch.wait_for("01_generate_data todo (step grid)");
    for (edit, line) in [
        ("let gap: u8", "01_generate_data compile_error"),
        ("panic!(); let gap", "01_generate_data crashed (step grid)"),
        ("let gap", "01_generate_data passed"),
    ] {
        let source = course.solution_with(FIRST, &[("let gap", edit)]);
        answer(&course, FIRST, source);
        assert_eq!(watch.wait_for(line), [""; 0]);
    }
}

#[test]
fn a_verdict_waits_neither_for_main_nor_for_a_second_build() {
    let (course, scratch) = (Course::find().unwrap(), tempfile::tempdir().unwrap());
    let (lesson, (sender, receiver)) = (course.lesson("1").unwrap(), mpsc::channel());
    let harness = Harness::for_user(Kit::ready(&course).unwrap(), scratch.path());
    let early = |it: &Verdict| sender.send(it.clone()).unwrap();
    let solution = lesson.read(Part::Answer(Side::Solutions)).unwrap();
    let told = |edit| {
        let source = solution.replace("let gap", edit);
        let answer = (Side::Exercises, source.as_bytes());
        let judgement = check(&harness, lesson, answer, Profile::Full, &early);
        let last = judgement.unwrap().verdict;
        let summary = |it: Verdict| {
            assert_eq!(it.status, last.status);
            let passing = it.steps.iter().filter(|step| step.status == Status::Passed);
            (passing.count(), it.output.contains("150 points"))
        };
        Vec::from_iter(receiver.try_iter().chain([last.clone()]).map(summary))
    };
    assert_eq!(told("let gap"), [(4, false), (4, true)]);
    assert_eq!(told("let gap: u8"), [(0, false), (3, false), (3, false)]);
}

#[test]
fn a_save_during_a_check_wins() {
    let course = TestCourse::new(1);
    let watch = Watch::start(&course, "watch");
    watch.wait_for("01_generate_data todo (step grid)");
    let hang = "std::fs::write(\"started\", \"\")?; loop { std::thread::park() } let gap";
    let has_started = || {
        let files = plumbing::files::below(&course.root.join("target")).unwrap_or_default();
        files.iter().any(|file| file.ends_with("started"))
    };
    answer(
        &course,
        FIRST,
        course.solution_with(FIRST, &[("let gap", hang)]),
    );
    let mut naps = 0..PATIENCE.as_millis() / 10;
    while !has_started() {
        naps.next().expect("the check never started");
        thread::sleep(Duration::from_millis(10));
    }
    answer(&course, FIRST, course.solution_with(FIRST, &[]));
    assert_eq!(watch.wait_for("01_generate_data passed"), [""; 0]);
}

//! `watch` without a terminal.

use std::{
    fs,
    io::{BufRead, BufReader},
    process::Child,
    sync::mpsc::{self, Receiver},
    thread,
    time::Duration,
};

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

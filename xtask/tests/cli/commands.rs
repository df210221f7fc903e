//! Naming lessons, exit statuses, and what a check leaves behind.

use std::{collections::BTreeMap, fs};

use plumbing::files;

use super::*;

#[test]
fn a_fresh_course_says_what_to_do_first() {
    let outcome = xtask(&TestCourse::new(4), "check");
    assert_eq!(outcome.code, 1);
    let next = "read exercises/01_generate_data.md, and write `grid`";
    assert_says(&outcome.out, &[FIRST, CUBIC, "04_overfitting_sweep", next]);
    assert!(
        !outcome.out.contains("`features`"),
        "only the first lesson gets details"
    );
}

#[test]
fn the_solutions_pass_and_draw_their_plots_and_nothing_outside_target_changes() {
    let course = TestCourse::new(4);
    let contents = || -> BTreeMap<_, _> {
        let all = files::below(&course.root).unwrap().into_iter();
        let kept = all.filter(|path| !path.starts_with(course.root.join("target")));
        kept.map(|path| (path.clone(), fs::read(path).unwrap()))
            .collect()
    };
    let before = contents();
    let outcome = xtask(&course, "check --solutions --json");
    assert_eq!(outcome.code, 0, "{}", outcome.out);
    let json: Value = serde_json::from_str(&outcome.out).unwrap();
    assert_eq!(json["lessons"].as_array().unwrap().len(), 4);
    for lesson in json["lessons"].as_array().unwrap() {
        let svg = fs::read_to_string(lesson["figures"][0].as_str().unwrap()).unwrap();
        assert!(svg.starts_with("<svg"));
    }
    assert!(contents() == before);
}

#[test]
fn a_lesson_has_many_names_in_any_folder() {
    let course = TestCourse::new(4);
    let ids = |words: &str| {
        let mut command = command(&course, &format!("check --json {words}"));
        let outcome = command
            .current_dir(course.root.join("crates/polyreg/src"))
            .env_remove("CARGO");
        let json: Value = serde_json::from_slice(&outcome.output().unwrap().stdout).unwrap();
        let lessons = json["lessons"].as_array().unwrap().iter();
        lessons
            .map(|lesson| lesson["id"].as_str().unwrap()[..2].to_owned())
            .collect::<Vec<_>>()
    };
    for name in [
        "2",
        "02",
        "fit_cubic",
        CUBIC,
        "exercises/02_fit_cubic.rs",
        r"exercises\02_fit_cubic.rs",
    ] {
        assert_eq!(ids(name), ["02"], "{name}");
    }
    assert_eq!(ids("2-4"), ["02", "03", "04"]);
    assert_eq!(ids("4 1,2 2"), ["01", "02", "04"]);
}

#[test]
fn usage_and_harness_errors_exit_with_2() {
    let course = TestCourse::new(4);
    answer(&course, CUBIC, course.solution_with(CUBIC, &[]));
    course.write("crates/lessons/02_fit_cubic/mse.snap", "---\n---\n[{");
    for (arguments, cause) in [
        ("check fit_qubic", "Did you mean `02_fit_cubic`?"),
        ("hint overfit", "Did you mean `04_overfitting_sweep`?"),
        ("check 9", "from 1 to 4"),
        ("check 4-1", "backwards"),
        ("check --wat", "--wat"),
        ("check 2 --json", "mse.snap"),
    ] {
        let outcome = xtask(&course, arguments);
        assert_eq!((outcome.code, outcome.out.as_str()), (2, ""), "{arguments}");
        assert_says(&outcome.err, &[cause]);
    }
    let outside = command(&course, "check")
        .current_dir(course.root.parent().unwrap())
        .output();
    assert_says(
        &Outcome::from(outside.unwrap()).err,
        &["not inside the course"],
    );
}

#[test]
fn a_broken_or_missing_lesson_affects_no_other() {
    let course = TestCourse::new(3);
    answer(&course, FIRST, "fn main( {");
    answer(&course, CUBIC, course.solution_with(CUBIC, &[]));
    fs::remove_file(course.root.join("exercises/03_linear_vs_cubic.rs")).unwrap();
    let json: Value = serde_json::from_str(&xtask(&course, "check --json").out).unwrap();
    let status = |i: usize| json["lessons"][i]["status"].as_str().unwrap();
    assert_eq!(
        [0, 1, 2].map(status),
        ["compile_error", "passed", "compile_error"]
    );
    assert_says(
        json["lessons"][2]["message"].as_str().unwrap(),
        &["is missing", "reset"],
    );
}

#[test]
fn a_verdict_is_kept_until_something_that_it_depends_on_changes() {
    let course = TestCourse::new(1);
    let log = course.root.join("calls.log");
    let note_call = format!("std::fs::write({log:?}, \"\")?; let spread");
    answer(
        &course,
        FIRST,
        course.solution_with(FIRST, &[("let spread", &note_call)]),
    );
    let runs = || verdict(&course, FIRST)["status"] == "passed" && fs::remove_file(&log).is_ok();
    assert!(runs());
    assert!(!runs());

    let snapshot = "crates/lessons/01_generate_data/grid.snap";
    course.write(
        snapshot,
        course.read(snapshot).replace("-0.5 1.0", "-0.5 1.1"),
    );
    assert_eq!(verdict(&course, FIRST)["status"], "failed");

    let kit = || {
        checker::Kit::locate(&course::Course::open(&course.root).unwrap())
            .unwrap()
            .key
    };
    let before = kit();
    for litter in [
        ".loss.rs.swp",
        "loss.rs~",
        "#loss.rs#",
        "4913",
        "loss.rs.orig",
    ] {
        course.write(&format!("crates/polyreg/src/{litter}"), "");
    }
    #[cfg(unix)]
    for folder in ["crates/polyreg/src", "crates/lessons/01_generate_data"] {
        std::os::unix::fs::symlink("nowhere", course.root.join(folder).join(".#lock.rs")).unwrap();
    }
    assert_eq!(kit(), before);
    assert_eq!(verdict(&course, FIRST)["status"], "failed");

    course.write("crates/polyreg/src/loss.rs", "");
    assert_ne!(kit(), before);
}

#[test]
fn colour_follows_the_terminal_and_no_color() {
    let course = TestCourse::new(1);
    answer(&course, FIRST, "fn main() { let n: u8 = \"\"; }");
    let coloured = |variables: &[&str]| {
        let mut command = command(&course, "check");
        let output = command
            .envs(variables.iter().map(|name| (name, "1")))
            .output()
            .unwrap();
        output.stdout.contains(&0x1b)
    };
    assert!(!coloured(&[]));
    assert!(coloured(&["CLICOLOR_FORCE"]));
    assert!(!coloured(&["CLICOLOR_FORCE", "NO_COLOR"]));
}

#[cfg(unix)]
#[test]
fn a_relative_target_folder_starts_at_the_current_folder() {
    let course = TestCourse::new(1);
    answer(&course, FIRST, course.solution_with(FIRST, &[]));
    let here = course.root.join("exercises").canonicalize().unwrap();
    let built = course::Course::find().unwrap().target_folder();
    std::os::unix::fs::symlink(built, here.join("build")).unwrap();
    // In place of cargo, the shell runs this file as `sh run …`.
    course.write("run", "echo \"$CARGO_TARGET_DIR\"");
    let in_subfolder = |arguments| {
        let mut command = command(&course, arguments);
        command.env("CARGO_TARGET_DIR", "build").env("CARGO", "sh");
        Outcome::from(command.current_dir(&here).output().unwrap())
    };
    assert_eq!(in_subfolder("check 1").code, 0);
    assert_eq!(here.join("build"), *in_subfolder("run 1").out.trim());
    assert!(!course.root.join("build").exists());
}

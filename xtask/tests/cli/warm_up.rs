//! Lesson 00, whose starter has a compile error on purpose.

use super::*;

pub const WARM_UP: &str = "00_tensors";
/// The end of the advice on that error.
pub const MENDED_LINE: &str = "let sum = (a + b)?;";

#[test]
fn a_newcomer_sees_the_error_and_the_advice_before_and_after_an_edit() {
    let course = TestCourse::of(0..=2);
    let starter = course.read("exercises/00_tensors.rs");
    for source in [starter.clone(), format!("{starter}// A note.\n")] {
        answer(&course, WARM_UP, source);
        for arguments in ["check", "check 0", "check 00", "check tensors", "check 0-1"] {
            let outcome = xtask(&course, arguments);
            assert_eq!(outcome.code, 1, "{arguments}");
            let next = "make exercises/00_tensors.rs compile";
            assert_says(&outcome.out, &["Put a `?` after it", MENDED_LINE, next]);
        }
        assert_says(&xtask(&course, "hint").out, &[MENDED_LINE, "`midpoint`"]);
    }
    answer(
        &course,
        WARM_UP,
        starter.replace("let sum = a + b;", MENDED_LINE),
    );
    assert_eq!(
        statuses(&verdict(&course, WARM_UP))[..2],
        ["passed", "todo"]
    );
    answer(&course, WARM_UP, course.solution_with(WARM_UP, &[]));
    assert_says(&xtask(&course, "check 0").out, &["go on to exercises/01_"]);
}

#[test]
fn a_list_builds_nothing_for_the_starter() {
    let course = TestCourse::of(0..=1);
    let nowhere = course.root.join("no build");
    let mut list = command(&course, "list");
    let list = Outcome::from(list.env("CARGO_TARGET_DIR", &nowhere).output().unwrap());
    let row = list.out.lines().find(|line| line.contains(WARM_UP));
    assert_says(row.expect(&list.err), &["todo"]);
    assert!(!nowhere.join("debug").exists());
}

#[test]
fn someone_who_has_passed_a_later_lesson_is_not_sent_back() {
    let course = TestCourse::of(0..=2);
    answer(&course, FIRST, course.solution_with(FIRST, &[]));
    let check = xtask(&course, "check").out;
    assert_says(&check, &["write `features`"]);
    assert!(!check.contains("compile"), "{check}");
    assert_says(&xtask(&course, "hint").out, &["for `features`"]);

    answer(&course, CUBIC, course.solution_with(CUBIC, &[]));
    for arguments in ["check", "check 2"] {
        let outcome = xtask(&course, arguments);
        assert_eq!(outcome.code, 0, "{arguments}");
        assert_says(&outcome.out, &["that is the whole course"]);
    }
    let json = xtask(&course, "check --json");
    assert!(json.code == 0 && !json.out.contains("compile_error"));
    assert_eq!(verdict(&course, WARM_UP)["status"], "compile_error");

    let wrong = course.solution_with(WARM_UP, &[("sum_all", "mean_all")]);
    answer(&course, WARM_UP, wrong);
    let outcome = xtask(&course, "check");
    assert_eq!(outcome.code, 1);
    assert_says(&outcome.out, &["fix `total` in exercises/00_tensors.rs"]);
}

//! `list`, `hint`, `solution` and `reset`.

use std::fs;

use super::*;

#[test]
fn the_list_follows_the_files() {
    let course = TestCourse::new(2);
    assert_says(&xtask(&course, "list").out, &["Fitting a curve", "0/2"]);
    answer(&course, CUBIC, course.solution_with(CUBIC, &[]));
    let list = xtask(&course, "list");
    assert_eq!(list.code, 0);
    assert_says(
        list.out.lines().find(|line| line.contains(CUBIC)).unwrap(),
        &["passed"],
    );
    assert_says(&list.out, &["1/2"]);
}

#[test]
fn the_list_marks_the_lessons_that_can_be_skipped() {
    let list = xtask(&TestCourse::new(usize::MAX), "list").out;
    let marked = list.lines().filter(|it| it.ends_with("(can be skipped)"));
    let ids = Vec::from_iter(marked.filter_map(|it| it.split_whitespace().nth(1)));
    assert_eq!(
        ids,
        [
            "18_feature_penalties",
            "19_noise_augmentation",
            "21_pca_view"
        ]
    );
}

#[test]
fn the_last_lesson_leads_to_the_ending_if_this_copy_has_it() {
    let course = TestCourse::new(2);
    answer(&course, CUBIC, course.solution_with(CUBIC, &[]));
    let next = |arguments| {
        let out = xtask(&course, arguments).out;
        out.rsplit_once("Next:").unwrap().1.to_owned()
    };
    assert_says(&next("check 2"), &["docs/ending.md", FIRST]);
    answer(&course, FIRST, course.solution_with(FIRST, &[]));
    assert_says(&next("check"), &["whole course", "docs/ending.md"]);
    fs::remove_file(course.root.join("docs/ending.md")).unwrap();
    assert!(!next("check").contains("ending"));
}

#[test]
fn hints_go_further_each_time_and_follow_the_failing_step() {
    let course = TestCourse::new(2);
    let hint = |arguments| xtask(&course, arguments).out;
    let first = hint("hint");
    assert_says(&first, &["Hint 1 of 3 for `grid`"]);
    assert!(!first.contains("2. "));
    assert_says(&hint("hint"), &["1. ", "2. "]);
    hint("hint");
    assert_says(&hint("hint"), &["Hint 3 of 3", "--force"]);

    answer(
        &course,
        CUBIC,
        course.solution_with(CUBIC, &[("mean_all", "sum_all")]),
    );
    assert_says(&hint("hint 2"), &["Hint 1 of 3 for `mse`"]);
    answer(
        &course,
        CUBIC,
        course.solution_with(CUBIC, &[("backward()?", "backward()")]),
    );
    assert_says(&hint("hint 2"), &["Hint 1 of 4 for `train`"]);
}

#[test]
fn the_solution_opens_on_passing_or_by_force() {
    let course = TestCourse::new(2);
    let early = xtask(&course, "solution 2");
    assert_eq!((early.code, early.out.as_str()), (1, ""));
    assert_says(&xtask(&course, "solution 2 --force").out, &[MSE]);
    answer(&course, CUBIC, course.solution_with(CUBIC, &[]));
    assert_says(&xtask(&course, "solution 2").out, &[MSE]);

    fs::remove_dir_all(course.root.join("solutions")).unwrap();
    assert_says(
        &xtask(&course, "solution 2 --force").err,
        &["not available"],
    );
}

#[test]
fn every_reset_keeps_its_own_backup_outside_target() {
    let course = TestCourse::new(2);
    let starter = course.read("exercises/02_fit_cubic.rs");
    let attempts = [&b"first"[..], b"second \xff"];
    let backups = attempts.map(|attempt| {
        answer(&course, CUBIC, attempt);
        let said = xtask(&course, "reset 2").out;
        assert_eq!(course.read("exercises/02_fit_cubic.rs"), starter);
        course.root.join(
            said.split_once("saved as ")
                .unwrap()
                .1
                .lines()
                .next()
                .unwrap(),
        )
    });
    fs::remove_file(course.root.join("exercises/02_fit_cubic.rs")).unwrap();
    assert_eq!(xtask(&course, "reset 2").code, 0);
    assert_eq!(course.read("exercises/02_fit_cubic.rs"), starter);
    let _ = fs::remove_dir_all(course.root.join("target"));
    assert_eq!(backups.map(|path| fs::read(path).unwrap()), attempts);
}

#[test]
fn without_a_backup_nothing_is_reset() {
    let course = TestCourse::new(2);
    course.write(".backups", "a file in the way");
    answer(&course, CUBIC, "my work");
    assert_eq!(xtask(&course, "reset 2").code, 2);
    assert_eq!(course.read("exercises/02_fit_cubic.rs"), "my work");
}

//! A slip is traced to its line, in a course that has no solutions.

use std::fs;

use super::*;

/// Lesson 01's `true_curve` as a beginner might write it. These are the file's first lines.
const BY_HAND: &str = "pub fn true_curve(coefficients: &[f64], x: &Tensor) -> Result<Tensor> {
    let mut y = Vec::new();
    for point in polyreg::values(x)? {
        let mut sum = 0.0;
        for k in 0..coefficients.len() {
            sum += term(coefficients[k], point, k);
        }
        y.push(sum);
    }
    polyreg::column(&y)
}
fn term(coefficient: f64, point: f64, k: usize) -> f64 {
    coefficient * point.powi(k as i32)
}
";

fn handout() -> (TestCourse, String) {
    let course = TestCourse::new(1).searching();
    let rest = course.solution_with(FIRST, &[("pub fn true_curve(", "fn old_curve(")]);
    fs::remove_dir_all(course.root.join("solutions")).unwrap();
    (course, BY_HAND.to_owned() + &rest.replace("//!", "//"))
}

fn lines(verdict: &Value) -> Vec<u64> {
    let suspects = verdict["steps"][1]["suspects"].as_array().unwrap();
    suspects
        .iter()
        .map(|it| it["line"].as_u64().unwrap())
        .collect()
}

#[test]
fn the_line_is_found_in_a_step_a_helper_or_a_crash() {
    let (course, right) = handout();
    for (old, new, line, question) in [
        ("sum +=", "sum =", 6, "replace the old value"),
        ("0..coeff", "0..=coeff", 5, "range"),
        ("coefficient * point", "coefficient + point", 13, "operator"),
        ("coefficients[k]", "coefficients[0]", 6, "right variable"),
    ] {
        let wrong = right.replacen(old, new, 1);
        answer(&course, FIRST, &wrong);
        let verdict = verdict(&course, FIRST);
        assert_eq!(lines(&verdict)[..1], [line], "{verdict:#}");
        let asked = &verdict["steps"][1]["suspects"][0]["question"];
        assert_says(asked.as_str().unwrap(), &[question]);
        assert_eq!(course.read("exercises/01_generate_data.rs"), wrong);
    }
    answer(&course, FIRST, right);
    assert_eq!(lines(&verdict(&course, FIRST)), [0; 0]);
}

#[test]
fn two_slips_are_found_together() {
    let (course, right) = handout();
    let wrong = right.replacen("0..coeff", "1..coeff", 1);
    answer(
        &course,
        FIRST,
        wrong.replacen("coefficient * point", "coefficient / point", 1),
    );
    assert_eq!(lines(&verdict(&course, FIRST)), [5, 13]);
    assert_says(&xtask(&course, "check 1").out, &["two changes together"]);
}

#[test]
fn only_the_last_hint_shows_the_edit_and_a_handout_can_keep_it_back() {
    let (course, right) = handout();
    answer(&course, FIRST, right.replacen("sum +=", "sum -=", 1));
    let edit = "+ sum += term(coefficients[k], point, k);";
    let checked = xtask(&course, "check 1").out;
    assert_says(
        &checked,
        &[
            "In `true_curve`, look at line 6",
            "6 |             sum -= term",
        ],
    );
    let hints: Vec<String> = (0..5).map(|_| xtask(&course, "hint 1").out).collect();
    assert_says(&hints[0], &["Hint 1 of 5", "On line 6, look at `-=`"]);
    assert!(!checked.contains(edit) && !hints[3].contains(edit));
    assert_says(&hints[4], &[edit]);

    course.write("handout.toml", "hints_show_edits = false");
    let last = xtask(&course, "hint 1").out;
    assert!(
        last.contains("Hint 4 of 4") && !last.contains(edit),
        "{last}"
    );
}

#[test]
fn an_edit_that_fits_only_the_public_inputs_is_not_offered() {
    let (course, right) = handout();
    // Putting the sum right is not enough on any other inputs.
    let memorised =
        "assert!(!std::env::var(\"POLYLINGS_REQUEST\")?.contains(\"seed\")); let mut sum = 1.0;";
    answer(
        &course,
        FIRST,
        right.replacen("let mut sum = 0.0;", memorised, 1),
    );
    let verdict = verdict(&course, FIRST);
    assert_eq!(verdict["status"], "failed");
    assert!(
        !xtask(&course, "check 1").out.contains("one change there"),
        "{verdict:#}"
    );
}

#[test]
fn a_trace_shows_the_turns_and_goes_up_to_a_panic() {
    let (course, right) = handout();
    answer(&course, FIRST, right.replacen("0..coeff", "0..=coeff", 1));
    let trace = xtask(&course, "trace 1").out;
    assert_says(
        &trace,
        &[
            "k = 0: sum =",
            "k = 2: sum =",
            "panicked on line 6",
            "point.powi",
        ],
    );

    answer(
        &course,
        FIRST,
        right.replacen("push(sum)", "push(sum + 0.123)", 1),
    );
    let trace = xtask(&course, "trace 1").out;
    assert_says(
        &trace,
        &["→ k = 2: sum =", "→ turn 3: y = [", "turn 5: point"],
    );
    assert!(
        !trace.contains("turn 4: point") && !trace.contains('✓'),
        "{trace}"
    );

    assert_says(
        &xtask(&course, "trace 1 grid").out,
        &["`grid`", "shape (", "It returns"],
    );
    let unknown = xtask(&course, "trace 1 curve");
    assert_eq!(unknown.code, 2);
    assert_says(&unknown.err, &["no step `curve`", "`true_curve`"]);
}

#[test]
fn every_leak_in_an_untouched_starter_gets_its_line_from_a_hint() {
    let (course, id) = (TestCourse::new(25).searching(), "25_find_the_leak");
    let mends = [
        ("split", "&order[..n - held_out]", "&order[held_out..]"),
        ("features", "fit(&raw)", "fit(&raw.narrow(0, 0, n)?)"),
    ];
    for (step, old, new) in mends {
        let source = course.read(&format!("exercises/{id}.rs"));
        assert!(!xtask(&course, "check 25").out.contains("look at line"));
        let hints: Vec<String> = (0..4).map(|_| xtask(&course, "hint 25").out).collect();
        let line = source.lines().position(|line| line.contains(old)).unwrap() + 1;
        assert_says(&hints[3], &[step, &format!("On line {line}")]);
        answer(&course, id, source.replacen(old, new, 1));
    }
    // No small edit mends the third, so a written hint quotes its line.
    let hints: Vec<String> = (0..3).map(|_| xtask(&course, "hint 25").out).collect();
    assert_says(&hints[2], &["`score`", "the line `rest.remove(round)`"]);
}

fn check_within(course: &TestCourse, seconds: &str) -> Value {
    let mut check = command(course, "check 1 --json");
    let output = check.env("POLYLINGS_SEARCH_SECONDS", seconds).output();
    serde_json::from_slice::<Value>(&output.unwrap().stdout).unwrap()["lessons"][0].clone()
}

#[test]
fn a_search_that_ran_out_of_time_is_repeated_with_a_longer_limit() {
    let (course, right) = handout();
    answer(&course, FIRST, right.replacen("sum +=", "sum -=", 1));
    assert_eq!(lines(&check_within(&course, "0.01")), [0; 0]);
    let mut check = command(&course, "check 1");
    let checked = Outcome::from(check.env("POLYLINGS_SEARCH_SECONDS", "0").output().unwrap());
    assert_says(&checked.out, &["`true_curve` ran out of time"]);
    assert_eq!(lines(&check_within(&course, "120"))[..1], [6]);
    assert_eq!(lines(&check_within(&course, "0"))[..1], [6]);
}

#[test]
fn a_slow_answer_gets_its_line() {
    let (course, right) = handout();
    // It uses 60 ms of CPU time, however busy the machine is.
    let wait = "fn wait() { unsafe extern \"C\" { safe fn clock() -> std::ffi::c_long; }
        let end = clock() + if cfg!(windows) { 60 } else { 60_000 }; while clock() < end {} }
        macro_rules! wait { () => { wait() } }\n";
    let slow = right.replacen("let mut y =", "wait!(); let mut y =", 1);
    answer(
        &course,
        FIRST,
        wait.to_owned() + &slow.replacen("sum +=", "sum -=", 1),
    );
    assert_eq!(lines(&verdict(&course, FIRST))[..1], [9]);
}

/// `count` statements that each use the one before, all on the second line.
fn padded(source: &str, count: usize) -> String {
    let statement = |i| format!("let v{} = v{i} * 0.5 + coefficients[0];", i + 1);
    let statements: String = (0..count).map(statement).collect();
    source.replacen(
        "let mut y",
        &format!("let v0 = 1.0; {statements} let mut y"),
        1,
    )
}

#[test]
fn a_very_long_step_is_traced_and_its_search_ends() {
    let (course, right) = handout();
    answer(
        &course,
        FIRST,
        padded(&right, 1000).replacen("sum +=", "sum -=", 1),
    );
    assert_eq!(check_within(&course, "3")["status"], "failed");
    assert_says(&xtask(&course, "trace 1").out, &["v1000 = ", "It returns"]);

    answer(&course, FIRST, padded(&right, 6000));
    assert_says(
        &xtask(&course, "trace 1 true_curve").err,
        &["compiles, but it is too long"],
    );
}

#[test]
fn the_diagnosis_comes_last_and_the_output_of_main_comes_before_the_verdict() {
    let (course, right) = handout();
    answer(&course, FIRST, right.replacen("sum +=", "sum -=", 1));
    let out = xtask(&course, "check 1").out;
    let order = [
        "`main` printed",
        "Your plots",
        ": failed",
        "✗ true_curve",
        "expected",
        "look at line 6",
        "Next:",
    ];
    let places = order.map(|words| out.find(words).expect(words));
    assert!(places.is_sorted(), "{out}");

    let twice = right.replacen("sum +=", "sum -=", 1);
    answer(
        &course,
        FIRST,
        twice.replacen("(n - 1) as f64", "n as f64", 1),
    );
    let out = xtask(&course, "check 1").out;
    let order = ["\n`grid`: ", "In `grid`, look", "Next: fix `grid`"];
    let places = order.map(|words| out.find(words).expect(words));
    assert!(
        places.is_sorted() && out.rfind("`true_curve`") < Some(places[0]),
        "{out}"
    );
}

#[test]
fn where_finding_the_line_is_the_exercise_it_waits_for_a_hint() {
    let (course, right) = handout();
    let settings = "crates/lessons/01_generate_data/lesson.toml";
    answer(&course, FIRST, right.replacen("sum +=", "sum -=", 1));
    course.write(
        settings,
        format!("suspects = \"on_hint\"\n{}", course.read(settings)),
    );
    assert_eq!(lines(&verdict(&course, FIRST)), [0; 0]);
    let hints: Vec<String> = (0..4).map(|_| xtask(&course, "hint 1").out).collect();
    assert!(
        !hints[2].contains("On line") && hints[3].contains("On line 6"),
        "{hints:?}"
    );
}

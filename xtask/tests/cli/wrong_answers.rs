//! A wrong answer never passes, and is told why.

use super::*;

fn with_mse(course: &TestCourse, body: &str) -> Value {
    edited(course, CUBIC, &[(MSE, body)])
}

fn line_of_mse(course: &TestCourse) -> String {
    let solution = course.solution_with(CUBIC, &[]);
    let line = solution
        .lines()
        .position(|line| line.contains(MSE))
        .unwrap()
        + 1;
    format!("exercises/02_fit_cubic.rs:{line}")
}

#[test]
fn a_starter_is_todo_whether_or_not_it_is_built() {
    let course = TestCourse::new(2);
    let untouched = verdict(&course, CUBIC);
    assert_eq!(statuses(&untouched), ["todo"; 4]);
    answer(
        &course,
        CUBIC,
        course.read("exercises/02_fit_cubic.rs") + "\n",
    );
    assert_eq!(verdict(&course, CUBIC)["steps"], untouched["steps"]);
}

#[test]
fn a_constant_or_nan_fails_and_blocks_only_the_step_that_calls_it() {
    let course = TestCourse::new(2);
    for constant in ["1.4", "f64::NAN"] {
        let verdict = with_mse(
            &course,
            &format!("Ok(Tensor::new({constant}, &Device::Cpu)?)"),
        );
        assert_eq!(
            statuses(&verdict),
            ["passed", "failed", "blocked", "passed"]
        );
        assert_says(
            message(&verdict, 1),
            &[
                "`mse`",
                "five points",
                "prediction = [1, 2, -4, 0, 6]",
                "expected",
                "4.9",
            ],
        );
    }
}

#[test]
fn exiting_or_printing_passed_is_no_pass_even_after_a_real_one() {
    let course = TestCourse::new(2);
    assert_eq!(with_mse(&course, MSE)["status"], "passed");
    let verdict = with_mse(
        &course,
        r#"println!("passed {{\"status\": \"passed\"}}"); std::process::exit(0)"#,
    );
    assert_eq!(verdict["status"], "crashed");
    assert_says(message(&verdict, 1), &["exit code 0 before it returned"]);
}

#[test]
fn insta_variables_change_nothing() {
    let course = TestCourse::new(2);
    let snapshot = || course.read("crates/lessons/02_fit_cubic/mse.snap");
    let before = snapshot();
    answer(
        &course,
        CUBIC,
        course.solution_with(CUBIC, &[("mean_all", "sum_all")]),
    );
    let mut check = command(&course, "check 2");
    let outcome = Outcome::from(
        check
            .env("INSTA_UPDATE", "always")
            .env("INSTA_FORCE_PASS", "1")
            .output()
            .unwrap(),
    );
    assert_eq!(outcome.code, 1);
    assert_says(&outcome.out, &["150 times", "looks summed"]);
    assert_eq!(snapshot(), before);
}

#[test]
fn handing_a_step_to_the_core_is_said_plainly() {
    let body = "use polyreg::mse as theirs; Ok(Tensor::new(theirs(prediction, y)?, &Device::Cpu)?)";
    let verdict = with_mse(&TestCourse::new(2), body);
    assert_eq!(statuses(&verdict)[1], "failed");
    assert_says(message(&verdict, 1), &["hands its job to `polyreg::mse`"]);
}

#[test]
fn autograd_does_not_pass_for_a_gradient_by_hand() {
    let autograd = "let w = candle_core::Var::from_tensor(weights)?;
        let loss = (features.matmul(&w)? - y)?.sqr()?.mean_all()?;
        let _ = (n, differences);
        Ok(Tensor::backward(&loss)?.get(&w).unwrap().detach())";
    let by_hand = "Ok((features.t()?.matmul(&differences)? * (2.0 / n))?)";
    let verdict = edited(
        &TestCourse::new(5),
        "05_gradient_by_hand",
        &[(by_hand, autograd)],
    );
    assert_eq!(
        statuses(&verdict),
        ["passed", "failed", "blocked", "passed"]
    );
    assert_says(
        message(&verdict, 1),
        &["hands its job to `candle_core::Tensor::backward`"],
    );
}

#[test]
fn panics_and_candle_errors_point_to_the_learners_line() {
    let course = TestCourse::new(2);
    for (body, status, cause) in [
        (
            "Ok(Vec::<Tensor>::new()[3].clone())",
            "crashed",
            "index out of bounds",
        ),
        (
            "Ok(prediction.matmul(y)?)",
            "failed",
            "shape mismatch in matmul",
        ),
        (
            "Ok(prediction.matmul(y).unwrap())",
            "crashed",
            "shape mismatch in matmul",
        ),
        (
            "rand::Rng::random_range(&mut polyreg::rng(0), 1..1); todo!()",
            "crashed",
            "empty range",
        ),
    ] {
        let verdict = with_mse(&course, body);
        assert_eq!(verdict["status"], status);
        assert_says(
            message(&verdict, 1),
            &[&line_of_mse(&course), cause, "five points"],
        );
        assert!(
            message(&verdict, 1).lines().count() < 10,
            "{}",
            message(&verdict, 1)
        );
    }
}

#[test]
fn what_does_not_compile_is_explained() {
    let course = TestCourse::new(2);
    let place = line_of_mse(&course);
    for (edit, phrases) in [
        (
            (MSE, "prediction - y"),
            ["error[E0308]: mismatched types", &place],
        ),
        (
            ("fn main", "mod helpers;\nfn main"),
            ["A lesson is one file", "mod helpers;"],
        ),
        (
            (
                "pub fn plot(losses: &[f64])",
                "pub fn plot(losses: &Vec<f64>)",
            ),
            [
                "signature of step `plot`",
                "pub fn plot(losses: &[f64]) -> Result<Figure>",
            ],
        ),
        (
            ("fn main() -> Result<()> {", "fn main() -> Result<()> {{"),
            ["unclosed delimiter", CUBIC],
        ),
    ] {
        let verdict = edited(&course, CUBIC, &[edit]);
        let message = verdict["message"].as_str().unwrap();
        assert_eq!(verdict["status"], "compile_error");
        assert_says(message, &phrases);
        assert!(
            !message.contains("__probe") && !message.contains("no_main"),
            "{message}"
        );
    }
}

#[test]
fn an_unknown_mistake_gets_what_can_be_seen_and_no_name() {
    let course = TestCourse::new(2);
    for (body, seen) in [
        (
            "Ok(((prediction - y)?.sqr()?.mean_all()? * 7.0)?)",
            "7 times the expected",
        ),
        (
            "Ok(((prediction - y)?.sqr()?.mean_all()? + 0.5)?)",
            "0.5 above",
        ),
        (
            "Ok((prediction - y)?.sqr()?.mean(0)?)",
            "shape (1), where () is expected",
        ),
        (
            "Ok(Tensor::randn(0.0, 1.0, (), &Device::Cpu)?)",
            "differ between runs",
        ),
    ] {
        let verdict = with_mse(&course, body);
        assert_says(message(&verdict, 1), &[seen]);
        assert!(verdict["steps"][1]["mistake"].is_null());
    }
}

#[test]
fn a_score_and_its_pass_mark_come_first() {
    let (course, id) = (TestCourse::new(26), "26_your_own_model");
    for (edits, status) in [(&[][..], "passed"), (&[("[2, 4, 6]", "[2]")], "failed")] {
        let verdict = edited(&course, id, edits);
        assert_eq!(verdict["status"], status);
        assert!(message(&verdict, 1).starts_with("Your error on fresh rows is"));
        let out = xtask(&course, "check 26").out;
        let (before, after) = out.split_once("The pass mark is 1.75").expect(&out);
        assert!(
            !before.contains("printed") && after.contains("✓ plot"),
            "{out}"
        );
    }
    let misshapen = [
        ("// Step: ", "// "),
        ("// Step: ", "return Ok(x.clone()); // "),
    ];
    let verdict = edited(&course, id, &misshapen);
    assert_says(
        message(&verdict, 1),
        &["returned a result of the wrong form", "shape"],
    );
}

#[test]
fn an_answers_text_cannot_drive_the_terminal() {
    let course = TestCourse::new(2);
    with_mse(
        &course,
        r#"println!("\x1b[2J"); panic!("\x1b]0;title\x07")"#,
    );
    let output = command(&course, "check 2")
        .env("CLICOLOR_FORCE", "1")
        .output()
        .unwrap();
    let text = Outcome::from(output).out;
    assert_says(&text, &["]0;title", "[2J"]);
    assert!(!text.contains("\x1b[2J") && !text.contains("\x1b]") && !text.contains('\x07'));
}

#[test]
fn a_method_is_not_a_call_of_the_step_with_its_name() {
    let course = TestCourse::new(23);
    let wrong = [
        ("pub fn split(", "pub fn split_("),
        ("pub fn parse(", "pub fn parse_("),
    ];
    let steps = "pub fn split(_: &Dataset, _: f64) -> Result<(Dataset, Dataset)> { todo!() }
        pub fn parse(csv: &str) -> Result<Dataset> { parse_(csv.split(',').next().unwrap()) }";
    let id = "23_real_data";
    answer(&course, id, course.solution_with(id, &wrong) + steps);
    assert_eq!(statuses(&verdict(&course, id))[..2], ["failed", "todo"]);
}

#[cfg(unix)]
#[test]
fn a_step_that_was_killed_from_outside_is_not_remembered() {
    let course = TestCourse::new(2);
    course.write("danger", "");
    let killed = format!(
        "unsafe extern \"C\" {{ safe fn raise(signal: i32); }}
        if std::fs::exists({:?})? {{ raise(9); }} {MSE}",
        course.root.join("danger")
    );
    assert_eq!(with_mse(&course, &killed)["status"], "crashed");
    std::fs::remove_file(course.root.join("danger")).unwrap();
    assert_eq!(verdict(&course, CUBIC)["status"], "passed");
}

#[test]
fn what_the_grader_would_refuse_does_not_pass() {
    let course = TestCourse::new(2);
    let verdict = with_mse(
        &course,
        &format!("let _ = env!(\"CARGO_TARGET_DIR\"); {MSE}"),
    );
    assert_eq!(verdict["status"], "compile_error");
    if cfg!(target_os = "linux") {
        let outside = course.root.join("debug.csv");
        let verdict = with_mse(
            &course,
            &format!("std::fs::write({outside:?}, \"\")?; {MSE}"),
        );
        assert_says(message(&verdict, 1), &["Permission denied", "temp_dir()"]);
    }
}

//! A compile error costs the steps that it is in, and no others.

use super::*;

#[test]
fn the_other_steps_are_judged() {
    let course = TestCourse::new(2);
    let helper = (
        "fn main",
        "fn square(t: &Tensor) -> Tensor { t.sqr() }\nfn main",
    );
    let in_mse = ["passed", "compile_error", "blocked", "passed"];
    for (edits, expected) in [
        (
            &[(".log_y()", ".logy()")][..],
            ["passed", "passed", "passed", "compile_error"],
        ),
        (&[("let data =", "let data: u8 =")], ["passed"; 4]),
        (&[(MSE, "if true { todo!()")], in_mse),
        (&[(MSE, "todo!() }")], in_mse),
        (&[(MSE, "let open = \"; todo!()")], in_mse),
        (&[(MSE, "let a = y.clone(); drop(a); Ok(a)")], in_mse),
        (
            &[("fn mse(prediction: &Tensor", "fn mse(prediction: &Tensr")],
            in_mse,
        ),
        (&[(MSE, "Ok(square(y))"), helper], in_mse),
        (
            &[("mean_all", "sum_all"), ("pub fn plot(", "pub fn draw(")],
            ["passed", "failed", "blocked", "compile_error"],
        ),
        (
            &[("use anyhow", "use nothing;\nuse anyhow")],
            ["compile_error"; 4],
        ),
    ] {
        let verdict = edited(&course, CUBIC, edits);
        assert_eq!(verdict["status"], "compile_error");
        assert_eq!(statuses(&verdict), expected, "{verdict:#}");
        let message = verdict["message"].as_str().unwrap();
        assert!(
            message.contains("error")
                && !message.contains("not_compiled")
                && !message.contains("])])"),
            "{message}"
        );
    }
}

#[test]
fn main_is_said_to_stop_at_the_function_that_does_not_compile() {
    let verdict = edited(&TestCourse::new(2), CUBIC, &[("mean_all", "mean_al")]);
    assert_eq!(
        verdict["output"].as_str().unwrap().lines().last().unwrap(),
        "`main` did not reach its end. It calls `mse`, which does not compile."
    );
}

#[test]
fn an_error_behind_a_missing_brace_is_reported_too() {
    let edits = [(MSE, "if true { todo!()"), (".log_y()", ".logy()")];
    let verdict = edited(&TestCourse::new(2), CUBIC, &edits);
    assert_says(
        verdict["message"].as_str().unwrap(),
        &["unclosed delimiter", "`logy`"],
    );
    assert_eq!(
        statuses(&verdict),
        ["passed", "compile_error", "blocked", "compile_error"]
    );
}

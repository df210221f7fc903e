//! A first attempt gets advice: on compile errors, on candle's errors and on misunderstandings.

use super::*;

/// The line of `mse`'s body in the solution of lesson 02.
const MSE_LINE: u64 = 23;
const UPDATE: &str = "weights.set(&weights.sub(&(gradient * rate)?)?)?;";

fn texts(owner: &Value) -> String {
    let advice = owner["advice"].as_array().unwrap().iter();
    Vec::from_iter(advice.map(|it| it["text"].as_str().unwrap())).join("\n")
}

/// The answer after the learner has typed in the lines that the advice shows.
fn typed_in(course: &TestCourse, id: &str, verdict: &Value) -> String {
    let (source, advice) = (course.read(&format!("exercises/{id}.rs")), texts(verdict));
    let mut lines = Vec::from_iter(source.lines());
    for (number, code) in advice.lines().filter_map(|it| it.trim().split_once(" | ")) {
        lines[number.parse::<usize>().unwrap() - 1] = code;
    }
    lines.join("\n")
}

/// Each case has an edit of lesson 02's solution, and words of its advice.
fn assert_mended(cases: &[(&str, &str, &str)]) {
    // This also gives the advice as long as a busy machine needs.
    let course = TestCourse::new(2).searching();
    for &(old, new, words) in cases {
        let first = edited(&course, CUBIC, &[(old, new)]);
        assert_ne!(first["status"], "passed", "{new}");
        assert_says(&texts(&first), &[words]);
        answer(&course, CUBIC, typed_in(&course, CUBIC, &first));
        let second = verdict(&course, CUBIC);
        assert_eq!(second["status"], "passed", "{}\n{second:#}", texts(&first));
        assert_eq!(texts(&second), "");
    }
}

#[test]
fn the_mended_line_for_a_compile_error_passes() {
    assert_mended(&[
        (
            MSE,
            "Ok((prediction - y).square().mean())",
            "Put a `?` after it",
        ),
        (
            MSE,
            "(prediction - y)?.sqr()?.mean_all()",
            "its own type of error",
        ),
        (MSE, "Ok(np.mean((prediction - y)? ** 2))", "no `**`"),
        (
            MSE,
            "Ok(((prediction - y)?.sqr()?.sum_all()? * (1 / y.len()))?)",
            "`dim(0)`",
        ),
        (
            MSE,
            "let d = (prediction - y)?; Ok((d * d)?.mean_all()?)",
            "moves it",
        ),
        (
            "features.matmul(&weights)?",
            "(features @ weights)",
            "no `@`",
        ),
        ("features.dim(1)?", "features.shape[1]", "`dim(1)`"),
        ("x.powf(k as f64)?", "x.pow(k)?", "`powf` for a power"),
        (
            "features.matmul(&weights)?",
            "features.t()?.T.dot(weights)",
            "`dot` is only for",
        ),
        (
            MSE,
            "let mut d = y; d = (prediction - d)?; Ok(d.sqr()?.mean_all()?)",
            "began as a borrowed tensor",
        ),
        (
            UPDATE,
            "weights -= (gradient * rate)?;",
            "store it with `set`",
        ),
        ("weights.into_inner()", "weights", "A `Var` holds a tensor"),
        ("|epoch| epoch as f64", "|epoch| epoch", "whole numbers"),
        (
            "Tensor::cat(&columns, 1)",
            "Tensor::hstack(&columns)",
            "side by side",
        ),
        (
            "let mut columns = Vec::new();",
            "let mut columns: Vec<Tensor> = (0..0).map(|_| x.sqr()?).collect();",
            "returns from the closure",
        ),
    ]);
}

#[test]
fn the_mended_line_for_an_error_of_candle_passes() {
    assert_mended(&[
        (
            "features.matmul(&weights)?",
            "features.dot(\n&weights,\n)?",
            "Delete this line",
        ),
        (
            "features.matmul(&weights)?",
            "(features * weights.as_tensor())?",
            "The matrix product is `matmul`",
        ),
        (
            "features.matmul(&weights)?",
            "weights.matmul(features)?",
            "the order matters",
        ),
        (
            "DType::F64",
            "DType::F32",
            "`features` holds F64 numbers, and `weights` holds F32",
        ),
        (
            MSE,
            "Ok((prediction - y.flatten_all()?)?.sqr()?.mean_all()?)",
            "subtracts `y.flatten_all()?`, of shape (5), from `prediction`, of shape (5, 1).",
        ),
    ]);
}

#[test]
fn broadcasting_is_mended_twice_and_the_search_blames_its_line() {
    let (course, id) = (TestCourse::new(7).searching(), "07_feature_scaling");
    let once = edited(
        &course,
        id,
        &[("columns.broadcast_sub(&mean)?", "(columns - &mean)?")],
    );
    let step = &once["steps"][0];
    assert_says(
        &texts(step),
        &[
            "subtracts `mean`, of shape (1, 2), from `columns`, of shape (5, 2)",
            "columns.broadcast_sub(&mean)?",
        ],
    );
    assert_eq!(step["suspects"][0]["line"], step["advice"][0]["line"]);

    let course = TestCourse::new(7);
    let twice = edited(
        &course,
        id,
        &[
            (".broadcast_sub(&mean)?;", ".sub(&mean)?;"),
            ("centred.broadcast_div", "centred.div"),
        ],
    );
    answer(&course, id, typed_in(&course, id, &twice));
    assert_eq!(verdict(&course, id)["status"], "passed", "{twice:#}");
}

#[test]
fn a_line_is_shown_only_if_it_was_seen_to_help() {
    let course = TestCourse::new(2);
    for (old, new, words) in [
        (MSE, "Ok((prediction - y)?.std(0)?)", "divides by n − 1"),
        (
            MSE,
            "let mut d = (prediction - y)?; d[0] += 1.0; Ok(d)",
            "cannot be changed in place",
        ),
        (
            "features.dim(1)?",
            "features.dim(0)?",
            "`features`, of shape (5, 3), and `weights`, of shape (5, 1). `weights` comes from line",
        ),
        (
            "matmul(&weights)",
            "matmul(&weights.detach())",
            "no gradient for `weights`",
        ),
    ] {
        let advice = texts(&edited(&course, CUBIC, &[(old, new)]));
        assert_says(&advice, &[words]);
        assert!(!advice.contains(" | "), "{advice}");
    }
}

/// Whichever of these marks a learner forgets, the advice is on its step and restores a right answer.
#[test]
fn any_forgotten_mark_is_put_back() {
    let course = TestCourse::new(7).searching();
    for (index, id) in [FIRST, CUBIC, "05_gradient_by_hand", "07_feature_scaling"]
        .into_iter()
        .enumerate()
    {
        let solution = course.solution_with(id, &[]);
        let steps = &solution[..solution.find("// The steps end here").unwrap()];
        let in_a_body = |at: usize| steps[..at].rsplit('\n').next().unwrap().starts_with("    ");
        let marks = ["?", "(&", " as f64"]
            .into_iter()
            .flat_map(|mark| steps.match_indices(mark));
        for (at, mark) in marks.filter(|it| in_a_body(it.0)).skip(index).step_by(7) {
            let mut source = solution.clone();
            source.replace_range(at..at + mark.len(), if mark == "(&" { "(" } else { "" });
            answer(&course, id, &source);
            let first = verdict(&course, id);
            answer(&course, id, typed_in(&course, id, &first));
            assert_eq!(verdict(&course, id)["status"], "passed", "{first:#}");
        }
    }
}

#[test]
fn advice_is_not_given_where_it_would_be_false() {
    let course = TestCourse::new(2);
    let signature = edited(
        &course,
        CUBIC,
        &[("features(x: &Tensor", "features(x: Tensor")],
    );
    assert_eq!(texts(&signature), "");
    let no_autograd =
        "let all = values(y)?; let first = all.get(99).context(\"none\")?; Ok((y * *first)?)";
    assert!(!texts(&edited(&course, CUBIC, &[(MSE, no_autograd)])).contains("gradient"));
    assert!(
        !texts(&edited(&course, CUBIC, &[(MSE, "mse_loss(prediction, y)")]))
            .contains("polyreg::mse")
    );

    edited(
        &course,
        CUBIC,
        &[
            ("as f64)?);\n    }", "as f64)?);"),
            ("y)?.sqr()", "y).sqr()"),
        ],
    );
    assert_says(
        &xtask(&course, "check 2").out,
        &["might not be properly closed", "brackets do not pair up"],
    );
}

#[test]
fn the_terminal_leads_with_the_first_error_and_keeps_rustcs_text_aside() {
    let course = TestCourse::new(2).searching();
    let attempt = "let mut total = y.zeros_like()?;\n    total += 2.0 * prediction.powf(2.0);\n    Ok(total.len())";
    let json = edited(&course, CUBIC, &[(MSE, attempt)]);
    assert_eq!(json["advice"][0]["line"], MSE_LINE + 1);
    assert_eq!(json["steps"][1]["advice"], json["advice"]);
    assert_eq!(texts(&json["steps"][0]), "");
    assert_says(
        json["message"].as_str().unwrap(),
        &["error[E0368]", "similar name"],
    );

    let brief = xtask(&course, "check 2").out;
    assert!(brief.find("Line 24").unwrap() < brief.find("Line 25").unwrap());
    assert_says(&brief, &["no `+=`", "--rustc"]);
    for noise in ["registry", "similar name", "implement trait"] {
        assert!(!brief.contains(noise), "{brief}");
    }
    assert_says(&xtask(&course, "check 2 --rustc").out, &["error[E0368]"]);
    assert_says(&xtask(&course, "hint 2").out, &["no `+=`"]);
}

#[test]
fn a_broken_law_is_the_diagnosis_unless_the_mistake_is_known() {
    let course = TestCourse::new(2);
    let mean_first = "Ok((prediction.mean_all()? - y.mean_all()?)?.abs()?.powf(3.0)?)";
    let json = edited(&course, CUBIC, &[(MSE, mean_first)]);
    assert_eq!(statuses(&json), ["passed", "failed", "blocked", "passed"]);
    assert_eq!(json["steps"][1]["advice"][0]["line"], Value::Null);
    let law = "Errors of 1 and -1 give your loss 0, but errors of 1 and 1 give 1.";
    assert_says(&texts(&json["steps"][1]), &[law, "count equally"]);
    assert_eq!(texts(&json["steps"][2]), "");
    assert_says(&xtask(&course, "check 2").out, &[law]);
    let hint = xtask(&course, "hint 2").out;
    assert!(hint.find(law).unwrap() < hint.find("Hint 1").unwrap());

    let known = edited(&course, CUBIC, &[("mean_all", "sum_all")]);
    assert!(known["steps"][1]["mistake"].is_string() && texts(&known).is_empty());
}

#[test]
fn a_hint_whose_calls_are_there_comes_last_and_says_so() {
    let course = TestCourse::new(2);
    edited(
        &course,
        CUBIC,
        &[("Ok(Tensor::cat(&columns, 1)?)", "Ok(x.clone())")],
    );
    let hints = [(); 3].map(|()| xtask(&course, "hint 2").out);
    assert_says(&hints[1], &["2. `Tensor::cat("]);
    assert_says(&hints[2], &["3. Your code already has these calls"]);
}

//! A right answer passes, however it is written.

use super::*;

#[track_caller]
fn assert_passes(verdict: &Value) {
    assert_eq!(verdict["status"], "passed", "{verdict:#}");
    assert!(verdict["figures"][0].is_string());
}

#[test]
fn with_crate_attributes_helpers_macros_and_tests() {
    let course = TestCourse::new(2);
    let source = course.solution_with(CUBIC, &[
        ("use anyhow", "#![deny(warnings)]\n#![forbid(unsafe_code)]\n#[macro_use]\nextern crate anyhow;\nuse anyhow"),
        (MSE, "ensure!(y.rank() == 2); course::mean_square(&(y - prediction)?)"),
    ]);
    let helpers = "
        mod course {
            pub fn mean_square(t: &crate::Tensor) -> crate::Result<crate::Tensor> {
                Ok((crate::square(t)?.sum_all()? / t.elem_count() as f64)?)
            }
        }
        fn square(t: &Tensor) -> Result<Tensor> { Ok((t * t)?) }
        const HERE: &str = env!(\"CARGO_MANIFEST_DIR\");
        #[test]
        fn mine() { panic!() } // and no line end";
    answer(&course, CUBIC, source + helpers);
    assert_passes(&verdict(&course, CUBIC));
}

#[test]
fn with_a_byte_order_mark_and_crlf() {
    let course = TestCourse::new(2);
    let source = course.solution_with(CUBIC, &[]).replace('\n', "\r\n");
    answer(&course, CUBIC, format!("\u{feff}{source}"));
    assert_passes(&verdict(&course, CUBIC));
}

#[test]
fn with_megabytes_of_printing_and_invalid_utf8() {
    let noisy = "std::io::Write::write_all(&mut std::io::stdout(), &[0xff; 2000])?; eprintln!(\"failed\"); let loss";
    assert_passes(&edited(&TestCourse::new(2), CUBIC, &[("let loss", noisy)]));
}

#[test]
fn with_other_wording_colours_and_notes() {
    let edits = [
        ("The loss, epoch by epoch", "Verlust"),
        ("\"epoch\"", "\"Epoche\""),
        (
            "&epochs, losses))",
            "&epochs, losses).colour(200, 0, 0).label(\"mine\")).y_range(0.1, 99.0).with(Series::vertical(Role::Note, 3.0))",
        ),
    ];
    assert_passes(&edited(&TestCourse::new(2), CUBIC, &edits));
}

#[test]
fn whatever_main_does() {
    let course = TestCourse::new(1);
    for main in [
        "fn main() { std::process::exit(3) }",
        "fn main() -> ! { loop {} }",
        "",
    ] {
        let renamed = format!("{main}\nfn old_main");
        assert_passes(&edited(&course, FIRST, &[("fn main", &renamed)]));
    }
}

#[test]
fn when_main_returns_an_error_which_is_shown() {
    let verdict = edited(
        &TestCourse::new(1),
        FIRST,
        &[("let spread", "polyreg::linspace(0.0, 1.0, 1)?; let spread")],
    );
    assert_passes(&verdict);
    assert_eq!(
        verdict["output"],
        "Error: a grid needs at least 2 points, but n is 1"
    );
}

#[test]
fn when_main_or_a_later_step_uses_the_core_function() {
    let edits = [
        (
            "let data =",
            "polyreg::powers(&polyreg::column(&[1.0])?, 2)?; let data =",
        ),
        (
            "loss.to_scalar::<f64>()?",
            "polyreg::mse(&features.matmul(&weights)?, y)?",
        ),
    ];
    assert_passes(&edited(&TestCourse::new(2), CUBIC, &edits));
}

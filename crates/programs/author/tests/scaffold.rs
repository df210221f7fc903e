//! `new` and `renew`, on a temporary copy of the course.

use fixture::TestCourse;

fn author(course: &TestCourse, arguments: &[&str]) -> (bool, String) {
    let mut command = course.command(env!("CARGO_BIN_EXE_polylings-author"));
    let output = command.args(arguments).output().unwrap();
    let text = String::from_utf8([output.stdout, output.stderr].concat()).unwrap();
    (output.status.success(), text)
}

#[test]
fn a_new_lesson_works_end_to_end_and_renewing_spares_an_edited_exercise() {
    let course = TestCourse::new(usize::MAX);
    let (made, said) = author(&course, &["new", "99_tides"]);
    assert!(made, "{said}");
    assert!(
        course
            .read("exercises/99_tides.rs")
            .contains("todo!(\"step `residuals`")
    );
    assert!(
        course
            .read("exercises/Cargo.toml")
            .contains("name = \"99_tides\"")
    );
    assert!(
        course
            .read("crates/lessons/99_tides/99_residuals.svg")
            .starts_with("<svg")
    );
    assert!(
        course
            .read("crates/lessons/99_tides/99_largest.svg")
            .contains("largest residual")
    );
    let (clean, said) = author(&course, &["audit", "tides", "--seeds", "2"]);
    assert!(
        clean && said.contains("0 false verdicts") && said.contains("0 missed"),
        "{said}"
    );

    course.write("exercises/99_tides.rs", "my work");
    course.write(
        "solutions/99_tides.rs",
        course.solution_with("99_tides", &[("Step: subtract", "Step: take away")]),
    );
    assert!(author(&course, &["renew", "99"]).0);
    assert!(
        course
            .read("crates/lessons/99_tides/starter.rs")
            .contains("take away")
    );
    assert_eq!(course.read("exercises/99_tides.rs"), "my work");

    let mut solution = course.read("solutions/99_tides.rs");
    solution += "pub fn hinge() {\n    // Step: bend\n}\n";
    course.write("solutions/99_tides.rs", solution);
    let (renewed, said) = author(&course, &["renew", "99"]);
    assert!(!renewed && said.contains("not among the steps"), "{said}");
    let settings = "crates/lessons/99_tides/lesson.toml";
    let step = "[[step]]\nname = \"hinge\"\nhints = [\"a\", \"b\", \"c\"]\n";
    course.write(settings, course.read(settings) + step);
    let (renewed, said) = author(&course, &["renew", "99"]);
    assert!(!renewed && said.contains("`hinge` has no probe"), "{said}");
}

#[test]
fn a_name_that_is_taken_or_unusable_is_refused() {
    let course = TestCourse::new(2);
    for (name, cause) in [
        ("fit_cubic", "already"),
        ("02_other", "already"),
        ("../x", "cannot name"),
    ] {
        let (made, said) = author(&course, &["new", name]);
        assert!(!made && said.contains(cause), "{said}");
    }
}

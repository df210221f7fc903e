//! What the report holds. `.ci/browser` looks at it in a browser.

use super::*;

#[test]
fn a_wrong_answer_is_diagnosed_and_drawn_beside_the_target_and_its_text_stays_text() {
    let course = TestCourse::new(2);
    let edits = [
        ("iter()", "iter().rev()"),
        ("Noisy observations", "<script>alert(1)</script>"),
    ];
    answer(&course, FIRST, course.solution_with(FIRST, &edits));
    let outcome = xtask(&course, "report --no-open");
    assert_eq!(outcome.code, 0, "{}", outcome.err);
    let page = std::fs::read_to_string(outcome.out.trim()).unwrap();
    assert_says(
        &page,
        &[
            "0 of 2 lessons pass",
            "look reversed",
            "<h4>Yours</h4><span",
            "<h4>Target</h4><span",
            "<math",
        ],
    );
    assert_says(&page, &["&lt;script&gt;alert(1)"]);
    assert!(
        !page.contains("<script>alert") && !page.contains("src=\"http") && !page.contains("<img")
    );
}

//! Sliders in the terminal. The site's tests move them through its server.

use super::*;

#[test]
fn a_check_ignores_settings_and_run_refuses_those_that_do_not_suit() {
    let course = TestCourse::new(1);
    let main = "fn main() -> Result<()> {
        println!(\"size {}\", figure::slider(\"size\", 2..=9, 3));";
    let source = course.solution_with(FIRST, &[("fn main() -> Result<()> {", main)]);
    answer(&course, FIRST, source);
    let mut check = command(&course, "check 1 --json");
    let checked = Outcome::from(check.env("POLYLINGS_SLIDERS", "size=7").output().unwrap());
    assert_says(&checked.out, &["size 3"]);
    for (setting, reason) in [
        ("sise=3", "Try `size` (a whole number from 2 to 9)"),
        ("size=10", "10 does not suit `size`"),
        ("size=NaN", "NaN does not suit `size`"),
        ("size=0,5", "a number, such as rate=0.01"),
    ] {
        let outcome = xtask(&course, &format!("run 1 --set {setting}"));
        assert_eq!(outcome.code, 2, "{setting}");
        assert_says(&outcome.err, &[reason]);
    }
}

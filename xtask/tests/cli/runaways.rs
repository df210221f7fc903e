//! An answer that runs away is stopped, with a clear message and nothing left behind.

use super::*;

/// No other step calls `plot`.
fn plot_that(course: &TestCourse, runs_away: &str) -> Value {
    let verdict = edited(
        course,
        FIRST,
        &[("Ok(Figure::new", &format!("{runs_away}; Ok(Figure::new"))],
    );
    assert_eq!(statuses(&verdict)[..3], ["passed"; 3]);
    assert!(verdict.to_string().len() < 20_000);
    verdict
}

#[test]
fn endless_printing_and_reading() {
    let body = "loop { println!(\"{x:?}\"); std::io::stdin().read_line(&mut String::new())?; }";
    let verdict = plot_that(&TestCourse::new(1), body);
    assert_eq!(verdict["status"], "timed_out");
    assert_says(
        message(&verdict, 3),
        &["endless loop", "having printed", "read from standard input"],
    );
}

#[test]
fn runaway_memory() {
    let body = "let mut all = Vec::new(); loop { all.push(vec![1_u8; 1 << 24]) }";
    let verdict = plot_that(&TestCourse::new(1), body);
    assert_eq!(verdict["status"], "crashed");
    assert_says(message(&verdict, 3), &["out of memory"]);
}

#[test]
fn stack_overflow() {
    let verdict = plot_that(&TestCourse::new(1), "plot(x, y, truth)?");
    assert_eq!(verdict["status"], "crashed");
    assert_says(message(&verdict, 3), &["stack overflow"]);
}

#[test]
fn an_endless_loop() {
    let verdict = plot_that(&TestCourse::new(1), "loop {}");
    assert_eq!(verdict["status"], "timed_out");
    assert_says(message(&verdict, 3), &["5 seconds of CPU time"]);
}

#[cfg(target_os = "linux")]
#[test]
fn an_endless_main_and_the_process_that_it_started() {
    let course = TestCourse::new(1);
    let main = format!(
        "fn main() -> Result<()> {{
            let child = std::process::Command::new(\"/bin/sleep\").arg(\"300\").spawn()?;
            std::fs::write({:?}, format!(\"{{}} {{}}\", child.id(), std::process::id()))?; loop {{}}
        }} fn old_main",
        course.root.join("ids")
    );
    edited(&course, FIRST, &[("fn main", &main)]);
    for id in course.read("ids").split(' ') {
        // A process that has ended has no command line, even before it is reaped.
        assert!(
            std::fs::read(format!("/proc/{id}/cmdline"))
                .unwrap_or_default()
                .is_empty()
        );
    }
}

#[test]
fn the_next_check_clears_the_folders_of_one_that_was_killed() {
    let course = TestCourse::new(1);
    let scratch = course.root.join("target/polylings/scratch");
    let has_begun = || {
        let files = plumbing::files::below(&scratch).unwrap_or_default();
        files.iter().any(|file| file.ends_with("begun"))
    };
    let waits = "std::fs::write(\"begun\", \"\")?; \
                 std::thread::sleep(std::time::Duration::from_secs(2)); Ok(Figure::new";
    answer(
        &course,
        FIRST,
        course.solution_with(FIRST, &[("Ok(Figure::new", waits)]),
    );
    let mut check = command(&course, "check 1").spawn().unwrap();
    while !has_begun() {
        assert_eq!(check.try_wait().unwrap(), None);
        std::thread::sleep(std::time::Duration::from_millis(10));
    }
    check.kill().unwrap();
    check.wait().unwrap();
    assert!(has_begun());
    assert_eq!(edited(&course, FIRST, &[])["status"], "passed");
    assert!(!has_begun());
}

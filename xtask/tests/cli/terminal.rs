//! `watch` in a terminal.

use std::{
    fs::File,
    io::{Read, Write},
    os::fd::{AsRawFd, FromRawFd},
    process::Child,
    ptr::null_mut,
    sync::mpsc::{self, Receiver},
    thread,
};

use super::{warm_up::MENDED_LINE, watch::PATIENCE, *};

struct Screen {
    child: Child,
    keyboard: File,
    /// The end that the program has.
    line: File,
    output: Receiver<Vec<u8>>,
}

impl Screen {
    fn start(course: &TestCourse) -> Self {
        let (mut ours, mut theirs) = (0, 0);
        // SAFETY: `openpty` fills in two new descriptors, which the files then own.
        let (keyboard, line) = unsafe {
            assert_eq!(
                libc::openpty(&mut ours, &mut theirs, null_mut(), null_mut(), null_mut()),
                0
            );
            (File::from_raw_fd(ours), File::from_raw_fd(theirs))
        };
        let end = || line.try_clone().unwrap();
        let child = command(course, "watch")
            .env("NO_COLOR", "1")
            .stdin(end())
            .stdout(end())
            .spawn()
            .unwrap();
        let (sender, output) = mpsc::channel();
        let (mut reader, mut buffer) = (keyboard.try_clone().unwrap(), [0; 4096]);
        thread::spawn(move || {
            while let Ok(count @ 1..) = reader.read(&mut buffer) {
                let _ = sender.send(buffer[..count].to_vec());
            }
        });
        Self {
            child,
            keyboard,
            line,
            output,
        }
    }

    #[track_caller]
    fn press(&mut self, keys: &str, and_see: &str) -> String {
        self.keyboard.write_all(keys.as_bytes()).unwrap();
        let mut seen = Vec::new();
        while !String::from_utf8_lossy(&seen).contains(and_see) {
            seen.extend(self.output.recv_timeout(PATIENCE).expect(and_see));
        }
        String::from_utf8_lossy(&seen).into()
    }

    fn echoes(&self) -> bool {
        // SAFETY: the struct is all integers, and the descriptor is open.
        unsafe {
            let mut modes: libc::termios = std::mem::zeroed();
            libc::tcgetattr(self.line.as_raw_fd(), &mut modes);
            modes.c_lflag & libc::ECHO != 0
        }
    }
}

impl Drop for Screen {
    fn drop(&mut self) {
        let _ = self.child.kill();
        let _ = self.child.wait();
    }
}

const LEAVES_THE_SCREEN: &str = "\x1b[?1049l";

#[test]
fn the_keys_lead_through_the_course() {
    let course = TestCourse::new(2);
    let mut screen = Screen::start(&course);
    screen.press("", "`grid` is still to write");
    screen.press("n", "does not pass yet");
    screen.press("h", "Hint 1 of 3");
    answer(&course, FIRST, course.solution_with(FIRST, &[]));
    screen.press("", "press n for 02_fit_cubic");
    screen.press("n", "`features` is still to write");
    screen.press("l/gener", "with: gener");
    screen.press("\r", "01_generate_data · Generate data: passed");
    screen.press("xn", "Nothing was reset");
    screen.press("xy", "saved as");
    assert_eq!(
        course.read(".backups/01_generate_data-1.rs"),
        course.solution_with(FIRST, &[])
    );
    assert!(!screen.echoes());
    screen.press("q", LEAVES_THE_SCREEN);
    assert!(screen.child.wait().unwrap().success() && screen.echoes());
}

#[test]
fn a_marked_lesson_can_be_skipped_and_the_last_one_leads_to_the_ending() {
    let course = TestCourse::new(2);
    let settings = "crates/lessons/01_generate_data/lesson.toml";
    course.write(
        settings,
        format!("can_be_skipped = true\n{}", course.read(settings)),
    );
    let mut screen = Screen::start(&course);
    screen.press("", "`grid` is still to write");
    screen.press("n", "`features` is still to write");
    answer(&course, CUBIC, course.solution_with(CUBIC, &[]));
    screen.press("", "docs/ending.md");
}

#[test]
fn a_newcomer_starts_at_the_warm_up_and_others_get_there_only_by_choice() {
    let course = TestCourse::of(0..=2);
    Screen::start(&course).press("", MENDED_LINE);

    answer(&course, FIRST, course.solution_with(FIRST, &[]));
    let mut screen = Screen::start(&course);
    screen.press("", "`features` is still to write");
    answer(&course, CUBIC, course.solution_with(CUBIC, &[]));
    screen.press("", "That is the whole course");
    screen.press("l/tens", "with: tens");
    screen.press("\r", MENDED_LINE);
}

#[test]
fn advice_follows_a_compile_error_and_a_key_shows_rustcs_text() {
    let course = TestCourse::new(1);
    let mut screen = Screen::start(&course);
    screen.press("", "`grid` is still to write");
    answer(
        &course,
        FIRST,
        course.solution_with(FIRST, &[("(n - 1) as f64", "(n - 1)")]),
    );
    screen.press("", "This compiles:");
    screen.press("f", "error[E0277]");
}

#[test]
fn a_hint_goes_when_its_step_passes_even_after_a_compile_error() {
    let course = TestCourse::new(1);
    let mut screen = Screen::start(&course);
    screen.press("", "`grid` is still to write");
    screen.press("h", "Hint 1 of 3");
    answer(&course, FIRST, "fn broken(");
    screen.press("", "compile_error");
    answer(
        &course,
        FIRST,
        course.solution_with(FIRST, &[("0.0, sigma", "0.0, 1.0")]),
    );
    let seen = screen.press("", "always has");
    let (_, frame) = seen.rsplit_once("Generate data: failed").unwrap();
    assert!(!frame.contains("Hint"), "{frame}");
}

#[test]
fn a_save_and_ctrl_c_are_noticed_during_a_search_and_a_hint() {
    let course = TestCourse::new(1).searching();
    let statements: String = (0..300)
        .map(|i| format!("let v{i} = start * {i}.0;\n"))
        .collect();
    let hopeless = format!(
        "{statements} anyhow::ensure!(start.sin() == end.exp()); anyhow::bail!(\"a\"); let gap"
    );
    let hopeless = course.solution_with(FIRST, &[("let gap", &hopeless)]);
    answer(&course, FIRST, &hopeless);
    let mut screen = Screen::start(&course);
    screen.press("", "looking closer");
    screen.press("hl", "All lessons");
    screen.press("q", "q:quit");
    answer(&course, FIRST, course.solution_with(FIRST, &[]));
    screen.press("", "Generate data: passed");
    answer(&course, FIRST, &hopeless);
    screen.press("", "looking closer");
    screen.press("h\x03", LEAVES_THE_SCREEN);
    assert!(screen.child.wait().unwrap().success());
}

#[test]
fn a_signal_gives_the_terminal_back() {
    for signal in [libc::SIGTERM, libc::SIGINT, libc::SIGHUP] {
        let course = TestCourse::new(1);
        let mut screen = Screen::start(&course);
        screen.press("", "q:quit");
        // SAFETY: takes no pointer, and the process is our child.
        unsafe { libc::kill(screen.child.id() as libc::pid_t, signal) };
        screen.press("", LEAVES_THE_SCREEN);
        screen.child.wait().unwrap();
        assert!(screen.echoes());
    }
}

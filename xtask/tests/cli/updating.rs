//! A learner who began with version 0.1 keeps their answers.

use std::{fs, path::Path};

use course::{Course, Part, Side};
use plumbing::files;

use super::*;

/// As someone who has never told git their name, on a computer where git cannot guess it.
fn shell(folder: &Path, commands: &str) {
    let mut shell = Command::new("sh");
    shell
        .env_clear()
        .env("PATH", std::env::var_os("PATH").unwrap())
        .env("GIT_CONFIG_NOSYSTEM", "1")
        .env("GIT_CONFIG_COUNT", "1")
        .env("GIT_CONFIG_KEY_0", "user.useConfigOnly")
        .env("GIT_CONFIG_VALUE_0", "true");
    let done = Outcome::from(
        shell
            .args(["-ec", commands])
            .current_dir(folder)
            .output()
            .unwrap(),
    );
    assert_eq!(done.code, 0, "{}{}", done.out, done.err);
}

#[test]
fn the_documented_update_keeps_answers_and_renews_the_rest() {
    for start in [".", "exercises", "crates/polyreg/src"] {
        update_from(start);
    }
}

fn update_from(start: &str) {
    let (real, folder) = (Course::find().unwrap(), tempfile::tempdir().unwrap());
    let clone = folder.path().join("clone");
    if !fixture::check_out_first_release(&real, &clone) {
        return;
    }
    let answer = |id: &str| clone.join(Part::Answer(Side::Exercises).of(id));
    let solve = |id: &str| {
        fs::copy(clone.join(Part::Answer(Side::Solutions).of(id)), answer(id)).unwrap();
        (id.to_string(), files::read(&answer(id)).unwrap())
    };
    let committed = solve(FIRST);
    shell(
        &clone,
        "git -c user.name=A -c user.email=a@example.com commit --all --message mine",
    );
    let answers = [committed, solve(CUBIC)];
    fs::write(clone.join("notes.txt"), "mine").unwrap();

    let guide = files::read_text(&real.root.join("docs/learning.md")).unwrap();
    let (_, section) = guide.split_once("## Updating").unwrap();
    let commands = section
        .split("```")
        .nth(1)
        .unwrap()
        .trim_start_matches("sh");
    // The second time, there is nothing to do.
    shell(&clone.join(start), &commands.repeat(2));
    for lesson in Course::open(&clone).unwrap().lessons {
        let own = answers.iter().find(|(id, _)| *id == lesson.id);
        let starter = lesson.read(Part::Starter).unwrap().into_bytes();
        let expected = own.map_or(&starter, |(_, answer)| answer);
        assert!(
            files::read(&answer(&lesson.id)).unwrap() == *expected,
            "{}",
            lesson.id
        );
    }
    assert!(clone.join("notes.txt").exists());
}

#[test]
fn its_answers_still_pass_and_show_their_plots() {
    let (real, folder) = (Course::find().unwrap(), tempfile::tempdir().unwrap());
    let clone = folder.path().join("clone");
    if !fixture::check_out_first_release(&real, &clone) {
        return;
    }
    let course = TestCourse::new(23);
    for lesson in real.select(&["1-23"]).unwrap() {
        let old = files::read(&clone.join(lesson.file(Side::Solutions))).unwrap();
        answer(&course, &lesson.id, old);
    }
    let outcome = xtask(&course, "check --json");
    let json: Value = serde_json::from_str(&outcome.out).expect(&outcome.err);
    let verdicts = json["lessons"].as_array().unwrap();
    assert_eq!(verdicts.len(), 23);
    for verdict in verdicts {
        assert_eq!(verdict["status"], "passed", "{verdict:#}");
        assert!(verdict["figures"][0].is_string(), "{verdict:#}");
    }
}

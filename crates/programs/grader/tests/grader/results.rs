//! The folder of results: resuming, grading again, and other people's files.

use std::{fs, process::Stdio, thread, time::Duration};

use crate::{Classroom, L1, assert_has};

const GRADE: &str = "grade class --out out --lessons 1";

#[test]
fn a_killed_run_resumes_to_the_same_results_as_any_other() {
    let room = Classroom::new();
    for student in ["a", "b", "c", "d"] {
        let gaps = if student == "b" {
            "n as f64"
        } else {
            "(n - 1) as f64"
        };
        room.hand_in(
            student,
            L1,
            &[("(n - 1) as f64", &format!("{gaps} /* {student} */"))],
        );
    }
    let mut command = room.command(&format!("{GRADE} --jobs 1"));
    let mut first = command
        .stderr(Stdio::null())
        .stdout(Stdio::null())
        .spawn()
        .unwrap();
    while fs::read_dir(room.path("out/.polylings/verdicts")).map_or(0, Iterator::count) < 2 {
        assert_eq!(first.try_wait().unwrap(), None);
        thread::sleep(Duration::from_millis(5));
    }
    first.kill().unwrap();
    first.wait().unwrap();

    let resumed = room.run(&format!("{GRADE} --jobs 1"), 0);
    assert!(!resumed.contains("Graded 4 files"), "{resumed}");
    room.run(
        "grade class --out other --lessons 1 --jobs 3 --secret out/secret",
        0,
    );
    let [out, other] = ["out", "other"].map(|folder| {
        let mut files = room.contents(folder);
        files.retain(|path, _| !path.starts_with(".polylings"));
        files
    });
    assert_eq!(
        out.keys().collect::<Vec<_>>(),
        other.keys().collect::<Vec<_>>()
    );
    assert!(out == other && out.len() == 19, "{}", out.len());
    assert!(
        !room.path("target").exists(),
        "all scratch is in the target folder that cargo is given"
    );
}

#[test]
fn a_second_run_grades_only_what_changed() {
    let room = Classroom::new();
    room.hand_in("ada", L1, &[]);
    room.hand_in("bo", L1, &[("n - 1", "n")]);
    assert_has(
        &room.run(&format!("{GRADE} --jobs 1"), 0),
        "Graded 2 files now",
    );
    room.hand_in("bo", L1, &[("n - 1", "n - 2 + 1")]);
    assert_has(
        &room.run(&format!("{GRADE} --points 3"), 0),
        "Graded 1 file now",
    );
    assert_has(
        &room.0.read("out/grades.csv"),
        "ada,ada,3,3,3,\r\nbo,bo,3,3,3,",
    );

    fs::remove_dir_all(room.path("class/bo")).unwrap();
    room.0
        .write("another", "another secret, and other hidden data");
    let printed = room.run(&format!("{GRADE} --secret another"), 0);
    assert_has(&printed, "Graded 2 files now");
    assert_has(&printed, "not the one kept in this folder");
    assert_eq!(room.totals(), "ada=3 bo=3");
}

#[test]
fn files_that_are_not_the_graders_own_stay_as_they_are() {
    let room = Classroom::new();
    room.0.write("class/ada/essay.pdf", "");
    for name in ["grades.csv", ".gitignore", "feedback/ada.html"] {
        let path = format!("out/{name}");
        room.0.write(&path, "mine");
        assert_has(&room.run(GRADE, 2), "is not the grader's own");
        assert_eq!(room.0.read(&path), "mine");
        fs::remove_dir_all(room.path("out")).unwrap();
    }
    room.0.write("out/feedback/notes.txt", "mine");
    room.run(GRADE, 0);
    let adjusted = room.0.read("out/grades.csv").replace("ada,0", "ada,5");
    room.0.write("out/grades.csv", &adjusted);
    assert_has(&room.run(GRADE, 2), "has been edited");
    assert_eq!(room.0.read("out/grades.csv"), adjusted);
    assert_eq!(room.0.read("out/feedback/notes.txt"), "mine");
}

#[test]
fn the_import_file_and_the_feedback_appear_together_or_not_at_all() {
    let room = Classroom::new();
    let [right, wrong] = &room.right_and_wrong();
    room.0.write(&format!("class/ada_1_10_{L1}.rs"), wrong);
    room.run(GRADE, 0);
    let published = || {
        (
            room.0.read("out/canvas.csv"),
            room.returned(),
            room.0.read("out/feedback/1.html"),
        )
    };
    let before = published();
    room.0.write(&format!("class/ada_1_11_{L1}.rs"), right);
    room.0.write(&format!("class/bo_2_12_{L1}.rs"), right);
    // The last page cannot be written.
    room.0.write("out/feedback/2.html", "mine");
    room.run(&format!("{GRADE} --jobs 1"), 2);
    assert!(published() == before);
    fs::remove_file(room.path("out/feedback/2.html")).unwrap();
    room.run(GRADE, 0);
    let (import, _, page) = published();
    assert!(import.contains("ada,1,,10") && page.contains("Polylings: 10 of 10"));
}

#[test]
fn the_record_only_grows_and_stray_files_do_no_harm() {
    let room = Classroom::new();
    let [right, wrong] = &room.right_and_wrong();
    room.0.write(&format!("first/ada_1_10_{L1}.rs"), right);
    room.0.write(&format!("second/ada_1_11_{L1}.rs"), wrong);
    room.run("grade first --out out --lessons 1", 0);
    let first = room.contents("out/record");
    for stray in [
        "record/0009 (conflicted copy).json",
        "record/9.json",
        "record/.DS_Store",
        "attempts/export-0001.json",
        "rosters/old.csv",
        "marks/README.txt",
    ] {
        room.0.write(&format!("out/{stray}"), "student\nzed");
    }
    room.run("grade second --out out", 0);
    assert_has(
        &room.run("grade --out out --withdraw second", 0),
        "ada (1): 7.5 → 10",
    );
    assert_has(
        &room.run("grade --out out --restore second", 0),
        "ada (1): 10 → 7.5",
    );
    let now = room.contents("out/record");
    assert!(first.iter().all(|(name, text)| now[name] == *text));

    room.0
        .write("sheet.csv", "Identifier,Grade\nParticipant 1,\n");
    assert_has(
        &room.run("grade --out out --roster sheet.csv", 2),
        "from Canvas and from Moodle",
    );
    for (text, why) in [
        ("{\"format_version\": 4, \"facts\": 1}", "a later version"),
        ("{", "0002.json is missing or damaged"),
    ] {
        room.0.write("out/record/0002.json", text);
        assert_has(&room.run("grade --out out", 2), why);
    }
}

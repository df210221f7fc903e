//! The files that go back to a platform, and students' text in them.

use crate::{Classroom, L1, assert_has, zip_of};

#[test]
fn canvas_gets_its_import_file_and_text_stays_text() {
    let room = Classroom::new();
    let title = ("Noisy observations of a cubic", "</text><script>1</script>");
    room.0.write(
        "export.zip",
        zip_of(&[
            (
                "doejane_LATE_1234_5_01_generate_data.rs",
                room.0.solution_with(L1, &[title]),
            ),
            ("=1+1;<script>\x1b[2J_77_6_<script>.rs", String::new()),
            ("broken_78_7_work.zip", "not a zip".into()),
            ("<script>\x1b[2J.pdf", String::new()),
        ]),
    );
    let printed = room.run("grade export.zip --out out --lessons 1 --title HW1", 0);
    assert_has(&printed, "belongs to nobody");
    assert!(!printed.contains('\x1b'));
    assert_eq!(
        room.0.read("out/canvas.csv"),
        "Student,ID,Section,HW1\r\nPoints Possible,,,10\r\ndoejane,1234,,10\r\n\"'=1+1;<script>\u{fffd}[2J\",77,,0\r\nbroken,78,,0\r\n"
    );
    let csv = room.0.read("out/grades.csv");
    for part in [
        "1234,doejane,10,10,10,late\r\n",
        "77,\"'=1+1",
        "01_generate_data: missing",
        "01_generate_data: unreadable: ",
    ] {
        assert_has(&csv, part);
    }
    for page in ["class", "feedback/1234", "feedback/77"] {
        let html = room.0.read(&format!("out/{page}.html"));
        assert!(
            !html.contains("<script>") && html.contains("&lt;script&gt;"),
            "{page}"
        );
    }
}

#[test]
fn moodles_worksheet_is_filled_in_and_otherwise_left_alone() {
    let room = Classroom::new();
    room.hand_in("José_11_assignsubmission_file", L1, &[]);
    room.0
        .write("class/José_12_assignsubmission_file/notes.pdf", "");
    room.0
        .write("class/Wu_13_assignsubmission_file/notes.pdf", "");
    let sheet = |first: &str, second: &str| {
        format!(
            "\u{feff}ID;Vollständiger Name;Bewertung;Bestwertung;Kommentar\r\n\
         Teilnehmer/in11;José;{first};100,00;\r\nTeilnehmer/in12;José;{second};100,00;\"a;\"\"b\"\"\nc\"\r\n\
         Teilnehmer/in111;李明;7;100,00;-\r\n"
        )
    };
    room.0.write("sheet.csv", sheet("", "3"));
    let arguments = "grade class --out out --lessons 1 --roster sheet.csv";
    assert_has(
        &room.run(arguments, 2),
        "has no column `Grade`: name the one for grades with `--grade-column`",
    );
    let printed = room.run(&format!("{arguments} --grade-column Bewertung"), 0);
    assert_eq!(room.0.read("out/moodle.csv"), sheet("100", "3"));
    for part in [
        "Wu (13): `Wu_13_assignsubmission_file` does not name exactly one student",
        "is out of 100",
        "conflict: José (12): 3 was entered on the platform",
    ] {
        assert_has(&printed, part);
    }
}

#[test]
fn late_work_on_a_worksheet_and_likely_slips_are_noted() {
    let room = Classroom::new();
    room.hand_in("Ada_11_assignsubmission_file", L1, &[]);
    room.0
        .write("class/Bo_12_assignsubmission_file/notes.pdf", "");
    let sheet = |first: &str, second: &str| {
        format!(
            "Identifier,Status,Grade\r\nParticipant 11,Submitted for grading - 2 days late,{first}\r\n\
             Participant 12,Submitted for grading,{second}\r\n"
        )
    };
    room.0.write("sheet.csv", sheet("", ""));
    let printed = room.run("grade class --out out --lessons 1-2 --roster sheet.csv", 0);
    assert_eq!(room.0.read("out/moodle.csv"), sheet("10", "0"));
    assert_eq!(
        crate::each(&room.json("out/grades.json")["students"], "late"),
        "true false"
    );
    assert_has(&printed, "nobody has a file for `02_fit_cubic`");
}

#[test]
fn a_second_attempt_on_blackboard_gets_its_grade_and_unseen_work_no_zero() {
    let room = Classroom::new();
    let [right, wrong] = &room.right_and_wrong();
    let grade = |day: u8, source: &str, cells: [&str; 2]| {
        for user in ["ada", "bo"] {
            let name = format!("class/HW_{user}_attempt_2026-09-{day}-10-00-00_{L1}.rs");
            room.0.write(&name, source);
        }
        let [ada, bo] = cells;
        let rows = format!("ada,{ada}\nbo,{bo}\ncy,Needs Grading\ndi,\n");
        room.0.write(
            "sheet.csv",
            format!("Username,HW [Total Pts: 10 Score] |4\n{rows}"),
        );
        room.run(
            "grade class --out out --lessons 1 --title HW --roster sheet.csv",
            0,
        )
    };
    grade(20, wrong, ["Needs Grading", "In Progress"]);
    room.set("out", "zero_for_missing = true", "");
    let printed = grade(21, right, ["Needs Grading(7.50)", "Needs Grading(2.00)"]);
    assert_has(&printed, "cy: the roster says that they handed in");
    assert_eq!(room.totals(), "ada=10 bo=2 cy=0 di=0");
    for row in [
        "ada,10,",
        "bo,Needs Grading(2.00),",
        "cy,Needs Grading,",
        "di,0,",
    ] {
        assert_has(&room.0.read("out/blackboard.csv"), row);
    }
}

#[test]
fn another_sections_worksheet_keeps_the_first_ones_groups_and_grades() {
    let room = Classroom::new();
    let grade = |team: &str, rows: &str| {
        room.hand_in(&format!("{team}_assignsubmission_file"), L1, &[]);
        room.0.write(
            "sheet.csv",
            format!("Identifier,Full name,Group,Grade\n{rows}"),
        );
        room.run("grade class --out out --lessons 1 --roster sheet.csv", 0)
    };
    grade(
        "Team A_7",
        "Participant 1,Ada,Team A,\nParticipant 2,Bo,Team A,0\nParticipant 3,Cy,,\n",
    );
    let printed = grade("Team B_8", "Participant 7,Di,Team B,\n");
    assert_eq!(room.totals(), "1=10 2=0 7=10");
    assert_has(&printed, "Ada (1): only on an earlier roster");
    assert_eq!(
        room.0.read("out/moodle.csv"),
        "Identifier,Full name,Group,Grade\r\nParticipant 7,Di,Team B,10\r\n"
    );
}

#[test]
fn slips_in_typed_files_are_forgiven_or_named() {
    let room = Classroom::new();
    room.hand_in("ada", L1, &[]);
    room.0.write(
        "list.csv",
        "student,name,group\nada,Ada,Team A\nbo,Bo,team  a\n",
    );
    room.run("grade class --out out --lessons 1 --roster list.csv", 0);
    assert_eq!(room.totals(), "ada=10 bo=10");
    let settings = room.0.read("out/assignment.toml");
    let due = "due = \"2026-09-20 UTC\"\n";
    for (top, bottom, status, told) in [
        ("", due, 2, "`due` is under [lessons]"),
        (
            &format!("{due}penalty_per_day = 0.1"),
            "",
            2,
            "write 10 for a tenth",
        ),
        (
            "",
            "[aliases]\nada = \"zed\"",
            0,
            "under [aliases]: `zed` is nobody's",
        ),
    ] {
        room.0.write("out/assignment.toml", &settings);
        room.set("out", top, bottom);
        assert_has(&room.run("grade --out out", status), told);
    }
}

#[test]
fn a_scale_gets_no_numbers_and_one_id_with_two_names_is_two_students() {
    let room = Classroom::new();
    for name in ["Ada Ng_11", "Team A_11"] {
        room.0
            .write(&format!("class/{name}_assignsubmission_file/notes.pdf"), "");
    }
    assert_has(
        &room.run("grade class --out out --lessons 1", 0),
        "more than one name",
    );
    assert_eq!(room.totals(), "11/1=0 11/2=0");
    room.0.write(
        "sheet.csv",
        "Identifier,Full name,Grade,Scale\nParticipant 11,Ada Ng,,\"Fail\nPass\"\n",
    );
    let printed = room.run("grade --out out --roster sheet.csv", 0);
    assert_has(&printed, "graded on a scale");
    assert_has(&printed, "but may mean Ada Ng (11)");
    assert!(!room.path("out/moodle.csv").exists());
}

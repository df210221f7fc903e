//! Finding students, and their files, as they are really handed in.

use std::collections::BTreeMap;

use course::Course;
use grader::intake::Export;
use plumbing::files;

use crate::{Read, assert_has, intake, zip_of};

type Students = BTreeMap<String, Read>;

/// Checks the export zipped, unpacked, and zipped with a folder around it.
fn in_every_form(entries: &[(&str, &[u8])], check: impl Fn(&Students, &[String])) {
    let folder = tempfile::tempdir().unwrap();
    let path = |name: &str| folder.path().join(name);
    let enclosed = entries
        .iter()
        .map(|(name, content)| (format!("Homework 1/{name}"), content));
    files::write(&path("enclosed.zip"), zip_of(&enclosed.collect::<Vec<_>>())).unwrap();
    files::write(&path("export.zip"), zip_of(entries)).unwrap();
    for (name, content) in entries {
        files::write(&path("unpacked").join(name), content).unwrap();
    }
    for form in ["export.zip", "unpacked", "enclosed.zip"] {
        println!("{form}");
        let (students, strays) = intake(&path(form));
        check(&students, &strays);
    }
}

/// Each student as `id|name|lesson 1|lesson 2`.
fn rows(students: &Students) -> Vec<String> {
    let row =
        |(id, read): (&String, &Read)| format!("{id}|{}|{}", read.name, read.sources.join("|"));
    students.iter().map(row).collect()
}

fn notes(students: &Students, id: &str) -> String {
    students[id].work.notes.join("\n")
}

#[test]
fn canvas() {
    let zipped = zip_of(&[
        ("hw/01_generate_data.rs", "c"),
        ("__MACOSX/hw/._01_generate_data.rs", "x"),
    ]);
    let entries: [(&str, &[u8]); 7] = [
        ("doejane_LATE_1234_99999_02_fit_cubic.rs", b"old"),
        ("doejane_LATE_1234_100000_02_fit_cubic-1.rs", b"new"),
        ("doejane_LATE_1234_99998_01_generate_data.rs", b"a"),
        ("doejane_5678_11111_hw.zip", &zipped),
        ("李明_42_text.html", b"see my e-mail"),
        ("02_fit_cubic.rs", b"whose?"),
        ("__MACOSX/._doejane_5678_11111_hw.zip", b"x"),
    ];
    in_every_form(&entries, |students, strays| {
        assert_eq!(
            rows(students),
            [
                "1234|doejane|a|new",
                "42|李明|(missing)|(missing)",
                "5678|doejane|c|(missing)"
            ]
        );
        assert_has(&notes(students, "1234"), "the latest attempt counts");
        assert_has(&notes(students, "42"), "李明_42_text.html");
        assert_eq!(strays, ["02_fit_cubic.rs"]);
    });
}

#[test]
fn moodle() {
    let entries: [(&str, &[u8]); 4] = [
        ("José Ruiz_11_assignsubmission_file/02_fit_cubic.rs", b"a"),
        (
            "José Ruiz_11_assignsubmission_onlinetext/onlinetext.html",
            b"hello",
        ),
        (
            "José Ruiz_12_assignsubmission_file_/work/02_fit_cubic.rs",
            b"b",
        ),
        (
            "O'Neil, Jr._13_assignsubmission_file_01_generate_data.rs",
            b"c",
        ),
    ];
    in_every_form(&entries, |students, _| {
        assert_eq!(
            rows(students),
            [
                "11|José Ruiz|(missing)|a",
                "12|José Ruiz|(missing)|b",
                "13|O'Neil, Jr.|c|(missing)"
            ]
        );
    });
}

#[test]
fn blackboard() {
    let entries: [(&str, &[u8]); 7] = [
        (
            "Set_1_j_doe_attempt_2024-09-20-22-35-00.txt",
            b"Name: Jane Doe (j_doe)\r\nAssignment: Set_1",
        ),
        (
            "Set_1_j_doe_attempt_2024-09-20-22-35-00_01_generate_data.rs",
            b"kept",
        ),
        (
            "Set_1_j_doe_attempt_2024-09-20-22-35-00_02_fit_cubic (1).rs",
            b"old",
        ),
        (
            "Set_1_j_doe_attempt_2024-10-01-08-00-00_02_fit_cubic.rs",
            b"new",
        ),
        ("Set_1_li_attempt_2024-09-19-10-00-00_work.zip", b"damaged"),
        (
            "Set_1_li_attempt_2024-09-20-10-00-00_01_generate_data.rs",
            b"b",
        ),
        ("Set_1_wu_attempt_2024-09-20-10-00-00.txt", b"Name: Wu (wu)"),
    ];
    in_every_form(&entries, |students, _| {
        assert_eq!(
            rows(students),
            [
                "j_doe|Jane Doe|kept|new",
                "li|li|b|(missing)",
                "wu|Wu|(missing)|(missing)"
            ]
        );
        assert_has(
            &notes(students, "j_doe"),
            "01_generate_data: not in the latest attempt",
        );
        assert_has(
            &notes(students, "li"),
            "not read: `Set_1_li_attempt_2024-09-19",
        );
    });
}

#[test]
fn brightspace() {
    let entries: [(&str, &[u8]); 4] = [
        ("101-7 - 李明 - Sep 20, 2024 935 PM/02_fit_cubic.rs", b"old"),
        (
            "101-7 - 李明 - Sep 20, 2024 1035 PM/02_fit_cubic.rs",
            b"new",
        ),
        (
            "102-7 - 李明 - Oct 1, 2024 100 AM - 01_generate_data.rs",
            b"b",
        ),
        ("index.html", b""),
    ];
    in_every_form(&entries, |students, strays| {
        assert_eq!(
            rows(students),
            ["101|李明|(missing)|new", "102|李明|b|(missing)"]
        );
        assert!(strays.is_empty());
    });
}

#[test]
fn a_folder_or_zip_for_each_student() {
    let starter = Course::find().unwrap().lessons[1]
        .read(course::Part::Starter)
        .unwrap();
    let twice = zip_of(&[(
        "inner.zip",
        zip_of(&[("a\\b\\02_Fit_Cubic.rs.txt", "\u{feff}a\r\nb\r")]),
    )]);
    let entries: [(&str, &[u8]); 14] = [
        ("clone/exercises/02_fit_cubic.rs", b"mine"),
        ("clone/solutions/01_generate_data.rs", b"the solution"),
        (
            "clone/target/polylings/exercises/01_generate_data.rs",
            b"a copy",
        ),
        ("clone/.backups/01_generate_data.rs", b"a backup"),
        (
            "clone/docs/example-class/all-right/01_generate_data.rs",
            b"an example",
        ),
        ("clone/build.rs", b"fn main() {}"),
        ("copies/02_fit_cubic.rs", b"first"),
        ("copies/02_fit_cubic (2).rs", b"third"),
        ("copies/02_fit_cubic (1).rs", b"second"),
        ("copies/01_generate_data.rs", b"same\n"),
        ("copies/old/01_generate_data.rs", b"same\r\n"),
        ("elsewhere/exercises/02_fit_cubic.rs", starter.as_bytes()),
        ("elsewhere/02_fit_cubic.rs", b"worked on"),
        ("nested.zip", &twice),
    ];
    in_every_form(&entries, |students, _| {
        assert_eq!(
            rows(students),
            [
                "clone|clone|(missing)|mine",
                "copies|copies|same\n|third",
                "elsewhere|elsewhere|(missing)|worked on",
                "nested|nested|(missing)|a\nb\n",
            ]
        );
        assert_has(
            &notes(students, "clone"),
            "`clone/build.rs`, `clone/solutions/`",
        );
        assert_eq!(
            notes(students, "copies"),
            "02_fit_cubic: ambiguous: graded `copies/02_fit_cubic (2).rs`, and not `copies/02_fit_cubic (1).rs`, `copies/02_fit_cubic.rs`"
        );
    });
}

#[test]
fn backups_and_starters_that_came_along_give_way_to_the_work() {
    let lessons = Course::find().unwrap().lessons;
    let [first, second] = [0, 1].map(|i| lessons[i].read(course::Part::Starter).unwrap());
    let workspace = |first: &str, second: &str| {
        zip_of(&[
            ("exercises/01_generate_data.rs", first),
            ("exercises/02_fit_cubic.rs", second),
        ])
    };
    let backups = zip_of(&[
        ("02_fit_cubic.rs", "real"),
        ("02_fit_cubic - Copy.rs", "x"),
        ("02_fit_cubic.bak.rs", "y"),
        ("old/02_fit_cubic (1).rs", "z"),
    ]);
    let entries: [(&str, &[u8]); 5] = [
        ("ada_1_10_work.zip", &backups),
        ("bo_2_20_lesson2.zip", &workspace(&first, "b")),
        ("bo_2_21_lesson1.zip", &workspace("a", &second)),
        ("cy_3_30_02_fit_cubic.rs", b"withdrawn"),
        ("cy_3_31_02_fit_cubic-1.rs", second.as_bytes()),
    ];
    in_every_form(&entries, |students, _| {
        let withdrawn = format!("3|cy|(missing)|{second}");
        assert_eq!(
            rows(students),
            ["1|ada|(missing)|real", "2|bo|a|b", &withdrawn]
        );
        let doubtful = ["1", "2", "3"].map(|id| students[id].work.is_doubtful);
        assert_eq!(doubtful, [true, true, false]);
    });
}

#[test]
fn a_damaged_zip_costs_only_the_lessons_that_it_may_hold() {
    let entries: [(&str, &[u8]); 6] = [
        ("ada_1_10_01_generate_data.rs", b"a"),
        ("ada_1_11_more.zip", b"damaged"),
        ("bo/01_generate_data.rs", b"b"),
        ("bo/more.zip", b"damaged"),
        (
            "Set_cy_attempt_2024-09-19-10-00-00_01_generate_data.rs",
            b"old",
        ),
        ("Set_cy_attempt_2024-09-20-10-00-00_new.zip", b"damaged"),
    ];
    in_every_form(&entries, |students, _| {
        let expected = [
            "1|ada|a|(unreadable)",
            "bo|bo|b|(unreadable)",
            "cy|cy|(unreadable)|(unreadable)",
        ];
        assert_eq!(rows(students), expected);
    });
}

#[test]
fn work_that_is_not_graded_is_named() {
    let lessons = Course::find().unwrap().lessons;
    let starter = lessons[1].read(course::Part::Starter).unwrap();
    let entries: [(&str, &[u8]); 7] = [
        ("ada/exercises/01_generate_data.rs", b"a"),
        ("ada/exercises/02_fit_cubic.rs", starter.as_bytes()),
        ("ada/solutions/02_fit_cubic.rs", b"her own"),
        ("bo/01_generate_data.rs", b"a"),
        ("bo/02_fit_cubic.rs", b"old"),
        ("bo/02_fit_cubic.md", b"the page"),
        ("bo/02_fit_cubic.rs.rtf", b"new"),
    ];
    in_every_form(&entries, |students, _| {
        for (id, path) in [("ada", "ada/solutions/"), ("bo", "bo/02_fit_cubic.rs.rtf")] {
            assert_eq!(
                notes(students, id),
                format!("not a lesson file, so not graded: `{path}`")
            );
        }
    });
}

#[test]
fn notepads_other_encodings_keep_the_code() {
    let entries: [(&str, &[u8]); 2] = [
        ("ansi/01_generate_data.rs", b"f // Jos\xe9"),
        ("wide/01_generate_data.rs", b"\xff\xfef\0\xe9\0\r\0\n\0"),
    ];
    in_every_form(&entries, |students, _| {
        assert_eq!(
            rows(students),
            [
                "ansi|ansi|f // Jos\u{fffd}|(missing)",
                "wide|wide|fé\n|(missing)"
            ]
        );
    });
}

#[test]
fn only_code_displaces_code() {
    let code = Course::find().unwrap().lessons[1]
        .read(course::Part::Answer(course::Side::Solutions))
        .unwrap();
    let rich_text = format!("{{\\rtf1 {code}}}");
    let later: [(&str, &[u8]); 7] = [
        (
            "02_fit_cubic.txt",
            b"The loss falls, as in fn mse and fn train.",
        ),
        ("02_fit_cubic.txt", b"PK\x03\x04\0"),
        ("02_fit_cubic.rs.txt", b"See my other file."),
        ("02_fit_cubic-1.rs", b""),
        ("02_fit_cubic-1.rs", b"\x7fELF\0"),
        ("02_fit_cubic-1.rs", rich_text.as_bytes()),
        (
            "02_fit_cubic.txt",
            &[code.as_bytes(), b"// mended"].concat(),
        ),
    ];
    for (i, (file, content)) in later.into_iter().enumerate() {
        let name = format!("ada_1_11_{file}");
        in_every_form(
            &[
                ("ada_1_10_02_fit_cubic.rs", code.as_bytes()),
                (&name, content),
            ],
            |students, _| {
                assert_eq!(students["1"].sources[1] == code, i < 6, "{i}");
                assert_has(&notes(students, "1"), &name);
            },
        );
    }
}

#[test]
fn one_students_own_folder_is_not_taken_for_a_class() {
    let (course, folder) = (Course::find().unwrap(), tempfile::tempdir().unwrap());
    for file in ["ada/exercises/02_fit_cubic.rs", "ada/plots/02_fit.svg"] {
        files::write(&folder.path().join(file), "a").unwrap();
    }
    assert_eq!(rows(&intake(folder.path()).0), ["ada|ada|(missing)|a"]);
    let loose = folder.path().join("ada/exercises");
    let error = Export::read(&loose, "".as_ref(), &course.lessons, folder.path())
        .err()
        .unwrap();
    assert_has(&error.to_string(), "found no students");
}

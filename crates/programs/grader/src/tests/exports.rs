//! Finding students, and their files, as they are really handed in.

use course::Part;
use plumbing::files;

use super::world::{COURSE, Run, World, answer, assert_has, numbered, zip_of};
use crate::intake::{Recogniser, read_export, read_one_student};

/// Checks the export zipped, unpacked, and zipped with a folder around it. Each student is expected
/// as `id|name|lesson 1|lesson 2`, where a lesson is the last word of its file, or its status.
#[track_caller]
fn read(entries: &[(&str, Vec<u8>)], expected: &[&str]) -> Run {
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
    let mut runs = Vec::new();
    for form in ["export.zip", "unpacked", "enclosed.zip"] {
        let mut world = World::new("", "2 = 10");
        let run = world.export_at(&path(form)).run();
        let rows = run.book.students.iter().map(|student| {
            let lessons = student.lessons.iter().map(|lesson| match &lesson.sha256 {
                Some(hash) => world
                    .record
                    .text(hash)
                    .split_whitespace()
                    .last()
                    .unwrap_or("empty"),
                None => lesson.status.words(),
            });
            [&*student.student, &student.name]
                .into_iter()
                .chain(lessons)
                .collect::<Vec<_>>()
                .join("|")
        });
        assert_eq!(rows.collect::<Vec<_>>(), expected, "{form}");
        runs.push(run);
    }
    runs.remove(0)
}

fn work(lesson: usize, word: &str) -> Vec<u8> {
    answer(lesson, &format!("1111 {word}")).into()
}

fn starter(lesson: usize) -> Vec<u8> {
    let text = numbered(lesson).read(Part::Starter).unwrap();
    format!("// Jane Doe\n{text}// starter").into()
}

#[test]
fn canvas() {
    let zipped = zip_of(&[
        ("hw/01_generate_data.rs", work(1, "c")),
        ("__MACOSX/hw/._01_generate_data.rs", work(1, "x")),
    ]);
    let run = read(
        &[
            ("doejane_LATE_1234_99999_02_fit_cubic.rs", work(2, "old")),
            ("doejane_LATE_1234_100000_02_fit_cubic-1.rs", work(2, "new")),
            ("doejane_LATE_1234_99998_01_generate_data.rs", work(1, "a")),
            ("doejane_5678_11111_hw.zip", zipped),
            ("李明_42_text.html", "see my e-mail".into()),
            ("LATE_anon_x7Kq2_98765_a.rs", work(1, "d")),
            ("02_fit_cubic.rs", "whose?".into()),
            ("__MACOSX/._doejane_5678_11111_hw.zip", "x".into()),
        ],
        &[
            "1234|doejane|a|new",
            "42|李明|missing|missing",
            "5678|doejane|c|missing",
            "x7Kq2|anon|d|missing",
        ],
    );
    assert_has(
        &run.said,
        "42: not a lesson file, so not graded: `李明_42_text.html`",
    );
    assert_has(&run.said, "`02_fit_cubic.rs` belongs to nobody");
    assert!(!run.import.contains("x7Kq2"));
}

#[test]
fn moodle() {
    read(
        &[
            (
                "José Ruiz_11_assignsubmission_file/02_fit_cubic.rs",
                work(2, "a"),
            ),
            (
                "José Ruiz_11_assignsubmission_onlinetext/onlinetext.html",
                "hello".into(),
            ),
            (
                "José Ruiz_12_assignsubmission_file_/work/02_fit_cubic.rs",
                work(2, "b"),
            ),
            (
                "O'Neil, Jr._13_assignsubmission_file_01_generate_data.rs",
                work(1, "c"),
            ),
        ],
        &[
            "11|José Ruiz|missing|a",
            "12|José Ruiz|missing|b",
            "13|O'Neil, Jr.|c|missing",
        ],
    );
}

#[test]
fn blackboard() {
    let run = read(
        &[
            (
                "Set_1_j_doe_attempt_2024-09-20-22-35-00.txt",
                "Name: Jane Doe (j_doe)\r\nAssignment: Set_1".into(),
            ),
            (
                "Set_1_j_doe_attempt_2024-09-20-22-35-00_01_generate_data.rs",
                work(1, "kept"),
            ),
            (
                "Set_1_j_doe_attempt_2024-09-20-22-35-00_02_fit_cubic (1).rs",
                work(2, "old"),
            ),
            (
                "Set_1_j_doe_attempt_2024-10-01-08-00-00_02_fit_cubic.rs",
                work(2, "new"),
            ),
            (
                "Set_1_li_attempt_2024-09-19-10-00-00_01_generate_data.rs",
                work(1, "b"),
            ),
            (
                "Set_1_li_attempt_2024-09-20-10-00-00_work.zip",
                "damaged".into(),
            ),
            (
                "Set_1_wu_attempt_2024-09-20-10-00-00.txt",
                "Name: Wu (wu)".into(),
            ),
        ],
        &[
            "j_doe|Jane Doe|kept|new",
            "li|li|b|unreadable",
            "wu|Wu|missing|missing",
        ],
    );
    assert_has(&run.said, "li: not read: `Set_1_li_attempt_2024-09-20");
}

#[test]
fn brightspace() {
    let run = read(
        &[
            (
                "101-7 - 李明 - Sep 20, 2024 935 PM/02_fit_cubic.rs",
                work(2, "old"),
            ),
            (
                "101-7 - 李明 - Sep 20, 2024 1035 PM/02_fit_cubic.rs",
                work(2, "new"),
            ),
            (
                "102-7 - Li - Wu - 2 sept. 2024 21h35 - a - b.rs",
                work(1, "b"),
            ),
            ("index.html", Vec::new()),
        ],
        &["101|李明|missing|new", "102|Li - Wu|b|missing"],
    );
    assert!(!run.said.contains("belongs to nobody"));
}

#[test]
fn a_folder_or_zip_for_each_student() {
    let on_windows = [&b"\xef\xbb\xbf"[..], &work(2, "a\rb\r\n")].concat();
    let twice = zip_of(&[(
        "inner.zip",
        zip_of(&[("a\\b\\02_Fit_Cubic.rs.txt", on_windows)]),
    )]);
    let wide = format!("\u{feff}{}", answer(1, "1111 é"));
    let run = read(
        &[
            (
                "ansi/01_generate_data.rs",
                [&work(1, "Jos")[..], b"\xe9"].concat(),
            ),
            ("clone/exercises/02_fit_cubic.rs", work(2, "mine")),
            ("clone/solutions/01_generate_data.rs", work(1, "solution")),
            (
                "clone/target/polylings/exercises/01_generate_data.rs",
                work(1, "copy"),
            ),
            ("clone/.backups/01_generate_data.rs", work(1, "backup")),
            (
                "clone/docs/example-class/all-right/01_generate_data.rs",
                work(1, "example"),
            ),
            ("clone/build.rs", "fn main() {}".into()),
            ("copies/02_fit_cubic.rs", work(2, "first")),
            ("copies/02_fit_cubic (2).rs", work(2, "third")),
            ("copies/02_fit_cubic (1).rs", work(2, "second")),
            ("copies/01_generate_data.rs", work(1, "same\n")),
            ("copies/old/01_generate_data.rs", work(1, "same\r\n")),
            ("elsewhere/exercises/02_fit_cubic.rs", starter(2)),
            ("elsewhere/02_fit_cubic.rs", work(2, "worked")),
            ("elsewhere/02_fit_cubic - Copy.rs", work(2, "copy")),
            ("elsewhere/02_fit_cubic.rs.rtf", "new".into()),
            ("nested.zip", twice),
            (
                "wide/01_generate_data.rs",
                wide.encode_utf16().flat_map(u16::to_le_bytes).collect(),
            ),
        ],
        &[
            "ansi|ansi|Jos\u{fffd}|missing",
            "clone|clone|missing|mine",
            "copies|copies|same|third",
            "elsewhere|elsewhere|missing|worked",
            "nested|nested|missing|b",
            "wide|wide|é|missing",
        ],
    );
    assert_has(&run.said, "`clone/build.rs`, `clone/solutions/`");
    assert_has(&run.said, "not graded: `elsewhere/02_fit_cubic.rs.rtf`");
    assert_eq!(
        run.student("copies").notes,
        [
            "02_fit_cubic: ambiguous: graded `copies/02_fit_cubic (2).rs`, and not `copies/02_fit_cubic (1).rs`, `copies/02_fit_cubic.rs`"
        ]
    );
}

#[test]
fn a_file_with_no_step_written_never_replaces_work() {
    let wrong: Vec<u8> = answer(2, "0000 wrong").into();
    let rich_text = [b"{\\rtf1\n", answer(2, "0000 rich").as_bytes()].concat();
    for (file, content) in [
        ("02_fit_cubic-1.rs", starter(2)),
        (
            "work.zip",
            zip_of(&[("exercises/02_fit_cubic.rs", starter(2))]),
        ),
        (
            "02_fit_cubic-1.rs",
            "pub fn mse() { let a = 1; unimplemented!() } pub fn train() {}".into(),
        ),
        (
            "02_fit_cubic.txt",
            "The loss falls, as in fn mse and fn train.".into(),
        ),
        ("02_fit_cubic.rs.txt", "See my other file.".into()),
        ("02_fit_cubic-1.rs", Vec::new()),
        ("02_fit_cubic-1.rs", "\x7fELF\0".into()),
        ("02_fit_cubic-1.rs", rich_text),
    ] {
        let name = format!("ada_1_11_{file}");
        let run = read(
            &[
                ("ada_1_10_02_fit_cubic.rs", wrong.clone()),
                (&name, content),
            ],
            &["1|ada|missing|wrong"],
        );
        assert_has(&run.student("1").notes.concat(), &name);
    }
}

#[test]
fn a_lesson_is_recognised_by_its_steps() {
    read(
        &[
            ("ada_1_10_lesson1.rs", work(1, "a")),
            ("ada_1_11_homework.txt", work(2, "b")),
            ("bo_2_12_01_generate_data.rs", work(2, "swapped")),
            ("bo_2_13_02_fit_cubic.rs", work(1, "too")),
            ("cy_3_14_01_generate_data.rs", work(1, "named")),
            ("cy_3_15_scratch.rs", answer(1, "1000 draft").into()),
        ],
        &["1|ada|a|b", "2|bo|too|swapped", "3|cy|named|missing"],
    );
}

#[test]
fn the_files_that_come_with_the_course_are_nobodys_work() {
    let scratch = tempfile::tempdir().unwrap();
    let (upload, texts) = read_one_student(&COURSE.root, scratch.path()).unwrap();
    let recogniser = Recogniser::new(&COURSE.lessons).unwrap();
    assert!(
        upload.files.len() >= COURSE.lessons.len(),
        "{:?}",
        upload.unopened
    );
    for file in upload
        .files
        .iter()
        .filter(|it| !it.path.contains("/exercises/"))
    {
        let found = recogniser.recognise(&file.path, file.sha256.as_ref().unwrap(), &texts);
        assert!(found.is_none(), "{}", file.path);
    }
}

#[test]
fn one_students_own_folder_is_not_taken_for_a_class() {
    read(
        &[
            ("ada/exercises/02_fit_cubic.rs", work(2, "a")),
            ("ada/plots/02_fit.svg", Vec::new()),
            ("bo/x", Vec::new()),
        ],
        &["ada|ada|missing|a", "bo|bo|missing|missing"],
    );
    let folder = tempfile::tempdir().unwrap();
    for file in ["ada/exercises/02_fit_cubic.rs", "ada/plots/02_fit.svg"] {
        files::write(&folder.path().join(file), work(2, "a")).unwrap();
    }
    assert_eq!(
        World::new("", "2 = 10").export_at(folder.path()).totals(),
        "ada=10"
    );
    let loose = folder.path().join("ada/exercises");
    let error = read_export(
        &loose,
        "".as_ref(),
        None,
        &Default::default(),
        folder.path(),
    )
    .err()
    .unwrap();
    assert_has(&error.to_string(), "found no students");
}

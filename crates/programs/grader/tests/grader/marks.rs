//! The markers' files, written questions, and work that equals another's.

use crate::{Classroom, L1, L2, assert_has, unzip};

#[test]
fn marks_come_in_any_form_and_none_that_is_unclear_is_followed() {
    let room = Classroom::new();
    let [right, wrong] = &room.right_and_wrong();
    for student in ["007", "bo", "cy", "di", "ed", "flo", "gus", "hal"] {
        room.0.write(&format!("class/{student}/{L1}.rs"), wrong);
    }
    room.run("grade class --out out --lessons 1", 0);
    let excel = "\u{feff}sep=;\r\nSet 1, first marker;;\r\n Item ;Student;POINTS;Comment\r\n;;;\r\n01;7;8,5;\"Two\r\nlines <b>\"\r\ngenerate_data/grid;BO;1;\r\ntotal;cy;3;\r\n";
    let second = "student,item,points,adjust\ncy,total,4,\ndi,1,seven,\nzed,1,1,\nflo,1,7,5,\ned,1,,−1\ned,1,,−1\ngus,1,-2,\nhal,1,75,\n";
    room.0.write("out/marks/a.csv", excel);
    room.0.write("out/marks/b.CSV", second);
    room.0.write("out/marks/~$a.csv", "\0");
    room.0.write("out/marks/a.xlsx", "PK");
    // The markers saw the earlier file.
    room.0.write(&format!("class/bo/{L1}.rs"), right);
    let printed = room.run("grade class --out out", 0);
    assert_eq!(
        room.totals(),
        "007=8.5 bo=8.5 cy= di= ed=6.5 flo= gus= hal="
    );
    for part in [
        "cy: total: a conflict, as marks/a.csv has it set to 3 and marks/b.CSV has it set to 4",
        "`seven` for 01_generate_data is not a number",
        "`zed` is nobody's id",
        "`marks/a.xlsx` was not read",
        "counts once",
        "is out of 10, and cannot be set to -2",
        "bo: 01_generate_data/grid: the work has changed since its mark",
        "changed: 007: 7.5 → 8.5 (01_generate_data: a marker's decision)",
    ] {
        assert_has(&printed, part);
    }
    assert_eq!(printed.matches("has changed since").count(), 1);
    let page = room.0.read("out/feedback/007.html");
    assert_has(&page, "set to 8.5: Two\nlines &lt;b&gt;");
    assert_has(&page, "partly right");
    assert_has(&room.0.read("out/class.html"), "Grades that fell (1)");
    assert_eq!(room.0.read("out/marks/a.csv"), excel);
}

#[test]
fn a_marks_file_that_cannot_be_read_holds_back_the_import_file_alone() {
    let room = Classroom::new();
    let [right, wrong] = &room.right_and_wrong();
    room.0.write(&format!("class/bo_1_10_{L1}.rs"), wrong);
    room.run("grade class --out out --lessons 1", 0);
    room.0.write(&format!("class/bo_1_11_{L1}.rs"), right);
    let has_uploads =
        || ["canvas.csv", "feedback.zip"].map(|it| room.path("out").join(it).exists());
    for (name, content, why) in [
        (
            "a.csv",
            &b"student,item,comment\nbo,1,Jos\xe9\n"[..],
            "CSV UTF-8",
        ),
        (
            "a.csv",
            b"student,item,comment\nbo,1,\"never closed\ncy,1,lost\n",
            "never closed",
        ),
        ("a.csv", b"name,grade\nbo,1\n", "needs the headings"),
        ("a.xlsx", b"PK", "CSV UTF-8"),
    ] {
        let path = format!("out/marks/{name}");
        room.0.write(&path, content);
        let printed = room.run("grade class --out out", 2);
        for text in [&printed, &room.0.read("out/class.html")] {
            assert_has(text, &format!("marks/{name} cannot be read"));
            assert_has(text, why);
        }
        assert_eq!((room.totals(), has_uploads()), ("1=10".into(), [false; 2]));
        assert_has(&room.0.read("out/feedback/1.html"), "is a draft");
        std::fs::remove_file(room.path(&path)).unwrap();
    }
    room.run("grade --out out", 0);
    assert_eq!(has_uploads(), [true; 2]);
    assert!(!room.0.read("out/feedback/1.html").contains("is a draft"));
}

#[test]
fn a_written_answer_waits_for_its_mark() {
    let room = Classroom::new();
    assert_has(
        &room.run("grade --out out --lessons 1 --title HW", 0),
        "no work to grade yet",
    );
    room.set(
        "out",
        "",
        "[[question]]\nid = \"why\"\ntext = \"Why noise?\"\npoints = 5",
    );
    room.run("handout --out handout.zip --assignment out", 0);
    unzip(&room.path("handout.zip"), &room.path("student"));
    let handout = course::Course::open(&room.path("student/polylings")).unwrap();
    assert_eq!(handout.lessons.len(), 1);
    handout.finish_unpacking().unwrap();
    let file = "student/polylings/exercises/answers-hw.md";
    let blank = room.0.read(file);
    let answered = blank.clone() + "It is <real>.";
    room.0.write(file, &answered);
    unzip(&room.path("handout.zip"), &room.path("student"));
    handout.finish_unpacking().unwrap();
    assert_eq!(room.0.read(file), answered);

    for (student, file, text) in [
        ("ada", "answers-hw.md", &*answered),
        ("bo", "answers-hw.md", &blank),
        ("cy", "Answers.txt", "No headings"),
        ("di", "essay.pdf", ""),
        ("ed", "IMG_0042.JPG", ""),
        ("flo", "Answer.key", ""),
        ("gus", "essay.zip", "damaged"),
    ] {
        room.hand_in(student, L1, &[]);
        room.0.write(&format!("class/{student}/{file}"), text);
    }
    assert_has(
        &room.run("grade class --out out", 0),
        "written answers to mark (6)",
    );
    assert_eq!(room.totals(), "ada= bo=10 cy= di= ed= flo= gus=");
    for part in [
        "It is &lt;real&gt;.",
        "No headings",
        "di/essay.pdf",
        "No answer, and so 0",
    ] {
        assert_has(&room.0.read("out/questions/why.html"), part);
    }
    let filled = room
        .0
        .read("out/questions/why.csv")
        .replace("ada,why,5,,", "ada,why,5,4,Good");
    room.0.write("out/marks/mine.csv", &filled);
    room.0.write("out/questions/why.csv", filled);
    assert_has(&room.run("grade --out out", 2), "has been edited");
    assert!(room.totals().starts_with("ada= "));
    std::fs::remove_file(room.path("out/questions/why.csv")).unwrap();
    room.run("grade --out out", 0);
    assert_eq!(room.totals(), "ada=14 bo=10 cy= di= ed= flo= gus=");
    assert_has(&room.0.read("out/feedback/ada.html"), "why: set to 4: Good");
    assert_eq!(room.0.read("out/questions/why.csv").lines().count(), 6);
}

#[test]
fn equal_work_is_listed_and_costs_nothing() {
    let room = Classroom::new();
    let own = room.0.read(&format!("solutions/{L1}/second.rs"));
    let disguised = own
        .replace("coefficients", "cs")
        .replace(";\n", "; // mine\n\n");
    let starter = room.0.read(&format!("exercises/{L1}.rs"));
    let [solved, _] = room.right_and_wrong();
    let solved = solved.replace("gap", "spacing");
    for (student, source) in [
        ("ada", &own),
        ("bo", &disguised),
        ("cy", &solved),
        ("di", &starter),
        ("ed", &starter),
    ] {
        room.0.write(&format!("class/{student}/{L1}.rs"), source);
    }
    room.run("grade class --out out --lessons 1", 0);
    assert_eq!(room.totals(), "ada=10 bo=10 cy=10 di=0 ed=0");
    let page = room.0.read("out/class.html");
    for part in [
        "Equal code (2)",
        "bo</bdi></a>: equal to each other: 100% of 01_generate_data",
        "cy</bdi></a>: equal to the solutions",
        "Zeros (2)",
    ] {
        assert_has(&page, part);
    }
}

#[test]
fn a_late_note_gives_what_its_lessons_cost_together() {
    let room = Classroom::new();
    for lesson in [L1, L2] {
        let file = format!("class/Set 1_ada_attempt_2024-09-22-10-00-00_{lesson}.rs");
        room.0.write(&file, room.0.solution_with(lesson, &[]));
    }
    let deadline = "due = \"2024-09-20 23:59 UTC\"\npenalty_per_day = 10";
    room.set("out", deadline, "[lessons]\n1 = 10\n2 = 5");
    room.run("grade class --out out", 0);
    assert_eq!(room.totals(), "ada=12");
    assert_has(
        &room.0.read("out/grades.csv"),
        "01_generate_data, 02_fit_cubic: 2 days late, which cost 3",
    );
}

#[test]
fn the_class_page_says_how_much_is_equal_and_counts_only_work_that_was_begun() {
    let room = Classroom::new();
    let own = room.0.read(&format!("solutions/{L1}/second.rs"));
    let (start, last_step) = own.split_once("pub fn plot").unwrap();
    let in_part = format!(
        "{start}pub fn plot{}",
        last_step.replacen("{\n", "{\n let _ = 1;", 1)
    );
    room.0.write(&format!("class/ada/{L1}.rs"), &own);
    room.0.write(&format!("class/bo/{L1}.rs"), in_part);
    room.0.write(
        &format!("class/cy/{L1}.rs"),
        room.0.read(&format!("exercises/{L1}.rs")),
    );
    for (student, gaps) in [
        ("di", "(n + 7) as f64"),
        ("ed", "(7 + n) as f64"),
        ("flo", "(n + 9) as f64"),
    ] {
        room.hand_in(student, L1, &[("(n - 1) as f64", gaps)]);
    }
    room.run("grade class --out out --lessons 1", 0);
    let page = room.0.read("out/class.html");
    let (_, share) = page
        .split_once("bo</bdi></a>: equal to each other: ")
        .unwrap();
    assert!((50..100).contains(&share.split('%').next().unwrap().parse::<u32>().unwrap()));
    assert_has(&page, "<code>grid</code></td><td>3 of 5");
    assert!(!page.contains("<code>plot</code></td>"));
    assert_eq!(page.matches("the same wrong result").count(), 1);
    assert_has(
        &page,
        "<summary>2 students</summary><a href=\"feedback/di.html",
    );
}

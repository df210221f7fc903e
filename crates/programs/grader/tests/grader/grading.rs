//! What earns points, and what a student gets to see.

use crate::{Classroom, L1, L2, L3, L4, assert_has, each};

const GRID: &str = "let gap = ";

#[test]
fn feedback_has_advice_and_the_class_page_groups_by_it() {
    let room = Classroom::new();
    let body = "Ok((prediction - y)?.sqr()?.mean_all()?)";
    for (student, new) in [
        ("ada", "Ok((prediction - y).sqr()?.mean_all()?)"),
        (
            "bo",
            "let misses = y - prediction; Ok(misses.sqr()?.mean_all()?)",
        ),
        (
            "cy",
            "Ok((prediction - y.flatten_all()?)?.sqr()?.mean_all()?)",
        ),
        (
            "di",
            "Ok((prediction.mean_all()? - y.mean_all()?)?.abs()?.powf(3.0)?)",
        ),
    ] {
        room.hand_in(student, L2, &[(body, new)]);
    }
    // The second run keeps the feedback, and has to find the advice again.
    for _ in 0..2 {
        room.run("grade class --out out --lessons 2", 0);
        for (student, words) in [
            ("ada", "Ok((prediction - y)?.sqr()?.mean_all()?)"),
            (
                "cy",
                "Line 23 subtracts <code>y.flatten_all()?</code>, of shape (5)",
            ),
            ("di", "Errors of 1 and -1 give your loss 0"),
        ] {
            assert_has(&room.0.read(&format!("out/feedback/{student}.html")), words);
        }
        let class = room.0.read("out/class.html");
        let (_, advice) = class.split_once("Common advice").unwrap();
        assert_has(
            advice,
            "get the value inside.</p>\n<details><summary>2 students",
        );
        assert_has(advice, "count equally.</p>\n<details><summary>1 student");
    }
}

#[test]
fn the_example_class() {
    let room = Classroom::new();
    let printed = room.run(
        "grade docs/example-class --out out --lessons 1-4 --points 3=1",
        0,
    );
    assert_has(&printed, "4/4");
    assert_has(&printed, "ambiguous");
    let csv = room.0.read("out/grades.csv");
    let rows: Vec<&str> = csv.lines().collect();
    assert_eq!(
        rows[0],
        format!("student,name,total,max,{L1},{L2},{L3},{L4},notes")
    );
    assert_eq!(rows[1], "all-right,all-right,31,31,10,10,1,10,");
    assert_has(rows[2], ",25.75,31,7.5,7.5,0.75,10,");
    assert_has(
        rows[3],
        ",7.5,31,7.5,0,0,0,\"01_generate_data: wrong on hidden data (grid);",
    );
    assert_eq!(
        each(&room.student("untidy")["lessons"], "status"),
        "passed wrong compile_error missing"
    );

    let steps = &room.student("classic-mistakes")["lessons"][1]["steps"];
    assert_eq!(each(steps, "status"), "passed failed passed passed");
    assert_eq!(each(steps, "mistake"), "null sum_instead_of_mean null null");
    let page = room.0.read("out/feedback/classic-mistakes.html");
    for part in ["25.75 of 31", "class=\"mistake\"", "The loss falls fast"] {
        assert_has(&page, part);
    }
    assert_eq!(
        room.0
            .read("out/feedback/all-right.html")
            .matches("<svg")
            .count(),
        8
    );
    assert!(!page.contains("src=") && !page.contains("href=\"http"));
    let class = room.0.read("out/class.html");
    for part in [
        "<code>mse</code></td><td>2 of 3",
        "<h3>sum instead of mean</h3><p class=\"text\">02_fit_cubic <code>mse</code>: ",
        "<summary>2 students</summary><a href=\"feedback/classic-mistakes.html",
        "Compile errors (1)",
        "Missing work (2)",
        "Files passed over (1)",
        "equal to the solutions: 100% of 01_generate_data",
        "20–29%: 1",
    ] {
        assert_has(&class, part);
    }

    let source = room
        .0
        .read("docs/example-class/untidy/homework/02_fit_cubic (1).rs");
    assert_eq!(room.0.read("out/sources/untidy/02_fit_cubic.rs"), source);
    let hash = hmac_sha256::Hash::hash(source.as_bytes()).map(|byte| format!("{byte:02x}"));
    assert_eq!(
        room.student("untidy")["lessons"][1]["sha256"],
        hash.concat()
    );
    assert_eq!(room.json("out/grades.json")["format_version"], 1);
    assert_eq!(room.0.read("out/.gitignore"), "*\n");
}

#[test]
fn a_loop_or_a_crash_costs_only_its_own_step() {
    let room = Classroom::new();
    // The signal that the CPU limit sends, without the wait for it.
    let out_of_time = match cfg!(unix) {
        true => "unsafe extern \"C\" { safe fn raise(signal: i32) -> i32; } raise(24); let gap = ",
        false => "while n > 0 {} let gap = ",
    };
    room.hand_in("ada", L1, &[(GRID, out_of_time)]);
    room.hand_in(
        "ada",
        L2,
        &[("let mut columns", "std::process::abort(); let mut columns")],
    );
    room.hand_in(
        "ada",
        L3,
        &[("let degree = weights", "todo!(); let degree = weights")],
    );
    room.run("grade class --out out --lessons 1-3 --points 1", 0);
    let lessons = &room.student("ada")["lessons"];
    assert_eq!(each(lessons, "status"), "timed_out crashed not_written");
    assert_eq!(each(lessons, "points"), "0.75 0.75 0.75");
}

#[test]
fn a_lesson_cannot_lean_on_another_or_on_the_students_own_snapshots() {
    let room = Classroom::new();
    room.hand_in("ada", L1, &[]);
    room.hand_in(
        "ada",
        L2,
        &[(
            "let mut columns",
            "super::l01_generate_data::grid(0.0, 1.0, 2)?; let mut columns",
        )],
    );
    room.hand_in(
        "ada",
        L3,
        &[
            ("let line = fit(", "let line = crate::fit("),
            ("pub fn predict", "fn predict"),
        ],
    );
    room.hand_in("ada", L4, &[("2.0 * sigma * sigma", "3.0 * sigma * sigma")]);
    room.0.write(
        "class/ada/crates/lessons/04_overfitting_sweep/diagnose.snap",
        "[]",
    );
    room.0.write(
        "class/ada/build.rs",
        "compile_error!(\"this is never built\");",
    );
    room.run("grade class --out out", 0);
    assert_eq!(
        each(&room.student("ada")["lessons"], "status"),
        "passed compile_error passed wrong"
    );
}

#[test]
fn nothing_of_a_hidden_run_comes_out() {
    let room = Classroom::new();
    let secret = "a secret for this test alone";
    room.0.write("kept", secret);
    let tell = "let hidden = std::env::var(\"POLYLINGS_REQUEST\")?.contains(\"seed\"); \
        let told = format!(\"{}{:?}\", if hidden { [\"LEA\", \"K\"].concat() } else { \"public\".into() }, std::env::vars().collect::<Vec<_>>()); \
        println!(\"{told}\");";
    room.hand_in(
        "ada",
        L1,
        &[
            (
                GRID,
                &format!("{tell} assert!(!hidden, \"{{told}}\"); {GRID}"),
            ),
            (
                "Ok(Figure::new(\"Noisy observations of a cubic\")",
                &format!("{tell} Ok(Figure::new(told)"),
            ),
            (
                "let n = x.dim",
                &format!("{tell} anyhow::ensure!(hidden, \"{{told}}\"); let n = x.dim"),
            ),
        ],
    );
    room.run("grade class --out out --lessons 1 --secret kept", 0);
    let steps = &room.student("ada")["lessons"][0]["steps"];
    assert_eq!(each(steps, "status"), "failed passed failed passed");
    assert_eq!(each(steps, "only_public"), "true false false false");
    assert_has(&room.0.read("out/feedback/ada.html"), "POLYLINGS_REQUEST");
    for (path, text) in room.contents("out") {
        assert!(!text.contains("LEAK"), "{path:?}");
        assert_eq!(text.contains(secret), path.ends_with("secret"), "{path:?}");
    }
}

#[test]
fn a_grader_error_is_never_a_zero() {
    let room = Classroom::new();
    room.hand_in("ada", L1, &[]);
    room.hand_in("ada", L2, &[]);
    room.hand_in("bo", L1, &[]);
    let solution = format!("solutions/{L2}.rs");
    let intact = room.0.read(&solution);
    room.0
        .write(&solution, intact.replace("mean_all()", "mean_of_all()"));
    assert_has(
        &room.run("grade class --out out --lessons 1-2", 2),
        "left 1 student without a score",
    );
    let csv = room.0.read("out/grades.csv");
    assert_has(
        &csv,
        "ada,ada,,20,10,,02_fit_cubic: grader error: the reference solution",
    );
    assert_has(&csv, "bo,bo,10,20,10,0,");
    assert!(!room.path("out/canvas.csv").exists());
    let page = room.0.read("out/feedback/ada.html");
    assert!(page.contains("That is not a zero") && !page.contains("mean_of_all"));

    room.0.write(&solution, intact);
    assert_has(
        &room.run("grade class --out out --lessons 1-2", 0),
        "Graded 1 file now",
    );
    assert_eq!(room.student("ada")["total"], 20.0);
}

#[test]
fn a_forged_record_is_a_wrong_answer() {
    let room = Classroom::new();
    let forge = |events: &str| {
        let path = record::EVENTS_FILE;
        format!("std::fs::write({path:?}, {events:?})?; std::process::exit(0);")
    };
    let returned = |value| {
        format!("{{\"Returned\":{{\"value\":{value},\"core_calls\":[]}}}}\n").repeat(9)
            + "\"Finished\"\n"
    };
    let numbers =
        returned(r#"{"numbers":{"dtype":"f64","shape":[18446744073709551615,0],"values":[1]}}"#);
    let stop = r#"{"Stopped":{"panicked":true,"message":"\u001b[2J<script>","line":0}}"#;
    room.hand_in(
        "ada",
        L1,
        &[
            (GRID, &format!("{} {GRID}", forge(&numbers))),
            ("let mut y =", &format!("{} let mut y =", forge(stop))),
            (
                "Ok(Figure::new",
                &format!("{} Ok(Figure::new", forge("\"Finished\"\n")),
            ),
        ],
    );
    room.run("grade class --out out --lessons 1", 0);
    let steps = &room.student("ada")["lessons"][0]["steps"];
    // `observe` is right, and only calls a forged step.
    assert_eq!(each(steps, "points"), "0.0 0.0 2.5 0.0");
    let page = room.0.read("out/feedback/ada.html");
    assert!(!page.contains("<script>") && !page.contains('\x1b'));
}

#[test]
fn a_mistake_is_charged_once_and_the_reference_stays_out_of_sight() {
    let room = Classroom::new();
    let summed = ("mean_all", "sum_all");
    let peek = "println!(\"{}\", include_str!(\"02_fit_cubic.rs\")); let loss = mse";
    let lean = "#[allow(unused)] use __reference::private::*; let loss = mse";
    room.hand_in("once", L2, &[summed]);
    room.hand_in(
        "typo",
        L2,
        &[("mean_all", "mean_al"), ("let data =", "let data: u8 =")],
    );
    room.hand_in("twice", L2, &[summed, ("0..epochs", "1..epochs")]);
    room.hand_in(
        "peeks",
        L2,
        &[summed, ("let loss = mse", peek), ("0..epochs", "1..epochs")],
    );
    room.hand_in("leans", L2, &[summed, ("let loss = mse", lean)]);
    room.run("grade class --out out --lessons 2", 0);
    for (student, statuses) in [
        ("once", "passed failed passed passed"),
        ("typo", "passed compile_error passed passed"),
        ("twice", "passed failed blocked passed"),
        ("peeks", "passed failed blocked passed"),
        ("leans", "passed failed compile_error passed"),
    ] {
        let steps = &room.student(student)["lessons"][0]["steps"];
        assert_eq!(each(steps, "status"), statuses, "{student}");
    }
    assert!(!room.0.read("out/feedback/peeks.html").contains("mean_all"));
}

#[test]
fn a_faulty_line_outside_the_functions_costs_only_the_steps_that_need_it() {
    let room = Classroom::new();
    let [right, _] = room.right_and_wrong();
    let before_import = |text: &str| right.replacen("\nuse ", &format!("\n{text}\nuse "), 1);
    let all = "passed passed passed passed";
    let cases = [
        ("named", format!("Name: Mary O'Neil (\"Mo\n{right}"), all),
        ("one-word", format!("Mary\n{right}"), all),
        ("fenced", format!("```rust\n{right}```\n"), all),
        (
            "unused",
            before_import("use ndarray::Array2;\nuse polyreg::{nothing, column};"),
            all,
        ),
        ("doubled", before_import("use candle_core::Tensor;"), all),
        ("on-top", format!("use std::iter;\n{right}"), all),
        ("unended", before_import("use std::iter"), all),
        ("constant", before_import("const A: usize = 0.5;"), all),
        (
            "needed",
            right.replacen("Normal}", "Normall}", 1),
            "passed passed compile_error passed",
        ),
    ];
    for (student, source, _) in &cases {
        room.0.write(&format!("class/{student}/lesson1.rs"), source);
    }
    room.run("grade class --out out --lessons 1", 0);
    for (student, _, statuses) in cases {
        let lesson = &room.student(student)["lessons"][0];
        assert_eq!(each(&lesson["steps"], "status"), statuses, "{student}");
        assert_eq!(lesson["status"], "compile_error", "{student}");
    }
    assert_has(
        &room.0.read("out/feedback/named.html"),
        "without the faulty code on line 1.",
    );
}

#[test]
fn an_update_of_the_course_changes_no_grade_unasked() {
    let room = Classroom::new();
    let [right, wrong] = &room.right_and_wrong();
    room.0.write(&format!("class/ada_1_10_{L1}.rs"), right);
    room.run("grade class --out out --lessons 1", 0);
    let solution = format!("solutions/{L1}.rs");
    room.0.write(
        &solution,
        format!("{right}// A new comment changes no verdict.\n"),
    );
    assert_has(&room.run("grade --out out", 0), "No grade has changed");

    // The hidden data is now judged by another solution.
    let hidden = format!(
        "if std::env::var({:?})?.contains(\"seed\") {{ n }} else {{ n - 1 }} as f64",
        record::REQUEST_VARIABLE
    );
    room.0
        .write(&solution, right.replacen("(n - 1) as f64", &hidden, 1));
    room.0.write(&format!("class/bo_2_11_{L1}.rs"), wrong);
    let kept = || {
        let mut files = room.contents("out");
        files.retain(|path, _| !path.starts_with(".polylings"));
        files
    };
    let before = kept();
    let updated = room.0.read(&solution);
    room.0.write(&solution, wrong);
    for options in ["", " --accept-course-changes"] {
        let printed = room.run(&format!("grade class --out out{options}"), 2);
        assert_has(&printed, "cannot be judged now, so no grade was written");
        assert_has(&printed, "the reference solution");
        assert!(kept() == before);
    }
    room.0.write(&solution, updated);
    let printed = room.run("grade class --out out --title Other", 2);
    assert_has(&printed, "would change: ada (1): 10 → 7.5");
    assert_has(&printed, "This affects 01_generate_data (1 student)");
    assert!(kept() == before);
    room.run("grade class --out out --accept-course-changes", 0);
    assert_has(&room.0.read("out/canvas.csv"), "ada,1,,7.5");
    room.run("grade --out out", 0);
}

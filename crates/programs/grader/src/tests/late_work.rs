//! When work came, and what that costs.

use super::world::{DEADLINE, World, assert_has, worksheet};

const FILE: &str = "Al Ng_8_assignsubmission_file/*";

fn sheet(day: &str) -> String {
    worksheet(&[("8,Al Ng", "Submitted for grading", day)])
}

#[test]
fn a_lesson_has_the_best_of_its_last_work_on_time_and_all_that_came_later() {
    for (attempts, total) in [
        (&[(20, "1110"), (30, "1111")][..], "7.5"),
        (&[(20, "1111"), (23, "1111 and a comment")], "10"),
        (&[(20, "1110"), (21, "1111")], "9"),
        (&[(20, "1000"), (21, "1111"), (22, "1100")], "9"),
        (&[(19, "1111"), (20, "1100")], "5"),
        (&[(19, "1111"), (20, "1100"), (25, "1111")], "10"),
        (&[(19, "1000"), (20, "1100"), (25, "1000")], "5"),
        (&[(21, "1111"), (25, "1111")], "9"),
        (&[(20, "1110"), (21, "damaged")], "7.5"),
    ] {
        let mut world = World::new(DEADLINE, "");
        for (day, content) in attempts {
            let file = if *content == "damaged" {
                "work.zip"
            } else {
                "*"
            };
            world.export(
                "new.zip",
                &[(
                    format!("S_al_attempt_2024-09-{day}-10-00-00_{file}"),
                    content,
                )],
            );
        }
        assert_eq!(world.totals(), format!("al={total}"), "{attempts:?}");
    }
    let mut world = World::new("", "");
    let run = world
        .export(
            "1.zip",
            &[("al_1_10_*", "1111"), ("al_LATE_1_11_*", "1000")],
        )
        .run();
    assert_eq!(
        (run.totals(), run.student("1").late),
        ("1=10".into(), false)
    );
    assert_has(
        &run.student("1").notes[0],
        "was late, and would earn no more",
    );
}

#[test]
fn a_late_change_to_a_written_answer_costs_nothing() {
    let question = |id| format!("[[question]]\nid = \"{id}\"\ntext = \"?\"\npoints = 10\n");
    let mut world = World::new(DEADLINE, &["q1", "q2", "q3", "q4"].map(question).concat());
    let name = |day| format!("S_al_attempt_2024-09-{day}-10-00-00_answers.md");
    world.export(
        "1.zip",
        &[
            (
                name(20),
                "# q1\nOnly here.\n# q2\nTwice.\n# q3\nDraft.\n# q4",
            ),
            (name(25), "# q1\n# q2\nTwice.\n# q3\nMended.\n# q4\nNew."),
        ],
    );
    world.marks = "student,item,points\nal,q1,8\nal,q2,8\nal,q3,8\nal,q4,8\n".into();
    let points = world
        .run()
        .student("al")
        .questions
        .iter()
        .map(|it| it.points.unwrap().number())
        .collect::<Vec<_>>();
    assert_eq!(points, [8.0, 8.0, 8.0, 4.0]);
}

#[test]
fn a_stale_worksheet_dates_nothing() {
    for stale in [
        Some(sheet("20")),
        Some(sheet("")),
        Some(sheet("22").replace("September", "IX")),
        Some(worksheet(&[("8,Al Ng", "Submitted - 2 days late", "XXII")])),
        Some(sheet("22").replace("Last modified (submission)", "Sist endret")),
        None,
    ] {
        let mut world = World::new(DEADLINE, "");
        assert_eq!(
            world
                .export("1.zip", &[(FILE, "1000")])
                .roster("1.csv", &sheet("20"))
                .totals(),
            "8=2.5"
        );
        world.export("2.zip", &[(FILE, "1111")]);
        if let Some(stale) = stale {
            world.roster("old.csv", &stale);
        }
        let run = world.run();
        assert_eq!(run.totals(), "8=");
        assert_has(&run.said, "needs the time of this work");
        assert_eq!(world.roster("2.csv", &sheet("22")).totals(), "8=8");
        assert_eq!(world.roster("old.csv", &sheet("20")).totals(), "8=8");
        assert_eq!(
            world
                .export("2.zip", &[(FILE, "1111")])
                .roster("older.csv", &sheet("19"))
                .totals(),
            "8=8"
        );
    }
}

#[test]
fn a_newer_worksheet_makes_nothing_late_and_a_wrong_one_can_be_withdrawn() {
    let mut world = World::new(DEADLINE, "");
    world
        .export("1.zip", &[(FILE, "1111")])
        .roster("1.csv", &sheet("20"));
    let run = world.roster("2.csv", &sheet("22")).run();
    assert_eq!(run.totals(), "8=10");
    assert_has(&run.said, "the roster shows a later submission");
    assert_eq!(world.withdraw("1.csv", true).totals(), "8=8");
}

#[test]
fn an_undated_copy_does_not_cancel_a_penalty() {
    let mut world = World::new(DEADLINE, "");
    world
        .export("1.zip", &[(FILE, "1111")])
        .roster("1.csv", &sheet("22"));
    assert_eq!(world.export("mail.zip", &[("8/*", "1111")]).totals(), "8=8");
    assert_eq!(
        world
            .export(
                "2.zip",
                &[(FILE, "1111"), ("Al Ng_8_assignsubmission_file/README", "")]
            )
            .totals(),
        "8=8"
    );

    let mut world = World::new(DEADLINE, "");
    world.export(
        "1.zip",
        &[
            ("S_al_attempt_2024-09-22-10-00-00_*", "1111"),
            ("al/lesson1.rs", "1111"),
        ],
    );
    assert_eq!(world.totals(), "al=8");
}

#[test]
fn an_extension_that_moodle_granted_counts() {
    let granted = |day| {
        format!(
            "Submitted for grading - Extension granted until: Monday, {day} September 2024, 9:05 PM - Graded"
        )
    };
    for (until, total) in [(23, "8=10"), (22, "8=9"), (10, "8=7")] {
        let mut world = World::new(DEADLINE, "");
        world
            .export("1.zip", &[(FILE, "1111")])
            .roster("1.csv", &sheet("23"));
        assert_eq!(
            world
                .roster("2.csv", &worksheet(&[("8,Al Ng", &granted(until), "23")]))
                .totals(),
            total
        );
        assert_eq!(world.roster("1.csv", &sheet("23")).totals(), total);
    }
}

#[test]
fn a_penalty_waits_for_a_worksheet_with_times() {
    let mut world = World::new(DEADLINE, "");
    assert_eq!(world.export("1.zip", &[(FILE, "1111")]).totals(), "8=");
    let foreign = sheet("22").replace("Last modified (submission)", "Sist endret");
    assert_eq!(world.roster("1.csv", &foreign).totals(), "8=");
    let full_width = sheet("22").replace("(submission)", "（submission）");
    assert_eq!(world.roster("2.csv", &full_width).totals(), "8=8");

    let mut world = World::new("due = \"2024-09-20 UTC\"", "");
    assert_eq!(world.export("1.zip", &[(FILE, "1111")]).totals(), "8=10");
}

#[test]
fn late_work_does_not_lower_a_mark_that_was_given_before_it() {
    let question = "[[question]]\nid = \"why\"\ntext = \"?\"\npoints = 10\n";
    let name = |day, file| format!("S_al_attempt_2024-09-{day}-10-00-00_{file}");
    let marks = "student,item,points\nal,1/grid,2\nal,1/plot,2\nal,why,8\n";
    // Five days cost a half. The lesson earns 4 by its marks, and 9 with its other two steps.
    for (pattern, if_marked_first, if_marked_last) in [("0000", "12", "6"), ("1111", "12.5", "8.5")]
    {
        let late = [
            (name(25, "*"), pattern),
            (name(25, "answers.md"), "# why\nSo."),
        ];
        let mut world = World::new(DEADLINE, question);
        world.marks = marks.into();
        world.export("1.zip", &[(name(20, "scan.pdf"), "")]);
        assert_eq!(world.totals(), "al=12");
        world.export("2.zip", &late);
        for _ in 0..2 {
            assert_eq!(world.totals(), format!("al={if_marked_first}"));
        }

        // A mark on the late work itself is penalised.
        let mut world = World::new(DEADLINE, question);
        world.export("2.zip", &late).run();
        world.marks = marks.into();
        assert_eq!(world.totals(), format!("al={if_marked_last}"));
    }
}

#[test]
fn the_files_of_one_canvas_submission_do_not_replace_each_other() {
    for spare in ["01_generate_data_backup.rs", "old 01_generate_data.rs"] {
        for (own, other) in [(10, 11), (11, 10)] {
            let files = [
                (format!("al_1_{own}_*"), "1110"),
                (format!("al_1_{other}_{spare}"), "1000"),
            ];
            let mut world = World::new("", "");
            let run = world.export("1.zip", &files).run();
            assert_eq!(run.totals(), "1=7.5");
            assert_has(&run.said, spare);
            // The next export is unpacked over the first.
            let later = [(format!("al_1_20_{spare}"), "1100")];
            world.export("2.zip", &[&files[..], &later].concat());
            assert_eq!(world.export("1.zip", &files).totals(), "1=5");
        }
    }
}

#[test]
fn a_lesson_that_gains_or_loses_its_time_is_not_said_to_be_judged_again() {
    let mut world = World::new(DEADLINE, "");
    world.export("1.zip", &[(FILE, "1111")]).run();
    let run = world.roster("1.csv", &sheet("20")).run();
    assert_has(
        &run.changes[0],
        "no score → 10 (01_generate_data: it can be scored now)",
    );
    let run = world.withdraw("1.csv", true).run();
    assert_has(
        &run.changes[0],
        "10 → no score (01_generate_data: it cannot be scored now)",
    );
}

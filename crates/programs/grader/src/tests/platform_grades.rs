//! The import file, and the grades that the platform has already.

use super::world::{Run, World, assert_has, canvas_roster};

fn book(grade: &str) -> String {
    canvas_roster("10", &[("1", "Li, Bo", grade), ("2", "Ng, Al", "")])
}

fn cell(run: &Run) -> &str {
    let row = run.import.lines().find(|it| it.contains("Li, Bo")).unwrap();
    row.rsplit(',').next().unwrap()
}

#[test]
fn a_new_column_comes_after_canvas_s_own_whatever_it_is_called() {
    for names in ["Student", "LastName,FirstName"] {
        let (blank, name) = if names == "Student" {
            ("", "\"Li, Bo\"")
        } else {
            (",", "Li,Bo")
        };
        let roster = format!(
            "{names},ID,SIS User ID,Section,Quiz (7),Final Score\n{blank}Points Possible,,,,5,(read only)\n{name},1,s1,A,N/A,80\n"
        );
        for (title, heading) in [
            ("Polylings", "Polylings"),
            ("ID", "ID result"),
            ("Section", "Section result"),
            ("Final Score", "Final Result"),
        ] {
            let mut world = World::new("", "");
            world.settings = world.settings.replace("Set 1", title);
            let run = world
                .export("1.zip", &[("libo_1_10_*", "1110")])
                .roster("book.csv", &roster)
                .run();
            let expected = roster
                .lines()
                .zip([heading, "10", "7.5"])
                .map(|(row, new)| format!("{row},{new}\n"));
            assert_eq!(run.import, expected.collect::<String>());
            assert_eq!(run.student("1").name, "Li, Bo");
            assert_has(&run.said, "the import file adds one");
        }
    }
}

#[test]
fn a_student_who_does_not_have_the_assignment_gets_no_grade() {
    let mut world = World::new("zero_for_missing = true", "");
    let roster = canvas_roster("10", &[("1", "Li, Bo", "N/A"), ("2", "Ng, Al", "N/A")]);
    let run = world
        .export("1.zip", &[("libo_1_10_*", "1111")])
        .roster("book.csv", &roster)
        .run();
    assert_eq!((&*run.import, &*run.totals()), (&*roster, "1=10 2=0"));
    assert!(run.conflicts().is_empty() && !run.said.contains("2: the platform"));
    assert_has(&run.said, "1: the platform takes no grade for them");
    world.settings = world.settings.replace("zero_for_missing = true", "");
    assert!(!world.run().said.contains("zero_for_missing"));
}

#[test]
fn a_zero_from_before_there_was_work_gives_way() {
    for upload in ["libo_LATE_1_20_*", "libo_1_20_*"] {
        let mut world = World::new("", "");
        let run = world
            .export("1.zip", &[("ngal_2_10_*", "1111")])
            .roster("1.csv", &book("0.00"))
            .run();
        assert!(!run.student("1").is_from_platform);
        let run = world
            .export("2.zip", &[(upload, "1110")])
            .roster("2.csv", &book("0"))
            .run();
        assert_eq!((cell(&run), &*run.totals()), ("7.5", "1=7.5 2=10"));
        assert_has(&run.said, "0 is from before this work came");
        assert_eq!(cell(&world.roster("3.csv", &book("0.0")).run()), "7.5");

        // Once ours has arrived there, a 0 is a person's.
        world.roster("4.csv", &book("7.50")).run();
        let run = world.roster("5.csv", &book("0.000")).run();
        assert_eq!((cell(&run), &*run.totals()), ("0.000", "1=0 2=10"));
    }
    // The first run can tell only by the work being late.
    for (upload, expected, conflicts) in [("libo_LATE_1_20_*", "7.5", 0), ("libo_1_20_*", "0", 1)] {
        let run = World::new("", "")
            .export("1.zip", &[(upload, "1110")])
            .roster("1.csv", &book("0"))
            .run();
        assert_eq!((cell(&run), run.conflicts().len()), (expected, conflicts));
    }
}

#[test]
fn canvas_s_late_deduction_does_not_block_a_regrade() {
    let mut world = World::new("", "");
    world
        .export("1.zip", &[("libo_LATE_1_10_*", "1110")])
        .roster("1.csv", &book(""))
        .run();
    let run = world.roster("2.csv", &book("6.50")).run();
    assert_eq!((cell(&run), &*run.totals()), ("6.50", "1=7.5 2=0"));
    assert!(run.student("1").marks.is_empty() && run.changes.is_empty());
    world.marks = "student,item,points\n1,1,9\n".into();
    assert_eq!(cell(&world.run()), "9");
    assert_eq!(cell(&world.roster("3.csv", &book("6.5")).run()), "9");
    assert_eq!(cell(&world.roster("4.csv", &book("8")).run()), "8");

    // The regrade may also come before the roster that shows the deduction.
    let mut world = World::new("", "");
    world
        .export("1.zip", &[("libo_LATE_1_10_*", "1110")])
        .roster("1.csv", &book(""))
        .run();
    assert_has(
        &world
            .export("2.zip", &[("libo_LATE_1_11_*", "1111")])
            .run()
            .said,
        "download a fresh one",
    );
    let run = world.roster("2.csv", &book("6.50")).run();
    assert_eq!(cell(&run), "10");
    assert_has(&run.said, "less a deduction");
}

#[test]
fn a_persons_grade_stays_and_is_a_conflict_once_ours_changes_too() {
    let mut world = World::new("", "");
    world
        .export("1.zip", &[("libo_1_10_*", "1110")])
        .roster("1.csv", &book(""))
        .run();
    let run = world.roster("2.csv", &book("9.00")).run();
    assert_eq!(
        (cell(&run), &*run.totals(), run.conflicts().len()),
        ("9.00", "1=9 2=0", 0)
    );
    assert!(run.student("1").is_from_platform && run.student("1").marks.is_empty());
    world.export("2.zip", &[("libo_1_11_*", "1111")]);
    for roster in [book("9.00"), book("9"), book("")] {
        let run = world.roster("again.csv", &roster).run();
        assert_eq!((&*run.totals(), run.conflicts()), ("1=9 2=0", vec!["1"]));
        assert_eq!(cell(&run).parse(), Ok(9.0));
    }
    world.marks = "student,item,points\n1,total,10\n".into();
    let run = world.run();
    assert_eq!((cell(&run), run.conflicts().len()), ("10", 0));
    assert_has(&run.changes[0], "9 → 10 (total: a marker's decision)");

    let run = World::new("", "")
        .export("1.zip", &[("libo_1_10_*", "1110")])
        .roster("1.csv", &book("EX"))
        .run();
    assert_eq!((cell(&run), run.conflicts()), ("EX", vec!["1"]));
}

#[test]
fn grades_are_scaled_to_the_platforms_column() {
    for (upload, roster, expected) in [
        ("libo_1_10_*", canvas_roster("100.00", &[("1", "Li, Bo", "")]), ",A,75\n"),
        ("Bo_1_assignsubmission_file/*", "Identifier;Full name;Grade;Maximum grade\nParticipant 1;Bo;;3,00\n".into(), "Bo;2,25;"),
        ("S_bo_attempt_2024-09-20-10-00-00_*", "Username,Set 1 [Total Pts: 40 Score] |4\nbo,\n".into(), "bo,30,"),
        ("S_bo_attempt_2024-09-20-10-00-00_*", "Username,Set 1 [Total Pts: 40 Percentage] |4\nbo,\n".into(), "bo,75,"),
        ("1-7 - Bo - Sep 20, 2024 935 PM/*", "Username,First Name,Set 1 Points Grade <Numeric MaxPoints:20 Weight:5>,End-of-Line Indicator\nbo,Bo,,#\n".into(), "Bo,15,#"),
    ] {
        let run = World::new("", "").export("1.zip", &[(upload, "1110")]).roster("1.csv", &roster).run();
        assert_has(&run.import, expected);
        assert_has(&run.said, "has them scaled");
    }
    let book = |grade| canvas_roster("100", &[("1", "Li, Bo", grade)]);
    let mut world = World::new("", "");
    world
        .export("1.zip", &[("libo_1_10_*", "1110")])
        .roster("1.csv", &book(""))
        .run();
    assert_eq!(
        cell(
            &world
                .export("2.zip", &[("libo_1_11_*", "1111")])
                .roster("2.csv", &book("75"))
                .run()
        ),
        "100"
    );
    assert_eq!(world.roster("3.csv", &book("90")).totals(), "1=9");

    // Lessons that were never set would lower everyone's share.
    let run = World::new("", "2 = 10")
        .export("1.zip", &[("libo_1_10_*", "1110")])
        .roster("1.csv", &book(""))
        .run();
    assert_eq!((&*run.import, run.holds.len()), ("", 1));
}

#[test]
fn a_change_says_when_the_platforms_grade_stops_counting() {
    let mut world = World::new("", "");
    world.export("1.zip", &[("libo_1_10_*", "1110")]);
    world.roster("1.csv", &book("")).run();
    let run = world.roster("2.csv", &book("9")).run();
    assert_has(
        &run.changes[0],
        "7.5 → 9 (total: the grade on the platform)",
    );
    let run = world.roster("3.csv", &book("7.50")).run();
    assert_has(
        &run.changes[0],
        "9 → 7.5 (total: the platform's grade no longer counts)",
    );
}

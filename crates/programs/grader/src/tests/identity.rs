//! Whose an upload is.

use super::world::{World, assert_has, canvas_roster, worksheet};

const BRIGHTSPACE: &str = "OrgDefinedId,Username,Last Name,First Name,End-of-Line Indicator\n";

#[test]
fn nothing_in_a_files_own_name_reaches_a_classmate() {
    let roster = canvas_roster("10", &[("1234", "Doe, Jane", ""), ("5678", "Li, Bo", "")]);
    for file in [
        "x_LATE_5678_99999_*",
        "5678_99999_*",
        "libo_5678_99999_*",
        "LATE_anon_5678_99999_*",
        "Bo Li_5678_assignsubmission_file_*",
        "Set_5678_attempt_2024-09-20-10-00-00_*",
        "group_1_5678_99999_*",
    ] {
        for (owner, has_roster, expected) in [
            ("doejane_1234", true, "1234=2.5 5678=10"),
            ("doejane_1234", false, "1234=2.5 5678=10"),
            ("doe_1234", false, "1234=2.5 5678=10"),
            ("wucy_77", true, "1234=0 5678=10 77=2.5"),
        ] {
            let mut world = World::new("", "");
            world.export(
                "1.zip",
                &[
                    (&*format!("{owner}_98770_{file}"), "1000"),
                    ("libo_5678_98000_*", "1111"),
                ],
            );
            if has_roster {
                world.roster("book.csv", &roster);
            }
            assert_eq!(world.totals(), expected, "{owner} with {file}");
        }
    }
    for [own, other] in [
        [
            "Al_1_assignsubmission_file_Bo_2_assignsubmission_file_*",
            "Bo_2_assignsubmission_file/*",
        ],
        [
            "S_1_attempt_2024-09-20-10-00-00_S_2_attempt_2024-09-21-10-00-00_*",
            "S_2_attempt_2024-09-20-10-00-00_*",
        ],
        [
            "1-7 - Al - Sep 20, 2024 935 PM - 2-7 - Bo - Sep 21, 2024 935 PM - *",
            "2-7 - Bo - Sep 20, 2024 935 PM/*",
        ],
    ] {
        assert_eq!(
            World::new("", "")
                .export("1.zip", &[(own, "1000"), (other, "1111")])
                .totals(),
            "1=2.5 2=10"
        );
    }
}

#[test]
fn numbers_in_a_groups_name_are_told_from_ids_by_the_roster_or_not_at_all() {
    let people = [
        ("1234", "Doe, Jane", ""),
        ("500", "Li, Bo", ""),
        ("1", "Wu, Cy", ""),
    ];
    for (name, group) in [
        ("group_1", "Group 1"),
        ("owls_500", "Owls 500"),
        ("lab_2_table_1_500", "Lab 2, table 1.500"),
    ] {
        let mut world = World::new("", &format!("[groups]\n\"{group}\" = [1234]"));
        world.export("1.zip", &[(format!("{name}_1234_98765_12_x_*"), "1111")]);
        assert_eq!(
            world
                .roster("book.csv", &canvas_roster("10", &people))
                .totals(),
            "1=0 1234=10 500=0",
            "{name}"
        );
    }
    let mut world = World::new("", "");
    world.export("1.zip", &[("owls_500_1234_98765_*", "1111")]);
    let run = world
        .roster("book.csv", &canvas_roster("10", &people))
        .run();
    assert_eq!(run.import, canvas_roster("10", &people));
    assert_has(&run.said, "but may mean Li, Bo (500) or Doe, Jane (1234)");
    for (name, total, is_imported) in [("group_1", "1234=10", true), ("owls_500", "500=10", false)]
    {
        let upload = [(format!("{name}_1234_98765_12_x_*"), "1111")];
        let run = World::new("", "").export("1.zip", &upload).run();
        assert_eq!(
            (&*run.totals(), run.import.contains(",10")),
            (total, is_imported)
        );
        assert_has(&run.said, "is named like a group");
    }
    let upload = [("team_12_98765_x_5678_99999_*", "1111")];
    assert_eq!(
        World::new("", "").export("1.zip", &upload).totals(),
        "12=10"
    );
}

#[test]
fn a_namesake_or_an_anagram_on_another_roster_is_another_student() {
    let mut world = World::new("", "");
    world.export(
        "1.zip",
        &[
            ("liamy_1_10_*", "1111"),
            ("limay_2_11_*", "1100"),
            ("liamy_3_12_*", "1000"),
        ],
    );
    world.roster("a.csv", &canvas_roster("10", &[("1", "Li, Amy", "")]));
    let run = world
        .roster(
            "b.csv",
            &canvas_roster("10", &[("2", "Li, May", ""), ("3", "Li, Amy", "")]),
        )
        .run();
    assert_eq!(run.totals(), "1=10 2=5 3=2.5");
    assert_eq!(run.student("1").name, "Li, Amy");

    // Brightspace has only names to go by.
    let mut world = World::new("zero_for_missing = true", "");
    world.export(
        "1.zip",
        &[
            ("1-7 - Amy Li - Sep 20, 2024 935 PM/*", "1111"),
            ("2-7 - Li Ming - Sep 20, 2024 935 PM/*", "1111"),
        ],
    );
    world.roster(
        "a.csv",
        &format!("{BRIGHTSPACE}#1,#amy,Li,Amy,#\n#2,#ml1,Ming,Li,#\n"),
    );
    let run = world
        .roster(
            "b.csv",
            &format!("{BRIGHTSPACE}#3,#may,Li,May,#\n#4,#ml2,Ming,Li,#\n"),
        )
        .run();
    assert_eq!(run.totals(), "2=10 amy=10 may=0 ml2=0");
    assert!(
        run.import
            .ends_with("#3,#may,Li,May,0,#\n#4,#ml2,Ming,Li,,#\n"),
        "{}",
        run.import
    );
}

#[test]
fn a_similar_name_is_only_a_suggestion() {
    for (upload, listed) in [
        ("José Ruiz", "Jose Ruiz"),
        ("Ming Li", "Li Ming"),
        ("Jane Doe", "Jane Q. Doe"),
        ("李明", "黎明"),
    ] {
        let mut world = World::new("zero_for_missing = true", "");
        world.export("1.zip", &[(format!("{upload}/*"), "1111")]);
        let run = world
            .roster("list.csv", &format!("student,name\ns1,{listed}\n"))
            .run();
        assert_eq!(run.import, format!("student,name,Set 1\ns1,{listed},\n"));
        assert_has(&run.said, &format!("but may mean {listed} (s1)"));
        world.settings += &format!("[aliases]\n\"{upload}\" = \"s1\"");
        assert_eq!(world.totals(), "s1=10");
    }
    let mut world = World::new("", "");
    world
        .export("1.zip", &[("jose\u{301} ruiz/*", "1111")])
        .roster("list.csv", "student,name\ns1,\"Ruiz, José\"\n");
    world.marks = "student,item,points\nJose Ruiz,1,3\n".into();
    let run = world.run();
    assert_eq!(run.totals(), "s1=10");
    assert_has(
        &run.said,
        "`Jose Ruiz` is nobody's id, name or group, but may mean Ruiz, José (s1)",
    );
}

#[test]
fn an_id_of_another_kind_takes_nobodys_grade() {
    // One student's number at the university is another's id on Canvas.
    let mut world = World::new("", "");
    world.export("1.zip", &[("wucy_77_10_*", "1111")]);
    assert_eq!(
        world
            .roster(
                "book.csv",
                "Student,ID,SIS User ID,Section\n\"Li, Bo\",5,77,A\n"
            )
            .totals(),
        "5=0 77=10"
    );

    // Moodle numbers groups apart from people.
    let mut world = World::new("", "");
    world.export("1.zip", &[("Team B_8_assignsubmission_file/*", "1111")]);
    assert_eq!(
        world
            .roster("sheet.csv", &worksheet(&[("8,Al Ng", "", "")]))
            .totals(),
        "8=0 8/1=10"
    );
}

#[test]
fn git_clones_are_matched_by_their_user_names() {
    let roster = "identifier,github_username,github_id,name\ns1,Ann,1,\ns2,mary-ann,2,Mary Ann\ns3,bo,3,\ns4,,,\n";
    let mut world = World::new("", "");
    world.export(
        "clones.zip",
        &[
            ("all/set-1-ann/exercises/*", "1111"),
            ("all/set-1-ann/.git/HEAD", "ref"),
            ("all/set-1-mary-ann/exercises/*", "1100"),
            ("all/set-1-mary-ann/solutions/*", "1111"),
            ("all/set-1-jim-bo/exercises/*", "1000"),
        ],
    );
    let run = world.roster("classroom_roster.csv", roster).run();
    assert_eq!(run.totals(), "s1=10 s2=5 s3=0 s4=0 set-1-jim-bo=2.5");
    assert_eq!(
        run.import,
        "identifier,github_username,github_id,name,Set 1\ns1,Ann,1,,10\ns2,mary-ann,2,Mary Ann,5\ns3,bo,3,,\ns4,,,,\n"
    );
}

#[test]
fn blackboard_users_may_have_underscores() {
    let names = [
        "HW_1_j_doe_attempt_2024-09-20-10-00-00_*",
        "HW_1_j_roe_attempt_2024-09-20-10-00-00_*",
    ];
    let files = names.map(|name| (name, "1111"));
    let roster = "Username\nj_doe\nj_roe\ndoe\n";
    assert_eq!(
        World::new("", "")
            .export("1.zip", &files)
            .roster("b.csv", roster)
            .totals(),
        "doe=0 j_doe=10 j_roe=10"
    );
    let receipt = (
        "HW_1_j_doe_attempt_2024-09-20-10-00-00.txt",
        "Name: Jane Doe (j_doe)\r\n",
    );
    assert_eq!(
        World::new("", "")
            .export("1.zip", &[files[0], files[1], receipt])
            .totals(),
        "j_doe=10 j_roe=10"
    );
    let numbered = [("HW_1_12345_attempt_2024-09-20-10-00-00_*", "1111")];
    assert_eq!(
        World::new("", "").export("1.zip", &numbered).totals(),
        "12345=10"
    );
}

#[test]
fn a_namesake_who_turns_up_later_costs_nobody_an_imported_grade() {
    let roster = |row| {
        format!("Username,First Name,Last Name,Set 1 Points Grade,End-of-Line Indicator\n{row},#\n")
    };
    let mut world = World::new("", "");
    world.export(
        "1.zip",
        &[("2-7 - Li Ming - Sep 20, 2024 935 PM/*", "1111")],
    );
    assert_eq!(
        world.roster("a.csv", &roster("ml1,Li,Ming,")).totals(),
        "ml1=10"
    );
    assert_eq!(
        world.roster("b.csv", &roster("ml2,Li,Ming,")).run().import,
        roster("ml2,Li,Ming,")
    );
    assert_eq!(
        world
            .roster("a.csv", &roster("ml1,Li,Ming,10"))
            .run()
            .import,
        roster("ml1,Li,Ming,10")
    );
}

#[test]
fn work_that_came_by_mail_is_its_senders_whatever_it_is_called() {
    let mut world = World::new("", "");
    world.export(
        "1.zip",
        &[("doe_1234_10_*", "1000"), ("libo_5678_11_*", "1111")],
    );
    world.export("mail.zip", &[("1234/libo_5678_99999_*", "1100")]);
    assert_eq!(world.totals(), "1234=5 5678=10");
}

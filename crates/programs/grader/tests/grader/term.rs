//! A whole assignment on each platform: two exports, a group, an extension and two markers.

use std::{fs, path::Path};

use crate::{Classroom, L1, L2, assert_has, unzip, zip_of};

const DEADLINE: &str =
    "title = \"Set 1\"\ndue = \"2024-09-20 23:59 America/New_York\"\npenalty_per_day = 10";

impl Classroom {
    fn export(&self, name: &str, entries: &[(&str, &str)]) {
        let entries = entries
            .iter()
            .map(|(path, text)| (path.replace('*', &format!("{L1}.rs")), text));
        self.0.write(name, zip_of(&entries.collect::<Vec<_>>()));
    }

    /// Grades with the `first` and the `second` arguments in turn, and in the other order
    /// elsewhere, which has to give the same gradebook. Returns what the second run said.
    fn in_both_orders(
        &self,
        settings: &str,
        markers: [&str; 2],
        first: &str,
        second: &str,
    ) -> String {
        for folder in ["out", "other"] {
            self.set(folder, DEADLINE, &format!("[lessons]\n1 = 10\n{settings}"));
            for (name, rows) in ["ta1", "ta2"].iter().zip(markers) {
                self.0.write(
                    &format!("{folder}/marks/{name}.csv"),
                    format!("student,item,points,adjust,comment\n{rows}"),
                );
            }
        }
        self.run(&format!("grade {first} --out out"), 0);
        let printed = self.run(&format!("grade {second} --out out"), 0);
        // The verdicts are the slow part, and are tested elsewhere.
        fs::copy(self.path("out/secret"), self.path("other/secret")).unwrap();
        for (name, verdict) in self.contents("out/.polylings/verdicts") {
            self.0.write(
                &format!("other/.polylings/verdicts/{}", name.display()),
                verdict,
            );
        }
        self.run(&format!("grade {second} --out other"), 0);
        self.run(&format!("grade {first} --out other"), 0);
        assert_eq!(
            self.0.read("other/grades.csv"),
            self.0.read("out/grades.csv")
        );
        printed
    }

    /// Checks that this export is refused, and changes nothing.
    fn refuses(&self, entries: &[(&str, &str)], options: &str, why: &str) {
        self.export("another.zip", entries);
        let before = self.contents("out");
        let printed = self.run(&format!("grade another.zip --out out{options}"), 2);
        assert_has(&printed, why);
        assert_has(&printed, "--same-assignment");
        assert!(self.contents("out") == before);
    }
}

#[test]
fn on_canvas() {
    let room = Classroom(Classroom::new().0.searching());
    let [right, wrong] = &room.right_and_wrong();
    room.export(
        "1.zip",
        &[
            ("doejane_1234_9000_*", wrong),
            ("group_1_55_9001_*", right),
            ("libo_1_9002_*", wrong),
        ],
    );
    room.export(
        "2.zip",
        &[
            ("doejane_LATE_1234_9100_*", right),
            ("group_1_LATE_55_9101_*", right),
            ("libo_LATE_1_9102_README.pdf", ""),
        ],
    );
    let roster = |grades: [&str; 5]| {
        format!(
            "Student,ID,SIS Login ID,Section,Quiz (7),Set 1 (8),Final Score\r\n    Points Possible,,,,5.00,10.00,(read only)\r\n\
         \"Doe, Jane\",1234,jdoe,A,4,{},80\r\n\"Li, Bo\",1,bli,A,3,{},60\r\n\"Ng, Al\",55,ang,A,,{},\r\n\
         \"Oz, Di\",56,doz,A,,{},\r\n\"Wu, Cy\",77,cwu,A,,{},\r\n",
            grades[0], grades[1], grades[2], grades[3], grades[4]
        )
    };
    room.0.write("book.csv", roster([""; 5]));
    let settings = "[groups]\n\"Group 1\" = [55, \"doz\"]\n[extensions]\njdoe = 2";
    let markers = [
        "bli,1/grid,1,,Close\n",
        "\"Oz, Di\",total,,-2,Absent from the talk\n",
    ];
    let printed = room.in_both_orders(settings, markers, "1.zip --roster book.csv", "2.zip");
    assert_has(
        &printed,
        "changed: Doe, Jane (1234): 7.5 → 10 (01_generate_data: another file)",
    );
    assert_has(&printed, "download a fresh one");
    assert_eq!(room.totals(), "1=8.5 1234=10 55=10 56=8 77=0");
    assert_eq!(
        room.0.read("out/canvas.csv"),
        roster(["10", "8.5", "10", "8", ""])
    );
    assert_eq!(
        crate::each(&room.json("out/grades.json")["students"], "late"),
        "false true false false false"
    );

    let returned = room.returned();
    assert_eq!(
        returned.keys().collect::<Vec<_>>(),
        ["doejane_1234_9100_feedback.rs", "group_55_9101_feedback.rs"]
    );
    let [own, shared] = [0, 1].map(|i| returned.values().nth(i).unwrap());
    assert!(own.contains("// Doe, Jane (1234): 10 of 10") && own.ends_with(right));
    assert!(!shared.contains("Absent") && shared.ends_with(right));

    // Feedback that is kept from the last run is whole, and what was deleted comes back.
    fs::remove_dir_all(room.path("out/sources/55")).unwrap();
    room.run("grade --out out", 0);
    assert_eq!(room.returned(), returned);
    assert_eq!(room.contents("out/sources").len(), 4);
    assert_eq!(room.contents("out/feedback").len(), 5);
    assert_has(
        &room.0.read("out/feedback/1.html"),
        "<mark data-line=\"13\">    let gap =",
    );

    // Canvas shows the feedback under the name of the student's file, which here is a zip.
    let work = zip_of(&[(format!("{L1}.rs"), wrong)]);
    room.0.write("3/wucy_77_9200_work.zip", work);
    room.0.write(&format!("3/libo_1_9201_{L1}.rs"), wrong);
    room.run("grade 3 --out out", 0);
    assert_has(
        &room.returned()[Path::new("libo_1_9201_feedback.rs")],
        "n as f64;\n// ^^^ Line 13: ",
    );
    unzip(
        &room.path("returned/wucy_77_9200_feedback.zip"),
        &room.path("cy"),
    );
    assert_eq!(
        room.0.read("cy/feedback.html"),
        room.0.read("out/feedback/77.html")
    );

    let second = room.0.solution_with(L2, &[]);
    let set_2 = [("doejane_1234_9500_02_fit_cubic.rs", &*second)];
    room.refuses(&set_2, "", "new work is on `02_fit_cubic`");
    room.refuses(
        &set_2,
        " --lessons 2 --title Other",
        "new work is on `02_fit_cubic`",
    );
    room.run("grade another.zip --out out --same-assignment", 0);
}

#[test]
fn on_moodle() {
    let room = Classroom::new();
    let [right, wrong] = &room.right_and_wrong();
    let [team_a, team_b, default] = ["Team A_7", "Team B_8", "Default group"]
        .map(|name| format!("{name}_assignsubmission_file/*"));
    room.export(
        "1.zip",
        &[(&team_a, right), (&team_b, wrong), (&default, wrong)],
    );
    room.export(
        "2.zip",
        &[
            (&team_a, right),
            (&team_a.replace('*', "README"), ""),
            (&team_b, right),
            (&default, wrong),
        ],
    );
    let sheet = |day: &str, grades: [&str; 6], comment: &str| {
        let people = [
            ("7,Sam Roe", "Team C"),
            ("8,Al Ng", "Team A"),
            ("9,Bo Li", "Team A"),
            ("10,Cy Wu", "Team B"),
            ("11,Di Oz", "Team B"),
            ("12,Ed Fox", "Default group"),
        ];
        let rows = people.iter().zip(grades).map(|((who, group), grade)| {
            let (status, day) = if *group == "Default group" { ("Draft (not submitted)", "Friday, 20") } else { ("Submitted", day) };
            let comment = if who.ends_with("Bo Li") { comment } else { "" };
            format!("Participant {who},{status},{group},{grade},10.00,\"{day} September 2024, 9:05 PM\",{comment}\r\n")
        });
        "Identifier,Full name,Status,Group,Grade,Maximum grade,Last modified (submission),Feedback comments\r\n".to_string() + &rows.collect::<String>()
    };
    room.0.write("1.csv", sheet("Friday, 20", [""; 6], ""));
    room.0.write("2.csv", sheet("Sunday, 22", [""; 6], ""));
    let markers = ["Bo Li,1,,-1,a < b\n", "Team B,total,,0.5,\n"];
    let printed = room.in_both_orders(
        "[extensions]\n11 = \"2024-09-21\"",
        markers,
        "1.zip --roster 1.csv",
        "2.zip --roster 2.csv",
    );
    assert_has(&printed, "Ed Fox (12): a draft");
    assert_eq!(room.totals(), "10=8.5 11=9.5 12=7.5 7=0 8=10 9=9");
    let filled = room.0.read("out/moodle.csv");
    assert_has(&filled, "Participant 7,Sam Roe,Submitted,Team C,,10.00");
    assert_has(
        &filled,
        "Team A,9,10.00,\"Sunday, 22 September 2024, 9:05 PM\",\"01_generate_data: -1: a &lt; b\"",
    );
    assert_has(&filled, "2 days late, which cost 2");
    let returned = room.returned();
    assert_eq!(returned.len(), 5);
    assert_has(
        &returned[Path::new("Al Ng_8_assignsubmission_file/feedback.html")],
        "Set 1: 10 of 10",
    );

    // The grades were uploaded, and one was then changed on Moodle.
    let ours = "\"Well done. 01_generate_data: -1: a &lt; b\"";
    room.0.write(
        "3.csv",
        sheet(
            "Sunday, 22",
            ["", "0.00", "9.00", "8.50", "9.50", "7.50"],
            ours,
        ),
    );
    room.0
        .write("out/marks/ta1.csv", "student,item,adjust\n9,1,-3\n");
    let printed = room.run("grade --out out --roster 3.csv", 0);
    assert_has(&printed, "Al Ng (8): 0 was entered on the platform");
    assert!(!printed.contains("fresh one"));
    assert_eq!(room.totals(), "10=8.5 11=9.5 12=7.5 7=0 8=0 9=7");
    let filled = room.0.read("out/moodle.csv");
    assert_has(&filled, "Al Ng,Submitted,Team A,0.00,");
    assert_has(&filled, "PM\",Well done. 01_generate_data: -3\r\n");
    room.0
        .write("out/marks/ta1.csv", "student,item,points\n8,total,6\n");
    assert_has(
        &room.run("grade --out out", 0),
        "Moodle will ignore the new one",
    );
    assert_has(&room.0.read("out/moodle.csv"), "Al Ng,Submitted,Team A,6,");

    room.refuses(
        &[("Team A_70_assignsubmission_file/*", wrong)],
        "",
        "other participant numbers",
    );
}

#[test]
fn on_blackboard() {
    let room = Classroom::new();
    let [right, wrong] = &room.right_and_wrong();
    room.export(
        "1.zip",
        &[
            ("Set 1_j_doe_attempt_2024-09-20-23-59-30_*", wrong),
            ("Set 1_bli_attempt_2024-09-19-10-00-00_*", wrong),
        ],
    );
    room.export(
        "2.zip",
        &[
            ("Set 1_j_doe_attempt_2024-09-25-10-00-00_*", wrong),
            ("Set 1_ang_attempt_2024-09-21-00-00-10_*", right),
            ("Set 1_cwu_attempt_2024-09-23-10-00-00_*", right),
        ],
    );
    let book = "\u{feff}\"Last Name\"\t\"First Name\"\t\"Username\"\t\"Set 1 [Total Pts: 10 Score] |409586\"\r\n\
        \"Doe\"\t\"Jane\"\t\"j_doe\"\t\"Needs Grading\"\r\n\"Li\"\t\"Bo\"\t\"bli\"\t\"\"\r\n\"Ng\"\t\"Al\"\t\"ang\"\t\"\"\r\n\"Wu\"\t\"Cy\"\t\"cwu\"\t\"\"\r\n";
    room.0.write(
        "book.xls",
        book.encode_utf16()
            .flat_map(u16::to_le_bytes)
            .collect::<Vec<_>>(),
    );
    let settings = "[groups]\nowls = [\"bli\", \"ang\"]\n[extensions]\ncwu = 2024-09-23T12:00:00";
    room.in_both_orders(
        settings,
        ["J_Doe,1,,1,\n", "j_doe,1,,0.25,Tidy\n"],
        "1.zip --roster book.xls",
        "2.zip --roster book.xls",
    );
    assert_eq!(room.totals(), "ang=9 bli=9 cwu=10 j_doe=8.75");
    let filled = fs::read(room.path("out/blackboard.csv")).unwrap();
    let filled = encoding_rs::UTF_16LE.decode(&filled).0;
    assert_has(
        &filled,
        "|409586\"\t\"Grading Notes\"\t\"Notes Format\"\t\"Feedback to Learner\"\t\"Feedback Format\"\r\n",
    );
    assert_has(
        &filled,
        "\"j_doe\"\t\"8.75\"\t\"\"\t\"\"\t\"01_generate_data: +1; 01_generate_data: +0.25: Tidy; 01_generate_data, 8.75 of 10: wrong (grid).",
    );
    assert_has(&filled, "\"SMART_TEXT\"\r\n");
    assert!(!room.path("out/canvas.csv").exists() && !room.path("out/feedback.zip").exists());
    room.refuses(
        &[("Set 10_bli_attempt_2024-10-19-10-00-00_*", right)],
        "",
        "its names say `Set 10`",
    );
}

#[test]
fn on_brightspace() {
    let room = Classroom::new();
    let [right, wrong] = &room.right_and_wrong();
    room.export(
        "1.zip",
        &[
            ("101-7 - José Ruiz - Sep 20, 2024 935 PM/*", wrong),
            ("102-7 - Li Ming - Sep 20, 2024 935 PM - *", right),
            ("104-7 - Owls - Sep 21, 2024 935 PM/*", right),
        ],
    );
    room.export(
        "2.zip",
        &[
            ("101-7 - José Ruiz - Sep 22, 2024 1201 AM/*", right),
            ("103-7 - Li Ming - Sep 20, 2024 100 AM/*", wrong),
        ],
    );
    let book = |grades: [&str; 5]| {
        let people = [
            "#001,#jruiz,Ruiz,José",
            "#002,#ml1,Ming,Li",
            "#003,#ml2,Ming,Li",
            "#004,#ang,Ng,Al",
            "#005,#doz,Oz,Di",
        ];
        let rows: String = people
            .iter()
            .zip(grades)
            .map(|(who, grade)| format!("{who},{grade},#\r\n"))
            .collect();
        format!(
            "OrgDefinedId,Username,Last Name,First Name,Set 1 Points Grade <Numeric MaxPoints:10>,End-of-Line Indicator\r\n{rows}"
        )
    };
    room.0.write("book.csv", book([""; 5]));
    let settings = "[groups]\nOwls = [\"ang\", \"doz\"]\n[extensions]\nOwls = 1";
    let printed = room.in_both_orders(
        settings,
        ["1,1,,1,\n", "doz,1,4,,\n"],
        "1.zip --roster book.csv",
        "2.zip --roster book.csv",
    );
    assert_has(&printed, "but may mean Li Ming (ml1) or Li Ming (ml2)");
    assert_eq!(
        room.0.read("out/brightspace.csv"),
        book(["9", "", "", "10", "4"])
    );
    room.set("out", "", "[aliases]\n102 = \"ml2\"\n103 = \"ml1\"");
    room.run("grade --out out", 0);
    assert_eq!(
        room.0.read("out/brightspace.csv"),
        book(["9", "7.5", "10", "10", "4"])
    );
    let returned = room.returned();
    for folder in [
        "101-7 - José Ruiz - Sep 22, 2024 1201 AM",
        "102-7 - Li Ming - Sep 20, 2024 935 PM",
    ] {
        assert!(
            returned.contains_key(&Path::new(folder).join("feedback.html")),
            "{folder}"
        );
    }
    room.refuses(
        &[("101-8 - José Ruiz - Oct 2, 2024 935 PM/*", right)],
        "",
        "its names say `8`",
    );
}

#[test]
fn exports_add_up_and_the_settings_stay() {
    let room = Classroom::new();
    let [right, wrong] = &room.right_and_wrong();
    let second = &room.0.solution_with(L2, &[]);
    room.export(
        "1.zip",
        &[("ada/*", wrong), ("ada/02_fit_cubic.rs", second)],
    );
    room.export("2.zip", &[("ada/*", right), ("bo/*", right)]);
    room.0.write(
        "list.csv",
        "student,name,group\nada,Ada,\nbo,Bo,B\ncy,Cy,B\ndi,Di,\n",
    );
    room.run(
        "grade 1.zip --out out --lessons 1-2 --points 2=30 --title HW --roster list.csv",
        0,
    );
    room.set("out", "# Mine\nzero_for_missing = true", "");
    let printed = room.run("grade 2.zip --out out", 0);
    assert_has(&printed, "Graded 1 file now");
    assert_has(&printed, "changed: Ada (ada): 37.5 → 40");
    let filled = "student,name,group,HW\r\nada,Ada,,40\r\nbo,Bo,B,10\r\ncy,Cy,B,10\r\ndi,Di,,0\r\n";
    assert_eq!(room.0.read("out/filled.csv"), filled);
    assert!(
        room.contents("out/attempts")
            .values()
            .any(|text| text == wrong)
    );

    // An export that is given again is not a new attempt.
    assert!(!room.run("grade 1.zip --out out", 0).contains("changed:"));
    room.export("1.zip", &[("ada/*", wrong)]);
    room.run("grade 1.zip --out out --points 1=20", 0);
    assert_eq!(room.totals(), "ada=45 bo=20 cy=20 di=0");
    assert!(room.0.read("out/assignment.toml").starts_with("# Mine\n"));
    room.run("grade --out out --points 2=5", 0);
    assert_has(
        &room.0.read("out/class.html"),
        "45 → 20 (02_fit_cubic: a change to what it is worth)",
    );
}

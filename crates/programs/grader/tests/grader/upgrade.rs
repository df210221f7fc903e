//! Folders that released versions wrote. Each file in `released/` has one as that version left it,
//! except for its secret, its pages and its cache of verdicts.

use std::path::Path;

use fixture::TestCourse;
use plumbing::files;

use crate::{Classroom, L1, assert_has};

const RELEASED: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/grader/released");

/// The comments in an import file quote this mistake's message: as it was released, and as it is now.
const REWORDED: (&str, &str) = (
    "The last x falls short of `end`: the step looks like the range divided by n. Count the gaps \
     between n points.",
    "The last x does not reach `end`. It looks as if the distance from `start` to `end` is divided \
     by n. Count how many gaps there are between n points.",
);

impl Classroom {
    /// Puts the folder in `out/`, and keeps the secret and the verdicts that are there.
    fn restore(&self, stored: &Path) {
        for path in files::below(&self.path("out")).unwrap() {
            if !path.ends_with("secret") && !path.starts_with(self.path("out/.polylings/verdicts"))
            {
                let _ = std::fs::remove_file(path);
            }
        }
        let stored = files::read_text(stored).unwrap();
        for (path, text) in serde_json::from_str::<Vec<(String, String)>>(&stored).unwrap() {
            self.0.write(&format!("out/{path}"), text);
        }
    }

    fn import_file(&self, platform: &str) -> Option<String> {
        let name = match platform {
            "upgraded" => "moodle",
            "folders" => "filled",
            _ => platform,
        };
        let text = files::read_text(&self.path(&format!("out/{name}.csv"))).ok()?;
        Some(text.replace(REWORDED.0, REWORDED.1))
    }
}

#[test]
fn each_opens_with_the_same_grades_and_import_file() {
    let room = Classroom(TestCourse::of(0..=4));
    let folders = files::entries(RELEASED.as_ref()).unwrap();
    assert_eq!(folders.len(), 10);
    for stored in folders {
        room.restore(&stored);
        let name = stored.file_stem().unwrap().to_str().unwrap();
        let state = || {
            let students = &room.json("out/grades.json")["students"];
            let fields = ["name", "late", "max"].map(|field| crate::each(students, field));
            (room.totals(), fields, room.import_file(&name[2..]))
        };
        let (before, kept) = (state(), room.contents("out"));
        for _ in 0..2 {
            assert_has(&room.run("grade --out out", 0), "No grade has changed");
            assert_eq!(state(), before, "{name}");
        }
        let now = room.contents("out");
        let is_the_users = |path: &Path| {
            ["attempts", "rosters", "marks"]
                .iter()
                .any(|it| path.starts_with(it))
        };
        assert!(
            kept.iter()
                .filter(|it| is_the_users(it.0))
                .all(|(path, text)| now[path] == *text)
        );
    }
}

#[test]
fn the_warm_up_changes_no_command_that_does_not_name_it() {
    let results = |room: &Classroom| {
        room.hand_in("ada", "00_tensors", &[]);
        room.hand_in("ada", L1, &[]);
        // This question's id has since become the name of a lesson.
        let question = "[[question]]\nid = \"tensors\"\ntext = \"Why?\"\npoints = 5";
        room.set("out", "", question);
        room.run("grade class --out out", 0);
        let bundle = room.run("gradescope --out bundle.zip", 0);
        let handout = room.run("handout --out handout.zip", 0);
        let handout = handout.lines().next().unwrap().to_owned();
        let ada = room.student("ada");
        let lessons = crate::each(&ada["lessons"], "id");
        (lessons, ada["max"].clone(), room.totals(), bundle, handout)
    };
    let room = Classroom(TestCourse::of(0..=2));
    assert_eq!(results(&room), results(&Classroom(TestCourse::new(2))));
    assert_eq!(room.student("ada")["max"], 25.0);

    room.0.write(
        "class/bo/00_tensors.rs",
        room.0.read("exercises/00_tensors.rs"),
    );
    std::fs::remove_dir_all(room.path("out")).unwrap();
    room.run("grade class --out out --lessons 0-1 --points 0=7", 0);
    assert_eq!(room.totals(), "ada=17 bo=0");
}

#[test]
fn one_of_version_1_takes_another_export() {
    let room = Classroom::new();
    room.restore(&Path::new(RELEASED).join("1-moodle.json"));
    room.0.write("sheet.csv", room.0.read("out/moodle.csv"));
    let [right, _] = room.right_and_wrong();
    room.0.write(
        "class/Bo Li_12_assignsubmission_file/01_generate_data.rs",
        right,
    );
    assert_has(
        &room.run("grade class --out out --roster sheet.csv", 0),
        "Bo Li (12): 6 → 8",
    );
    assert_eq!(room.totals(), "11=8 12=8 13=0");
    assert_has(&room.student("13")["notes"].to_string(), "essay.pdf");
    assert_has(
        &room.0.read("out/moodle.csv"),
        "Bo Li,Submitted for grading,8,",
    );
    assert!(room.path("out/sources/11/01_generate_data.rs").exists());
}

#[test]
fn one_of_version_2_remembers_its_marks_and_exports() {
    let room = Classroom::new();
    room.restore(&Path::new(RELEASED).join("2-canvas.json"));
    let printed = room.run("grade --out out --withdraw c2.zip", 0);
    assert_eq!(room.totals(), "1=9 1234=11.5 55=10 56=8 77=0");
    assert!(
        !printed.contains("has changed since") && !printed.contains("conflict"),
        "{printed}"
    );
    room.0
        .write("new/doejane_1234_9200_answers.md", "# why\nAnother answer.");
    assert_has(
        &room.run("grade new --out out", 0),
        "why: the work has changed since its mark",
    );
}

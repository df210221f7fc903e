//! The course as students get it.

use std::{env, fs, path::Path, process::Command};

use checker::{Kit, Outline, Workbench, cargo};
use course::{Course, Part, Side};
use plumbing::files;

use crate::{Classroom, GRADER, L1, L2, assert_has, printed, unzip};

/// The real course's handout, unpacked in `folder`.
fn handout(folder: &Path, lessons: &[&str]) -> Course {
    let zip = folder.join("handout.zip");
    let mut command = Command::new(GRADER);
    command.arg("handout").arg("--out").arg(&zip);
    command.args(lessons.iter().flat_map(|lessons| ["--lessons", lessons]));
    printed(command.output().unwrap(), 0);
    unzip(&zip, &folder.join("a new place"));
    Course::open(&folder.join("a new place/polylings")).unwrap()
}

fn without_space(text: &str) -> String {
    text.split_whitespace().collect()
}

#[test]
fn it_holds_no_answers_and_its_links_lead_somewhere() {
    let (real, folder) = (Course::find().unwrap(), tempfile::tempdir().unwrap());
    let handout = handout(folder.path(), &[]);
    let mut answers = Vec::new();
    for lesson in &real.lessons {
        let solution = files::read_text(&lesson.path(Part::Answer(Side::Solutions))).unwrap();
        for step in &lesson.steps {
            let function = &solution[Outline::of(&solution).bytes_of(&step.name).unwrap()];
            let (_, marked) = function.split_once("// Step:").unwrap();
            answers.push(without_space(marked.split_once('\n').unwrap().1));
        }
    }
    for path in files::below(&handout.root).unwrap() {
        let name = path.strip_prefix(&handout.root).unwrap();
        for folder in [
            "solutions",
            "author",
            "grader",
            "fixture",
            "example-class",
            "bench",
            ".ci",
            "examples",
        ] {
            assert!(name.iter().all(|part| part != folder), "{name:?}");
        }
        let text = String::from_utf8_lossy(&files::read(&path).unwrap()).into_owned();
        // The library has to hold working code, as the instructors' guide says.
        if !name.starts_with("crates/polyreg/src") {
            let text = without_space(&text);
            let leaked = answers.iter().find(|answer| text.contains(*answer));
            assert_eq!(leaked, None, "{name:?}");
        }
        if name.extension().is_some_and(|end| end == "md") {
            for link in text
                .split("](")
                .skip(1)
                .filter(|link| !link.starts_with("http"))
            {
                let target = link.split([')', '#']).next().unwrap();
                assert!(
                    path.parent().unwrap().join(target).exists(),
                    "{name:?}: {target}"
                );
            }
        }
    }
}

#[test]
fn cargo_accepts_a_part_of_the_course_and_mistakes_are_still_named() {
    let (real, folder) = (Course::find().unwrap(), tempfile::tempdir().unwrap());
    let handout = handout(folder.path(), &["2-3"]);
    assert_eq!(handout.lessons.len(), 2);
    let tree = cargo(&handout)
        .args(["tree", "--workspace", "--locked", "--offline"])
        .output();
    assert!(!printed(tree.unwrap(), 0).contains("warning"));
    let manifest = files::read_text(&handout.root.join("exercises/Cargo.toml")).unwrap();
    assert!(manifest.contains(L2) && !manifest.contains(L1));

    let solution =
        files::read_text(&real.lessons[1].path(course::Part::Answer(Side::Solutions))).unwrap();
    let bench = Workbench::new(Kit::ready(&real).unwrap(), folder.path().join("scratch"));
    let wrong = solution.replace("mean_all", "sum_all");
    let checked = bench
        .check(&handout.lessons[0], Side::Exercises, wrong.as_bytes())
        .unwrap();
    assert_eq!(
        checked.verdict.steps[1].mistake.as_deref(),
        Some("sum_instead_of_mean")
    );
}

#[test]
fn the_instructors_own_work_stays_out_of_it() {
    let room = Classroom::new();
    room.0
        .write(&format!("exercises/{L1}.rs"), room.0.solution_with(L1, &[]));
    room.0.write("exercises/exam.md", "questions");
    assert_has(
        &room.run("handout --out Cargo.toml", 2),
        "has to end in `.zip`",
    );
    let export = crate::zip_of(&[("ada/02_fit_cubic.rs", "work")]);
    room.0.write("export.zip", &export);
    assert_has(&room.run("handout --out export.zip", 2), "stays as it is");
    assert_eq!(fs::read(room.path("export.zip")).unwrap(), export);
    room.run("handout --out handout.zip --lessons 2", 0);
    assert_has(
        &room.run("gradescope --out handout.zip", 2),
        "stays as it is",
    );
    room.run("handout --out handout.zip --lessons 1", 0);
    unzip(&room.path("handout.zip"), &room.path("unpacked"));
    let starter = room
        .0
        .read(&format!("{}/{L1}/starter.rs", course::layout::LESSONS));
    assert_eq!(
        room.0
            .read(&format!("unpacked/polylings/exercises/{L1}.rs")),
        starter
    );
    assert!(!room.path("unpacked/polylings/exercises/exam.md").exists());
}

#[test]
#[ignore = "builds the whole course a second time"]
fn a_students_commands_work_in_it() {
    let (real, folder) = (Course::find().unwrap(), tempfile::tempdir().unwrap());
    let handout = handout(folder.path(), &["1-4"]);
    let xtask = |arguments: &str, status| {
        let mut command = cargo(&handout);
        // A target folder that is named spares a build of the libraries.
        command.env(
            "CARGO_TARGET_DIR",
            env::var_os("HANDOUT_TARGET_DIR").unwrap_or("target".into()),
        );
        let text = printed(
            command
                .arg("xtask")
                .args(arguments.split(' '))
                .output()
                .unwrap(),
            status,
        );
        assert!(!text.contains("warning:"), "{text}");
        text
    };
    let solution =
        files::read_text(&real.lessons[1].path(course::Part::Answer(Side::Solutions))).unwrap();
    let answer = handout.lessons[1].path(course::Part::Answer(Side::Exercises));
    fs::write(&answer, solution.replace("mean_all", "sum_all")).unwrap();
    assert_has(&xtask("check 2 --json", 1), "sum_instead_of_mean");
    assert_has(
        &xtask("hint 2", 0),
        &handout.lessons[1].steps[1].hints[0][..20],
    );
    assert_has(&xtask("report --no-open", 0), ".html");
    assert_has(&xtask("solution 2 --force", 2), "not available");
    assert_has(&xtask("grade . --out out", 2), "not available");
    xtask("reset 2", 0);
    assert_eq!(
        files::read_text(&answer).unwrap(),
        handout.lessons[1].read(course::Part::Starter).unwrap()
    );
    fs::write(
        handout.root.join("points.csv"),
        (0..30).fold("x,y\n".to_string(), |csv, x| {
            csv + &format!("{x},{}\n", x * x + x % 3)
        }),
    )
    .unwrap();
    assert_has(&xtask("fit points.csv --x x --y y", 0), "degree");
}

//! The course as students get it.

use std::{
    collections::BTreeSet,
    fs,
    io::Read,
    path::{Path, PathBuf},
    process::{Command, Stdio},
};

use checker::{Harness, Kit, build::Profile, cargo, check::check};
use course::{Appendix, Course, Part, Side};
use plumbing::files;
use serde_json::Value;
use source::Outline;

use crate::{Classroom, GRADER, L1, L2, assert_has, printed, unzip};

/// Unpacks a handout of the real course in `folder`, over whatever is there.
fn unpack(folder: &Path, options: &str) -> Course {
    let zip = folder.join("handout.zip");
    let mut command = Command::new(GRADER);
    command.arg("handout").arg("--out").arg(&zip);
    printed(
        command.args(options.split_whitespace()).output().unwrap(),
        0,
    );
    // As `unzip` leaves them: with the zip's time, which is before any build.
    let fresh = tempfile::tempdir().unwrap();
    unzip(&zip, fresh.path());
    for file in files::below(fresh.path()).unwrap() {
        let path = folder.join(file.strip_prefix(fresh.path()).unwrap());
        files::write(&path, files::read(&file).unwrap()).unwrap();
        let file = fs::File::options().append(true).open(path).unwrap();
        file.set_modified(std::time::UNIX_EPOCH + std::time::Duration::from_secs(1 << 29))
            .unwrap();
    }
    Course::open(&folder.join("polylings")).unwrap()
}

/// The handout after its first command.
fn handout(folder: &Path, options: &str) -> Course {
    let course = unpack(folder, options);
    assert_eq!(course.finish_unpacking().unwrap(), [""; 0]);
    course
}

fn every_lesson(course: &Course) -> String {
    format!("--lessons 0-{}", course.lessons.last().unwrap().number())
}

fn answer(course: &Course, id: &str) -> PathBuf {
    course.root.join(Part::Answer(Side::Exercises).of(id))
}

/// The binaries or examples of a package, as cargo and rust-analyzer find them: name and file.
fn targets(course: &Course, package: &str, kind: &str) -> Vec<(String, PathBuf)> {
    let mut metadata = cargo(course);
    metadata.args(["metadata", "--format-version=1", "--no-deps", "--offline"]);
    let metadata: Value = serde_json::from_str(&printed(metadata.output().unwrap(), 0)).unwrap();
    let mut packages = metadata["packages"].as_array().unwrap().iter();
    let targets = &packages.find(|it| it["name"] == package).unwrap()["targets"];
    let text = |field: &Value| field.as_str().unwrap().to_string();
    let targets = targets.as_array().unwrap().iter();
    targets
        .filter(|target| target["kind"][0] == kind)
        .map(|target| (text(&target["name"]), text(&target["src_path"]).into()))
        .collect()
}

#[track_caller]
fn assert_cargo_finds(course: &Course, lessons: usize) {
    let binaries = targets(course, "exercises", "bin");
    assert_eq!(binaries.len(), lessons, "{binaries:?}");
    assert!(binaries.iter().all(|(_, file)| file.is_file()));
    let mut tree = cargo(course);
    tree.args(["tree", "--workspace", "--locked", "--offline"]);
    assert!(!printed(tree.output().unwrap(), 0).contains("warning"));
}

/// Each `cargo` command in the pages, hints and starters of `course`, without the word `cargo`.
fn commands_named_in(course: &Course) -> BTreeSet<String> {
    let mut texts = vec![course.root.join("README.md")];
    texts.extend(files::below(&course.root.join("docs")).unwrap());
    for lesson in &course.lessons {
        texts.extend([Part::Page, Part::Settings, Part::Starter].map(|part| lesson.path(part)));
    }
    let mut commands = BTreeSet::new();
    for text in texts.iter().filter_map(|it| fs::read_to_string(it).ok()) {
        let inline = text.split("`cargo ").skip(1).map(|it| it.split('`').next());
        let lines = text.split("\ncargo ").skip(1);
        let lines = lines.map(|it| it.split(['\n', '#']).next());
        let words = |it: &str| it.split_whitespace().collect::<Vec<_>>().join(" ");
        commands.extend(inline.chain(lines).flatten().map(words));
    }
    commands
}

fn without_space(text: &str) -> String {
    text.split_whitespace().collect()
}

#[test]
fn it_holds_no_answers_and_its_links_lead_somewhere() {
    let (real, folder) = (Course::find().unwrap(), tempfile::tempdir().unwrap());
    let handout = handout(folder.path(), &every_lesson(&real));
    let mut answers = Vec::new();
    for lesson in &real.lessons {
        let solution = lesson.read(Part::Answer(Side::Solutions)).unwrap();
        for step in &lesson.steps {
            let function = &solution[Outline::of(&solution).bytes_of(&step.name).unwrap()];
            let (_, marked) = function.split_once("// Step:").unwrap();
            answers.push(without_space(marked.split_once('\n').unwrap().1));
        }
    }
    let private = "solutions author grader fixture example-class bench tests .ci";
    for path in files::below(&handout.root).unwrap() {
        let name = path.strip_prefix(&handout.root).unwrap();
        for folder in private.split(' ') {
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
            let links = text.split("](").skip(1);
            for link in links.filter(|link| !link.starts_with("http")) {
                let target = link.split([')', '#', '?']).next().unwrap();
                let exists = path.parent().unwrap().join(target).exists();
                assert!(exists, "{name:?}: {target}");
            }
        }
    }
}

#[test]
fn a_part_of_the_course_has_its_examples_and_still_names_mistakes() {
    let (real, folder) = (Course::find().unwrap(), tempfile::tempdir().unwrap());
    let handout = handout(folder.path(), "--lessons 2-3");
    assert_eq!(handout.lessons.len(), 2);
    assert_cargo_finds(&handout, 2);
    let named = commands_named_in(&handout);
    let named = named
        .iter()
        .filter_map(|it| it.strip_prefix("run --example "));
    let examples = targets(&handout, "lessons", "example");
    assert!(!examples.is_empty() && named.eq(examples.iter().map(|(name, _)| name)));

    let solution = real
        .lesson(L2)
        .unwrap()
        .read(Part::Answer(Side::Solutions))
        .unwrap();
    let harness = Harness::for_user(Kit::ready(&real).unwrap(), &folder.path().join("scratch"));
    let wrong = solution.replace("mean_all", "sum_all");
    let answer = (Side::Exercises, wrong.as_bytes());
    let checked = check(
        &harness,
        &handout.lessons[0],
        answer,
        Profile::Fast,
        &|_| {},
    )
    .unwrap();
    assert_eq!(
        checked.verdict.steps[1].mistake(),
        Some("sum_instead_of_mean")
    );
}

#[test]
fn cargo_builds_the_warm_up_only_when_it_is_asked_to() {
    let folder = tempfile::tempdir().unwrap();
    let handout = handout(folder.path(), "--lessons 0-1");
    assert_cargo_finds(&handout, 2);
    let mut run = cargo(&handout);
    run.args(["run", "--offline", "--bin", "00_tensors"]);
    assert_has(
        &printed(run.output().unwrap(), 101),
        "requires the features: `warm-up`",
    );
}

#[test]
fn one_over_another_replaces_no_answer_and_hides_no_lesson() {
    let folder = tempfile::tempdir().unwrap();
    let first = handout(folder.path(), "--lessons 1-4 --hints-stop-at-line");
    assert!(!first.hints_show_edits() && Course::find().unwrap().hints_show_edits());
    fs::write(answer(&first, L2), "mine").unwrap();
    let build_settings = || {
        ["Cargo.toml", "Cargo.lock", ".cargo/config.toml"]
            .map(|file| files::read_text(&first.root.join(file)).unwrap())
    };
    let settings = build_settings();
    for (lessons, in_all) in [("5-8", 8), ("1-9", 9), ("2", 9)] {
        let course = unpack(folder.path(), &format!("--lessons {lessons}"));
        let binaries = targets(&course, "exercises", "bin");
        assert!(binaries.iter().any(|(name, _)| name == L1));
        assert_eq!(course.finish_unpacking().unwrap(), [""; 0]);
        assert_eq!(files::read_text(&answer(&course, L2)).unwrap(), "mine");
        assert_eq!(course.lessons.len(), in_all);
        assert_cargo_finds(&course, in_all);
        assert!(course.hints_show_edits() && build_settings() == settings);
    }
}

#[test]
fn one_over_version_0_1_renews_only_untouched_starters() {
    let (real, folder) = (Course::find().unwrap(), tempfile::tempdir().unwrap());
    let old = folder.path().join("polylings");
    if !fixture::check_out_first_release(&real, &old) {
        return;
    }
    // That version's handout of lessons 1 to 3 is a part of this.
    for file in files::entries(&old.join("exercises")).unwrap() {
        if file > old.join("exercises/04") {
            fs::remove_file(file).unwrap();
        }
    }
    fs::write(old.join(Part::Answer(Side::Exercises).of(L2)), "mine").unwrap();
    let course = unpack(folder.path(), "--lessons 2-4");
    assert_eq!(course.finish_unpacking().unwrap(), [L1]);
    assert_cargo_finds(&course, 4);
    assert_eq!(files::read_text(&answer(&course, L2)).unwrap(), "mine");
    let [now, starter] = [Part::Answer(Side::Exercises), Part::Starter]
        .map(|part| course.lessons[1].read(part).unwrap());
    assert_eq!(now, starter);
    // rustc refuses a module that has both `name.rs` and `name/mod.rs`.
    for file in files::below(&old.join("crates")).unwrap() {
        let twin = file.parent().unwrap().with_extension("rs");
        let is_handed_out = !["author", "grader"]
            .iter()
            .any(|name| file.starts_with(old.join("crates").join(name)));
        assert!(
            !(is_handed_out && file.ends_with("mod.rs") && twin.exists()),
            "{file:?}"
        );
    }
}

#[test]
fn the_instructors_own_work_stays_out_of_it() {
    let room = Classroom::new();
    room.0
        .write(&format!("exercises/{L1}.rs"), room.0.solution_with(L1, &[]));
    room.0.write("exercises/exam.md", "questions");
    room.0.write("crates/exam/src/lib.rs", "questions");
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
    let handout = Course::open(&room.path("unpacked/polylings")).unwrap();
    handout.finish_unpacking().unwrap();
    assert_eq!(
        files::read_text(&answer(&handout, L1)).unwrap(),
        room.0.read(&Part::Starter.of(L1))
    );
    for own in ["exercises/exam.md", "crates/exam"] {
        assert!(!handout.root.join(own).exists());
    }
}

#[test]
fn it_has_the_sheet_always_and_the_ending_only_with_the_last_lesson() {
    let room = Classroom::new();
    room.0.write("docs/candle.md", "The sheet.");
    for (lessons, expected) in [
        ("1-3", &[Appendix::CANDLE][..]),
        ("4", &[Appendix::CANDLE, Appendix::ENDING]),
    ] {
        room.run(&format!("handout --out handout.zip --lessons {lessons}"), 0);
        unzip(&room.path("handout.zip"), &room.path(lessons));
        let handout = Course::open(&room.path(lessons).join("polylings")).unwrap();
        assert_eq!(Vec::from_iter(handout.appendices()), expected);
    }
}

#[test]
fn a_linked_file_goes_in_unless_it_is_private_and_then_the_instructor_is_told() {
    let room = Classroom::new();
    let data = format!("{}/levels", Part::Data.of(L1));
    let included = ["docs/a paper.pdf", "exercises/notes.xlsx", &data];
    let private = [
        "solutions/key.pdf",
        "solutions/key.png",
        "exercises/exam.md",
        "../marks.csv",
        "set-1/secret",
        "set-1/marks/mine.csv",
    ];
    for file in included.iter().chain(&private) {
        room.0.write(file, b"%PDF \xff");
    }
    let mut page =
        "[paper](../docs/a%20paper.pdf#page=2) [notes][1] [next](02_fit_cubic.md)".to_owned();
    room.run("gradescope --lessons 1 --out bundle.zip", 0);
    room.0
        .write("bundle.zip", fs::read(room.path("bundle.zip")).unwrap());
    let left_out = private
        .iter()
        .chain(&["docs/missing.pdf", "docs/example-class", "bundle.zip"]);
    page.extend(left_out.clone().map(|file| format!(" [gone](../{file})")));
    room.0
        .write(&Part::Page.of(L1), page + "\n\n[1]: notes.xlsx\n");

    let said = room.run("handout --out handout.zip --lessons 1", 0);
    unzip(&room.path("handout.zip"), &room.path("unpacked"));
    let unpacked = |file: &str| fs::read(room.path("unpacked/polylings").join(file)).ok();
    for file in included {
        assert_eq!(unpacked(file).as_deref(), Some(&b"%PDF \xff"[..]), "{file}");
    }
    for file in left_out.clone() {
        assert_eq!(unpacked(file), None, "{file}");
        assert_has(
            &said,
            &format!("links to {file}, which is not in the handout"),
        );
    }
    assert_eq!(said.matches("Warning").count(), left_out.count(), "{said}");
    let page = String::from_utf8(unpacked(&Part::Page.of(L1)).unwrap()).unwrap();
    assert_has(
        &page,
        "(../docs/a%20paper.pdf#page=2) [notes][1] next gone gone",
    );
}

#[test]
fn a_picture_inside_a_link_becomes_text_and_nothing_after_it_is_lost() {
    let room = Classroom::new();
    let page = "See [![the café](../solutions/key.png)](../solutions/key.pdf) now.";
    room.0.write(&Part::Page.of(L1), page);
    room.run("handout --out handout.zip --lessons 1", 0);
    unzip(&room.path("handout.zip"), &room.path("unpacked"));
    let page = room.path("unpacked/polylings").join(Part::Page.of(L1));
    assert_eq!(fs::read_to_string(page).unwrap(), "See the café now.");
}

#[test]
#[ignore = "builds the course's own crates a second time"]
fn a_students_commands_work_in_it() {
    let (real, folder) = (Course::find().unwrap(), tempfile::tempdir().unwrap());
    let first = unpack(folder.path(), "--lessons 1-4");
    let command = |arguments: &str| {
        let mut command = cargo(&first);
        command.env("CARGO_TARGET_DIR", real.target_folder());
        command.args(arguments.split(' '));
        command
    };
    let run = |arguments: &str, status| printed(command(arguments).output().unwrap(), status);
    Kit::ready(&real).unwrap();
    let candles = || {
        let built = files::entries(&real.target_folder().join("debug/deps")).unwrap();
        let names = built
            .iter()
            .map(|file| file.file_name().unwrap().to_string_lossy());
        names
            .filter(|name| name.starts_with("libcandle_core") && name.ends_with(".rlib"))
            .count()
    };
    let candles_before = candles();
    let solve = |lesson: &course::Lesson, edit: (&str, &str)| {
        let solution = lesson.read(Part::Answer(Side::Solutions)).unwrap();
        fs::write(answer(&first, &lesson.id), solution.replace(edit.0, edit.1)).unwrap();
    };
    let list = run("xtask list", 0);
    assert!(
        ["warning", "Finished", "Running"]
            .iter()
            .all(|noise| !list.contains(noise)),
        "{list}"
    );
    solve(real.lesson(L2).unwrap(), ("mean_all", "sum_all"));
    assert_has(&run("xtask check 2 --json", 1), "sum_instead_of_mean");
    assert_has(&run("xtask solution 2 --force", 2), "not available");
    assert_has(&run("xtask grade . --out out", 2), "not available");
    run("xtask reset 2", 0);
    assert_eq!(
        files::read_text(&answer(&first, L2)).unwrap(),
        real.lesson(L2).unwrap().read(Part::Starter).unwrap()
    );

    let whole = unpack(folder.path(), &every_lesson(&real));
    real.lessons.iter().for_each(|it| solve(it, ("", "")));
    for mut named in commands_named_in(&whole) {
        let words: Vec<&str> = named.split(' ').collect();
        let is_placeholder = |word: &&str| {
            word.contains(['[', '…', '<'])
                || word.chars().filter(char::is_ascii_uppercase).count() > 1
        };
        match words[..] {
            ["xtask"] => run("xtask --help", 0),
            ["xtask", name, ..] if words.iter().any(is_placeholder) || named == "xtask fit" => {
                run(&format!("xtask {name} --help"), 0)
            }
            // These are cargo's own, and would change the build that this test shares.
            ["clean" | "update"] => continue,
            // These go on until they are stopped.
            ["xtask", name @ ("play" | "watch"), ..] => {
                if name == "play" {
                    named += " --no-open --port 0";
                }
                let mut running = command(&named).stdout(Stdio::piped()).spawn().unwrap();
                let spoke = running.stdout.as_mut().unwrap().read_exact(&mut [0]);
                running.kill().unwrap();
                running.wait().unwrap();
                assert!(spoke.is_ok(), "cargo {named}");
                continue;
            }
            ["xtask", "report", ..] => run(&format!("{named} --no-open"), 0),
            _ => run(&named, 0),
        };
    }
    assert_eq!(candles(), candles_before);
    // What rust-analyzer runs. The warm-up's compile error must not stop it.
    run("xtask reset 0", 0);
    printed(
        command("check --workspace --all-targets").output().unwrap(),
        0,
    );
}

//! A folder that version 0.1.0 wrote.

use plumbing::files;

use crate::{Classroom, assert_has};

/// As it wrote it, but for its secret, its pages and its cache of verdicts.
const FOLDER: &str = concat!(
    env!("CARGO_MANIFEST_DIR"),
    "/tests/grader/version_0.1.0.json"
);

#[test]
fn it_opens_whole_and_takes_another_export() {
    let room = Classroom::new();
    let old = files::read_text(FOLDER.as_ref()).unwrap();
    for (path, text) in serde_json::from_str::<Vec<(String, String)>>(&old).unwrap() {
        room.0.write(&format!("out/{path}"), text);
    }
    let uploaded = room.0.read("out/moodle.csv");
    let printed = room.run("grade --out out", 0);
    assert!(!printed.contains("changed:"), "{printed}");
    assert_eq!(room.totals(), "11=8 12=6 13=0");
    assert_eq!(room.0.read("out/moodle.csv"), uploaded);
    assert_eq!(room.json("out/grades.json")["title"], "Set 1");
    assert_eq!(room.student("11")["late"], true);
    assert_has(&room.student("13")["notes"].to_string(), "essay.pdf");

    let [right, _] = room.right_and_wrong();
    room.0.write(
        "class/Bo Li_12_assignsubmission_file/01_generate_data.rs",
        right,
    );
    room.0.write("sheet.csv", uploaded);
    assert_has(
        &room.run("grade class --out out --moodle sheet.csv", 0),
        "Bo Li (12): 6 → 8",
    );
    assert_eq!(room.totals(), "11=8 12=8 13=0");
    assert_has(
        &room.0.read("out/moodle.csv"),
        "Bo Li,Submitted for grading,8,",
    );
    assert!(room.path("out/sources/11/01_generate_data.rs").exists());
}

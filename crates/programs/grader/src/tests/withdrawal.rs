//! Taking a fact back, and undoing that.

use super::world::{World, assert_has, canvas_roster};
use crate::record::set_withdrawn;

#[test]
fn an_upload_stays_withdrawn_when_a_later_export_brings_it_again() {
    let [first, second] = [("libo_1_10_*", "1111"), ("libo_1_11_*", "1000")];
    let mut world = World::new("", "");
    assert_eq!(
        world
            .export("1.zip", &[first])
            .export("2.zip", &[second])
            .totals(),
        "1=2.5"
    );
    assert_eq!(
        world
            .withdraw("libo_1_11_01_generate_data.rs", true)
            .totals(),
        "1=10"
    );
    assert_eq!(
        world
            .export("3.zip", &[second, ("ngal_2_12_*", "1100")])
            .totals(),
        "1=10 2=5"
    );
    assert_eq!(
        world
            .withdraw("libo_1_11_01_generate_data.rs", false)
            .totals(),
        "1=2.5 2=5"
    );
}

#[test]
fn files_of_one_name_are_numbered() {
    let mut world = World::new("", "");
    for pattern in ["1111", "1110", "1100"] {
        world.export("submissions.zip", &[("al/*", pattern)]);
    }
    for _ in 0..2 {
        assert_eq!(
            world.withdraw("~/Downloads/submissions.zip", true).totals(),
            "al=7.5"
        );
    }
    assert_eq!(world.withdraw("submissions.zip@2", true).totals(), "al=10");
    assert_eq!(
        world
            .withdraw("submissions.zip@2", false)
            .withdraw("al@2", true)
            .totals(),
        "al=10"
    );
    assert_eq!(
        world
            .export("submissions.zip", &[("al/*", "1100")])
            .totals(),
        "al=5"
    );
    for name in ["other.zip", "submissions.zip@4", "submissions.zip@0"] {
        assert_has(
            &set_withdrawn(&mut world.record, name, true)
                .unwrap_err()
                .to_string(),
            "`submissions.zip`",
        );
    }
}

#[test]
fn a_grade_that_was_imported_for_withdrawn_work_is_taken_back() {
    let book = |grade| canvas_roster("10", &[("1", "Li, Bo", grade)]);
    let mut world = World::new("", "");
    world
        .export("1.zip", &[("libo_1_10_*", "1111")])
        .roster("1.csv", &book(""))
        .run();
    let run = world
        .withdraw("1.zip", true)
        .roster("2.csv", &book("10.00"))
        .run();
    assert_eq!(run.import, book("0"));
    assert_has(&run.said, "for work that no longer counts");
}

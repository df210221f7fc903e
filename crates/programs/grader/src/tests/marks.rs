//! Marks keep their meaning when the points change.

use super::world::{World, assert_has};
use crate::record::Fact;

fn marked(rows: &str) -> World {
    let mut world = World::new("", "");
    world.export("1.zip", &[("al/*", "1100")]).run();
    world.marks = format!("student,item,points,adjust,max,comment\n{rows}");
    world
}

fn make_it_100(world: &mut World) {
    world.settings = world.settings.replace("1 = 10\n", "1 = 100\n");
}

#[test]
fn a_mark_is_scaled_with_its_item() {
    for (row, before, after) in [
        ("1,10,", "10", "100"),
        ("1,,-1", "4", "40"),
        ("1/plot,2,", "7", "70"),
    ] {
        let mut world = marked(&format!("al,{row},,"));
        assert_eq!(world.totals(), format!("al={before}"));
        make_it_100(&mut world);
        let run = world.run();
        assert_has(&run.said, "and is scaled to");
        assert_has(
            &run.changes[0],
            "(01_generate_data: a change to what it is worth)",
        );
        world.marks += "A comment that was added later";
        assert_eq!(world.totals(), format!("al={after}"));
    }
    let mut world = marked("al,1,10,,,");
    world.run();
    make_it_100(&mut world);
    world.run();
    world.marks = world.marks.replace("1,10", "1,80");
    assert_eq!(world.totals(), "al=80");
}

#[test]
fn a_mark_that_could_be_out_of_either_waits_for_its_max() {
    for (item, was_seen) in [("1", false), ("total", true)] {
        let mut world = marked(&format!("al,{item},10,,,"));
        if was_seen {
            world.run();
        }
        make_it_100(&mut world);
        world.run();
        let run = world.run();
        assert_eq!(run.totals(), "al=");
        assert_has(&run.said, "was out of 10 and is now out of 100");
        for (max, total) in [(10, "al=100"), (100, "al=10")] {
            world.marks = format!("student,item,points,max\nal,{item},10,{max}");
            assert_eq!(world.totals(), total);
        }
    }
}

#[test]
fn a_change_is_told_even_if_the_total_stays() {
    let mut world = World::new("", "2 = 10");
    world
        .export("1.zip", &[("al/*", "1100"), ("al/02_fit_cubic.rs", "1111")])
        .run();
    assert!(world.run().changes.is_empty());
    let run = world
        .export("2.zip", &[("al/*", "1111"), ("al/02_fit_cubic.rs", "1100")])
        .run();
    assert_eq!(
        run.changes,
        [
            "al: 15 → 15 (01_generate_data: 5 → 10, another file; 02_fit_cubic: 10 → 5, another file)"
        ]
    );
}

#[test]
fn a_smaller_maximum_is_no_fall() {
    for (marks, is_fall) in [("", false), ("al,1,,-0.1,2,", true)] {
        let mut world = marked(marks);
        world.settings = world.settings.replace("1 = 10\n", "1 = 2\n");
        world.run();
        let Some(Fact::Graded(news)) = world.record.facts.last() else {
            panic!("the run is not in the record");
        };
        assert_eq!(news.changes["al"].is_fall(), is_fall);
    }
}

#[test]
fn an_adjustment_of_more_than_the_item_is_worth_is_flagged() {
    for (adjust, is_flagged) in [("30", true), ("-30", true), ("10", false), ("-10", false)] {
        let said = marked(&format!("al,1,,{adjust},,")).run().said;
        let flag = format!("adjusts it by {adjust} points, but it is worth 10");
        assert_eq!(said.contains(&flag), is_flagged, "{said}");
    }
}

#[test]
fn a_row_that_becomes_faulty_is_not_called_a_decision() {
    let mut world = marked("al,1,7,,,Good");
    world.run();
    world.marks += ", but see me";
    assert_eq!(
        world.run().changes,
        ["al: 7 → no score (total: an error in a marks file)"]
    );
}

//! Canvas's names: `<name>[_LATE]_<user>_<attachment>_<file>`, or `[LATE_]anon_<id>_<attachment>_<file>`.
//!
//! A group's name may end in a number and a file's may start with one, so
//! `group_1_1234_98765_12_ridge.rs` can be cut in three places.

use std::cmp::Reverse;

use super::names::{Label, Platform, is_digits};
use crate::spelling::same_name;

/// Below this, a number is more likely a lesson's or a group's than an id.
const SMALL: u64 = 100;

/// Every way to read `name`, from left to right.
pub fn readings(name: &str) -> Vec<Label> {
    let parts: Vec<&str> = name.split('_').collect();
    // Lesson numbers may start with a zero; ids never do.
    let is_id = |part: &str| is_digits(part) && !part.starts_with('0');
    let is_anonymous = |i: usize| matches!(parts[..i], ["anon"] | ["LATE", "anon"]);
    let reading = |i: usize| {
        let (attempt, file) = match &parts[i + 1..] {
            [entry @ ("text.html" | "link.html")] => (0, entry.to_string()),
            [attachment, file @ ..] if is_id(attachment) && !file.is_empty() => {
                (attachment.parse().ok()?, file.join("_"))
            }
            _ => return None,
        };
        let (late, person): (Vec<&str>, Vec<&str>) =
            parts[..i].iter().partition(|part| **part == "LATE");
        let label = Label {
            attempt,
            late: !late.is_empty(),
            file,
            ..Label::new(Platform::Canvas, parts[i], &person.join("_"))
        };
        Some((parts[i - 1] == "LATE" || is_anonymous(i), label))
    };
    let users = (1..parts.len()).filter(|&i| is_id(parts[i]) || is_anonymous(i));
    let all: Vec<(bool, Label)> = users.filter_map(reading).collect();
    match all.iter().find(|(is_certain, _)| *is_certain) {
        Some((_, label)) => vec![label.clone()],
        None => all.into_iter().map(|(_, label)| label).collect(),
    }
}

/// Whether more than one of these readings could be meant.
pub fn is_doubtful(readings: &[Label]) -> bool {
    readings.iter().skip(1).any(|label| label.attempt >= SMALL)
}

pub fn is_group_name(name: &str) -> bool {
    let name = name.to_lowercase();
    name.contains(|c: char| c.is_ascii_digit() || c == '_')
        || ["group", "team"].iter().any(|word| name.contains(word))
}

/// `listed` gives the roster's name for an id. `typical` is an attachment id from the same
/// assignment, which the others are near.
pub fn likeliest<'r>(
    readings: Vec<Label>,
    listed: &dyn Fn(&str) -> Option<&'r str>,
    typical: Option<u64>,
) -> Option<Label> {
    let rank = |(i, label): &(usize, Label)| {
        let (name, user) = (listed(&label.id), label.id.parse().unwrap_or(0));
        let name_goes_on = ["group", "team"]
            .iter()
            .any(|end| label.name.ends_with(end));
        let looks_right = (SMALL..label.attempt).contains(&user) && !name_goes_on;
        (
            name.is_some_and(|name| same_name(name, &label.name)),
            *i == 0 || label.attempt >= SMALL || label.file.ends_with(".html"),
            name.is_some(),
            typical.is_some_and(|typical| label.attempt.abs_diff(typical) <= typical / 2),
            label.attempt == 0,
            looks_right.then_some(Reverse(*i)),
            label.attempt,
        )
    };
    let best = readings.into_iter().enumerate().max_by_key(rank);
    best.map(|(_, label)| label)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn numbers_in_a_groups_name_or_a_files_are_not_taken_for_ids() {
        for name in [
            "group_1_1234_98765_x.rs",
            "group_1_1234_98765_12_ridge.rs",
            "group_101_1234_98765_x.rs",
            "lab_2_table_3_4_1234_98765_x.rs",
            "owls_2024_1234_98765_x.rs",
            "owls_500_LATE_1234_98765_x.rs",
            "doejane_1234_98765_20240920_work.zip",
            "doejane_1234_98765_12_ridge.rs",
            "group_1_1234_text.html",
        ] {
            let label = likeliest(readings(name), &|_| None, None).unwrap();
            assert_eq!(label.id, "1234", "{name}");
        }
    }

    #[test]
    fn the_roster_or_the_other_uploads_settle_a_doubt() {
        let name = "owls_500_1234_98765_x.rs";
        let on_roster = |id: &str| (id == "1234").then_some("Doe, Jane");
        assert_eq!(
            likeliest(readings(name), &on_roster, None).unwrap().id,
            "1234"
        );
        assert_eq!(
            likeliest(readings(name), &|_| None, Some(98001))
                .unwrap()
                .id,
            "1234"
        );
    }
}

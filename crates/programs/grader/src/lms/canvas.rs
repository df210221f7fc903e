//! Canvas. An upload is `<name>[_LATE]_<user>_<attachment>_<file>`, or under anonymous marking
//! `[LATE_]anon_<id>_<attachment>_<file>`. A group's has the group's name and one member's id.

use anyhow::Result;

use super::{
    people::{Directory, Person},
    platform::{
        Address, Cell, Column, Entry, Form, Label, Layout, Platform, Quirk, Recipient, Wanted,
    },
};
use crate::base::{
    clock::Stamp,
    names::ascii_words,
    table::{Table, heading},
    text::{ends_with, is_digits, zip_stem},
};

const OWN_COLUMNS: [&str; 10] = [
    "student",
    "lastname",
    "firstname",
    "id",
    "section",
    "sis user id",
    "sis login id",
    "integration id",
    "root account",
    "notes",
];
const GROUP_WORDS: [&str; 2] = ["group", "team"];

pub struct Canvas;

/// Every way to cut `name`, from left to right. There can be several, because a group's name may
/// end in a number and a file's name may hold any: `group_1_1234_98765_12_ridge.rs` has three.
fn readings(name: &str) -> Vec<Label> {
    let parts: Vec<&str> = name.split('_').collect();
    // Lesson numbers may start with a zero, but ids never do.
    let is_id = |part: &str| is_digits(part) && !part.starts_with('0');
    let reading = |i: usize| {
        let is_anonymous = matches!(parts[..i], ["anon"] | ["LATE", "anon"]);
        let (order, file) = match &parts[i + 1..] {
            [entry @ ("text.html" | "link.html")] => (0, entry.to_string()),
            [attachment, file @ ..] if is_id(attachment) && !file.is_empty() => {
                (attachment.parse().ok()?, file.join("_"))
            }
            _ => return None,
        };
        let (late, owner): (Vec<&str>, Vec<&str>) =
            parts[..i].iter().partition(|it| **it == "LATE");
        let may_be_group =
            owner.len() > 1 || GROUP_WORDS.iter().any(|it| owner.concat().ends_with(it));
        (is_anonymous || is_id(parts[i])).then(|| Label {
            order,
            stamp: Some(Stamp {
                time: None,
                late: !late.is_empty(),
            }),
            has_unusable_id: is_anonymous,
            may_be_group,
            ..Label::new(parts[i], &owner.join("_"), &file)
        })
    };
    (1..parts.len()).filter_map(reading).collect()
}

/// The reading whose name and id belong together on the roster, or else the leftmost. Either way,
/// nothing that a student puts in their file's name can be taken for an id: a reading that starts
/// there has the true ids inside its name, and no roster has such a name.
fn label(name: &str, people: &Directory) -> Option<Label> {
    let mut readings = readings(name);
    let is_confirmed = |label: &Label| {
        let (named, members) = (Canvas.named(label, people), people.in_group(&label.name));
        let holder = Canvas.holder(label, people);
        holder.is_some_and(|it| named.contains(&it) || members.contains(&it))
    };
    if let Some(confirmed) = readings.iter().position(is_confirmed) {
        return Some(readings.swap_remove(confirmed));
    }
    // In `owls_1_1234_98765_x.rs`, the short number may end a group's name. That is certain only
    // after the words that Canvas itself names groups with.
    let is_in_doubt = matches!(&readings[..], [first, second, ..]
        if first.id.len() <= 3 && second.id == first.order.to_string() && second.order >= 100);
    let is_numbered_group = is_in_doubt && readings[0].may_be_group;
    let mut readings = readings.into_iter().skip(is_numbered_group.into());
    let mut label = readings.next()?;
    label.rivals = readings.filter_map(|it| people.with_id(&it.id)).collect();
    if is_in_doubt && !is_numbered_group {
        (label.has_unusable_id, label.may_be_group) = (true, true);
    }
    Some(label)
}

/// A heading that Canvas does not take for one of its own columns, which it would drop.
fn accepted_heading(title: &str) -> String {
    let lower = title.to_ascii_lowercase();
    let after = |starts: &[&str], ends: &[&'static str]| {
        let start = starts.iter().filter_map(|word| lower.find(word)).min()?;
        ends.iter()
            .find_map(|end| Some((start + lower[start..].find(end)?, end.len())))
    };
    let total = after(&["current", "final"], &["score", "points", "grade"]);
    match total.or_else(|| after(&["override"], &["score", "grade", "status"])) {
        Some((at, length)) => {
            accepted_heading(&format!("{}Result{}", &title[..at], &title[at + length..]))
        }
        None if OWN_COLUMNS.contains(&&*heading(title)) => format!("{title} result"),
        None => title.into(),
    }
}

impl Platform for Canvas {
    fn about(&self) -> (&'static str, &'static [Quirk]) {
        ("Canvas", &[Quirk::LatePolicy])
    }

    fn labels(&self, entries: &[Entry], people: &Directory) -> Vec<Option<Label>> {
        let label = |entry: &Entry| label(entry.name, people).filter(|_| !entry.is_folder);
        entries.iter().map(label).collect()
    }

    fn named<'a>(&self, label: &Label, people: &'a Directory) -> &'a [usize] {
        people.with_family_name_first(&label.name)
    }

    fn holder(&self, label: &Label, people: &Directory) -> Option<usize> {
        people.with_id(&label.id).filter(|_| !label.has_unusable_id)
    }

    fn id_is_enough(&self, label: &Label, holder: &Person, is_own_roster: bool) -> bool {
        label.rivals.is_empty() && (is_own_roster || holder.name.is_empty())
    }

    fn layout(&self, table: &Table, _: Option<&str>) -> Option<Layout> {
        table.column(&["Section"])?;
        let layout = Layout::of(table, &["ID"], &["Student", "LastName", "FirstName"])?;
        (!layout.name.is_empty()).then_some(Layout {
            name_separator: ", ",
            ..layout
        })
    }

    /// `N/A` stands for a student who does not have the assignment, and for hidden anonymous work.
    fn cell(&self, text: &str) -> Cell {
        if text == "N/A" {
            Cell::Closed
        } else {
            Cell::of(text)
        }
    }

    fn column(&self, table: &mut Table, wanted: Wanted) -> Result<Column> {
        let is_id = |rest: &str| {
            rest.strip_prefix(" (")
                .and_then(|it| it.strip_suffix(')'))
                .is_some_and(is_digits)
        };
        // An assignment's heading ends in its id, and those of Canvas's own totals do not.
        let is_reserved = |text: &str| !text.ends_with(')') && accepted_heading(text) != text;
        let is_maxima = |row: &usize| {
            table
                .row(*row)
                .iter()
                .any(|it| heading(it) == "points possible")
        };
        let maxima = table.body().find(is_maxima);
        let mut column = wanted.find_or_add(table, is_id, is_reserved)?;
        if let Some(row) = maxima {
            if column.is_new {
                table.set(row, column.grade, &wanted.max.to_string());
            }
            column.set_maximum(table.cell(row, column.grade));
        }
        let title = table.headings()[column.grade].clone();
        let accepted = accepted_heading(&title);
        if accepted != title {
            column.notice = Some(format!(
                "Canvas drops a column called `{title}`, so the import file calls it `{accepted}`"
            ));
            table.rename(column.grade, &accepted);
        }
        Ok(column)
    }

    fn blank_roster(&self, people: &[(&str, &str)]) -> Option<Table> {
        let top = [["Student", "ID", "Section"], ["Points Possible", "", ""]];
        let rows = top
            .into_iter()
            .chain(people.iter().map(|&(id, name)| [name, id, ""]));
        Some(Table::of(rows.map(|row| row.map(Into::into).into())))
    }

    /// Canvas shows the feedback under the name of one of the student's own files, so it has to be
    /// of the same kind.
    fn address(&self, recipient: &Recipient) -> Option<Address> {
        let labels = recipient.uploads.iter().map(|(_, label)| *label);
        let label = labels
            .filter(|label| ends_with(&label.file, &[".rs", ".txt", ".md", ".zip"]))
            .max_by_key(|label| (label.file.ends_with(".rs"), label.order))?;
        // Canvas takes the first numbers in the name for the ids.
        let mut name = ascii_words(&label.name).concat();
        name.retain(|c| c.is_ascii_alphabetic());
        let name = if name.is_empty() { "student" } else { &name };
        let (form, extension) = match zip_stem(&label.file) {
            Some(_) => (Form::Zip, "zip"),
            None => (Form::Code, "rs"),
        };
        Some(Address {
            path: format!("{name}_{}_{}_feedback.{extension}", label.id, label.order),
            form,
            is_shared: recipient.person.group.is_some() || label.may_be_group,
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn no_heading_is_one_that_canvas_drops() {
        for (title, accepted) in [
            ("Final Score", "Final Result"),
            ("Lab: current points (77)", "Lab: current Result (77)"),
            (
                "Final project grade, final score",
                "Final project Result, final Result",
            ),
            ("Override Grade", "Override Result"),
            ("Section", "Section result"),
            ("Score of the final", "Score of the final"),
        ] {
            assert_eq!(accepted_heading(title), accepted);
        }
    }
}

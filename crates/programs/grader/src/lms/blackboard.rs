//! Blackboard. An upload is `<assignment>_<user>_attempt_<time>_<file>`, and each attempt has a
//! receipt, `<assignment>_<user>_attempt_<time>.txt`.

use std::collections::{BTreeSet, HashMap};

use anyhow::Result;

use super::{
    people::Directory,
    platform::{
        Cell, Column, Entry, Label, Layout, Platform, Quirk, RowStatus, Wanted, word_after,
    },
};
use crate::base::{
    clock::Clock,
    points::Points,
    table::{Table, heading},
};

const AWAITS_GRADE: [&str; 2] = ["needs grading", "needs marking"];
const COMMENT_COLUMNS: [&str; 4] = [
    "Grading Notes",
    "Notes Format",
    "Feedback to Learner",
    "Feedback Format",
];

pub struct Blackboard;

/// The assignment and the user together, the time, and the rest.
fn parts(name: &str) -> Option<(&str, Clock, &str)> {
    name.match_indices("_attempt_").find_map(|(at, mark)| {
        let (time, rest) = name[at + mark.len()..].split_at_checked(19)?;
        let time = Clock::read(time, &["%Y-%m-%d-%H-%M-%S"])?;
        Some((&name[..at], time, rest))
    })
}

/// The start of a receipt's name, and the user and the name in its line `Name: Jane Doe (jdoe)`.
fn receipt<'a>(entry: &Entry<'a>) -> Option<(&'a str, (&'a str, &'a str))> {
    let (start, ..) = parts(entry.name)?;
    let person = entry.receipt?.split_once(':')?.1.trim().strip_suffix(')')?;
    let (name, user) = person.rsplit_once('(')?;
    start
        .ends_with(&format!("_{user}"))
        .then_some((start, (user, name.trim())))
}

impl Platform for Blackboard {
    fn about(&self) -> (&'static str, &'static [Quirk]) {
        ("Blackboard", &[Quirk::FeedbackInComments])
    }

    /// Both the assignment and the user may have underscores. A receipt tells where the first ends.
    /// Without one, it is the start that all names share and that leaves the most known users.
    fn labels(&self, entries: &[Entry], people: &Directory) -> Vec<Option<Label>> {
        let receipts: HashMap<&str, (&str, &str)> = entries.iter().filter_map(receipt).collect();
        let mut titles = BTreeSet::new();
        for (start, (user, _)) in &receipts {
            titles.insert(&start[..start.len() - user.len()]);
        }
        let starts = Vec::from_iter(entries.iter().filter_map(|it| Some(parts(it.name)?.0)));
        let first = starts.first().copied().unwrap_or_default();
        let known_after = |title: &&str| {
            let users = starts.iter().map(|start| &start[title.len()..]);
            users.filter_map(|user| people.with_id(user)).count()
        };
        let shared = (first.match_indices('_').map(|(at, _)| &first[..=at]))
            .filter(|title| starts.iter().all(|start| start.starts_with(title)))
            .max_by_key(known_after);
        let label = |entry: &Entry| {
            let (start, time, rest) = parts(entry.name)?;
            let title = titles.iter().copied().rfind(|it| start.starts_with(it));
            let user = &start[title.or(shared).map_or(start.rfind('_')? + 1, str::len)..];
            let (user, name) = receipts.get(start).copied().unwrap_or((user, user));
            Some(Label {
                assignment: start[..start.len() - user.len() - 1].into(),
                ..Label::new(user, name, rest.trim_start_matches('_')).at(Some(time))
            })
        };
        entries.iter().map(label).collect()
    }

    fn is_receipt(&self, name: &str) -> bool {
        parts(name).is_some_and(|(.., rest)| rest == ".txt")
    }

    fn layout(&self, table: &Table, _: Option<&str>) -> Option<Layout> {
        let is_another = table
            .column(&["Student", "Identifier", "Email address"])
            .is_some();
        Layout::of(table, &["Username"], &["First Name", "Last Name"]).filter(|_| !is_another)
    }

    fn row_status(&self, _: &Table, _: usize, grade: &str) -> RowStatus {
        let is_handed_in = AWAITS_GRADE.iter().any(|it| heading(grade).starts_with(it));
        RowStatus {
            is_handed_in,
            ..RowStatus::default()
        }
    }

    /// After a second attempt, the first one's grade is in brackets: `Needs Grading(7.50)`.
    fn cell(&self, text: &str) -> Cell {
        let lower = heading(text);
        let mut statuses = AWAITS_GRADE.into_iter().chain(["in progress"]);
        let rest = statuses.find_map(|status| lower.strip_prefix(status));
        Cell::of(rest.map_or(text, |rest| rest.trim_matches([' ', '(', ')'])))
    }

    fn column(&self, table: &mut Table, wanted: Wanted) -> Result<Column> {
        let is_reserved =
            |text: &str| ["username", "first name", "last name", "student id"].contains(&text);
        let is_suffix = |rest: &str| rest.starts_with(" [total pts");
        let mut column = wanted.find_or_add(table, is_suffix, is_reserved)?;
        // These belong to the column of grades that they follow.
        for (i, name) in COMMENT_COLUMNS.into_iter().enumerate() {
            if table.column(&[name]).is_none() {
                table.insert_column((column.grade + 1 + i).min(table.headings().len()), name);
            }
        }
        let title = &table.headings()[column.grade];
        column.set_maximum(&word_after(title, "total pts:"));
        if heading(title).contains(" percentage]") {
            column.out_of = Some(Points::HUNDRED);
        }
        column.comment = table.column(&["Feedback to Learner"]);
        Ok(column)
    }

    fn finish_comment(&self, table: &mut Table, row: usize) {
        let format = table.column(&["Feedback Format"]);
        if let Some(format) = format.filter(|&it| table.cell(row, it).is_empty()) {
            table.set(row, format, "SMART_TEXT");
        }
    }
}

//! Moodle. An upload is `<name or group>_<id>_assignsubmission_<kind>[_<file>]`, and the roster is
//! the assignment's offline grading worksheet.

use anyhow::{Context, Result};

use super::{
    people::{Directory, Person},
    platform::{
        Address, Column, Entry, Form, Label, Layout, Platform, Quirk, Recipient, RowStatus, Wanted,
    },
};
use crate::base::{
    clock::{Clock, Stamp},
    names::letters,
    points::Points,
    table::Table,
    text::{is_digits, line},
};

/// After the day of the week, as English language packs write them, or as a spreadsheet may.
const TIMES: [&str; 7] = [
    "%d %B %Y, %I:%M %p",
    "%B %d, %Y, %I:%M %p",
    "%d %B %Y, %H:%M",
    "%B %d, %Y, %H:%M",
    "%d %b %Y, %I:%M %p",
    "%Y-%m-%d %H:%M",
    "%Y-%m-%d %H:%M:%S",
];
const HAS_SCALE: &str = "this Moodle assignment is graded on a scale, where Moodle drops numbers, so there is no moodle.csv: set its grade type to Point, and download the worksheet again";

pub struct Moodle;

fn label(entry: &Entry) -> Option<Label> {
    let (owner, rest) = entry.name.split_once("_assignsubmission_")?;
    // The default group has no id.
    let numbered = owner.rsplit_once('_').filter(|(_, id)| is_digits(id));
    let (name, id) = numbered.unwrap_or((owner, owner));
    Some(Label::new(
        id,
        name,
        rest.split_once('_').map_or("", |it| it.1),
    ))
}

fn time(text: &str) -> Option<Clock> {
    Clock::read(text.split_once("day, ").map_or(text, |it| it.1), &TIMES)
}

impl Platform for Moodle {
    fn about(&self) -> (&'static str, &'static [Quirk]) {
        use Quirk::*;
        let quirks = &[NumbersParticipants, RosterHasTimes, RefusesExtraPoints];
        ("Moodle", quirks)
    }

    fn labels(&self, entries: &[Entry], _: &Directory) -> Vec<Option<Label>> {
        entries.iter().map(label).collect()
    }

    /// The id could be a group's, unless marking is blind. Then the upload is named as the
    /// worksheet names a participant, or the worksheet has no names.
    fn id_is_enough(&self, label: &Label, holder: &Person, is_own_roster: bool) -> bool {
        let blind = [letters(&label.name), letters(&label.name) + &label.id];
        holder
            .other_ids
            .iter()
            .any(|id| blind.contains(&letters(id)))
            || holder.name.is_empty() && (holder.group.is_none() || !is_own_roster)
    }

    /// In any language, the identifier comes first, and then the name unless marking is blind.
    fn layout(&self, table: &Table, grade_column: Option<&str>) -> Option<Layout> {
        let grade = table.column(&[grade_column.unwrap_or("Grade")])?;
        Layout::of(table, &["Identifier"], &["Full name"]).or_else(|| {
            let id = table
                .headings()
                .iter()
                .position(|it| !it.trim().is_empty())?;
            let name = (id + 1..grade).take(1).collect();
            (id != grade).then_some(Layout {
                id,
                name,
                name_separator: " ",
            })
        })
    }

    fn id_in<'a>(&self, cell: &'a str) -> &'a str {
        let digits = cell.rsplit(|c: char| !c.is_ascii_digit()).next();
        digits.unwrap_or_default()
    }

    fn row_status(&self, table: &Table, row: usize, _: &str) -> RowStatus {
        let status = table.under(row, &["Status"]);
        let says = |word: &str| {
            status
                .split_whitespace()
                .any(|it| it.eq_ignore_ascii_case(word))
        };
        let modified = table.under(row, &["Last modified (submission)"]);
        let (time_of_work, late) = (time(modified), says("late"));
        let extension = |part: &str| time(part.trim().strip_prefix("Extension granted until:")?);
        RowStatus {
            is_handed_in: says("submitted"),
            is_draft: says("draft"),
            is_locked: table.under(row, &["Grade can be changed"]) == "No",
            stamp: (time_of_work.is_some() || late).then_some(Stamp {
                time: time_of_work,
                late,
            }),
            extension: status.split(" - ").find_map(extension),
        }
    }

    fn column(&self, table: &mut Table, wanted: Wanted) -> Result<Column> {
        let grade = table.column(&[wanted.heading.unwrap_or("Grade")]);
        let grade = grade.context("the worksheet has no column for grades")?;
        // In any language, the maximum or the scale follows the grade.
        let maximum = table.column(&["Maximum grade"]).unwrap_or(grade + 1);
        let maxima = || table.body().map(|row| table.cell(row, maximum));
        let out_of = maxima().find(|it| Points::in_cell(it).is_some());
        let is_ignored = table.column(&["Scale"]).is_some() || maxima().any(|it| it.contains('\n'));
        let mut column = Column {
            grade,
            comment: table.column(&["Feedback comments"]),
            is_ignored,
            notice: is_ignored.then(|| HAS_SCALE.into()),
            ..Column::default()
        };
        column.set_maximum(out_of.unwrap_or_default());
        Ok(column)
    }

    fn stale_roster_warning(&self) -> &'static str {
        "this worksheet was used for an earlier import file, and if you uploaded that file, Moodle will ignore the new one"
    }

    /// Only the worksheet tells a participant's number from a group's.
    fn address(&self, recipient: &Recipient) -> Option<Address> {
        let name = line(&recipient.person.name).replace(['_', '/', '\\'], " ");
        let path = format!(
            "{name}_{}_assignsubmission_file/feedback.html",
            recipient.person.id
        );
        recipient.is_on_own_roster.then_some(Address {
            path,
            form: Form::Page,
            is_shared: false,
        })
    }
}
